"""Marks that last from one run to the next: the teacher's own, and the totals of the last run."""

import re
import unicodedata
from collections.abc import Collection, Iterator, Mapping
from dataclasses import replace
from pathlib import Path

from snl.classroom.marks import Results
from snl.engine.arguments import prefixed
from snl.files.sheets import Sheet, contents, sheets_in
from snl.files.writing import csv_bytes

COLUMNS = ("student", "exercise", "points", "comment")
MEGABYTES = 10
_NUMBER = re.compile(r"-?\d*[.,]?\d+")


class ByHand:
    """The file is hers: rows are only ever added. It is refused unless every row fits."""

    def __init__(self, path: Path, names: Collection[str], points: Mapping[str, float]) -> None:
        self.path, self.rows = path, dict[tuple[str, str], tuple[float | None, str]]()
        self._sheet = _sheet(path)
        for other in filter(Path.exists, map(path.with_suffix, (".xlsx", ".ods", ".numbers"))):
            if not self._sheet or other.stat().st_mtime > path.stat().st_mtime:
                raise ValueError(f"{other} is newer than {path.name}. Save it as that, in CSV.")
        rows = self._sheet.rows if self._sheet else [COLUMNS]
        if not any({*COLUMNS[:3]} <= {*map(str.lower, row)} for row in rows):
            raise ValueError(f"{path} needs the headings {', '.join(COLUMNS)}.")
        for line, row in _records(self._sheet):
            try:
                name = _one_of(row["student"], names, "student. For accents, save as CSV UTF-8")
                exercise = _one_of(row["exercise"], points, "exercise. To keep 1.2, type '1.2")
                given = _number(row["points"]) if row["points"] else None
                decimals = row.get("comment", "").partition(",")[0]
                if row["points"].isdecimal() and decimals.isdecimal():
                    raise ValueError(f"Is that {row['points']}.{decimals}? Write it so")
                if given is not None and not 0 <= given <= points[exercise]:
                    raise ValueError(f"{exercise} is worth 0 to {points[exercise]:g} points")
                before, comment = self.rows.get((name, exercise), (None, ""))
                if len({before, given} - {None}) > 1:
                    raise ValueError(f"{name} has other points for {exercise} above")
            except ValueError as error:
                mend = "Mend that row. For another assignment, give another -o."
                raise ValueError(f"{path}, line {line}: {error}. {mend}") from None
            given = before if given is None else given
            self.rows[name, exercise] = given, row.get("comment", "").lstrip("'") or comment

    def covers(self, name: str, marked: set[str]) -> bool:
        """Whether a student has points by hand for all of these exercises."""
        own = {e for (s, e), (points, _) in self.rows.items() if s == name and points is not None}
        return marked <= own

    def overrule(self, results: Results) -> None:
        for work, marks in results.marks.items():
            for exercise, mark in marks.items():
                points, comment = self.rows.get((work.name, exercise), (None, ""))
                marks[exercise] = replace(mark, by_hand=points, comment=comment)

    def extended(self, waiting: list[tuple[str, str]]) -> bytes | None:
        """The file with a row for each answer that waits, unless it has them all."""
        new = [{"student": s, "exercise": e} for s, e in waiting if (s, e) not in self.rows]
        if self._sheet and not new:
            return None
        sheet = self._sheet or Sheet([COLUMNS])
        headings = next(row for row in sheet.rows if "student" in map(str.lower, row))
        added = [[row.get(heading.lower(), "") for heading in headings] for row in new]
        return csv_bytes(
            [*filter(None, sheet.rows), *added], ";" if sheet.separator == ";" else ","
        )


def earlier_marks(
    path: Path, names: Collection[str], exercises: Collection[str]
) -> dict[str, tuple[float, set[str]]]:
    """Each total in a table of marks for any of these exercises, and which of them it counted."""
    found, known = {}, {_plain(name): name for name in names}
    for _, row in _records(_sheet(path)):
        cells = {_plain(heading): cell for heading, cell in row.items()}
        name, total = known.get(_plain(row["student"])), row.get("total", "")
        if name and _NUMBER.fullmatch(total) and cells.keys() & map(_plain, exercises):
            found[name] = _number(total), {each for each in exercises if cells.get(_plain(each))}
    return found


def _sheet(path: Path) -> Sheet | None:
    with prefixed(f"{path}:"):
        sheets = sheets_in(contents(path, MEGABYTES), MEGABYTES) if path.is_file() else []
    return next((sheet for sheet in sheets if any(map(any, sheet.rows))), None)


def _records(sheet: Sheet | None) -> Iterator[tuple[int, dict[str, str]]]:
    """Each row below the headings, with its line."""
    headings: list[str] = []
    for line, row in enumerate(sheet.rows if sheet else [], 1):
        if not headings and "student" in map(str.lower, row):
            headings = [cell.lower().replace("comments", "comment") for cell in row]
        elif headings and any(row):
            cells = [*row, *[""] * len(headings)]
            if headings[-1] == "comment":  # It may have been typed with commas, and no quotes.
                cells[len(headings) - 1] = ", ".join(filter(None, row[len(headings) - 1 :]))
            yield line, dict(zip(headings, cells, strict=False))


def _one_of(text: str, names: Collection[str], what: str) -> str:
    fits = [text] if text in names else [name for name in names if _plain(name) == _plain(text)]
    if len(fits) != 1:
        raise ValueError(f"{text!r} fits no one {what}")
    return fits[0]


def _plain(text: str) -> str:
    """A spreadsheet may make 1,1 of 1.1, and a teacher Ana Lee of "Lee, Ana"."""
    words = unicodedata.normalize("NFC", re.sub(r"(?<=\d),(?=\d)", ".", text)).casefold()
    return " ".join(sorted(words.lstrip("'").replace(",", " ").split()))


def _number(text: str) -> float:
    if not _NUMBER.fullmatch(text):
        raise ValueError(f"{text!r} is not a number of points")
    return float(text.replace(",", "."))
