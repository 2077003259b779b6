"""Why is my number different?

Each usual slip, and each pair of them, is solved as a game of its own. The explanations are the
games that would give the answer, as nearly as its digits or its number of games can tell.
"""

import math
import re
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import replace
from decimal import Decimal, InvalidOperation
from fractions import Fraction
from functools import cache
from numbers import Real
from typing import Any

import numpy as np

from snl.diagnosing.matrix_diagnosis import interpret
from snl.diagnosing.recording import of_limits, of_races, round_limits
from snl.diagnosing.report import TOO_LARGE, Diagnosis, explained
from snl.diagnosing.slips import Slip, Slips, short_cut, suspects
from snl.diagnosing.variant import Variant
from snl.display import figure, runs
from snl.engine.board import Board
from snl.engine.rules import Rules
from snl.engine.values import counted, whole
from snl.limits import MAX_RESOLVED_MOVES
from snl.markov.table import Floats
from snl.progress import progress
from snl.simulating.simulation import Simulation
from snl.solving.chain import table_size
from snl.solving.solution import solve
from snl.statistics.comparison import both_means, goodness_of_fit
from snl.statistics.distribution import Distribution
from snl.statistics.sample import Sample, frequencies, refuse_counts, sample_of

# Telling a student that a right program is wrong has to be rare.
ERROR_RATE = 1e-4  # of the test that lengths could come from a game at all
STANDARD_ERRORS = 3.29  # allowed to a simulated mean: 99.9%
ODDS = 1_000  # A game is ruled out if another makes the lengths this many times likelier.
STRETCH = 10  # the odds against a second slip, or against a limit chosen to suit the lengths
MAX_FAULTS = 8
MAX_ROWS = 2_001  # Reading a matrix takes a dozen copies of it.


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
        return _of_a_mean(mean, games, _checked_tolerance(tolerance), truth)
    if games is not None or tolerance is not None:
        raise ValueError("games= and tolerance= are for a mean. Leave them out for a list.")
    refuse_counts(answer)
    if isinstance(answer, Simulation):
        if answer.players > 1:
            raise ValueError(f"diagnose takes one token's games, not {answer.players} players'.")
        answer = answer.turns
    if isinstance(answer, Sample | str):
        return _of_lengths(answer if isinstance(answer, Sample) else Sample(answer), truth)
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
        return _of_lengths(_as_sample(np.asarray(table).ravel()), truth)
    return _of_a_matrix(_as_matrix(table), _labels(table), truth)


def _of_a_mean(
    given: Decimal | Fraction, games: int | None, tolerance: float | None, truth: Variant
) -> Diagnosis:
    exponent = given.as_tuple().exponent if isinstance(given, Decimal) else None
    rounding = 0.5 * 10.0**exponent if isinstance(exponent, int) else 0.0
    value, slack, length_of = float(given), rounding if tolerance is None else tolerance, _solver()

    def mean_of(slips: Slips, game: Variant) -> float:
        return length_of(slips, game).mean() + game.miscount

    def fits(slips: Slips, game: Variant) -> bool:
        mean, noise = mean_of(slips, game), 0.0
        if games and math.isfinite(mean):
            noise = STANDARD_ERRORS * length_of(slips, game).std() / games**0.5
        return math.isclose(value, mean, abs_tol=(slack + noise) * (1 + 1e-9))

    correct, exact = fits((), truth), length_of((), truth)
    shorter = []
    if not correct and value < exact.mean():  # These need a game followed turn by turn.
        limits = round_limits(exact.mean())
        shorter = [*of_races(), *of_limits(limits, limits, truth.unit)]
    tried, notes = _affordable(truth, shorter, pairs=not correct)
    found, gaps = {}, {}
    for slips, game in progress(tried.items(), "Trying slips", len(tried)):
        with suppress(ValueError):  # That game is out of reach.
            if fits(slips, game):
                found[slips] = mean_of(slips, game)
            elif not slips[1:]:
                gaps[slips] = abs(value - mean_of(slips, game))
    shortcut, quotient = short_cut(truth)
    if not correct and math.isclose(value, quotient, abs_tol=slack):
        found[shortcut,] = quotient
    # Some round limit is apt to hit a few digits by coincidence, so without games= those go last.
    ranks = {s: (len(s), _is_limit(s) and not games, abs(found[s] - value)) for s in found}
    found = {slips: found[slips] for slips in sorted(found, key=ranks.__getitem__)}

    decimals = min(9, max(2, 1 - exponent)) if isinstance(exponent, int) else 4
    decimals = min(decimals, 4) if games else decimals
    decimals = max(decimals, min(9, 1 - Decimal(tolerance).adjusted())) if tolerance else decimals
    within = "" if tolerance is None else f" to within {tolerance:g}"
    opening = [
        f"{given} {'fits' if correct else 'does not fit'}{within}: the exact mean is "
        f"{figure(exact.mean(), decimals)}{' turns' * math.isfinite(exact.mean())}."
    ]
    if not (correct or games):
        gap, nearest = abs(value - exact.mean()), min(gaps, key=gaps.__getitem__, default=())
        opening += _luck(gap - slack, exact)
        if not found and gap < 0.005 * value:
            notes.append("It is near, though: perhaps a sum or an iteration stopped too soon.")
        elif not found and nearest and gaps[nearest] < min(gap / 5, 0.02 * value):
            near = figure(mean_of(nearest, tried[nearest]), decimals)
            notes.append(f"The nearest is that {nearest[0].words}: that gives {near}.")
    explanations = _explanations(found, exact.mean() if correct else math.nan, decimals)
    more = "More games" if games else "More digits" if tolerance is None else "A smaller tolerance"
    return explained(correct, opening, explanations, more, notes)


def _luck(gap: float, exact: Distribution) -> list[str]:
    """A line about the most games for which `games=` would allow this gap, if there are any."""
    games = int((STANDARD_ERRORS * exact.std() / gap) ** 2) if math.isfinite(gap) else 0
    if games < 2:
        return []
    about = games - games % 10 ** max(0, len(str(games)) - 2)
    return [
        f"Luck alone could explain that gap in a simulation of up to {about:,} games. "
        "If yours is one, add games=how many, or give its lengths."
    ]


def _of_lengths(sample: Sample, truth: Variant) -> Diagnosis:
    truth = replace(truth, unit=sample.unit)
    (lengths, counts), length_of = frequencies(sample), _solver()
    exact, longest = length_of((), truth), int(lengths[-1])
    limits = of_limits([longest], [longest] if counts[-1] > 1 else [], sample.unit)
    tried, caveat = _affordable(truth, [*of_races(), *limits], turns=longest)

    def log_likelihood(slips: Slips, game: Variant) -> float:
        length = length_of(slips, game)
        gap = abs(sample.mean() - game.miscount - length.mean())
        if slips and gap > 1 + 10 * length.std() / len(sample) ** 0.5:
            return -math.inf  # That is plain without following a long game turn by turn.
        with np.errstate(divide="ignore"):
            score = counts @ np.log(length.pmf(lengths - game.miscount))
            if _is_limit(slips) and score > -math.inf:  # The game that set it is no evidence.
                score += np.log(exact.pmf(longest) / length.pmf(longest) / STRETCH)
        return float(score)

    scores: dict[Slips, float] = {(): log_likelihood((), truth)}
    for slips, game in progress(tried.items(), "Trying slips", len(tried)):
        with suppress(ValueError):  # That game is out of reach.
            scores[slips] = log_likelihood(slips, game)
    bar = max(scores.values()) - math.log(ODDS)

    # Likelihood is far better at telling two games apart, but cannot say that both are wrong.
    objection = goodness_of_fit(sample, exact, ERROR_RATE).objection
    correct, found = not objection and scores[()] > bar, {}
    for slips in sorted(scores, key=lambda slips: len(slips) * math.log(STRETCH) - scores[slips]):
        if slips and scores[slips] > bar and not (correct and (slips[1:] or _is_limit(slips))):
            length, miscount = length_of(slips, tried[slips]), tried[slips].miscount
            mended = sample_of((lengths - miscount, counts), length.unit, "")
            with suppress(ValueError):
                if not goodness_of_fit(mended, length, ERROR_RATE).objection:
                    found[slips] = length.mean() + miscount

    opening = [f"These lengths {'fit' if correct else 'do not fit'}. {both_means(sample, exact)}"]
    if sample.min() < exact.min() < math.inf:
        shortest = counted(int(exact.min()), sample.unit[:-1])
        opening.append(f"No game can be won in fewer than {shortest}, but one took {sample.min()}.")
    elif not correct:
        opening.append(objection or f"A faulty game makes them over {ODDS:,} times as likely.")
    explanations = _explanations(found, exact.mean() if correct else math.nan, 2)
    return explained(correct, opening, explanations, "More games", caveat)


def _is_limit(slips: Slips) -> bool:
    return any(slip.part == "limit" for slip in slips)


def _solver() -> Callable[[Slips, Variant], Distribution]:
    """A function for the length that is recorded, before any miscount. It solves each game once."""
    solved = cache(Variant.length)

    @cache
    def length_of(slips: Slips, game: Variant) -> Distribution:
        length = solved(replace(game, miscount=0))
        return slips[0].record(length) if slips else length

    return length_of


def _of_a_matrix(matrix: Floats, labels: list[int | str] | None, truth: Variant) -> Diagnosis:
    size, shape = truth.board.size, " × ".join(map(str, matrix.shape))
    rows = size + 1 + len(truth.board.miss_turn)
    waiting = ", then waiting on each square that misses a turn" if truth.board.miss_turn else ""
    usual = f"The usual one is {rows} × {rows}, for squares 0 to {size}{waiting}."
    if matrix.shape != (len(matrix),) * 2:
        return Diagnosis(False, (), (f"This matrix does not fit: {shape} is not square.", usual))
    if size >= MAX_ROWS:
        raise ValueError(
            f"The matrix of {size:,} squares is too large to check. Try a smaller board."
        )
    taken = interpret(matrix, labels, truth)
    transposed = "It is transposed: each row should hold the chances of going from one square."
    if taken and taken.fits:
        if taken.transposed:
            return Diagnosis(False, (), ("This matrix is nearly right.", transposed))
        left_out = sorted(set(range(size + 1)) - set(taken.states.tolist()))
        lines = ["This matrix fits the game."]
        if left_out:
            lines.append(f"It does without square{'s' * (len(left_out) > 1)} {runs(left_out)}.")
        return Diagnosis(True, (), tuple(lines))

    tried, caveat = _affordable(truth)
    best = taken
    found: dict[Slips, str] = {}
    for slips, game in progress(tried.items(), "Trying slips", len(tried)):
        if game.miscount or (slips[1:] and any(len(alone) == 1 for alone in found)):
            continue  # A count is not in the matrix, and one slip that gives it all is enough.
        with suppress(ValueError):  # That game has no such matrix.
            if (other := interpret(matrix, labels, game)) and other.fits:
                found[slips], best = "", other
    opening = ["This matrix does not fit the game."]
    if best and best.transposed:
        opening.append(transposed)
    if taken and best and taken.layout == best.layout:
        faults, most = taken.faults(), 3 if found else MAX_FAULTS
        opening += [f"- {fault}" for fault in faults[:most]]
        if len(faults) > most:
            opening.append(f"- And {counted(len(faults) - most, 'more fault')}.")
    elif not best:
        opening.append(f"It is {shape}, which gives no usual choice of squares a row each. {usual}")
    return explained(False, opening, found, "", caveat)


def _affordable(
    truth: Variant, recording: Iterable[Slip] = (), *, pairs: bool = True, turns: int = 0
) -> tuple[dict[Slips, Variant], list[str]]:
    """The suspects that there is time for, and a word about the rest."""
    # Following a game for a thousand turns takes about as long as tabulating its moves.
    moves = table_size(truth.board, truth.rules) * (1 + turns // 1_000)
    everyone = suspects(truth)
    alone: dict[Slips, Variant] = {
        slips: game for slips, game in everyone.items() if len(slips) == 1
    }
    recorded: dict[Slips, Variant] = {(slip,): truth for slip in recording}
    if pairs and moves * len(everyone) <= MAX_RESOLVED_MOVES:
        return everyone | recorded, []
    if moves * len(alone) <= MAX_RESOLVED_MOVES:
        return alone | recorded, ["This game is too large to try slips in pairs."] if pairs else []
    return {}, [TOO_LARGE]


def _explanations(means: dict[Slips, float], true_mean: float, decimals: int) -> dict[Slips, str]:
    """Words for the mean of each explanation, less those with a slip that makes no difference."""
    return {
        slips: f": that gives {figure(mean, decimals)}"
        for slips, mean in means.items()
        if not math.isclose(mean, true_mean)
        and not any(math.isclose(mean, means.get((slip,), math.nan)) for slip in slips if slips[1:])
    }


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
    if isinstance(tolerance, bool) or not isinstance(tolerance, Real):
        raise TypeError(f"tolerance must be a number of turns, such as 0.05, not {tolerance!r}.")
    if not 0 <= tolerance < math.inf:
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
