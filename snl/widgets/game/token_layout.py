"""Where tokens stand and which way they travel, in the units of the board's picture."""

from collections.abc import Sequence
from typing import Any

from snl.engine.moves import Move
from snl.pictures.grid import Grid, steps
from snl.pictures.scene import track
from snl.pictures.shapes import Point

TOKEN_RADIUS = 30  # as board.js draws one, at a scale of 1

# By the number of tokens on a square: their scale, and each one's offset from the square's spot.
CLUSTERS: dict[int, tuple[float, tuple[Point, ...]]] = {
    1: (1, (1j,)),
    2: (0.78, (-29 + 6j, 19 + 6j)),
    3: (0.72, (-28 + 14j, 20 + 14j, 12 - 32j)),
    4: (0.7, (-28 - 30j, 19 - 30j, -28 + 15j, 19 + 15j)),
}


def places(grid: Grid, squares: Sequence[int]) -> list[list[float]]:
    """Each token's [x, y, scale]. Those that share a square make room for each other."""
    found = []
    for seat, square in enumerate(squares):
        if square:
            scale, offsets = CLUSTERS[squares.count(square)]
            at = grid.spot(square) + offsets[squares[:seat].count(square)]
        else:  # In a queue, after the word START.
            first = grid.left + 6 * grid.em
            room = min(2.6 * grid.em, (grid.width - grid.margin - first) / len(squares))
            scale = 0.42 * room / TOKEN_RADIUS
            at = complex(first + (seat + 0.5) * room, grid.spot(0).imag)
        found.append([*_xy(at), round(scale, 3)])
    return found


def route(grid: Grid, move: Move, thrown: bool) -> dict[str, Any]:
    """The way that a move takes: hops, then jumps. A real die's face is not `thrown` on screen."""
    squares = steps(move, grid.board.size)
    return {
        "seat": move.player,
        "thrown": thrown,
        "special": move.special,
        "hops": [_xy(grid.spot(square)) for square in squares],
        "jumps": [
            {"up": end > start, "track": [*map(_xy, track(grid, start, end))]}
            for start, end in move.jumps
        ],
    }


def _xy(point: Point) -> list[float]:
    return [round(point.real, 1), round(point.imag, 1)]
