"""The saved format: what is written opens whole, and what is mistyped is refused."""

import tomllib
from dataclasses import replace
from fractions import Fraction
from pathlib import Path

import pytest
from hypothesis import given, reject, settings
from hypothesis import strategies as st

from snl import BOARDS, Board, Die, Rules, parse_board, read_board, read_rules
from snl.engine.rules import rules_for
from snl.files.board_file import BoardFileError, board_text, write_board

DATA = Path(__file__).parents[1] / "data"
FORMAT_2 = (DATA / "board-version-2.toml").read_text(encoding="utf-8")
ATTIC = Board({4: 25, 31: 9}, size=64, name="Attic", miss_turn=(12, 40), roll_again=(7,))
HOUSE_RULES = Rules(
    finish="bounce",
    die=Die({1: 1, 2: 1, 6: 3}),
    start=1,
    enter_on=(1, 6),
    again_on=(6,),
    third_in_a_row="undo",
    chain_jumps=True,
)


def test_format_1_opens_forever():
    board = read_board(DATA / "board-version-1.toml")
    assert repr(board) == repr(
        Board({2: 17, 9: 30, 26: 5}, size=30, columns=10, name='Zoë\'s "30"')
    )


def whole(board, rules):
    return repr(replace(board, rules=rules))


def test_the_first_releases_file_has_the_plain_rules():
    board = Board({2: 17, 9: 30, 26: 5, 28: 11}, size=30, columns=10, name='Zoë\'s "30"\t🐍')
    assert repr(read_board(DATA / "board-saved-by-1.0.0.toml")) == repr(board)


def test_format_2_opens_forever_with_its_rules(tmp_path):
    board = read_board(DATA / "board-version-2.toml")
    assert repr(board) == whole(ATTIC, HOUSE_RULES)
    assert read_rules(DATA / "board-version-2.toml") == HOUSE_RULES
    board.save(tmp_path / "again")
    assert tomllib.loads((tmp_path / "again").read_text("utf-8")) == tomllib.loads(FORMAT_2)


@pytest.mark.parametrize(
    "text",
    [
        f"```toml\n{FORMAT_2}```",
        FORMAT_2.replace("snl_format = 2", ""),
        FORMAT_2.replace("snl_format = 2", "Attic, as we play it"),
        f"snl.explore(snl.{ATTIC!r}, snl.{HOUSE_RULES!r})".replace("Die", "snl.Die"),
        f"board = {ATTIC!r}\nrules = {HOUSE_RULES!r}  # not Rules(finish='exact')",
        whole(ATTIC, HOUSE_RULES),
    ],
)
def test_rules_are_kept_however_a_board_is_pasted(text):
    assert repr(parse_board(text)) == whole(ATTIC, HOUSE_RULES)


@pytest.mark.parametrize(
    ("rules", "cause"),
    [
        ('[rules]\nfinnish = "exact"', "line 3: “finnish”"),
        ("Rules(finish=input())", r"line 2: input\(\) is not a plain value"),
        ("Rules(start=1)\nRules(start=2)", "line 3: this is a second start"),
        ("Rules(start=100)", "line 2: start must be below"),
    ],
)
def test_rules_that_cannot_be_read_are_refused(rules, cause):
    with pytest.raises(BoardFileError, match=cause):
        parse_board(f"jumps = {{4: 25}}\n{rules}")


def test_a_list_of_jumps_has_the_plain_rules(tmp_path):
    (path := tmp_path / "board.csv").write_text("from,to\n4,250")
    assert read_rules(path) == Rules()


@pytest.mark.parametrize("board", BOARDS.values(), ids=BOARDS)
def test_save_and_read(tmp_path, board):
    board.save(tmp_path / "board.toml")
    assert repr(read_board(tmp_path / "board.toml")) == repr(board)
    assert [path.name for path in tmp_path.glob("*.*")] == ["board.toml"]


NAMES = st.text(max_size=20) | st.sampled_from(
    ["4 to 25", "size = 7", "0-indexed", "a\nsnl_format = 9", "/* x", " ", "." * 1500, "x" * 1500]
)
WEIGHTS = st.sampled_from([1, 2, 0.1, 1 / 3, Fraction(1, 7), 1e-300, 10**30])
DICE = (
    st.integers(2, 12).map(Die.fair)
    | st.lists(st.integers(2, 6).map(Die.fair), min_size=2, max_size=3).map(
        lambda dice: Die.sum_of(*dice)
    )
    | st.dictionaries(st.integers(0, 30), WEIGHTS, min_size=2, max_size=6).map(Die)
)


@st.composite
def games(draw):
    size = draw(st.integers(2, 150) | st.just(10_000))
    jumps = draw(st.dictionaries(st.integers(1, size - 1), st.integers(1, size), max_size=12))
    pairs = [(start, end) for start, end in jumps.items() if start != end]
    special = sorted(draw(st.sets(st.integers(1, size - 1), max_size=3)) - {*jumps})
    board = Board(pairs, size=size, columns=draw(st.integers(1, 200)), name=draw(NAMES))
    board = replace(board, miss_turn=special[::2], roll_again=special[1::2])
    die = draw(DICE)
    again_on = draw(st.sets(st.sampled_from(die.faces[1:])))
    thirds = [None, "forfeit", "undo", "restart"] if again_on else [None]
    rules = Rules(
        finish=draw(st.sampled_from(["overshoot", "exact", "bounce"])),
        die=die,
        start=draw(st.integers(0, size - 1)),
        enter_on=draw(st.sets(st.sampled_from(die.faces))),
        again_on=again_on,
        third_in_a_row=draw(st.sampled_from(thirds)),
        chain_jumps=draw(st.booleans()) and not {*jumps} & {*jumps.values()},
    )
    try:
        return board, rules_for(board, rules)
    except ValueError:  # A turn that could never end.
        reject()


@settings(max_examples=50)
@given(games())
def test_a_saved_game_is_plain_toml_and_reads_back_whole(game):
    board, rules = game
    data = tomllib.loads(text := board_text(board, rules))
    assert (data["name"], data["size"], data["columns"]) == (board.name, board.size, board.columns)
    assert {int(a): b for a, b in (data["ladders"] | data["snakes"]).items()} == board.jumps
    assert repr(parse_board(text, size=77)) == whole(board, rules)
    assert repr(parse_board(board_text(board))) == repr(board)


def test_a_format_1_file_can_be_edited_freely():
    text = board_text(Board({4: 25}, name="Mine"))
    assert parse_board(text + "31 = 9  # new\n").jumps == {4: 25, 31: 9}
    assert repr(parse_board(text + "31 to 9\n")) == repr(Board({4: 25, 31: 9}, name="Mine"))
    assert parse_board('author = "Zoë"\n' + text) == Board({4: 25})
    assert parse_board(text.replace("overshoot", "exact")).rules == Rules(finish="exact")
    with pytest.raises(BoardFileError, match="line 14: 9 to 31 is not a snake"):
        parse_board(text + "9 = 31\n")
    with pytest.raises(BoardFileError, match="line 14: this is a second finish"):
        parse_board(text + "finish = exact")


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("format = 2", "format = 3\nportals = [1.5]", "line 2: .* format 3. A newer snl"),
        ("columns", "colums", "line 5: “colums”"),
        ("[7]", "[31]", "line 7: square 31 starts a snake"),
        ("[rules]", "[rule]", "line 9: “rule”"),
        ("again_on", "again", "line 14: “again”"),
        ('"bounce"', '"bounces"', "line 10: finish must be .* not 'bounces'"),
        ('"bounce"', "bounce", "damaged.*line 10"),
        ("6:3", "6:x", "line 11: .*a whole number, not “x”"),
        ("start = 1", "start = 64", "start must be below the last square"),
        ("[6]", "[5]", "never shows 5"),
        ("true", '"yes"', "line 16: chain_jumps must be"),
        ("columns = 8", "columns = 0", "line 5: columns must be"),
        ("4 = 25", "4 = 65", "line 19: 65 is beyond"),
        ("4 = 25", "four = 25", "line 19: “four”"),
        ("31 = 9", "9 = 31", "line 22: 9 to 31 is not a snake"),
        ("31 = 9", "31 = 9\n31 = 8", "damaged.*line 23"),
    ],
)
def test_a_slip_in_a_format_2_file_is_refused(old, new, cause):
    with pytest.raises(BoardFileError, match=cause):
        parse_board(FORMAT_2.replace(old, new))


def test_a_failed_save_keeps_the_old_file(tmp_path):
    ATTIC.save(path := tmp_path / "board.toml")
    with pytest.raises(ValueError, match="not text"):
        Board({}, name="\ud800").save(path)
    with pytest.raises(ValueError, match="start must be below"):
        write_board(Board({}, size=5), path, Rules(start=7))
    assert read_board(path) == ATTIC
