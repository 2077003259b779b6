"""The saved board: a little TOML, described in docs/board-files.md.

It is read strictly: a key that is mistyped must not leave a rule out in silence.
"""

import re
import tomllib
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import fields
from os import PathLike
from typing import Any

from snl.engine.arguments import one_of, whole
from snl.engine.board import SPECIALS, Board, add_jump, kind, specials
from snl.engine.die import Die
from snl.engine.rules import Rules, changed, rules_for
from snl.files.notation import read_rule, written
from snl.files.writing import write_atomically
from snl.limits import MAX_SIZE


class BoardFileError(ValueError):
    """The input is not a board, or not certainly one board."""

    advice = ""  # For a caller in Python. A form, which can offer better, shows `args[0]` alone.

    def __str__(self) -> str:
        return f"{self.args[0]} {self.advice}".rstrip()


def refusal(place: str, cause: str) -> BoardFileError:
    """The error for a `cause` at a `place` such as "line 7"."""
    return BoardFileError(f"{place}: {cause}")


def line_at(text: str, offset: int) -> str:
    """The place of a character, such as "line 7"."""
    breaks = text.count("\n", 0, offset)
    return f"line {breaks + 1}"


NEWEST = 2
_BOARD_KEYS = [field.name for field in fields(Board) if field.name != "jumps"]
_RULE_KEYS = [field.name for field in fields(Rules)]
_VERSION = re.compile(r"""^[ \t{"]{0,9}snl_format"?\s*+[=:][\s"]*+([^\s",}#]*)""", re.M | re.I)
_FORMAT_2_KEY = re.compile(
    rf"^[ \t]*(?:\[rules|(?:{'|'.join([*SPECIALS, *_RULE_KEYS])}) *=)", re.MULTILINE
)
_STRING_OR_COMMENT = re.compile(r"""#.*|"(?:[^"\\\n]|\\.)*+"?|'[^'\n]*+'?""")


def parse_saved(text: str, size: int) -> tuple[Board, Rules | None] | None:
    """The board and rules of a saved file. None for text that is for the general reader.

    That includes a format 1 file edited freely, which has always been allowed.
    """
    stated = _VERSION.search(text)
    if not stated:
        return None
    version = stated[1].removesuffix(".0")
    if version not in map(str, range(1, NEWEST + 1)):
        raise refusal(
            line_at(text, stated.start()),
            f"this board is saved in format {version[:20]}, and this snl reads formats 1 to "
            f"{NEWEST}. Upgrade to a newer version of snl to open it.",
        )
    try:
        return _game(re.sub(r"(?m)^```.*", "", text), size)  # It may be pasted with its fence.
    except BoardFileError:
        if version == "1" and not _FORMAT_2_KEY.search(text):
            return None
        raise


def _toml(text: str) -> dict[str, Any]:
    keys = text if re.search("'''|\"\"\"", text) else _STRING_OR_COMMENT.sub("", text)
    if keys.count(".") > 999:  # A long dotted key takes quadratic time.
        raise BoardFileError("this has too many dots to be a saved board.")
    try:
        return tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        raise BoardFileError(f"this saved board is damaged: {error}.") from None


def _game(text: str, size: int) -> tuple[Board, Rules | None]:
    data = _toml(text)
    _check_keys(text, data, ["snl_format", *_BOARD_KEYS, "rules", "ladders", "snakes"])
    with _blaming(text, "size"):
        data["size"] = whole(data.get("size", size), "size", 1, MAX_SIZE)
    jumps: dict[int, int] = {}
    for name in ("ladder", "snake"):
        for key, end in _table(text, data, f"{name}s").items():
            with _blaming(text, key):
                start = int(key) if key.isdecimal() else key
                add_jump(jumps, (start, end), data["size"])
                if kind(int(key), end) != name:
                    raise ValueError(f"{key} to {end} is not a {name}. Check it, or move it.")
    with _blaming(text, *_BOARD_KEYS):
        board = Board(jumps, **{key: data[key] for key in _BOARD_KEYS if key in data})
    rules = _rules(text, data)
    with _blaming(text, *_RULE_KEYS):
        return board, rules and rules_for(board, rules)


def parse_rules(text: str) -> Rules | None:
    """The rules in a `[rules]` table that stands alone, if they are not the plain ones."""
    return _rules(text, _toml(text))


def _rules(text: str, data: dict[str, Any]) -> Rules | None:
    values = _table(text, data, "rules")
    _check_keys(text, values, _RULE_KEYS)
    if "die" in values:
        with _blaming(text, "die"):
            values["die"] = read_rule("die", str(values["die"]))
    with _blaming(text, *_RULE_KEYS):
        rules = Rules(**values)
    return rules if changed(rules) else None


def _table(text: str, data: dict[str, Any], name: str) -> dict[str, Any]:
    table = data.get(name, {})
    with _blaming(text, name):
        if not isinstance(table, dict):
            raise TypeError(f"{name} must be a line [{name}], with its entries below it.")
    return table


def _check_keys(text: str, table: dict[str, Any], keys: Sequence[str]) -> None:
    for key in table:
        with _blaming(text, key):
            one_of(key, "a key here", keys)


@contextmanager
def _blaming(text: str, *keys: str) -> Iterator[None]:
    """Make an error a refusal at the line of a key: the first that its message names, if any."""
    try:
        yield
    except (TypeError, ValueError) as error:
        named = [word for word in re.findall(r"\w+", str(error)) if word in keys]
        key = re.escape(named[0] if named else keys[0])
        found = re.search(rf"""^[ \t\["']*{key}["' \t]*[=\]]""", text, re.MULTILINE)
        if found and (named or len(keys) == 1):
            raise refusal(line_at(text, found.start()), str(error)) from None
        raise BoardFileError(str(error)) from None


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
    return [f"{key} = {_as_toml(value)}" for key, value in values.items()]


def _as_toml(value: object) -> str:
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
