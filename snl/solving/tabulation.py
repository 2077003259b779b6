"""A board and its rules as a Markov chain: the engine's `step`, tabulated once."""

from collections.abc import Container
from fractions import Fraction
from functools import cached_property
from itertools import accumulate
from typing import Any

import numpy as np
from numpy.typing import NDArray

from snl.engine.arguments import one_of
from snl.engine.board import Board
from snl.engine.rules import Rules
from snl.engine.step import EXTRA_TURNS, State, between_turns, lumped, path_from, step
from snl.limits import MAX_MOVES
from snl.markov.chain import Chain
from snl.markov.table import Bools, Floats, Ints, Table
from snl.progress import progress
from snl.statistics.lengths import UNITS


class BoardChain(Chain):
    """States 0 to `size` are the squares between turns, and any others follow as they are found.

    Each state has one outcome for each face. Seeded simulations depend on this order of the
    states, so it may never change.
    """

    def __init__(self, board: Board, rules: Rules) -> None:
        self.board, self.rules, faces = board, rules, rules.die.faces
        _refuse_above_the_limit(table_size(board, rules), rules)
        waits = [State(square, waits=1) for square in board.miss_turn]
        states = self.states = [*map(between_turns, range(board.size + 1)), *waits]
        numbers = self.numbers = {state: number for number, state in enumerate(states)}
        targets, landings, repeats = [], [], []
        for number, state in enumerate(progress(states, "Tabulating")):  # The list grows.
            if number == board.size:
                targets.extend([number] * len(faces))
                landings.extend([-1] * len(faces))
                continue
            for face in faces:
                made = step(board, rules, state, face)
                after = made.state
                if made.again:
                    repeats.append(len(targets))
                    after = lumped(after, rules)
                if (target := numbers.get(after)) is None:
                    target = numbers[after] = len(states)
                    states.append(after)
                    _refuse_above_the_limit((target - 1) * len(faces), rules)
                targets.append(target)
                landings.append(made.path[0] if made.path else -1)

        self.landings: Ints = np.array(landings)  # each outcome's square before any jump, or -1
        self.ends_turn: Bools = np.ones(len(targets), bool)
        self.ends_turn[repeats] = False
        self.squares: Ints = np.array([state.square for state in states])
        total, own = sum(rules.die.weights.values()), np.arange(len(states))
        chances = np.tile([weight / total for weight in rules.die.weights.values()], len(states))
        table = Table(own.repeat(len(faces)), np.array(targets), chances, self.squares)
        super().__init__(table, finished=own == board.size)

    @cached_property
    def waiting(self) -> Bools:
        """The states in which a token misses a turn, and does not roll."""
        return np.array([state.waits > 0 for state in self.states])

    def counts(self, unit: str) -> Bools:
        """Which outcomes add one to a length in `unit`."""
        one_of(unit, "unit", UNITS)
        return self.ends_turn if unit == "turns" else ~self.waiting[self.sources]

    def jumps_from(self, starts: Container[int]) -> Ints:
        """How many jumps with these starts each outcome takes."""
        paths = (path_from(self.board, self.rules, s) for s in range(self.board.size + 1))
        by_landing = [sum(start in starts for start in path[:-1]) for path in paths]
        return np.where(self.landings < 0, 0, np.take(by_landing, self.landings))

    def turns_after_resting(self) -> Floats:
        """The expected turns left after coming to rest on each square, with all that it brings."""
        left = self.remaining(self.counts("turns"))[: self.board.size + 1]
        for square, kind in self.board.special_at.items():
            left[square] += EXTRA_TURNS[kind]
        return left

    def turns_after_landing(self) -> dict[int, float]:
        """The same after landing on each square, and so before any jump."""
        return self.after_jumps(self.turns_after_resting())

    def after_jumps(self, values: Floats) -> dict[int, float]:
        """For each square, the value of the one on which a token that lands there comes to rest."""
        squares = range(1, self.board.size + 1)
        return {s: float(values[path_from(self.board, self.rules, s)[-1]]) for s in squares}

    def fractions(self) -> NDArray[Any]:
        """Each outcome's chance, exactly."""
        weights = np.array([Fraction(weight) for weight in self.rules.die.weights.values()])
        return np.tile(weights / weights.sum(), len(self))

    def label(self, number: int) -> int | str:
        """A square's number, or the description of a state that remembers more."""
        square, streak, began, waits = self.states[number]
        notes = {f"roll {streak + 1}": streak, f"from {began}": began is not None, "waiting": waits}
        words = [note for note, holds in notes.items() if holds]
        return ", ".join([str(square), *words]) if words else square


def table_size(board: Board, rules: Rules) -> int:
    """About how many moves it takes to tabulate a game. Four chained jumps count as one."""
    per_square = 3 if rules.third_in_a_row else 1
    if rules.third_in_a_row == "undo":
        per_square = 1 + len(rules.again_on) + min(len(rules.again_on) ** 2, board.size)
    per_square *= len(rules.die.faces)
    squares = plain = board.size + len(board.miss_turn)
    chained = board.jumps if rules.chain_jumps else {}
    for hops in accumulate(len(path_from(board, rules, start)[1:]) // 4 for start in chained):
        if (squares := plain + hops) * per_square > MAX_MOVES:
            break
    return squares * per_square


def _refuse_above_the_limit(moves: int, rules: Rules) -> None:
    if moves > MAX_MOVES:
        costly = {"the third in a row": rules.third_in_a_row, "chained jumps": rules.chain_jumps}
        drop = "".join(f", or drop {name}" for name, is_on in costly.items() if is_on)
        raise ValueError(f"The limit is {MAX_MOVES:,} moves. Use fewer squares or faces{drop}.")
