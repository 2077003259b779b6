"""A game in words, for whoever cannot see the board or missed the move."""

from snl.engine.game import Game
from snl.engine.moves import Move
from snl.engine.rules import Rules
from snl.widgets.game.match import Match
from snl.words import counted, listed

MOST_JUMPS_TOLD = 4
SPECIAL = {"miss_turn": ", a miss-a-turn square", "roll_again": ", a roll-again square"}
KEPT = "The last game is kept: Undo brings it back."
STUCK = "Nobody can win now: no token has a way left to the last square."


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


def taken_back(move: Move, no_record: str) -> str:
    """What Undo did, and what it cost."""
    cost = " This game can set no record." if no_record else ""
    return f"Player {move.player + 1}’s {move.face} is taken back.{cost}"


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
