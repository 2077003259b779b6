import copy
import itertools
import math
import pickle
import secrets
import statistics
from collections import Counter

import naive
import numpy as np
import pytest

from snl import BOARDS, Board, Game, Rules, solve

OURS = ["hillside", "gentle-slopes", "steep-valley"]
FINISHES = ["overshoot", "exact"]


def played(*arguments, **options):
    game = Game(*arguments, **options)
    while game.winner is None:
        game.roll()
    return game


@pytest.mark.parametrize("players", [1, 2, 3, 4])
@pytest.mark.parametrize(("key", "finish"), list(itertools.product(OURS, FINISHES)))
def test_whole_games_have_one_winner_and_fair_turns(key, finish, players):
    for seed in range(60):  # 1,440 games in all
        game = played(key, Rules(finish=finish), players=players, rng=seed)
        assert [seat for seat, square in enumerate(game.squares) if square == 100] == [game.winner]
        rolls = Counter(move.player for move in game.history)
        assert max(rolls.values()) - min(rolls[seat] for seat in range(players)) <= 1


@pytest.mark.parametrize(("key", "finish"), list(itertools.product(BOARDS, FINISHES)))
def test_every_roll_of_real_games_follows_the_naive_rules(key, finish):
    board, rules = BOARDS[key], Rules(finish=finish)
    for seed in range(300):
        square = 0
        for move in played(board, rules, players=1, rng=seed).history:
            square, _ = naive.move(board, rules, square, move.face)
            assert (move.end, move.won) == (square, square == 100)


@pytest.mark.parametrize(("key", "finish"), [("hillside", "overshoot"), ("classic", "exact")])
def test_20000_real_games_agree_with_the_solver(key, finish):
    board, rules, rng = BOARDS[key], Rules(finish=finish), np.random.default_rng(2)
    rolls = [len(played(board, rules, players=1, rng=rng).history) for _ in range(20_000)]
    exact = solve(board, rules).rolls.mean()
    gap = abs(statistics.fmean(rolls) - exact)
    assert gap < 0.03 * exact
    assert gap < 4 * statistics.stdev(rolls) / math.sqrt(20_000)


def test_a_seeded_game_repeats():
    assert played(rng=5).history == played(rng=np.random.default_rng(5)).history
    assert played(rng=5).history != played(rng=6).history


def test_an_unseeded_game_asks_the_operating_system(monkeypatch):
    monkeypatch.setattr(secrets.SystemRandom, "random", lambda self: 0.7)
    assert {move.face for move in played("empty").history} == {5}


@pytest.mark.parametrize(("third", "square"), [("forfeit", 15), ("undo", 3), ("restart", 1)])
def test_a_third_six_ends_the_turn_with_its_penalty(third, square):
    game = Game("empty", Rules(start=1, again_on=[6], third_in_a_row=third))
    assert [game.roll(face).player for face in (2, 6, 4, 6, 6, 6)] == [0, 1, 1, 0, 0, 0]
    assert (game.squares, game.player) == ((square, 11), 1)


def test_a_ladder_to_the_last_square_wins_and_ends_the_game():
    game = Game(Board({3: 10}, size=10), Rules(finish="exact", again_on=[3]))
    assert game.roll(3).won
    assert game.winner == 0
    with pytest.raises(ValueError, match="game is over"):
        game.roll()


def test_a_face_that_the_die_lacks_changes_nothing():
    game = Game()
    with pytest.raises(ValueError, match="no 9"):
        game.roll(9)
    assert (game.squares, game.player, game.history) == ((0, 0), 0, [])


def position(game):
    return game.squares, game.player, game.streak, game.began, game.winner, [*game.history]


@pytest.mark.parametrize("third", [None, "undo", "restart"])
def test_every_roll_of_a_game_can_be_taken_back(third):
    game = Game("classic", Rules(again_on=[4, 5, 6], third_in_a_row=third), players=3, rng=1)
    played = []
    while game.winner is None:
        played.append((position(game), game.roll()))
    for before, move in reversed(played):
        assert game.undo() == move
        assert position(game) == before
    with pytest.raises(ValueError, match="no roll to take back"):
        game.undo()


def test_a_turn_begins_where_a_token_was_put_by_hand():
    game = Game("empty", Rules(again_on=[6], third_in_a_row="undo"))
    game.squares = (50, 20)
    assert [game.roll(6).end for _ in range(3)] == [56, 62, 50]


def test_a_game_can_be_copied_and_its_rules_changed():
    game = Game("empty", players=1)
    game.squares = (97,)
    strict = pickle.loads(pickle.dumps(game))
    assert game.roll(6).won
    strict.roll(1)
    strict.rules = Rules(finish="exact")
    assert copy.deepcopy(strict).roll(6).event == "too big"
