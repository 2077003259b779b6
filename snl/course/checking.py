"""Checking an exercise, and showing the verdict."""

import json
import os
import re
from collections.abc import Iterable, Mapping
from dataclasses import asdict, dataclass
from html import escape
from pathlib import Path
from typing import Any

from snl.course.exercises import EXERCISES
from snl.course.judging import Exercise, NotTried, Wrong, require_an_attempt
from snl.course.own import OwnExercise

ADDED: dict[str, OwnExercise] = {}
SET: dict[str, Exercise] = {}  # by the teacher, while `snl mark` runs a copy that may say otherwise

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
    verdict = _judge(str(exercise), answer)
    # `snl mark` and `snl run` read verdicts from this file, since anyone can print one.
    if log := os.environ.get("SNL_VERDICTS"):
        points = getattr(ADDED.get(verdict.exercise), "points", 1)
        with Path(log).open("a", encoding="utf-8") as file:
            file.write(json.dumps([asdict(verdict), points]) + "\n")
    return verdict


def _judge(exercise: str, answer: object) -> Verdict:
    judge = SET.get(exercise) or ADDED.get(exercise) or EXERCISES.get(exercise)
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
    name: str,
    answer: object,
    *,
    tolerance: float = 1e-9,
    hints: Mapping[Any, str] | None = None,
    points: float = 1,
    cases: Iterable[tuple[Any, ...]] | None = None,
) -> None:
    """Give `check` an exercise of your own. `hints` has a hint for each known wrong answer.

    `answer` is a number, text, a truth value, a list or array, or a function. A function comes
    with `cases`, the tuples of arguments on which the student's must agree with it.

    >>> add_exercise("A.1", 3.5, tolerance=0.01, hints={3: "A die starts at 1, not at 0."})
    >>> check("A.1", 3)
    Exercise A.1: wrong. A die starts at 1, not at 0.
    """
    if not isinstance(name, str) or not name.strip():
        raise TypeError(f'An exercise\'s name must be text, such as "A.1", not {name!r}.')
    if name in EXERCISES:
        raise ValueError(f"Exercise {name} belongs to a lesson. Choose another name, such as A.1.")
    ADDED[name] = OwnExercise(answer, tolerance, hints, points, cases)
