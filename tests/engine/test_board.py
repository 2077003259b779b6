import pickle
from dataclasses import FrozenInstanceError, replace

import numpy as np
import pytest

import snl
from snl import BOARDS, Board, Game


def test_squares_zig_zag():
    cell = BOARDS["empty"].cell
    assert [cell(s) for s in (1, 10, 11, 20, 100)] == [(0, 0), (9, 0), (9, 1), (0, 1), (0, 9)]


def test_a_board_is_a_frozen_value_of_its_jumps_and_size():
    jumps = {8: 4, np.int64(2): 7.0}
    board = Board(jumps, size=9, name="Tiny", columns=9)
    jumps[3] = 5
    assert (board.ladders, board.snakes) == ({2: 7}, {8: 4})
    assert len({board, Board([(2, 7), (8, 4)], size=9)}) == 1
    assert board != replace(board, size=10)
    copy = pickle.loads(pickle.dumps(board))
    assert repr(copy) == "Board({2: 7, 8: 4}, size=9, columns=9, name='Tiny')"
    with pytest.raises(TypeError, match="read-only"):
        board.jumps[3] = 5
    with pytest.raises(FrozenInstanceError):
        board.size = 3


@pytest.mark.parametrize(
    ("jumps", "options", "error", "message"),
    [
        ({100: 3}, {}, ValueError, "square 100 is the last square"),
        ({5: 5}, {}, ValueError, "square 5 jumps onto itself"),
        ({5: 101}, {}, ValueError, "5→101 must be from 1 to 100"),
        ({0: 5}, {}, ValueError, "0→5 must be from 1 to 100"),
        ([(27, 6), (27, 44)], {}, ValueError, "square 27 already starts a snake to 6"),
        ({2.5: 7}, {}, ValueError, "whole number, not 2.5"),
        ({}, {"size": 10_001}, ValueError, "size must be from 1 to 10,000"),
        ("3 22", {}, TypeError, "jumps must be like"),
        ([3, 22], {}, TypeError, "pair, not 3"),
    ],
)
def test_an_illegal_board_is_refused_with_the_cause(jumps, options, error, message):
    with pytest.raises(error, match=message):
        Board(jumps, **options)


def test_a_built_in_board_goes_by_its_key_or_its_name():
    assert Game("Gentle slopes").board is Game("gentle-slopes").board is BOARDS["gentle-slopes"]
    with pytest.raises(ValueError, match="No built-in board is called 'hill'"):
        Game("hill")


def test_a_long_run_of_squares_is_refused_at_the_first_bad_one():
    squares = iter(range(1, 1000))
    with pytest.raises(ValueError, match="101"):
        Board((square, square + 1) for square in squares)
    assert next(squares) <= 102

    squares = iter(range(1, 1000))
    with pytest.raises(ValueError, match="101"):
        Board({}, miss_turn=squares)
    assert next(squares) == 102


def test_a_board_is_played_by_its_own_rules_unless_others_are_given():
    exact = snl.Rules(finish="exact")
    plain, board = snl.BOARDS["classic"], replace(snl.BOARDS["classic"], rules=exact)
    assert (board, hash(board), plain.rules) == (plain, hash(plain), snl.Rules())
    assert repr(board).endswith(", rules=Rules(finish='exact'))")
    for _ in range(2):  # Equal boards must not share what is cached.
        assert [snl.Game(each).rules for each in (plain, board)] == [snl.Rules(), exact]
        assert [snl.move(each, None, 97, 5).end for each in (plain, board)] == [100, 97]
    assert snl.solve(board).turns.mean() == pytest.approx(39.225122)
    assert snl.solve(board, snl.Rules()).turns.mean() == pytest.approx(35.834938)
    assert snl.simulate(board, rng=1) == snl.simulate(plain, exact, rng=1)
    assert snl.play(board).game.rules == snl.explore(board).board.rules == exact
    with pytest.raises(ValueError, match="start must be below"):
        Board({}, size=9, rules=snl.Rules(start=9))
