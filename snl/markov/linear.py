"""Solving x = b + Qx, which is (I − Q)x = b, where Q holds the chances of stepping between states.

Ordinarily, I − Q is factorised as LU. Three kinds of game need something else:

- In a very long one, LU loses about as many digits as the mean has. `elimination.py` loses none.
- In an astronomically long one, a chance too small for a float can be tried so often that it
  decides the answer. The same elimination is then done in decimals, whose exponents are vast.
- In a large and tangled one, the factors fill in. `krylov.py` iterates instead.
"""

from contextlib import suppress
from decimal import localcontext
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csc_array
from scipy.sparse.linalg import splu

from snl.limits import MAX_MATRIX, MAX_OPERATIONS
from snl.markov.elimination import VAST, DenseElimination, Elimination, decimals
from snl.markov.krylov import Krylov
from snl.markov.table import Bools, Floats, Table

TRUSTED_STEPS = 1e5  # In a game no longer than this, LU is good to about 1e-11.
FLOAT_STEPS = 1e100  # In one no longer than this, underflow moves no answer by 1e-190.
SMALL = 1_200  # states; so few are quick to factorise even if they fill in completely
TANGLED = 1_700  # multiplications for each outcome, beyond which iterating is quicker
TOO_HARD = (
    "Solving this game is out of reach: it is very long, and its states are many and closely "
    "linked. Use fewer states, or fewer long jumps."
)


class LU:
    """SuperLU's factors of I − Q. States go last to first, so that the work can be foreseen."""

    def __init__(self, table: Table, diagonal: Floats) -> None:
        size, own = table.states, np.arange(table.states)
        rows, columns = (size - 1 - np.append(own, ends) for ends in (table.sources, table.targets))
        i_minus_q = csc_array((np.append(diagonal, -table.chances), (rows, columns)), (size, size))
        self._lu = splu(i_minus_q, "NATURAL", diag_pivot_thresh=0, options={"SymmetricMode": True})

    def solve(self, b: Floats, transposed: bool) -> Floats:
        x: Floats = self._lu.solve(b[::-1], "T" if transposed else "N")[::-1]
        return x


class System:
    """x = b + Qx, where Q has the `kept` outcomes, and state i stops with chance `leaks[i]`."""

    def __init__(self, table: Table, kept: Bools, leaks: Floats) -> None:
        # The diagonal of I − Q is 1 less the chance of staying. As a sum, it keeps its digits.
        self._table = table.where(kept & (table.sources != table.targets))
        self._leaks, self._diagonal = leaks, leaks + self._table.expected(1)
        self._work = self._table.operations() if table.states > SMALL else 0
        # Beyond a full matrix, elimination runs in Python. If that is too slow, 1e-9 has to do.
        self._can_eliminate = table.states <= MAX_MATRIX or 10 * self._work <= MAX_OPERATIONS
        self._has_every_chance = table.chances.all()  # A fraction may have become the float 0.
        self._krylov = None
        if self._work > TANGLED * len(table.targets):
            self._krylov = Krylov(self._table, self._diagonal, 1e4 if self._can_eliminate else 1e6)

    def totals(self, b: Floats) -> Floats:
        """(I − Q)⁻¹b: from each state, the expected total of `b` over the states visited."""
        return _floats(self.solve(b))

    def visits(self, start: Floats) -> Floats:
        """start·(I − Q)⁻¹: the expected number of visits to each state."""
        return _floats(self.solve(start, transposed=True))

    def solve(self, b: Floats, transposed: bool = False) -> NDArray[Any]:
        """Either of those: as floats, or as decimals where floats would underflow or overflow."""
        with np.errstate(all="ignore"), localcontext(VAST):
            x = self._krylov.solve(b, transposed) if self._krylov and b.ndim == 1 else None
            if x is None and self._factors:
                x, self._krylov = self._factors.solve(b, transposed), None
            if x is None or not np.isfinite(x).all():
                x = self._decimal_factors.solve(decimals(b), transposed)
        return x

    @cached_property
    def _factors(self) -> LU | DenseElimination | Elimination | None:
        """In floats, if those can be trusted."""
        table, trusted = self._table, TRUSTED_STEPS * (1 if self._can_eliminate else 20)
        if self._diagonal.min() < 1 / FLOAT_STEPS:  # To leave one state alone takes that long.
            return None
        if self._work <= MAX_OPERATIONS:
            with suppress(RuntimeError):  # Rounding spoilt a pivot.
                lu = LU(table, self._diagonal)
                steps = lu.solve(self._diagonal, transposed=False)
                if steps.min() > 0 and steps.max() < trusted:
                    return lu
        if not self._can_eliminate:
            raise ValueError(TOO_HARD)
        with suppress(ZeroDivisionError, np.linalg.LinAlgError):  # A pivot underflowed.
            gth = (
                DenseElimination(table.matrix(table.chances).toarray(), self._leaks)
                if table.states <= MAX_MATRIX
                else Elimination(table, self._leaks, core=SMALL)
            )
            if gth.solve(np.ones(table.states), transposed=False).max() < FLOAT_STEPS:
                return gth
        return None

    @cached_property
    def _decimal_factors(self) -> Elimination:
        table = self._table
        if not self._has_every_chance:
            raise ValueError(
                "This game may hang on a chance that is too small for a float. Keep every chance "
                "above 1e-300, or use mean_fraction()."
            )
        if 1_000 * table.operations() > MAX_OPERATIONS:  # Decimals are about that much slower.
            raise ValueError(TOO_HARD)
        return Elimination(table._replace(chances=decimals(table.chances)), decimals(self._leaks))


def _floats(x: NDArray[Any]) -> Floats:
    if not np.isfinite(x := x.astype(float)).all():
        raise ValueError("This answer is too large for a float. For a mean, try mean_fraction().")
    return x
