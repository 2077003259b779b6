"""Lengths of games that were played, by the simulator or by a class."""

import math
import re
from collections import Counter
from collections.abc import Iterable, Mapping
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.special import stdtrit

from snl.engine.arguments import one_of, real, whole
from snl.markov.table import Floats, Ints
from snl.statistics.lengths import FARTHEST, UNITS, Lengths
from snl.tables import pd
from snl.words import counted, figure, some

Whole = NDArray[np.integer[Any]]


class Sample(Lengths):
    """Game lengths, from a list, an array, a Series or text, which is split into its numbers.

    It answers the same questions as a `Distribution`, and says how far to trust its mean.
    Samples are pooled with `+` or `sum`.

    >>> sample = Sample([12, 40, 25, 19, 64, 25])
    >>> sample.median(), sample.cdf(30), round(sample.sem(), 2)
    (25, 0.6666666666666666, 7.63)
    """

    label = ""
    _values: Whole | None

    def __init__(self, values: Iterable[Any], *, unit: str = "turns") -> None:
        one_of(unit, "unit", UNITS)
        if isinstance(values, str):
            values = re.findall(r"[^\s,;]+", values)
        self.__setstate__({"unit": unit, "_values": _whole_numbers(values)})

    @staticmethod
    def from_counts(counts: "Mapping[Any, Any] | pd.Series", *, unit: str = "turns") -> "Sample":
        """The games of a frequency table, given as {length: games} or as a Series.

        >>> Sample.from_counts({20: 3, 40: 1}).mean()
        25.0
        """
        one_of(unit, "unit", UNITS)
        if not hasattr(counts, "items"):
            raise TypeError(f"counts must be {{length: games}} or a Series, not {counts!r}.")
        table: Counter[int] = Counter()
        for length, games in counts.items():
            if games := whole(games, f"the number of games of length {length}", 0):
                if isinstance(read := _length(length), str):
                    raise ValueError(f"Lengths are whole numbers from 1 up, but one {read}.")
                table[read] += games
        whole(table.total(), "the number of games", 1, FARTHEST)
        lengths, games = np.array(sorted(table.items()), np.int64).T
        return sample_of((lengths, games), unit, "")

    def __add__(self, other: "Sample") -> "Sample":
        if not isinstance(other, Sample):
            return NotImplemented
        if self.unit != other.unit:
            raise ValueError(f"Samples of {self.unit} and of {other.unit} cannot be pooled.")
        label = self.label if self.label == other.label else ""
        if self._values is None or other._values is None:
            pooled = Sample.from_counts(self._counter() + other._counter())
            return sample_of(pooled._table, self.unit, label)
        return sample_of(np.concatenate([self._values, other._values]), self.unit, label)

    def __radd__(self, other: int) -> "Sample":
        return self if other == 0 else NotImplemented  # sum() starts from 0.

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
    def values(self) -> Ints:
        """Each game's length, in the order given. The array is read-only."""
        if self._values is None:
            raise ValueError("A tally or a frequency table keeps no single games. Use counts().")
        # The simulator saves memory with int32, in which a sum of squares would overflow.
        values = self._values.astype(np.int64, copy=False)
        self.__setstate__({"_values": values})
        return values

    @cached_property
    def _table(self) -> tuple[Ints, Ints]:
        """The lengths that occur, in order, and how often each does."""
        assert self._values is not None
        values, top = self._values, int(self._values.max())
        if top > 100_000:
            lengths, counts = np.unique(values, return_counts=True)
            return lengths.astype(np.int64), counts
        parts = np.array_split(values, len(values) // 2**20 + 1)  # bincount copies what it counts.
        counts = np.sum([np.bincount(part, minlength=top + 1) for part in parts], axis=0)
        return np.flatnonzero(counts), counts[counts > 0]

    def counts(self) -> "pd.Series":
        """How many games had each length that occurred."""
        lengths, games = self._table
        return pd.Series(games, pd.Index(lengths, name=self.unit), name="games").copy()

    def _counter(self) -> Counter[int]:
        """The table in Python's integers, which cannot overflow."""
        return Counter(dict(zip(self._table[0].tolist(), self._table[1].tolist(), strict=True)))

    def _sum_of_powers(self, power: int) -> int:
        return int(sum(length**power * games for length, games in self._counter().items()))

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

    def at(self, ks: Ints) -> tuple[Floats, Floats, Floats]:
        lengths, counts = self._table
        over = np.append(0, counts.cumsum())
        before, by = (over[np.searchsorted(lengths, ks, side)] for side in ("left", "right"))
        return (by - before) / len(self), by / len(self), (len(self) - by) / len(self)

    def summary(self) -> dict[str, str]:
        rows = super().summary() | {"Longest": figure(self.quantile(1))}
        if len(self) == 1:
            return rows
        interval = " to ".join(map(figure, self.mean_interval()))
        return {"Mean": rows["Mean"], "95% interval for the mean": interval} | rows

    def title(self) -> str:
        games = f"{self.unit.capitalize()} in {counted(len(self), 'game')}"
        return games + (f", {self.label}" if self.label else "")


def sample_of(played: Whole | tuple[Ints, Ints], unit: str, label: str) -> Sample:
    """A Sample of our own games, or of their (lengths, counts), with no copy and no checks."""
    kept = {"_values": None, "_table": played} if isinstance(played, tuple) else {"_values": played}
    sample = Sample.__new__(Sample)
    sample.__setstate__({"unit": unit, "label": label, **kept})
    return sample


def frequencies(sample: Sample) -> tuple[Ints, Ints]:
    """`counts()` as two arrays, with no wait for pandas."""
    return sample._table


def checked_confidence(confidence: float) -> float:
    if not 0 < real(confidence, "confidence", "a number, such as 0.95") < 1:
        raise ValueError(f"confidence must be between 0 and 1, such as 0.95, not {confidence}.")
    return float(confidence)


def refuse_counts(values: Any) -> None:
    """Refuse a mapping, and a Series such as `counts()` and pandas' `value_counts()` give."""
    index, name = getattr(values, "index", None), getattr(values, "name", None)
    by_length = str(getattr(index, "name", "")).lower() in (*UNITS, "length")
    if name in ("count", "proportion") and index is not None:
        by_length |= index.dtype.kind in "iuf" and type(index).__name__ != "RangeIndex"
    if by_length or isinstance(values, Mapping):
        raise (ValueError if by_length else TypeError)(
            "This looks like a frequency table, of how many games had each length. Use "
            "Sample.from_counts for that. If its values are the lengths, give them as a list."
        )


def _whole_numbers(values: Iterable[Any]) -> Ints:
    refuse_counts(values)
    if isinstance(values, bytes) or not isinstance(values, Iterable):
        raise TypeError(f"A Sample takes a list of lengths, not {values!r}. Try read_lengths.")
    given = (
        np.asanyarray(values) if hasattr(values, "ndim") else np.array([*values, None], object)[:-1]
    )
    if given.ndim != 1:
        raise ValueError(f"Lengths must be one list, not of shape {given.shape}. Try read_lengths.")
    if not len(given):
        raise ValueError("A Sample needs the length of at least one game.")
    numbers = type(given) is np.ndarray and given.dtype.kind in "iuf"
    if numbers and ((given >= 1) & (given <= FARTHEST) & (given == np.floor(given))).all():
        return given.astype(np.int64)
    read = [_length(value) for value in given.tolist()]
    faults = [f"game {n} {found}" for n, found in enumerate(read, 1) if isinstance(found, str)]
    if faults:
        raise ValueError(f"Lengths are whole numbers from 1 up, but {some(faults)}.")
    return np.array(read, np.int64)


def _length(value: object) -> int | str:
    """The length, or what is wrong with it."""
    if type(value) is int and 1 <= value <= FARTHEST:
        return value
    text = str(value).strip()
    if text.lower() in ("", "none", "nan", "<na>"):
        return "is blank"
    if (digits := re.fullmatch(r"(\d{1,18})(\.0*)?", text)) and int(digits[1]):
        return int(digits[1])
    return f"is {text!r}" if isinstance(value, str) else f"is {text}"
