"""Board files: reading one, and writing our own. docs/board-files.md has the forms.

Every line is understood, or the text is refused with the line, the cause and what to write.
"""

import re
from os import PathLike

import tomli_w

from snl.engine.arguments import expect, whole
from snl.engine.board import Board, specials
from snl.engine.die import Die
from snl.engine.rules import PLAIN, Rules, changed, rules_for
from snl.files.board_data import read_data
from snl.files.board_lines import Lines
from snl.files.board_parts import Parts, meaning
from snl.files.notation import written
from snl.files.sheets import contents, opened
from snl.files.writing import write_atomically
from snl.limits import MAX_SIZE

DEFAULT_SIZE = 100
MEGABYTES = 1
MAX_NUMBERS = 50_000
_TOO_MANY = re.compile(rf"(?:\D*+\d++){{{MAX_NUMBERS + 1}}}")


class BoardFileError(ValueError):
    """The input is not certainly one board. A form, which can guess, shows `args[0]` alone."""

    def __str__(self) -> str:
        return f"{self.args[0]} snl.guess_boards offers the boards that a text or Path could be."


def parse_board(text: str, *, size: int | None = None) -> Board:
    """The board that `text` describes, with any rules. `size` applies if the text states none.

    >>> parse_board("Ladders: 3 to 22, 17 to 45. Snakes: 27 to 6.")
    Board({3: 22, 17: 45, 27: 6}, size=100)
    """
    expect(text, "text", str, mend="For a file, use read_board")
    return board_in(text, size)


def read_board(path: str | PathLike[str], *, size: int | None = None) -> Board:
    """The board in a file, whatever its name: a workbook, or any text that `parse_board` reads."""
    return board_in(board_bytes(path), size)


def read_rules(path: str | PathLike[str]) -> Rules:
    """The rules of the board in a file."""
    return read_board(path, size=MAX_SIZE).rules


def board_bytes(path: str | PathLike[str]) -> bytes:
    expect(path, "path", str, PathLike, mend="Give a file's name")
    if "\n" in str(path):
        raise ValueError("path holds several lines. To read a board from text, use parse_board.")
    return contents(path, MEGABYTES)


def board_in(source: str | bytes, size: int | None = None, rules: Rules = PLAIN) -> Board:
    """The board in a text or a file's content. `size` and `rules` apply if it states none."""
    size = DEFAULT_SIZE if size is None else whole(size, "size", 1, MAX_SIZE)
    texts, parts = texts_in(source), Parts()
    try:
        if len(texts) > 1 and not all(map(meaning, texts)):
            raise ValueError("this has several sheets. Keep one, or name them Ladders and Snakes.")
        for title, text in texts.items():
            if not read_data(text, parts):
                Lines(parts).read(text, meaning(title))
        return parts.board(size, rules)
    except (ValueError, TypeError) as error:
        raise BoardFileError(f"line {parts.line}: " * bool(parts.line) + str(error)) from None


def texts_in(source: str | bytes) -> dict[str, str]:
    """A text, or that of each sheet but the notes by its title, within the limits."""
    found = opened(source, MEGABYTES)
    if isinstance(found, str):
        texts = {"": found}
    else:
        sheets = [s for s in found if not re.fullmatch(r"(?i)read ?me|notes?", s.title)] or found
        texts = {sheet.title: sheet.text() for sheet in sheets}
    if any(map(_TOO_MANY.match, texts.values())):
        raise ValueError(f"this has over {MAX_NUMBERS:,} numbers. Give just the jumps.")
    return texts


def board_text(board: Board, rules: Rules | None = None) -> str:
    """A board's file. It always states its finish, so that plain rules are seen to be meant."""
    rules = rules_for(board, rules)
    stated = {"finish": rules.finish} | changed(rules)
    saved = {
        "snl_format": 2 if changed(rules) or specials(board) else 1,
        "name": board.name,
        "size": board.size,
        "columns": board.columns,
        **specials(board),
        # A die is text, since a weight can outgrow TOML's 64 bits.
        "rules": {k: written(v) if isinstance(v, Die) else v for k, v in stated.items()},
        "ladders": {str(start): end for start, end in board.ladders.items()},
        "snakes": {str(start): end for start, end in board.snakes.items()},
    }
    if re.search("[\ud800-\udfff]", board.name):
        raise ValueError("the board's name holds something that is not text. Rename it.")
    return f"# A Snakes and Ladders board. Each jump is: start = end.\n{tomli_w.dumps(saved)}"


def write_board(board: Board, path: str | PathLike[str], rules: Rules | None = None) -> None:
    write_atomically(path, board_text(board, rules).encode())
