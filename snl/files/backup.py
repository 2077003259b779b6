"""Keep what a file holds before something else is written to it."""

from itertools import count
from pathlib import Path

from snl.files.atomic import write_atomically


def back_up(path: Path) -> Path:
    """Copy mine.toml to mine.old1.toml, or old2 and so on, unless one of them is a copy already."""
    content = path.read_bytes()
    copies = (path.with_stem(f"{path.stem}.old{n}") for n in count(1))
    copy = next(c for c in copies if not c.exists() or (c.is_file() and c.read_bytes() == content))
    write_atomically(copy, content)
    return copy
