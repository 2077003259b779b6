"""A gradebook comes back as it came, but for the totals."""

import codecs
import io

import openpyxl
import pytest

from snl.classroom.gradebook import Gradebook
from snl.importing.names import read_roster

pytestmark = pytest.mark.filterwarnings("ignore::UnicodeWarning")


@pytest.fixture
def fill(tmp_path):
    def fill(data, heading="Week 1", totals=(2.5, None)):
        (path := tmp_path / "gradebook").write_bytes(data)
        return Gradebook(path, read_roster(path), heading).filled(totals)

    return fill


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "cp1252", "utf-16", "utf-16-le"])
@pytest.mark.parametrize(
    "text",  # What is to be added is in <>.
    [
        "Name,ID,Week 1\r\nZoë Ng,007,<2.5>\r\nBo Roe,008,9\r\n",
        'Class 9B\n\nName;ID;week 1 ;Note\nZoë Ng;007;<2,5>;"a;\nb ""c"""\n\nBo Roe;008;;=1+1',
        "sep=;\rName;ID;Quiz<;Week 1>\rZoë Ng;007;1.5<;2.5>\rBo Roe;008;2<;>\r",
        '"Name"\t"ID"<\t"Week 1">\n"Ng, Zoë"\t"007"<\t"2.5">\n"Roe, Bo"\t"008"<\t"">\n',
        "Name,ID,Quiz,Week 1\nZoë Ng,007<,,2.5>\nBo Roe,008\n",
        "Name,ID,<Week 1,>End\nZoë Ng,#007,<2.5,>#\nBo Roe,#008,<,>#\n",
    ],
)
def test_no_other_byte_changes(fill, text, encoding):
    before = "".join(part.partition(">")[2] or part * (">" not in part) for part in text.split("<"))
    after = text.replace("<", "").replace(">", "")
    assert fill(before.encode(encoding)) == after.encode(encoding)


def test_the_order_of_bytes_and_an_odd_heading_are_kept(fill):
    before, after = "Name\nAna Lee\nBo Roe\n", 'Name,"A, ""b"""\nAna Lee,2.5\nBo Roe,\n'
    mark = codecs.BOM_UTF16_BE
    assert fill(mark + before.encode("utf-16-be"), 'A, "b"') == mark + after.encode("utf-16-be")


def test_grades_that_are_letters_of_the_names_are_replaced(fill):
    assert fill(b"Name,Week 1\nAna Lee,A\nBo Roe,B") == b"Name,Week 1\nAna Lee,2.5\nBo Roe,B"


def test_a_workbook_keeps_its_other_cells_sheets_and_styles(fill):
    book = openpyxl.Workbook()
    book.active.append(["Read me"])
    sheet = book.create_sheet("Marks")
    for row in [["Class 9B"], [], ["Name", "ID"], ["Ana Lee", "007"], ["Bo Roe", 8]]:
        sheet.append(row)
    sheet["B5"].number_format = "000"
    book.save(file := io.BytesIO())
    filled = openpyxl.load_workbook(io.BytesIO(fill(file.getvalue(), "=Week 1")))
    sheet = filled["Marks"]
    assert [*sheet.values][2:] == [
        ("Name", "ID", "=Week 1"),
        ("Ana Lee", "007", 2.5),
        ("Bo Roe", 8, None),
    ]
    assert (sheet["C3"].data_type, sheet["B5"].number_format) == ("s", "000")
    assert filled.worksheets[0]["A1"].value == "Read me"


@pytest.mark.parametrize(
    ("text", "heading", "cause"),
    [
        ("Ana Lee\nBo Roe", "Week 1", "needs headings"),
        ("No,Name,,No,Name\n1,Ana Lee,,2,Bo Roe", "Week 1", "a row for each student"),
        ("Name\nLee, Ana\nRoe, Bo", "Week 1", "would part the names"),
        ("Name,Quiz,quiz\nAna Lee,1,2\nBo Roe,3,4", "Quiz", "must name one column"),
        ("Name,ID\nAna Lee,007\nBo Roe,008", "id", "says who the students are"),
        ("First name,Last name\nAna,Lee\nBo,Roe", "Last name", "says who the students are"),
    ],
)
def test_a_column_that_cannot_take_the_marks_is_refused(fill, text, heading, cause):
    with pytest.raises(ValueError, match=cause):
        fill(text.encode(), heading)
