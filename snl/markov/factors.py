"""Ordinary LU factors of I − Q from LAPACK or SuperLU, and what they would cost."""

import numpy as np
from scipy.linalg.lapack import dgetrf, dgetrs
from scipy.sparse import csc_array
from scipy.sparse.linalg import splu

from snl.markov.table import Floats, Ints, Table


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


def operations(table: Table) -> int:
    """Estimate the multiplications in an LU factorisation, from the envelope of the matrix."""
    rows, columns = table.positions[table.sources], table.positions[table.targets]
    return int(_passing(rows, columns, table.states) @ _passing(columns, rows, table.states))


def _passing(lows: Ints, highs: Ints, size: int) -> Ints:
    """For each position k, how many positions below it are paired with one at k or above."""
    furthest = np.arange(size)
    np.maximum.at(furthest, lows, highs)
    passing: Ints = np.arange(1, size + 1) - np.bincount(furthest, minlength=size).cumsum()
    return passing
