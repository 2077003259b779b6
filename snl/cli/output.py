"""How commands write: files that destroy nothing, and remarks that stay out of the results."""

import sys
from argparse import Namespace
from pathlib import Path

from snl.engine.board import Board
from snl.files.writing import write_keeping
from snl.pictures.drawing import draw, file_content
from snl.pictures.printout import Printout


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


def save_picture(path: Path, boards: list[Board], options: Namespace, jumps: bool = False) -> None:
    """Save a picture of a board, or a PDF with a page for each of several."""
    printout = Printout(options.paper, options.tally, None, options.note, jumps)
    save(path, file_content(path, [draw(board, grey=options.grey) for board in boards], printout))
