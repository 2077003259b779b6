"""What the editor can do to a board and its rules. Each edit gives a new value, or says why not."""

import re
from dataclasses import replace

from snl.engine.arguments import prefixed
from snl.engine.board import SPECIALS, Board, add_jump, kind
from snl.engine.layouts import BOARDS
from snl.files.notation import RULE_NAMES, amended, read_field, read_number, written

LABELS = {  # The form's, for each field of a Board or of Rules.
    "name": "Name",
    "size": "Squares",
    "columns": "Columns",
    "miss_turn": "Miss-a-turn squares",
    "roll_again": "Roll-again squares",
    "die": "Die",
    "start": "Start on square",
    "enter_on": "Enter only on",
    "again_on": "Roll again on",
    "finish": "The last square",
    "third_in_a_row": "A third in a row",
    "chain_jumps": "Jump again where a jump ends",
}


def typed(value: int | str, what: str) -> int:
    """A number from a click, or from a field of its own, in which it may be written 1,000."""
    return read_number(re.sub(r"^\s*([1-9]\d{0,2})[,.'’_\s](?=\d{3}\s*$)", r"\1", str(value)), what)


def with_jump(board: Board, start: int | str, end: int | str) -> tuple[Board, str]:
    """The board with one more jump, as clicks or fields give it, and that jump in words."""
    start, end = typed(start, "the start"), typed(end, "the end")
    if name := board.special_at.get(start):
        raise ValueError(f"square {start} is {kind_in_words(name)}, so it cannot start a jump.")
    add_jump(jumps := dict(board.jumps), (start, end), board.size)
    return replace(board, jumps=jumps), jump_in_words(start, end)


def without_jump(board: Board, start: int) -> Board:
    """The board with one jump fewer."""
    if start not in board.jumps:
        raise ValueError(f"No ladder or snake starts on square {start}.")
    return replace(board, jumps={a: b for a, b in board.jumps.items() if a != start})


def with_specials(board: Board, kinds: dict[int, str]) -> Board:
    """The board with these squares of these kinds, where "" makes a square ordinary."""
    kinds = board.special_at | kinds
    return replace(
        board,
        miss_turn=tuple(square for square in kinds if kinds[square] == "miss_turn"),
        roll_again=tuple(square for square in kinds if kinds[square] == "roll_again"),
    )


def resized(board: Board, size: int) -> tuple[Board, list[str]]:
    """The board at another size, and the name of all that it had no room for."""
    jumps = {start: end for start, end in board.jumps.items() if start < size and end <= size}
    cleared = {square: "" for square in board.special_at if square >= size}
    lost = [f"{start}→{end}" for start, end in board.jumps.items() if start not in jumps]
    lost += [f"special square {square}" for square in cleared]
    is_usual = board.columns == Board({}, size=board.size).columns
    columns = Board({}, size=size).columns if is_usual else board.columns
    return replace(with_specials(board, cleared), jumps=jumps, size=size, columns=columns), lost


def with_own_name(board: Board) -> Board:
    """The board, renamed if it has the name of a built-in one from which it differs."""
    for built_in in BOARDS.values():
        if board.name == built_in.name and board != built_in:
            return replace(board, name=f"{board.name} (edited)")
    return board


def with_field(board: Board, field: str, text: str) -> Board:
    """The board with a field of the form as typed. For the size, see `resized`.

    >>> with_field(Board({}), "again_on", "1 6").rules
    Rules(again_on=(1, 6))
    """
    text = text.strip() or "0" * (field == "start")
    if field in SPECIALS:
        text = ",".join(re.findall(r"[^\s,;]+", text))
    elif field in ("die", "enter_on", "again_on"):
        text = re.sub(r"(?<=\d)[\s;]+(?=\d)", ",", text)
    with prefixed(f"“{LABELS[field]}”:"):
        if field in ("columns", "start"):
            text = str(typed(text, "the value"))
        change = {field: read_field(field, text)}
        if field in RULE_NAMES:
            change = {"rules": amended(board.rules, change)}
        return replace(board, **change)


def fields_as_typed(board: Board) -> dict[str, str]:
    """Each field of the form, as the text that `with_field` takes."""
    values = {key: getattr(board.rules if key in RULE_NAMES else board, key) for key in LABELS}
    texts = {field: written(value).replace(",", ", ") for field, value in values.items()}
    return texts | {"name": board.name}


def kind_in_words(name: str) -> str:
    """Such as “miss a turn”, in its quotes."""
    return f"“{SPECIALS[name].lower()}”" if name else "ordinary"


def jump_in_words(start: int, end: int) -> str:
    """Such as "ladder from 3 to 22"."""
    return f"{kind(start, end)} from {start} to {end}"
