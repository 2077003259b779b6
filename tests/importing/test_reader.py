"""Text is read rightly, or refused with the line and the cause."""

import re

import pytest
from board_texts import BOARD, BOTH, FORMS, LADDERS, PAIRS, SNAKES, TITLES, both, each

from snl import BOARDS, Board, parse_board
from snl.files.board_file import BoardFileError


@pytest.mark.parametrize("form", FORMS)
def test_each_form_is_read_in_any_letter_case_and_with_any_line_ending(form):
    text = FORMS[form]
    texts = [text, text.replace("\n", "\r\n"), text.replace("\n", "\r"), f"\ufeff\n{text}\n\n"]
    cased = ("R pairs", "R vectors", "parallel arrays", "JSON with marks in its strings")
    if form not in cased:  # Their case carries meaning.
        texts += [text.upper(), text.lower()]
    assert [parse_board(text) for text in texts] == [BOARD] * len(texts)


@pytest.mark.parametrize("title", TITLES)
def test_a_title_changes_nothing(title):
    forms = ["pairs", "counts", "sections", "to, from", "side by side", "Python dict", "YAML maps"]
    for form in forms:
        assert parse_board(f"{title}\n\n{FORMS[form]}") == BOARD, form


@pytest.mark.parametrize(
    ("line", "size", "columns"),
    [
        ("size: 120", 120, 12),
        ("Size,120", 120, 12),
        ("BOARD_SIZE = 144", 144, 12),
        ("const int numSquares = 144;", 144, 12),
        ("A board of 1,000 squares", 1000, 40),
        ("Our 120-square board", 120, 12),
        ("The last square is 120.", 120, 12),
        ("12x12", 144, 12),
        ("size: 11 by 11", 121, 11),
        ("rows: 6\ncolumns: 20", 120, 20),
        ("6 rows, 20 columns", 120, 20),
        ("size = 95\ncolumns = 7", 95, 7),
    ],
)
def test_the_stated_size_comes_before_the_argument(line, size, columns):
    for text in (f"{line}\n{PAIRS}", f"{PAIRS}\n{line}"):
        board = parse_board(text, size=500)
        assert (dict(board.jumps), board.size, board.columns) == (dict(BOTH), size, columns)


def test_the_argument_comes_before_100():
    assert parse_board("3 to 117", size=130) == Board({3: 117}, size=130)
    assert parse_board("3 to 17").size == 100


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("Room 12 board;;\nfrom;to\n3;22", "Room 12 board"),
        ('{"name": "No. 9, 3 to 4", "jumps": [[3, 22]]}', "No. 9, 3 to 4"),
        ('[{"name": "the long one", "from": 3, "to": 22}]', ""),
        (repr(Board({3: 22}, name='Ann\'s "(big" one')), 'Ann\'s "(big" one'),
        ("title: Attic\n3 22", "Attic"),
        ("jumps = {3: 22}", ""),
        ("import board\nladders = {3: 22}", ""),
    ],
)
def test_the_name_is_the_stated_one_or_the_title(text, name):
    assert parse_board(text).name == name


SPECIAL = Board(BOTH, miss_turn=(12, 40), roll_again=(7,))


@pytest.mark.parametrize("board", [*BOARDS.values(), Board({2: 1999}, size=2000), SPECIAL])
def test_a_board_reads_its_own_words(board):
    assert parse_board(board.describe()) == board
    assert repr(parse_board(repr(board))) == repr(board)


FLAT = ", ".join(str(dict(BOTH).get(square, 0)) for square in range(1, 101))

# Pairing up the numbers of most of these gives a legal board, and a wrong one.
REFUSED = [
    ("", None, "no ladders or snakes"),
    ("Our board, still to be drawn", None, "no ladders or snakes"),
    ("size: 64", None, "no ladders or snakes"),
    # Jumps that no board has
    ("4 25\n31 9\n31 44", 3, "already starts a snake to 9"),
    ('{\n"31": 9,\n"31": 44\n}', 3, "already starts a snake to 9"),
    ("jumps:\n  31: 9\n  31: 44", 3, "already starts a snake to 9"),
    ("[jumps]\n31 = 9\n31 = 44", 3, "already starts a snake to 9"),
    ("4 25\n100 9", 2, "last square"),
    ("4 25\n7 7", 2, "onto itself"),
    ("4 25\n7 0", 2, "from 1 to 100"),
    ("4 25\n91 117\n128 105", 2, "size, 128 or more"),
    ("size = 100\n[ladders]\n4 = 25\n91 = 117", 4, "beyond the last square, 100"),
    ("size: 10\n4 25", 2, "beyond the last square, 10"),
    # Halves
    ("17", 1, "17 stands alone"),
    ("from,to\n4,25\n13,\n,9", 3, "start 13 has no end"),
    ("4 25\n13\n31 9", 2, "13 stands alone"),
    ("4 25\n1\n31 9", 2, "1 stands alone"),
    ("Ladder 1\nLadder 4 25", 1, "1 after"),
    ('[{"from": 13, "to": null},\n{"to": 9}]', 1, "start 13 has no end"),
    ("from,to,from,to\n4,,,9", 2, "start 4 has no end"),
    ("No. From To\n1 4 25\n2 13", 3, "does not fit"),
    ("Square,Ladder to,Snake to\n,25,\n31,,", 2, "end 25 has no start"),
    ("from 13\nfrom 4 to 25", 1, "start 13 has no end"),
    ("start,length\n4,21\n13,33", 2, "has no end"),
    ("from = [4, 13, 42]\nto = [25, 46, 63, 9]", 2, "same length"),
    ("jumps = {4: 25,\n13: 46", 1, "never closed"),
    ("4 25\n13 46]", 2, "closes nothing"),
    # Numbers that are not squares
    ("4 25\n13.5 46", 2, '"13.5" is not the number of a square'),
    ("4 25\nl3 4b", 2, "not the number of a square"),
    ("4 25\n1e1 46", 2, "not the number of a square"),
    ("4 25\n0x1F 9", 2, "not the number of a square"),
    ("4 25\nladder from thirteen to forty", 2, "in digits"),
    ("from,to\nNaN,25\n13,46", 2, '"NaN" is not the number of a square'),
    ("from,to\n4,N/A\n13,46", 2, '"N/A" is not the number of a square'),
    ("NaN,25\n13,46", 1, "25"),
    ("to,from,Year 7 notes\n25,4", 2, "may not be the two ends"),
    ("size 2000\n4;1.000", 2, "thousands"),
    ('from,to,notes\n4,25,"long\n13,46,short', 2, "quotation mark"),
    ("Snake pit\n4 25\n13 46", 2, "a title, or are these snakes"),
    ("25-Apr\n13-46", 1, "date"),
    ("from,to\n4,25\n#REF!,#REF!", 3, "#REF!"),
    (each("board[{a}] = {d:+}"), 1, "signed"),
    (each("{a},{d}"), 4, "signed"),
    ("offsets = {4: 21, 13: 33}", 1, "offsets"),
    ("board[4] += 21", 1, "not half of a jump"),
    ("The ladder on 4 climbs 21", 1, "not half of a jump"),
    ("# 0-indexed\n3 24", 1, "count from 0"),
    ('[{"from": [1, 4], "to": [3, 5]}]', 1, "a row and a column"),
    ("row,col\n1,4\n3,5", 1, '"row" and "col"'),
    # Numbers that do not fall into pairs
    (f"board = [{FLAT}]", 1, "100 numbers"),
    ("ladders = [4, 13,\n42, 51]", 1, "4 numbers"),
    ("3," + each("{a},{b}", SNAKES, ",") + ",3," + each("{a},{b}", LADDERS, ","), 1, "14 numbers"),
    ("4 25 21\n13 46 33", 1, "3 numbers"),
    ("1 38 37\n13 46", 1, "1 is not half"),
    ("4 -> 25 -> 31 -> 9", 1, "chain"),
    ("ladders = [4, 13]\nsnakes = [31, 58]", 1, "the starts of two"),
    ("Ladders,Snakes\n4,31\n13,58", 2, "not half of a jump"),
    ("from,to,cost\n4,25,7", 2, 'under "cost"'),
    ("from,to,length\n4,25,20", 2, "does not match"),
    ("to,from,cost\n25,4\n46 13 2", 3, "does not fit"),
    # Counts and sizes
    ("2,3\n4,25 13,46\n31,9 58,37 92,71", 1, "could count what follows"),
    ("99 6\n" + PAIRS, 1, "could count what follows"),
    ("3 ladders: 4 to 25, 13 to 46", 1, "says 3 ladders, but the text lists 2"),
    (both("4\n@", "{a} {b}", "\n"), 1, "does not count"),
    ("size: 64\n4 25\nsize: 81", 3, "64 on line 1"),
    ("size: 100\nrows: 8\ncolumns: 8\n4 25", 2, "do not make 8 rows"),
    ("size: 20000\n4 25", 1, "10,000"),
    ("N = 30\n4 25", 1, "30"),
    ("Board 64\n4 25", 1, "is 64 the size"),
    ("CELL_SIZE = 60\njumps = {4: 25}", 1, '60 after "cell size"'),
    ('{"goal": 64, "jumps": {"4": 25}}', 1, '64 after "goal"'),
    # Labels that contradict or cast doubt
    ("Snakes\n31 9\n4 25", 3, "goes up, but is listed as a snake"),
    ("snakes = {9: 31, 37: 58}", 1, "goes up, but is listed as a snake"),
    ("type,from,to\nladder,31,9", 2, "goes down, but is listed as a ladder"),
    ("top,bottom\n25,4", 2, "either way"),
    ("ladders = [Snake(31, 9)]", 1, "in a list of ladders"),
    ("4 to 25\nThere is no snake from 99 to 2.", 2, '"no"'),
    ("4 25\n~~99 2~~", 2, "~~"),
    ('[{"from": 99, "to": 2, "enabled": false}]', 1, '"false"'),
    ("from,to,used\n4,25,yes\n99,2,no", 3, "doubt"),
    ("Pupils 7-9\n" + PAIRS, 1, '"pupils"'),
    ("Snakes and ladders for pupils 7-9\n" + PAIRS, 1, "stand apart"),
    ("7-9 Mrs Green\n" + PAIRS, 1, "stand apart"),
    ("ladders = {4: 25, 13: 46}\nmoves = random.randint(1, 6)", 2, '"randint"'),
    ("ladders = {4: 25, 13: 46}\nnumSnakes = rand(5, 9)", 2, '"rand"'),
    ("ladders = {4: 25}\ntokens = {1: 7, 2: 9}", 2, '"tokens"'),
    ('{"start": 1, "end": 100, "ladders": {"4": 25}}', 1, "stand apart"),
    ('{"size": [8, 12], "jumps": [[4, 25]]}', 1, "stand apart"),
    ("Ladders: 4 to 25. Roll from 1 to 6.", 1, "stand apart"),
    ("Ladders\n4 25\n1-6 on the die", 3, "stand apart"),
    ("The squares go from 1 to 64\n4 25", 1, "the whole board"),
    ("The ladder on 4: 21 squares", 1, "not half of a jump"),
    ("board[80] = LAST\nboard[4] = 25", 1, "80"),
    ("[(80, WIN), (4, 25)]", 1, "80"),
    ("80,Home\n4,25", 1, "80"),
    ("1. 4 25\n2. 13 46\n3: 42", 3, "42"),
    ("Totals: 2 3\n" + PAIRS, 1, '2 after "totals"'),
    # Words that are not understood, and could change the meaning
    ("square,go back\n50,3\n60,5", 1, '"square" and "go back" do not say'),
    ("Move to,Land on\n14,4\n7,17", 1, '"Move to" and "Land on" do not say'),
    ("| Feld | zurück |\n|---|---|\n| 50 | 3 |", 1, "do not say"),
    ("Move to Land on\n14 4\n7 17", 2, '"to land on"'),
    ("square move forward\n4 10\n60 5", 2, "casts doubt"),
    ("Snakes (square, penalty)\n50 3\n60 5", 2, '"square, penalty"'),
    ("# square, steps back\nsnakes = {50: 3, 60: 5}", 2, '"steps back"'),
    ("go_back = {50: 3, 60: 5}", 1, 'what does "go back" mean'),
    ("move_by = {4: 10, 60: 5}", 1, '"by"'),
    ("# destination first\n14 4\n7 17", 2, '"destination first"'),
    ("Up: 4-14, 9-31\nDown: 7-17, 34-54", 2, "snakes written end first"),
    ("4,14,up\n7,17,down", 2, "snakes written end first"),
    ("# ladders\n2 38\n# snakes, low end first\n6 16", 4, "snakes written end first"),
    ("2 38\n/* the nasty\nsnakes */\n6 16", 4, "snakes written end first"),
    ("Schlangen\n6 16\n11 49", 2, 'what does "schlangen" mean'),
    ("Miss a turn: 12, 40", 1, "no ladders or snakes"),
    ("Lose a turn: 12 to 15", 1, '"turn"'),
    ("Safe squares: 12 to 15", 1, 'what does "safe squares" mean'),
    ("Ladders: 4-14; stars are on: 12, 40", 1, "stand apart"),
    ("4 25\nRoll again: 6", 2, "faces of the die"),
    ("4 25\nMiss a turn: 4", None, "square 4 starts a ladder"),
    ("/* numbered from 0 */\n3 24\n30 8", 1, "count from 0"),
    # More than one board
    ('{"snakes": {"31": 9, "58": 37},\n"snakes": {"92": 71, "80": 2}}', 2, "second list"),
    ("[{4: 25, 31: 9},\n{13: 46, 58: 37}]", 2, "second list"),
    ("Red\nladder 4 25\nsnake 31 9\nBlue\nladder 13 46", 4, "second board"),
    ("board,from,to\nA,4,25\nB,13,46", 3, "second board"),
    ("jumps:\n  4: 25\n---\njumps:\n  13: 46", 4, "second YAML document"),
    ("ladders: &up\n  4: 25\nsnakes: *up", 3, "aliases"),
    ("jumps: !!python/object/apply:print\n  - [4, 25]", 1, "tags"),
    ("4 25\n\0\0", 2, "not text"),
]


@pytest.mark.parametrize(("text", "line", "cause"), REFUSED, ids=lambda value: str(value)[:40])
def test_a_refusal_gives_the_line_and_the_cause(text, line, cause):
    with pytest.raises(BoardFileError) as caught:
        parse_board(text)
    assert str(caught.value).startswith(f"line {line}: " if line else cause)
    assert cause in caught.value.args[0]
    assert ("guess_boards" in str(caught.value)) == (cause != "not text")


@pytest.mark.parametrize(
    "text",
    [
        "ladders = {8: 2, 15: 11}",  # Distances, which swapped ends would make a wrong board of.
        "snakes = {6: 31, 8: 49}\nladders = {35: 28}",  # The names are swapped, not the ends.
        "2\n3 22\n27 6\n54 31",  # The number of players, not the size.
        "N = 30\n3 22",  # As a comment, this would leave a board of 100.
    ],
)
def test_a_refusal_gives_no_advice_that_would_make_a_wrong_board(text):
    with pytest.raises(BoardFileError) as caught:
        parse_board(text)
    assert not re.search("(?i)swap|size: |comment|remove", str(caught.value))


def test_code_is_never_run(tmp_path):
    witness = tmp_path / "ran"
    with pytest.raises(BoardFileError):
        parse_board(f"jumps = {{4: open({str(witness)!r}, 'w').write('x') + 24}}")
    assert not witness.exists()


def test_arguments_of_the_wrong_type_or_range():
    with pytest.raises(TypeError, match="read_board"):
        parse_board(b"4 25")
    with pytest.raises(TypeError, match="size must be a whole number"):
        parse_board("4 25", size="64")
    with pytest.raises(ValueError, match="size must be from 1"):
        parse_board("4 25", size=0)
