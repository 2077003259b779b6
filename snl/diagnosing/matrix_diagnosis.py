"""Reading someone's transition matrix as a game, and saying which rows differ from it."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import breadth_first_order

from snl.diagnosing.variant import Variant
from snl.display import runs
from snl.engine.board import kind
from snl.engine.moves import State, step
from snl.markov.linear import Bools, Floats, Ints
from snl.solving.solution import solve

EXACT = 1e-7  # the least error allowed in an entry; single precision is about this good


@dataclass(frozen=True)
class Reading:
    """One way to take a matrix: which square each row stands for, and whether it is transposed."""

    game: Variant
    transposed: bool
    squares: Ints
    given: Floats  # one row and column for each of `squares`
    due: Floats  # the game's own matrix, on the same squares
    slack: Floats  # what rounding can explain, in each entry
    matters: Bools  # whether each row has to be right

    @cached_property
    def errors(self) -> Floats:
        """What rounding cannot explain."""
        errors = self.given - self.due
        return np.where((abs(errors) > self.slack) & self.matters[:, None], errors, 0.0)

    @property
    def layout(self) -> tuple[object, ...]:
        return self.transposed, *self.squares.tolist()

    @property
    def fits(self) -> bool:
        return not self.errors.any()

    def faults(self) -> list[str]:
        """Sentences about the wrong rows. Rows with the same fault share one."""
        rows_by_fault = defaultdict(list)
        for row in np.flatnonzero(self.errors.any(axis=1)).tolist():
            for one, several, detail in self._faults_of(row):
                rows_by_fault[one, several].append((int(self.squares[row]), detail))
        line, sentences = "Column" if self.transposed else "Row", []
        for (one, several), rows in rows_by_fault.items():
            (first, detail), squares = rows[0], runs(square for square, _ in rows)
            if rows[1:]:
                example = f" In {line.lower()} {first}, {detail}." * bool(detail)
                sentences.append(f"{line}s {squares} {several}.{example}")
            else:
                sentences.append(f"{line} {first} {one}{': ' * bool(detail)}{detail}.")
        return sentences

    def _faults_of(self, row: int) -> Iterator[tuple[str, str, str]]:
        """Each fault, worded for one row and for several, with any detail."""
        board, rules, square = self.game.board, self.game.rules, int(self.squares[row])
        errors = dict(zip(self.squares.tolist(), self.errors[row].tolist(), strict=True))
        given = dict(zip(self.squares.tolist(), self.given[row].tolist(), strict=True))
        faces = () if square == board.size else rules.die.faces
        jumps = {jump for f in faces for jump in step(board, rules, State(square), f).jumps}
        for start, end in sorted(jumps):
            if errors.get(end, 0) < 0 and (errors.get(start, 0) > 0 or not given[end]):
                jump = f"the {kind(start, end)} {start}→{end}"
                yield f"misses {jump}", f"miss {jump}", ""
                errors[start] = errors[end] = 0
        if not any(errors.values()):
            return

        # Name the entry that is furthest out: one that is too small, if there is a choice.
        to = max(errors, key=lambda column: (round(abs(errors[column]), 6), -errors[column]))
        chances = f"should be {_chance(given[to] - errors[to])}, not {_chance(given[to])}"
        detail = f"the chance of {'staying on' if to == square else 'going to'} {to} {chances}"
        if square == board.size:
            detail = f"a token that has won stays on {square}, so that entry should be 1"
        total, due = self.given[row].sum(), self.due[row].sum()
        if abs(total - due) > self.slack[row, self.given[row] != 0].sum() + EXACT:
            sums = f"to {_chance(total)}, not {_chance(due)}"
            yield f"sums {sums}", f"sum {sums}", detail
        else:
            yield "is wrong", "are wrong", detail


def read(matrix: Floats, labels: Ints | None, game: Variant) -> Reading | None:
    """The reading of a square matrix that comes nearest to the game, if any has its size."""
    due, rounding, size = _matrix_of(game), _rounding(matrix), game.board.size
    rests = np.zeros(len(due), bool)
    rests[breadth_first_order(csr_array(due), game.rules.start, return_predecessors=False)] = True
    weights = game.rules.die.weights.values()
    least_chance = min(weights) / sum(weights)

    readings = []
    for squares in _layouts(game, rests, len(matrix)) if labels is None else [labels]:
        kept = squares <= size
        shown = squares[kept]
        if not np.isin(np.flatnonzero(rests[:size]), shown).all():
            continue
        own = due[np.ix_(shown, shown)]
        # An entry may be a sum of several rounded chances. One that is due to be 0 has no excuse.
        slack = EXACT + rounding * (own > 0) * np.clip(own / least_chance, 1, len(weights))
        whole_row = np.isclose(own.sum(axis=1), 1) & ~np.isin(shown, [*game.board.jumps])
        for transposed, oriented in ((False, matrix), (True, matrix.T)):
            given = oriented[np.ix_(kept, kept)]
            # Some let a token come to rest past the last square. Those are all the same win.
            past = oriented[np.ix_(kept, ~kept)].sum(axis=1)
            given += np.outer(past * (shown < size), shown == size)
            matters = rests[shown] | (whole_row & given.any(axis=1))
            readings.append(Reading(game, transposed, shown, given, own, slack, matters))
    return min(readings, key=lambda reading: round(abs(reading.errors).sum(), 6), default=None)


def _layouts(game: Variant, rests: Bools, rows: int) -> Iterator[Ints]:
    """The usual choices of squares to give a row. None leaves out one that a token rests on."""
    squares, size = np.arange(len(rests)), game.board.size
    every, no_starts = np.ones_like(rests), ~np.isin(squares, [*game.board.jumps])
    choices = {
        tuple(squares[(rests | chosen) & (squares < end) & (rests | (squares >= first))])
        for chosen in (every, no_starts, squares == size)
        for first in (0, 1)
        for end in (size + 1, size)
    }
    if game.rules.finish == "overshoot" and size + 1 < rows <= size + max(game.rules.die.faces) + 1:
        choices.add(tuple(range(rows)))
    yield from (np.array(choice, np.int64) for choice in sorted(choices) if len(choice) == rows)


def _matrix_of(game: Variant) -> Floats:
    """The matrix that a program for this variant would build, on squares 0 to the last."""
    free = {start: end for start, end in game.board.jumps.items() if start not in game.tolled}
    table = solve(replace(game.board, jumps=free), game.rules).transition_matrix(game.unit[:-1])
    if len(table) > game.board.size + 1:
        raise ValueError("With third_in_a_row, no matrix over squares alone describes one roll.")
    matrix: Floats = table.to_numpy(copy=True)
    for start in game.tolled & game.board.jumps.keys():
        matrix[start] = np.eye(1, len(matrix), game.board.jumps[start])
    return matrix


def _rounding(matrix: Floats) -> float:
    """Half a unit in the last decimal place, if every entry was rounded to just a few."""
    entries = np.unique(matrix)
    for decimals in range(2, 7):
        if np.allclose(entries, entries.round(decimals), rtol=0, atol=EXACT / 2):
            return 0.5 / 10.0**decimals
    return 0.0


def _chance(value: float) -> str:
    simple = Fraction(value).limit_denominator(50)
    return str(simple) if abs(simple - value) < EXACT else f"{value:.4g}"
