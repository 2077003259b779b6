"""Checking an exercise, and showing the verdict."""

import json
import os
import re
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import asdict, dataclass, replace
from html import escape
from numbers import Real
from pathlib import Path
from typing import Any

from snl.course.exercises import EXERCISES
from snl.course.judging import Exercise, NotTried, Wrong, is_list, require_an_attempt
from snl.course.own import OwnExercise, defined, plain

ADDED: dict[str, OwnExercise] = {}
SET: dict[str, OwnExercise] = {}  # while `snl mark` runs a copy, which may say otherwise

# A mark as well as a colour, and a tint that suits light and dark themes alike.
_LOOKS = {
    "right": ("✓", "#1b9e77"),
    "wrong": ("✗", "#d95f02"),
    "noted": ("✎", "#3c87e0"),
    "not tried yet": ("○", "#888888"),
}


@dataclass(frozen=True, repr=False)
class Verdict:
    """The outcome of `check`. It is true in an `if` when the answer is right."""

    exercise: str
    status: str  # "right", "wrong", "not tried yet", or where the key is not at hand "noted"
    message: str

    @property
    def slip(self) -> str:
        """A wrong answer's hint without its figures: the same for all who made the same slip."""
        return re.sub(r"-?\d+([.,] ?\d+)*", "…", self.message) if self.status == "wrong" else ""

    def __bool__(self) -> bool:
        return self.status == "right"

    def _repr_html_(self) -> str:
        mark, colour = _LOOKS[self.status]
        box = f"border-left:4px solid {colour};background:{colour}1f;padding:0.5em 0.8em"
        return (
            f'<div style="{box};white-space:pre-line"><strong>{mark} Exercise '
            f"{escape(self.exercise)}: {self.status}.</strong> {escape(self.message)}</div>"
        )

    def __repr__(self) -> str:
        return f"Exercise {self.exercise}: {self.status}. {self.message}"


def check(exercise: str, answer: object) -> Verdict:
    """Whether `answer` is right, with a hint if it is not. An answer of `...` is not tried yet.

    >>> check("3.1", 36).status
    'wrong'
    """
    name, value = str(exercise), None
    if not (own := SET.get(name) or ADDED.get(name)) and name not in EXERCISES:
        raise ValueError(f"There is no exercise {name!r}. If it is new, run the cell that adds it.")

    def judge(answer: Any) -> str:
        nonlocal value
        if own is None:
            if isinstance(answer, Real | str) or (is_list(answer) and len(answer) < 20):
                with suppress(Wrong):  # The summary of a class counts the wrong values.
                    value = plain(answer)
            return EXERCISES[name](answer)
        value = own.read(answer)
        return "" if own.answer is None else own.judge(value)

    verdict = judged(name, judge, answer)
    if own and own.answer is None and verdict:
        verdict = Verdict(name, "noted", f"It is {own.kind}, as it should be, and will be marked.")
    _log("check", asdict(verdict), value)
    return verdict


def _log(*entry: object) -> None:
    """The commands that run a notebook read this file, since anyone can print a verdict."""
    if log := os.environ.get("SNL_VERDICTS"):
        with Path(log).open("a", encoding="utf-8") as file:
            file.write(json.dumps(entry) + "\n")


def judged(name: str, judge: Exercise, answer: object) -> Verdict:
    try:
        require_an_attempt(answer)
        return Verdict(name, "right", judge(answer))
    except NotTried:
        invitation = "Replace the ... with your answer, and run the cell again."
        return Verdict(name, "not tried yet", invitation)
    except Wrong as hint:
        return Verdict(name, "wrong", str(hint).strip())


def add_exercise(
    name: str,
    answer: object = None,
    *,
    tolerance: float = 1e-9,
    hints: Mapping[Any, str] | None = None,
    points: float = 1,
    cases: Iterable[tuple[Any, ...]] | None = None,
    practice: bool = False,
) -> None:
    """Give `check` an exercise of your own. `hints` has a hint for each known wrong answer.

    `answer` is a number, text, a truth value, a list or array, or a function. A function comes
    with `cases`, the tuples of arguments on which the student's must agree with it. With no
    answer, it is a written exercise. A handout holds the key only if this is for `practice`.

    >>> add_exercise("A.1", 3.5, tolerance=0.01, hints={3: "A die starts at 1, not at 0."})
    >>> check("A.1", 3)
    Exercise A.1: wrong. A die starts at 1, not at 0.
    """
    if not isinstance(name, str) or not name.strip():
        raise TypeError(f'An exercise\'s name must be text, such as "A.1", not {name!r}.')
    if name in EXERCISES:
        raise ValueError(f"Exercise {name} belongs to a lesson. Choose another name, such as A.1.")
    ADDED[name] = replace(defined(answer, tolerance, hints, points, cases), practice=bool(practice))
    _log("add", name, asdict(ADDED[name]))


def expect(name: str, **fields: Any) -> None:
    """What a handout has in place of `add_exercise`. Answered handouts name this function."""
    ADDED[name] = OwnExercise(**fields)
