"""From a game that is written as functions to its table of outcomes, by breadth-first search."""

from array import array
from collections.abc import Callable, Iterable, Mapping
from itertools import islice
from typing import Any, NamedTuple

import numpy as np

from snl.limits import MAX_OUTCOMES
from snl.markov.table import Bools, Ints, Table
from snl.progress import progress

ROUNDING = 1e-9  # Chances that add up to within this of 1 are taken to add up to 1.


class Functions(NamedTuple):
    """A game as its author wrote it, perhaps with a policy that makes the choices."""

    turn: Callable[..., Iterable[tuple[Any, Any]]]
    finished: Callable[[Any], object]
    choices: Callable[[Any], Iterable[Any]] | None
    policy: Mapping[Any, Any] | Callable[[Any], Any] | None = None


class StateSpace:
    """Every state that can be reached from `start`, which is number 0, and all that can follow.

    An *action* is one choice in one state. Outcome k belongs to action `actions[k]`, whose choice
    is in `choices`. A finished state has one action, which stays there.
    """

    def __init__(self, start: Any, game: Functions) -> None:
        self.game = game
        self.forced: set[Any] = set()  # the states in which there is only one choice
        self.states: list[Any] = []
        self.choices: list[Any] = []
        self.given: list[Any] = []  # each outcome's chance, as the game gave it
        self._numbers: dict[Any, int] = {}
        self._targets, owners, ends, over = array("q"), array("q"), array("q"), []

        def is_finished(state: Any) -> bool:
            return bool(game.finished(state))

        self._add_state(start, "The start")
        for number, state in enumerate(progress(self.states, "Searching")):  # The list grows.
            over.append(_called("finished", is_finished, state))
            for choice in [None] if over[-1] else self._choices_in(state):
                arguments = (state, choice) if game.choices else (state,)
                outcomes = [(1, state)] if over[-1] else _listed("turn", game.turn, *arguments)
                self._add_outcomes(outcomes, arguments)
                self.choices.append(choice)
                owners.append(number)
                ends.append(len(self._targets))

        self.finished: Bools = np.array(over)
        self.actions: Ints = np.arange(len(ends)).repeat(np.diff(ends, prepend=0))
        chances = np.array(self.given, float)
        chances /= np.bincount(self.actions, chances)[self.actions]
        sources, positions = np.array(owners)[self.actions], np.arange(len(over))
        self.table = Table(sources, np.array(self._targets), chances, positions)

    def _choices_in(self, state: Any) -> list[Any]:
        """What the game offers in a state, or the one of those that the policy takes."""
        _, _, choices, policy = self.game
        if choices is None:
            return [None]
        if not (offered := _listed("choices", choices, state)):
            raise ValueError(f"choices({state!r}) gives no choice. Give one, or finish there.")
        if len(offered) == 1:
            self.forced.add(state)
        if policy is None or len(offered) == 1:
            return offered
        try:
            wanted = _called("policy", policy, state) if callable(policy) else policy[state]
        except KeyError:
            raise ValueError(f"The policy has no choice for the state {state!r}.") from None
        same = [each for each in offered if _equal(each, wanted)]
        if not same:
            raise ValueError(
                f"In the state {state!r} the policy takes {wanted!r}, not one of {offered}."
            )
        return same[:1]

    def _add_outcomes(self, outcomes: list[Any], arguments: tuple[Any, ...]) -> None:
        numbers, given, targets, total = self._numbers, self.given, self._targets, 0.0
        for outcome in outcomes:
            try:
                chance, after = outcome
                possible = chance > 0
                total += float(chance)
            except (TypeError, ValueError, OverflowError):
                raise TypeError(
                    f"{_call('turn', arguments)} gives {outcome!r}, which is not a pair of a "
                    "chance and the next state."
                ) from None
            if possible:
                try:
                    targets.append(numbers[after])
                except (KeyError, TypeError):
                    targets.append(self._add_state(after, arguments))
                given.append(chance)
            elif chance != 0:
                call = _call("turn", arguments)
                raise ValueError(f"{call} gives the chance {chance}. A chance is from 0 to 1.")
        if len(targets) > MAX_OUTCOMES or len(outcomes) > MAX_OUTCOMES:
            raise ValueError(
                f"This game has over {MAX_OUTCOMES:,} outcomes, which is the limit, and the search "
                f"had come to the state {arguments[0]!r:.200}. Is there no end to the states? "
                "Keep in a state only what the rest of the game depends on, and cap any count."
            )
        if not abs(total - 1) <= ROUNDING:
            raise ValueError(
                f"The chances from {_call('turn', arguments)} add up to {total:.12g}, and not to "
                "1. Each outcome is a pair: (chance, next state)."
            )

    def _add_state(self, state: Any, origin: tuple[Any, ...] | str) -> int:
        try:
            self._numbers[state] = len(self.states)
        except TypeError:
            source = origin if isinstance(origin, str) else f"A state from {_call('turn', origin)}"
            raise TypeError(
                f"{source}, {state!r}, is not hashable. Use a tuple in place of a list, and a "
                "frozenset in place of a set."
            ) from None
        self.states.append(state)
        return len(self.states) - 1


def _equal(first: Any, second: Any) -> bool:
    arrays = isinstance(first, np.ndarray) or isinstance(second, np.ndarray)
    return np.array_equal(first, second) if arrays else bool(first == second)


def _called(name: str, function: Callable[..., Any], *arguments: Any) -> Any:
    try:
        return function(*arguments)
    except Exception as error:
        raise _failure(name, arguments, error) from error


def _listed(name: str, function: Callable[..., Any], *arguments: Any) -> list[Any]:
    """What a function gives, as a list. It may be a generator, and even an endless one."""
    items = _called(name, function, *arguments)
    if isinstance(items, list):
        return items
    # A mapping of states to chances would be taken for its keys, and text for its letters.
    misleading = str | Mapping if name == "turn" else str
    if isinstance(items, misleading) or not isinstance(items, Iterable):
        raise TypeError(f"{_call(name, arguments)} gives {items!r}, and should give a list.")
    try:
        return list(islice(items, MAX_OUTCOMES + 1))
    except Exception as error:
        raise _failure(name, arguments, error) from error


def _failure(name: str, arguments: tuple[Any, ...], error: Exception) -> ValueError:
    return ValueError(f"{_call(name, arguments)} raised {type(error).__name__}: {error}")


def _call(name: str, arguments: tuple[Any, ...]) -> str:
    return f"{name}({', '.join(map(repr, arguments))})"
