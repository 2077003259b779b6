"""What users kept from earlier releases. Those releases made every file and figure here."""

import pickle
import shutil
from dataclasses import replace
from fractions import Fraction
from pathlib import Path

import pytest

import snl
from snl import Board, Die, Game, Model, Rules
from snl.files.records import Records

DATA = Path(__file__).parent / "data"
UNDO = Rules(finish="exact", again_on=(6,), third_in_a_row="undo")
HOUSE = replace(
    UNDO, finish="bounce", start=1, enter_on=(1,), chain_jumps=True, die=Die({1: 1, 2: 3, 6: 2})
)
PLAIN = Board({2: 7, 8: 4}, size=12)
SPECIAL = replace(PLAIN, miss_turn=[5], roll_again=[3])


def test_pickled_boards_and_rules_open_whole():
    kept = pickle.loads((DATA / "release-1.0.0.pickle").read_bytes())
    board, rules = kept["board"], kept["rules"]
    assert (board.columns, board.name, board.rules) == (5, "Old one", Rules())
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


@pytest.mark.parametrize("release", ["1.1.0", "1.2.0"])
def test_a_board_file_keeps_its_rules_and_special_squares(release):
    board = snl.read_board(DATA / f"board-saved-by-{release}.toml")
    assert (board, board.name, board.columns, board.rules) == (SPECIAL, "Old one", 3, HOUSE)


@pytest.mark.parametrize("release", ["1.1.0", "1.2.0"])
def test_pickled_boards_moves_and_games_open_whole(release):
    kept = pickle.loads((DATA / f"release-{release}.pickle").read_bytes())
    assert (kept["board"], kept["board"].rules, kept["rules"]) == (SPECIAL, Rules(), UNDO)
    assert (kept["move"].end, kept["move"].special) == (5, "miss_turn")
    assert kept["sample"].values.tolist() == [12, 40, 25, 19]
    assert kept["counts"] == snl.Sample([7, 7, 9], unit="rolls")
    again = snl.simulate(SPECIAL, UNDO, games=20, players=2, rng=7)
    assert kept["simulation"].to_frame().equals(again.to_frame())


def test_records_open_whole(tmp_path, monkeypatch):
    shutil.copy(DATA / "records-1.2.0.json", tmp_path / "records.json")
    monkeypatch.setenv("SNL_DATA_DIR", str(tmp_path))
    records, classic = Records(), snl.BOARDS["classic"]
    assert (records.best(classic, Rules()), records.best(SPECIAL, UNDO)) == (17, 4)
    records.submit(classic, Rules(), 17, stands=False)
    assert records.best(classic, Rules()) == 21
