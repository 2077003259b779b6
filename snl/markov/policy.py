"""The best policy of a Markov decision process, by Howard's policy iteration.

A policy picks one action in each state, which leaves an ordinary chain. Solve that, let each state
switch to an action that does better against the answer, and repeat until none does.

The graph first divides the states. Where some policy is sure to finish, only the actions that keep
it so are allowed, and the fewest expected turns win. Elsewhere the best chance of finishing wins.
"""

import itertools
from decimal import Decimal, localcontext

import numpy as np
from scipy.sparse.csgraph import dijkstra

from snl.markov.elimination import Elimination
from snl.markov.linear import TRUSTED_STEPS, System
from snl.markov.table import Bools, Floats, Ints, Table
from snl.progress import progress

TIE = 1e-12  # Actions closer than this, relatively, differ only by rounding.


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
        safe = every.copy()
        any_distance = distance = self._distance(every)
        for _ in progress(itertools.count(), "Searching"):
            if not (risky := safe & self._any(np.isinf(distance)[targets])).any():
                break
            safe &= ~risky
            distance = self._distance(safe)
        sure = np.isfinite(distance)
        best = self._optimal(safe, distance, sure & ~self.finished, np.ones(len(targets)), sign=1)

        if (unsure := np.isfinite(any_distance) & ~sure).any():
            likeliest = self._optimal(every, any_distance, unsure, 1.0 * sure[targets], sign=-1)
            best = np.where(unsure[self._owners], likeliest, best)
            # Waiting for ever loses no chance, and so ties. Where it would, move on instead.
            earliest = self._earliest(best)[self._owners] == np.arange(len(best))
            stuck = np.isinf(self._distance(earliest))[self._owners]
            best &= ~stuck | self._closer(self._distance(best))
        return self._earliest(best)

    def _optimal(
        self, allowed: Bools, distance: Floats, active: Bools, gains: Floats, sign: int
    ) -> Bools:
        """The actions of `active` states that make sign × the expected total of `gains` least."""
        table, owners = self.table, self._owners
        # Begin with a policy that can always come closer, and so does not play for ever.
        ahead = self._sum(table.chances * np.minimum(distance, len(distance))[table.targets])
        policy = self._earliest(self._least(ahead, allowed & self._closer(distance), 0))
        steps, tried = 1.0, set()
        for _ in progress(itertools.count(), "Choosing"):
            kept = self.outcomes(policy) & active[table.sources]
            system = System(table, kept, (~active).astype(float))
            if steps < TRUSTED_STEPS:
                values = system.totals(table.expected(kept * gains))
                advantages = self._advantages(table, gains, values)
            else:
                values, advantages = self._in_decimals(kept, active, gains)
            best = self._least(sign * advantages, allowed, TIE * values[owners] / steps)
            tried.add(policy.tobytes())
            policy = np.where(best[policy], policy, self._earliest(best))
            if policy.tobytes() in tried:  # Nothing does better, as far as these digits show.
                longest = system.totals(active.astype(float)).max()
                if longest < TRUSTED_STEPS or steps >= TRUSTED_STEPS:
                    break
                steps, tried = longest, set()
        return best

    def _advantages(self, table: Table, gains: Floats, values: Floats) -> Floats:
        """What a state's value gains if it takes an action once, and then follows the policy."""
        changes = values[table.targets] - values[table.sources]
        return self._sum(table.chances * (gains + changes)).astype(float)

    def _in_decimals(self, kept: Bools, active: Bools, gains: Floats) -> tuple[Floats, Floats]:
        """In a very long game, a choice that halves the mean may not show in a float's digits."""
        decimals = np.vectorize(Decimal, [object])
        table = self.table._replace(chances=decimals(self.table.chances))
        gains, b = decimals(gains), decimals(np.zeros(table.states))
        with localcontext(prec=340):  # the 308 digits of the greatest float, and more to spare
            np.add.at(b, table.sources[kept], (table.chances * gains)[kept])
            values = Elimination(table.where(kept), decimals(1.0 * ~active)).solve(b)
            return values.astype(float), self._advantages(table, gains, values)

    def _distance(self, allowed: Bools) -> Floats:
        """The fewest turns from each state to the finish, by allowed actions."""
        table = self.table.where(allowed[self.actions])
        graph, goals = table.matrix(np.ones(len(table.targets))).T, np.flatnonzero(self.finished)
        distance: Floats = dijkstra(graph, indices=goals, min_only=True, unweighted=True)
        return distance

    def _closer(self, distance: Floats) -> Bools:
        return self._any(distance[self.table.targets] < distance[self.table.sources])

    def _least(self, scores: Floats, allowed: Bools, slack: Floats | float) -> Bools:
        """The allowed actions that have their state's least score."""
        scores = np.where(allowed, scores, np.inf)
        least = np.minimum.reduceat(scores, self._first_actions)[self._owners]
        chosen: Bools = allowed & (scores <= least + slack)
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
