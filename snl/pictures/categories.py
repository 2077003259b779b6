"""Squares filled by category, such as a policy's choices. Labels repeat what the colours say."""

from collections.abc import Iterator, Mapping
from functools import partial
from itertools import cycle
from string import ascii_uppercase

from snl.engine.board import Board
from snl.pictures import special
from snl.pictures.colours import COLOUR, ink_on
from snl.pictures.grid import Grid
from snl.pictures.key import key
from snl.pictures.shapes import (
    Outline,
    Part,
    Point,
    Shape,
    Text,
    box,
    fitted,
    printable,
    text_width,
)
from snl.words import listed

# Each differs from the others in lightness as well as in hue.
FILLS = ("#ffe9a3", "#2f74b5", "#f29a5c", "#4b2a75", "#a9dcc8", "#a8323e", "#c9a2e0", "#2f8a5f")
SMALLEST, LARGEST = 21, 34  # the size of a label; if the categories need less, they get letters


class Categories:
    """A shading with one colour for each different text in `values`. Square 0 is the start."""

    def __init__(self, values: Mapping[int, str], label: str, board: Board) -> None:
        self.values, self.label = values, label
        self.colours = dict(zip(dict.fromkeys(values.values()), cycle(FILLS), strict=False))
        self.fills = {square: self.colours[text] for square, text in values.items() if square}
        room = 38 if special.squares(board) else 84  # A badge takes the left of its square.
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
        words, size = fitted(self.label, 0.95 * em, grid.inner)
        at = complex(grid.width / 2, top + 0.8 * em)
        entries = ((partial(self._swatch, text), text) for text in self.colours)
        shapes, bottom = key(entries, grid, top + 1.5 * em, ink)
        return [Text(Part("legend"), words, at, size, ink, "middle"), *shapes], bottom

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
