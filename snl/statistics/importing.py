"""Read a class's games from the table that a teacher has. When in doubt, ask for `column=`."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping
from itertools import pairwise
from os import PathLike
from typing import TYPE_CHECKING, Any

from snl.engine.values import counted, listed, one_of
from snl.statistics.grids import is_register, pattern_in, split_thousands
from snl.statistics.lengths import UNITS
from snl.statistics.sample import Sample
from snl.statistics.spreadsheet import (
    LENGTH,
    STATISTIC,
    Column,
    columns_of,
    number,
    numbers_in,
    sheets_in,
)

if TYPE_CHECKING:
    import pandas as pd

_FREQUENCY = re.compile(
    r"(number of |no\.? of |# ?|how many )?(games|students|pupils|times)\b.*|freq.*|counts?|[fn]",
    re.I,
)
_LABEL = re.compile(
    r"(student|pupil|game|player|roll|register)?[ _]?(id|no\.?|nr\.?|number|#)?"
    r"|age|year|class|group|date|time(stamp)?",
    re.I,
)
_DERIVED = re.compile(
    rf"(?<![a-z])({STATISTIC}|min|max|guess\w*|predict\w*|estimate\w*|think)(?![a-z])", re.I
)


def read_lengths(
    source: "str | PathLike[str] | pd.DataFrame", *, column: Any = None, unit: str = "turns"
) -> Sample:
    """The game lengths in a CSV or xlsx file, pasted text or a DataFrame. Prints what it read.

    column  a heading, a letter, a range such as "B:K", or a list of these; for a frequency
            table, {lengths: games}; for one sheet of several, "Sheet2" or "Sheet2!C"

    >>> read_lengths("Name,Turns\\nAda,34\\nBen,absent\\nCat,22").mean()
    Read 2 games from column B ('Turns').
    Skipped column A ('Name'); B3 ('absent').
    28.0
    """
    one_of(unit, "unit", UNITS)
    sheets = sheets_in(source)
    titles = [title for title, rows in sheets.items() if any(map(numbers_in, rows))]
    if isinstance(column, str) and column.partition("!")[0] in filter(None, sheets):
        title, _, column = column.partition("!")
        titles, column = [title], column or None
    if titles[1:]:
        names = listed(map(repr, titles))
        raise ValueError(f"The sheets {names} all hold numbers. Name one, as column={titles[0]!r}.")
    title = titles[0] if titles else next(iter(sheets), "")
    columns, skipped_rows = columns_of(sheets.get(title, []), unit)
    if not any(each.numbers for each in columns):
        raise ValueError("This holds no game lengths. Give each length a cell of its own.")
    used, counts = _chosen(columns, column, unit)
    sample = _counted(used[0], counts, unit) if counts else _listed(used, unit)

    sheet = f" of sheet {title!r}" if len(sheets) > 1 else ""
    how_many = f", as often as column {counts} says" if counts else ""
    print(f"Read {counted(len(sample), 'game')} from {_named(used)}{sheet}{how_many}.")
    others = [c for c in columns if c not in (*used, counts) and any(c.cells.values())]
    cells = [(f"{c.letter}{row}", cell) for c in used for row, cell in c.cells.items()]
    blanks = sum(not cell for _, cell in cells)
    skipped = [
        _named(others),
        _some([f"row {row} ({label[:40]!r})" for row, label in skipped_rows.items()]),
        _some([f"{at} ({cell[:40]!r})" for at, cell in cells if cell and number(cell) is None]),
        counted(blanks, "blank cell") if blanks else "",
    ]
    if any(skipped):
        print(f"Skipped {'; '.join(filter(None, skipped))}.")
    return sample


def _chosen(columns: list[Column], asked: Any, unit: str) -> tuple[list[Column], Column | None]:
    """The columns of lengths, and in a frequency table the column of how many games had each."""
    if isinstance(asked, Mapping):
        pair = _find(columns, [*asked, *asked.values()])
        if len(pair) != 2:
            raise ValueError(f"A frequency table has two columns, as {{'A': 'B'}}, not {asked}.")
        return pair[:1], pair[1]
    if isinstance(asked, list | tuple | range):
        return _find(columns, asked), None
    used = _likely(columns, unit) if asked is None else _find(columns, [asked])
    for before, after in pairwise(columns):
        if before.heading and after.numbers and not after.heading and after not in used:
            row = next(row for row, cell in after.cells.items() if number(cell) is not None)
            raise ValueError(
                f"Cell {after.letter}{row} has a number and no heading. Did a comma split a cell? "
                f"To leave it out, add column={[c.letter for c in used]}."
            )
    counts = None if used[1:] else _frequencies(columns, used[0])
    if not counts and all(map(_ends_with_a_summary, used)):
        raise ValueError(
            f"Is the last number in {_named(used)} the total or the mean? If so, label its row "
            f"Total or Mean. If not, add column={[c.letter for c in used]}."
        )
    return used, counts


def _likely(columns: list[Column], unit: str) -> list[Column]:
    """The columns that plainly hold the lengths, by their headings or else by their numbers."""
    filled = [c for c in columns if _has_digits(c.cells.values())]
    unwanted = re.compile(rf"{'rolls' if unit == 'turns' else 'turns'}|{_DERIVED.pattern}", re.I)
    possible = [
        c for c in filled if not (unwanted.search(c.heading) or _FREQUENCY.fullmatch(c.heading))
    ]
    named = [c for c in possible if LENGTH.search(c.heading)]
    games = [c for c in possible if re.fullmatch(r"(?i)g(ame)?[ _#]*\d+", c.heading)]
    numeric = [c for c in possible if c.numbers and not _is_label(c)]
    numbered = [c for c in numeric if number(c.heading) is not None]
    used = [c for c in possible if c in named + games + numbered] or numeric
    # "Game 1", "Game 2" and so on are one series, which a misspelt heading must not shorten.
    stems = {re.sub(r"[\W\d_]", "", c.heading.lower()) for c in used}
    if len(stems) != 1 or (used[1:] and set(numeric) - set(used)):
        doubt = f"There are numbers in {_named([c for c in filled if c.numbers])}"
    elif named or games or not (doubt := _doubt(columns, used)):
        return used
    raise ValueError(
        f"Which column holds the {unit}? {doubt}. Add column= with a heading, a letter, a range "
        "such as 'B:K', or for a frequency table {'A': 'B'}."
    )


def _doubt(columns: list[Column], used: list[Column]) -> str:
    """Why columns that no heading vouches for may not be a plain grid of lengths."""
    rows = [[*map(number, row)] for row in zip(*(c.cells.values() for c in used), strict=True)]
    if pattern := pattern_in([row for row in rows if any(row)]):
        return f"In the numbers of {_named(used)}, {pattern}"
    others = [cell for c in columns if c not in used and not c.numbers for cell in c.cells.values()]
    if any(map(_FREQUENCY.fullmatch, others)):
        return "A frequency table has to run down the page"
    if used[0].heading:
        return ""
    unclear = (
        len(used) == 2 <= len(rows)  # as likely a name and an age, or a frequency table
        or (len(used) == 3 and any(others))
        or any(re.search(r"\D[ :]\d+$", cell) for cell in others)  # "Ada: 34, 41"
        or any(cell and not _has_digits(cell) for c in used for cell in c.cells.values())
        or any(2 * len(c.numbers) < len(rows) for c in used[1:])
        or not _adjoin(used)
    )
    return f"There is no heading over {_named(used)}" if unclear else ""


def _ends_with_a_summary(column: Column) -> bool:
    *above, last = column.numbers or [0]
    if len(above) < 4 or len(set(above)) < 2:
        return False
    before, row = [row for row, cell in column.cells.items() if number(cell) is not None][-2:]
    rounding = 0.5 if row > before + 1 else 0  # Only a gap makes a near miss suspicious.
    return last == sum(above) or abs(last - sum(above) / len(above)) <= rounding


def _is_label(column: Column) -> bool:
    numbers_rows = is_register(column.numbers) and (not column.place or len(column.numbers) > 4)
    return numbers_rows or bool(column.heading and _LABEL.fullmatch(column.heading))


def _frequencies(columns: list[Column], lengths: Column) -> Column | None:
    """The column that says how many games had each length, if there is one."""
    others = [c for c in columns if c.numbers and c is not lengths]
    counts = [c for c in others if _FREQUENCY.fullmatch(c.heading)]
    has_names = any(any(c.cells.values()) for c in columns if not c.numbers)
    once_each = sorted(set(lengths.numbers))
    in_order = lengths.numbers in (once_each, once_each[::-1])
    by_student = has_names or any(_is_label(c) for c in others if c not in counts)
    plausible = in_order or (len(once_each) == len(lengths.numbers) and not by_student)
    if len(counts) == 1 and plausible and counts[0].numbers != [*range(1, len(once_each) + 1)]:
        return counts[0]
    if in_order and len(once_each) > 2 and not has_names:
        counts += [c for c in others if not (_is_label(c) or LENGTH.search(c.heading))]
    if counts:
        raise ValueError(
            f"Does column {counts[0]} say how many games had each length? If so, add "
            f"column={ {lengths.letter: counts[0].letter} }. If not, column={[lengths.letter]}."
        )
    return None


def _find(columns: list[Column], names: Iterable[Any]) -> list[Column]:
    """Columns by their headings, else by letters, else by part of one heading."""
    found: list[Column] = []
    letters = [c.letter for c in columns]
    for name in names:
        text = " ".join(str(name).lower().split())
        first, _, last = text.upper().partition(":")
        partly = [c for c in columns if text[2:] and text in c.heading.lower()]
        if headed := [c for c in columns if text and c.heading.lower() == text]:
            found += headed
        elif first in letters and (last or first) in letters[letters.index(first) :]:
            found += columns[letters.index(first) : letters.index(last or first) + 1]
        elif len(partly) == 1:
            found += partly
        else:
            raise ValueError(f"No one column is {name!r}. There are {_some(map(str, columns))}.")
    if not any(c.numbers for c in found):
        raise ValueError(f"There are no lengths in {_named(found) or 'no columns'}.")
    return [*dict.fromkeys(found)]


def _listed(used: list[Column], unit: str) -> Sample:
    read = [_whole(column, row, 1) for row in used[0].cells for column in used]
    return Sample([length for length in read if length], unit=unit)


def _counted(lengths: Column, counts: Column, unit: str) -> Sample:
    table: Counter[int] = Counter()
    for row, cell in lengths.cells.items():
        if games := _whole(counts, row, 0):
            if not (length := _whole(lengths, row, 1)):
                raise ValueError(f"Row {row} has {counted(games, 'game')} of length {cell!r}.")
            table[length] += games
    return Sample.from_counts(table, unit=unit)


def _whole(column: Column, row: int, least: int) -> int | None:
    """A cell's whole number, or None if it has no digits, as "absent" has none."""
    cell = column.cells[row]
    if not _has_digits(cell):
        return None
    found = number(cell)
    if (
        found is None
        or not found.is_integer()
        or not least <= found < 2**53
        or split_thousands(cell)
    ):
        raise ValueError(
            f"Cell {column.letter}{row} holds {cell[:40]!r}. Write a whole number from {least} up, "
            "in digits alone, or empty the cell."
        )
    return int(found)


def _has_digits(cells: Iterable[str]) -> bool:
    return any(map(str.isnumeric, "".join(cells)))


def _adjoin(columns: list[Column]) -> bool:
    return all(after.place == before.place + 1 for before, after in pairwise(columns))


def _named(columns: list[Column]) -> str:
    if len(columns) < 2:
        return "".join(f"column {column}" for column in columns)
    if len(columns) > 3 and _adjoin(columns):
        return f"columns {columns[0]} to {columns[-1]}"
    return f"columns {_some(map(str, columns))}"


def _some(items: Iterable[str]) -> str:
    words = [*items]
    return listed(words if len(words) < 13 else [*words[:10], f"{len(words) - 10:,} more"])
