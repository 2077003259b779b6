"""Exact answers, drawn on the board itself."""

import math
from numbers import Integral

from matplotlib.axes import Axes

from snl.charts import chart
from snl.charts.chart import number, percent
from snl.engine.board import Board, kind
from snl.engine.game import Game
from snl.engine.layouts import as_board
from snl.modelling.model import Model, real_choices
from snl.pictures.canvas import inches
from snl.pictures.drawing import Drawing, draw, draw_categories
from snl.solving.solution import Solution
from snl.words import counted


def remaining(solution: Solution, *, ax: Axes | None = None) -> Axes:
    """The expected turns left for a token that ends a turn on each square, a missed one too."""
    left = chart.expect(solution, Solution, "solution").remaining()
    start = left[solution.rules.start]
    board = solution.board
    heat = left[sorted(set(solution.resting_squares) - {board.size, *board.roll_again})]
    heat += heat.index.isin(board.miss_turn)
    if math.isinf(start):
        finding = f"a token can be trapped, and only {percent(solution.finish_probability)} finish"
    elif not heat.max() > start * (1 + 1e-9):
        finding = f"{number(start)} turns to go at the start, and no square is worse"
    else:
        worst, decimals = heat.round(9).idxmax(), chart.decimals_for(heat.max() - start)
        finding = (
            f"square {worst} is worse than the start, with {number(heat[worst], decimals)} "
            f"turns to go against {number(start, decimals)}"
        )
    drawing = draw(board, heat=heat, label="Expected turns left", marked=solution.traps)
    return shown(drawing, finding, ax)


def visits(solution: Solution, *, ax: Axes | None = None) -> Axes:
    """The expected number of turns that a token begins on each square."""
    begun = chart.expect(solution, Solution, "solution").visits().iloc[1:]
    heat = begun[begun > 0]
    if heat.empty:
        finding = "no turn begins on the board"
    elif math.isinf(heat.max()):
        finding = f"a trapped token comes back to square {heat.idxmax()} for ever"
    else:
        busiest = heat.round(9).idxmax()
        finding = f"square {busiest} is the busiest, with {number(heat.max(), 2)} visits a game"
    return shown(draw(solution.board, heat=heat, label="Visits a game"), finding, ax)


def jump_uses(solution: Solution, *, ax: Axes | None = None) -> Axes:
    """How often a token is expected to take each jump, shown on the jump's start."""
    uses = chart.expect(solution, Solution, "solution").jump_uses()
    if uses.any():
        start = uses.round(9).idxmax()
        end = solution.board.jumps[start]
        most = uses[start]
        times = "without end" if math.isinf(most) else f"{number(most, 2)} times a game"
        finding = f"the {kind(start, end)} {start}→{end} is taken most, {times}"
    else:
        finding = "no jump is ever taken"
    return shown(draw(solution.board, heat=uses, label="Uses a game"), finding, ax)


def occupancy(solution: Solution, turns: int, *, ax: Axes | None = None) -> Axes:
    """The chance of being on each square after so many turns. The title counts the finished."""
    return shown(*whereabouts(solution, turns), ax)


def whereabouts(solution: Solution, turns: int) -> tuple[Drawing, str]:
    """The picture and the finding of `occupancy`."""
    chances = chart.expect(solution, Solution, "solution").occupancy(turns)
    # The last square soon holds nearly everything, and would leave the rest all one colour.
    playing, finished = chances.iloc[:-1], chances.iloc[-1]
    finding = f"after {counted(turns, 'turn')} "
    if playing.any():
        square = (playing / playing.max()).round(9).idxmax()
        place = f"on square {square}" if square else "off the board"
        done = f"{percent(finished)} of tokens have" if finished else "no token has"
        finding += f"{done} finished; a token still playing is likeliest to be {place}"
    else:
        finding += "every token has finished"
    heat = 100 * playing[playing > 0]
    return draw(solution.board, heat=heat, label="Chance of being here (%)"), finding


def shortest_game(solution: Solution, *, ax: Axes | None = None) -> Axes:
    """A game won in the fewest rolls, as a numbered path."""
    faces = chart.expect(solution, Solution, "solution").shortest_game()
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
    board, made = as_board(board), real_choices(chart.expect(model, Model, "model"))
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
        finding = f"with these choices {chart.percent(model.finish_probability)} of games finish"
    else:
        finding = f"with these choices a game takes {chart.number(mean, 2)} turns on average"
    return shown(draw_categories(board, choices, label="Choice"), finding, ax)
