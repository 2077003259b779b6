import re

import pytest
from geometry import crossings

from snl import Die, Rules, design, design_many, designing, solve


def mean_of(board, rules=None):
    return float(solve(board, rules).mean_fraction())  # not the arithmetic that the search uses


@pytest.mark.parametrize(
    ("ladders", "snakes", "plain", "exact"),
    [(8, 8, 37.7, 43.7), (9, 6, 27.3, 31.7), (6, 10, 53.0, 77.3)],  # those of our own three boards
)
def test_the_search_meets_each_row_of_the_table(ladders, snakes, plain, exact):
    targets = {Rules(): plain, Rules(finish="exact"): exact}
    board = design(ladders=ladders, snakes=snakes, mean=targets, rng=1)
    assert (len(board.ladders), len(board.snakes)) == (ladders, snakes)
    assert all(abs(mean_of(board, rules) - mean) <= 0.05 for rules, mean in targets.items())
    squares = {square for jump in board.jumps.items() for square in jump}
    assert len(squares - {1, 100}) == 2 * (ladders + snakes)
    assert all(abs(a - b) >= 6 and (a - 1) // 10 != (b - 1) // 10 for a, b in board.jumps.items())
    assert crossings(board) <= 3


@pytest.mark.parametrize(
    ("size", "jumps", "rules", "mean"),
    [
        (30, 3, Rules(finish="bounce"), 20),
        (64, 5, Rules(again_on=[6], third_in_a_row="restart", enter_on=[1, 6]), 25),
        (132, 9, Rules(die=Die.sum_of(Die.fair(), Die.fair())), 30),
    ],
)
def test_any_size_and_rules_and_a_seed_repeats(size, jumps, rules, mean):
    first, again, other = (
        design(ladders=jumps, snakes=jumps, mean={rules: mean}, size=size, rng=seed)
        for seed in (1, 1, 2)
    )
    assert first == again != other
    assert first.size == size
    assert abs(mean_of(first) - mean) <= 0.05  # It keeps its rules.


def test_lesson_7_gets_the_board_on_which_its_stand_in_games_were_played():
    shown_by_1_2_0 = {5: 16, 12: 24, 20: 33, 30: 7, 34: 10, 35: 25}
    assert design(ladders=3, snakes=3, mean=15, size=36, rng=1).jumps == shown_by_1_2_0


def test_a_class_gets_different_boards_and_a_latecomer_changes_none():
    target = {"ladders": 2, "snakes": 2, "mean": 11, "size": 36, "rng": 7}
    boards = design_many(6, **target)
    assert len(set(boards)) == 6
    assert design_many(4, **target) == boards[:4]
    assert boards[5].name == "Board 6"


def test_an_impossible_target_is_refused_with_the_nearest_mean(monkeypatch):
    monkeypatch.setattr(designing, "EFFORT", 100_000)
    with pytest.raises(ValueError, match="nearest mean") as refusal:
        design(ladders=0, snakes=3, mean=10, rng=1)
    nearest = float(re.search(r"nearest mean was ([\d.]+\d)", str(refusal.value))[1])
    assert 29.047619 < nearest < 33  # Snakes only slow the empty board's 29.05.


@pytest.mark.parametrize(
    ("options", "error", "message"),
    [
        ({"ladders": 30, "snakes": 30}, ValueError, "no room for 60 tidy jumps"),
        ({"ladders": -1}, ValueError, "ladders must be from 0 to 100"),
        ({"mean": float("inf")}, ValueError, "mean must be above 0 and finite"),
        ({"mean": "30"}, TypeError, "mean must be a number"),
        ({"mean": {"exact": 30}}, TypeError, "rules must be Rules"),
        ({"tolerance": 0}, ValueError, "tolerance must be above 0"),
        ({"ladders": 0, "snakes": 0}, ValueError, r"nearest mean was 29\.0476"),
    ],
)
def test_a_senseless_request_is_refused(options, error, message):
    with pytest.raises(error, match=message):
        design(**{"ladders": 8, "snakes": 8, "mean": 30} | options)
