"""Write the saved format: a little TOML, described in docs/board-files.md. `saved.py` reads it."""

from collections.abc import Mapping
from os import PathLike

from snl.engine.board import Board, specials
from snl.engine.die import Die
from snl.engine.rules import Rules, changed, rules_for
from snl.files.atomic import write_atomically
from snl.files.notation import written


def board_text(board: Board, rules: Rules | None = None) -> str:
    """The text of a board's file, in the oldest format that can hold it."""
    house_rules = changed(rules_for(board, rules))
    lines = [
        "# A Snakes and Ladders board. Each jump is a line: start = end.",
        f"snl_format = {2 if house_rules or specials(board) else 1}",
        *_entries({"name": board.name, "size": board.size, "columns": board.columns}),
        *_entries(specials(board)),
    ]
    if house_rules:
        lines += ["", "[rules]", *_entries(house_rules)]
    for title, jumps in (("ladders", board.ladders), ("snakes", board.snakes)):
        lines += ["", f"[{title}]", *(f"{start} = {end}" for start, end in jumps.items())]
    return "\n".join(lines) + "\n"


def write_board(board: Board, path: str | PathLike[str], rules: Rules | None = None) -> None:
    """Save a board. If this fails, a file already at `path` is left as it was."""
    write_atomically(path, board_text(board, rules).encode())


def _entries(values: Mapping[str, object]) -> list[str]:
    return [f"{key} = {_toml(value)}" for key, value in values.items()]


def _toml(value: object) -> str:
    if isinstance(value, Die):  # As text, since a weight can outgrow TOML's 64 bits.
        return f'"{written(value)}"'
    if isinstance(value, str):
        return f'"{"".join(map(_escaped, value))}"'
    if isinstance(value, tuple):
        return str(list(value))
    return str(value).lower()


def _escaped(character: str) -> str:
    if "\ud800" <= character <= "\udfff":
        raise ValueError(f"the board's name holds {character!a}, which is not text. Rename it.")
    if character in '"\\':
        return f"\\{character}"
    return character if character.isprintable() else f"\\U{ord(character):08X}"
