"""A class's students, from a typed list or from the gradebook that a school's system exports.

A student is a row that has what the other students have. Every other row is named in the notes.
"""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from statistics import median_high

from snl.importing.columns import SUMMARY, number
from snl.importing.sheets import Filled, Sheet, read_sheets, unseen, warn

LONGEST_NAME = 100

# Headings are compared in lower case, with only their letters.
_WHOSE = r"(.*your|students?|pupils?|learner)?"
_HEADINGS = {
    "first": rf"{_WHOSE}(first|given|fore|preferred)names?|first|prénom|vorname|voornaam|nombre",
    "last": rf"{_WHOSE}(last|family|sur)names?|last|nomdefamille|nachname|achternaam|apellidos?",
    "whole": rf"(?!.*your$){_WHOSE}(full|display)?(names?)?|nom|nome|naam|élèves?",
}
_KEY_HEADING = re.compile(
    r"(?i:(\b|_)(id|login|user ?name|identifier|(id|student) n(umber|o\.?)))$|[a-z]I[dD]$"
)
_KEY = re.compile(r"\S+@\S+|#\S+|[^\W_]*\d{4}[^\W_]*")  # Known by its looks, under any heading.
_NUMBERED = re.compile(r"\D{4,}[ /]\D*(\d+)")  # Moodle's "Participant 11", "Teilnehmer/in11"
_BULLET = re.compile(r"^(\d+[.)]|[-*•])\s+")
_NO_NAME = re.compile(r"^#|\s#[^\d\s]|^Err:\d+")  # A comment, or a spreadsheet's error
_ERROR = re.compile(r"#[A-Z/0]+[!?]|#N/A")  # Among keys, which may begin with # themselves
_TITLE = re.compile(
    r":|^\d\d?[a-z]\b|\b(class|year|grade|period|group|roster|students?|pupils|total|maths?)\b",
    re.I,
)
_MEND = "Write one name on each line, or put the heading Name over their column."


@dataclass(frozen=True)
class Student:
    """One of a class. Two may have one name, and in lists side by side one row."""

    name: str
    row: int  # An index into the sheet's rows.
    keys: tuple[str, ...] = ()  # Ids, logins and addresses.


@dataclass(frozen=True)
class Roster:
    """The students in a file's order, and where they were found."""

    students: list[Student]
    sheet: Sheet
    header: int | None  # The index of the row of headings.
    notes: list[str]  # For the user: first the rows that were read, then anything to check.


def read_names(path: Path) -> list[str]:
    """The names in a roster, with a warning for anything to check. A second Ana is "Ana (2)"."""
    roster, names, seen = read_roster(path), [], Counter[str]()
    notes = roster.notes[1:]
    for student in roster.students:
        seen[name := student.name] += 1
        names.append(name if seen[name] == 1 else f"{name} ({seen[name]})")
        if seen[name] > 1:
            notes.append(f"{name} is listed again, and becomes {names[-1]}.")
    for note in notes:
        warn(note)
    return names


def read_roster(path: Path) -> Roster:
    """The students in a text, CSV or xlsx file."""
    try:
        sheets = read_sheets(path.read_bytes())
        sheet = max(sheets, key=_promise)
        rows, notes = _table(sheet), dict[int, str]()
        header = _header(rows)
        students = [s for part in _lists(rows, header) for s in _students(part, header, notes)]
    except ValueError as error:
        raise ValueError(f"{path}: {error}") from None
    if not students:
        raise ValueError(f"{path} has no names. Write one on each line.")
    read = {student.row for student in students}
    first, last = (f"{each.name} (row {each.row + 1})" for each in (students[0], students[-1]))
    told = [f"The students run from {first} to {last}.", *unseen([sheet], sheets)]
    for index, row in sheet.filled().items():
        place = f"Row {index + 1} ({next(filter(None, row))[:40]!r})"
        if index not in read and (header is None or rows.get(index) != rows[header]):
            told.append(f"{place} is left out: it {notes.get(index, 'is a title or a comment')}.")
        elif index in notes:
            told.append(f"{place} is read, but check it: it {notes[index]}.")
    return Roster(students, sheet, header, told)


def _promise(sheet: Sheet) -> tuple[bool, bool, bool]:
    """A sheet on show comes before a hidden one, and one with a heading for names before notes."""
    rows = sheet.filled().values()
    return bool(rows), not sheet.is_hidden, any(_part(cell) for row in rows for cell in row)


def _table(sheet: Sheet) -> Filled:
    """The rows at one width, less comments, and with a name such as "Lee, Ana" in one cell."""
    filled = {n: row for n, row in sheet.filled().items() if not row[0].startswith("# ")}
    headings = max((row for row in filled.values() if any(map(_part, row))), key=len, default=[])
    rows = {}
    for n, row in filled.items():
        if re.match(r"#[^\W\d]", row[0]) and len(row) != len(headings):  # Else it may be a login.
            continue
        is_typed = len(row) == 2 and sheet.rows[n][1][:1] == " " and all(map(_is_wordy, row))
        if sheet.delimiter and (len(headings) == 1 or (is_typed and not headings)):
            row = [_name(row, [])]
        elif sheet.delimiter and headings and any(row[len(headings) :]):
            raise ValueError(f"{', '.join(row)!r} has more cells than there are headings.")
        rows[n] = row
    width = max(map(len, rows.values()), default=0)
    return {n: row + [""] * (width - len(row)) for n, row in rows.items()}


def _part(cell: str) -> str:
    """The part of a name that this heading is for, if it is for any."""
    letters = "" if re.search(r"[\d#@]", cell) else "".join(filter(str.isalpha, cell.lower()))
    return next((p for p, form in _HEADINGS.items() if letters and re.fullmatch(form, letters)), "")


def _header(rows: Filled) -> int | None:
    """The row of headings, known by a word for names or by standing over numbers or addresses."""
    # A title may say "Students" too, but it has fewer cells than the headings below it.
    if named := [index for index, row in rows.items() if any(map(_part, row))]:
        return max(named, key=lambda index: sum(map(bool, rows[index])))
    wide = [index for index, row in rows.items() if sum(map(bool, row)) > 1]
    if not wide[1:] or not all(map(_is_wordy, filter(None, rows[wide[0]]))):
        return None
    for heading, *cells in zip(*(rows[index] for index in wide), strict=True):
        is_data = cells[1:] and all(cell and not _is_wordy(cell) for cell in cells)
        if re.search(r"(?i)\bnames?\b", heading) or (heading and is_data):
            return wide[0]
    return None


def _is_wordy(cell: str) -> bool:
    return any(map(str.isalpha, cell)) and not re.search(r"\w@\w|\d", cell)


def _lists(rows: Filled, header: int | None) -> list[Filled]:
    """The table, or each of the lists that stand side by side under the same headings."""
    headings = [] if header is None else rows[header]
    first = next(filter(None, headings), None)
    if (places := [column for column, cell in enumerate(headings) if cell == first])[1:]:
        width = places[1] - places[0]
        starts = range(0, len(headings), width)
        parts = {tuple(filter(None, headings[start : start + width])) for start in starts}
        if len(parts) == 1:
            return [{n: row[at : at + width] for n, row in rows.items()} for at in starts]
    return [rows]


def _students(rows: Filled, header: int | None, notes: dict[int, str]) -> Iterator[Student]:
    """The students of one list. `notes` is told why a row is left out, or is in doubt."""
    headings = [] if header is None else rows[header]
    body = {n: row for n, row in rows.items() if n >= (header or 0) and row != headings}
    body = {n: row for n, row in body.items() if any(row)}  # The list beside it may be longer.
    columns = _name_columns(headings, body)
    if header is not None and columns and not _part(heading := headings[columns[0]]):
        notes[header] = f"has no heading Name, so the names were taken from {heading!r}"
    names = _names(body, columns)
    notes |= {n: "has no name" for n in body if n not in names}
    body = {n: body[n] for n in names}
    if not names:
        return
    keys, seen = _keys(headings, body, names), dict[object, int]()
    if headings and not any(map(_part, headings)):
        _refuse_remarks(names, keys)
    odd = {n: (is_certain, how) for n, is_certain, how in _outsiders(body, names, keys)}
    if header is None and not keys[min(names)] and _is_title(body, names):
        odd[min(names)] = True, "looks like a title"
    for n, name in names.items():
        student = Student(name, n, tuple(dict.fromkeys(keys[n].values())))
        if student.keys and (first := seen.setdefault((name, student.keys), n)) != n:
            odd[n] = True, f"repeats row {first + 1}"  # As a second attempt at a quiz does.
        if n not in odd or not odd[n][0]:
            yield student
    notes |= {n: how for n, (_, how) in odd.items()}


def _name_columns(headings: list[str], body: Filled) -> list[int]:
    """The columns that make up a name; none if each row has to show which cells do."""
    columns = [[*filter(None, cells)] for cells in zip(*body.values(), strict=True)]
    wordy = [c for c, cells in enumerate(columns) if 2 * sum(map(_is_wordy, cells)) > len(cells)]
    headed = [c for c, heading in enumerate(headings) if _part(heading)]
    headed = [c for c in headed if c in wordy] or headed  # Not the ids under "Student"
    if not headed:
        # Two columns may be a surname and a first name, if both are full and neither is a class.
        full = [c for c in wordy if len(columns[c]) > 0.75 * len(body) - 1]
        varied = [c for c in full if len({*columns[c]}) > 1 or len(columns[c]) < 3]
        if (headings and wordy[1:]) or ((headings or wordy[1:]) and varied != wordy):
            raise ValueError(f"which column holds the names? {_MEND}")
        return wordy if headings else []
    found = {_part(headings[c]): c for c in reversed(headed)}
    pairs = (["first", "last"], ["first", "whole"], ["whole", "last"], [_part(headings[headed[0]])])
    return next([found[part] for part in pair] for pair in pairs if {*pair} <= {*found})


def _names(body: Filled, columns: list[int]) -> dict[int, str]:
    """The name in each row that has one."""
    found = {n: _name(row, columns) for n, row in body.items()}
    names = {n: name for n, name in found.items() if name and not _NO_NAME.search(name)}
    if any(map(_part, names.values())):
        raise ValueError(f"its columns have no headings. {_MEND}")
    if len(longest := max(names.values(), key=len, default="")) > LONGEST_NAME:
        raise ValueError(f"{longest[:30]!r}... is too long for a name. {_MEND}")
    return names


def _name(row: list[str], columns: list[int]) -> str:
    """The name in these columns or, with none, whatever is not a number or an address."""
    if columns:
        return _BULLET.sub("", " ".join(row[column] for column in columns).strip())
    cells = [_BULLET.sub("", cell) for cell in row if cell]
    lettered = [c for c in cells if any(map(str.isalpha, c)) and not re.search(r"\w@\w", c)]
    words = [*filter(_is_wordy, cells)] or lettered or cells
    is_note = cells[2:] and len({word.islower() for word in words}) > 1  # 17, Ana Lee, absent
    if words[2:] or is_note:
        raise ValueError(f"which part of {', '.join(cells)!r} is the name? {_MEND}")
    return ", ".join(words)


def _keys(headings: list[str], body: Filled, names: dict[int, str]) -> dict[int, dict[int, str]]:
    """Each row's ids, logins and addresses by column: the cells that tell students apart."""
    keys: dict[int, dict[int, str]] = {n: {} for n in body}
    for column in range(max(map(len, body.values()), default=0)):
        cells = {n: row[column] for n, row in body.items() if row[column] not in ("", "#")}
        is_headed = headings and _KEY_HEADING.search(headings[column])
        is_like = 2 * sum(bool(_KEY.fullmatch(cell)) for cell in cells.values()) > len(cells)
        is_numbered = not column and all(map(_NUMBERED.fullmatch, cells.values()))
        is_own = 2 * len({*cells.values()}) > len({names[n] for n in cells})
        if is_own and (is_headed or is_like or is_numbered):
            for n, cell in cells.items():
                if cell != names[n] and not _ERROR.match(cell):
                    numbered = _NUMBERED.fullmatch(cell)
                    keys[n][column] = numbered[1] if numbered else re.sub(r"^#|\.0$", "", cell)
    return keys


def _refuse_remarks(names: dict[int, str], keys: dict[int, dict[int, str]]) -> None:
    """Words that no heading calls names must act as names: few are sentences, and few are shared.

    Rows with the same keys are one student's, as two attempts at a quiz are.
    """
    students = {(name, tuple(keys[n].values()) or n) for n, name in names.items()}
    bearers = Counter(name for name, _ in students)
    remarks = [name for name in names.values() if bearers[name] > 1 or _is_sentence(name)]
    if 2 * len(remarks) >= len(names):
        raise ValueError(
            f"which column holds the names? {remarks[0][:40]!r} does not look like one. {_MEND} "
            "If the names are hidden, as for blind marking, reveal them and export the list again."
        )


def _outsiders(
    body: Filled, names: dict[int, str], keys: dict[int, dict[int, str]]
) -> Iterator[tuple[int, bool, str]]:
    """Each row that is unlike the students: its index, whether that is certain, and how."""
    titles = {n for n, name in names.items() if _TITLE.search(name) or SUMMARY.fullmatch(name)}
    if 2 * len(titles) >= len(names):  # Then they are the names, such as Group 1 and Group 2.
        titles = set()
    keyed = [n for n in body if keys[n]]
    is_gradebook = keyed and len(body) <= 2 * len(keyed) + 1
    peers = keyed if is_gradebook else [*body][1:-1] or [*body]
    usual = set.intersection(*(_traits(body[n], names[n], keys[n]) for n in peers))
    most_keys = median_high(len(keys[n]) for n in peers)
    for n, row in body.items():
        is_unlike = not peers[0] <= n <= peers[-1] and usual - _traits(row, names[n], keys[n])
        if n in titles and (not is_gradebook or len(keys[n]) < most_keys):
            yield n, True, "looks like a title or a total"
        elif is_gradebook and not keys[n] and (is_unlike or len(body) < 2 * len(keyed)):
            yield n, bool(is_unlike), "has no id or address, as the students have"
        elif is_unlike and not keys[n] and peers[1:]:
            yield n, False, "is not written as the other names are"


def _traits(row: list[str], name: str, keys: dict[int, str]) -> set[int | str]:
    """How a row is written, apart from its marks and its keys."""
    columns = {c for c, cell in enumerate(row) if cell and number(cell) is None and c not in keys}
    looks = {"comma": "," in name, "full name": " " in name}
    return columns | {look for look, is_so in looks.items() if is_so}


def _is_title(body: Filled, names: dict[int, str]) -> bool:
    """Whether the first line of a list with no heading is plainly none of its names."""
    first, *others = names
    if not others[1:]:
        return False
    looks = {
        n: (_BULLET.match(body[n][0]), not re.search(r"\d", name), not _is_sentence(name))
        for n, name in names.items()
    }
    is_unlike = any(not own and all(rest) for own, *rest in zip(*looks.values(), strict=True))
    return is_unlike or (others[0] > first + 1 and others[-1] - others[0] == len(others) - 1)


def _is_sentence(name: str) -> bool:
    return name[0].isupper() and name.split()[-1].islower()
