"""The law of large numbers, as it happens."""

import math

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import FuncFormatter, LogLocator, NullFormatter

from snl.charts import chart
from snl.statistics.comparison import check_comparable
from snl.statistics.distribution import Distribution
from snl.statistics.sample import Sample
from snl.words import counted, decimals_for, typeset

Z = 1.959964  # standard errors either side that hold 95% of a normal law
POINTS = 1_500


def running_mean(sample: Sample, exact: Distribution, *, ax: Axes | None = None) -> Axes:
    """The mean of the first n games, in the band that holds about 95% of such means at each n."""
    check_comparable(sample, exact)
    mean, spread, games = exact.mean(), Z * exact.std(), len(sample.values)
    if math.isinf(mean):
        raise ValueError(
            "The exact mean is infinite, so there is nothing to converge on. Use plot.lengths."
        )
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
    ax.xaxis.set_major_formatter(FuncFormatter(lambda n, _: typeset(n, 0)))
    ax.xaxis.set_major_locator(LogLocator(subs=(1, 2, 5) if games < 500 else (1,)))
    ax.xaxis.set_minor_formatter(NullFormatter())
    chart.tidy(ax)
    margin = spread / games**0.5
    decimals = decimals_for(margin / 4)
    captions = ["Mean so far", f"Exact mean: {typeset(mean, decimals)}", "95% band"]
    chart.legend(ax, [line, target, band], captions)
    where = "inside" if abs(means[-1] - mean) <= margin + 1e-9 * mean else "outside"
    finding = (
        f"after {counted(games, 'game')} the mean is {typeset(means[-1], decimals)}, "
        f"{where} the band {typeset(mean, decimals)} ± {typeset(margin, decimals)}"
    )
    return chart.entitle(ax, finding, exact.label)
