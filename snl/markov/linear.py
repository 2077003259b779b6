"""Solving x = b + Qx accurately, where Q holds the chances of stepping between states.

A plain solve loses about as many digits as the longest expected game has, because each pivot is
1 minus something close to 1. So it is trusted only when games are short. Otherwise we eliminate
as Grassmann, Taksar and Heyman do: a pivot is the *sum* of all the ways out of a state, nothing
is ever subtracted, and each answer is accurate however long the game. The same elimination,
given fractions, gives exact answers.
"""

from collections.abc import Sequence
from contextlib import suppress
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.linalg import solve_triangular
from scipy.sparse import csc_array
from scipy.sparse.linalg import splu

from snl.progress import progress

Floats = NDArray[np.float64]
Ints = NDArray[np.int64]
Bools = NDArray[np.bool_]

TRUSTED_STEPS = 1e5  # A plain solve is then good to about 1e-11.
MAX_DENSE = 3_100  # states; such a matrix takes 77 MB
CORE = 1_200  # states; enough for the squares of any board of 1,000
# Work is counted in rough microseconds, and never by the clock: a refusal must not depend on luck.
MAX_WORK = 4e6


class Elimination:
    """The equations, with states removed from the last to the first and no subtraction.

    `rows[i]` maps each other state to the chance of stepping there from i, and `leaks[i]` is the
    chance of stopping. Both are used up. `cost` is the work of one multiplication. The first
    `core` states, which are where the rows fill in, are left to a `DenseElimination`.
    """

    def __init__(
        self, rows: list[dict[int, Any]], leaks: list[Any], cost: float = 0.15, core: int = 0
    ) -> None:
        self.rows, self._sparse = rows, range(core, len(rows))
        self.columns: list[dict[int, Any]] = [{} for _ in rows]
        self.pivots = leaks
        sources: list[set[int]] = [set() for _ in rows]
        for i, row in enumerate(rows):
            for j in row:
                sources[j].add(i)
        self.work = 0.0
        for k in progress(reversed(self._sparse), "Solving", len(self._sparse)):
            row, leak = rows[k], leaks[k]
            pivot = self.pivots[k] = leak + sum(row.values())
            above = sorted(i for i in sources[k] if i < k)
            sources[k].clear()
            self.work += cost * len(above) * (len(row) + 1)
            check_work(self.work, pivot)
            for i in above:
                target = rows[i]
                self.columns[k][i] = chance = target.pop(k)
                share = chance / pivot
                if leak:
                    leaks[i] += share * leak
                for j, onward in row.items():
                    if j in target:
                        target[j] += share * onward
                    elif j != i:
                        target[j] = share * onward
                        sources[j].add(i)
        dense = np.zeros((core, core))
        for i, row in enumerate(rows[:core]):
            dense[i, list(row)] = list(row.values())
        self._core = DenseElimination(dense, np.array(leaks[:core], float))
        self.work += self._core.work
        # What a solve has to go through, in entries as quick as those of the compiled solvers.
        self.entries = core**2 + 100 * sum(len(part) + 2 for part in (*rows[core:], *self.columns))

    def sweep_down(self, b: Sequence[Any], transposed: bool = False) -> list[Any]:
        """Carry `b` through the elimination. With no core, that already solves for state 0."""
        x = list(b)
        for k in reversed(self._sparse):
            x[k] = x[k] / self.pivots[k]
            for i, chance in (self.rows if transposed else self.columns)[k].items():
                x[i] = x[i] + chance * x[k]
        return x

    def solve(self, b: Floats, transposed: bool) -> Floats:
        """Solve x = b + Qx, or x = b + xQ if `transposed`."""
        x = self.sweep_down(list(b), transposed)
        core = slice(self._sparse.start)
        x[core] = self._core.solve(np.array(x[core]), transposed)
        for k in self._sparse:
            known = (self.columns if transposed else self.rows)[k]
            x[k] = x[k] + sum(chance * x[j] for j, chance in known.items()) / self.pivots[k]
        return np.array(x)


class DenseElimination:
    """The same elimination on a matrix of floats: far quicker, where there is room for one."""

    def __init__(self, chances: Floats, leaks: Floats) -> None:
        self.work, self._pivots = chances.size / 100, leaks.copy()
        for k in progress(reversed(range(len(chances))), "Solving", len(chances)):
            row, leak = chances[k, :k], self._pivots[k]
            pivot = self._pivots[k] = leak + row.sum()
            above, onward = np.flatnonzero(chances[:k, k]), np.flatnonzero(row)
            self.work += 20 + len(above) * min(len(onward) / 60, k / 300)
            check_work(self.work, pivot)
            shares = chances[above, k] / pivot
            self._pivots[above] += shares * leak
            if 5 * len(onward) < k:
                chances[np.ix_(above, onward)] += np.outer(shares, row[onward])
            else:
                chances[above, :k] += np.outer(shares, row)
        # The two triangular factors. Solving with them subtracts only negatives, which is adding.
        self._factors = np.negative(chances, out=chances)
        np.fill_diagonal(self._factors, self._pivots)
        self.entries = chances.size

    def solve(self, b: Floats, transposed: bool) -> Floats:
        factors = self._factors.T if transposed else self._factors
        down = solve_triangular(factors, b, check_finite=False)
        x: Floats = solve_triangular(
            factors, (down.T * self._pivots).T, lower=True, check_finite=False
        )
        return x


class PlainElimination:
    """SuperLU's factors. It takes the states in the same order, so its work can be foreseen."""

    work = 0.0

    def __init__(self, targets: Ints, chances: Floats, pivots: Floats) -> None:
        size, width = targets.shape
        entries = np.hstack([-chances, pivots[:, None]])[::-1].ravel()
        where = size - 1 - np.hstack([targets, np.arange(size)[:, None]])[::-1].ravel()
        starts = np.arange(0, entries.size + 1, width + 1, dtype=np.int32)
        transpose = csc_array((entries, where.astype(np.int32), starts), shape=(size, size))
        transpose.eliminate_zeros()
        self._lu = splu(transpose, "NATURAL", diag_pivot_thresh=0, options={"SymmetricMode": True})
        self.entries: int = self._lu.nnz

    def solve(self, b: Floats, transposed: bool) -> Floats:
        x: Floats = self._lu.solve(b[::-1], "N" if transposed else "T")[::-1]
        return x


class System:
    """x = b + Qx, where state i steps to `targets[i, f]` with `chances[i, f]`, or else stops."""

    solver: PlainElimination | DenseElimination | Elimination

    def __init__(self, targets: Ints, chances: Floats, leaks: Floats) -> None:
        chances = np.where(targets == np.arange(len(targets))[:, None], 0.0, chances)
        pivots = leaks + chances.sum(axis=1)
        with suppress(RuntimeError):  # A pivot was rounded to zero.
            self.solver = PlainElimination(targets, chances, pivots)
            steps = self.solver.solve(pivots, False)  # Staying put is no step, and costs no digits.
            if steps.min() > 0 and steps.max() < TRUSTED_STEPS:
                return
        if len(targets) <= MAX_DENSE:
            self.solver = DenseElimination(dense_rows(targets, chances), leaks)
        else:
            self.solver = Elimination(sparse_rows(targets, chances), leaks.tolist(), core=CORE)

    def totals(self, b: Floats) -> Floats:
        """(I − Q)⁻¹b: from each state, the expected total of `b` over the states visited."""
        return self._solve(b, transposed=False)

    def visits(self, start: Floats) -> Floats:
        """start·(I − Q)⁻¹: the expected number of visits to each state."""
        return self._solve(start, transposed=True)

    def _solve(self, b: Floats, transposed: bool) -> Floats:
        with np.errstate(over="ignore", invalid="ignore"):
            x = self.solver.solve(b, transposed)
        if not np.isfinite(x).all():
            raise ValueError("This answer is too large for a float. Try mean_fraction().")
        return x


def dense_rows(targets: Ints, chances: Floats) -> Floats:
    """The chance of stepping from each state (rows) to each state (columns)."""
    size = len(targets)
    cells = targets + size * np.arange(size)[:, None]
    summed = np.bincount(cells.ravel(), chances.ravel(), size**2)
    return summed.astype(float, copy=False).reshape(size, size)


def sparse_rows(targets: Ints, chances: NDArray[Any]) -> list[dict[int, Any]]:
    """For each state, {another state: the chance of stepping there}."""
    rows: list[dict[int, Any]] = [{} for _ in targets]
    for i, row in enumerate(rows):
        for j, chance in zip(targets[i].tolist(), chances[i].tolist(), strict=True):
            if chance and j != i:
                row[j] = row[j] + chance if j in row else chance
    return rows


def check_work(work: float, pivot: object = None) -> None:
    """Refuse an elimination that is taking too long, or whose chances have underflowed."""
    if work > MAX_WORK:
        raise ValueError(
            "Solving this board to full accuracy is out of reach. "
            "Use fewer squares, or fewer long snakes."
        )
    if isinstance(pivot, float) and pivot < 1e-300:
        raise ValueError("This game is too long for a float to hold. Try mean_fraction().")
