"""“Miss a turn” and “roll again”. test_properties.py puts them through the whole solver."""

import pickle
from dataclasses import replace

import pytest

from snl import BOARDS, Board, Die, Game, Rules, compare, move, simulate, solve, tally
from snl.engine.game import turns_taken

CLASSIC = replace(BOARDS["classic"], miss_turn=(14, 50, 99), roll_again=(6, 33, 75))
SMALL = Board({1: 4}, size=20, miss_turn=[4], roll_again=[2, 7])


@pytest.mark.parametrize(
    ("house", "turns", "rolls"),
    [
        ({}, 38.659361, 39.225122),
        ({"again_on": (6,)}, 32.864678, 39.225122),
        ({"again_on": (6,), "third_in_a_row": "undo"}, 33.428417, 39.756515),
    ],
)
def test_the_reference_means_and_both_simulators(house, turns, rolls):
    rules = Rules(finish="exact", **house)
    solution, games = solve(CLASSIC, rules), simulate(CLASSIC, rules, games=200_000, rng=1)
    assert (solution.turns.mean(), solution.rolls.mean()) == pytest.approx((turns, rolls), abs=5e-7)
    for unit in ("turns", "rolls"):
        for sample in (getattr(games, unit), tally(CLASSIC, rules, games=10**12, unit=unit, rng=1)):
            assert compare(sample, getattr(solution, unit)).p_value > 1e-4


def test_a_missed_turn_goes_by_without_a_roll():
    game = Game(SMALL, Rules(again_on=[1]), players=2)
    first = game.roll(1)  # The ladder leads to the square, which outranks the repeating face.
    assert (first.end, first.again, first.special, game.waiting) == (4, False, "miss_turn", {0})
    assert [game.roll(3).player for _ in range(3)] == [1, 1, 0]
    assert [turns_taken(game, seat) for seat in (0, 1)] == [2, 2]  # Seat 0 is rolling again on 7.
    for _ in range(3):
        game.undo()
    assert (game.player, game.waiting, turns_taken(game, 0)) == (1, {0}, 1)


def test_when_everyone_misses_a_turn_the_order_is_kept():
    game = Game(SMALL, players=3)
    assert [game.roll(face).player for face in (4, 4, 4, 1, 1, 1)] == [0, 1, 2, 0, 1, 2]


def test_chances_count_a_turn_that_is_still_to_be_missed():
    board, rules = Board({}, size=3, miss_turn=[2]), Rules(die=Die.fair(2))
    game = Game(board, rules)
    game.roll(2)  # Seat 1 now has two turns, and wins with 1 then 2; a 2 makes it wait as well.
    assert solve(board, rules).chances(game).tolist() == pytest.approx([3 / 4, 1 / 4])


def test_another_face_starts_the_count_afresh_and_undo_remembers_the_start():
    board = Board({}, size=50, roll_again=[14])
    game = Game(board, Rules(start=1, again_on=[6], third_in_a_row="undo"))
    assert [game.roll(face).end for face in (6, 6, 1, 6, 6, 6)] == [7, 13, 14, 20, 26, 1]


def test_a_token_that_did_not_move_is_left_alone():
    board = Board({}, size=10, miss_turn=[8])
    assert move(board, Rules(finish="exact"), 8, 4).special == ""
    assert move(board, Rules(finish="bounce"), 8, 4).special == "miss_turn"


def test_they_are_part_of_the_board():
    assert SMALL != replace(SMALL, miss_turn=()) != replace(SMALL, roll_again=())
    assert eval(repr(SMALL)) == pickle.loads(pickle.dumps(SMALL)) == SMALL
    assert SMALL.describe().splitlines()[-2:] == ["Miss a turn: 4.", "Roll again: 2, 7."]


@pytest.mark.parametrize(
    ("squares", "error", "words"),
    [
        ({"miss_turn": [5], "roll_again": [5]}, ValueError, "5 is a “miss a turn” square"),
        ({"roll_again": [3]}, ValueError, "3 starts a ladder to 9"),
        ({"miss_turn": [10]}, ValueError, "10 is the last square"),
        ({"miss_turn": [0]}, ValueError, "from 1 to 10, not 0"),
        ({"miss_turn": 5}, TypeError, "tuple of squares"),
    ],
)
def test_impossible_squares_are_named(squares, error, words):
    with pytest.raises(error, match=words):
        Board({3: 9}, size=10, **squares)


@pytest.mark.parametrize("use", [Game, solve, simulate])
def test_a_turn_that_could_never_end_is_refused(use):
    board = Board({4: 3, 5: 3}, size=10, roll_again=[3])
    with pytest.raises(ValueError, match="never end: from square 3"):
        use(board, Rules(die=Die.fair(2)))
    assert solve(board, Rules(die=Die.fair(3))).traps == ()
