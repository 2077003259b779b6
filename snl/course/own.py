"""A teacher's own exercise: its answer as plain data, and how a student's is compared with that.

A function is kept as its results, so `snl mark` can pickle an exercise for the students' kernels.
"""

import reprlib
import unicodedata
from collections.abc import Iterable, Mapping
from contextlib import suppress
from copy import deepcopy
from typing import Any, TypeAlias

import numpy as np

from snl.course.judging import Wrong, described, near, one_number, run
from snl.words import counted

Plain: TypeAlias = "float | str | bool | list[Plain] | dict[Any, Plain]"
_KINDS = {bool: "True or False", str: "text, in quotes", list: "a list", dict: "a dictionary"}


class OwnExercise:
    """Like a lesson's exercise, it is called with an answer, and raises `Wrong` with a hint."""

    def __init__(
        self, answer: object, tolerance: object, hints: object, points: object, cases: Any
    ) -> None:
        if not isinstance(hints, Mapping | None):
            raise TypeError(f"hints must be a dict of wrong answers and hints, not {hints!r}.")
        if callable(answer) != (cases is not None):
            raise TypeError("A function needs cases, such as [(1, 2), (3, 4)]. Nothing else does.")
        self.cases = None if cases is None else _cases(cases)
        self.tolerance, self.points = _amount(tolerance, "tolerance"), _amount(points, "points")
        self.answer = self._kept(answer, "answer")
        self.hints = [
            (self._kept(k, "Each key of hints"), str(h)) for k, h in (hints or {}).items()
        ]
        if any(type(slip) is not type(self.answer) for slip, _ in self.hints):
            raise TypeError("Each key of hints must be a wrong answer, of the right one's kind.")

    def _kept(self, value: Any, what: str) -> Plain:
        if self.cases:
            if not callable(value):
                raise TypeError(f"{what} must be a function, not {value!r}.")
            return [_plain(value(*case), "Each result") for case in deepcopy(self.cases)]
        with suppress(Wrong):
            return one_number(value)  # also "39/5", or an array of one number
        return _plain(value, what)

    def __call__(self, given: Any) -> str:
        right: Any = self.answer
        if isinstance(right, float):
            slips: Any = self.hints
            near(given, right, self.tolerance, slips, "")
            return f"It is {right:.6g}."
        given = [run(given, *c) for c in deepcopy(self.cases)] if self.cases else _python(given)
        if not self._same(given, right):
            hints = (hint for slip, hint in self.hints if self._same(given, slip))
            raise Wrong(next(hints, "") or self._fault(given, right))
        if self.cases:
            return f"It agrees in {counted(len(self.cases), 'case')}."
        return f"It is {right!r}." if isinstance(right, str | bool) else "Every item agrees."

    def _same(self, given: Any, right: Plain) -> bool:
        given = _python(given)
        if isinstance(right, float):
            with suppress(Wrong):
                return abs(one_number(given) - right) <= self.tolerance
        if not isinstance(given, type(right)):
            return False
        mine: Any = given
        if isinstance(right, list):
            return len(mine) == len(right) and all(map(self._same, mine, right))
        if isinstance(right, dict):
            return mine.keys() == right.keys() and all(self._same(mine[k], right[k]) for k in right)
        return _folded(mine) == _folded(right) if isinstance(right, str) else mine is right

    def _fault(self, given: Any, right: Any) -> str:
        if not isinstance(given, type(right)):
            return f"This check needs {_KINDS[type(right)]}, not {described(given)}."
        if not isinstance(right, list):
            return "That is not the answer."
        if len(given) != len(right):
            return f"That has {counted(len(given), 'item')}, and should have {len(right):,}."
        first = [*map(self._same, given, right)].index(False)
        if self.cases:
            arguments = ", ".join(map(reprlib.repr, self.cases[first]))
            return f"For ({arguments}) your function should not give {reprlib.repr(given[first])}."
        return f"The item at [{first}] is not right."


def _python(value: Any) -> Any:
    """What NumPy and pandas hold as Python's own values, and any sequence as a list."""
    if hasattr(type(value), "__array__"):
        return np.asarray(value).tolist()
    return list(value) if isinstance(value, tuple | range) else value


def _plain(value: Any, what: str) -> Plain:
    value = _python(value)
    if isinstance(value, list):
        return [_plain(item, what) for item in value]
    if isinstance(value, Mapping):
        return {key: _plain(item, what) for key, item in value.items()}
    try:
        return value if isinstance(value, str | bool) else one_number(value)
    except Wrong:
        kinds = "a finite number, text, True or False, or a list or array of those"
        raise ValueError(f"{what} must be {kinds}, not {described(value)}.") from None


def _folded(text: str) -> str:
    return unicodedata.normalize("NFC", text.strip().casefold())


def _cases(cases: object) -> list[tuple[Any, ...]]:
    found = list(cases) if isinstance(cases, Iterable) else []
    if not found or not all(isinstance(case, tuple) for case in found):
        raise TypeError("cases must be tuples of arguments, such as [(1, 2)] or [(1,), (2,)].")
    return deepcopy(found)


def _amount(value: object, what: str) -> float:
    with suppress(Wrong):
        if (amount := one_number(value)) >= 0:
            return amount
    raise ValueError(f"{what} must be a finite number, 0 or more, not {value!r}.")
