"""Where tokens stand and which way they travel, in the units of the board's picture."""

from collections.abc import Sequence
from typing import Any

from snl.engine.moves import Move
from snl.pictures.grid import Grid, places, steps
from snl.pictures.scene import track
from snl.pictures.shapes import Point


def tokens(grid: Grid, squares: Sequence[int]) -> list[list[float]]:
    """Each token's [x, y, scale]."""
    return [[*_xy(centre), round(scale, 3)] for centre, scale in places(grid, squares)]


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
