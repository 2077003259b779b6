"""The game that a command line names: a board, the rules in its file, and the flags over both."""

import glob
from argparse import Namespace
from collections.abc import Iterable
from dataclasses import replace
from typing import Any, NamedTuple

from snl.engine.board import SPECIALS, Board
from snl.engine.layouts import BOARDS, as_board
from snl.engine.rules import Rules, rules_for
from snl.files.notation import RULE_NAMES, read_rule
from snl.files.writing import expanded
from snl.words import listed


class ChosenGame(NamedTuple):
    """A board and its rules. `origin` is a sentence, if the rules come from its file."""

    board: Board
    rules: Rules
    origin: str


def chosen_game(name: str, options: Namespace) -> ChosenGame:
    """The built-in board or the file called `name`, with the flags applied."""
    board, saved = _stored(name, options.size)
    if squares := _flags(options, SPECIALS):
        board = replace(board, **squares)
    if saved is None:
        return ChosenGame(board, rules_for(board, chosen_rules(options)), "")
    try:
        rules = rules_for(board, chosen_rules(options, saved))
    except ValueError as error:
        raise ValueError(f"{name} has rules of its own, which flags must fit. {error}") from None
    flags = listed(map(_flag, _flags(options, RULE_NAMES)))
    overridden = f", with your {flags}" if flags else ""
    return ChosenGame(board, rules, f"The rules are those in {name}{overridden}.")


def chosen_rules(options: Namespace, saved: Rules | None = None) -> Rules:
    """The rules that the flags give, over those that were `saved`."""
    flags = _flags(options, RULE_NAMES)
    if flags.get("again_on") == ():  # There can then be no third in a row.
        flags.setdefault("third_in_a_row", None)
    return replace(saved or Rules(), **flags)


def matches(name: str) -> list[str]:
    """The files that a pattern stands for, since not every shell expands one. Or just `name`."""
    path = expanded(name)
    return [name] if path.exists() else sorted(glob.glob(str(path))) or [name]  # noqa: PTH207


def _stored(name: str, size: int | None) -> tuple[Board, Rules | None]:
    """A built-in name comes first, so that a stray file cannot change what it means."""
    try:
        board = as_board(name)
    except ValueError:
        return _read(name, size)
    if size is None or size == board.size:
        return board, None
    return Board(board.jumps, size=size, name=f"{board.name} on {size} squares"), None


def _read(name: str, size: int | None) -> tuple[Board, Rules | None]:
    from snl.importing.boards import read_game

    path = expanded(name)
    if not path.exists():
        known = f"a built-in board ({listed(BOARDS, 'or')})"
        raise ValueError(f"{name!r} is neither a file nor {known}.")
    try:
        return read_game(path, size=size)
    except ValueError as error:
        raise ValueError(f"{name}: {error}") from None


def _flags(options: Namespace, names: Iterable[str]) -> dict[str, Any]:
    """The values of those flags that were given."""
    values = {}
    for name in names:
        if (given := getattr(options, name)) is not None:
            text = str(given).lower()
            # Squares are written as faces are.
            reader = "again_on" if name in SPECIALS else name
            try:
                values[name] = read_rule(reader, "" if text == "none" else text)
            except ValueError as error:
                raise ValueError(f"{_flag(name)}: {error}") from None
    return values


def _flag(name: str) -> str:
    return f"--{name.replace('_', '-')}"
