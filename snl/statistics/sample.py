"""Lengths of games that were played, by the simulator or by a class."""

import math
import re
from collections.abc import Iterable, Mapping
from fractions import Fraction
from functools import cached_property
from numbers import Real
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray
from scipy.special import stdtrit

from snl.display import figure
from snl.engine.values import counted, listed, one_of
from snl.markov.linear import Floats, Ints
from snl.statistics.lengths import FARTHEST, UNITS, Lengths

if TYPE_CHECKING:
    import pandas as pd

Whole = NDArray[np.integer[Any]]


class Sample(Lengths):
    """Game lengths, from a list, an array, a Series or pasted text.

    It answers the same questions as a `Distribution`, and says how far to trust its mean.

    >>> sample = Sample([12, 40, 25, 19, 64, 25])
    >>> sample.median(), sample.cdf(30), round(sample.sem(), 2)
    (25, 0.6666666666666666, 7.63)
    """

    label = ""
    _values: Whole | None

    def __init__(self, values: Iterable[Any], *, unit: str = "turns") -> None:
        one_of(unit, "unit", UNITS)
        self.__setstate__({"unit": unit, "_values": _whole_numbers(values)})

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        if self._values is not None:
            self._values.flags.writeable = False

    def __setattr__(self, name: str, value: object) -> None:
        raise AttributeError(f"A Sample is frozen, so its {name} cannot change. Make a new one.")

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Sample) and self._identity() == other._identity()

    def __hash__(self) -> int:
        return hash(self._identity())

    def _identity(self) -> tuple[object, ...]:
        return self.unit, self._table[0].tobytes(), self._table[1].tobytes()

    def __len__(self) -> int:
        return int(self._table[1].sum()) if self._values is None else len(self._values)

    @property
    def values(self) -> Whole:
        """Each game's length, in the order given. The array is read-only."""
        if self._values is None:
            raise ValueError("A tally keeps no single games. Use counts(), or simulate() instead.")
        return self._values

    @cached_property
    def _table(self) -> tuple[Ints, Ints]:
        """The lengths that occur, in order, and how often each does."""
        values, top = self.values, int(self.values.max())
        if top > 100_000:
            lengths, counts = np.unique(values, return_counts=True)
            return lengths.astype(np.int64), counts
        parts = np.array_split(values, len(values) // 2**20 + 1)  # bincount copies what it counts.
        counts = np.sum([np.bincount(part, minlength=top + 1) for part in parts], axis=0)
        return np.flatnonzero(counts), counts[counts > 0]

    def counts(self) -> "pd.Series":
        """How many games had each length that occurred."""
        import pandas as pd

        return pd.Series(
            self._table[1], pd.Index(self._table[0], name=self.unit), name="games"
        ).copy()

    def _sum_of_powers(self, power: int) -> int:
        pairs = zip(self._table[0].tolist(), self._table[1].tolist(), strict=True)
        return int(sum(length**power * count for length, count in pairs))

    def mean(self) -> float:
        return self._sum_of_powers(1) / len(self)

    def var(self) -> float:
        """The sample variance, which divides by one less than the number of games."""
        n = len(self)
        spread = n * self._sum_of_powers(2) - self._sum_of_powers(1) ** 2
        return spread / (n * (n - 1)) if n > 1 else math.nan

    def sem(self) -> float:
        """The standard error of the mean."""
        return math.sqrt(self.var() / len(self))

    def mean_interval(self, confidence: float = 0.95) -> tuple[float, float]:
        """Student's t interval for the true mean."""
        reach = float(stdtrit(len(self) - 1, (1 + checked_confidence(confidence)) / 2)) * self.sem()
        return self.mean() - reach, self.mean() + reach

    def mode(self) -> int:
        return int(self._table[0][self._table[1].argmax()])

    def min(self) -> int:
        return int(self._table[0][0])

    def _quantile(self, q: float) -> int:
        lengths, counts = self._table
        return int(lengths[np.searchsorted(counts.cumsum() / len(self), q)])

    def _at(self, ks: Ints) -> tuple[Floats, Floats, Floats]:
        lengths, counts = self._table
        over = np.append(0, counts.cumsum())
        before, by = (over[np.searchsorted(lengths, ks, side)] for side in ("left", "right"))
        return (by - before) / len(self), by / len(self), (len(self) - by) / len(self)

    def _summary(self) -> dict[str, str]:
        rows = super()._summary() | {"Longest": figure(self.quantile(1))}
        if len(self) == 1:
            return rows
        interval = " to ".join(map(figure, self.mean_interval()))
        return {"Mean": rows["Mean"], "95% interval for the mean": interval} | rows

    def _title(self) -> str:
        games = f"{self.unit.capitalize()} in {counted(len(self), 'game')}"
        return games + (f", {self.label}" if self.label else "")


def sample_of(played: Whole | tuple[Ints, Ints], unit: str, label: str) -> Sample:
    """A Sample of our own games, or of their (lengths, counts), with no copy and no checks."""
    kept = {"_values": None, "_table": played} if isinstance(played, tuple) else {"_values": played}
    sample = Sample.__new__(Sample)
    sample.__setstate__({"unit": unit, "label": label, **kept})
    return sample


def checked_confidence(confidence: float) -> float:
    if not isinstance(confidence, Real):
        raise TypeError(f"confidence must be a number, such as 0.95, not {confidence!r}.")
    if not 0 < confidence < 1:
        raise ValueError(f"confidence must be between 0 and 1, such as 0.95, not {confidence}.")
    return float(confidence)


def _whole_numbers(values: Iterable[Any]) -> Ints:
    if isinstance(values, str):
        values = re.split(r"\s*[,;]\s*|\s+", re.sub(r"^\s+|[\s,;]+$", "", values)) if values else []
    if isinstance(values, Mapping | bytes) or not isinstance(values, Iterable):
        raise TypeError(f"A Sample takes a list, array or Series of lengths, not {values!r}.")
    given = (
        np.asanyarray(values) if hasattr(values, "ndim") else np.array([*values, None], object)[:-1]
    )
    if given.ndim != 1:
        raise ValueError(f"Lengths must be one list or column, not a table of shape {given.shape}.")
    if not len(given):
        raise ValueError("A Sample needs the length of at least one game.")
    numbers = type(given) is np.ndarray and given.dtype.kind in "iuf"
    if numbers and ((given >= 1) & (given <= FARTHEST) & (given == np.floor(given))).all():
        return given.astype(np.int64)
    read = [_length(value) for value in given.tolist()]
    faults = [f"game {n} {found}" for n, found in enumerate(read, 1) if isinstance(found, str)]
    if faults:
        shown = (
            faults if len(faults) <= 10 else [*faults[:9], f"{len(faults) - 9:,} more are wrong"]
        )
        raise ValueError(
            f"Lengths are whole numbers from 1 up, but {listed(shown)}. Mend or remove."
        )
    return np.array(read, np.int64)


def _length(value: object) -> int | str:
    """The length, or what is wrong with it."""
    if type(value) is int and 1 <= value <= FARTHEST:
        return value
    text = str(value).strip()
    if text.lower() in ("", "none", "nan", "<na>"):
        return "is blank"
    if re.fullmatch(r"\d{1,18}(\.0*)?", text) and Fraction(text):
        return int(Fraction(text))
    return f"is {text!r}" if isinstance(value, str) else f"is {text}"
