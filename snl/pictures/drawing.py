"""A picture of a board: for a notebook, a file or a Matplotlib figure."""

import math
import textwrap
from base64 import b64encode
from collections.abc import Iterable, Mapping, Sequence, Set
from dataclasses import dataclass
from functools import cached_property
from io import BytesIO
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

from snl.engine.arguments import expect, one_of, real, several, text, whole
from snl.engine.board import Board, contents
from snl.engine.layouts import as_board
from snl.engine.moves import Move
from snl.engine.rules import Rules
from snl.files.writing import write_atomically
from snl.limits import MAX_PLAYERS
from snl.pictures.colours import COLOUR, GREY, INK
from snl.pictures.printout import Printout, on_paper
from snl.pictures.scene import compose
from snl.pictures.shading import Scale
from snl.pictures.shapes import Outline, Part, Scene, Shape, Text, box, printable
from snl.pictures.svg import to_svg
from snl.progress import progress

if TYPE_CHECKING:
    from matplotlib.axes import Axes

ENDINGS = (".svg", ".png", ".pdf")


def draw(
    board: Board | str,
    *,
    heat: Mapping[int, float] | None = None,
    label: str = "",
    scale: Iterable[float] = (),
    route: Iterable[Move] | None = None,
    marked: Iterable[int] = (),
    grey: bool = False,
    tokens: Iterable[int] = (),
) -> "Drawing":
    """A picture of a board.

    heat    {square: number}, or a Series, to shade the squares by; the rest stay plain
    label   what those numbers are, for the legend
    scale   numbers that the legend must span too, such as (0, 5), to compare several pictures
    route   moves to draw as a numbered path, such as a game's `history`
    marked  squares to flag, such as traps
    grey    whether to do without colour, for a grey printer
    tokens  the square of each seat's token, such as a game's `squares`; 0 is off the board

    >>> draw("classic", heat={1: 0.5, 2: 1.5}, label="Visits")
    <Drawing of Classic: 100 squares, 9 ladders and 10 snakes>
    """
    board = as_board(board)
    label = text(label, "label")
    flagged = sorted(set(_squares(marked, "marked", "a marked square", board)) - {0})
    if isinstance(tokens, Mapping | Set):
        raise TypeError(f"tokens must be a list of squares, in the seats' order, not {tokens!r}.")
    seats = _squares(tokens, "tokens", "a token's square", board)
    whole(len(seats), "the number of tokens", 0, MAX_PLAYERS)
    palette = GREY if grey else COLOUR
    ends = [real(end, "each end of scale") for end in several(scale, "scale", "like (0, 5)")]
    shading = None if heat is None else Scale(_values(heat, board), label, palette, ends)
    moves = [] if route is None else _moves(route, board)
    return Drawing(board, compose(board, palette, shading, moves, flagged, seats))


def portrait(board: Board) -> "Drawing":
    """How a board shows itself. It states its size and its jumps, so that a misreading is seen."""
    return Drawing(board, compose(board, caption=contents(board)))


def card(title: str, words: str) -> "Drawing":
    """Words as a picture, for a widget that has no board to leave in a saved notebook."""
    lines = [printable(line) for each in words.splitlines() for line in textwrap.wrap(each, 36)][:8]
    part, size = Part("card"), complex(480, 64 + 32 * len(lines))
    shapes: list[Shape] = [Outline(part, box(0, size, 16), "#fbf7ec")]
    for n, line in enumerate([printable(title)[:44], *lines]):
        shapes.append(Text(part, line, complex(240, 36 + 32 * n), 20 if n else 14, INK, "middle"))
    return Drawing(Board({}), Scene(tuple(shapes), size.real, size.imag, 1, title, words))


@dataclass(frozen=True, repr=False)
class Drawing:
    """What `draw` returns. It shows itself in a notebook."""

    _board: Board
    scene: Scene

    @cached_property
    def svg(self) -> str:
        """The picture as SVG text."""
        return to_svg(self.scene)

    def plot(self, ax: "Axes | None" = None) -> "Axes":
        """Draw on `ax`, or on a new figure."""
        from snl.pictures.canvas import inches, paint

        if ax is None:
            import matplotlib.pyplot as plt

            ax = plt.figure(figsize=inches(self.scene), layout="none").add_axes((0, 0, 1, 1))
        return paint(self.scene, ax)

    def save(
        self,
        path: str | PathLike[str],
        *,
        paper: str | None = None,
        tally: bool = False,
        rules: Rules | None = None,
        note: str = "",
    ) -> None:
        """Write the picture to a file whose name ends in .svg, .png or .pdf.

        A PDF is a page to print, and any of these makes one too. A page states its rules.

        paper  "a4", as it is unless told otherwise, or "letter"
        tally  whether to add a table for recording ten games
        rules  the rules to state, if not the board's own
        note   a few lines to print under the board
        """
        printout = Printout(paper, bool(tally), rules, text(note, "note"))
        write_atomically(path, file_content(Path(path), [self], printout))

    def _repr_mimebundle_(self, **options: Any) -> dict[str, Any]:
        return {"image/svg+xml": self.svg, "image/png": thumbnail(self), "text/plain": repr(self)}

    def __repr__(self) -> str:
        return f"<Drawing of {self.scene.title}>"


def ending(path: Path) -> str:
    """The ending of a picture's file, in lower case, if it is one that can be written."""
    one_of(path.suffix.lower(), f"the ending of {path.name!r}", ENDINGS)
    return path.suffix.lower()


def file_content(path: Path, drawings: Sequence[Drawing], printout: Printout) -> bytes:
    """A picture's file, on a page or bare. Only a PDF holds more than one drawing."""
    suffix, pages = ending(path), [each.scene for each in drawings]
    if suffix == ".pdf" or printout != Printout():
        pages = [on_paper(each.scene, each._board, printout) for each in drawings]
    if suffix == ".svg":
        return to_svg(pages[0]).encode()
    from snl.pictures import canvas

    canvas.warn_of_missing_letters(pages)
    if suffix == ".png":
        return canvas.to_png(pages[0], dpi=288)
    return canvas.to_pdf(progress(pages, "Printing", len(pages)))


def thumbnail(picture: Drawing) -> str:
    """A small PNG in base 64, for notebooks that are not trusted to show SVG."""
    from PIL import Image  # Matplotlib depends on it

    from snl.pictures.canvas import to_png

    image, file = Image.open(BytesIO(to_png(picture.scene, dpi=96))), BytesIO()
    image.quantize(256, Image.Quantize.FASTOCTREE).save(file, "png", optimize=True)
    return b64encode(file.getvalue()).decode()


def _squares(squares: Iterable[int], name: str, each: str, board: Board) -> list[int]:
    squares = several(squares, name, "a list of squares, such as [94, 95]")
    return [whole(square, each, 0, board.size) for square in squares]


def _values(heat: Mapping[int, Any], board: Board) -> dict[int, float]:
    if not hasattr(heat, "items"):
        raise TypeError(f"heat must be {{square: number}} or a Series, not {type(heat).__name__}.")
    values = {
        whole(key, "a square in heat", 0, board.size): real(value, f"the heat of square {key}")
        for key, value in heat.items()
    }
    return {s: value for s, value in sorted(values.items()) if s and not math.isnan(value)}


def _moves(route: Iterable[Move], board: Board) -> list[Move]:
    moves = [*several(route, "route", "a list of moves")]
    for move in moves:
        expect(move, "each item of route", Move, mend="Give a game's history")
        strange = any(board.jumps.get(start) != end for start, end in move.jumps)
        if strange or max(move.start, move.landed, move.end) > board.size:
            raise ValueError(f"The move from {move.start} to {move.end} was made on another board.")
    return moves
