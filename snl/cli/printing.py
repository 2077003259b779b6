"""Boards as pictures and pages, under the flags that `draw` and `design` share."""

from argparse import Namespace
from collections.abc import Sequence
from pathlib import Path

from snl.cli.output import save
from snl.engine.board import Board
from snl.engine.rules import Rules
from snl.pictures.drawing import draw, ending, file_content
from snl.pictures.sheet import Sheet


def is_page(path: Path, options: Namespace) -> bool:
    """Whether the picture goes on a sheet of paper, with its rules."""
    return bool(ending(path) == ".pdf" or options.paper or options.tally or options.note)


def save_picture(path: Path, boards: Sequence[Board], rules: Rules, options: Namespace) -> None:
    """Save a picture of a board, or a PDF with a page for each of several."""
    drawings = [draw(board, grey=options.grey) for board in boards]
    sheet = Sheet(options.paper or "a4", options.tally, rules, options.note)
    save(path, file_content(ending(path), drawings, sheet if is_page(path, options) else None))
