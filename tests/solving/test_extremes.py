"""Ill-conditioned boards and the largest ones: each question is answered accurately, or refused."""

import math
import random
from contextlib import suppress

import numpy as np
import pytest
from by_fractions import Solver

from snl import Board, Die, Rules, jump_effects, solve

EXACT = Rules(finish="exact")


def walls(count, size=None):
    """Only a 6 gets over each wall of five snakes, and they all lead back to square 1."""
    jumps = {6 * k + i: 1 for k in range(count) for i in range(2, 7)}
    return Board(jumps, size=size or 6 * count + 1)


def mean_over_walls(count):
    """One turn to reach square 1, then the classic wait for so many sixes in a row."""
    return 1 + (6 ** (count + 1) - 6) // 5


def tangle(size, jumps, seed=1):
    rng = random.Random(seed)
    squares = rng.sample(range(1, size), 2 * jumps)
    return Board(zip(squares[::2], squares[1::2], strict=True), size=size)


@pytest.mark.parametrize("count", [*range(1, 12), 22, 60, 166])
def test_means_keep_their_digits_up_to_a_thousand_squares(count):
    solution = solve(walls(count), EXACT)
    assert solution.turns.mean() == pytest.approx(mean_over_walls(count), rel=1e-10)
    assert solution.visits().sum() == pytest.approx(mean_over_walls(count), rel=1e-10)
    assert solution.mean_fraction() == mean_over_walls(count)


def test_the_spread_of_an_endless_game():
    board = walls(14)
    expected = float(Solver(board, EXACT).variance())
    assert solve(board, EXACT).turns.var() == pytest.approx(expected, rel=1e-12)


@pytest.mark.parametrize("third", [None, "forfeit", "restart"])
def test_ill_conditioned_house_rules(third):
    board = walls(8)
    rules = Rules(die=Die({1: 99, 6: 1}), again_on=(1,), third_in_a_row=third, finish="bounce")
    expected = float(Solver(board, rules).mean())
    assert solve(board, rules).turns.mean() == pytest.approx(expected, rel=1e-12)


def test_a_turn_of_a_trillion_rolls():
    board, rules = Board({19: 1}, size=20), Rules(die=Die({1: 10**12, 2: 1}), again_on=(1,))
    solution, plain = solve(board, rules), Solver(board, rules)
    assert solution.turns.mean() == pytest.approx(float(plain.mean()), rel=1e-12)
    assert solution.turns.cdf(3) == pytest.approx(float(plain.positions(3)[3][plain.won]))


def test_an_ill_conditioned_board_of_ten_thousand_squares():
    after_the_walls = solve(Board({}, size=10_000 - 133)).turns.mean()
    solution = solve(walls(22, size=10_000))
    turns = solution.turns
    assert solution.visits().sum() == pytest.approx(mean_over_walls(22), rel=1e-12)
    assert turns.mean() == pytest.approx(mean_over_walls(22) + after_the_walls, rel=1e-12)
    with pytest.raises(ValueError, match=r"out of reach.*mean\(\)"):
        turns.median()


def test_an_ill_conditioned_tangle_with_thousands_of_states_in_mid_turn():
    last_walls = {6 * k + i: 1 for k in range(150, 166) for i in range(2, 7)}
    board = Board(tangle(900, 200).jumps | last_walls, size=1_000)
    solution = solve(board, Rules(again_on=(1, 2), third_in_a_row="undo"))
    assert solution.turns.mean() > 1e12
    # Visits come from the transposed system, and the wait for so rare a win is exponential.
    assert solution.visits().sum() == pytest.approx(solution.turns.mean(), rel=1e-10)
    assert solution.turns.std() == pytest.approx(solution.turns.mean(), rel=1e-6)


def test_a_mean_too_large_for_a_float_is_refused_and_has_a_fraction():
    solution = solve(walls(400), EXACT)
    with pytest.raises(ValueError, match="mean_fraction"):
        solution.turns.mean()
    assert solution.mean_fraction() == mean_over_walls(400)


def test_quantiles_of_a_game_of_1e17_turns():
    # So rare a success has an exponential wait, to within the 22 turns that it takes.
    turns, mean = solve(walls(22), EXACT).turns, mean_over_walls(22)
    for q in (0.001, 0.5, 0.99):
        assert turns.quantile(q) == pytest.approx(-mean * math.log1p(-q), rel=1e-9)
    assert turns.sf(20 * mean) / math.exp(-20) == pytest.approx(1, rel=1e-9)
    assert turns.min() == 23
    assert turns.pmf(23) * 6**22 == pytest.approx(1)


def test_the_mode_of_a_very_long_game():
    # Only the first run of sixes need not follow a miss, so no later win is as likely.
    turns = solve(walls(9), EXACT).turns
    assert (turns.min(), turns.mode()) == (10, 10)


def test_what_cannot_be_followed_is_refused_and_does_not_spoil_a_summary():
    solution = solve(walls(30), EXACT)
    for ask in (solution.turns.median, solution.turns.mode, lambda: solution.race(2).wins):
        with pytest.raises(ValueError, match=r"out of reach|beyond"):
            ask()
    for shown in (solution._repr_html_(), solution.race(2)._repr_html_(), repr(solution.race(2))):
        assert "out of reach" in shown


def test_ten_thousand_plain_squares():
    # Renewal theory: n / 3.5, and 10/21 of a roll for the overshoot.
    solution = solve(Board({}, size=10_000))
    assert solution.turns.mean() == pytest.approx(10_000 / 3.5 + 10 / 21, rel=1e-12)
    assert (solution.turns.min(), solution.turns.quantile(1)) == (1_667, 10_000)
    assert solution.turns.sf(10**15) == 0
    assert solution.race(100).wins.sum() == pytest.approx(1, rel=1e-11)


def test_ten_thousand_tangled_squares_satisfy_their_equations():
    board = tangle(10_000, 1_000)
    left = solve(board).remaining().to_numpy()
    ends = np.array([board.jumps.get(s, min(s, board.size)) for s in range(board.size + 6)])
    average = sum(left[ends[face : board.size + face]] for face in range(1, 7)) / 6
    assert left[:-1] == pytest.approx(1 + average, rel=1e-12)


def test_a_thousand_faces():
    # With a face for every square, each roll wins with chance 1/1000.
    turns = solve(Board({}, size=300), Rules(finish="exact", die=Die.fair(1_000))).turns
    assert (turns.mean(), turns.median()) == (pytest.approx(1_000), 693)


def test_thousands_of_traps():
    rules = Rules(die=Die({2: 1}), finish="exact")
    solution = solve(Board({s + 2: s for s in range(1, 9_990, 4)}, size=10_000), rules)
    assert solution.remaining()[[0, 1]].tolist() == [5_000, math.inf]


HUGE = Board({}, size=10_000)
CHAIN = Board({square: square + 1 for square in range(1, 9_999)}, size=10_000)
LAST_WALLS = {square: 1 for square in range(9_880, 10_000) if square % 20}
WALLED_TANGLE = Board(tangle(9_880, 4_900).jumps | LAST_WALLS, size=10_000)
UNDO = Rules(die=Die.fair(100), again_on=range(1, 100), third_in_a_row="undo")


@pytest.mark.parametrize(
    ("ask", "mend"),
    [
        (lambda: solve(HUGE, Rules(die=Die.fair(1_000))).turns, "fewer squares or faces"),
        (lambda: solve(HUGE, UNDO).turns, "drop the third in a row"),
        (lambda: solve(CHAIN, Rules(chain_jumps=True)).turns, "drop chained jumps"),
        (lambda: solve(WALLED_TANGLE, Rules(die=Die.fair(20))).remaining(), "long jumps"),
        (lambda: solve(walls(7, size=1_000)).race(2).wins, "Use fewer players"),
        (lambda: solve(HUGE).mean_fraction(), r"turns\.mean\(\)"),
        (lambda: solve(HUGE).transition_matrix(), r"occupancy\(\)"),
        (lambda: solve(HUGE).equations(), r"remaining\(\)"),
        (lambda: jump_effects(tangle(10_000, 500)), r"jump_uses\(\)"),
        (lambda: solve(walls(22), EXACT).turns.pmf(np.arange(10**6) * 10**12), "Use fewer"),
    ],
)
def test_work_that_is_out_of_reach_says_what_to_use(ask, mend):
    with pytest.raises(ValueError, match=mend):
        ask()


def test_a_refused_solution_still_shows_itself():
    solution = solve(HUGE, Rules(die=Die.fair(1_000)))
    assert "fewer squares or faces" in repr(solution)
    assert "fewer squares or faces" in solution._repr_html_()


def test_an_interrupt_leaves_the_answers_right(monkeypatch):
    def interrupted(items, *args):
        yield next(iter(items))
        raise KeyboardInterrupt

    turns = solve("classic", EXACT).turns
    turns.cdf(10)
    with monkeypatch.context() as patch, suppress(KeyboardInterrupt):
        patch.setattr("snl.markov.propagation.progress", interrupted)
        turns.sf(1_000)
        pytest.fail("The walk was not interrupted.")
    assert turns.sf(1_000) * 1e18 == pytest.approx(2.703604)


def test_many_players_share_a_long_tail():
    wins = solve(walls(6), EXACT).race(100).wins
    assert wins.to_numpy() == pytest.approx(1 / 100, rel=0.01)
