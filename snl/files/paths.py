"""Paths as people type them."""

import os
from pathlib import Path


def expanded(path: str | os.PathLike[str]) -> Path:
    """`path` with ~ as the home folder. Path.expanduser would fail on a file called ~draft."""
    return Path(os.path.expanduser(path))  # noqa: PTH111
