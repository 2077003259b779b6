"""A progress bar that appears only once the work has kept its reader waiting."""

import os
import sys
import time
from collections.abc import Iterable, Iterator
from functools import lru_cache
from html import escape
from typing import Any, TypeVar

T = TypeVar("T")

PATIENCE = 1.0  # seconds
COUNT = '<progress aria-label="{desc}"></progress>&ensp;{desc}: {n:,}'
SHARE = COUNT.replace("></", ' value="{n}" max="{total}"></') + " of {total:,}"


def progress(items: Iterable[T], label: str, total: int | None = None) -> Iterator[T]:
    """Yield `items`. A bar is for a notebook or a terminal, and never goes into a log."""
    remaining = iter(items)
    deadline = time.monotonic() + PATIENCE
    for done, item in enumerate(remaining, start=1):
        yield item
        if time.monotonic() > deadline:
            yield from _with_bar(remaining, label, total=total, initial=done, leave=False)


def _with_bar(items: Iterator[T], label: str, **options: Any) -> Any:
    if os.environ.get("TQDM_DISABLE") or not sys.stderr:
        return items
    from tqdm import tqdm

    shell: Any = sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None
    if not hasattr(shell, "get_parent"):  # Only a kernel has that.
        return tqdm(items, desc=label, disable=None, **options)  # It stays out of a log.
    cell, html = _Output(shell.get_parent().get("msg_id")), SHARE if options["total"] else COUNT
    return tqdm(items, desc=escape(label), file=cell, bar_format=html, position=0, **options)


@lru_cache(maxsize=1)  # A cell's bars share an output, since each output leaves a blank line.
class _Output:
    """A file for tqdm. Its own bar is a widget, which a saved notebook would show as an error."""

    def __init__(self, request: str) -> None:
        from IPython.display import display

        # It starts as empty as it ends, since nbval compares what an output starts as.
        self._shown = display({}, raw=True, display_id=True)

    def write(self, html: str) -> None:
        self._shown.update({"text/html": html} if html.strip() else {}, raw=True)
