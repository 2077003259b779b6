"""Slips that play the right game and record the wrong lengths: by a limit, or from a race."""

import math
from collections.abc import Iterable, Iterator
from functools import partial

import numpy as np

from snl.diagnosing.slips import Slip
from snl.markov.table import Floats, Ints
from snl.solving.races import race
from snl.statistics.distribution import Distribution

MAX_LIMIT = 100_000


def of_races() -> Iterator[Slip]:
    hint = "A winner is the quickest of several. Play one token at a time."
    for players in (2, 3, 4):
        words = f"the lengths are the winners', in races of {players}"
        yield Slip("race", words, hint, record=partial(_winner, players))


def of_limits(left_out: Iterable[int], capped: Iterable[int], unit: str) -> Iterator[Slip]:
    hint = "Play every game to its end: the few long ones count for much of the mean."
    for limit in left_out:
        words = f"games of over {limit:,} {unit} are left out"
        yield Slip("limit", words, hint, record=partial(_Limited, limit, False))
    for limit in capped:
        words = f"lengths are capped at {limit:,} {unit}"
        yield Slip("limit", words, hint, record=partial(_Limited, limit, True))


def round_limits(mean: float) -> list[int]:
    """The limits that people choose, of those that would touch some games but not nearly all."""
    if math.isinf(mean):
        return [100, 1_000, 10_000]
    usual = [digit * 10**power for power in range(1, 5) for digit in (1, 2, 5)]
    return [limit for limit in usual if mean / 2 < limit < 12 * mean]


def _winner(players: int, length: Distribution) -> Distribution:
    return race(*[length] * players).rounds


class _Limited(Distribution):
    """A length that is truncated at a limit, or if `capped`, censored there."""

    label = ""
    finishes = 1.0

    def __init__(self, limit: int, capped: bool, length: Distribution) -> None:
        if limit > MAX_LIMIT or not length.cdf(limit):
            raise ValueError("Nobody would stop games there.")
        self.unit, self._ks = length.unit, np.arange(limit + 1)
        pmf = length.pmf(self._ks)
        pmf[limit] += capped * length.sf(limit)
        self._pmf: Floats = pmf / pmf.sum()

    def mean(self) -> float:
        return float(self._ks @ self._pmf)

    def var(self) -> float:
        return float((self._ks - self.mean()) ** 2 @ self._pmf)

    def min(self) -> float:
        return int(np.flatnonzero(self._pmf)[0])

    def longest(self) -> float:
        return int(np.flatnonzero(self._pmf)[-1])

    def prepare(self, last: int) -> None:
        """Every chance is known already."""

    def at(self, ks: Ints) -> tuple[Floats, Floats, Floats]:
        pmf, ks = np.append(self._pmf, [0, 0]), np.minimum(ks, len(self._pmf))
        return pmf[ks], pmf.cumsum()[ks], pmf[::-1].cumsum()[::-1][ks + 1]
