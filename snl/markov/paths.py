"""The shortest and longest games. They come from the graph, so no chance is too small to count."""

import math

import numpy as np
from scipy.sparse.csgraph import dijkstra

from snl.markov.chain import Chain
from snl.markov.table import Bools


class ShortestPaths:
    """The least length from every state, in as few outcomes as that length allows."""

    def __init__(self, chain: Chain, counts: Bools) -> None:
        # Every outcome costs 1, and a counted one costs more than any number of the others.
        self._chain, self._step_cost = chain, len(chain)
        self._costs = 1.0 + self._step_cost * counts
        free = chain.table.matrix(~counts).astype(bool)
        graph = chain.graph.astype(bool) * (1.0 + self._step_cost) - free * self._step_cost
        self._left = dijkstra(graph.T, indices=np.flatnonzero(chain.finished), min_only=True)

    def length(self, start: int) -> float:
        """An int, or infinity if no game from `start` finishes."""
        left = self._left[start]
        return int(left // self._step_cost) if left < math.inf else math.inf

    def outcomes(self, state: int) -> list[int]:
        """The first such game in the table's order; empty if there is none."""
        targets, bounds, path = self._chain.targets, self._chain.table.bounds, []
        costs = self._costs + self._left[targets]
        while 0 < self._left[state] < math.inf:
            path.append(int(bounds[state] + costs[bounds[state] : bounds[state + 1]].argmin()))
            state = targets[path[-1]]
        return path


def longest(chain: Chain, counts: Bools, start: int) -> float:
    """The greatest length of a game that finishes: infinite if a loop can add to it."""
    playing = chain.reachable(start) & ~chain.doomed & ~chain.finished
    usable = playing[chain.sources] & ~chain.doomed[chain.targets]
    before, after = chain.components[chain.sources], chain.components[chain.targets]
    if chain.doomed[start] or (usable & counts & (before == after)).any():
        return math.inf
    # SciPy numbers a component after all those that it leads to, so one pass in order is enough.
    lengths = [0] * len(chain)
    exits = np.column_stack([before, after, counts])[usable]
    for component, following, counted in sorted(exits.tolist()):
        lengths[component] = max(lengths[component], lengths[following] + counted)
    return lengths[int(chain.components[start])]
