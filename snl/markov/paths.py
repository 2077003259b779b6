"""The shortest and longest games. They come from the graph, so no chance is too small to count."""

import math

import numpy as np
from scipy.sparse.csgraph import dijkstra

from snl.markov.chain import Chain
from snl.markov.table import Bools


def shortest(chain: Chain, counts: Bools, state: int) -> list[int]:
    """The outcomes of the first shortest game in the table's order; none if no game finishes."""
    # Every outcome costs 1, and a counted one costs more than any number of the others.
    step_cost, free = len(chain), chain.table.matrix(~counts).astype(bool)
    graph = chain.graph.astype(bool) * (1.0 + step_cost) - free * step_cost
    left = dijkstra(graph.T, indices=np.flatnonzero(chain.finished), min_only=True)
    costs, bounds, path = step_cost * counts + left[chain.targets], chain.table.bounds, []
    while 0 < left[state] < math.inf:
        path.append(int(bounds[state] + costs[bounds[state] : bounds[state + 1]].argmin()))
        state = chain.targets[path[-1]]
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
