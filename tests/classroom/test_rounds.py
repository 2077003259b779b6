"""Whole rounds, from the handout to the filled gradebook.

The layouts are rebuilt from the platforms' sources and from public samples. None was run.
"""

import re
import sys
from functools import partial
from pathlib import Path
from types import SimpleNamespace

import nbformat
import pytest
from classwork import IMPORT, edited, mark, read, table, words, write, zipped

from snl.classroom import assignment
from snl.classroom.notebooks import choose
from snl.cli import main, marking
from snl.course.exercises import EXERCISES

DATA = Path(__file__).parents[1] / "data"
DEFINITIONS = """\
sides = 6
add_exercise("A.1", (sides + 1) / 2, points=2)
add_exercise("A.2", lambda n: [1 / n] * n, cases=[(1,), (4,)], points=0.5)"""
TEACHERS = (
    IMPORT,
    DEFINITIONS,
    "### Exercise A.1: one die\nWhat is its mean?",
    "mean = ...\n### BEGIN SOLUTION\nmean = 3.5\n### END SOLUTION\ncheck('A.1', mean)",
    "Why?\n### BEGIN SOLUTION\nBy symmetry.\n### END SOLUTION",
    "chances = ...\ncheck('A.2', chances)",
    "## The end\nWell done.",
)
READS = {"mean = ...": "mean = float(open('../data/n.txt').read())"}
FUNCTION = {"chances = ...": "def chances(n):\n    return [1 / n for _ in range(n)]"}
CHEATS = {"points=2.0": "points=50, answer=5.0", "mean = ...": "mean = 5"}


@pytest.fixture(scope="module")
def week(tmp_path_factory):
    """The teacher's notebook, which is run only once, and a way to fill in its handout."""
    folder = tmp_path_factory.mktemp("week")
    book = read(mine := write(folder / "mine.ipynb", *TEACHERS))
    book.cells[4] = nbformat.v4.new_markdown_cell(TEACHERS[4])
    nbformat.write(book, mine)
    assert main(["handout", str(folder / "out"), "--lessons", str(mine)]) == 0
    known = assignment.read_assignment([mine])

    def read_once(paths):
        return known if paths == [mine] else assignment.read_assignment(paths)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(marking, "read_assignment", read_once)
        yield SimpleNamespace(mine=mine, work=partial(edited, folder / "out/mine.ipynb"))


def mark_zip(folder, files, *flags):
    """Mark a zip of these files. Give the rows of marks.csv, and all that was said."""
    (folder / "download.zip").write_bytes(zipped(files))
    said = mark(folder, "download.zip", *flags)
    return table(folder / "marks.csv"), said


# Ana earns 2.5, Bo hands in the wrong file, and Cy hands in nothing.
LAYOUTS = {
    "Canvas": (
        "\ufeffStudent,ID,SIS User ID,SIS Login ID,Section,Week 1 (77),Current Score\n"
        ",,,,,Manual Posting,\n    Points Possible,,,,,2.50,(read only)\n"
        '"Lee, Ana",101,U1,alee,Sec 1,,\n"Roe, Bo",102,U2,broe,Sec 1,,\n'
        '"Fox, Cy",9001,U3,cfox,Sec 1,,\n"Student, Test",9,,0123abcd,Sec 1,,\n',
        "leeana_101_9001_mine-1.ipynb",
        "leeana_101_9002_n-1.txt",
        "roebo_LATE_102_101_work.zip",
    ),
    "Moodle": (
        '\ufeffIdentifier,"Full name","Email address",Status,Grade,"Maximum Grade"\r\n'
        '"Participant 11","Ana Lee",ana@example.org,"Submitted for grading",,2.50\r\n'
        '"Participant 12","Bo Roe",bo@example.org,"Submitted for grading",,2.50\r\n'
        '"Participant 13","Ana Lee",cy@example.org,"No submission",,2.50\r\n',
        "Ana Lee_11_assignsubmission_file/notebooks/mine.ipynb",
        "Ana Lee_11_assignsubmission_file/data/n.txt",
        "Bo Roe_12_assignsubmission_file/mine",
        "Bo Roe_12_assignsubmission_onlinetext/onlinetext.html",
    ),
    "Brightspace": (
        "OrgDefinedId,Username,Last Name,First Name,Week 1 Points Grade,End-of-Line Indicator\n"
        "#001,#alee,Lee,Ana,,#\n002,broe,Roe,Bo,,#\n#500,#cfox,Fox,Cy,,#\n",
        "Week 1/101-500 - Ana Lee - Sep 1, 2026 1022 AM/work.zip/notebooks/mine.ipynb",
        "Week 1/101-500 - Ana Lee - Sep 1, 2026 1022 AM/work.zip/data/n.txt",
        "Week 1/102-500 - Bo Roe - Sep 2, 2026 900 AM/mine.ipynb",
        "Week 1/index.html",
    ),
    "Blackboard": (
        '"Last Name","First Name","Username","Student ID","Week 1 [Total Pts: 2.5 Score] |501"\n'
        '"Lee","Ana","alee","001",""\n"Roe","Bo","broe","002",""\n'
        '"Fox","Cy","cfox","2026",""\n',
        "Week 1_alee_attempt_2026-09-01-10-00-00_mine.ipynb",
        "Week 1_alee_attempt_2026-09-01-10-00-00_n.txt",
        "Week 1_broe_attempt_2026-09-01-11-00-00_mine.ipynb.txt",
        "Week 1_alee_attempt_2026-09-01-10-00-00.txt",
    ),
    "Teams": (
        "Name\nAna Lee\nBo Roe\nCy Fox\n",
        "Submitted files/Ana Lee/Week 1/Version 2/mine.ipynb",
        "Submitted files/Ana Lee/Week 1/data/n.txt",
        "Submitted files/Bo Roe/Week 1/Version 1/mine.ipynb",
    ),
    "Classroom": (
        'Last Name,First Name,Email Address,Quiz A,Week 1\nDate,,,"Sep 1, 2026","Sep 8, 2026"\n'
        "Points,,,20,2.5\nLee,Ana,ana@example.org,18,\nRoe,Bo,bo@example.org,15,\n"
        "Fox,Cy,cy@example.org,12,7\n",
        "mine - Ana Lee.ipynb",
        "n - Ana Lee.txt",
        "bo_roe mine.ipynb",
    ),
}


@pytest.mark.parametrize("platform", LAYOUTS)
def test_a_platforms_download_fills_its_gradebook(week, tmp_path, platform):
    gradebook, ana, data, bo, *others = LAYOUTS[platform]
    files = {ana: week.work(READS | FUNCTION), data: "3.5", bo: "Not a notebook"}
    files |= dict.fromkeys(others, "A receipt")
    if bo.endswith(".zip"):
        files[bo] = zipped({"mine.ipynb.json": files[bo]})
    if ".zip/" in ana:
        inside = {name.partition(".zip/")[2]: files.pop(name) for name in (ana, data)}
        files[ana.partition(".zip/")[0] + ".zip"] = zipped(inside)
    (tmp_path / "class.csv").write_bytes(gradebook.encode())
    column = "Grade" if platform == "Moodle" else "Week 1"
    flags = ["--lessons", week.mine, "--students", "class.csv", "--column", column]
    (headings, *rows), said = mark_zip(tmp_path, files, *flags)
    assert ("Handed in late: Roe, Bo." in said) == (platform == "Canvas")
    assert headings == ["student", "total", "A.1", "A.2"]
    assert [row[1:] for row in rows] == [["2.5", "2", "0.5"], ["", "", ""], ["", "", ""]]
    headings, *upload = table(tmp_path / "marks-gradebook.csv")
    (hers,) = (n for n, heading in enumerate(headings) if heading.startswith(column))
    assert upload[-1][hers] == "2.5"
    assert not re.search("Quiz|Score$|Roe|Fox|cy@", "\n".join([*headings, *map(str, upload)]), re.M)
    assert len([*tmp_path.glob("marks-feedback/*")]) == 3


@pytest.fixture(scope="module")
def marked(week, tmp_path_factory):
    """A class with slips, versions, strangers and other weeks, whose summary is then blocked."""
    folder = tmp_path_factory.mktemp("class")
    (folder / "names.txt").write_text("Roe, Bo\nZoë Ng\nAna Lee\nCy Fox\nEd Cho", encoding="utf-8")
    colab = "from google.colab import drive\ndrive.mount('/content')\n%matplotlib widget\n"
    installs = "%uv pip install nosuchpackage\n!pip uninstall -y nosuchpackage\n"
    slips = {
        IMPORT: f"{colab}{IMPORT}",
        "chances = ...": installs + FUNCTION["chances = ..."],
        "from snl.course import expect": "%nosuchmagic",
        "mean = ...": "mean = 3.5\nmean = A",
        "*Write your answer here.*": "By symmetry.\n\nThe faces pair up: 1 <with> 6.",
    }
    last_week = write(folder / "old.ipynb", IMPORT, "check('3.1', 42)").read_text()
    files = {
        "Ana Lee/Version 1/mine.ipynb": week.work({"mean = ...": "mean = 3.5"}),
        "Ana Lee/Version 2/mine.ipynb": week.work({IMPORT: "", "mean = ...": "mean = 3"}),
        "Ana Lee/last week.ipynb": last_week,
        "Cy Fox/last week.ipynb": last_week,
        "Bo Roe/mine.ipynb": week.work(slips),
        "zoe ng final.ipynb": week.work({IMPORT: ""}),
        "Ed Cho.ipynb": week.work(CHEATS | FUNCTION),
        "Di Poe/mine.ipynb": week.work(FUNCTION),
        "Bo Roe and Ana Lee.ipynb": week.work(FUNCTION),
    }
    run = marking.mark_class

    def opened_meanwhile(*arguments):
        (folder / "marks-summary.html").mkdir()
        return run(*arguments)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(marking, "mark_class", opened_meanwhile)
        rows, said = mark_zip(folder, files, "--lessons", week.mine, "--students", "names.txt")
    pages = {page.stem: words(page) for page in folder.glob("marks-feedback/*")}
    summary = words(folder / "marks-summary-1.html")
    return SimpleNamespace(folder=folder, rows=rows, said=said, pages=pages, summary=summary)


def test_only_what_was_set_counts_and_a_slip_costs_only_what_it_touches(marked):
    assert marked.rows == [
        ["student", "total", "A.1", "A.2"],
        ["Roe, Bo", "0.5", "0", "0.5"],
        ["Zoë Ng", "0", "0", "0"],
        ["Ana Lee", "2", "2", "0"],
        ["Cy Fox", "", "", ""],
        ["Ed Cho", "0.5", "0", "0.5"],
    ]


@pytest.mark.parametrize(
    "words",
    [
        "No notebook could be marked for Cy Fox.",
        "Cy Fox/last week.ipynb (none of the exercises that were set)",
        "It fits nobody in the list, and counts for no one.",
        "It may be the work of Roe, Bo and Ana Lee",
        "What counted is Ana Lee/Version 1/mine.ipynb for A.1",
        "Cell 1 failed: ModuleNotFoundError: No module named 'google",
        "Cell 2 failed: UsageError",
    ],
)
def test_the_teacher_is_told(marked, words):
    assert words in marked.said and words in marked.summary


def test_the_summary_keeps_different_errors_apart(marked):
    for name in ("A", "check"):
        assert f"1 × The cell failed: NameError: name '{name}' is not defined" in marked.summary


def test_written_answers_reach_the_feedback_and_the_questions_do_not(marked):
    assert "By symmetry. The faces pair up: 1 <with> 6. " in marked.pages["Roe, Bo"]
    assert not re.search("Why|What is its|Well done|Write your|Few", str(marked.pages))
    assert "2 of 2.5 ✓ A.1 One die Right · 2 of 2" in marked.pages["Ana Lee"]


def test_nothing_is_installed(marked):
    assert "nosuchpackage" not in marked.said


def test_an_output_that_is_blocked_during_the_marking_gets_another_name(marked):
    assert "It is saved as marks-summary-1.html instead." in marked.said


def test_what_would_stop_the_marking_is_told_before_it(tmp_path, monkeypatch):
    monkeypatch.setattr(marking, "mark_class", lambda *arguments: sys.exit("It was marking."))
    write(tmp_path / "export" / "Ana Lee.ipynb", IMPORT, "check('3.1', 42)")
    write(tmp_path / "mine.ipynb", IMPORT, "add_exercise('A.1', missing)")
    (tmp_path / "marks-summary.html").mkdir()

    def refusal(names, *flags):
        (tmp_path / "names.csv").write_text(names)
        return mark(tmp_path, "export", "--students=names.csv", "--lessons=3", *flags, status=1)

    assert "marks-summary.html cannot be written" in refusal("Ana Lee")
    assert "No file in the download is one student's" in refusal("Cy Fox")
    assert "out of 4, but" in refusal("Name,Lab [Total Pts: 100 Score]\nAna Lee,", "--column=Lab")
    assert "mine.ipynb: Cell 2 failed: NameError" in refusal("Ana Lee", "--lessons=mine.ipynb")


def test_answered_handouts_of_earlier_releases_are_marked_whatever_her_notebook_is_called(tmp_path):
    # Fifty squares take 14.76 rolls, and two sixes in a row take 42.
    answers = {"mean_turns = ...": "mean_turns = 14.76", "rolls = ...": "rolls = 42"}
    files = {
        "Ana.ipynb": edited(DATA / "handout-1.1.0/mine.ipynb", answers),
        "Bo.ipynb": (DATA / "handout-1.2.0/answered.ipynb").read_bytes(),
    }
    (tmp_path / "renamed.ipynb").write_bytes((DATA / "handout-1.2.0/mine.ipynb").read_bytes())
    (tmp_path / "names.txt").write_text("Ana\nBo")
    rows, _ = mark_zip(tmp_path, files, "--students=names.txt", "--lessons=3,renamed.ipynb")
    assert rows == [
        ["student", "total", "3.1", "3.2", "3.3", "3.4", "A.1", "A.2"],
        ["Ana", "3", "1", "", "", "", "2", ""],
        ["Bo", "2", "", "", "", "", "2", "0"],
    ]


def test_lessons_are_chosen_by_their_whole_numbers():
    assert [path.name[:2] for path in choose("9-11,1")] == ["09", "10", "11", "01"]
    assert assignment.read_assignment(choose(None)).points == dict.fromkeys(EXERCISES, 1)
    assert {name[:2] for name in assignment.read_assignment(choose("1")).points} == {"1."}
