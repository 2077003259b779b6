"""What happens on the way: the squares that a token lands on, and the jumps that it takes."""

from collections import defaultdict
from collections.abc import Mapping

import numpy as np

from snl.engine.board import Board
from snl.engine.rules import Rules
from snl.engine.step import State, Step, path_from, step
from snl.markov.chain import Chain
from snl.markov.propagation import Propagator
from snl.markov.table import Floats
from snl.progress import progress
from snl.solving.chain import BoardChain
from snl.solving.game_length import GameLength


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


def jumps_taken(board: Board, rules: Rules, jumps: Mapping[int, int], unit: str) -> GameLength:
    """How many of these jumps a token takes in its game."""

    def pausing(board: Board, rules: Rules, state: State, face: int) -> Step:
        """The token waits once for each such jump, and for nothing else. Waits can be counted."""
        made = step(board, rules, state, face)
        if made.path:
            made.state = made.state._replace(waits=sum(start in jumps for start in made.path[:-1]))
        return made

    paused = BoardChain(board, rules, step=pausing)
    counts = paused.waiting[paused.sources]
    # The count is final in a trap too, unless the token goes round and round such a jump there.
    goes_on = np.isin(paused.components, paused.components[paused.waiting])
    chain = Chain(paused.table, finished=paused.recurrent & ~goes_on)
    return GameLength.of(Propagator(chain, counts, unit), rules.start, board.name, board, rules)


def turns_after_landing(chain: BoardChain) -> dict[int, float]:
    """The expected turns left after landing on each square, with all that the landing brings."""
    left = chain.remaining(chain.counts("turns"))
    left[list(chain.board.miss_turn)] += 1
    left[list(chain.board.roll_again)] -= 1  # The next roll is part of the turn that landed there.
    return after_jumps(chain, left)


def after_jumps(chain: BoardChain, values: Floats) -> dict[int, float]:
    """For each square, the value of the square on which a token that lands there comes to rest."""
    squares = range(chain.board.size + 1)
    return {s: float(values[path_from(chain.board, chain.rules, s)[-1]]) for s in squares}
