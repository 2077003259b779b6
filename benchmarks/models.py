"""`Model` beside SciPy, Storm, QuantEcon and value iteration by hand. All set-up is counted."""

import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from fractions import Fraction
from functools import partial
from importlib.util import find_spec

import numpy as np
from scipy.sparse import csr_array, eye_array
from scipy.sparse.linalg import spsolve

import snl
from benchmarks.measuring import (
    Result,
    Timed,
    agree,
    capped,
    in_turn,
    peak_memory,
    speed_ratio,
    time_ratio,
)
from benchmarks.peers import JUMPS

Tokens = tuple[int, int, int]  # the square of the one to move, the other's, and whose turn it is
EFRON = [(3, 3, 3, 3, 3, 3), (4, 4, 4, 4, 0, 0), (6, 6, 2, 2, 2, 2), (5, 5, 5, 1, 1, 1)]
DISCOUNT = 1 - 1e-9  # Their policy iteration needs one, which costs them the last few digits.
JUMPS_48 = dict(snl.BOARDS["classic-48"].jumps)


def capture(
    size: int, sixth: float | Fraction = 1 / 6
) -> tuple[Callable[[Tokens], list], Callable[[Tokens], bool]]:
    """Two tokens, where one that is landed on goes off the board. Longer boards repeat classic."""
    jumps = {a + n: b + n for n in range(0, size - 99, 100) for a, b in JUMPS.items()}

    def turn(state: Tokens) -> list:
        square, other, seat = state
        outcomes = []
        for face in range(1, 7):
            end = square if square + face > size else jumps.get(square + face, square + face)
            outcomes.append((sixth, (0 if end == other else other, end, 1 - seat)))
        return outcomes

    return turn, lambda state: state[1] == size


def our_mean(size: int, sixth: float | Fraction = 1 / 6) -> tuple[float, snl.Model]:
    model = snl.Model((0, 0, 0), *capture(size, sixth))
    return model.turns.mean(), model


def scipy_mean(size: int) -> float:
    turn, finished = capture(size)
    states, numbers, rows, columns, chances = [(0, 0, 0)], {(0, 0, 0): 0}, [], [], []
    for row, state in enumerate(states):
        for chance, after in [] if finished(state) else turn(state):
            if after not in numbers:
                numbers[after] = len(states)
                states.append(after)
            rows.append(row)
            columns.append(numbers[after])
            chances.append(chance)
    steps = csr_array((chances, (rows, columns)), shape=(len(states),) * 2)
    playing = np.array([not finished(state) for state in states], float)
    return float(spsolve((eye_array(len(states)) - steps).tocsc(), playing)[0])


def storm_mean(sixth: float | Fraction) -> float:
    import stormpy
    from stormpy import datastructures, models

    turn, finished = capture(100, sixth)
    states, numbers, over = [(0, 0, 0)], {(0, 0, 0): 0}, []
    matrix = datastructures.SparseMatrixBuilder[float](force_dimensions=False)
    for row, state in enumerate(states):
        onward = defaultdict(float)
        if is_over := finished(state):
            over.append(row)
        for chance, after in [(1, state)] if is_over else turn(state):
            if after not in numbers:
                numbers[after] = len(states)
                states.append(after)
            onward[numbers[after]] += float(chance)
        for column in sorted(onward):
            matrix.add_next_value(row, column, onward[column])
    labels = models.StateLabeling(len(states))
    for label, chosen in {"init": [0], "over": over}.items():
        labels.add_label(label)
        labels.set_states(label, datastructures.BitVector(len(states), chosen))
    turns = models.SparseRewardModel[float](optional_state_reward_vector=[1.0] * len(states))
    parts = models.SparseModelComponents[float](matrix.build(), labels, {"turns": turns})
    [question] = stormpy.parse_properties('R=? [F "over"]')
    return stormpy.model_checking(models.SparseDtmc[float](parts), question).get_value(0)


def pig_turn(state: tuple[int, ...], choice: str) -> list:
    mine, yours, total, seat = state
    if choice == "hold":
        return [(1, (yours, mine + total, 0, 1 - seat))]
    totals = [min(total + n, 100 - mine) for n in range(2, 7)]
    onward = [(1 / 6, (mine, yours, t, seat), int(mine + t == 100)) for t in totals]
    return [(1 / 6, (yours, mine, 0, 1 - seat)), *onward]


def our_pig() -> float:
    return snl.Model(
        (0, 0, 0, 0),
        pig_turn,
        lambda state: state[0] + state[2] >= 100,
        choices=lambda state: ["roll", "hold"],
        score=lambda state: state[3] == 0,
        player=lambda state: state[3],
        max_outcomes=10**7,
    ).value


def pig_by_hand() -> float:
    """A search, then value iteration in NumPy until nothing moves by 1e-12."""
    states, numbers, actions, targets, chances = [(0, 0, 0, 0)], {(0, 0, 0, 0): 0}, [], [], []
    for row, state in enumerate(states):
        for action, choice in enumerate(["roll", "hold"], 2 * row):
            for chance, after, *_ in pig_turn(state, choice) if state[0] + state[2] < 100 else []:
                if after not in numbers:
                    numbers[after] = len(states)
                    states.append(after)
                actions.append(action)
                targets.append(numbers[after])
                chances.append(chance)
    actions, targets, chances = np.array(actions), np.array(targets), np.array(chances)
    mine, _, total, seat = np.array(states).T
    values = won = 1.0 * ((mine + total >= 100) & (seat == 0))
    while True:
        worths = np.bincount(actions, chances * values[targets], 2 * len(states))
        roll, hold = worths[::2], worths[1::2]
        best = won + np.where(seat, np.minimum(roll, hold), np.maximum(roll, hold))
        if abs(best - values).max() < 1e-12:
            return float(best[0])
        values = best


def alone(work: Callable[[], float]) -> tuple[Timed, float]:
    """Timed once, in a process of its own, with its peak memory."""
    began = time.perf_counter()
    printed, peak = capped(f"from benchmarks.models import *; print({work.__name__}())")
    return Timed(time.perf_counter() - began, float(printed)), peak


def roll(square: int, die: tuple[int, ...]) -> list[tuple[float, int]]:
    landed = [square + face if square + face <= 100 else square for face in die]
    return [(1 / 6, JUMPS_48.get(each, each) if each != square else square) for each in landed]


def our_best() -> float:
    return snl.Model(0, roll, lambda square: square == 100, choices=lambda _: EFRON).turns.mean()


def arrays() -> tuple[np.ndarray, np.ndarray]:
    """Rewards by square and choice, and chances by square, choice and next square."""
    rewards, steps = np.zeros((101, 4)), np.zeros((101, 4, 101))
    rewards[:100], steps[100, :, 100] = -1, 1
    for square in range(100):
        for choice, die in enumerate(EFRON):
            for chance, after in roll(square, die):
                steps[square, choice, after] += chance
    return rewards, steps


def quantecon_best() -> float:
    from quantecon.markov import DiscreteDP

    return float(-DiscreteDP(*arrays(), DISCOUNT).solve("policy_iteration").v[0])


def toolbox_best() -> float:
    from mdptoolbox.mdp import PolicyIteration

    rewards, steps = arrays()
    solver = PolicyIteration(steps.transpose(1, 0, 2), rewards, DISCOUNT)
    solver.run()
    return float(-solver.V[0])


def models() -> Iterator[Result]:
    ours, theirs, large = in_turn(
        5, lambda: our_mean(100), lambda: scipy_mean(100), lambda: our_mean(316)
    )
    agree("the mean with capture", abs(ours.answer[0] - theirs.answer) < 1e-9)
    yield speed_ratio("Two tokens with capture, beside a search and `spsolve`", ours, theirs)
    few, many = (len(timed.answer[1].remaining()) for timed in (ours, large))
    model = large.answer[1]
    agree("the larger game", snl.compare(model.simulate(rng=1), model.turns).p_value > 1e-6)
    yield time_ratio(f"The same with {many:,} states, beside {few:,}", large, ours)
    yield peak_memory(f"{many:,} states", "from benchmarks.models import *; our_mean(316)")

    for kind, sixth in {"floats": 1 / 6, "`Fraction`s": Fraction(1, 6)}.items():
        if find_spec("stormpy"):
            ours, theirs = in_turn(15, partial(our_mean, 100, sixth), partial(storm_mean, sixth))
            agree("the mean with capture", abs(ours.answer[0] - theirs.answer) < 1e-4)
            yield time_ratio(f"Capture with {kind}, beside a search and Storm", ours, theirs)

    ours, *others = in_turn(51, our_best, toolbox_best, quantecon_best)
    for name, theirs in zip(("pymdptoolbox", "QuantEcon"), others, strict=True):
        agree("the best choice of dice", abs(ours.answer - theirs.answer) < 1e-5)
        yield time_ratio(f"The best of Efron's dice, beside {name}", ours, theirs)

    (ours, peak), (theirs, their_peak) = alone(our_pig), alone(pig_by_hand)
    agree("Pig to 100", abs(ours.answer - theirs.answer) < 1e-9)
    yield time_ratio("Pig to 100, beside a search and value iteration by hand", ours, theirs)
    yield Result("Pig to 100: peak memory", f"{peak:,.0f} MB ({their_peak:,.0f} MB by hand)")
