"""A scene on Matplotlib axes, and from there as PNG or PDF.

Text is drawn as outlines, so that a file needs no font of its reader's.
"""

import logging
import re
import warnings
from collections.abc import Iterable, Iterator
from functools import lru_cache
from io import BytesIO
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.backend_bases import RendererBase
from matplotlib.collections import PathCollection
from matplotlib.colors import to_rgba
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties, fontManager, get_font
from matplotlib.path import Path
from matplotlib.textpath import text_to_path
from matplotlib.typing import ColorType

from snl.engine.arguments import expect
from snl.pictures.shapes import HALO, Outline, Scene, Text

_LONGEST_SIDE = 1400  # pixels, however many rows a board has
FAMILY = "DejaVu Sans"  # It comes with Matplotlib.
DIGIT_WIDTH = 0.696  # in ems, when bold


def inches(scene: Scene) -> tuple[float, float]:
    """The scene's natural size, at 96 pixels an inch."""
    zoom = min(scene.zoom, _LONGEST_SIDE / scene.height)
    return max(scene.width * zoom, 8) / 96, max(scene.height * zoom, 8) / 96


def to_png(scene: Scene, dpi: int) -> bytes:
    """The content of a PNG file."""
    figure, file = _figure(scene), BytesIO()
    figure.savefig(file, format="png", dpi=dpi, transparent=True, bbox_inches=figure.bbox_inches)
    return file.getvalue()


def to_pdf(pages: Iterable[Scene]) -> bytes:
    """The content of a PDF file. It has no date, so the same pages give the same bytes."""
    from matplotlib.backends.backend_pdf import PdfPages

    file = BytesIO()
    with PdfPages(file, metadata={"CreationDate": None}) as pdf:
        for figure in map(_figure, pages):
            pdf.savefig(figure, transparent=True, bbox_inches=figure.bbox_inches)
    return file.getvalue()


def _figure(scene: Scene) -> Figure:
    """A figure that the scene fills. pyplot knows nothing of it, so no notebook will show it."""
    figure = Figure(figsize=inches(scene))
    figure.set_layout_engine("none")
    paint(scene, figure.add_axes((0, 0, 1, 1)))
    return figure


def paint(scene: Scene, ax: Axes) -> Axes:
    """Make `ax` show the scene, in the scene's own units."""
    expect(ax, "ax", Axes, mend="Give one of a figure's axes")
    ax.add_artist(_Painting(scene))
    left, top = scene.corner.real, scene.corner.imag
    ax.set(xlim=(left, left + scene.width), ylim=(top + scene.height, top), aspect="equal")
    ax.set_axis_off()
    return ax


class _Painting(PathCollection):
    """All the shapes as one artist, whose line widths scale with the axes."""

    def __init__(self, scene: Scene) -> None:
        paths, fills, strokes, self.widths = zip(*_strokes(scene), strict=True)
        super().__init__(paths, facecolors=fills, edgecolors=strokes)
        self.set(capstyle="round", joinstyle="round", snap=False)

    def draw(self, renderer: RendererBase) -> None:
        to_points = abs(self.get_transform().get_matrix()[0, 0]) / renderer.points_to_pixels(1)
        self.set_linewidth([width * to_points for width in self.widths])
        super().draw(renderer)


def _strokes(scene: Scene) -> Iterator[tuple[Path, ColorType, ColorType, float]]:
    """Each path with its fill, its stroke, and the stroke's width."""
    for shape in scene.shapes:
        if isinstance(shape, Outline):
            if shape.path:
                fill, stroke = (to_rgba(c, shape.opacity) for c in (shape.fill, shape.stroke))
                yield _parsed(shape.path), fill, stroke, shape.width
        elif shape.words:
            letters = _lettering(shape)
            if shape.halo != "none":
                yield letters, shape.halo, shape.halo, HALO * shape.size
            yield letters, shape.fill, "none", 0


def _parsed(data: str) -> Path:
    points: list[tuple[float, float]] = []
    codes = []
    kinds = {"M": Path.MOVETO, "Q": Path.CURVE3, "Z": Path.CLOSEPOLY}
    for command, arguments in re.findall(r"([A-Z])([^A-Z]*)", data):
        values = [float(value) for value in arguments.split()]
        if command == "Z":  # Matplotlib wants a point, which it ignores.
            values = [0, 0]
        points += zip(values[::2], values[1::2], strict=True)
        codes += [kinds.get(command, Path.LINETO)] * (len(values) // 2)
    return Path(points, codes)


def _lettering(text: Text) -> Path:
    """The letters of `text`, in their place."""
    # Digits are all as wide as each other, so 10,000 numbers need only ten outlines.
    pieces = text.words if text.words.isdigit() else [text.words]
    outlines, codes, width = [], [], 0.0
    for piece in pieces:
        vertices, kinds, advance = _glyphs(piece, text.weight)
        outlines.append(vertices + np.array([width, 0]))
        codes.append(kinds)
        width += advance
    shift = width * {"start": 0, "middle": 0.5, "end": 1}[text.anchor]
    scale = text.size / text_to_path.FONT_SCALE
    placed = (np.concatenate(outlines) - (shift, 0)) * (scale, -scale)
    return Path(placed + np.array([text.at.real, text.at.imag]), np.concatenate(codes))


def warn_of_missing_letters(pages: Iterable[Scene]) -> None:
    """Name each text that will print with boxes."""
    texts = (shape.words for page in pages for shape in page.shapes if isinstance(shape, Text))
    for words in texts:
        if not words.isascii() and _families(words)[1]:
            warnings.warn(
                f"No font on this computer has every letter of {words!r}, so it prints with "
                "boxes. Spell it in other letters, or save an SVG, which uses its viewer's fonts.",
                stacklevel=4,
            )


@lru_cache(maxsize=256)
def _families(words: str) -> tuple[list[str], set[str]]:
    """The font families on this computer that spell `words`, and the letters that none has."""
    chosen, missing = [], set(words)
    for font in sorted(fontManager.ttflist, key=lambda f: (f.name != FAMILY, "Sans" not in f.name)):
        # A font of last resort has a box for every letter.
        if missing and font.name not in chosen and not font.name.startswith("Last"):
            try:
                face = get_font(font.fname)
            except (OSError, RuntimeError):  # It was removed after Matplotlib listed it.
                continue
            if found := {letter for letter in missing if face.get_char_index(ord(letter))}:
                chosen.append(font.name)
                missing -= found
    return chosen or [FAMILY], missing


@lru_cache(maxsize=256)
def _glyphs(words: str, weight: str) -> tuple[Any, Any, float]:
    font = FontProperties(family=_families(words)[0], weight=weight, size=text_to_path.FONT_SCALE)
    log = logging.getLogger("matplotlib.font_manager")
    was_disabled, log.disabled = log.disabled, True  # A font that has no bold is no fault.
    try:
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "Glyph .* missing")  # Saving names such a text.
            vertices, codes = text_to_path.get_text_path(font, words, ismath=False)
            width, _, _ = text_to_path.get_text_width_height_descent(words, font, ismath=False)
    finally:
        log.disabled = was_disabled
    digit = words.isascii() and words.isdigit()
    advance = DIGIT_WIDTH * text_to_path.FONT_SCALE if digit else width
    return np.reshape(vertices, (-1, 2)), np.array(codes, dtype=Path.code_type), advance
