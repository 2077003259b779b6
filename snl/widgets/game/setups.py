"""A game's set-up, and the address that carries it.

>>> Setup.of("classic", Rules(finish="exact", again_on=[6])).address()
'?board=classic&players=person,computer&finish=exact&again_on=6'
"""

from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from typing import Any
from urllib.parse import parse_qsl, quote, urlencode

from snl.engine.arguments import one_of, several, whole
from snl.engine.board import SPECIALS, Board, specials
from snl.engine.layouts import BOARDS, as_board
from snl.engine.rules import THIRDS, Rules, changed, rules_for
from snl.files.notation import RULE_NAMES, items, pair, read_number, read_rule, written
from snl.words import listed, shortened

CUSTOM = "custom"
MAX_SEATS = 4
PLAYERS = ("person", "computer")
SWITCHES = ("chances", "shading", "real-die")


@dataclass(frozen=True)
class Setup:
    """All that the controls choose. `Setup.of` checks a user's values."""

    board: Board
    rules: Rules
    players: tuple[str, ...]
    switches: frozenset[str] = frozenset()

    @classmethod
    def of(
        cls,
        board: Board | str = "hillside",
        rules: Rules | None = None,
        players: Iterable[str] = PLAYERS,
    ) -> "Setup":
        """The set-up with these values, or an error that says which is wrong."""
        board = as_board(board)
        return cls(board, rules_for(board, rules), checked_players(players))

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
    setup, faults = _take_setup(values)
    notices = [f"The address has {found}, so the default is used: {why}" for found, why in faults]
    if values:
        unknown = shortened(listed(f"“{name}”" for name in values), 120)
        notices.append(f"The address has {unknown}, which this set-up has no use for.")
    return setup, notices


def read_pasted(address: str) -> tuple[Setup, list[str]]:
    """As `read_address`, but for text that is to replace a game: no default stands in for it."""
    values = _values(address)
    # Every copied set-up names its board. Other sites' addresses have keys such as "start" too.
    copied, typed = "board" in values, bool(values) and "/" not in address
    _, faults = _take_setup(values)
    if not (copied or (typed and not values)):
        raise ValueError("That is no set-up. Paste one such as ?board=classic&finish=exact.")
    if faults:
        found, why = faults[0]
        raise ValueError(f"That set-up has {found}, so it was not opened: {why}")
    return read_address(address)


def _values(address: str) -> dict[str, str]:
    query = address.strip().split("?", 1)[-1].partition("#")[0]
    values = dict(parse_qsl(query, keep_blank_values=True))
    values.pop("theme", None)  # the page's own
    return values


def _take_setup(values: dict[str, str]) -> tuple[Setup, list[tuple[str, str]]]:
    """Remove a set-up's keys from `values`. Return it, with each bad value and why it is bad."""
    setup, faults = Setup.of(), []
    readers: dict[str, Callable[[Setup, str], Setup]] = {
        "board": partial(_with_board, values),
        "players": lambda setup, text: replace(setup, players=checked_players(items(text))),
        **{name: partial(_with_rule, values, name) for name in RULE_NAMES},
        "switches": _with_switches,
    }
    for name, read in readers.items():
        if (text := values.pop(name, None)) is not None:
            try:
                setup = read(setup, text)
            except (ValueError, TypeError) as error:
                faults.append((shortened(f"{name}={text}", 60), shortened(str(error), 300)))
    return setup, faults


def _with_board(values: dict[str, str], setup: Setup, key: str) -> Setup:
    if key != CUSTOM:
        return replace(setup, board=as_board(key))
    name, size, columns, jumps = (values.pop(k, "") for k in ("name", "size", "columns", "jumps"))
    texts = {kind: values.pop(kind, "") for kind in SPECIALS}
    special: dict[str, Any] = {
        kind: [*map(read_number, items(text))] for kind, text in texts.items()
    }
    board = Board(
        [pair(jump, "-", "a jump must be like 3-22") for jump in items(jumps)],
        size=read_number(size or "100"),
        columns=read_number(columns) if columns else None,
        name=name,
        **special,
    )
    # A turn on roll-again squares may be endless under the plain rules, but not under these.
    with suppress(ValueError, TypeError):
        rules = Rules(**{k: read_rule(k, text) for k, text in values.items() if k in RULE_NAMES})
        return Setup.of(board, rules)
    return Setup.of(board)


def _with_rule(values: dict[str, str], name: str, setup: Setup, text: str) -> Setup:
    changes = {name: read_rule(name, text)}
    if name == "again_on" and values.get("third_in_a_row") in THIRDS:
        changes["third_in_a_row"] = values["third_in_a_row"]  # It lets every face roll again.
    rules = replace(setup.rules, **changes)
    return replace(setup, rules=rules_for(setup.board, rules))


def _with_switches(setup: Setup, text: str) -> Setup:
    for name in items(text):
        one_of(name, "a switch", SWITCHES)
    return replace(setup, switches=frozenset(items(text)))
