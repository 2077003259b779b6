"""Charts. Each draws on `ax`, or on a new figure, and returns the Axes.

>>> import snl
>>> snl.plot.lengths(snl.solve("classic").turns).get_title()
"Classic: one token's game takes 35.8 turns on average, and most often 20"
"""

from snl.charts.bars import jump_effects
from snl.charts.histogram import lengths, running_mean
from snl.charts.maps import (
    jump_uses,
    occupancy,
    policy,
    remaining,
    shortest_game,
    transition_matrix,
    visits,
)
from snl.widgets.sliders import occupancy_slider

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
