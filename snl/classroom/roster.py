"""A class's students: under known headings, as a gradebook has them, or one name on each line."""

import re
import unicodedata
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

from snl.engine.arguments import prefixed
from snl.files.sheets import Sheet, contents, sheets_in

MEGABYTES = 10
_WHOSE = r"(.*your|students?|pupils?|learner)?"
_HEADINGS = {  # They are compared in lower case, with only their letters.
    "full": rf"{_WHOSE}(full|display)names?|vollständigername|nomcomplet|nombrecompleto",
    "first": rf"{_WHOSE}(first|given|fore)names?|first|prénom|vorname|voornaam|nombre",
    "last": rf"{_WHOSE}(last|family|sur)names?|last|nomdefamille|nachname|achternaam|apellidos?",
    "name": rf"{_WHOSE}names?|nom|nome|naam",
    "student": r"students?|pupils?|learner|élèves?",
    "key": r"(sis|student|user|login|orgdefined|integration)*(id|login|username)(number)?"
    r"|identifier|anmeldename|student(number|no)|matrikelnummer|.*(e?mail|courriel).*",
    "group": r"(group|team)s?(name)?|gruppe|groupe",
}
# The first of these that a table has is read. Beside "Surname" alone, "Name" is the first name.
_NAME_PARTS = ("full", "first last", "first name", "name last", "name", "student", "first", "last")
_NO_STUDENT = re.compile(  # What platforms and spreadsheets put among the names
    r"points( possible)?|date|student, test|test student|#.*|total\b.*"
    r"|((overall|class|group) )?(average|mean|median)\W*",
    re.IGNORECASE,
)
_TITLE = re.compile(r":|\d|\b(class|list|year|term|roster|students|pupils|maths?)\b", re.IGNORECASE)
_BULLET = re.compile(r"^(\d+[.)]|[-*•])\s+")
_MEND = "Write one name on each line, or put the heading Name over their column."


@dataclass(frozen=True)
class Student:
    name: str
    row: int  # an index into the sheet's rows
    keys: tuple[str, ...] = ()  # ids, logins and addresses
    group: str = ""


@dataclass(frozen=True)
class Roster:
    """The students in a file's order, and where they were found."""

    students: list[Student]
    sheet: Sheet
    header: int | None  # the index of the row of headings

    def names(self, by_key: bool = False) -> list[str]:
        """A different name for each. Namesakes get a number, or an id, which outlasts it."""
        seen, names = Counter[str](), []
        alike = Counter(student.name for student in self.students)
        for student in self.students:
            is_keyed = by_key and student.keys and alike[student.name] > 1
            seen[name := f"{student.name} ({student.keys[0]})" if is_keyed else student.name] += 1
            names.append(name if seen[name] == 1 else f"{name} ({seen[name]})")
        return names

    def notes(self) -> list[str]:
        """What was read and what was left out, for the teacher to check."""
        first, last, read = self.students[0], self.students[-1], {s.row for s in self.students}
        notes = [f"The students run from {first.name} to {last.name}."]
        for n, row in enumerate(self.sheet.rows):
            if any(row) and n not in read and n != self.header:
                notes.append(f"Row {n + 1} ({next(filter(None, row))[:40]!r}) is left out.")
        if first.keys and not last.keys:
            notes.append(f"{last.name!r} has no id. If that is no student, remove the row.")
        return notes


def read_roster(path: Path) -> Roster:
    """The students in a text, CSV or xlsx file."""
    with prefixed(f"{path}:"):
        sheets = sheets_in(contents(path, MEGABYTES), MEGABYTES)
        headed = [sheet for sheet in sheets if _header(sheet) is not None]
        sheet, *others = headed or sheets
        if others:
            raise ValueError("it has several sheets of names. Save this class's as CSV.")
        header = _header(sheet)
        students = _listed(sheet) if header is None else _tabled(sheet, header)
        if not students:
            raise ValueError(f"it has no names. {_MEND}")
    return Roster(students, sheet, header)


def part(heading: str) -> str:
    """What a heading says that its column holds, if that tells who a student is."""
    letters = "" if re.search(r"[\d@]", heading) else "".join(filter(str.isalpha, _tidy(heading)))
    return next((p for p, form in _HEADINGS.items() if re.fullmatch(form, letters.lower())), "")


def _header(sheet: Sheet) -> int | None:
    """A title may say "Students" too, but it has fewer cells than the headings below it."""
    top = dict(enumerate(sheet.rows[:20]))
    named = [n for n, row in top.items() if any(part(cell) in _NAME_PARTS for cell in row)]
    return max(named, key=lambda n: sum(map(bool, top[n])), default=None)


def _tabled(sheet: Sheet, header: int) -> list[Student]:
    headings = sheet.rows[header]
    parts = [*map(part, headings)]
    named = _name_columns(parts)
    keys = [n for n, each in enumerate(parts) if each in ("key", "student") and n not in named]
    students: dict[object, Student] = {}
    for n, row in enumerate(sheet.rows[header + 1 :], header + 1):
        if any(row[len(headings) :]) and not sheet.title:  # In text, a comma may part a name.
            if headings[1:]:
                raise ValueError(f"row {n + 1} has more cells than headings. Put names in quotes.")
            row = (", ".join(filter(None, row)),)
        cells = [*map(_tidy, row), *[""] * len(headings)]
        name = _BULLET.sub("", " ".join(filter(None, (cells[column] for column in named))))
        if name and row != headings and not _NO_STUDENT.fullmatch(name):
            own = tuple(filter(None, (_key(cells[column]) for column in keys)))
            group = cells[parts.index("group")] if "group" in parts else ""
            # A quiz's report has a row for each attempt.
            students.setdefault((name, own) if own else n, Student(name, n, own, group))
    return [*students.values()]


def _name_columns(parts: list[str]) -> list[int]:
    choice = next(each for each in map(str.split, _NAME_PARTS) if {*each} <= {*parts})
    if any(parts.count(each) > 1 for each in choice):
        raise ValueError("it has two columns of names. Put one list below the other.")
    return [*map(parts.index, choice)]


def _listed(sheet: Sheet) -> list[Student]:
    """One name on each line, perhaps numbered, and perhaps with an address or an id."""
    students = []
    for n, row in enumerate(sheet.rows):
        cells = [_BULLET.sub("", _tidy(cell)) for cell in row if cell]
        keys = [cell for cell in cells if len(cells) > 1 and re.fullmatch(r"\S+@\S+|#?\d+", cell)]
        words = [cell for cell in cells if cell not in keys]
        if words and not _NO_STUDENT.fullmatch(name := ", ".join(words)):
            students.append(Student(name, n, tuple(key for key in keys if len(key) > 2)))
    while students[1:] and _is_title(students):
        del students[0]
    is_table = sheet.separator != ","
    is_table |= any(any(sheet.rows[s.row][1:]) and ", " not in s.name for s in students)  # Ana,3
    for student in students:
        _, *others = student.name.split(", ")  # Only "Lee, Ana" has a comma.
        if others and (others[1:] or is_table or not others[0][0].isupper()):
            raise ValueError(f"which part of row {student.row + 1} is the name? {_MEND}")
    return students


def _is_title(lines: list[Student]) -> bool:
    """Whether the first line stands apart from the rest, by a blank line or by its words."""
    first, second, *rest = lines
    is_apart = bool(rest) and first.row + 1 < second.row == rest[0].row - 1
    is_worded = bool(_TITLE.search(first.name)) and not _TITLE.search(lines[-1].name)
    is_like_next = first.name.split()[0] == second.name.split()[0]  # Group 1, Group 2
    return first.row < 3 and (is_apart or is_worded) and not is_like_next


def _key(cell: str) -> str:
    """Without Brightspace's # or Moodle's "Participant", or what a spreadsheet adds to a number."""
    numbered = re.fullmatch(r"(?:\D{4,}[ /]\D*|#)?(\d+)(?:\.0)?", cell)
    return numbered[1] if numbered else "" if cell == "#N/A" else cell.lstrip("#")


def _tidy(cell: str) -> str:
    return " ".join(unicodedata.normalize("NFC", cell).split())
