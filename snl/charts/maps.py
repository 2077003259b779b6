"""Exact answers by state: on the board itself, as bars for a model with none, or as a matrix."""

import math
from collections.abc import Iterable, Mapping
from fractions import Fraction
from itertools import compress
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import LinearSegmentedColormap, to_hex
from matplotlib.ticker import PercentFormatter

from snl.charts import chart
from snl.charts.bars import StateBars, refuse_too_many
from snl.engine.arguments import expect
from snl.engine.board import Board, headline, kind
from snl.engine.game import Game
from snl.engine.layouts import as_board
from snl.markov.table import Floats
from snl.modelling.model import Model, real_choices
from snl.pictures.canvas import inches
from snl.pictures.colours import COLOUR, ink_on
from snl.pictures.drawing import Drawing, draw, draw_categories
from snl.solving.solution import Solution
from snl.words import chance, counted, decimals_for, figure, percent, round_up, settled, typeset

ByState = Mapping[Any, float]

# For the picture of a matrix.
MAX_CELLS = 250  # along a side; any finer and a lone jump would fall between the pixels
MAX_WRITTEN = 16  # rows; up to here each cell has room for its chance
MAX_NAMED = 30  # rows; up to here each has room for its name
SHADES = LinearSegmentedColormap.from_list("chance", COLOUR.heat[1:])


class Subject:
    """The game that a chart is about, and the board that its states are squares of, if any."""

    def __init__(self, game: Solution | Model, board: Board | str | None = None) -> None:
        expect(game, "solution", Solution, Model, mend="Use solve(board), or Model(start, turn)")
        self.game, self.board = game, None if board is None else as_board(board)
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

    def __str__(self) -> str:
        return headline(self.board) if self.board else "a model"

    def unfinished(self, values: ByState) -> dict[Any, float]:
        """The values of the states in which a turn can begin."""
        return {state: value for state, value in values.items() if state in self.playing}

    def name(self, state: Any) -> str:
        return f"square {state}" if self.board else f"state {chart.label(state)}"

    def picture(
        self, values: ByState, label: str, marked: Iterable[int] = ()
    ) -> Drawing | StateBars:
        if self.board:
            return draw(self.board, heat=values, label=label, marked=marked)
        return StateBars(values, label, self.finished)

    def refuse_endless(self) -> None:
        if isinstance(self.game, Model) and not self.game.space.game.finished:
            raise ValueError("This game has no end, so that is infinite. Use plot.occupancy.")


def remaining(
    solution: Solution | Model, *, board: Board | str | None = None, ax: Axes | None = None
) -> Axes:
    """The expected turns left for a token that ends a turn on each square, a missed one too.

    A model is drawn on `board` if its states are squares, and with no `board` as bars.
    """
    subject = Subject(solution, board)
    subject.refuse_endless()
    left, worse = dict(solution.remaining().items()), "worse"
    traps: Iterable[int] = ()
    start = left[subject.start]
    if isinstance(solution, Solution):
        after, traps = solution.chain.turns_after_resting(), solution.traps
        left = {s: after[s] for s in solution.resting_squares if s not in solution.board.roll_again}
    elif solution.space.game.score:  # To take longer may be no worse.
        worse = "slower"
    left = subject.unfinished(left)
    worst = _greatest(left)
    if math.isinf(start):
        finding = f"a token can be trapped, and {percent(solution.finish_probability)} finish"
    elif not left or left[worst] <= start * (1 + 1e-9):
        place = "square" if subject.board else "state"
        finding = f"{typeset(start)} turns to go at the start, and no {place} is {worse}"
    else:
        decimals = decimals_for(left[worst] - start)
        finding = (
            f"{subject.name(worst)} is {worse} than the start, with "
            f"{typeset(left[worst], decimals)} turns to go against {typeset(start, decimals)}"
        )
    return shown(subject.picture(left, "Expected turns left", traps), finding, ax)


def visits(
    solution: Solution | Model, *, board: Board | str | None = None, ax: Axes | None = None
) -> Axes:
    """The expected number of turns that a token begins on each square, or in each state."""
    subject = Subject(solution, board)
    subject.refuse_endless()
    begun = subject.unfinished(solution.visits())
    if subject.board:
        begun = {square: times for square, times in begun.items() if square and times}
    busiest = _greatest(begun)
    if not begun:
        finding = "no turn begins" + " on the board" * bool(subject.board)
    elif math.isinf(most := begun[busiest]):
        finding = f"a trapped token comes back to {subject.name(busiest)} for ever"
    else:
        finding = f"{subject.name(busiest)} is the busiest, with {typeset(most, 2)} visits a game"
    return shown(subject.picture(begun, "Visits a game"), finding, ax)


def occupancy(
    solution: Solution | Model,
    turns: int,
    *,
    board: Board | str | None = None,
    ax: Axes | None = None,
) -> Axes:
    """The chance of being on each square, or in each state, after so many turns."""
    return shown(*whereabouts(Subject(solution, board), turns), ax)


def whereabouts(subject: Subject, turns: int) -> tuple[Drawing | StateBars, str]:
    """The picture and the finding of `occupancy`."""
    chances = 100 * subject.game.occupancy(turns)
    playing = {state: p for state, p in subject.unfinished(chances).items() if p}
    finished = {state: p for state, p in chances.items() if state in subject.finished}
    state = _greatest(playing)
    place = f"{'on' if subject.board else 'in'} {subject.name(state)}"
    place = "off the board" if subject.board and state == 0 else place
    if not playing:
        finding = "every token has finished"
    elif not finished:
        finding = f"a token is likeliest to be {place} ({percent(playing[state] / 100)})"
    else:
        share = min(sum(finished.values()) / 100, math.nextafter(1, 0))
        done = f"{percent(share)} of tokens have" if share else "no token has"
        finding = f"{done} finished; a token still playing is likeliest to be {place}"
    # The last square soon holds nearly everything, and would leave the rest all one colour.
    shows = playing.keys() if subject.board else subject.playing | subject.finished
    drawn = {state: p for state, p in chances.items() if state in shows}
    picture = subject.picture(drawn, "Chance of being here (%)")
    return picture, f"after {counted(turns, 'turn')} {finding}"


def jump_uses(solution: Solution, *, ax: Axes | None = None) -> Axes:
    """How often a token is expected to take each jump, shown on the jump's start."""
    expect(solution, "solution", Solution, mend="Use solve(board)")
    uses = solution.jump_uses()
    if uses.any():
        start = _greatest(uses)
        end = solution.board.jumps[start]
        most = uses[start]
        times = "without end" if math.isinf(most) else f"{typeset(most, 2)} times a game"
        finding = f"the {kind(start, end)} {start}→{end} is taken most, {times}"
    else:
        finding = "no jump is ever taken"
    return shown(draw(solution.board, heat=uses, label="Uses a game"), finding, ax)


def shortest_game(solution: Solution, *, ax: Axes | None = None) -> Axes:
    """A game won in the fewest rolls, as a numbered path."""
    expect(solution, "solution", Solution, mend="Use solve(board)")
    faces = solution.shortest_game()
    game = Game(solution.board, solution.rules, players=1)
    route = [game.roll(face) for face in faces]
    finding = f"the shortest game takes {counted(len(faces), 'roll')}"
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
    elif not model.space.game.finished:
        finding = "the game goes on for ever"
    elif model.finish_probability < 1:
        finding = f"{percent(model.finish_probability)} of games finish"
    else:
        finding = f"a game takes {typeset(model.turns.mean(), 2)} turns on average"
    drawing = draw_categories(board, choices, label="Choice")
    return shown(drawing, f"with these choices {finding}", ax)


def shown(picture: Drawing | StateBars, finding: str, ax: Axes | None) -> Axes:
    """A picture as a chart, with its finding for a title."""
    if isinstance(picture, Drawing):
        width, height = inches(picture.scene)
        ax = chart.axes(ax, max(width, 4.5), height + 0.55)
    return chart.entitle(picture.plot(ax), finding)


def _greatest(values: ByState) -> Any:
    """The state with the greatest value: the first, if several tie."""
    return max(values.items(), key=lambda item: settled(item[1]), default=[None])[0]


def _refuse_strays(states: Iterable[Any], board: Board, mend: str) -> None:
    for state in states:
        if not (chart.is_whole(state) and 0 <= state <= board.size):
            raise ValueError(
                f"The state {chart.shortened(repr(state))} is no square of a board of "
                f"{board.size}, so it has no place in the picture. {mend}."
            )


def transition_matrix(solution: Solution | Model, *, ax: Axes | None = None) -> Axes:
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
    if isinstance(solution, Solution):
        _name_squares(ax, [*table.index], solution.board.size + 1)
    else:
        _name_states(ax, [*table.index])
    bar = ax.inset_axes((1.03, 0, 0.035, 1))
    ax.figure.colorbar(image, cax=bar, label="Chance in one turn", format=PercentFormatter(1))
    zeros, most = np.mean(matrix == 0), np.count_nonzero(matrix, axis=1).max()
    finding = (
        f"{percent(zeros)} of the entries are 0, as a turn has at most {counted(most, 'outcome')}"
    )
    name = solution.board.name if isinstance(solution, Solution) else solution.name
    return chart.entitle(ax, finding, name)


def _name_squares(ax: Axes, states: list[int | str], squares: int) -> None:
    ax.set(xlabel="To square", ylabel="From square")
    for axis in (ax.xaxis, ax.yaxis):
        if len(states) <= MAX_WRITTEN:
            axis.set_ticks(range(len(states)), [str(state).partition(",")[0] for state in states])
        else:
            chart.whole_ticks(axis)
            axis.set_ticks([tick for tick in axis.get_majorticklocs() if 0 <= tick < squares])
    if len(states) > MAX_WRITTEN:
        low, high = 0.03 * squares - 0.5, 0.97 * squares - 0.5
        ax.text(high, low, "forwards", ha="right", va="top", color=chart.MUTED)
        ax.text(low, high, "backwards", ha="left", va="bottom", color=chart.MUTED)
    if len(states) > squares:  # These states are not further squares.
        for rule in (ax.axhline, ax.axvline):
            rule(squares - 0.5, color=chart.MUTED, linewidth=0.8, linestyle="dashed")
        ax.set(xlabel="To square (beyond the dashes: with a turn still to miss)")


def _name_states(ax: Axes, states: list[Any]) -> None:
    """Name them all, or as many as there is room for at even steps."""
    ax.set(xlabel="To state", ylabel="From state")
    step = 1 if len(states) <= MAX_NAMED else round_up(len(states) / 16)
    for axis in (ax.xaxis, ax.yaxis):
        chart.state_ticks(axis, range(0, len(states), step), states[::step])


def _write_chances(ax: Axes, matrix: Floats) -> None:
    seams = np.arange(len(matrix) - 1) + 0.5
    for rule in (ax.hlines, ax.vlines):
        rule(seams, -0.5, len(matrix) - 0.5, color="#e4e4e4", linewidth=1)
    size = min(12, 18 * chart.room(ax) / len(matrix))
    for row, column in np.argwhere(matrix):
        entry = float(matrix[row, column])
        simple = Fraction(entry).limit_denominator(99)
        is_simple = abs(simple - entry) < 1e-12 * entry
        words = str(simple) if is_simple else figure(entry, 3).removeprefix("0")
        ink = ink_on(to_hex(SHADES(entry)))
        ax.text(column, row, words, ha="center", va="center", color=ink, size=size)
