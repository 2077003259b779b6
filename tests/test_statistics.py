"""`Sample`, and how often `compare` is wrong."""

import math
import pickle
import statistics

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from snl import Board, Die, Rules, Sample, compare, solve, tally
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
        ("12,,30", "game 2 is blank"),
        (np.array([12, 30.5]), "game 2 is 30.5"),
        ([0, -4, math.inf], "game 1 is 0, game 2 is -4 and game 3 is inf"),
        (["12", "3O", True], "game 2 is '3O' and game 3 is True"),
        ([0.5] * 1_000, "991 more"),
        ([], "at least one game"),
        (np.ones((3, 2)), r"shape \(3, 2\)"),
    ],
)
def test_bad_lengths_are_named(values, words):
    with pytest.raises(ValueError, match=words):
        Sample(values)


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


@pytest.mark.parametrize(
    ("exact", "games"),
    [(CLASSIC, 30), (CLASSIC, 10**6), (WAIT_FOR_A_SIX, 1_000)],
    ids=["a class", "a million", "many ties"],
)
def test_true_samples_are_rejected_about_one_time_in_twenty(exact, games):
    rng, chances = np.random.default_rng(games), exact.pmf(np.arange(1_000))
    rejected = sum(not compare(drawn(chances, games, rng), exact) for _ in range(1_000))
    assert 29 <= rejected <= 71  # 50, give or take three standard errors


@pytest.mark.parametrize("games", [1, 5, 12])
def test_a_handful_of_games_is_not_rejected_too_often(games):
    rng, chances = np.random.default_rng(games), CLASSIC.pmf(np.arange(1_000))
    assert sum(not compare(drawn(chances, games, rng), CLASSIC) for _ in range(300)) <= 26


def test_a_million_games_tell_the_two_editions_apart():
    for seed in range(10):
        assert compare(tally("classic-48", games=10**6, rng=seed), CLASSIC).p_value < 1e-6


def test_the_right_mean_with_the_wrong_shape_is_rejected():
    narrow = Sample([30, 33, 36, 38, 42] * 6)
    assert narrow.mean() == pytest.approx(CLASSIC.mean(), abs=0.05)
    assert "Not consistent" in compare(narrow, CLASSIC).verdict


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


def test_games_with_no_luck_or_no_end():
    certain = solve("empty", Rules(die=Die.fair(1))).turns
    assert compare(Sample([100] * 30), certain).p_value == 1
    assert compare(Sample([100] * 29 + [101]), certain).p_value == 0
    never = solve(Board({}, size=3), Rules(finish="exact", die=Die({2: 1}))).turns
    assert compare(Sample([5]), never).p_value == 0


def test_compare_refuses_what_it_cannot_compare():
    with pytest.raises(ValueError, match="counts rolls and the distribution counts turns"):
        compare(Sample(LENGTHS, unit="rolls"), CLASSIC)
    with pytest.raises(TypeError, match="must be a Sample, not a list"):
        compare(LENGTHS, CLASSIC)
    with pytest.raises(TypeError, match="must be a Distribution, not a Solution"):
        compare(Sample(LENGTHS), solve("classic"))
    with pytest.raises(ValueError, match=r"such as 0\.95, not 95"):
        compare(Sample(LENGTHS), CLASSIC, confidence=95)
