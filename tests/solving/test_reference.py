"""Figures that were published, or computed by a solver independent of snl.

docs/mathematics.md credits the sources.
"""

import math
from dataclasses import replace
from fractions import Fraction

import pytest

from snl import BOARDS, Board, Die, Game, Rules, jump_effects, solve

EXACT = Rules(finish="exact")
CLASSIC = solve("classic", EXACT)


def six_places(figure):
    return pytest.approx(figure, abs=5e-7)


@pytest.mark.parametrize(
    ("board", "means"),
    [
        ("classic", [35.834938, 39.225122, 43.324597]),
        ("classic-48", [36.193070, 39.598366, 43.739643]),
        ("empty", [29.047619, 33.333333, 33.333333]),
    ],
)
def test_means_under_each_finish(board, means):
    finishes = ["overshoot", "exact", "bounce"]
    assert [solve(board, Rules(finish=f)).turns.mean() for f in finishes] == six_places(means)


def test_the_mean_as_althoen_king_and_schilling_give_it():
    published = Fraction(
        225837582538403273407117496273279920181931269186581786048583,
        5757472998140039232950575874628786131130999406013041613400,
    )
    assert CLASSIC.mean_fraction() == published
    assert CLASSIC.turns.mean() == pytest.approx(float(published), rel=1e-14)


def test_the_shortest_game():
    assert CLASSIC.turns.min() == len(CLASSIC.shortest_game()) == 7
    assert CLASSIC.turns.pmf(7) == pytest.approx(0.00151105967078, abs=5e-15)
    game = Game("classic", EXACT, players=1)
    assert [game.roll(face).won for face in CLASSIC.shortest_game()] == [False] * 6 + [True]


def test_the_shape_as_vanderplas_gives_it():
    quantiles = [CLASSIC.turns.quantile(q) for q in (0.025, 0.25, 0.5, 0.75, 0.9, 0.975)]
    assert (CLASSIC.turns.mode(), quantiles) == (22, [11, 22, 32, 50, 72, 106])
    uses = CLASSIC.jump_uses()
    assert [uses[28], uses[87]] == pytest.approx([0.575776540675, 0.525128706345], abs=5e-13)


def test_the_spread_and_the_far_tail():
    assert CLASSIC.turns.std() == six_places(25.224957)
    assert CLASSIC.turns.sf(1000) * 1e18 == six_places(2.703604)


def test_a_ladder_that_hurts():
    effects = jump_effects(Board(BOARDS["classic"].jumps | {79: 81}), EXACT)
    assert effects.loc[79, ["kind", "verdict"]].tolist() == ["ladder", "hurts"]
    assert effects.without[79] == six_places(39.225122)
    assert effects.without[79] + effects.effect[79] == six_places(41.948742)


def test_a_snake_that_helps():
    effects = jump_effects("classic", EXACT)
    assert effects.effect[56] == six_places(-0.013596)
    assert effects.query("kind == 'snake' and verdict == 'helps'").index.tolist() == [56]


def test_the_best_spinner():
    spun = (solve("classic", replace(EXACT, die=Die.fair(n))) for n in range(2, 101))
    best = min(spun, key=lambda solution: solution.turns.mean())
    assert (best.rules.die, best.turns.mean()) == (Die.fair(15), six_places(25.805895))


def test_races():
    assert CLASSIC.race(2).wins.tolist() == six_places([0.507912, 0.492088])
    assert CLASSIC.race(4).wins.tolist() == six_places([0.260079, 0.253225, 0.246575, 0.240122])
    assert CLASSIC.race(2).total_turns.mean() == six_places(52.154002)


def test_two_dice_may_never_finish():
    solution = solve("classic", replace(EXACT, die=Die.sum_of(Die.fair(), Die.fair())))
    assert (solution.finish_probability, solution.traps) == (six_places(0.639067), (99,))


@pytest.mark.parametrize(
    ("house", "turns", "rolls"),
    [
        ({"again_on": (6,)}, 32.799362, 39.225122),
        ({"again_on": (6,), "third_in_a_row": "forfeit"}, 33.104046, 39.414218),
        ({"again_on": (6,), "third_in_a_row": "undo"}, 33.443997, 39.819612),
        ({"again_on": (6,), "third_in_a_row": "restart"}, 34.775706, 41.408654),
        ({"enter_on": (6,)}, 45.087287, 45.087287),
        ({"enter_on": (1, 6)}, 40.013795, 40.013795),
        ({"start": 1}, 39.877621, 39.877621),
    ],
)
def test_house_rules(house, turns, rolls):
    solution = solve("classic", replace(EXACT, **house))
    assert [solution.turns.mean(), solution.rolls.mean()] == six_places([turns, rolls])


@pytest.mark.parametrize(
    ("better", "worse", "margin"), [(69, 79, 0.007714), (79, 73, 0.011236), (73, 69, 0.017121)]
)
def test_sorkins_squares_beat_each_other_in_a_circle(better, worse, margin):
    solution = solve("classic", Rules(finish="bounce"))
    # Rolling second, a token wins only by finishing strictly sooner.
    before = solution.race(squares=[worse, better]).wins[1]
    after = solution.race(squares=[better, worse]).wins[1]
    assert before - after == six_places(margin)


def test_what_the_misleading_figures_really_are():
    past_100 = replace(BOARDS["classic-48"], size=101)
    assert solve(past_100, Rules(die=Die.fair(7))).turns.mean() == six_places(31.163388)
    assert solve(past_100).turns.mean() == six_places(36.818982)

    race = solve("classic-48").race(2)
    assert [race.total_turns.mean(), race.wins[0]] == six_places([47.760560, 0.508654])

    assert round(sum(k * CLASSIC.turns.pmf(k) for k in range(200)), 3) == 39.106
    assert round(CLASSIC.turns.mean() + CLASSIC.jump_uses()[80], 1) == 39.7


def test_nine_squares_and_a_coin():
    board = Board({2: 7, 3: 5, 6: 1, 8: 4}, size=9)
    assert solve(board, replace(EXACT, die=Die.fair(2), start=1)).mean_fraction() == 7


def test_a_ladder_to_the_last_square_wins_at_once():
    solution = solve(Board({3: 10}, size=10), EXACT)
    assert (solution.shortest_game(), solution.turns.pmf(1)) == ((3,), pytest.approx(1 / 6))


def test_a_wall_of_snakes():
    solution = solve(Board({9: 6, 10: 5, 11: 4, 12: 3, 13: 2, 14: 1}, size=21), EXACT)
    assert (solution.finish_probability, solution.turns.mean()) == (0, math.inf)


def test_one_way_over_a_wall():
    solution = solve(Board({2: 16} | dict.fromkeys(range(9, 15), 8), size=20), EXACT)
    assert solution.finish_probability == pytest.approx(7 / 36, rel=1e-14)
    assert solution.turns.mean() == math.inf


@pytest.mark.parametrize(("walls", "mean"), [(16, 3385331888947), (22, 157946044610720563)])
def test_boards_that_defeat_a_plain_solve(walls, mean):
    jumps = {6 * k + i: 1 for k in range(walls) for i in range(2, 7)}
    solution = solve(Board(jumps, size=6 * walls + 1), EXACT)
    assert round(solution.mean_fraction()) == mean
    assert solution.turns.mean() == pytest.approx(mean, rel=1e-12)


def test_rounded_weights_are_a_fair_die():
    die = Die(dict.fromkeys(range(1, 7), 0.166666))
    assert die.face(0.999999) == 6
    assert solve("classic", Rules(die=die)).turns.mean() == six_places(35.834938)


def test_what_happens_on_the_way():
    solution = solve("classic", Rules(finish="exact"))
    landing = solution.landing_chances()[[26, 28, 99, 100]].tolist()
    assert landing == pytest.approx([0.559295, 0.448775, 0.258603, 1], abs=5e-7)
    assert solution.snakes_taken.pmf(0) == pytest.approx(0.106510, abs=5e-7)
