"""The length of one token's game, as a `Distribution`."""

import math
from collections.abc import Hashable
from dataclasses import dataclass, field

import numpy as np

from snl.engine.rules import Rules
from snl.markov.chain import Chain
from snl.markov.paths import longest
from snl.markov.propagation import HittingTime, Propagator
from snl.markov.table import Floats, Ints, Table
from snl.statistics.distribution import Distribution


@dataclass(frozen=True, repr=False)
class GameLength(Distribution):
    """A hitting time. Two are equal if they count the same thing in the same `_game`."""

    _time: HittingTime = field(compare=False)
    unit: str
    label: str = field(compare=False)
    _game: Hashable
    _rules: Rules | None = None

    @classmethod
    def of(
        cls, steps: Propagator, start: int, label: str, game: Hashable, rules: Rules | None = None
    ) -> "GameLength":
        """How many `steps` a token takes from the state `start`."""
        return cls(HittingTime(steps, start), steps.unit, label, game, rules)

    @property
    def rules(self) -> Rules | None:
        """The rules of the game, if it is played on a board."""
        return self._rules

    @property
    def finishes(self) -> float:
        return float(self._time.chain.finishing[self._time.start])

    @property
    def slowest(self) -> float:
        return self._time.slowest

    def mean(self) -> float:
        time = self._time
        return math.inf if time.chain.at_risk[time.start] else float(time.steps.means[time.start])

    def var(self) -> float:
        return self._time.chain.variance(self._time.steps.counts, self._time.start)

    def min(self) -> float:
        return self._time.steps.shortest.length(self._time.start)

    def longest(self) -> float:
        return longest(self._time.chain, self._time.steps.counts, self._time.start)

    def prepare(self, last: int) -> None:
        self._time.extend(last)

    def _falls_after(self, last: int) -> bool:
        return self._time.falls_from(last - 1)

    def unfinished(self, k: int) -> tuple[float, float]:
        _, playing, doomed, _ = self._time.at(np.array([k]))[:, 0]
        return playing, doomed

    def at(self, ks: Ints) -> tuple[Floats, Floats, Floats]:
        pmf, playing, doomed, cdf = self._time.at(ks)
        sf = playing + doomed
        # The smaller of the two is known to more digits, and the larger is then 1 minus it.
        return pmf, np.where(sf < cdf, 1 - sf, cdf), np.where(sf < cdf, sf, 1 - cdf)


def counting(chain: Chain, counts: Ints, unit: str) -> Propagator:
    """The steps of a length to which each outcome adds its count, which may be more than 1.

    A step adds just 1. So an outcome with more to add counts the rest down through extra states.
    """
    owed, most = np.maximum(counts - 1, 0), np.zeros(len(chain), np.int64)
    np.maximum.at(most, chain.targets, owed)
    ends = np.arange(len(chain)).repeat(most)  # the state that each extra one counts down to
    extras, owing_one = len(chain) + np.arange(len(ends)), len(chain) + most.cumsum() - most
    targets = np.where(owed, owing_one[chain.targets] + owed - 1, chain.targets)
    table = Table(
        sources=np.append(chain.sources, extras),
        targets=np.append(targets, np.where(extras == owing_one[ends], ends, extras - 1)),
        chances=np.append(chain.chances, np.ones(len(ends))),
        positions=np.append(chain.table.positions, chain.table.positions[ends]),
    )
    longer = Chain(table, np.pad(chain.finished, (0, len(ends))))
    return Propagator(longer, np.pad(counts > 0, (0, len(ends)), constant_values=True), unit)
