"""A teacher's week: written answers, a regrade and a late hand-in, over several runs."""

import os
import shutil

import pytest
from classwork import IMPORT, OWN, SOLVED, edited, mark, table, words, write, zipped

from snl.classroom.by_hand import ByHand
from snl.cli import main

WHY = "### Exercise A.2: why?\n### BEGIN SOLUTION\nBy symmetry.\n### END SOLUTION"
NAMES, POINTS = ["Lee, Ana", "Zoë Ng"], {"1.1": 1, "A.2": 3}


def test_her_marks_outlast_every_run(tmp_path):
    mine = write(
        tmp_path / "mine.ipynb", IMPORT, f"{OWN}\nadd_exercise('A.2', points=3)", SOLVED, WHY
    )
    assert main(["handout", str(tmp_path / "out"), "--lessons", str(mine)]) == 0

    def work(mean, why):
        edits = {"mean = ...": f"mean = {mean}", "*Write your answer here.*": why}
        return edited(tmp_path / "out/mine.ipynb", edits)

    def run(*downloads, status=0):
        flags = "--lessons mine.ipynb --students class.csv --column Lab --scale"
        return mark(tmp_path, *downloads, *flags.split(), status=status)

    (tmp_path / "class.csv").write_text("Name,Lab [Total Pts: 100 Score]\nAna,\nBo,\nCy,")
    shared = "The faces *pair up*."
    first = {"Ana.ipynb": work(3.5, shared), "Bo.ipynb": work(3, shared)}
    (tmp_path / "first.zip").write_bytes(zipped(first))
    (late := tmp_path / "marks-late").mkdir()  # It is named like the results.
    (late / "Cy.ipynb").write_text(work(3.5, "*Write your answer here.*"))
    (late / "Ana.pdf").touch()
    hers, pages = tmp_path / "marks-by-hand.csv", tmp_path / "marks-feedback"

    assert "The totals lack 2 written answers." in run("first.zip")
    assert table(hers)[1:] == [["Ana", "A.2", "", ""], ["Bo", "A.2", "", ""]]
    assert words(tmp_path / "marks-summary.html").count("waits The faces pair up") == 2
    assert "The faces pair up" in words(pages / "Bo.html")

    hers.write_text("student;exercise;points;comment\nAna;A.2;2,5;<Nearly>\nBo;A.2;;\nbo;A.1;1;")
    typed = hers.read_bytes()
    shutil.copy(pages / "Ana.html", pages / "Someone who left.html")
    assert "This would blank Ana in marks.csv. Give the earlier" in run(late, status=1)
    (late / "Bo.ipynb").write_text(work(3, "On second thoughts, by symmetry."))
    said = run("first.zip", late)
    assert "Bo: There are several answers to A.2" in said
    assert all(each in words(pages / "Bo.html") for each in ("pair up", "second thoughts"))
    assert "Totals that changed: Ana from 1 to 3.5, Bo from 0 to 1 and Cy from none to 1." in said
    assert hers.read_bytes() == typed
    upload = [["Ana", "87.5"], ["Bo", "25"], ["Cy", "25"]]
    assert table(tmp_path / "marks-gradebook.csv")[1:] == upload
    assert "By hand · 2.5 of 3 <Nearly>" in words(pages / "Ana.html")
    assert {page.name for page in pages.iterdir()} == {"Ana.html", "Bo.html", "Cy.html"}


def test_her_data_is_there_for_all_and_no_upload_goes_stale(tmp_path, capsys):
    reads = "mean = float(open('n.txt').read())\nopen('out.txt', 'w').write('3.5')"
    mine = write(tmp_path / "mine.ipynb", IMPORT, OWN, reads, "check('A.1', mean)")
    (tmp_path / "n.txt").write_text("3.5")
    assert main(["handout", str(tmp_path / "in"), "--lessons", str(mine)]) == 0
    assert "reads n.txt. Hand that out too." in capsys.readouterr().err
    (tmp_path / "in/mine.ipynb").rename(tmp_path / "in/Ana.ipynb")
    (tmp_path / "class.csv").write_text("Name,Group\nAna,Otters\nBo,Otters")
    (tmp_path / "marks-gradebook.csv").write_text("Name,Lab\nAna,0")
    said = mark(tmp_path, "in", "--lessons=mine.ipynb", "--students=class.csv")
    assert table(tmp_path / "marks.csv")[1] == ["Ana", "1", "1"]
    assert "Whoever did not hand in n.txt was given yours." in said
    assert "Only some of Otters have work." in said
    assert [path.name for path in tmp_path.glob("marks-gr*")] == ["marks-gradebook.old1.csv"]


@pytest.mark.parametrize(
    "saved",
    [
        b'student,exercise,points,comment\r\n"Lee, Ana",1.1,0.5,"Good, but"\r\nZo\xc3\xab Ng,A.2,,',
        b"sep=;\nStudent;Exercise;Points;Comments\nAna Lee;1,1;0,5;Good, but\n;;;\nZo\xeb Ng;a.2",
        "points\tstudent\texercise\tcomment\n.5\tLee, Ana\t1.1\tGood, but\n\tZoë Ng\tA.2".encode(
            "utf-16"
        ),
        "student,exercise,points,comment\nAna Lee,1.1,0.5,Good, but\nZoë Ng,A.2,,\n".encode(
            "utf-8-sig"
        ),
    ],
)
def test_the_file_is_read_however_it_is_saved_and_only_gains_rows(tmp_path, saved):
    (path := tmp_path / "marks-by-hand.csv").write_bytes(saved)
    rows = {("Lee, Ana", "1.1"): (0.5, "Good, but"), ("Zoë Ng", "A.2"): (None, "")}
    by_hand = ByHand(path, NAMES, POINTS)
    assert by_hand.rows == rows
    assert by_hand.extended([("Zoë Ng", "A.2")]) is None
    path.write_bytes(by_hand.extended([("Zoë Ng", "A.2"), ("Lee, Ana", "A.2")]))
    assert ByHand(path, NAMES, POINTS).rows == rows | {("Lee, Ana", "A.2"): (None, "")}


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("Ana,A.2,1", "'Ana' fits no one student"),
        ("Zoë Ng,A.3,1", "'A.3' fits no one exercise"),
        ("Zoë Ng,A.2,30", "A.2 is worth 0 to 3 points"),
        ("Zoë Ng,A.2,2/3", "'2/3' is not a number of points"),
        ("Zoë Ng,A.2,2,5", "Is that 2.5"),
        ("Zoë Ng,A.2,1,5,Good", "Is that 1.5"),
        ("Zoë Ng,1.1,0", "Zoë Ng has other points for 1.1 above"),
    ],
)
def test_a_row_that_does_not_fit_is_refused_by_its_line(tmp_path, row, cause):
    path = tmp_path / "marks-by-hand.csv"
    path.write_text(f"student,exercise,points,comment\nZoë Ng,1.1,1\n\n{row}", encoding="utf-8")
    with pytest.raises(ValueError, match=f"line 4: {cause}"):
        ByHand(path, NAMES, POINTS)


def test_marks_that_she_saved_as_a_workbook_are_not_passed_over(tmp_path):
    (path := tmp_path / "marks-by-hand.csv").write_text("student,exercise,points")
    os.utime(path, (0, 0))
    path.with_suffix(".xlsx").touch()
    with pytest.raises(ValueError, match=r"by-hand\.xlsx is newer"):
        ByHand(path, NAMES, POINTS)
