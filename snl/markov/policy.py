"""The best policy of a Markov decision process, by Howard's policy iteration.

A policy picks one action in each state, which leaves an ordinary chain. Solve that, let each state
switch to an action that does better against the answer, and repeat until none does.

The graph first divides the states. Where some policy is sure to finish, only the actions that keep
it so are allowed, and the fewest expected turns win. Elsewhere the best chance of finishing wins.
"""

import itertools
from collections.abc import Callable
from decimal import Decimal, localcontext
from typing import NamedTuple

import numpy as np
from scipy.sparse.csgraph import dijkstra

from snl.markov.elimination import Elimination
from snl.markov.factors import operations
from snl.markov.linear import TRUSTED_STEPS, System
from snl.markov.table import Bools, Floats, Ints, Table
from snl.progress import progress

TIE = 1e-12  # Actions closer than this, relatively, differ only by rounding.
QUICK = 2e6  # multiplications in decimals: a few seconds


class Goal(NamedTuple):
    """In the `active` states, by `allowed` actions, make sign × the total of `gains` least."""

    active: Bools
    allowed: Bools
    gains: Floats
    sign: int


class Evaluation(NamedTuple):
    """A policy's value in each state, and how much better or worse each action would do."""

    values: Floats
    advantages: Floats
    rounding: Floats  # An advantage no greater than this may be none at all.


class DecisionProcess:
    """Outcome k of the table belongs to action `actions[k]`. A policy is one action a state."""

    def __init__(self, table: Table, actions: Ints, finished: Bools) -> None:
        self.table, self.actions, self.finished = table, actions, finished
        self._first_outcomes = np.flatnonzero(np.diff(actions, prepend=-1))
        self._owners = table.sources[self._first_outcomes]
        self._first_actions = actions[table.bounds[:-1]]

    def outcomes(self, policy: Ints) -> Bools:
        """The outcomes that can happen under a policy."""
        chosen: Bools = policy[self.table.sources] == self.actions
        return chosen

    def best_policy(self) -> Ints:
        """Of actions that are equally good, a state takes its earliest that leads anywhere."""
        targets, every = self.table.targets, np.ones(len(self._owners), bool)
        distance = self._distance(every)
        safe, safe_distance = self._almost_sure(distance)
        sure = np.isfinite(safe_distance)
        quickest = Goal(sure & ~self.finished, safe, np.ones(len(targets)), sign=1)
        best = self._optimal(quickest, safe_distance)

        if (unsure := np.isfinite(distance) & ~sure).any():
            likeliest = Goal(unsure, every, sure[targets].astype(float), sign=-1)
            best = np.where(unsure[self._owners], self._optimal(likeliest, distance), best)
            # Waiting for ever loses no chance, and so ties. Where it would, move on instead.
            earliest = self._earliest(best)[self._owners] == np.arange(len(best))
            stuck = np.isinf(self._distance(earliest))[self._owners]
            best &= ~stuck | self._closer(self._distance(best))
        return self._earliest(best)

    def _almost_sure(self, distance: Floats) -> tuple[Bools, Floats]:
        """The actions that keep finishing certain, and the distances by those alone."""
        safe = np.ones(len(self._owners), bool)
        for _ in progress(itertools.count(), "Searching"):
            if not (risky := safe & self._any(np.isinf(distance)[self.table.targets])).any():
                break
            safe &= ~risky
            distance = self._distance(safe)
        return safe, distance

    def _optimal(self, goal: Goal, distance: Floats) -> Bools:
        """All the actions that are best for a goal."""
        # Begin with a policy that can always come closer, and so does not play for ever.
        capped = np.minimum(distance, len(distance))
        ahead = self._sum(self.table.chances * capped[self.table.targets])
        policy = self._earliest(self._least(ahead, goal.allowed & self._closer(distance)))
        policy, best, values = self._iterate(goal, policy, self._in_floats)

        # A gain too small for a float's digits may be won so often that it halves the mean.
        tied = best[goal.active[self._owners]].sum() > goal.active.sum()
        doubtful = tied and (goal.sign < 0 or values.max() > 1_000)
        if doubtful and (values.max() > TRUSTED_STEPS or operations(self.table) < QUICK):
            _, best, _ = self._iterate(goal, policy, self._in_decimals)
        return best

    def _iterate(
        self, goal: Goal, policy: Ints, evaluate: Callable[[Goal, Bools], Evaluation]
    ) -> tuple[Ints, Bools, Floats]:
        """Improve a policy as far as it goes: (the policy, all actions as good, its values)."""
        tried = set()  # Rounding could otherwise send it round in a circle.
        for _ in progress(itertools.count(), "Choosing"):
            tried.add(policy.tobytes())
            kept = self.outcomes(policy) & goal.active[self.table.sources]
            values, advantages, rounding = evaluate(goal, kept)
            losses = goal.sign * (advantages - advantages[policy][self._owners])
            better = self._least(losses, goal.allowed & (losses < -rounding))
            switching = goal.active & np.logical_or.reduceat(better, self._first_actions)
            improved = np.where(switching, self._earliest(better), policy)
            if improved.tobytes() in tried:
                break
            policy = improved
        return policy, goal.allowed & (losses <= rounding), values

    def _in_floats(self, goal: Goal, kept: Bools) -> Evaluation:
        table = self.table
        system = System(table, kept, (~goal.active).astype(float))
        values = system.totals(table.expected(kept * goal.gains))
        changes = table.chances * (goal.gains + values[table.targets] - values[table.sources])
        return Evaluation(values, self._sum(changes), TIE * values[self._owners])

    def _in_decimals(self, goal: Goal, kept: Bools) -> Evaluation:
        decimals = np.vectorize(Decimal, [object])
        table = self.table._replace(chances=decimals(self.table.chances))
        gains, b = decimals(goal.gains), decimals(np.zeros(table.states))
        with localcontext(prec=340):  # the 308 digits of the greatest float, and more to spare
            np.add.at(b, table.sources[kept], (table.chances * gains)[kept])
            values = Elimination(table.where(kept), decimals(1.0 * ~goal.active)).solve(b)
            changes = table.chances * (gains + values[table.targets] - values[table.sources])
            advantages, sizes = self._sum(changes), self._sum(abs(changes))
        # All that is rounded now is the chances, which came as floats.
        values = values.astype(float)
        rounding = TIE * sizes.astype(float) + 1e-300 * values[self._owners]
        return Evaluation(values, advantages.astype(float), rounding)

    def _distance(self, allowed: Bools) -> Floats:
        """The fewest turns from each state to the finish, by allowed actions."""
        table = self.table.where(allowed[self.actions])
        graph, goals = table.matrix(np.ones(len(table.targets))).T, np.flatnonzero(self.finished)
        distance: Floats = dijkstra(graph, indices=goals, min_only=True, unweighted=True)
        return distance

    def _closer(self, distance: Floats) -> Bools:
        return self._any(distance[self.table.targets] < distance[self.table.sources])

    def _least(self, scores: Floats, allowed: Bools) -> Bools:
        """The allowed actions that have their state's least score."""
        scores = np.where(allowed, scores, np.inf)
        least = np.minimum.reduceat(scores, self._first_actions)[self._owners]
        chosen: Bools = allowed & (scores <= least)
        return chosen

    def _earliest(self, chosen: Bools) -> Ints:
        """Each state's first chosen action, or its first action if none is chosen."""
        numbers = np.where(chosen, np.arange(len(chosen)), len(chosen))
        first = np.minimum.reduceat(numbers, self._first_actions)
        return np.where(first < len(chosen), first, self._first_actions)

    def _sum(self, by_outcome: Floats) -> Floats:
        return np.add.reduceat(by_outcome, self._first_outcomes)

    def _any(self, by_outcome: Bools) -> Bools:
        by_action: Bools = np.logical_or.reduceat(by_outcome, self._first_outcomes)
        return by_action
