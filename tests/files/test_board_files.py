"""Files: encodings, workbooks, and input that is hostile or merely huge."""

import datetime
import io
import itertools
import json
import re
import zipfile
from pathlib import Path

import openpyxl
import pytest
from board_texts import BOARD, BOTH, FORMS, LADDERS, LOW_FIRST, each
from hypothesis import given, settings
from hypothesis import strategies as st

from snl import Board, guess_boards, parse_board, read_board
from snl.files.board_file import board_in as parse_bytes
from snl.files.board_file import board_text

DATA = Path(__file__).parents[1] / "data"
ROWS = [["From", "To"], *BOTH]


def workbook(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    book.save(data := io.BytesIO())
    return data.getvalue()


def with_sheet_xml(data, change):
    old, changed = zipfile.ZipFile(io.BytesIO(data)), io.BytesIO()
    with old, zipfile.ZipFile(changed, "w", zipfile.ZIP_DEFLATED) as new:
        for name in old.namelist():
            content = old.read(name)
            new.writestr(name, change(content) if name.endswith("sheet1.xml") else content)
    return changed.getvalue()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32", "cp1252"])
def test_encodings(tmp_path, encoding):
    path = tmp_path / "board.dat"
    path.write_bytes(("Café board\r\n" + each("{a}–{b}", joint="\r\n")).encode(encoding))
    assert (read_board(path), read_board(str(path)).name) == (BOARD, "Café board")


@pytest.mark.parametrize(
    "sheets",
    [
        {"Sheet": ROWS},
        {"Sheet": BOTH},
        {"Sheet": [["Room 12", datetime.date(2024, 3, 12)], [], *ROWS]},
        {"Sheet": [[], [None, "End", "Start"], *([None, float(b), f" {a}"] for a, b in BOTH)]},
        {"Read me": [["Drawn by 28 pupils"]], "Board": ROWS, "Blank": []},
        {"Ladders": LADDERS, "Chutes": LOW_FIRST},
    ],
)
def test_workbooks(tmp_path, sheets):
    (path := tmp_path / "board.xlsx").write_bytes(workbook(**sheets))
    assert read_board(path) == BOARD


@pytest.mark.parametrize("ending", ["xlsx", "csv", "txt"])
def test_files_saved_by_libreoffice(ending):
    """One sheet with a merged title, formulas for the kinds and ends, and ends shown as 25.00.

    LibreOffice Calc 7.4 saved it, by `soffice --headless --convert-to FILTER`, as:
    xlsx; 'csv:Text - txt - csv (StarCalc):59,34,1,1,,0,true,true,true' (semicolons, quoted,
    Windows-1252); and 'txt:Text - txt - csv (StarCalc):9,34,65535,1' (tabs, UTF-16).
    """
    board = read_board(path := DATA / f"board-libreoffice.{ending}")
    assert (board, board.name) == (BOARD, "Zoë's board")
    assert guess_boards(path)[0] == BOARD


@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be"])
def test_a_byte_order_mark_gives_the_order(encoding):
    assert parse_bytes(("\ufeff" + each("{a} {b}")).encode(encoding)) == BOARD


def test_a_formula_with_no_saved_value_is_refused():
    unsaved = workbook(Sheet=[["From", "To"], [4, "=A2+21"]])
    with pytest.raises(ValueError, match=r"the formula in B2 has no saved value"):
        parse_bytes(unsaved)


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (workbook(Red=ROWS[:3], Blue=ROWS[3:]), "several sheets"),
        (workbook(Sheet=[[datetime.date(2024, 4, 25)], ["13-46"]]), "line 1"),
        (workbook(Sheet=[["13-46"], [datetime.time(4, 25)]]), "line 2"),
        (workbook(Sheet=[*ROWS, [77]]), "line 8: 77 is only one end"),
        (workbook(Sheet=[*ROWS, [77, 80.5]]), "line 8: .*80.5"),
        (workbook(Sheet=ROWS)[:900], "not a readable xlsx"),
        (with_sheet_xml(workbook(Sheet=ROWS), lambda xml: xml[:-40]), "not a readable xlsx"),
        (with_sheet_xml(workbook(Sheet=ROWS), lambda xml: xml + b" " * 10**7), "far more"),
        (
            with_sheet_xml(
                workbook(S=ROWS), lambda x: x.replace(b'row r="7"', b'row r="999999999"')
            ),
            "far more",
        ),
        (b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1\0", "not text"),
        (b"%PDF-1.7 4 25", "not text"),
        (b"4 25\n" + b" " * 10**6, "over 1 MB"),
        (b"4 25\n" * 10**5, "over 50,000 numbers"),
        (b'{"a":' * 10**5, "JSON is damaged"),
        (b"a = " + b"[" * 10**5, "left open"),
        (b"snl_format = 2\n" + b"a." * 10**5 + b"a = 1", "line 2"),
        (b"4 = " + b"9" * 10**5, "not the number of a square"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_files_that_are_refused(data, cause):
    with pytest.raises(ValueError, match=cause):
        parse_bytes(data)


def test_paths_that_are_not_files(tmp_path):
    with pytest.raises(FileNotFoundError):
        read_board(tmp_path / "missing.txt")
    with pytest.raises(ValueError, match="use parse_board"):
        read_board("4 25\n31 9")
    with pytest.raises(TypeError, match="path must be"):
        read_board(0)


def test_the_largest_board_fits_within_the_limits():
    board = Board(
        {square: 10_000 - square for square in range(1, 10_000) if square != 5000}, size=10_000
    )
    assert parse_board(board_text(board)) == board
    assert parse_board(json.dumps(dict(board.jumps), indent=1), size=10_000) == board


# Fuzzing


def read_or_refused(data):
    """A board or None: any other error fails the test."""
    try:
        return parse_bytes(data)
    except ValueError:
        return None


NUMBERS = ["0", "1", "2", "3", "100", "38.0", "1.5", "-7", "10x10", "7B"]
WORDS = ["snakes", "ladder", "L", "from", "to", "top", "tail", "size", "rows", "name", "id", "type"]
WORDS += ["squares", "total", "#", "//", "/*", "*/"]
MARKS = ["->", "→", "<-", "---", "&a", "*a", *"()[]{},;:=|-.\"'\\ \t\n\n\n"]
PIECES = st.sampled_from(NUMBERS + WORDS + MARKS)
SQUARES = sorted(square for pair in BOTH for square in pair if square > 9)
DERIVED = ("exponents", "any ids")  # Their squares cannot just be written over.


@settings(max_examples=150)
@given(
    st.sampled_from([text for form, text in FORMS.items() if form not in DERIVED]),
    st.lists(st.integers(11, 98), min_size=len(SQUARES), max_size=len(SQUARES), unique=True),
)
def test_a_form_is_read_whatever_its_squares(text, squares):
    moved = dict(zip(SQUARES, sorted(squares), strict=True))
    pattern = rf"(?<![1-9])({'|'.join(map(str, SQUARES))})(?!\d)"
    text = re.sub(pattern, lambda square: str(moved[int(square[1])]), text)
    assert parse_board(text) == Board({moved.get(a, a): moved.get(b, b) for a, b in BOTH})


@settings(max_examples=200)
@given(st.lists(PIECES, max_size=8), st.lists(PIECES, max_size=8), st.sampled_from(["", " "]))
def test_word_salad_never_alters_a_jump_that_is_plainly_stated(above, below, joint):
    text = f"{joint.join(above)}\n\n(44 -> 66)\n\n{joint.join(below)}"
    if (board := read_or_refused(text.encode())) and "/*" not in text:
        assert board.jumps[44] == 66
        others = {square for pair in board.jumps.items() for square in pair} - {44, 66}
        assert others <= {int(digits) for digits in re.findall(r"\d+", text)}


@settings(max_examples=200)
@given(st.sampled_from([*FORMS.values()]), PIECES, st.data())
def test_damage_to_one_jump_leaves_the_others_or_is_refused(text, piece, data):
    square = data.draw(st.sampled_from(["13", "46", "58"]))
    before, _, after = text.rpartition(square)
    board = read_or_refused(f"{before}{piece}{after}".encode())
    if board and before and piece in NUMBERS + MARKS:
        whole = {(start, end) for start, end in BOTH if int(square) not in (start, end)}
        assert whole <= set(board.jumps.items())


@settings(max_examples=40)
@given(st.binary(max_size=60), st.integers(0, 5000))
def test_a_damaged_workbook_is_read_or_refused(noise, at):
    data = (DATA / "board-libreoffice.xlsx").read_bytes()
    assert read_or_refused(data[: at + 4] + noise + data[at + 4 + len(noise) :]) in (BOARD, None)


def test_a_lost_or_spoiled_square_is_never_passed_over():
    forms = [form for form in FORMS if form != "a column for each kind"]  # It allows blanks.
    for form, square in itertools.product(forms, ("46", "58")):
        before, _, after = FORMS[form].partition(square)
        for spoiled in ("", f"{square}.5", f"{square}o", f"{square} 77 "):
            assert read_or_refused(f"{before}{spoiled}{after}".encode()) in (None, BOARD), form
