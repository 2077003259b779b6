"""Could these games have come from that exact distribution?

Three tests share the error rate, by Šidák's rule. One is of the mean. One is Pearson's
chi-squared, on bins that are cut from the exact distribution alone: about equally likely, finer as
the sample grows, and halving into both tails. Neither is sure to see one wild game, so a small
share goes to a test of the shortest and the longest.
"""

import math
from dataclasses import dataclass
from decimal import Decimal

import numpy as np
from scipy.special import bdtr, bdtrc, chdtrc, ndtr, ndtri

from snl.engine.arguments import expect
from snl.markov.table import Ints
from snl.statistics.distribution import TIE, Distribution
from snl.statistics.lengths import binned
from snl.statistics.sample import Sample, checked_confidence, frequencies
from snl.words import counted, figure, html_table, settled, significant

FEWEST = 5  # games expected in a bin, below which chi-squared is a poor approximation
MEAN_SHARE, SHAPE_SHARE, EXTREMES_SHARE = 0.5, 0.48, 0.02
POWER = 0.8  # A difference that is caught less often than this "could go unseen".
GRID = 2_048  # points at most, in the distribution that the test of the mean convolves


@dataclass(frozen=True, repr=False)
class Comparison:
    """The outcome of `compare`. It is true in an `if` when it is consistent."""

    consistent: bool
    p_value: float
    verdict: str

    def __bool__(self) -> bool:
        return self.consistent

    def _repr_html_(self) -> str:
        title, _, details = self.verdict.partition(". ")
        return html_table(f"{title}.", {"Why": details})

    def __repr__(self) -> str:
        return self.verdict


def compare(sample: Sample, exact: Distribution, *, confidence: float = 0.95) -> Comparison:
    """Test a sample against a whole distribution. True samples fail 1 − `confidence` of the time.

    >>> import snl
    >>> games = snl.tally("classic-48", games=10**6, rng=1)
    >>> compare(games, snl.solve("classic").turns).consistent
    False
    """
    check_comparable(sample, exact)
    level = 1 - checked_confidence(confidence)
    p_value, objection, margin = goodness_of_fit(sample, exact, level)
    p_is = f"p = {significant(p_value, 2)}" if p_value >= 1e-4 else "p < 0.0001"
    words = [
        f"{'Not consistent' if objection else 'Consistent'} with the exact distribution ({p_is}).",
        both_means(sample, exact),
        objection,
    ]
    if objection and p_value > level / 100:
        rate = f"{significant(100 * level, 3)}%"
        words.append(f"Chance alone fails up to about {rate} of true samples, so play more.")
    elif not objection and abs(sample.mean() - exact.mean()) < margin:
        digits = f"{Decimal(significant(margin, 2)):,f}"
        unseen = f"{digits} {sample.unit[:-1] if digits == '1' else sample.unit}"
        words.append(f"A mean that is out by less than about {unseen} could go unseen.")
    return Comparison(not objection, p_value, " ".join(filter(None, words)))


def goodness_of_fit(sample: Sample, exact: Distribution, level: float) -> tuple[float, str, float]:
    """Run the tests, with an error rate of `level` in all.

    Gives their p-value; what failed, or ""; and the shift that the mean's test catches with POWER.
    """
    shape, (extremes, wildest) = _test_shape(sample, exact), _test_extremes(sample, exact)
    mean, side, margin = _test_mean(sample, exact, level * MEAN_SHARE)
    how = "too unlikely" if extremes else "impossible, or all but"
    tests = {
        f"A game of {counted(wildest, sample.unit[:-1])} is {how}.": (extremes, EXTREMES_SHARE),
        f"The games tend to be too {side}.": (mean, MEAN_SHARE),
        "Some lengths are too common, and others too rare.": (shape, SHAPE_SHARE),
    }
    p_values = {
        words: 1.0 if p >= 1 else 0 - math.expm1(math.log1p(-p) / share)
        for words, (p, share) in tests.items()
    }
    objection = next((words for words, p_value in p_values.items() if p_value < level), "")
    return min(p_values.values()), objection, margin


def both_means(sample: Sample, exact: Distribution) -> str:
    """A sentence with the two means, to as many decimals as so many games can tell apart."""
    error = sample.sem()
    decimals = min(9, max(2, math.ceil(-math.log10(error)))) if error > 0 else 2
    never = ", since a game may never end" * math.isinf(exact.mean())
    return (
        f"The mean of {counted(len(sample), 'game')} is {figure(sample.mean(), decimals)} "
        f"{sample.unit}; the exact mean is {figure(exact.mean(), decimals)}{never}."
    )


def check_comparable(sample: Sample, exact: Distribution) -> None:
    """Refuse anything but a sample and an exact distribution in the same unit."""
    expect(sample, "sample", Sample, mend="Use simulate(...).turns, or Sample(lengths)")
    expect(exact, "exact", Distribution, mend="Use solve(...).turns or .rolls")
    if sample.unit != exact.unit:
        raise ValueError(f"The sample counts {sample.unit}, and the distribution {exact.unit}.")


def _test_mean(sample: Sample, exact: Distribution, level: float) -> tuple[float, str, float]:
    """The two-sided p-value of the sample's total, the side that it is on, and the margin.

    Lengths are skewed, so the total's distribution is found by convolution until it is as good as
    normal. For that, lengths are put on a grid, which ends where one sample in 10,000 goes further.
    """
    if not exact.finishes:
        return 1.0, "short", 0.0
    games, (lengths, counts) = len(sample), frequencies(sample)
    tail = max(1e-4 / games, 1e-9)
    try:
        ends = exact.first_reaching(np.array([tail, 1 - tail]) * exact.finishes)
    except ValueError:  # The far tail is out of reach, but the moments never are.
        return _z_test(sample.mean() - exact.mean(), exact.std() / math.sqrt(games), level)
    low, high = int(ends[0]), int(ends[1])
    step: int = 1 << ((high - low) // GRID).bit_length()
    edges = np.arange(low // step * step, high, step)
    chances, points = binned(exact, edges), np.arange(len(edges) + 1)
    total = float(counts @ np.searchsorted(edges, lengths).astype(float))
    centre = float(points @ chances)
    due, spread = games * centre, math.sqrt(games * abs((points - centre) ** 2 @ chances))
    if spread > 4 * len(points):  # No one game can count for much.
        return _z_test((total - due) * step / games, spread * step / games, level)
    # The convolution is circular, so it is turned to start well below the expected total.
    size = 1 << int(16 * spread + 8 * len(points)).bit_length()
    totals = round(due) - size // 2 + np.arange(size)
    pmf = np.fft.irfft(np.fft.rfft(chances, size) ** games)[totals % size].clip(0)
    p_value = 2 * min(pmf[totals <= total].sum(), pmf[totals >= total].sum())
    least, lower, upper, most = pmf.cumsum().searchsorted(
        [level / 2, 1 - POWER, POWER, 1 - level / 2]
    )
    margin = max(int(most - lower), int(upper - least)) * step / games
    return float(p_value), "long" if total > due else "short", margin


def _z_test(gap: float, error: float, level: float) -> tuple[float, str, float]:
    p_value = 2 * ndtr(-abs(gap) / error) if 0 < error < math.inf else 1
    margin = float(ndtri(POWER) - ndtri(level / 2)) * error
    return float(p_value), "long" if gap > 0 else "short", margin


def _test_shape(sample: Sample, exact: Distribution) -> float:
    games = len(sample)
    edges = _edges(exact, games)
    seen, due = binned(sample, edges), binned(exact, edges)
    if not len(edges):
        return 1.0
    if len(edges) > 1 or games > 10**9:  # Two bins get the exact binomial test, within its reach.
        return float(chdtrc(len(edges), games * ((seen - due) ** 2 / due).sum()))
    below = round(games * seen[0])
    return float(min(1, 2 * bdtr(below, games, due[0]), 2 * bdtrc(below - 1, games, due[0])))


def _edges(exact: Distribution, games: int) -> Ints:
    """The last length of every bin but the last."""
    bins = int(max(2, min(games / (FEWEST + 1), 2 * games**0.4, 100)))
    tail = 0.5 ** np.arange(1, 50) / bins
    tail = tail[tail * games >= 4 * FEWEST]
    levels = np.concatenate([tail[::-1], np.arange(1, bins) / bins, 1 - tail])
    fewest = FEWEST / games if games >= 4 * FEWEST else 1e-9
    levels = levels[levels < exact.finishes * (1 - 1e-9)]
    if exact.finishes < 1:  # The games that never finish, and are in no sample, get their own bin.
        levels = np.append(levels, exact.finishes * (1 - 1e-6))
    levels -= TIE * np.minimum(levels, 1 - levels)  # A cdf of just 1/2 may be rounded to less.
    offered = exact.first_reaching(levels) if exact.finishes else np.zeros(0, np.int64)
    edges: list[float] = []
    behind = 0.0
    for edge, below, above in zip(offered, exact.cdf(offered), exact.sf(offered), strict=True):
        if settled(min(below - behind, above) / fewest) >= 1:
            edges.append(edge)
            behind = below
    if not edges and math.isfinite(first := exact.min()):  # One length has nearly all the chance.
        near = [first, max(first, exact.mode() - 1), exact.mode()]
        edges = [k for k in near if exact.sf(k) > 0 and exact.cdf(k) > 0][-1:]
    return np.array(edges, np.int64)


def _test_extremes(sample: Sample, exact: Distribution) -> tuple[float, int]:
    """A bound on the chance of a game as odd as the sample's oddest, and that game's length."""
    lengths, _ = frequencies(sample)
    near = lengths[lengths < 5_000]
    impossible = near[exact.pmf(near) == 0]
    if len(impossible):
        return 0.0, int(impossible[0])
    least, most = int(lengths[0]), int(lengths[-1])
    chance, length = min((exact.cdf(least), least), (exact.sf(most - 1), most))
    return 2 * len(sample) * chance, length
