"""Races. Tokens never affect each other, so a race follows from each token's own distribution.

Seat i wins in round k if it finishes on its turn k, the seats before it need more than k turns,
and the seats after it need more than k − 1. Sums over k stop only when a bound shows that
everything left out is smaller than rounding.
"""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from snl.engine.arguments import expect, whole
from snl.limits import MAX_PLAYERS, MAX_RACE_TURNS
from snl.markov.table import Floats, Ints
from snl.statistics.distribution import Distribution
from snl.tables import pd
from snl.words import answer, counted, figure, html_table, percent

UNSEEN = 1e-18


def race(*lengths: Distribution) -> "Race":
    """A race of tokens with these lengths in turns, by seat. Seat 0 rolls first.

    >>> import snl
    >>> turns = snl.solve("classic", snl.Rules(finish="exact")).turns
    >>> race(turns, turns)
    <Race: wins by seat 0.507912, 0.492088>
    """
    whole(len(lengths), "the number of racers", 1, MAX_PLAYERS)
    for seat, length in enumerate(lengths):
        expect(length, f"Seat {seat}", Distribution, mend="Give race(solution.turns, model.turns)")
        if length.unit != "turns":
            raise ValueError(f"A race goes by turns, but seat {seat} counts {length.unit}.")
        if length.pmf(0):
            raise ValueError(f"The game of seat {seat} is finished before it begins.")
    return Race(lengths)


@dataclass(frozen=True, repr=False)
class Race:
    """Who wins, and when. Get one from `race` or `Solution.race`."""

    _tokens: tuple[Distribution, ...]

    @property
    def wins(self) -> "pd.Series":
        """Each seat's chance of winning. They add to less than 1 if all can be trapped."""
        if len(self._tokens) == 1:
            return by_seat([self._tokens[0].finishes])
        wins = self._pmf.sum(axis=1)
        # A sum that is all but 1 may be rounded to either side of it. The rest is known better.
        favourite = wins.argmax()
        rest = np.delete(wins, favourite).sum() + (1 - self.rounds.finishes)
        if rest < 1e-9:
            wins[favourite] = min(1 - rest, math.nextafter(1, 0)) if rest else 1
        return by_seat(wins)

    @property
    def rounds(self) -> Distribution:
        """The game's length in rounds, which is the number of turns that the winner takes."""
        return self._tokens[0] if len(self._tokens) == 1 else RaceLength(self, 1)

    @property
    def total_turns(self) -> Distribution:
        """The turns of all the players together."""
        return self._tokens[0] if len(self._tokens) == 1 else RaceLength(self, len(self._tokens))

    def _after(self, rounds: Ints) -> tuple[Floats, Floats, Floats]:
        """The pmf, cdf and sf of the race at each seat's turn (rows) in these rounds (columns)."""
        self._refuse_many(len(rounds))
        both = np.concatenate([rounds, np.maximum(rounds - 1, 0)])
        known = {token: token.at(both) for token in set(self._tokens)}
        now, before = slice(len(rounds)), slice(len(rounds), None)
        pmf, cdf, sf = np.empty((3, len(self._tokens), len(rounds)))
        # The chance that none of some seats has won is kept twice: as a product, which keeps its
        # digits when it is small, and as a logarithm, which keeps them when it is nearly 1.
        with np.errstate(divide="ignore"):
            product, logarithm = np.ones(len(rounds)), np.zeros(len(rounds))
            for seat, token in reversed([*enumerate(self._tokens)]):  # those who have yet to roll
                _, own_cdf, own_sf = known[token]
                sf[seat], cdf[seat] = product, logarithm
                product = product * own_sf[before]
                logarithm = logarithm + np.log1p(-own_cdf[before])
            product, logarithm = np.ones(len(rounds)), np.zeros(len(rounds))
            for seat, token in enumerate(self._tokens):  # those who have rolled
                own_pmf, own_cdf, own_sf = known[token]
                pmf[seat] = sf[seat] * product * own_pmf[now]
                product, logarithm = product * own_sf[now], logarithm + np.log1p(-own_cdf[now])
                sf[seat], cdf[seat] = sf[seat] * product, 0 - np.expm1(cdf[seat] + logarithm)
        return pmf, cdf, sf

    def _refuse_many(self, rounds: float) -> None:
        if rounds * len(self._tokens) > MAX_RACE_TURNS:
            raise ValueError(f"{rounds:,.0f} rounds are out of reach. Use fewer players.")

    @cached_property
    def _pmf(self) -> Floats:
        """The chance that each seat (rows) wins in round 1, 2, ... (columns)."""
        slowest = max(1, self.rounds.slowest)  # bounds what is left
        last = 127
        while self.rounds.unfinished(last)[0] > UNSEEN / slowest / slowest:
            last += last // 2
            if last > 2_000:  # It is a long race, so see at once whether the end is within reach.
                self._refuse_many(max(last, self._rounds_needed))
        return self._after(np.arange(1, last + 1))[0]

    @cached_property
    def _rounds_needed(self) -> float:
        """Roughly. A tail takes some 80 standard deviations to vanish, and the players share it."""
        spread = 80 / len(self._tokens) - 3
        ends = min(token.mean() + spread * token.std() for token in set(self._tokens))
        return ends if math.isfinite(ends) else 0

    def summary(self) -> dict[str, str]:
        try:
            seats = {f"Player {seat + 1} wins": percent(p, 4) for seat, p in self.wins.items()}
        except ValueError as refusal:
            return {"Chances of winning": str(refusal)}
        if (finishes := self.rounds.finishes) < 1:
            seats["Nobody wins"] = percent(1 - finishes, 4)
        lengths = {"Mean rounds": self.rounds, "Mean turns in all": self.total_turns}
        return seats | {label: answer(length.mean) for label, length in lengths.items()}

    def _repr_html_(self) -> str:
        return html_table(f"A race of {counted(len(self._tokens), 'player')}", self.summary())

    def __repr__(self) -> str:
        try:
            return f"<Race: wins by seat {', '.join(figure(chance, 6) for chance in self.wins)}>"
        except ValueError as refusal:
            return f"<Race: {refusal}>"


@dataclass(frozen=True, repr=False)
class RaceLength(Distribution):
    """How long a race lasts: in rounds, or else in everybody's turns together."""

    _race: Race
    _turns_a_round: int  # 1 for the length in rounds, or else the number of players
    unit = "turns"

    @property
    def label(self) -> str:  # type: ignore[override]
        whose = "the winner of {}" if self._turns_a_round == 1 else "all {} players together"
        return whose.format(len(self._race._tokens))

    @property
    def finishes(self) -> float:
        with np.errstate(divide="ignore"):
            nobody = np.log1p([-token.finishes for token in self._race._tokens]).sum()
        return 1.0 if math.isinf(nobody) else min(0 - math.expm1(nobody), math.nextafter(1, 0))

    @cached_property
    def _moments(self) -> tuple[float, float]:
        if self.finishes < 1:
            return math.inf, math.inf
        pmf = self._race._pmf.sum(axis=0) if self._turns_a_round == 1 else self._race._pmf.T.ravel()
        ks = np.arange(1, len(pmf) + 1)
        mean = float(ks @ pmf)
        return mean, float((ks - mean) ** 2 @ pmf)

    def mean(self) -> float:
        return self._moments[0]

    def var(self) -> float:
        return self._moments[1]

    def min(self) -> float:
        least = {token: token.min() for token in set(self._race._tokens)}
        return min(self._length(seat, least[t]) for seat, t in enumerate(self._race._tokens))

    def longest(self) -> float:
        seats = [(seat, t) for seat, t in enumerate(self._race._tokens) if t.finishes]
        most = {token: token.longest() for token in {token for _, token in seats}}
        if certain := [self._length(seat, most[t]) for seat, t in seats if t.finishes == 1]:
            return min(certain)
        return max((self._length(seat, most[t]) for seat, t in seats), default=math.inf)

    def _length(self, seat: int, turns: float) -> float:
        return (turns - 1) * self._turns_a_round + seat % self._turns_a_round + 1

    @property
    def slowest(self) -> float:
        return self._turns_a_round * max(token.slowest for token in self._race._tokens)

    def prepare(self, last: int) -> None:
        for token in set(self._race._tokens):
            token.prepare(last // self._turns_a_round + 1)

    def unfinished(self, k: int) -> tuple[float, float]:
        self.prepare(k)
        rounds = k // self._turns_a_round
        playing, doomed = np.array([token.unfinished(rounds) for token in self._race._tokens]).T
        return math.prod(playing + doomed) - math.prod(doomed), math.prod(doomed)

    def at(self, ks: Ints) -> tuple[Floats, Floats, Floats]:
        if self._turns_a_round == 1:
            pmf, cdf, sf = self._race._after(ks)
            return pmf.sum(axis=0), cdf[-1], sf[-1]
        rounds_before, seats = np.divmod(ks - 1, len(self._race._tokens))
        rounds, columns = np.unique(rounds_before + 1, return_inverse=True)
        pmf, cdf, sf = self._race._after(rounds)
        return pmf[seats, columns], cdf[seats, columns], sf[seats, columns]


def by_seat(shares: "Floats | list[float]") -> "pd.Series":
    """Wins by seat, exact or simulated."""
    return pd.Series(shares, pd.RangeIndex(len(shares), name="seat"), float, "wins")
