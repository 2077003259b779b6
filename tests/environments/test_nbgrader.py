"""`snl handout --nbgrader`, through nbgrader's own generate_assignment and autograde."""

import re
import shutil
import subprocess
import sys
from pathlib import Path

import nbformat
import pytest
from classwork import IMPORT, OWN, read, write

from snl.cli import main

api = pytest.importorskip("nbgrader.api")

SOLVED = "mean = ...\n### BEGIN SOLUTION\nmean = 21 / 6\n### END SOLUTION\ncheck('A.1', mean)"


def nbgrader(*arguments):
    subprocess.run([sys.executable, "-m", "nbgrader", *arguments], check=True)


def hand_in(student, answers):
    """The released notebooks, with these cells rewritten, by their nbgrader ids."""
    for path in shutil.copytree("release/week", Path("submitted", student, "week")).glob("*.ipynb"):
        book = read(path)
        for cell in book.cells:
            cell.source = answers.get(
                cell.metadata.get("nbgrader", {}).get("grade_id"), cell.source
            )
        nbformat.write(book, path)


def test_nbgrader_releases_no_solution_and_counts_every_right_answer(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("nbgrader_config.py").write_text("c.CourseDirectory.course_id = 'snl'")
    write(Path("mine.ipynb"), IMPORT, OWN, SOLVED)
    assert main(["handout", "source/week", "--lessons", "3,mine.ipynb", "--nbgrader"]) == 0
    nbgrader("generate_assignment", "week")
    released = "\n".join(c.source for p in Path("release/week").iterdir() for c in read(p).cells)
    assert not re.search("SOLUTION|21 / 6|solutions/", released)
    assert "rolls = ...\n# YOUR CODE HERE" in released

    shutil.copytree("source/week", "submitted/model/week")
    hand_in("blank", {})
    hand_in("ana", {"answer-3-1": "rolls = 42", "answer-A-1": "mean = 3", "check-A-1": "pass"})
    nbgrader("autograde", "week")
    with api.Gradebook("sqlite:///gradebook.db", "snl") as gradebook:
        found = gradebook.assignment_submissions("week")
        scores = {each.student_id: (each.score, each.max_score) for each in found}
    assert scores == {"model": (5, 5), "blank": (0, 5), "ana": (1, 5)}

    assert main(["mark", "submitted"]) == 0
    rows = Path("marks.csv").read_text().split()
    assert [row.split(",")[:2] for row in rows[1:]] == [
        ["ana", "1"],
        ["blank", "0"],
        ["model", "5"],
    ]
