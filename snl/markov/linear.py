"""Solving x = b + Qx accurately, where Q holds the chances of stepping between states.

There are three ways, and each is tried only if the one before will not do:

1. If factorising would fill the matrix in, sum the Neumann series b + Qb + Q²b + ...
2. Factorise as usual. That is trusted only if games turn out to be short.
3. Eliminate without subtracting, which is slower but accurate however long the game.
"""

import itertools
from contextlib import suppress
from functools import cached_property

import numpy as np

from snl.limits import MAX_MATRIX, MAX_OPERATIONS
from snl.markov.elimination import DenseElimination, Elimination
from snl.markov.factors import DenseLU, SparseLU, operations
from snl.markov.table import Bools, Floats, Table
from snl.progress import progress

TRUSTED_STEPS = 1e5  # An ordinary solve is then good to about 1e-11.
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
                x, self._least_steps = self._series(b, transposed)
            if x is None:
                x = self._factors.solve(b, transposed)
        if not np.isfinite(x).all():
            raise ValueError("This answer is too large for a float. Try mean_fraction().")
        return x

    def _series(self, b: Floats, transposed: bool) -> tuple[Floats | None, float]:
        """The sum; or if the terms shrink too slowly, None and a bound on how long games are."""
        matrix = self._table.matrix(self._table.chances)
        matrix = (matrix.T if transposed else matrix).multiply(1 / self._pivots[:, None]).tocsr()
        term = (b.T / self._pivots).T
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
        # Beyond a full matrix, elimination runs in Python. If that is too slow, 1e-9 has to do.
        can_eliminate = table.states <= MAX_MATRIX or 10 * self._operations <= MAX_OPERATIONS
        trusted = TRUSTED_STEPS if can_eliminate else 20 * TRUSTED_STEPS
        if self._operations <= MAX_OPERATIONS and self._least_steps < trusted:
            for method in (DenseLU, SparseLU) if table.states <= TINY else (SparseLU,):
                with suppress(RuntimeError):  # Rounding spoilt a pivot.
                    factors = method(table, self._pivots)
                    steps = factors.solve(self._pivots, False)
                    if steps.min() > 0 and steps.max() < trusted:
                        return factors
        if not can_eliminate:
            raise ValueError(
                "Solving this game is out of reach: it is very long, and its states are many and "
                "closely linked. Use fewer states, or fewer long jumps."
            )
        if table.states <= MAX_MATRIX:
            return DenseElimination(table.dense(table.chances), self._leaks)
        return Elimination(table, self._leaks.tolist(), core=SMALL)
