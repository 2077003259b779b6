"""Read a board from whatever a person has: pasted code, prose, a table or a data file.

Every number is accounted for, as an end of a jump, a count that matches, the size, or plainly part
of a title, id or comment. Otherwise the input is refused, with the line and the cause.
Every form becomes the same tokens, and one grammar gives them meaning:

lines -> tokens -> terms -> grammar -> statements -> Board
"""

import ast
import re
from os import PathLike
from typing import Any

from snl.engine.arguments import whole
from snl.engine.board import Board
from snl.engine.die import Die
from snl.engine.rules import Rules, rules_for
from snl.files.board_file import BoardFileError, line_at, parse_rules, parse_saved, refusal
from snl.files.notation import RULE_NAMES
from snl.files.writing import expanded
from snl.importing.boards.grammar import interpret
from snl.importing.boards.lines import scan_sheets, scan_text
from snl.importing.boards.tokens import nest
from snl.importing.sheets import Sheet, decode, is_workbook, plain, read_sheets, warn
from snl.limits import MAX_SIZE

DEFAULT_SIZE = 100
MAX_BYTES = 1_000_000
MAX_LINES = 70_000
MAX_NUMBERS = 50_000
_ADVICE = "To choose from the boards that this could be, give its text or Path to snl.guess_boards."
_RULES_TABLE = re.compile(r"(?m)^ *\[rules\].*(?:\s*\n[ \t]*(?:#|[^\W\d]\w* *=).*)+")
_RULES_CALL = re.compile(  # Comments and strings are matched too, so as to pass over them.
    rf"""#.*|"[^"\n]*"|'[^'\n]*'|\b(Rules)\((?=\s*(?:{"|".join(RULE_NAMES)}) *=)"""
    r"(?:[^()]|\([^()]*+\))*+\)?"
)
_LOOSE_RULE = re.compile(r"(?m)^[^#\n]*?\b(finish\W{1,5}(exact|bounce)|chain_jumps|third_in_a_row)")
_CONSTRUCTORS: dict[str, Any] = {"Rules": Rules, "Die": Die, "Die.fair": Die.fair}


def parse_board(text: str, *, size: int | None = None) -> Board:
    """The board that `text` describes. Its size is what the text states, else `size`, else 100.

    >>> parse_board("Ladders: 3 to 22, 17 to 45. Snakes: 27 to 6.")
    Board({3: 22, 17: 45, 27: 6}, size=100)
    """
    if not isinstance(text, str):
        raise TypeError(
            f"text must be a str, not {type(text).__name__}. For a file, use read_board."
        )
    return _board_alone(*parse_game(text, size=size))


def read_board(path: str | PathLike[str], *, size: int | None = None) -> Board:
    """The board in a file: an xlsx workbook, or any text that `parse_board` reads.

    The content decides how it is read, not the file's name.
    """
    return _board_alone(*read_game(path, size=size))


def read_rules(path: str | PathLike[str]) -> Rules:
    """The rules that were saved with a board; the plain ones if its file has none."""
    content = load(read_bytes(path))
    if not isinstance(content, str):
        return Rules()
    return (parse_saved(content, MAX_SIZE) or _less_rules(content))[1] or Rules()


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
        return parse_saved(content, size) or _parse_text(content, size)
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


def load(source: str | bytes) -> str | list[Sheet]:
    """Plain text, or a workbook's sheets, within the limits of size."""
    if len(source) > MAX_BYTES:
        raise BoardFileError("this is over 1 MB, too large for a board. Give just the jumps.")
    try:
        if isinstance(source, bytes) and is_workbook(source):
            return read_sheets(source)
        text = plain(source) if isinstance(source, str) else decode(source)[0]
    except ValueError as error:
        raise BoardFileError(str(error)) from None
    if text.count("\n") > MAX_LINES or re.match(rf"(?:\D*+\d++){{{MAX_NUMBERS + 1}}}", text):
        limits = f"{MAX_LINES:,} lines or {MAX_NUMBERS:,} numbers"
        raise BoardFileError(f"this has over {limits}, too many for a board. Give just the jumps.")
    return text


def _parse_text(text: str, size: int) -> tuple[Board, Rules | None]:
    text, rules = _less_rules(text)
    board = interpret(nest(scan_text(text))).board(size)
    grouped = board.size >= 1000 and re.search(r"(?<![\d.])(?:\d|10)\.000(?!\d)", text)
    if grouped and grouped.group() not in board.name:
        cause = f"is {grouped.group()} a number of thousands? Write it with no point."
        raise refusal(line_at(text, grouped.start()), cause)
    try:
        return board, rules and rules_for(board, rules)
    except ValueError as error:
        raise BoardFileError(str(error)) from None


def _less_rules(text: str) -> tuple[str, Rules | None]:
    """A text less the rules that it states, as `[rules]` or as `Rules(...)`, and those rules."""
    calls = [found for found in _RULES_CALL.finditer(text) if found[1]]
    stated = [*_RULES_TABLE.finditer(text), *calls]
    if stated[1:]:
        raise refusal(line_at(text, stated[1].start()), "this is a second set of rules.")
    if not stated:
        if loose := _LOOSE_RULE.search(text):
            warn(f"The rule on {line_at(text, loose.end())} is left out. It belongs under [rules].")
        return text, None
    before, part, after = text[: stated[0].start()], stated[0][0], text[stated[0].end() :]
    rest = before + "\n" * part.count("\n") + after
    if not calls:
        return rest, parse_rules("\n" * before.count("\n") + part)
    try:
        return rest, _built(ast.parse(part, mode="eval").body)
    except (SyntaxError, TypeError, ValueError, RecursionError, MemoryError) as error:
        raise refusal(line_at(text, len(before)), f"these rules cannot be read: {error}") from None


def _built(node: ast.expr) -> Any:
    """What the repr of some Rules stands for. Nothing is run but their own constructors."""
    if isinstance(node, ast.Constant | ast.Tuple | ast.List | ast.Set | ast.Dict):
        return ast.literal_eval(node)
    name = ast.unparse(node).removeprefix("snl.").partition("(")[0]
    if not isinstance(node, ast.Call) or name not in _CONSTRUCTORS:
        raise ValueError(f"{name[:40]} is not a plain value, and nothing is run.")
    named = {str(each.arg): _built(each.value) for each in node.keywords}
    return _CONSTRUCTORS[name](*map(_built, node.args), **named)


def _board_alone(board: Board, rules: Rules | None) -> Board:
    if rules is not None:
        warn(
            f"This board was saved with {rules!r}, which a Board leaves out. To use them, pass "
            "snl.read_rules(path) along with the board."
        )
    return board
