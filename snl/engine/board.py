"""A board: numbered squares, and the jumps between them."""

import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from os import PathLike
from typing import Any

from snl.engine.arguments import several, text, whole
from snl.engine.rules import PLAIN, Rules, rules_for
from snl.engine.values import FrozenDict
from snl.limits import MAX_SIZE
from snl.words import counted, listed

SPECIALS = {"miss_turn": "Miss a turn", "roll_again": "Roll again"}


@dataclass(frozen=True, init=False, repr=False)
class Board:
    """Squares 1 to `size`, with `jumps` as {start: end}, and perhaps some special squares.

    It is played by its `rules` unless others are given. Like its `columns` and its `name`, they
    play no part in equality.

    >>> board = Board({2: 7, 8: 4}, size=9)
    >>> board.ladders, board.snakes, board.columns
    ({2: 7}, {8: 4}, 3)
    """

    jumps: Mapping[int, int]
    size: int
    columns: int = field(compare=False)
    name: str = field(compare=False)
    miss_turn: tuple[int, ...] = ()
    roll_again: tuple[int, ...] = ()
    rules: Rules = field(default=PLAIN, compare=False)

    def __init__(
        self,
        jumps: Mapping[int, int] | Iterable[tuple[int, int]],
        *,
        size: int = 100,
        columns: int | None = None,
        name: str = "",
        miss_turn: Iterable[int] = (),
        roll_again: Iterable[int] = (),
        rules: Rules | None = None,
    ) -> None:
        size = whole(size, "size", 1, MAX_SIZE)
        columns = _columns_for(size) if columns is None else whole(columns, "columns", 1, MAX_SIZE)
        pairs = jumps.items() if hasattr(jumps, "items") else jumps
        checked: dict[int, int] = {}
        for pair in several(pairs, "jumps", "like {3: 22, 27: 6}"):
            add_jump(checked, pair, size)
        frozen = FrozenDict(sorted(checked.items()))
        vars(self).update(jumps=frozen, size=size, columns=columns, name=text(name, "name"))
        vars(self).update(miss_turn=_special_squares(miss_turn, "miss_turn", self))
        vars(self).update(roll_again=_special_squares(roll_again, "roll_again", self))
        if rules not in (None, PLAIN):  # Some boards can be played only under other rules.
            vars(self).update(rules=rules_for(self, rules))

    @property
    def ladders(self) -> Mapping[int, int]:
        """The jumps that go up, as {foot: top}."""
        return FrozenDict((start, end) for start, end in self.jumps.items() if end > start)

    @property
    def snakes(self) -> Mapping[int, int]:
        """The jumps that go down, as {head: tail}."""
        return FrozenDict((start, end) for start, end in self.jumps.items() if end < start)

    @cached_property
    def special_at(self) -> dict[int, str]:
        """The kind of each special square."""
        return {square: name for name in SPECIALS for square in getattr(self, name)}

    def cell(self, square: int) -> tuple[int, int]:
        """The (column, row) of a square, counted from 0 at the bottom left. Rows zig-zag."""
        row, along = divmod(whole(square, "square", 1, self.size) - 1, self.columns)
        return (self.columns - 1 - along if row % 2 else along), row

    def describe(self) -> str:
        """The board in words.

        >>> print(Board({2: 7, 8: 4}, size=9, name="Tiny").describe())
        Tiny: 9 squares, 1 ladder and 1 snake.
        Ladders: 2 to 7.
        Snakes: 8 to 4.
        """
        lines = [f"{headline(self)}."]
        for title, jumps in (("Ladders", self.ladders), ("Snakes", self.snakes)):
            if jumps:
                lines.append(f"{title}: {', '.join(f'{a} to {b}' for a, b in jumps.items())}.")
        for name, squares in specials(self).items():
            lines.append(f"{SPECIALS[name]}: {', '.join(map(str, squares))}.")
        return "\n".join(lines)

    def save(self, path: str | PathLike[str], rules: Rules | None = None) -> None:
        """Write a file that `read_board` reads back, rules and all, and a person can edit."""
        from snl.files.board_file import write_board

        write_board(self, path, rules)

    def _repr_mimebundle_(self, **options: Any) -> dict[str, Any]:
        from snl.pictures.drawing import portrait

        return portrait(self)._repr_mimebundle_(**options) | {"text/plain": repr(self)}

    def __repr__(self) -> str:
        columns = f", columns={self.columns}" if self.columns != _columns_for(self.size) else ""
        name = f", name={self.name!r}" if self.name else ""
        special = "".join(f", {kind}={squares}" for kind, squares in specials(self).items())
        rules = f", rules={self.rules!r}" if self.rules != PLAIN else ""
        return f"Board({self.jumps}, size={self.size}{columns}{name}{special}{rules})"


def add_jump(jumps: dict[int, int], pair: Any, size: int) -> None:
    """Add a (start, end) pair to `jumps`, or say why no board may have it."""
    try:
        start, end = pair
    except (TypeError, ValueError):
        raise TypeError(f"a jump must be a (start, end) pair, not {pair!r}.") from None
    start = whole(start, f"the start of the jump {start}→{end}", 1, size)
    end = whole(end, f"the end of the jump {start}→{end}", 1, size)
    if start == end:
        raise ValueError(f"square {start} jumps onto itself. Give it another end, or remove it.")
    if start == size:
        raise ValueError(
            f"square {start} is the last square, where the game is won, so it cannot start a "
            f"snake to {end}. Remove the snake, or make the board larger."
        )
    if start in jumps:
        raise ValueError(
            f"square {start} already starts a {kind(start, jumps[start])} to {jumps[start]}, "
            f"so it cannot also start a {kind(start, end)} to {end}. Remove one."
        )
    jumps[start] = end


def _special_squares(given: object, name: str, board: Board) -> tuple[int, ...]:
    given = several(given, name, "a tuple of squares, such as (14, 50)")
    words, taken = f"“{SPECIALS[name].lower()}”", set(board.miss_turn)
    squares = sorted({whole(square, f"a {words} square", 1, board.size) for square in given})
    for square in squares:
        if square == board.size:
            clash = "is the last square, where the game is won"
        elif square in board.jumps:
            clash = f"starts a {kind(square, board.jumps[square])} to {board.jumps[square]}"
        elif square in taken:
            clash = "is a “miss a turn” square"
        else:
            continue
        raise ValueError(f"square {square} {clash}, so it cannot also be a {words} square.")
    return tuple(squares)


def specials(board: Board) -> dict[str, tuple[int, ...]]:
    """The special squares of each kind that a board has, by the name of the kind."""
    return {name: squares for name in SPECIALS if (squares := getattr(board, name))}


def kind(start: int, end: int) -> str:
    """What a jump is called: "ladder" or "snake"."""
    return "ladder" if end > start else "snake"


def contents(board: Board) -> str:
    """A board's size and numbers of jumps, in words."""
    counts = {"square": board.size, "ladder": len(board.ladders), "snake": len(board.snakes)}
    return listed(counted(number, noun) for noun, number in counts.items())


def headline(board: Board) -> str:
    """A board's name and contents, in one line."""
    return f"{board.name}: {contents(board)}" if board.name else contents(board)


def _columns_for(size: int) -> int:
    """A nearly square grid, with full rows where the size allows."""
    least = math.isqrt(size - 1) + 1
    return next((n for n in range(least, int(1.5 * size**0.5) + 1) if size % n == 0), least)
