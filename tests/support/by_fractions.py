"""A second solver, slow and plain, in exact fractions. It rests on the naive rules alone.

A state is (square, repeating faces in a row, where the turn began), and a token that must miss a
turn has the streak WAITING. Variances and races go by other routes than snl's: a matrix for a
whole turn, and a chain of all the tokens together.
"""

import math
from collections import Counter
from fractions import Fraction
from functools import cache

import naive

WAITING = -1


def closure(starts, onward):
    """Everything that can be reached from `starts`, in the order found."""
    found = dict.fromkeys(starts)
    queue = list(found)
    for item in queue:
        for other in onward(item):
            if other not in found:
                found[other] = None
                queue.append(other)
    return queue


def expected(states, step, gain):
    """Solve x[s] = gain(s) + the sum of p·x[t] over step(s) = {t: p}; x is 0 outside `states`."""
    rows = {s: Counter({t: p for t, p in step(s).items() if t in states}) for s in states}
    totals = {s: Fraction(gain(s)) for s in states}
    for s in reversed(states):  # Gauss and Jordan: solve for x[s], and substitute it everywhere.
        scale = 1 / Fraction(1 - rows[s].pop(s, 0))
        rows[s] = Counter({t: p * scale for t, p in rows[s].items()})
        totals[s] *= scale
        for other in states:
            if share := rows[other].pop(s, 0):
                totals[other] += share * totals[s]
                rows[other].update({t: share * p for t, p in rows[s].items()})
    return totals


class Solver:
    """One token, in steps of one `unit`: "turns" or "rolls"."""

    def __init__(self, board, rules, unit="turns"):
        self.board, self.rules, self.unit = board, rules, unit
        self.start, self.won = self.at(rules.start), self.at(board.size)
        self.step = cache(self.turn if unit == "turns" else self.roll)
        self.states = closure([self.start], self.step)
        self.hopeful = [s for s in self.states if self.won in closure([s], self.step)]
        self.playing = [s for s in self.hopeful if s != self.won]

    @staticmethod
    def at(square):
        return square, 0, square

    def outcomes(self, state):
        """(face, chance, next state, whether the turn goes on) for each face."""
        square, streak, began = state
        weights = self.rules.die.weights
        for face, weight in weights.items() if square != self.board.size else ():
            chance = Fraction(weight, sum(weights.values()))
            if streak == WAITING:
                yield face, chance, self.at(square), False
                continue
            end, again, misses, _ = naive.roll(self.board, self.rules, square, face, streak, began)
            after = (end, WAITING, end) if misses and self.unit == "turns" else self.at(end)
            if again and self.rules.third_in_a_row:
                after = (end, streak + 1 if face in self.rules.again_on else 0, began)
            yield face, chance, after, again

    def roll(self, state, again=(True, False)):
        chances = Counter()
        for _, chance, after, goes_on in self.outcomes(state):
            if goes_on in again:
                chances[after] += chance
        return chances

    def turn(self, state):
        goes_on, ends = (
            cache(lambda s: self.roll(s, [True])),
            cache(lambda s: self.roll(s, [False])),
        )
        within = closure([state], goes_on)
        rolled = expected(
            within, lambda t: {s: goes_on(s)[t] for s in within}, lambda t: t == state
        )
        chances = Counter()
        for s in within:
            chances.update({after: rolled[s] * p for after, p in ends(s).items()})
        return chances

    def finishing(self):
        return expected(self.playing, self.step, lambda s: self.step(s)[self.won]).get(
            self.start, 0
        )

    def means(self):
        """From each state, for a game that is sure to finish."""
        return expected(self.playing, self.step, lambda s: 1)

    def mean(self):
        return self.means()[self.start] if self.hopeful == self.states else math.inf

    def variance(self):
        if self.hopeful != self.states:
            return math.inf
        means = self.means()
        square = expected(self.playing, self.step, lambda s: 2 * means[s] - 1)
        return square[self.start] - means[self.start] ** 2

    def visits(self):
        """Steps begun in each state from which the token can still finish."""
        arrivals = cache(lambda t: {s: self.step(s)[t] for s in self.playing})
        return expected(self.playing, arrivals, lambda t: t == self.start)

    def positions(self, steps):
        """The chance of each state after 0, 1, ... `steps` steps. Winners stay."""
        history = [Counter({self.start: Fraction(1)})]
        for _ in range(steps):
            where = Counter({self.won: history[-1][self.won]})
            for state, chance in history[-1].items():
                where.update({after: chance * p for after, p in self.step(state).items()})
            history.append(where)
        return history

    def race(self, squares):
        """Each seat's chance of winning, and the mean of all their turns if someone must win."""

        @cache
        def step(game):
            seat, tokens = game
            moved = self.step(tokens[seat]).items() if self.won not in tokens else ()
            following = (seat + 1) % len(tokens)
            return {(following, (*tokens[:seat], s, *tokens[seat + 1 :])): p for s, p in moved}

        first = (0, tuple(map(self.at, squares)))
        games = [game for game in closure([first], step) if self.won not in game[1]]
        alive = cache(lambda token: self.won in closure([token], self.step))
        open_games = [game for game in games if any(map(alive, game[1]))]

        def wins(seat):
            now = lambda game: (game[0] == seat) * self.step(game[1][seat])[self.won]  # noqa: E731
            return expected(open_games, step, now).get(first, 0)

        turns = expected(games, step, lambda game: 1)[first] if open_games == games else math.inf
        return [wins(seat) for seat in range(len(squares))], turns
