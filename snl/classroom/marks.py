"""Marking a class: from the verdicts of its checks to each student's marks."""

import ast
import asyncio
import os
import re
from collections import Counter
from dataclasses import dataclass, replace

from snl.classroom.kernel import event_loop
from snl.classroom.notebooks import calls, checks_in, code_cells, parsed
from snl.classroom.submissions import Student, Submission, rerun
from snl.course.exercises import EXERCISES
from snl.progress import progress

MAX_WORKERS = 8  # Each kernel takes about 200 MB.
# In rising order of merit. None leaves the gradebook blank.
POINTS = {"missing": None, "not tried yet": None, "error": 0, "wrong": 0, "right": 1}


@dataclass(frozen=True)
class Mark:
    status: str
    message: str
    code: str = ""
    slip: str = ""  # the same for all who went wrong in the same way


Marks = dict[str, Mark]  # by exercise
_ABSENT = Mark("missing", "No notebook with this exercise could be marked.")
_UNCHECKED = Mark("missing", "The check of this exercise was deleted, or never ran.")


def mark_class(students: list[Student], seconds: float) -> dict[str, Marks]:
    """Each student's marks by name, all with the same exercises. Mishaps go in their notes."""
    _rerun_all(students, seconds)
    found = {student.name: _marks(student) for student in students}
    exercises = sorted({name for marks in found.values() for name in marks}, key=_natural_order)
    for exercise in exercises:
        if exercise not in EXERCISES:
            _compare_definitions(exercise, students, found)
    return {name: {e: marks.get(e, _ABSENT) for e in exercises} for name, marks in found.items()}


def _rerun_all(students: list[Student], seconds: float) -> None:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    workers = asyncio.Semaphore(min(cores or 1, MAX_WORKERS))

    async def work(student: Student, submission: Submission) -> None:
        async with workers:
            try:
                await rerun(submission, seconds)
            except Exception as error:  # Whatever one notebook does, the others are marked.
                student.notes.append(f"{submission.name} did not run to its end: {error}.")

    with event_loop() as loop:
        start = loop.get_loop().create_task
        pending = {start(work(student, s)) for student in students for s in student.submissions}
        for _ in progress(range(len(pending)), "Marking", len(pending)):
            done, _waiting = loop.run(asyncio.wait(pending, return_when=asyncio.FIRST_COMPLETED))
            pending.remove(done.pop())


def _marks(student: Student) -> Marks:
    """Where several notebooks have an exercise, the best of them counts."""
    best: Marks = {}
    for submission in student.submissions:
        where = f"{submission.name}: " if len(student.submissions) > 1 else ""
        for number, outcome in sorted(submission.outcomes.items()):
            if outcome.problem:
                student.notes.append(f"{where}Cell {number} failed: {_brief(outcome.problem)}")
        for exercise, mark in _read_marks(submission).items():
            best[exercise] = max(best.get(exercise, mark), mark, key=_merit)
    if unchecked := [exercise for exercise, mark in best.items() if mark is _UNCHECKED]:
        student.notes.append(f"The check of {', '.join(unchecked)} was deleted, or never ran.")
    if not best and (student.submissions or not student.notes):
        student.notes.append("There is no check in what was handed in.")
    return best


def _read_marks(submission: Submission) -> Marks:
    """Within a notebook, the last attempt at an exercise counts."""
    marks: Marks = {}
    for number, outcome in sorted(submission.outcomes.items()):
        cell = submission.book.cells[number - 1]
        attempts = {}
        for exercise in checks_in(cell):
            marks.setdefault(exercise, _UNCHECKED)
            if outcome.problem:
                message = f"The cell failed: {_brief(outcome.problem)}"
                attempts[exercise] = Mark("error", message, cell.source, message.split(":")[1])
        for verdict in outcome.verdicts:
            mark = Mark(verdict.status, verdict.message, cell.source, verdict.slip)
            attempts[verdict.exercise] = mark
        for exercise, mark in attempts.items():
            earlier = marks.get(exercise, _UNCHECKED)
            if POINTS[mark.status] is not None or POINTS[earlier.status] is None:
                marks[exercise] = mark
    # A mistyped name is no exercise, and a lesson has its exercises whatever was deleted.
    named = {v.exercise for outcome in submission.outcomes.values() for v in outcome.verdicts}
    named |= _definitions(submission).keys()
    lessons = {exercise.partition(".")[0] for exercise in marks if exercise in EXERCISES}
    known = [exercise for exercise in EXERCISES if exercise.partition(".")[0] in lessons]
    return {exercise: marks.get(exercise, _UNCHECKED) for exercise in [*known, *sorted(named)]}


def _definitions(submission: Submission) -> dict[str, str]:
    """The code with which a notebook adds exercises, whatever its layout."""
    found: dict[str, str] = {}
    for cell in code_cells(submission.book):
        for exercise, call in calls("add_exercise", parsed(cell)):
            found[exercise] = found.get(exercise, "") + ast.unparse(call)
    return found


def _compare_definitions(exercise: str, students: list[Student], found: dict[str, Marks]) -> None:
    """A teacher's exercise is defined in each copy, so the rest of the class vouches for it."""
    holders = [student for student in students if exercise in found[student.name]]
    versions = [{_definitions(s).get(exercise, "") for s in h.submissions} - {""} for h in holders]
    counts = Counter(version for held in versions for version in held)
    usual = {version for version, count in counts.items() if count == max(counts.values())}
    for student, held in zip(holders, versions, strict=True):
        marks = found[student.name]
        if held - usual:
            note = f"Exercise {exercise} was changed from the one in the other notebooks."
            marks[exercise] = replace(marks[exercise], status="wrong", message=note, slip="changed")
            student.notes.append(note)
        elif len(usual) > 1 or 2 * len(holders) < len(students):
            student.notes.append(f"Few others have this exercise {exercise}. It was counted.")


def _merit(mark: Mark) -> int:
    return list(POINTS).index(mark.status)


def _natural_order(name: str) -> list[str]:
    """So that 1.2 comes before 1.10."""
    return [part.zfill(9) if part.isdecimal() else part for part in re.split(r"(\d+)", name)]


def _brief(problem: str) -> str:
    """One short line, with nothing in it that a terminal would obey."""
    text = "".join(c if c.isprintable() else " " for c in problem[:200]).strip()
    return text + ("…" if len(problem) > 200 else "" if text.endswith((".", "?")) else ".")
