"""A teacher's table as headed columns, from a file, pasted text or a DataFrame."""

import os
import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from itertools import chain
from typing import Any

from snl.files.writing import expanded
from snl.importing.patterns import split_thousands, statistics_of
from snl.importing.sheets import Filled, Rows, Sheet, plain, read_sheets, text_sheet

MAX_BYTES = 10_000_000
MAX_COLUMNS = 702  # A to ZZ
MOST_SUMMARIES = 40

LENGTH = re.compile(r"(?<![a-z])(turns|rolls|moves|throws|lengths?|turn.?count)(?![a-z])", re.I)
STATISTIC = (
    r"(?:sub)?totals?|sum|mean|average|avg|median|mode|shortest|longest|lowest|highest|minimum"
    r"|maximum|range|variance|sd|st(?:d|andard)?\.? ?dev\w*|std"
    r"|summe|mittelwert|durchschnitt|moyenne|promedio"
)
_CLAIM = re.compile(  # What a label says of its row. The row's numbers have to bear it out.
    r"\b(?:(?P<count>count|games|anzahl)|(?P<sum>(?:sub)?totals?|sum|summe)"
    r"|(?P<least>^min$|minimum|shortest|lowest|fewest)|(?P<greatest>^max$|maximum|longest|highest)"
    r"|(?P<mean>mean|average|avg|mittelwert|durchschnitt|moyenne|promedio)"
    r"|(?P<median>m[eé]dian[ae]?))\b",
    re.I,
)
SUMMARY = re.compile(
    rf"((class|grand|overall) )?({STATISTIC}|count|number of games)( turns| rolls| length)?\W*",
    re.I,
)
_NUMBER = re.compile(r"[-+]?\d+([.,]\d*)?(e[-+]?\d+)?", re.I)


@dataclass(frozen=True, eq=False)
class Column:
    """One column under the header, with its cells, and the numbers among them, by row."""

    place: int
    heading: str
    cells: dict[int, str]
    numbers: dict[int, float]

    @property
    def letter(self) -> str:
        return chr(64 + self.place // 26).strip("@") + chr(65 + self.place % 26)

    def __str__(self) -> str:
        return f"{self.letter} ({self.heading!r})" if self.heading else self.letter


def number(cell: str) -> float | None:
    """The number in a cell, with either decimal mark."""
    return float(cell.replace(",", ".")) if _NUMBER.fullmatch(cell) else None


def sheets_in(source: Any) -> list[Sheet]:
    """A workbook's sheets. Anything else is one sheet."""
    if hasattr(source, "to_csv"):
        labelled = any(source.index.names) or source.index.dtype.kind not in "iu"
        text = source.to_csv(index=labelled, lineterminator="\n")
        return [text_sheet(re.sub(r"Unnamed: \d+", "", text), delimiter=",")]
    if not isinstance(source, str | os.PathLike):
        what = type(source).__name__
        raise TypeError(f"source must be a path, text or a DataFrame, not a {what}. Try Sample.")
    if isinstance(source, str) and _is_pasted(source):
        return [_in_columns(text_sheet(plain(source)))]
    with expanded(source).open("rb") as file:
        data = file.read(MAX_BYTES + 1)
    if len(data) > MAX_BYTES:
        raise ValueError("This file is over 10 MB. Read it with pandas, and give Sample a column.")
    return [*map(_in_columns, read_sheets(data))]


def _is_pasted(text: str) -> bool:
    """Whether this is a table, and not a path. One line with words in it has to be a list too."""
    if re.search(r"[\n\r]", text):
        return True
    is_list = re.search(r"[,;\t|:] *\d|\d +\d+ +\d", text) or not re.search(r"[^\W\d]", text)
    is_path = re.search(r"\.[A-Za-z]+$|[^\W\d][/\\]|[/\\][^\W\d]", text)
    return bool(is_list) and not is_path and not os.path.exists(text)  # noqa: PTH110 (It may be long.)


def _in_columns(sheet: Sheet) -> Sheet:
    """A text with no delimiter may have columns all the same, and one with commas may have none."""
    lines = [sheet.delimiter.join(row) for row in sheet.rows]
    numbered = [row for row in sheet.rows if re.search(r"\d", "".join(row))]
    ends = [line for line in lines if re.search(r"(^| )[\d.,]+ *$", line)]
    if sheet.delimiter and not any(row[1:] for row in numbered):
        is_spaced = 2 * sum(" " in line.strip() for line in ends) > len(ends)
        return replace(sheet, rows=_spaced(lines)) if is_spaced else sheet
    is_table = any(re.search(r"[^\W\d]", "".join(row)) for row in numbered if row[1:])
    if sheet.delimiter == "," and not is_table and (split := split_thousands("\n".join(ends))):
        raise ValueError(f"Is {split!r} one game or two? Write a length in digits alone.")
    return sheet


def _spaced(lines: list[str]) -> Rows:
    """Columns set apart by spaces alone. Words in a row are one cell, as a full name is."""
    rows = [re.split(r" {2,}|(?<=\d) | (?=[-+]?\d)", line.strip()) for line in lines]
    widths = {len(row) for row in rows if number(row[-1]) is not None}
    for n, row in enumerate(rows):
        if not numbers_in(row):  # Words are headings only if every row has a cell under each.
            words = " ".join(row).split()
            rows[n] = next((r for r in (row, words) if {len(r)} == widths), [" ".join(row)])
    return rows


def columns_of(sheet: Sheet, unit: str) -> tuple[list[Column], dict[int, str]]:
    """The columns, and the first cell of each row that is a title or a summary."""
    with_unit = re.compile(rf"^(\d+) ?{unit}?$", re.I)
    filled = {
        index + 1: [with_unit.sub(r"\1", cell) for cell in row]
        for index, row in sheet.filled().items()
    }
    top = _header_row(filled)
    header = filled.get(top, [])
    wide = [any(row[1:]) for n, row in filled.items() if n > top]
    if not any(header[1:]) and 2 * sum(wide) > len(wide):  # One cell over a wide table is a title.
        header = []
    body: Filled = {}
    skipped = {}
    for n, row in filled.items():
        if n > top and row != header and not SUMMARY.fullmatch(next(filter(None, row))):
            body[n] = row
        elif n != top or not header:
            skipped[n] = next(filter(None, row))
    width = max(map(len, body.values()), default=0)
    if width > MAX_COLUMNS or width * len(body) > MAX_BYTES:
        raise ValueError(f"This table has {width:,} columns. Give its lengths to Sample instead.")
    columns = []
    for place in range(width):
        cells = {n: row[place] if place < len(row) else "" for n, row in body.items()}
        heading = header[place] if place < len(header) else ""
        numbers = {n: found for n, cell in cells.items() if (found := number(cell)) is not None}
        columns.append(Column(place, heading, cells, numbers))
    return columns, skipped


def _header_row(rows: Filled) -> int:
    """The fullest of the rows above the numbers, or 0 if there are none."""
    ranks: dict[int, tuple[int, bool]] = {}
    met = 0  # rows with numbers
    for n, row in rows.items():
        numbers, names_length = numbers_in(row), bool(LENGTH.search(" ".join(row)))
        games = len(numbers) > 1 and len(row) > 2 and numbers == [*range(1, len(numbers) + 1)]
        if not met and (games or row == [*map(str, range(len(row)))]):  # or pandas' own labels
            return n
        met += bool(numbers)
        if met > 3 or (met and any(cells > 1 or named for cells, named in ranks.values())):
            break
        # A title may have a number too, as in "Year | 2025", if it stands apart from the header.
        if not numbers and (not met or (names_length and n - 1 not in rows)):
            ranks[n] = sum(map(bool, row)), names_length
    return max(ranks, key=ranks.__getitem__, default=0)


def summaries(used: list[Column], labels: dict[int, str]) -> tuple[list[int], dict[int, set[str]]]:
    """The rows whose numbers sum up those above, as their labels say; and others that may.

    Each of the others, which close the table, comes with the statistics that it could be.
    """
    rows = [n for n in used[0].cells if any(n in column.numbers for column in used)]
    claims = {n: {word.lastgroup for word in _CLAIM.finditer(labels[n])} for n in rows}
    certain: list[int] = []
    for n in [n for n in rows if claims[n]][-MOST_SUMMARIES:]:
        games = [row for row in rows if row < n and row not in certain]
        group = [row for row in games if row > max(certain, default=0)]  # For a subtotal
        agrees = claims[n] & (_statistics(used, n, games) | _statistics(used, n, group))
        if agrees and (games[2:] or labels[n].lower() not in ("min", "max")):  # They are names too.
            certain.append(n)
    rows = [n for n in rows if n not in certain]
    for start in range(max(2, len(rows) - 6), len(rows)):
        found = {n: _statistics(used, n, rows[:start]) for n in rows[start:]}
        if all(found.values()) and len({*map(frozenset, found.values())}) == len(found):
            return certain, found
    return certain, {}


def _statistics(used: list[Column], row: int, above: list[int]) -> set[str]:
    """What every number in a row could be, of its own column or of them all."""
    columns = [[c.numbers[n] for n in above if n in c.numbers] for c in used]
    every = [*chain(*columns)]
    found = [
        statistics_of(c.numbers[row], own)
        | (statistics_of(c.numbers[row], every) if used[1:] else set())
        for c, own in zip(used, columns, strict=True)
        if row in c.numbers
    ]
    return set.intersection(*found) if len(every) > 1 else set()


def numbers_in(cells: Iterable[str]) -> list[float]:
    """The numbers among these cells."""
    return [found for cell in cells if (found := number(cell)) is not None]
