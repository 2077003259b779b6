"""Where a token is after k steps, for k near or astronomically far.

Split the one-roll matrix into C, where the turn goes on, and E, where it ends. A turn is then
T = (I − C)⁻¹E, and the token's chances after k turns are v·Tᵏ. Near values of k are reached
step by step and far ones by repeated squaring. Nothing is subtracted, so tails keep their digits.
"""

import math
from collections.abc import Iterator
from functools import cached_property, lru_cache
from typing import Any

import numpy as np

from snl.markov.linear import MAX_WORK, Floats, Ints, System, check_work, dense_rows
from snl.progress import progress
from snl.solving.chain import Chain
from snl.solving.paths import Shortest

SMALL = 200  # states; up to here dense matrices are quicker than sparse ones
BLOCK = 64  # steps taken at a time
SLAB = 16  # rows multiplied at a time
NEAR = 2**14  # steps; beyond this, squaring is quicker if there is room for it
MAX_NUMBERS = 40_000_000  # in all the squares of T together
NEGLIGIBLE = 1e-305  # Below this floats lose digits, and arithmetic on them crawls.


class Steps:
    """The matrix T of one turn or one roll. A token leaves the last square a step after it wins."""

    def __init__(self, chain: Chain, unit: str) -> None:
        self.chain, self.unit = chain, unit
        self._counts = chain.counts(unit)
        self._squares: list[Floats] = []

    def __reduce__(self) -> tuple[Any, ...]:
        return Steps, (self.chain, self.unit)

    @cached_property
    def shortest(self) -> Shortest:
        return Shortest(self.chain, self.unit)

    @cached_property
    def _ending(self) -> Floats:
        ending: Floats = self._counts * self.chain.chances
        ending[self.chain.finish] = 0
        return ending

    @cached_property
    def _within(self) -> System | None:
        chances = self.chain.chances
        if self._counts.all():
            return None
        return self.chain.equations(~self._counts * chances, self._counts @ chances)

    @cached_property
    def _onward(self) -> Any:
        return self.chain.matrix(self._ending).T.tocsr()

    @cached_property
    def reach(self) -> int:
        """How many steps can be taken, one at a time, in a few seconds."""
        if len(self.chain) <= SMALL:
            return int(min(2**21, MAX_WORK / (len(self.chain) ** 2 / 5_000)))
        work = 8 + len(self.chain) / 300 + self._onward.nnz / 1_000
        if self._within:
            work += 20 + len(self.chain) / 25 + self._within.solver.entries / 500
        return int(MAX_WORK / work)

    @cached_property
    def dense(self) -> Floats:
        ending = dense_rows(self.chain.next, self._ending)
        if self._within is None:
            return ending
        check_work(len(ending) * self._within.solver.entries / 2_000)
        return self._within.totals(ending)

    def blocks(self, where: Floats) -> Iterator[Floats]:
        """The chances after 0, 1, 2, ... steps from `where`, as rows, BLOCK rows at a time."""
        if len(self.chain) <= SMALL:
            rows, stride = where[None], self.dense
            while len(rows) < SLAB:
                rows, stride = np.concatenate([rows, rows @ stride]), _squared(stride)
            while True:
                block = np.empty((BLOCK, len(where)))
                for slab in block.reshape(-1, *rows.shape):
                    slab[:], rows = rows, rows @ stride
                _flushed(rows)
                yield block
        while True:
            block = np.empty((BLOCK, len(where)))
            for row in block:
                row[:] = where
                rolling = self._within.visits(row) if self._within else row
                where = _flushed(self._onward @ rolling)
            yield block

    def square(self, power: int) -> Floats:
        """T to the 2^power. It has one more state, for having won before."""
        while len(self._squares) <= power:
            self._squares.append(self._next_square())
        return self._squares[power]

    def _next_square(self) -> Floats:
        if self._squares:
            square = self._squares[-1] @ self._squares[-1]
        else:
            square = np.pad(self.dense, (0, 1))
            square[[self.chain.finish, -1], -1] = 1
        # Rows add to 1. Left alone, their rounding error would double with every squaring.
        return _flushed(square / square.sum(axis=1, keepdims=True))


class Walk:
    """One token's chances over time: of winning just then, by then, later or never.

    `sharers` is the number of walks that must fit together into the time allowed for one.
    """

    def __init__(self, steps: Steps, start: int, sharers: int = 1) -> None:
        self.steps, self.chain, self.start, self._sharers = steps, steps.chain, start, sharers
        self._leap = lru_cache(maxsize=512)(self._leap_to)
        playing = ~self.chain.doomed
        playing[self.chain.finish] = False
        self._readings = np.array([self.chain.only(self.chain.finish), playing, self.chain.doomed])
        self._table = np.empty((4, 0))
        self.falls_from = math.inf  # a step from which the chance of winning is known only to fall
        self._blocks: Iterator[Floats] | None = None

    def at(self, ks: Ints) -> Floats:
        """Four rows, for each k: wins at step k, has won by then, is still playing, is doomed."""
        last = int(ks.max(initial=0))
        self.extend(self._near(last))
        known = self._table.shape[1] - 1
        readings = self._table[:, np.minimum(ks, known)]
        if last > known and not self._over():
            far, order = np.unique(ks[ks > known], return_inverse=True)
            products = np.bitwise_count(far ^ np.append(0, far[:-1])).sum(dtype=float) / 2
            if products * self._sharers * (5 + len(self.chain) ** 2 / 3_000) > MAX_WORK:
                raise ValueError(
                    f"{len(far):,} different lengths above {known:,} are out of reach. Use fewer."
                )
            leapt = [self._read(self._leap(k)) for k in progress(far.tolist(), "Leaping", len(far))]
            readings[:, ks > known] = np.array(leapt)[order].T
        return readings

    def position(self, k: int) -> Floats:
        """The chance of each state after k steps. Winners stay on the last square."""
        won, playing, doomed = self.at(np.array([k]))[1:, 0]
        if not playing and not doomed:
            where = np.zeros(len(self.chain))
        elif k > self._near(k):
            where = self._leap(k)[:-1].copy()
        elif k > self.steps.reach:
            raise self._refusal(k)
        else:
            blocks = self.steps.blocks(self.chain.only(self.start))
            for _ in progress(range(k // BLOCK), "Stepping", k // BLOCK):
                next(blocks)
            where = next(blocks)[k % BLOCK]
        where[self.chain.finish] = won
        return where

    def extend(self, last: int) -> None:
        """Step on until the table holds step `last`, or no token is still playing."""
        known = self._table.shape[1]
        if last < known or self._over():
            return
        # Seconds are spent only on a game that is short enough for them to get somewhere.
        reach = self._reach
        if last > self._free and (known > reach or self.mean > reach / (5 if last > reach else 1)):
            raise self._refusal(last)
        # Taken out while in use, so that an interrupt cannot leave it ahead of the table.
        blocks, self._blocks = self._blocks, None
        if blocks is None:
            blocks, known = self.steps.blocks(self.chain.only(self.start)), 0
        parts = [self._table[[0, 2, 3], :known]]
        wanted = (min(last, reach) - known) // BLOCK + 1
        for _ in progress(range(wanted), "Stepping", wanted):
            block, known = next(blocks), known + BLOCK
            parts.append(self._readings @ block.T)
            if known < self.falls_from and self._is_falling(block):
                self.falls_from = known
            if not parts[-1][:2, -1].any():
                break
        wins, playing, doomed = np.hstack(parts)
        self._table, self._blocks = np.array([wins, wins.cumsum(), playing, doomed]), blocks
        if last >= len(wins) and not self._over():
            raise self._refusal(last)

    def _is_falling(self, block: Floats) -> bool:
        """If a step lowers the chance of every state that can still win, so does each later one."""
        return bool(((block[-1] <= block[-2] * (1 - 1e-9)) | self.chain.doomed).all())

    def _over(self) -> bool:
        return self._table.size > 0 and not self._table[[0, 2], -1].any()

    @cached_property
    def _reach(self) -> int:
        return self.steps.reach // self._sharers

    @cached_property
    def _free(self) -> int:
        """So many steps are too quick to be worth a thought."""
        return min(self._reach, max(self._reach // 16, 2 * BLOCK))

    def _near(self, last: int) -> int:
        """How far to step towards `last`, where the rest of the way can be leapt."""
        if last <= self._free or not self._can_leap(last):
            return last
        return min(last, NEAR, self._reach if self.mean < self._reach else self._free)

    @cached_property
    def mean(self) -> float:
        """How long the token plays, whether it ends up winning or trapped."""
        return float(self.chain.total(self.chain.counts(self.steps.unit))[self.start])

    def _can_leap(self, k: int) -> bool:
        return k.bit_length() * len(self.chain) ** 2 * self._sharers <= MAX_NUMBERS

    def _leap_to(self, k: int) -> Floats:
        """One product from k less its lowest bit. That is cached, so a bisection is cheap."""
        if not k:
            return np.append(self.chain.only(self.start), 0.0)
        lowest = k & -k
        return self._leap(k - lowest) @ self.steps.square(lowest.bit_length() - 1)

    def _read(self, where: Floats) -> tuple[float, ...]:
        wins, playing, doomed = self._readings @ where[:-1]
        return wins, wins + where[-1], playing, doomed

    def _refusal(self, k: int) -> ValueError:
        unit = self.steps.unit
        return ValueError(
            f"Following this game for {k:,} {unit} is out of reach: games last about "
            f"{self.mean:.3g} {unit}. One token's mean() and std() need no stepping."
        )


def _squared(matrix: Floats) -> Floats:
    """In slabs: BLAS gives a larger product to threads, which on a busy machine are far slower."""
    return np.concatenate([matrix[i : i + SLAB] @ matrix for i in range(0, len(matrix), SLAB)])


def _flushed(chances: Floats) -> Floats:
    chances[chances < NEGLIGIBLE] = 0
    return chances
