"""Every exact answer about one board under one set of rules."""

from collections.abc import Iterable
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from snl.display import answer, chance, figure, html_table, on_any
from snl.engine.board import Board, headline
from snl.engine.game import MAX_PLAYERS, Game
from snl.engine.layouts import as_board
from snl.engine.rules import Rules, rules_for
from snl.engine.values import one_of, whole
from snl.markov.linear import Floats
from snl.solving import equations as exact
from snl.solving.chain import Chain
from snl.solving.game_length import TokenLength
from snl.solving.propagation import Steps
from snl.solving.races import Race, by_seat
from snl.statistics.distribution import Distribution
from snl.statistics.lengths import FARTHEST, UNITS

if TYPE_CHECKING:
    import pandas as pd

MAX_MATRIX = 4_000  # states; such a matrix takes 128 MB


def solve(board: Board | str, rules: Rules | None = None) -> "Solution":
    """The exact answers for a board. Each is worked out when it is first asked for.

    >>> solve("empty", Rules(finish="exact")).turns.mean()  # doctest: +NUMBER
    33.333333
    """
    board = as_board(board)
    return Solution(board, rules_for(board, rules))


@dataclass(frozen=True, repr=False)
class Solution:
    """Exact answers for one token, and for races of several. Get one from `solve`."""

    board: Board
    rules: Rules

    def __reduce__(self) -> tuple[Any, ...]:
        return Solution, (self.board, self.rules)

    @cached_property
    def _chain(self) -> Chain:
        return Chain(self.board, rules_for(self.board, self.rules))

    @cached_property
    def _steps_by_unit(self) -> dict[str, Steps]:
        return {unit: Steps(self._chain, unit) for unit in UNITS}

    def _steps(self, unit: str) -> Steps:
        one_of(unit, "unit", UNITS)
        return self._steps_by_unit[unit]

    def _token(self, unit: str, state: int, sharers: int = 1) -> TokenLength:
        return TokenLength(self.board, self.rules, unit, state, self._steps(unit), sharers)

    @cached_property
    def turns(self) -> Distribution:
        """How many turns one token takes."""
        return self._token("turns", self.rules.start)

    @cached_property
    def rolls(self) -> Distribution:
        """How many rolls one token takes: more than its turns, if a face rolls again."""
        return self._token("rolls", self.rules.start)

    @property
    def finish_probability(self) -> float:
        """The chance that a token ever finishes: exactly 1, unless it can be trapped."""
        return self.turns._finishes

    @cached_property
    def resting_squares(self) -> tuple[int, ...]:
        """The squares on which a token can stand between rolls."""
        return self._squares_of(self._chain.reachable(self.rules.start))

    @cached_property
    def traps(self) -> tuple[int, ...]:
        """The squares on which a token can begin a turn with no way left to finish."""
        stuck = self._chain.reachable(self.rules.start) & self._chain.doomed
        return self._squares_of(stuck[: self.board.size + 1])

    def mean_fraction(self, unit: str = "turns") -> Fraction:
        """The mean length with no rounding at all.

        >>> solve(Board({}, size=2), Rules()).mean_fraction()
        Fraction(7, 6)
        """
        if self.traps:
            raise ValueError(f"The mean is infinite, so it is no fraction. {trap_warning(self)}")
        return exact.mean_fraction(self._chain, unit)

    def equations(self, unit: str = "turns") -> exact.Equations:
        """The first-step equations, in which E[s] is the expected length left from square s.

        >>> solve(Board({}, size=2), Rules()).equations()
        E[0] = 1 + 1/6 E[1] + 5/6 E[2]
        E[1] = 1 + E[2]
        E[2] = 0
        """
        return exact.equations(self._chain, unit)

    def remaining(self, unit: str = "turns") -> "pd.Series":
        """The expected length left for a token about to begin a turn on each square."""
        return self._by_square(self._chain.remaining(unit), f"{unit} left")

    def visits(self, unit: str = "turns") -> "pd.Series":
        """The expected number of turns (or rolls) begun on each square. They add up to the mean."""
        chain = self._chain
        begun = np.where(chain.counts(unit), self._flows(), 0.0)
        squares = np.array([square for square, _, _ in chain.states])
        visits = np.bincount(squares[chain.next].ravel(), begun.ravel(), self.board.size + 1)
        visits[chain.start] += 1
        visits[chain.finish] = 0
        return self._by_square(visits, "visits")

    def jump_uses(self) -> "pd.Series":
        """How often one token is expected to take each jump, by the jump's start."""
        import pandas as pd

        uses, flows = dict.fromkeys(self.board.jumps, 0.0), self._flows().ravel()
        for cell, jumps in self._chain.jumps_taken.items():
            for start, _ in jumps:
                uses[start] += flows[cell]
        return pd.Series(list(uses.values()), pd.Index(uses, int, name="start"), float, "uses")

    def occupancy(self, turns: int) -> "pd.Series":
        """The chance of being on each square after so many turns. Winners stay on the last."""
        assert isinstance(self.turns, TokenLength)
        where = self.turns._walk.position(whole(turns, "turns", 0, FARTHEST))
        return self._by_square(where, "chance")

    def shortest_game(self, unit: str = "rolls") -> tuple[int, ...]:
        """Faces that win in the fewest rolls (or turns). Give them to a one-player `Game.roll`."""
        faces = self._steps(unit).shortest.faces(self.rules.start)
        if not faces:
            raise ValueError(f"No game finishes, so none is shortest. {trap_warning(self)}")
        return faces

    def transition_matrix(self, per: str = "turn") -> "pd.DataFrame":
        """The chance of going from each square (rows) to each square (columns) in a turn or roll.

        A jump's start has the row of a token placed there, which does not take the jump.
        Per roll, `third_in_a_row` adds labelled rows and columns for the middle of a turn.
        """
        import pandas as pd

        one_of(per, "per", ("turn", "roll"))
        chain = self._chain
        if len(chain) > MAX_MATRIX:
            raise ValueError(
                f"A matrix of {len(chain):,} states is too large to write out; the limit is "
                f"{MAX_MATRIX:,}. Use occupancy(), visits() or remaining()."
            )
        size = self.board.size + 1 if per == "turn" else len(chain)
        matrix = Steps(chain, f"{per}s").dense[:size, :size].copy()
        matrix[chain.finish, chain.finish] = 1
        labels = [exact.label(chain, state) for state in range(size)]
        return pd.DataFrame(matrix, pd.Index(labels, name="from"), pd.Index(labels, name="to"))

    def race(self, players: int | None = None, *, squares: Iterable[int] | None = None) -> Race:
        """A race of `players` from the start, or of tokens on `squares`. Seat 0 rolls first.

        >>> solve("classic", Rules(finish="exact")).race(2)
        <Race: wins by seat 0.507912, 0.492088>
        """
        if squares is None:
            players = 2 if players is None else players
            squares = [self.rules.start] * whole(players, "players", 1, MAX_PLAYERS)
        if not isinstance(squares, Iterable):
            raise TypeError(f"squares must be a list, such as [65, 81], not {squares!r}.")
        starts = [whole(square, "a racer's square", 0, self.board.size - 1) for square in squares]
        if players not in (None, whole(len(starts), "the number of squares", 1, MAX_PLAYERS)):
            raise ValueError(f"players={players} does not match the squares {starts}. Give one.")
        return self._race(starts)

    def chances(self, game: Game) -> "pd.Series":
        """Each seat's chance of winning a game in progress, in the middle of a turn too."""
        if (game.board, game.rules) != (self.board, self.rules):
            raise ValueError("That game has another board or other rules. Solve those instead.")
        if game.winner is not None:
            return by_seat([float(seat == game.winner) for seat in range(len(game.squares))])
        first, *others = game.squares[game.player :] + game.squares[: game.player]
        race = self._race([self._chain.state(first, game.streak, game.began), *others])
        return by_seat(np.roll(race.wins, game.player))

    def _race(self, states: list[int]) -> Race:
        distinct = set(states)
        tokens = {state: self._token("turns", state, len(distinct)) for state in distinct}
        return Race(tuple(tokens[state] for state in states))

    def _flows(self) -> Floats:
        """How often each roll in the table is expected to be made."""
        return np.outer(self._chain.visits, self._chain.chances)

    def _squares_of(self, chosen: np.ndarray[Any, Any]) -> tuple[int, ...]:
        return tuple(sorted({self._chain.states[state][0] for state in np.flatnonzero(chosen)}))

    def _by_square(self, values: np.ndarray[Any, Any], name: str) -> "pd.Series":
        import pandas as pd

        squares = pd.RangeIndex(self.board.size + 1, name="square")
        return pd.Series(values[: len(squares)], squares, name=name)

    def _repr_html_(self) -> str:
        rows = {"Rules": self.rules.describe()}
        try:
            rows |= {"Trap": trap_warning(self)} if self.traps else {}
            rows |= {f"{label} (turns)": value for label, value in self.turns._summary().items()}
            rows.pop("Chance of finishing (turns)", None)
            rows |= {"Mean (rolls)": answer(self.rolls.mean)} if self.rules.again_on else {}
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
