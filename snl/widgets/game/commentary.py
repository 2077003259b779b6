"""What is said of a game: each move in words, and the solver's chances, traps and luck."""

import math
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from snl.engine.game import Game, turns_taken
from snl.engine.moves import Move
from snl.engine.rules import Rules
from snl.widgets.game.match import Match
from snl.words import counted, listed, percent, settled

if TYPE_CHECKING:
    from snl.solving.solution import Solution

MOST_JUMPS_TOLD = 4
SPECIAL = {"miss_turn": ", a miss-a-turn square", "roll_again": ", a roll-again square"}
KEPT = "The last game is kept: Undo brings it back."
STUCK = "Nobody can win now: no token has a way left to the last square."
MOST_BARS = 60
QUICK_TABLE = 100_000  # squares × faces
VERDICTS = {0.05: "Very lucky!", 0.3: "Lucky!", 0.7: "About average.", 0.95: "On the slow side."}
VERDICTS[2] = "A marathon!"


def told(move: Move, size: int, rules: Rules) -> str:
    """Who rolled what, and all that came of it.

    >>> from snl import move
    >>> told(move("classic", Rules(), 12, 4), 100, Rules())
    'Player 1 rolled 4 and moved from 12 to 16, then slid down a snake to 6.'
    """
    who, start, end = f"Player {move.player + 1}", _place(move.start), _place(move.end)
    stays = f"stays {whereabouts(move.start).lower()}"
    third = ", a third in a row, and"
    match move.event:
        case "too big":
            what = f", which is too big, and {stays}, needing exactly {size - move.start}"
        case "not entered":
            what = f" and {stays}, needing {listed(rules.enter_on, 'or')} to enter"
        case "forfeit" | "undo" | "restart" if move.end == move.start:
            what = f"{third} {stays}"
        case "undo" | "restart":
            what = f"{third} went back from {start} to {end}"
        case "bounce":
            what = f", which is too big, and bounced from {start} off {size} to "
            what += _place(move.landed)
        case _ if move.landed == move.start:
            what = f" and {stays}"
        case _:
            what = f" and moved from {start} to {move.landed}"
    jumps = [
        f", then {'climbed a ladder' if to > foot else 'slid down a snake'} to {to}"
        for foot, to in move.jumps
    ]
    if (more := len(jumps) - MOST_JUMPS_TOLD + 1) > 1:
        jumps[-more:] = [f", then took {more:,} more jumps to {end}"]
    return f"{who} rolled {move.face}{what}{''.join(jumps)}{SPECIAL.get(move.special, '')}."


def whats_next(game: Game) -> str:
    """Whose roll it is, or who won."""
    who = f"Player {game.player + 1}"
    if game.winner is not None:
        return f"{who} wins in {counted(rolls_of(game, game.winner), 'roll')}!"
    if not game.history:
        return f"New game. {who} rolls first."
    if game.history[-1].again:
        return f"{who} rolls again."
    skipped = [seat + 1 for seat in _just_skipped(game)]
    if len(skipped) > 1:
        return f"Players {listed(skipped)} miss a turn. {who} to roll."
    return f"Player {skipped[0]} misses a turn. {who} to roll." if skipped else f"{who} to roll."


def whereabouts(square: int) -> str:
    """A token's square, for the list of players."""
    return f"On square {square}" if square else "Off the board"


def rolls_of(game: Game, seat: int) -> int:
    """How many rolls one player has made."""
    return sum(move.player == seat for move in game.history)


def house_rules(rules: Rules) -> list[str]:
    """The sentences for those rules that the controls cannot show.

    >>> house_rules(Rules(finish="exact", again_on=[6]))
    ['A roll of 6 earns another roll.']
    """
    shown = {*Rules().describe().splitlines(), *Rules(finish="exact").describe().splitlines()}
    return [line for line in rules.describe().splitlines() if line not in shown]


def record_news(game: Match) -> str:
    """How a person's win compares with the record that stood before it."""
    if game.no_record and game.winner is not None and game.is_person(game.winner):
        return f"This game sets no record: {game.no_record}."
    if game.submitted is None:
        return ""
    if game.beaten is None:
        return "That is the first record here."
    if game.submitted < game.beaten:
        return f"A new record! The old one was {counted(game.beaten, 'roll')}."
    if game.submitted == game.beaten:
        return "That equals the record."
    return f"The record is still {counted(game.beaten, 'roll')}."


def _just_skipped(game: Game) -> list[int]:
    """The seats that missed a turn between the last roll and the next."""
    last, seats = game.history[-1], len(game.squares)
    count = (game.player - last.player - 1) % seats
    if last.special == "miss_turn" and last.player not in game.waiting:
        count = seats  # The turn went all the way round, and past the last player too.
    return [(last.player + 1 + passed) % seats for passed in range(count)]


def _place(square: int) -> str:
    return str(square) if square else "the start"


class Odds:
    """Exact answers about one game as it stands. Those out of reach raise a ValueError."""

    def __init__(self, game: Game) -> None:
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
        from snl.statistics.lengths import binned  # It too brings SciPy.

        game, players = self.game, len(self.game.squares)
        turns = turns_taken(game, game.player)
        lengths = self.solution.race(players).rounds
        quicker, slower = lengths.cdf(turns - 1), lengths.sf(turns)
        place = settled(quicker + lengths.pmf(turns) / 2)
        verdict = next(words for limit, words in VERDICTS.items() if place < limit)
        games = "solo games" if players == 1 else f"{players}-player games"

        someone_wins = 1 - (1 - self.solution.finish_probability) ** players
        last = max(turns + 1, int(lengths.quantile(0.99 * someone_wins)))
        step = math.ceil(last / MOST_BARS)
        edges = np.arange(0, last + step, step)
        return {
            "words": f"{verdict} The winner took {counted(turns, 'turn')}. Of all {games}, "
            f"{_share(quicker)} are quicker and {_share(slower)} take longer.",
            "bars": binned(lengths, edges)[1:-1].tolist(),
            "own": (turns - 1) // step,
            "last": counted(int(edges[-1]), "turn"),
        }


def _share(chance: float) -> str:
    return percent(chance) if chance else "none"
