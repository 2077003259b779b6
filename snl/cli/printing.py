"""Boards as pictures and pages, under the flags that `draw` and `design` share."""

from argparse import Namespace
from collections.abc import Sequence
from pathlib import Path

from snl.cli.output import save, say
from snl.engine.board import Board
from snl.engine.rules import Rules, changed
from snl.pictures.drawing import draw, ending, file_content
from snl.pictures.sheet import Sheet


def save_picture(path: Path, boards: Sequence[Board], rules: Rules, options: Namespace) -> None:
    """Save a picture of a board, or a PDF with a page for each of several."""
    suffix, drawings = ending(path), [draw(board, grey=options.grey) for board in boards]
    sheet = None
    if suffix == ".pdf" or options.paper or options.tally or options.note:
        sheet = Sheet(options.paper or "a4", options.tally, rules, options.note)
    elif changed(rules):
        say("Only a page states the rules. For one, add --paper a4.")
    save(path, file_content(suffix, drawings, sheet))
