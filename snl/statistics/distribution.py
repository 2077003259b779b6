"""The exact distribution of a game's length."""

import math
from abc import abstractmethod

import numpy as np

from snl.markov.table import Floats, Ints
from snl.statistics.lengths import FARTHEST, Lengths
from snl.words import chance

TIE = 1e-13  # Chances closer than this, relatively, differ only by rounding.


class Distribution(Lengths):
    """Exact chances for a length. Get one from `solve`.

    If a token can be trapped, the chances add to less than 1 and the mean is infinite.

    >>> import snl
    >>> turns = snl.solve("classic", snl.Rules(finish="exact")).turns
    >>> turns.min(), turns.mode(), turns.median()
    (7, 22, 32)
    >>> f"{turns.sf(1000):.6e}"
    '2.703604e-18'
    """

    @property
    @abstractmethod
    def slowest(self) -> float:
        """A bound on the expected length still to go, at any point in a game."""

    @abstractmethod
    def unfinished(self, k: int) -> tuple[float, float]:
        """After k steps, the chances of still playing and of being trapped."""

    @abstractmethod
    def longest(self) -> float:
        """The greatest finite length, or infinity if there is no greatest."""

    @abstractmethod
    def prepare(self, last: int) -> None:
        """Get ready to give every chance up to `last`, or refuse."""

    def _falls_after(self, last: int) -> bool:
        """Whether the pmf is known to do nothing but fall after `last`."""
        return False

    def mode(self) -> float:
        if math.isinf(self.min()):
            return math.inf
        last = 127
        while True:
            self.prepare(last)
            pmf, _, sf = self.at(np.arange(last + 1))
            rest = sf[-1] - (1 - self.finishes)
            if rest < pmf.max() or self._falls_after(last):  # Nothing later can beat the best.
                return int(np.argmax(pmf >= pmf.max() * (1 - TIE)))
            last = 2 * last + 1

    def _quantile(self, q: float) -> float:
        ceiling = self.finishes
        slack = TIE * ceiling if ceiling < 1 else 0
        if q >= ceiling - slack:
            return self.longest() if q <= ceiling + slack else math.inf
        k = int(self.first_reaching(np.array([q]))[0])
        # A cdf that is exactly q, such as 1/2, may have been rounded to just below it.
        tied = self.cdf(k - 1) >= q - TIE * min(q, 1 - q) and self.pmf(k - 1) > 1e4 * TIE * q
        return k - 1 if tied else k

    def first_reaching(self, levels: Floats) -> Ints:
        """For each level, the smallest k at which the cdf is that high: all by one bisection."""
        high = 64
        while self.cdf(high) < levels.max():
            high *= 2
            if high > FARTHEST:
                raise ValueError(f"That is beyond {FARTHEST:.2g} {self.unit}. Try a lower q.")
        short = np.zeros(len(levels), np.int64)
        while high := high // 2:
            short += high * (self.at(short + high)[1] < levels)
        return np.where(levels <= self.cdf(0), 0, short + 1)

    def summary(self) -> dict[str, str]:
        ends = {"Chance of finishing": chance(self.finishes)} if self.finishes < 1 else {}
        return ends | super().summary()

    def title(self) -> str:
        return f"Exact {self.unit}" + (f", {self.label}" if self.label else "")
