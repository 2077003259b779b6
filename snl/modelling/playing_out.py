"""Playing many games on any chain, a step at a time. Seeded results depend on every draw here."""

from collections.abc import Iterable

import numpy as np

from snl.engine.arguments import Seed
from snl.markov.chain import Chain
from snl.markov.propagation import Propagator
from snl.markov.table import Bools
from snl.simulating.simulation import chunk_size, in_chunks, refuse_a_long_game, rolls_needed
from snl.simulating.strides import Int32s
from snl.solving.game_length import GameLength


def play_out(chain: Chain, counts: Bools, games: int, rng: Seed) -> Int32s:
    """How many counted outcomes each game has. Play must be sure to finish from state 0."""
    unit = "turns" if counts.all() else "steps"
    steps = GameLength.of(Propagator(chain, np.ones_like(counts), unit), 0, "", None)
    refuse_a_long_game(steps)
    rolls_needed(steps, games)
    # Each state's outcomes share out a stretch of length 1, from the state's own number upwards.
    cuts, lasts = chain.chances.cumsum(), chain.table.bounds[1:] - 1
    cuts += (np.arange(1, len(chain) + 1) - cuts[lasts])[chain.sources]
    lengths = np.zeros(games, np.int32)

    def play_chunk(part: slice, own_rng: np.random.Generator, sweeps: Iterable[int]) -> None:
        playing = np.arange(part.start, part.stop)
        states = np.zeros(len(playing), np.int64)
        for _ in sweeps:
            if not (left := ~chain.finished[states]).any():
                break
            playing, states = playing[left], states[left]
            drawn = cuts.searchsorted(states + own_rng.random(len(states)), "right")
            drawn = np.minimum(drawn, lasts[states])
            states = chain.targets[drawn]
            lengths[playing] += counts[drawn]

    in_chunks(play_chunk, games, chunk_size(steps), rng)
    return lengths
