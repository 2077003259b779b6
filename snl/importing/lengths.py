"""Read a class's games from the table that a teacher has. When in doubt, ask for `column=`."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping
from itertools import pairwise
from os import PathLike
from typing import TYPE_CHECKING, Any

from snl.engine.arguments import one_of
from snl.importing.columns import (
    LENGTH,
    STATISTIC,
    SUMMARY,
    Column,
    columns_of,
    number,
    numbers_in,
    sheets_in,
    summaries,
)
from snl.importing.patterns import is_register, pattern_in, split_thousands
from snl.importing.sheets import Sheet, unseen, warn
from snl.statistics.lengths import UNITS
from snl.statistics.sample import Sample
from snl.words import counted, listed, some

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
_GAME = re.compile(r"g(ame)?[ _#]*\d+", re.I)
_SAYS_SO = re.compile(rf"\b({STATISTIC})\b", re.I)
_TALLY = re.compile(r"[|Il/\\卌 ]*")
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
    Read 2 games from column B ('Turns'), row 2 ('Ada') to row 4 ('Cat').
    Skipped column A ('Name'); B3 ('absent').
    28.0
    """
    one_of(unit, "unit", UNITS)
    sheets = sheets_in(source)
    sheet, column = _one_sheet(sheets, column)
    columns, skipped_rows = columns_of(sheet, unit)
    if not any(each.numbers for each in columns):
        raise ValueError("This holds no game lengths. Give each length a cell of its own.")
    used, counts = _chosen(columns, column, unit)
    labels = _labels(columns, used)
    left_out, suspect = ([], {}) if counts else summaries(used, labels)
    rows = [row for row in labels if row not in left_out]
    if not isinstance(column, list | tuple | range):
        _question(suspect, {row: labels[row] for row in rows}, used)
    sample = _from_frequencies(used[0], counts, unit) if counts else _from_cells(used, rows, unit)

    how_many = f", as often as column {counts} says" if counts else ""
    read = [row for row in rows if any(row in each.numbers for each in used)]
    span = " to ".join(_row(row, labels[row]) for row in sorted({read[0], read[-1]}))
    print(f"Read {counted(len(sample), 'game')} from {_named(used)}, {span}{how_many}.")
    unused = [c for c in columns if c not in (*used, counts) and any(c.cells.values())]
    if skipped := _skipped(unused, skipped_rows | {row: labels[row] for row in left_out}, used):
        print(f"Skipped {skipped}.")
    for note in unseen([sheet], sheets):
        print(note)
    return sample


def pasted_sample(text: str) -> Sample:
    """The games in a text that has to be nothing but lengths, as `Sample` takes one."""
    if split := split_thousands(text):
        raise ValueError(
            f"Is {split!r} one game of over a thousand? Write that in digits alone, and put a "
            "space between games. For a table, use read_lengths."
        )
    lines = [line.strip().rstrip(",; \t") for line in text.splitlines()]
    rows = [re.split(r"\s*[,;]\s*|\s+", line) for line in lines if line]
    try:
        sample = Sample([cell for row in rows for cell in row])
    except ValueError as error:
        raise ValueError(f"{error} For a file or a table, use read_lengths.") from None
    each = iter(sample.values.tolist())
    if pattern := pattern_in([[next(each) for _ in row] for row in rows]):
        raise ValueError(
            f"These numbers are not all lengths: {pattern}. Use read_lengths for a register, or "
            "Sample.from_counts for a frequency table. If they are all lengths, give a list."
        )
    return sample


def _one_sheet(sheets: list[Sheet], column: Any) -> tuple[Sheet, Any]:
    """The sheet to read, and what is left of `column` once it has named a sheet."""
    title, _, rest = column.partition("!") if isinstance(column, str) else ("", "", "")
    if named := [sheet for sheet in sheets if title and sheet.title == title]:
        return named[0], rest or None
    found = [sheet for sheet in sheets if any(map(numbers_in, sheet.filled().values()))]
    if found[1:]:
        mend = f"Name one, as column={found[0].title!r}."
        raise ValueError(f"The sheets {listed(found)} all hold numbers. {mend}")
    return (found or [Sheet([])])[0], column


def _skipped(unused: list[Column], rows: dict[int, str], used: list[Column]) -> str:
    unread = {f"{c.letter}{n}": c.cells[n] for c in used for n in c.cells if n not in c.numbers}
    blanks = [*unread.values()].count("")
    parts = [
        _named(unused),
        some(_row(*each) for each in sorted(rows.items())),
        some(f"{at} ({cell[:40]!r})" for at, cell in unread.items() if cell),
        counted(blanks, "blank cell") if blanks else "",
    ]
    return "; ".join(filter(None, parts))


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
            raise ValueError(
                f"Cell {after.letter}{min(after.numbers)} has a number and no heading. Did a comma "
                f"split a cell? To leave it out, add column={[c.letter for c in used]}."
            )
    return used, None if used[1:] else _counts_of(columns, used[0])


def _likely(columns: list[Column], unit: str) -> list[Column]:
    """The columns that plainly hold the lengths, by their headings or else by their numbers."""
    filled = [c for c in columns if _has_digits(c.cells.values())]
    unwanted = re.compile(rf"{'rolls' if unit == 'turns' else 'turns'}|{_DERIVED.pattern}", re.I)
    possible = [
        c for c in filled if not (unwanted.search(c.heading) or _FREQUENCY.fullmatch(c.heading))
    ]
    named = [c for c in possible if LENGTH.search(c.heading)]
    games = [c for c in possible if _GAME.fullmatch(c.heading)]
    numeric = [c for c in possible if c.numbers and not _is_label(c)]
    numbered = [c for c in numeric if number(c.heading) is not None]
    used = [c for c in possible if c in named + games + numbered] or numeric
    # "Game 1", "Game 2" and so on are one series, which a misspelt heading must not shorten.
    stems = {re.sub(r"[\W\d_]", "", c.heading.lower()) for c in used}
    if len(stems) != 1 or (used[1:] and set(numeric) - set(used)):
        doubt = f"There are numbers in {_named([c for c in filled if c.numbers])}"
    elif named or not (doubt := _rival(columns, used) or ("" if games else _doubt(columns, used))):
        return used
    raise ValueError(
        f"Which column holds the {unit}? {doubt}. Add column= with a heading, a letter, a range "
        "such as 'B:K', or for a frequency table {'A': 'B'}."
    )


def _rival(columns: list[Column], used: list[Column]) -> str:
    """A heading, or the label of a row, that speaks of lengths where those of `used` do not."""
    labels = {n: cell for n, cell in _labels(columns, used).items() if n in used[0].numbers}
    rows = [n for n, label in labels.items() if LENGTH.search(label) and not _SAYS_SO.search(label)]
    if 0 < len(rows) < len(labels) and not _FREQUENCY.fullmatch(labels[max(labels)]):
        return f"If only {_row(rows[0], labels[rows[0]])} does, delete the other rows"
    rivals = [c for c in columns if LENGTH.search(c.heading)]
    is_series = used[1:] or number(used[0].heading) or _GAME.fullmatch(used[0].heading)
    return f"It could be {_named(rivals)} or {_named(used)}" if rivals and not is_series else ""


def _doubt(columns: list[Column], used: list[Column]) -> str:
    """Why columns that no heading vouches for may not be a plain grid of lengths."""
    rows = [[c.numbers.get(row) for c in used] for row in used[0].cells]
    others = [cell for c in columns if c not in used and not c.numbers for cell in c.cells.values()]
    if any(map(_FREQUENCY.fullmatch, others)):
        return "A frequency table has to run down the page"
    if pattern := pattern_in([row for row in rows if any(row)]):
        return f"In the numbers of {_named(used)}, {pattern}"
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


def _labels(columns: list[Column], used: list[Column]) -> dict[int, str]:
    """What each row is called: its first cell with a word in it, outside the `used` columns."""
    others = [c.cells for c in columns if c not in used]
    return {
        row: next((cells[row] for cells in others if re.search(r"[^\W\d]", cells[row])), "")
        for row in used[0].cells
    }


def _question(suspect: dict[int, set[str]], labels: dict[int, str], used: list[Column]) -> None:
    """Warn of closing rows that may be summaries. Refuse an exact total, which is seldom chance."""
    mend = f"If so, label it Total or Mean. If not, add column={[c.letter for c in used]}."
    named = [row for row in [*labels][-3:] if _SAYS_SO.search(labels[row])]
    # In a bare list, with no label and no gap, a game that ties with another is no surprise.
    is_bare = not any(labels.values()) and len(suspect) < 3
    for row in sorted({*suspect, *named}):
        found = sorted(suspect.get(row, ["summary"]))
        question = f"{_row(row, labels[row])} the {listed(found, 'or')} of the games above it?"
        if "sum" in found and row > min(labels) + 2:
            raise ValueError(f"Is {question} {mend}")
        if not is_bare or row - 1 not in labels or "sum" in found:
            warn(f"It was read as a game, but is {question} {mend}")


def _is_label(column: Column) -> bool:
    numbers = [*column.numbers.values()]
    numbers_rows = is_register(numbers) and (not column.place or len(numbers) > 4)
    return numbers_rows or bool(column.heading and _LABEL.fullmatch(column.heading))


def _counts_of(columns: list[Column], lengths: Column) -> Column | None:
    """The column that says how many games had each length, if there is one."""
    others = [c for c in columns if c.numbers and c is not lengths]
    counts = [c for c in others if _FREQUENCY.fullmatch(c.heading)]
    worded = [c for c in columns if not c.numbers and any(c.cells.values())]
    tallies = [c for c in worded if all(map(_TALLY.fullmatch, c.cells.values()))]
    has_names = worded != tallies
    by_student = has_names or any(_is_label(c) for c in others if c not in counts)
    numbers = [*lengths.numbers.values()]
    distinct = len(set(numbers)) == len(numbers)
    in_order = distinct and sorted(numbers) in (numbers, numbers[::-1])
    if len(counts) == 1 and (in_order or (distinct and not by_student)):
        if [*counts[0].numbers.values()] != [*range(1, len(numbers) + 1)]:  # not "game 1, 2, 3"
            return counts[0]
    elif in_order and len(numbers) > 2 and not has_names:
        counts += [c for c in others if not (_is_label(c) or LENGTH.search(c.heading))]
        if tallies and not counts:
            mend = f"If so, write them in digits. If not, add column={[lengths.letter]}."
            raise ValueError(f"Does column {tallies[0]} count the games of each length? {mend}")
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
            raise ValueError(f"No one column is {name!r}. There are {some(map(str, columns))}.")
    if not any(c.numbers for c in found):
        raise ValueError(f"There are no lengths in {_named(found) or 'no columns'}.")
    return [*dict.fromkeys(found)]


def _from_cells(used: list[Column], rows: list[int], unit: str) -> Sample:
    read = [_whole(column, row, 1) for row in rows for column in used]
    return Sample([length for length in read if length], unit=unit)


def _from_frequencies(lengths: Column, counts: Column, unit: str) -> Sample:
    table: Counter[int] = Counter()
    for row, cell in lengths.cells.items():
        if not SUMMARY.fullmatch(cell) and (games := _whole(counts, row, 0)):
            if not (length := _whole(lengths, row, 1)):
                raise ValueError(f"Row {row} has {counted(games, 'game')} of length {cell!r}.")
            table[length] += games
    return Sample.from_counts(table, unit=unit)


def _whole(column: Column, row: int, least: int) -> int | None:
    """A cell's whole number, or None if it has no digits, as "absent" has none."""
    cell, found = column.cells[row], column.numbers.get(row, -1.0)
    if not _has_digits(cell):
        return None
    if not (least <= found < 2**53 and found.is_integer()) or split_thousands(cell):
        raise ValueError(
            f"Cell {column.letter}{row} holds {cell[:40]!r}. Write a whole number from {least} up, "
            "in digits alone, or empty the cell."
        )
    return int(found)


def _has_digits(cells: Iterable[str]) -> bool:
    return any(map(str.isnumeric, "".join(cells)))


def _adjoin(columns: list[Column]) -> bool:
    return all(after.place == before.place + 1 for before, after in pairwise(columns))


def _row(row: int, label: str) -> str:
    return f"row {row} ({label[:40]!r})" if label else f"row {row}"


def _named(columns: list[Column]) -> str:
    if len(columns) < 2:
        return "".join(f"column {column}" for column in columns)
    if len(columns) > 3 and _adjoin(columns):
        return f"columns {columns[0]} to {columns[-1]}"
    return f"columns {some(map(str, columns))}"
