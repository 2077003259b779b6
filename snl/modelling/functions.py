"""Calling the functions that a game is written as. A fault in one is reported with its state."""

from collections.abc import Callable, Iterable, Mapping
from decimal import Decimal
from numbers import Real
from typing import Any, NamedTuple

import numpy as np

Policy = Mapping[Any, Any] | Callable[[Any], Any]
NUMBER = int | float | Real | Decimal | np.bool_


class Functions(NamedTuple):
    """A game as its author wrote it, perhaps with a policy that makes a seat's choices."""

    turn: Callable[..., Iterable[tuple[Any, ...]]]
    finished: Callable[[Any], object] | None
    choices: Callable[[Any], Iterable[Any]] | None
    score: Callable[[Any], Any] | None
    player: Callable[[Any], Any] | None
    policies: tuple[Policy | None, Policy | None] = (None, None)

    def is_over(self, state: Any) -> bool:
        try:
            return bool(self.finished and self.finished(state))
        except Exception as error:
            raise failure("finished", (state,), error) from error

    def seat_in(self, state: Any) -> int:
        seat = called("player", self.player, state)
        if not (isinstance(seat, NUMBER) and seat in (0, 1)):
            raise ValueError(f"{call('player', state)} gives {brief(seat)}. A seat is 0 or 1.")
        return 1 if seat else 0

    def score_of(self, state: Any) -> float:
        if (score := number_from("score", self.score, state)) < 0:
            raise ValueError(
                f"{call('score', state)} gives {score:g}. A score is 0 or more, since a game that "
                "never ends scores 0. Add the same amount to every score."
            )
        return score


def choice_of(policy: Policy, state: Any, offered: list[Any]) -> Any:
    """The one of the offered choices that a policy takes."""
    try:
        wanted = called("policy", policy, state) if callable(policy) else policy[state]
    except KeyError:
        raise ValueError(f"The policy has no choice for the state {brief(state)}.") from None
    for choice in offered:
        arrays = isinstance(choice, np.ndarray) or isinstance(wanted, np.ndarray)
        if np.array_equal(choice, wanted) if arrays else choice == wanted:
            return choice
    raise ValueError(f"{call('policy', state)} is {brief(wanted)}, not one of {brief(offered)}.")


def number_from(name: str, function: Any, *states: Any) -> float:
    """The finite number that a function gives. True is 1."""
    number: Any = called(name, function, *states)
    if not issubclass(type(number), NUMBER):
        raise TypeError(f"{call(name, *states)} gives {brief(number)}, and should give a number.")
    if not abs(number) < 1e300:
        raise ValueError(f"{call(name, *states)} gives {brief(number)}. Give a finite number.")
    return float(number)


def called(name: str, function: Any, *arguments: Any) -> Any:
    try:
        return function(*arguments)
    except Exception as error:
        raise failure(name, arguments, error) from error


def failure(name: str, arguments: tuple[Any, ...], error: Exception) -> ValueError:
    return ValueError(f"{call(name, *arguments)} raised {type(error).__name__}: {error}")


def call(name: str, *arguments: Any) -> str:
    return f"{name}({', '.join(map(brief, arguments))})"


def brief(value: object) -> str:
    """A value for a message, however large it has grown."""
    try:
        text = repr(value)
    except (ValueError, RecursionError):
        return "<too large to show>"
    return text if len(text) <= 120 else f"{text[:60]}…"
