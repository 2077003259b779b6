"""Taking back a roll or a new game, what that does to records, and what a tab remembers."""

import json
from pathlib import Path

import pytest
from asking import ask, roll

import snl
from snl import Board, Die, Rules
from snl.files.records import Records, records_path
from snl.widgets.game.page import PageGame
from snl.widgets.game.playable import MOST_EARLIER_GAMES

SHORT, COIN = Board({}, size=4), Rules(die=Die.fair(2))
SOLO = "?board=custom&size=4&die=2&players=person"


def record():
    return Records().best(SHORT, COIN)


def position(widget):
    return {key: widget._state[key] for key in ("players", "places", "turn", "chances", "face")}


def test_each_undo_brings_back_the_position_before_a_roll():
    widget = snl.play(
        "?board=classic&players=person,person&again_on=6&third_in_a_row=undo&switches=chances"
    )
    seen = []
    for face in (4, 6, 6, 6, 2, 1):
        seen.append(position(widget))
        roll(widget, face)
    for before in reversed(seen):
        ask(widget, "undo")
        assert (position(widget), widget._state["move"]) == (before, None)
    assert widget._state["told"] == ["Player 1’s 4 is taken back."]
    assert widget._state["undo"] is None
    ask(widget, "undo")
    assert position(widget) == seen[0]


def test_mending_a_real_dies_face_costs_nothing_and_a_win_takes_its_record_back():
    Records().submit(SHORT, COIN, 4)
    widget = snl.play(SOLO)
    roll(widget, 2, 2)
    assert record() == 2
    ask(widget, "undo")
    assert record() == 4
    shown = [widget._state[key] for key in ("record", "news", "luck", "winner")]
    assert shown == ["4 rolls", "", None, None]
    roll(widget, 1, 1)
    assert (record(), widget._state["news"]) == (3, "A new record! The old one was 4 rolls.")
    widget.game.undo()
    assert (record(), widget._state["winner"]) == (4, None)


@pytest.mark.parametrize(
    ("meddle", "why"),
    [
        (lambda w: (roll(w), ask(w, "undo")), "a random roll was taken back"),
        (lambda w: (w.game.roll(), w.game.undo()), "a random roll was taken back"),
        (lambda w: w.game.roll(1), "a cell chose a face"),
        (lambda w: setattr(w.game, "squares", (1,)), "a cell moved a token"),
    ],
)
def test_a_game_that_was_helped_sets_no_record_but_the_next_one_does(meddle, why):
    widget = snl.play(SOLO)
    meddle(widget)
    roll(widget, 2, 2)
    assert (record(), widget._state["news"]) == (None, f"This game sets no record: {why}.")
    ask(widget, "new_game")
    while widget.game.winner is None:
        widget.game.roll()
    assert record() == len(widget.game.history)


def test_computers_rolls_go_back_with_a_persons_and_come_again_unchanged():
    board, rules = Board({}, size=200), Rules(die=Die.fair(100))
    widget = snl.play(board, rules, players=["person", "computer", "computer"], rng=1)
    roll(widget, 1, None, None)
    theirs = widget.game.squares[1:]
    ask(widget, "undo")
    assert widget.game.history == []
    roll(widget, 100, None, None)
    assert widget.game.squares == (100, *theirs)
    roll(widget, 100)
    assert Records().best(board, rules) == 2


@pytest.mark.parametrize(
    ("action", "details"),
    [
        ("board", {"key": "empty"}),
        ("exact", {"on": True}),
        ("count", {"count": 4}),
        ("new_game", {}),
        ("open", {"address": "?board=empty&players=computer"}),
    ],
)
def test_undo_brings_back_a_game_that_the_set_up_replaced(action, details):
    widget = snl.play("?board=classic&players=computer,person&switches=chances")
    roll(widget, None, 5)
    game, table, before = widget.game, widget._table, position(widget)
    ask(widget, action, **details)
    assert "Undo brings it back" in widget._state["told"][0]
    roll(widget)  # The computer is quicker than the hand.
    ask(widget, "undo")
    assert (widget.game, widget._table, position(widget)) == (game, table, before)
    game.roll()
    assert widget._state["turn"] == 1


def test_a_win_that_is_taken_back_leaves_the_record_to_one_in_another_tab():
    one, other = snl.play(SOLO), snl.play(SOLO)
    roll(one, 2, 2)
    roll(other, 1, 1, 2)
    ask(one, "undo")
    assert (record(), one._state["record"]) == (3, "3 rolls")


def test_undo_gives_back_a_seat_before_it_gives_up_a_game():
    widget = snl.play("classic")
    ask(widget, "board", key="empty")
    roll(widget, 4, None)
    game = widget.game
    ask(widget, "seat", seat=0, kind="computer")
    roll(widget)
    squares = game.squares
    assert widget._state["undo"] == "Make Player 1 a person again"
    ask(widget, "undo")
    assert (widget.game, game.squares, game.is_person(0)) == (game, squares, True)
    ask(widget, "undo")
    assert game.squares[0] == 4


def test_a_seat_stays_the_computers_while_there_are_later_rolls_to_undo():
    widget = snl.play("empty", players=["person", "person"])
    ask(widget, "seat", seat=1, kind="computer")
    roll(widget, 4, None)
    ask(widget, "undo")
    assert (widget.game.squares, widget.game.is_person(1)) == ((0, 0), False)


@pytest.mark.parametrize("first", ["person", "computer"])
def test_no_change_of_seat_takes_back_a_random_roll_for_nothing(first):
    widget = snl.play(SHORT, COIN, players=["person", first])
    roll(widget, 1, None)
    ask(widget, "seat", seat=1, kind="computer")
    while widget.game.history:
        ask(widget, "undo")
    ask(widget, "seat", seat=1, kind="person")
    roll(widget, 1, 2, 1, 2)
    assert (widget.game.winner, record()) == (1, None)


class Tab:
    """Holds a page's memory, as its browser would."""

    def __init__(self, query):
        self.query, self.memory = query, None

    def load(self):
        return PageGame(self.query, "?board=classic", self.memory, self.hear)

    def hear(self, message):
        message = json.loads(message)
        self.state, self.memory = message["traits"]["_state"], message["memory"]
        self.table = message["traits"].get("_table") or self.table
        self.query = self.state["address"]


def test_a_reload_keeps_the_game_and_its_claim_to_the_record():
    tab = Tab(SOLO)
    roll(tab.load(), 2, 2)
    game = tab.load()
    assert (tab.state["winner"], tab.state["news"]) == (0, "That is the first record here.")
    ask(game, "undo")
    assert record() is None
    roll(game)
    ask(tab.load(), "undo")
    roll(tab.load(), 2)
    assert (tab.state["winner"], record()) == (0, None)


def test_faces_wait_in_order_through_a_reload_and_are_undone_first():
    tab = Tab("?board=empty&players=person,person")
    game = tab.load()
    for face in "3356":
        ask(game, "enter", face=face, step=None)
    ask(game, "roll", step=tab.state["step"], by="person")  # The queue comes first.
    ask(game := tab.load(), "undo")
    assert (tab.state["entered"], game.game.history) == (["3", "3", "5"], [])
    for _ in range(4):
        ask(game, "roll", step=tab.state["step"], by="real-die")
    assert game.game.squares == (3 + 5, 3)


def test_the_memory_and_the_records_of_version_1_1_0_open_whole():
    # Its games: a win in 3 rolls, one on Classic with a roll taken back, and a win in 2.
    stored = json.loads((Path(__file__).parents[1] / "data" / "tab-1.1.0.json").read_bytes())
    records_path().parent.mkdir()
    records_path().write_text(stored["records"])
    tab = Tab(SOLO)
    tab.memory = stored["memory"]
    tab.load()
    game = tab.load()
    assert (tab.state["news"], record()) == ("A new record! The old one was 3 rolls.", 2)
    for _ in range(3):
        ask(game, "undo")
    assert (record(), game.game.squares) == (3, (14, 5))
    roll(game, 1, None)
    assert game.game.history[-1].face == 4
    for _ in range(4):
        ask(game, "undo")
    assert (record(), game.game.squares) == (None, (2,))


def test_a_reload_keeps_earlier_games_and_what_the_controls_cannot_make():
    tab = Tab("?board=custom&name=Ours&size=30&jumps=3-22&finish=bounce&players=person")
    game = tab.load()
    roll(game, 3)
    ask(game, "board", key="classic")
    ask(game, "exact", on=False)
    ask(game := tab.load(), "undo")
    ask(game, "undo")
    assert game.game.squares == (22,)

    ask(game, "open", address="?board=empty&players=person")
    for _ in range(MOST_EARLIER_GAMES):
        roll(game, 1)
        ask(game, "new_game")
    ask(game := tab.load(), "board", key="custom")
    ask(game, "exact", on=True)
    assert (game.game.board.name, game.game.rules.finish) == ("Ours", "bounce")


@pytest.mark.parametrize("memory", ["{", "[]", '{"version": 3}', '{"version": 1, "games": []}'])
def test_a_memory_that_cannot_be_read_gives_a_notice_and_a_new_game(memory):
    tab = Tab(SOLO)
    tab.memory = memory
    assert tab.load().game.board == SHORT
    assert "could not be read" in tab.state["notices"][0]


def test_undo_after_a_change_from_computer_to_person_takes_back_only_that():
    widget = snl.play("classic", players=["person", "computer"])
    roll(widget, None, None)
    ask(widget, "seat", seat=1, kind="person")
    ask(widget, "undo")
    assert [player["kind"] for player in widget._state["players"]] == ["person", "computer"]
    assert (len(widget.game.history), widget.game.no_record) == (2, "")


def test_the_bare_address_of_another_game_keeps_the_tabs_game_for_undo():
    posts = []
    roll(PageGame(SOLO, "", None, posts.append), 1)
    page = PageGame("", "?board=classic", json.loads(posts[-1])["memory"], posts.append)
    assert page.game.board == snl.BOARDS["classic"]
    ask(page, "undo")
    assert page.game.squares == (1,)
