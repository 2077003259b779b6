"""Saving a student's board for another group to test, however often the cell is run."""

import re
from dataclasses import replace
from itertools import count
from pathlib import Path

from snl.course import judging
from snl.engine.board import Board
from snl.engine.rules import Rules
from snl.files.board_file import board_text
from snl.pictures.drawing import draw
from snl.solving.solution import solve


def print_out(board: object, name: object, *, paper: str = "a4") -> Board | None:
    """Save a page to print and a board file, both called after `name`, and return the board.

    `board` is anything that exercise 7.1 accepts. No file is replaced: a changed board gets a
    new number.
    """
    if board is ... or name is ...:
        print("Nothing is saved yet. Finish exercise 7.1, and give your board a name.")
        return None
    try:
        named = replace(judging.board(board, 36), name=name)  # type: ignore[arg-type]
    except judging.Wrong as hint:
        print(f"Nothing is saved yet. {hint}")
        return None
    stem, text = "-".join(re.findall(r"\w+", named.name.lower()))[:50] or "board", board_text(named)
    for number in count(1):
        file = Path(f"{stem}-{number}.toml")
        page = file.with_suffix(".pdf")
        if not (file.exists() or page.exists()):
            named.save(file)
        if file.is_file() and file.read_text("utf-8", "replace") == text:
            break
    if not page.exists():
        claim = f"We claim that a game takes {solve(named).turns.mean():.2f} turns on average."
        draw(named, grey=True).save(page, paper=paper, tally=True, rules=Rules(), note=claim)
    print(f"Print {page}, and share {file}. Both are beside this notebook.")
    return named
