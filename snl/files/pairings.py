"""The ways in which a text's numbers could fall into pairs, found from punctuation alone."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import combinations, dropwhile, pairwise
from typing import NamedTuple

LONGEST_RECORD = 8  # In numbers.
FEWEST_ENTRIES = 9  # Of a board that has one for each square.
NOT_WHOLE = -(10**9)  # The value of a fraction: no reading makes a square of it.
_NUMBER = re.compile(r"(?:(?<![\w)\]-])[-+])?\d++(?:\.\d++)?(?:[eE]\+\d++)?")
_STEP = re.compile(r"\b(\w+) *+(?:([-+])=|= *+\1 *+([-+])) *+(?=\d)")  # p += 21, p = p - 22


class Number(NamedTuple):
    """The text's `at`th number, and the `gap` of text before it."""

    at: int
    value: int
    text: str
    gap: str = ""
    mark: str = ""  # the gap without the spaces, line ends and quotes that mere layout adds


Run = list[Number]
Pair = tuple[Number, Number]


class Shape(NamedTuple):
    """Pairs, in the parts that the text sets apart, such as its ladders and its snakes."""

    parts: Sequence[Sequence[Pair]]
    how: str
    prior: float = 0
    entries: Sequence[Number] = ()  # If there is one for each square.


def numerals_in(text: str) -> Run:
    """Every number, in order."""
    text, numbers, end = _STEP.sub(r"\1 = \2\3", text), [], 0
    for at, match in enumerate(_NUMBER.finditer(text)):
        value, gap = float(match[0]), text[end : match.start()][-200:]
        whole = int(value) if value.is_integer() and value < -NOT_WHOLE else NOT_WHOLE
        mark = re.sub(r"""[\s"']+""", "", gap) or ("\n" if "\n" in gap else " ")
        numbers.append(Number(at, whole, match[0][:20], gap, mark))
        end = match.end()
    return numbers


def shapes_of(numbers: Run) -> Iterator[Shape]:
    """Every shape that is worth a look."""
    for records in filter(None, [*_repeats(numbers), _closest(numbers)]):
        yield from _columns(records)
    lists = _lists(numbers)
    yield from _parallel(lists)
    for items in sorted(lists, key=len)[-3:]:
        yield from _counted(items)
        yield from _entries(items, "An entry for each square")
    from_one = dropwhile(lambda number: number.value != 1, numbers)  # A title may come first.
    line_ends = [number for number, following in pairwise(from_one) if "\n" in following.gap]
    yield from _entries(line_ends + numbers[-1:], "A line for each square")
    width = max(map(len, lists), default=0)
    if len(rows := [row for row in lists if len(row) == width]) > 2:
        zigzag = [n for i, row in enumerate(reversed(rows)) for n in (row[::-1] if i % 2 else row)]
        yield from _entries(zigzag, "A grid that zig-zags up from the bottom left")


def _repeats(numbers: Run) -> Iterator[list[Run]]:
    """Records: runs of numbers with the same marks between them."""
    marks = [number.mark for number in numbers]
    for length in range(2, LONGEST_RECORD + 1):
        alike: dict[tuple[str, ...], list[Run]] = defaultdict(list)
        for at in range(len(numbers) - length + 1):
            records = alike[tuple(marks[at + 1 : at + length])]
            if not records or at > records[-1][-1].at:
                records.append(numbers[at : at + length])
        for records in sorted(alike.values(), key=len)[-3:]:
            if len(records) > 1 and (length == 2 or _is_period(records)):
                yield records


def _is_period(records: list[Run]) -> bool:
    """Whether long records follow each other, and are not just shorter ones over again."""
    following = [after for before, after in pairwise(records) if after[0].at == before[-1].at + 1]
    if len(following) < len(records) / 2:
        return False
    cycle = [number.mark for number in following[0]]
    return all(cycle != cycle[turn:] + cycle[:turn] for turn in range(1, len(cycle)))


def _closest(numbers: Run) -> list[Run]:
    """Numbers that are closer to each other than to their neighbours, however they are joined."""
    edge = _width("\n" * 999)
    gaps = [edge, *(_width(number.gap) for number in numbers[1:]), edge]
    firsts = [at for at in range(len(numbers) - 1) if gaps[at] > gaps[at + 1] < gaps[at + 2]]
    return [numbers[at : at + 2] for at in firsts]


def _width(gap: str) -> tuple[int, int, bool, int]:
    """How far a gap sets two numbers apart."""
    return gap.count("\n"), len(re.findall(r"[(\[{;]", gap)), "," in gap or "." in gap, len(gap)


def _columns(records: list[Run]) -> Iterator[Shape]:
    """Any two columns: of all the records, of the two commonest kinds, or of all but the first."""
    kinds: dict[str, list[Run]] = defaultdict(list)  # by the letters that lead up to them
    for record in records:
        kinds[re.sub(r"\W", "", record[0].gap.rpartition("\n")[2])].append(record)
    [(usual, _)] = Counter(record[0].mark for record in records[1:] or records).most_common(1)
    parts = [records[:1]]
    for before, record in pairwise(records):
        if record[0].mark != usual or record[0].at != before[-1].at + 1:
            parts.append([])
        parts[-1].append(record)
    selections = [(parts, 0), ([parts[0][1:], *parts[1:]], -2)]  # The first may be two counts.
    for groups in (parts, [*kinds.values()]):
        if len(groups) > 1:
            selections.append((sorted(sorted(groups, key=len)[-2:]), 0))
    for chosen, prior in selections:
        for i, j in combinations(range(len(records[0])), 2):
            pairs = [[(record[i], record[j]) for record in part] for part in chosen if part]
            yield Shape(pairs, "Pairs", prior)


def _lists(numbers: Run) -> list[Run]:
    """Runs of two or more numbers with one plain separator."""
    lists: list[Run] = []
    for number in numbers:
        is_same = lists and all(number.mark == second.mark for second in lists[-1][1:2])
        if not (is_same and number.mark in (*",;-| \n",)):
            lists.append([])
        lists[-1].append(number)
    return [items for items in lists if len(items) > 1]


def _parallel(lists: list[Run]) -> Iterator[Shape]:
    """Two lists of one length, or two such couples."""
    alike = Counter(map(len, lists))  # Many of one length are the rows of a table.
    longest = sorted(sorted((each for each in lists if alike[len(each)] <= 6), key=len)[-6:])
    couples = [(a, b) for a, b in combinations(longest, 2) if len(a) == len(b)]
    for choice in [*combinations(couples, 2), *combinations(couples, 1)]:
        if len({items[0] for couple in choice for items in couple}) == 2 * len(choice):
            parts = [list(zip(*couple, strict=True)) for couple in choice]
            yield Shape(parts, "Parallel lists", -2 * (len(parts[0]) < 3))


def _counted(items: Run) -> Iterator[Shape]:
    """One long row, in which each count comes before its pairs."""
    parts, at = [], 0
    while at < len(items) and items[at].value > 0:
        following = items[at + 1 : at + 1 + 2 * items[at].value]
        parts.append(list(zip(following[::2], following[1::2], strict=False)))
        at += 1 + 2 * items[at].value
    if at == len(items):
        yield Shape(parts, "Pairs after their count")


def _entries(items: Run, how: str) -> Iterator[Shape]:
    """Most squares have no jump, so most entries are one blank, or else their own square."""
    for first in (1, 0) if len(items) >= FEWEST_ENTRIES else ():
        [(blank, blanks)] = Counter(item.value for item in items).most_common(1)
        jumps = [
            (Number(-1, square, f"entry {square}"), item)
            for square, item in enumerate(items, first)
            if item.value != (blank if blanks > len(items) / 2 else square)
        ]
        if 0 < len(jumps) < len(items) / 2:
            # 100 entries are for squares 1 to 100, and 101 for 0 to 100.
            yield Shape([jumps], how, -((first == 0) != (len(items) % 10 == 1)), items)
