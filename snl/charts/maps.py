"""Exact answers by state: on the board itself, or for a model that has none, as bars."""

import math
from collections.abc import Iterable, Mapping
from itertools import compress
from typing import Any

import numpy as np
from matplotlib.axes import Axes

from snl.charts import chart
from snl.charts.bars import StateBars, refuse_too_many
from snl.engine.arguments import expect
from snl.engine.board import Board, headline, kind
from snl.engine.game import Game
from snl.engine.layouts import as_board
from snl.modelling.model import Model, real_choices
from snl.pictures.canvas import inches
from snl.pictures.drawing import Drawing, draw, draw_categories
from snl.solving.solution import Solution
from snl.words import chance, counted, decimals_for, percent, settled, typeset

ByState = Mapping[Any, float]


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
        finding = f"the expected score is {chance(model.value)}"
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
