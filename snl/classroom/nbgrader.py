"""Turning a notebook into a source notebook for nbgrader.

nbgrader grades a locked cell by whether it raises. So an exercise's cell is split: the answer
stays the student's, and its check moves to a test cell that is worth its points.
"""

import ast
import re
from pathlib import Path

from snl.classroom.assignment import own_exercises
from snl.classroom.notebooks import (
    LESSONS,
    SOLUTION,
    Cell,
    Notebook,
    calls,
    checks_in,
    code_cell,
    code_cells,
    parsed,
    worked_solutions,
)
from snl.course.exercises import EXERCISES

_TEST = """\
import contextlib
import sys

from snl.course import check

with contextlib.redirect_stderr(sys.stdout):  # nbgrader would give 0 for a mere warning.
    verdict = {check}
display(verdict)
assert verdict, verdict"""


def as_source(book: Notebook, path: Path) -> None:
    book.metadata.setdefault("kernelspec", {"name": "python3", "display_name": "Python 3"})
    states_points = any(re.search(r"\bpoints\b", cell.source) for cell in code_cells(book))
    own = own_exercises(path) if states_points and path.parent != LESSONS else {}
    points = {name: 1.0 for cell in book.cells for name, _ in calls("add_exercise", parsed(cell))}
    points |= {name: worth for name, (worth, _) in own.items()}
    try:
        book.cells = [part for cell in book.cells for part in _split(cell, points)]
    except ValueError as error:
        raise ValueError(f"{path}: {error}") from None
    tests = [exercise for cell in book.cells for exercise in checks_in(cell)]
    if twice := [exercise for exercise in tests if tests.count(exercise) > 1]:
        raise ValueError(f"{path}: exercise {twice[0]} is checked twice, and would count twice.")


def _split(cell: Cell, points: dict[str, float]) -> list[Cell]:
    cell.source, solutions = SOLUTION.subn(_as_nbgrader_writes_it, cell.source)
    if "nbgrader" in cell.metadata:
        return [cell]
    if cell.cell_type != "code":  # A written answer is shown for marking by hand.
        return [_labelled(cell, f"written-{cell.id}", True, points=0) if solutions else cell]
    if not checks_in(cell):
        if not calls("add_exercise", parsed(cell)):
            return [_labelled(cell, f"work-{cell.id}", solution=True) if solutions else cell]
        if solutions:
            raise ValueError("for nbgrader, add_exercise needs a cell with no solution in it.")
        return [_labelled(cell, f"define-{cell.id}")]
    answer, checks = _without_checks(cell)
    if not checks or calls("add_exercise", parsed(cell)):
        raise ValueError(
            f"for nbgrader, the check of exercise {checks_in(cell)[0]} needs a line of its own, "
            "not indented, in a cell of valid Python without add_exercise."
        )
    if not solutions:  # Without the marks, nbgrader would clear the whole cell.
        solution = "\n".join(_solution(name) for name in checks if name not in points)
        answer += f"\n### BEGIN SOLUTION\n{solution}\n### END SOLUTION"
    cell.source = answer
    parts = [_labelled(cell, f"answer-{_id(next(iter(checks)))}", solution=True)]
    for number, (exercise, check) in enumerate(checks.items()):
        test = code_cell(_TEST.format(check=check), f"{cell.id[:50]}-test-{number}")
        parts.append(_labelled(test, f"check-{_id(exercise)}", points=points.get(exercise, 1)))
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
