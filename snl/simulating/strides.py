"""Playing many games at once, several rolls at a stride.

The move table is composed with itself, so one random number picks a whole run of faces and one
look-up plays them. Every roll of every game still happens. A token that has finished walks on
through extra states, one a roll, and so remembers how many rolls ago it won.
"""

from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from snl.solving.tabulation import BoardChain
from snl.statistics.lengths import UNITS

Int32s = NDArray[np.int32]

# Never change these four, or how `_draw` spends its bits: they fix the games that a seed gives.
CACHED_CELLS = 2**18  # A composed table this small stays in the processor's cache.
WIDEST_ROW = 2**13  # A row this short is drawn from 16 bits with little waste.
LONGEST_STRIDE = 8  # rolls
SWEEP = 6  # strides between sweeps that take the finished games out


class Strides:
    """The composed table of a chain, for about `rolls` rolls of play."""

    def __init__(self, chain: BoardChain, rolls: float) -> None:
        size, weights = len(chain), list(chain.rules.die.weights.values())
        widest = min(WIDEST_ROW, CACHED_CELLS // size)
        # Equally likely slots are much quicker to draw, so a face gets one slot for each weight.
        even = sum(weights) == len(weights) or sum(weights) <= widest
        slots = np.repeat(np.arange(len(weights)), weights if even else 1)
        self.rolls = 1
        widest = min(widest, int(rolls / size))  # Composing must cost less than it saves.
        while even and self.rolls < LONGEST_STRIDE and len(slots) ** (self.rolls + 1) <= widest:
            self.rolls += 1
        self.width = len(slots) ** self.rolls
        self.cuts = None if even else chain.chances[: len(weights) - 1].cumsum()

        afterwards = size + 1 + np.arange(SWEEP * self.rolls)
        afterwards[-1] -= 1
        targets = np.where(chain.finished[chain.targets], size, chain.targets).reshape(size, -1)
        one = np.vstack([targets[:, slots], np.tile(afterwards[:, None], len(slots))])
        # Most steps are one roll and one turn. The others are tallied, to be taken off at the end.
        uncounted = {}
        for unit in UNITS:
            flags = (~chain.counts(unit)).reshape(size, -1)[:, slots].astype(np.uint8)
            if flags.any():
                uncounted[unit] = np.pad(flags, ((0, len(afterwards)), (0, 0)))
        table, tallies = one, dict(uncounted)
        for _ in range(self.rolls - 1):
            for unit, flags in uncounted.items():
                tallies[unit] = (tallies[unit][:, :, None] + flags[table]).reshape(len(one), -1)
            table = one[table].reshape(len(one), -1)

        # A state is stored as the position of its row, which saves a multiplication a stride.
        self.next = (table * self.width).ravel().astype(np.int32)
        self.uncounted = {unit: tally.ravel() for unit, tally in tallies.items()}
        self.start, self.won = chain.rules.start * self.width, size * self.width

    def play(
        self, games: int, rng: np.random.Generator, sweeps: Iterable[int]
    ) -> tuple[Int32s, Int32s]:
        """The turns and the rolls of so many one-token games."""
        steps = np.empty(games, np.int32)
        spare = {unit: np.zeros(games, np.int32) for unit in self.uncounted}
        playing = np.arange(games)
        states = np.full(games, self.start, np.int32)
        taken = 0
        for _ in sweeps:
            for draws in self._draw(SWEEP * len(playing), rng).reshape(SWEEP, -1):
                states += draws
                for unit, tally in self.uncounted.items():
                    spare[unit][playing] += tally.take(states)
                states = self.next.take(states, mode="wrap")  # None wraps; it skips a check.
            taken += SWEEP * self.rolls
            over = states >= self.won
            done, left = np.flatnonzero(over), np.flatnonzero(~over)
            steps[playing.take(done)] = taken - (states.take(done) - self.won) // self.width
            playing, states = playing.take(left), states.take(left)
            if not len(playing):
                break
        turns, rolls = (steps - spare[unit] if unit in spare else steps for unit in UNITS)
        return turns, rolls

    def _draw(self, count: int, rng: np.random.Generator) -> NDArray[np.uint16]:
        """So many places in a row of the table, each with exactly its right chance."""
        if self.cuts is not None:
            return self.cuts.searchsorted(rng.random(count), "right").astype(np.uint16)
        # 64 random bits make four draws. The few that fall beyond the row are drawn afresh.
        draws = rng.bit_generator.random_raw(count // 4 + 1).view(np.uint16)[:count]
        draws //= (2**16 - 1) // self.width
        beyond = np.flatnonzero(draws >= self.width)
        draws[beyond] = rng.integers(self.width, size=len(beyond), dtype=np.uint16)
        return draws
