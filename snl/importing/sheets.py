"""A file's bytes as text, or as rows of text, whichever program saved it."""

import codecs
import io
import re
import warnings
import zipfile
from collections.abc import Iterator
from typing import Any

_MARKS = {  # UTF-32's mark begins with UTF-16's, so it is tried first.
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
}
_OTHER_FILES = {
    b"\xd0\xcf\x11\xe0": "an old or encrypted Office file",
    b"%PDF": "a PDF",
    b"\x89PNG": "a picture",
    b"\xff\xd8\xff": "a picture",
    b"{\\rtf": "rich text",
}


def decode(data: bytes) -> str:
    """UTF-8, UTF-16, UTF-32 or Windows-1252 as `plain` text; a ValueError for anything else."""
    for start, what in _OTHER_FILES.items():
        if data.startswith(start):
            raise ValueError(f"this is {what}. Save it as plain text, CSV or xlsx.")
    encoding = next((name for mark, name in _MARKS.items() if data.startswith(mark)), None)
    if encoding is None and data.count(0) > len(data) // 4:  # UTF-16 without its mark.
        encoding = "utf-16-be" if data[::2].count(0) > data[1::2].count(0) else "utf-16-le"
    try:
        text = data.decode(encoding or "utf-8")
    except UnicodeDecodeError:
        if encoding:
            raise ValueError("this is not text, or is cut short. Save it as UTF-8.") from None
        text = data.removeprefix(codecs.BOM_UTF8).decode("cp1252", errors="replace")
    return plain(text)


def plain(text: str) -> str:
    """Text with one kind of line end and no byte order mark; a ValueError if it is binary."""
    text = re.sub("\r{1,2}\n|[\r\f\v\x85\u2028\u2029]", "\n", text)
    text = text.lstrip("\ufeff").rstrip("\x1a")
    if control := re.search(r"[\x00-\x08\x0e-\x1f]", text):
        line = text.count("\n", 0, control.start()) + 1
        raise ValueError(f"line {line}: this is not text. Save it as plain text, CSV or xlsx.")
    return text


MAX_UNPACKED = 3_000_000
MAX_CELLS = 200_000
_TOO_LARGE = "this workbook holds far more than snl reads. Copy what you need into a new one."


class WorkbookError(ValueError):
    """The workbook cannot be read."""


def is_workbook(data: bytes) -> bool:
    """Whether a file's content is a zip archive, as a workbook is."""
    return data.startswith(b"PK\x03\x04")


def read_sheets(data: bytes) -> dict[str, list[list[str]]]:
    """Each sheet's rows, from row 1, by its title. A cell is one line of text, and "" if empty."""
    import openpyxl

    try:
        _check_archive(data)
        with warnings.catch_warnings(action="ignore"):  # About styles and extensions.
            shown, typed = (
                openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=values)
                for values in (True, False)
            )
            sheets: dict[str, list[list[str]]] = {sheet.title: [] for sheet in shown.worksheets}
            room = MAX_CELLS
            for title, rows in sheets.items():
                for row in _rows(shown[title], typed[title]):
                    # Characters count too, since one long shared string can fill every cell.
                    room -= 1 + len(row) + sum(map(len, row)) // 10
                    if room < 0:
                        raise WorkbookError(_TOO_LARGE)
                    rows.append(row)
            return sheets
    except WorkbookError:
        raise
    except Exception as error:  # A damaged archive fails in zipfile, zlib, XML or openpyxl.
        cause = "this is not a readable xlsx workbook. Save it as xlsx or CSV."
        raise WorkbookError(cause) from error


def _check_archive(data: bytes) -> None:
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        parts = archive.infolist()
        if sum(part.file_size for part in parts) > MAX_UNPACKED:
            raise WorkbookError(_TOO_LARGE)
        for part in parts:
            if part.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
                raise zipfile.BadZipFile("a workbook is packed by deflate")
            with archive.open(part) as file:
                # Asking for no more than it declares keeps a part that lies from unpacking further.
                content = file.read(part.file_size + 1)
            if b"<!ENTITY" in content.replace(b"\0", b""):  # Entities multiply as they are read.
                raise WorkbookError(_TOO_LARGE)


def _rows(shown: Any, typed: Any) -> Iterator[list[str]]:
    shown.reset_dimensions()
    typed.reset_dimensions()
    for values, cells in zip(shown.rows, typed.rows, strict=True):
        for value, cell in zip(values, cells, strict=True):
            if value.value is None and value.data_type != "str" and cell.data_type == "f":
                raise WorkbookError(
                    f"row {cell.row}: the formula in {cell.coordinate} has no saved value, and "
                    "formulas are never run. Save the workbook from a spreadsheet, or type it."
                )
        yield ["" if cell.value is None else " ".join(str(cell.value).split()) for cell in values]
