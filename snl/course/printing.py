"""Saving a student's board for another group to test, however often the cell is run."""

from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from snl import Board, draw, solve
from snl.course import judging
from snl.engine.arguments import one_of
from snl.files.board_file import board_text, read_board
from snl.files.writing import file_stem, free_name
from snl.pictures.printout import PAPERS
from snl.words import figure

EDITED = "my-board.toml"  # where the lesson's editor keeps its board


def print_out(board: object, name: object, *, paper: str = "a4") -> Board | None:
    """Save a page to print and a board file, both called after `name`, and return the board.

    `board` is anything that exercise 7.1 accepts. No file is replaced: a changed board gets a
    new number, and a change of paper a second page.
    """
    paper = str(paper or "a4").lower()
    one_of(paper, "paper", [*PAPERS])
    if board is ... or name is ...:
        print("Nothing is saved yet. Finish exercise 7.1, and give your board a name.")
        return None
    try:
        named = replace(judging.board(board, 36), name=name)  # type: ignore[arg-type]
    except judging.Wrong as hint:
        print(f"Nothing is saved yet. {hint}")
        return None
    with suppress(OSError, ValueError):
        if (edited := read_board(EDITED)) != named or edited.rules != named.rules:
            print(
                "Nothing is saved, as the editor has another board. To print that one, write "
                "my_board = editor in exercise 7.1. To print this one, put it in the editor, "
                "with editor.board = my_board."
            )
            return None
    stem = file_stem(named.name.lower()) or "board"
    file = free_name(Path(f"{stem}.toml"), content=board_text(named).encode(), beside=[".pdf"])
    if not file.exists():
        named.save(file)
    page = file.with_name(f"{file.stem}-{paper}.pdf".replace("-a4.", "."))
    if not page.exists():
        mean = figure(solve(named).turns.mean(), 2)
        claim = f"We claim that a game takes {mean} turns on average."
        draw(named, grey=True).save(page, paper=paper, tally=True, note=claim)
    print(f"Print {page}, and share {file}. Both are beside this notebook.")
    return named
