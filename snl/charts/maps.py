"""Exact answers by state: on the board itself, as bars for a model with none, or as a matrix."""

import math
from collections.abc import Iterable, Mapping
from itertools import compress
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import LinearSegmentedColormap, to_hex
from matplotlib.patches import Patch
from matplotlib.ticker import PercentFormatter

from snl.charts import chart
from snl.charts.bars import refuse_too_many, state_bars
from snl.engine.arguments import expect
from snl.engine.board import Board, kind
from snl.engine.game import Game
from snl.engine.layouts import as_board
from snl.markov.table import Floats
from snl.modelling.model import Model, real_choices
from snl.pictures.canvas import inches
from snl.pictures.colours import COLOUR, ink_on
from snl.pictures.drawing import Drawing, draw
from snl.pictures.scene import compose
from snl.pictures.shading import Categories
from snl.solving.solution import Solution
from snl.words import chance, counted, percent, round_up, settled, shortened, typeset

ByState = Mapping[Any, float]
Solved = Solution | Model
MaybeBoard = Board | str | None

# For the picture of a matrix.
MAX_CELLS = 250  # along a side; any finer and a lone jump would fall between the pixels
MAX_WRITTEN = 16  # rows; up to here each cell has room for its chance, and each row for its name
SHADES = LinearSegmentedColormap.from_list("chance", COLOUR.heat[1:])


class Subject:
    """The game that a chart is about, and the board that its states are squares of, if any."""

    def __init__(self, game: Solved, board: MaybeBoard = None) -> None:
        expect(game, "solution", Solution, Model, mend="Use solve(board), or Model(start, turn)")
        self.game, self.board = game, None if board is None else as_board(board)
        self.traps: Iterable[int] = ()  # to be flagged
        self.whose = chart.ONE_TOKEN if isinstance(game, Solution) else chart.ANY_GAME
        if isinstance(game, Solution):
            if board is not None:
                raise ValueError("board= is for a Model. A Solution has a board of its own.")
            self.board, self.start, self.finished = game.board, game.rules.start, {game.board.size}
            self.playing = set(range(game.board.size))
            return
        space = game.space
        self.start, self.finished = space.states[0], set(compress(space.states, space.finished))
        turn_ends = np.unique(space.process.table.targets[space.counts]).tolist()
        self.playing = {self.start, *(space.states[n] for n in turn_ends)} - self.finished
        if self.board:
            in_order = (state for state in space.states if state in self.playing)
            _refuse_strays(in_order, self.board, "Leave board= out, to get bars")
        else:
            refuse_too_many(self.playing | self.finished)

    def unfinished(self, values: ByState) -> dict[Any, float]:
        """The values of the states in which a turn can begin."""
        return {state: value for state, value in values.items() if state in self.playing}

    def name(self, state: Any) -> str:
        return f"square {state}" if self.board else f"state {chart.label(state)}"

    def plot(self, values: ByState, label: str, finding: str, ax: Axes | None) -> Axes:
        if self.board:
            return shown(draw(self.board, heat=values, label=label, marked=self.traps), finding, ax)
        return chart.entitle(state_bars(values, label, ax), finding)

    def refuse_endless(self) -> None:
        if isinstance(self.game, Model) and not self.game.space.game.finished:
            raise ValueError("This game has no end, so that is infinite. Use plot.occupancy.")


def remaining(solution: Solved, *, board: MaybeBoard = None, ax: Axes | None = None) -> Axes:
    """The expected turns left for a token that ends a turn on each square, a missed one too.

    A model is drawn on `board` if its states are squares, and with no `board` as bars.
    """
    subject = Subject(solution, board)
    subject.refuse_endless()
    left = dict(solution.remaining().items())
    start = left[subject.start]
    if isinstance(solution, Solution):
        after, subject.traps = solution.chain.turns_after_resting(), solution.traps
        left = {s: after[s] for s in solution.resting_squares if s not in solution.board.roll_again}
    left = subject.unfinished(left)
    slowest = _greatest(left)
    finding = f"{typeset(start)} turns to go at the start of {subject.whose}"
    if math.isinf(start):
        finding = _endless(solution)
    elif left and left[slowest] > start + 0.1:
        finding += f", but {typeset(left[slowest])} from {subject.name(slowest)}"
    return subject.plot(left, f"Mean turns left in {subject.whose}", finding, ax)


def visits(solution: Solved, *, board: MaybeBoard = None, ax: Axes | None = None) -> Axes:
    """The expected number of turns that a token begins on each square, or in each state."""
    subject = Subject(solution, board)
    subject.refuse_endless()
    begun = subject.unfinished(solution.visits())
    if subject.board:
        begun = {square: times for square, times in begun.items() if square and times}
    busiest = _greatest(begun)
    finding = "there are no visits to show"
    if begun:
        most = typeset(begun[busiest], 2)
        finding = f"{subject.name(busiest)} is the busiest, with {most} visits in {subject.whose}"
    return subject.plot(begun, f"Visits in {subject.whose}", finding, ax)


def occupancy(
    solution: Solved, turns: int, *, board: MaybeBoard = None, ax: Axes | None = None
) -> Axes:
    """The chance of being on each square, or in each state, after so many turns."""
    subject = Subject(solution, board)
    return subject.plot(*whereabouts(subject, turns), ax)


def whereabouts(subject: Subject, turns: int) -> tuple[ByState, str, str]:
    """The values, their label and the finding of `occupancy`."""
    chances, over = 100 * subject.game.occupancy(turns), subject.game.turns.cdf(turns)
    playing = {state: p for state, p in subject.unfinished(chances).items() if p}
    facts = [f"{percent(over)} likely to be over"] if over else []
    if playing:
        facts.append(f"likeliest to be at {subject.name(_greatest(playing))}")
    # The last square soon holds nearly everything, and would leave the rest all one colour.
    shows = playing.keys() if subject.board else subject.playing | subject.finished
    drawn = {state: p for state, p in chances.items() if state in shows}
    finding = f"after {counted(turns, 'turn')} {subject.whose} is {', or else '.join(facts)}"
    return drawn, "Chance of being here (%)", finding


def jump_uses(solution: Solution, *, ax: Axes | None = None) -> Axes:
    """How often a token is expected to take each jump, shown on the jump's start."""
    expect(solution, "solution", Solution, mend="Use solve(board)")
    uses = solution.jump_uses()
    finding = "no jump is ever taken"
    if uses.any():
        start = _greatest(uses)
        end, most = solution.board.jumps[start], typeset(uses[start], 2)
        finding = f"one token takes the {kind(start, end)} {start}→{end} most, {most} times a game"
    return shown(draw(solution.board, heat=uses, label="Uses a game"), finding, ax)


def shortest_game(solution: Solution, *, ax: Axes | None = None) -> Axes:
    """A game won in the fewest rolls, as a numbered path."""
    expect(solution, "solution", Solution, mend="Use solve(board)")
    faces = solution.shortest_game()
    game = Game(solution.board, solution.rules, players=1)
    route = [game.roll(face) for face in faces]
    finding = f"one token's shortest game takes {counted(len(faces), 'roll')}"
    if len(faces) <= 20:
        finding += f", such as {' '.join(map(str, faces))}"
    return shown(draw(solution.board, route=route), finding, ax)


def policy(model: Model, board: Board | str, *, ax: Axes | None = None) -> Axes:
    """Each square that has a choice, in the colour of the one made. States must be squares."""
    expect(model, "model", Model, mend="Use Model(start, turn, finished)")
    board, made = as_board(board), real_choices(model)
    _refuse_strays(made.index, board, "Look at model.policy instead")
    # In order of their names, so that a choice keeps its colour from one policy to the next.
    choices = made.map(str).sort_values().to_dict()
    if model.space.game.score:
        finding = f"the expected score is {chance(settled(model.value))}"
    elif model.finish_probability < 1:
        finding = _endless(model)
    else:
        finding = f"a game takes {typeset(model.turns.mean(), 2)} turns on average"
    shading = Categories(choices, board)
    scene = compose(board, shading=shading)
    ax = shown(Drawing(board, scene), f"with these choices {finding}", ax)
    swatches = [Patch(color=colour) for colour in shading.colours.values()]
    meanings = [text if name == text else f"{name}: {text}" for text, name in shading.names.items()]
    heading = f"Choice ({chart.label(choices[0])} at the start)" if 0 in choices else "Choice"
    columns = 3 if all(len(words) < 9 for words in meanings) else 1
    key_inches = 0.3 + 0.2 * math.ceil(len(meanings) / columns)
    ax.set_ylim(bottom=scene.height + scene.width * key_inches / chart.room(ax))
    below = {"bbox_to_anchor": (scene.width / 2, scene.height), "bbox_transform": ax.transData}
    chart.legend(ax, swatches, meanings, title=heading, loc="upper center", ncols=columns, **below)
    return ax


def shown(picture: Drawing, finding: str, ax: Axes | None) -> Axes:
    """A picture as a chart, with its finding for a title."""
    width, height = inches(picture.scene)
    ax = chart.axes(ax, max(width, 4.5), height + 0.55)
    ax.set_anchor("N")  # Else a layout may push the title off the top.
    return chart.entitle(picture.plot(ax), finding)


def _endless(game: Solved) -> str:
    return f"{percent(game.finish_probability)} of games finish, so the mean is infinite"


def _greatest(values: ByState) -> Any:
    """The state with the greatest value: the first, if several tie."""
    return max(values.items(), key=lambda item: settled(item[1]), default=[None])[0]


def _refuse_strays(states: Iterable[Any], board: Board, mend: str) -> None:
    for state in states:
        if not (chart.is_whole(state) and 0 <= state <= board.size):
            raise ValueError(f"The state {shortened(repr(state))} is not on this board. {mend}.")


def transition_matrix(solution: Solved, *, ax: Axes | None = None) -> Axes:
    """The chance of going from each square or state (rows) to each (columns) in one turn."""
    expect(solution, "solution", Solution, Model, mend="Use solve(board), or Model(start, turn)")
    table = solution.transition_matrix()
    matrix, size, ax = table.to_numpy(), len(table), chart.axes(ax, 6.8, 5.9)
    block = -(-size // MAX_CELLS)
    starts = np.arange(0, size, block)
    cells = np.maximum.reduceat(np.maximum.reduceat(matrix, starts, 0), starts, 1)
    far = len(cells) * block - 0.5
    image = ax.imshow(
        np.ma.masked_equal(cells, 0),
        cmap=SHADES,
        vmin=0,
        vmax=1,
        extent=(-0.5, far, far, -0.5),
        interpolation="nearest",
    )
    ax.axline((0, 0), (1, 1), color=chart.MUTED, linewidth=0.6, alpha=0.5, zorder=-1)
    ax.set(xlim=(-0.5, size - 0.5), ylim=(size - 0.5, -0.5))
    if size <= MAX_WRITTEN:
        _write_chances(ax, matrix)
    step = 1 if size <= MAX_WRITTEN else round_up(size / 12)
    for axis in (ax.xaxis, ax.yaxis):
        chart.state_ticks(axis, [*table.index], step)
    place = "square" if isinstance(solution, Solution) else "state"
    waits = isinstance(solution, Solution) and solution.board.miss_turn
    ax.set(xlabel=f"To {place}{', then waiting states' if waits else ''}", ylabel=f"From {place}")
    bar = ax.inset_axes((1.03, 0, 0.035, 1))
    ax.figure.colorbar(image, cax=bar, label="Chance in one turn", format=PercentFormatter(1))
    zeros, most = np.mean(matrix == 0), np.count_nonzero(matrix, axis=1).max()
    finding = f"a turn has at most {counted(most, 'outcome')}, so {percent(zeros)} of entries are 0"
    return chart.entitle(ax, finding, solution.turns.label)


def _write_chances(ax: Axes, matrix: Floats) -> None:
    size = min(12, 16 * chart.room(ax) / len(matrix))
    for row, column in np.argwhere(matrix):
        entry = settled(matrix[row, column])
        words, ink = percent(entry, 0), ink_on(to_hex(SHADES(entry)))
        ax.text(column, row, words, ha="center", va="center", color=ink, size=size)
