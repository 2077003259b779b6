"""From a game that is written as functions to its table of outcomes, by breadth-first search."""

import gc
import math
import sys
from array import array
from collections.abc import Iterable, Iterator, Mapping
from itertools import compress, islice
from types import FunctionType, GeneratorType, ModuleType
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from snl.limits import MAX_OUTCOMES, MAX_STATE_BITS, MAX_STATE_BYTES
from snl.markov.decisions import DecisionProcess
from snl.markov.table import Bools, Floats, Table
from snl.modelling.functions import Functions, brief, call, choice_of, failure
from snl.progress import progress

ROUNDING = 1e-9  # Chances that add up to within this of 1 are taken to add up to 1.
BATCH = 256  # Of so many states, one is weighed.
CODE = (type, ModuleType, FunctionType)  # A state may refer to these, and does not hold them.
ENDS_TURN = {0: False, 1: True}


class StateSpace:
    """Every state that can be reached from `start`, which is number 0, and all that can follow.

    An *action* is one choice in one state. A finished state has one action, which stays there.
    Seeded games depend on the order in which states and outcomes are found, so it never changes.
    """

    def __init__(self, start: Any, game: Functions, max_outcomes: int) -> None:
        self.game, self.max_outcomes = game, max_outcomes
        self.states: list[Any] = []
        self.numbers: dict[Any, int] = {}
        self.forced: set[Any] = set()  # the states in which there is only one choice
        self.choices: list[Any] = []  # by action
        self._targets: list[int] = []  # by outcome
        self._uncounted = array("q")  # the outcomes that count no turn
        # Outcomes in a row mostly share a chance. For each such run: its first outcome, its chance
        # as the game gave it, and that as a float.
        self._runs, self._given, self._sizes = array("q", [0]), list[Any]([1]), array("d", [1])
        self._scale = Scale(MAX_STATE_BYTES * max(1, max_outcomes / MAX_OUTCOMES))
        self._add_state(start, ())
        owners, ends, over, seats = self._search()

        every = np.arange(len(self.states))
        self.finished: Bools = np.array(over, bool)
        self.seats: Bools = np.array(seats, bool)  # true where seat 1 chooses
        self.counts: Bools = np.ones(ends[-1], bool)  # the outcomes that end a turn
        self.counts[self._uncounted] = False
        self.scores: Floats = np.zeros(len(every))
        if game.score:
            self.scores[self.finished] = [*map(game.score_of, compress(self.states, over))]
        actions = np.arange(len(ends)).repeat(np.diff(ends, prepend=0))
        chances = self._by_outcome(self._sizes)
        chances /= np.bincount(actions, chances)[actions]
        targets = np.fromiter(self._targets, np.int64, ends[-1])
        table = Table(np.array(owners)[actions], targets, chances, every)
        self.process = DecisionProcess(table, actions, self.finished)
        self._targets.clear()

    def given(self) -> NDArray[Any]:
        """Each outcome's chance, as the game gave it."""
        return self._by_outcome(np.fromiter(self._given, object))

    def _by_outcome(self, by_run: ArrayLike) -> NDArray[Any]:
        return np.repeat(by_run, np.diff(self._runs, append=len(self.counts)))

    def _search(self) -> tuple[list[Any], ...]:
        """Each action's state and last outcome; whether each state is finished; and its seat."""
        game, owners, ends, over, seats = self.game, [], [], [], []
        for number, state in enumerate(progress(self.states, "Searching")):  # The list grows.
            over.append(is_over := game.is_over(state))
            seats.append(seat := game.seat_in(state) if game.player and not is_over else 0)
            chooses = game.choices and not is_over
            for choice in self._choices_in(state, seat) if chooses else (None,):
                arguments = (state, choice) if chooses else (state,)
                outcomes = [(1, state)] if is_over else self._listed("turn", game.turn, arguments)
                ends.append(self._add_outcomes(outcomes, arguments))
                owners.append(number)
                self.choices.append(choice)
        return owners, ends, over, seats

    def _choices_in(self, state: Any, seat: int) -> list[Any]:
        """What the game offers in a state, or the one of those that the seat's policy takes."""
        if not (offered := self._listed("choices", self.game.choices, (state,))):
            raise ValueError(f"{call('choices', state)} gives no choice. Give one, or finish.")
        if len(offered) == 1:
            self.forced.add(state)
        elif (policy := self.game.policies[seat]) is not None:
            return [choice_of(policy, state, offered)]
        return offered

    def _listed(self, name: str, function: Any, arguments: tuple[Any, ...]) -> list[Any]:
        """What a function gives, as a list. It may be a generator, and even an endless one."""
        try:
            items = function(*arguments)
            if type(items) is list:
                return items
            if type(items) is GeneratorType or _is_like_a_list(items, name):
                rest = iter(items)
                listed = [*islice(rest, BATCH)]
                if len(listed) < BATCH or self._exhausts(rest, listed):
                    return listed
        except Exception as error:
            raise failure(name, arguments, error) from error
        if _is_like_a_list(items, name):
            raise self._too_large(arguments[0])
        raise TypeError(f"{call(name, *arguments)} gives {brief(items)}, and should give a list.")

    def _exhausts(self, rest: Iterator[Any], listed: list[Any]) -> bool:
        """Add the rest to the list, and say whether it came to an end within the limits."""
        scale = Scale(self._scale.room)
        while len(listed) <= self.max_outcomes and scale.has_room_for(listed[-1], BATCH):
            if not (batch := [*islice(rest, BATCH)]):
                return True
            listed += batch
        return False

    def _add_outcomes(self, outcomes: list[Any], arguments: tuple[Any, ...]) -> int:
        """Say how many there now are. This loop is most of the search, so it calls little."""
        numbers, targets, given = self.numbers, self._targets, self._given
        last, size, total = given[-1], self._sizes[-1], 0.0
        for outcome in outcomes:
            try:
                if len(outcome := tuple(outcome)) == 2:
                    chance, after = outcome
                else:
                    chance, after, turns = outcome
                    if not ENDS_TURN[turns] and chance:
                        self._uncounted.append(len(targets))
                if chance is not last:
                    last, size = chance, math.ldexp(chance, 0)  # float() would take text too.
                    self._runs.append(len(targets))
                    given.append(chance)
                    self._sizes.append(size)
            except (TypeError, ValueError, OverflowError, KeyError):
                raise TypeError(
                    f"{call('turn', *arguments)} gives {brief(outcome)}, which is not a pair of a "
                    "chance and the next state. A third item, the turns, is 0 or 1."
                ) from None
            if size > 0.0 or chance > 0:  # A fraction may be too small for a float.
                try:
                    target = numbers.get(after)
                except TypeError:
                    target = None
                targets.append(self._add_state(after, arguments) if target is None else target)
                total += size
            elif chance != 0:
                source = call("turn", *arguments)
                raise ValueError(f"{source} gives the chance {chance}. A chance is from 0 to 1.")
        if len(targets) > self.max_outcomes:
            raise self._too_large(arguments[0])
        if abs(total - 1) > ROUNDING and abs(total - 1) > _precision(outcomes):
            raise ValueError(
                f"The chances from {call('turn', *arguments)} add up to {total:.12g}, and not to "
                "1. Each outcome is a pair: (chance, next state)."
            )
        return len(targets)

    def _add_state(self, state: Any, origin: tuple[Any, ...]) -> int:
        number = len(self.states)
        try:
            self.numbers[state] = number
        except TypeError:
            source = f"A state from {call('turn', *origin)}" if origin else "The start"
            raise TypeError(
                f"{source}, {brief(state)}, is not hashable. Use a tuple in place of a list, and a "
                "frozenset in place of a set."
            ) from None
        self.states.append(state)
        # Each of the first is weighed, and counts for several, since they may be doubling in size.
        stands_for = 8 if number < BATCH else 0 if number % BATCH else BATCH
        if stands_for and not self._scale.has_room_for(state, stands_for):
            raise self._too_large(state)
        return number

    def _too_large(self, state: Any) -> ValueError:
        return ValueError(
            f"This game is too large for max_outcomes={self.max_outcomes:,}: the search had come "
            f"to the state {brief(state)}. Is there no end to the states? Keep in a state only "
            "what the rest of the game depends on, and cap any count."
        )


class Scale:
    """Weighs samples, so that states which grow without end are refused before memory is full."""

    def __init__(self, room: float) -> None:
        self.room = room  # in bytes
        self._met: dict[int, object] = {}  # A board or a name that states share counts once.

    def has_room_for(self, sample: object, stands_for: int) -> bool:
        parts = [sample]
        for part in parts:  # The list grows.
            if id(part) in self._met or isinstance(part, CODE):
                continue
            self.room -= stands_for * sys.getsizeof(part)
            if self.room < 0 or (isinstance(part, int) and part.bit_length() > MAX_STATE_BITS):
                return False
            parts += gc.get_referents(part)
            if not isinstance(part, tuple):  # Tuples within tuples are hashed in full every time.
                self._met[id(part)] = part
        return True


def _is_like_a_list(items: object, name: str) -> bool:
    """A mapping of states to chances would be taken for its keys, and text for its letters."""
    misleading = str | Mapping if name == "turn" else str
    return isinstance(items, Iterable) and not isinstance(items, misleading)


def _precision(outcomes: list[Any]) -> float:
    """How far from 1 the total of these chances may be, because some are NumPy's short floats."""
    kinds = {type(chance) for chance, *_ in outcomes if isinstance(chance, np.floating)}
    return 2 * max((float(np.finfo(kind).eps) for kind in kinds), default=0)
