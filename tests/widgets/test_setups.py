"""A set-up's way into an address and back."""

import re

import pytest
from hypothesis import given, reject
from hypothesis import strategies as st

from snl import BOARDS, Board, Die, Rules
from snl.engine.rules import rules_for
from snl.widgets.game.setups import PLAYERS, SWITCHES, Setup, read_address, read_pasted


@st.composite
def setups(draw):
    size = draw(st.integers(2, 200))
    jumps = draw(st.dictionaries(st.integers(1, size - 1), st.integers(1, size), max_size=6))
    chain = draw(st.booleans())
    jumps = {a: b for a, b in jumps.items() if (b > a if chain else b != a)}  # No loops.
    columns, name = draw(st.none() | st.integers(1, 30)), draw(st.text(max_size=12))
    weights = draw(st.dictionaries(st.integers(1, 12), st.integers(1, 9), min_size=1))
    die = draw(st.sampled_from([Die(weights), Die(weights | {0: 1}), Die.fair(size), Die.fair()]))
    faces = st.sets(st.sampled_from(die.faces), max_size=3)
    again = draw(faces)
    thirds = ["forfeit", "undo", "restart"] + [None] * (len(again) < len(die.faces))
    rules = Rules(
        finish=draw(st.sampled_from(["overshoot", "exact", "bounce"])),
        die=die,
        start=draw(st.integers(0, size - 1)),
        enter_on=draw(faces),
        again_on=again,
        third_in_a_row=draw(st.sampled_from(thirds)) if again else None,
        chain_jumps=chain,
    )
    players = tuple(draw(st.lists(st.sampled_from(PLAYERS), min_size=1, max_size=4)))
    free = sorted(draw(st.sets(st.integers(1, size - 1), max_size=4)) - {*jumps})
    special = {"miss_turn": free[::2], "roll_again": free[1::2]}
    board = Board(jumps, size=size, columns=columns, name=name, **special)
    try:
        rules_for(board, rules)
    except ValueError:  # A turn could never end.
        reject()
    return Setup(board, rules, players, draw(st.frozensets(st.sampled_from(SWITCHES))))


@given(setups())
def test_any_set_up_comes_back_from_its_address(setup):
    address = setup.address()
    assert re.fullmatch(r"\?[\w%&=,:.~-]+", address, re.ASCII)
    back, notices = read_address(f"http://localhost:8866/{address}#top")
    assert (back, notices) == (setup, [])
    assert (back.board.name, back.board.columns) == (setup.board.name, setup.board.columns)


def test_a_turn_in_which_every_face_rolls_again_comes_back():
    setup = Setup(
        BOARDS["empty"], Rules(die=Die.fair(2), again_on=[1, 2], third_in_a_row="forfeit")
    )
    assert read_address(setup.address()) == (setup, [])


def test_a_board_whose_turns_end_only_under_its_own_rules_comes_back():
    board = Board(dict.fromkeys(range(2, 8), 1), size=20, roll_again=[1])
    setup = Setup(board, Rules(finish="exact", die=Die.fair(8)))
    assert read_address(setup.address()) == (setup, [])
    plain, [notice] = read_address(setup.address().removesuffix("&die=8"))
    assert plain.board == BOARDS["hillside"] and "board=custom" in notice


def test_built_in_boards_go_by_their_keys():
    address = "?board=hillside&players=person,computer&finish=exact"
    assert Setup(BOARDS["hillside"], Rules(finish="exact")).address() == address
    for key, board in BOARDS.items():
        assert Setup(board, Rules()).address().startswith(f"?board={key}&players")
    assert "name=Ours" in Setup(Board(BOARDS["classic"].jumps, name="Ours"), Rules()).address()


@pytest.mark.parametrize(
    ("bad", "cause"),
    [
        ("board=moon", "No built-in board is called 'moon'"),
        ("board=custom&jumps=3-22,3-9", "square 3 already starts a ladder"),
        ("board=custom&jumps=3", "a jump must be like 3-22"),
        ("board=custom&size=99999", "size must be from 1 to 10,000"),
        ("board=custom&miss_turn=x&roll_again=4", "a whole number, not “x”"),
        ("board=custom&miss_turn=4&roll_again=4", "square 4"),
        ("players=person,dog", "not 'dog'"),
        ("players=", "the number of players must be from 1 to 4"),
        ("die=1:0", "never moves"),
        ("die=1:1.500,2:1", "a whole number, not “1.500”"),
        ("die=six", "a die must be like 6"),
        ("start=100", "below the last square"),
        ("again_on=7", "never shows"),
        ("third_in_a_row=undo", "needs a face to roll again on"),
        ("chain_jumps=maybe", "not 'maybe'"),
        ("switches=sound", "not 'sound'"),
        ("colour=red", "“colour”"),
        ("jumps=3-22", "“jumps”"),
    ],
)
def test_a_bad_value_gets_a_notice_and_the_default_and_the_rest_stands(bad, cause):
    setup, [notice] = read_address(f"?finish=exact&{bad}&theme=dark")
    assert setup == Setup(BOARDS["hillside"], Rules(finish="exact"))
    assert cause in notice


KEYS = """board size columns jumps name miss_turn roll_again
players die start enter_on again_on chain_jumps switches"""


@given(st.dictionaries(st.sampled_from(KEYS.split()), st.text("0129,:-x%") | st.text()))
def test_no_address_raises_or_gives_a_long_notice(values):
    query = "&".join(f"{key}={value * 40}" for key, value in values.items())
    setup, notices = read_address(f"?board=custom&{query}")
    assert read_address(setup.address()) == (setup, [])
    assert all(len(notice) < 500 for notice in notices)


@pytest.mark.parametrize(
    ("pasted", "cause"),
    [
        ("", "no set-up"),
        ("hello", "no set-up"),
        ("x = 3", "no set-up"),
        ("https://video.example/watch?v=abc", "no set-up"),
        ("https://video.example/abc?start=30", "no set-up"),
        (
            "https://forum.example/index.php?board=12",
            "not opened: No built-in board is called '12'",
        ),
        ("?board=custom&jumps=3-22,27", "a jump must be like 3-22"),
    ],
)
def test_pasted_text_that_is_no_whole_set_up_is_refused(pasted, cause):
    with pytest.raises(ValueError, match=cause):
        read_pasted(pasted)


def test_a_pasted_set_up_may_be_typed_by_hand_or_have_picked_up_a_key():
    assert read_pasted(" finish=exact\n") == (Setup(BOARDS["hillside"], Rules(finish="exact")), [])
    setup, [notice] = read_pasted("http://localhost:8866/?board=classic&utm_source=mail")
    assert setup == Setup(BOARDS["classic"], Rules()) and "utm_source" in notice


def test_a_bare_address_stands_for_the_default():
    default = "?board=classic&players=person"
    assert read_address("theme=dark", default)[0].address() == default
    assert read_address("finish=exact", default)[0].board == BOARDS["hillside"]
