"""A progress bar that appears only once the work has kept its reader waiting."""

import os
import time
from collections.abc import Iterable, Iterator
from typing import TypeVar

T = TypeVar("T")

PATIENCE = 1.0  # seconds


def progress(items: Iterable[T], label: str, total: int | None = None) -> Iterator[T]:
    """Yield `items`. tqdm's own `delay` would still import and open a widget for every call."""
    remaining = iter(items)
    deadline = time.monotonic() + PATIENCE
    for done, item in enumerate(remaining, start=1):
        yield item
        # tqdm's notebook bar overlooks this setting of tqdm's own.
        if time.monotonic() > deadline and not os.environ.get("TQDM_DISABLE"):
            from tqdm.auto import tqdm

            yield from tqdm(remaining, desc=label, total=total, initial=done, leave=False)
