"""The solver's answers on games small enough to work by hand, and the shape of its results."""

import math
import pickle
from fractions import Fraction

import numpy as np
import pytest
from by_fractions import Solver

import snl
from snl import Board, Die, Game, Rules, jump_effects, solve

EXACT = Rules(finish="exact")
WAIT_FOR_A_SIX = solve(Board({}, size=1), Rules(enter_on=(6,)))
TINY = solve(
    Board({2: 7, 3: 5, 6: 1, 8: 4}, size=9), Rules(finish="exact", die=Die.fair(2), start=1)
)
ONE_WAY_OVER = solve(Board({2: 16} | dict.fromkeys(range(9, 15), 8), size=20), EXACT)


def test_waiting_for_a_six_is_geometric():
    turns, ks = WAIT_FOR_A_SIX.turns, np.array([1, 2, 50, 3_000])
    assert (turns.mean(), turns.var()) == pytest.approx((6, 30))
    assert turns.sf(ks) / (5 / 6) ** ks == pytest.approx(1, rel=1e-11)
    assert turns.pmf(ks) / (5 / 6) ** (ks - 1) == pytest.approx(1 / 6, rel=1e-11)
    assert (turns.mode(), turns.median(), turns.quantile(1)) == (1, 4, math.inf)


def test_chances_take_any_number_or_array():
    turns = WAIT_FOR_A_SIX.turns
    assert (turns.pmf(1.5), turns.pmf(-1), turns.cdf(-3), turns.sf(0)) == (0, 0, 0, 1)
    assert turns.cdf(1.9) == turns.cdf(1)
    assert (turns.cdf(math.inf), turns.sf(10**30)) == (1, 0)
    assert turns.pmf([[1, 2], [3, 4]]).shape == (2, 2)
    assert turns.pmf([]).shape == (0,)


def test_scalars_are_python_numbers():
    for length in (TINY.turns, TINY.race(2).total_turns, snl.Sample([3, 4, 4])):
        assert {type(x) for x in (length.mean(), length.std(), length.pmf(3))} == {float}
        assert {type(x) for x in (length.min(), length.mode(), length.median())} == {int}


def test_a_quantile_on_an_exact_tie_takes_the_lower_length():
    turns = solve(Board({}, size=4)).turns  # A 4, 5 or 6 wins at once: exactly a half.
    assert (turns.median(), turns.quantile(0.5000001), turns.quantile(1)) == (1, 2, 4)


def test_a_game_with_no_luck():
    turns = solve("empty", Rules(die=Die.fair(1))).turns
    assert (turns.mean(), turns.var(), turns.min(), turns.quantile(1)) == (100, 0, 100, 100)


def test_a_tiny_variance_keeps_its_digits():
    board, rules = Board({}, size=50), Rules(die=Die({1: 10**12, 2: 1}))
    expected = float(Solver(board, rules).variance())
    assert solve(board, rules).turns.var() / expected == pytest.approx(1, rel=1e-6)


def test_the_equations_of_nine_squares():
    assert TINY.equations().lines == (
        "E[1] = 1 + 1/2 E[7] + 1/2 E[5]",
        "E[4] = 1 + 1/2 E[5] + 1/2 E[1]",
        "E[5] = 1 + 1/2 E[1] + 1/2 E[7]",
        "E[7] = 1 + 1/2 E[4] + 1/2 E[9]",
        "E[9] = 0",
    )
    assert r"E_{\text{1}} &= 1 + \tfrac{1}{2}\,E_{\text{7}}" in TINY.equations()._repr_latex_()


def test_a_roll_that_earns_another_adds_no_turn_to_its_equation():
    solution = solve(Board({}, size=3), Rules(die=Die.fair(2), again_on=(1,)))
    assert solution.equations().lines[0] == "E[0] = 1/2 + 1/2 E[1] + 1/2 E[2]"
    assert solution.equations("rolls").lines[0] == "E[0] = 1 + 1/2 E[1] + 1/2 E[2]"


def test_the_matrix_is_labelled():
    matrix = TINY.transition_matrix()
    assert (matrix.index.name, matrix.columns.name) == ("from", "to")
    assert matrix.loc[1][lambda row: row > 0].to_dict() == {5: 0.5, 7: 0.5}
    rules = Rules(again_on=(6,), third_in_a_row="undo")
    assert solve("empty", rules).transition_matrix("roll").loc[3, "9, roll 2, from 3"] == 1 / 6


@pytest.mark.parametrize("size", [150, 220])  # either side of the change from dense to sparse
def test_stepping_agrees_with_powers_of_the_matrix(size):
    board = Board({size - 2: 3, 40: 90, 100: 20}, size=size)
    solution = solve(board, Rules(finish="bounce", again_on=(5, 6)))
    after = np.linalg.matrix_power(solution.transition_matrix().to_numpy(), 130)[0]
    assert solution.occupancy(130).to_numpy() == pytest.approx(after, rel=1e-10)
    ks = np.arange(5_000)
    assert ks @ solution.turns.pmf(ks) == pytest.approx(solution.turns.mean(), rel=1e-11)
    assert solution.occupancy(10**15)[size] == pytest.approx(1)


def test_a_trap_is_named_and_nothing_is_renormalised():
    turns = ONE_WAY_OVER.turns
    assert ONE_WAY_OVER.traps == (3, 4, 5, 6, 7, 8)
    assert "squares 3 to 8 is trapped" in repr(ONE_WAY_OVER)
    assert (turns.cdf(10**12), turns.sf(10**12)) == pytest.approx((7 / 36, 29 / 36))
    assert (turns.std(), turns.median()) == (math.inf, math.inf)
    assert turns.quantile(0.1) < math.inf
    assert ONE_WAY_OVER.remaining()[[1, 16]].tolist() == [math.inf, pytest.approx(6)]
    assert ONE_WAY_OVER.occupancy(10**9)[[8, 20]].tolist() == pytest.approx([29 / 36, 7 / 36])
    assert ONE_WAY_OVER.race(3).wins.sum() == pytest.approx(1 - (29 / 36) ** 3)
    with pytest.raises(ValueError, match=r"infinite.*squares 3 to 8"):
        ONE_WAY_OVER.mean_fraction()
    with pytest.raises(ValueError, match="squares 3 to 8"):
        snl.simulate(ONE_WAY_OVER.board, EXACT)


def test_a_trap_too_unlikely_for_a_float_is_still_a_trap():
    solution = solve(Board({}, size=4), Rules(finish="exact", die=Die({2: 10**30, 3: 1})))
    assert solution.finish_probability < 1
    assert (solution.turns.mean(), solution.race(2).rounds.mean()) == (math.inf, math.inf)
    assert "just under 1" in repr(solution)


def test_a_trap_that_cannot_be_reached_does_no_harm():
    solution = solve(Board({}, size=4), Rules(finish="exact", die=Die({2: 1})))
    assert (solution.traps, solution.finish_probability, solution.turns.mean()) == ((), 1, 2)


def test_jump_effects_where_the_mean_is_infinite():
    effects = jump_effects(ONE_WAY_OVER.board, EXACT)
    assert (effects.verdict[2], math.isnan(effects.effect[2])) == ("helps", True)
    assert (effects.verdict[9], effects.effect[9]) == ("hurts", math.inf)
    assert jump_effects("empty").empty


def test_a_race_for_the_first_six():
    race = WAIT_FOR_A_SIX.race(3)
    assert race.wins.tolist() == pytest.approx([36 / 91, 30 / 91, 25 / 91])
    ks = np.arange(1, 400)
    assert race.total_turns.sf(ks) / (5 / 6) ** ks == pytest.approx(1)
    assert race.total_turns.pmf(ks) / (5 / 6) ** (ks - 1) == pytest.approx(1 / 6)
    assert race.rounds.cdf(ks) == pytest.approx(1 - (5 / 6) ** (3 * ks))
    assert (race.total_turns.mean(), race.total_turns.var()) == pytest.approx((6, 30))
    assert (race.rounds.mean(), race.rounds.median()) == (pytest.approx(216 / 91), 2)


def test_a_race_of_one_and_of_a_hundred():
    assert TINY.race(1).wins.tolist() == [1]
    assert TINY.race(1).rounds == TINY.turns
    wins = WAIT_FOR_A_SIX.race(100).wins.to_numpy()
    assert wins / (5 / 6) ** np.arange(100) == pytest.approx(1 / 6 / (1 - (5 / 6) ** 100))


def test_the_longest_and_shortest_race():
    race = solve(Board({}, size=4), Rules(die=Die.fair(2))).race(squares=[0, 1])
    assert (race.total_turns.min(), race.total_turns.quantile(1)) == (3, 6)
    assert (race.rounds.min(), race.rounds.quantile(1)) == (2, 3)


def test_chances_in_the_middle_of_a_turn():
    board = Board({}, size=4)
    rules = Rules(die=Die.fair(2), again_on=(1,), third_in_a_row="restart", finish="exact")
    game, solution = Game(board, rules, players=2), solve(board, rules)
    for face in (2, 1, 1):  # Player 1 is on 2, where a 2 wins and a third 1 goes back to 0.
        game.roll(face)
    after_a_restart = Solver(board, rules).race([2, 0])[0][1]
    assert solution.chances(game)[1] == pytest.approx(float(Fraction(1, 2) + after_a_restart / 2))
    game.roll(2)
    assert solution.chances(game).tolist() == [0, 1]


def test_results_are_values():
    solution = solve("classic", Rules(again_on=(6,)))
    for value in (solution, solution.turns, solution.race(2), solution.race(2).rounds):
        shown, copy = repr(value), pickle.loads(pickle.dumps(value))
        assert (copy, hash(copy), repr(copy)) == (value, hash(value), shown)


def test_changing_a_table_does_not_change_the_solution():
    solution = solve("classic")
    for ask in (solution.remaining, solution.transition_matrix, lambda: solution.occupancy(3)):
        table, before = ask(), ask().copy()
        table.iloc[:] = 0
        assert ask().equals(before)


def test_a_name_stays_text_in_a_notebook():
    solution = solve(Board({}, size=5, name="<img src=x> $5 or $6"))
    for shown in (solution, solution.turns):
        assert "&lt;img" in shown._repr_html_()
        assert "<img" not in shown._repr_html_()
        assert "<span>$</span>5 or <span>$</span>6" in shown._repr_html_()  # or it is typeset


@pytest.mark.parametrize(
    ("ask", "error", "words"),
    [
        (lambda: TINY.turns.quantile(90), ValueError, r"0\.9 for 90%\), not 90"),
        (lambda: TINY.turns.quantile([0.5]), TypeError, "one number"),
        (lambda: TINY.turns.pmf("7"), TypeError, "not '7'"),
        (lambda: TINY.turns.cdf(math.nan), ValueError, "not nan"),
        (lambda: TINY.mean_fraction("moves"), ValueError, "'turns' or 'rolls', not 'moves'"),
        (lambda: TINY.shortest_game("moves"), ValueError, "not 'moves'"),
        (lambda: TINY.transition_matrix("turns"), ValueError, "'turn' or 'roll'"),
        (lambda: TINY.occupancy(-1), ValueError, "not -1"),
        (lambda: TINY.race(101), ValueError, "from 1 to 100, not 101"),
        (lambda: TINY.race(squares=[1] * 101), ValueError, "from 1 to 100, not 101"),
        (lambda: TINY.race(squares=[1, 9]), ValueError, "from 0 to 8, not 9"),
        (lambda: TINY.race(3, squares=[1, 4]), ValueError, "players=3 does not match"),
        (lambda: TINY.chances(Game("classic")), ValueError, "another board"),
    ],
)
def test_bad_questions_are_named(ask, error, words):
    with pytest.raises(error, match=words):
        ask()


def test_a_game_set_up_by_hand_is_answered_if_rolls_could_lead_to_it():
    board, rules = Board({}, size=6), Rules(die=Die.fair(2), again_on=(1,), third_in_a_row="undo")
    game, solution = Game(board, rules), solve(board, rules)
    game.squares = (4, 3)
    assert solution.chances(game)[0] == pytest.approx(Solver(board, rules).race([4, 3])[0][0])
    game = Game(board, rules)
    game.roll(1), game.roll(1)
    game.squares = (4, 3)  # No two 1s lead from 0 to 4.
    with pytest.raises(ValueError, match="No rolls lead to"):
        solution.chances(game)


def test_a_square_that_is_only_passed_in_mid_turn_is_no_trap():
    # Square 1 is reached by a 1 alone, which rolls again. Every face leads from there to 4.
    board = Board({2: 4, 3: 4, 5: 4, 6: 4}, size=9)
    assert solve(board, Rules(die=Die.fair(2), again_on=(1,))).traps == (0, 4)


def test_a_wrong_type_is_a_type_error_that_says_what_to_give():
    with pytest.raises(TypeError, match=r"must be of type Game, not Playable\. .* its \.game"):
        snl.solve("hillside").chances(snl.play())
    with pytest.raises(TypeError, match="board must be a Board"):
        snl.Solution(snl.play(), None)
    with pytest.raises(TypeError, match="of type Axes, not list"):
        snl.draw("empty").plot([])
