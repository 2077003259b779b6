"""The editor's Python side, driven by the requests that its views send."""

import base64
import math

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import snl
from snl import Board, Die, Rules

SMALL = Board({2: 7, 8: 4}, size=12, name="Small")


class Session:
    def __init__(self, board=SMALL, rules=None):
        self.explorer = snl.explore(board, rules)

    @property
    def state(self):
        return self.explorer._editor._state

    def ask(self, action, **details):
        return self.explorer._editor._answer(action, **details)

    def do(self, action, **details):
        assert self.ask(action, **details) == ""
        return self.explorer.board


def by_hand(jumps, size, turns=3000):
    """The chance of finishing on each turn, under plain rules, by moving chances along."""
    where, chances = {0: 1.0}, []
    for _ in range(turns):
        after = dict.fromkeys(range(size + 1), 0.0)
        for square, chance in where.items():
            for landed in range(square + 1, square + 7):
                after[jumps.get(landed, min(landed, size))] += chance / 6
        chances.append(after.pop(size))
        where = after
    return np.array(chances)


def mean_by_hand(jumps, size):
    return by_hand(jumps, size, 400) @ np.arange(1, 401)


def test_it_opens_on_hillside_and_saves_as_text_and_a_picture():
    explorer = snl.explore()
    assert (explorer.board, explorer.rules) == (snl.BOARDS["hillside"], Rules())
    first, second = explorer._repr_mimebundle_(), snl.explore()._repr_mimebundle_()
    assert first["text/plain"] == second["text/plain"] == repr(explorer)
    assert "Hillside: 100 squares, 8 ladders and 8 snakes" in repr(explorer)
    assert base64.b64decode(first["image/png"]).startswith(b"\x89PNG")
    assert "application/vnd.jupyter.widget-view+json" in first


def test_bad_arguments_are_refused():
    with pytest.raises(ValueError, match="No built-in board"):
        snl.explore("attic")
    with pytest.raises(TypeError, match="rules must be Rules"):
        snl.explore("classic", "exact")


def test_add_move_remove_undo_and_redo():
    session = Session()
    assert session.do("add", start=3, end="11").jumps == {2: 7, 3: 11, 8: 4}
    assert session.do("move", jump=3, start=9, end=1).jumps == {2: 7, 8: 4, 9: 1}
    assert session.do("remove", jump=2).jumps == {8: 4, 9: 1}
    assert session.do("clear").jumps == {}
    assert session.do("undo").jumps == {8: 4, 9: 1}
    assert session.do("undo").jumps == {2: 7, 8: 4, 9: 1}
    assert session.state["news"] == "Undone: Removed the ladder from 2 to 7."
    assert session.do("redo").jumps == {8: 4, 9: 1}
    session.do("name", text="Renamed")
    assert session.ask("redo") == "There is nothing to redo."
    assert session.do("undo").name == "Small"


def test_the_figures_follow_an_edit():
    session = Session()
    jumps = dict(session.do("add", start=11, end=1).jumps)
    now, before = mean_by_hand(jumps, 12), mean_by_hand(dict(SMALL.jumps), 12)
    summary, chart = session.state["summary"], session.state["chart"]
    assert summary["mean"] == f"{now:.2f}"
    assert summary["change"] == f"{now - before:.2f} longer than the starting {before:.2f}"
    assert chart["now"]["bars"] == pytest.approx(by_hand(jumps, 12, chart["last"]))
    assert chart["start"]["bars"] == pytest.approx(by_hand(SMALL.jumps, 12, chart["last"]))
    for (start, _), worth in zip(session.state["jumps"], session.state["worths"], strict=True):
        effect = now - mean_by_hand({a: b for a, b in jumps.items() if a != start}, 12)
        assert worth["short"] == f"{effect:+.2f}".replace("-", "−")
    left = snl.solve(Board(jumps, size=12)).remaining()
    assert session.state["picture"] == (
        snl.draw(session.explorer.board, heat=left, label="Expected turns left").svg
    )
    session.do("compare")
    assert session.state["summary"]["change"] == "The same as the starting board"


def test_a_long_game_is_charted_in_wider_bars():
    jumps = dict.fromkeys(range(7, 12), 1) | dict.fromkeys(range(14, 19), 1)
    chart = Session(Board(jumps, size=20)).state["chart"]
    expected = by_hand(jumps, 20, chart["last"]).reshape(-1, chart["width"]).sum(axis=1)
    assert chart["width"] > 1
    assert chart["now"]["bars"] == pytest.approx(expected)


@pytest.mark.parametrize(
    ("action", "details", "cause"),
    [
        ("add", {"start": 2, "end": 9}, "already starts a ladder to 7"),
        ("add", {"start": 12, "end": 3}, "last square"),
        ("add", {"start": 5, "end": 5}, "onto itself"),
        ("add", {"start": "5", "end": "13"}, "the end must be from 1 to 12"),
        ("add", {"start": "five", "end": "6"}, "whole number"),
        ("add", {"start": 7, "end": 2}, "loop"),
        ("move", {"jump": 2, "start": 8, "end": 11}, "already starts a snake to 4"),
        ("remove", {"jump": 3}, "No ladder or snake starts on square 3"),
        ("size", {"text": "8"}, "no room for 8→4"),
        ("size", {"text": "10001"}, "10,000"),
        ("columns", {"text": ""}, "whole number"),
        ("name", {"text": "\ud800"}, "not text"),
        ("rule", {"name": "start", "text": "12"}, "below the last square"),
        ("rule", {"name": "again_on", "text": "7"}, "never shows"),
        ("rule", {"name": "die", "text": "999d999"}, "number of dice"),
        ("rule", {"name": "third_in_a_row", "text": "undo"}, "rolls again"),
        ("paste", {"text": "3 22\n17"}, "line 2"),
        ("upload", {"content": base64.b64encode(b"%PDF").decode()}, "a PDF"),
        ("undo", {}, "nothing to undo"),
    ],
)
def test_an_illegal_edit_says_why_and_loses_nothing(action, details, cause):
    session = Session(rules=Rules(chain_jumps=True))
    before = session.state
    assert cause in session.ask(action, **details)
    assert session.state == before
    assert (session.explorer.board, session.explorer.rules) == (SMALL, Rules(chain_jumps=True))


def test_every_rule_can_be_typed_and_reads_back():
    session = Session()
    typed = {
        "die": "2d3",
        "finish": "bounce",
        "start": "1",
        "enter_on": "2, 6",
        "again_on": "6",
        "third_in_a_row": "undo",
        "chain_jumps": "true",
    }
    for name, text in typed.items():
        session.do("rule", name=name, text=text)
    assert session.explorer.rules == Rules(
        die=Die({2: 1, 3: 2, 4: 3, 5: 2, 6: 1}),
        finish="bounce",
        start=1,
        enter_on=(2, 6),
        again_on=(6,),
        third_in_a_row="undo",
        chain_jumps=True,
    )
    assert session.state["rules"] == typed
    session.do("rule", name="again_on", text="")
    session.do("rule", name="die", text="2:3, 6:1")
    assert (session.explorer.rules.third_in_a_row, session.state["rules"]["die"]) == (
        None,
        "2:3, 6:1",
    )


def test_resizing_keeps_chosen_columns_and_trims_only_when_asked():
    session = Session()
    assert session.do("size", text="64").columns == 8
    session.do("columns", text="5")
    assert repr(session.do("size", text="8", trim=True)) == repr(
        Board({2: 7}, size=8, columns=5, name="Small")
    )
    assert session.do("undo").jumps == SMALL.jumps


def test_paste_upload_and_download():
    session = Session()
    assert session.do("paste", text="4 to 125", size="130") == Board({4: 125}, size=130)
    assert session.state["news"] == "Opened a board of 130 squares, 1 ladder and 0 snakes."
    content = base64.b64encode("Café <b>\r\n4;25\r\n31;9".encode("utf-16")).decode()
    assert session.do("upload", content=content) == Board({4: 25, 31: 9})
    file = session.state["file"]
    assert file["name"] == "café-b-board.toml"
    assert repr(snl.parse_board(file["text"])) == repr(session.explorer.board)
    assert "<b>" not in session.state["picture"]


def test_a_trap_is_flagged_and_explained():
    # Only the ladder from 1 passes the six snakes, and only a first roll of 1 finds it.
    session = Session(Board({1: 15} | dict.fromkeys(range(8, 13), 2), size=16))
    assert session.state["trap"] == ""
    session.do("add", start=13, end=2)
    assert session.state["trap"].startswith(
        "A token on any of squares 2 to 7 can never reach 16. "
        "From square 7, every roll lands on 8 to 13"
    )
    assert session.state["summary"]["mean"] == "∞"
    assert session.state["summary"]["change"] == "The chance of finishing is 16.7%"
    marked = {n for n in range(1, 17) if f'data-mark="{n}"' in session.state["picture"]}
    assert marked == {2, 3, 4, 5, 6, 7}
    assert session.state["worths"][-1]["words"] == "makes a trap"


def test_a_trap_made_by_the_rules_alone():
    state = Session(Board({}, size=9), Rules(die=Die({2: 1}), finish="exact")).state
    assert "No token can ever reach square 9. From square 8, every roll is too big" in state["trap"]
    assert 'data-mark="8"' in state["picture"]


def test_worths_wait_to_be_asked_for_on_a_large_board(monkeypatch):
    monkeypatch.setattr("snl.widgets.editor.readings.QUICK_WORK", 100)
    session = Session()
    assert session.state["worths"] is None
    session.do("weigh")
    session.do("shade", shading="visits")
    assert len(session.state["worths"]) == 2
    session.do("add", start=3, end=9)
    assert session.state["worths"] is None


def test_editing_goes_on_where_the_solver_refuses(monkeypatch):
    monkeypatch.setattr("snl.solving.chain.MAX_MOVES", 100)
    session = Session(Board({}, size=30))
    assert "limit" in session.state["unsolved"]
    session.do("size", text="2")
    assert session.state["summary"]["mean"] == f"{7 / 6:.2f}"


def test_play_shows_a_game_of_the_edited_board():
    session = Session(rules=Rules(finish="exact"))
    board = session.do("add", start=3, end=9)
    session.do("play", on=True)
    game = session.explorer.children[1].game
    assert (game.board, game.rules) == (board, Rules(finish="exact"))
    session.do("play", on=False)
    assert len(session.explorer.children) == 1


def test_a_cell_can_set_the_board_and_the_rules():
    session = Session()
    session.explorer.board, session.explorer.rules = "classic", Rules(finish="exact")
    assert session.state["summary"]["mean"] == "39.23"  # The published figure is 39.2251.
    with pytest.raises(ValueError, match="below the last square"):
        session.explorer.rules = Rules(start=100)
    session.do("undo")
    assert session.do("undo") == SMALL


SQUARES = st.integers(1, 13)
REQUESTS = st.one_of(
    st.tuples(st.just("add"), st.fixed_dictionaries({"start": SQUARES, "end": SQUARES})),
    st.tuples(st.just("remove"), st.fixed_dictionaries({"jump": SQUARES})),
    st.builds(lambda size: ("size", {"text": str(size), "trim": True}), SQUARES),
    st.builds(lambda way: ("shade", {"shading": way}), st.sampled_from(["visits", "plain"])),
    st.sampled_from(
        [
            ("rule", {"name": name, "text": text})
            for name, texts in {
                "die": ["1", "2", "2d2", "0:1, 3:1"],
                "finish": ["exact", "bounce"],
                "again_on": ["2"],
                "enter_on": ["0", "2"],
                "third_in_a_row": ["restart"],
                "chain_jumps": ["true"],
            }.items()
            for text in texts
        ]
    ),
)


@settings(max_examples=40)
@given(st.lists(REQUESTS, min_size=3, max_size=8))
def test_any_edits_are_solved_and_can_all_be_undone(requests):
    session = Session()
    for action, details in requests:
        assert "went wrong" not in session.ask(action, **details)
        assert "unsolved" not in session.state
        assert all(map(math.isfinite, session.state["chart"]["now"]["bars"]))
    while session.state["canUndo"]:
        session.do("undo")
    assert (repr(session.explorer.board), session.explorer.rules) == (repr(SMALL), Rules())
