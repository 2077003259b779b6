"""A scene as SVG text: the same bytes on every platform, with no ids and no style sheet.

Each part is a `<g class="snl-NAME">` with its data attributes. Widgets rely on these:

    .snl-squares [data-square]         each square's tile
    .snl-ladder, .snl-snake            data-start, data-end
    .snl-mark                          data-mark: the square
    .snl-miss-turn, .snl-roll-again    data-special: the square
    .snl-seat                          a token. data-seat, data-on: its square
    .snl-key, .snl-numbers, .snl-route, .snl-legend, .snl-finish, .snl-name, .snl-caption
"""

from collections.abc import Iterable, Sequence
from html import escape
from itertools import groupby

from snl.pictures.shapes import HALO, Outline, Part, Scene, Shape, coordinate, xy

FONTS = "'Trebuchet MS','DejaVu Sans',Verdana,sans-serif"


def to_svg(scene: Scene) -> str:
    """The text of an SVG file, which can also stand inside a web page."""
    visible = (s for s in scene.shapes if (s.path if isinstance(s, Outline) else s.words))
    groups = (_group(part, [*shapes]) for part, shapes in groupby(visible, lambda s: s.part))
    width, height = (coordinate(side * scene.zoom) for side in (scene.width, scene.height))
    return (
        '<svg xmlns="http://www.w3.org/2000/svg" class="snl-board" role="img" '
        f'viewBox="{xy(scene.corner)} {coordinate(scene.width)} {coordinate(scene.height)}" '
        f'width="{width}" height="{height}" '
        f'font-family="{FONTS}" font-weight="bold" fill="none" '
        'stroke-linecap="round" stroke-linejoin="round">'
        f"<title>{escape(scene.title)}</title><desc>{escape(scene.description)}</desc>\n"
        + "\n".join(groups)
        + "\n</svg>"
    )


def _group(part: Part, shapes: Sequence[Shape]) -> str:
    """Shapes in one element, which carries the attributes that they all share."""
    styles = [_style(shape) for shape in shapes]
    shared = {k: v for k, v in styles[0].items() if all(style.get(k) == v for style in styles)}
    elements = []
    for shape, style in zip(shapes, styles, strict=True):
        own = _attributes((k, v) for k, v in style.items() if k not in shared)
        if isinstance(shape, Outline):
            elements.append(f'<path{_attributes(shape.data, "data-")}{own} d="{shape.path}"/>')
        else:
            place = f'x="{coordinate(shape.at.real)}" y="{coordinate(shape.at.imag)}"'
            elements.append(f"<text {place}{own}>{escape(shape.words)}</text>")
    data = _attributes(part.data, "data-")
    head = f'<g class="snl-{part.name}"{data}{_attributes(shared.items())}>'
    return f"{head}{''.join(elements)}</g>"


def _style(shape: Shape) -> dict[str, str]:
    style = {} if shape.fill == "none" else {"fill": shape.fill}
    if isinstance(shape, Outline):
        if shape.stroke != "none":
            style |= {"stroke": shape.stroke, "stroke-width": coordinate(shape.width)}
        if shape.opacity != 1:
            style["opacity"] = str(shape.opacity)
        return style
    style["font-size"] = coordinate(shape.size)
    if shape.anchor != "start":
        style["text-anchor"] = shape.anchor
    if shape.weight != "bold":
        style["font-weight"] = shape.weight
    if shape.halo != "none":
        halo = coordinate(HALO * shape.size)
        style |= {"stroke": shape.halo, "stroke-width": halo, "paint-order": "stroke"}
    return style


def _attributes(pairs: Iterable[tuple[str, int | str]], prefix: str = "") -> str:
    return "".join([f' {prefix}{name}="{value}"' for name, value in pairs])
