"""A game as it is played on screen: with its set-up, and with how each roll came about."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any, Self

from snl.engine.arguments import Seed
from snl.engine.game import Game
from snl.engine.moves import Move
from snl.widgets.game.setups import Setup, read_address

ROLLED_AGAIN = "a random roll was taken back"
_REMEMBERED = ("postponed", "entered", "handed_over", "no_record", "beaten", "submitted")


class Match(Game):
    """A `Game` that knows whether its win may set a record.

    A cell calls `roll` and `undo`, which tell `on_change`. The controls call `play`,
    `take_back` and `reseat`.
    """

    on_change: Callable[[Move | None], None] | None = None  # with the move, if one was made

    def __init__(self, setup: Setup, rng: Seed = None) -> None:
        super().__init__(setup.board, setup.rules, players=len(setup.players), rng=rng)
        self.setup = setup
        self.thrown: list[bool] = []  # for each roll, whether chance chose its face
        self.postponed: list[int] = []  # faces that computers must roll again, the next one last
        self.entered: list[int] = []  # a real die's faces that wait for people's turns
        self.handed_over: list[list[int]] = []  # each seat that changed hands, and at which roll
        self.no_record = ""  # why this game can set none
        self.beaten: int | None = None  # the record that stood before this game's win
        self.submitted: int | None = None  # the winner's rolls, if the records have them

    def roll(self, face: int | None = None) -> Move:
        move = self._roll(face, thrown=face is None)
        if face is not None:
            self.no_record = "a cell chose a face"
        if self.on_change:
            self.on_change(move)
        return move

    def undo(self) -> Move:
        move = self._undo()
        self.entered.clear()  # They were for another position.
        if self.on_change:
            self.on_change(None)
        return move

    def play(self, face: int | None = None) -> Move:
        """Roll at a view's request. `face` is a real die's."""
        if self.postponed and not self.is_person(self.player):
            return self._roll(self.postponed.pop(), thrown=True)
        return self._roll(face, thrown=face is None)

    def take_back(self) -> Move:
        """Undo a person's last roll, and the computers' since. They will roll the same again."""
        while not self.is_person(self.history[-1].player):
            self.thrown.pop()
            self.postponed.append(super().undo().face)
        return self._undo()

    def reseat(self, seat: int) -> None:
        """Give a person's seat to a computer, or the reverse."""
        players = [*self.setup.players]
        players[seat] = "computer" if self.is_person(seat) else "person"
        self.setup = replace(self.setup, players=tuple(players))
        if self.postponed:  # Those faces would no longer go to the seats that rolled them.
            self.no_record, self.postponed = ROLLED_AGAIN, []

    def last_reseated(self) -> int | None:
        """The seat that last changed hands, if no person has rolled since."""
        if not self.handed_over:
            return None
        seat, rolls = self.handed_over[-1]
        return None if any(self.is_person(move.player) for move in self.history[rolls:]) else seat

    def is_person(self, seat: int) -> bool:
        """Whether a person plays that seat now."""
        return self.setup.players[seat] == "person"

    def last_persons_move(self) -> Move | None:
        """What `take_back` would undo."""
        return next((move for move in reversed(self.history) if self.is_person(move.player)), None)

    def remembered(self) -> dict[str, Any]:
        """All that `recalled` needs, as JSON can hold it."""
        rolls = [(move.face, t) for move, t in zip(self.history, self.thrown, strict=True)]
        kept = {name: getattr(self, name) for name in _REMEMBERED}
        return {"address": self.setup.address(), "rolls": rolls, **kept}

    @classmethod
    def recalled(cls, memory: dict[str, Any]) -> Self:
        """The game that was `remembered`, played again. What an older version left out is empty."""
        match = cls(read_address(memory["address"])[0])
        for face, thrown in memory["rolls"]:
            match._roll(face, thrown=thrown)
        vars(match).update({name: memory[name] for name in _REMEMBERED if name in memory})
        return match

    def _roll(self, face: int | None, *, thrown: bool) -> Move:
        ends = (move.end for move in reversed(self.history) if move.player == self.player)
        if self.squares[self.player] != next(ends, self.rules.start):
            self.no_record = "a cell moved a token"
        move = super().roll(face)
        self.thrown.append(thrown)
        if move.won:
            self.entered.clear()
        return move

    def _undo(self) -> Move:
        move = super().undo()
        if self.thrown.pop():
            self.no_record = ROLLED_AGAIN
        return move

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"on_change": None}  # A copy is on nobody's screen.
