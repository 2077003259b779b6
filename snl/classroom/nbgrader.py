"""Turning a notebook into a source notebook for nbgrader.

nbgrader grades a locked cell by whether it raises. So an exercise's cell is split: the answer
stays the student's, and its check moves to a test cell that is worth its points.
"""

import ast
import re
from pathlib import Path

from snl.classroom.assignment import Own
from snl.classroom.cells import HEADING, SOLUTION, calls, checks_in, parsed
from snl.classroom.notebooks import Cell, Notebook, code_cell, worked_solutions
from snl.course.exercises import EXERCISES
from snl.course.own import WRITTEN

_TEST = """\
import contextlib
import sys

from snl.course import check, expect

{key}with contextlib.redirect_stderr(sys.stdout):  # nbgrader would give 0 for a mere warning.
    verdict = {check}
display(verdict)
assert verdict.status in ("right", "noted"), verdict"""
_KEY = "### BEGIN HIDDEN TESTS\n{}\n### END HIDDEN TESTS\n"


def as_source(book: Notebook, path: Path, own: Own) -> None:
    book.metadata.setdefault("kernelspec", {"name": "python3", "display_name": "Python 3"})
    cells, book.cells = book.cells, []
    points = 0.0  # for the next written answer
    for cell in cells:
        cell.source, solutions = SOLUTION.subn(_as_nbgrader_writes_it, cell.source)
        for name, _ in HEADING.findall(cell.source):
            points = own[name].points if name in own and own[name].kind == WRITTEN else 0
        if "nbgrader" in cell.metadata or not (solutions or checks_in(cell)):
            book.cells.append(cell)
        elif checks_in(cell):
            book.cells += _split(cell, own, path)
        else:  # A written answer is shown for marking by hand.
            worth = points if cell.cell_type != "code" or points else None
            book.cells.append(_labelled(cell, f"work-{cell.id}", True, worth))
            points = 0
    tests = [exercise for cell in book.cells for exercise in checks_in(cell)]
    if twice := [exercise for exercise in tests if tests.count(exercise) > 1]:
        raise ValueError(f"{path}: exercise {twice[0]} is checked twice, and would count twice.")


def _split(cell: Cell, own: Own, path: Path) -> list[Cell]:
    """The answer, and a test for each check. Her key is in the part that students do not get."""
    answer, checks = _without_checks(cell)
    if {*checks} != {*checks_in(cell)}:
        raise ValueError(
            f"{path}: for nbgrader, the check of exercise {checks_in(cell)[0]} needs a line of "
            "its own, and not indented."
        )
    if not SOLUTION.search(answer):  # Without the marks, nbgrader would clear the whole cell.
        solution = "\n".join(_solution(name) for name in checks if name not in own)
        answer += f"\n### BEGIN SOLUTION\n{solution}\n### END SOLUTION"
    cell.source = answer
    parts = [_labelled(cell, f"answer-{_id(next(iter(checks)))}", solution=True)]
    for number, (name, check) in enumerate(checks.items()):
        key = _KEY.format(own[name].as_code(name, with_key=True)) if name in own else ""
        test = code_cell(_TEST.format(check=check, key=key), f"{cell.id[:50]}-test-{number}")
        points = own[name].points if name in own else 1
        parts.append(_labelled(test, f"check-{_id(name)}", points=points))
    return parts


def _as_nbgrader_writes_it(found: re.Match[str]) -> str:
    indent, body = found["indent"], found["body"].rstrip()
    return f"{indent}### BEGIN SOLUTION\n{body}\n{indent}### END SOLUTION\n"


def _without_checks(cell: Cell) -> tuple[str, dict[str, str]]:
    """A cell's code apart from its checks, and each check by its exercise."""
    lines = cell.source.split("\n")
    checks: dict[str, str] = {}
    for statement in reversed(parsed(cell).body):
        if isinstance(statement, ast.Expr | ast.Assert) and (found := calls("check", statement)):
            del lines[statement.lineno - 1 : statement.end_lineno]
            checks = {exercise: ast.unparse(call) for exercise, call in found} | checks
    return "\n".join(lines).rstrip(), checks


def _solution(exercise: str) -> str:
    cells = worked_solutions(exercise.partition(".")[0]) if exercise in EXERCISES else []
    return "\n".join(_without_checks(cell)[0] for cell in cells if exercise in checks_in(cell))


def _id(exercise: str) -> str:
    """An id may hold only ASCII, and two exercises' must differ."""
    return re.sub(r"[^A-Za-z0-9.]", lambda c: f"_{ord(c[0]):x}_", exercise).replace(".", "-")


def _labelled(cell: Cell, name: str, solution: bool = False, points: float | None = None) -> Cell:
    cell.metadata.nbgrader = {
        "schema_version": 3,
        "grade_id": name,
        "solution": solution,
        "grade": points is not None,
        "locked": not solution,
        "task": False,
    } | ({} if points is None else {"points": points})
    return cell
