"""Lists of names, as teachers type them and as their systems export them.

The files in data/gradebooks are rebuilt from the platforms' sources and from public fixtures.
"""

from pathlib import Path

import openpyxl
import pytest

from snl.classroom.roster import Student, read_roster

pytestmark = pytest.mark.filterwarnings("error")

GRADEBOOKS = Path(__file__).parents[1] / "data" / "gradebooks"
BOTH = ["Ana Lee", "Zoë Ng"]


@pytest.fixture
def read(tmp_path):
    def read(text, encoding="utf-8"):
        (tmp_path / "names").write_bytes(text.encode(encoding))
        return read_roster(tmp_path / "names").names()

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
        ("Last name,Preferred name,First name,ID\nLee,,Ana,41001\nNg,Zo,Zoë,41002", BOTH),
        ("Full name,First name\nAna Lee,Ana\nZoë Ng,Zoë", BOTH),
        ("ID,Vollständiger Name,Status\nTeilnehmer/in1,Ana Lee,x\nTeilnehmer/in2,Zoë Ng,y", BOTH),
        ("Ana Lee\nAna Lee", ["Ana Lee", "Ana Lee (2)"]),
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
        ("Name,Mark\nAna Lee,7\nZoë Ng,9\nAverage,8", "Average"),
        ("Name,Mark\nAna Lee,7\n#N/A,\nZoë Ng,9", "#N/A"),
        ("Name,ID\nAna Lee,1\nAna Lee,1\nZoë Ng,2", "Ana Lee"),
    ],
)
def test_a_row_that_is_no_student_is_left_out_and_named(read, tmp_path, text, title):
    assert read(text) == BOTH
    assert any(f"'{title}') is left out" in n for n in read_roster(tmp_path / "names").notes())


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-32", "cp1252"])
def test_accents_survive(read, encoding):
    assert read("Ana Lee\nZoë Ng\n", encoding) == BOTH


def test_a_workbook_is_read_from_the_sheet_with_the_names(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["Exported on Monday"])
    sheet = book.create_sheet()
    for row in (["Name"], ["Ana Lee", "absent"], [], ["Zoë Ng"]):
        sheet.append(row)
    book.save(tmp_path / "class.xlsx")
    assert read_roster(tmp_path / "class.xlsx").names() == BOTH


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "has no names"),
        ("Name,Class\n", "has no names"),
        ("Ana, Ben, Cy\n", "which part of row 1 is the name"),
        ("Name,Class\nLee, Ana,9B\n", "more cells than headings"),
        ("No,Name,,No,Name\n1,Ana Lee,,3,Cy Fox", "two columns of names"),
        ('"Ana Lee\n' + "Zoë Ng\n" * 20, "a quotation mark takes in the rows below"),
        ('Name,Set\nAna Lee,"\nZoë Ng,"\nCy Fox,2\n', "a quotation mark"),
        ("Identifier,Status,Grade\nParticipant 11,Submitted,", "put the heading Name"),
        ("Ana Lee,here\nZoë Ng,here\nCy Fox,here", "put the heading Name"),
        ("Kid,Score\nAna,3\nBo,4", "which part of row 1 is the name"),
        ("%PDF-1.4", "not text"),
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
    roster = read_roster(path)
    names = ["Lee, Ana", "Roe, Bo"] if platform == "canvas" else ["Ana Lee", "Bo Roe"]
    assert [each.name for each in roster.students] == names + ["Cy Fox"] * ("mixed" in platform)
    assert (roster.students[0], roster.header) == (Student(names[0], row, keys), 0)
    assert f"from {names[0]} to" in roster.notes()[0]
    assert [note.split("'")[1] for note in roster.notes()[1:]] == left_out


def test_a_last_row_with_no_id_is_pointed_out(tmp_path):
    (path := tmp_path / "class.csv").write_text("Name,ID\nAna Lee,1\nChecked by Mr Smith,")
    assert "'Checked by Mr Smith' has no id" in read_roster(path).notes()[-1]


def test_keys_are_whole_logins_and_plain_ids(tmp_path):
    (path := tmp_path / "class.csv").write_text("Login,ID,Name,Mark\nalee1,7.0,A,9\nbroe2,#N/A,B,8")
    assert [each.keys for each in read_roster(path).students] == [("alee1", "7"), ("broe2",)]
