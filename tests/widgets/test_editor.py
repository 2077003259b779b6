"""The editor's Python side, driven by the requests that its views send."""

import base64
import io
import math
import re
from dataclasses import replace

import numpy as np
import pytest
from asking import ask, roll
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image

import snl
from snl import Board, Die, Rules

SMALL = Board({2: 7, 8: 4}, size=12, name="Small")
PROGRAM = "warp(4, 14); warp(9, 31); warp(17, 7); warp(54, 34); sleep(500);"


class Session:
    def __init__(self, board=SMALL, rules=None, file=None):
        self.explorer = snl.explore(board, rules, file=file)

    @property
    def state(self):
        return self.explorer._editor._state

    @property
    def offers(self):
        return self.explorer._editor._cards

    def ask(self, action, **details):
        return self.explorer._editor._answer(action, **details)

    def do(self, action, **details):
        assert self.ask(action, **details) == ""
        return self.explorer.board

    def take(self):
        """Choose the first way out of a refusal."""
        action, details = self.offers[0]["request"]
        return self.do(action, **details)

    def set(self, **fields):
        for field, text in fields.items():
            self.do("set", field=field, text=text)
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
    session.set(name="Renamed")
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
    remaining = snl.solve(Board(jumps, size=12)).remaining()
    left = {square: remaining[jumps.get(square, square)] for square in range(1, 13)}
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
        ("add", {"start": "5", "end": "13"}, "end of the jump 5→13 must be from 1 to 12"),
        ("add", {"start": "five", "end": "6"}, "whole number"),
        ("add", {"start": 7, "end": 2}, "loop"),
        ("move", {"jump": 2, "start": 8, "end": 11}, "already starts a snake to 4"),
        ("remove", {"jump": 3}, "No ladder or snake starts on square 3"),
        ("special", {"square": 2, "kind": "miss_turn"}, "ladder"),
        ("special", {"square": 12, "kind": "roll_again"}, "last square"),
        ("set", {"field": "size", "text": "10,001"}, "size must be from 1 to 10,000"),
        ("set", {"field": "size", "text": "1,00"}, "“Squares” must be a whole number"),
        ("set", {"field": "size", "text": "0.500"}, "“Squares” must be a whole number"),
        ("set", {"field": "columns", "text": ""}, "“Columns”: the value must be a whole number"),
        ("set", {"field": "name", "text": "\ud800"}, "not text"),
        ("set", {"field": "miss_turn", "text": "3, x"}, "squares”: the value must be a whole"),
        (
            "set",
            {"field": "start", "text": "12"},
            "start must be below the last square, 12",
        ),
        ("set", {"field": "again_on", "text": "7"}, "“Roll again on”: The die never shows 7"),
        ("set", {"field": "again_on", "text": "1 2 3 4 5 6"}, "give a third in a row a penalty"),
        ("set", {"field": "die", "text": "999d999"}, "“Die”: the number of dice"),
        (
            "set",
            {"field": "third_in_a_row", "text": "undo"},
            "in a row needs a face",
        ),
        ("paste", {"text": "17"}, "line 1"),
        ("upload", {"content": base64.b64encode(b"%PDF").decode()}, "not text"),
        ("undo", {}, "nothing to undo"),
    ],
)
def test_an_illegal_edit_says_why_and_loses_nothing(action, details, cause):
    session = Session(rules=Rules(chain_jumps=True))
    before = session.state
    refusal = session.ask(action, **details)
    assert cause in refusal
    assert not re.search(r"[a-z]_[a-z]|=|\w\(", refusal), "It speaks Python."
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
    session.set(**typed)
    assert session.explorer.rules == Rules(
        die=Die({2: 1, 3: 2, 4: 3, 5: 2, 6: 1}),
        finish="bounce",
        start=1,
        enter_on=(2, 6),
        again_on=(6,),
        third_in_a_row="undo",
        chain_jumps=True,
    )
    assert session.state["fields"].items() >= typed.items()
    session.set(again_on="", die="2:3, 6:1")
    assert session.explorer.rules.third_in_a_row is None
    assert session.state["fields"]["die"] == "2:3, 6:1"


def test_resizing_keeps_chosen_columns_and_trims_only_when_asked():
    session = Session(replace(SMALL, miss_turn=(3, 9)))
    assert session.set(size="1,000").size == 1000
    assert session.set(size="64").columns == 8
    before = session.set(columns="5")
    assert "no room for 8→4 and special square 9" in session.ask("set", field="size", text="8")
    assert session.explorer.board is before
    trimmed = Board({2: 7}, size=8, columns=5, name="Small", miss_turn=[3])
    assert repr(session.take()) == repr(trimmed)
    assert session.offers == []
    assert session.do("undo") is before


@pytest.mark.parametrize("text", ["1000", "1,000", "1.000", " 1 000 "])
def test_a_size_may_have_a_mark_for_its_thousands(text):
    ask((explorer := snl.explore("empty"))._editor, "set", field="size", text=text)
    assert explorer.board.size == 1000


def test_so_may_the_columns_and_the_start():
    board = Session().set(size="2000", columns="1,000", start="1 500")
    assert (board.columns, board.rules.start) == (1000, 1500)


@pytest.mark.parametrize("text", ["3 5", "3, 5,", "3 ,; 5", "3;5"])
def test_special_squares_may_be_parted_in_any_way(text):
    assert Session().set(miss_turn=text).miss_turn == (3, 5)


def test_special_squares_are_added_changed_moved_and_removed():
    session = Session()

    def after(action, **details):
        board = session.do(action, **details)
        return board.miss_turn, board.roll_again

    assert after("special", square=5, kind="miss_turn") == ((5,), ())
    assert after("special", square=5, kind="roll_again") == ((), (5,))
    assert after("set", field="miss_turn", text="9 3") == ((3, 9), (5,))
    assert after("move_special", square=9, to=7) == ((3, 7), (5,))
    assert "already “roll again”" in session.ask("move_special", square=7, to=5)
    assert "“roll again”, so it cannot start a jump" in session.ask("add", start=5, end=9)
    assert "3 is a “miss a turn” square" in session.ask("set", field="roll_again", text="3")
    assert after("special", square=3, kind="roll_again") == ((7,), (3, 5))
    assert after("set", field="roll_again", text="3") == ((7,), (3,))
    assert after("special", square=7, kind="") == ((), (3,))
    assert after("undo") == after("clear") == ((7,), (3,))


def test_an_edited_board_does_not_pass_for_a_built_in_one():
    session = Session("empty")
    assert session.set(finish="exact").name == "Empty"
    assert session.do("add", start=3, end=9).name == "Empty (edited)"
    assert session.do("add", start=4, end=9).name == "Empty (edited)"
    assert session.set(name="Classic").name == "Classic (edited)"
    assert session.do("built_in", key="classic").name == "Classic"


def test_paste_upload_and_download():
    session = Session()
    assert session.do("paste", text="4 to 125", size="130") == Board({4: 125}, size=130)
    assert session.state["news"] == "Opened a board of 130 squares, 1 ladder and 0 snakes."
    content = base64.b64encode("Café <b>\r\n4;25\r\n31;9".encode("utf-16")).decode()
    assert session.do("upload", content=content) == Board({4: 25, 31: 9})
    file = session.state["download"]
    assert file["name"] == "café-b-board.toml"
    assert repr(snl.parse_board(file["text"])) == repr(session.explorer.board)
    assert "<b>" not in session.state["picture"]


def test_rules_and_special_squares_travel_in_a_download_and_in_the_line_of_python():
    board = replace(SMALL, name='Die "it\'s"', miss_turn=(3,), roll_again=(5, 9), columns=3)
    for die in (Die.fair(8), Die({1: 2, 6: 1})):
        rules = Rules(finish="bounce", die=die, again_on=(6,), third_in_a_row="undo")
        state, other = Session(board, rules).state, Session("empty", Rules(start=1))
        other.do("upload", content=base64.b64encode(state["download"]["text"].encode()).decode())
        assert other.state["news"].endswith("with its own rules.")
        assert other.state["headline"].endswith("4 house rules")
        for explorer in (other.explorer, eval(state["python"], {"snl": snl})):
            assert repr(explorer.board) == repr(replace(board, rules=rules))
    other.do("paste", text="3 to 9")
    assert other.state["news"].endswith("Your rules stay.")
    assert other.explorer.rules == rules
    other.do("paste", text=Session().state["download"]["text"])
    assert other.state["news"].endswith("with the plain rules that it states.")
    assert other.explorer.rules == Rules()


def test_refused_text_brings_guesses_and_changes_nothing_until_one_is_chosen():
    session = Session()
    refusal = session.ask("paste", text=PROGRAM)
    assert "choose" in refusal and "guess_boards" not in refusal
    assert session.explorer.board == SMALL
    card = session.offers[0]
    assert card["words"].startswith("4→14, 9→31, 17→7 and 54→34. ")
    assert 'data-start="54" data-end="34"' in card["picture"]
    assert session.take() == Board({4: 14, 9: 31, 17: 7, 54: 34})
    assert session.do("undo") == SMALL


def test_a_size_left_in_the_form_gives_way_to_a_text_that_says():
    session = Session()
    assert session.do("paste", text="size 64\n4 to 25", size="130").size == 64
    for text, size in [(f"int size = 64; {PROGRAM}", 64), (PROGRAM, 130)]:
        assert session.ask("paste", text=text, size="130")
        assert session.take().size == size


@pytest.mark.parametrize(("chain_jumps", "like"), [(False, "40"), (True, "70")])
def test_risk_shades_the_start_of_a_jump_by_where_it_leads(chain_jumps, like):
    # From 70 on a token is safe. One that rests on any of 6 to 49 is shut in.
    board = Board({5: 6, 6: 70} | dict.fromkeys(range(50, 56), 40))
    picture = Session(board, Rules(chain_jumps=chain_jumps)).state["picture"]
    fill = dict(re.findall(r'data-square="(\d+)" fill="(#\w+)"', picture))
    assert fill["55"] == fill["40"] != fill["70"] == fill["6"]
    assert fill["5"] == fill[like]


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
    monkeypatch.setattr("snl.widgets.editor.editor.QUICK_WORK", 100)
    session = Session()
    assert session.state["worths"] is None
    session.do("weigh")
    session.do("shade", shading="visits")
    assert len(session.state["worths"]) == 2
    session.do("add", start=3, end=9)
    assert session.state["worths"] is None


def test_editing_goes_on_where_the_solver_refuses(monkeypatch):
    monkeypatch.setattr("snl.solving.tabulation.MAX_MOVES", 100)
    session = Session(Board({}, size=30))
    assert "limit" in session.state["unsolved"]
    session.set(size="2")
    assert session.state["summary"]["mean"] == f"{7 / 6:.2f}"


def test_play_shows_a_game_of_the_edited_board():
    session = Session(rules=Rules(finish="exact"))
    board = session.do("add", start=3, end=9)
    session.do("play", on=True)
    game = session.explorer.children[1].game
    assert (game.board, game.rules) == (board, Rules(finish="exact"))
    session.do("play", on=False)
    assert len(session.explorer.children) == 1
    session.do("play", on=True)
    assert session.explorer.children[1].game is game
    session.do("play", on=False)
    board = session.do("remove", jump=3)
    session.do("play", on=True)
    assert session.explorer.children[1].game.board == board


def test_play_comes_back_to_the_edited_board_and_keeps_the_other_game():
    session = Session()
    session.do("play", on=True)
    table = session.explorer.children[1]
    ask(table, "board", key="classic")
    roll(table, 4)
    session.do("play", on=False)
    session.do("play", on=True)
    assert table.game.board == SMALL
    ask(table, "undo")
    assert table.game.squares == (14, 0)
    session.explorer.board = "empty"
    assert table.game.board.name == "Empty"


def test_a_cell_can_set_the_board_and_the_rules():
    session = Session()
    session.explorer.board, session.explorer.rules = "classic", Rules(finish="exact")
    assert session.state["summary"]["mean"] == "39.23"  # The published figure is 39.2251.
    with pytest.raises(ValueError, match="below the last square"):
        session.explorer.rules = Rules(start=100)
    session.do("undo")
    assert session.do("undo") == SMALL


# explore(file=...)


def saved(path):
    explorer = snl.explore("empty", file=path)
    return repr(explorer.board), explorer.rules


def test_every_edit_is_in_the_file_and_is_there_next_time(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    session, path = Session(file="mine.toml"), tmp_path / "mine.toml"
    monkeypatch.chdir(tmp_path.parent)
    assert not path.exists()
    session.do("add", start=3, end=9)
    assert snl.read_board(path).jumps == {2: 7, 3: 9, 8: 4}
    board = session.set(roll_again="5", finish="exact")
    assert saved(path) == (repr(board), Rules(finish="exact"))
    assert Session(file=path).state["news"] == "Opened mine.toml, with its own rules."
    session.do("undo")
    assert saved(path) == (repr(replace(board, rules=None)), Rules())
    session.do("redo")
    session.explorer.board.save(path)  # As a lesson's cell might.
    session.explorer.board = "classic"
    assert repr(snl.read_board(path)) == repr(replace(snl.BOARDS["classic"], rules=board.rules))
    assert [*tmp_path.iterdir()] == [path]


def test_a_saved_picture_does_not_pass_for_the_board_in_a_file(tmp_path):
    def vivid_share(explorer):
        png = base64.b64decode(explorer._repr_mimebundle_()["image/png"])
        pixels = np.array(Image.open(io.BytesIO(png)).convert("RGBA"))
        return np.mean(np.ptp(pixels[..., :3], axis=2) > 50)

    assert vivid_share(snl.explore(SMALL)) > 0.2
    assert vivid_share(snl.explore(SMALL, file=tmp_path / "mine.toml")) == 0


def test_an_argument_overrides_the_rules_in_a_file_but_not_later_edits_of_them(tmp_path):
    SMALL.save(path := tmp_path / "mine.toml", Rules(start=1))
    exact, bounce = Rules(finish="exact", again_on=(6,)), Rules(finish="bounce")
    session = Session(rules=exact, file=path)
    assert session.explorer.rules == exact
    assert "in place of its own" in session.state["news"]
    session.set(finish="overshoot", again_on="")
    assert snl.read_board(path) == SMALL
    assert snl.explore(SMALL, exact, file=path).rules == Rules()
    Session(rules=exact, file=path).set(start="3")
    assert snl.explore(SMALL, exact, file=path).rules == snl.read_rules(path) == Rules(start=3)
    assert snl.explore(SMALL, bounce, file=path).rules == bounce
    assert snl.explore(SMALL, Rules(), file=path).rules == Rules()
    assert [*tmp_path.iterdir()] == [path]


def test_a_file_that_is_damaged_or_changed_elsewhere_is_never_overwritten(tmp_path):
    session = Session(file=(path := tmp_path / "mine.toml"))
    session.set(finish="exact")
    path.write_text(damaged := path.read_text().replace("2 = 7", "2 ="))
    with pytest.raises(ValueError, match=r"mine\.toml: .* left as it is"):
        snl.explore(file=path)
    assert 3 in session.do("add", start=3, end=9).jumps
    assert "Something else has changed the file" in session.state["unsaved"]
    assert not session.state["savedIn"]
    with pytest.warns(UserWarning, match="not in mine.toml"):
        session.explorer.board = "classic"
    assert path.read_text() == damaged
    path.unlink()
    session.do("undo")
    assert (session.state["unsaved"], session.state["savedIn"]) == ("", "mine.toml")
    assert saved(path)[0] == repr(session.explorer.board)


def test_a_file_made_by_hand_is_copied_before_the_first_edit(tmp_path):
    (path := tmp_path / "mine.txt").write_text(text := "# From the attic\n3 to 22\n")
    session = Session(file=path)
    session.do("add", start=30, end=9)
    assert "kept as mine.old1.txt" in session.state["news"]
    session.do("add", start=31, end=9)
    assert [copy.read_text() for copy in tmp_path.glob("*.old*")] == [text]
    assert snl.read_board(path).jumps == {3: 22, 30: 9, 31: 9}


def test_a_file_that_cannot_be_kept_is_refused_at_once(tmp_path):
    with pytest.raises(ValueError, match=r"must end in \.toml"):
        snl.explore(file=tmp_path / "mine.xlsx")
    with pytest.raises(FileNotFoundError, match="no folder"):
        snl.explore(file=tmp_path / "missing" / "mine.toml")
    with pytest.raises(TypeError, match="file must be of type str or PathLike"):
        snl.explore(file=True)


# Any edits

SQUARES = st.integers(1, 13)
REQUESTS = st.one_of(
    st.tuples(st.just("add"), st.fixed_dictionaries({"start": SQUARES, "end": SQUARES})),
    st.tuples(st.just("remove"), st.fixed_dictionaries({"jump": SQUARES})),
    st.builds(lambda size: ("set", {"field": "size", "text": str(size)}), SQUARES),
    st.builds(
        lambda square, kind: ("special", {"square": square, "kind": kind}),
        SQUARES,
        st.sampled_from(["miss_turn", "roll_again"]),
    ),
    st.builds(lambda way: ("shade", {"shading": way}), st.sampled_from(["visits", "plain"])),
    st.sampled_from(
        [
            ("set", {"field": name, "text": text})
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
        if session.offers:
            session.take()
        assert "unsolved" not in session.state
        assert all(map(math.isfinite, session.state["chart"]["now"]["bars"]))
    while session.state["canUndo"]:
        session.do("undo")
    assert (repr(session.explorer.board), session.explorer.rules) == (repr(SMALL), Rules())
