"""Playing a huge number of games by keeping only how many tokens are in each state.

Tokens in one state are interchangeable, so one multinomial draw rolls the die for all of them.
The result is a true random sample, and its cost grows only with the logarithm of its size.
"""

import itertools

import numpy as np

from snl.engine.arguments import Seed, generator, whole
from snl.engine.board import Board
from snl.engine.rules import Rules
from snl.limits import MAX_TALLY
from snl.progress import progress
from snl.simulating.simulation import playable
from snl.solving.solution import solve
from snl.statistics.sample import Sample, sample_of


def tally(
    board: Board | str,
    rules: Rules | None = None,
    *,
    games: int,
    unit: str = "turns",
    rng: Seed = None,
) -> Sample:
    """Play so many one-token games, and keep only how many had each length.

    A seed gives the same counts on one version of NumPy only, as its multinomial draws may change.

    >>> round(tally("classic", games=10**12, rng=1).mean(), 3)
    35.835
    """
    games = whole(games, "games", 1, MAX_TALLY)
    solution = solve(board, rules)
    chain = playable(solution)
    size, last, draw = len(chain), solution.board.size, generator(rng)
    chances = chain.chances[: len(solution.rules.die.faces)]

    # A token whose turn is over waits in the second half of the counts until all have had theirs.
    targets = (chain.targets + size * chain.counts(unit)).reshape(size, -1)
    waiting, finished = games * chain.only(solution.rules.start), [0]
    for _ in progress(itertools.count(), "Playing"):
        rolling, waiting = waiting, np.zeros(size)
        while len(occupied := np.flatnonzero(rolling)):
            faces = draw.multinomial(rolling[occupied].astype(np.int64), chances)
            moved = np.bincount(targets[occupied].ravel(), faces.ravel(), 2 * size).astype(float)
            rolling, waiting = moved[:size], waiting + moved[size:]
        finished.append(int(waiting[last]))
        waiting[last] = 0
        if not waiting.any():
            break
    lengths = np.flatnonzero(finished)
    return sample_of((lengths, np.array(finished)[lengths]), unit, solution.board.name)
