"""The fast paths, against the exact distribution and against the published figures."""

import math
import os
import threading

import numpy as np
import pytest

from snl import Board, Die, Rules, compare, simulate, solve, tally

EXACT = Rules(finish="exact")
HOUSE_RULES = [
    Rules(),
    EXACT,
    Rules(finish="bounce", chain_jumps=True),
    Rules(start=1, again_on=[6]),
    Rules(enter_on=[1, 6], again_on=[1, 6], third_in_a_row="forfeit"),
    Rules(finish="exact", again_on=[5, 6], third_in_a_row="undo"),
    Rules(again_on=[4, 5, 6], third_in_a_row="restart"),
    Rules(die=Die.fair(2)),
    Rules(die=Die.fair(80), finish="bounce"),
    Rules(die=Die.sum_of(Die.fair(), Die.fair())),
    Rules(die=Die({0: 1, 1: 0.123456789, 7: 2.71828})),  # too uneven for equal slots
]
CHAINED = Board({3: 11, 11: 30, 25: 3, 44: 25, 38: 50}, size=50)


@pytest.mark.parametrize("board", ["classic", CHAINED], ids=["classic", "chained"])
@pytest.mark.parametrize("rules", HOUSE_RULES, ids=repr)
def test_played_games_follow_the_exact_distribution(board, rules):
    solution, games = solve(board, rules), simulate(board, rules, games=200_000, rng=1)
    for unit in ("turns", "rolls"):
        crowd = tally(board, rules, games=10**12, unit=unit, rng=1)
        assert len(crowd) == crowd.counts().sum() == 10**12
        for sample in (getattr(games, unit), crowd):
            assert compare(sample, getattr(solution, unit)).p_value > 1e-4


def test_a_tally_matches_the_published_mean_to_its_standard_error():
    crowd = tally("classic", EXACT, games=10**15, rng=1)
    assert abs(crowd.mean() - 39.22512230823491) < 4 * 25.224957 / math.sqrt(10**15)
    assert (crowd.min(), crowd.mode(), crowd.median()) == (7, 22, 32)


def test_tallies_vary_as_true_samples_do():
    means = [tally("classic", EXACT, games=10**6, rng=seed).mean() for seed in range(60)]
    assert np.std(means, ddof=1) == pytest.approx(25.224957 / 1000, rel=0.3)


def test_seats_win_as_often_as_they_should():
    games = simulate("classic", EXACT, games=400_000, players=4, rng=1)
    chances = [0.260079, 0.253225, 0.246575, 0.240122]
    assert games.wins.tolist() == pytest.approx(chances, abs=4 * math.sqrt(0.1875 / 400_000))
    assert compare(games.turns, solve("classic", EXACT).race(4).rounds).p_value > 1e-4


def test_the_frame_has_the_winners_own_turns_and_rolls():
    # Every turn is three rolls of which two count, so 9 squares take 4 turns and one more roll.
    rules = Rules(die=Die.fair(1), again_on=[1], third_in_a_row="forfeit")
    frame = simulate(Board({}, size=9), rules, games=3, players=2).to_frame()
    assert frame.to_dict("records") == [{"winner": 0, "turns": 5, "rolls": 13}] * 3


def test_a_seed_gives_the_same_games_on_any_number_of_cores(monkeypatch):
    def lengths(cores, seed):
        monkeypatch.setattr(os, "cpu_count", lambda: cores)
        return simulate("classic", games=500_000, rng=seed).turns.values

    assert np.array_equal(lengths(1, 3), lengths(8, 3))
    assert not np.array_equal(lengths(1, 3), lengths(1, 4))


def test_one_game_is_not_echoed_by_a_later_one():
    lengths = simulate("classic", games=2**19, rng=1).turns.values
    centred = np.fft.rfft(lengths - lengths.mean())
    correlations = np.fft.irfft(abs(centred) ** 2)[1:] / len(lengths) / lengths.var()
    assert abs(correlations).max() < 6 / math.sqrt(len(lengths))


SLOG = Board({6 * k + i: 1 for k in range(16) for i in range(2, 7)}, size=97)


@pytest.mark.parametrize("play", [simulate, tally])
@pytest.mark.parametrize(
    ("board", "rules", "games", "message"),
    [
        ("classic", Rules(finish="exact", die=Die.sum_of(Die.fair(), Die.fair())), 9, "square 99"),
        (SLOG, EXACT, 1, "out of reach.*Use solve"),
        ("classic", EXACT, 0, "games must be"),
        ("classic", EXACT, 10**15 + 1, "Use tally|from 1 to 1,000,000,000,000,000"),
    ],
)
def test_what_cannot_be_played_is_refused_at_once(play, board, rules, games, message):
    with pytest.raises(ValueError, match=message):
        play(board, rules, games=games)


def test_one_chunk_starts_no_thread(monkeypatch):
    monkeypatch.setattr(threading.Thread, "start", pytest.fail)
    assert len(simulate("classic", games=50_000).turns) == 50_000
