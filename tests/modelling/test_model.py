"""Games written as functions: against published figures, `solve`, and every policy in fractions."""

import itertools
import math
import pickle
from collections import Counter, defaultdict, namedtuple
from dataclasses import replace
from fractions import Fraction

import naive
import numpy as np
import pytest
from by_fractions import closure, expected
from hypothesis import given, settings
from hypothesis import strategies as st

import snl
from snl import BOARDS, Board, Model, Rules, compare, race, solve

FACES, SIXTH = range(1, 7), Fraction(1, 6)
SMALL = {3: 16, 5: 7, 15: 25, 18: 20, 21: 32, 12: 2, 14: 11, 17: 4, 31: 19, 35: 22}
EFRON = [(3,), (4, 4, 4, 4, 0, 0), (6, 6, 2, 2, 2, 2), (5, 5, 5, 1, 1, 1)]


def land(square, face, board="classic"):
    return naive.move(BOARDS[board], Rules(finish="exact"), square, face)[0]


def efron():
    def turn(square, die):
        return [(Fraction(1, len(die)), land(square, face, "classic-48")) for face in die]

    return Model(0, turn, lambda square: square == 100, choices=lambda square: EFRON)


def test_choosing_among_efrons_dice():
    model = efron()
    assert model.mean_fraction() == Fraction(245, 24) == pytest.approx(10.2083333333)
    assert model.following(model.policy).turns.mean() == pytest.approx(245 / 24)
    assert model.following(lambda square: (3,)).turns.mean() == math.inf
    assert compare(model.simulate(games=100_000, rng=1), model.turns).p_value > 1e-4
    assert "10.21 turns" in snl.plot.policy(model, "classic-48").get_title()


def test_ladders_that_may_be_refused():
    ladders = {39: 99, 38: 98, 37: 97, 36: 96, 35: 95, 34: 94, 21: 40}

    def turn(square, climb):
        square = ladders[square] if climb else square
        return [(1 / 6, square + face if square + face <= 100 else square) for face in FACES]

    def choices(square):
        return [True, False] if square in ladders else [False]

    model = Model(1, turn, lambda square: square == 100, choices=choices)
    assert model.turns.mean() == pytest.approx(15.9047592939, abs=1e-10)  # Codeforces 1245E
    assert [square for square in ladders if not model.policy[square]] == [21]
    always = model.following(dict.fromkeys(ladders, True))
    assert always.turns.mean() == pytest.approx(19.248684, abs=1e-6)


def test_two_tokens_with_capture():
    ends = {(square, face): land(square, face) for square in range(100) for face in FACES}

    def turn(state):
        mover, other, seat = state
        for face in FACES:
            end = ends[mover, face]
            yield 1 / 6, (0 if end == other else other, end, 1 - seat)

    model = Model((0, 0, 0), turn, lambda state: state[1] == 100)
    assert len(model.remaining()) == 12_961
    assert model.turns.mean() == pytest.approx(55.5888599646, abs=1e-10)
    assert model.visits().sum() == pytest.approx(55.5888599646, abs=1e-10)
    assert model.endings().loc[:, :, 1].sum() == pytest.approx(0.5055716891, abs=1e-10)


def test_a_shield_and_a_shaky_ladder_in_races():
    Token = namedtuple("Token", "square shield")

    def shielded(token):
        for face in FACES:
            landed = min(token.square + face, 36)
            end = SMALL.get(landed, landed)
            saved = token.shield and end < landed
            yield SIXTH, Token(landed, False) if saved else Token(end, token.shield)

    def shaky(square):
        for face in FACES:
            landed = min(square + face, 36)
            end = SMALL.get(landed, landed)
            yield from [(1 / 12, end), (1 / 12, min(landed, end))]

    shield = Model(Token(1, True), shielded, lambda token: token.square == 36)
    plain = solve(Board(SMALL, size=36), Rules(start=1))
    assert float(shield.mean_fraction()) == pytest.approx(10.5753601968, abs=1e-10)
    assert shield.remaining()[1, True] == pytest.approx(10.5753601968, abs=1e-10)
    assert shield.remaining().index.names == ["square", "shield"]
    assert race(plain.turns, shield.turns).wins[1] == pytest.approx(0.6136017164, abs=1e-10)
    ladder = Model(1, shaky, lambda square: square == 36).turns
    assert ladder.mean() == pytest.approx(15.5022545742, abs=1e-10)
    assert race(ladder, ladder).total_turns.mean() == pytest.approx(22.4933406387, abs=1e-10)
    # The winner of two races of two is the winner of four.
    pair = plain.race(2).rounds
    assert race(pair, pair).rounds.mean() == pytest.approx(plain.race(4).rounds.mean())
    assert pickle.loads(pickle.dumps(ladder)).median() == ladder.median()


BUSY = Board({3: 11, 11: 20, 25: 3, 17: 8}, size=30, miss_turn=[8, 22], roll_again=[14])
AGAIN = Rules(again_on=[5, 6])


@pytest.mark.parametrize(
    "rules",
    [
        *(Rules(finish=finish) for finish in ("overshoot", "exact", "bounce")),
        *(replace(AGAIN, third_in_a_row=third) for third in ("forfeit", "undo", "restart")),
        Rules(start=1, die=snl.Die({0: 1, 1: 2, 4: 3}), chain_jumps=True),
        Rules(enter_on=[1, 6]),
        Rules(finish="exact", die=snl.Die({2: 1, 3: 1})),  # a trap
    ],
    ids=repr,
)
def test_a_model_of_each_house_rule_agrees_with_solve(rules):
    def turn(state, streak=0, began=None, chance=Fraction(1)):
        square, waiting = state
        if waiting:
            yield chance, (square, False)
            return
        began = square if began is None else began
        for face, weight in rules.die.weights.items():
            share = chance * weight / sum(rules.die.weights.values())
            end, again, misses, _ = naive.roll(BUSY, rules, square, face, streak, began)
            if again:
                yield from turn((end, False), (streak + 1) * (face in rules.again_on), began, share)
            else:
                yield share, (end, misses)

    model, solution = Model((rules.start, False), turn, lambda s: s[0] == 30), solve(BUSY, rules)
    ks = np.arange(200)
    assert model.turns.pmf(ks) == pytest.approx(solution.turns.pmf(ks), rel=1e-11)
    assert model.finish_probability == pytest.approx(solution.finish_probability, rel=1e-12)
    assert model.turns.std() == pytest.approx(solution.turns.std(), rel=1e-11)
    assert solution.traps or model.mean_fraction() == solution.mean_fraction()


@st.composite
def decisions(draw):
    """For each unfinished state, its choices, each a list of equally likely next states."""
    states = draw(st.integers(1, 4))
    outcomes = st.lists(st.integers(0, states + 1), min_size=1, max_size=3)
    table = [draw(st.lists(outcomes, min_size=1, max_size=3)) for _ in range(states)]
    return dict(enumerate(table)) | {states + 1: [[states + 1]]}, states  # a trap, and the goal


def scored(table, goal, policy):
    """By state: (the chance of not finishing, the mean), in fractions."""

    def step(state):
        after = table[state][policy[state]] if state != goal else []
        return Counter({s: Fraction(after.count(s), len(after)) for s in after})

    hopeful = [s for s in table if goal in closure([s], step)]
    finishing = expected(hopeful, step, lambda s: step(s)[goal])
    means = expected([s for s in hopeful if finishing[s] == 1], step, lambda s: 1)
    return {s: (1 - finishing.get(s, 0), means.get(s, math.inf)) for s in table}


@settings(max_examples=150, derandomize=True, database=None, deadline=None)
@given(decisions())
def test_no_policy_beats_the_one_that_is_found(game):
    table, goal = game

    def turn(state, choice):
        return [(Fraction(1, len(table[state][choice])), s) for s in table[state][choice]]

    model = Model(0, turn, lambda s: s == goal, choices=lambda s: range(len(table[s])))
    found = model.policy.to_dict()
    policies = itertools.product(*(range(len(choices)) for choices in table.values()))
    scores = {p: scored(table, goal, dict(zip(table, p, strict=True))) for p in policies}
    own = scores[tuple(found.get(state, 0) for state in table)]
    assert all(own[s] == min(score[s] for score in scores.values()) for s in found)
    assert model.turns.mean() == pytest.approx(float(own[0][1]), rel=1e-12)
    assert model.finish_probability == pytest.approx(float(1 - own[0][0]), rel=1e-12)
    for state in (s for s in found if own[s][1] < math.inf):  # A tie goes to the earlier choice.
        place = list(table).index(state)
        assert found[state] == min(p[place] for p, s in scores.items() if s[state] == own[state])


def test_a_choice_that_floats_cannot_see_still_halves_a_very_long_game():
    def turn(run, chance):  # A miss starts the run of 30 afresh.
        return [(chance, run + 1), (1 - chance, 0)]

    model = Model(0, turn, lambda run: run == 30, choices=lambda run: [SIXTH, 2 * SIXTH])
    assert set(model.policy) == {2 * SIXTH}
    assert model.turns.mean() == pytest.approx((3**31 - 3) / 2, rel=1e-12)
    harder = Model(0, turn, lambda run: run == 60, choices=lambda run: [SIXTH, 2 * SIXTH])
    assert harder.mean_fraction() == (3**61 - 3) // 2


@pytest.mark.parametrize(("prize", "best"), [(0.1, 0.5), (0.9, 0.9)])
@pytest.mark.parametrize("order", [["slow", "coin"], ["coin", "slow"]])
def test_a_choice_that_pays_only_after_ages_is_weighed_rightly(order, prize, best):
    def turn(run, choice):
        if choice == "coin" or run == 25:
            chance = 0.5 if choice == "coin" else prize
            return [(chance, "won"), (1 - chance, "lost")]
        return [(1, run)] if run == "lost" else [(1 / 6, run + 1), (5 / 6, 0)]

    model = Model(0, turn, lambda s: s == "won", choices=lambda s: ["slow"] if s else order)
    assert model.finish_probability == pytest.approx(best, rel=1e-12)


def test_a_near_tie_in_a_long_game_is_no_tie():
    chances = [2e-5, 2e-5 * (1 + 4e-8)]
    model = Model(0, lambda s, p: [(p, 1), (1 - p, 0)], bool, choices=lambda s: chances)
    assert model.turns.mean() == pytest.approx(1 / chances[1], rel=1e-12)


def test_choices_may_be_arrays_and_a_policy_may_have_a_default():
    dice = [np.array([1, 2]), np.array([1, 2, 3])]

    def turn(square, die):
        return [(1 / len(die), min(square + face, 3)) for face in die]

    model = Model(0, turn, lambda square: square == 3, choices=lambda square: dice)
    assert model.following(model.policy).turns.mean() == pytest.approx((4 / 3) ** 2)
    assert model.following(defaultdict(lambda: dice[0])).turns.mean() == pytest.approx(1.5**2)


def test_a_large_tangled_game_that_is_also_very_long():
    def turn(state):  # Only eight sixes in a row win, while a second dial spins wildly.
        run, dial = state
        return [(1 / 6, (run + 1 if f == 6 else 0, (7 * dial + f) % 211)) for f in FACES]

    model = Model((0, 0), turn, lambda state: state[0] == 8)
    assert model.turns.mean() == pytest.approx((6**9 - 6) / 5, rel=1e-12)


def test_traps_are_named_and_nothing_is_renormalised():
    model = Model(
        "go", lambda s: [(0.25, "won"), (0.75, "pit")] if s == "go" else [(1, s)], "won".__eq__
    )
    assert (model.finish_probability, model.turns.mean()) == (0.25, math.inf)
    assert model.endings().to_dict() == {"won": 0.25}
    assert model.visits().to_dict() == {"go": 1, "pit": math.inf, "won": 0}
    for ask in (model.simulate, model.mean_fraction):
        with pytest.raises(ValueError, match="'pit' the game can never finish"):
            ask()


def test_edges():
    done = Model(None, pytest.fail, lambda state: True, name="<b>")
    assert (done.turns.mean(), done.turns.median(), done.mean_fraction()) == (0, 0, 0)
    assert "&lt;b&gt;" in done._repr_html_()
    never = Model(0, lambda s, c: [(1, 0)], lambda s: False, choices=lambda s: ["a", "b"])
    assert (never.finish_probability, never.policy[0]) == (0, "a")
    assert Model(0, lambda s: [map(int, "11")], bool).turns.mean() == 1
    # An outcome with no chance is not followed.
    assert len(Model(0, lambda s: [(0, s - 1), (1, s + 1)], lambda s: s == 3).visits()) == 4


def at_3(outcomes):
    return lambda state: outcomes() if state == 3 else [(1, state + 1)]


@pytest.mark.parametrize(
    ("turn", "error", "words"),
    [
        (at_3(lambda: [(1.5, 9), (-0.5, 9)]), ValueError, r"turn\(3\) gives the chance -0.5"),
        (at_3(lambda: [(0.5, 9)]), ValueError, r"turn\(3\) add up to 0.5"),
        (at_3(lambda: [(math.nan, 9)]), ValueError, r"turn\(3\) gives the chance nan"),
        (at_3(list), ValueError, r"turn\(3\) add up to 0,"),
        (at_3(lambda: [(1, [9])]), TypeError, r"turn\(3\), \[9\], is not hashable"),
        (at_3(lambda: [9]), TypeError, r"turn\(3\) gives 9, which is not a pair"),
        (at_3(lambda: [("1", 9)]), TypeError, r"turn\(3\) gives \('1', 9\)"),
        (at_3(lambda: {(1, 9): 1}), TypeError, "should give a list"),
        (at_3(lambda: None), TypeError, r"turn\(3\) gives None"),
        (at_3(lambda: 1 / 0), ValueError, r"turn\(3\) raised ZeroDivisionError"),
        (at_3(lambda: (1 / 0 for _ in "a")), ValueError, r"turn\(3\) raised ZeroDivisionError"),
        (at_3(lambda: itertools.repeat((0, 9))), ValueError, "the state 3. Is there no end"),
        (lambda state: [(1, state - 1)], ValueError, "the state -1000. Is there no end"),
        ([(1, 9)], TypeError, "turn must be a function"),
    ],
)
def test_a_wrong_function_is_named_with_its_state(turn, error, words):
    with pytest.raises(error, match=words):
        Model(0, turn, lambda state: state == 9, max_outcomes=1_000)


COIN = Model(0, lambda s: [(0.5, 0), (0.5, 1)], lambda s: s == 1)


@pytest.mark.parametrize(
    ("ask", "error", "words"),
    [
        (lambda: Model(0, print, bool, choices=lambda s: []), ValueError, r"choices\(0\) gives no"),
        (lambda: Model(0, print, bool, choices=lambda s: "go"), TypeError, "should give a list"),
        (Model(0, lambda s: [(1, 0)], bool).simulate, ValueError, "true of none of its 1 state"),
        (lambda: Model([0], print, bool), TypeError, r"start, \[0\], is not hashable"),
        (lambda: efron().following({}), ValueError, "no choice for the state 0"),
        (lambda: efron().following(lambda s: "red"), ValueError, "policy\\(0\\) is 'red'"),
        (lambda: COIN.policy, ValueError, "no choices"),
        (COIN.mean_fraction, ValueError, r"state 0 has the chance 0.5.*Fraction"),
        (lambda: race(COIN, COIN), TypeError, "Seat 0 must be of type Distribution, not Model"),
        (lambda: race(COIN.turns, solve("empty").rolls), ValueError, "seat 1 counts rolls"),
        (race, ValueError, "from 1 to 100, not 0"),
        (lambda: snl.plot.policy(efron(), Board({}, size=9)), ValueError, "is not on this board"),
    ],
)
def test_bad_questions_are_named(ask, error, words):
    with pytest.raises(error, match=words):
        ask()
