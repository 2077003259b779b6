"""The best policy, by policy iteration: evaluate a policy, improve it, and repeat.

To *evaluate* is to solve the policy's chain. To *improve* is to let each state switch to an action
that does strictly better against those values (Howard). With an opponent, switching both seats at
once can go round in a circle. So the player switches only when the opponent has found the best
reply (Hoffman and Karp). What the player is sure of then only rises, so no policy comes twice.

Stalling for ever scores 0, yet no single step of it loses anything, so the values cannot show it.
It is looked for in the graph: as a reply for the opponent, and among the choices that tie.
"""

import itertools
import math
from collections.abc import Callable
from decimal import localcontext
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from snl.markov.chain import Chain
from snl.markov.decisions import DecisionProcess
from snl.markov.elimination import VAST, Elimination, decimals
from snl.markov.linear import TRUSTED_STEPS, System
from snl.markov.table import Bools, Floats, Ints, Table
from snl.progress import progress

TIE = 1e-12  # Actions closer than this, relatively, differ only by rounding.
NEGLIGIBLE = 1e-300  # So do those closer than this, where floats lose digits.
QUICK = 2e6  # multiplications in decimals: a few seconds
MANY = 500  # states; with more, value iteration finds the first policy
SWEEPS = 1_000  # of value iteration, at most
TIE_ROUNDS = 100  # of passing over stalls, each of which may uncover just one more


class Goal(NamedTuple):
    """A game is worth the `gains` of its outcomes, plus the payoff of the state it stops in."""

    active: Bools  # the states in which play goes on
    allowed: Bools  # the actions that may be taken
    gains: Floats | float
    payoffs: Floats
    sign: int  # 1 if the player makes the worth greatest, and -1 if least
    opponent: Bools  # the states in which someone chooses who wants the opposite

    @property
    def signs(self) -> Ints:
        return np.where(self.opponent, -self.sign, self.sign)


class Evaluation(NamedTuple):
    """A policy's value in each state, and what each action would add to it."""

    values: Floats
    advantages: Floats
    rounding: Floats  # An advantage no greater than this may be none at all.


def best_score(process: DecisionProcess, scores: Floats, opponent: Bools) -> tuple[Ints, Floats]:
    """The policy that makes the expected score greatest, and that score from each state."""
    distance = process.distance(process.every, scores > 0)
    active = np.isfinite(distance) & ~process.finished
    goal = Goal(active, process.every, 0, scores, 1, opponent)
    proven, best, values = solve(process, goal, distance)
    best |= abs(process.sum(_changes(process.table, 0, values))) <= TIE * values[process.owners]

    # Where there is nothing left to play for, both would as soon finish.
    if (lost := (values == 0) & ~process.finished).any():
        onward = process.earliest(process.finishing(best), process.earliest(best, proven))
        proven = np.where(lost, onward, proven)
    policy = break_ties(process, best, proven, values, opponent & ~lost)
    if (policy != proven)[~lost].any():  # Losses too small to see can add up, if often taken.
        earned = evaluate(process, goal, policy).values
        is_as_good = np.allclose(earned, values, 1e-11, NEGLIGIBLE)
        return (policy, earned) if is_as_good else (proven, values)
    return policy, values


def fewest_turns(process: DecisionProcess, counts: Bools) -> Ints:
    """The policy with the fewest expected turns; or, where none is sure to finish, likeliest to."""
    finished, nobody = process.finished, np.zeros(len(process.finished), bool)
    distance = process.distance(process.every, finished)
    safe, safe_distance = process.safe(distance)
    sure = np.isfinite(safe_distance)
    quickest = Goal(sure & ~finished, safe, counts.astype(float), np.zeros(len(sure)), -1, nobody)
    policy, best, values = solve(process, quickest, safe_distance)
    policy = break_ties(process, best, policy, values, nobody)

    if (unsure := np.isfinite(distance) & ~sure).any():  # There, to win is to become sure.
        until_sure = DecisionProcess(process.table, process.actions, finished=sure)
        policy = np.where(unsure, best_score(until_sure, sure.astype(float), nobody)[0], policy)
    return policy


def solve(process: DecisionProcess, goal: Goal, distance: Floats) -> tuple[Ints, Bools, Floats]:
    """A best policy, all the actions that are as good, and the values."""
    policy, best, values = iterate(process, goal, first_policy(process, goal, distance), evaluate)

    # A gain too small for a float's digits may be won so often that it halves the mean.
    tied = (best & ~process.taken(policy) & (goal.active & (values > 0))[process.owners]).any()
    longest = values.max() if goal.sign < 0 else 0
    if tied and (longest > 1_000 or not np.all(goal.gains)):  # Steps that cost nothing may be many.
        work = process.table.operations() + 10 * len(process.actions)
        rounds = math.inf if longest > TRUSTED_STEPS else 2 + QUICK / work / 4
        if longest > TRUSTED_STEPS or work < QUICK:
            return iterate(process, goal, policy, evaluate_in_decimals, rounds)
    return policy, best, values


def iterate(
    process: DecisionProcess,
    goal: Goal,
    policy: Ints,
    evaluate: Callable[[DecisionProcess, Goal, Ints], Evaluation],
    rounds: float = math.inf,
) -> tuple[Ints, Bools, Floats]:
    """Evaluate and improve, until nobody can do better or so many `rounds` are over."""
    tried, before = set[int](), None
    for _ in progress(itertools.count(), "Choosing"):
        values, advantages, rounding = evaluate(process, goal, policy)
        merits = goal.signs[process.owners] * (advantages - advantages[policy][process.owners])
        better = goal.allowed & goal.active[process.owners] & (merits > rounding)
        improved = improve(process, goal, policy, process.greatest(merits, better), values)
        if (improved == policy).all() or len(tried) >= rounds:
            break
        if hash(policy.tobytes()) in tried:  # Only rounding leads back, among equal policies.
            if before is not None and np.allclose(values, before, 1e-9, 0):
                break
            raise ValueError("This game's chances are too fine for floats to find the best choice.")
        tried.add(hash(policy.tobytes()))
        policy, before = improved, values
    return policy, goal.allowed & (merits >= -rounding), values


def improve(
    process: DecisionProcess, goal: Goal, policy: Ints, better: Bools, values: Floats
) -> Ints:
    """The opponent switches to `better` actions, or stalls. Failing both, the player switches."""
    theirs = goal.opponent[process.owners]
    if (better & theirs).any():
        return process.earliest(better & theirs, policy)
    if theirs.any():
        possible = (theirs | process.taken(policy)) & (values > 0)[process.owners]
        if (stalls := process.stalling(possible & _level(process, values))).any():
            return process.earliest(stalls, policy)
    return process.earliest(better, policy)


def evaluate(process: DecisionProcess, goal: Goal, policy: Ints) -> Evaluation:
    """Solve the policy's chain."""
    table, (kept, stops) = process.table, _played(process, goal, policy)
    b = table.expected(np.where(kept, goal.gains, 0)) + goal.payoffs
    system = System(table, kept, stops.astype(float))
    values = system.solve(b)
    if values.dtype == object and system.solve(np.ones(len(b))).max() > TIE / NEGLIGIBLE:
        raise ValueError(
            "This game can last so long that what a choice gains is too small for a float. "
            "Make the choices with following(), and compare the results."
        )
    values = values.astype(float)
    advantages = process.sum(_changes(table, goal.gains, values))
    return Evaluation(values, advantages, TIE * values[process.owners] + NEGLIGIBLE)


def evaluate_in_decimals(process: DecisionProcess, goal: Goal, policy: Ints) -> Evaluation:
    """The same, with no rounding to speak of but that of the chances, which came as floats."""
    kept, stops = _played(process, goal, policy)
    table = process.table._replace(chances=decimals(process.table.chances))
    gains = decimals(goal.gains)
    with localcontext(VAST, prec=340):  # the 308 digits of the greatest float, and more to spare
        b = table.expected(np.where(kept, gains, 0)) + decimals(goal.payoffs)
        values = Elimination(table.where(kept), decimals(1.0 * stops)).solve(b)
        changes = _changes(table, gains, values)
        advantages, sizes = process.sum(changes), process.sum(abs(changes))
    values, sizes = values.astype(float), sizes.astype(float)
    return Evaluation(
        values, advantages.astype(float), TIE * sizes + NEGLIGIBLE * (1 + values[process.owners])
    )


def _changes(table: Table, gains: Floats | float, values: Floats) -> Floats:
    """What each outcome adds to the value of the state that it leaves, times its chance."""
    changes: Floats = table.chances * (gains + values[table.targets] - values[table.sources])
    return changes


def _played(process: DecisionProcess, goal: Goal, policy: Ints) -> tuple[Bools, Bools]:
    """The outcomes that can happen, and the states where play stops or an opponent holds it up."""
    kept, stops = process.taken(policy)[process.actions], ~goal.active
    if goal.opponent.any():
        stops = stops | Chain(process.table.where(kept), process.finished).recurrent
    return kept & ~stops[process.table.sources], stops


def first_policy(process: DecisionProcess, goal: Goal, distance: Floats) -> Ints:
    """A policy that does not stall, and is a good one if value iteration can tell."""
    table = process.table
    ahead = process.sum(table.chances * np.minimum(distance, table.states)[table.targets])
    closer = process.greatest(-ahead, goal.allowed & process.closer(distance))
    policy = process.earliest(closer, process.first_actions)
    if table.states > MANY and (merits := _value_iteration(process, goal)) is not None:
        greedy = process.earliest(process.greatest(merits, goal.allowed), policy)
        arrives = np.isfinite(process.distance(process.taken(greedy), distance == 0))
        policy = np.where(arrives, greedy, policy)
    return policy


def _value_iteration(process: DecisionProcess, goal: Goal) -> Floats | None:
    """Each action's merit for whoever takes it, or None if the values are slow to settle."""
    table, signs = process.table, goal.signs
    signed = signs[table.sources] * table.chances
    rows = np.append(process.first_outcomes, len(signed))
    layout = signed, table.targets.astype(np.int32), rows.astype(np.int32)
    onward = csr_array(layout, shape=(len(process.owners), table.states))
    at_once = np.where(goal.allowed, process.sum(signed * goal.gains), -np.inf)
    values = goal.payoffs
    for _ in progress(range(SWEEPS), "Choosing"):
        merits: Floats = at_once + onward @ values
        values, before = np.where(goal.active, signs * process.most(merits), goal.payoffs), values
        if (values - before).max() <= 1e-9 * values.max():
            return merits
    return None


def break_ties(
    process: DecisionProcess, best: Bools, proven: Ints, values: Floats, hostile: Bools
) -> Ints:
    """Each state's earliest `best` action that does not stall, whatever the `hostile` states do.

    The `proven` policy does not stall, so wherever play does, some other action is to blame.
    If there is no end to those, every state that still leads to one keeps its proven action.
    """
    policy, theirs = process.earliest(best, proven), hostile[process.owners]
    for rounds in itertools.count():
        if (policy == proven).all():
            break
        possible = theirs | process.taken(policy)
        stalls = process.stalling(possible & _level(process, values))
        if not (blamed := stalls & best & ~theirs & ~process.taken(proven)).any():
            break
        if rounds == TIE_ROUNDS:
            to_a_stall = process.distance(possible, goals=process.most(blamed.astype(float)) > 0)
            return np.where(np.isfinite(to_a_stall), proven, policy)
        best = best & ~blamed
        policy = process.earliest(best, proven)
    return policy


def _level(process: DecisionProcess, values: Floats) -> Bools:
    """The actions that leave the value about as it is. No other can be part of a stall."""
    before, after = values[process.table.sources], values[process.table.targets]
    return ~process.any(abs(after - before) > 1e-6 * before)
