"""Marking a class: from the verdicts of its checks to each student's marks."""

import ast
import asyncio
import os
import pickle
import re
from collections import Counter, defaultdict
from dataclasses import dataclass, replace
from pathlib import Path
from statistics import mode
from tempfile import TemporaryDirectory

from snl.classroom.assignment import Assignment
from snl.classroom.kernel import event_loop
from snl.classroom.notebooks import calls, checks_in, code_cells, parsed
from snl.classroom.submissions import Student, Submission, rerun
from snl.course.exercises import EXERCISES
from snl.progress import progress
from snl.words import listed, some

MAX_WORKERS = 8  # Each kernel takes about 200 MB.
# The share of its points that an exercise earns, in rising order of merit. None is a blank.
SHARES = {"missing": None, "not tried yet": None, "error": 0, "wrong": 0, "right": 1}


@dataclass(frozen=True)
class Mark:
    status: str
    message: str
    code: str = ""
    slip: str = ""  # the same for all who went wrong in the same way
    notebook: str = ""


Marks = dict[str, Mark]  # by exercise
_ABSENT = Mark("missing", "No notebook with this exercise could be marked.")
_UNCHECKED = Mark("missing", "The check of this exercise was deleted, or never ran.")


@dataclass
class Results:
    points: dict[str, float]  # for each exercise, in order
    marks: dict[Student, Marks]  # all with those exercises
    remarks: list[str]  # for the teacher alone

    def earned(self, student: Student) -> list[float | None]:
        """What each exercise gives a student."""
        shares = {name: SHARES[mark.status] for name, mark in self.marks[student].items()}
        return [None if s is None else tidy(s * self.points[name]) for name, s in shares.items()]

    def total(self, student: Student) -> float | None:
        return tidy(sum(filter(None, self.earned(student)))) if student.handed_in else None


def tidy(points: float) -> float:
    """So that it is written as 3 or 0.3, and not as 3.0 or 0.30000000000000004."""
    return round(points) if round(points, 6) % 1 == 0 else round(points, 6)


def mark_class(students: list[Student], seconds: float, assignment: Assignment | None) -> Results:
    """Mark what was set or, if that is not told, whatever is found. Mishaps go in the notes."""
    if assignment:
        for student in students:
            _set_aside_other_work(student, assignment)
    with TemporaryDirectory(prefix="snl-") as scratch:
        exercises = Path(scratch, "exercises")
        if assignment:
            exercises.write_bytes(pickle.dumps(assignment.own))
        _rerun_all(students, seconds, exercises if assignment else None)
    found = {student: _marks(student, assignment) for student in students}
    points, remarks = (assignment.points, []) if assignment else _infer_what_was_set(found)
    points = {name: tidy(points[name]) for name in sorted(points, key=_natural_order)}
    marks = {student: {e: own.get(e, _ABSENT) for e in points} for student, own in found.items()}
    return Results(points, marks, remarks)


def _set_aside_other_work(student: Student, assignment: Assignment) -> None:
    """Another week's notebooks are not run, and one who has no others has handed in nothing."""
    found = student.submissions
    others = [each for each in found if each.checks and not each.checks & _set_in(each, assignment)]
    student.submissions = [each for each in found if each not in others]
    if others and not student.submissions:
        student.handed_in = bool(student.notes)
        student.notes.append(f"Nothing that was set is in {some(s.name for s in others)}.")
        if names := {s.handout for s in others if s.checks & assignment.own.keys()}:
            began = _brief(some(sorted(names)))
            student.notes.append(f"That was handed out as {began} Is it missing from --lessons?")


def _set_in(submission: Submission, assignment: Assignment) -> set[str]:
    """The exercises that count in a notebook. Last week's A.1 is not this week's."""
    is_ours = submission.handout in ("", *assignment.books)
    return {name for name in assignment.points if is_ours or name not in assignment.own}


def _rerun_all(students: list[Student], seconds: float, exercises: Path | None) -> None:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    workers = asyncio.Semaphore(min(cores or 1, MAX_WORKERS))

    async def work(student: Student, submission: Submission) -> None:
        async with workers:
            try:
                await rerun(submission, seconds, exercises)
            except Exception as error:  # Whatever one notebook does, the others are marked.
                student.notes.append(f"{submission.name} did not run to its end: {error}.")

    with event_loop() as loop:
        start = loop.get_loop().create_task
        pending = {start(work(student, s)) for student in students for s in student.submissions}
        for _ in progress(range(len(pending)), "Marking", len(pending)):
            done, _waiting = loop.run(asyncio.wait(pending, return_when=asyncio.FIRST_COMPLETED))
            pending.remove(done.pop())


def _marks(student: Student, assignment: Assignment | None) -> Marks:
    """Where several notebooks have an exercise, the best of them counts."""
    student.submissions.sort(key=lambda each: _natural_order(str(each.file.name.with_suffix(""))))
    versions = []
    for submission in student.submissions:
        where = f"{submission.name}: " if len(student.submissions) > 1 else ""
        for number, outcome in sorted(submission.outcomes.items()):
            if outcome.problem:
                student.notes.append(f"{where}Cell {number} failed: {_brief(outcome.problem)}")
        versions.append(_read_marks(submission, assignment))
    best: Marks = {}
    # A tie goes to the notebook with most right and then to the last, so that few are named.
    for marks in sorted(versions, key=lambda marks: sum(map(_merit, marks.values()))):
        best |= {name: max(mark, best.get(name, mark), key=_merit) for name, mark in marks.items()}
    if repeated := [name for name in best if sum(name in marks for marks in versions) > 1]:
        student.notes.append(_which_counted(repeated, best))
    if unchecked := [exercise for exercise, mark in best.items() if mark is _UNCHECKED]:
        student.notes.append(f"The check of {', '.join(unchecked)} was deleted, or never ran.")
    if student.handed_in and not best and (student.submissions or not student.notes):
        student.notes.append("There is no check in what was handed in.")
    return best


def _which_counted(exercises: list[str], best: Marks) -> str:
    counted = defaultdict(list)
    for name in sorted(exercises, key=_natural_order):
        if best[name].notebook:
            counted[best[name].notebook].append(name)
    parts = "; ".join(f"{notebook} for {listed(names)}" for notebook, names in counted.items())
    return f"There are several versions. What counted is {parts or 'none'}."


def _read_marks(submission: Submission, assignment: Assignment | None) -> Marks:
    """Within a notebook, the last attempt at an exercise counts."""
    marks: Marks = {}
    for number, outcome in sorted(submission.outcomes.items()):
        cell = submission.book.cells[number - 1]
        attempts = {}
        for exercise in checks_in(cell):
            marks.setdefault(exercise, _UNCHECKED)
            if outcome.problem:
                message = f"The cell failed: {_brief(outcome.problem)}"
                slip = re.sub(r"\b\d+\b", "…", message)
                attempts[exercise] = Mark("error", message, cell.source, slip)
        for verdict in outcome.verdicts:
            mark = Mark(verdict.status, verdict.message, cell.source, verdict.slip)
            attempts[verdict.exercise] = mark
        for exercise, mark in attempts.items():
            earlier = marks.get(exercise, _UNCHECKED)
            if SHARES[mark.status] is not None or SHARES[earlier.status] is None:
                marks[exercise] = replace(mark, notebook=submission.name)
    # A mistyped name is no exercise, and a lesson has its exercises whatever was deleted.
    named = {v.exercise for outcome in submission.outcomes.values() for v in outcome.verdicts}
    named |= (defined := _definitions(submission).keys())
    lessons = {name.partition(".")[0] for name in marks.keys() - defined if name in EXERCISES}
    known = [exercise for exercise in EXERCISES if exercise.partition(".")[0] in lessons]
    found = [*known, *sorted(named)]
    if assignment:
        assigned = _set_in(submission, assignment)
        found = [name for name in [*found, *marks] if name in assigned]
    return {exercise: marks.get(exercise, _UNCHECKED) for exercise in found}


def _definitions(submission: Submission) -> dict[str, str]:
    """The code with which a notebook adds exercises, whatever its layout."""
    found: dict[str, str] = {}
    for cell in code_cells(submission.book):
        for exercise, call in calls("add_exercise", parsed(cell)):
            found[exercise] = found.get(exercise, "") + ast.unparse(call)
    return found


def _infer_what_was_set(found: dict[Student, Marks]) -> tuple[dict[str, float], list[str]]:
    """The points of every exercise that anyone has, and what the teacher should know of them."""
    outcomes = (o for student in found for s in student.submissions for o in s.outcomes.values())
    stated = [pair for outcome in outcomes for pair in outcome.points.items()]
    names = sorted({name for marks in found.values() for name in marks}, key=_natural_order)
    points = {name: mode([p for each, p in stated if each == name] or [1]) for name in names}
    defined = {name for student in found for s in student.submissions for name in _definitions(s)}
    own, remarks = [name for name in names if name in defined or name not in EXERCISES], []
    if own:
        remarks.append(
            f"{some(own)} had to be judged by the students' own copies. "
            "To judge by yours, name your notebook in --lessons."
        )
    if doubtful := [name for name in own if not _compare_definitions(name, found)]:
        remarks.append(f"Few students have the same {some(doubtful)}, which still counted.")
    return points, remarks


def _compare_definitions(exercise: str, found: dict[Student, Marks]) -> bool:
    """Give 0 where an exercise differs from the usual one, and say whether most have that."""
    holders = [student for student, marks in found.items() if exercise in marks]
    versions = [{_definitions(s).get(exercise, "") for s in h.submissions} - {""} for h in holders]
    counts = Counter(version for held in versions for version in held)
    usual = {version for version, count in counts.items() if count == max(counts.values())}
    for student, held in zip(holders, versions, strict=True):
        if held - usual:
            marks = found[student]
            note = f"Exercise {exercise} was changed from the one in the other notebooks."
            marks[exercise] = replace(marks[exercise], status="wrong", message=note, slip="changed")
            student.notes.append(note)
    return len(usual) < 2 and 2 * len(holders) >= sum(student.handed_in for student in found)


def _merit(mark: Mark) -> int:
    return list(SHARES).index(mark.status)


def _natural_order(name: str) -> list[str]:
    """So that 1.2 comes before 1.10."""
    return [part.zfill(9) if part.isdecimal() else part for part in re.split(r"(\d+)", name)]


def _brief(problem: str) -> str:
    """One short line, with nothing in it that a terminal would obey."""
    text = "".join(c if c.isprintable() else " " for c in problem[:200]).strip()
    return text + ("…" if len(problem) > 200 else "" if text.endswith((".", "?")) else ".")
