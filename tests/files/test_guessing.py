"""guess_boards finds the board in shapes that programs use, and says how it read each guess."""

import random
import re

import pytest
from board_texts import BOARD, GUESSED
from hypothesis import given, settings
from hypothesis import strategies as st

from snl import Board, guess_boards, parse_board


def random_board(seed):
    """Four to nine of each kind, no square used twice, each kind in order."""
    rng = random.Random(seed)
    ups, downs = rng.randint(4, 9), rng.randint(4, 9)
    squares = [*rng.sample(range(3, 97), 2 * (ups + downs) - 2)]
    squares = [2, *squares, 98]  # As on printed boards, a ladder comes first and a snake last.
    pairs = [tuple(sorted(pair)) for pair in zip(squares[::2], squares[1::2], strict=True)]
    return sorted(pairs[:ups]), sorted((high, low) for low, high in pairs[ups:])


def each(form, pairs, joint="\n"):
    return joint.join(
        form.format(a=a, b=b, a0=a - 1, b0=b - 1, d=b - a, far=abs(b - a), n=n, x=37 * a % 500)
        for n, (a, b) in enumerate(pairs, 1)
    )


def row(form, pairs):
    return each(form, pairs, ", ")


def grid(jumps):
    """As the board is printed: square 1 at the bottom left."""
    rows = [[jumps.get(10 * r + c + 1, -1) for c in range(10)] for r in range(10)]
    return "\n".join(str(rows[r][:: -1 if r % 2 else 1]) for r in reversed(range(10)))


SHAPES = {
    "an unknown header": lambda up, down: "Feld;Ziel\n" + each("{a};{b}", up + down),
    "end first": lambda up, down: "Vers,Depuis\n" + each("{b},{a}", up + down),
    "one kind end first": lambda up, down: (
        f"Op\n{each('{a} {b}', up)}\nNeer\n{each('{b} {a}', down)}"
    ),
    "a letter for the kind": lambda up, down: (
        each("T {a} {b}", up) + "\n" + each("U {b} {a}", down)
    ),
    "two ways of joining": lambda up, down: f"{row('{a}→{b}', up)}. {row('{a} au {b}', down)}.",
    "signed distances": lambda up, down: each("feld[{a}] = {d:+};", up + down),
    "distances by list": lambda up, down: (
        f"a = {{{row('{a}: {far}', up)}}}\nb = {{{row('{a}: {far}', down)}}}"
    ),
    "counted from 0": lambda up, down: each("j[{a0}] = {b0};", up + down),
    "records with ids": lambda up, down: each("({n}, 7, 'x', {a}, {b}),", up + down),
    "a switch": lambda up, down: each('case {a}: say("to {b}"); p = {b}; break;', up + down),
    "in a program": lambda up, down: (
        "window(640, 480)\nfps = 60\n"
        + f"m = {{{row('{a}: {b}', up + down)}}}\ndef roll(): return randint(1, 6)"
    ),
    "two lists": lambda up, down: f"od = [{row('{a}', up + down)}]\ndo = [{row('{b}', up + down)}]",
    "four lists": lambda up, down: "\n".join(
        f"v <- c({row(form, pairs)})" for pairs in (up, down) for form in ("{a}", "{b}")
    ),
    "a line of counts": lambda up, down: f"{len(up)} {len(down)}\n" + each("{a} {b}", up + down),
    "counts in one row": lambda up, down: (
        f"{len(up)}, {row('{a}, {b}', up)}, {len(down)}, {row('{a}, {b}', down)}"
    ),
    "one flat row": lambda up, down: each("{a} {b}", up + down, " "),
    "ends by square": lambda up, down: str([dict(up + down).get(s, 0) for s in range(1, 101)]),
    "every square from 0": lambda up, down: str([dict(up + down).get(s, s) for s in range(101)]),
    "distances by square": lambda up, down: str(
        [dict(up + down).get(s, s) - s for s in range(101)]
    ),
    "steps": lambda up, down: (
        each("if (p == {a}) p += {far};", up) + "\n" + each("if (p == {a}) p = p - {far};", down)
    ),
    "among other calls": lambda up, down: (
        f"frame.setSize(800, 600);\nframe.move(50, 20);\n{each('s.put({a}, {b});', down)}\n"
        f"{each('l.put({a}, {b});', up)}\ndie.setSize(70, 40);"
    ),
    "a row for each square": lambda up, down: (
        "Feld,Ziel\n" + "\n".join(f"{s},{dict(up + down).get(s, s)}" for s in range(1, 101))
    ),
    "a row for each square, mostly blank": lambda up, down: (
        "Year 7\n" + "\n".join(f"{s},{dict(up + down).get(s, '')}" for s in range(1, 101))
    ),
    "a grid": lambda up, down: grid(dict(up + down)),
}


@pytest.mark.parametrize("shape", SHAPES)
def test_the_board_is_among_the_first_three(shape):
    # Distances with no sign make a fair board as they stand, so they may come later.
    among = None if shape == "distances by list" else 3
    for seed in range(6):
        up, down = random_board(seed)
        assert Board(up + down) in guess_boards(SHAPES[shape](up, down))[:among], seed


@pytest.mark.parametrize("form", GUESSED)
def test_code_and_loose_prose_are_refused_and_guessed(form):
    with pytest.raises(ValueError, match=r"^line \d+: .*guess_boards"):
        parse_board(GUESSED[form])
    assert BOARD in guess_boards(GUESSED[form])[:4]


@pytest.mark.parametrize(
    "special",
    [
        "Miss a turn: 12, 40",
        "Miss-a-turn squares\n12\n40",
        "Roll again on 12 and 40.",
        "Squares 12 and 40 make you lose a turn.",
        "const missTurn = [\n12,\n40];",
        "skip_turn = {12, 40}",
    ],
)
def test_no_guess_makes_a_jump_of_special_squares(special):
    for text in (f"warp(3, 22)\nwarp(27, 6)\n{special}", f"{special}\nwarp(3, 22)\nwarp(27, 6)"):
        found = guess_boards(text)
        assert found[0] == Board({3: 22, 27: 6})
        assert not any({11, 12, 13, 40, 41} & board.jumps.keys() for board in found)
        assert "Special squares were left out" in repr(found)


def test_distances_back_are_offered():
    assert Board({50: 47, 60: 55}) in guess_boards("square,go back\n50,3\n60,5")[:3]


JUMPS = {3: 22, 5: 8, 11: 26, 17: 4, 21: 9, 27: 1}
PAIRS = each("{a} {b}", JUMPS.items())


@pytest.mark.parametrize(
    ("above", "given_size", "size", "why"),
    [
        ("", None, 30, "the first round number that fits"),
        ("n = 30", None, 30, "stated as 30"),
        ("n = 30", 64, 30, "stated as 30"),
        ("n = 30", 20, 30, "stated as 30"),
        ("size: 120", 64, 120, "stated as 120"),
        ("120 squares", None, 120, "stated as 120"),
        ("size = 600", None, 30, "the first round number that fits"),
        ("", 64, 64, "as given"),
    ],
)
def test_the_size_comes_with_its_reason(above, given_size, size, why):
    found = guess_boards(f"{above}\n{PAIRS}", size=given_size)
    assert found[0] == Board(JUMPS, size=size)
    assert f"Size {size}, {why}." in found.notes[0]


def test_the_repr_says_how_each_was_read_and_what_was_ignored():
    found = guess_boards(f"delay = 0.5; pixels = 640  // 800 on a tablet\n{PAIRS}")
    assert repr(found).splitlines()[:2] == [
        "[0] 30 squares, 3 ladders and 3 snakes: 3→22, 5→8, 11→26, 17→4, 21→9 and 27→1.",
        "    Pairs, start then end: 3 and 22 make 3→22. Size 30, the first round number that fits."
        " Ignored 0.5 and 640. Numbers in comments were ignored too.",
    ]
    assert len(repr(found).splitlines()) == 2 * len(found) == 2 * len(set(found))


def test_a_pair_that_cannot_be_a_jump_is_named_as_ignored():
    found = guess_boards(f"{PAIRS}\n11 19")
    assert found.notes[found.index(Board(JUMPS, size=30))].endswith("Ignored 11 and 19.")


def test_a_file_is_given_as_a_path(tmp_path):
    (path := tmp_path / "board.txt").write_text(PAIRS, encoding="utf-16")
    assert guess_boards(path)[0].jumps == JUMPS


@pytest.mark.parametrize("text", ["", "no numbers", "7", "0.5 0.25", "9" * 5000 + " 1e+999"])
def test_there_may_be_no_guess(text):
    assert not guess_boards(text)
    assert repr(guess_boards(text)).startswith("No guesses")


def test_bad_arguments():
    with pytest.raises(TypeError, match="text must be"):
        guess_boards({4: 25})
    with pytest.raises(ValueError, match="size must be from 1"):
        guess_boards(PAIRS, size=0)
    with pytest.raises(ValueError, match="over 1 MB"):
        guess_boards(" " * 10**6 + PAIRS)
    with pytest.raises(ValueError, match="50,000 numbers"):
        guess_boards("1 " * 50_001)


def test_the_largest_board():
    jumps = {square: 10_000 - square for square in range(1, 10_000, 11)}
    assert guess_boards(each("{a} {b}", jumps.items()))[0] == Board(jumps, size=10_000)


NUMBERS = st.integers(-3, 120).map(str) | st.sampled_from(["0", "-1", "1.5", "10000", "٣", "2e+01"])
GAPS = st.sampled_from([" ", ",", "\n", ": ", "], [", "-", " x ", "\n# ", "/*", "*/", ";\nL "])


@settings(max_examples=100)
@given(st.lists(st.tuples(NUMBERS, GAPS), max_size=30), st.none() | st.integers(1, 150))
def test_any_text_gives_distinct_boards_whose_examples_are_true(pieces, size):
    text = "".join(number + gap for number, gap in pieces)
    found = guess_boards(text, size=size)
    assert len({*found}) == len(found) <= 6
    for board, how in zip(found, found.notes, strict=True):
        other, start, end = re.search(r"and (\S+) make (\d+)→(\d+)", how).groups()
        assert other in text
        assert board.jumps[int(start)] == int(end)
        assert size in (None, board.size) or "stated as" in how or "number of entries" in how
