"""Lists of names, as teachers type them and as their systems export them."""

import openpyxl
import pytest

from snl.importing.names import read_names

pytestmark = pytest.mark.filterwarnings("error")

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
        ("# Year 9\n1. Ana Lee\n2. Zoë Ng\n", BOTH),
        ("Name\nLee, Ana\nNg, Zoë\n", ["Lee, Ana", "Ng, Zoë"]),
        ("17,Ana Lee,ana@example.org\n18,Zoë Ng,\n", BOTH),
        ("1001\n1002\n", ["1001", "1002"]),
        ("Group 1\nGroup 2\nThe rest\n", ["Group 1", "Group 2", "The rest"]),
        ("Ana\n\nBen\n\nCy\n", ["Ana", "Ben", "Cy"]),
        ("Name\nAna\n\nBen\nCy\n", ["Ana", "Ben", "Cy"]),
        ("Students,,\n,,\nStudent ID,Surname,First name\n1,Lee,Ana\n2,Ng,Zoë\n", BOTH),
        ("sep=;\nNom;Prénom;Note\nLee;Ana;1,5\nNg;Zoë;2\n", BOTH),
        ("Name\tRole\nLee, Ana\tStudent\n", ["Lee, Ana"]),
        ('Student,ID\n    Points Possible,\n"Lee, Ana",17\n', ["Lee, Ana"]),
    ],
)
def test_names_are_found(read, text, names):
    assert read(text) == names


@pytest.mark.parametrize(
    ("text", "title"),
    [
        ("Class list\nAna Lee\nZoë Ng\n", "Class list"),
        ("9B, spring\n1. Ana Lee\n2. Zoë Ng\n", "9B, spring"),
        ("\nMme Dupont\n\nAna Lee\nZoë Ng\n\n", "Mme Dupont"),
        ("Name,Set\nAna Lee,1\nZoë Ng,2\n\nTotal: 2,\n", "Total: 2"),
    ],
)
def test_a_title_is_left_out_and_named(read, text, title):
    with pytest.warns(UserWarning, match=f"'{title}' looks like a title"):
        assert read(text) == BOTH


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_accents_survive(read, encoding):
    assert read("Ana Lee\nZoë Ng\n", encoding) == BOTH


def test_a_workbook_is_read_from_the_sheet_with_the_names(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["Exported on Monday"])
    sheet = book.create_sheet()
    for row in (["Name"], ["Ana Lee", "absent"], [], ["Zoë Ng"]):
        sheet.append(row)
    book.save(tmp_path / "class.xlsx")
    with pytest.warns(UserWarning, match="several sheets"):
        assert read_names(tmp_path / "class.xlsx") == BOTH


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "has no names"),
        ("Name,Class\n", "has no names"),
        ("Ana, Ben, Cy\n", "which part of 'Ana, Ben, Cy' is the name"),
        ("Name,Class\nLee, Ana,9B\n", "more cells than there are headings"),
        ("Ana,Student\nBen,Student\n", "no headings"),
        ('"Ana Lee\n' + "Zoë Ng\n" * 20, "Is a quote open"),
        ("%PDF-1.4", "this is a PDF"),
    ],
)
def test_what_is_unclear_is_refused(read, text, cause):
    with pytest.raises(ValueError, match=cause):
        read(text)
