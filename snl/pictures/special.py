"""The badges of special squares. They differ in outline and in sign, so grey tells them apart."""

import cmath
import math
from collections.abc import Iterator
from functools import partial

from snl.engine.board import SPECIALS, Board, specials
from snl.pictures.colours import WHITE, Palette, SpecialColours
from snl.pictures.grid import Grid
from snl.pictures.key import Symbol
from snl.pictures.shapes import Outline, Part, Point, Shape, dots, line, polygon

BADGE = 29 + 70j  # in its square: under the number, and beside the spot where jumps end
RADIUS = 23


def squares(board: Board) -> dict[int, str]:
    """The kind of each special square."""
    return {square: kind for kind, each in specials(board).items() for square in each}


def badges(grid: Grid, palette: Palette) -> Iterator[Shape]:
    """A badge on each special square."""
    for square, kind in squares(grid.board).items():
        part = Part(kind.replace("_", "-"), (("special", square),))
        yield from _symbol(kind, palette)(part, grid.corner(square) + BADGE, RADIUS)


def key_entries(board: Board, palette: Palette) -> list[tuple[Symbol, str]]:
    """The badges that a board has, with their meanings."""
    return [(_symbol(kind, palette), SPECIALS[kind]) for kind in specials(board)]


def _symbol(kind: str, palette: Palette) -> Symbol:
    return partial(_pause if kind == "miss_turn" else _repeat, getattr(palette, kind))


def _pause(colours: SpecialColours, part: Part, centre: Point, radius: float) -> Iterator[Shape]:
    """Two bars on a stop sign."""
    corners = (centre + cmath.rect(radius, math.pi * (n + 0.5) / 4) for n in range(8))
    yield Outline(part, polygon(*corners), colours.badge, WHITE, 0.12 * radius)
    bars = (line(*(centre + (x + y) * radius for y in (-0.32j, 0.32j))) for x in (-0.25, 0.25))
    yield Outline(part, "".join(bars), stroke=colours.sign, width=0.26 * radius)


def _repeat(colours: SpecialColours, part: Part, centre: Point, radius: float) -> Iterator[Shape]:
    """An arrow that goes round, on a disc."""
    badge, sign, _ = colours
    yield Outline(part, dots(centre), stroke=sign, width=2.04 * radius)
    yield Outline(part, dots(centre), stroke=badge, width=1.8 * radius)
    arc = [cmath.rect(0.48 * radius, math.radians(angle)) for angle in range(10, 281, 15)]
    yield Outline(part, line(*(centre + at for at in arc)), stroke=sign, width=0.19 * radius)
    head = (centre + arc[-1] * corner for corner in (0.48, 1.52, 0.9 + 0.8j))
    yield Outline(part, polygon(*head), sign, sign, 0.06 * radius)
