"""The players' tokens: where they stand, and how they look.

Each seat has a shape and a number as well as a colour, so grey tells them apart.
"""

import cmath
import math
from collections.abc import Iterator, Sequence

from snl.pictures.colours import INK, WHITE, Palette
from snl.pictures.grid import Grid
from snl.pictures.shapes import Outline, Part, Point, Shape, Text, polygon

RADIUS = 30  # at a scale of 1

# By the number of tokens on a square: their scale, and each one's offset from the square's spot.
CLUSTERS: dict[int, tuple[float, tuple[Point, ...]]] = {
    1: (1, (1j,)),
    2: (0.78, (-29 + 6j, 19 + 6j)),
    3: (0.72, (-28 + 14j, 20 + 14j, 12 - 32j)),
    4: (0.7, (-28 - 30j, 19 - 30j, -28 + 15j, 19 + 15j)),
}

# The game's circle, square, triangle and diamond: the corners, and the number's baseline.
LOOKS = (
    ([cmath.rect(29, n * math.pi / 20) for n in range(40)], 12j),
    ([-25 - 25j, 25 - 25j, 25 + 25j, -25 + 25j], 12j),
    ([-33j, 32 + 25j, -32 + 25j], 19j),
    ([-33j, 33, 33j, -33], 12j),
)


def places(grid: Grid, squares: Sequence[int]) -> Iterator[tuple[Point, float]]:
    """Each token's centre and scale. Those that share a square make room for each other."""
    for seat, square in enumerate(squares):
        if square:
            scale, offsets = _cluster(squares.count(square))
            yield grid.spot(square) + offsets[squares[:seat].count(square)], scale
        else:  # In a queue, after the word START.
            first = grid.left + 6 * grid.em
            room = min(2.6 * grid.em, (grid.width - grid.margin - first) / len(squares))
            yield complex(first + (seat + 0.5) * room, grid.spot(0).imag), 0.42 * room / RADIUS


def _cluster(count: int) -> tuple[float, Sequence[Point]]:
    """More than four stand in rows."""
    if count in CLUSTERS:
        return CLUSTERS[count]
    across = math.ceil(math.sqrt(count))
    cells = (complex(n % across + 0.5, n // across + 0.5) for n in range(count))
    return 1.3 / across, [-52 - 59j + 94 / across * cell for cell in cells]


def pieces(grid: Grid, squares: Sequence[int], palette: Palette) -> Iterator[Shape]:
    """A token for each seat, with a white rim and a dark edge that show on any ground."""
    for seat, (centre, scale) in enumerate(places(grid, squares)):
        part = Part("seat", (("seat", seat), ("on", squares[seat])))
        corners, baseline = LOOKS[seat % 4]
        body = polygon(*(centre + scale * corner for corner in corners))
        shadow = polygon(*(centre + scale * (corner + 2 + 5j) for corner in corners))
        yield Outline(part, shadow, stroke=INK, width=13 * scale, opacity=0.28)
        yield Outline(part, body, stroke=INK, width=13 * scale)
        yield Outline(part, body, stroke=WHITE, width=8 * scale)
        yield Outline(part, body, palette.players[seat % 4])
        yield Text(part, str(seat + 1), centre + scale * baseline, 34 * scale, WHITE, "middle")
