"""A table of outcomes in which someone chooses, and what its graph alone can tell.

An *action* is one choice in one state. A *policy* is one action for each state, and leaves an
ordinary chain. `policy.py` finds the best one.
"""

import itertools
from collections import defaultdict

import numpy as np
from scipy.sparse.csgraph import connected_components

from snl.markov.chain import distances
from snl.markov.table import Bools, Floats, Ints, Table
from snl.progress import progress


class DecisionProcess:
    """Outcome k of the table belongs to action `actions[k]`, and action a to state `owners[a]`."""

    def __init__(self, table: Table, actions: Ints, finished: Bools) -> None:
        self.table, self.actions, self.finished = table, actions, finished
        self.first_outcomes = np.flatnonzero(np.diff(actions, prepend=-1))
        self.first_actions = actions[table.bounds[:-1]]
        self.owners = table.sources[self.first_outcomes]
        self.every = np.ones(len(self.owners), bool)

    def actions_in(self, state: int) -> range:
        return range(*self.owners.searchsorted([state, state + 1]))

    def outcomes_of(self, action: int) -> range:
        return range(*self.actions.searchsorted([action, action + 1]))

    # From outcomes to actions, and from actions to states.

    def sum(self, by_outcome: Floats) -> Floats:
        return np.add.reduceat(by_outcome, self.first_outcomes)

    def any(self, by_outcome: Bools) -> Bools:
        by_action: Bools = np.logical_or.reduceat(by_outcome, self.first_outcomes)
        return by_action

    def most(self, by_action: Floats) -> Floats:
        most = by_action[self.first_actions]
        np.maximum.at(most, self.owners, by_action)  # It is quicker than reduceat.
        return most

    def taken(self, policy: Ints) -> Bools:
        """The actions that a policy takes."""
        return np.bincount(policy, minlength=len(self.owners)) > 0

    def greatest(self, merits: Floats, allowed: Bools) -> Bools:
        """The allowed actions that have their state's greatest merit."""
        merits = np.where(allowed, merits, -np.inf)
        chosen: Bools = allowed & (merits >= self.most(merits)[self.owners])
        return chosen

    def earliest(self, chosen: Bools, otherwise: Ints) -> Ints:
        """The policy of each state's first chosen action, or `otherwise` where it has none."""
        numbers = np.where(chosen, np.arange(len(chosen)), len(chosen))
        first = np.minimum.reduceat(numbers, self.first_actions)
        return np.where(first < len(chosen), first, otherwise)

    # The graph.

    def distance(self, allowed: Bools, goals: Bools) -> Floats:
        """The fewest steps from each state to one of the `goals`, by allowed actions."""
        return distances(self.table.where(allowed[self.actions]).graph().T, goals)

    def closer(self, distance: Floats) -> Bools:
        """The actions that have some chance of lessening the distance."""
        return self.any(distance[self.table.targets] < distance[self.table.sources])

    def finishing(self, allowed: Bools) -> Bools:
        """The allowed actions that begin a shortest way, by such actions, to the finish."""
        return allowed & self.closer(self.distance(allowed, self.finished))

    def safe(self, distance: Floats) -> tuple[Bools, Floats]:
        """The actions that keep finishing certain, and the distances by those alone."""
        safe = self.every.copy()
        for rounds in progress(itertools.count(1), "Searching"):
            if not (risky := safe & self.any(np.isinf(distance)[self.table.targets])).any():
                break
            self._disallow(safe, risky, rounds)
            distance = self.distance(safe, self.finished)
        return safe, distance

    def stalling(self, allowed: Bools) -> Bools:
        """The allowed actions that can keep play going round for ever: the end components."""
        stalling = allowed & ~self.finished[self.owners]
        outcomes = np.flatnonzero(stalling[self.actions])
        for rounds in progress(itertools.count(1), "Searching"):
            table = self.table.where(outcomes)
            components = connected_components(table.graph(), connection="strong")[1]
            leaving = outcomes[components[table.sources] != components[table.targets]]
            if not len(leaving):
                break
            self._disallow(stalling, self.actions[leaving], rounds)
            outcomes = outcomes[stalling[self.actions[outcomes]]]
        return stalling

    def _disallow(self, allowed: Bools, actions: Bools | Ints, rounds: int) -> None:
        """Disallow some actions and, after many `rounds` of that, those that lead into a dead end.

        A *dead end* is some unfinished states that no allowed action leaves. To bar the way into
        one may make the next, right across the game. A search of the whole graph finds one a round,
        so small ones are looked for on the spot, wherever a state has just lost an action.
        """
        allowed[actions] = False
        if rounds % 8:
            return
        ways_out, ways_in, kept = defaultdict(list), defaultdict(list), allowed[self.actions]
        columns = self.actions[kept], self.table.sources[kept], self.table.targets[kept]
        for action, source, target in zip(*(column.tolist() for column in columns), strict=True):
            ways_out[source].append((action, target))
            ways_in[target].append((action, source))
        suspects = set(self.owners[actions].tolist())
        while suspects:
            found = [suspects.pop()]
            for state in found:  # The list grows.
                found += {to for action, to in ways_out[state] if allowed[action]}.difference(found)
                if len(found) > rounds or self.finished[state]:
                    break
            else:
                suspects.difference_update(found)
                for action, source in itertools.chain(*(ways_in[state] for state in found)):
                    if allowed[action] and source not in found:
                        allowed[action] = False
                        suspects.add(source)
