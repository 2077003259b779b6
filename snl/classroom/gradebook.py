"""The file to upload: the totals, and the columns by which the platform knows its students.

An import compares every cell with the live grades, and takes a blank for a change. So any other
grade, or the row of a student with no total, would undo whatever was graded since the export.
"""

import math
import re
from collections.abc import Mapping

from snl.classroom.roster import Roster, Student, part
from snl.files.writing import csv_bytes
from snl.words import listed

# Canvas, Brightspace and Moodle's worksheet refuse a file without these.
_NEEDED = re.compile(r"section|root account|end-of-line indicator|last modified \(grade\)", re.I)
_DRESSING = re.compile(  # What Moodle, Canvas, Blackboard and Brightspace add to a grade's name
    r"^\w+: (?=.*\(real\)$)| \((real|\d+)\)$|/[\d.,]+$| \[total pts:.*| points grade( <.*)?$"
)
_MAXIMUM = re.compile(r"(?:Total Pts:(?: up to)? |MaxPoints:|/(?=[\d.,]+$))([\d.,]+)")
_NUMBER = re.compile(r"\d+([.,]\d+)?")


class Gradebook:
    """For totals out of `most`. All that would stop it is refused here, before the marking."""

    def __init__(self, roster: Roster, name: str, most: float, scale: bool) -> None:
        if roster.header is None:
            raise ValueError("--column needs a gradebook with headings. Give that as --students.")
        self._roster, self._headings = roster, roster.sheet.rows[roster.header]
        self._above = range(roster.header + 1, roster.students[0].row)  # such as Points Possible
        known = [n for n, h in enumerate(self._headings) if part(h) or _NEEDED.fullmatch(h)]
        grades = [n for n, h in enumerate(self._headings) if h and n not in known]
        self._column = self._find(name, grades)
        is_closed = self._headings[known[-1]].lower().startswith("end-of-line")  # by Brightspace
        self.heading = [*self._headings, name + " Points Grade" * is_closed][self._column]
        self._kept = [*known[: len(known) - is_closed], self._column, *known[-1:] * is_closed]
        maximum = self.maximum = self._maximum()
        if scale and not (maximum and most):
            raise ValueError(f"{self.heading!r} states no maximum. Make it {most:g}; drop --scale.")
        if maximum and not scale and not math.isclose(maximum, most):
            raise ValueError(
                f"The totals are out of {most:g}, but {self.heading!r} is out of {maximum:g}. "
                "Add --scale, or change the maximum on your platform and export again."
            )
        self._factor = maximum / most if scale else 1

    def _find(self, name: str, grades: list[int]) -> int:
        """The column with that heading, as it stands or undressed. A bare list gets a new one."""
        wanted = " ".join(name.lower().split())
        headings = {n: " ".join(self._headings[n].lower().split()) for n in grades}
        found = [n for n in grades if headings[n] == wanted]
        found = found or [n for n in grades if _DRESSING.sub("", headings[n]) == wanted]
        if len(found) == 1 or (wanted and not grades and not part(name)):
            return [*found, len(self._headings)][0]
        offered = listed((repr(self._headings[n]) for n in found or grades), "or") or "a new name"
        raise ValueError(f"No one column of grades is {name!r}. Give --column {offered}.")

    def _cell(self, row: int, column: int) -> str:
        return "".join(self._roster.sheet.rows[row][column : column + 1])

    def _maximum(self) -> float:
        """As the heading, a row of points or a column states it; 0 if none does."""
        rows, first = self._roster.sheet.rows, self._roster.students[0].row
        points = [n for n in self._above if re.match("(?i)points", "".join(rows[n]))]
        maxima = [n for n, h in enumerate(self._headings) if re.match("(?i)maxim(um|al)|bestw", h)]
        stated = _MAXIMUM.findall(self.heading)
        stated += [self._cell(n, self._column) for n in points]
        stated += [self._cell(first, n) for n in maxima]
        return next((float(n.replace(",", ".")) for n in stated if _NUMBER.fullmatch(n)), 0)

    def replaced(self, totals: Mapping[Student, float]) -> int:
        """How many of these totals take the place of another mark."""
        before = {s: self._cell(s.row, self._column).replace(",", ".") for s in totals}
        marked = (s for s in totals if _NUMBER.fullmatch(before[s]))
        return sum(abs(float(before[s]) - totals[s] * self._factor) > 0.005 for s in marked)

    def filled(self, totals: Mapping[Student, float]) -> bytes:
        """The file's content. One who is excused stays so."""
        separator = ";" if self._roster.sheet.separator == ";" else ","
        above = (n for n in self._above if any(self._roster.sheet.rows[n]))
        cells = {n: self._cell(n, self._column) for n in above}
        for student in self._roster.students:
            if (before := self._cell(student.row, self._column)).upper() == "EX":
                cells[student.row] = before
            elif student in totals:
                total = f"{round(totals[student] * self._factor, 2):g}"
                cells[student.row] = total.replace(".", "," if separator == ";" else ".")
        rows = [
            [cell if n == self._column else self._cell(row, n) for n in self._kept]
            for row, cell in ({self._roster.header or 0: self.heading} | cells).items()
        ]
        return csv_bytes(rows, separator)
