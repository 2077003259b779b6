"""The transition matrix as a picture."""

from fractions import Fraction
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import LinearSegmentedColormap, to_hex
from matplotlib.ticker import PercentFormatter

from snl.charts import chart
from snl.engine.arguments import expect
from snl.markov.table import Floats
from snl.modelling.model import Model
from snl.pictures.colours import COLOUR, ink_on
from snl.solving.solution import Solution
from snl.words import counted, figure, percent, round_up

MAX_CELLS = 250  # along a side; any finer and a lone jump would fall between the pixels
MAX_WRITTEN = 16  # rows; up to here each cell has room for its chance
MAX_NAMED = 30  # rows; up to here each has room for its name
SHADES = LinearSegmentedColormap.from_list("chance", COLOUR.heat[1:])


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
        chance = float(matrix[row, column])
        simple = Fraction(chance).limit_denominator(99)
        is_simple = abs(simple - chance) < 1e-12 * chance
        words = str(simple) if is_simple else figure(chance, 3).removeprefix("0")
        ink = ink_on(to_hex(SHADES(chance)))
        ax.text(column, row, words, ha="center", va="center", color=ink, size=size)
