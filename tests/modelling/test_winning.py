"""Games with a score: against published figures, and every pair of policies in fractions."""

import itertools
import math
import random
from collections import Counter
from fractions import Fraction
from functools import cache

import numpy as np
import pytest
from by_fractions import closure, expected
from games import big_or_small, gambler, pig, rolled

from snl import Model


def close(figure):
    return pytest.approx(figure, abs=1e-10)


def test_piglet_and_pig():
    assert pig(3, faces=2).value == pytest.approx(6 / 11, rel=1e-14)
    game = pig(20)
    assert game.value == close(0.6155585498)

    def holding(state):
        return "hold" if state[2] >= 10 else "roll"

    assert game.following(holding, player=1).value == close(0.7455768874)
    both = game.following(holding, player=1).following(holding, player=0)
    assert both.value == close(game.following(holding).value)
    assert game.endings().loc[:, :, :, 0].sum() == close(0.6155585498)
    assert repr(game).endswith("states: value 0.615559>")
    assert "0.615559" in game._repr_html_()


def test_pig_alone_counts_turns_and_not_rolls():
    def turn(state, choice):
        banked, total = state
        if choice == "hold":
            return [(1, (banked + total, 0))]
        return [(1 / 6, (banked, 0)), *((1 / 6, (banked, total + n), 0) for n in range(2, 7))]

    def choices(state):
        return ["hold"] if sum(state) >= 100 else ["roll", "hold"]

    alone = Model((0, 0), turn, lambda state: state[0] >= 100, choices=choices)
    assert alone.turns.mean() == pytest.approx(12.5452, abs=5e-5)
    assert alone.visits().sum() == pytest.approx(12.5452, abs=5e-5)
    assert not alone.visits().loc[:, 1:].any()
    low, high = alone.simulate(rng=1).mean_interval(0.9999)
    assert low < 12.5452 < high


def test_big_or_small_as_a_race():
    race = big_or_small()
    assert race.value == close(0.5125383076)
    hurry = Model(
        0, rolled, lambda square: square == 100, choices=lambda _: ["big", "small"]
    ).policy
    assert race.following(lambda s: hurry[s[0]], player=0).value == close(0.5100617918)
    assert race.following(lambda s: "big", player=0).value == close(0.3466432535)


def test_a_deadline():
    def turn(state, die):
        return [(chance, (end, state[1] - 1)) for chance, end in rolled(state[0], die)]

    options = {"choices": lambda _: ["big", "small"], "score": lambda state: state[0] == 100}
    model = Model((0, 10), turn, lambda state: state[0] == 100 or not state[1], **options)
    assert model.value == close(0.0602978763)


@pytest.mark.parametrize("stakes", [lambda n: range(1, n + 1), lambda n: range(n, -1, -1)])
def test_a_gambler_with_the_better_coin_is_timid(stakes):
    model, odds = gambler(0.55, 50, stakes=stakes), 0.45 / 0.55
    ruin = [(1 - odds**cash) / (1 - odds**100) for cash in range(101)]
    assert model.value == close(0.9999560992)
    assert model.state_values().tolist() == pytest.approx(ruin, rel=1e-12)
    assert set(model.policy) == {1}
    assert model.choice_values(50)[[1, 50]].tolist() == pytest.approx([ruin[50], 0.55])


def test_a_gambler_who_may_stake_nothing_never_does():
    model = gambler(0.4, 51, stakes=lambda most: range(most + 1))
    assert model.value == close(0.4030984372)
    assert (model.policy.min(), model.finish_probability) == (1, 1)
    # With a fair coin every stake ties, and the earliest that does not stall is 1.
    assert set(gambler(0.5, 7, 20, lambda most: range(most + 1)).policy) == {1}


@pytest.mark.parametrize("score", [None, bool])
@pytest.mark.parametrize("seats", [1, 2, 20])
def test_a_gambler_who_may_wait_and_can_be_trapped(seats, score):
    """Waiting is going round some seats. From 100 up, there is also a sure way to the goal."""

    def turn(state, choice):
        cash, seat = state
        if choice == "wait" or not cash:
            return [(1, (cash, (seat + 1) % seats))]
        return [(0.5, (cash + 1, 0)), (0.5, (cash - (choice == "bet"), 0))]

    def choices(state):
        return ["wait", "bet", "save"] if state[0] >= 100 else ["wait", "bet"]

    model = Model((30, 0), turn, lambda state: state[0] == 120, choices=choices, score=score)
    assert model.finish_probability == pytest.approx(30 / 100)
    assert model.policy[[(30, 0), (100, 0)]].tolist() == ["bet", "save"]
    assert score or model.remaining()[[(99, 0), (100, 0)]].tolist() == [math.inf, close(40)]


@pytest.mark.parametrize(("waits", "value"), [(set(), 1), ({1}, 0), ({150}, 0)])
def test_an_opponent_who_may_wait_anywhere_on_a_long_walk(waits, value):
    def turn(place, stride):
        return [(0.5, place + stride), (0.5, max(place - stride, 1))]

    options = {"choices": lambda n: [1, 0] if n in waits else [1, 1], "player": lambda n: 1}
    assert Model(1, turn, lambda n: n == 200, score=bool, **options).value == close(value)


@pytest.mark.parametrize("length", [50, 500])
def test_a_corridor_in_which_every_step_back_ties_and_stalls(length):
    options = {"choices": lambda place: [-1, 1], "score": bool}
    model = Model(0, lambda n, step: [(1, max(n + step, 0))], lambda n: n == length, **options)
    assert (set(model.policy), model.value) == ({1}, 1)


def test_a_tiny_chance_in_a_large_tangled_game_keeps_its_digits():
    def turn(state):  # A gambler with a poor coin, while a dial spins wildly.
        cash, dial = state
        return [(1 / 6, (cash + (1 if f == 6 else -1), (7 * dial + f) % 211)) for f in range(1, 7)]

    model = Model((1, 0), turn, lambda s: s[0] in (0, 40), score=lambda s: s[0] == 40)
    assert model.value == pytest.approx(4 / (5**40 - 1), rel=1e-12, abs=0)


@pytest.mark.parametrize(("goal", "stakes", "steps"), [(2000, (0, 1), 10), (4000, (1, 2), 5)])
def test_far_states_whose_chances_underflow_spoil_nothing(goal, stakes, steps):
    model = gambler(0.4, goal - 10, goal, lambda most: [s for s in stakes if s <= most])
    assert model.value == pytest.approx((2 / 3) ** steps, rel=1e-12)


def test_keep_a_face_or_roll_again():
    def turn(state, choice):
        if choice == "keep":
            return [(1, (state[0], 0))]
        return [(Fraction(1, 6), (face, state[1] - 1)) for face in range(1, 7)]

    options = {"choices": lambda _: ["keep", "roll"], "score": lambda state: state[0]}
    model = Model((0, 3), turn, lambda state: not state[1], **options)
    assert model.value == pytest.approx(14 / 3)
    assert model.choice_values((4, 2)).to_dict() == pytest.approx({"keep": 4, "roll": 4.25})
    assert model.total(lambda state, after: after[1] == state[1] - 1) == pytest.approx(7 / 3)


def test_project_euler_232():
    def turn(state, tosses):
        first, second, seat = state
        if not seat:
            return [(1 / 2, (first + 1, second, 1)), (1 / 2, (first, second, 1))]
        more = min(second + 2 ** (tosses - 1), 100)
        return [(2**-tosses, (first, more, 0)), (1 - 2**-tosses, (first, second, 0))]

    options = {"choices": lambda s: range(1, 9 if s[2] else 2), "score": lambda s: s[1] == 100}
    assert Model((0, 0, 0), turn, lambda s: 100 in s, **options).value == pytest.approx(
        0.83648556, abs=5e-9
    )


def random_game(seed):
    """Few outcomes and few scores, so that loops, traps and ties are everywhere."""
    draw = random.Random(seed)
    size, ends = draw.randint(1, 5), draw.randint(1, 3)
    places = [*range(size), *range(size + ends)]
    table = {
        state: [
            draw.choices(places, k=draw.choice([1, 1, 2, 3])) for _ in range(draw.randint(1, 3))
        ]
        for state in range(size)
    }
    scores = {size + n: draw.choice([0, 1, 1, 2, Fraction(1, 2)]) for n in range(ends)}
    return table, scores, {state: draw.randrange(2 if seed % 4 else 1) for state in table}


@pytest.mark.parametrize("seeds", [range(n, n + 75) for n in range(0, 300, 75)], ids=str)
def test_each_seat_is_sure_of_the_value_against_every_policy(seeds, monkeypatch):
    if seeds[0] % 2:  # as large games are solved
        monkeypatch.setattr("snl.markov.policy.MANY", 0)
        monkeypatch.setattr("snl.markov.policy.QUICK", 0)
    for seed in seeds:
        check_against_every_pair(*random_game(seed))


def check_against_every_pair(table, scores, seats):
    def steps(policy):
        def step(state):
            after = table[state][policy[state]] if state in table else []
            return Counter({s: Fraction(after.count(s), len(after)) for s in after})

        return step

    @cache
    def earned(policy):
        step = steps(policy)
        ending = [s for s in table if scores.keys() & closure([s], step)]
        values = expected(ending, step, lambda s: sum(step(s)[e] * scores[e] for e in scores))
        return [values.get(state, 0) for state in table]

    def next_to(state):
        return itertools.chain(*table.get(state, []))

    def replies(policy, seat):
        """Every policy that differs from this one only in the states of a seat."""
        own = (range(len(table[s])) if seats[s] == seat else [policy[s]] for s in table)
        return list(itertools.product(*own))

    def sure_of(policy, seat):
        worst = max if seat else min
        return [*map(worst, zip(*map(earned, replies(policy, 1 - seat)), strict=True))]

    model = Model(
        -1,  # It leads to every state, so that the whole game is searched.
        lambda s, c: [(1 / len(to), t) for to in [table[s][c] if s >= 0 else table] for t in to],
        scores.__contains__,
        choices=lambda s: range(len(table[s]) if s >= 0 else 1),
        score=scores.get,
        player=lambda s: seats.get(s, 0),
    )
    found = tuple(model.policy[list(table)])
    value = [*map(max, zip(*(sure_of(p, 0) for p in replies(found, 0)), strict=True))]
    assert sure_of(found, 0) == value == sure_of(found, 1)
    assert model.state_values()[list(table)].tolist() == pytest.approx(value, rel=1e-12, abs=0)
    for state in table:
        worths = [
            Fraction(sum(scores[s] if s in scores else value[s] for s in after), len(after))
            for after in table[state]
        ]
        assert model.choice_values(state).tolist() == pytest.approx(worths, rel=1e-12, abs=0)
        # Where no choice can lead back, there is no stalling, and the earliest of a tie is made.
        onward = closure(next_to(state), next_to)
        assert state in onward or found[state] == worths.index(value[state])


def walk(table, score, player=None):
    """A game with no chance in it, from "a". A state that is not in the table is finished."""
    options = {"choices": table.get, "score": score, "player": player}
    return Model("a", lambda state, to: [(1, to)], lambda state: state not in table, **options)


def test_only_the_choices_that_stall_are_passed_over():
    model = walk({"a": ["b", "won"], "b": ["b", "won"]}, bool)
    assert (model.policy.to_dict(), model.value) == ({"a": "b", "b": "won"}, 1)


def test_rounding_breaks_no_tie_and_a_slow_leak_is_none():
    rolls = {"a": [(0.3, 1), (0.7, 0)], "b": [(0.1, 1), (0.2, 1), (0.7, 0)]}
    rolls["leak"] = [(1 - 1e-15, "go"), (1e-15, 0)]
    for doors in itertools.permutations(rolls):
        model = Model(
            "go",
            lambda state, door: rolls.get(state, [(1, door)]),
            lambda state: state in (0, 1),
            choices=lambda state, doors=doors: doors if state == "go" else [None],
            score=int,
        )
        assert model.value == pytest.approx(0.3, rel=1e-14)
        assert model.policy["go"] in (["a", "b"] if doors[0] == "leak" else doors[:1])


def test_an_opponent_stalls_to_escape_and_finishes_when_it_can_win():
    def score(state):
        return state == "won"

    escaping = walk({"a": ["won", "a"]}, score, lambda state: 1)
    assert (escaping.value, escaping.policy["a"], escaping.turns.mean()) == (0, "a", math.inf)
    assert walk({"a": ["won", "a", "lost"]}, score, lambda state: 1).policy["a"] == "lost"
    # Handing over the move ties with winning, but the opponent would hand it back for ever.
    wary = walk({"a": ["b", "won"], "b": ["won", "a"]}, score, lambda state: state == "b")
    assert (wary.value, wary.policy["a"]) == (1, "won")


def test_waiting_for_nothing_is_not_the_quickest_way():
    def turn(state, choice):
        return [(1, 0, 0)] if choice == "think" else [(0.5, 0), (0.5, 1)]

    model = Model(0, turn, bool, choices=lambda state: ["think", "toss"])
    assert (model.policy[0], model.turns.mean()) == ("toss", pytest.approx(2))
    assert model.following({0: "think"}).turns.mean() == math.inf
    assert model.following({0: "think"}).turns.cdf(10) == 0


def test_steps_that_cost_nothing_may_be_very_many():
    def turn(state, choice):
        return [(2 / 3, 1), (1 / 3, 0)] if choice else [(1 - 1e-13, 0, 0), (1e-13, 1, 0)]

    assert Model(0, turn, bool, choices=lambda state: [True, False]).turns.mean() == 0


def coin(**options):
    return Model("go", lambda s: [(0.5, "won"), (0.5, "lost")], "go".__ne__, **options)


def test_a_score_needs_no_choices_and_may_be_any_kind_of_number():
    assert coin(score=lambda state: np.bool_(state == "won")).value == 0.5
    assert coin(score=lambda state: Fraction(len(state), 7)).value == pytest.approx(0.5)


@pytest.mark.parametrize(
    ("ask", "error", "words"),
    [
        (lambda: coin(score=lambda s: -1), ValueError, r"score\('won'\) gives -1. A score is 0 or"),
        (lambda: coin(score=lambda s: math.nan), ValueError, r"score\('won'\) gives nan"),
        (lambda: coin(score=lambda s: math.inf), ValueError, r"score\('won'\) gives inf"),
        (lambda: coin(score=lambda s: "1"), TypeError, r"score\('won'\) gives '1'"),
        (lambda: coin(score={"won": 1}.get), TypeError, r"score\('lost'\) gives None"),
        (lambda: coin(score=int), ValueError, r"score\('won'\) raised ValueError"),
        (lambda: coin(score=1), TypeError, "score must be a function"),
        (lambda: coin(score=len, player=len), ValueError, r"player\('go'\) gives 2. A seat is 0"),
        (lambda: coin(score=len, player=list), ValueError, r"player\('go'\) gives \['g', 'o'\]"),
        (lambda: coin(player=bool), ValueError, "player= needs score="),
        (lambda: Model(0, print, score=bool), ValueError, "score= needs finished="),
        (lambda: coin().value, ValueError, "has no score"),
        (lambda: coin().state_values(), ValueError, "has no score"),
        (lambda: coin().choice_values("go"), ValueError, "has no choices"),
        (lambda: gambler(0.5, 1, 4).choice_values(9), ValueError, "comes to the state 9"),
        (lambda: gambler(0.5, 1, 4).choice_values(4), ValueError, "is over in the state 4"),
        (lambda: gambler(0.5, 1, 4).following(abs, player=1), ValueError, "has no seat 1"),
        (lambda: pig(2).following(abs, player=2), ValueError, "player must be from 0 to 1"),
        (lambda: Model(0, lambda s: [(1, 1, 2)], bool), TypeError, r"turn\(0\) gives \(1, 1, 2\)"),
        (lambda: coin().total(lambda a, b: b), TypeError, r"gain\('go', 'won'\) gives 'won'"),
    ],
)
def test_a_wrong_score_or_player_is_named_with_its_state(ask, error, words):
    with pytest.raises(error, match=words):
        ask()
