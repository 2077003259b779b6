"""A model's game on screen. Python owns it: a view only shows it, and asks for choices."""

import math
from collections import deque
from collections.abc import Callable, Iterable
from typing import Any

import numpy as np
from traitlets import Dict

from snl.engine.arguments import Seed, generator, one_of, whole
from snl.modelling.functions import brief, call, called
from snl.modelling.model import Model
from snl.pictures.colours import COLOUR
from snl.pictures.drawing import Drawing, card
from snl.pictures.shapes import printable
from snl.widgets.base import Widget, script, styles
from snl.widgets.game.setups import PLAYERS, checked_players
from snl.widgets.model.review import Ply, Stakes, label, review
from snl.words import counted, listed, percent

RECENT = 4  # moves on show
MOST_UNDOS = 500


class ModelGame(Widget):
    """What `Model.play` returns. Its `.state` is the state on show."""

    _esm = script("model/model_game.js")
    _css = styles("model/model_game.css")

    _view = Dict().tag(sync=True)

    def __init__(
        self, model: Model, show: Callable[[Any], Any] | None, players: Iterable[str], rng: Seed
    ) -> None:
        self._model, self._space, self._rng = model, model.space, generator(rng)
        if not (show is None or callable(show)):
            raise TypeError(f"show must be a function of the state, not {show!r}.")
        self._draw = show or repr
        seats, players = 2 if self._space.game.player else 1, checked_players(players)
        if len(players) != seats and players != PLAYERS:
            raise ValueError(f"This game has {counted(seats, 'seat')}, so not {listed(players)}.")
        self._players = [*map(self._checked, players[:seats])]
        # A game with no end has no worth, and so no best choice.
        self._stakes = Stakes(model) if self._space.game.finished else None
        self._plies: list[Ply] = []
        # How the plies and the seats stood before each thing that a person did, and Undo's words.
        self._past: deque[tuple[list[Ply], list[str], str]] = deque(maxlen=MOST_UNDOS)
        self._step = 0  # counts changes of position. A choice asked for at an earlier one is stale.
        self._picture()  # A fault in `show` is best reported in the cell that has it.
        super().__init__()
        self._moved()

    @property
    def state(self) -> Any:
        """The state of the game on show."""
        return self._space.states[self._number]

    @property
    def _number(self) -> int:
        return self._plies[-1].after if self._plies else 0

    @property
    def _seat(self) -> int | None:
        """Who chooses, unless the game is over."""
        return None if self._space.finished[self._number] else int(self._space.seats[self._number])

    def __repr__(self) -> str:
        name = f" called {printable(self._model.name)}" if self._model.name else ""
        players = listed(self._players)
        return f"<Game of a model{name}, for {players}. Run this cell in Jupyter to play.>"

    # What a view can ask for.

    def _on_choose(self, step: int, choice: int | None = None) -> None:
        """Make a person's choice, or with none the computer's, unless the request is stale."""
        seat, process = self._seat, self._space.process
        if step != self._step or seat is None or (choice is None) == self._is_person(seat):
            return
        action = int(process.first_actions[self._number])
        if choice is not None:
            action += whole(choice, "the choice", 0, len(self._actions()) - 1)
            self._keep("Taken back.")
        elif self._actions()[1:]:
            action = int(self._model.best_actions[self._number])
        possible = process.outcomes_of(action)
        outcome = int(self._rng.choice(possible, p=process.table.chances[possible]))
        after = int(process.table.targets[outcome])
        self._plies.append(Ply(self._number, action, outcome, after, seat))
        self._moved()

    def _on_undo(self) -> None:
        if self._past:
            self._plies, self._players, remark = self._past.pop()
            self._moved(remark)

    def _on_new_game(self) -> None:
        if is_begun := bool(self._plies):
            self._keep("The last game is back.")
        self._plies = []
        self._moved("A new game." + " Undo brings back the last one." * is_begun)

    def _on_hint(self, step: int) -> None:
        if step == self._step and self._can_hint():
            self._hinted = True
            self._show()

    def _on_seat(self, seat: int, kind: str) -> None:
        before = self._players[whole(seat, "seat", 0, len(self._players) - 1)]
        if self._checked(kind) != before:
            self._keep(f"Player {seat + 1} is a {before} again.")
            self._players[seat] = kind
            self._moved()

    # The game.

    def _checked(self, kind: str) -> str:
        one_of(kind, "a player", PLAYERS)
        if kind == "computer":
            _ = self._model.best_actions  # A game with no end may have none, and says so.
        return kind

    def _is_person(self, seat: int | None) -> bool:
        return seat is not None and self._players[seat] == "person"

    def _keep(self, remark: str) -> None:
        self._past.append(([*self._plies], [*self._players], remark))

    def _actions(self) -> range:
        return self._space.process.actions_in(self._number)

    def _can_hint(self) -> bool:
        return bool(self._stakes and self._is_person(self._seat) and len(self._actions()) > 1)

    def _moved(self, remark: str = "") -> None:
        self._step, self._hinted, self._remark = self._step + 1, False, remark
        self._show()

    # What the views are told.

    def _picture(self) -> str | Drawing:
        picture = called("show", self._draw, self.state)
        if not isinstance(picture, str | Drawing):
            gives = f"{call('show', self.state)} gives {brief(picture)}"
            raise TypeError(f"{gives}, and should give text or a picture from snl.draw.")
        return picture

    def _show(self) -> None:
        try:
            picture, problem = self._picture(), ""
        except (ValueError, TypeError) as error:  # The game goes on without it.
            picture, problem = repr(self.state), str(error)
        self._shown = picture
        recent = [*map(self._told, reversed(self._plies[-RECENT:]))]
        seats = range(len(self._players))
        self._view = {
            "step": self._step,
            "name": self._model.name,
            "svg" if isinstance(picture, Drawing) else "text": getattr(picture, "svg", picture),
            "problem": problem,
            "stakes": self._stakes.title if self._stakes else "",
            "seats": [self._describe_seat(seat) for seat in seats],
            "turn": self._seat,
            "choices": self._describe_choices(),
            "told": [self._remark, *recent[: RECENT - 1]] if self._remark else recent,
            "next": self._whats_next(),
            "hint": self._can_hint() and not self._hinted,
            "undo": bool(self._past),
            "reviews": self._reviews(),
        }

    def _reviews(self) -> list[dict[str, Any]]:
        """For each person, once it is over. An infinite mean cannot be split into parts."""
        model, stakes = self._model, self._stakes
        if self._seat is not None or not (stakes and self._plies and model.worth[0] < math.inf):
            return []
        seats = [*filter(self._is_person, range(len(self._players)))] or [0]
        return [{"seat": seat} | review(model, stakes, self._plies, seat) for seat in seats]

    def _describe_seat(self, seat: int) -> dict[str, Any]:
        described: dict[str, Any] = {"kind": self._players[seat], "colour": COLOUR.players[seat]}
        if stakes := self._stakes:
            worth = stakes.seen_by(seat, self._model.worth[self._number])
            more = {"turns": " to go", "score": ", wants it low" * seat}.get(stakes.kind, "")
            finished = stakes.kind == "turns" and self._seat is None
            described["worth"] = "finished" if finished else stakes.amount(worth) + more
            described["share"] = worth if stakes.kind == "chance" else None
        return described

    def _describe_choices(self) -> list[dict[str, Any]]:
        if (seat := self._seat) is None:
            return []
        choices = {a: {"label": label(self._space.choices[a])} for a in self._actions()}
        if self._hinted and (stakes := self._stakes):
            for action, worth in self._model.worth_of_actions(self._number).items():
                choices[action]["worth"] = stakes.amount(stakes.seen_by(seat, worth))
            choices[int(self._model.best_actions[self._number])]["best"] = "best"
        return [*choices.values()]

    def _told(self, ply: Ply) -> str:
        """A move in words, with how likely its outcome was."""
        space, process = self._space, self._space.process
        own = process.outcomes_of(ply.action)
        chance = np.sum(process.table.chances[own], where=process.table.targets[own] == ply.after)
        choice = space.choices[ply.action]
        did = "moved" if choice is None else f"played “{label(choice)}”"
        odds = f" (chance {percent(chance)})" if chance < 1 - 1e-9 else ""
        change = _change(space.states[ply.state], space.states[ply.after])
        return f"Player {ply.seat + 1} {did}: {change}{odds}."

    def _whats_next(self) -> str:
        if self._hinted:
            best = self._space.choices[self._model.best_actions[self._number]]
            return f"The best choice is “{label(best)}”."
        if self._seat is not None:
            return f"Player {self._seat + 1} to {'choose' if self._actions()[1:] else 'move'}."
        assert self._stakes
        score = self._space.scores[self._number]
        if self._stakes.kind == "turns":
            turns = sum(self._space.counts[ply.outcome] for ply in self._plies)
            return f"Finished in {counted(turns, 'turn')}."
        if self._stakes.kind == "score":
            return f"The score is {score:,.12g}."
        if len(self._players) == 1:
            return "You win!" if score else "You lose."
        return f"Player {1 if score else 2} wins!"

    def _still(self) -> Drawing:
        shown = self._shown
        return shown if isinstance(shown, Drawing) else card(self._model.name or "A game", shown)


def _change(before: Any, after: Any) -> str:
    """From one state to the next, by the names of their parts if they have names."""
    if before == after:
        return "nothing changed"
    if hasattr(before, "_fields") and type(before) is type(after):
        parts = zip(before._fields, before, after, strict=True)
        changes = {name: f"{name} {brief(a)} → {brief(b)}" for name, a, b in parts if a != b}
        changes.pop("seat", None)  # Whose turn it is gets a sentence of its own.
        return ", ".join(changes.values()) or "the turn passed"
    return f"{brief(before)} → {brief(after)}"
