"""The two shapes that a board picture is made of, and pens to draw their outlines.

A square is 100 units wide, and y runs down the page. An outline is SVG path data that keeps to the
absolute commands M, L, Q and Z, so that every back end can read it.
"""

import math
import textwrap
from bisect import bisect_right
from collections.abc import Sequence
from itertools import accumulate
from typing import NamedTuple, TypeAlias
from unicodedata import category

# A point is x + yj: then adding moves it, and multiplying scales and turns it.
Point: TypeAlias = complex
Data: TypeAlias = tuple[tuple[str, int | str], ...]


class Part(NamedTuple):
    """What some shapes depict. In SVG, `name` becomes a class and `data` becomes attributes."""

    name: str
    data: Data = ()


class Outline(NamedTuple):
    """A path, filled or stroked or both. Lines have round ends and corners."""

    part: Part
    path: str
    fill: str = "none"
    stroke: str = "none"
    width: float = 0
    opacity: float = 1
    data: Data = ()


class Text(NamedTuple):
    """Text on a baseline. A `halo` is a rim that keeps it clear of whatever lies below."""

    part: Part
    words: str
    at: Point
    size: float
    fill: str
    anchor: str = "start"  # or "middle" or "end"
    halo: str = "none"
    weight: str = "bold"  # or "normal"


Shape: TypeAlias = Outline | Text

HALO = 0.34  # the width of a halo's stroke, as a share of the text's size


class Scene(NamedTuple):
    """Shapes from back to front, on a canvas of `width` by `height` units."""

    shapes: tuple[Shape, ...]
    width: float
    height: float
    zoom: float  # screen pixels to a unit, at the picture's natural size
    title: str
    description: str
    corner: Point = 0  # the canvas's top left


def coordinate(value: float) -> str:
    """`value` to one decimal. The nudge settles ties alike, whatever a platform's last bit is."""
    return f"{value + 1e-6:z.1f}".removesuffix(".0")


def xy(point: Point) -> str:
    """A point as path data."""
    return f"{coordinate(point.real)} {coordinate(point.imag)}"


def line(*points: Point) -> str:
    """Straight strokes from point to point."""
    return "M" + "L".join(map(xy, points))


def polygon(*points: Point) -> str:
    """A closed figure with straight sides."""
    return line(*points) + "Z"


def blob(points: Sequence[Point]) -> str:
    """A smooth closed figure inside a polygon, touching the middle of each side."""
    after = [*points[1:], points[0]]
    bends = (f"Q{xy(a)} {xy((a + b) / 2)}" for a, b in zip(points, after, strict=True))
    return f"M{xy((points[-1] + points[0]) / 2)}{''.join(bends)}Z"


def dots(*centres: Point) -> str:
    """Lines too short to see: their round ends make discs as wide as the stroke."""
    return "".join(line(centre, centre + 0.1) for centre in centres)


def box(corner: Point, size: Point, radii: float | Sequence[float] = 0) -> str:
    """A rectangle. Its corners' `radii` go clockwise from the top left."""
    radii = radii if isinstance(radii, Sequence) else [radii] * 4
    far = corner + size
    corners = corner, corner + size.real, far, far - size.real
    bends = (
        f"{xy(at + r * way * 1j)}Q{xy(at)} {xy(at + r * way)}" if r else xy(at)
        for at, r, way in zip(corners, radii, (1, 1j, -1, -1j), strict=True)
    )
    return "M" + "L".join(bends) + "Z"


def star(centre: Point, radius: float) -> str:
    """A five-pointed star."""
    turns = (complex(math.sin(i * math.pi / 5), -math.cos(i * math.pi / 5)) for i in range(10))
    return polygon(*(centre + radius * (0.5 if i % 2 else 1) * way for i, way in enumerate(turns)))


def printable(text: str) -> str:
    """A user's text on one line, without the control characters that XML cannot hold."""
    barred = ("Cc", "Cs", "Cn")
    return " ".join("".join(" " if category(c) in barred else c for c in text).split())


def text_width(text: str) -> float:
    """The width of bold text in ems. Fonts differ, so this is a generous guess."""
    return sum(
        1.05 if c in "MWmw@%" or c > "\u2000" else 0.8 if c.isupper() else 0.64 for c in text
    )


def wrapped(text: str, room: float, most: int | None = None) -> list[str]:
    """`text` in lines of `room` ems, cut short if there are more than `most`."""
    text = printable(text)
    for letters in range(int(room / text_width("a")), 1, -1):
        lines = textwrap.wrap(text, letters, max_lines=most, placeholder="…")
        if all(text_width(words) <= room for words in lines):
            break
    return lines


def fitted(text: str, size: float, room: float) -> tuple[str, float]:
    """`text` and a size at which it fits in `room`: a little smaller if need be, and then cut."""
    text = printable(text)
    ends = list(accumulate(map(text_width, text), initial=0.0))
    size = min(size, max(room / (ends[-1] or 1), 0.7 * size))
    if ends[-1] * size > room + 1e-6:
        text = text[: bisect_right(ends, room / size - 1) - 1] + "…"
    return text, size
