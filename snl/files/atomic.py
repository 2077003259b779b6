"""Replace a file in one step, so that a reader finds the old contents or the new, never a part."""

import errno
import os
import secrets
import shutil
import sys
from contextlib import suppress
from os import PathLike
from pathlib import Path

from snl.files.paths import expanded


def write_atomically(path: str | PathLike[str], data: bytes) -> None:
    """Write `data` to `path`. If that fails or is interrupted, what was there is untouched.

    An existing file keeps its permissions, and a symbolic link keeps pointing at it. A FIFO, a
    device or this program's own output is written to, never replaced. `~` is the home folder.
    """
    target = expanded(path)
    try:
        if target.is_dir() or os.fspath(path).endswith(("/", os.sep)):
            raise OSError(errno.EISDIR, "This is a folder. Give the name of a file in it")
        if descriptor := _own_output(target):
            sys.stdout.flush()
            with os.fdopen(descriptor, "wb", closefd=False) as output:
                output.write(data)
        elif target.exists() and not target.is_file():
            target.write_bytes(data)
        else:
            _replace(Path(os.path.realpath(target)), data)
    except OSError as error:
        # Name the file that was asked for, not the draft.
        raise OSError(error.errno, error.strerror, os.fspath(path)) from None


def _own_output(path: Path) -> int | None:
    """1 or 2 if `path` is where standard output or error goes, which may be an ordinary file."""
    for descriptor in (1, 2):
        with suppress(OSError):
            if os.path.samestat(path.stat(), os.fstat(descriptor)):
                return descriptor
    return None


def _replace(target: Path, data: bytes) -> None:
    if target.exists() and not os.access(target, os.W_OK):  # A rename would not ask.
        raise OSError(errno.EACCES, "This file is read-only")
    # Beside the target, because a rename is atomic only within one file system.
    draft = target.with_name(f".snl-{secrets.token_hex(8)}.tmp")
    try:
        with draft.open("xb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        with suppress(OSError):  # a new file, or a file system without permissions
            shutil.copymode(target, draft)
        draft.replace(target)
    finally:
        with suppress(OSError):
            draft.unlink()
