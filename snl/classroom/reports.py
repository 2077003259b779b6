"""What marking hands back: the table of marks, each student's feedback, and the class's summary."""

import re
from collections import Counter, defaultdict
from pathlib import Path
from typing import Any, NamedTuple

from jinja2 import Environment, PackageLoader, StrictUndefined

from snl.classroom.assignment import Assignment
from snl.classroom.marks import SHARES, Results, tidy
from snl.classroom.notebooks import (
    LESSONS,
    Cell,
    Notebook,
    checks_in,
    read_notebook,
    without_solutions,
    worked_solutions,
)
from snl.classroom.submissions import Student
from snl.words import counted, listed

_HEADING = re.compile(r"^#+ Exercise (\S+?)(?:: *(.*))? *$", re.MULTILINE)
_NO_ANSWER = re.compile(r"Next: |Worked solutions|\*Write your answer here\.\*$|YOUR ANSWER HERE$")
_PAGES = Environment(
    loader=PackageLoader("snl.classroom"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)


class _Difficulty(NamedTuple):
    exercise: str
    right: int
    wrong: int
    slips: list[tuple[int, str]]  # how many students, and the hint that one of them got


def page_names(students: list[Student]) -> dict[Student, str]:
    """A file name for each that any system takes, though two may have one name."""
    names, taken = {}, set()
    for student in students:
        stem = re.sub(r'[\0-\x1f\\/:*?"<>|]|^\.', "-", student.name)
        stem = stem.encode(errors="replace")[:230].decode(errors="ignore")
        choices = (f"{stem} ({n})" if n > 1 else stem for n in range(1, len(students) + 1))
        taken.add((free := next(c for c in choices if c.casefold() not in taken)).casefold())
        names[student] = f"{free}.html"
    return names


class Reports:
    def __init__(self, results: Results, assignment: Assignment | None) -> None:
        self._results = results
        self._present = [student for student in results.marks if student.handed_in]
        lessons = map(read_notebook, LESSONS.glob("*.ipynb"))
        books = assignment.books.values() if assignment else lessons
        cells = [cell for book in books for cell in book.cells]
        self._titles = _titles(self._present, cells, [*results.points])
        self._handed_out = _handed_out(self._present, cells)
        self._stems = "|".join(re.escape(path.stem) for path in LESSONS.glob("*.ipynb"))

    def table(self) -> list[list[Any]]:
        results = self._results
        rows = [[s.name, results.total(s), *results.earned(s)] for s in results.marks]
        return [["student", "total", *results.points], *rows]

    def feedback(self, student: Student) -> bytes:
        marks, written = self._results.marks[student], {}
        for each in student.submissions:
            for name, text in _written(each.book, self._handed_out).items():
                if name not in written or name not in marks or marks[name].notebook == each.name:
                    written[name] = text
        missing = [e for e, mark in marks.items() if mark.status == "missing" and e not in written]
        values = {"marks": marks, "written": written, "missing": missing}
        return self._page("feedback.html", student=student, **values)

    def summary(
        self, links: dict[Student, Path], warnings: list[str], strays: dict[str, str]
    ) -> bytes:
        results = self._results
        totals = [results.total(student) or 0 for student in self._present]
        return self._page(
            "summary.html",
            present=self._present,
            hardest=sorted(
                map(self._difficulty, results.points), key=lambda d: (d.right, -d.wrong)
            ),
            mean=sum(totals) / (len(totals) or 1),
            links=links,
            remarks=warnings + results.remarks,
            strays=strays,
        )

    def _difficulty(self, exercise: str) -> _Difficulty:
        column = [self._results.marks[student][exercise] for student in self._present]
        wrong = [mark for mark in column if SHARES[mark.status] == 0]
        hints = {mark.slip: mark.message for mark in wrong}
        slips = [(n, hints[slip]) for slip, n in Counter(m.slip for m in wrong).most_common()]
        return _Difficulty(exercise, sum(m.status == "right" for m in column), len(wrong), slips)

    def _short(self, name: str) -> str:
        """Without the lesson's file name, which a learning platform puts after the student's."""
        return re.sub(rf"(?<=\w)[ _-]+({self._stems})", "", name)

    def _page(self, template: str, **values: object) -> bytes:
        values |= {"counted": counted, "listed": listed, "short": self._short}
        values |= {"results": self._results, "titles": self._titles}
        values["most"] = tidy(sum(self._results.points.values()))
        return _PAGES.get_template(template).render(values).encode(errors="replace")


def _cells(student: Student) -> list[Cell]:
    return [cell for submission in student.submissions for cell in submission.book.cells]


def _titles(students: list[Student], given: list[Cell], exercises: list[str]) -> dict[str, str]:
    """A lesson's exercises have titles in its solutions, and a teacher's in most of the copies."""
    cells = [cell for student in students for cell in _cells(student)]
    headings = Counter(found for cell in cells for found in _HEADING.findall(cell.source))
    titles = dict(sorted(headings, key=headings.__getitem__))
    lessons = {exercise.partition(".")[0] for exercise in exercises}
    for cell in [*given, *(cell for lesson in lessons for cell in worked_solutions(lesson))]:
        titles.update(_HEADING.findall(cell.source))
    return titles


def _handed_out(students: list[Student], given: list[Cell]) -> set[str]:
    """The lines that no student wrote: the notebooks' own, and long ones that most copies have."""

    def lines(cells: list[Cell]) -> set[str]:
        texts = (without_solutions(cell) for cell in cells if cell.cell_type != "code")
        return {_unlinked(line) for text in texts for line in text.splitlines()}

    seen = Counter(line for student in students for line in lines(_cells(student)))
    common = (line for line, count in seen.items() if count >= max(3, len(students) / 2))
    return (lines(given) | {line for line in common if len(line) > 30 or line[:1] == "#"}) - {""}


def _written(book: Notebook, handed_out: set[str]) -> dict[str, str]:
    """What a student wrote in words, from an exercise's heading or check to the next heading."""
    found, exercise = defaultdict[str, str](str), ""
    for cell in book.cells:
        exercise = [exercise, *checks_in(cell)][-1]
        for line in [*cell.source.splitlines(), ""] if cell.cell_type != "code" else ():
            text = _unlinked(line)
            if heading := _HEADING.match(line):
                exercise = heading[1]
                if text not in handed_out:  # Then there is no telling the question from an answer.
                    break
            elif text in handed_out:
                exercise = "" if text.startswith("#") else exercise
            elif exercise and not _NO_ANSWER.match(text):
                found[exercise] += f"{line}\n"
    return {name: re.sub(r"\n{3,}", "\n\n", t.strip()) for name, t in found.items() if t.strip()}


def _unlinked(line: str) -> str:
    """A handout keeps only some of its links."""
    return re.sub(r"\]\([^)]*\)|[\[\]]", "", line).strip()
