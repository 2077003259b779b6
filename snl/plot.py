"""Charts. Each draws on `ax`, or on a new figure, and returns the Axes.

>>> import snl
>>> snl.plot.lengths(snl.solve("classic").turns).get_title()
"Classic: one token's game takes 35.8 turns on average, and most often 20"
"""

from typing import TYPE_CHECKING

from snl.charts.bars import jump_effects
from snl.charts.histogram import lengths, running_mean
from snl.charts.maps import (
    Subject,
    jump_uses,
    occupancy,
    policy,
    remaining,
    shortest_game,
    transition_matrix,
    visits,
)

if TYPE_CHECKING:
    from snl.engine.board import Board
    from snl.modelling.model import Model
    from snl.solving.solution import Solution
    from snl.widgets.base import Panel

__all__ = [
    "jump_effects",
    "jump_uses",
    "lengths",
    "occupancy",
    "occupancy_slider",
    "policy",
    "remaining",
    "running_mean",
    "shortest_game",
    "transition_matrix",
    "visits",
]


def occupancy_slider(
    solution: "Solution | Model", *, turns: int = 60, board: "Board | str | None" = None
) -> "Panel":
    """A widget: `occupancy` after n turns, with a slider over n from 0 to `turns`."""
    from snl.widgets.sliders import slider_for

    return slider_for(Subject(solution, board), turns)
