"""How commands write: files that destroy nothing, and remarks that stay out of the results."""

import sys
from itertools import count
from pathlib import Path

from snl.files.atomic import write_atomically


def say(remark: object) -> None:
    """Tell the user, on standard error: a program may be reading the rest."""
    print(f"snl: {remark}", file=sys.stderr)


def save(path: Path, data: bytes) -> None:
    """Write a file. If mine.toml held something else, that is kept as mine.old1.toml, or old2..."""
    old = path.read_bytes() if path.is_file() else b""
    if old and old != data:
        copies = (path.with_stem(f"{path.stem}.old{n}") for n in count(1))
        copy = next(c for c in copies if not c.exists() or (c.is_file() and c.read_bytes() == old))
        write_atomically(copy, old)
        say(f"{path} held something else, which is kept as {copy}.")
    write_atomically(path, data)
