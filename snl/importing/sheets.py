"""Bytes become text, and text or a workbook becomes rows, whichever program saved them."""

import csv
import io
import json
import re
import sys
import traceback
import unicodedata
import warnings
import zipfile
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any
from xml.etree import ElementTree

from snl.words import listed, runs

MAX_UNPACKED = 3_000_000
MAX_CELLS = 200_000
_TOO_LARGE = "this workbook holds far more than snl reads. Copy what you need into a new one."
_OTHER_FILES = {
    b"\xd0\xcf\x11\xe0": "an old or encrypted Office file",
    b"%PDF": "a PDF",
    b"\x89PNG": "a picture",
    b"\xff\xd8\xff": "a picture",
    b"{\\rtf": "rich text",
}
_STATED_DELIMITER = re.compile(r'"?sep=([\t;|,])"?\n')  # Excel's first line

Rows = list[list[str]]
Filled = dict[int, list[str]]  # Some of a sheet's rows, by their place in it.


@dataclass(frozen=True, eq=False)
class Sheet:
    """A worksheet, or a text as one. Only a worksheet has a title, and only a text a delimiter."""

    rows: Rows  # From the top, blank ones too, with each cell as the file has it.
    title: str = ""
    delimiter: str = ""
    encoding: str = ""  # The codec that writes the text back, with its byte order mark.
    is_hidden: bool = False
    hidden_rows: frozenset[int] = frozenset()  # By index.

    def filled(self) -> Filled:
        """The rows that hold something, by index, with each cell as one tidy line."""
        first = self.delimiter.join(self.rows[0]) if self.rows else ""
        return {
            index: [" ".join(unicodedata.normalize("NFC", cell).split()) for cell in row]
            for index, row in enumerate(self.rows)
            if "".join(row).strip() and (index or not _STATED_DELIMITER.match(f"{first}\n"))
        }

    def text(self) -> str:
        """The rows as lines, with tabs between their cells."""
        return "\n".join("\t".join(" ".join(cell.split()) for cell in row) for row in self.rows)

    def __str__(self) -> str:
        return f"{self.title!r}{' (hidden)' * self.is_hidden}"


def read_sheets(data: bytes) -> list[Sheet]:
    """The sheets of a workbook, or the one sheet of a text file."""
    return _worksheets(data) if is_workbook(data) else [text_sheet(*decode(data))]


def unseen(read: Sequence[Sheet], sheets: Sequence[Sheet]) -> Iterator[str]:
    """What a person may not know about the sheets that were `read`, out of all the `sheets`."""
    others = [sheet for sheet in sheets if sheet not in read and sheet.filled()]
    if read and (others or any(sheet.is_hidden for sheet in read)):
        rest = f", and not {listed(others)}" if others else ""
        yield f"Of the workbook's sheets, snl read {listed(read)}{rest}."
    for sheet in read:
        if hidden := [index + 1 for index in sheet.hidden_rows if any(sheet.rows[index])]:
            yield f"The hidden rows of {sheet} were read like the others: {runs(hidden)}."


def warn(message: str, category: type[Warning] = UserWarning) -> None:
    """Warn at the user's own line, so that a cell that is run again is warned again."""
    modules = (
        frame.f_globals.get("__name__", "") for frame, _ in traceback.walk_stack(sys._getframe())
    )
    level = next((n for n, name in enumerate(modules, 1) if not name.startswith("snl.")), 1)
    warnings.warn(message, category, stacklevel=level)


def decode(data: bytes) -> tuple[str, str]:
    """A file's `plain` text and its encoding. Anything but Unicode is a guess, with a warning."""
    from bs4 import UnicodeDammit

    for start, what in _OTHER_FILES.items():
        if data.startswith(start):
            raise ValueError(f"this is {what}. Save it as plain text, CSV or xlsx.")
    unicode = json.detect_encoding(data)
    if not data.decode(unicode, "replace"):  # The library would log that it cannot be decoded.
        return "", unicode
    read = UnicodeDammit(data, user_encodings=[unicode, "windows-1252"])
    text, encoding = plain(read.unicode_markup or ""), str(read.original_encoding)
    if encoding.startswith("utf-"):
        return text, unicode
    [word, *_] = re.findall(r"\w{0,20}[^\0-\x7f]\w{0,20}|$", text)
    warn(
        f"This file is not UTF-8, so it was read as {encoding.title()}. If {word!r} or another "
        "word is misspelt, save the file as UTF-8 (in Excel, CSV UTF-8).",
        UnicodeWarning,
    )
    return text, encoding


def plain(text: str) -> str:
    """Text with one kind of line end and no byte order mark; a ValueError if it is binary."""
    text = re.sub("\r{1,2}\n|[\r\f\v\x85\u2028\u2029]", "\n", text)
    text = text.lstrip("\ufeff").rstrip("\x1a")
    if control := re.search(r"[\x00-\x08\x0e-\x1f]", text):
        line = text.count("\n", 0, control.start()) + 1
        raise ValueError(f"line {line}: this is not text. Save it as plain text, CSV or xlsx.")
    return text


def text_sheet(text: str, encoding: str = "", delimiter: str = "") -> Sheet:
    """A text as rows, split at the `delimiter` that is given or else at the one that it uses."""
    delimiter = delimiter or delimiter_in(text)
    is_padded = bool(re.search(rf'(?m)(^|[{delimiter}]) +"[^"\n{delimiter}]', text))  # 1, "Lee, A"
    rows: Rows = []
    try:
        for row in csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=is_padded):
            width = max(map(len, [row, *rows[-1:]]))
            if any(_holds_rows(cell, text, delimiter, width) for cell in row if "\n" in cell):
                raise csv.Error("a quotation mark takes in the rows below")
            rows.append(row)
    except csv.Error as error:
        raise ValueError(f"Row {len(rows) + 1} cannot be read: {error}.") from None
    return Sheet(rows, delimiter=delimiter, encoding=encoding)


def delimiter_in(text: str) -> str:
    """The mark between cells. A comma may be part of a name or a number, so it gives way."""
    if stated := _STATED_DELIMITER.match(text):
        return stated[1]
    bare = re.sub(r'"[^"]*"|(?<=,)[| /]++(?![^,\n])', "1", text)  # Less quotations and tally marks
    marked = [line for line in bare.split("\n") if re.search("[\t;|,]", line)]
    commas = sum(bool(re.search(r"(?<!\d),(?! )|,(?![\d ])", line)) for line in marked)
    for mark in "\t;|":
        if sum(mark in line for line in marked) >= max(commas, len(marked) / 2, 1):
            return mark
    numbers = [line for line in marked if re.search(r"\d", line)]
    is_decimal = numbers and all(re.fullmatch(r"[^,]*\d,00? *", line) for line in numbers)
    return ";" if is_decimal else ","


def _holds_rows(cell: str, text: str, delimiter: str, width: int) -> bool:
    """Whether a cell of several lines is never closed, or is cut up as whole rows would be."""
    lines = len(re.findall(r"\n.", cell))
    cuts = len(re.findall(rf"[{delimiter}](?! [^\W\d])", cell))  # Prose has a space and a word.
    return lines > 0 and (text.endswith(cell) or cuts >= max(width - 1, 1) * max(lines - 1, 1))


class _WorkbookError(ValueError):
    """A refusal of ours, among the errors of the libraries."""


def is_workbook(data: bytes) -> bool:
    """Whether a file's content is a zip archive, as a workbook is."""
    return data.startswith(b"PK\x03\x04")


def _worksheets(data: bytes) -> list[Sheet]:
    import openpyxl

    try:
        _check_archive(data)
        with warnings.catch_warnings(action="ignore"):  # About styles and extensions.
            shown, typed = (
                openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=values)
                for values in (True, False)
            )
            sheets, room = [], MAX_CELLS
            for each in shown.worksheets:
                rows = []
                for row in _rows(each, typed[each.title]):
                    # Characters count too, since one long shared string can fill every cell.
                    room -= 1 + len(row) + sum(map(len, row)) // 10
                    if room < 0:
                        raise _WorkbookError(_TOO_LARGE)
                    rows.append(row)
                is_hidden, hidden = each.sheet_state != "visible", _hidden_rows(each, len(rows))
                sheets.append(Sheet(rows, each.title, is_hidden=is_hidden, hidden_rows=hidden))
            return sheets
    except _WorkbookError:
        raise
    except Exception as error:  # A damaged archive fails in zipfile, zlib, XML or openpyxl.
        raise ValueError("this is not a readable xlsx workbook. Save it as xlsx or CSV.") from error


def _check_archive(data: bytes) -> None:
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        parts = archive.infolist()
        if sum(part.file_size for part in parts) > MAX_UNPACKED:
            raise _WorkbookError(_TOO_LARGE)
        for part in parts:
            if part.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
                raise zipfile.BadZipFile("a workbook is packed by deflate")
            with archive.open(part) as file:
                # Asking for no more than it declares keeps a part that lies from unpacking further.
                content = file.read(part.file_size + 1)
            if b"<!ENTITY" in content.replace(b"\0", b""):  # Entities multiply as they are read.
                raise _WorkbookError(_TOO_LARGE)


def _rows(shown: Any, typed: Any) -> Iterator[list[str]]:
    shown.reset_dimensions()
    typed.reset_dimensions()
    for values, cells in zip(shown.rows, typed.rows, strict=True):
        for value, cell in zip(values, cells, strict=True):
            if value.value is None and value.data_type != "str" and cell.data_type == "f":
                raise _WorkbookError(
                    f"row {cell.row}: the formula in {cell.coordinate} has no saved value, and "
                    "formulas are never run. Save the workbook from a spreadsheet, or type it."
                )
        yield ["" if cell.value is None else str(cell.value) for cell in values]


def _hidden_rows(worksheet: Any, rows: int) -> frozenset[int]:
    """openpyxl tells these only in a mode that would make every cell of a vast merged range."""
    with worksheet._get_source() as source:
        found = ElementTree.parse(source).iterfind(".//{*}row[@hidden][@r]")
    hidden = (int(row.attrib["r"]) - 1 for row in found if row.get("hidden") in ("1", "true"))
    return frozenset(index for index in hidden if 0 <= index < rows)
