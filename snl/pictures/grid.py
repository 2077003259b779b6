"""Where things go: a board's squares, the frame around them, and the tokens."""

import math
from collections.abc import Iterator, Sequence

from snl.engine.board import Board
from snl.engine.moves import Move
from snl.pictures.shapes import Point

SQUARE = 100
SPOT = 55 + 62j  # where jumps end and tokens stand in a square: below its number
TOKEN_RADIUS = 30  # at a scale of 1

# By the number of tokens on a square: their scale, and each one's offset from the square's spot.
CLUSTERS: dict[int, tuple[float, tuple[Point, ...]]] = {
    1: (1, (1j,)),
    2: (0.78, (-29 + 6j, 19 + 6j)),
    3: (0.72, (-28 + 14j, 20 + 14j, 12 - 32j)),
    4: (0.7, (-28 - 30j, 19 - 30j, -28 + 15j, 19 + 15j)),
}


class Grid:
    """The measurements of one board's picture."""

    def __init__(self, board: Board) -> None:
        self.board = board
        self.columns = min(board.columns, board.size)
        self.rows = math.ceil(board.size / self.columns)
        self.inner = SQUARE * max(self.columns, 3)  # any narrower, and the footer would not fit
        # More columns make a picture wider, but not in proportion: it has to fit a page.
        self.zoom = min(17 * math.sqrt(self.inner), 960) / self.inner
        self.em = 14 / self.zoom  # the frame and its lettering keep their size on screen
        self.margin = round(0.75 * self.em)
        self.width = self.inner + 2 * self.margin
        self.left = (self.width - SQUARE * self.columns) / 2
        self.bottom = self.margin + SQUARE * self.rows

    def corner(self, square: int) -> Point:
        """The top left of a square."""
        column, row = self.board.cell(square)
        return complex(self.left + SQUARE * column, self.bottom - SQUARE * (row + 1))

    def spot(self, square: int) -> Point:
        """Where a token stands. Square 0 is the start, in the frame below square 1."""
        if square == 0:
            return complex(self.left + SPOT.real, self.bottom + 1.6 * self.em)
        return self.corner(square) + SPOT


def places(grid: Grid, squares: Sequence[int]) -> Iterator[tuple[Point, float]]:
    """Each token's centre and scale. Those that share a square make room for each other."""
    for seat, square in enumerate(squares):
        if square:
            scale, offsets = _cluster(squares.count(square))
            yield grid.spot(square) + offsets[squares[:seat].count(square)], scale
        else:  # In a queue, after the word START.
            first = grid.left + 6 * grid.em
            room = min(2.6 * grid.em, (grid.width - grid.margin - first) / len(squares))
            centre = complex(first + (seat + 0.5) * room, grid.spot(0).imag)
            yield centre, 0.42 * room / TOKEN_RADIUS


def _cluster(count: int) -> tuple[float, Sequence[Point]]:
    """More than four stand in rows."""
    if count in CLUSTERS:
        return CLUSTERS[count]
    across = math.ceil(math.sqrt(count))
    cells = (complex(n % across + 0.5, n // across + 0.5) for n in range(count))
    return 1.3 / across, [-52 - 59j + 94 / across * cell for cell in cells]


def steps(move: Move, size: int) -> list[int]:
    """The squares that a token is counted along, up to where it landed.

    >>> from snl import Rules, move
    >>> steps(move("empty", Rules(finish="bounce"), 98, 5), 100)
    [99, 100, 99, 98, 97]
    """
    if move.event == "bounce":
        return [*range(move.start + 1, size), *range(size, move.landed - 1, -1)]
    if move.event == "walk":
        return [*range(move.start + 1, move.landed + 1)]
    return [] if move.landed == move.start else [move.landed]
