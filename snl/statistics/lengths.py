"""The one vocabulary for game lengths, exact or sampled."""

import math
from abc import ABC, abstractmethod
from numbers import Real
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from snl.engine.arguments import real
from snl.engine.rules import Rules
from snl.markov.table import Floats, Ints
from snl.words import answer, html_table

UNITS = ("turns", "rolls")
FARTHEST = 2**62


class Lengths(ABC):
    """A law on the whole numbers, in turns or rolls, or in jumps taken."""

    unit: str
    label: str  # what these are lengths of, for titles and legends
    rules: Rules | None = None  # if they are those of one token, solved on a board

    @property
    def finishes(self) -> float:
        """The chance that the length is finite."""
        return 1.0

    @abstractmethod
    def mean(self) -> float:
        """The average length."""

    @abstractmethod
    def var(self) -> float:
        """The variance."""

    @abstractmethod
    def mode(self) -> float:
        """The likeliest length; the lowest, if several tie."""

    @abstractmethod
    def min(self) -> float:
        """The least length."""

    @abstractmethod
    def _quantile(self, q: float) -> float: ...

    @abstractmethod
    def at(self, ks: Ints) -> tuple[Floats, Floats, Floats]:
        """The pmf, cdf and sf at whole numbers from 0 up."""

    def std(self) -> float:
        """The standard deviation."""
        return math.sqrt(self.var())

    def median(self) -> float:
        """The least length by which half of the games are over."""
        return self.quantile(0.5)

    def quantile(self, q: float) -> float:
        """The smallest k with cdf(k) >= q, as an int; infinite if there is none."""
        if not 0 <= real(q, "q", "one number from 0 to 1") <= 1:
            raise ValueError(f"q must be from 0 to 1 (0.9 for 90%), not {q}.")
        return self._quantile(float(q)) if q else self.min()

    def pmf(self, k: ArrayLike) -> Any:
        """P(length = k), for a number or an array."""
        return self._look_up(k, 0)

    def cdf(self, k: ArrayLike) -> Any:
        """P(length <= k), for a number or an array."""
        return self._look_up(k, 1)

    def sf(self, k: ArrayLike) -> Any:
        """P(length > k), for a number or an array."""
        return self._look_up(k, 2)

    def _look_up(self, k: ArrayLike, which: int) -> Any:
        asked = np.asarray(k)
        if asked.dtype.kind == "O" and all(isinstance(each, Real) for each in asked.flat):
            asked = asked.astype(float)
        if asked.dtype.kind not in "iuf":
            raise TypeError(f"k must be a number or an array of numbers, not {k!r}.")
        if np.isnan(asked).any():
            raise ValueError("k must be a number, not nan.")
        beyond = asked.astype(float) > FARTHEST
        ks = np.where((asked > 0) & ~beyond, asked, 0).astype(np.int64) + beyond * FARTHEST
        found = self.at(ks.ravel())
        if found[0][beyond.ravel()].any():
            raise ValueError(f"k may be at most {FARTHEST:.2g} for a game this long.")
        chances = found[which].reshape(asked.shape)
        if which == 0:
            chances = np.where(ks == asked, chances, 0.0)
        chances = np.where(asked < 0, float(which == 2), chances)  # A count can be 0, but no less.
        return float(chances) if asked.ndim == 0 else chances

    def summary(self) -> dict[str, str]:
        least, half, most = "Shortest", "Half are over by", "9 in 10 are over by"
        if self.unit not in UNITS:  # a count of snakes or ladders
            least, half, most = "Fewest", "Half take at most", "9 in 10 take at most"
        return {
            "Mean": answer(self.mean),
            "Standard deviation": answer(self.std),
            least: answer(self.min),
            "Most common": answer(self.mode),
            half: answer(self.median),
            most: answer(lambda: self.quantile(0.9)),
        }

    @abstractmethod
    def title(self) -> str: ...

    def _repr_html_(self) -> str:
        return html_table(self.title(), self.summary())

    def __repr__(self) -> str:
        return f"<{self.title()}: mean {answer(self.mean)}, standard deviation {answer(self.std)}>"


def binned(lengths: Lengths, edges: Ints) -> Floats:
    """The shares up to the first edge, above each edge up to the next, and above the last."""
    below = np.concatenate([[0], lengths.cdf(edges), [1]])
    above = np.concatenate([[1], lengths.sf(edges), [0]])
    # The difference of the smaller two keeps its digits, far into either tail.
    shares: Floats = np.where(below[1:] < above[:-1], np.diff(below), -np.diff(above)).clip(0)
    return shares
