"""Any game that you can write down."""

import math
from collections.abc import Callable, Hashable, Iterable, Mapping
from contextlib import suppress
from fractions import Fraction
from functools import cached_property
from numbers import Rational
from typing import TYPE_CHECKING, Any

import numpy as np

from snl.engine.arguments import Seed, text, whole
from snl.limits import MAX_GAMES, MAX_OUTCOMES
from snl.markov.chain import Chain
from snl.markov.long_run import long_run
from snl.markov.policy import best_score, fewest_turns
from snl.markov.table import Bools, Floats, Ints
from snl.modelling.functions import Functions, Policy, brief, number_from
from snl.modelling.search import StateSpace
from snl.simulating.simulation import play_out
from snl.solving.game_length import GameLength
from snl.statistics.sample import Sample, sample_of
from snl.tables import pd
from snl.words import answer, chance, counted, html_table, settled

if TYPE_CHECKING:
    from snl.widgets.model.model_game import ModelGame


class Model:
    """A game given by its rule for one turn. Its states are found by search from `start`.

    start     any hashable value, such as a square or a tuple
    turn      turn(state), or with choices turn(state, choice), gives (chance, next state) pairs.
              An outcome (chance, next state, 0) counts no turn: the turn goes on.
    finished  finished(state) says whether the game is over. Without it, the game has no end.
    choices   choices(state) gives what the player may choose from
    score     score(state) is what a finished game is worth, from 0 up. An endless one scores 0.
    player    player(state) is the seat that chooses: 0 wants a high score, and 1 a low one

    Every answer is under the best policy: for the score, or without one for the fewest turns.

    >>> def turn(sixes):  # Wait for two sixes in a row.
    ...     return [(1 / 6, sixes + 1), (5 / 6, 0)]
    >>> Model(0, turn, finished=lambda sixes: sixes == 2)
    <Model of 3 states: mean 42.0000 turns>
    """

    def __init__(
        self,
        start: Hashable,
        turn: Callable[..., Iterable[tuple[Any, ...]]],
        finished: Callable[[Any], object] | None = None,
        *,
        choices: Callable[[Any], Iterable[Any]] | None = None,
        name: str = "",
        score: Callable[[Any], Any] | None = None,
        player: Callable[[Any], Any] | None = None,
        max_outcomes: int = MAX_OUTCOMES,
    ) -> None:
        game = Functions(turn, finished, choices, score, player)
        for what, function in zip(game._fields, game[:-1], strict=False):
            if not callable(function) and (what == "turn" or function is not None):
                raise TypeError(f"{what} must be a function of the state, not {function!r}.")
        if player and not score:
            raise ValueError("player= needs score=, which seat 0 makes greatest and seat 1 least.")
        if score and not finished:
            raise ValueError("score= needs finished=, since only a finished game has a score.")
        self.name = text(name, "name")
        self.space = StateSpace(start, game, whole(max_outcomes, "max_outcomes", 1))

    # The best policy, and the chain that it leaves. States and actions go by their numbers.

    @cached_property
    def _solved(self) -> tuple[Ints, Floats | None]:
        """Each state's action, and its expected score if choosing has found that."""
        space, process = self.space, self.space.process
        if len(space.choices) == len(space.states):  # There is nothing to choose.
            return process.first_actions, None
        if space.game.score:
            return best_score(process, space.scores, space.seats)
        if not space.game.finished:
            raise ValueError("A game with no end has no best choices. Make them with following().")
        return fewest_turns(process, space.counts), None

    @property
    def best_actions(self) -> Ints:
        return self._solved[0]

    @cached_property
    def worth(self) -> Floats:
        """From each state, the expected score, or without one the turns left."""
        if not self.space.game.score:
            return self.turns.remaining
        values = self._solved[1]
        values = self._chain.system.totals(self.space.scores) if values is None else values
        return values.clip(max=self.space.scores.max())

    def worth_of_actions(self, state: int) -> dict[int, float]:
        """The same after each action of one state, with the best play from then on."""
        space, process, worths = self.space, self.space.process, {}
        for action in process.actions_in(state):
            own = process.outcomes_of(action)
            turns = 0 if space.game.score else space.counts[own]
            after = turns + self.worth[process.table.targets[own]]
            worths[action] = float(process.table.chances[own] @ after)
        return worths

    @cached_property
    def _kept(self) -> Bools:
        """The outcomes that can happen under the best policy."""
        process = self.space.process
        kept: Bools = process.taken(self.best_actions)[process.actions]
        return kept

    @cached_property
    def _chain(self) -> Chain:
        return Chain(self.space.process.table.where(self._kept), self.space.finished)

    @cached_property
    def _counts(self) -> Bools:
        """The chain's outcomes that end a turn. Where a turn would never end, they all do."""
        chain, counts = self._chain, self.space.counts[self._kept]
        if counts.all():
            return counts
        ending = np.isin(chain.components, chain.components[chain.sources[counts]])
        return counts | (chain.recurrent & ~ending)[chain.sources]

    # Who wins.

    @property
    def value(self) -> float:
        """The expected score from the start. If a win scores 1, that is the chance of winning."""
        self._need("score", "has no value. Give score=, or use turns.mean()")
        return float(self.worth[0])

    def state_values(self) -> "pd.Series":
        """The expected score from each state."""
        self._need("score", "has no values. Give score=, or use remaining()")
        return self._by_state(self.worth, "value")

    def choice_values(self, state: Hashable) -> "pd.Series":
        """The expected score after each choice in a state; without `score`, the turns left."""
        self._need("choices", "has none to weigh. Give choices=")
        if not isinstance(state, Hashable) or (number := self.space.numbers.get(state)) is None:
            raise ValueError(f"No game comes to the state {brief(state)}.")
        if self.space.finished[number]:
            raise ValueError(f"The game is over in the state {brief(state)}, so it has no choices.")
        worths = self.worth_of_actions(number)
        index = _index([self.space.choices[action] for action in worths], "choice", levels=False)
        name = "value" if self.space.game.score else "turns left"
        return pd.Series(worths.values(), index, float, name)

    @property
    def policy(self) -> "pd.Series":
        """The choice in each unfinished state. A tie goes to the earliest that does not stall."""
        self._need("choices", "has no policy. Give choices=")
        return self._policy.copy()

    @cached_property
    def _policy(self) -> "pd.Series":
        made = np.fromiter(map(self.space.choices.__getitem__, self.best_actions.tolist()), object)
        policy = self._by_state(made, "choice", ~self.space.finished)
        return policy.infer_objects() if len({*map(type, policy)}) == 1 else policy

    def following(self, policy: Policy, *, player: int | None = None) -> "Model":
        """The same game, with each choice made by a mapping or function of the state.

        With `player`, only that seat follows the policy, and the other makes the best reply.
        """
        self._need("choices", "can follow no policy. Give choices=")
        if player is not None and whole(player, "player", 0, 1):
            self._need("player", "has no seat 1. Give player=")
        if not (callable(policy) or hasattr(policy, "items")):
            raise TypeError(f"policy must map each state to a choice, and not be {policy!r}.")
        if not callable(policy) and not isinstance(policy, Mapping):  # such as a Series
            policy = dict(policy.items())
        space, follower = self.space, Model.__new__(Model)
        first, second = space.game.policies
        policies = first if player == 1 else policy, second if player == 0 else policy
        game = space.game._replace(policies=policies)
        follower.name = self.name
        follower.space = StateSpace(space.states[0], game, space.max_outcomes)
        return follower

    def play(
        self,
        *,
        show: Callable[[Any], Any] | None = None,
        players: Iterable[str] = ("person", "computer"),
        rng: Seed = None,
    ) -> "ModelGame":
        """The game to play in a notebook, with exact chances, hints, and a review at the end.

        show     show(state) gives text, or a picture from `draw`. Otherwise the repr is shown.
        players  for each seat, "person" or "computer", which plays perfectly
        rng      a seed, to have the same luck every time
        """
        from snl.widgets.model.model_game import ModelGame

        return ModelGame(self, show, players, rng)

    def endings(self) -> "pd.Series":
        """The chance of ending in each finished state."""
        return self._by_state(self._chain.entries(0), "chance", self._chain.finished)

    # How long it takes, and what happens on the way.

    @cached_property
    def turns(self) -> GameLength:
        """How many turns the game takes."""
        return GameLength(self._chain, self._counts, 0, "turns", self.name, object())

    @property
    def finish_probability(self) -> float:
        """The chance that the game ever finishes: exactly 1, unless it can be trapped."""
        return self.turns.finishes

    def mean_fraction(self) -> Fraction:
        """The mean with no rounding at all. Every chance must be an int or a Fraction."""
        self._refuse_traps("The mean is infinite, so it is no fraction.")
        given, chain = self.space.given()[self._kept], self._chain
        for source, each in zip(chain.sources.tolist(), given, strict=True):
            if not isinstance(each, Rational):
                raise ValueError(
                    f"The state {brief(self.space.states[source])} has the chance {each}, which "
                    "may be rounded. Write chances such as Fraction(1, 6), or use turns.mean()."
                )
        exact = np.array([Fraction(int(each.numerator), int(each.denominator)) for each in given])
        exact /= np.add.reduceat(exact, chain.table.bounds[:-1])[chain.sources]
        return chain.mean_fraction(exact, self._counts, start=0)

    def remaining(self) -> "pd.Series":
        """The expected turns left from each state."""
        return self._by_state(self.turns.remaining, "turns left")

    def visits(self) -> "pd.Series":
        """The expected number of turns begun in each state."""
        return self._by_state(self.turns.begun(self._counts), "visits")

    def total(self, gain: Callable[[Any, Any], Any]) -> float:
        """The expected sum of gain(state, next state) over a game. True counts as 1."""
        if not callable(gain):
            raise TypeError(f"gain must be a function of a state and the next, not {gain!r}.")
        chain, states = self._chain, self.space.states
        made, gains = (chain.reachable(0) & ~chain.finished)[chain.sources], 0.0 * chain.chances
        steps = zip(chain.sources[made].tolist(), chain.targets[made].tolist(), strict=True)
        gains[made] = [number_from("gain", gain, states[a], states[b]) for a, b in steps]
        won, lost = (
            math.inf if part[chain.recurrent[chain.sources]].any() else float(chain.total(part)[0])
            for part in (np.maximum(gains, 0), np.maximum(-gains, 0))
        )
        if won == lost == math.inf:
            raise ValueError(f"Gains and losses go on for ever. {self._trap_warning()}")
        return won - lost

    def occupancy(self, turns: int) -> "pd.Series":
        """The chance of being in each state after so many turns. A finished game stays there."""
        return self._by_state(self.turns.occupancy(turns), "chance")

    def long_run(self) -> "pd.Series":
        """The share of turns begun in each state, in the limit: the stationary distribution."""
        return self._by_state(long_run(self._chain, self._counts, 0), "share")

    def transition_matrix(self) -> "pd.DataFrame":
        """The chance of going from each state (rows) to each state (columns) in one turn."""
        matrix, order = self.turns.matrix(), self._by_state(np.arange(len(self._chain)), "")
        axes = (order.index.rename(n) if order.index.name else order.index for n in ("from", "to"))
        return pd.DataFrame(matrix[np.ix_(order.to_numpy(), order.to_numpy())], *axes)

    def simulate(self, *, games: int = 10_000, rng: Seed = None) -> Sample:
        """Play so many games, and give their lengths in turns."""
        self._refuse_traps("Some games here never end, so they cannot be played out.")
        lengths = play_out(self._chain, self._counts, whole(games, "games", 1, MAX_GAMES), rng)
        return sample_of(lengths, "turns", self.name)

    # Words and tables.

    def _need(self, function: str, lack: str) -> None:
        if getattr(self.space.game, function) is None:
            raise ValueError(f"This game has no {function}, so it {lack}.")

    def _refuse_traps(self, refusal: str) -> None:
        if self._chain.at_risk[0]:
            raise ValueError(f"{refusal} {self._trap_warning()}")

    def _trap_warning(self) -> str:
        chain = self._chain
        if not self.space.game.finished:
            return "This game has no end: see long_run()."
        if not chain.finished.any():
            return f"finished() is true of none of its {counted(len(chain), 'state')}."
        trap = self.space.states[(chain.reachable(0) & chain.doomed & chain.recurrent).argmax()]
        return (
            f"From the state {brief(trap)} the game can never finish. "
            f"The chance of finishing is {chance(self.finish_probability)}."
        )

    def _by_state(self, values: Any, name: str, chosen: Bools | None = None) -> "pd.Series":
        states = self.space.states
        numbers = [*range(len(states))] if chosen is None else np.flatnonzero(chosen).tolist()
        with suppress(TypeError):  # States that have no order stay as they were found.
            numbers = sorted(numbers, key=states.__getitem__)
        index = _index([states[number] for number in numbers], "state", levels=True)
        return pd.Series(values[numbers], index, values.dtype, name)

    def _title(self) -> str:
        states = counted(len(self.space.states), "state")
        return f"{self.name}, a model of {states}" if self.name else f"Model of {states}"

    def _repr_html_(self) -> str:
        if not self.space.game.finished:
            return html_table(self._title(), {"No end": "See long_run() and occupancy(turns)."})
        try:
            rows = {"Trap": self._trap_warning()} if self._chain.at_risk[0] else {}
            if self.space.game.score:
                rows["Expected score"] = chance(settled(self.value))
                rows["Mean turns"] = answer(self.turns.mean)
            else:
                rows |= self.turns.summary()
        except ValueError as refusal:
            rows = {"Not solved": str(refusal)}
        return html_table(self._title(), rows)

    def __repr__(self) -> str:
        if not self.space.game.finished:
            return f"<{self._title()}, with no end>"
        if self.space.game.score:
            with suppress(ValueError):
                return f"<{self._title()}: value {chance(settled(self.value))}>"
        mean = answer(lambda: self.turns.mean())
        return f"<{self._title()}: mean {mean}{' turns' if mean[0].isdigit() else ''}>"


def _index(labels: list[Any], name: str, *, levels: bool) -> "pd.Index":
    """With `levels`, one for each part of alike tuples, if pandas would not alter them."""
    shapes = {tuple(map(type, label)) if isinstance(label, tuple) else () for label in labels}
    if levels and len(shapes) == 1 and (shape := shapes.pop()) and set(shape) <= {int, bool, str}:
        return pd.MultiIndex.from_tuples(labels, names=getattr(labels[0], "_fields", None))
    plain = {*map(type, labels)} == {int} and max(map(abs, labels)) < 2**63
    kind = int if plain else object
    return pd.Index(np.fromiter(labels, kind), kind, name=name)


def real_choices(model: Model) -> "pd.Series":
    """The policy, in the states where there is more than one choice."""
    policy = model.policy
    return policy[[state not in model.space.forced for state in policy.index]]
