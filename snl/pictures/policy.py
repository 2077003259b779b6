"""A model's policy, drawn on a board."""

from numbers import Integral

from matplotlib.axes import Axes

from snl.engine.board import Board
from snl.engine.layouts import as_board
from snl.modelling.model import Model, real_choices
from snl.pictures import chart
from snl.pictures.drawing import draw_categories
from snl.pictures.maps import shown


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
