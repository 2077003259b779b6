"""Read a board from whatever a person has: pasted code, prose, a table or a data file.

Every number is accounted for, as an end of a jump, a count that matches, the size, or plainly part
of a title, id or comment. Otherwise the input is refused, with the line and the cause.
"""

import re
import warnings
from os import PathLike

from snl.engine.arguments import whole
from snl.engine.board import Board
from snl.engine.rules import Rules
from snl.files.board_file import BoardFileError, line_at, parse_saved, refusal
from snl.files.writing import expanded
from snl.importing.board_text.documents import bracketed
from snl.importing.board_text.grammar import interpret
from snl.importing.board_text.lines import scan_lines, scan_sheets
from snl.importing.board_text.tokens import nest
from snl.importing.sheets import decode, is_workbook, plain, read_sheets
from snl.limits import MAX_SIZE

DEFAULT_SIZE = 100
MAX_BYTES = 1_000_000
MAX_LINES = 70_000
MAX_NUMBERS = 50_000
_ADVICE = "To choose from the boards that this could be, give its text or Path to snl.guess_boards."


def parse_board(text: str, *, size: int | None = None) -> Board:
    """The board that `text` describes. Its size is what the text states, else `size`, else 100.

    >>> parse_board("Ladders: 3 to 22, 17 to 45. Snakes: 27 to 6.")
    Board({3: 22, 17: 45, 27: 6}, size=100)
    """
    if not isinstance(text, str):
        raise TypeError(
            f"text must be a str, not {type(text).__name__}. For a file, use read_board."
        )
    return _without_rules(*parse_game(text, size=size))


def read_board(path: str | PathLike[str], *, size: int | None = None) -> Board:
    """The board in a file: an xlsx workbook, or any text that `parse_board` reads.

    The content decides how it is read, not the file's name.
    """
    return _without_rules(*read_game(path, size=size))


def read_rules(path: str | PathLike[str]) -> Rules:
    """The rules that were saved with a board; the plain ones if its file has none."""
    content = load(read_bytes(path))
    saved = parse_saved(content, MAX_SIZE) if isinstance(content, str) else None
    return (saved and saved[1]) or Rules()


def read_game(path: str | PathLike[str], *, size: int | None = None) -> tuple[Board, Rules | None]:
    """The board in a file, and its rules if it has any."""
    return parse_game(read_bytes(path), size=size)


def parse_game(source: str | bytes, *, size: int | None = None) -> tuple[Board, Rules | None]:
    """The board in a text or in a file's content, and its rules if it has any."""
    size = DEFAULT_SIZE if size is None else whole(size, "size", 1, MAX_SIZE)
    content = load(source)
    try:
        if not isinstance(content, str):
            return interpret(nest(scan_sheets(content))).board(size), None
        return parse_saved(content, size) or (_parse_text(content, size), None)
    except BoardFileError as error:
        error.advice = _ADVICE
        raise


def read_bytes(path: str | PathLike[str]) -> bytes:
    """As much of a file as `load` needs."""
    if not isinstance(path, str | PathLike):
        raise TypeError(f"path must be a file's path, not {type(path).__name__}.")
    if isinstance(path, str) and "\n" in path:
        raise ValueError("path holds several lines. To read a board from text, use parse_board.")
    with expanded(path).open("rb") as file:
        return file.read(MAX_BYTES + 1)


def load(source: str | bytes) -> str | dict[str, list[list[str]]]:
    """Plain text, or a workbook's sheets, within the limits of size."""
    if len(source) > MAX_BYTES:
        raise BoardFileError("this is over 1 MB, too large for a board. Give just the jumps.")
    try:
        if isinstance(source, bytes) and is_workbook(source):
            return {
                s.title: [[" ".join(c.split()) for c in r] for r in s.rows]
                for s in read_sheets(source)
            }
        text = plain(source) if isinstance(source, str) else decode(source)[0]
    except ValueError as error:
        raise BoardFileError(str(error)) from None
    if text.count("\n") > MAX_LINES or re.match(rf"(?:\D*+\d++){{{MAX_NUMBERS + 1}}}", text):
        limits = f"{MAX_LINES:,} lines or {MAX_NUMBERS:,} numbers"
        raise BoardFileError(f"this has over {limits}, too many for a board. Give just the jumps.")
    return text


def _parse_text(text: str, size: int) -> Board:
    board = interpret(nest(scan_lines(bracketed(text)))).board(size)
    grouped = board.size >= 1000 and re.search(r"(?<![\d.])(?:\d|10)\.000(?!\d)", text)
    if grouped and grouped.group() not in board.name:
        cause = f"is {grouped.group()} a number of thousands? Write it with no point."
        raise refusal(line_at(text, grouped.start()), cause)
    return board


def _without_rules(board: Board, rules: Rules | None) -> Board:
    if rules is not None:
        warnings.warn(
            f"This board was saved with {rules!r}, which a Board leaves out. To use them, pass "
            "snl.read_rules(path) along with the board.",
            stacklevel=3,
        )
    return board
