"""Tables for a teacher's spreadsheet, in which a student's name stays text."""

import csv
import io
from collections.abc import Iterable


def csv_bytes(rows: Iterable[Iterable[object]]) -> bytes:
    """A CSV file's content. Accents get a byte order mark, without which Excel garbles them."""
    file = io.StringIO()
    csv.writer(file).writerows(map(_as_text, row) for row in rows)
    text = file.getvalue()
    return text.encode("ascii" if text.isascii() else "utf-8-sig", errors="replace")


def _as_text(cell: object) -> object:
    """An apostrophe keeps a spreadsheet from running a text as a formula."""
    is_formula = isinstance(cell, str) and cell.lstrip().startswith(("=", "+", "-", "@"))
    return f"'{cell}" if is_formula else cell
