"""Lists of names, as teachers type them and as their systems export them.

The files in data/gradebooks are rebuilt from the platforms' sources and from public fixtures.
"""

from pathlib import Path

import openpyxl
import pytest

from snl.importing.names import Student, read_names, read_roster

pytestmark = pytest.mark.filterwarnings("error")

GRADEBOOKS = Path(__file__).parents[1] / "data" / "gradebooks"
BOTH = ["Ana Lee", "Zoë Ng"]


@pytest.fixture
def read(tmp_path):
    def read(text, encoding="utf-8"):
        (tmp_path / "names").write_bytes(text.encode(encoding))
        return read_names(tmp_path / "names")

    return read


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("Ana  Lee \r\n\r\nZoe\u0308 Ng", BOTH),
        ("1. Ana Lee\n2. Zoë Ng\n", BOTH),
        ("Name\nLee, Ana\nNg, Zoë\n", ["Lee, Ana", "Ng, Zoë"]),
        ("17,Ana Lee,ana@example.org\n18,Zoë Ng,\n", BOTH),
        ("Ana, Lee\nBo, Lee\nCy, Lee", ["Ana, Lee", "Bo, Lee", "Cy, Lee"]),
        ("Lee,Ana\nLee,Bo\nRoe,Cy", ["Lee, Ana", "Lee, Bo", "Roe, Cy"]),
        ("Username,Name\n#alee,Ana Lee\nzng,Zoë Ng", BOTH),
        ("1001\n1002\n", ["1001", "1002"]),
        ("Group 1\nGroup 2\nThe rest\n", ["Group 1", "Group 2", "The rest"]),
        ("Ana\n\nBen\n\nCy\n", ["Ana", "Ben", "Cy"]),
        ("Name\nAna\n\nBen\nCy\n", ["Ana", "Ben", "Cy"]),
        ("Student ID,Surname,First name\n1,Lee,Ana\n2,Ng,Zoë\n", BOTH),
        ("sep=;\nNom;Prénom;Note\nLee;Ana;1,5\nNg;Zoë;2\n", BOTH),
        ("Name\tRole\nLee, Ana\tStudent\n", ["Lee, Ana"]),
        ('Name,Notes\n"Ana Lee","maths; art"\n"Zoë Ng","art; music"', BOTH),
        ("Timestamp,What is your name?\n10/1/2026 9:05,Ana Lee\n10/1/2026 9:06,Zoë Ng", BOTH),
        ("Student First Name,Student Last Name\nAna,Lee\nZoë,Ng", BOTH),
        ("Student,Name\n1001,Ana Lee\n1002,Zoë Ng", BOTH),
        ("No,Name,,No,Name\n1,Ana Lee,,3,Cy Fox\n2,Zoë Ng", [*BOTH, "Cy Fox"]),
        ('Name,Feedback\nAna Lee,"Good.\nNext, try:\n3"\nZoë Ng,\n', BOTH),
        ('No, Name\n1, "Lee, Ana"\n', ["Lee, Ana"]),
        ("Name,ID\nAna Lee,1\nAl Grade,2\nZoë Ng,3", ["Ana Lee", "Al Grade", "Zoë Ng"]),
    ],
)
def test_names_are_found(read, text, names):
    assert read(text) == names


@pytest.mark.parametrize(
    ("text", "title"),
    [
        ("Class list\nAna Lee\nZoë Ng\n", "Class list"),
        ("9B, spring\n1. Ana Lee\n2. Zoë Ng\n", "9B"),
        ("\nMme Dupont\n\nAna Lee\nZoë Ng\n\n", "Mme Dupont"),
        ("Name,Set\nAna Lee,1\nZoë Ng,2\n\nTotal: 2,\n", "Total: 2"),
        ("# Year 9\nAna Lee\nZoë Ng\n", "# Year 9"),
        ("Students,,\n,,\nStudent ID,Surname,First name\n1,Lee,Ana\n2,Ng,Zoë\n", "Students"),
        ("Spring term\nAna Lee\nZoë Ng\n", "Spring term"),
        ("Klasse 7b\nAna Lee\nZoë Ng\n", "Klasse 7b"),
        ("Mme Dupont\n- Ana Lee\n- Zoë Ng\n", "Mme Dupont"),
        ("Name,Mark\nAna Lee,7\nZoë Ng,9\nAverage,8", "Average"),
        ("Name,Mark\nAna Lee,7\n#N/A,\nZoë Ng,9", "#N/A"),
        ("Name,Mail\nPunkte,\nAna Lee,ana@example.org\nZoë Ng,zoe@example.org", "Punkte"),
        ("Name,ID\nAna Lee,1\nAna Lee,1\nZoë Ng,2", "Ana Lee"),
    ],
)
def test_a_row_that_is_no_student_is_left_out_and_named(read, text, title):
    with pytest.warns(UserWarning, match=rf"'{title}'\) is left out"):
        assert read(text) == BOTH


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-be", "utf-32"])
def test_accents_survive(read, encoding):
    assert read("Ana Lee\nZoë Ng\n", encoding) == BOTH


def test_a_workbook_is_read_from_the_sheet_with_the_names(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["Exported on Monday"])
    sheet = book.create_sheet()
    for row in (["Name"], ["Ana Lee", "absent"], [], ["Zoë Ng"]):
        sheet.append(row)
    book.save(tmp_path / "class.xlsx")
    with pytest.warns(UserWarning, match="read 'Sheet1', and not 'Sheet'"):
        assert read_names(tmp_path / "class.xlsx") == BOTH


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "has no names"),
        ("Name,Class\n", "has no names"),
        ("Ana, Ben, Cy\n", "which part of 'Ana, Ben, Cy' is the name"),
        ("Name,Class\nLee, Ana,9B\n", "more cells than there are headings"),
        ("Ana,Student\nBen,Student\n", "no headings"),
        ('"Ana Lee\n' + "Zoë Ng\n" * 20, "a quotation mark takes in the rows below"),
        ('Name,Set\nAna Lee,"\nZoë Ng,"\nCy Fox,2\n', "a quotation mark"),
        ("Child,Parent name\nAna Lee,Jo Lee\nZoë Ng,Al Ng", "which column holds the names"),
        ("Ana Lee,here\nZoë Ng,here\nCy Fox,here", "which column holds the names"),
        ("%PDF-1.4", "this is a PDF"),
    ],
)
def test_what_is_unclear_is_refused(read, text, cause):
    with pytest.raises(ValueError, match=cause):
        read(text)


@pytest.mark.parametrize(
    ("platform", "row", "keys", "left_out"),
    [
        ("blackboard", 1, ("alee", "001"), []),
        ("brightspace", 1, ("001", "alee", "ana@example.org"), []),
        ("brightspace-mixed", 1, ("001", "alee"), []),
        ("canvas", 3, ("1", "U1", "alee"), ["Manual Posting", "Points Possible", "Student, Test"]),
        ("classroom", 3, ("ana@example.org",), ["Date", "Points"]),
        ("moodle-quiz", 1, ("ana@example.org",), ["Overall average"]),
        ("moodle-worksheet", 1, ("11", "ana@example.org"), []),
    ],
)
def test_a_gradebook_gives_its_students_and_no_others(platform, row, keys, left_out):
    path = GRADEBOOKS / f"{platform}.csv"
    roster, saved = read_roster(path), path.read_bytes().replace(b"\r", b"")
    names = ["Lee, Ana", "Roe, Bo"] if platform == "canvas" else ["Ana Lee", "Bo Roe"]
    assert [each.name for each in roster.students] == names + ["Cy Fox"] * ("mixed" in platform)
    assert (roster.students[0], roster.header) == (Student(names[0], row, keys), 0)
    assert f"from {names[0]} (row {row + 1})" in roster.notes[0]
    assert [note.split("'")[1] for note in roster.notes[1:]] == left_out
    if platform != "blackboard" and "worksheet" not in platform:  # They quote what needs none.
        lines = [",".join(f'"{c}"' if "," in c else c for c in row) for row in roster.sheet.rows]
        assert "\n".join([*lines, ""]).encode(roster.sheet.encoding) == saved


@pytest.mark.parametrize(
    "text",
    [
        "Name,Email\nAna Lee,ana@example.org\nZoë Ng,zoe@example.org\nCy Fox,",
        "Name,Mark\nAna Lee,7\nZoë Ng,9\nCy Fox,8\nGemiddelde,8",
        "Chemistry\nAna Lee\nZoë Ng\nCy Fox",
    ],
)
def test_a_row_in_doubt_is_read_and_named(read, text):
    with pytest.warns(UserWarning, match="is read, but check it"):
        assert len(read(text)) == text.count("\n") + 1 - text.startswith("Name")


def test_the_only_column_of_words_is_read_under_any_heading(read):
    with pytest.warns(UserWarning, match="names were taken from 'Jak się nazywasz"):
        assert read("Czas,Jak się nazywasz?\n9:05,Ana Lee\n9:06,Zoë Ng") == BOTH


@pytest.mark.parametrize(
    "statuses",
    [
        ["Submitted for grading", "No submission"],
        ["Submitted for grading - 2 days late", "No submission - overdue by: 3 days"],
        ["Zur Bewertung abgegeben", "Keine Abgabe"],
        ["已提交", "未提交", "已提交"],
    ],
)
@pytest.mark.parametrize("mail", ["", "p{}@example.org"])
def test_a_worksheet_for_blind_marking_has_no_names(read, statuses, mail):
    rows = [f"Participant {n},{mail.format(n)},{s},,4.00," for n, s in enumerate(statuses, 11)]
    headings = "Identifier,Email address,Status,Grade,Maximum Grade,Feedback comments"
    with pytest.raises(ValueError, match=r"does not look like one.*export the list again"):
        read("\n".join([headings, *rows]))


def test_two_attempts_do_not_make_a_name_a_remark(read):
    rows = "Ana Lee,ana@example.org\nZoë Ng,zoe@example.org\n"
    with pytest.warns(UserWarning, match="repeats row|names were taken from"):
        assert read(f"Uczeń,Adres\n{rows}{rows}") == BOTH


def test_keys_are_whole_logins_and_plain_ids(tmp_path):
    (path := tmp_path / "class.csv").write_text("Login,ID,Name,Mark\nalee1,7.0,A,9\nbroe2,#N/A,B,8")
    assert [each.keys for each in read_roster(path).students] == [("alee1", "7"), ("broe2",)]


def test_windows_1252_is_a_guess_and_says_so(read):
    with pytest.warns(UnicodeWarning, match="Windows-1252. If 'Zoë' .* as UTF-8"):
        assert read("Ana Lee\nZoë Ng\n", "cp1252") == BOTH
    with pytest.warns(UnicodeWarning, match="£ukasz"):
        read("Łukasz\n", "cp1250")


def test_what_is_hidden_in_a_workbook_is_told(tmp_path):
    book = openpyxl.Workbook()
    old, new = book.active, book.create_sheet("Now")
    for sheet, names in ((old, ["Cy Fox"]), (new, BOTH)):
        for name in ("Name", *names):
            sheet.append([name])
    book.active, old.sheet_state, new.row_dimensions[3].hidden = new, "hidden", True
    book.save(tmp_path / "class.xlsx")
    assert read_roster(tmp_path / "class.xlsx").notes == [
        "The students run from Ana Lee (row 2) to Zoë Ng (row 3).",
        "Of the workbook's sheets, snl read 'Now', and not 'Sheet' (hidden).",
        "The hidden rows of 'Now' were read like the others: 3.",
    ]
