"""Where things go: a board's squares, the frame around them, and the tokens."""

import math
from collections.abc import Iterator, Sequence

from snl.engine.board import Board
from snl.engine.moves import Move
from snl.pictures.shapes import Point

SQUARE = 100
SPOT = 55 + 62j  # where jumps end and tokens stand in a square: below its number
TOKEN_RADIUS = 30  # at a scale of 1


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
            offset, scale = _among(squares.count(square), squares[:seat].count(square))
            yield grid.spot(square) + offset, scale
        else:  # In a queue, after the word START.
            first = grid.left + 6 * grid.em
            room = min(2.6 * grid.em, (grid.width - grid.margin - first) / len(squares))
            centre = complex(first + (seat + 0.5) * room, grid.spot(0).imag)
            yield centre, 0.42 * room / TOKEN_RADIUS


def _among(count: int, nth: int) -> tuple[Point, float]:
    """One token's offset and scale. Rows wind up from the foot, so the number is covered last."""
    if count == 1:
        return 1j, 1
    across = math.ceil(math.sqrt(count))
    row, column = divmod(nth, across)
    x = across - column - 0.5 if row % 2 else column + 0.5
    return -52 + 36j + 94 / across * complex(x, -row - 0.5), 1.42 / across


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
