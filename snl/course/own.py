"""A teacher's own exercise, in two halves: reading an answer as plain data, and judging it.

Only the second needs her key. So a handout and a student's kernel have the first alone, and
`snl mark` judges outside. A function is read as its results for the cases.
"""

import json
import pickle
import reprlib
import unicodedata
from base64 import b64decode, b64encode
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass, replace
from typing import Any, Self

import numpy as np

from snl.course.calling import is_empty, run
from snl.course.judging import SLACK, NotTried, Wrong, described, near, one_number
from snl.words import counted

_KINDS = {float: "a number", bool: "True or False", str: "text", list: "a list", dict: "a dict"}
FUNCTION, WRITTEN = "a function", "words"


@dataclass(frozen=True)
class OwnExercise:
    """Its fields are JSON's own values. Handouts state them, so they are a stored format."""

    kind: str
    points: float = 1
    practice: bool = False
    cases: str = ""  # pickled, in base 64
    # The key.
    answer: Any = None
    tolerance: float = 0
    hints: Sequence[tuple[Any, str]] = ()
    labels: Sequence[str] = ()  # each case in words

    def without_key(self) -> Self:
        return replace(self, answer=None, tolerance=0, hints=(), labels=())

    def as_code(self, name: str, *, with_key: bool) -> str:
        """The call that gives a notebook this exercise."""
        fields = asdict(self) if with_key else {"kind": self.kind, "points": self.points}
        return f"expect({name!r}, {', '.join(f'{k}={v!r}' for k, v in fields.items())})"

    def read(self, given: Any) -> Any:
        """An answer as plain data, if it is of the right kind."""
        if is_empty(given):
            raise NotTried
        if self.kind == FUNCTION and (self.cases or not callable(given)):
            cases = pickle.loads(b64decode(self.cases)) if self.cases else [()]
            return [plain(run(given, *case)) for case in cases]
        if self.kind in (FUNCTION, WRITTEN):
            return None
        if self.kind == _KINDS[float]:
            return one_number(given)
        with suppress(Wrong):
            if _KINDS[type(value := plain(given))] == self.kind:
                return value
        raise Wrong(f"This check needs {self.kind}, not {described(given)}.")

    def judge(self, given: Any) -> str:
        """Like a lesson's exercise, raise `Wrong` with a hint or say what was right."""
        right = self.answer
        if not self._same(given, right):
            hint = next((hint for slip, hint in self.hints if self._same(given, slip)), "")
            if isinstance(right, float) and not hint:
                near(given, right, self.tolerance, [], "")
            raise Wrong(hint or self._fault(given, right))
        if isinstance(right, float):
            return f"It is {right:.6g}."
        if self.labels:
            return f"It agrees in {counted(len(self.labels), 'case')}."
        return f"It is {right!r}." if isinstance(right, str | bool) else "Every item agrees."

    def _same(self, given: Any, right: Any) -> bool:
        if isinstance(right, float):
            with suppress(Wrong):
                return abs(one_number(given) - right) <= self.tolerance * SLACK
        if type(given) is not type(right):
            return False
        if isinstance(right, list):
            return len(given) == len(right) and all(map(self._same, given, right))
        if isinstance(right, dict):
            return {*given} == {*right} and all(self._same(given[k], right[k]) for k in right)
        return _folded(given) == _folded(right) if isinstance(right, str) else given is right

    def _fault(self, given: Any, right: Any) -> str:
        if not (isinstance(given, list) and isinstance(right, list)):
            return "That is not the answer."
        if len(given) != len(right):
            return f"That has {counted(len(given), 'item')}, and should have {len(right):,}."
        first = [*map(self._same, given, right)].index(False)
        if self.labels:
            case, result = self.labels[first], shown(given[first])
            return f"For ({case}) your function should not give {result}."
        return f"The item at [{first}] is not right."


def defined(answer: Any, tolerance: Any, hints: Any, points: Any, cases: Any) -> OwnExercise:
    """The exercise that the arguments of `add_exercise` make."""
    if not isinstance(hints, Mapping | None):
        raise TypeError(f"hints must be a dict of wrong answers and hints, not {hints!r}.")
    if callable(answer) != (cases is not None):
        raise TypeError("A function needs cases, such as [(1, 2), (3, 4)]. Nothing else does.")
    exercise = OwnExercise(WRITTEN, _amount(points, "points"))
    if answer is None and not hints:
        return exercise
    stored = b"" if cases is None else _pickled(cases)

    def kept(value: Any, what: str) -> Any:
        if stored and callable(value):
            value = [value(*case) for case in pickle.loads(stored)]
        elif not stored:
            with suppress(Wrong):
                return one_number(value)  # also "39/5", or an array of one number
        try:
            return plain(value)
        except Wrong as fault:
            raise ValueError(str(fault).replace("This check needs", f"{what} must be")) from None

    right, tolerance = kept(answer, "answer"), _amount(tolerance, "tolerance")
    slips = [(kept(slip, "A hint"), str(hint)) for slip, hint in (hints or {}).items()]
    if any(type(slip) is not type(right) for slip, _ in slips):
        raise TypeError("Each key of hints must be a wrong answer, of the right one's kind.")
    exercise = replace(exercise, answer=right, tolerance=tolerance, hints=slips)
    if not stored:
        return replace(exercise, kind=_KINDS[type(right)])
    labels = [", ".join(map(reprlib.repr, case)) for case in pickle.loads(stored)]
    return replace(exercise, kind=FUNCTION, cases=b64encode(stored).decode(), labels=labels)


def plain(value: Any) -> Any:
    """A value as JSON holds it: what NumPy and pandas hold too, and any sequence as a list."""
    if hasattr(type(value), "__array__"):
        value = np.asarray(value).tolist()
    if isinstance(value, list | tuple | range):
        return [*map(plain, value)]
    if isinstance(value, Mapping):
        return {json.dumps(plain(key)): plain(item) for key, item in value.items()}
    with suppress(Wrong):
        return value if isinstance(value, str | bool) else one_number(value)
    kinds = "a finite number, text, True or False, or a list or array of those"
    raise Wrong(f"This check needs {kinds}, not {described(value)}.")


def shown(value: Any) -> str:
    """Plain data in a few characters."""
    if isinstance(value, list):
        return f"[{', '.join(map(shown, value[:8]))}{', …' * (len(value) > 8)}]"
    return f"{value:.6g}" if isinstance(value, float) else reprlib.repr(value)


def _folded(text: str) -> str:
    return unicodedata.normalize("NFC", text.strip().casefold())


def _pickled(cases: object) -> bytes:
    """Each function gets the cases afresh, since it may change them."""
    found = list(cases) if isinstance(cases, Iterable) else []
    if not found or not all(isinstance(case, tuple) for case in found):
        raise TypeError("cases must be tuples of arguments, such as [(1, 2)] or [(1,), (2,)].")
    try:
        return pickle.dumps(found)
    except Exception:  # Which one depends on the object.
        raise TypeError("cases must be values that pickle takes, which a lambda is not.") from None


def _amount(value: object, what: str) -> float:
    with suppress(Wrong):
        if (amount := one_number(value)) >= 0:
            return amount
    raise ValueError(f"{what} must be a finite number, 0 or more, not {value!r}.")
