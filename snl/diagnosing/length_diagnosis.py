"""Which games would give this mean, or these lengths?"""

import math
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from decimal import Decimal
from fractions import Fraction
from functools import cache

import numpy as np

from snl.diagnosing.report import Diagnosis, explained, likeliest
from snl.diagnosing.slips import Slips, Variant, of_recording, round_limits, short_cut, suspects
from snl.progress import progress
from snl.statistics.comparison import both_means, compare, goodness_of_fit
from snl.statistics.distribution import Distribution
from snl.statistics.sample import Sample, frequencies, sample_of
from snl.words import counted, decimals_for, figure, settled

# Telling a student that a right program is wrong has to be rare.
ERROR_RATE = 1e-4  # of the test that lengths could come from a game at all
STANDARD_ERRORS = 3.29  # allowed to a simulated mean: 99.9%
ODDS = 1_000  # A game is ruled out if another makes the lengths this many times likelier.
STRETCH = 10  # the odds against a second slip, or against a limit chosen to suit the lengths
NEAR = 0.02  # the share by which a simulation of some thousands of games may miss its mean

Means = dict[Slips, float]


@dataclass(frozen=True)
class Claim:
    """A mean that may be out by `slack`, with room besides for the luck of `games`."""

    given: Decimal | Fraction
    slack: float
    games: int | None

    def fits(self, mean: float, length: Distribution) -> bool:
        is_noisy = self.games and mean < math.inf
        noise = STANDARD_ERRORS * length.std() / math.sqrt(self.games or 1) if is_noisy else 0
        return math.isclose(self.given, mean, abs_tol=(self.slack + noise) * (1 + 1e-9))

    def rank(self, slips: Slips, mean: float) -> tuple[int, bool, float]:
        """Some round limit is apt to hit a few digits by luck, so without games= those go last."""
        miss = abs(settled(mean) - float(self.given))
        return len(slips), _is_limit(slips) and not self.games, miss


def diagnose_mean(claim: Claim, truth: Variant) -> Diagnosis:
    """Find the slips that would give a mean, rank them, and put that in words."""
    value, exact = float(claim.given), truth.length()
    is_possible = value + claim.slack >= exact.min()
    correct = is_possible and claim.fits(exact.mean(), exact)
    decimals = max(2, decimals_for(claim.slack or 1e-6))
    true_mean = figure(exact.mean(), decimals) + " turns" * math.isfinite(exact.mean())
    fits = "fits" if correct else "does not fit"
    verdict = f"{claim.given} {fits}: the exact mean is {true_mean}."
    if correct:
        return Diagnosis(True, (), (verdict,))
    found, near, notes = _slips_behind(claim, truth, exact.mean())
    opening, proviso = [verdict], ""
    if is_possible and not claim.games:
        opening += _luck(abs(value - exact.mean()) - claim.slack, exact)
    if not found and not claim.games:
        found, proviso = near, ", which is near enough if yours was simulated"
    ranked = dict(sorted(found.items(), key=lambda each: claim.rank(*each)))
    return explained(opening, _outcomes(ranked, decimals, proviso), notes)


def _slips_behind(claim: Claim, truth: Variant, true_mean: float) -> tuple[Means, Means, list[str]]:
    """Those whose mean fits, single ones whose mean is near, and a word about any left untried."""
    value, limits = float(claim.given), round_limits(true_mean)
    is_short = value < true_mean  # Then games are worth following turn by turn.
    tried, notes = suspects(truth, of_recording(limits, limits, truth.unit) if is_short else ())
    found, near = Means(), Means()
    for slips, length, mean in _solved(tried):
        with suppress(ValueError):  # Its variance is out of reach.
            if claim.fits(mean, length):
                found[slips] = mean
            elif len(slips) == 1 and abs(value - mean) < NEAR * value < abs(value - true_mean) / 5:
                near[slips] = mean
    shortcut, quotient = short_cut(truth)
    if math.isclose(value, quotient, abs_tol=claim.slack):
        found[shortcut,] = quotient
    return found, near, notes


def _luck(gap: float, exact: Distribution) -> list[str]:
    """A line about the most games for which `games=` would allow this gap, if there are any."""
    games = int(settled(STANDARD_ERRORS * exact.std() / gap) ** 2) if math.isfinite(gap) else 0
    if games < 2:
        return []
    about = games - games % 10 ** max(0, len(str(games)) - 2)
    return [
        f"Luck alone could explain that gap in a simulation of up to {about:,} games. "
        "If yours is one, add games=how many, or give its lengths."
    ]


def diagnose_lengths(sample: Sample, truth: Variant) -> Diagnosis:
    """Test the lengths against the true game, and weigh it against each faulty one."""
    truth = replace(truth, unit=sample.unit)
    (lengths, counts), exact = frequencies(sample), truth.length()
    longest = int(lengths[-1])
    recording = of_recording([longest], [longest] if counts[-1] > 1 else [], sample.unit)
    tried, caveat = suspects(truth, recording, turns=longest)

    def log_likelihood(length: Distribution, slips: Slips = (), miscount: int = 0) -> float:
        with np.errstate(divide="ignore"):
            score = counts @ np.log(length.pmf(lengths - miscount))
            if _is_limit(slips) and score > -math.inf:  # The game that set it is no evidence.
                score += np.log(exact.pmf(longest) / length.pmf(longest) / STRETCH)
        return settled(score)

    scores, recorded = {}, {}
    for slips, length, mean in _solved(tried):
        with suppress(ValueError):  # Its variance or its far tail is out of reach.
            if abs(sample.mean() - mean) > 1 + 10 * length.std() / len(sample) ** 0.5:
                continue  # That is plain without following a long game turn by turn.
            scores[slips] = log_likelihood(length, slips, tried[slips].miscount)
            recorded[slips] = length
    own = log_likelihood(exact)
    bar = max([own, *scores.values()]) - math.log(ODDS)

    # Likelihood is far better at telling two games apart, but cannot say that both are wrong.
    _, objection, _ = goodness_of_fit(sample, exact, ERROR_RATE)
    correct, found = not objection and own > bar, {}
    for slips in sorted(scores, key=lambda slips: len(slips) * math.log(STRETCH) - scores[slips]):
        if scores[slips] > bar and not (correct and (slips[1:] or _is_limit(slips))):
            length, miscount = recorded[slips], tried[slips].miscount
            mended = sample_of((lengths - miscount, counts), length.unit, "")
            with suppress(ValueError):
                if compare(mended, length, confidence=1 - ERROR_RATE):
                    found[slips] = length.mean() + miscount

    verdict = f"These lengths {'fit' if correct else 'do not fit'}. {both_means(sample, exact)}"
    if not correct:
        why = objection or f"A faulty game makes them over {ODDS:,} times as likely."
        if sample.min() < exact.min() < math.inf:
            shortest = counted(int(exact.min()), sample.unit[:-1])
            why = f"No game can be won in fewer than {shortest}, but one took {sample.min()}."
        return explained([verdict, why], _outcomes(found, 2), caveat)
    doubts = {slips: mean for slips, mean in found.items() if not math.isclose(mean, exact.mean())}
    heading = ["More games would be needed to rule out slips such as these:"] if doubts else []
    return Diagnosis(True, (), (verdict, *heading, *likeliest(_outcomes(doubts, 2))))


def _is_limit(slips: Slips) -> bool:
    return any(slip.part == "limit" for slip in slips)


def _solved(tried: dict[Slips, Variant]) -> Iterator[tuple[Slips, Distribution, float]]:
    """Each faulty game's recorded length before any miscount, and its mean after."""
    solved = cache(Variant.length)
    for slips, game in progress(tried.items(), "Trying slips", len(tried)):
        with suppress(ValueError):  # That game is out of reach.
            length = slips[0].record(solved(replace(game, miscount=0)))
            yield slips, length, length.mean() + game.miscount


def _outcomes(means: Means, decimals: int, proviso: str = "") -> dict[Slips, str]:
    """Words for the mean of each explanation, less those with a slip that makes no difference."""
    return {
        slips: f": that gives {figure(mean, decimals)}{proviso}"
        for slips, mean in means.items()
        if not any(math.isclose(mean, means.get((slip,), math.nan)) for slip in slips if slips[1:])
    }
