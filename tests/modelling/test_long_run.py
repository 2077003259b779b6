"""A model's matrix, occupancy, totals and long run, and the refusal of states without end."""

import math
import random
import re
import subprocess
import sys
from fractions import Fraction

import naive
import numpy as np
import pytest

from snl import BOARDS, Model, Rules, solve

EXACT = Rules(finish="exact")


def roll(square):
    return [(1 / 6, naive.move(BOARDS["classic"], EXACT, square, f)[0]) for f in range(1, 7)]


def test_the_board_as_a_loop():
    loop = Model(0, lambda square: [(chance, end % 100) for chance, end in roll(square)])
    shares, matrix = loop.long_run(), loop.transition_matrix()
    assert 1 / shares[0] == pytest.approx(39.225122, abs=1e-6)
    assert (shares @ matrix).tolist() == pytest.approx(shares.tolist(), rel=1e-13)
    assert loop.occupancy(10**12).tolist() == pytest.approx(shares.tolist(), rel=1e-11)
    assert repr(loop) == "<Model of 81 states, with no end>"
    with pytest.raises(ValueError, match="has no end: see long_run"):
        loop.simulate()


def test_a_game_that_ends_has_the_tools_of_a_solution():
    model, solution = Model(0, roll, lambda square: square == 100), solve("classic", EXACT)
    squares = model.remaining().index
    assert model.occupancy(30).tolist() == pytest.approx(solution.occupancy(30)[squares].tolist())
    matrix = solution.transition_matrix().loc[squares, squares].to_numpy()
    assert model.transition_matrix().to_numpy() == pytest.approx(matrix)
    assert model.long_run()[100] == pytest.approx(1)
    assert model.total(lambda square, after: after - square) == pytest.approx(100)
    assert model.total(lambda square, after: square - after) == pytest.approx(-100)
    assert model.total(lambda square, after: True) == pytest.approx(39.225122, abs=1e-6)


def test_two_states_that_swap():
    swap = Model("a", lambda state: [(1, "b" if state == "a" else "a")])
    assert swap.long_run().to_dict() == {"a": 0.5, "b": 0.5}
    assert [swap.occupancy(n)["a"] for n in (0, 1, 10**9, 10**9 + 1)] == [1, 0, 1, 0]
    assert swap.total(lambda state, after: state == "a") == math.inf
    assert swap.total(lambda state, after: 0) == 0
    with pytest.raises(ValueError, match="Gains and losses go on for ever"):
        swap.total(lambda state, after: 1 if state == "a" else -1)


def test_a_game_with_no_end_is_told_its_choices():
    model = Model(0, lambda state, step: [(1, (state + step) % 4)], choices=lambda _: [1, 2])
    with pytest.raises(ValueError, match=r"no best choices. Make them with following"):
        model.long_run()
    assert model.following(lambda state: 2).long_run().to_dict() == {0: 0.5, 2: 0.5}


@pytest.mark.parametrize("seed", range(40))
def test_the_long_run_is_the_average_of_the_powers(seed):
    """Periodic and reducible chains, in which some outcomes count no turn."""
    draw = random.Random(seed)
    table = [draw.choices(range(6), k=draw.choice([1, 1, 2])) for _ in range(6)]
    counted, free = np.zeros((2, 6, 6))
    outcomes = [[] for _ in table]
    for state, targets in enumerate(table):
        for target in targets:
            turns = int(target <= state or draw.random() < 0.6)
            (counted if turns else free)[state, target] += 1 / len(targets)
            outcomes[state].append((1 / len(targets), target, turns))
    turn = np.linalg.solve(np.eye(6) - free, counted)
    lazy = np.linalg.matrix_power((np.eye(6) + turn) / 2, 2**14)  # It has the same average.

    model = Model(0, outcomes.__getitem__)
    found = model.long_run().index
    assert model.long_run().tolist() == pytest.approx(lazy[0, found], abs=1e-10)
    assert model.transition_matrix().to_numpy() == pytest.approx(turn[np.ix_(found, found)])
    assert model.occupancy(3).tolist() == pytest.approx((turn @ turn @ turn)[0, found])


def test_a_large_tangled_loop():
    """Each face shuffles the states, so all are equally likely."""
    shares = Model(0, lambda n: [(1 / 6, (7 * n + face) % 5003) for face in range(6)]).long_run()
    assert shares.to_numpy() == pytest.approx(np.full(5003, 1 / 5003), rel=1e-11)


def test_a_start_that_is_all_but_never_seen_again():
    drift = Model(0, lambda n: [(0.75, min(n + 1, 1000)), (0.25, max(n - 1, 0))]).long_run()
    assert drift[[1000, 500]].tolist() == pytest.approx([2 / 3, 2 / 3**501], rel=1e-10, abs=0)


def sliding(*turning_points):
    """A walk over hills. The turning points are a valley, a peak, a valley and so on."""

    def turn(n, climb=Fraction(1, 1000)):
        slides_down = sum(n >= place for place in turning_points) % 2
        down, up = (Fraction(9, 10), climb) if slides_down else (climb, Fraction(9, 10))
        return [(down, n - 1), (up, n + 1), (1 - down - up, n)]

    return turn


def between(low, high, turn):
    return lambda n: [(chance, min(max(to, low), high), *rest) for chance, to, *rest in turn(n)]


@pytest.mark.parametrize("start", [0, 299, 300, 900])
@pytest.mark.parametrize("top", [599, 600, 900, 5_000])
def test_two_deep_valleys_share_the_time_by_detailed_balance(start, top):
    turn, weights = sliding(0, 300), [Fraction(1)]
    for n in range(top):
        weights.append(weights[-1] * turn(n)[1][0] / turn(n + 1)[0][0])
    shares = Model(min(start, top), between(0, top, turn)).long_run()
    total = sum(weights)
    due = [float(weights[n] / total) for n in (0, 40, top - 40, top)]
    assert shares[[0, 40, top - 40, top]].tolist() == pytest.approx(due, rel=1e-11, abs=0)


@pytest.mark.parametrize("start", [0, 1500])
def test_ehrenfests_urn_is_binomial(start):
    shares = Model(start, lambda k: [(k / 3000, k - 1), (1 - k / 3000, k + 1)]).long_run()
    due = [math.comb(3000, k) / 2**3000 for k in (1500, 1000)]
    assert shares[[1500, 1000]].tolist() == pytest.approx(due, rel=1e-11, abs=0)


def test_turns_that_all_but_never_end_are_shared_out_too():
    def turn(n):  # Only a step from the top counts, and it leads to 300 or 299.
        return [(0.9, n - 1, n == 300), (0.001, n + 1, n == 300), (0.099, n, n == 300)]

    shares = Model(0, between(0, 300, turn)).long_run()
    assert shares[[299, 300]].tolist() == pytest.approx([0.9, 0.1])


@pytest.mark.parametrize("start", [1, 300, 600, 900, 1198])
def test_the_way_out_of_two_deep_valleys(start):
    """Gambler's ruin: the chance of the top is the share of the resistances that lie below."""
    turn, resistances = sliding(300, 600, 900), [Fraction(1)]
    for n in range(1, 1199):
        resistances.append(resistances[-1] * turn(n)[0][0] / turn(n)[1][0])
    due = pytest.approx(float(sum(resistances[:start]) / sum(resistances)), rel=1e-11, abs=0)

    game = Model(start, turn, lambda n: n in (0, 1199), score=lambda n: n == 1199)
    assert (game.value, game.endings()[1199], game.long_run()[1199]) == (due, due, due)
    trapping = Model(start, lambda n: turn(n) if n else [(1, 0)], lambda n: n == 1199)
    assert trapping.finish_probability == due
    with pytest.raises(ValueError, match="too large for a float"):
        game.visits()


def test_a_wait_too_long_for_a_float_still_ends_somewhere():
    wait = Model(0, lambda _: [(1e-310, 1), (3e-310, 2), (1, 0)], bool)
    assert wait.endings().tolist() == pytest.approx([1 / 4, 3 / 4])


def test_what_hangs_on_less_than_a_float_holds_is_refused():
    choosing = Model(
        300,
        sliding(300),
        lambda n: n in (0, 599),
        choices=lambda n: [Fraction(1, 1000), Fraction(9, 1000)][: 1 + (n == 301)],
        score=lambda n: n == 599,
    )
    with pytest.raises(ValueError, match=r"too small for a float.*following"):
        _ = choosing.value
    assert choosing.following(lambda n: Fraction(9, 1000)).value == pytest.approx(0.9)
    tiny = Fraction(1, 10**400)
    with pytest.raises(ValueError, match="a chance that is too small for a float"):
        Model(0, lambda side: [(tiny, 1 - side), (1 - tiny, side)]).long_run()


@pytest.mark.parametrize(
    ("turn", "finished", "instead"),
    [
        (lambda n: [(1, (n + 1) % 2000)], None, "long_run"),
        (lambda n: [(1, n + 1 if n < 2000 else 1000)], None, "long_run"),
        (lambda n: [(1, n + 1)] if n < 2000 else [(1e-9, -1), (1 - 1e-9, 0)], (-1).__eq__, "mean"),
        (between(0, 2000, sliding(0, 2001)), (2000).__eq__, "mean"),
    ],
    ids=["a ring", "a way into a ring", "long", "too long for a float"],
)
def test_a_refused_occupancy_says_how_far_it_can_go(monkeypatch, turn, finished, instead):
    monkeypatch.setattr("snl.markov.propagation.MAX_OPERATIONS", 10**8)
    model = Model(0, turn, finished)
    with pytest.raises(ValueError, match=f"out of reach.*{instead}") as refusal:
        model.occupancy(10**12)
    most = int(re.search(r"Ask about (\S+) or fewer", str(refusal.value))[1].replace(",", ""))
    assert most > 100
    assert model.occupancy(most).sum() == pytest.approx(1)


def test_monopoly():
    """As Project Euler 84 sets it. A state is the square, and the doubles rolled in a row."""

    def cards(square):
        if square in (2, 17, 33):
            return [0, 10, *[square] * 14]
        if square not in (7, 22, 36):
            return [10 if square == 30 else square]
        railway, utility = {7: (15, 12), 22: (25, 28), 36: (5, 12)}[square]
        return [0, 10, 11, 24, 39, 5, railway, railway, utility, square - 3, *[square] * 6]

    def turn(state):
        square, doubles = state
        for one, two in np.ndindex(6, 6):
            run = doubles + 1 if one == two else 0
            ends = [10] if run == 3 else cards((square + one + two + 2) % 40)
            yield from ((1 / 36 / len(ends), (end, run % 3)) for end in ends)

    shares = Model((0, 0), turn).long_run().groupby(level=0).sum().nlargest(3)
    assert shares.to_dict() == pytest.approx({10: 0.0624, 24: 0.0318, 0: 0.0309}, abs=1e-4)


def test_chances_in_short_floats_and_fractions_too_small_for_one():
    sixes = Model(0, lambda _: [(np.float32(1 / 6), face == 5) for face in range(6)], bool)
    assert sixes.turns.mean() == pytest.approx(6, rel=1e-14)
    tiny = Fraction(1, 10**400)
    assert Model(0, lambda _: [(tiny, 1), (1 - tiny, 0)], bool).mean_fraction() == 10**400


ENDLESS = """
import resource, snl
resource.setrlimit(resource.RLIMIT_DATA, (10**9, 10**9))
def doubling(stake):
    while stake := 2 * stake:
        yield 0.5, stake
for start, turn in [
    ("", lambda tosses: [(0.5, tosses + "T"), (0.5, "H")]),
    ((), lambda tosses: [(0.5, (tosses, "T")), (0.5, "H")]),
    (1, lambda stake: [(0.5, 2 * stake), (0.5, "H")]),
    ("T", lambda tosses: [(1, tosses + tosses)]),
    (1, doubling),
]:
    try:
        snl.Model(start, turn, lambda state: state == "H")
    except ValueError as refusal:
        print(refusal)
"""


@pytest.mark.skipif(sys.platform != "linux", reason="Only Linux keeps to a limit on memory.")
def test_states_that_grow_without_end_are_refused_in_a_few_words_and_under_a_gigabyte():
    refusals = subprocess.check_output([sys.executable, "-c", ENDLESS], text=True).splitlines()
    assert [("Is there no end" in words, len(words) < 400) for words in refusals] == [(1, 1)] * 5
