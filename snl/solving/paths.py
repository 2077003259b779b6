"""The shortest and longest games. They come from the graph, so no chance is too small to count."""

import math

import numpy as np
from scipy.sparse.csgraph import dijkstra

from snl.solving.chain import Chain


class Shortest:
    """The least length from every state, in as few rolls as that length allows."""

    def __init__(self, chain: Chain, unit: str) -> None:
        # Each roll costs 1, and one that adds to the length costs more than any number that don't.
        self._chain, self._dear = chain, len(chain)
        self._costs = 1.0 + self._dear * chain.counts(unit)
        cheap = chain.matrix(self._costs == 1).astype(bool)
        graph = chain.graph.astype(bool) * (1.0 + self._dear) - cheap * self._dear
        self._left = dijkstra(graph.T, indices=chain.finish)

    def length(self, start: int) -> float:
        """An int, or infinity if no game from `start` finishes."""
        left = self._left[start]
        return int(left // self._dear) if left < math.inf else math.inf

    def faces(self, start: int) -> tuple[int, ...]:
        """The first such game in dictionary order; empty if there is none."""
        chain, state, faces = self._chain, start, []
        while 0 < self._left[state] < math.inf:
            best = int(np.argmin(self._costs[state] + self._left[chain.next[state]]))
            faces.append(chain.rules.die.faces[best])
            state = chain.next[state, best]
        return tuple(faces)


def longest(chain: Chain, unit: str, start: int) -> float:
    """The greatest length of a game that finishes: infinite if a loop can add to it."""
    playing = chain.reachable(start) & ~chain.doomed & ~chain.final
    usable, costs = playing[:, None] & ~chain.doomed[chain.next], chain.counts(unit)
    loops = chain.groups[chain.next] == chain.groups[:, None]
    if chain.doomed[start] or (usable & costs & loops).any():
        return math.inf
    # SciPy numbers a group after all those that it leads to, so in that order one sweep is enough.
    order = sorted(np.flatnonzero(playing).tolist(), key=chain.groups.__getitem__)
    lengths = np.zeros(len(chain), np.int64)
    while True:
        before = lengths.copy()
        for state in order:
            lengths[state] = (lengths[chain.next[state]] + costs[state])[usable[state]].max()
        if (lengths == before).all():
            return int(lengths[start])
