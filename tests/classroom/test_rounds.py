"""Whole rounds, from the handout to the filled gradebook.

The layouts are rebuilt from the platforms' sources and from public samples. None was run.
"""

import csv
import json
import re
import sys
from contextlib import chdir, redirect_stderr, redirect_stdout
from functools import cache
from io import StringIO
from pathlib import Path
from types import SimpleNamespace

import nbformat
import pytest
from classwork import IMPORT, read, words, write, zipped

from snl.classroom import assignment
from snl.classroom.notebooks import choose
from snl.cli import main, marking
from snl.course.exercises import EXERCISES

OLD_HANDOUT = Path(__file__).parents[1] / "data" / "handout-1.1.0" / "mine.ipynb"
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
CHEATS = {"sides = 6": "sides = 9", "points=0.5": "points=50", "mean = ...": "mean = 5"}


@pytest.fixture(scope="module")
def week(tmp_path_factory):
    """The teacher's notebook, which is run only once, and a way to fill in its handout."""
    folder = tmp_path_factory.mktemp("week")
    book = read(mine := write(folder / "mine.ipynb", *TEACHERS))
    book.cells[4] = nbformat.v4.new_markdown_cell(TEACHERS[4])
    nbformat.write(book, mine)
    assert main(["handout", str(folder / "out"), "--lessons", str(mine)]) == 0
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(assignment, "own_exercises", cache(assignment.own_exercises))
        yield SimpleNamespace(
            mine=mine, work=lambda edits: edited(folder / "out/mine.ipynb", edits)
        )


def edited(path, edits):
    book = read(path)
    for cell in book.cells:
        for old, new in edits.items():
            cell.source = cell.source.replace(old, new)
    return json.dumps(book)


def mark(folder, files, *flags):
    """Mark a zip of these files. Give the rows of marks.csv, and all that was said."""
    (folder / "download.zip").write_bytes(zipped(files))
    with chdir(folder), redirect_stdout(StringIO()) as said, redirect_stderr(said):
        assert main(["mark", "download.zip", *map(str, flags)]) == 0, said.getvalue()
    with (folder / "marks.csv").open(encoding="utf-8-sig", newline="") as file:
        return list(csv.reader(file)), said.getvalue()


# Ana earns 2.5, Bo 0.5, and Cy hands in nothing. The totals to be filled in are in <>.
LAYOUTS = {
    "Canvas": (
        "Week 1 (77)",
        "\ufeffStudent,ID,SIS User ID,SIS Login ID,Section,Week 1 (77),Current Score\n"
        ",,,,,Manual Posting,\n    Points Possible,,,,,10.00,(read only)\n"
        '"Lee, Ana",101,U1,alee,Sec 1,<2.5>,\n"Roe, Bo",102,U2,broe,Sec 1,<0.5>,\n'
        '"Fox, Cy",9001,U3,cfox,Sec 1,,\n"Student, Test",9,,0123abcd,Sec 1,,\n',
        "leeana_101_9001_mine-1.ipynb",
        "leeana_101_9002_n-1.txt",
        "roebo_LATE_102_101_mine.ipynb.json",
    ),
    "Moodle": (
        "Grade",
        '\ufeffIdentifier,"Full name","Email address",Status,Grade,"Maximum Grade"\r\n'
        '"Participant 11","Ana Lee",ana@example.org,"Submitted for grading",<2.5>,4.00\r\n'
        '"Participant 12","Bo Roe",bo@example.org,"Submitted for grading",<0.5>,4.00\r\n'
        '"Participant 13","Ana Lee",cy@example.org,"No submission",,4.00\r\n',
        "Ana Lee_11_assignsubmission_file/notebooks/mine.ipynb",
        "Ana Lee_11_assignsubmission_file/data/n.txt",
        "Bo Roe_12_assignsubmission_file/mine",
        "Bo Roe_12_assignsubmission_onlinetext/onlinetext.html",
    ),
    "Brightspace": (
        "Week 1 Points Grade",
        "OrgDefinedId,Username,Last Name,First Name,<Week 1 Points Grade,>End-of-Line Indicator\n"
        "#001,#alee,Lee,Ana,<2.5,>#\n002,broe,Roe,Bo,<0.5,>#\n#500,#cfox,Fox,Cy,<,>#\n",
        "Week 1/101-500 - Ana Lee - Sep 1, 2026 1022 AM/work.zip/notebooks/mine.ipynb",
        "Week 1/101-500 - Ana Lee - Sep 1, 2026 1022 AM/work.zip/data/n.txt",
        "Week 1/102-500 - Bo Roe - Sep 2, 2026 900 AM/mine.ipynb",
        "Week 1/index.html",
    ),
    "Blackboard": (
        "Week 1 [Total Pts: 4 Score] |501",
        '"Last Name","First Name","Username","Student ID","Week 1 [Total Pts: 4 Score] |501"\n'
        '"Lee","Ana","alee","001","<2.5>"\n"Roe","Bo","broe","002","<0.5>"\n'
        '"Fox","Cy","cfox","2026",""\n',
        "Week 1_alee_attempt_2026-09-01-10-00-00_mine.ipynb",
        "Week 1_alee_attempt_2026-09-01-10-00-00_n.txt",
        "Week 1_broe_attempt_2026-09-01-11-00-00_mine.ipynb.txt",
        "Week 1_alee_attempt_2026-09-01-10-00-00.txt",
    ),
    "Teams": (
        "Week 1",
        "Name<,Week 1>\nAna Lee<,2.5>\nBo Roe<,0.5>\nCy Fox<,>\n",
        "Submitted files/Ana Lee/Week 1/Version 2/mine.ipynb",
        "Submitted files/Ana Lee/Week 1/data/n.txt",
        "Submitted files/Bo Roe/Week 1/Version 1/mine.ipynb",
    ),
    "Classroom": (
        "Lab B",
        'Last Name,First Name,Email Address,Quiz A,Lab B\nDate,,,"Sep 1, 2026","Sep 8, 2026"\n'
        "Points,,,20,10\nLee,Ana,ana@example.org,18,<2.5>\nRoe,Bo,bo@example.org,15,<0.5>\n"
        "Fox,Cy,cy@example.org,12,7\n",
        "mine - Ana Lee.ipynb",
        "n - Ana Lee.txt",
        "bo_roe mine.ipynb",
    ),
}


@pytest.mark.parametrize("platform", LAYOUTS)
def test_a_platforms_download_fills_its_gradebook(week, tmp_path, platform):
    column, gradebook, ana, data, bo, *others = LAYOUTS[platform]
    files = {ana: week.work(READS | FUNCTION), data: "3.5", bo: week.work(CHEATS | FUNCTION)}
    files |= dict.fromkeys(others, "A receipt")
    if ".zip/" in ana:
        inside = {name.partition(".zip/")[2]: files.pop(name) for name in (ana, data)}
        files[ana.partition(".zip/")[0] + ".zip"] = zipped(inside)
    (tmp_path / "class.csv").write_bytes(re.sub("<.*?>", "", gradebook).encode())
    flags = ["--lessons", week.mine, "--students", "class.csv", "--column", column]
    (headings, *rows), _ = mark(tmp_path, files, *flags)
    assert headings == ["student", "total", "A.1", "A.2"]
    assert [row[1:] for row in rows] == [["2.5", "2", "0.5"], ["0.5", "0", "0.5"], ["", "", ""]]
    assert (tmp_path / "marks-gradebook.csv").read_bytes() == re.sub("[<>]", "", gradebook).encode()
    assert len([*tmp_path.glob("marks-feedback/*")]) == 3


@pytest.fixture(scope="module")
def marked(week, tmp_path_factory):
    """A class with slips, versions, strangers and other weeks, whose summary is then blocked."""
    folder = tmp_path_factory.mktemp("class")
    (folder / "names.txt").write_text("Roe, Bo\nZoë Ng\nAna Lee\nCy Fox\n", encoding="utf-8")
    colab = "from google.colab import drive\ndrive.mount('/content')\n%matplotlib widget\n"
    installs = f"%uv pip install x > {folder}/installed\n!pip uninstall -y x > {folder}/installed\n"
    slips = {
        IMPORT: f"{colab}{IMPORT}\n{installs}",
        DEFINITIONS: "%nosuchmagic",
        "mean = ...": "mean = 3.5\nmean = A",
        "*Write your answer here.*": "By symmetry.\n\nThe faces pair up: 1 <with> 6.",
    }
    last_week = write(folder / "old.ipynb", IMPORT, "check('3.1', 42)").read_text()
    files = {
        "Ana Lee/Version 1/mine.ipynb": week.work({"mean = ...": "mean = 3.5"}),
        "Ana Lee/Version 2/mine.ipynb": week.work({IMPORT: "", "mean = ...": "mean = 3"}),
        "Ana Lee/last week.ipynb": last_week,
        "Cy Fox/last week.ipynb": last_week,
        "Cy Fox/week 0.ipynb": week.work(FUNCTION).replace("mine.ipynb", "week-0.ipynb"),
        "Bo Roe/mine.ipynb": week.work(slips | FUNCTION),
        "Bo Roe/week 0.ipynb": week.work(READS).replace("mine.ipynb", "week-0.ipynb"),
        "Bo Roe/n.txt": "3.5",
        "zoe ng final.ipynb": week.work({IMPORT: ""}),
        "Di Poe/mine.ipynb": week.work(FUNCTION),
        "Bo Roe and Ana Lee.ipynb": week.work(FUNCTION),
    }
    run = marking.mark_class

    def opened_meanwhile(*arguments):
        (folder / "marks-summary.html").mkdir()
        return run(*arguments)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(marking, "mark_class", opened_meanwhile)
        rows, said = mark(folder, files, "--lessons", week.mine, "--students", "names.txt")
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
    ]


@pytest.mark.parametrize(
    "words",
    [
        "Nothing was handed in by Cy Fox.",
        "That was handed out as week-0.ipynb.",
        "It fits nobody in the list, and counts for no one.",
        "It fits Roe, Bo and Ana Lee, and counts for no one.",
        "What counted is Ana Lee/Version 1/mine.ipynb for A.1",
        "Cell 1 failed: ModuleNotFoundError: No module named 'google",
        "Cell 2 failed: UsageError",
        "zoe ng final.ipynb was counted, but check",
    ],
)
def test_the_teacher_is_told(marked, words):
    assert words in marked.said and words in marked.summary


def test_the_summary_keeps_different_errors_apart(marked):
    for name in ("A", "check"):
        assert f"1 × The cell failed: NameError: name '{name}' is not defined" in marked.summary


def test_written_answers_reach_the_feedback_and_the_questions_do_not(marked):
    assert (
        "check('A.1', mean) By symmetry. The faces pair up: 1 <with> 6. " in marked.pages["Roe, Bo"]
    )
    assert not re.search("Why|What is its|Well done|Write your|Few", str(marked.pages))
    assert "2 of 2.5 ✓ A.1 One die Right · 2 of 2" in marked.pages["Ana Lee"]


def test_nothing_is_installed(marked):
    assert not (marked.folder / "installed").exists()


def test_an_output_that_is_blocked_during_the_marking_gets_another_name(marked):
    assert "It is saved as marks-summary-1.html instead." in marked.said


@pytest.fixture
def refused(tmp_path, monkeypatch, capsys):
    """What `snl mark` says when it stops before any marking."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(marking, "mark_class", lambda *arguments: sys.exit("It was marking."))
    for name in ("Ana Lee", "Bo Roe"):
        write(Path("export", "Submitted files", name, "03.ipynb"), IMPORT, "check('3.1', 42)")

    def refused(flags=""):
        assert main(["mark", "export", *flags.split()]) == 1
        return capsys.readouterr().err

    return refused


def test_an_output_that_cannot_be_written_and_a_class_in_one_folder_are_told_at_once(refused):
    Path("marks-summary.html").mkdir()
    warning, error = refused().splitlines()
    assert re.search("'Submitted files' may hold several people's work.*--students", warning)
    assert "marks-summary.html cannot be written" in error


def test_the_wrong_list_or_nothing_to_mark_is_refused(refused):
    Path("names.txt").write_text("Cy Fox\nDi Poe")
    assert "No file in export is one student's" in refused("--students names.txt")
    assert "There is no exercise" in refused("--lessons 0")


def test_a_teachers_notebook_whose_definition_fails_is_refused(refused):
    write(Path("mine.ipynb"), IMPORT, "add_exercise('A.1', missing)")
    assert "mine.ipynb: Cell 2 failed: NameError" in refused("--lessons mine.ipynb")


def test_a_handout_of_release_1_1_is_marked(tmp_path):
    # Fifty squares take 14.76 rolls, and two sixes in a row take 42.
    work = edited(
        OLD_HANDOUT, {"mean_turns = ...": "mean_turns = 14.76", "rolls = ...": "rolls = 42"}
    )
    rows, _ = mark(tmp_path, {"ana.ipynb": work})
    assert rows[1] == ["ana", "2", "1", "", "", "", "1"] and rows[0][-1] == "A.1"


def test_lessons_are_chosen_by_their_whole_numbers():
    assert [path.name[:2] for path in choose("9-11,1")] == ["09", "10", "11", "01"]
    assert assignment.read_assignment(choose(None)).points == dict.fromkeys(EXERCISES, 1)
    assert {name[:2] for name in assignment.read_assignment(choose("1")).points} == {"1."}
