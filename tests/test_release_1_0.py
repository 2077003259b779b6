"""What users kept from 1.0.0. The pickle and every figure here were made by that release."""

import pickle
from dataclasses import replace
from fractions import Fraction
from pathlib import Path

import pytest

import snl
from snl import Board, Die, Game, Rules

UNDO = Rules(finish="exact", again_on=(6,), third_in_a_row="undo")


def test_pickled_boards_and_rules_open_whole():
    kept = pickle.loads((Path(__file__).parent / "data" / "release-1.0.0.pickle").read_bytes())
    board, rules = kept["board"], kept["rules"]
    assert repr(board) == "Board({3: 22, 27: 6}, size=30, columns=5, name='Old one')"
    assert {board} == {Board({3: 22, 27: 6}, size=30)}
    house = {"start": 1, "enter_on": (1,), "chain_jumps": True, "die": Die({1: 1, 2: 3, 6: 2})}
    assert rules == replace(UNDO, finish="bounce", **house)
    assert kept["move"] == snl.move(board, rules, 1, 2)
    assert snl.solve(board, rules).mean_fraction() == Fraction(
        600698704754884819453377569139302311319307, 56702937136096176013589072923794412386560
    )


def test_a_seeded_game_is_the_same():
    game = Game("classic", UNDO, rng=7)
    assert [game.roll().face for _ in range(12)] == [4, 6, 5, 2, 2, 6, 1, 5, 5, 3, 2, 2]
    assert game.squares == (20, 44)
    assert repr(game.history[0]) == (
        "Move(start=0, face=4, landed=4, jumps=((4, 14),), end=14, event='walk', again=False, "
        "won=False, player=0)"
    )


@pytest.mark.parametrize(
    ("rules", "some", "totals", "counts"),
    [
        (None, [27, 15, 39], [2_388_998, 2_388_998], [13_363, 27_845, 13_559]),
        (UNDO, [23, 55, 39], [2_234_838, 2_679_328], [17_249, 28_515, 13_605]),
    ],
)
def test_seeded_simulations_are_the_same(rules, some, totals, counts):
    games = snl.simulate("classic", rules, games=100_000, players=2, rng=7)
    assert games.turns.values[[0, 1, -1]].tolist() == some
    assert [games.turns.values.sum(), games.rolls.values.sum()] == totals
    assert snl.tally("classic", rules, games=10**6, rng=7).counts()[[10, 20, 40]].tolist() == counts
