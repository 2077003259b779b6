"""A teacher's own gradebook, with the totals in one column and all else as it came."""

import codecs
import io
import re
import warnings
from collections.abc import Sequence
from pathlib import Path

from snl.importing.names import Roster
from snl.importing.sheets import read_sheets

Cells = dict[int, str]  # what to write in the column, by the index of the row


class Gradebook:
    """Whatever would stop it from being filled in is refused here, before the marking."""

    def __init__(self, path: Path, roster: Roster, heading: str) -> None:
        if roster.header is None or len({s.row for s in roster.students}) < len(roster.students):
            raise ValueError(f"--column needs headings in {path}, and a row for each student.")
        rows = roster.sheet.filled()
        if any(len(rows[s.row]) > len(rows[roster.header]) == 1 for s in roster.students):
            raise ValueError(f"--column would part the names in {path}. Put each in quotes.")
        self._data, self._roster, self._sheet = path.read_bytes(), roster, roster.sheet
        self._header, self._heading = roster.header, " ".join(heading.split())
        self.suffix = ".csv" if roster.sheet.delimiter else ".xlsx"
        headings = rows[roster.header]
        found = [
            n for n, cell in enumerate(headings) if cell.casefold() == self._heading.casefold()
        ]
        if found[1:] or not self._heading:
            raise ValueError(f"--column must name one column of {path}, and {heading!r} does not.")
        # A last column of nothing but # marks the ends of the lines, so it stays last.
        is_closed = roster.sheet.delimiter and set(self._cells(len(headings) - 1)) == {"#"}
        self.is_new, self._column = not found, (found or [len(headings) - bool(is_closed)])[0]
        self._before = [""] * len(roster.students) if self.is_new else self._cells(self._column)
        pairs = zip(roster.students, self._before, strict=True)
        if all(c and (c.lstrip("#") in s.keys or _is_part(c, s.name)) for s, c in pairs):
            raise ValueError(f"{heading!r} says who the students are. Choose another --column.")
        self.filled([0] * len(roster.students))

    def _cells(self, column: int) -> list[str]:
        rows = self._sheet.filled()
        return ["".join(rows[s.row][column : column + 1]) for s in self._roster.students]

    def replaced(self, totals: Sequence[float | None]) -> int:
        """How many of these totals take the place of something that was there."""
        return sum(bool(c) and t is not None for c, t in zip(self._before, totals, strict=True))

    def filled(self, totals: Sequence[float | None]) -> bytes:
        """The file with each student's total. Where that is None, her cell is left as it is."""
        pairs = zip(self._roster.students, totals, strict=True)
        numbers = {student.row: total for student, total in pairs if total is not None}
        heading = {self._header: self._heading} if self.is_new else {}
        if not self._sheet.delimiter:
            return self._workbook({**heading, **numbers})
        point = self._decimal_point()
        return self._text(heading | {row: str(n).replace(".", point) for row, n in numbers.items()})

    def _decimal_point(self) -> str:
        """As in the file's own numbers, or else as in the countries that part cells with `;`."""
        cells = (cell for row in self._sheet.filled().values() for cell in row)
        used = (found[1] for cell in cells if (found := re.fullmatch(r"\d+([.,])\d\d?", cell)))
        return next(used, "," if self._sheet.delimiter == ";" else ".")

    def _text(self, cells: Cells) -> bytes:
        """The cells are spliced in, as a CSV writer would choose its own quotes and line ends."""
        mark, column, encoding = self._sheet.delimiter, self._column, self._sheet.encoding
        encoding = "utf-16-be" if self._data.startswith(codecs.BOM_UTF16_BE) else encoding
        rows, expected = _split(self._data.decode(encoding, "surrogateescape"), mark), {}
        for index, row in enumerate(self._sheet.rows):
            raw, cell = rows[index][0], cells.get(index, "")
            if index in cells or (self.is_new and index > self._header and len(row) >= column):
                place = slice(column, column + (not self.is_new))
                raw += [""] * (column - len(raw))
                is_quoted = all(c.endswith('"') for c in raw) or re.search(f'["{mark}]', cell)
                raw[place] = ['"' + cell.replace('"', '""') + '"' if is_quoted else cell]
                expected[index] = row + [""] * (column - len(row))
                expected[index][place] = [cell]
        data = "".join(mark.join(raw) + end for raw, end in rows).encode(
            encoding, "surrogateescape"
        )
        with warnings.catch_warnings(action="ignore"):
            (written,) = read_sheets(data)
        if written.rows != [expected.get(n, row) for n, row in enumerate(self._sheet.rows)]:
            raise ValueError("The gradebook cannot be written back as it came. Save it as CSV.")
        return data

    def _workbook(self, cells: dict[int, str | float]) -> bytes:
        import openpyxl

        with warnings.catch_warnings(action="ignore"):  # About styles and extensions.
            book = openpyxl.load_workbook(io.BytesIO(self._data), rich_text=True)
        for row, value in cells.items():
            cell = book[self._sheet.title].cell(row + 1, self._column + 1)
            if isinstance(cell, openpyxl.cell.MergedCell):
                raise ValueError(f"The gradebook's cell {cell.coordinate} is merged with another.")
            cell.value = value
            cell.data_type = "s" if isinstance(value, str) else "n"  # A heading is no formula.
        book.save(file := io.BytesIO())
        return file.getvalue()


def _is_part(cell: str, name: str) -> bool:
    return bool(re.search(rf"(?<!\w){re.escape(cell)}(?!\w)", name))


def _split(text: str, mark: str) -> list[tuple[list[str], str]]:
    """Each row's cells with their quotes, and its line end."""
    rows, cells = [], []
    form = rf'(\ufeff? *"(?:[^"]|"")*"[^{mark}\r\n]*|[^{mark}\r\n]*)([{mark}]|\r{{0,2}}\n|\r|\Z)'
    for cell, end in re.findall(form, text):
        cells.append(cell)
        if end != mark:
            rows.append((cells, end))
            cells = []
    return rows
