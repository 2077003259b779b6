"""Checking an exercise, and showing the verdict."""

import json
import os
import re
from collections.abc import Mapping
from dataclasses import asdict, dataclass
from html import escape
from pathlib import Path

from snl.course.exercises import EXERCISES
from snl.course.judging import Exercise, NotTried, Wrong, near, one_number, require_an_attempt

_added: dict[str, Exercise] = {}

# A mark as well as a colour, and a tint that suits light and dark themes alike.
_LOOKS = {"right": ("✓", "#1b9e77"), "wrong": ("✗", "#d95f02"), "not tried yet": ("○", "#888888")}


@dataclass(frozen=True, repr=False)
class Verdict:
    """The outcome of `check`. It is true in an `if` when the answer is right."""

    exercise: str
    status: str  # "right", "wrong" or "not tried yet"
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
            f'<div style="{box};white-space:pre-line"><strong>{mark} Exercise {self.exercise}: '
            f"{self.status}.</strong> {escape(self.message)}</div>"
        )

    def __repr__(self) -> str:
        return f"Exercise {self.exercise}: {self.status}. {self.message}"


def check(exercise: str, answer: object) -> Verdict:
    """Whether `answer` is right, with a hint if it is not. An answer of `...` is not tried yet.

    >>> check("3.1", 36).status
    'wrong'
    """
    verdict = _judge(str(exercise), answer)
    # `snl mark` and `snl run` read verdicts from this file, since anyone can print one.
    if log := os.environ.get("SNL_VERDICTS"):
        with Path(log).open("a", encoding="utf-8") as file:
            file.write(json.dumps(asdict(verdict)) + "\n")
    return verdict


def _judge(exercise: str, answer: object) -> Verdict:
    judge = EXERCISES.get(exercise) or _added.get(exercise)
    if judge is None:
        first, *_, last = EXERCISES
        raise ValueError(
            f"There is no exercise {exercise!r}. The lessons' run from {first!r} to {last!r}. "
            "For any other, first run the cell with its add_exercise."
        )
    try:
        require_an_attempt(answer)
        return Verdict(exercise, "right", judge(answer))
    except NotTried:
        invitation = "Replace the ... with your answer, and run the cell again."
        return Verdict(exercise, "not tried yet", invitation)
    except Wrong as hint:
        return Verdict(exercise, "wrong", str(hint).strip())


def add_exercise(
    name: str, answer: float, *, tolerance: float = 1e-9, hints: Mapping[float, str] | None = None
) -> None:
    """Give `check` an exercise of your own. `hints` has a hint for each known wrong answer.

    >>> add_exercise("A.1", 3.5, tolerance=0.01, hints={3: "A die starts at 1, not at 0."})
    >>> check("A.1", 3)
    Exercise A.1: wrong. A die starts at 1, not at 0.
    """
    if not isinstance(name, str) or not name.strip():
        raise TypeError(f'An exercise\'s name must be text, such as "A.1", not {name!r}.')
    if name in EXERCISES:
        raise ValueError(f"Exercise {name} belongs to a lesson. Choose another name, such as A.1.")
    if not isinstance(hints, Mapping | None):
        raise TypeError(f"hints must be a dict of wrong answers and their hints, not {hints!r}.")
    right, within = _finite(answer, "answer"), _finite(tolerance, "tolerance")
    if within < 0:
        raise ValueError(f"tolerance must be 0 or more, not {tolerance}.")
    slips = [(_finite(key, "Each key of hints"), str(hint)) for key, hint in (hints or {}).items()]

    def judge(given: object) -> str:
        near(given, right, within, slips, "")
        return f"It is {right:.6g}."

    _added[name] = judge


def _finite(value: object, what: str) -> float:
    try:
        return one_number(value)
    except Wrong:
        raise ValueError(f"{what} must be a finite number, not {value!r}.") from None
