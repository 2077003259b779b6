"""The rules as a table, and the table as a Markov chain.

A state is all that the next roll depends on. States 0 to `size` are the squares. Only
`third_in_a_row` needs more: (square, rolls so far in this turn, where the turn began).
"""

from array import array
from functools import cached_property
from typing import Any

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import connected_components, dijkstra

from snl.engine.board import Board
from snl.engine.moves import Jumps, apply_rules
from snl.engine.rules import Rules
from snl.engine.values import one_of
from snl.markov.linear import MAX_WORK, Bools, Floats, Ints, System
from snl.progress import progress
from snl.statistics.lengths import UNITS

MULTIPLICATIONS = 8_000  # that SuperLU makes in a microsecond
MAX_CELLS = 2_100_000  # states × faces, which take a second or two to tabulate


class Chain:
    """Face number f takes state i to `next[i, f]`, and `ends_turn[i, f]` if the turn is over."""

    def __init__(self, board: Board, rules: Rules) -> None:
        self.board, self.rules = board, rules
        self.start, self.finish = rules.start, board.size
        total = sum(rules.die.weights.values())
        self.chances = np.array([weight / total for weight in rules.die.weights.values()])
        self.states = [(square, 0, square) for square in range(board.size + 1)]
        self.jumps_taken: dict[int, Jumps] = {}  # by position in the flattened table
        self._mid_turn: dict[tuple[int, int, int], int] = {}
        self._tabulate()

    def __reduce__(self) -> tuple[Any, ...]:
        return Chain, (self.board, self.rules)

    def __len__(self) -> int:
        return len(self.states)

    def state(self, square: int, streak: int, began: int) -> int:
        """The number of a state, which is given one if it is new."""
        if not (streak and self.rules.third_in_a_row):
            return square
        key = (square, streak, began if self.rules.third_in_a_row == "undo" else 0)
        if key not in self._mid_turn:
            self._mid_turn[key] = len(self.states)
            self.states.append(key)
        return self._mid_turn[key]

    def _tabulate(self) -> None:
        board, rules, faces = self.board, self.rules, self.rules.die.faces
        _refuse_a_huge_table(board, rules)
        targets, repeats = array("q"), array("q")
        for square, streak, began in progress(self.states, "Tabulating"):  # The list grows.
            if square == board.size:
                targets.extend([square] * len(faces))
                continue
            for face in faces:
                _, jumps, end, _, again = apply_rules(board, rules, square, face, streak, began)
                if jumps:
                    self.jumps_taken[len(targets)] = jumps
                if again:
                    repeats.append(len(targets))
                    end = self.state(end, streak + 1, began)
                targets.append(end)
        self.next: Ints = np.frombuffer(targets, np.int64).reshape(-1, len(faces))
        self.ends_turn: Bools = np.ones(self.next.shape, bool)
        self.ends_turn.flat[np.frombuffer(repeats, np.int64)] = False

    def counts(self, unit: str) -> Bools:
        """Which rolls in the table add one to a length in `unit`."""
        one_of(unit, "unit", UNITS)
        return self.ends_turn if unit == "turns" else np.ones_like(self.ends_turn)

    def matrix(self, weights: Floats) -> csr_array:
        """The table as a sparse matrix, with a weight for each face or each cell."""
        entries = np.broadcast_to(weights, self.next.shape).flatten()
        starts = np.arange(0, entries.size + 1, self.next.shape[1], dtype=np.int32)
        where = self.next.astype(np.int32).ravel()
        matrix = csr_array((entries, where, starts), shape=(len(self), len(self)))
        matrix.sum_duplicates()
        return matrix

    def only(self, state: int) -> Floats:
        """The chances of being in each state, for a token known to be in this one."""
        chances = np.zeros(len(self))
        chances[state] = 1
        return chances

    # Graph before algebra: what *can* happen is decided without any arithmetic.

    @cached_property
    def graph(self) -> csr_array:
        return self.matrix(np.ones(1))

    @cached_property
    def groups(self) -> Ints:
        """States get the same number when each can reach the other."""
        labels: Ints = connected_components(self.graph, connection="strong")[1]
        return labels

    @cached_property
    def final(self) -> Bools:
        """The states of groups that no token leaves: the last square, and the heart of any trap."""
        leaves = np.zeros(len(self), bool)
        leaves[self.groups[(self.groups[self.next] != self.groups[:, None]).any(axis=1)]] = True
        return ~leaves[self.groups]

    @cached_property
    def doomed(self) -> Bools:
        """The states from which the last square cannot be reached."""
        if self.final.sum() == 1:
            return np.zeros(len(self), bool)
        return ~_reached(self.graph.T, self.finish)

    @cached_property
    def at_risk(self) -> Bools:
        """The states from which a token may never finish."""
        return (
            _reached(self.graph.T, np.flatnonzero(self.doomed))
            if self.doomed.any()
            else self.doomed
        )

    def reachable(self, start: int) -> Bools:
        return _reached(self.graph, start)

    # The algebra: one equation per state.

    @cached_property
    def system(self) -> System:
        """The equations of a token that plays until it is in a final state."""
        return self.equations(np.outer(~self.final, self.chances), self.final.astype(float))

    def equations(self, chances: Floats, leaks: Floats) -> System:
        """A system on this table, unless solving it would take too long."""
        if self._elimination_work > MAX_WORK:
            raise ValueError(
                "Solving this board is out of reach: too many of its jumps pass each other. "
                "Use fewer squares, or fewer long jumps."
            )
        return System(self.next, chances, leaks)

    @cached_property
    def work(self) -> float:
        """What it took to tabulate and solve this chain, in rough microseconds."""
        return 1_000 + self.next.size + self._elimination_work + self.system.solver.work

    @cached_property
    def _elimination_work(self) -> float:
        """Removing a square joins each lower one that leads past it to each that is led back to."""
        squares = self.finish + 1
        if squares**3 / 3 < MULTIPLICATIONS * self.next.size:  # too small to be worth a count
            return 0.0
        ahead, behind = np.arange(len(self)), np.arange(len(self))
        ahead[squares:] = behind[squares:] = 0
        for _ in range(3 if len(self) > squares else 1):  # States within a turn are removed first.
            furthest, highest = ahead[self.next].max(axis=1), np.zeros_like(behind)
            np.maximum.at(highest, self.next, behind[:, None])
            ahead[squares:], behind[squares:] = furthest[squares:], highest[squares:]
        return float(_spanning(furthest[:squares]) @ _spanning(highest[:squares])) / MULTIPLICATIONS

    @cached_property
    def finishing(self) -> Floats:
        """The chance of ever finishing, from each state."""
        if not self.at_risk.any():
            return np.ones(len(self))
        chance = np.where(self.doomed, 0.0, self.system.totals(self.only(self.finish)))
        return np.where(self.at_risk, np.minimum(chance, np.nextafter(1, 0)), 1.0)

    def total(self, gains: Floats | Bools) -> Floats:
        """From each state, the expected sum of a gain for each roll, until a final state."""
        return self.system.totals(gains @ self.chances * ~self.final)

    def remaining(self, unit: str) -> Floats:
        """The expected length of the rest of the game, from each state."""
        return np.where(self.at_risk, np.inf, self.total(self.counts(unit)))

    def variance(self, unit: str, start: int) -> float:
        """The variance of the length from `start`: the same equations, with other gains."""
        if self.at_risk[start]:
            return np.inf
        counts = self.counts(unit)
        means = self.total(counts)
        square = self.total(counts * (1 + 2 * means[self.next]))[start]
        variance = square - means[start] ** 2
        if variance < square / 100:  # Digits cancelled, so add up each roll's surprise instead.
            variance = self.total((counts + means[self.next] - means[:, None]) ** 2)[start]
        return float(variance)

    @cached_property
    def visits(self) -> Floats:
        """The expected number of rolls made from each state."""
        visits = np.where(self.final, np.inf, self.system.visits(self.only(self.start)))
        visits[self.finish] = 0
        return np.where(self.reachable(self.start), visits, 0.0)


def _reached(graph: csr_array, starts: int | Ints) -> Bools:
    reached: Bools = np.isfinite(dijkstra(graph, indices=starts, min_only=True))
    return reached


def _spanning(ends: Ints) -> Ints:
    """For each k, how many i below k have `ends[i]` at k or above."""
    own = np.arange(len(ends))
    passed = np.bincount(np.maximum(ends, own), minlength=len(ends)).cumsum()
    spans: Ints = own + 1 - passed
    return spans


def _refuse_a_huge_table(board: Board, rules: Rules) -> None:
    per_square = 3 if rules.third_in_a_row else 1
    if rules.third_in_a_row == "undo":
        per_square = 1 + len(rules.again_on) + min(len(rules.again_on) ** 2, board.size)
    moves = board.size + (_chained_work(board) if rules.chain_jumps else 0)
    searches = len(rules.again_on) // 60  # Each move looks for its face among those.
    cells = moves * per_square * len(rules.die.faces) * (1 + searches)
    if cells > MAX_CELLS:
        house = {"third_in_a_row": rules.third_in_a_row, "chain_jumps": moves > board.size}
        drop = "".join(f", or drop {name}" for name, used in house.items() if used)
        raise ValueError(
            f"These rules on this board need the work of {cells:,} moves, and the limit is "
            f"{MAX_CELLS:,}. Use fewer squares or faces{drop}."
        )


def _chained_work(board: Board) -> int:
    """The further moves that following each chain of jumps to its end is worth."""
    hops: dict[int, int] = {}
    for start in board.jumps:
        path = [start]
        while path[-1] in board.jumps and path[-1] not in hops:
            path.append(board.jumps[path[-1]])
        known = hops.get(path[-1], 0)
        hops |= {square: known + n for n, square in enumerate(reversed(path)) if n}
    return sum(n // 4 + n * n // 400 for n in hops.values())
