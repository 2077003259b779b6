"""A progress bar that appears only once the work has kept its reader waiting."""

import os
import sys
import time
from collections.abc import Iterable, Iterator
from functools import lru_cache
from html import escape
from typing import TypeVar

T = TypeVar("T")

PATIENCE = 1.0  # seconds
REFRESH = 0.1  # seconds


def progress(items: Iterable[T], label: str, total: int | None = None) -> Iterator[T]:
    """Yield `items`. A bar is for a notebook or a terminal, and never goes into a log."""
    remaining = iter(items)
    deadline = time.monotonic() + PATIENCE
    for done, item in enumerate(remaining, start=1):
        yield item
        if time.monotonic() > deadline:
            yield from _with_bar(remaining, label, total, done)


def _with_bar(items: Iterator[T], label: str, total: int | None, done: int) -> Iterable[T]:
    if os.environ.get("TQDM_DISABLE"):
        return items
    shell = sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None
    if shell and hasattr(shell, "get_parent"):  # It is a kernel, and not IPython in a terminal.
        return _bars_of_cell(shell.get_parent().get("msg_id")).follow(items, label, total, done)
    if not (sys.stderr and sys.stderr.isatty()):
        return items
    from tqdm import tqdm

    bar: Iterable[T] = tqdm(items, desc=label, total=total, initial=done, leave=False)
    return bar


class _Bars:
    """Bars in plain HTML. tqdm's is a widget, which a saved notebook would show as an error."""

    def __init__(self) -> None:
        from IPython.display import display

        # It starts as empty as it ends, since nbval compares what an output starts as.
        self._output = display({}, raw=True, display_id=True)
        self._rows: dict[object, str] = {}

    def follow(self, items: Iterator[T], label: str, total: int | None, done: int) -> Iterator[T]:
        due = 0.0
        try:
            for count, item in enumerate(items, start=done):
                if time.monotonic() >= due:
                    due = time.monotonic() + REFRESH
                    share = f' value="{count}" max="{total}"' if total else ""
                    words = f"{count:,} of {total:,}" if total else f"{count:,}"
                    bar = f'<progress aria-label="{escape(label)}"{share}></progress>'
                    self._rows[items] = f"{bar}&ensp;{escape(label)}: {words}"
                    self._show()
                yield item
        finally:
            self._rows.pop(items, None)
            self._show()

    def _show(self) -> None:
        html = "<br>".join(self._rows.values())
        self._output.update({"text/html": html} if html else {}, raw=True)


@lru_cache(maxsize=1)
def _bars_of_cell(request: str) -> _Bars:
    """A cell's bars share an output, since each output leaves a blank line."""
    return _Bars()
