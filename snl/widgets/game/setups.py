"""A game's set-up, and the address that carries it.

>>> Setup(BOARDS["classic"], Rules(finish="exact", again_on=[6])).address()
'?board=classic&players=person,computer&finish=exact&again_on=6'
"""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from typing import Any
from urllib.parse import parse_qsl, quote, urlencode

from snl.engine.arguments import one_of, prefixed, several, whole
from snl.engine.board import SPECIALS, Board, specials
from snl.engine.layouts import BOARDS, as_board
from snl.engine.rules import Rules, changed, rules_for
from snl.files.notation import RULE_NAMES, items, read_field, written
from snl.words import listed, shortened

CUSTOM = "custom"
MAX_SEATS = 4
PLAYERS = ("person", "computer")
SWITCHES = ("chances", "shading", "real-die")
KEYS = ("board", "players", *RULE_NAMES, "switches")  # of an address
BOARD_KEYS = ("name", "size", "columns", "jumps", *SPECIALS)  # Those of a custom board.
DEFAULTS = {"board": "hillside", "jumps": "", "players": ",".join(PLAYERS), "switches": ""}


@dataclass(frozen=True)
class Setup:
    """All that the controls choose. Its values are checked whenever one is changed."""

    board: Board
    rules: Rules
    players: tuple[str, ...] = PLAYERS
    switches: frozenset[str] = frozenset()

    def __post_init__(self) -> None:
        rules, players = rules_for(self.board, self.rules), checked_players(self.players)
        vars(self).update(rules=rules, players=players)
        for name in self.switches:
            one_of(name, "a switch", SWITCHES)

    @property
    def board_key(self) -> str:
        """The board's key in `BOARDS` if it is one of those, name and shape too, or "custom"."""
        mine = (self.board, self.board.name, self.board.columns)
        return next((k for k, b in BOARDS.items() if (b, b.name, b.columns) == mine), CUSTOM)

    def address(self) -> str:
        """The set-up as the part of an address from "?" on. Plain rules are left out."""
        board = self.board
        values: dict[str, object] = {"board": self.board_key}
        if self.board_key == CUSTOM:
            values |= {"name": board.name} if board.name else {}
            jumps = ",".join(f"{start}-{end}" for start, end in board.jumps.items())
            values |= {"size": board.size, "columns": board.columns, "jumps": jumps}
            values |= {kind: written(squares) for kind, squares in specials(board).items()}
        values["players"] = ",".join(self.players)
        values |= {name: written(value) for name, value in changed(self.rules).items()}
        if self.switches:
            values["switches"] = ",".join(name for name in SWITCHES if name in self.switches)
        return "?" + urlencode(values, safe=",:", errors="replace", quote_via=quote)


def checked_players(players: Iterable[str]) -> tuple[str, ...]:
    """One to four players, each "person" or "computer"."""
    seats = tuple(several(players, "players", f"a list, such as {[*PLAYERS]}"))
    whole(len(seats), "the number of players", 1, MAX_SEATS)
    for seat in seats:
        one_of(seat, "each player", PLAYERS)
    return seats


def read_address(address: str, default: str = "") -> tuple[Setup, list[str]]:
    """The set-up in an address, and a notice for each value that gave way to its default.

    An address with no set-up at all stands for the address `default`.

    >>> setup, notices = read_address("http://localhost:8866/?board=empty&finish=soon")
    >>> setup.address()
    '?board=empty&players=person,computer'
    >>> print(*notices)  # doctest: +ELLIPSIS
    The address has finish=soon, so the default is used: finish must be 'overshoot', ...
    """
    values = _values(address) or _values(default)
    own = BOARD_KEYS if values.get("board") == CUSTOM else ()
    unknown = shortened(listed(f"“{key}”" for key in values if key not in (*own, *KEYS)), 120)
    notices = [f"The address has {unknown}, which this set-up has no use for."] if unknown else []
    with suppress(ValueError):  # Some values make sense only together.
        return _setup(values), notices
    good = {key: values[key] for key in own if key in values}
    for key in filter(values.__contains__, KEYS):
        try:
            _setup(good | {key: values[key]})
            good[key] = values[key]
        except ValueError as error:
            found, why = shortened(f"{key}={values[key]}", 60), shortened(str(error), 300)
            notices.append(f"The address has {found}, so the default is used: {why}")
    return _setup(good), notices


def read_pasted(address: str) -> tuple[Setup, list[str]]:
    """As `read_address`, but for text that is to replace a game: no default stands in for it."""
    values = _values(address)
    # Every copied set-up names its board. Other sites' addresses have keys such as "start" too.
    is_typed = values and "/" not in address and values.keys() <= {*KEYS}
    if not (is_typed or "board" in values):
        raise ValueError("That is no set-up. Paste one such as ?board=classic&finish=exact.")
    with prefixed("That set-up was not opened:"):
        _setup(values)
    return read_address(address)


def _values(address: str) -> dict[str, str]:
    query = address.strip().split("?", 1)[-1].partition("#")[0]
    values = dict(parse_qsl(query, keep_blank_values=True))
    values.pop("theme", None)  # the page's own
    return values


def _setup(given: dict[str, str]) -> Setup:
    values = DEFAULTS | given

    def read(names: Iterable[str]) -> dict[str, Any]:
        return {name: read_field(name, values[name]) for name in names if name in values}

    board = Board(**read(BOARD_KEYS)) if values["board"] == CUSTOM else as_board(values["board"])
    players, switches = tuple(items(values["players"])), frozenset(items(values["switches"]))
    return Setup(board, Rules(**read(RULE_NAMES)), players, switches)
