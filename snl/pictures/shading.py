"""Squares filled by number, as a heat map with its legend, or by category."""

import math
from collections.abc import Iterator, Mapping
from itertools import cycle
from string import ascii_uppercase

from snl.engine.board import Board
from snl.pictures.colours import Palette, blend
from snl.pictures.grid import Grid
from snl.pictures.shapes import Outline, Part, Shape, Text, box, fitted, line, printable, text_width
from snl.words import settled

ENDLESS = "#1c1c1c"
LEGEND_HEIGHT = 3.9  # in ems
SWATCHES = 40  # in the bar of a scale

# Each differs from the others in lightness as well as in hue.
FILLS = ("#ffe9a3", "#2f74b5", "#f29a5c", "#4b2a75", "#a9dcc8", "#a8323e", "#c9a2e0", "#2f8a5f")
SMALLEST, LARGEST = 21, 34  # the size of a label; if the categories need less, they get letters


class Scale:
    """A linear scale over the finite values. An infinite one is black, and labelled."""

    size = 48  # of a label

    def __init__(
        self, values: Mapping[int, float], label: str, palette: Palette, ends: list[float]
    ) -> None:
        self.values, self.label, self.ramp = values, label, palette.heat
        self.finite = [
            settled(value) for value in [*values.values(), *ends] if math.isfinite(value)
        ]
        self.low, self.high = min(self.finite, default=0), max(self.finite, default=0)
        self.fills = {
            square: ENDLESS if math.isinf(value) else blend(self.ramp, self.share(value))
            for square, value in values.items()
        }
        self.labels = {s: _written(value) for s, value in values.items() if math.isinf(value)}

    def share(self, value: float) -> float:
        """How far along the scale a finite value lies, from 0 to 1."""
        span = self.high / 2 - self.low / 2  # halved, so that it cannot overflow
        return min(max((value / 2 - self.low / 2) / span, 0), 1) if span else 0.5

    def ticks(self, most: int) -> list[float]:
        """Round values to label, or the two ends where no round ones can be told apart."""
        rough = self.high / most - self.low / most
        if rough < max(abs(self.low) / 1000, 1e-300):
            return sorted({self.low, self.high})
        power = 10.0 ** math.floor(math.log10(rough) + 1e-9)
        step = next(n * power for n in (1, 2, 2.5, 5, 10) if n * power >= rough * (1 - 1e-9))
        first, last = math.ceil(self.low / step - 1e-9), math.floor(self.high / step + 1e-9)
        return [n * step for n in range(first, last + 1)] if last > first else [self.low, self.high]

    def legend(self, grid: Grid, top: float, ink: str) -> Iterator[Shape]:
        """The label over a bar of the scale's colours."""
        em, part = grid.em, Part("legend")
        words, size = fitted(self.label, 0.95 * em, grid.inner)
        yield Text(part, words, complex(grid.width / 2, top + 0.8 * em), size, ink, "middle")
        if not self.finite:
            return
        width = min(grid.inner - 3 * em, 30 * em)
        corner = complex((grid.width - width) / 2, top + 1.3 * em)
        for i in range(SWATCHES):
            # Each runs on under the next, so that no hairline shows between them.
            start, length = width * i / SWATCHES, width * min(2, SWATCHES - i) / SWATCHES
            shade = blend(self.ramp, i / (SWATCHES - 1) if self.high > self.low else 0.5)
            yield Outline(part, box(corner + start, complex(length, 0.8 * em)), shade)
        rim = box(corner, complex(width, 0.8 * em))
        for tick in self.ticks(int(width / em / 4.2)):
            at = corner + width * self.share(tick)
            rim += line(at + 0.8j * em, at + 1.05j * em)
            yield Text(part, _written(tick), at + 2j * em, 0.85 * em, ink, "middle")
        yield Outline(part, rim, stroke=ink, width=em / 14)

    def describe(self) -> Iterator[str]:
        """The shading in sentences."""
        if self.values:
            low, high = (_written(end(self.values.values())) for end in (min, max))
            yield f"Squares are shaded by {self.label or 'value'}, from {low} to {high}."


def _written(value: float) -> str:
    return f"{settled(value):,.6g}".replace("inf", "∞").replace("-", "−")


class Categories:
    """A colour and a label for each different text in `values`. Its key is left to the chart."""

    def __init__(self, values: Mapping[int, str], board: Board) -> None:
        self.colours = dict(zip(dict.fromkeys(values.values()), cycle(FILLS), strict=False))
        self.fills = {square: self.colours[text] for square, text in values.items() if square}
        room = 38 if board.special_at else 84  # A badge takes the left of its square.
        fitting = room / max([0.1, *map(text_width, self.colours)])
        lettered = fitting < SMALLEST
        self.size = LARGEST if lettered else min(fitting, LARGEST)
        self.names = {
            text: f"{ascii_uppercase[n % 26]}{n // 26 or ''}" if lettered else printable(text)
            for n, text in enumerate(self.colours)
        }
        self.labels = {square: self.names[text] for square, text in values.items() if square}


Shading = Scale | Categories
