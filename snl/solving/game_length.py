"""One token on a chain: how long its game is, as a `Distribution`, and where it goes.

A board's `Solution` and a `Model` both answer from here, by the numbers of their states.
"""

import math
from collections.abc import Hashable
from dataclasses import dataclass, field, fields, replace
from functools import cached_property
from typing import Any, Self

import numpy as np

from snl.engine.arguments import whole
from snl.engine.rules import Rules
from snl.limits import MAX_MATRIX
from snl.markov.chain import Chain
from snl.markov.paths import longest, shortest
from snl.markov.propagation import HittingTime, Propagator
from snl.markov.table import Bools, Floats
from snl.statistics.distribution import Distribution
from snl.statistics.lengths import FARTHEST


@dataclass(frozen=True, repr=False)
class GameLength(HittingTime, Distribution):
    """Its chances come from following the token, in `HittingTime`, and the rest from the chain.

    Two are equal if they count the same thing in the same `game`.
    """

    label: str = field(compare=False)
    game: Hashable
    rules: Rules | None = None  # if it is played on a board

    def __getstate__(self) -> dict[str, Any]:
        return {each.name: getattr(self, each.name) for each in fields(self)}

    def starting(self, start: int) -> Self:
        """The same game from another state. What the two have in common is worked out once."""
        other = replace(self, start=start)
        vars(other).update(steps=self.steps)
        return other

    # The moments come from linear systems.

    @property
    def finishes(self) -> float:
        return float(self.chain.finishing[self.start])

    @cached_property
    def remaining(self) -> Floats:
        """The mean from each state."""
        return self.chain.remaining(self.counts)

    def mean(self) -> float:
        return math.inf if self.chain.at_risk[self.start] else float(self.remaining[self.start])

    def var(self) -> float:
        return self.chain.variance(self.counts, self.start)

    @cached_property
    def flows(self) -> Floats:
        """How often each outcome is expected to happen."""
        flows: Floats = self.chain.visits(self.start)[self.chain.sources] * self.chain.chances
        return flows

    def begun(self, begins: Bools) -> Floats:
        """How often each unfinished state is the start, or is come to by one of these outcomes."""
        chain = self.chain
        arrivals = np.bincount(chain.targets[begins], self.flows[begins], len(chain))
        return np.where(chain.finished, 0, arrivals + chain.only(self.start))

    # The least and the greatest come from the graph.

    def min(self) -> float:
        if self.chain.doomed[self.start]:
            return math.inf
        return int(self.counts[shortest(self.chain, self.counts, self.start)].sum())

    def longest(self) -> float:
        return longest(self.chain, self.counts, self.start)

    # A token that is followed for ever stays in sight when it has finished.

    @cached_property
    def _for_ever(self) -> "GameLength":
        return replace(self, chain=Chain(self.chain.table, np.zeros(len(self.chain), bool)))

    def occupancy(self, turns: int) -> Floats:
        """The chance of being in each state after so many steps."""
        if self.sf(whole(turns, "turns", 0, FARTHEST) - 1):
            return self._for_ever.position(int(turns)).clip(max=1)
        return self.chain.entries(self.start)

    def matrix(self) -> Floats:
        """The chance of going from each state to each in one step."""
        if len(self.chain) > MAX_MATRIX:
            raise ValueError(f"A matrix may have {MAX_MATRIX:,} states. Use occupancy() instead.")
        return Propagator(self._for_ever.chain, self.counts).dense
