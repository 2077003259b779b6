"""A key under a board: symbols with their meanings, in as many centred rows as they need."""

from collections.abc import Callable, Iterable
from typing import TypeAlias

from snl.pictures.grid import Grid
from snl.pictures.shapes import Part, Point, Shape, Text, fitted, text_width

# Draws a symbol as a part of the picture, given its centre and its radius.
Symbol: TypeAlias = Callable[[Part, Point, float], Iterable[Shape]]

# All in ems.
ROW_HEIGHT = 2.3
RADIUS = 0.8
LETTERING = 0.9
INDENT, GAP = 2.1, 1.2  # before an entry's words, and after them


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
            left = complex(grid.width / 2 + (x - width / 2) * em, top + RADIUS * em)
            shapes += symbol(part, left + RADIUS * em, RADIUS * em)
            shapes.append(Text(part, words, left + (INDENT + 0.35j * size) * em, size * em, ink))
        top += ROW_HEIGHT * em
    return shapes, top + 0.3 * em * bool(rows)
