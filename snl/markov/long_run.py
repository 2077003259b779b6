"""Where a token spends its time, in a game that goes on for ever.

It ends in one recurrent class. There it begins afresh whenever it is back in one *anchor* state,
so the shares of its time are those of a single round trip, periodic or not.
"""

from decimal import localcontext

import numpy as np

from snl.markov.chain import Chain
from snl.markov.elimination import VAST
from snl.markov.linear import System
from snl.markov.table import Bools, Floats


def long_run(chain: Chain, counts: Bools, start: int) -> Floats:
    """In the limit, the share of counted outcomes that lead to each state."""
    table, classes = chain.table, chain.components
    counting = chain.recurrent & (table.expected(counts) > 0)
    anchors = _anchors(chain, counting)
    onward = chain.recurrent[chain.sources] & ~anchors[chain.targets]
    trips = System(table, onward, leaks=table.expected(~onward))
    visits = np.where(counting, trips.solve(anchors.astype(float), transposed=True), 0)

    # Another valley may be visited too often for a float. Only ratios matter, so scale them down.
    most = np.ones_like(visits)
    np.maximum.at(most, classes, visits)
    with localcontext(VAST):
        flows = (visits / most[classes]).astype(float)[chain.sources] * chain.chances

    arrivals = np.bincount(chain.targets, flows * counts, len(chain))
    lengths = np.bincount(classes, arrivals)[classes]
    chances = np.bincount(classes, chain.entries(start))[classes]
    shares: Floats = np.divide(arrivals, lengths, where=lengths > 0, out=0 * lengths) * chances
    return shares


def _anchors(chain: Chain, candidates: Bools) -> Bools:
    """A busy candidate in each class. Trips from a rare one would be long, and slow to solve."""
    onward, where = chain.table.matrix(chain.chances).T, 1.0 * chain.recurrent
    for _ in range(64):
        where = (where + onward @ where) / 2
    busiest_first = np.argsort(-np.where(candidates, where, -1))
    firsts = np.unique(chain.components[busiest_first], return_index=True)[1]
    return chain.recurrent & np.isin(np.arange(len(chain)), busiest_first[firsts])
