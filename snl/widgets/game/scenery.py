"""What the game's view is told of a board and its rules, and where its tokens stand and travel."""

from collections.abc import Mapping, Sequence
from typing import Any

from snl.engine.board import Board
from snl.engine.moves import Move
from snl.engine.rules import Rules
from snl.pictures.colours import COLOUR
from snl.pictures.drawing import draw
from snl.pictures.grid import Grid, places, steps
from snl.pictures.scene import track
from snl.pictures.shapes import Point
from snl.widgets.base import styles
from snl.widgets.game.commentary import house_rules

STYLES = styles("game/playable.css", "game/board.css")


def of_board(board: Board, turns_left: Mapping[int, float] | None = None) -> dict[str, Any]:
    grid = Grid(board)
    return {
        "picture": draw(board, heat=turns_left, label="Expected turns left").svg,
        "span": max(grid.columns, grid.rows),
        "colours": COLOUR.players,
        "last": board.size,
        "layout": board.describe().splitlines(),
    }


def of_rules(rules: Rules) -> dict[str, Any]:
    return {
        "exact": rules.finish != "overshoot",
        "faces": [str(face) for face in rules.die.faces],
        "rules": rules.describe().splitlines(),
        "houseRules": house_rules(rules),
    }


def tokens(grid: Grid, squares: Sequence[int]) -> list[list[float]]:
    """Each token's [x, y, scale], in the units of the board's picture."""
    return [[*xy(centre), round(scale, 3)] for centre, scale in places(grid, squares)]


def route(grid: Grid, move: Move, thrown: bool) -> dict[str, Any]:
    """The way that a move takes: hops, then jumps. A real die's face is not `thrown` on screen."""
    return {
        "seat": move.player,
        "thrown": thrown,
        "special": move.special,
        "hops": [xy(grid.spot(square)) for square in steps(move, grid.board.size)],
        "jumps": [jump(grid, start, end) for start, end in move.jumps],
    }


def jump(grid: Grid, start: int, end: int) -> dict[str, Any]:
    return {"up": end > start, "track": [*map(xy, track(grid, start, end))]}


def xy(point: Point) -> list[float]:
    return [round(point.real, 1), round(point.imag, 1)]
