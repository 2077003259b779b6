"""The length of one token's game, as a `Distribution`."""

import math
from collections.abc import Hashable
from dataclasses import dataclass, field

import numpy as np

from snl.engine.rules import Rules
from snl.markov.paths import longest
from snl.markov.propagation import HittingTime
from snl.markov.table import Floats, Ints
from snl.statistics.distribution import Distribution


@dataclass(frozen=True, repr=False)
class GameLength(Distribution):
    """A hitting time. Two are equal if they count the same thing in the same `_game`."""

    _time: HittingTime = field(compare=False)
    unit: str
    label: str = field(compare=False)
    _game: Hashable
    _rules: Rules | None = None

    @property
    def _finishes(self) -> float:
        return float(self._time.chain.finishing[self._time.start])

    @property
    def _slowest(self) -> float:
        return self._time.slowest

    def mean(self) -> float:
        time = self._time
        return math.inf if time.chain.at_risk[time.start] else float(time.steps.means[time.start])

    def var(self) -> float:
        return self._time.chain.variance(self._time.steps.counts, self._time.start)

    def min(self) -> float:
        return self._time.steps.shortest.length(self._time.start)

    def _max(self) -> float:
        return longest(self._time.chain, self._time.steps.counts, self._time.start)

    def _prepare(self, last: int) -> None:
        self._time.extend(last)

    def _falls_after(self, last: int) -> bool:
        return self._time.falls_from(last - 1)

    def _unfinished(self, k: int) -> tuple[float, float]:
        _, playing, doomed, _ = self._time.at(np.array([k]))[:, 0]
        return playing, doomed

    def _at(self, ks: Ints) -> tuple[Floats, Floats, Floats]:
        pmf, playing, doomed, cdf = self._time.at(ks)
        sf = playing + doomed
        # The smaller of the two is known to more digits, and the larger is then 1 minus it.
        return pmf, np.where(sf < cdf, 1 - sf, cdf), np.where(sf < cdf, sf, 1 - cdf)
