"""What users kept from earlier releases. Those releases made every file and figure here."""

import pickle
from dataclasses import replace
from fractions import Fraction
from pathlib import Path

import by_fractions
import pytest

import snl
from snl import Board, Die, Game, Model, Rules

DATA = Path(__file__).parent / "data"
UNDO = Rules(finish="exact", again_on=(6,), third_in_a_row="undo")
HOUSE = replace(
    UNDO, finish="bounce", start=1, enter_on=(1,), chain_jumps=True, die=Die({1: 1, 2: 3, 6: 2})
)
PLAIN = Board({2: 7, 8: 4}, size=12)
SPECIAL = replace(PLAIN, miss_turn=[5], roll_again=[3])


def results(release):
    return pickle.loads((DATA / f"results-{release}.pickle").read_bytes())


def test_pickled_boards_and_rules_open_whole():
    kept = pickle.loads((DATA / "release-1.0.0.pickle").read_bytes())
    board, rules = kept["board"], kept["rules"]
    assert repr(board) == "Board({3: 22, 27: 6}, size=30, columns=5, name='Old one')"
    assert {board} == {Board({3: 22, 27: 6}, size=30)}
    assert rules == HOUSE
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
    ("board", "rules", "players", "some", "totals"),
    [
        ("classic", None, 2, [27, 15, 39], [2_388_998, 2_388_998]),
        ("classic", UNDO, 2, [23, 55, 39], [2_234_838, 2_679_328]),
        ("classic", Rules(die=Die({1: 10007, 6: 20011})), 1, [28, 32, 11], [2_243_336, 2_243_336]),
        (SPECIAL, UNDO, 1, [8, 5, 2], [707_494, 822_895]),
    ],
)
def test_seeded_simulations_are_the_same(board, rules, players, some, totals):
    """`tally` is not pinned: its games follow NumPy's multinomial draws, which changed in 2.5."""
    games = snl.simulate(board, rules, games=100_000, players=players, rng=7)
    assert games.turns.values[[0, 1, -1]].tolist() == some
    assert [games.turns.values.sum(), games.rolls.values.sum()] == totals


def test_seeded_models_are_the_same():
    def roll(square, die):
        ends = [1 if square + face == 13 else min(square + face, 20) for face in die]
        return [(1 / len(die), end) for end in ends]

    def played(model, games):
        lengths = model.simulate(games=games, rng=7).values
        return [*lengths[[0, 1, -1]], lengths.sum()]

    sixes = Model(0, lambda n: [(1 / 6, n + 1), (5 / 6, 0)], lambda n: n == 2)
    assert played(sixes, 20) == [2, 54, 22, 568]
    assert played(sixes, 100_000) == [27, 71, 59, 4_202_833]
    dice = Model(0, roll, lambda square: square == 20, choices=lambda _: [(1, 2, 3), (1, 6)])
    assert played(dice, 1_000) == [6, 4, 7, 6_864]


def test_a_board_file_keeps_its_rules_and_special_squares():
    path = DATA / "board-saved-by-1.1.0.toml"
    with pytest.warns(UserWarning, match="rules"):
        board = snl.read_board(path)
    assert (board, board.name, board.columns) == (SPECIAL, "Old one", 3)
    assert snl.read_rules(path) == HOUSE


@pytest.mark.parametrize(("release", "board"), [("1.0.0", PLAIN), ("1.1.0", SPECIAL)])
def test_pickled_answers_open_and_answer_more(release, board):
    kept, now = results(release), snl.solve(board, UNDO)
    assert kept["solution"] == now
    for unit in ("turns", "rolls"):
        assert kept[unit].mean() == pytest.approx(by_fractions.Solver(board, UNDO, unit).mean())
        assert (kept[unit], kept[unit].label) == (getattr(now, unit), "Old one")
    race = now.race(squares=[0, 4])
    assert kept["race"].wins.tolist() == pytest.approx(race.wins.tolist())
    for name in ("rounds", "total_turns"):
        assert kept[name].summary() == getattr(race, name).summary()
    assert kept["equations"].lines[0] == "E[0] = 1 + 1/6 E[1] + 5/6 E[2]"
    assert "48→26" in repr(kept["diagnosis"])


@pytest.mark.parametrize(
    ("release", "board", "tallied", "consistent"),
    [("1.0.0", PLAIN, 7.139, True), ("1.1.0", SPECIAL, 7.265, False)],
)
def test_pickled_games_open_whole(release, board, tallied, consistent):
    kept = results(release)
    assert kept["sample"].values.tolist() == [12, 40, 25, 19]
    again = snl.simulate(board, UNDO, games=20, players=2, rng=7)
    assert kept["simulation"].to_frame().equals(again.to_frame())
    assert (len(kept["tally"]), kept["tally"].mean()) == (1_000, tallied)
    assert kept["comparison"].consistent == consistent


def test_pickled_results_that_1_1_0_added_open():
    kept = results("1.1.0")
    assert (kept["board"], kept["rules"]) == (SPECIAL, UNDO)
    assert snl.move(kept["board"], UNDO, 1, 4).special == "miss_turn"
    assert kept["snakes"].mean() == pytest.approx(kept["solution"].jump_uses()[8])
    sixes = kept["model_turns"]
    assert (sixes.mean(), sixes.pmf(2), sixes.min()) == pytest.approx((42, 1 / 36, 2))
    assert kept["model_sample"].values.sum() == 568
    assert kept["mixed_race"].wins.sum() == pytest.approx(1)
