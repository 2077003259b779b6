"""An absorbing Markov chain, held as a table of outcomes.

Graph before algebra: what *can* happen is decided by search, with no arithmetic. How likely it is,
and how long it takes, then come from linear systems with one equation for each state.

Let Q hold the chances of stepping between states that are still in play. The mean length from a
state is 1 plus the average of the means from where it leads: E = 1 + QE, or (I − Q)E = 1. Visits
and the variance solve the same system with other sides. `linear.py` solves it.
"""

import math
from fractions import Fraction
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array
from scipy.sparse.csgraph import connected_components, dijkstra

from snl.limits import MAX_NUMBERS
from snl.markov.elimination import Elimination
from snl.markov.linear import System
from snl.markov.table import Bools, Floats, Ints, Table


class Chain:
    """States are numbered from 0, and play is over in those that are `finished`.

    A length is a count of outcomes, so it is asked for with `counts`, a flag for each outcome.
    """

    def __init__(self, table: Table, finished: Bools) -> None:
        self.table, self.finished = table, finished
        self.sources, self.targets, self.chances = table.sources, table.targets, table.chances

    def __reduce__(self) -> tuple[Any, ...]:
        return Chain, (self.table, self.finished)

    def __len__(self) -> int:
        return len(self.finished)

    def only(self, state: int) -> Floats:
        """The chances of being in each state, for a token known to be in this one."""
        return np.eye(1, len(self), state).ravel()

    # The graph.

    @cached_property
    def graph(self) -> csr_array:
        return self.table.graph()

    @cached_property
    def components(self) -> Ints:
        """The strongly connected components: states get one number if each can reach the other."""
        labels: Ints = connected_components(self.graph, connection="strong")[1]
        return labels

    @cached_property
    def recurrent(self) -> Bools:
        """The states of components that nothing leaves: the finish, and the heart of any trap."""
        before, after = self.components[self.sources], self.components[self.targets]
        return ~np.isin(self.components, before[before != after])

    @cached_property
    def doomed(self) -> Bools:
        """The states from which play cannot finish."""
        if (self.recurrent == self.finished).all():
            return np.zeros(len(self), bool)
        return np.isinf(distances(self.graph.T, self.finished))

    @cached_property
    def at_risk(self) -> Bools:
        """The states from which play may never finish."""
        doomed = self.doomed
        return np.isfinite(distances(self.graph.T, doomed)) if doomed.any() else doomed

    def reachable(self, start: int) -> Bools:
        return np.isfinite(distances(self.graph, np.arange(len(self)) == start))

    # The algebra.

    @cached_property
    def system(self) -> System:
        """The equations of a token that plays until it is in a recurrent state."""
        return System(self.table, ~self.recurrent[self.sources], self.recurrent.astype(float))

    @cached_property
    def finishing(self) -> Floats:
        """The chance of ever finishing, from each state. It is 1 only where that is certain."""
        if not self.at_risk.any():
            return np.ones(len(self))
        chance = self.system.totals(self.finished.astype(float))
        return np.where(self.at_risk, np.minimum(chance, np.nextafter(1, 0)) * ~self.doomed, 1.0)

    def total(self, gains: Floats | Bools) -> Floats:
        """From each state, the expected sum of a gain for each outcome, until a recurrent state."""
        return self.system.totals(self.table.expected(gains) * ~self.recurrent)

    def remaining(self, counts: Bools) -> Floats:
        """The expected length of the rest of the game, from each state."""
        return np.where(self.at_risk, np.inf, self.total(counts))

    def mean_fraction(self, chances: NDArray[Any], counts: Bools, start: int) -> Fraction:
        """The same mean, given the chances as fractions. Play must be sure to finish."""
        playing = self.reachable(start) & ~self.finished
        # Each state lengthens the numbers by about as many digits as its chances have.
        digits = playing.sum() * math.log10(max(chance.denominator for chance in chances))
        if playing.sum() * digits > MAX_NUMBERS:
            raise ValueError(f"{digits:,.0f} digits are out of reach. Use turns.mean() instead.")
        exact, made = self.table._replace(chances=chances), playing[self.sources]
        elimination = Elimination(exact.where(made), np.where(playing, 0, np.array(Fraction(1))))
        return Fraction(elimination.solve(exact.expected(made & counts), first=start + 1)[start])

    def variance(self, counts: Bools, start: int) -> float:
        """The variance of the length from `start`: the same equations, with other gains."""
        if self.at_risk[start]:
            return np.inf
        means = self.total(counts)
        square = self.total(counts * (1 + 2 * means[self.targets]))[start]
        variance = square - means[start] ** 2
        if variance < square / 100:  # Digits cancelled, so add up each outcome's surprise instead.
            surprises = counts + means[self.targets] - means[self.sources]
            variance = self.total(surprises**2)[start]
        return float(variance)

    def visits(self, start: int) -> Floats:
        """The expected number of steps taken from each state."""
        visits = np.where(self.recurrent, np.inf, self.system.visits(self.only(start)))
        return np.where(self.reachable(start) & ~self.finished, visits, 0.0)

    def entries(self, start: int) -> Floats:
        """The chance that each recurrent state, such as a finished one, is the first reached."""
        visits = self.system.solve(self.only(start), transposed=True)
        return np.where(self.recurrent, np.minimum(visits, 1), 0).astype(float)

    def ever(self, outcomes: Bools, start: int) -> float:
        """The chance that any of these outcomes ever happens."""
        if not outcomes.any():
            return 0.0
        target, once = self.targets[outcomes][0], self.table.where(outcomes).expected(1)
        if (self.targets[outcomes] == target).all() and not self.recurrent[target]:
            # Play begins afresh there each time, so expected times = chance × (1 + repeats).
            times = self.system.totals(once)
            return float(min(times[start] / (1 + times[target]), 1))
        # Otherwise play stops at the first of them, or where none can be reached any more.
        hopeless = np.isinf(distances(self.graph.T, once > 0))
        stopping = System(self.table, ~outcomes & ~hopeless[self.sources], once + hopeless)
        return float(min(stopping.totals(once)[start], 1))


def distances(graph: csr_array, starts: Bools) -> Floats:
    """The fewest steps to each state from any of `starts`; infinite where no path leads."""
    steps: Floats = dijkstra(graph, indices=np.flatnonzero(starts), min_only=True, unweighted=True)
    return steps
