"""Bytes become text, and text or a workbook becomes rows, whichever program saved them."""

import csv
import io
import re
import warnings
import zipfile
from os import PathLike
from typing import Any, NamedTuple

from snl.files.writing import expanded

MAX_UNPACKED = 10_000_000  # bytes in a workbook
MAX_CELLS = 200_000
_TOO_LARGE = "this workbook holds far more than snl reads. Copy what you need into a new one."
_NOT_TEXT = re.compile(r"\A%PDF|\A\{\\rtf|[\0-\x08\x0e-\x19]")
_GAP = re.compile(r"  +|(?<=\d) (?!turns|rolls)|:? (?=\d[\d.,]*(?: |$))")

Row = tuple[str, ...]  # A million lists would keep the garbage collector busy.
Rows = list[Row]  # From the top, blank ones too, so that row n is at n − 1.


class Sheet(NamedTuple):
    """A worksheet, or a text as one."""

    rows: Rows
    title: str = ""
    separator: str = ","

    def text(self) -> str:
        """The rows as lines, with tabs between their cells."""
        return "\n".join("\t".join(" ".join(cell.split()) for cell in row) for row in self.rows)


def contents(path: str | PathLike[str], megabytes: int) -> bytes:
    """As much of a file as it takes to see whether it is too large."""
    with expanded(path).open("rb") as file:
        return file.read(megabytes * 10**6 + 1)


def opened(source: str | bytes, megabytes: int) -> str | list[Sheet]:
    """Text with one kind of line end, or those sheets of a workbook that show something."""
    from bs4 import UnicodeDammit

    if len(source) > megabytes * 10**6:
        raise ValueError(f"this is over {megabytes} MB, which is the limit. Give a smaller part.")
    if isinstance(source, bytes) and source.startswith(b"PK\x03\x04"):
        return _worksheets(source)
    known = ["utf-8", "windows-1252"]  # besides any that a byte order mark states
    text = UnicodeDammit(source or "", user_encodings=known).unicode_markup  # type: ignore[arg-type]
    if text is None or _NOT_TEXT.search(text):
        raise ValueError("this is not text or a workbook. Save it as plain text, CSV or xlsx.")
    text = re.sub("\r{1,2}\n|\r", "\n", text).strip("\ufeff\x1a")
    return re.sub(r"(?m)^```.*", "", text)  # It may be pasted with its fence.


def sheets_in(source: str | bytes, megabytes: int) -> list[Sheet]:
    """The sheets of a workbook, or the one sheet of a text."""
    found = opened(source, megabytes)
    return [text_sheet(found)] if isinstance(found, str) else found


def text_sheet(text: str) -> Sheet:
    """A text as rows, parted by the mark that most lines have. A comma gives way in a tie."""
    text = re.sub(r'(?i)\A"?sep=."?$', "", text, flags=re.MULTILINE)  # Excel's first line
    lines = re.sub(r'"[^"]*"|(?<=,)\|+', "", text[:10_000]).splitlines()  # less any tally marks
    mark = max("\t;|,", key=lambda mark: sum(mark in line for line in lines))
    rows: Rows = []
    try:
        for row in csv.reader(io.StringIO(f"{text}\n"), delimiter=mark, skipinitialspace=True):
            if "\n" in "".join(row) and _takes_in_rows(row, text, mark):
                raise csv.Error("a quotation mark takes in the rows below")
            rows.append(tuple(map(str.strip, row)))
    except csv.Error as error:
        raise ValueError(f"line {len(rows) + 1}: {error}. Mend or remove it.") from None
    return Sheet(rows, separator=mark)


def _takes_in_rows(row: list[str], text: str, mark: str) -> bool:
    """Whether a cell of several lines is never closed, or is parted as rows are."""
    parted = re.compile(rf"\n.*[{mark}](?! )")
    return f"{text}\n".endswith(f'"{row[-1]}') or any(map(parted.search, row))


def spaced(rows: Rows) -> Rows:
    """Rows of one cell, parted around numbers. A heading is parted to fit the row below."""
    parted: Rows = [()]
    for row in reversed(rows):
        if len(row) == 1 and " " in row[0]:
            row, words = tuple(_GAP.split(row[0])), tuple(row[0].split())
            row = words if len(row) == 1 and len(words) == len(parted[-1]) else row
        parted.append(row)
    return parted[:0:-1]


def whole_number(cell: str) -> int | None:
    """38, as any program writes it: 38.0, 38,00 or 3.8E+01. But 1.000 may be a thousand."""
    if re.fullmatch(r"\d{1,15}([.,](?!\d{3}$)\d+)?(e\+?\d\d?)?", cell, re.IGNORECASE):
        number = float(cell.replace(",", "."))
        return int(number) if number.is_integer() else None
    return None


def _worksheets(data: bytes) -> list[Sheet]:
    import openpyxl

    try:
        if sum(p.file_size for p in zipfile.ZipFile(io.BytesIO(data)).infolist()) > MAX_UNPACKED:
            raise OverflowError(_TOO_LARGE)
        with warnings.catch_warnings(action="ignore"):  # about styles and extensions
            values, formulas = (
                openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=is_values)
                for is_values in (True, False)
            )
            shown = [each for each in values.worksheets if each.sheet_state == "visible"]
            sheets = [Sheet(_rows(each, formulas[each.title]), each.title) for each in shown]
    except (OverflowError, NotImplementedError) as refusal:
        raise ValueError(str(refusal)) from None
    except Exception as error:  # A damaged archive fails in zipfile, zlib, XML or openpyxl.
        raise ValueError("this is not a readable xlsx workbook. Save it as xlsx or CSV.") from error
    return [sheet for sheet in sheets if any(map(any, sheet.rows))] or [Sheet([])]


def _rows(values: Any, formulas: Any) -> Rows:
    values.reset_dimensions()  # Some programs state them wrongly.
    formulas.reset_dimensions()
    rows, room = [], MAX_CELLS
    for row, typed in zip(values.rows, formulas.rows, strict=True):
        if (room := room - 1 - len(row)) < 0:
            raise OverflowError(_TOO_LARGE)
        for cell, source in zip(row, typed, strict=True):
            if source.data_type == "f" and cell.value is None and cell.data_type != "str":
                raise NotImplementedError(
                    f"the formula in {source.coordinate} has no saved value, and formulas are "
                    "never run. Save the workbook from a spreadsheet, or type the number."
                )
        rows.append(tuple("" if cell.value is None else str(cell.value).strip() for cell in row))
    return rows
