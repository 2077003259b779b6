"""Exact answers, drawn on the board itself."""

import math
from numbers import Integral

from matplotlib.axes import Axes

from snl.charts import chart
from snl.engine.arguments import expect
from snl.engine.board import Board, kind
from snl.engine.game import Game
from snl.engine.layouts import as_board
from snl.modelling.model import Model, real_choices
from snl.pictures.canvas import inches
from snl.pictures.drawing import Drawing, draw, draw_categories
from snl.solving.events import turns_after_resting
from snl.solving.solution import Solution
from snl.words import counted, decimals_for, percent, settled, typeset


def remaining(solution: Solution, *, ax: Axes | None = None) -> Axes:
    """The expected turns left for a token that ends a turn on each square, a missed one too."""
    left = _solved(solution).remaining()
    start = left[solution.rules.start]
    board = solution.board
    left[:] = turns_after_resting(solution.chain)
    heat = left[sorted(set(solution.resting_squares) - {board.size, *board.roll_again})]
    if math.isinf(start):
        finding = f"a token can be trapped, and {percent(solution.finish_probability)} finish"
    elif not heat.max() > start * (1 + 1e-9):
        finding = f"{typeset(start)} turns to go at the start, and no square is worse"
    else:
        worst, decimals = heat.map(settled).idxmax(), decimals_for(heat.max() - start)
        finding = (
            f"square {worst} is worse than the start, with {typeset(heat[worst], decimals)} "
            f"turns to go against {typeset(start, decimals)}"
        )
    drawing = draw(board, heat=heat, label="Expected turns left", marked=solution.traps)
    return shown(drawing, finding, ax)


def visits(solution: Solution, *, ax: Axes | None = None) -> Axes:
    """The expected number of turns that a token begins on each square."""
    begun = _solved(solution).visits().iloc[1:]
    heat = begun[begun > 0]
    if heat.empty:
        finding = "no turn begins on the board"
    elif math.isinf(heat.max()):
        finding = f"a trapped token comes back to square {heat.idxmax()} for ever"
    else:
        busiest = heat.map(settled).idxmax()
        finding = f"square {busiest} is the busiest, with {typeset(heat.max(), 2)} visits a game"
    return shown(draw(solution.board, heat=heat, label="Visits a game"), finding, ax)


def jump_uses(solution: Solution, *, ax: Axes | None = None) -> Axes:
    """How often a token is expected to take each jump, shown on the jump's start."""
    uses = _solved(solution).jump_uses()
    if uses.any():
        start = uses.map(settled).idxmax()
        end = solution.board.jumps[start]
        most = uses[start]
        times = "without end" if math.isinf(most) else f"{typeset(most, 2)} times a game"
        finding = f"the {kind(start, end)} {start}→{end} is taken most, {times}"
    else:
        finding = "no jump is ever taken"
    return shown(draw(solution.board, heat=uses, label="Uses a game"), finding, ax)


def occupancy(solution: Solution, turns: int, *, ax: Axes | None = None) -> Axes:
    """The chance of being on each square after so many turns. The title counts the finished."""
    return shown(*whereabouts(solution, turns), ax)


def whereabouts(solution: Solution, turns: int) -> tuple[Drawing, str]:
    """The picture and the finding of `occupancy`."""
    chances = _solved(solution).occupancy(turns)
    # The last square soon holds nearly everything, and would leave the rest all one colour.
    playing, finished = chances.iloc[:-1], chances.iloc[-1]
    finding = f"after {counted(turns, 'turn')} "
    if playing.any():
        square = playing.map(settled).idxmax()
        place = f"on square {square}" if square else "off the board"
        done = f"{percent(finished)} of tokens have" if finished else "no token has"
        finding += f"{done} finished; a token still playing is likeliest to be {place}"
    else:
        finding += "every token has finished"
    heat = 100 * playing[playing > 0]
    return draw(solution.board, heat=heat, label="Chance of being here (%)"), finding


def shortest_game(solution: Solution, *, ax: Axes | None = None) -> Axes:
    """A game won in the fewest rolls, as a numbered path."""
    faces = _solved(solution).shortest_game()
    game = Game(solution.board, solution.rules, players=1)
    route = [game.roll(face) for face in faces]
    finding = f"the shortest game takes {counted(len(faces), 'roll')}"
    if len(faces) <= 20:
        finding += f", such as {' '.join(map(str, faces))}"
    return shown(draw(solution.board, route=route), finding, ax)


def shown(drawing: Drawing, finding: str, ax: Axes | None) -> Axes:
    """A drawing as a chart, with its finding for a title."""
    width, height = inches(drawing.scene)
    ax = chart.axes(ax, max(width, 4.5), height + 0.55)
    return chart.entitle(drawing.plot(ax), finding)


def policy(model: Model, board: Board | str, *, ax: Axes | None = None) -> Axes:
    """Each square that has a choice, in the colour of the one made. States must be squares."""
    expect(model, "model", Model, mend="Use Model(start, turn, finished)")
    board, made = as_board(board), real_choices(model)
    for state in made.index:
        if not (isinstance(state, Integral) and 0 <= int(state) <= board.size):
            raise ValueError(
                f"The state {state!r} is no square of a board of {board.size}, so it has no place "
                "in the picture. Look at model.policy instead."
            )
    # In order of their names, so that a choice keeps its colour from one policy to the next.
    choices = made.map(str).sort_values().to_dict()
    mean = model.turns.mean()
    if model.finish_probability < 1:
        finding = f"with these choices {percent(model.finish_probability)} of games finish"
    else:
        finding = f"with these choices a game takes {typeset(mean, 2)} turns on average"
    return shown(draw_categories(board, choices, label="Choice"), finding, ax)


def _solved(solution: Solution) -> Solution:
    expect(solution, "solution", Solution, mend="Use solve(board)")
    return solution
