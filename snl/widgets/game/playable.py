"""The playable board. Python owns the game: a view only shows it, and asks for rolls."""

from collections import deque
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from os import PathLike
from typing import Any

from traitlets import Dict

from snl.engine.arguments import Seed, generator, one_of, whole
from snl.engine.board import Board, headline
from snl.engine.game import Game
from snl.engine.layouts import BOARDS, as_board
from snl.engine.moves import Move, checked_face
from snl.engine.rules import Rules
from snl.files.records import Records
from snl.pictures.drawing import Drawing, draw
from snl.pictures.grid import Grid
from snl.widgets.base import Widget, script
from snl.widgets.game import commentary, scenery
from snl.widgets.game.commentary import Odds
from snl.widgets.game.match import Match
from snl.widgets.game.portable import save_page
from snl.widgets.game.setups import CUSTOM, MAX_SEATS, PLAYERS, Setup, read_address, read_pasted
from snl.words import counted, listed

MOST_EARLIER_GAMES = 50  # that Undo can bring back


def play(
    board: Board | str = "hillside",
    rules: Rules | None = None,
    *,
    players: Iterable[str] = PLAYERS,
    rng: Seed = None,
) -> "Playable":
    """A game to play in a notebook. Its `.game` is the `Game` on show.

    board    a board, or a set-up copied from a game's "Share this set-up"
    players  one to four, each "person" or "computer"
    rng      a seed, to have the same rolls every time

    >>> table = play("classic", players=["person", "person"])
    >>> table.game.roll(4).end
    14
    >>> play("?board=classic&players=computer&finish=exact").game.rules
    Rules(finish='exact')
    """
    if not (isinstance(board, str) and "=" in board):
        return Playable(Setup(as_board(board), rules, players), rng=rng)  # type: ignore[arg-type]
    if rules is not None or players is not PLAYERS:
        raise ValueError("A copied set-up has its own rules and players. Leave those two out.")
    return Playable(*read_address(board), rng=rng)


class Playable(Widget):
    """What `play` returns."""

    _esm = script("game/playable.js")
    _css = scenery.STYLES

    _table = Dict().tag(sync=True)  # what changes with the board or the rules
    _state = Dict().tag(sync=True)  # what changes with a roll

    def __init__(self, setup: Setup, notices: Iterable[str] = (), *, rng: Seed = None) -> None:
        self._rng = None if rng is None else generator(rng)
        super().__init__()
        self._records = Records()
        self._step = 0  # counts changes of position. A roll asked for at an earlier one is stale.
        self._earlier: deque[Match] = deque(maxlen=MOST_EARLIER_GAMES)
        # The controls cannot make these, so they go on offering them once another is chosen.
        self._custom: Board | None = None
        self._exact_finish = "exact"
        self._game = Match(setup, self._rng)
        self._switch_to(self._game, notices)

    @property
    def game(self) -> Game:
        """The game on show. Each new game is a new object."""
        return self._game

    @property
    def _setup(self) -> Setup:
        return self._game.setup

    def move_to(self, board: Board) -> None:
        """Start a game on this board and its rules, unless the one on show is on it."""
        setup = replace(self._setup, board=board, rules=board.rules)
        if setup.address() != self._setup.address():
            self._start(setup)

    def save(self, path: str | PathLike[str]) -> None:
        """Write this set-up as one web page, which needs no Python and fetches nothing."""
        save_page(self._setup, path)

    def _still(self) -> Drawing | None:
        return draw(self._setup.board)

    def __repr__(self) -> str:
        board, players = headline(self._setup.board), listed(self._setup.players)
        return f"<A game on {board}, for {players}. Run this cell in Jupyter to play.>"

    # What a view can ask for.

    def _on_roll(self, step: int, by: str) -> None:
        """Roll, unless the request is stale: a second view's, or one of many fast clicks."""
        game = self._game
        if step == self._step and by == self._next_roller():
            self._moved(game.play(game.entered.pop(0) if by == "real-die" else None))

    def _on_enter(self, face: str, step: int | None) -> None:
        """Queue a real die's face. A view at rest gives its `step`, and the face need not wait."""
        self._game.entered.append(checked_face(self._game.rules, int(face)))
        if step == self._step and self._next_roller() == "real-die":
            self._on_roll(step, "real-die")
        else:
            self._show()

    def _on_undo(self) -> None:
        """Take back the last thing that a person did, as `_undo_words` foretells."""
        game = self._game
        if game.entered:
            game.entered.pop()
            self._show()
        elif game.last_reseated() is not None:
            game.reseat(seat := game.handed_over.pop()[0])
            self._moved(remark=f"Player {seat + 1} is a {self._setup.players[seat]} again.")
        elif game.last_persons_move():
            move = game.take_back()
            cost = " This game can set no record." if game.no_record else ""
            self._moved(remark=f"Player {move.player + 1}’s {move.face} is taken back.{cost}")
        elif self._earlier:
            self._switch_to(self._earlier.pop(), remark="The last game is back.")

    def _on_new_game(self) -> None:
        self._start(self._setup)

    def _on_board(self, key: str) -> None:
        board = self._custom if key == CUSTOM and self._custom else as_board(key)
        self._start(replace(self._setup, board=board))

    def _on_exact(self, on: bool) -> None:
        rules = replace(self._setup.rules, finish=self._exact_finish if on else "overshoot")
        self._start(replace(self._setup, rules=rules))

    def _on_count(self, count: int) -> None:
        count = whole(count, "the number of players", 1, MAX_SEATS)
        players = (self._setup.players + ("computer",) * count)[:count]
        self._start(replace(self._setup, players=players))

    def _on_seat(self, seat: int, kind: str) -> None:
        one_of(kind, "a player", PLAYERS)
        if kind != self._setup.players[whole(seat, "seat", 0, len(self._setup.players) - 1)]:
            self._game.handed_over.append([seat, len(self._game.history)])
            self._game.reseat(seat)
        self._show()

    def _on_switch(self, name: str, on: bool) -> None:
        switches = self._setup.switches | {name} if on else self._setup.switches - {name}
        self._game.setup = replace(self._setup, switches=switches)
        if name == "chances":
            self._work_out()
        self._show(table=name == "shading")

    def _on_open(self, address: str) -> None:
        self._start(*read_pasted(address))

    # The game.

    def _next_roller(self) -> str | None:
        """Where the next face comes from: "person", "computer" or "real-die"."""
        game = self._game
        if game.winner is not None:
            return None
        kind = self._setup.players[game.player]
        return "real-die" if kind == "person" and game.entered else kind

    def _undo_words(self) -> str | None:
        game = self._game
        if game.entered:
            return f"Take back the {game.entered[-1]}"
        if (seat := game.last_reseated()) is not None:
            kind = "computer" if game.is_person(seat) else "person"
            return f"Make Player {seat + 1} a {kind} again"
        if move := game.last_persons_move():
            return f"Take back Player {move.player + 1}’s {move.face}"
        return "Bring back the last game" if self._earlier else None

    def _start(self, setup: Setup, notices: Iterable[str] = ()) -> None:
        old, new = self._game, Match(setup, self._rng)
        if old.history or old.setup.address() != setup.address():
            self._earlier.append(old)
        cut_short = (old.last_persons_move() or old.handed_over) and old.winner is None
        self._switch_to(new, notices, commentary.KEPT if cut_short else "")

    def _switch_to(self, game: Match, notices: Iterable[str] = (), remark: str = "") -> None:
        self._game.on_change = None
        self._game, game.on_change = game, self._moved
        if game.setup.board_key == CUSTOM:
            self._custom = game.board
        if game.rules.finish != "overshoot":
            self._exact_finish = game.rules.finish
        self._grid = Grid(game.board)
        self._odds = Odds(game)
        self._notices = [*notices]
        self._records.notices.clear()
        self._record = self._records.best(game.board, game.rules)
        self._moved(remark=remark, table=True)

    def _moved(self, move: Move | None = None, *, remark: str = "", table: bool = False) -> None:
        """Show a new position. Views animate a `move`, and say a `remark` in place of the last."""
        game = self._game
        self._step += 1
        self._remark = remark
        self._route = move and scenery.route(self._grid, move, game.thrown[-1])
        # The rest can be done while the token is on its way. But chances go with their position.
        if move and "chances" not in self._setup.switches:
            self._show()
        if move and move.won and game.is_person(move.player) and not game.no_record:
            game.submitted = commentary.rolls_of(game, move.player)
            game.beaten = self._records.submit(game.board, game.rules, game.submitted)
            self._record = min(game.submitted, game.beaten or game.submitted)
        elif game.submitted and game.winner is None:
            self._records.submit(game.board, game.rules, game.submitted, stands=False)
            self._record, game.submitted = self._records.best(game.board, game.rules), None
        self._work_out()
        self._show(table)

    def _work_out(self) -> None:
        """Ask the solver. Where it refuses, the game goes on without it."""
        self._found: dict[str, Any] = {}
        with suppress(ValueError):
            self._found["trapped"] = self._odds.trapped()
        if "chances" in self._setup.switches:
            try:
                self._found["chances"] = self._odds.chances()
            except ValueError as refusal:
                self._switch_off("chances", refusal)
        if self._game.winner is not None:
            with suppress(ValueError):
                self._found["luck"] = self._odds.luck()

    def _switch_off(self, name: str, refusal: ValueError) -> None:
        self._game.setup = replace(self._setup, switches=self._setup.switches - {name})
        self._notices.append(f"The {name} cannot be shown for this game. {refusal}")

    # What the views are told.

    def _show(self, table: bool = False) -> None:
        with self.hold_sync():
            if table:
                self._table = self._describe_table()
            self._state = self._describe_state()

    def _describe_table(self) -> dict[str, Any]:
        board, rules, heat = self._setup.board, self._setup.rules, None
        if "shading" in self._setup.switches:
            try:
                heat = self._odds.solution.chain.turns_after_landing()
            except ValueError as refusal:
                self._switch_off("shading", refusal)
        boards = {key: built_in.name for key, built_in in BOARDS.items()}
        if self._custom:
            boards[CUSTOM] = self._custom.name or "Your board"
        is_bounce = self._exact_finish == "bounce"
        choices = {"boards": [*boards.items()], "board": self._setup.board_key, "bounce": is_bounce}
        return scenery.of_board(board, heat) | scenery.of_rules(rules) | choices

    def _describe_state(self) -> dict[str, Any]:
        game, setup = self._game, self._setup
        trapped = self._found.get("trapped", [False] * len(game.squares))
        stuck = all(trapped)
        told = [commentary.told(move, game.board.size, game.rules) for move in game.history[-2:]]
        return {
            "step": self._step,
            "players": [
                {"kind": kind, "where": commentary.whereabouts(square) + ", trapped" * caught}
                for kind, square, caught in zip(setup.players, game.squares, trapped, strict=True)
            ],
            "waiting": sorted(game.waiting),
            "places": scenery.tokens(self._grid, game.squares),
            "turn": game.player if game.winner is None and not stuck else None,
            "roller": None if stuck else self._next_roller(),
            "entered": [str(face) for face in game.entered],
            "winner": game.winner,
            "move": self._route,
            "face": str(game.history[-1].face) if game.history else None,
            "told": [*filter(None, [self._remark, *reversed(told)])],
            "undo": self._undo_words(),
            "next": commentary.STUCK if stuck else commentary.whats_next(game),
            "record": counted(self._record, "roll") if self._record else None,
            "news": commentary.record_news(game),
            "chances": self._found.get("chances"),
            "luck": self._found.get("luck"),
            "switches": sorted(setup.switches),
            "address": setup.address(),
            "notices": [*self._notices, *self._records.notices],
        }
