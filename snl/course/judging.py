"""Reading a student's answer, whatever it turns out to be.

An exercise is a function of the answer. It raises `Wrong` with a hint, or returns what the right
answer teaches. It works that answer out afresh, so that reading this package gives none away.
"""

import math
import reprlib
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from decimal import Decimal
from fractions import Fraction
from numbers import Real
from typing import Any

import numpy as np

from snl.engine.board import Board
from snl.statistics.lengths import Lengths
from snl.words import significant

Exercise = Callable[[Any], str]

EXERCISES: dict[str, Exercise] = {}

SLACK = 1 + 1e-9  # An answer on the very edge of its tolerance passes, whatever the last bit is.


def exercise(number: str) -> Callable[[Exercise], Exercise]:
    """Make the function below the exercise of this number."""
    return lambda judge: EXERCISES.setdefault(number, judge)


class Wrong(Exception):
    """The answer is wrong. The message is a hint."""


class NotTried(Exception):
    """The answer is still `...`."""


@contextmanager
def refusals_as_hints() -> Iterator[None]:
    """Around a call that hands snl the student's own data: its refusals name the mend."""
    try:
        yield
    except (ValueError, TypeError) as refusal:
        words = str(refusal)
        raise Wrong(words[:1].upper() + words[1:]) from None


def require_an_attempt(answer: object) -> None:
    parts = answer if isinstance(answer, list | tuple) else [answer]
    if any(part is ... for part in parts):
        raise NotTried


def described(answer: object) -> str:
    """An answer in a few words, for saying that it is the wrong kind of thing."""
    if answer is None or isinstance(answer, str | Real | list | tuple | dict):
        return reprlib.repr(answer)
    return f"an object of type {type(answer).__name__}"


def one_number(answer: Any) -> float:
    """One finite number, which may be written as text: "39/5" or "62%"."""
    with suppress(ValueError, ArithmeticError):
        if isinstance(answer, np.ndarray) and answer.size == 1:
            answer = answer.item()
        if isinstance(answer, Real | Decimal | str) and not isinstance(answer, bool):
            value = _written(answer) if isinstance(answer, str) else float(answer)
            if math.isfinite(value):
                return value
    mend = ""
    if isinstance(answer, tuple):
        mend = " A comma splits a number in two: write 1_000 or 2.5."
    elif hasattr(type(answer), "turns") or isinstance(answer, Lengths):
        mend = " For a game's mean, end with .turns.mean()."
        mend += " For its expected score, end with .value." * hasattr(type(answer), "value")
    elif getattr(answer, "ndim", 0):
        mend = " Pick one of its entries, with square brackets."
    elif isinstance(answer, float) and answer == math.inf:
        mend = " An infinite mean says that some games never finish. When is yours over?"
    raise Wrong(f"This check needs one number, not {described(answer)}.{mend}")


def _written(text: str) -> float:
    if text.endswith("%"):
        return float(text[:-1]) / 100
    return float(Fraction(text) if "/" in text else text)


def is_list(answer: object) -> bool:
    """Whether an answer is a list, a tuple, a Series or an array of one dimension."""
    return isinstance(answer, list | tuple) or getattr(answer, "ndim", 0) == 1


def whole_numbers(answer: Any, example: str) -> list[int]:
    """A short list of whole numbers."""
    with suppress(Wrong):
        if is_list(answer) and 0 < len(answer) <= 1_000:
            numbers = [one_number(each) for each in answer]
            if all(number.is_integer() for number in numbers):
                return [int(number) for number in numbers]
    raise Wrong(f"This check needs whole numbers in the form {example}, not {described(answer)}.")


def board(answer: Any, size: int) -> Board:
    """A Board of this size, the jumps for one, or an editor that holds one."""
    answer = getattr(answer, "board", answer)
    if isinstance(answer, Mapping):
        with refusals_as_hints():
            return Board(answer, size=size)
    if not isinstance(answer, Board):
        example = f"snl.Board({{3: 22, 27: 6}}, size={size})"
        raise Wrong(f"This check needs a board, such as {example}, not {described(answer)}.")
    if answer.size != size:
        raise Wrong(f"Your board has {answer.size} squares, and should have {size}.")
    return answer


def near(
    answer: Any, right: float, within: float, slips: Iterable[tuple[float, str]], hint: str
) -> None:
    """Pass a number near `right`. Otherwise give the hint of the slip that it fits, or `hint`."""
    given = one_number(answer)
    within *= SLACK
    if abs(given - right) <= within:
        return
    for value, its_hint in slips:
        if abs(given - value) <= min(within, abs(value) / 5):  # 0 is not every tiny slip.
            raise Wrong(its_hint)
    if 0 < right < 1 < given and abs(given / 100 - right) <= max(within, 0.0051):
        raise Wrong("That looks like a percentage. Give a number from 0 to 1.")
    rounded = [float(significant(right, digits)) for digits in (2, 3)]
    if abs(given - right) <= 0.5 * SLACK and given in rounded:
        raise Wrong("That is right as far as it goes, but rounded too much. Keep more digits.")
    if abs(given - right) <= 3 * within:
        raise Wrong(f"That is close, but not within {within:.2g}. Did you round on the way? {hint}")
    raise Wrong(f"That is too {'high' if given > right else 'low'}. {hint}")
