"""How commands write: files that destroy nothing, and remarks that stay out of the results."""

import sys
from pathlib import Path

from snl.files.writing import write_keeping


def say(remark: object) -> None:
    """Tell the user, on standard error: a program may be reading the rest."""
    print(f"snl: {remark}", file=sys.stderr)


def cause(error: Exception) -> str:
    """What went wrong, without the system's error number."""
    if isinstance(error, OSError) and error.filename:
        return f"{error.filename}: {error.strerror}."
    return str(error)


def save(path: Path, data: bytes) -> None:
    if copy := write_keeping(path, data):
        say(f"{path} held something else, which is kept as {copy}.")
