"""Tables for a teacher's spreadsheet, in which a student's name stays text."""

import csv
import io
from collections.abc import Iterable


def csv_bytes(rows: Iterable[Iterable[object]]) -> bytes:
    """A CSV file's content. Without its byte order mark, Excel would garble every accent."""
    file = io.StringIO()
    csv.writer(file).writerows(map(_as_text, row) for row in rows)
    return file.getvalue().encode("utf-8-sig", errors="replace")


def _as_text(cell: object) -> object:
    """An apostrophe keeps a spreadsheet from running a text as a formula."""
    is_formula = isinstance(cell, str) and cell.lstrip().startswith(("=", "+", "-", "@"))
    return f"'{cell}" if is_formula else cell
