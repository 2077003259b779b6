"""Why is my number different?

Each usual slip, and each pair of them, is solved as a game of its own. The explanations are the
games that would give the answer, as nearly as its digits or its number of games can tell.
"""

import math
from collections import Counter
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from decimal import Decimal, InvalidOperation
from fractions import Fraction
from functools import cache
from html import escape
from numbers import Real
from typing import Any

import numpy as np

from snl.diagnosing import matrix_diagnosis
from snl.diagnosing.slips import Slips, short_cut, suspects
from snl.diagnosing.variant import Variant
from snl.display import figure, runs
from snl.engine.board import Board
from snl.engine.rules import Rules
from snl.engine.values import counted, whole
from snl.markov.linear import Floats, Ints
from snl.progress import progress
from snl.simulating.simulation import Simulation
from snl.solving.solution import solve
from snl.statistics.comparison import compare
from snl.statistics.distribution import Distribution
from snl.statistics.sample import Sample, sample_of

CONFIDENCE = 0.999  # Telling a student that a right program is wrong has to be rare.
STANDARD_ERRORS = 3.29  # the same confidence, for a mean
ODDS = 1_000  # A game is ruled out if another makes the lengths this many times likelier.
MAX_FAULTS = 8
MAX_SLIP_MOVES = 4_000_000  # in all the faulty games that are solved: some seconds' work
MAX_ROWS = 2_001  # Reading a matrix takes a dozen copies of it.
TOO_LARGE = "This game is too large to try any slips. Test your program on a smaller one."


@dataclass(frozen=True, repr=False)
class Diagnosis:
    """What `diagnose` found. It is true in an `if` when the answer is correct.

    `slips` has each explanation that fits, as a tuple of one slip or two, in words.
    """

    correct: bool
    slips: tuple[tuple[str, ...], ...]
    _lines: tuple[str, ...]

    def __bool__(self) -> bool:
        return self.correct

    def __repr__(self) -> str:
        return "\n".join(self._lines)

    def _repr_html_(self) -> str:
        verdict, *rest = map(escape, self._lines)
        parts = (f"<ul><li>{p[2:]}</li></ul>" if p[:2] == "- " else f"<p>{p}</p>" for p in rest)
        return f"<p><strong>{verdict}</strong></p>" + "".join(parts).replace("</ul><ul>", "")


def diagnose(
    answer: Any, board: Board | str, rules: Rules | None = None, *, games: int | None = None
) -> Diagnosis:
    """Does an answer fit this game? If not, which usual slip would produce it?

    answer  a mean in turns, a list of game lengths, or a matrix for one turn
    games   for a mean that was simulated, how many games it averages

    >>> diagnose(39.598, "classic", Rules(finish="exact"))
    39.598 does not fit: the exact mean is 39.2251 turns.
    One explanation fits:
    - The board is the other classic edition, with the snake 48→26: that gives 39.5984.
    The two classic editions differ in one snake: 47→26 or 48→26.
    """
    solution = solve(board, rules)
    truth = Variant(solution.board, solution.rules, "turns")
    if (mean := _as_number(answer)) is not None:
        return _of_a_mean(mean, None if games is None else whole(games, "games", 1), truth)
    if games is not None:
        raise ValueError("games= says how many games a mean averages. Leave it out for a list.")
    if isinstance(answer, Simulation):
        if answer.players > 1:
            raise ValueError(f"diagnose takes one token's games, not {answer.players} players'.")
        answer = answer.turns
    if isinstance(answer, Sample | str):
        return _of_lengths(answer if isinstance(answer, Sample) else Sample(answer), truth)
    if not isinstance(answer, Iterable) or isinstance(answer, dict | bytes):
        raise TypeError(f"answer must be a mean, a list of lengths or a matrix, not {answer!r}.")
    shape: tuple[int, ...] = getattr(answer, "shape", ())
    if len(shape) > 1 and min(shape) > MAX_ROWS:
        raise ValueError(
            f"A matrix may have {MAX_ROWS:,} rows, not {shape[0]:,}. Try a smaller board."
        )
    table: Any = answer.toarray() if hasattr(answer, "toarray") else answer
    table = table if hasattr(table, "ndim") else np.array([*table], object)
    if table.ndim == 1 or table.shape[1:] == (1,):
        return _of_lengths(_as_sample(np.asarray(table).ravel()), truth)
    return _of_a_matrix(_as_matrix(table), _labels(table), truth)


def _of_a_mean(given: Decimal | Fraction, games: int | None, truth: Variant) -> Diagnosis:
    exponent = given.as_tuple().exponent if isinstance(given, Decimal) else None
    rounding = 0.5 * 10.0**exponent if isinstance(exponent, int) else 0.0
    value, solved = float(given), cache(Variant.length)

    def mean_of(game: Variant) -> float:
        return solved(replace(game, miscount=0)).mean() + game.miscount

    def fits(game: Variant) -> bool:
        mean, noise = mean_of(game), 0.0
        if games and math.isfinite(mean):
            noise = STANDARD_ERRORS * solved(replace(game, miscount=0)).std() / games**0.5
        return math.isclose(value, mean, abs_tol=(rounding + noise) * (1 + 1e-9))

    correct, exact, found = fits(truth), mean_of(truth), {}
    tried, notes = _affordable(truth)
    for slips, game in progress(tried.items(), "Trying slips", len(tried)):
        with suppress(ValueError):  # That game is out of reach.
            if not (correct and slips[1:]) and fits(game):
                found[slips] = mean_of(game)
    shortcut, quotient = short_cut(truth)
    if not correct and math.isclose(value, quotient, abs_tol=rounding):
        found[shortcut,] = quotient

    if not (correct or found or games):
        if math.isclose(value, exact, rel_tol=0.005):
            notes.append("It is near, though: perhaps a sum or an iteration stopped too soon.")
        notes.append("If it comes from a simulation, give its lengths, or add games=how many.")
    decimals = min(9, max(2, 1 - exponent)) if isinstance(exponent, int) else 4
    decimals = min(decimals, 4) if games else decimals
    verdict = (
        f"{given} {'fits' if correct else 'does not fit'}: the exact mean is "
        f"{figure(exact, decimals)}{' turns' * math.isfinite(exact)}."
    )
    explanations = _explanations(found, exact if correct else math.nan, decimals)
    return _diagnosis(
        correct, [verdict], explanations, "More games" if games else "More digits", notes
    )


def _of_lengths(sample: Sample, truth: Variant) -> Diagnosis:
    truth = replace(truth, unit=sample.unit)
    (lengths, counts), solved = sample._table, cache(Variant.length)
    tried, caveat = _affordable(truth)

    def exact_for(game: Variant) -> Distribution:
        return solved(replace(game, miscount=0))

    def log_likelihood(game: Variant) -> float:
        with np.errstate(divide="ignore"):
            return float(counts @ np.log(exact_for(game).pmf(lengths - game.miscount)))

    scores = {truth: log_likelihood(truth)}
    for game in progress(tried.values(), "Trying slips", len(tried)):
        with suppress(ValueError):  # That game is out of reach.
            scores[game] = log_likelihood(game)

    # Likelihood is far better at telling two games apart, but cannot say that both are wrong.
    def fits(game: Variant) -> bool:
        if not scores.get(game, -math.inf) > max(scores.values()) - math.log(ODDS):
            return False
        mended = sample_of((lengths - game.miscount, counts), game.unit, "")
        return compare(mended, exact_for(game), confidence=CONFIDENCE).consistent

    correct, exact, found = fits(truth), exact_for(truth), {}
    for slips, game in sorted(tried.items(), key=lambda item: -scores.get(item[1], -math.inf)):
        with suppress(ValueError):
            if not (correct and slips[1:]) and fits(game):
                found[slips] = exact_for(game).mean() + game.miscount
    verdict = (
        f"{'These lengths fit' if correct else 'These lengths do not fit'}. The mean of "
        f"{counted(len(sample), 'game')} is {figure(sample.mean(), 2)} {sample.unit}; "
        f"the exact mean is {figure(exact.mean(), 2)}."
    )
    opening = [verdict]
    if sample.min() < exact.min() < math.inf:
        shortest = counted(int(exact.min()), sample.unit[:-1])
        opening.append(f"No game can be won in fewer than {shortest}, but one took {sample.min()}.")
    explanations = _explanations(found, exact.mean() if correct else math.nan, 2)
    return _diagnosis(correct, opening, explanations, "More games", caveat)


def _of_a_matrix(matrix: Floats, labels: Ints | None, truth: Variant) -> Diagnosis:
    size, shape = truth.board.size, " × ".join(map(str, matrix.shape))
    usual = f"The usual one is {size + 1} × {size + 1}, for squares 0 to {size}."
    if matrix.shape != (len(matrix),) * 2:
        return Diagnosis(False, (), (f"This matrix does not fit: {shape} is not square.", usual))
    if size >= MAX_ROWS:
        raise ValueError(
            f"The matrix of {size:,} squares is too large to check. Try a smaller board."
        )
    reading = matrix_diagnosis.read(matrix, labels, truth)
    transposed = "It is transposed: each row should hold the chances of going from one square."
    if reading and reading.fits:
        if reading.transposed:
            return Diagnosis(False, (), ("This matrix is nearly right.", transposed))
        left_out = sorted(set(range(size + 1)) - set(reading.squares.tolist()))
        layout = [f"It does without square{'s' * (len(left_out) > 1)} {runs(left_out)}."]
        return Diagnosis(True, (), ("This matrix fits the game.", *layout * bool(left_out)))

    tried, caveat = _affordable(truth)
    best, found = reading, {}
    for slips, game in progress(tried.items(), "Trying slips", len(tried)):
        if game.miscount or any((slip,) in found for slip in slips):
            continue  # A count is not in the matrix, and nor is a second slip that changes nothing.
        with suppress(ValueError):  # That game has no such matrix.
            if (other := matrix_diagnosis.read(matrix, labels, game)) and other.fits:
                found[slips], best = "", other
    opening = ["This matrix does not fit the game.", *[transposed] * bool(best and best.transposed)]
    if reading and best and reading.layout == best.layout:
        faults, most = reading.faults(), 3 if found else MAX_FAULTS
        opening += [f"- {fault}" for fault in faults[:most]]
        opening += [f"- And {counted(len(faults) - most, 'more fault')}."] * (len(faults) > most)
    elif not best:
        opening.append(f"It is {shape}, which gives no usual choice of squares a row each. {usual}")
    return _diagnosis(False, opening, found, "", caveat)


def _affordable(truth: Variant) -> tuple[dict[Slips, Variant], list[str]]:
    """The suspects that there is time for, and a word about the rest."""
    each = truth.board.size * len(truth.rules.die.faces)
    everyone = suspects(truth)
    alone: dict[Slips, Variant] = {
        slips: game for slips, game in everyone.items() if len(slips) == 1
    }
    if each * len(everyone) <= MAX_SLIP_MOVES:
        return everyone, []
    if each * len(alone) <= MAX_SLIP_MOVES:
        return alone, ["This game is too large to try slips in pairs."]
    return {}, [TOO_LARGE]


def _explanations(means: dict[Slips, float], true_mean: float, decimals: int) -> dict[Slips, str]:
    """Words for the mean of each explanation, less those with a slip that makes no difference."""
    return {
        slips: f": that gives {figure(mean, decimals)}"
        for slips, mean in sorted(means.items(), key=lambda item: len(item[0]))
        if not math.isclose(mean, true_mean)
        and not any(math.isclose(mean, means.get((slip,), math.nan)) for slip in slips if slips[1:])
    }


def _diagnosis(
    correct: bool, opening: Sequence[str], found: dict[Slips, str], more: str, notes: Sequence[str]
) -> Diagnosis:
    words = {tuple(slip.words for slip in slips): outcome for slips, outcome in found.items()}
    sentences = [", and ".join(slips) + outcome for slips, outcome in words.items()]
    listing = [f"- {sentence[0].upper()}{sentence[1:]}." for sentence in sentences]
    if correct:
        doubts = [f"{more} would be needed to rule these out:", *listing] if found else []
        return Diagnosis(True, (), (*opening, *doubts))
    names_faults = any(line.startswith("- ") for line in opening)
    if not found and (names_faults or TOO_LARGE in notes):
        return Diagnosis(False, (), (*opening, *notes))
    if len(found) > 1:
        heading = f"{len(found)} explanations fit{f'. {more} may tell them apart' * bool(more)}:"
    else:
        heading = "One explanation fits:" if found else "None of the usual slips explains it."
    # A hint is worth reading if its slip is in a good share of the explanations.
    blamed = Counter(slip.hint for slips in found for slip in slips)
    hints = [hint for hint, times in blamed.items() if 2 * times >= len(found)]
    return Diagnosis(False, tuple(words), (*opening, heading, *listing, *hints, *notes))


def _as_number(answer: Any) -> Decimal | Fraction | None:
    """A mean with just the digits that were given, or None if the answer is not one number."""
    if getattr(answer, "shape", None) == ():
        answer = np.asarray(answer)[()]
    if isinstance(answer, Fraction):
        return answer
    if isinstance(answer, bool) or not isinstance(answer, Real | Decimal | str):
        return None
    try:
        number = Decimal(str(answer))
    except InvalidOperation:
        return None
    if number.is_nan() or (number.is_finite() and number.adjusted() > 300):
        raise ValueError(f"A mean of {answer} cannot be checked. Look for a division by zero.")
    return number


def _as_sample(values: Any) -> Sample:
    """Unlike `Sample`, this allows a length of 0, which a count that is one too low can give."""
    with suppress(TypeError, ValueError):
        if min(values) == 0:
            lengths, counts = Sample(values + 1)._table
            return sample_of((lengths - 1, counts), "turns", "")
    if any(isinstance(value, list | tuple | np.ndarray) for value in values[:1]):
        raise ValueError("The rows of this matrix differ in length. Give each one entry a square.")
    return Sample(values)


def _as_matrix(table: Any) -> Floats:
    try:
        matrix = np.array(table, float)
    except (TypeError, ValueError) as error:
        raise TypeError(f"A matrix must hold only numbers: {error}.") from None
    if not np.isfinite(matrix).all():
        place = np.argwhere(~np.isfinite(matrix))[0].tolist()
        raise ValueError(f"The matrix has {matrix[*place]} at {place}. Use 0 for no chance.")
    return matrix


def _labels(table: Any) -> Ints | None:
    """The squares that a DataFrame names, unless its labels are only the default 0, 1, 2, ..."""
    if not hasattr(table, "columns") or not table.index.equals(table.columns):
        return None
    labels = table.index.to_numpy()
    named = labels.dtype.kind == "i" and table.index.is_unique and labels.min(initial=0) >= 0
    return labels if named and (labels != np.arange(len(labels))).any() else None
