"""Text is read rightly, or refused with the line and the cause."""

import re

import pytest
from board_texts import BOARD, BOTH, FORMS, PAIRS, TITLES, each

from snl import BOARDS, Board, Rules, parse_board
from snl.files.board_file import BoardFileError


@pytest.mark.parametrize("form", FORMS)
def test_each_form_is_read_in_any_letter_case_and_with_any_line_ending(form):
    text = FORMS[form]
    texts = [text, text.replace("\n", "\r\n"), text.replace("\n", "\r"), f"\ufeff\n{text}\n\n"]
    if form not in ("repr", "typed dicts"):  # Their case carries meaning.
        texts += [text.upper(), text.lower()]
    assert [parse_board(text) for text in texts] == [BOARD] * len(texts)


@pytest.mark.parametrize("title", TITLES)
def test_a_title_changes_nothing(title):
    forms = ["pairs", "sections", "to, from", "side by side", "Python dict", "YAML maps"]
    for form in forms:
        assert parse_board(f"{title}\n\n{FORMS[form]}") == BOARD, form


@pytest.mark.parametrize(
    ("line", "size", "columns"),
    [
        ("size: 120", 120, 12),
        ("Size,120", 120, 12),
        ("BOARD_SIZE = 144", 144, 12),
        ("Number of squares: 144", 144, 12),
        ("A board of 1,000 squares", 1000, 40),
        ("Our 120-square board", 120, 12),
        ("The last square is 120.", 120, 12),
        ("The board is 12 by 12.", 144, 12),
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
        ('{"name": "up // down", "3": 22}', "up // down"),
        ("jumps = {3: 22}", ""),
        ("Attic board, 8x8\n3 to 22", "Attic board, 8x8"),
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


@pytest.mark.parametrize(
    "words",
    [
        "Miss-a-turn squares: 12, 40\nRoll again on 7",
        "Lose a turn on 12 and 40. Extra turn: 7",
        "Squares 12 and 40 are miss a turn squares.\nIf you land on 7, roll again!",
        "miss_turn = [12, 40]\nroll_again = [7]",
    ],
)
def test_special_squares_in_everyday_words(words):
    for form in ("pairs", "sections", "from, to", "type, spaces"):
        assert parse_board(f"{FORMS[form]}\n{words}") == SPECIAL, form
    table = FORMS["title and blank rows"] + "\nMiss a turn;12;\nmiss a turn;40;\nRoll again;7;"
    assert parse_board(table) == SPECIAL


@pytest.mark.parametrize(
    "text",
    [
        '[Ladders]\n3 = 22\n[Rules]\nFinish = "Exact"\nAgain_On = [6]',
        "Ladder: 3-22\nFinish: exact\nAgain on: 6",
        '{"finish": "exact", "rules": {"again_on": [6]}, "jumps": {"3": 22}}',
        "snl.explore(snl.Board({3: 22}), snl.Rules(finish='exact', again_on=(6,)))",
    ],
)
def test_rules_are_kept(text):
    board = parse_board(text)
    assert (board, board.rules) == (Board({3: 22}), Rules(finish="exact", again_on=[6]))


@pytest.mark.parametrize(
    "text",
    [
        "# TODO add snakes\n4 to 25\n31 to 9",
        "# with lots of snakes\n4 25\n31 9",
        "Ladders\n4 25\n# now some nasty snakes\n31 9",
        "#draft\n4 25 #short\n# swap #3 later\n31 9\n#You need an exact roll to finish.",
        "/* 2 to 3 */\n4 25 /* short */\n31 9",
        '{"4": 25, // 2 to 3\n"31": 9 /* long */}',
        "Foot,Top\n4,25\nHead,Tail\n31,9",
        "Ladders\nHead,Tail\n25,4\nSnakes\nHead,Tail\n31,9",
        '[{"head": 31, "tail": 9}, {"foot": 4, "top": 25}]',
    ],
)
def test_a_comment_changes_nothing_and_a_head_is_a_snakes(text):
    assert repr(parse_board(text)) == repr(Board({4: 25, 31: 9}))


# Pairing up the numbers of most of these gives a legal board, and a wrong one.
REFUSED = [
    ("", None, "no ladders or snakes"),
    ("Our board, still to be drawn", None, "no ladders or snakes"),
    # Jumps that no board has
    ("4 25\n31 9\n31 44", 3, "already starts a snake to 9"),
    ('{\n"31": 9,\n"31": 44\n}', 3, "already starts a snake to 9"),
    ("[jumps]\n31 = 9\n31 = 44", 3, "already starts a snake to 9"),
    ("4 25\n100 9", 2, "last square"),
    ("4 25\n7 7", 2, "onto itself"),
    ("4 25\n91 117", 2, "beyond the last square, 100"),
    ("size = 100\n[ladders]\n4 = 25\n91 = 117", 4, "beyond the last square, 100"),
    ("4 25\nMiss a turn: 4", 2, "square 4 starts a ladder"),
    # Halves, and numbers that do not fall into pairs
    ("4 25\n13\n31 9", 2, "which jump 13"),
    ("from 13\nfrom 4 to 25", 1, "which jump 13"),
    ("from,to\n4,25\n13,\n,9", 3, "13 is only one end"),
    ('[{"from": 13, "to": null}]', 1, "13 is only one end"),
    ("jumps = {4: 25,\n13: 4", 2, "left open"),
    ("ladders = [4, 13, 42, 51]", 1, "4 is not a jump"),
    ("Ladders: 4, 13\nSnakes: 31, 58", 1, "which jump 4"),
    ("Ladders on 4 and 13", 1, "which jump 4"),
    ("Ladders,Snakes\n4,31\n13,58", 2, "which jump 4"),
    ("from = [4, 13]\nto = [25, 46]", 1, "not the number of a square"),
    ("4 -> 25 -> 31 -> 9", 1, "which jump 4"),
    ("The ladder on 4: 21 squares", 1, "which jump 4"),
    ("The squares go from 1 to 64\n4 25", 1, "which jump 1"),
    ("2,3\n4,25 13,46\n31,9 58,37 92,71", 1, "could count the jumps"),
    # Numbers that are not squares
    ("4 25\n13.5 46", 2, "“13.5” is not the number of a square"),
    ("from,to\n4,N/A\n13,46", 2, "“N/A” is not the number of a square"),
    ("from,to\n4,25\n#REF!,#REF!", 3, "not understood"),
    ("size 2000\n4;1.000", 2, "“1.000”"),
    ("4 25\n25-Apr", 2, "“apr”"),
    (each("{a} {d}"), 4, "“-”"),
    ('from,to,notes\n4,25,"long\n13,46,short', 2, "quotation mark"),
    ("from,to\n4,25,7", 2, "“7” has no known heading"),
    ('{"size": "n/a", "ladders": {"4": 25}}', 1, "size must be a whole number"),
    # Facts that disagree
    ("3 ladders: 4 to 25, 13 to 46", 1, "says 3 ladders, but the text lists 2"),
    ("size: 64\n4 25\nsize: 81", 3, "second size, after line 1"),
    ("size: 100\nrows: 8\ncolumns: 8\n4 25", 2, "second size"),
    ("size: 20000\n4 25", 1, "10,000"),
    ("Snakes\n31 9\n4 25", 3, "4 to 25 is not a snake"),
    ("snakes = {9: 31, 37: 58}", 1, "9 to 31 is not a snake"),
    ("from,to,kind\n4,25,ladder\n62,81,laddr", 3, "“laddr”"),
    ("top,bottom\n25,4", 2, "either way"),
    ("head,foot\n25,4", 2, "either way"),
    ('{"snakes": {"31": 9},\n"snakes": {"92": 71}}', 2, "second list"),
    # Words that could change the meaning, and so are no title
    ("Ladders: 3-22\nYou need an exact roll to finish.", 2, "finish: exact"),
    ("You need an exact roll to finish.\nLadders: 3-22", 1, "finish: exact"),
    ("3-22\nRules: bounce back if you overshoot", 2, "“bounce”"),
    ("N = 30\n4 25", 1, "size: 64"),
    ("We put a ladder between 4 and 25\n31 9", 1, "“put”"),
    ("4 to 25\nThere is no snake from 99 to 2.", 2, "says 0 snakes"),
    ("Red\nladder 4 25\nBlue\nladder 13 46", 3, "“blue”"),
    ("ladders = {4: 25}\ntokens = {1: 7, 2: 9}", 2, "“tokens”"),
    ('[{"from": 99, "to": 2, "enabled": false}]', 1, "not understood"),
    ("square,go back\n50,3\n60,75", 1, "is this a title"),
    ("Move to Land on\n14 4\n7 17", 1, "is this a title"),
    ("Schlangen\n6 16\n11 49", 1, "is this a title"),
    ("von 4 nach 25\n31 9", 1, "“von”"),
    ("Lucky Dice\n4 to 25", 1, "name: Attic"),
    ("# my first board, with no snakes\n4 25\n13 46", 1, "are those below snakes"),
    ("4 25\n# watch out for the snakes\n13 46", 2, "are those below snakes"),
    ("Ladders\n4 25\n# now some nasty snakes\n9 31", 3, "are those below snakes"),
    ("head,tail\n31,9\n4,25", 3, "4 to 25 is not a snake"),
    ("4 25\nLose a turn: 12 to 15", 2, "list each special square"),
    ("4 25\nRoll again on a 6", 2, "a square, or the die"),
]


@pytest.mark.parametrize(("text", "line", "cause"), REFUSED, ids=lambda value: str(value)[:40])
def test_a_refusal_gives_the_line_and_the_cause(text, line, cause):
    start = f"line {line}: " if line else "this"
    with pytest.raises(BoardFileError, match=f"^{start}.*{re.escape(cause)}.*guess_boards"):
        parse_board(text)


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
