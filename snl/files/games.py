"""The lengths of a class's games, from a spreadsheet. docs/samples.md has the forms.

Headings and labels decide what is read. Values can only raise a doubt, and then it asks.
"""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from itertools import chain, pairwise
from os import PathLike
from statistics import median
from typing import Any

import numpy as np

from snl.engine.arguments import one_of
from snl.files.columns import GAME, LENGTH, NAME, SUMMARY, Column, Table
from snl.files.sheets import Sheet, contents, sheets_in, whole_number
from snl.statistics.lengths import UNITS
from snl.statistics.sample import Sample
from snl.words import counted, listed, some

MEGABYTES = 10
_ONE_LINE = re.compile(r"([a-zA-Z ]+:)?[\d\s.,;]*")  # Any other line alone is a path.
_GUESS = re.compile(r"guess|predict|estimat|expect|mean|average", re.I)
_OTHER = re.compile(  # Headings of numbers that are not lengths
    r"#|n[or]\.?|game|row|age|year|class|period|group|team|table|date|time(stamp)?|unnamed.*"
    r"|(student |roll )?(id|number)",
    re.I,
)
_COUNT = re.compile(r"(?i)(number of )?(games|students|pupils|times)( played)?|count|freq.*|total")
_NAMES_TOO = {"min": min, "best": min, "max": max, "worst": max}
_BESIDE_COUNTS = re.compile(r"tally|%|share|percent|relative|cumulative", re.I)

Choice = str | Sequence[str] | Mapping[str, str] | None


def read_lengths(source: Any, *, column: Choice = None, unit: str = "turns") -> Sample:
    """The games in a CSV or xlsx file, pasted text or a DataFrame. It prints what it read.

    column  a heading, part of one, a letter or a range such as "B:K"; a list of those;
            {lengths: games} for a frequency table; or a sheet, as in "7B" or "7B!C"

    >>> read_lengths("Name,Turns\\nAda,34\\nBen,41").mean()
    Read 2 games from column B ('Turns'), row 2 ('Ada') to row 3 ('Ben').
    Skipped column A ('Name').
    37.5
    """
    one_of(unit, "unit", UNITS)
    sheet, column = _chosen_sheet(_sheets(source), column)
    table = Table(sheet.rows)
    lengths, counts = _chosen(table, column, unit)
    table.drop_closing_rows(lengths[0])
    sample = _sample(table, lengths, counts, unit)
    if not (counts or isinstance(column, list | tuple)):
        for doubt in chain(_odd_rows(table, lengths), () if column else _odd_lines(table, lengths)):
            every = [each.letter for each in lengths]
            raise ValueError(f"{doubt}. If all these are games, give column={every}.")
    read, where = [*lengths, *filter(None, [counts])], f" of {sheet.title!r}" * bool(sheet.title)
    ends = " to ".join(dict.fromkeys(map(table.place, (table.rows[0], table.rows[-1]))))
    print(f"Read {counted(len(sample), 'game')} from {_columns(read)}{where}, {ends}.")
    skipped = [_columns([c for c in table.filled if c not in read]), *table.skipped(lengths)]
    if any(skipped):
        print(f"Skipped {'; '.join(filter(None, skipped))}.")
    return sample


def _sheets(source: Any) -> list[Sheet]:
    if hasattr(source, "to_csv"):  # It is a DataFrame or a Series.
        names = [source.name] if source.ndim == 1 else source.columns
        is_headed = any(isinstance(name, str) for name in names)
        is_indexed = source.index.name is not None or [*names] == ["count"]
        source = source.to_csv(sep="\t", header=is_headed, index=is_indexed)
    elif not isinstance(source, str | PathLike):
        kind = type(source).__name__
        raise TypeError(f"source must be a path, text or a DataFrame, not a {kind}. Try Sample.")
    elif isinstance(source, PathLike) or not ("\n" in source or _ONE_LINE.fullmatch(source)):
        source = contents(source, MEGABYTES)
    elif "\n" not in source:
        source = source.replace(":", "\n")  # Turns: 34, 41
    return sheets_in(source, MEGABYTES)


def _chosen_sheet(sheets: list[Sheet], column: Choice) -> tuple[Sheet, Choice]:
    title, _, rest = column.partition("!") if isinstance(column, str) else ("", "", "")
    for sheet in sheets:
        if title and sheet.title.casefold() == title.casefold():
            return sheet, rest or None
    found = [s for s in sheets if any(map(whole_number, chain(*s.rows)))] or sheets[:1]
    if found[1:]:
        titles = listed(repr(sheet.title) for sheet in found)
        raise ValueError(f"The sheets {titles} all hold numbers. Name one with column=.")
    return found[0], column


def _found(table: Table, unit: str) -> list[Column]:
    """A tally sheet, the column that is headed so, the only one of numbers, or a bare grid."""
    headed = [c for c in table.columns if LENGTH.search(c.heading) and not _GUESS.search(c.heading)]
    other = UNITS[unit == "turns"]
    in_unit = [c for c in headed if other not in c.heading.lower()]
    numbers = [c for c in table.columns if c.has_numbers]
    if not table.is_headed:
        fits = numbers if numbers == table.filled or len(numbers) == 1 else []
    elif unheaded := [c for c in numbers if c.place and not c.heading]:
        raise _question(table, f"Column {unheaded[0]} has numbers and no heading")
    else:
        numbers = [c for c in numbers if c.heading and not _OTHER.fullmatch(c.heading)]
        numbers = [c for c in numbers if not SUMMARY.search(c.heading)]
        exact = [c for c in in_unit if LENGTH.fullmatch(c.heading)] or in_unit
        if len(numbers) > 1 and all(GAME.fullmatch(c.heading) for c in numbers):
            fits = numbers
        elif headed:
            fits = exact if len({c.heading.casefold() for c in exact}) == 1 else []
        else:
            fits = numbers if len(numbers) == 1 else []
    if not fits:
        in_other = f", or give unit={other!r}" * (len(headed) > len(in_unit))
        raise _question(table, f"Which column holds the {unit}? Head it {unit.title()}{in_other}")
    return fits


def _chosen(table: Table, column: Choice, unit: str) -> tuple[list[Column], Column | None]:
    """The columns of lengths; and in a frequency table, which has no names, that of counts."""
    if column and isinstance(column, Mapping):
        [(length, games)] = column.items()
        return table.named(length), table.named(games)[0]
    if column and isinstance(column, list | tuple):
        return [each for name in column for each in table.named(name)], None
    lengths = _found(table, unit) if column is None else table.named(column)
    others = [c for c in table.columns if c.heading and c not in lengths]
    counts = [c for c in others if _COUNT.fullmatch(c.heading) and c.has_numbers]
    if len(lengths) != 1 or not counts or any(NAME.fullmatch(c.heading) for c in others):
        return lengths, None
    if any(c is not counts[0] and not _BESIDE_COUNTS.search(c.heading) for c in others):
        both = {lengths[0].letter: counts[0].letter}
        raise _question(table, f"Does {counts[0]} count the games? If so, give column={both}")
    return lengths, counts[0]


def _sample(table: Table, lengths: list[Column], counts: Column | None, unit: str) -> Sample:
    columns = [table.numbers(column) for column in lengths]
    if counts:
        games = Counter[int | None]()
        for length, count in zip(columns[0], table.numbers(counts, least=0), strict=True):
            games[length] += count or 0
        if games.total():
            return Sample.from_counts(games, unit=unit)
    elif values := [*filter(None, chain.from_iterable(zip(*columns, strict=True)))]:
        return Sample(np.array(values), unit=unit)
    raise _question(table, f"There are no game lengths in {_columns(lengths)}")


def _odd_rows(table: Table, read: list[Column]) -> Iterator[str]:
    """Doubts that a row is a title or a closing row, under a label that does not say so."""
    numbers, labels = table.numbers(read[0]), table.columns[0]
    games = [*filter(None, numbers)]
    if len(games) > 3 and games[-1] == sum(games[:-1]):
        yield f"Is {table.place(table.rows[-1])} the sum of those above? Label it Total"
    for label, number in zip(labels.cells, numbers, strict=True):
        if (extreme := _NAMES_TOO.get(label.lower())) and number == extreme(games):
            yield f"Is {label} a player? If not, write {extreme.__name__.title()}imum"
    if games[2:] and numbers[-1] and all(labels.cells[:-1]) and not labels.cells[-1]:
        yield f"Is {table.place(table.rows[-1])} a game? Give it a name, or label it Mean"
    is_list = not table.is_headed and labels not in read and games[1:]
    if is_list and (games[0] <= min(12, *games[1:]) or games[0] > 10 * max(games[1:])):
        yield f"Is {table.place(table.rows[0])} a title? Put Name and Turns above the games"


def _odd_lines(table: Table, read: list[Column]) -> Iterator[str]:
    """Doubts that a column or a row holds numbers of another kind, such as ids or counts."""
    grid = [table.numbers(column)[:99] for column in read[:99]]
    columns = [[*filter(None, column)] for column in grid]
    rows = [[*filter(None, row)] for row in zip(*grid, strict=True)]
    if len(read) == 1 and table.filled[1:] and table.filled[0] in read and _rises(columns[0], 3):
        yield f"Does a column say how many games had each length in {read[0]}? Head it Games"
    if any(LENGTH.search(c.heading) or GAME.fullmatch(c.heading) for c in read):
        return
    if any(len(row) == 2 and row[0] < 3 and row[1] >= 100 for row in rows):
        yield "Is a number such as 1,204 one game or two? Write it with no comma"
    for name, lines in (("Column", columns), ("Row", rows[:2])):
        for n, line in enumerate(lines):
            others = [*chain(*lines[:n], *lines[n + 1 :])]
            counts_up = line[1:] and sorted(line) == [*range(1, len(line) + 1)]
            ratio = median(line) / median(others) if line[2:] and others[2:] else 1
            if counts_up or (others and _rises(line, 5)) or not 1 / 3 <= ratio <= 10:
                yield f"{name} {n + 1} of the numbers does not look like games. Add headings"


def _rises(line: list[int], least: int) -> bool:
    return len(line) >= least and all(a < b for a, b in pairwise(line))


def _question(table: Table, words: str) -> ValueError:
    return ValueError(f"{words}. column= chooses among {_columns(table.filled) or 'nothing'}.")


def _columns(columns: list[Column]) -> str:
    return f"column{'s' * (len(columns) > 1)} {some(map(str, columns))}" if columns else ""
