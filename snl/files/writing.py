"""Writing that destroys nothing: a reader finds the old contents or the new, never a part."""

import csv
import errno
import io
import os
import secrets
import sys
import unicodedata
from collections.abc import Collection, Iterable
from itertools import count
from pathlib import Path

import safer

# These may lead to an ordinary file, which the shell has opened.
_OWN_OUTPUT = {"/dev/stdout": 1, "/dev/fd/1": 1, "/dev/stderr": 2, "/dev/fd/2": 2}


def expanded(path: str | os.PathLike[str]) -> Path:
    """`path` with ~ as the home folder. Path.expanduser would fail on a file called ~draft."""
    return Path(os.path.expanduser(path))  # noqa: PTH111


def write_atomically(path: str | os.PathLike[str], data: bytes) -> None:
    """Write `data` to `path`. If that fails or is interrupted, what was there is untouched.

    An existing file keeps its permissions, and a symbolic link keeps pointing at it. A FIFO, a
    device or this program's own output is written to, never replaced. `~` is the home folder.
    """
    target = expanded(path)
    try:
        if target.is_dir() or os.fspath(path).endswith(("/", os.sep)):
            raise OSError(errno.EISDIR, "This is a folder. Give the name of a file in it")
        if descriptor := _OWN_OUTPUT.get(str(target)):
            sys.stdout.flush()
            with os.fdopen(descriptor, "wb", closefd=False) as output:
                output.write(data)
        elif target.exists() and not target.is_file():
            target.write_bytes(data)
        else:
            _replace(Path(os.path.realpath(target)), data)
    except OSError as error:
        # Name the file that was asked for, not the draft.
        raise OSError(error.errno, error.strerror or str(error), os.fspath(path)) from None


def _replace(target: Path, data: bytes) -> None:
    if target.exists() and not os.access(target, os.W_OK):  # A rename would not ask.
        raise OSError(errno.EACCES, "This file is read-only")
    # With a name of our own for the draft, a new file gets the usual permissions.
    draft = target.with_name(f".snl-{secrets.token_hex(8)}.tmp")
    with safer.open(target, "wb", temp_file=draft) as file:
        file.write(data)
        file.flush()
        os.fsync(file.fileno())  # type: ignore[attr-defined]


def file_stem(words: str) -> str:
    """A file name that any system and any shell takes: letters, accents, digits and hyphens."""
    kept = (c if unicodedata.category(c)[0] in "LMN" else " " for c in words[:50])
    return "-".join("".join(kept).split())


def free_name(
    path: Path, joint: str = "-", *, content: bytes | None = None, beside: Collection[str] = ()
) -> Path:
    """For mine.toml, the first of mine-1.toml, mine-2.toml and so on that would replace nothing.

    A file that holds `content` already will do. Otherwise the name must also be free with each
    ending in `beside`, such as ".pdf".
    """

    def will_do(name: Path) -> bool:
        if content is not None and name.is_file():
            return name.read_bytes() == content
        return not any(map(os.path.lexists, [name, *map(name.with_suffix, beside)]))

    return next(filter(will_do, (path.with_stem(f"{path.stem}{joint}{n}") for n in count(1))))


def write_keeping(path: Path, data: bytes) -> Path | None:
    """Write a file. If mine.toml held something else, keep that as mine.old1.toml, or old2..."""
    copy = None
    if path.is_file() and (old := path.read_bytes()) not in (b"", data):
        write_atomically(copy := free_name(path, ".old", content=old), old)
    write_atomically(path, data)
    return copy


def csv_bytes(rows: Iterable[Iterable[object]], separator: str = ",") -> bytes:
    """A CSV file's content. Accents get a byte order mark, without which Excel garbles them."""
    file = io.StringIO()
    csv.writer(file, delimiter=separator).writerows(map(_as_text, row) for row in rows)
    text = file.getvalue()
    return text.encode("ascii" if text.isascii() else "utf-8-sig", errors="replace")


def _as_text(cell: object) -> object:
    """An apostrophe keeps a spreadsheet from running a text as a formula."""
    is_formula = isinstance(cell, str) and cell.lstrip().startswith(("=", "+", "-", "@"))
    return f"'{cell}" if is_formula else cell
