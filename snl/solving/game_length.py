"""The length of one token's game."""

import math
from dataclasses import dataclass, field, fields
from functools import cached_property
from typing import Any

import numpy as np

from snl.engine.board import Board
from snl.engine.rules import Rules
from snl.markov.linear import Floats, Ints
from snl.solving import paths
from snl.solving.chain import Chain
from snl.solving.propagation import Steps, Walk
from snl.statistics.distribution import Distribution


@dataclass(frozen=True, repr=False)
class TokenLength(Distribution):
    """How long one token takes to finish from the state `_start`."""

    _board: Board
    _rules: Rules
    unit: str
    _start: int
    _steps: Steps = field(compare=False)
    _sharers: int = field(default=1, compare=False)

    def __reduce__(self) -> tuple[Any, ...]:
        return TokenLength, tuple(getattr(self, each.name) for each in fields(self))

    @property
    def _chain(self) -> Chain:
        return self._steps.chain

    @property
    def label(self) -> str:  # type: ignore[override]
        return self._board.name

    @cached_property
    def _walk(self) -> Walk:
        return Walk(self._steps, self._start, self._sharers)

    @property
    def _finishes(self) -> float:
        return float(self._chain.finishing[self._start])

    def mean(self) -> float:
        return math.inf if self._chain.at_risk[self._start] else self._walk.mean

    def var(self) -> float:
        return self._chain.variance(self.unit, self._start)

    def min(self) -> float:
        return self._steps.shortest.length(self._start)

    def _max(self) -> float:
        return paths.longest(self._chain, self.unit, self._start)

    def _prepare(self, last: int) -> None:
        self._walk.extend(last)

    def _falls_after(self, last: int) -> bool:
        return self._walk.falls_from <= last + 1

    def _at(self, ks: Ints) -> tuple[Floats, Floats, Floats]:
        pmf, cdf, playing, doomed = self._walk.at(ks)
        sf = playing + doomed
        # The smaller of the two is known to more digits, and the larger is then 1 minus it.
        return pmf, np.where(sf < cdf, 1 - sf, cdf), np.where(sf < cdf, sf, 1 - cdf)
