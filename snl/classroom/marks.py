"""Marking a class: from the verdicts of its checks to each student's marks."""

import asyncio
import os
import re
from collections import defaultdict
from dataclasses import dataclass, field, replace

from snl.classroom.answers import Answer, HandedOut
from snl.classroom.assignment import Assignment, natural_order
from snl.classroom.cells import checks_in
from snl.classroom.kernel import event_loop
from snl.classroom.submissions import Submission, Work, rerun
from snl.course.checking import judged
from snl.course.own import WRITTEN, shown
from snl.progress import progress
from snl.words import listed

MAX_WORKERS = 8  # Each kernel takes about 200 MB.
# The share of its points that an exercise earns, in rising order of merit. None is a blank.
SHARES: dict[str, int | None] = {"missing": None, "not tried yet": None, "waiting": None}
SHARES |= {"error": 0, "wrong": 0, "right": 1}


@dataclass(frozen=True)
class Mark:
    status: str
    message: str = ""
    value: str = ""  # what was given, in a few characters
    notebook: str = ""
    answer: Answer = field(default_factory=Answer)
    others: tuple["Mark", ...] = ()  # different written answers, in her other notebooks
    by_hand: float | None = None  # the teacher's points, which overrule the status
    comment: str = ""

    def earned(self, points: float) -> float | None:
        if self.by_hand is not None:
            return tidy(self.by_hand)
        return None if (share := SHARES[self.status]) is None else tidy(share * points)


Marks = dict[str, Mark]  # by exercise


@dataclass
class Results:
    points: dict[str, float]  # for each exercise, in order
    marks: dict[Work, Marks]  # all with those exercises

    def earned(self, work: Work) -> list[float | None]:
        return [mark.earned(self.points[name]) for name, mark in self.marks[work].items()]

    def total(self, work: Work) -> float | None:
        earned = [points for points in self.earned(work) if points is not None]
        return tidy(sum(earned)) if work.submissions or earned else None

    def waiting(self) -> list[tuple[str, str]]:
        """The student and the exercise of each written answer that has no points yet."""
        marks = ((work.name, *each) for work, own in self.marks.items() for each in own.items())
        return [(s, e) for s, e, mark in marks if mark.status == "waiting" and mark.by_hand is None]


def tidy(points: float) -> float:
    """So that it is written as 3 or 0.3, and not as 3.0 or 0.30000000000000004."""
    return round(points) if round(points, 6) % 1 == 0 else round(points, 6)


def mark_class(
    works: list[Work], assignment: Assignment, seconds: float, confined: bool
) -> Results:
    """Run every notebook, one to a core, and mark it. Mishaps go in the notes."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    workers = asyncio.Semaphore(min(cores or 1, MAX_WORKERS))

    async def run(work: Work, submission: Submission) -> None:
        async with workers:
            try:
                await rerun(submission, assignment, seconds, confined)
            except Exception as error:  # Whatever one notebook does, the others are marked.
                if not submission.outcomes:  # None of her code has run, so it is not her fault.
                    raise ValueError(f"Nothing is marked. A kernel failed: {error}") from None
                work.notes.append(f"{submission.file.name} did not run to its end: {error}.")

    with event_loop() as loop:
        start = loop.get_loop().create_task
        pending = {start(run(work, each)) for work in works for each in work.submissions}
        for _ in progress(range(len(pending)), "Marking", len(pending)):
            done, _waiting = loop.run(asyncio.wait(pending, return_when=asyncio.FIRST_COMPLETED))
            pending.remove(task := done.pop())
            task.result()
    given = HandedOut(assignment.books.values())
    points = {name: tidy(each) for name, each in assignment.points.items()}
    return Results(points, {work: _best_marks(work, assignment, given) for work in works})


def _best_marks(work: Work, assignment: Assignment, given: HandedOut) -> Marks:
    """Where several notebooks have an exercise, the best of them counts."""
    work.submissions.sort(key=lambda each: natural_order(str(each.file.name.with_suffix(""))))
    for submission in work.submissions:
        where = f"{submission.file.name}: " if work.submissions[1:] else ""
        for number, outcome in sorted(submission.outcomes.items()):
            if outcome.problem:
                work.notes.append(f"{where}Cell {number} failed: {_brief(outcome.problem)}")
    versions = [_marks(submission, assignment, given) for submission in work.submissions]
    best = dict.fromkeys(assignment.points, Mark("missing"))
    # A tie goes to the notebook with most right and then to the last, so that few are named.
    for marks in sorted(versions, key=lambda marks: sum(map(_merit, marks.values()))):
        best |= {name: max(mark, best[name], key=_merit) for name, mark in marks.items()}
    counted = defaultdict(list)
    for name, mark in best.items():
        attempts = [marks[name] for marks in versions if name in marks]
        if others := [m for m in attempts if m.status == "waiting" and m.answer != mark.answer]:
            best[name] = replace(mark, others=tuple(others))
            work.notes.append(f"There are several answers to {name}, and each is shown.")
        elif attempts[1:]:
            counted[mark.notebook].append(name)
    if counted:
        parts = "; ".join(f"{notebook} for {listed(names)}" for notebook, names in counted.items())
        work.notes.append(f"There are several versions. What counted is {parts}.")
    used = {each.notebook for mark in best.values() for each in (mark, *mark.others)}
    work.unmarked += [name for s in work.submissions if (name := str(s.file.name)) not in used]
    if unchecked := [name for name, m in best.items() if m.notebook and m.status == "missing"]:
        work.notes.append(f"The check of {listed(unchecked)} was deleted, or never ran.")
    return best


def _marks(submission: Submission, assignment: Assignment, given: HandedOut) -> Marks:
    """Within a notebook, the last attempt at an exercise counts."""
    answers = given.answers_in(submission.book)
    marks = dict.fromkeys(answers, Mark("missing"))
    for number, outcome in sorted(submission.outcomes.items()):
        failed = checks_in(submission.book.cells[number - 1]) if outcome.problem else []
        message = f"The cell failed: {_brief(outcome.problem)}"
        attempts = {name: Mark("error", message) for name in failed}
        for verdict, value in outcome.checks:
            name, brief = verdict.exercise, "" if value is None else shown(value)
            if name in assignment.own and verdict.status in ("noted", "right"):
                verdict = judged(name, assignment.own[name].judge, value)
            attempts[name] = Mark(verdict.status, verdict.message, brief)
        for name, mark in attempts.items():
            if SHARES[mark.status] is not None or SHARES[marks.get(name, mark).status] is None:
                marks[name] = mark
    for name, mark in marks.items():
        if name in assignment.own and assignment.own[name].kind == WRITTEN:
            mark = Mark("waiting" if answers[name].is_tried else "not tried yet")
        marks[name] = replace(mark, notebook=str(submission.file.name), answer=answers[name])
    return {name: marks[name] for name in assignment.points if name in marks}


def _merit(mark: Mark) -> int:
    return list(SHARES).index(mark.status)


def _brief(problem: str) -> str:
    """One short line, with nothing in it that a terminal would obey."""
    problem = re.sub(r"\b\d+\.py, |/[\w/.-]{0,99}/snl-\w+/", "", problem)  # They differ by run.
    text = "".join(c if c.isprintable() else " " for c in problem[:200]).strip()
    return text + ("…" if len(problem) > 200 else "" if text.endswith((".", "?")) else ".")
