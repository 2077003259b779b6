"""Checking an exercise, and showing the verdict."""

import re
from dataclasses import dataclass
from html import escape

from snl.course.exercises import EXERCISES
from snl.course.marking import NotTried, Wrong, require_an_attempt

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
    exercise = str(exercise)
    if exercise not in EXERCISES:
        first, *_, last = EXERCISES
        raise ValueError(f"There is no exercise {exercise!r}. They run from {first!r} to {last!r}.")
    try:
        require_an_attempt(answer)
        return Verdict(exercise, "right", EXERCISES[exercise](answer))
    except NotTried:
        invitation = "Replace the ... with your answer, and run the cell again."
        return Verdict(exercise, "not tried yet", invitation)
    except Wrong as hint:
        return Verdict(exercise, "wrong", str(hint))
