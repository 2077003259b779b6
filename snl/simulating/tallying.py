"""Playing a huge number of games by moving the whole crowd of tokens at once.

Tokens in one state are interchangeable, so one multinomial draw rolls the die for all of them.
The result is a true random sample, and its cost grows only with the logarithm of its size.
"""

import itertools
import math

import numpy as np

from snl.engine.board import Board
from snl.engine.rules import Rules
from snl.engine.values import Seed, generator, whole
from snl.progress import progress
from snl.simulating.simulation import playable
from snl.solving.solution import solve
from snl.statistics.sample import Sample, sample_of

MAX_GAMES = 10**15  # Counts pass through floats, which hold whole numbers up to 9e15.
MAX_DRAWS = 1e10  # a few minutes' work
OVERHEAD = 2_000  # what a step costs besides its draws, in draws


def tally(
    board: Board | str,
    rules: Rules | None = None,
    *,
    games: int,
    unit: str = "turns",
    rng: Seed = None,
) -> Sample:
    """Play so many one-token games, and keep only how many had each length.

    >>> round(tally("classic", games=10**12, rng=1).mean(), 3)
    35.835
    """
    games = whole(games, "games", 1, MAX_GAMES)
    solution = solve(board, rules)
    chain, longest = playable(solution)
    counts, draw = chain.counts(unit), generator(rng)
    steps = longest * (1 + math.log(games))
    if steps * (OVERHEAD + min(games, len(chain)) * len(chain.chances)) > MAX_DRAWS:
        raise ValueError(
            f"That is out of reach: a token may need {longest:.3g} rolls. "
            "Use solve for the exact answer."
        )

    # A token whose turn is over waits in the second half of the crowd until all have had theirs.
    size = len(chain)
    targets = chain.next + size * counts
    waiting, finished = games * chain.only(chain.start), [0]
    for _ in progress(itertools.count(), "Playing"):
        rolling, waiting = waiting, np.zeros(size)
        while len(occupied := np.flatnonzero(rolling)):
            faces = draw.multinomial(rolling[occupied].astype(np.int64), chain.chances)
            crowd = np.bincount(targets[occupied].ravel(), faces.ravel(), 2 * size).astype(float)
            rolling, waiting = crowd[:size], waiting + crowd[size:]
        finished.append(int(waiting[chain.finish]))
        waiting[chain.finish] = 0
        if not waiting.any():
            break
    lengths = np.flatnonzero(finished)
    return sample_of((lengths, np.array(finished)[lengths]), unit, solution.board.name)
