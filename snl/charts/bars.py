"""Bar charts: of what each jump is worth, and of a number for each state of a model."""

import math
from collections.abc import Collection, Mapping
from itertools import compress
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.patches import Patch

from snl.charts import chart
from snl.engine.board import Board
from snl.engine.layouts import as_board
from snl.engine.rules import Rules
from snl.solving import solution
from snl.words import decimals_for, listed, typeset

MAX_JUMPS = 30
MAX_NAMED, MAX_NUMBERED = 60, 250  # states: each with its name, or along an axis of numbers
FEW = 16  # states; up to here even whole numbers get a tick each
SOLID: dict[str, Any] = {"facecolor": chart.BLUE, "edgecolor": chart.BLUE}
HATCHED: dict[str, Any] = {"facecolor": "#f5c6a0", "edgecolor": chart.VERMILION, "hatch": "////"}
LOOKS = {"ladder": SOLID, "snake": HATCHED}


def jump_effects(board: Board | str, rules: Rules | None = None, *, ax: Axes | None = None) -> Axes:
    """The turns that each jump adds to one token's mean, with any surprises in bold."""
    board = as_board(board)
    table = solution.jump_effects(board, rules)
    table["effect"] = table.effect.round(9)  # Jumps that are worth the same then tie everywhere.
    table["name"] = [f"{start}→{end}" for start, end in table.end.items()]
    table["odd"] = table.verdict == table.kind.map({"ladder": "hurts", "snake": "helps"})
    ranked = table.assign(size=table.effect.abs()).sort_values(["odd", "size"], ascending=False)
    shown = ranked.head(MAX_JUMPS).sort_values(["effect", "start"])

    ax = chart.axes(ax, 8, 1.6 + 0.24 * max(len(shown), 4))
    finite = np.where(np.isfinite(shown.effect), shown.effect, 0)
    for place, (jump, length) in enumerate(zip(shown.itertuples(), finite, strict=True)):
        bar = ax.barh(place, length, height=0.7, linewidth=0.8, **LOOKS[jump.kind])
        ax.bar_label(bar, [_worth(jump)], padding=4, size=9, weight="bold" if jump.odd else None)
    ax.axvline(0, color=chart.MUTED, linewidth=0.8)
    ax.set_yticks(range(len(shown)), shown.name, size=9)
    reach = np.abs(finite).max(initial=0) or 1
    left, right = min(finite.min(initial=0), -reach / 2), max(finite.max(initial=0), reach / 2)
    margin = reach * (0.7 if chart.is_narrow(ax) else 0.2)  # for the numbers
    ax.set(xlim=(left - margin, right + margin), ylim=(max(len(shown), 1) - 0.3, -0.7))
    some = f" ({len(shown)} of {len(table):,})" * (len(shown) < len(table))
    ax.set(xlabel="Mean turns that the jump adds to one token's game", ylabel=f"Jump{some}")
    if len(shown) and shown.effect.isna().all():
        ax.set(xticks=[], xlabel="The mean is infinite, so verdicts go by the chance of finishing")
    chart.tidy(ax, "x")
    ax.spines["left"].set_visible(False)
    ax.tick_params(axis="y", length=0)
    chart.legend(ax, [Patch(**look) for look in LOOKS.values()], ["Ladder", "Snake"])
    return chart.entitle(ax, f"for one token, {_finding(table[table.odd])}", board.name)


def _worth(jump: Any) -> str:
    if math.isnan(jump.effect):
        return str(jump.verdict)
    if math.isinf(jump.effect):
        return "makes a trap" if jump.effect > 0 else "prevents a trap"
    decimals = max(2, decimals_for(abs(jump.effect)))
    return ("+" if jump.effect > 0 else "") + typeset(jump.effect, decimals)


def _finding(surprises: Any) -> str:
    if surprises.empty:
        return "no ladder hurts and no snake helps"
    if len(surprises) > 2:
        return f"{len(surprises)} jumps work against their appearance"
    each = (f"the {jump.kind} {jump.name} {jump.verdict}" for jump in surprises.itertuples())
    return f"{listed(each)}, against all appearances"


def state_bars(by_state: Mapping[Any, float], label: str, ax: Axes | None) -> Axes:
    """A bar for each state of a model that has no board."""
    ax, states = chart.axes(ax), [*by_state]
    numbered = len(states) > FEW and _are_numbered(states)
    places = np.array(states if numbered else range(len(states)))
    values = np.array([*by_state.values()])
    top = values[np.isfinite(values)].max(initial=0) or 1
    bars = ax.bar(places, np.minimum(values, 1.25 * top), 0.7, linewidth=0.8, **SOLID)
    for endless in compress(bars, np.isinf(values)):  # It runs off the top.
        endless.set(**HATCHED)
        chart.legend(ax, [endless], ["Infinite"])
    if numbered:
        chart.whole_ticks(ax.xaxis)
    else:
        chart.state_ticks(ax.xaxis, states)
    ax.set(xlabel="State", ylabel=label, ylim=(0, 1.25 * top), xmargin=0.02)
    chart.tidy(ax)
    return ax


def refuse_too_many(states: Collection[Any]) -> None:
    """Refuse states that a chart of bars has no room for."""
    if len(states) > MAX_NAMED and not _are_numbered(states):
        raise ValueError(
            f"{len(states):,} states are too many for bars: there is room for {MAX_NAMED}, or for "
            f"{MAX_NUMBERED} whole numbers in a row. If they are squares, give board=. Otherwise "
            "take the model's own Series, such as visits(), and group it or plot a part."
        )


def _are_numbered(states: Collection[Any]) -> bool:
    return all(map(chart.is_whole, states)) and max(states) - min(states) <= MAX_NUMBERED
