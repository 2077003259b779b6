import itertools
import pickle
from dataclasses import replace

import naive
import pytest

from snl import BOARDS, Board, Die, Rules, move

FINISHES = ["overshoot", "exact", "bounce"]
# A jump from 1, one to the last square, a shared end, and jumps that end on other jumps.
AWKWARD = Board({1: 5, 5: 9, 3: 12, 7: 2, 10: 2, 11: 7}, size=12)


@pytest.mark.parametrize("finish", FINISHES)
@pytest.mark.parametrize("key", BOARDS)
def test_every_square_and_face_agrees_with_the_naive_rules(key, finish):
    board, rules = BOARDS[key], Rules(finish=finish)
    for square, face in itertools.product(range(100), range(1, 7)):
        made = move(board, rules, square, face)
        assert (made.end, made.again) == naive.move(board, rules, square, face)
        assert made.won == (made.end == 100)


@pytest.mark.parametrize("third", [None, "forfeit", "undo", "restart"])
@pytest.mark.parametrize("finish", FINISHES)
def test_every_mix_of_house_rules_agrees_with_the_naive_rules(finish, third):
    die = Die({0: 1, 1: 1, 2: 1, 6: 1, 30: 1})  # a blank face, and one that bounces off the board
    mixes = itertools.product([0, 5], [(), (1, 6)], [(6,), (0, 1)], [False, True])
    for start, enter_on, again_on, chain in mixes:
        rules = Rules(finish=finish, die=die, start=start, enter_on=enter_on, again_on=again_on)
        rules = replace(rules, third_in_a_row=third, chain_jumps=chain)
        for square, face, streak in itertools.product(range(12), die.faces, range(3)):
            made = move(AWKWARD, rules, square, face, streak=streak, began=3)
            assert (made.end, made.again) == naive.move(AWKWARD, rules, square, face, streak, 3)


@pytest.mark.parametrize(
    ("rules", "square", "face", "story"),
    [
        (Rules(), 0, 1, (1, ((1, 5),), 5, "walk")),
        (Rules(chain_jumps=True), 0, 1, (1, ((1, 5), (5, 9)), 9, "walk")),
        (Rules(), 0, 3, (3, ((3, 12),), 12, "walk")),
        (Rules(), 9, 6, (12, (), 12, "walk")),
        (Rules(finish="exact"), 7, 6, (7, (), 7, "too big")),
        (Rules(finish="bounce"), 9, 5, (10, ((10, 2),), 2, "bounce")),
        (Rules(enter_on=[6]), 0, 1, (0, (), 0, "not entered")),
    ],
)
def test_a_move_tells_its_story(rules, square, face, story):
    made = move(AWKWARD, rules, square, face)
    assert (made.landed, made.jumps, made.end, made.event) == story
    assert pickle.loads(pickle.dumps(made)) == made


@pytest.mark.parametrize(
    ("square", "face", "error", "message"),
    [
        (100, 1, ValueError, "square must be from 0 to 99, not 100"),
        (0, 7, ValueError, "This die has no 7"),
        (0, 2.5, ValueError, "face must be a whole number, not 2.5"),
        (0, "6", TypeError, "face must be a whole number, not '6'"),
    ],
)
def test_an_impossible_roll_is_named(square, face, error, message):
    with pytest.raises(error, match=message):
        move("classic", Rules(), square, face)
