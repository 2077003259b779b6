"""The small figures on a board: the badges of special squares, their key, and the tokens.

They differ in outline and in sign as well as in colour, so grey tells them apart.
"""

import cmath
import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from typing import TypeAlias

from snl.engine.board import SPECIALS, Board, specials
from snl.pictures.colours import INK, WHITE, Palette, SpecialColours
from snl.pictures.grid import Grid, places
from snl.pictures.shapes import (
    Outline,
    Part,
    Point,
    Shape,
    Text,
    dots,
    fitted,
    line,
    polygon,
    text_width,
)

# Draws a symbol as a part of the picture, given its centre and its radius.
Symbol: TypeAlias = Callable[[Part, Point, float], Iterable[Shape]]

# The measurements of a key, in ems.
ROW_HEIGHT = 2.3
SYMBOL_RADIUS = 0.8
LETTERING = 0.9
INDENT, GAP = 2.1, 1.2  # before an entry's words, and after them

BADGE = 29 + 70j  # in its square: under the number, and beside the spot where jumps end
BADGE_RADIUS = 23

# The game's circle, square, triangle and diamond: the corners, and the number's baseline.
TOKENS = (
    ([cmath.rect(29, n * math.pi / 20) for n in range(40)], 12j),
    ([-25 - 25j, 25 - 25j, 25 + 25j, -25 + 25j], 12j),
    ([-33j, 32 + 25j, -32 + 25j], 19j),
    ([-33j, 33, 33j, -33], 12j),
)


def key(
    entries: Iterable[tuple[Symbol, str]], grid: Grid, top: float, ink: str
) -> tuple[list[Shape], float]:
    """The key's shapes, and the y at which they end."""
    em, part, room = grid.em, Part("key"), grid.inner / grid.em
    rows: list[list[tuple[Symbol, str, float, float]]] = []
    widths: list[float] = []
    for symbol, meaning in entries:
        words, size = fitted(meaning, LETTERING, room - INDENT)
        width = INDENT + size * text_width(words)
        if not rows or widths[-1] + GAP + width > room:
            rows.append([])
            widths.append(-GAP)
        rows[-1].append((symbol, words, size, widths[-1] + GAP))
        widths[-1] += GAP + width
    shapes: list[Shape] = []
    for row, width in zip(rows, widths, strict=True):
        for symbol, words, size, x in row:
            left = complex(grid.width / 2 + (x - width / 2) * em, top + SYMBOL_RADIUS * em)
            shapes += symbol(part, left + SYMBOL_RADIUS * em, SYMBOL_RADIUS * em)
            shapes.append(Text(part, words, left + (INDENT + 0.35j * size) * em, size * em, ink))
        top += ROW_HEIGHT * em
    return shapes, top + 0.3 * em * bool(rows)


def badges(grid: Grid, palette: Palette) -> Iterator[Shape]:
    """A badge on each special square."""
    for square, kind in grid.board.special_at.items():
        part = Part(kind.replace("_", "-"), (("special", square),))
        yield from _symbol(kind, palette)(part, grid.corner(square) + BADGE, BADGE_RADIUS)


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


def pieces(grid: Grid, squares: Sequence[int], palette: Palette) -> Iterator[Shape]:
    """A token for each seat, with a white rim and a dark edge that show on any ground."""
    for seat, (centre, scale) in enumerate(places(grid, squares)):
        part = Part("seat", (("seat", seat), ("on", squares[seat])))
        corners, baseline = TOKENS[seat % 4]
        body = polygon(*(centre + scale * corner for corner in corners))
        shadow = polygon(*(centre + scale * (corner + 2 + 5j) for corner in corners))
        yield Outline(part, shadow, stroke=INK, width=13 * scale, opacity=0.28)
        yield Outline(part, body, stroke=INK, width=13 * scale)
        yield Outline(part, body, stroke=WHITE, width=8 * scale)
        yield Outline(part, body, palette.players[seat % 4])
        yield Text(part, str(seat + 1), centre + scale * baseline, 34 * scale, WHITE, "middle")
