"""A scene on Matplotlib axes, and from there as PNG or PDF."""

import re
from collections.abc import Iterable, Iterator
from io import BytesIO
from typing import Any

from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.backend_bases import RendererBase
from matplotlib.colors import to_rgba
from matplotlib.figure import Figure
from matplotlib.path import Path

from snl.pictures.fonts import outline
from snl.pictures.shapes import HALO, Outline, Scene

_LONGEST_SIDE = 1400  # pixels, however many rows a board has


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
    ax.add_artist(_Painting(scene))
    left, top = scene.corner.real, scene.corner.imag
    ax.set(xlim=(left, left + scene.width), ylim=(top + scene.height, top), aspect="equal")
    ax.set_axis_off()
    return ax


class _Painting(Artist):
    """All the shapes as one artist. Unlike a patch's, its line widths scale with the axes."""

    def __init__(self, scene: Scene) -> None:
        super().__init__()
        self.strokes = list(_strokes(scene))

    def draw(self, renderer: RendererBase) -> None:
        if not self.get_visible():
            return
        transform = self.get_transform()
        points_per_unit = abs(transform.get_matrix()[0, 0]) / renderer.points_to_pixels(1)
        pen: Any = renderer.new_gc()
        pen.set_capstyle("round")
        pen.set_joinstyle("round")
        pen.set_snap(False)
        pen.set_clip_rectangle(self.axes.bbox if self.axes else None)
        for path, fill, stroke, width, opacity in self.strokes:
            pen.set_foreground(to_rgba(stroke, opacity))
            pen.set_linewidth(width * points_per_unit)
            face = None if fill == "none" else to_rgba(fill, opacity)
            renderer.draw_path(pen, path, transform, face)
        pen.restore()


def _strokes(scene: Scene) -> Iterator[tuple[Path, str, str, float, float]]:
    for shape in scene.shapes:
        if isinstance(shape, Outline):
            if shape.path:
                yield _parsed(shape.path), shape.fill, shape.stroke, shape.width, shape.opacity
        elif shape.words:
            letters = outline(shape)
            if shape.halo != "none":
                yield letters, shape.halo, shape.halo, HALO * shape.size, 1
            yield letters, shape.fill, "none", 0, 1


def _parsed(data: str) -> Path:
    points: list[tuple[float, float]] = []
    codes = []
    kinds = {"M": Path.MOVETO, "Q": Path.CURVE3, "Z": Path.CLOSEPOLY}
    for command, arguments in re.findall(r"([A-Z])([^A-Z]*)", data):
        values = [float(value) for value in arguments.split()]
        if command in "HVZ":
            x, y = points[-1]
            values = {"H": [*values, y], "V": [x, *values], "Z": [x, y]}[command]
        points += zip(values[::2], values[1::2], strict=True)
        codes += [kinds.get(command, Path.LINETO)] * (len(values) // 2)
    return Path(points, codes)
