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
from scipy.linalg.lapack import dgetrf, dgetrs
from scipy.sparse import csc_array
from scipy.sparse.linalg import splu

from snl.limits import MAX_MATRIX, MAX_OPERATIONS
from snl.markov.elimination import DenseElimination, Elimination
from snl.markov.table import Bools as Bools
from snl.markov.table import Floats as Floats
from snl.markov.table import Ints as Ints
from snl.markov.table import Table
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
        self._operations = _operations(self._table) if table.states > SMALL else 0
        # The series has about as long to halve what is left as a hundredth of a factorisation.
        self._half_life = min(self._operations // (100 * len(table.targets)), 5_000)
        self._is_long = False  # whether games are already known to be too long to trust

    def totals(self, b: Floats) -> Floats:
        """(I − Q)⁻¹b: from each state, the expected total of `b` over the states visited."""
        return self._solve(b, transposed=False)

    def visits(self, start: Floats) -> Floats:
        """start·(I − Q)⁻¹: the expected number of visits to each state."""
        return self._solve(start, transposed=True)

    def _solve(self, b: Floats, transposed: bool) -> Floats:
        with np.errstate(all="ignore"):
            x = self._series(b, transposed) if self._half_life > 16 else None
            if x is None:
                self._half_life = 0
                x = self._factors.solve(b, transposed)
        if not np.isfinite(x).all():
            raise ValueError("This answer is too large for a float. Try mean_fraction().")
        return x

    def _series(self, b: Floats, transposed: bool) -> Floats | None:
        """Add terms until they change no state's total. Give up if they shrink too slowly."""
        matrix = self._table.matrix(self._table.chances)
        matrix = (matrix.T if transposed else matrix).multiply(1 / self._pivots[:, None]).tocsr()
        term = (b.T / self._pivots).T
        total: Floats = term.copy()
        for k in progress(itertools.count(1), "Solving"):
            term = matrix @ term
            total += term
            if k % 16 == 0 and (term <= 1e-16 * total).all():
                break
            # Terms that never shrank would make k × term equal to the total.
            if k % self._half_life == 0 and not k * term.sum() < 0.7 * total.sum():
                # No part that matters shrinks by much, which bounds Q's spectral radius below.
                term *= term > 1e-9 * term.max()
                self._is_long = bool((matrix @ term >= (1 - 1 / TRUSTED_STEPS) * term).all())
                return None
        return total

    @cached_property
    def _factors(self) -> "DenseLU | SparseLU | DenseElimination | Elimination":
        table = self._table
        _refuse_above_the_limit(self._operations)
        methods = (DenseLU, SparseLU) if table.states <= TINY else (SparseLU,)
        for method in () if self._is_long else methods:
            with suppress(RuntimeError):  # Rounding spoilt a pivot.
                factors = method(table, self._pivots)
                steps = factors.solve(self._pivots, False)
                if steps.min() > 0 and steps.max() < TRUSTED_STEPS:
                    return factors
        if table.states <= MAX_MATRIX:
            return DenseElimination(table.dense(table.chances), self._leaks)
        _refuse_above_the_limit(10 * self._operations)  # Python does these, and not SuperLU.
        return Elimination(table, self._leaks.tolist(), core=SMALL)


class DenseLU:
    """LAPACK's factors of I − Q, which for a tiny matrix take a third of SuperLU's time."""

    def __init__(self, table: Table, pivots: Floats) -> None:
        matrix = table.dense(-table.chances)
        np.fill_diagonal(matrix, pivots)
        self._lu, self._swaps, singular = dgetrf(matrix.T, overwrite_a=True)
        if singular or (self._swaps != np.arange(len(pivots))).any():
            raise RuntimeError("Rows were swapped, and small chances would lose their digits.")

    def solve(self, b: Floats, transposed: bool) -> Floats:
        x: Floats = dgetrs(self._lu, self._swaps, b, trans=int(not transposed))[0]
        return x


class SparseLU:
    """SuperLU's factors of I − Q. It too takes the last state first, so its work is foreseen."""

    def __init__(self, table: Table, pivots: Floats) -> None:
        # Row i of the table, with its pivot in front, is a column of the transpose.
        size, own, bounds = table.states, np.arange(table.states), table.bounds
        entries = np.insert(-table.chances, bounds[:-1], pivots)[::-1].copy()
        rows = size - 1 - np.insert(table.targets, bounds[:-1], own)[::-1]
        starts = len(entries) - (bounds + np.arange(size + 1))[::-1]
        transpose = csc_array((entries, rows.astype(np.intc), starts.astype(np.intc)), (size, size))
        self._lu = splu(transpose, "NATURAL", diag_pivot_thresh=0, options={"SymmetricMode": True})

    def solve(self, b: Floats, transposed: bool) -> Floats:
        x: Floats = self._lu.solve(b[::-1], "N" if transposed else "T")[::-1]
        return x


def _refuse_above_the_limit(operations: int) -> None:
    if operations > MAX_OPERATIONS:
        raise ValueError(
            "Solving this game is out of reach: it is very long, and too many of its moves pass "
            "each other. Use fewer states, or fewer long jumps."
        )


def _operations(table: Table) -> int:
    """Estimate the multiplications in an LU factorisation, from the envelope of the matrix."""
    rows, columns = table.positions[table.sources], table.positions[table.targets]
    return int(_passing(rows, columns, table.states) @ _passing(columns, rows, table.states))


def _passing(lows: Ints, highs: Ints, size: int) -> Ints:
    """For each position k, how many positions below it are paired with one at k or above."""
    furthest = np.arange(size)
    np.maximum.at(furthest, lows, highs)
    passing: Ints = np.arange(1, size + 1) - np.bincount(furthest, minlength=size).cumsum()
    return passing
