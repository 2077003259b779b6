"""The file to upload has who the students are, her column, and no other grade."""

from pathlib import Path

import openpyxl
import pytest

from snl.classroom.gradebook import Gradebook
from snl.classroom.roster import read_roster

EXPORTS = Path(__file__).parents[1] / "data" / "gradebooks"


@pytest.fixture
def upload(tmp_path):
    def upload(export, column="Week 1", most=4, scale=False, totals=(2.5,)):
        if isinstance(path := export, str):
            (path := tmp_path / "export").write_text(export, encoding="utf-8")
        roster = read_roster(path)
        filled = Gradebook(roster, column, most, scale).filled
        return filled(dict(zip(roster.students, totals, strict=False))).decode().splitlines()

    return upload


def test_canvas_gets_its_ids_and_no_row_for_one_without_a_total(upload):
    assert upload(EXPORTS / "canvas.csv", most=10) == [
        "Student,ID,SIS User ID,SIS Login ID,Section,Week 1 (77)",
        ",,,,,Manual Posting",
        "Points Possible,,,,,10.00",
        '"Lee, Ana",1,U1,alee,Sec 1,2.5',
    ]


@pytest.mark.parametrize(
    "dressed",
    [
        "{} (77)",
        "{} [Total Pts: 4 Score] |501",
        "{} Points Grade <Numeric MaxPoints:4>",
        "Assignment: {} (Real)",
        "{}",
    ],
)
def test_the_heading_is_found_as_each_platform_writes_it(upload, dressed):
    tenth, first = dressed.format("Week 10"), dressed.format("WEEK 1")
    export = f"Name,{tenth},{first},Email,End-of-Line Indicator\nAna Lee,3,1,a@example.org,#"
    assert upload(export) == [
        f"Name,Email,{first},End-of-Line Indicator",
        "Ana Lee,a@example.org,2.5,#",
    ]


@pytest.mark.parametrize(
    ("export", "column", "offered"),
    [
        ("Name,Week 10 (7),Quiz\nAna Lee,,", "Week 1", r"'Week 10 \(7\)' or 'Quiz'"),
        ("Name,Lab (7),Lab (8),Quiz\nAna Lee,,,", "Lab", r"'Lab \(7\)' or 'Lab \(8\)'\."),
        ("Name,ID,Quiz\nAna Lee,1,", "ID", "'Quiz'"),
        ("Ana Lee\nBo Roe", "Week 1", "with headings"),
    ],
)
def test_if_unsure_it_lists_the_headings(upload, export, column, offered):
    with pytest.raises(ValueError, match=offered):
        upload(export, column)


@pytest.mark.parametrize(
    "export",
    [
        "Student,Week 1 (7)\n Points Possible,100\nAna Lee,",
        "Name,Week 1 [Total Pts: 100 Score] |501\nAna Lee,",
        "Name,Week 1 Points Grade <Numeric MaxPoints:100 Weight:5>\nAna Lee,",
        "Name,Week 1,Maximum Grade\nAna Lee,,100.00",
        "Last Name,First Name,Week 1\nDate,,1 Sep\nPoints,,100\nLee,Ana,",
    ],
)
def test_another_maximum_is_refused_or_scaled_to(upload, export):
    with pytest.raises(ValueError, match=r"out of 4, but .* out of 100. Add --scale"):
        upload(export)
    assert upload(export, scale=True)[-1].endswith(",62.5")


def test_a_new_column_is_headed_as_brightspace_wants_it(upload):
    assert upload(EXPORTS / "brightspace.csv")[0].endswith(
        "Week 1 Points Grade,End-of-Line Indicator"
    )


def test_scaling_needs_a_maximum(upload):
    with pytest.raises(ValueError, match=r"states no maximum. Make it \d"):
        upload("Name,Week 1\nAna Lee,", scale=True)


def test_one_who_is_excused_stays_so_and_a_dash_is_no_mark(upload, tmp_path):
    export = "Name;Week 1\nAna Lee;-\nBo Roe;EX\nCy Fox;1,5\nDi Poe;3"
    assert upload(export, totals=[2.5, 1, 2, 3])[1:] == [
        "Ana Lee;2,5",
        "Bo Roe;EX",
        "Cy Fox;2",
        "Di Poe;3",
    ]
    roster = read_roster(tmp_path / "export")
    assert Gradebook(roster, "Week 1", 4, False).replaced(dict.fromkeys(roster.students, 3)) == 1


def test_a_workbook_comes_back_as_text_and_a_bare_list_gets_the_column(upload, tmp_path):
    book = openpyxl.Workbook()
    for row in (["Class 9B"], ["Name", "ID"], ["=Ana Lee", "007"]):
        book.active.append(row)
    book.active["A3"].data_type = "s"
    book.save(tmp_path / "class.xlsx")
    assert upload(tmp_path / "class.xlsx") == ["Name,ID,Week 1", "'=Ana Lee,007,2.5"]
