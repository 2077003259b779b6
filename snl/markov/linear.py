"""Solving x = b + Qx accurately, where Q holds the chances of stepping between states.

There are four ways, and each is tried only if the one before will not do. The first two are for a
matrix that factorising would fill in.

1. Krylov: iterate by BiCGSTAB. That is trusted only if games are short and every equation holds.
2. Series: sum b + Qb + Q²b + ..., if the terms shrink fast enough.
3. LU: factorise as usual. That too is trusted only if games turn out to be short.
4. Elimination that never subtracts, which is slower but accurate however long the game.
"""

import itertools
from contextlib import suppress
from functools import cached_property

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.linalg import LinearOperator, bicgstab

from snl.limits import MAX_MATRIX, MAX_OPERATIONS
from snl.markov.elimination import DenseElimination, Elimination
from snl.markov.factors import DenseLU, SparseLU, operations
from snl.markov.table import Bools, Floats, Table
from snl.progress import progress

TRUSTED_STEPS = 1e5  # An ordinary solve is then good to about 1e-11.
ITERATIONS = 400  # of BiCGSTAB, at most
TINY = 140  # states; LAPACK factorises so few on one thread
SMALL = 1_200  # states; so few are quick to factorise even if they fill in completely


class System:
    """x = b + Qx, where Q has the `kept` outcomes, and state i stops with chance `leaks[i]`."""

    def __init__(self, table: Table, kept: Bools, leaks: Floats) -> None:
        # Staying put is left out, and each pivot is a sum of the ways to leave.
        self._table = table.where(kept & (table.sources != table.targets))
        self._leaks, self._pivots = leaks, leaks + self._table.expected(1)
        self._operations = operations(self._table) if table.states > SMALL else 0
        # The series has about as long to halve what is left as a hundredth of a factorisation.
        self._half_life = min(self._operations // (100 * len(table.targets)), 5_000)
        self._least_steps = 0.0  # Once the series has given up: some games are at least this long.
        # Beyond a full matrix, elimination runs in Python. If that is too slow, 1e-9 has to do.
        self._can_eliminate = table.states <= MAX_MATRIX or 10 * self._operations <= MAX_OPERATIONS
        self._short = 1e4 if self._can_eliminate else 1e6  # steps, each of which may add 1e-15
        self._matrices: dict[bool, csr_array] = {}

    def totals(self, b: Floats) -> Floats:
        """(I − Q)⁻¹b: from each state, the expected total of `b` over the states visited."""
        return self._solve(b, transposed=False)

    def visits(self, start: Floats) -> Floats:
        """start·(I − Q)⁻¹: the expected number of visits to each state."""
        return self._solve(start, transposed=True)

    def _solve(self, b: Floats, transposed: bool) -> Floats:
        with np.errstate(all="ignore"):
            x = None
            if self._half_life > 16 and not self._least_steps:
                onward = self._matrix(transposed)
                scaled = (b.T / self._pivots).T
                x = self._krylov(onward, scaled) if b.ndim == 1 else None
                if x is None:
                    x, self._least_steps = self._series(onward, scaled)
            if x is None:
                x = self._factors.solve(b, transposed)
        if not np.isfinite(x).all():
            raise ValueError("This answer is too large for a float. Try mean_fraction().")
        return x

    def _matrix(self, transposed: bool) -> csr_array:
        """Q or its transpose, with each row divided by its pivot."""
        if transposed not in self._matrices:
            table = self._table
            rows = table.targets if transposed else table.sources
            matrix = table.matrix(table.chances / self._pivots[rows])
            self._matrices[transposed] = matrix.T.tocsr() if transposed else matrix
        return self._matrices[transposed]

    def _krylov(self, onward: csr_array, b: Floats) -> Floats | None:
        """BiCGSTAB's answer, polished until its smallest entries are right too; or None."""
        x = b
        for _ in range(16):  # From a residual that is nearly all zeros, the method breaks down.
            x = b + onward @ x
        x = _bicgstab(onward, b, x, residual=1e-15 * float(np.linalg.norm(b))).clip(0)
        for _ in progress(range(ITERATIONS), "Solving"):
            x, before = b + onward @ x, x
            if (abs(x - before) <= 1e-15 * x).all():
                each_step = b[np.diff(onward.indptr) > 0].min(initial=np.inf)  # adds this at least
                return x if x.max() < self._short * each_step or self._is_short else None
        return None

    @cached_property
    def _is_short(self) -> bool:
        """If y − Qy ≥ ½ everywhere, no game takes over 2y steps on average."""
        onward, ones = self._matrix(transposed=False), np.ones(len(self._pivots))
        y = _bicgstab(onward, ones, ones, residual=0.4)
        return bool((y - onward @ y).min() >= 0.5 and 2 * y.max() < self._short)

    def _series(self, matrix: csr_array, term: Floats) -> tuple[Floats | None, float]:
        """The sum; or if the terms shrink too slowly, None and a bound on how long games are."""
        total = term.copy()
        for k in progress(itertools.count(1), "Solving"):
            term = matrix @ term
            total += term
            if k % 16 == 0 and (term <= 1e-16 * total).all():
                return total, 0
            # Terms that never shrank would make k × term equal to the total.
            if k % self._half_life == 0 and not k * term.sum() < 0.7 * total.sum():
                break
        # The least ratio of one term to the next is at most Q's spectral radius (Collatz–Wielandt).
        large = term > 1e-9 * term.max()
        radius = ((matrix @ (term * large))[large] / term[large]).min(initial=1)
        return None, 1 / (1 - radius)

    @cached_property
    def _factors(self) -> DenseLU | SparseLU | DenseElimination | Elimination:
        table = self._table
        trusted = TRUSTED_STEPS if self._can_eliminate else 20 * TRUSTED_STEPS
        if self._operations <= MAX_OPERATIONS and self._least_steps < trusted:
            for method in (DenseLU, SparseLU) if table.states <= TINY else (SparseLU,):
                with suppress(RuntimeError):  # Rounding spoilt a pivot.
                    factors = method(table, self._pivots)
                    steps = factors.solve(self._pivots, False)
                    if steps.min() > 0 and steps.max() < trusted:
                        return factors
        if not self._can_eliminate:
            raise ValueError(
                "Solving this game is out of reach: it is very long, and its states are many and "
                "closely linked. Use fewer states, or fewer long jumps."
            )
        if table.states <= MAX_MATRIX:
            return DenseElimination(table.dense(table.chances), self._leaks)
        return Elimination(table, self._leaks.tolist(), core=SMALL)


def _bicgstab(onward: csr_array, b: Floats, guess: Floats, residual: float) -> Floats:
    matrix = LinearOperator(onward.shape, lambda x: x - onward @ x, dtype=float)
    bar = progress(itertools.count(), "Solving")
    x: Floats = bicgstab(
        matrix, b, guess, rtol=0, atol=residual, maxiter=ITERATIONS, callback=lambda _: next(bar)
    )[0]
    return x
