"""Squares filled by number, as a heat map, or by category, and the legend of each."""

import math
from collections.abc import Iterator, Mapping
from functools import partial
from itertools import cycle
from string import ascii_uppercase

from snl.engine.board import Board
from snl.pictures.colours import COLOUR, WHITE, Palette, blend, ink_on
from snl.pictures.grid import SQUARE, Grid
from snl.pictures.shapes import (
    Outline,
    Part,
    Point,
    Shape,
    Text,
    box,
    fitted,
    line,
    printable,
    text_width,
)
from snl.pictures.symbols import key
from snl.words import listed, settled

ENDLESS = "#1c1c1c"
LEGEND_HEIGHT = 3.9  # in ems
_LEGEND = Part("legend")
_SWATCHES = 40

# Each differs from the others in lightness as well as in hue.
FILLS = ("#ffe9a3", "#2f74b5", "#f29a5c", "#4b2a75", "#a9dcc8", "#a8323e", "#c9a2e0", "#2f8a5f")
SMALLEST, LARGEST = 21, 34  # the size of a label; if the categories need less, they get letters


class Scale:
    """A linear scale over the finite values. If they have both signs, it centres on zero."""

    def __init__(self, values: Mapping[int, float], label: str, palette: Palette) -> None:
        self.values, self.label, self.ink = values, label, ink_on(palette.frame)
        finite = [settled(value) for value in values.values() if math.isfinite(value)]
        self.low, self.high = min(finite, default=0), max(finite, default=0)
        self.ramp = palette.heat if finite else ()
        if self.low < 0 < self.high and palette.signed_heat:
            self.high = max(self.high, -self.low)
            self.low, self.ramp = -self.high, palette.signed_heat
        self.fills = {square: self.colour(value) for square, value in values.items()}
        self.endless = {square: value for square, value in values.items() if math.isinf(value)}

    def share(self, value: float) -> float:
        """How far along the scale a finite value lies, from 0 to 1."""
        span = self.high / 2 - self.low / 2  # halved, so that it cannot overflow
        return min(max((value / 2 - self.low / 2) / span, 0), 1) if span else 0.5

    def colour(self, value: float) -> str:
        """The shade for a value."""
        return ENDLESS if math.isinf(value) else blend(self.ramp, self.share(value))

    def ticks(self, most: int) -> list[float]:
        """Round values to label, or the two ends where no round ones can be told apart."""
        rough = self.high / most - self.low / most
        if rough < max(abs(self.low) / 1000, 1e-300):
            return sorted({self.low, self.high})
        power = 10.0 ** math.floor(math.log10(rough) + 1e-9)
        step = next(n * power for n in (1, 2, 2.5, 5, 10) if n * power >= rough * (1 - 1e-9))
        first, last = math.ceil(self.low / step - 1e-9), math.floor(self.high / step + 1e-9)
        return [n * step for n in range(first, last + 1)] if last > first else [self.low, self.high]

    def under_jumps(self, grid: Grid) -> Iterator[Shape]:
        """Stripes and a sign on the squares whose value is infinite."""
        part, badged = Part("infinities"), grid.board.special_at
        for square, value in self.endless.items():
            yield _hatching(part, grid.corner(square), SQUARE)
            aside, size = (21 + 18j, 40) if square in badged else (18j, 48)
            at = grid.spot(square) + aside
            yield Text(part, _written(value), at, size, WHITE, "middle", ENDLESS)

    def legend(self, grid: Grid, top: float) -> tuple[list[Shape], float]:
        """The label over a bar of the scale's colours, and the y at which that ends."""
        return [*_colour_bar(self, grid, top)], top + LEGEND_HEIGHT * grid.em

    def describe(self) -> Iterator[str]:
        """The shading in sentences."""
        if self.values:
            low, high = (_written(end(self.values.values())) for end in (min, max))
            yield f"Squares are shaded by {self.label or 'value'}, from {low} to {high}."


def _heading(label: str, grid: Grid, top: float, ink: str) -> Text:
    words, size = fitted(label, 0.95 * grid.em, grid.inner)
    return Text(_LEGEND, words, complex(grid.width / 2, top + 0.8 * grid.em), size, ink, "middle")


def _hatching(part: Part, corner: Point, side: float) -> Outline:
    """Stripes over a square, which set infinity apart from the darkest finite shade."""
    cuts = [side * n / 4 for n in range(1, 5)]
    far = corner + side + side * 1j
    stripes = (line(corner + c, corner + c * 1j) + line(far - c, far - c * 1j) for c in cuts)
    return Outline(part, "".join(stripes), stroke="#777777", width=side / 30)


def _colour_bar(scale: Scale, grid: Grid, top: float) -> Iterator[Shape]:
    em, ink, endless = grid.em, scale.ink, sorted(set(scale.endless.values()))
    whole = min(grid.inner - 3 * em, 30 * em)
    width = whole - 3 * em * bool(endless)
    corner = complex((grid.width - whole) / 2, top + 1.3 * em)

    def caption(words: str, x: float) -> Text:
        return Text(_LEGEND, words, corner + complex(x, 2 * em), 0.85 * em, ink, "middle")

    yield _heading(scale.label, grid, top, ink)
    if scale.ramp:
        for i in range(_SWATCHES):
            # Each runs on under the next, so that no hairline shows between them.
            start, length = width * i / _SWATCHES, width * min(2, _SWATCHES - i) / _SWATCHES
            shade = blend(scale.ramp, i / (_SWATCHES - 1) if scale.high > scale.low else 0.5)
            yield Outline(_LEGEND, box(corner + start, complex(length, 0.8 * em)), shade)
        ticks = {width * scale.share(tick): tick for tick in scale.ticks(int(width / em / 4.2))}
        notches = "".join(line(corner + x + 0.8j * em, corner + x + 1.05j * em) for x in ticks)
        rim = box(corner, complex(width, 0.8 * em))
        yield Outline(_LEGEND, rim + notches, stroke=ink, width=em / 14)
        yield from (caption(_written(tick), x) for x, tick in ticks.items())
    if endless:
        swatch = corner + whole - 0.8 * em
        yield Outline(_LEGEND, box(swatch, 0.8 * em * (1 + 1j)), ENDLESS, WHITE, em / 14)
        yield _hatching(_LEGEND, swatch, 0.8 * em)
        yield caption("±∞" if len(endless) == 2 else _written(endless[0]), whole - 0.4 * em)


def _written(value: float) -> str:
    return f"{settled(value):,.6g}".replace("inf", "∞").replace("-", "−")


class Categories:
    """A colour and a label for each different text in `values`. Square 0 is the start."""

    def __init__(self, values: Mapping[int, str], label: str, board: Board) -> None:
        self.values, self.label = values, label
        self.colours = dict(zip(dict.fromkeys(values.values()), cycle(FILLS), strict=False))
        self.fills = {square: self.colours[text] for square, text in values.items() if square}
        room = 38 if board.special_at else 84  # A badge takes the left of its square.
        fitting = room / max([0.1, *map(text_width, self.colours)])
        self.lettered = fitting < SMALLEST
        self.size = LARGEST if self.lettered else min(fitting, LARGEST)
        self.labels = {
            text: f"{ascii_uppercase[n % 26]}{n // 26 or ''}" if self.lettered else printable(text)
            for n, text in enumerate(self.colours)
        }

    def under_jumps(self, grid: Grid) -> Iterator[Shape]:
        """The start's category, beside the word START."""
        if 0 in self.values:
            centre = complex(grid.left + 7.2 * grid.em, grid.spot(0).imag)
            yield from self._swatch(self.values[0], Part("labels"), centre, 0.8 * grid.em)

    def over_jumps(self, grid: Grid) -> Iterator[Shape]:
        """Each square's label."""
        for square, fill in self.fills.items():
            words, at = self.labels[self.values[square]], grid.corner(square) + 92 + 88j
            yield Text(Part("labels"), words, at, self.size, ink_on(fill), "end", fill, "normal")

    def legend(self, grid: Grid, top: float) -> tuple[list[Shape], float]:
        """The label over a key of the categories, and the y at which that ends."""
        em, ink = grid.em, ink_on(COLOUR.frame)
        entries = ((partial(self._swatch, text), text) for text in self.colours)
        shapes, bottom = key(entries, grid, top + 1.5 * em, ink)
        return [_heading(self.label, grid, top, ink), *shapes], bottom

    def describe(self) -> Iterator[str]:
        """The shading in sentences."""
        for category in self.colours:
            squares = sorted(square for square, text in self.values.items() if text == category)
            yield f"{self.label or 'The category'} is {category} on {listed(squares)}."

    def _swatch(self, text: str, part: Part, centre: Point, radius: float) -> Iterator[Shape]:
        fill, half = self.colours[text], radius * (1 + 1j)
        tile = box(centre - half, 2 * half, radius / 3)
        yield Outline(part, tile, fill, ink_on(COLOUR.frame), radius / 11)
        if self.lettered:
            at = centre + 0.42j * radius
            yield Text(part, self.labels[text], at, 1.15 * radius, ink_on(fill), "middle")


Shading = Scale | Categories
