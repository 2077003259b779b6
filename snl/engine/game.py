"""A game in progress: whose turn it is, and where the tokens are."""

import secrets
from typing import Any

from snl.engine.arguments import Seed, generator, whole
from snl.engine.board import Board
from snl.engine.layouts import as_board
from snl.engine.moves import Move, checked_face, referee_for
from snl.engine.rules import Rules, rules_for
from snl.engine.step import State, between_turns
from snl.limits import MAX_PLAYERS

_SYSTEM_RANDOM = secrets.SystemRandom()


class Game:
    """Tokens take turns until one reaches the last square. Players count from 0.

    With no `rng` the die is the operating system's secure generator. With a seed, games repeat.

    >>> game = Game("classic", players=2)
    >>> game.roll(4).end, game.roll(2).end
    (14, 2)
    >>> game
    <Game: squares (14, 2), player 0 to roll>
    """

    def __init__(
        self,
        board: Board | str = "hillside",
        rules: Rules | None = None,
        *,
        players: int = 2,
        rng: Seed = None,
    ) -> None:
        self.board = as_board(board)
        self.rules = rules_for(self.board, rules)
        self.squares = (self.rules.start,) * whole(players, "players", 1, MAX_PLAYERS)
        self.player = 0
        self.winner: int | None = None
        self.history: list[Move] = []
        self.streak = 0  # repeating faces in a row, in this turn
        self.began = self.rules.start  # the square on which this turn began
        self.waiting: frozenset[int] = frozenset()  # the seats that will miss their next turn
        self._rng = None if rng is None else generator(rng)
        self._refereed: tuple[Board, Rules] | None = None
        self._before: list[tuple[Any, ...]] = []  # how things stood before each roll

    def roll(self, face: int | None = None) -> Move:
        """Roll for the player whose turn it is. Give `face` to script a game or use a real die."""
        if self.winner is not None:
            raise ValueError("This game is over: it has a winner. Start a new Game.")
        if face is None:
            face = self.rules.die.face((self._rng or _SYSTEM_RANDOM).random())
        else:
            face = checked_face(self.rules, face)
        if self._refereed != (self.board, self.rules):  # They may be changed by hand.
            self._refereed = self.board, rules_for(self.board, self.rules)
            self._referee = referee_for(*self._refereed)
        seat = self.player
        move, state = self._referee.play(state_of(self, seat), face, seat)
        self.history.append(move)
        self._before.append((self.squares, seat, self.streak, self.began, self.waiting))

        self.squares = (*self.squares[:seat], move.end, *self.squares[seat + 1 :])
        if move.won:
            self.winner = seat
        elif state.began is not None:
            self.streak, self.began = state.streak, state.began
        else:
            self._pass_the_die(state)
        return move

    def _pass_the_die(self, state: State) -> None:
        """End a turn that left its token in `state`. A missed turn has no roll, so it goes by."""
        if state.waits:
            self.waiting |= {self.player}
        seat = (self.player + 1) % len(self.squares)
        while seat in self.waiting:
            self.waiting -= {seat}
            seat = (seat + 1) % len(self.squares)
        self.player, self.streak, self.began = seat, 0, self.squares[seat]

    def undo(self) -> Move:
        """Take back the last roll, and give it. The die is not wound back: it is rolled afresh."""
        if not (self.history and self._before):
            raise ValueError("Nobody has rolled yet, so there is no roll to take back.")
        self.squares, self.player, self.streak, self.began, self.waiting = self._before.pop()
        self.winner = None
        return self.history.pop()

    def __repr__(self) -> str:
        state = "to roll" if self.winner is None else "won"
        return f"<Game: squares {self.squares}, player {self.player} {state}>"


def state_of(game: Game, seat: int) -> State:
    """The state of one seat's token."""
    square = game.squares[seat]
    if seat == game.player and (game.streak or (game.history and game.history[-1].again)):
        return State(square, game.streak, game.began)
    return State(square, waits=1) if seat in game.waiting else between_turns(square)


def turns_taken(game: Game, seat: int) -> int:
    """How many turns a seat has completed, missed ones included."""
    own = [move for move in game.history if move.player == seat and not move.again]
    missed = sum(move.special == "miss_turn" for move in own) - (seat in game.waiting)
    return len(own) + missed
