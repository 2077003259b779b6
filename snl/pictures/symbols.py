"""The figures on a board: ladders, snakes, the badges of special squares, their key, and tokens.

A jump's shape depends on its own ends alone, so editing one never disturbs another. Badges and
tokens differ in outline and in sign as well as in colour, so grey tells them apart.
"""

import cmath
import math
from collections.abc import Iterator, Sequence
from functools import lru_cache

from snl.engine.board import SPECIALS, specials
from snl.pictures.colours import INK, WHITE, JumpColours, Palette, SpecialColours, ink_on
from snl.pictures.grid import Grid, places
from snl.pictures.shapes import Outline, Part, Point, Shape, Text, blob, dots, line, polygon

SHADOW = 3 + 5j
GIRTH = 12.5  # half the width of a snake at its thickest

# The marks on a snake's back, as (along the body) + (across it)j, in units of its girth.
DIAMOND = (-0.7, 0.62j, 0.7, -0.62j)
CHEVRON = (-0.5 + 0.9j, -0.1, -0.5 - 0.9j, 0.05 - 0.9j, 0.5, 0.05 + 0.9j)
SPOT = (-0.42 - 0.22j, 0.42 - 0.22j, 0.42 + 0.7j, -0.42 + 0.7j)
MARKS: tuple[tuple[Point, ...], ...] = (DIAMOND, CHEVRON, SPOT)

KEY_HEIGHT, ENTRY_WIDTH = 2.6, 9.6  # in ems

BADGE = 29 + 70j  # in its square: under the number, and beside the spot where jumps end
BADGE_RADIUS = 23

# The game's circle, square, triangle and diamond: the corners, and the number's baseline.
TOKENS = (
    ([cmath.rect(29, n * math.pi / 20) for n in range(40)], 12j),
    ([-25 - 25j, 25 - 25j, 25 + 25j, -25 + 25j], 12j),
    ([-33j, 32 + 25j, -32 + 25j], 19j),
    ([-33j, 33, 33j, -33], 12j),
)


@lru_cache(maxsize=512)
def ladder(part: Part, foot: Point, top: Point, colours: JumpColours) -> tuple[Outline, ...]:
    """Two rails and their rungs, narrowing a little towards the top."""
    length = abs(top - foot)
    up = (top - foot) / length
    foot, top = foot - 12 * up, top + 12 * up

    def at(along: float, side: int) -> Point:
        return foot + along * (top - foot) + side * (17 - 3 * along) * up * 1j

    count = min(round(length / 30) + 1, 100)
    heights = [(rung + 0.5) / count for rung in range(count)]
    rungs = "".join(line(at(height, -1), at(height, 1)) for height in heights)
    rails = "".join(line(at(0, side), at(1, side)) for side in (-1, 1))
    shadow = "".join(line(at(0, side) + SHADOW, at(1, side) + SHADOW) for side in (-1, 1))
    return (
        Outline(part, shadow, stroke=INK, width=9, opacity=0.16),
        Outline(part, rungs, stroke=colours.edge, width=8.5),
        Outline(part, rungs, stroke=colours.pattern, width=5),
        Outline(part, rails, stroke=colours.edge, width=10),
        Outline(part, rails, stroke=colours.body, width=6.4),
    )


class Spine:
    """The curve of a snake, from 0 at its head to 1 at the tip of its tail."""

    def __init__(self, head: Point, tail: Point, seed: int) -> None:
        self.head, self.span = head, tail - head
        self.length = abs(self.span)
        self.bends = min(max(round(self.length / (105 + seed % 3 * 12)), 2), 16)
        sway = min(self.length / self.bends * 0.24, 27) * (1 if seed % 2 else -1)
        self.sway = sway * self.span / self.length * 1j

    def at(self, along: float, side: float = 0) -> Point:
        """A point on the body: `side` is 0 on the spine, and -1 or 1 on its edges."""
        centre = self.head + along * self.span + self.sway * math.sin(math.pi * self.bends * along)
        return centre + side * self.girth(along) * self.heading(along) * 1j if side else centre

    def heading(self, along: float) -> Point:
        """The direction of the tail, as a point one unit from the origin."""
        turn = math.pi * self.bends
        way = self.span + self.sway * turn * math.cos(turn * along)
        return way / abs(way)

    def girth(self, along: float) -> float:
        """Half the body's width: a slim neck, a full belly, and a long taper."""
        neck = min(0.72 + along * self.length / 320, 1)
        return 1.2 + (GIRTH - 1.2) * neck * (1 - along**3)

    def stations(self) -> list[float]:
        """Evenly spaced places along the body, both ends included."""
        count = 6 * self.bends
        return [i / count for i in range(count + 1)]


@lru_cache(maxsize=512)
def snake(
    part: Part, head: Point, tail: Point, colours: JumpColours, seed: int
) -> tuple[Outline, ...]:
    """A winding body with a pattern, and a face that looks out of the square where it bites."""
    spine = Spine(head, tail, seed)
    places = spine.stations()
    tip = spine.at(1) + 5 * spine.heading(1)
    edge = [*(spine.at(t, 1) for t in places), tip, *(spine.at(t, -1) for t in reversed(places))]
    body = Outline(part, blob(edge), colours.body, colours.edge, 2.2)
    shadow = Outline(part, blob([point + SHADOW for point in edge]), INK, opacity=0.16)
    forward = -spine.heading(12 / spine.length)
    return shadow, body, _pattern(part, spine, colours, seed), *_face(part, head, forward, colours)


def _pattern(part: Part, spine: Spine, colours: JumpColours, seed: int) -> Outline:
    """A row of marks that bend and shrink with the body."""
    mark = MARKS[seed % len(MARKS)]
    gap = max(22 / spine.length, 1 / 120)
    outlines = []
    for i in range(1, int(0.93 / gap)):
        along = (i + 0.4) * gap
        reach = spine.girth(along) / spine.length
        points = [spine.at(along + p.real * reach, p.imag * (-1) ** i) for p in mark]
        outlines.append(blob(points) if mark is SPOT else polygon(*points))
    return Outline(part, "".join(outlines), colours.pattern)


def _face(part: Part, centre: Point, forward: Point, colours: JumpColours) -> list[Outline]:
    def placed(*points: Point) -> list[Point]:
        return [centre + 1.08 * point * forward for point in points]

    def paired(*points: Point) -> list[Point]:
        return placed(*points, *(point.conjugate() for point in reversed(points)))

    tongue = line(*placed(20, 32, 39 + 5j)) + line(*placed(32, 39 - 5j))
    eyes = dots(*paired(1 + 10j))
    pupils = paired(3 + 9.4j)
    skull = blob(paired(26 + 9j, 9 + 17j, -11 + 21j, -21 + 7j))
    return [
        Outline(part, tongue, stroke=colours.tongue, width=3),
        Outline(part, skull, colours.body, colours.edge, 2.2),
        Outline(part, eyes, stroke=colours.edge, width=17),
        Outline(part, eyes, stroke=WHITE, width=13.6),
        Outline(part, dots(*pupils), stroke="#111111", width=7.4),
        Outline(part, dots(*(eye - 1.3 - 1.3j for eye in pupils)), stroke=WHITE, width=2.4),
        Outline(part, dots(*paired(19 + 4j)), stroke=colours.edge, width=2.6),
    ]


def key(grid: Grid, top: float, palette: Palette) -> Iterator[Shape]:
    """Each kind of badge that the board has, with its meaning."""
    em, part, kinds = grid.em, Part("key"), specials(grid.board)
    for n, kind in enumerate(kinds):
        left = grid.width / 2 + (n - len(kinds) / 2) * ENTRY_WIDTH * em
        centre = complex(left + 1.6 * em, top + 0.8 * em)
        yield from SIGNS[kind](getattr(palette, kind), part, centre, 0.8 * em)
        at = centre + (1.3 + 0.3j) * em
        yield Text(part, SPECIALS[kind], at, 0.9 * em, ink_on(palette.frame))


def badges(grid: Grid, palette: Palette) -> Iterator[Shape]:
    """A badge on each special square."""
    for square, kind in grid.board.special_at.items():
        part = Part(kind.replace("_", "-"), (("special", square),))
        centre = grid.corner(square) + BADGE
        yield from SIGNS[kind](getattr(palette, kind), part, centre, BADGE_RADIUS)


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


SIGNS = {"miss_turn": _pause, "roll_again": _repeat}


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
