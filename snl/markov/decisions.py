"""A table of outcomes in which someone chooses, and what its graph alone can tell.

An *action* is one choice in one state. A *policy* is one action for each state, and leaves an
ordinary chain. `policy.py` finds the best one.
"""

import itertools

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
        taken = np.zeros(len(self.owners), bool)
        taken[policy] = True
        return taken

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
        for _ in progress(itertools.count(), "Searching"):
            if not (risky := safe & self.any(np.isinf(distance)[self.table.targets])).any():
                break
            safe &= ~risky
            distance = self.distance(safe, self.finished)
        return safe, distance

    def stalling(self, allowed: Bools) -> Bools:
        """The allowed actions that can keep play going round for ever: the end components."""
        outcomes = np.flatnonzero((allowed & ~self.finished[self.owners])[self.actions])
        stalling = np.zeros(len(allowed), bool)
        stalling[self.actions[outcomes]] = True
        while len(outcomes):
            table = self.table.where(outcomes)
            components = connected_components(table.graph(), connection="strong")[1]
            leaving = outcomes[components[table.sources] != components[table.targets]]
            if not len(leaving):
                break
            stalling[self.actions[leaving]] = False
            outcomes = outcomes[stalling[self.actions[outcomes]]]
        return stalling
