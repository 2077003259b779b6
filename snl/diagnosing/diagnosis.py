"""Why is my number different?

Each usual slip, and each pair of them, is solved as a game of its own. The explanations are the
games that would give the answer, as nearly as its digits or its number of games can tell.
"""

import math
import re
from decimal import Decimal, InvalidOperation
from fractions import Fraction
from numbers import Real
from typing import Any

import numpy as np

from snl import Board, Rules, solve
from snl.diagnosing.length_diagnosis import Claim, diagnose_lengths, diagnose_mean
from snl.diagnosing.matrix_diagnosis import diagnose_matrix
from snl.diagnosing.report import Diagnosis
from snl.diagnosing.slips import Variant
from snl.engine.arguments import real, several, whole
from snl.statistics.sample import Sample, refuse_counts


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
        return diagnose_mean(Claim(mean, _slack(mean, tolerance), games), truth)
    if games is not None or tolerance is not None:
        raise ValueError("games= and tolerance= are for a mean. Leave them out for a list.")
    refuse_counts(answer)
    if isinstance(answer, Sample | str):
        return diagnose_lengths(Sample(answer) if isinstance(answer, str) else answer, truth)
    several(answer, "answer", "a mean, a list of lengths or a matrix")
    table: Any = answer if hasattr(answer, "ndim") else np.array([*answer], object)
    if table.ndim > 1 and table.shape[1:] != (1,):
        return diagnose_matrix(table, truth)
    lengths = np.ravel(table)
    if any(isinstance(each, list | tuple | np.ndarray) for each in lengths[:1]):
        raise ValueError("The rows of this matrix differ in length. Give each one entry a square.")
    return diagnose_lengths(Sample(lengths), truth)


def _as_number(answer: Any) -> Decimal | Fraction | None:
    """A mean with just the digits that were given, or None if the answer is not one number."""
    if getattr(answer, "shape", None) == ():
        answer = np.asarray(answer)[()]
    if isinstance(answer, Fraction):
        return answer
    if isinstance(answer, bool) or not isinstance(answer, Real | Decimal | str):
        return None
    if isinstance(answer, str) and re.fullmatch(r"\s*\d+,\d+\s*", answer):
        raise ValueError(f"Is {answer!r} a mean or two games? Use a decimal point, or a list.")
    try:
        number = Decimal(str(answer))
    except InvalidOperation:
        return None
    if number.is_nan() or (number.is_finite() and number.adjusted() > 300):
        raise ValueError(f"A mean of {answer} cannot be checked. Look for a division by zero.")
    return number


def _slack(mean: Decimal | Fraction, tolerance: float | None) -> float:
    """How far out a mean may be: by the tolerance, or else by half a unit in its last digit."""
    if tolerance is None:
        exponent = mean.as_tuple().exponent if isinstance(mean, Decimal) else None
        return 0.5 * 10.0**exponent if isinstance(exponent, int) else 0
    if not 0 <= real(tolerance, "tolerance", "a number of turns, such as 0.05") < math.inf:
        raise ValueError(f"tolerance must be 0 or more turns, such as 0.05, not {tolerance}.")
    return float(tolerance)
