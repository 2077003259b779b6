"""Random boards under random house rules, against the naive rules solved in fractions."""

import math
from collections import Counter
from dataclasses import replace
from fractions import Fraction
from functools import cache
from itertools import pairwise

import naive
import numpy as np
import pytest
from by_fractions import WAITING, Solver, closure, expected
from hypothesis import given, settings
from hypothesis import strategies as st

from snl import Board, Die, Game, Rules, jump_effects, solve
from snl.engine.game import turns_taken

UNITS = st.sampled_from(["turns", "rolls"])
STEPS = 10


def seeded(examples):
    return settings(max_examples=examples, derandomize=True, database=None, deadline=None)


def close(value):
    return pytest.approx(np.array(value, float), rel=1e-11, abs=1e-300)


@st.composite
def games(draw, largest=12):
    """A board and its rules. Every part is drawn, so a failure shrinks to the plainest game."""
    size = draw(st.integers(2, largest))
    # One draw for each square, since Hypothesis would leave a list of jumps nearly empty.
    roles = st.sampled_from([None, None, None, "jump", "jump", "miss_turn", "roll_again"])
    role = {square: draw(roles) for square in range(1, size)}
    ends = {s: draw(st.integers(1, size)) for s in role if role[s] == "jump"}
    jumps = {start: end for start, end in ends.items() if start != end}
    special = {kind: [s for s in role if role[s] == kind] for kind in ("miss_turn", "roll_again")}
    weights = {face: draw(st.sampled_from([0, 0, 1, 2, 3])) for face in (0, 1, 2, 3, 7)}
    die = Die(weights | {draw(st.integers(1, 4)): draw(st.integers(1, 3))})
    again_on = [face for face in die.faces if draw(one_in(3))]
    thirds = [None] * (len(again_on) < len(die.faces)) + ["forfeit", "undo", "restart"]
    loops = any(s in closure([jumps[s]], lambda t: [jumps[t]] if t in jumps else []) for s in jumps)
    rules = Rules(
        finish=draw(st.sampled_from(["overshoot", "exact", "bounce"])),
        die=die,
        start=draw(st.integers(0, size - 1)) if draw(one_in(3)) else 0,
        enter_on=[face for face in die.faces if draw(one_in(7))],
        again_on=again_on,
        third_in_a_row=draw(st.sampled_from(thirds)) if again_on else None,
        chain_jumps=not loops and draw(st.booleans()),
    )
    board = Board(jumps, size=size, **special)
    if has_an_endless_turn(board, rules):
        with pytest.raises(ValueError, match="could never end"):
            solve(board, rules)
        board = replace(board, roll_again=())
    return board, rules


def one_in(times):
    return st.sampled_from([False] * (times - 1) + [True])


def has_an_endless_turn(board, rules):
    def rolls(square):
        return [naive.move(board, rules, square, face) for face in rules.die.faces]

    def can_end(square):
        within = closure([square], lambda s: [end for end, again in rolls(s) if again])
        return not all(again for s in within for _, again in rolls(s))

    return not rules.third_in_a_row and not all(map(can_end, range(board.size)))


def by_square(chances, board):
    squares = Counter()
    for (square, _, _), chance in chances.items():
        squares[square] += chance
    return [squares[square] for square in range(board.size + 1)]


@seeded(200)
@given(games(), UNITS)
def test_moments_and_traps(game, unit):
    solution, plain = solve(*game), Solver(*game, unit)
    length = getattr(solution, unit)
    assert solution.finish_probability == close(plain.finishing())
    assert length.mean() == close(plain.mean())
    assert length.var() == pytest.approx(float(plain.variance()), rel=1e-10, abs=1e-20)
    assert bool(solution.traps) == (plain.finishing() < 1)
    if not solution.traps:
        assert solution.mean_fraction(unit) == plain.mean()
    if unit == "rolls":
        assert set(solution.resting_squares) == {square for square, _, _ in plain.states}
    else:
        assert set(solution.traps) == {s for s, _, _ in set(plain.states) - set(plain.hopeful)}


@seeded(150)
@given(games(), UNITS)
def test_the_distribution(game, unit):
    length, plain = getattr(solve(*game), unit), Solver(*game, unit)
    cdf = [where[plain.won] for where in plain.positions(STEPS)]
    pmf, ks = [0] + [b - a for a, b in pairwise(cdf)], np.arange(STEPS + 1)
    assert length.pmf(ks) == close(pmf)
    assert length.cdf(ks) == close(cdf)
    assert length.sf(ks) == close([1 - chance for chance in cdf])
    if cdf[-1]:
        assert length.min() == next(k for k in ks if pmf[k])
    for q in (Fraction(1, 10), Fraction(1, 4), Fraction(1, 2), Fraction(9, 10), 1):
        if cdf[-1] >= q:
            assert length.quantile(float(q)) == next(k for k in ks if cdf[k] >= q)
        else:
            assert length.quantile(float(q)) > STEPS
    if plain.finishing() - cdf[-1] < max(pmf):
        assert length.mode() == pmf.index(max(pmf))


@seeded(100)
@given(games())
def test_where_the_token_is(game):
    solution, plain, (board, _) = solve(*game), Solver(*game), game
    for turns, where in enumerate(plain.positions(3)):
        assert solution.occupancy(turns).to_numpy() == close(by_square(where, board))
    matrix = solution.transition_matrix().to_numpy()
    for square in range(board.size):
        after = plain.step(plain.at(square))
        ready = [after[plain.at(s)] for s in range(board.size + 1)]
        assert matrix[square] == close(ready + [after[s, WAITING, s] for s in board.miss_turn])
    assert solution.transition_matrix("roll").sum(axis=1).to_numpy() == pytest.approx(1)


@seeded(100)
@given(games(), UNITS)
def test_tables_by_square(game, unit):
    solution, plain, (board, rules) = solve(*game), Solver(*game, unit), game
    visits = solution.visits(unit)
    if solution.traps:
        assert visits.sum() == solution.remaining(unit)[rules.start] == math.inf
        return
    assert visits.to_numpy() == close(by_square(plain.visits(), board))
    left = solution.remaining(unit)
    for state, mean in plain.means().items():
        assert state != plain.at(state[0]) or left[state[0]] == close(mean)


def landings(game, state, face):
    square, streak, began = state
    return naive.roll(*game, square, face, streak, began)[3]


@seeded(60)
@given(games(largest=9))
def test_landing_chances(game):
    plain, chances = Solver(*game, "rolls"), solve(*game).landing_chances()
    for square in range(game[0].size + 1):

        def split(state, square=square):
            """The chance of landing there now, and of each next state otherwise."""
            now, onward = 0, Counter()
            for face, chance, after, _ in plain.outcomes(state):
                if square in landings(game, state, face):
                    now += chance
                else:
                    onward[after] += chance
            return now, onward

        table = {state: split(state) for state in plain.states}
        onward = {state: after for state, (_, after) in table.items()}.get
        hopeful = [s for s in table if any(table[t][0] for t in closure([s], onward))]
        ever = expected(hopeful, onward, lambda state, table=table: table[state][0])
        assert chances[square] == close(ever.get(plain.start, 0))


@seeded(60)
@given(games(largest=8), st.sampled_from(["snakes", "ladders"]))
def test_the_number_of_jumps_taken(game, kind):
    solution, plain, jumps = solve(*game), Solver(*game, "rolls"), getattr(game[0], kind)
    taken = getattr(solution, f"{kind}_taken")

    @cache
    def step(counting):  # The count is part of the state, up to 3.
        state, count = counting
        onward = Counter()
        for face, chance, after, _ in plain.outcomes(state):
            more = sum(start in jumps for start in landings(game, state, face)[:-1])
            onward[after, min(count + more, 3)] += chance
        return onward

    states = closure([(plain.start, 0)], step)
    for k in range(3):
        below = [s for s in states if s[1] <= k and any(t[1] > k for t in closure([s], step))]
        over = expected(below, step, lambda s, k=k: sum(p for t, p in step(s).items() if t[1] > k))
        assert taken.sf(k) == close(over.get(states[0], 0))
    assert taken.mean() == close(solution.jump_uses()[list(jumps)].sum())
    assert (taken.cdf(-1), taken.sf(-1)) == (0, 1)
    assert (taken.min() == 0) == (taken.pmf(0) > 0)
    assert taken.pmf(0) < 0.51 or taken.median() == taken.mode() == 0


@seeded(100)
@given(games())
def test_jumps(game):
    solution, plain, (board, rules) = solve(*game), Solver(*game, "rolls"), game
    if solution.traps:
        return
    uses = Counter()
    for (square, streak, began), visits in plain.visits().items():
        for face, chance, _, _ in plain.outcomes((square, streak, began)):
            for start in landings(game, (square, streak, began), face)[:-1]:
                uses[start] += visits * chance
    assert solution.jump_uses().to_numpy() == close([uses[start] for start in board.jumps])

    mean, effects = Solver(*game).mean(), jump_effects(*game)
    for start in board.jumps:
        others = {a: b for a, b in board.jumps.items() if a != start}
        without = Solver(replace(board, jumps=others), rules).mean()
        assert effects.without[start] == close(without)
        verdict = "hurts" if mean > without else "helps" if mean < without else "no effect"
        assert effects.verdict[start] == verdict


@seeded(150)
@given(games(), UNITS)
def test_a_shortest_game_replays(game, unit):
    solution, plain = solve(*game), Solver(*game, unit)
    if not plain.hopeful:
        with pytest.raises(ValueError, match="No game finishes"):
            solution.shortest_game(unit)
        return
    played = Game(*game, players=1)
    moves = [played.roll(face) for face in solution.shortest_game(unit)]
    length = len(moves) if unit == "rolls" else turns_taken(played, 0)
    assert played.winner == 0
    assert [where[plain.won] > 0 for where in plain.positions(length)].index(True) == length


@seeded(60)
@given(games(largest=5), st.lists(st.integers(0, 4), min_size=2, max_size=3))
def test_races(game, places):
    squares = [place % game[0].size for place in places[: 2 if game[0].size > 3 else 3]]
    race, (wins, turns) = solve(*game).race(squares=squares), Solver(*game).race(squares)
    assert race.wins.to_numpy() == pytest.approx(np.array(wins, float), rel=1e-11, abs=1e-17)
    assert race.total_turns.mean() == close(turns)
    # A race that seat i wins in round r has taken (r − 1)·players + i + 1 turns.
    rounds = (turns - sum((i + 1) * p for i, p in enumerate(wins))) / len(squares) + 1
    assert race.rounds.mean() == close(rounds)
    assert race.rounds.cdf(10**9) == close(sum(wins))
