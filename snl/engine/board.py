"""A board: numbered squares, and the jumps between them."""

import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from os import PathLike
from typing import TYPE_CHECKING, Any

from snl.engine.values import FrozenDict, counted, listed, whole
from snl.limits import MAX_SIZE as MAX_SIZE

if TYPE_CHECKING:
    from snl.engine.rules import Rules


@dataclass(frozen=True, init=False, repr=False)
class Board:
    """Squares 1 to `size`, with `jumps` as {start: end}. Boards are equal when those two are.

    >>> board = Board({2: 7, 8: 4}, size=9)
    >>> board.ladders, board.snakes, board.columns
    ({2: 7}, {8: 4}, 3)
    """

    jumps: Mapping[int, int]
    size: int
    columns: int = field(compare=False)
    name: str = field(compare=False)

    def __init__(
        self,
        jumps: Mapping[int, int] | Iterable[tuple[int, int]],
        *,
        size: int = 100,
        columns: int | None = None,
        name: str = "",
    ) -> None:
        size = whole(size, "size", 1, MAX_SIZE)
        columns = _columns_for(size) if columns is None else whole(columns, "columns", 1, MAX_SIZE)
        if not isinstance(name, str):
            raise TypeError(f"name must be text, not {name!r}.")
        if isinstance(jumps, str | bytes) or not isinstance(jumps, Iterable):
            raise TypeError(f"jumps must be like {{3: 22, 27: 6}}, not {jumps!r}.")
        checked: dict[int, int] = {}
        for pair in jumps.items() if hasattr(jumps, "items") else jumps:
            add_jump(checked, pair, size)
        frozen = FrozenDict(sorted(checked.items()))
        vars(self).update(jumps=frozen, size=size, columns=columns, name=name)

    @property
    def ladders(self) -> Mapping[int, int]:
        """The jumps that go up, as {foot: top}."""
        return FrozenDict((start, end) for start, end in self.jumps.items() if end > start)

    @property
    def snakes(self) -> Mapping[int, int]:
        """The jumps that go down, as {head: tail}."""
        return FrozenDict((start, end) for start, end in self.jumps.items() if end < start)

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
        return "\n".join(lines)

    def save(self, path: str | PathLike[str], rules: "Rules | None" = None) -> None:
        """Write a file that `read_board` and `read_rules` read back, and a person can edit."""
        from snl.files.writer import write_board

        write_board(self, path, rules)

    def _repr_mimebundle_(self, **options: Any) -> dict[str, Any]:
        from snl.pictures.drawing import portrait

        return portrait(self)._repr_mimebundle_(**options) | {"text/plain": repr(self)}

    def __repr__(self) -> str:
        columns = f", columns={self.columns}" if self.columns != _columns_for(self.size) else ""
        name = f", name={self.name!r}" if self.name else ""
        return f"Board({self.jumps}, size={self.size}{columns}{name})"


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
