"""What the solver has to say about a game in play: chances, traps and luck."""

import math
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from snl.engine.game import Game, turns_taken
from snl.words import counted, percent

if TYPE_CHECKING:
    from snl.solving.solution import Solution

MOST_BARS = 60
QUICK_TABLE = 100_000  # squares × faces
VERDICTS = {0.05: "Very lucky!", 0.3: "Lucky!", 0.7: "About average.", 0.95: "On the slow side."}


class Odds:
    """Exact answers about one game as it stands. Those out of reach raise a ValueError."""

    def __init__(self, game: Game) -> None:
        self.game = game

    def follow(self, game: Game) -> None:
        """Turn to another game. On the same board and rules, nothing is solved again."""
        if (game.board, game.rules) != (self.game.board, self.game.rules):
            vars(self).pop("solution", None)
        self.game = game

    @cached_property
    def solution(self) -> "Solution":
        from snl.solving.solution import solve  # The first picture need not wait for SciPy.

        return solve(self.game.board, self.game.rules)

    def chances(self) -> list[dict[str, Any]]:
        """Each seat's chance of winning."""
        return [{"share": p, "words": percent(p)} for p in self.solution.chances(self.game)]

    def trapped(self) -> list[bool]:
        """For each seat, whether its token can never finish."""
        game = self.game
        # Nobody asked for this, so it must delay neither the first picture nor a huge game.
        quick = game.history and game.board.size * len(game.rules.die.faces) <= QUICK_TABLE
        traps = self.solution.traps if quick else ()
        # A turn that is going on may yet be undone.
        mid_turn = game.player if quick and game.history[-1].again else None
        return [square in traps and seat != mid_turn for seat, square in enumerate(game.squares)]

    def luck(self) -> dict[str, Any]:
        """A finished game's place among all games with as many players: in words, and as bars."""
        game, players = self.game, len(self.game.squares)
        turns = turns_taken(game, game.player)
        lengths = self.solution.race(players).rounds
        quicker, slower = lengths.cdf(turns - 1), lengths.sf(turns)
        place = quicker + lengths.pmf(turns) / 2
        verdict = next((v for limit, v in VERDICTS.items() if place < limit), "A marathon!")
        games = "solo games" if players == 1 else f"{players}-player games"

        someone_wins = 1 - (1 - self.solution.finish_probability) ** players
        last = max(turns + 1, int(lengths.quantile(0.99 * someone_wins)))
        step = math.ceil(last / MOST_BARS)
        edges = np.arange(0, last + step, step)
        return {
            "words": f"{verdict} The winner took {counted(turns, 'turn')}. Of all {games}, "
            f"{_share(quicker)} are quicker and {_share(slower)} take longer.",
            "bars": np.diff(lengths.cdf(edges)).tolist(),
            "own": (turns - 1) // step,
            "last": counted(int(edges[-1]), "turn"),
        }


def turns_left(solution: "Solution") -> dict[int, float]:
    """The expected turns left after landing on each square of the board."""
    from snl.solving.events import turns_after_landing

    return {s: turns for s, turns in turns_after_landing(solution.chain).items() if s}


def _share(chance: float) -> str:
    return percent(chance) if chance else "none"
