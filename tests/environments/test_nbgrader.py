"""`snl handout --nbgrader`, through nbgrader's own generate_assignment and autograde."""

import csv
import os
import re
import shutil
import subprocess
from pathlib import Path

import nbformat
from classwork import IMPORT, OWN, SOLVED, read, write


def hand_in(student, answers):
    """The released notebooks, with these cells rewritten, by their nbgrader ids."""
    for path in shutil.copytree("release/week", Path("submitted", student, "week")).glob("*.ipynb"):
        book = read(path)
        for cell in book.cells:
            name = cell.metadata.get("nbgrader", {}).get("grade_id")
            cell.source = answers.get(name, cell.source)
        nbformat.write(book, path)


def table(name, student, score):
    with Path(name).open(encoding="utf-8-sig") as file:
        return {row[student]: float(row[score]) for row in csv.DictReader(file)}


def test_no_solution_is_released_and_both_ways_of_marking_agree(environment, tmp_path, monkeypatch):
    commands = environment("nbgrader", "nbgrader")

    def run(line):
        program, *arguments = line.split()
        subprocess.run([commands / program, *arguments], check=True)

    monkeypatch.setenv("PATH", str(commands), prepend=os.pathsep)  # nbgrader calls alembic.
    monkeypatch.delenv("PYTHONDONTWRITEBYTECODE", raising=False)  # Each kernel would recompile.
    monkeypatch.chdir(tmp_path)
    Path("nbgrader_config.py").write_text("c.CourseDirectory.course_id = 'snl'")
    own = (
        "add_exercise('\u0410.1', abs, cases=[(-2,)], points=2.5)\nadd_exercise('\u0411.1', 'yes')"
    )
    warns = "def f(n):\n    warnings.warn('Careful.')\n    return max(n, -n)"
    write(
        Path("mine.ipynb"),
        *(IMPORT, OWN, SOLVED, own),
        f"import warnings\n# begin solution\n{warns}\n# end solution\ncheck('\u0410.1', f)",
        "word = ...\n### BEGIN SOLUTION\nword = 'Yes'\n### END SOLUTION\ncheck('\u0411.1', word)",
        "# Why?\n<!-- BEGIN SOLUTION -->\nBecause.\n<!-- END SOLUTION -->",
    )
    run("snl handout source/week --lessons 3,mine.ipynb --nbgrader")
    run("nbgrader generate_assignment week")
    released = "\n".join(c.source for p in Path("release/week").iterdir() for c in read(p).cells)
    assert not re.search("SOLUTION|21 / 6|solutions/|Because|Careful|3\\.5|starts at|yes", released)
    assert "rolls = ...\n# YOUR CODE HERE" in released

    shutil.copytree("source/week", "submitted/model/week")
    hand_in("blank", {})
    hand_in("ana", {"answer-3-1": "rolls = 42", "answer-A-1": "mean = 3", "check-A-1": "pass"})
    run("nbgrader autograde week")
    run("nbgrader export")
    Path("names.txt").write_text("model\nblank\nana")
    run("snl mark submitted --lessons 3,mine.ipynb --students names.txt")
    earned = {"model": 8.5, "blank": 0, "ana": 1}
    assert table("grades.csv", "student_id", "score") == earned
    assert table("marks.csv", "student", "total") == earned
