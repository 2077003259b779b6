"""A table of games as headed columns, without its titles and its closing rows."""

import re
from dataclasses import dataclass
from functools import cached_property
from itertools import compress, islice
from statistics import median_low

from snl.files.sheets import Row, Rows, spaced, whole_number
from snl.words import counted, some

MAX_CELLS = 10**7
LENGTH = re.compile(r"(?:number of )?\b(turns|rolls|moves|throws|lengths?|turn.?count)\b\W*", re.I)
GAME = re.compile(r"(?:(?:game|trial|round|try|g)\W*)?(\d+)(?: turns)?", re.I)
NAME = re.compile(r"(\w+ )?name|student|pupil|player", re.I)
SUMMARY = re.compile(
    r"\b((sub)?totals?|totaal|sum|summe|count|number of|games played|mean|average|avg|mittelwert"
    r"|durchschnitt|moyenne|promedio|gemiddelde|m[eé]dia(n[ae]?)?|mode|shortest|longest|lowest"
    r"|highest|fewest|(quick|fast|slow)est|minimum|maximum|range|variance|sd|std|stdev|deviation)\b",
    re.I,
)
_TITLE = re.compile(r"(week|year|class|period|lesson|room|grade|term|date|day|set|unit)\W*", re.I)
_NUMBER = re.compile(r"[-+]?\d[\d.,]*(e[-+]?\d+)?( turns| rolls)?", re.I)


@dataclass(eq=False)
class Column:
    place: int
    heading: str
    cells: list[str]  # one for each row below the headings

    @cached_property
    def has_numbers(self) -> bool:
        return any(map(_NUMBER.fullmatch, self.texts))

    @cached_property
    def texts(self) -> set[str]:
        """A large table repeats its cells, so each is looked at once."""
        return {*self.cells} - {""}

    @property
    def letter(self) -> str:
        return chr(64 + self.place // 26).strip("@") + chr(65 + self.place % 26)

    def __str__(self) -> str:
        return f"{self.letter} ({self.heading[:40]!r})" if self.heading else self.letter


class Table:
    """`rows` has the place in the sheet of each row that its `columns` hold."""

    def __init__(self, rows: Rows) -> None:
        filled = [*compress(range(len(rows)), map(any, rows))]
        if filled and median_low(len(rows[n]) for n in filled[:50]) == 1:
            rows = spaced(rows)
        width = max(map(len, rows), default=0)
        if width * len(filled) > MAX_CELLS:
            raise ValueError(f"This has over {MAX_CELLS:,} cells. Give just the games.")
        head, first = _top({n: rows[n] for n in filled[:50]})
        headings = () if head is None else rows[head]
        self._sheet, self.is_headed = rows, head is not None
        self.rows = [n for n in filled if n >= first and rows[n] != headings]
        self._left_out = [n for n in filled[:50] if n < first and n != head]
        body = [headings, *map(rows.__getitem__, self.rows)]
        cells = ([row[n] if n < len(row) else "" for row in body] for n in range(width))
        self.columns = [Column(n, column[0], column[1:]) for n, column in enumerate(cells)]
        self.filled = [column for column in self.columns if column.texts]

    def named(self, name: object) -> list[Column]:
        """The columns that a heading, a letter, a range of letters or part of a heading means."""
        wanted, letters = str(name).casefold(), [c.letter.lower() for c in self.columns]
        first, _, last = wanted.partition(":")
        if found := [c for c in self.columns if c.heading.casefold() == wanted]:
            return found
        if first in letters and re.fullmatch("[a-z]{0,2}", last):  # B:K may run past the table.
            stop = letters.index(last or first) + 1 if (last or first) in letters else None
            return self.columns[letters.index(first) : stop]
        if len(found := [c for c in self.columns if wanted in c.heading.casefold()]) != 1:
            raise ValueError(f"No one column is {name!r}. There are {some(map(str, self.filled))}.")
        return found

    def drop_closing_rows(self, read: Column) -> None:
        """Those with a label such as Total or Mean, in the column that is `read` or to its left."""
        closing: set[int] = set()
        for column in self.columns[: read.place + 1]:
            if labels := {*filter(SUMMARY.search, column.texts)}:
                closing.update(compress(self.rows, map(labels.__contains__, column.cells)))
        if closing:  # Min and Max are names too, but not down here.
            below = self.rows[self.rows.index(min(closing)) :]
            closing |= {row for row in below if self._sheet[row][0].lower() in ("min", "max")}
            kept = [row not in closing for row in self.rows]
            self.rows = [*compress(self.rows, kept)]
            self._left_out += sorted(closing)
            for column in self.columns:
                column.cells = [*compress(column.cells, kept)]

    def numbers(self, column: Column, least: int = 1) -> list[int | None]:
        """Each row's whole number, or None if its cell has no digits."""
        known = {}
        for text in {*column.cells}:
            known[text] = number = whole_number(text.removesuffix(" turns"))
            if re.search(r"\d", text) and (number is None or number < least):
                cell = f"{column.letter}{self.rows[column.cells.index(text)] + 1}"
                raise ValueError(f"Cell {cell} holds {text[:40]!r}. Write a whole number of turns.")
        return [*map(known.__getitem__, column.cells)]

    def place(self, row: int) -> str:
        """A row, with its first words."""
        words = [cell for cell in self._sheet[row] if re.match(r"[^\W\d]", cell)]
        return f"row {row + 1} ({words[0][:40]!r})" if words else f"row {row + 1}"

    def skipped(self, read: list[Column]) -> list[str]:
        """The rows, and the cells of the columns that were `read`, that gave no game."""
        cells = (
            f"{column.letter}{row + 1} ({cell[:40]!r})"
            for column in read
            for row, cell in zip(self.rows, column.cells, strict=True)
            if cell and not cell[0].isdecimal()
        )
        blanks = sum(column.cells.count("") for column in read) * self.is_headed
        rows = map(self.place, self._left_out[:99])
        return [some(rows), some(islice(cells, 99)), counted(blanks, "blank cell") * bool(blanks)]


def _top(rows: dict[int, Row]) -> tuple[int | None, int]:
    """Of the first rows, the one with the headings if there is one, and the first with games."""
    data = [n for n, row in rows.items() if _is_data(row) and not _TITLE.fullmatch(row[0])]
    if sideways := [n for n in data if LENGTH.fullmatch(rows[n][0])]:
        raise ValueError(f"Row {sideways[0] + 1} runs across. Put the games down the page.")
    first, second, *_ = *data, 10**9, 10**9
    wide = min(2, median_low([len([*filter(None, rows[n])]) for n in data] or [1]))
    headings = [n for n, row in rows.items() if not _is_data(row) and sum(map(bool, row)) >= wide]
    for n in headings:  # One row of numbers above known headings is a title.
        if n < second and any(LENGTH.search(cell) or NAME.fullmatch(cell) for cell in rows[n]):
            return n, n + 1
    if above := [n for n in headings if n < first]:
        return above[-1], above[-1] + 1
    is_title = data[1:] and len(rows[first]) == 2 and rows[second][0].isdecimal()
    return None, second if is_title and rows[first][0][:1].isalpha() else first


def _is_data(row: Row) -> bool:
    """Whether a row has numbers, other than those that head a tally sheet: Name, 1, 2, 3."""
    numbers = [*filter(_NUMBER.fullmatch, row)]
    is_tally = numbers[1:] and numbers == [str(n + 1) for n in range(len(numbers))]
    return bool(numbers) and not (is_tally and row[0] != "1")
