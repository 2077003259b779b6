"""`diagnose`, on means and lengths from programs that share nothing with snl."""

import math
import pickle
from fractions import Fraction
from functools import cache

import numpy as np
import pandas as pd
import pytest
from scipy.sparse import csr_array
from students import (
    BUGS,
    CLASSIC,
    CLASSIC_48,
    SMALL,
    blames,
    students_games,
    students_matrix,
    students_mean,
)

import snl
from snl import Board, Die, Rules, diagnose
from snl.diagnosing.slips import Variant

EXACT = Rules(finish="exact")


@pytest.fixture(scope="module", autouse=True)
def each_faulty_game_is_solved_once():
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(Variant, "length", cache(Variant.length))
        yield


# A mean


@pytest.mark.parametrize("slip", BUGS)
def test_a_mean_in_full_points_at_its_one_slip(slip):
    diagnosis = diagnose(students_mean(**BUGS[slip]), "classic")
    assert not diagnosis.correct
    assert len(diagnosis.slips) == 1
    assert blames(diagnosis, slip)
    assert slip[1:] in str(diagnosis)


@pytest.mark.parametrize(
    "pair",
    [
        ("too many, a 7", "has to pass square 100"),
        ("finish='bounce'", "starts on square 1"),
        ("each jump costs a turn", "one too low"),
        ("other classic edition", "finish='exact'"),
        ("other classic edition", "each jump costs a turn"),
        ("the jumps are ignored", "too few"),
    ],
)
def test_two_slips_together(pair):
    assert blames(diagnose(students_mean(**BUGS[pair[0]], **BUGS[pair[1]]), "classic"), *pair)


def test_slips_are_worked_out_for_any_board_and_die():
    board, rules = Board(SMALL, size=20), Rules(die=Die.fair(4), finish="bounce")
    game = {"jumps": SMALL, "goal": 20, "finish": "bounce"}
    assert diagnose(students_mean(faces=range(1, 5), **game), board, rules).correct
    assert blames(diagnose(students_mean(faces=range(1, 6), **game), board, rules), "a 5")


@pytest.mark.parametrize(
    ("answer", "correct"),
    [
        *[
            (right, True)
            for right in (39, 39.2, 39.23, 39.225, 39.225122, "39.2", np.float32(39.2))
        ],
        *[
            (wrong, False)
            for wrong in (40, 39.0, 39.3, "39.20", 39.22, 39.225123, Fraction(196, 5))
        ],
    ],
)
def test_a_mean_is_held_to_the_digits_it_has(monkeypatch, answer, correct):
    monkeypatch.setattr("snl.diagnosing.slips.MAX_RESOLVED_MOVES", 0)  # just the verdict
    assert diagnose(answer, "classic", EXACT).correct is correct


def test_an_exact_fraction_is_correct():
    tiny, coin = Board({2: 7, 3: 5, 6: 1, 8: 4}, size=9), Die.fair(2)
    assert diagnose(Fraction(7), tiny, Rules(finish="exact", die=coin, start=1))


def test_a_right_answer_is_told_the_mean():
    assert str(diagnose(35.835, "classic")) == "35.835 fits: the exact mean is 35.8349 turns."


def test_a_rough_wrong_answer_lists_all_that_fit():
    rough = diagnose(31, "classic-48")
    assert blames(rough, "a 7")
    assert blames(rough, "a 7", "has to pass")
    assert f"{len(rough.slips)} explanations fit" in str(rough)
    assert str(rough).count("\n- ") == 3 < len(rough.slips)


def test_a_simulated_mean_is_allowed_its_noise():
    mean = np.mean(students_games(2_000, seed=1))
    assert not diagnose(mean, "classic").correct
    assert diagnose(mean, "classic", games=2_000).correct
    assert blames(diagnose(30.8, "classic-48", games=1_000), "a 7", "has to pass")


def test_the_luck_that_would_explain_a_gap_comes_first():
    # The gap is 36.2 − 0.05 − 35.8349, and the standard deviation is 23.35: 59,400 games.
    assert "up to 59,000 games" in str(diagnose(36.2, "classic")).splitlines()[1]
    assert diagnose(36.2, "classic", games=59_000).correct
    assert not diagnose(36.2, "classic", games=60_000).correct


def test_a_gap_that_is_small_beside_luck_blames_no_near_miss():
    assert diagnose(36.951, "classic").slips == ()  # A count one too high gives 36.835.


def test_no_luck_gives_a_mean_below_the_shortest_game():
    board = Board(SMALL, size=20)
    assert "Luck" not in str(diagnose(0.4, board))
    assert not diagnose(0.4, board, games=1).correct


def test_a_tolerance_replaces_the_digits():
    board, mean = Board(SMALL, size=20), students_mean(jumps=SMALL, goal=20)
    assert diagnose(round(mean), board).correct
    assert not diagnose(round(mean), board, tolerance=0.05).correct
    assert diagnose(mean + 0.049, board, tolerance=0.05).correct
    assert blames(diagnose(mean + 1.04, board, tolerance=0.05), "one too high")
    for answer, tolerance, error in (
        (5, -1, ValueError),
        (5, "1", TypeError),
        ([5], 1, ValueError),
    ):
        with pytest.raises(error, match="tolerance"):
            diagnose(answer, board, tolerance=tolerance)


def test_a_contest_that_left_out_its_long_games():
    jumps = {32: 62, 42: 68, 12: 98, 95: 13, 97: 25, 93: 37, 79: 27, 75: 19, 49: 47, 67: 17}
    die = Die(dict(enumerate([32, 32, 12, 4, 7, 13], 1)))
    game = Board(jumps), Rules(finish="exact", start=1, die=die)
    slip = "games of over 1,000 turns are left out"
    assert diagnose(161.9, *game).slips == ((slip,),)
    assert diagnose(160, *game, games=5_000).slips[0] == (slip,)
    published = diagnose(160, *game)
    assert published.slips == ((slip,),)
    assert "161.93, which is near enough if yours was simulated" in str(published)


def test_the_mean_of_capped_games_or_of_winners():
    board, matrix = Board(SMALL, size=20), students_matrix(SMALL, goal=20)
    playing = np.array([1 - np.linalg.matrix_power(matrix, k)[0, 20] for k in range(150)])
    assert blames(diagnose(playing[:10].sum(), board), "capped at 10 turns")
    assert blames(diagnose((playing**3).sum(), board), "races of 3")


def test_the_published_figures_that_mislead():
    assert blames(diagnose(28.6, "empty"), "100 / 3.5")
    assert blames(diagnose(39.7, "classic", EXACT), "a ladder to square 100 costs a turn")


def test_it_says_so_when_nothing_fits():
    diagnosis = diagnose(12.3456, "classic")
    assert (diagnosis.correct, diagnosis.slips) == (False, ())
    assert "None of the usual slips" in str(diagnosis)


@pytest.mark.parametrize(
    ("house", "answer", "slip"),
    [
        ({"again_on": (6,)}, 39.225122, "rolls are counted"),
        ({"again_on": (6,), "third_in_a_row": "undo"}, 32.799362, "third in a row"),
        ({"enter_on": (6,)}, 39.225122, "any face enters"),
        ({"start": 1}, 39.225122, "starts off the board"),
    ],
)
def test_forgotten_house_rules(house, answer, slip):
    assert blames(diagnose(answer, "classic", Rules(finish="exact", **house)), slip)


def test_a_mean_with_special_squares():
    board = Board(CLASSIC, miss_turn=(14, 50, 99), roll_again=(6, 33, 75))
    assert diagnose(38.659361, board, EXACT).correct
    diagnosis = diagnose(39.225122, board, EXACT)
    assert blames(diagnosis, "the special squares are ignored")
    assert blames(diagnosis, "rolls are counted")


def test_a_chain_of_jumps_taken_to_its_end():
    answer = students_mean(jumps={2: 15, 7: 15, 18: 4}, goal=20)
    assert blames(diagnose(answer, Board({2: 7, 7: 15, 18: 4}, size=20)), "goes on")


def test_an_infinite_mean():
    two_dice = Rules(finish="exact", die=Die.sum_of(Die.fair(), Die.fair()))
    assert diagnose(math.inf, "classic", two_dice).correct
    assert "the exact mean is infinite." in str(diagnose(20.5, "classic", two_dice))
    assert not diagnose(math.inf, "classic").correct


# Lengths


@pytest.mark.parametrize("slip", [slip for slip in BUGS if "edition" not in slip])
def test_simulated_lengths_point_at_their_slip(slip):
    # A slip of one square or one turn shows in far fewer games if there are no jumps.
    subtle = slip in ("has to pass square 100", "starts on square 1", "one too high")
    board, bugs = ("empty", {"jumps": {}, **BUGS[slip]}) if subtle else ("classic", BUGS[slip])
    diagnosis = diagnose(students_games(3_000, 2, **bugs), board)
    assert not diagnosis.correct
    assert blames(diagnosis, slip)


@pytest.mark.parametrize(
    ("record", "slip"),
    [
        (lambda games: games[games <= 80], "games of over 80 turns are left out"),
        (lambda games: games.clip(0, 100), "lengths are capped at 100 turns"),
        (lambda games: games.reshape(-1, 2).min(axis=1), "the winners', in races of 2"),
    ],
)
def test_right_games_recorded_wrongly(record, slip):
    assert slip in diagnose(record(np.array(students_games(2_000, 7))), "classic").slips[0][0]


def test_lengths_with_special_squares():
    board, game = (
        Board(SMALL, size=20, miss_turn=(4, 13), roll_again=(9,)),
        {"jumps": SMALL, "goal": 20},
    )
    assert diagnose(students_games(3_000, 8, misses=(4, 13), again=(9,), **game), board).correct
    forgetful = students_games(3_000, 8, again=(9,), **game)
    assert diagnose(forgetful, board).slips[0] == ('the "miss a turn" squares are ignored',)


def test_the_blog_simulation_has_two_bugs():
    lengths = students_games(20_000, 3, jumps=CLASSIC_48, faces=range(1, 8), goal=101)
    assert blames(diagnose(lengths, "classic-48"), "a 7", "has to pass")


def test_right_programs_pass_at_any_size():
    for seed, games in enumerate([1, 5, 30, 1_000, 20_000]):
        assert diagnose(students_games(games, seed, jumps=SMALL, goal=20), Board(SMALL, size=20))


def test_thirty_games_admit_that_they_prove_little():
    words = str(diagnose(students_games(30, 4), "classic"))
    assert "More games would be needed" in words
    assert words.count("\n- ") == 3


def test_a_one_in_three_thousand_fluke_is_not_called_wrong():
    assert diagnose(snl.simulate("classic-48", games=60_000, rng=2).turns, "classic-48").correct


def test_a_million_games_tell_the_editions_apart():
    diagnosis = diagnose(snl.tally("classic-48", games=10**6, rng=1), "classic")
    assert len(diagnosis.slips) == 1
    assert blames(diagnosis, "other classic edition")


def test_lengths_come_in_many_forms():
    lengths, board = students_games(50, 5, jumps={}, goal=12), Board({}, size=12)
    forms = [np.array(lengths), pd.Series(lengths), pd.DataFrame({"turns": lengths})]
    forms += [snl.Sample(lengths), " ".join(map(str, lengths)), iter(lengths)]
    assert {diagnose(form, board) for form in forms} == {diagnose(lengths, board)}


def test_lengths_that_no_slip_explains():
    diagnosis = diagnose([3, 36] * 50, "classic", EXACT)
    assert (diagnosis.correct, diagnosis.slips) == (False, ())
    assert "fewer than 7 turns, but one took 3" in str(diagnosis)


# The rest


@pytest.mark.parametrize(
    ("answer", "error", "words"),
    [
        (None, TypeError, "a mean, a list of lengths or a matrix, not None"),
        (True, TypeError, "not True"),
        (math.nan, ValueError, "nan cannot be checked"),
        ([], ValueError, "at least one game"),
        ([20, 0], ValueError, "game 2 is 0"),
        ([20, 31.5], ValueError, "game 2 is 31.5"),
        ("about 39", ValueError, "game 1 is 'about'"),
        ("28,57", ValueError, "a mean or two games"),
        (snl.Sample([7, 7, 9]).counts(), ValueError, "from_counts"),
        ([[0.5, 0.5], [1]], ValueError, "differ in length"),
        ([[0, math.nan], [0, 1]], ValueError, r"nan at \[0, 1\]"),
        ([["a", "b"], ["c", "d"]], TypeError, "only numbers"),
    ],
)
def test_bad_answers_are_named(answer, error, words):
    with pytest.raises(error, match=words):
        diagnose(answer, "classic")


@pytest.mark.parametrize(("limit", "words"), [(10_000, "slips in pairs"), (1_000, "any slips")])
def test_a_huge_game_says_what_it_left_untried(monkeypatch, limit, words):
    monkeypatch.setattr("snl.diagnosing.slips.MAX_RESOLVED_MOVES", limit)
    assert f"too large to try {words}" in str(diagnose(1.5, "empty"))


def test_a_faulty_game_whose_variance_overflows_is_passed_over():
    # Without the ladders, the mean is about 1e180.
    jumps = dict.fromkeys(range(5, 65, 2), 3) | dict.fromkeys(range(2, 66, 2), 66)
    game = Board(jumps, size=66), Rules(die=Die({1: 10**6, 2: 1}))
    assert diagnose([2, 2, 2], *game).correct
    assert diagnose(2, *game, games=3).correct


def test_a_huge_matrix_is_refused():
    with pytest.raises(ValueError, match="not 10,001"):
        diagnose(csr_array((10_001, 10_001)), Board({}, size=10_000))


def test_a_diagnosis_is_a_value_that_shows_itself():
    diagnosis = diagnose(31.163, "classic-48")
    assert blames(diagnosis, "a 7", "has to pass")
    assert pickle.loads(pickle.dumps(diagnosis)) == diagnosis
    assert diagnosis._repr_html_().count("<li>") == 1
    assert "a &lt;= that should be &lt;" in diagnosis._repr_html_()
