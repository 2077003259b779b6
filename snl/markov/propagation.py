"""Where a token is after k steps, and so when it finishes, for k near or astronomically far.

Split the outcomes into E, which are counted, and C, which are not. One step is then
T = (I − C)⁻¹E, and a token that starts as the vector v is at v·Tᵏ after k of them. Near values of k
are reached step by step, and far ones by repeated squaring. A tail is the mass that survives, never
1 minus the rest, so it keeps its digits.
"""

from dataclasses import dataclass, field
from functools import cached_property, lru_cache

import numpy as np
from scipy.sparse import csr_array

from snl.limits import MAX_NUMBERS, MAX_OPERATIONS
from snl.markov.chain import Chain
from snl.markov.linear import System
from snl.markov.table import Bools, Floats, Ints, Table
from snl.progress import progress

DENSE = 200  # states; up to here dense matrices are quicker than sparse ones
BLOCK = 128  # steps taken at a time
STRIDE = 16  # steps in one product with a dense matrix
ENDS, PLAYS_ON, DOOMED, ENDED = range(4)  # the rows of a token's fates
NEGLIGIBLE = 1e-305  # Below this floats lose digits, and arithmetic on them crawls.


class Propagator:
    """The matrix T of one step. A token that has finished drops out."""

    def __init__(self, chain: Chain, counts: Bools) -> None:
        playing = ~chain.finished[chain.sources]
        self.chain, self.counts, self._free = chain, playing & counts, playing & ~counts
        self._squares: list[Floats] = []
        self.leap = lru_cache(maxsize=512)(self._leap)
        # The most steps that it is reasonable to take one at a time; and too few to think about.
        self.horizon: int = MAX_OPERATIONS // max(4 * chain.graph.nnz, 16_000)
        self.near = min(max(self.horizon // 32, 2 * BLOCK), 2**15)

    @cached_property
    def _within(self) -> System | None:
        """The equations of I − C, unless every outcome is counted."""
        if not self._free.any():
            return None
        return System(self.chain.table, self._free, self.chain.table.expected(~self._free))

    @cached_property
    def fates(self) -> Floats:
        """By state, the chance that a token: finishes in no more steps, plays on, is doomed."""
        chain = self.chain
        ends, goes_on = chain.finished.astype(float), (~chain.finished).astype(float)
        if self._within and (self._free & chain.finished[chain.targets]).any():
            ends = self._within.totals(ends)
            goes_on = self._within.totals(chain.table.expected(self.counts))
        return np.array([ends, goes_on * ~chain.doomed, chain.doomed])

    @cached_property
    def dense(self) -> Floats:
        counted = self.chain.table.matrix(self.chain.chances * self.counts).toarray()
        return self._within.totals(counted) if self._within else counted

    @cached_property
    def _sparse(self) -> csr_array:
        return self.chain.table.matrix(self.chain.chances * self.counts).T.tocsr()

    def step(self, where: Floats) -> Floats:
        """v·T: the chance of each state, one step after `where`."""
        return _flushed(self._sparse @ (self._within.visits(where) if self._within else where))

    def advance(self, where: Floats) -> tuple[Floats, Floats]:
        """The three fates after 0, 1, ... BLOCK − 1 steps, and where the token is after BLOCK."""
        if len(self.chain) > DENSE:
            fates = np.empty((BLOCK, 3))
            for row in fates:
                row[:], where = self.fates @ where, self.step(where)
            return fates.T, where
        giant_step, baby_steps = self._strides
        places = np.empty((BLOCK // STRIDE, len(where)))
        for row in places:
            row[:], where = where, where @ giant_step
        return (places @ baby_steps.T).reshape(BLOCK, 3).T, _flushed(where)

    @cached_property
    def _strides(self) -> tuple[Floats, Floats]:
        """T to the STRIDE, and each state's fates 0, 1, ... STRIDE − 1 steps ahead."""
        power, ahead = self.dense, self.fates
        while len(ahead) < 3 * STRIDE:
            ahead = np.concatenate([ahead, ahead @ power.T])
            # In slabs: BLAS gives a larger product to threads, which crawl on a busy machine.
            power = np.concatenate([power[i : i + 24] @ power for i in range(0, len(power), 24)])
        return power, ahead

    def leaps_to(self, k: int) -> bool:
        """Whether step k is far, and there is room for the squares of T that lead to it."""
        return k > self.near and k.bit_length() * len(self.chain) ** 2 <= MAX_NUMBERS

    def square(self, power: int) -> Floats:
        """T to the 2^power. It has one more state, for having finished before."""
        for _ in progress(range(len(self._squares), power + 1), "Squaring"):
            if self._squares:
                square = self._squares[-1] @ self._squares[-1]
            else:
                square = np.pad(self.dense, (0, 1))
                square[:, -1] = np.append(self.fates[ENDS], 1)
            # Rows add to 1. Left alone, their rounding error would double with every squaring.
            self._squares.append(_flushed(square / square.sum(axis=1, keepdims=True)))
        return self._squares[power]

    def _leap(self, start: int, k: int) -> Floats:
        """v·Tᵏ, by one product from k less its lowest bit. A cache makes bisecting cheap."""
        if not k:
            return np.append(self.chain.only(start), 0.0)
        lowest = k & -k
        return self.leap(start, k - lowest) @ self.square(lowest.bit_length() - 1)

    def fates_after(self, start: int, ks: Ints) -> Floats:
        """The four fates at each of these far steps, which ascend."""
        products = np.bitwise_count(ks ^ np.append(0, ks[:-1])).sum(dtype=float)
        if products * len(self.chain) ** 2 > MAX_OPERATIONS:
            raise ValueError(f"{len(ks):,} different lengths so great are out of reach. Use fewer.")
        fates = np.empty((len(ks), 4))
        for row, k in zip(fates, progress(ks.tolist(), "Leaping", len(ks)), strict=True):
            where = self.leap(start, k)
            row[:ENDED] = self.fates @ where[:-1]
            row[ENDED] = row[ENDS] + where[-1]
        return fates.T


@dataclass(frozen=True, repr=False)
class HittingTime:
    """How many of the outcomes that `counts` flags come between `start` and the finish."""

    chain: Chain = field(compare=False)
    counts: Bools = field(compare=False)
    start: int
    unit: str  # what a step is called

    @cached_property
    def steps(self) -> Propagator:
        return Propagator(self.chain, self.counts)

    @cached_property
    def _walked(self) -> tuple[Floats, Floats]:
        """The token's fates at each step so far, and where it is after those."""
        return np.empty((4, 0)), self.chain.only(self.start)

    @cached_property
    def _means(self) -> Floats:
        """From each state, how long a token plays until it has finished or is trapped."""
        gains = self.chain.table.expected(self.counts) * ~self.chain.recurrent
        return self.chain.system.solve(gains).astype(float)  # infinite, if too large for a float

    @cached_property
    def slowest(self) -> float:
        """The greatest mean from any state that the token can reach. It bounds the tail."""
        return float(self._means[self.chain.reachable(self.start)].max())

    def at(self, ks: Ints) -> tuple[Floats, Floats, Floats]:
        pmf, playing, doomed, cdf = self._fates(ks)
        sf = playing + doomed
        # The smaller of the two is known to more digits, and the larger is then 1 minus it.
        return pmf, np.where(sf < cdf, 1 - sf, cdf), np.where(sf < cdf, sf, 1 - cdf)

    def unfinished(self, k: int) -> tuple[float, float]:
        _, playing, doomed, _ = self._fates(np.array([k]))[:, 0]
        return playing, doomed

    def _fates(self, ks: Ints) -> Floats:
        """Four rows, for each k: finishes at step k, plays on, is doomed, has finished by then."""
        steps, last = self.steps, int(ks.max(initial=0))
        self.prepare(steps.near if steps.leaps_to(last) else last)
        known = self._walked[0]
        fates, far = known.take(ks, axis=1, mode="clip"), ks >= known.shape[1]
        if far.any() and not _is_over(known):
            distinct, order = np.unique(ks[far], return_inverse=True)
            fates[:, far] = steps.fates_after(self.start, distinct)[:, order]
        return fates

    def position(self, k: int) -> Floats:
        """The chance of each unfinished state after k steps."""
        if self.steps.leaps_to(k):
            where = self.steps.leap(self.start, k)[:-1]
        elif k > self.steps.horizon:
            raise self._refusal(k)
        else:
            where = self.chain.only(self.start)
            for _ in progress(range(k // BLOCK), "Stepping", k // BLOCK):
                _, where = self.steps.advance(where)
            for _ in range(k % BLOCK):
                where = self.steps.step(where)
        return where * ~self.chain.finished

    def prepare(self, last: int) -> None:
        """Step on until step `last` is known, or no token is still playing."""
        (known, where), horizon = self._walked, self.steps.horizon
        if last < known.shape[1] or _is_over(known):
            return
        # Go far only in a game that is short enough for the steps to get somewhere.
        if last > self.steps.near:
            typical = self._means[self.start] if last <= horizon else self.slowest
            if typical > horizon:
                raise self._refusal(last)
        parts, blocks = [known[:ENDED]], (last - known.shape[1]) // BLOCK + 1
        for _ in progress(range(blocks), "Stepping", blocks if last <= horizon else None):
            fates, where = self.steps.advance(where)
            parts.append(fates)
            if _is_over(fates):
                break
        # Kept only now, and together, so that an interrupt cannot leave them out of step.
        fates = np.hstack(parts)
        vars(self).update(_walked=(np.vstack([fates, fates[ENDS].cumsum()]), where))

    def _falls_after(self, last: int) -> bool:
        """If a step lowers the chance of every state that can still finish, so do later ones."""
        where, playing = self.position(last - 1), ~self.chain.doomed & ~self.chain.finished
        return bool((self.steps.step(where) <= where * (1 - 1e-9))[playing].all())

    def _refusal(self, k: int) -> ValueError:
        steps, may_not_end = self.steps, self.chain.at_risk[self.start]
        most = steps.near if self._means[self.start] > steps.horizon else steps.horizon
        instead = "finish_probability or a model's long_run()" if may_not_end else "mean() or std()"
        return ValueError(
            f"Following this game for {k:,} {self.unit} is out of reach. Ask about {most:,} or "
            f"fewer, or for {instead}, which need no stepping."
        )


def _is_over(fates: Floats) -> bool:
    return fates.size > 0 and not fates[[ENDS, PLAYS_ON], -1].any()


def _flushed(chances: Floats) -> Floats:
    chances[chances < NEGLIGIBLE] = 0
    return chances


def counting(chain: Chain, counts: Ints) -> tuple[Chain, Bools]:
    """A chain and its flags, for a length to which an outcome may add more than 1.

    A step adds just 1. So an outcome with more to add counts the rest down through extra states.
    """
    owed, most = np.maximum(counts - 1, 0), np.zeros(len(chain), np.int64)
    np.maximum.at(most, chain.targets, owed)
    ends = np.arange(len(chain)).repeat(most)  # the state that each extra one counts down to
    extras, owing_one = len(chain) + np.arange(len(ends)), len(chain) + most.cumsum() - most
    targets = np.where(owed, owing_one[chain.targets] + owed - 1, chain.targets)
    table = Table(
        sources=np.append(chain.sources, extras),
        targets=np.append(targets, np.where(extras == owing_one[ends], ends, extras - 1)),
        chances=np.append(chain.chances, np.ones(len(ends))),
        positions=np.append(chain.table.positions, chain.table.positions[ends]),
    )
    longer = Chain(table, np.pad(chain.finished, (0, len(ends))))
    return longer, np.pad(counts > 0, (0, len(ends)), constant_values=True)
