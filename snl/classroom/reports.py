"""What marking hands back: the gradebook, each student's feedback, and the class's summary."""

import re
from collections import Counter
from typing import Any, NamedTuple

from jinja2 import Environment, PackageLoader, StrictUndefined

from snl.classroom.marks import POINTS, Mark, Marks
from snl.classroom.notebooks import LESSONS, worked_solutions
from snl.classroom.submissions import Student
from snl.words import counted

_HEADING = re.compile(r"^#+ Exercise (\S+): (.+)", re.MULTILINE)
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


def total(marks: Marks) -> int:
    return sum(POINTS[mark.status] or 0 for mark in marks.values())


class Reports:
    def __init__(self, students: list[Student], marks: dict[str, Marks]) -> None:
        self._students, self._marks = students, marks
        self._exercises = list(marks[students[0].name])
        self._titles = _titles(students, self._exercises)

    def gradebook(self) -> list[list[Any]]:
        rows: list[list[Any]] = [["student", "total", *self._exercises]]
        for name, marks in self._marks.items():
            rows.append([name, total(marks), *(POINTS[mark.status] for mark in marks.values())])
        return rows

    def feedback(self, student: Student) -> bytes:
        return self._page("feedback.html", student=student, marks=self._marks[student.name])

    def summary(self, feedback_folder: str, strays: list[str]) -> bytes:
        return self._page(
            "summary.html",
            students=self._students,
            marks=self._marks,
            exercises=self._exercises,
            hardest=sorted(
                map(self._difficulty, self._exercises), key=lambda d: (d.right, -d.wrong)
            ),
            mean=sum(map(total, self._marks.values())) / len(self._marks),
            folder=feedback_folder,
            strays=strays,
        )

    def _difficulty(self, exercise: str) -> _Difficulty:
        column: list[Mark] = [marks[exercise] for marks in self._marks.values()]
        wrong = [mark for mark in column if POINTS[mark.status] == 0]
        hints = {mark.slip: mark.message for mark in wrong}
        slips = [(n, hints[slip]) for slip, n in Counter(m.slip for m in wrong).most_common()]
        return _Difficulty(exercise, sum(m.status == "right" for m in column), len(wrong), slips)

    def _page(self, template: str, **values: object) -> bytes:
        helpers = {"titles": self._titles, "total": total, "counted": counted, "short": _short_name}
        return _PAGES.get_template(template).render(helpers | values).encode(errors="replace")


def _short_name(name: str) -> str:
    """Without the lesson's file name, which a learning platform puts after the student's."""
    stems = "|".join(re.escape(path.stem) for path in LESSONS.glob("*.ipynb"))
    return re.sub(rf"(?<=\w)[ _-]+({stems})", "", name)


def _titles(students: list[Student], exercises: list[str]) -> dict[str, str]:
    """A lesson's exercises have titles in its solutions, and a teacher's in most of the copies."""
    cells = [cell for s in students for each in s.submissions for cell in each.book.cells]
    headings = Counter(found for cell in cells for found in _HEADING.findall(cell.source))
    titles = dict(sorted(headings, key=headings.__getitem__))
    for lesson in {exercise.partition(".")[0] for exercise in exercises}:
        for cell in worked_solutions(lesson):
            titles.update(_HEADING.findall(cell.source))
    return titles
