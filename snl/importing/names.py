"""A class's names, from a typed list or from the table that a school's system exports."""

import csv
import io
import re
import unicodedata
import warnings
from collections import Counter
from pathlib import Path

from snl.importing.sheets import decode, is_workbook, read_sheets

Rows = list[list[str]]

# Headings are compared in lower case, with only their letters.
HEADINGS = {
    "first": r"(first|given|fore|preferred)names?|first|prénom|vorname|voornaam|nombre",
    "last": r"(last|family|sur)names?|last|nomdefamille|nachname|achternaam|apellidos?",
    "whole": r"(students?|pupils?|learner|full|display)?(names?)?|nom|nome|naam|élèves?",
}
BULLET = re.compile(r"^(\d+[.)]|[-*•])\s+")
TITLE = re.compile(
    r":|^\d\d?[a-z]\b|\b(class|year|grade|period|group|roster|students|pupils|total|maths?)\b", re.I
)
LONGEST_NAME = 100
NOT_A_STUDENT = "Points Possible"  # the second row of a gradebook from Canvas


def read_names(path: Path) -> list[str]:
    """The names in a text, CSV or xlsx file, in its order. A second Ana is "Ana (2)"."""
    data = path.read_bytes()
    try:
        tables = (
            map(_padded, read_sheets(data).values()) if is_workbook(data) else [_rows(decode(data))]
        )
        filled = [rows for table in tables if (rows := _tidied(table))] or [[]]
        # A sheet with a heading for names comes before one of notes.
        names = _names(max(filled, key=lambda rows: any(map(_columns, rows))))
    except (ValueError, csv.Error) as error:
        raise ValueError(f"{path}: {error}") from None
    if not names:
        raise ValueError(f"{path} has no names. Write one on each line.")
    if len(longest := max(names, key=len)) > LONGEST_NAME:
        raise ValueError(f"{path}: {longest[:30]!r}... is too long for a name. Is a quote open?")
    if filled[1:]:
        warnings.warn(f"{path} has several sheets, and only one is read.", stacklevel=2)
    seen = Counter[str]()
    for place, name in enumerate(names):
        seen[name] += 1
        if seen[name] > 1:
            names[place] = f"{name} ({seen[name]})"
            warnings.warn(f"{name} is listed again, and becomes {names[place]}.", stacklevel=2)
    return names


def _rows(text: str) -> Rows:
    text = re.sub(r"\Asep=.\n|^#(?![,;\t]).*\n", "", text, flags=re.MULTILINE)
    # A comma may be part of a name, so it gives way to any other separator that most lines have.
    lines = text.strip().splitlines()
    common = (mark for mark in "\t;|" if 2 * sum(mark in line for line in lines) > len(lines))
    file = io.StringIO(text)
    return list(csv.reader(file, delimiter=next(common, ","), skipinitialspace=True))


def _padded(rows: Rows) -> Rows:
    width = max(map(len, rows), default=0)
    return [row + [""] * (width - len(row)) for row in rows]


def _tidied(rows: Rows) -> Rows:
    """The rows from the first to the last that is filled, with plain spaces and accents."""
    tidy = [[" ".join(unicodedata.normalize("NFC", c).split()) for c in row] for row in rows]
    filled = [n for n, row in enumerate(tidy) if any(row)]
    return tidy[filled[0] : filled[-1] + 1] if filled else []


def _columns(row: list[str]) -> list[int]:
    """If this row is the headings, the columns that make up a name."""
    found: dict[str, int] = {}
    for column, cell in enumerate(row):
        letters = "".join(filter(str.isalpha, cell.lower()))
        for part, pattern in HEADINGS.items():
            if letters and re.fullmatch(pattern, letters) and not re.search(r"[\d#]", cell):
                found.setdefault(part, column)
    pairs = (["first", "last"], ["first", "whole"], ["whole", "last"], *([part] for part in found))
    return next(([found[part] for part in pair] for pair in pairs if {*pair} <= {*found}), [])


def _names(rows: Rows) -> list[str]:
    # A title may say "Students" too, but it has fewer cells than the headings below it.
    headings = max(filter(_columns, rows), key=lambda row: sum(map(bool, row)), default=[])
    if not headings:
        lines = [*map(_unheaded, rows)]
        set_apart = lines[1:2] == [""] and all(lines[2:])  # The only gap follows the first line.
        return _without_titles(lines, lines[0] if set_apart else "")
    body = [r for r in rows[rows.index(headings) :] if r != headings and NOT_A_STUDENT not in r]
    if len(headings) == 1:
        return _without_titles([*map(_unheaded, body)])
    if long := next((row for row in body if any(row[len(headings) :])), None):
        raise ValueError(f"{', '.join(long)!r} has more cells than there are headings.")
    columns = _columns(headings)
    names = [" ".join(row[c] for c in columns if c < len(row)).strip() for row in body]
    if any(_columns([name]) for name in names):
        raise ValueError("its columns have no headings. Put the heading Name over the names.")
    return _without_titles(names)


def _without_titles(lines: list[str], title: str = "") -> list[str]:
    """The lines that are filled, less a known `title` and any like "Class 9B"."""
    names = [line for line in lines if line]
    titles = [name for name in names if name == title or TITLE.search(name)]
    if 2 * len(titles) >= len(names):  # Then they are the names, such as Group 1 and Group 2.
        return names
    for line in titles:
        warnings.warn(f"{line!r} looks like a title, so it is left out.", stacklevel=4)
    return [name for name in names if name not in titles]


def _unheaded(row: list[str]) -> str:
    """The name in a row with no headings: what is not a number or an e-mail address."""
    cells = [BULLET.sub("", cell) for cell in row if cell]
    words = [c for c in cells if any(map(str.isalpha, c)) and not re.search(r"\w@\w", c)] or cells
    if len(words) > 2:
        mend = "Write one name on each line, or put the heading Name over their column."
        raise ValueError(f"which part of {', '.join(cells)!r} is the name? {mend}")
    return ", ".join(words)
