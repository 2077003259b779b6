"""What happens on the way: the squares that a token lands on, and the jumps that it takes."""

from collections import defaultdict
from collections.abc import Mapping

import numpy as np

from snl.engine.step import EXTRA_TURNS, path_from
from snl.markov.chain import Chain
from snl.markov.table import Floats
from snl.progress import progress
from snl.solving.chain import BoardChain
from snl.solving.game_length import GameLength, counting


def landing_chances(chain: BoardChain) -> Floats:
    """For each square, the chance that a token ever lands on it, before or after a jump."""
    board, rules = chain.board, chain.rules
    order = np.argsort(chain.landings)
    bounds = chain.landings[order].searchsorted(np.arange(board.size + 2))
    outcomes = defaultdict(list)  # by square, those that land there
    for landed in range(board.size + 1):
        for square in set(path_from(board, rules, landed)):
            outcomes[square].append(order[bounds[landed] : bounds[landed + 1]])
    squares = progress(range(board.size + 1), "Solving for each square", board.size + 1)
    return np.array([chain.ever(np.concatenate(outcomes[s]), rules.start) for s in squares])


def jumps_taken(chain: BoardChain, jumps: Mapping[int, int], unit: str) -> GameLength:
    """How many of these jumps a token takes in its game."""
    board, rules, counts = chain.board, chain.rules, chain.jumps_from(jumps)
    # The count is final in a trap too, unless the token goes round and round such a jump there.
    goes_on = np.isin(chain.components, chain.components[chain.sources[counts > 0]])
    steps = counting(Chain(chain.table, finished=chain.recurrent & ~goes_on), counts, unit)
    return GameLength.of(steps, rules.start, board.name, board, rules)


def turns_after_resting(chain: BoardChain) -> Floats:
    """The expected turns left after coming to rest on each square, with all that it brings."""
    left = chain.remaining(chain.counts("turns"))[: chain.board.size + 1]
    for square, kind in chain.board.special_at.items():
        left[square] += EXTRA_TURNS[kind]
    return left


def turns_after_landing(chain: BoardChain) -> dict[int, float]:
    """The same after landing on each square, and so before any jump."""
    return after_jumps(chain, turns_after_resting(chain))


def after_jumps(chain: BoardChain, values: Floats) -> dict[int, float]:
    """For each square, the value of the square on which a token that lands there comes to rest."""
    squares = range(chain.board.size + 1)
    return {s: float(values[path_from(chain.board, chain.rules, s)[-1]]) for s in squares}
