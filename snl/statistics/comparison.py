"""Could these games have come from that exact distribution?

Pearson's chi-squared test, on bins that are cut from the exact distribution alone: about equally
likely, finer as the sample grows, and halving into both tails. Bins cannot see one wild game, so
a small share of the error rate goes to a second test, of the shortest and the longest game.
"""

import math
from dataclasses import dataclass

import numpy as np
from scipy.special import bdtr, bdtrc, chdtrc

from snl.display import figure, html_table
from snl.engine.values import counted
from snl.markov.linear import Floats, Ints
from snl.statistics.distribution import Distribution
from snl.statistics.sample import Sample, checked_confidence

FEWEST = 5  # games expected in a bin, below which chi-squared is a poor approximation
EXTREMES_SHARE = 0.02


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
    shape, (extremes, wildest) = _test_shape(sample, exact), _test_extremes(sample, exact)
    p_value = min(1.0, shape / (1 - EXTREMES_SHARE), extremes / EXTREMES_SHARE)

    consistent, games = p_value >= level, counted(len(sample), "game")
    p_is = f"p = {p_value:.2g}" if p_value >= 1e-4 else "p < 0.0001"
    words = [
        f"{'Consistent' if consistent else 'Not consistent'} with the exact distribution ({p_is}).",
        f"The mean of {games} is {figure(sample.mean(), 2)} {sample.unit}; "
        f"the exact mean is {figure(exact.mean(), 2)}.",
    ]
    if extremes / EXTREMES_SHARE < level:
        how = "too unlikely" if extremes else "impossible, or all but"
        words.append(f"A game of {wildest:,} {sample.unit} is {how}.")
    elif not consistent and p_value > level / 100:
        words.append(f"Chance alone does this to {100 * level:.3g}% of true samples, so play more.")
    elif consistent and 0 < (margin := 2.8 * exact.std() / len(sample) ** 0.5) < math.inf:
        words.append(f"A difference of less than about {margin:.2g} {sample.unit} could go unseen.")
    return Comparison(consistent, p_value, " ".join(words))


def check_comparable(sample: Sample, exact: Distribution) -> None:
    """Refuse anything but a sample and an exact distribution in the same unit."""
    if not isinstance(sample, Sample):
        mend = "Use simulate(...).turns, or Sample(lengths)"
        raise TypeError(f"sample must be a Sample, not a {type(sample).__name__}. {mend}.")
    if not isinstance(exact, Distribution):
        mend = "Use solve(...).turns or .rolls"
        raise TypeError(f"exact must be a Distribution, not a {type(exact).__name__}. {mend}.")
    if sample.unit != exact.unit:
        raise ValueError(
            f"The sample counts {sample.unit} and the distribution counts {exact.unit}. "
            "Use the same unit for both."
        )


def _test_shape(sample: Sample, exact: Distribution) -> float:
    games = len(sample)
    edges = _edges(exact, games)
    seen, due = _in_bins(sample, edges), _in_bins(exact, edges)
    if len(edges) > 1:
        return float(chdtrc(len(edges), games * ((seen - due) ** 2 / due).sum()))
    if games > 10**9:  # too many for the exact binomial test, and no need of it
        return float(chdtrc(1, games * ((seen - due) ** 2 / due).sum())) if len(edges) else 1.0
    below = round(games * seen[0])
    return float(min(1, 2 * bdtr(below, games, due[0]), 2 * bdtrc(below - 1, games, due[0])))


def _edges(exact: Distribution, games: int) -> Ints:
    """The last length of every bin but the last."""
    bins = int(max(2, min(games / (FEWEST + 1), 2 * games**0.4, 100)))
    tail = 0.5 ** np.arange(1, 50) / bins
    tail = tail[tail * games >= 4 * FEWEST]
    levels = np.concatenate([tail[::-1], np.arange(1, bins) / bins, 1 - tail])
    fewest = FEWEST / games if games >= 4 * FEWEST else 1e-9
    levels = levels[levels < exact._finishes * (1 - 1e-9)]
    if exact._finishes < 1:  # The games that never finish, and are in no sample, get their own bin.
        levels = np.append(levels, exact._finishes * (1 - 1e-6))
    offered = exact._first_reaching(levels) if exact._finishes else np.zeros(0, np.int64)
    edges: list[float] = []
    behind = 0.0
    for edge, below, above in zip(offered, exact.cdf(offered), exact.sf(offered), strict=True):
        if below - behind >= fewest and above >= fewest:
            edges.append(edge)
            behind = below
    if not edges and math.isfinite(first := exact.min()):  # One length has nearly all the chance.
        near = [first, max(first, exact.mode() - 1), exact.mode()]
        edges = [k for k in near if exact.sf(k) > 0 and exact.cdf(k) > 0][-1:]
    return np.array(edges, np.int64)


def _in_bins(lengths: Sample | Distribution, edges: Ints) -> Floats:
    shares: Floats = -np.diff(lengths.sf(edges), prepend=1.0, append=0.0)
    return shares


def _test_extremes(sample: Sample, exact: Distribution) -> tuple[float, int]:
    """A bound on the chance of a game as odd as the sample's oddest, and that game's length."""
    lengths = sample._table[0]
    near = lengths[lengths < 5_000]
    impossible = near[exact.pmf(near) == 0]
    if len(impossible):
        return 0.0, int(impossible[0])
    least, most = int(lengths[0]), int(lengths[-1])
    chance, length = min((exact.cdf(least), least), (exact.sf(most - 1), most))
    return 2 * len(sample) * chance, length
