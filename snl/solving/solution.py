"""Every exact answer about one board under one set of rules."""

import math
from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property
from typing import Any

import numpy as np

from snl.engine.arguments import expect, one_of, several, whole
from snl.engine.board import Board, headline, kind, specials
from snl.engine.game import Game, state_of
from snl.engine.layouts import as_board
from snl.engine.rules import Rules, rules_for
from snl.engine.step import lumped, path_from
from snl.limits import MAX_PLAYERS, MAX_RESOLVED_MOVES
from snl.markov.chain import Chain
from snl.markov.paths import shortest
from snl.markov.propagation import counting
from snl.markov.table import Bools, Ints
from snl.progress import progress
from snl.solving.equations import Equations, equations
from snl.solving.game_length import GameLength
from snl.solving.races import Race, by_seat
from snl.solving.tabulation import BoardChain, table_size
from snl.statistics.distribution import Distribution
from snl.statistics.lengths import UNITS
from snl.tables import pd
from snl.words import answer, chance, figure, html_table, on_any


def solve(board: Board | str, rules: Rules | None = None) -> "Solution":
    """The exact answers for a board. Each is worked out when it is first asked for.

    >>> solve("empty", Rules(finish="exact")).turns.mean()  # doctest: +NUMBER
    33.333333
    """
    return Solution(board, rules)  # type: ignore[arg-type]


@dataclass(frozen=True, repr=False)
class Solution:
    """Exact answers for one token, and for races of several. Get one from `solve`."""

    board: Board
    rules: Rules

    def __post_init__(self) -> None:
        board = as_board(self.board)
        vars(self).update(board=board, rules=rules_for(board, self.rules))

    def __reduce__(self) -> tuple[Any, ...]:
        return Solution, (self.board, self.rules)

    @cached_property
    def chain(self) -> BoardChain:
        return BoardChain(self.board, self.rules)

    @cached_property
    def turns(self) -> GameLength:
        """How many turns one token takes."""
        return self._length(self.chain, self.chain.counts("turns"), "turns")

    @cached_property
    def rolls(self) -> GameLength:
        """How many rolls one token takes: not its turns, if it can roll again or miss a turn."""
        return self._length(self.chain, self.chain.counts("rolls"), "rolls")

    def _length(self, chain: Chain, counts: Bools, unit: str) -> GameLength:
        board, rules = self.board, self.rules
        return GameLength(chain, counts, rules.start, unit, board.name, board, rules)

    def _in(self, unit: str) -> GameLength:
        one_of(unit, "unit", UNITS)
        return self.turns if unit == "turns" else self.rolls

    @property
    def finish_probability(self) -> float:
        """The chance that a token ever finishes: exactly 1, unless it can be trapped."""
        return self.turns.finishes

    @cached_property
    def resting_squares(self) -> tuple[int, ...]:
        """The squares on which a token can stand between rolls."""
        return self._squares_of(np.flatnonzero(self.chain.reachable(self.rules.start)))

    @cached_property
    def traps(self) -> tuple[int, ...]:
        """The squares on which a token can begin a turn with no way left to finish."""
        chain, start = self.chain, self.rules.start
        turn_ends = chain.reachable(start)[chain.sources] & chain.ends_turn
        begun = np.append(start, chain.targets[turn_ends])
        return self._squares_of(begun[chain.doomed[begun]])

    def mean_fraction(self, unit: str = "turns") -> Fraction:
        """The mean length with no rounding at all.

        >>> solve(Board({}, size=2), Rules()).mean_fraction()
        Fraction(7, 6)
        """
        if self.traps:
            raise ValueError(f"The mean is infinite, so it is no fraction. {trap_warning(self)}")
        chain = self.chain
        return chain.mean_fraction(chain.fractions(), chain.counts(unit), self.rules.start)

    def equations(self, unit: str = "turns") -> Equations:
        """The first-step equations, in which E[s] is the expected length left from square s.

        >>> solve(Board({}, size=2), Rules()).equations()
        E[0] = 1 + 1/6 E[1] + 5/6 E[2]
        E[1] = 1 + E[2]
        E[2] = 0
        """
        return equations(self.chain, unit)

    def remaining(self, unit: str = "turns") -> "pd.Series":
        """The expected length left for a token about to begin a turn on each square."""
        return self._by_square(self._in(unit).remaining[: self.board.size + 1], f"{unit} left")

    def visits(self, unit: str = "turns") -> "pd.Series":
        """The expected number of turns (or rolls) begun on each square. They add up to the mean."""
        chain = self.chain
        begins = chain.ends_turn if unit == "turns" else ~chain.waiting[chain.targets]
        return self._by_square(np.bincount(chain.squares, self._in(unit).begun(begins)), "visits")

    def jump_uses(self) -> "pd.Series":
        """How often one token is expected to take each jump, by the jump's start."""
        board, moved = self.board, self.chain.landings >= 0
        landings = np.bincount(self.chain.landings[moved], self.turns.flows[moved], board.size)
        uses = dict.fromkeys(board.jumps, 0.0)
        for landed in board.jumps:
            for start in path_from(board, self.rules, landed)[:-1]:
                uses[start] += landings[landed]
        return pd.Series(list(uses.values()), pd.Index(uses, int, name="start"), float, "uses")

    def landing_chances(self) -> "pd.Series":
        """The chance that a token ever lands on each square, before or after a jump."""
        chain, squares, ways = self.chain, range(self.board.size + 1), defaultdict(list)
        for landed in squares:
            for square in path_from(self.board, self.rules, landed):
                ways[square].append(landed)
        chances = (chain.ever(np.isin(chain.landings, ways[s]), self.rules.start) for s in squares)
        solved = progress(chances, "Solving for each square", len(squares))
        return self._by_square([*solved], "chance")

    @cached_property
    def snakes_taken(self) -> Distribution:
        """How many snakes one token takes in its game."""
        return self._jumps_taken(self.board.snakes, "snakes")

    @cached_property
    def ladders_taken(self) -> Distribution:
        """How many ladders one token takes in its game."""
        return self._jumps_taken(self.board.ladders, "ladders")

    def _jumps_taken(self, jumps: Mapping[int, int], unit: str) -> GameLength:
        chain, counts = self.chain, self.chain.jumps_from(jumps)
        # The count is final in a trap too, unless the token goes round and round such a jump there.
        goes_on = np.isin(chain.components, chain.components[chain.sources[counts > 0]])
        ending = Chain(chain.table, finished=chain.recurrent & ~goes_on)
        return self._length(*counting(ending, counts), unit)

    def occupancy(self, turns: int) -> "pd.Series":
        """The chance of being on each square after so many turns. Winners stay on the last."""
        chances = np.bincount(self.chain.squares, self.turns.occupancy(turns))
        return self._by_square(chances, "chance")

    def shortest_game(self, unit: str = "rolls") -> tuple[int, ...]:
        """Faces that win in the fewest rolls (or turns). Give them to a one-player `Game.roll`."""
        outcomes = shortest(self.chain, self.chain.counts(unit), self.rules.start)
        if not outcomes:
            raise ValueError(f"No game finishes, so none is shortest. {trap_warning(self)}")
        faces, rolled = self.rules.die.faces, self.chain.counts("rolls")
        return tuple(faces[k % len(faces)] for k in outcomes if rolled[k])

    def transition_matrix(self, per: str = "turn") -> "pd.DataFrame":
        """The chance of going from each square (rows) to each square (columns) in a turn or roll.

        A jump's start has the row of a token placed there, which does not take the jump.
        Labelled rows and columns follow for a token that must miss a turn and, per roll, for the
        middle of a turn under `third_in_a_row`.
        """
        one_of(per, "per", ("turn", "roll"))
        chain = self.chain
        squares = np.arange(len(chain)) <= self.board.size
        states = np.flatnonzero(squares | chain.waiting | (per == "roll"))
        matrix = self._in(f"{per}s").matrix()[np.ix_(states, states)]
        labels = [chain.label(state) for state in states.tolist()]
        return pd.DataFrame(matrix, pd.Index(labels, name="from"), pd.Index(labels, name="to"))

    def race(self, players: int | None = None, *, squares: Iterable[int] | None = None) -> Race:
        """A race of `players` from the start, or of tokens on `squares`. Seat 0 rolls first.

        >>> solve("classic", Rules(finish="exact")).race(2)
        <Race: wins by seat 0.507912, 0.492088>
        """
        if squares is None:
            players = 2 if players is None else players
            squares = [self.rules.start] * whole(players, "players", 1, MAX_PLAYERS)
        squares = several(squares, "squares", "a list, such as [65, 81]")
        starts = [whole(square, "a racer's square", 0, self.board.size - 1) for square in squares]
        if players not in (None, whole(len(starts), "the number of squares", 1, MAX_PLAYERS)):
            raise ValueError(f"players={players} does not match the squares {starts}. Give one.")
        return self._race(starts)

    def chances(self, game: Game) -> "pd.Series":
        """Each seat's chance of winning a game in progress, in the middle of a turn too."""
        expect(game, "game", Game, mend="For a game in a notebook, give its .game")
        if (game.board, game.rules) != (self.board, self.rules):
            raise ValueError("That game has another board or other rules. Solve those instead.")
        if game.winner is not None:
            return by_seat([float(seat == game.winner) for seat in range(len(game.squares))])
        states = [lumped(state_of(game, seat), self.rules) for seat in range(len(game.squares))]
        if any(self.chain.numbers.get(state) in (None, self.board.size) for state in states):
            raise ValueError(f"No rolls lead to {game} as it stands. Use race(squares=...).")
        starts = [self.chain.numbers[state] for state in states]
        race = self._race(starts[game.player :] + starts[: game.player])
        return by_seat(np.roll(race.wins, game.player))

    def _race(self, starts: list[int]) -> Race:
        lengths = {start: self.turns.starting(start) for start in set(starts)}
        return Race(tuple(lengths[start] for start in starts))

    def _squares_of(self, states: Ints) -> tuple[int, ...]:
        return tuple(np.unique(self.chain.squares[states]).tolist())

    def _by_square(self, values: Any, name: str) -> "pd.Series":
        return pd.Series(values, pd.RangeIndex(self.board.size + 1, name="square"), float, name)

    def _repr_html_(self) -> str:
        rows = {"Rules": self.rules.describe()}
        try:
            rows |= {"Trap": trap_warning(self)} if self.traps else {}
            rows |= {f"{label} (turns)": value for label, value in self.turns.summary().items()}
            rows.pop("Chance of finishing (turns)", None)
            if self.rules.again_on or specials(self.board):
                rows["Mean (rolls)"] = answer(self.rolls.mean)
        except ValueError as refusal:
            rows["Not solved"] = str(refusal)
        return html_table(headline(self.board), rows)

    def __repr__(self) -> str:
        try:
            found = trap_warning(self) if self.traps else f"Mean {figure(self.turns.mean())} turns."
        except ValueError as refusal:
            found = str(refusal)
        return f"<Solution for {headline(self.board)}, {self.rules!r}. {found}>"


def trap_warning(solution: Solution) -> str:
    """Where a token can be trapped, and how likely it is to finish all the same."""
    where = on_any(solution.traps)
    return (
        f"A token {where} is trapped: it can never reach square {solution.board.size}. "
        f"The chance of finishing is {chance(solution.finish_probability)}."
    )


def jump_effects(board: Board | str, rules: Rules | None = None) -> "pd.DataFrame":
    """What each jump is worth, by its start: the board is solved again without it.

    uses     how often a token is expected to take it
    without  the mean turns if it alone is removed
    effect   the turns it adds to the mean; below 0 if it saves turns
    verdict  "helps", "hurts" or "no effect". If the mean is infinite either way, the effect is
             nan and the verdict goes by the chance of finishing.

    >>> jump_effects("classic", Rules(finish="exact")).loc[56, ["kind", "verdict"]].tolist()
    ['snake', 'helps']
    """
    solution = solve(board, rules)
    board, mean, uses = solution.board, solution.turns.mean(), solution.jump_uses()
    if len(board.jumps) * table_size(board, solution.rules) > MAX_RESOLVED_MOVES:
        raise ValueError(
            f"Solving this board again for each of its {len(board.jumps):,} jumps is out of reach. "
            "Use jump_uses(), or solve a copy without the one jump that you want to weigh."
        )
    rows = []
    for start, end in progress(board.jumps.items(), "Removing each jump", len(board.jumps)):
        others = {other: to for other, to in board.jumps.items() if other != start}
        changed = solve(replace(board, jumps=others), rules)
        without = changed.turns.mean()
        effect = harm = _difference(mean, without)
        if math.isinf(mean) and math.isinf(without):
            effect = math.nan
            harm = _difference(changed.finish_probability, solution.finish_probability)
        verdict = "hurts" if harm > 0 else "helps" if harm < 0 else "no effect"
        rows.append((end, kind(start, end), uses[start], without, effect, verdict))
    table = pd.DataFrame(rows, uses.index, ["end", "kind", "uses", "without", "effect", "verdict"])
    return table.astype({"uses": float, "without": float, "effect": float})  # even with no rows


def _difference(first: float, second: float) -> float:
    return 0.0 if math.isclose(first, second, rel_tol=1e-12) else first - second
