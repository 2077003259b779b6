"""`Sample`, and how often `compare` is wrong."""

import math
import pickle
import re
import statistics

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from snl import Board, Die, Model, Rules, Sample, compare, simulate, solve, tally
from snl.statistics.comparison import _test_mean
from snl.statistics.sample import sample_of

LENGTHS = [12, 40, 25, 19, 64, 25, 19, 101]
CLASSIC = solve("classic").turns
WAIT_FOR_A_SIX = solve(Board({}, size=1), Rules(enter_on=(6,))).turns


def test_a_sample_against_the_standard_library_and_scipy():
    sample = Sample(LENGTHS)
    assert sample.mean() == statistics.mean(LENGTHS)
    assert sample.var() == pytest.approx(statistics.variance(LENGTHS))
    assert sample.sem() == pytest.approx(stats.sem(LENGTHS))
    interval = stats.ttest_1samp(LENGTHS, 0).confidence_interval(0.9)
    assert sample.mean_interval(0.9) == pytest.approx(tuple(interval))
    assert (sample.min(), sample.mode(), sample.median()) == (12, 19, 25)
    for q in np.linspace(0, 1, 17):
        assert sample.quantile(q) == np.quantile(LENGTHS, q, method="inverted_cdf")
    assert (sample.pmf(25), sample.cdf(25), sample.sf(25)) == (2 / 8, 5 / 8, 3 / 8)
    assert sample.counts().to_dict() == {12: 1, 19: 2, 25: 2, 40: 1, 64: 1, 101: 1}


def test_huge_lengths_lose_no_digits():
    assert Sample([10**17 + 1, 10**17 + 3]).var() == 2


@pytest.mark.parametrize(
    "form",
    [
        tuple,
        iter,
        np.array,
        pd.Series,
        lambda lengths: np.array(lengths, float),
        lambda lengths: pd.Series(lengths, dtype="Int64"),
        lambda lengths: [str(length) for length in lengths],
        lambda lengths: "12, 40;25\n19\t64 25 19.0, 101,\n",
    ],
)
def test_a_sample_comes_in_many_forms(form):
    assert Sample(form(LENGTHS)).values.tolist() == LENGTHS


@pytest.mark.parametrize(
    ("values", "words"),
    [
        ([12, None, 30], "game 2 is blank"),
        (pd.Series([12, 30, None]), "game 3 is blank"),
        (pd.Series([None, 12], dtype="Int64"), "game 1 is blank"),
        (np.ma.array([12, 30], mask=[0, 1]), "game 2 is blank"),
        (np.array([12, 30.5]), "game 2 is 30.5"),
        ([0, -4, math.inf], "game 1 is 0, game 2 is -4 and game 3 is inf"),
        (["12", "3O", True], "game 2 is '3O' and game 3 is True"),
        ([0.5] * 1_000, "991 more"),
        ([], "at least one game"),
        (np.ones((3, 2)), r"shape \(3, 2\)"),
        ("Turns\n34", "game 1 is 'Turns'"),
        (Sample(LENGTHS).counts(), "Sample.from_counts"),
        (pd.Series(LENGTHS).value_counts(), "Sample.from_counts"),
    ],
)
def test_bad_lengths_are_named(values, words):
    with pytest.raises(ValueError, match=words):
        Sample(values)


def test_a_sample_from_counts():
    assert Sample.from_counts({9: 1, 7: 2.0, 0: 0}, unit="rolls") == Sample([7, 7, 9], unit="rolls")
    assert Sample.from_counts(pd.Series(LENGTHS).value_counts()) == Sample(LENGTHS)
    assert Sample.from_counts({7: 10**15, 9: 10**15}).mean() == 8
    for counts, words in (({7: 0.5}, "of length 7"), ({0: 1}, "one is 0"), ({}, "number of games")):
        with pytest.raises(ValueError, match=words):
            Sample.from_counts(counts)
    with pytest.raises(TypeError, match=r"Sample\.from_counts"):
        Sample({7: 2})


def test_samples_are_pooled():
    parts = Sample(LENGTHS[:3]), Sample(LENGTHS[3:])
    assert sum(parts).values.tolist() == LENGTHS
    assert Sample.from_counts({12: 1, 25: 1, 40: 1}) + parts[1] == Sample(LENGTHS)
    assert len(Sample.from_counts({7: 2**53}) + Sample([7, 9])) == 2**53 + 2
    with pytest.raises(ValueError, match="turns and of rolls cannot be pooled"):
        parts[0] + Sample([5], unit="rolls")


def test_simulated_values_do_not_overflow():
    values = simulate("steep-valley", Rules(finish="exact"), games=10**6, rng=1).turns.values
    assert values @ values == 9_642_147_315
    assert not values.flags.writeable


def test_a_sample_is_a_frozen_value():
    source = np.array(LENGTHS)
    sample = Sample(source)
    source[0] = 99
    assert sample == Sample(LENGTHS) == pickle.loads(pickle.dumps(sample))
    assert sample != Sample(LENGTHS, unit="rolls")
    with pytest.raises(ValueError, match="read-only"):
        sample.values[0] = 99
    with pytest.raises(AttributeError, match="frozen"):
        sample.unit = "rolls"


def test_one_game_has_no_spread():
    assert math.isnan(Sample([7]).std())
    assert "nan" not in Sample([7])._repr_html_() + repr(Sample([7]))


def drawn(chances, games, rng):
    """A sample from the law in which length k has `chances[k]`."""
    counts = rng.multinomial(games, chances)
    return sample_of((np.flatnonzero(counts), counts[counts > 0]), "turns", "")


def rejected(chances, exact, games, samples):
    rng = np.random.default_rng(games)
    return sum(not compare(drawn(chances, games, rng), exact) for _ in range(samples))


@pytest.mark.parametrize(
    ("exact", "games"),
    [(CLASSIC, 30), (CLASSIC, 10**6), (WAIT_FOR_A_SIX, 1_000)],
    ids=["a class", "a million", "many ties"],
)
def test_true_samples_are_rejected_about_one_time_in_twenty(exact, games):
    # 30, give or take three standard errors. benchmarks/verdicts.py measures it closely.
    assert 14 <= rejected(exact.pmf(np.arange(1_000)), exact, games, 600) <= 46


@pytest.mark.parametrize("games", [1, 8])
def test_a_handful_of_games_is_not_rejected_too_often(games):
    assert rejected(CLASSIC.pmf(np.arange(1_000)), CLASSIC, games, 200) <= 19


def test_a_rare_long_game_is_no_false_alarm():
    """A z-test would reject every sample that has one of these games: one sample in ten."""

    def turn(left):
        return [(0.999, 0), (0.001, 199)] if left is None else [(1, left - 1)]

    chances = np.bincount([1, 200], [0.999, 0.001])
    assert rejected(chances, Model(None, turn, lambda left: left == 0).turns, 100, 200) <= 10


def test_a_five_sided_die_is_usually_caught_in_a_hundred_games():
    five = Rules(die=Die.fair(5))
    assert rejected(solve("classic", five).turns.pmf(np.arange(1_000)), CLASSIC, 100, 200) >= 120
    verdict = compare(simulate("classic", five, games=100, rng=24).turns, CLASSIC).verdict
    assert "45.66 turns; the exact mean is 35.83. The games tend to be too long." in verdict


@pytest.mark.parametrize(("games", "total"), [(3, 50), (3, 4), (40, 330), (10**5, 604_000)])
def test_the_mean_is_tested_against_the_exact_distribution_of_the_total(games, total):
    sample = Sample.from_counts(
        {total // games: games - total % games, total // games + 1: total % games}
    )
    misses = stats.nbinom(games, 1 / 6)
    due = 2 * min(misses.cdf(total - games), misses.sf(total - games - 1))
    assert _test_mean(sample, WAIT_FOR_A_SIX, 0.05)[0] == pytest.approx(due, rel=0.02)


@pytest.mark.parametrize("games", [10, 10**5])
def test_the_margin_is_what_the_test_catches_four_times_in_five(games):
    typical = drawn(WAIT_FOR_A_SIX.pmf(np.arange(300)), games, np.random.default_rng(1))
    margin = float(re.search(r"about (\S+) turns", compare(typical, WAIT_FOR_A_SIX).verdict)[1])
    misses = stats.nbinom(games, 1 / 6)
    assert misses.sf(misses.isf(0.0125) - margin * games) == pytest.approx(0.8, abs=0.03)


def test_a_million_games_tell_the_two_editions_apart():
    for seed in range(3):
        assert compare(tally("classic-48", games=10**6, rng=seed), CLASSIC).p_value < 1e-6


def test_the_right_mean_with_the_wrong_shape_is_rejected():
    narrow = Sample([30, 33, 36, 38, 42] * 6)
    assert narrow.mean() == pytest.approx(CLASSIC.mean(), abs=0.05)
    assert "Some lengths are too common" in compare(narrow, CLASSIC).verdict


@pytest.mark.parametrize(("wild", "words"), [(3, "impossible"), (900, "too unlikely")])
def test_one_wild_game_is_named(wild, words):
    typical = [CLASSIC.quantile((n + 0.5) / 200) for n in range(200)]
    assert compare(Sample(typical), CLASSIC)
    comparison = compare(Sample([*typical, wild]), CLASSIC)
    assert not comparison.consistent
    assert f"A game of {wild} turns is {words}" in comparison.verdict


def test_dropping_the_games_that_never_finish_is_noticed():
    trapped = solve("classic", Rules(finish="exact", die=Die.sum_of(Die.fair(), Die.fair()))).turns
    chances = trapped.pmf(np.arange(500))
    assert not compare(drawn(chances / chances.sum(), 100, np.random.default_rng(1)), trapped)
    assert compare(Sample([20]), trapped).verdict.endswith("infinite, since a game may never end.")


def test_games_with_no_luck_or_no_end():
    certain = solve("empty", Rules(die=Die.fair(1))).turns
    assert compare(Sample([100] * 30), certain).p_value == 1
    assert "unseen" not in compare(Sample([100] * 30), certain).verdict
    assert compare(Sample([100] * 29 + [101]), certain).p_value == 0
    never = solve(Board({}, size=3), Rules(finish="exact", die=Die({2: 1}))).turns
    assert compare(Sample([5]), never).p_value == 0


def test_compare_refuses_what_it_cannot_compare():
    with pytest.raises(ValueError, match="counts rolls, and the distribution turns"):
        compare(Sample(LENGTHS, unit="rolls"), CLASSIC)
    with pytest.raises(TypeError, match="must be of type Sample, not list"):
        compare(LENGTHS, CLASSIC)
    with pytest.raises(TypeError, match="must be of type Distribution, not Solution"):
        compare(Sample(LENGTHS), solve("classic"))
    with pytest.raises(ValueError, match=r"such as 0\.95, not 95"):
        compare(Sample(LENGTHS), CLASSIC, confidence=95)
