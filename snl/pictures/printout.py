"""A board on a sheet of paper, with its rules, and a table for tallying games if one is wanted."""

from collections.abc import Iterator
from typing import NamedTuple

from snl.engine.arguments import one_of
from snl.engine.board import Board
from snl.engine.rules import Rules, rules_for
from snl.pictures.colours import INK, WHITE
from snl.pictures.shapes import Outline, Part, Point, Scene, Shape, Text, box, line, wrapped

PAPERS = {"a4": 210 + 297j, "letter": 215.9 + 279.4j}  # Lengths here are in millimetres.
PIXELS = 96 / 25.4  # to a millimetre
MARGIN = 12
ROWS, ROW_HEIGHT = 5, 8  # of each of the tally's two tables
TALLY_HEIGHT = 21 + ROWS * ROW_HEIGHT
LEADING = 1.45  # from one line to the next, in ems
MOST_LINES = 8  # of a note, or of one rule: a die may have a thousand faces
RULING, SHADING = "#8a8a8a", "#ececec"


class Printout(NamedTuple):
    """What a page is, and what it holds besides the board. Any of it makes a picture a page."""

    paper: str | None = None
    tally: bool = False
    rules: Rules | None = None
    note: str = ""
    jumps: bool = False  # whether to list them in words, for typing the board in


def on_paper(scene: Scene, board: Board, printout: Printout) -> Scene:
    """The scene as large as fits on the page. The page is laid around it, in the scene's units."""
    paper = "a4" if printout.paper is None else str(printout.paper).lower()
    one_of(paper, "paper", [*PAPERS])
    page = PAPERS[paper]
    width = page.real - 2 * MARGIN
    lines = [*_instructions(board, printout, width)]
    text_height = lines[-1].at.imag + 1
    height = page.imag - 2 * MARGIN - text_height - (TALLY_HEIGHT if printout.tally else 0)
    mm = max(scene.width / width, scene.height / height)
    spare = height - scene.height / mm
    corner = complex((scene.width - page.real * mm) / 2, -(MARGIN + spare / 2) * mm)
    below = complex(corner.real + MARGIN * mm, scene.height)
    foot = below + (text_height + spare / 2) * 1j * mm
    shapes = (
        Outline(Part("paper"), box(corner, page * mm), WHITE),
        *scene.shapes,
        *(text._replace(at=below + text.at * mm, size=text.size * mm) for text in lines),
        *(_tally(foot, width, mm) if printout.tally else ()),
    )
    return scene._replace(
        shapes=shapes, corner=corner, width=page.real * mm, height=page.imag * mm, zoom=PIXELS / mm
    )


def _instructions(board: Board, printout: Printout, width: float) -> Iterator[Text]:
    """The note and then a line for each rule, in millimetres from the foot of the board."""
    rules, y = rules_for(board, printout.rules), 2.5
    notes = [words for text in printout.note.splitlines() for words in wrapped(text, width / 3.8)]
    if len(notes) > MOST_LINES:
        raise ValueError(f"The note takes more than {MOST_LINES} lines of the page. Shorten it.")
    for words in notes:
        y += LEADING * 3.8
        yield Text(Part("note"), words, y * 1j, 3.8, INK)
    y += 1.5 if notes else 0
    # Without these, a class would count something other than what the exact answers count.
    counting = ["A missed turn counts as a turn."] if board.miss_turn else []
    if board.roll_again or rules.again_on:
        counting.append("Rolling again is part of the same turn.")
    jumps = board.describe().splitlines()[1:] if printout.jumps else []
    for rule in [*jumps, *rules.describe().splitlines(), " ".join(counting)]:
        # Plain letters are about a sixth narrower than the bold ones that `wrapped` allows for.
        for words in wrapped(rule, 1.15 * width / 3.3, most=MOST_LINES):
            y += LEADING * 3.3
            yield Text(Part("rules"), words, y * 1j, 3.3, INK, weight="normal")


def _tally(corner: Point, width: float, mm: float) -> Iterator[Shape]:
    part = Part("tally")

    def text(words: str, at: Point, size: float = 3, anchor: str = "start") -> Text:
        return Text(part, words, corner + at * mm, size * mm, INK, anchor)

    def rule(start: Point, reach: Point) -> Outline:
        ends = (corner + at * mm for at in (start, start + reach))
        return Outline(part, line(*ends), stroke=RULING, width=0.25 * mm)

    yield text("How long is a game?", 8j, 4.6)
    yield text("Name", width - 76 + 8j, anchor="end")
    yield rule(width - 74 + 8.5j, 44)
    yield text("Mean", width - 16 + 8j, anchor="end")
    yield rule(width - 14 + 8.5j, 14)

    across, heading = (width - 6) / 2, 7
    for table in range(2):
        top = table * (across + 6) + 13j
        yield Outline(part, box(corner + top * mm, complex(across, heading) * mm), SHADING)
        columns = {"Game": 7, "One mark for each turn": across / 2, "Turns": across - 7}
        for title, x in columns.items():
            yield text(title, top + x + 4.6j, anchor="middle")
        for x in (0, 14, across - 14, across):
            yield rule(top + x, (heading + ROWS * ROW_HEIGHT) * 1j)
        for y in (0, *range(heading, heading + ROWS * ROW_HEIGHT + 1, ROW_HEIGHT)):
            yield rule(top + y * 1j, across)
        for row in range(ROWS):
            at = top + complex(7, heading + row * ROW_HEIGHT + 5.2)
            yield text(str(table * ROWS + row + 1), at, 3.4, "middle")
