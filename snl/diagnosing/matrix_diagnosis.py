"""Which game is this transition matrix for, and which of its rows are wrong?"""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property
from typing import Any

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import breadth_first_order

from snl.diagnosing.report import Diagnosis, explained
from snl.diagnosing.slips import Slips, Variant, suspects
from snl.engine.board import kind
from snl.markov.table import Bools, Floats, Ints
from snl.progress import progress
from snl.solving.solution import solve
from snl.words import significant

EXACT = 1e-7  # the least error allowed in an entry; single precision is about this good
MAX_FAULTS = 4  # rows that get a sentence
MAX_ROWS = 2_001  # Reading a matrix takes a dozen copies of it.


def diagnose_matrix(table: Any, truth: Variant) -> Diagnosis:
    """Check a matrix, whose rows stand for its labels or else for any usual choice of states."""
    size, shape = truth.board.size, " × ".join(map(str, table.shape))
    if (most := max(size + 1, *table.shape)) > MAX_ROWS:
        raise ValueError(f"A matrix may have {MAX_ROWS:,} rows, not {most:,}. Try a smaller board.")
    matrix, labels = _numbers(table), _labels(table)
    rows = size + 1 + len(truth.board.miss_turn)
    waiting = ", then waiting on each square that misses a turn" if truth.board.miss_turn else ""
    usual = f"The usual one is {rows} × {rows}, for squares 0 to {size}{waiting}."
    if matrix.shape != (len(matrix),) * 2:
        return Diagnosis(False, (), (f"This matrix does not fit: {shape} is not square.", usual))
    taken = _interpret(matrix, labels, truth)
    if taken and taken.fits:
        verdict = "is nearly right" if taken.transposed else "fits the game"
        return Diagnosis(not taken.transposed, (), (f"This matrix {verdict}.", *taken.faults()))

    tried, caveat = suspects(truth)
    found: dict[Slips, str] = {}
    for slips, game in progress(tried.items(), "Trying slips", len(tried)):
        if game.miscount or (slips[1:] and any(len(alone) == 1 for alone in found)):
            continue  # A count is not in the matrix, and one slip that gives it all is enough.
        with suppress(ValueError):  # That game has no such matrix.
            if (other := _interpret(matrix, labels, game)) and other.fits:
                found[slips] = ", and the matrix is transposed" if other.transposed else ""
    verdict = "This matrix does not fit the game."
    if found:
        return explained([verdict], found, caveat)
    if taken:
        return Diagnosis(False, (), (verdict, *taken.faults(), *caveat))
    odd = f"It is {shape}, which gives no usual choice of squares a row each. {usual}"
    return explained([verdict, odd], {}, caveat)


def _numbers(table: Any) -> Floats:
    try:
        matrix = np.array(table.toarray() if hasattr(table, "toarray") else table, float)
    except (TypeError, ValueError) as error:
        raise TypeError(f"A matrix must hold only numbers: {error}.") from None
    if not np.isfinite(matrix).all():
        place = np.argwhere(~np.isfinite(matrix))[0].tolist()
        raise ValueError(f"The matrix has {matrix[*place]} at {place}. Use 0 for no chance.")
    return matrix


def _labels(table: Any) -> list[int | str] | None:
    """The states that a DataFrame names, unless its labels are only the default 0, 1, 2, ..."""
    if not hasattr(table, "columns") or not table.index.equals(table.columns):
        return None
    labels: list[int | str] = table.index.tolist()
    named = all(re.fullmatch(r"\d+(, waiting)?", str(label)) for label in labels)
    named = named and table.index.is_unique and any(isinstance(label, int) for label in labels)
    return labels if named and labels != [*range(len(labels))] else None


@dataclass(frozen=True)
class Interpretation:
    """One way to take a matrix: which state each row stands for, and whether it is transposed.

    The states are the squares, then one for waiting on each square that misses a turn.
    """

    game: Variant
    transposed: bool
    states: Ints
    names: list[int | str]  # of all the game's states
    given: Floats  # one row and column for each of `states`
    due: Floats  # the game's own matrix, on the same states
    slack: Floats  # what rounding can explain, in each entry
    matters: Bools  # whether each row has to be right

    @cached_property
    def errors(self) -> Floats:
        """What rounding cannot explain."""
        errors = self.given - self.due
        return np.where((abs(errors) > self.slack) & self.matters[:, None], errors, 0.0)

    @property
    def fits(self) -> bool:
        return not self.errors.any()

    def faults(self) -> Iterator[str]:
        """A line if it is transposed, and one for each of the first few wrong rows."""
        if self.transposed:
            yield "It is transposed: each row should hold the chances of going from one square."
        line = "Column" if self.transposed else "Row"
        wrong = np.flatnonzero(self.errors.any(axis=1))
        for row in wrong[:MAX_FAULTS]:
            yield f"- {line} {self.names[self.states[row]]!r} {self._fault(row)}."
        if len(wrong) > MAX_FAULTS:
            yield f"- In all, {len(wrong):,} {line.lower()}s are wrong."

    def _fault(self, row: int) -> str:
        errors, given, due = self.errors[row], self.given[row], self.due[row]
        # Name the entry that is furthest out: one that is too small, if there is a choice.
        to = np.lexsort((errors, -abs(errors).round(6)))[0]
        verb, name = "staying on" if to == row else "going to", self.names[self.states[to]]
        chances = f"should be {_chance(due[to])}, not {_chance(given[to])}"
        detail = f"the chance of {verb} {name!r} {chances}"
        if abs(given.sum() - due.sum()) > self.slack[row, given != 0].sum() + EXACT:
            return f"sums to {_chance(given.sum())}, not {_chance(due.sum())}: {detail}"
        too_likely, too_rare = set(self.states[errors > 0]), set(self.states[errors < 0])
        for start, end in self.game.board.jumps.items():
            if start in too_likely and end in too_rare:
                return f"misses the {kind(start, end)} {start}→{end}"
        return f"is wrong: {detail}"


def _interpret(
    matrix: Floats, labels: list[int | str] | None, game: Variant
) -> Interpretation | None:
    """The interpretation of a square matrix that comes nearest to the game, if any has its size."""
    (due, names), rounding, size = _matrix_of(game), _rounding(matrix), game.board.size
    rests = np.zeros(len(due), bool)
    rests[breadth_first_order(csr_array(due), game.rules.start, return_predecessors=False)] = True
    weights = game.rules.die.weights.values()
    least_chance = min(weights) / sum(weights)

    options = []
    needed = np.flatnonzero(rests & (np.arange(len(due)) != size))
    numbers = {name: state for state, name in enumerate(names)}
    labelled = np.array([numbers.get(label, len(due)) for label in labels or []])
    for states in [labelled] if labels else _layouts(game, names, rests, len(matrix)):
        kept = states < len(due)
        shown = states[kept]
        if not np.isin(needed, shown).all():
            continue
        own = due[np.ix_(shown, shown)]
        # An entry may be a sum of several rounded chances. One that is due to be 0 has no excuse.
        slack = EXACT + rounding * (own > 0) * np.clip(own / least_chance, 1, len(weights))
        whole_row = np.isclose(own.sum(axis=1), 1) & ~np.isin(shown, [*game.board.jumps])
        for transposed, oriented in ((False, matrix), (True, matrix.T)):
            given = oriented[np.ix_(kept, kept)]
            # Some let a token come to rest past the last square. Those are all the same win.
            past = oriented[np.ix_(kept, ~kept)].sum(axis=1)
            given += np.outer(past * (shown != size), shown == size)
            matters = rests[shown] | (whole_row & given.any(axis=1))
            options.append(
                Interpretation(game, transposed, shown, names, given, own, slack, matters)
            )
    return min(options, key=lambda option: round(abs(option.errors).sum(), 6), default=None)


def _layouts(game: Variant, names: list[int | str], rests: Bools, rows: int) -> Iterator[Ints]:
    """The usual choices of states to give a row. None leaves out one that a token rests in."""
    states, size = np.arange(len(rests)), game.board.size
    every, no_starts = np.ones_like(rests), ~np.isin(states, [*game.board.jumps])
    choices = {
        tuple(states[(rests | chosen) & (states != without) & (rests | (states >= first))])
        for chosen in (every, no_starts, states == size)
        for first in (0, 1)
        for without in (-1, size)
    }
    if len(states) > size + 1:  # A token may wait on the square, and be ready in the extra state.
        swapped, squares = states.copy(), [int(str(n).partition(",")[0]) for n in names[size + 1 :]]
        swapped[squares], swapped[size + 1 :] = states[size + 1 :], squares
        choices |= {tuple(swapped[[*choice]]) for choice in choices}
    elif game.rules.finish == "overshoot" and 0 < rows - size - 1 <= max(game.rules.die.faces):
        choices.add(tuple(range(rows)))
    yield from (np.array(choice, np.int64) for choice in sorted(choices) if len(choice) == rows)


def _matrix_of(game: Variant) -> tuple[Floats, list[int | str]]:
    """The matrix that a program for this variant would build, and the names of its states."""
    free = {start: end for start, end in game.board.jumps.items() if start not in game.tolled}
    table = solve(replace(game.board, jumps=free), game.rules).transition_matrix(game.unit[:-1])
    if game.unit == "rolls" and len(table) > game.board.size + 1:
        raise ValueError("No matrix over squares alone describes one roll of this game.")
    matrix: Floats = table.to_numpy(copy=True)
    for start in game.tolled & game.board.jumps.keys():
        matrix[start] = np.eye(1, len(matrix), game.board.jumps[start])
    return matrix, table.index.tolist()


def _rounding(matrix: Floats) -> float:
    """Half a unit in the last decimal place, if every entry was rounded to just a few."""
    entries = np.unique(matrix)
    for decimals in range(2, 7):
        if np.allclose(entries, entries.round(decimals), rtol=0, atol=EXACT / 2):
            return 0.5 / 10.0**decimals
    return 0.0


def _chance(value: float) -> str:
    simple = Fraction(value).limit_denominator(50)
    return str(simple) if abs(simple - value) < EXACT else significant(value, 4)
