"""How commands write: files that destroy nothing, and remarks that stay out of the results."""

import sys
from pathlib import Path

from snl.files.writing import back_up, write_atomically


def say(remark: object) -> None:
    """Tell the user, on standard error: a program may be reading the rest."""
    print(f"snl: {remark}", file=sys.stderr)


def cause(error: Exception) -> str:
    """What went wrong, without the system's error number."""
    if isinstance(error, OSError) and error.filename:
        return f"{error.filename}: {error.strerror}."
    return str(error)


def save(path: Path, data: bytes) -> None:
    """Write a file. If mine.toml held something else, that is kept as mine.old1.toml, or old2..."""
    differs = path.is_file() and path.read_bytes() not in (b"", data)
    copy = back_up(path) if differs else None
    write_atomically(path, data)
    if copy:
        say(f"{path} held something else, which is kept as {copy}.")
