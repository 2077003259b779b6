"""Gaussian elimination that never subtracts, after Grassmann, Taksar and Heyman (GTH).

An ordinary pivot is 1 minus the chance of coming back, which loses about as many digits as the
longest expected game has. Here a pivot is the *sum* of all the ways out of a state, so each answer
is accurate however long the game. Given fractions, the same elimination is exact. Given
decimals, it keeps chances that would underflow a float.
"""

from decimal import MAX_EMAX, MIN_EMIN, Context, Decimal
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.linalg import solve_triangular

from snl.markov.table import Floats, Table
from snl.progress import progress

VAST = Context(prec=28, Emin=MIN_EMIN, Emax=MAX_EMAX)
decimals = np.vectorize(Decimal, [object])


class Elimination:
    """x = b + Qx, with states removed from the last to the first.

    `leaks[i]` is the chance of stopping in state i. The first `core` states, which are where the
    rows fill in, are left to a `DenseElimination` in floats.
    """

    def __init__(self, table: Table, leaks: NDArray[Any], core: int = 0) -> None:
        self._sparse = range(core, table.states)
        rows = self._rows = [dict[int, Any]() for _ in leaks]  # rows[i][j] is the chance of i → j
        columns = self._columns = [dict[int, Any]() for _ in leaks]
        pivots = self._pivots = leaks.tolist()  # Each grows from a leak into a pivot.
        sources = [set[int]() for _ in leaks]
        outcomes = table.sources.tolist(), table.targets.tolist(), table.chances.tolist()
        for i, j, chance in zip(*outcomes, strict=True):
            if i != j:
                rows[i][j] = rows[i][j] + chance if j in rows[i] else chance
                sources[j].add(i)
        for k in progress(reversed(self._sparse), "Solving", len(self._sparse)):
            row, leak = rows[k], pivots[k]
            pivots[k] = leak + sum(row.values())
            # Whoever could step to k now steps straight on to wherever k leads.
            for i in sorted(i for i in sources[k] if i < k):
                target = rows[i]
                columns[k][i] = target.pop(k)
                share = columns[k][i] / pivots[k]
                if leak:
                    pivots[i] += share * leak
                for j, onward in row.items():
                    if j in target:
                        target[j] += share * onward
                    elif j != i:
                        target[j] = share * onward
                        sources[j].add(i)
            sources[k].clear()
        dense = np.zeros((core, core))
        for i, row in enumerate(rows[:core]):
            dense[i, list(row)] = list(row.values())
        self._core = DenseElimination(dense, np.array(pivots[:core], float))

    def solve(self, b: Any, transposed: bool = False, first: int | None = None) -> Any:
        """Solve x = b + Qx, or x = b + xQ if `transposed`: for all states, or the `first` few."""
        rows, columns = (self._columns, self._rows) if transposed else (self._rows, self._columns)
        x, core = list(b), self._sparse.start
        for k in reversed(self._sparse):
            x[k] = x[k] / self._pivots[k]
            for i, chance in columns[k].items():
                x[i] = x[i] + chance * x[k]
        if core:
            x[:core] = self._core.solve(np.array(x[:core]), transposed)
        for k in self._sparse[:first]:
            x[k] = x[k] + sum(chance * x[j] for j, chance in rows[k].items()) / self._pivots[k]
        return np.array(x[:first])


class DenseElimination:
    """The same elimination on a matrix of floats: far quicker, where there is room for one."""

    def __init__(self, chances: Floats, leaks: Floats) -> None:
        self._pivots = leaks.copy()
        for k in progress(reversed(range(len(chances))), "Solving", len(chances)):
            row, leak = chances[k, :k], self._pivots[k]
            self._pivots[k] = leak + row.sum()
            above, onward = np.flatnonzero(chances[:k, k]), np.flatnonzero(row)
            shares = chances[above, k] / self._pivots[k]
            self._pivots[above] += shares * leak
            if 5 * len(onward) < k:
                chances[np.ix_(above, onward)] += np.outer(shares, row[onward])
            else:
                chances[above, :k] += np.outer(shares, row)
        # The two triangular factors. Solving with them subtracts only negatives, which is adding.
        self._factors = np.negative(chances, out=chances)
        np.fill_diagonal(self._factors, self._pivots)

    def solve(self, b: Floats, transposed: bool) -> Floats:
        factors = self._factors.T if transposed else self._factors
        scaled = (solve_triangular(factors, b, check_finite=False).T * self._pivots).T
        x: Floats = solve_triangular(factors, scaled, lower=True, check_finite=False)
        return x
