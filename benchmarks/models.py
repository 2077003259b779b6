"""`Model` beside a search and SciPy, and beside QuantEcon. Everyone's set-up is counted."""

from collections.abc import Callable, Iterator

import numpy as np
from scipy.sparse import csr_array, eye_array
from scipy.sparse.linalg import spsolve

import snl
from benchmarks.measuring import Row, agree, faster, in_turn, memory, no_slower
from benchmarks.peers import JUMPS

Tokens = tuple[int, int, int]  # the square of the one to move, the other's, and whose turn it is
EFRON = [(3, 3, 3, 3, 3, 3), (4, 4, 4, 4, 0, 0), (6, 6, 2, 2, 2, 2), (5, 5, 5, 1, 1, 1)]
DISCOUNT = 1 - 1e-9  # Their policy iteration needs one, which costs them the last few digits.
JUMPS_48 = dict(snl.BOARDS["classic-48"].jumps)


def capture(size: int) -> tuple[Callable[[Tokens], list], Callable[[Tokens], bool]]:
    """Two tokens, where one that is landed on goes off the board. Longer boards repeat classic."""
    jumps = {a + n: b + n for n in range(0, size - 99, 100) for a, b in JUMPS.items()}

    def turn(state: Tokens) -> list[tuple[float, Tokens]]:
        square, other, seat = state
        outcomes = []
        for face in range(1, 7):
            end = square if square + face > size else jumps.get(square + face, square + face)
            outcomes.append((1 / 6, (0 if end == other else other, end, 1 - seat)))
        return outcomes

    return turn, lambda state: state[1] == size


def our_mean(size: int) -> tuple[float, snl.Model]:
    model = snl.Model((0, 0, 0), *capture(size))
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


def models() -> Iterator[Row]:
    ours, theirs, large = in_turn(
        5, lambda: our_mean(100), lambda: scipy_mean(100), lambda: our_mean(316)
    )
    agree("the mean with capture", abs(ours.answer[0] - theirs.answer) < 1e-9)
    yield faster("Two tokens with capture, beside a search and `spsolve`", 2.5, ours, theirs)
    few, many = (len(timed.answer[1].remaining()) for timed in (ours, large))
    model = large.answer[1]
    agree("the larger game", snl.compare(model.simulate(rng=1), model.turns).p_value > 1e-6)
    yield no_slower(f"The same with {many:,} states, beside {few:,}", 20, large, ours)
    yield memory(f"{many:,} states", 500, "from benchmarks.models import *; our_mean(316)")

    ours, *others = in_turn(51, our_best, toolbox_best, quantecon_best)
    for name, theirs in zip(("pymdptoolbox", "QuantEcon"), others, strict=True):
        agree("the best choice of dice", abs(ours.answer - theirs.answer) < 1e-5)
        yield no_slower(f"The best of Efron's dice, beside {name}", 1, ours, theirs)
