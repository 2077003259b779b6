"""A table of outcomes: from which state, to which state, and with what chance."""

from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

Floats = NDArray[np.float64]
Ints = NDArray[np.int64]
Bools = NDArray[np.bool_]


class Table(NamedTuple):
    """Outcome k leads from state `sources[k]` to `targets[k]` with `chances[k]`. Sources ascend."""

    sources: Ints
    targets: Ints
    chances: NDArray[Any]  # floats, or objects such as fractions
    positions: Ints  # for each state, roughly how far along the game it lies

    @property
    def states(self) -> int:
        return len(self.positions)

    @property
    def bounds(self) -> Ints:
        """The outcomes of state i run from `bounds[i]` up to `bounds[i + 1]`."""
        return self.sources.searchsorted(np.arange(self.states + 1))

    def where(self, kept: Bools | Ints) -> Self:
        """The same states, with only some of the outcomes."""
        return type(self)(
            self.sources[kept], self.targets[kept], self.chances[kept], self.positions
        )

    def expected(self, gains: Floats | Bools | float) -> NDArray[Any]:
        """For each state, the mean of a gain over its next outcome."""
        means = np.zeros(self.states, self.chances.dtype)
        np.add.at(means, self.sources, self.chances * gains)
        return means

    def matrix(self, weights: Floats | Bools) -> csr_array:
        """A sparse matrix in which entry (i, j) is the total weight of the outcomes from i to j."""
        layout = weights.astype(float), self.targets.astype(np.int32), self.bounds.astype(np.int32)
        matrix = csr_array(layout, shape=(self.states, self.states))
        matrix.sum_duplicates()
        return matrix

    def graph(self) -> csr_array:
        """The matrix with an entry wherever some outcome leads from i to j."""
        return self.matrix(np.ones(len(self.targets)))

    def operations(self) -> int:
        """Estimate the multiplications in an LU factorisation, from the envelope of the matrix."""
        rows, columns = self.positions[self.sources], self.positions[self.targets]
        return int(_passing(rows, columns, self.states) @ _passing(columns, rows, self.states))


def _passing(lows: Ints, highs: Ints, size: int) -> Ints:
    """For each position k, how many positions below it are paired with one at k or above."""
    furthest = np.arange(size)
    np.maximum.at(furthest, lows, highs)
    passing: Ints = np.arange(1, size + 1) - np.bincount(furthest, minlength=size).cumsum()
    return passing
