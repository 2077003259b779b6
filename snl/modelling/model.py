"""Any game that you can write down."""

from collections.abc import Callable, Hashable, Iterable, Mapping
from contextlib import suppress
from fractions import Fraction
from functools import cached_property
from numbers import Rational
from typing import TYPE_CHECKING, Any

import numpy as np

from snl.engine.arguments import Seed
from snl.markov.chain import Chain
from snl.markov.fractions import mean_fraction
from snl.markov.policy import DecisionProcess
from snl.markov.propagation import Propagator
from snl.markov.table import Bools
from snl.modelling.search import Functions, StateSpace
from snl.simulating.simulation import play_chain
from snl.solving.game_length import GameLength
from snl.statistics.distribution import Distribution
from snl.statistics.sample import Sample, sample_of
from snl.words import answer, chance, counted, html_table

if TYPE_CHECKING:
    import pandas as pd


class Model:
    """A game given by its rule for one turn. Its states are found by search from `start`.

    start     any hashable value, such as a square or a tuple
    turn      turn(state), or with choices turn(state, choice), gives (chance, next state) pairs
    finished  finished(state) says whether the game is over
    choices   choices(state) gives what the player may choose from before the turn

    With choices, every answer is under the policy with the fewest expected turns.

    >>> def turn(sixes):  # Wait for two sixes in a row.
    ...     return [(1 / 6, sixes + 1), (5 / 6, 0)]
    >>> Model(0, turn, finished=lambda sixes: sixes == 2)
    <Model of 3 states: mean 42.0000 turns>
    """

    def __init__(
        self,
        start: Hashable,
        turn: Callable[..., Iterable[tuple[Any, Any]]],
        finished: Callable[[Any], object],
        *,
        choices: Callable[[Any], Iterable[Any]] | None = None,
        name: str = "",
    ) -> None:
        for what, function in {"turn": turn, "finished": finished, "choices": choices}.items():
            if not callable(function) and (what != "choices" or function is not None):
                raise TypeError(f"{what} must be a function of the state, not {function!r}.")
        if not isinstance(name, str):
            raise TypeError(f"name must be text, not {name!r}.")
        self._name, self._space = name, StateSpace(start, Functions(turn, finished, choices))

    @cached_property
    def _kept(self) -> Bools:
        """The outcomes that can happen under the best policy."""
        space = self._space
        if len(space.choices) == len(space.states):  # There is nothing to choose.
            return np.ones(len(space.actions), bool)
        process = DecisionProcess(space.table, space.actions, space.finished)
        return process.outcomes(process.best_policy())

    @cached_property
    def _chain(self) -> Chain:
        return Chain(self._space.table.where(self._kept), self._space.finished)

    @property
    def _counts(self) -> Bools:
        return np.ones(len(self._chain.targets), bool)

    @cached_property
    def turns(self) -> Distribution:
        """How many turns the game takes."""
        return GameLength.of(
            Propagator(self._chain, self._counts, "turns"), 0, self._name, object()
        )

    @property
    def finish_probability(self) -> float:
        """The chance that the game ever finishes: exactly 1, unless it can be trapped."""
        return float(self._chain.finishing[0])

    def mean_fraction(self) -> Fraction:
        """The mean with no rounding at all. Every chance must be an int or a Fraction."""
        self._refuse_traps("The mean is infinite, so it is no fraction.")
        given, chain = np.array(self._space.given, object)[self._kept], self._chain
        for source, each in zip(chain.sources.tolist(), given, strict=True):
            if not isinstance(each, Rational):
                raise ValueError(
                    f"The state {self._space.states[source]!r} has the chance {each}, which may be "
                    "rounded. Write chances such as Fraction(1, 6), or use turns.mean()."
                )
        exact = np.array([Fraction(int(each.numerator), int(each.denominator)) for each in given])
        exact /= np.add.reduceat(exact, chain.table.bounds[:-1])[chain.sources]
        return mean_fraction(chain, exact, self._counts, start=0)

    def remaining(self) -> "pd.Series":
        """The expected turns left from each state."""
        return self._by_state(self._chain.remaining(self._counts), "turns left")

    def visits(self) -> "pd.Series":
        """The expected number of turns begun in each state. They add up to the mean."""
        return self._by_state(self._chain.visits(0), "visits")

    def endings(self) -> "pd.Series":
        """The chance of ending in each finished state."""
        arrivals = self._chain.system.visits(self._chain.only(0))
        return self._by_state(np.minimum(arrivals, 1), "chance", self._chain.finished)

    @property
    def policy(self) -> "pd.Series":
        """The choice that is made in each unfinished state. A tie goes to the earlier choice."""
        if self._space.game.choices is None:
            raise ValueError("This game has no choices, so it has no policy. Give choices=.")
        space = self._space
        made = [space.choices[action] for action in np.unique(space.actions[self._kept])]
        policy = self._by_state(np.fromiter(made, object), "choice", ~space.finished)
        return policy.infer_objects() if len({*map(type, policy)}) == 1 else policy

    def following(self, policy: Mapping[Any, Any] | Callable[[Any], Any]) -> "Model":
        """The same game, with each choice made by a mapping or function of the state."""
        if self._space.game.choices is None:
            raise ValueError("This game has no choices, so it can follow no policy. Give choices=.")
        if not (callable(policy) or hasattr(policy, "items")):
            raise TypeError(f"policy must map each state to a choice, and not be {policy!r}.")
        if not callable(policy) and not isinstance(policy, Mapping):  # such as a Series
            policy = dict(policy.items())
        game = self._space.game._replace(policy=policy)
        follower = Model.__new__(Model)
        follower._name, follower._space = self._name, StateSpace(self._space.states[0], game)
        return follower

    def simulate(self, *, games: int = 10_000, rng: Seed = None) -> Sample:
        """Play so many games, and give their lengths in turns."""
        self._refuse_traps("Some games here never end, so they cannot be played out.")
        return sample_of(play_chain(self._chain, self.turns, games, rng), "turns", self._name)

    def _refuse_traps(self, refusal: str) -> None:
        if self._chain.at_risk[0]:
            raise ValueError(f"{refusal} {self._trap_warning()}")

    def _trap_warning(self) -> str:
        chain = self._chain
        if not chain.finished.any():
            return f"finished() is true of none of its {counted(len(chain), 'state')}."
        trap = self._space.states[(chain.reachable(0) & chain.doomed & chain.recurrent).argmax()]
        return (
            f"From the state {trap!r} the game can never finish. "
            f"The chance of finishing is {chance(self.finish_probability)}."
        )

    def _by_state(self, values: Any, name: str, chosen: Bools | None = None) -> "pd.Series":
        import pandas as pd

        numbers = np.arange(len(values)) if chosen is None else np.flatnonzero(chosen)
        states = self._space.states
        with suppress(TypeError):  # States that have no order stay as they were found.
            numbers = np.array(sorted(numbers, key=states.__getitem__), int)
        return pd.Series(values[numbers], _index([states[n] for n in numbers]), values.dtype, name)

    def _title(self) -> str:
        states = counted(len(self._space.states), "state")
        return f"{self._name}, a model of {states}" if self._name else f"Model of {states}"

    def _repr_html_(self) -> str:
        try:
            rows = {"Trap": self._trap_warning()} if self._chain.at_risk[0] else {}
            rows |= self.turns.summary()
        except ValueError as refusal:
            rows = {"Not solved": str(refusal)}
        return html_table(self._title(), rows)

    def __repr__(self) -> str:
        mean = answer(lambda: self.turns.mean())
        return f"<{self._title()}: mean {mean}{' turns' if mean[0].isdigit() else ''}>"


def _index(states: list[Any]) -> "pd.Index":
    """A level for each part of the states, if they are alike tuples that pandas would not alter."""
    import pandas as pd

    shapes = {tuple(map(type, state)) if isinstance(state, tuple) else () for state in states}
    if len(shapes) == 1 and (shape := shapes.pop()) and set(shape) <= {int, bool, str}:
        return pd.MultiIndex.from_tuples(states, names=getattr(states[0], "_fields", None))
    plain = {*map(type, states)} == {int}
    return pd.Index(states, None if plain else object, name="state", tupleize_cols=False)


def real_choices(model: Model) -> "pd.Series":
    """The policy, in the states where there is more than one choice."""
    policy = model.policy
    return policy[[state not in model._space.forced for state in policy.index]]
