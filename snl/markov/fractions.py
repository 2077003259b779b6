"""The mean with no rounding at all."""

import math
from fractions import Fraction
from typing import Any

import numpy as np
from numpy.typing import NDArray

from snl.limits import MAX_NUMBERS
from snl.markov.chain import Chain
from snl.markov.elimination import Elimination
from snl.markov.table import Bools, Table


def mean_fraction(chain: Chain, chances: NDArray[Any], counts: Bools, start: int) -> Fraction:
    """The mean length, given each outcome's chance as a fraction. Play must be sure to finish."""
    if chain.finished[start]:
        return Fraction(0)
    playing = chain.reachable(start) & ~chain.finished
    states = np.flatnonzero(playing)
    # Each state lengthens the numbers by about as many digits as its chances have.
    digits = len(states) * math.log10(max(chance.denominator for chance in chances))
    if len(states) * digits > MAX_NUMBERS:
        raise ValueError(
            f"The fraction for {len(states):,} states is out of reach, at some {digits:,.0f} "
            "digits. Use turns.mean() instead."
        )
    numbers = np.zeros(len(chain), np.int64)
    numbers[states] = (np.arange(len(states)) - states.searchsorted(start)) % len(states)
    table = Table(numbers[chain.sources], numbers[chain.targets], chances, states)

    def sums(chosen: Bools) -> list[Fraction]:
        totals = np.full(len(states), Fraction(0))
        np.add.at(totals, table.sources[chosen], chances[chosen])
        return list(totals)

    made, wins = playing[chain.sources], chain.finished[chain.targets]
    elimination = Elimination(table.where(made & ~wins), leaks=sums(made & wins))
    mean: Fraction = elimination.substitute(sums(made & counts))[0]  # The start is number 0.
    return mean
