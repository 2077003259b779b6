"""Game lengths: samples as histograms under solved curves, and a sample's mean as it settles."""

import math
import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from itertools import count, cycle
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import to_rgba
from matplotlib.ticker import LogLocator, NullFormatter

from snl.charts import chart
from snl.engine.arguments import expect, several
from snl.engine.layouts import BOARDS
from snl.engine.rules import Rules
from snl.markov.table import Floats, Ints
from snl.statistics.comparison import check_comparable
from snl.statistics.distribution import Distribution
from snl.statistics.lengths import FARTHEST, Lengths, binned
from snl.statistics.sample import Sample
from snl.words import counted, decimals_for, listed, percent, round_up, settled, shortened, typeset

SHOWN = 0.995  # of the games that finish; the rest of the tail would squash everything else
FEW = 200  # games; a sample this small is shown whole
DASHES = ("-", (0, (5, 1.5)), (0, (1, 1.2)), (0, (5, 1.2, 1, 1.2)), (0, (2.5, 2.5)))
HATCHES = ("", "////", "\\\\\\\\", "....", "xxxx")
Z = 1.959964  # standard errors either side that hold 95% of a normal law
POINTS = 1_500  # at most, on the line of a running mean


def lengths(
    *distributions: Lengths, labels: Iterable[str] | None = None, ax: Axes | None = None
) -> Axes:
    """Any mix of samples, as histograms, and solved distributions, as curves.

    Upright lines mark the means, and a band a sample's 95% interval for its mean.
    """
    names = _names(_checked(distributions), labels)
    kinds = [_whose(each) for each in distributions]
    whose = kinds[0] if len(set(kinds)) == 1 else chart.ANY_GAME
    samples = [each for each in distributions if isinstance(each, Sample)]
    first, last = _span(distributions)
    ax = chart.axes(ax)
    if not ax.get_autoscalex_on():  # The axis is shared with another chart, which must still fit.
        left, right = ax.get_xlim()
        first, last = min(first, math.ceil(left)), max(last, math.floor(right))
    width = _bin_width(samples, last - first)

    handles, nth_sample, nth_exact = [], count(), count()
    for each, colour in zip(distributions, cycle(chart.COLOURS)):
        if isinstance(each, Sample):
            edges = _edges(first, last, width)
            handles.append(_histogram(ax, each, edges, colour, next(nth_sample), len(samples) == 1))
        else:
            edges = _edges(first, last, round_up((last - first) / 500))
            handles.append(_curve(ax, each, edges, colour, next(nth_exact), not samples))

    unit = distributions[0].unit
    per = "" if width == 1 and last - first <= 500 else f", per {unit[:-1]}"
    what = f"{unit.capitalize()} in {whose}{_tail(distributions, last)}"
    ax.set(xlim=(first - 0.5, last + 0.5), xlabel=what)
    top = ax.dataLim.y1 * (1.8 if chart.is_narrow(ax) else 1.15)  # with room for the legend
    ax.set(ylim=(0, max(ax.get_ylim()[1], top)), ylabel=f"Share of games{per}")
    ax.yaxis.set_major_formatter(lambda share, _: f"{100 * share:.3g}%")
    chart.whole_ticks(ax.xaxis)
    chart.tidy(ax)
    captions = []
    for each, name, kind in zip(distributions, names, kinds, strict=True):
        aside = "" if kind in (whose, chart.ANY_GAME) else f" ({kind})"
        captions.append(f"{name}{aside}: {_caption(each, samples)}")
    chart.legend(ax, handles, captions, loc="upper right" if chart.is_narrow(ax) else "best")
    boards = {each.label for each in distributions} - {""}
    name = boards.pop() if len(boards) == 1 else ""
    return chart.entitle(ax, _finding(distributions, samples, whose), name)


def running_mean(sample: Sample, exact: Distribution, *, ax: Axes | None = None) -> Axes:
    """The mean of the first n games, in the band that holds about 95% of such means at each n."""
    check_comparable(sample, exact)
    mean, spread, games = exact.mean(), Z * exact.std(), len(sample.values)
    if math.isinf(mean):
        raise ValueError("The solved mean is infinite, so no mean settles on it. Use plot.lengths.")
    ns = np.unique(np.geomspace(1, games, POINTS).round().astype(np.int64))
    means = np.cumsum([part.sum(dtype=float) for part in np.split(sample.values, ns[:-1])]) / ns

    ax = chart.axes(ax)
    smooth = np.geomspace(1, max(games, 2), 200)
    low, high = mean - spread / smooth**0.5, mean + spread / smooth**0.5
    band = ax.fill_between(smooth, low, high, color=chart.VERMILION, alpha=0.14, linewidth=0)
    target = ax.axhline(mean, color=chart.VERMILION, linestyle=(0, (4, 3)), linewidth=1.4)
    (line,) = ax.plot(ns, means, color=chart.BLUE, lw=1.8, marker="o" * (games <= 60), ms=3.5)

    reach = 1.08 * max(0.7 * spread, np.abs(means - mean).max()) or 1
    ax.set(xscale="log", xlim=(1, smooth[-1]), ylim=(max(0, mean - reach), mean + reach))
    ax.set(xlabel="Games played", ylabel=f"Mean so far ({sample.unit})")
    ax.xaxis.set_major_formatter("{x:,.0f}")
    ax.xaxis.set_major_locator(LogLocator(subs=(1, 2, 5) if games < 500 else (1,)))
    ax.xaxis.set_minor_formatter(NullFormatter())
    chart.tidy(ax)
    margin = spread / games**0.5
    decimals = decimals_for(margin / 4)
    solved = f"Solved mean of {_whose(exact)}: {typeset(mean, decimals)}"
    captions = [f"Mean of {_whose(sample)} so far", solved, "95% band"]
    chart.legend(ax, [line, target, band], captions, loc="upper right")
    where = "inside" if abs(means[-1] - mean) <= margin + 1e-9 * mean else "outside"
    finding = (
        f"after {counted(games, 'game')} the mean is {typeset(means[-1], decimals)}, "
        f"{where} the band {typeset(mean, decimals)} ± {typeset(margin, decimals)}"
    )
    return chart.entitle(ax, finding, exact.label)


def _checked(distributions: Sequence[Lengths]) -> Sequence[Lengths]:
    mend = "Use solve(board).turns, simulate(board).turns or Sample(lengths)"
    if not distributions:
        raise TypeError(f"lengths needs something to draw. {mend}.")
    for each in distributions:
        expect(each, "each distribution", Sample, Distribution, mend=mend)
    if len(units := sorted({each.unit for each in distributions}, reverse=True)) > 1:
        raise ValueError(f"These count {listed(units)}. Use one unit for all.")
    return distributions


def _whose(lengths: Lengths) -> str:
    """What the lengths are of. A sample shows that only by its label."""
    if re.fullmatch(r"the winner of \d+|all \d+ players together", lengths.label):
        return chart.RACE
    if isinstance(lengths, Distribution):
        return chart.ONE_TOKEN if lengths.rules else chart.ANY_GAME
    built_in = any(board.name == lengths.label for board in BOARDS.values())
    return chart.ONE_TOKEN if built_in else chart.ANY_GAME


def _names(distributions: Sequence[Lengths], labels: Iterable[str] | None) -> list[str]:
    """The labels given, or else just enough to tell the distributions apart."""
    if labels is not None:
        labels = several(labels, "labels", "a list, one for each distribution")
        names = [shortened(str(label)) for label in labels]
        if len(names) != len(distributions):
            raise ValueError(f"Give each distribution one label, not {len(names)} labels in all.")
        return names
    boards_differ = len({each.label for each in distributions} - {""}) > 1
    rules = {each.rules for each in distributions if each.rules}
    names = []
    for each in distributions:
        parts = [shortened(each.label)] if boards_differ and each.label else []
        if isinstance(each, Sample):
            parts.append(counted(len(each), "game"))
        elif len(rules) > 1 and each.rules:
            parts.append(shortened(_differences(each.rules, rules)))
        else:
            parts.append("solved" if parts else "Solved")
        names.append(", ".join(parts))
    return names


def _differences(own: Rules, among: set[Rules]) -> str:
    settings = vars(own).items()
    return ", ".join(f"{k}={v!r}" for k, v in settings if any(vars(r)[k] != v for r in among))


def _span(distributions: Sequence[Lengths]) -> tuple[int, int]:
    """The first and last length on the axis. It starts at 0 unless that would waste most of it."""
    lows, highs = [], [5.0]
    for each in distributions:
        if finishing := each.finishes:
            whole = isinstance(each, Sample) and len(each) <= FEW
            lows.append(each.quantile(finishing * (not whole) * 1e-4))
            highs.append(each.quantile(1 if whole else SHOWN * finishing))
            highs.append(each.mean() if math.isfinite(each.mean()) else 0)
    low, high = int(min(lows, default=0)), math.ceil(settled(max(highs)))
    margin = (high - low) // 25 + 1
    return (max(0, low - margin) if low > high / 4 else 0), high + margin


def _bin_width(samples: Sequence[Sample], span: int) -> int:
    """One round width for all, after Freedman and Diaconis, with 8 to 200 bins in view."""
    wanted = [
        1.2 * (each.quantile(0.75) - each.quantile(0.25)) / len(each) ** (1 / 3) for each in samples
    ]
    return round_up(max(min(max(wanted, default=0) / 1.4, span / 16), span / 200))


def _edges(first: int, last: int, width: int) -> Ints:
    """Each bin holds the lengths above one edge, up to the next. Some lie past the axis's end."""
    stop = min(2 * last - first, FARTHEST - width)
    return np.array(range((first - 1) // width * width, stop + width, width))


def _heights(each: Lengths, edges: Ints) -> Floats:
    """The chance of each length, averaged over its bin."""
    return binned(each, edges)[1:-1] / float(edges[1] - edges[0])


def _histogram(ax: Axes, sample: Sample, edges: Ints, colour: str, nth: int, alone: bool) -> Any:
    heights = _heights(sample, edges)
    bars = ax.stairs(
        heights,
        edges + 0.5,
        fill=True,
        facecolor=to_rgba(colour, 0.36 if alone else 0.2),
        edgecolor=to_rgba(colour, 0.4),
        hatch=HATCHES[nth % len(HATCHES)],
        linewidth=0 if alone else 0.8,
    )
    if alone:
        gaps = min(1.2, 25 * chart.room(ax) / len(edges))
        ax.vlines(edges[1:] + 0.5, 0, heights, color=ax.get_facecolor(), linewidth=gaps)
    ax.axvline(sample.mean(), color=colour, linewidth=1.2)
    if len(sample) > 1:
        low, high = sample.mean_interval()
        ax.axvspan(low, high, color=colour, alpha=0.12, linewidth=0)
        level, along = [0.97 - 0.04 * nth] * 2, ax.get_xaxis_transform()
        ax.plot([low, high], level, "|-", color=colour, transform=along, markeredgewidth=1.2)
    return bars


def _curve(ax: Axes, exact: Lengths, edges: Ints, colour: str, nth: int, filled: bool) -> Any:
    middles, heights = edges[1:] - (edges[1] - edges[0] - 1) / 2, _heights(exact, edges)
    dashes, dots = DASHES[nth % len(DASHES)], "osD^v"[nth % 5] if len(edges) < 100 else ""
    (line,) = ax.plot(middles, heights, color=colour, ls=dashes, lw=2, marker=dots, ms=4, zorder=3)
    if filled:
        ax.fill_between(middles, heights, color=colour, alpha=0.1, linewidth=0)
    if math.isfinite(exact.mean()):
        ax.axvline(exact.mean(), color=colour, lw=1.2, ls=dashes if nth else (0, (4, 3)))
    return line


def _decimals(samples: Sequence[Sample]) -> int:
    """As many as the most precise sample can support."""
    return max((decimals_for(sample.sem() / 2) for sample in samples), default=1)


def _caption(each: Lengths, samples: Sequence[Sample]) -> str:
    decimals = _decimals([each] if isinstance(each, Sample) else samples)
    caption = f"mean {typeset(each.mean(), decimals)}"
    if isinstance(each, Sample) and len(each) > 1:
        low, high = (typeset(end, decimals) for end in each.mean_interval())
        caption += f"\n95% interval {low} to {high}"
    elif each.finishes < 1:
        caption += f"\n{percent(each.finishes)} of games finish"
    return caption


def _tail(distributions: Sequence[Lengths], last: int) -> str:
    """What the axis leaves out."""
    beyond = max(each.sf(last) - (1 - each.finishes) for each in distributions)
    return f" (the longest {percent(beyond)} not shown)" if settled(beyond) >= 1e-4 else ""


def _finding(distributions: Sequence[Lengths], samples: list[Sample], whose: str) -> str:
    unit, decimals = distributions[0].unit, _decimals(samples)
    exacts = [each for each in distributions if isinstance(each, Distribution)]
    if len(samples) > 1 or len(exacts) > 1:
        means = sorted(each.mean() for each in distributions)
        low, high = typeset(means[0], decimals), typeset(means[-1], decimals)
        same = f"every mean is {low}"
        return same if low == high else f"the means run from {low} to {high} {unit}"
    if samples:
        games, mean = counted(len(samples[0]), "game"), typeset(samples[0].mean(), decimals)
        played = f"{games} averaged {mean} {unit}"
        if exacts:
            return f"{played}; the solved mean is {typeset(exacts[0].mean(), decimals)}"
        return f"{played}, and the longest took {typeset(samples[0].quantile(1), 0)}"
    if (finishing := exacts[0].finishes) < 1:
        return f"{percent(finishing)} of games finish, so the mean is infinite"
    average = f"{whose} takes {typeset(exacts[0].mean())} {unit} on average"
    with suppress(ValueError):  # Games this long have no mode within reach.
        average += f", and most often {typeset(exacts[0].mode(), 0)}"
    return average
