"""The one renderer: a board, and whatever is to be shown on it, as a flat list of shapes."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from itertools import cycle

from snl.engine.board import Board, headline, kind
from snl.engine.moves import Move
from snl.pictures.colours import COLOUR, QUIET, WHITE, Palette, blend, ink_on
from snl.pictures.grid import SQUARE, Grid, places, steps
from snl.pictures.shading import LEGEND_HEIGHT, Scale, Shading
from snl.pictures.shapes import (
    Outline,
    Part,
    Point,
    Scene,
    Shape,
    Text,
    box,
    dots,
    fitted,
    line,
    polygon,
    printable,
    star,
)
from snl.pictures.symbols import KEY_HEIGHT, Spine, badges, key, ladder, pieces, snake
from snl.words import counted, listed

MOST_ORNATE_JUMPS = 300  # Any more are bare lines, which keeps the picture light.
TILE = SQUARE + SQUARE * 1j
FOOTER_HEIGHT = 3.2  # in ems


def compose(
    board: Board,
    palette: Palette = COLOUR,
    shading: Shading | None = None,
    route: Sequence[Move] = (),
    marked: Collection[int] = (),
    tokens: Sequence[int] = (),
    caption: str = "",
) -> Scene:
    """The picture of a board, from the checked arguments of `draw` and words for its foot."""
    grid = Grid(board)
    fills = _fills(grid, palette, shading)
    scale = shading if isinstance(shading, Scale) else None
    key_top = grid.bottom + FOOTER_HEIGHT * grid.em
    legend_top = key_top + (KEY_HEIGHT * grid.em if board.special_at else 0)
    height = legend_top + (LEGEND_HEIGHT * grid.em if scale else 0)
    taken = {start for move in route for start, _ in move.jumps}
    vivid = taken if route or shading else board.jumps
    shapes = (
        *_frame(grid, height, palette),
        *_name(grid, palette, caption, tokens),
        *_squares(grid, fills, palette),
        *(_labels(grid, scale) if scale else ()),
        *_jumps(grid, palette, vivid),
        *(_labels(grid, shading) if shading and not scale else ()),
        *_finish(grid, palette),
        *_marks(grid, marked, palette),
        *_ways(grid, route, palette),
        *badges(grid, palette),
        *_rolls(grid, route, palette),
        *_numbers(grid, fills),
        *pieces(grid, tokens, palette),
        *key(grid, key_top, palette),
        *(scale.legend(grid, legend_top, ink_on(palette.frame)) if scale else ()),
    )
    description = " ".join(_described(board, scale, route, marked, tokens))
    title = printable(headline(board))
    return Scene(shapes, grid.width, height, grid.zoom, title, printable(description))


def track(grid: Grid, start: int, end: int) -> list[Point]:
    """The way that a token takes up a ladder, or along a snake."""
    if end > start or len(grid.board.jumps) > MOST_ORNATE_JUMPS:
        return [grid.spot(start), grid.spot(end)]
    spine = Spine(grid.spot(start), grid.spot(end), start)
    return [spine.at(along) for along in spine.stations()]


def _fills(grid: Grid, palette: Palette, shading: Shading | None) -> dict[int, str]:
    squares = range(1, grid.board.size + 1)
    if shading:
        return dict.fromkeys(squares, palette.blank) | shading.fills
    tints = [blend(palette.tints, row / max(grid.rows - 1, 1)) for row in range(grid.rows)]
    fills = {s: tints[(s - 1) // grid.columns] if s % 2 else palette.paper for s in squares}
    fills |= {s: getattr(palette, kind).square for s, kind in grid.board.special_at.items()}
    return fills | {grid.board.size: palette.gold}


def _frame(grid: Grid, height: float, palette: Palette) -> Iterator[Shape]:
    """The backing, with the start at its foot."""
    em, ink, frame = grid.em, ink_on(palette.frame), Part("frame")
    rim = blend([palette.frame, ink], 0.3)  # shows the edge on a page of the frame's own colour
    inset = em / 14 * (1 + 1j)
    backing = box(inset, complex(grid.width, height) - 2 * inset, 1.4 * em)
    yield Outline(frame, backing, palette.frame, rim, em / 10)

    start = Part("start")
    arrow = complex(grid.left + 0.9 * em, grid.spot(0).imag)
    corners = (-0.55j, 0.5, 0.18, 0.18 + 0.5j, -0.18 + 0.5j, -0.18, -0.5)
    colour = palette.gold if palette is COLOUR else ink
    yield Outline(start, polygon(*(arrow + p * em for p in corners)), colour, colour, em / 10)
    yield Text(start, "START", arrow + (0.9 + 0.35j) * em, 0.95 * em, colour)


def _name(grid: Grid, palette: Palette, caption: str, tokens: Sequence[int]) -> Iterator[Shape]:
    """The board's name, in what is left of the foot by the start and the tokens that wait there."""
    em, ink, start = grid.em, ink_on(palette.frame), grid.spot(0)
    queue = [at.real + 2 * em for at, _ in places(grid, tokens) if at.imag == start.imag]
    right = grid.width - grid.margin - 0.4 * em
    room = right - max(queue, default=grid.left + 6.4 * em)
    if room < 3 * em:
        return
    apart = 0.7 * em if caption and grid.board.name else 0
    lines = {"name": (grid.board.name, 1.35, -0.8 * apart), "caption": (caption, 0.85, apart)}
    for part, (text, ems, down) in lines.items():
        words, size = fitted(text, ems * em, room)
        at = complex(right, start.imag + down + 0.35 * size)
        yield Text(Part(part), words, at, size, ink, "end")


def _squares(grid: Grid, fills: Mapping[int, str], palette: Palette) -> Iterator[Shape]:
    """One winding road: rounded where it turns, with a wall between each row and the next."""
    part, size = Part("squares"), grid.board.size
    for square, fill in fills.items():
        row, along = divmod(square - 1, grid.columns)
        enters, leaves = along == 0, along == grid.columns - 1
        # Clockwise from the top left, for a row that runs to the right.
        rounded = [enters, square == size, leaves or square == size, square == 1]
        if row % 2:
            rounded = [rounded[1], rounded[0], rounded[3], rounded[2]]
        radii = [24 * (corner and grid.columns > 1) for corner in rounded]
        tile = box(grid.corner(square), TILE, radii)
        yield Outline(part, tile, fill, palette.seam, 1.5, data=(("square", square),))
    walls = []
    for row in range(1, grid.rows if grid.columns > 1 else 0):
        left = complex(grid.left + SQUARE * (row % 2 == 0), grid.bottom - SQUARE * row)
        walls.append(line(left, left + SQUARE * (grid.columns - 1)))
    yield Outline(Part("walls"), "".join(walls), stroke=palette.wall, width=4)


def _finish(grid: Grid, palette: Palette) -> Iterator[Shape]:
    centre = grid.spot(grid.board.size) + 4j
    edge = palette.ladder.edge
    yield Outline(Part("finish"), star(centre, 29), WHITE, edge, 3)
    yield Outline(Part("finish"), star(centre, 17), palette.gold)


def _jumps(grid: Grid, palette: Palette, vivid: Collection[int]) -> Iterator[Shape]:
    """Ladders, then snakes from the top down, so that no tail lies over a lower snake's face."""
    board = grid.board
    snake_colours = dict(zip(board.snakes, cycle(palette.snakes)))
    for start, end in [*board.ladders.items(), *reversed([*board.snakes.items()])]:
        part = Part(kind(start, end), (("start", start), ("end", end)))
        colours = snake_colours.get(start, palette.ladder) if start in vivid else QUIET
        ends = grid.spot(start), grid.spot(end)
        if len(board.jumps) > MOST_ORNATE_JUMPS:
            yield Outline(part, line(*ends), stroke=colours.edge, width=12)
            yield Outline(part, dots(ends[0]), stroke=colours.edge, width=38)
        elif end > start:
            yield from ladder(part, *ends, colours)
        else:
            yield from snake(part, *ends, colours, start)


def _labels(grid: Grid, shading: Shading) -> Iterator[Shape]:
    for square, words in shading.labels.items():
        fill, at = shading.fills[square], grid.corner(square) + 92 + 88j
        yield Text(Part("labels"), words, at, shading.size, ink_on(fill), "end", fill, "normal")


def _marks(grid: Grid, marked: Collection[int], palette: Palette) -> Iterator[Shape]:
    for square in marked:
        part, corner = Part("mark", (("mark", square),)), grid.corner(square)
        rim, badge = box(corner + 4 + 4j, TILE - 8 - 8j, 12), corner + 81 + 81j
        yield Outline(part, rim + dots(badge), stroke=WHITE, width=9)
        yield Outline(part, rim, stroke=palette.alarm, width=5)
        yield Outline(part, dots(badge), stroke=palette.alarm, width=32)
        yield Text(part, "!", badge + 9j, 25, WHITE, "middle")


def _ways(grid: Grid, route: Sequence[Move], palette: Palette) -> Iterator[Shape]:
    """Each player's way, as a line."""
    part = Part("route")
    ways: dict[int, dict[str, None]] = defaultdict(dict)  # a long game repeats most of its legs
    for move in route:
        aside = (0, 8 + 8j, -8 - 8j, 16 + 16j)[move.player % 4]
        points = [grid.spot(square) for square in (move.start, *steps(move, grid.board.size))]
        points += [point for jump in move.jumps for point in track(grid, *jump)]
        if move.start == 0:
            points[0] = complex(points[0].real, grid.bottom)
        ways[move.player][line(*(point + aside for point in points))] = None
    for player, legs in ways.items():
        yield Outline(part, "".join(legs), stroke=WHITE, width=11)
        yield Outline(part, "".join(legs), stroke=palette.players[player % 4], width=6)


def _rolls(grid: Grid, route: Sequence[Move], palette: Palette) -> Iterator[Shape]:
    """Each roll's number, where it landed."""
    part, badged = Part("route"), grid.board.special_at
    rolls: dict[int, list[int]] = defaultdict(list)
    for index, move in enumerate(route):
        rolls[move.landed].append(index)
    for square, indexes in rolls.items():
        words = ",".join(str(index + 1) for index in indexes[:2]) + "…" * (len(indexes) > 2)
        size = min(25, 118 / len(words))
        spot = grid.spot(square) + (8 * grid.em if square == 0 else 0)
        reach = 0.3 * size * (len(words) - 1) + 0.1
        if square in badged:
            spot += 19 + reach
        pill = line(spot - reach, spot + reach)
        yield Outline(part, pill, stroke=WHITE, width=42)
        yield Outline(part, pill, stroke=palette.players[route[indexes[0]].player % 4], width=36)
        yield Text(part, words, spot + 0.36j * size, size, WHITE, "middle")


def _numbers(grid: Grid, fills: Mapping[int, str]) -> Iterator[Shape]:
    """Each is on a halo of its square's colour, and only a token is drawn over one."""
    part, size = Part("numbers"), min(29 if grid.columns > 5 else 23, 122 / len(str(len(fills))))
    for square, fill in fills.items():
        at = grid.corner(square) + complex(9, 9 + 0.78 * size)
        yield Text(part, str(square), at, size, ink_on(fill), halo=fill)


def _described(
    board: Board,
    scale: Scale | None,
    route: Sequence[Move],
    marked: Collection[int],
    tokens: Sequence[int],
) -> Iterator[str]:
    yield board.describe()
    if scale:
        yield from scale.describe()
    if route:
        yield f"A route of {counted(len(route), 'roll')} ends on square {route[-1].end}."
    if marked:
        yield f"Marked squares: {listed(marked)}."
    for seat, square in enumerate(tokens):
        yield f"Player {seat + 1} is {f'on square {square}' if square else 'at the start'}."
