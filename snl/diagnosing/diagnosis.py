"""Why is my number different?

Each usual slip, and each pair of them, is solved as a game of its own. The explanations are the
games that would give the answer, as nearly as its digits or its number of games can tell.
"""

import math
import re
from collections.abc import Iterable
from contextlib import suppress
from decimal import Decimal, InvalidOperation
from fractions import Fraction
from numbers import Real
from typing import Any

import numpy as np

from snl.diagnosing.length_diagnosis import Claim, diagnose_lengths, diagnose_mean
from snl.diagnosing.matrix_diagnosis import MAX_ROWS, diagnose_matrix
from snl.diagnosing.report import Diagnosis
from snl.diagnosing.slips import Variant
from snl.engine.arguments import real, whole
from snl.engine.board import Board
from snl.engine.rules import Rules
from snl.markov.table import Floats
from snl.simulating.simulation import Simulation
from snl.solving.solution import solve
from snl.statistics.sample import Sample, frequencies, refuse_counts, sample_of


def diagnose(
    answer: Any,
    board: Board | str,
    rules: Rules | None = None,
    *,
    games: int | None = None,
    tolerance: float | None = None,
) -> Diagnosis:
    """Does an answer fit this game? If not, which usual slip would produce it?

    answer     a mean in turns, a list of game lengths, or a matrix for one turn
    games      for a mean that was simulated, how many games it averages
    tolerance  how many turns a mean may be out by; without it, the answer's own digits decide

    >>> diagnose(39.598, "classic", Rules(finish="exact")).slips
    (('the board is the other classic edition, with the snake 48→26',),)
    """
    solution = solve(board, rules)
    truth = Variant(solution.board, solution.rules, "turns")
    if (mean := _as_number(answer)) is not None:
        games = None if games is None else whole(games, "games", 1)
        return diagnose_mean(Claim(mean, games, _checked_tolerance(tolerance)), truth)
    if games is not None or tolerance is not None:
        raise ValueError("games= and tolerance= are for a mean. Leave them out for a list.")
    refuse_counts(answer)
    if isinstance(answer, Simulation):
        if answer.players > 1:
            raise ValueError(f"diagnose takes one token's games, not {answer.players} players'.")
        answer = answer.turns
    if isinstance(answer, Sample | str):
        return diagnose_lengths(Sample(answer) if isinstance(answer, str) else answer, truth)
    if not isinstance(answer, Iterable) or isinstance(answer, bytes):
        raise TypeError(f"answer must be a mean, a list of lengths or a matrix, not {answer!r}.")
    shape: tuple[int, ...] = getattr(answer, "shape", ())
    if len(shape) > 1 and min(shape) > MAX_ROWS:
        raise ValueError(
            f"A matrix may have {MAX_ROWS:,} rows, not {shape[0]:,}. Try a smaller board."
        )
    table: Any = answer.toarray() if hasattr(answer, "toarray") else answer
    table = table if hasattr(table, "ndim") else np.array([*table], object)
    if table.ndim == 1 or table.shape[1:] == (1,):
        return diagnose_lengths(_as_sample(np.asarray(table).ravel()), truth)
    return diagnose_matrix(_as_matrix(table), _labels(table), truth)


def _as_number(answer: Any) -> Decimal | Fraction | None:
    """A mean with just the digits that were given, or None if the answer is not one number."""
    if getattr(answer, "shape", None) == ():
        answer = np.asarray(answer)[()]
    if isinstance(answer, Fraction):
        return answer
    if isinstance(answer, bool) or not isinstance(answer, Real | Decimal | str):
        return None
    if isinstance(answer, str) and re.fullmatch(r"\s*\d+,\d+\s*", answer):
        first, second = answer.strip().split(",")
        raise ValueError(
            f"Is {answer!r} a mean or two games? Write a mean with a decimal point, as "
            f"{first}.{second}, and games as a list."
        )
    try:
        number = Decimal(str(answer))
    except InvalidOperation:
        return None
    if number.is_nan() or (number.is_finite() and number.adjusted() > 300):
        raise ValueError(f"A mean of {answer} cannot be checked. Look for a division by zero.")
    return number


def _checked_tolerance(tolerance: float | None) -> float | None:
    if tolerance is None:
        return None
    if not 0 <= real(tolerance, "tolerance", "a number of turns, such as 0.05") < math.inf:
        raise ValueError(f"tolerance must be 0 or more turns, such as 0.05, not {tolerance}.")
    return float(tolerance)


def _as_sample(values: Any) -> Sample:
    """Unlike `Sample`, this allows a length of 0, which a count that is one too low can give."""
    with suppress(TypeError, ValueError):
        if min(values) == 0:
            lengths, counts = frequencies(Sample(values + 1))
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


def _labels(table: Any) -> list[int | str] | None:
    """The states that a DataFrame names, unless its labels are only the default 0, 1, 2, ..."""
    if not hasattr(table, "columns") or not table.index.equals(table.columns):
        return None
    labels: list[int | str] = table.index.tolist()
    named = all(re.fullmatch(r"\d+(, waiting)?", str(label)) for label in labels)
    named = named and table.index.is_unique and any(isinstance(label, int) for label in labels)
    return labels if named and labels != [*range(len(labels))] else None
