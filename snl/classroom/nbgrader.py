"""Turning a notebook into a source notebook for nbgrader.

nbgrader grades a locked cell by whether it raises. So an exercise's cell is split: the answer
stays the student's, and its check moves to a test cell that is worth one point.
"""

import ast
from pathlib import Path

from snl.classroom.notebooks import (
    Cell,
    Notebook,
    calls,
    checks_in,
    code_cell,
    parsed,
    worked_solutions,
)
from snl.course.exercises import EXERCISES

_TEST = """\
from snl.course import check

verdict = {check}
display(verdict)
assert verdict, verdict"""


def as_source(book: Notebook, path: Path) -> None:
    book.metadata.setdefault("kernelspec", {"name": "python3", "display_name": "Python 3"})
    try:
        book.cells = [part for cell in book.cells for part in _split(cell)]
    except ValueError as error:
        raise ValueError(f"{path}: {error}") from None
    tests = [exercise for cell in book.cells for exercise in checks_in(cell)]
    if twice := [exercise for exercise in tests if tests.count(exercise) > 1]:
        raise ValueError(f"{path}: exercise {twice[0]} is checked twice, and would count twice.")


def _split(cell: Cell) -> list[Cell]:
    if cell.cell_type != "code" or "nbgrader" in cell.metadata:
        return [cell]
    if not checks_in(cell):
        defines = calls("add_exercise", parsed(cell))
        return [_labelled(cell, f"define-{cell.id}") if defines else cell]
    answer, checks = _without_checks(cell)
    if not checks or calls("add_exercise", parsed(cell)):
        raise ValueError(
            f"for nbgrader, the check of exercise {checks_in(cell)[0]} needs a line of its own, "
            "not indented, in a cell of valid Python without add_exercise."
        )
    if "BEGIN SOLUTION" not in answer:  # Without the marks, nbgrader would clear the whole cell.
        solution = "\n".join(map(_solution, checks))
        answer += f"\n### BEGIN SOLUTION\n{solution}\n### END SOLUTION"
    cell.source = answer
    parts = [_labelled(cell, f"answer-{next(iter(checks))}", solution=True)]
    for number, (exercise, check) in enumerate(checks.items()):
        test = code_cell(_TEST.format(check=check), f"{cell.id[:50]}-test-{number}")
        parts.append(_labelled(test, f"check-{exercise}", grade=True))
    return parts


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


def _labelled(cell: Cell, name: str, *, solution: bool = False, grade: bool = False) -> Cell:
    cell.metadata.nbgrader = {
        "schema_version": 3,
        "grade_id": "".join(c if c.isascii() and c.isalnum() else "-" for c in name),
        "solution": solution,
        "grade": grade,
        "locked": not solution,
        "task": False,
    } | ({"points": 1} if grade else {})
    return cell
