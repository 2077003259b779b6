"""Solving x = b + Qx by iterating, with BiCGSTAB, for a matrix that factorising would fill in.

An answer is trusted only if every equation holds to its last digit, and games are short: each of
their steps may add an error of 1e-15.
"""

import itertools
from functools import cached_property

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.linalg import LinearOperator, bicgstab

from snl.markov.table import Floats, Table
from snl.progress import progress

ITERATIONS = 400  # at most


class Krylov:
    """Each equation is divided by its `diagonal`. A short game has fewer steps than `short`."""

    def __init__(self, table: Table, diagonal: Floats, short: float) -> None:
        self._table, self._diagonal, self._short = table, diagonal, short
        self._onward = table.matrix(table.chances / diagonal[table.sources])

    @cached_property
    def _backward(self) -> csr_array:
        table = self._table
        return table.matrix(table.chances / self._diagonal[table.targets]).T.tocsr()

    def solve(self, b: Floats, transposed: bool) -> Floats | None:
        """The answer, polished until its smallest entries are right too; or None."""
        q = self._backward if transposed else self._onward
        x = b = b / self._diagonal
        for _ in range(16):  # From a residual that is nearly all zeros, the method breaks down.
            x = b + q @ x
        x = _bicgstab(q, b, x, residual=1e-15 * float(np.linalg.norm(b))).clip(0)
        for _ in progress(range(ITERATIONS), "Solving"):
            x, before = b + q @ x, x
            if (abs(x - before) <= 1e-15 * x).all():
                each_step = b[np.diff(q.indptr) > 0].min(initial=np.inf)  # adds this at least
                return x if x.max() < self._short * each_step or self._is_short else None
        return None

    @cached_property
    def _is_short(self) -> bool:
        """If y − Qy ≥ ½ everywhere, no game takes over 2y steps on average."""
        ones = np.ones(len(self._diagonal))
        y = _bicgstab(self._onward, ones, ones, residual=0.4)
        return bool((y - self._onward @ y).min() >= 0.5 and 2 * y.max() < self._short)


def _bicgstab(q: csr_array, b: Floats, guess: Floats, residual: float) -> Floats:
    i_minus_q = LinearOperator(q.shape, lambda x: x - q @ x, dtype=float)
    bar = progress(itertools.count(), "Solving")
    x: Floats = bicgstab(
        i_minus_q, b, guess, rtol=0, atol=residual, maxiter=ITERATIONS, callback=lambda _: next(bar)
    )[0]
    return x
