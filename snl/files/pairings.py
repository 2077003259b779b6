"""The ways in which a text's numbers could fall into pairs, found from punctuation alone."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import combinations, pairwise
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
    text: str = ""
    gap: str = ""

    @property
    def label(self) -> str:
        """The letters that lead up to it on its line."""
        return re.sub(r"\W", "", self.gap.rpartition("\n")[2])


Run = list[Number]


class Shape(NamedTuple):
    """Pairs, in the parts that the text sets apart, such as its ladders and its snakes."""

    parts: Sequence[Sequence[tuple[Number, Number]]]
    how: str
    prior: float = 0
    entries: Sequence[Number] = ()  # If there is one for each square.


def numerals_in(text: str) -> Run:
    """Every number, in order."""
    text, numbers, end = _STEP.sub(r"\1 = \2\3", text), [], 0
    for at, match in enumerate(_NUMBER.finditer(text)):
        value = float(match.group())
        whole = int(value) if value.is_integer() and value < -NOT_WHOLE else NOT_WHOLE
        numbers.append(Number(at, whole, match.group()[:20], text[end : match.start()][-200:]))
        end = match.end()
    return numbers


def shapes_of(numbers: Run) -> Iterator[Shape]:
    """Every shape that is worth a look."""
    for records in (*_repeats(numbers), _closest(numbers)):
        yield from _columns(records) if records else ()
    yield from _row_for_each_square(numbers)
    lists = _lists(numbers)
    yield from _parallel(lists)
    for items in sorted(lists, key=len)[-3:]:
        yield from _counted(items)
        yield from _entries(items, "An entry for each square")
    width = max(map(len, lists), default=0)
    if len(rows := [row for row in lists if len(row) == width]) > 2:
        yield from _entries([n for row in rows for n in row], "An entry for each square")
        zigzag = [n for i, row in enumerate(reversed(rows)) for n in (row[::-1] if i % 2 else row)]
        yield from _entries(zigzag, "A grid that zig-zags up from the bottom left")


def _repeats(numbers: Run) -> Iterator[list[Run]]:
    """Records: numbers with the same text between them, or the same but for its words."""
    seen = []
    for gaps in ([_tidy(n.gap) for n in numbers], [_punctuation(n.gap) for n in numbers]):
        for length in range(2, LONGEST_RECORD + 1):
            starts: defaultdict[tuple[str, ...], list[int]] = defaultdict(list)
            for at in range(len(numbers) - length + 1):
                found = starts[tuple(gaps[at + 1 : at + length])]
                if not found or at >= found[-1] + length:
                    found.append(at)
            for found in sorted(starts.values(), key=len, reverse=True)[:3]:
                if _is_period(gaps, found, length) and (length, found) not in seen:
                    seen.append((length, found))
                    yield [numbers[at : at + length] for at in found]


def _is_period(gaps: list[str], starts: list[int], length: int) -> bool:
    """Whether records recur. Longer ones than pairs must follow each other, and not divide."""
    if length == 2:
        return len(starts) > 1
    followed = [at for at, following in pairwise(starts) if following == at + length]
    if len(followed) < len(starts) / 2:
        return False
    cycle = gaps[followed[0] + 1 : followed[0] + length + 1]
    return all(cycle != cycle[turn:] + cycle[:turn] for turn in range(1, length))


def _closest(numbers: Run) -> list[Run]:
    """Numbers that are closer to each other than to their neighbours, however they are joined."""
    edge = _width("\n" * 999)
    gaps = [edge, *(_width(number.gap) for number in numbers[1:]), edge]
    firsts = [at for at in range(len(numbers) - 1) if gaps[at] > gaps[at + 1] < gaps[at + 2]]
    return [numbers[at : at + 2] for at in firsts]


def _columns(records: list[Run]) -> Iterator[Shape]:
    """Any two columns: of all the records, and without those that could be strays."""
    leads = [_punctuation(record[0].gap) for record in records]
    [(usual, times)] = Counter(leads[1:] or leads).most_common(1)
    if times == 1 and re.search("[w#]", usual):  # Words that come but once head a new part.
        usual = ""
    parts = [records[:1]]
    for (before, record), lead in zip(pairwise(records), leads[1:], strict=True):
        if lead != usual or record[0].at != before[-1].at + 1:
            parts.append([])
        parts[-1].append(record)
    selections = [parts, [parts[0][1:], *parts[1:]]]  # The first may be a line of counts.
    for least in {2, sorted(map(len, parts))[-2:][0]}:
        selections.append([part for part in parts if len(part) >= least])
    labels = Counter(record[0].label for record in records)  # Other calls come among the jumps.
    if len(common := [label for label, times in labels.most_common(2) if times > 1]) < len(labels):
        selections.append([[r for r in records if r[0].label == label] for label in common])
    # A record is bound more tightly within than to the one before it.
    first, *others = max(parts, key=len)[-1]
    prior = -2 * (max(_width(n.gap)[:2] for n in others) > _width(first.gap)[:2] and first.at > 0)
    prior -= _tidy(others[0].gap) == _tidy(first.gap)
    for index, chosen in enumerate(selections):
        if any(chosen) and chosen not in selections[:index]:
            for i, j in combinations(range(len(records[0])), 2):
                pairs = [[(record[i], record[j]) for record in part] for part in chosen if part]
                yield Shape(pairs, "Pairs", prior - 2 * (index == 1))


def _lists(numbers: Run) -> list[Run]:
    """Runs of two or more numbers with one plain separator."""
    lists: list[Run] = []
    for number in numbers:
        separator = _tidy(number.gap)
        is_same = lists and all(separator == _tidy(second.gap) for second in lists[-1][1:2])
        if not (is_same and separator in (*",;-| \n",)):
            lists.append([])
        lists[-1].append(number)
    return [items for items in lists if len(items) > 1]


def _parallel(lists: list[Run]) -> Iterator[Shape]:
    """Each list with the next of its length; or, of four alike, the first with the third."""
    by_length = defaultdict(list)
    for items in lists:
        by_length[len(items)].append(items)
    alike = [found for found in by_length.values() if len(found) <= 6]
    couples = [couple for found in alike for couple in zip(found[::2], found[1::2], strict=False)]
    couples = sorted(couples, key=lambda couple: -len(couple[0]))[:4]
    choices = [*combinations(couples, 2), *combinations(couples, 1)]
    choices += [((four[0], four[2]), (four[1], four[3])) for four in alike if len(four) == 4]
    for choice in choices:
        parts = [list(zip(*couple, strict=True)) for couple in sorted(choice)]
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


def _row_for_each_square(numbers: Run) -> Iterator[Shape]:
    """Lines that begin 1, 2, 3, of which a few go on to say where that square leads."""
    rows: list[Run] = []
    for number in numbers:
        if rows and "\n" not in number.gap:
            rows[-1].append(number)
        elif number.value == len(rows) + 1:
            rows.append([number])
        elif len(rows) < FEWEST_ENTRIES:
            rows = [[number]] if number.value == 1 else []
        else:
            break
    jumps = [(at, to) for at, *rest in rows for to in rest if to.value not in (at.value, 0, -1)]
    if len(rows) >= FEWEST_ENTRIES and 0 < len(jumps) < len(rows) * 2 / 3:
        yield Shape(
            [jumps], "A row for each square", 1, [row[0] for row in rows[:-1]] + rows[-1][-1:]
        )


def _entries(items: Run, how: str) -> Iterator[Shape]:
    """Most squares have no jump, so most entries are one blank, or else their own square."""
    [(blank, blanks)] = Counter(item.value for item in items).most_common(1)
    for first in (1, 0) if len(items) >= FEWEST_ENTRIES else ():
        jumps = [
            (Number(-1, square, f"entry {square}"), item)
            for square, item in enumerate(items, first)
            if item.value != (blank if blanks > len(items) / 2 else square)
        ]
        if 0 < len(jumps) < len(items) / 2:
            # 100 entries are for squares 1 to 100, and 101 for 0 to 100.
            yield Shape([jumps], how, -((first == 0) != (len(items) % 10 == 1)), items)


@lru_cache(maxsize=1024)
def _tidy(gap: str) -> str:
    """A gap without the spaces, line ends and quotes that mere layout adds."""
    return re.sub(r"""[\s"']+""", "", gap) or ("\n" if "\n" in gap else " ")


@lru_cache(maxsize=1024)
def _punctuation(gap: str) -> str:
    return re.sub(r"\w+", "w", _tidy(gap))


def _width(gap: str) -> tuple[int, int, bool, int]:
    """How far a gap sets two numbers apart."""
    return gap.count("\n"), len(re.findall(r"[(\[{;]", gap)), "," in gap or "." in gap, len(gap)
