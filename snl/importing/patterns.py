"""Is this table of numbers nothing but game lengths?

Among lengths, any number could as well stand in any cell. A register, a frequency table or a
total leaves a pattern that chance would seldom make.
"""

import math
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import chain, pairwise, zip_longest
from statistics import fmean, median

ODDS = 5_000  # against a pattern, before it is taken for more than chance
_THOUSANDS = re.compile(
    r"(?<![\d,.])[1-9]\d{0,2}(?:[,.\u00a0\u2009\u202f]\d{3})+(?![,.]?\d|[eE][-+]?\d)"
)


def split_thousands(text: str) -> str | None:
    """A number such as 1,204, unless other numbers show that its mark has another job."""
    found, rest = _THOUSANDS.search(text), _THOUSANDS.sub("", text)
    if found and not re.search(rf"\d{re.escape(found[0][-4])}\d", rest):
        return found[0]
    return None


def is_register(numbers: Sequence[float]) -> bool:
    """Whether these number the rows from 0 or 1, in any order."""
    ordered = sorted(numbers)
    return len(ordered) > 1 and ordered[0] <= 1 and all(b == a + 1 for a, b in pairwise(ordered))


def statistics_of(number: float, above: Sequence[float]) -> set[str]:
    """Which of the count, sum, least, greatest, mean and median of those `above` a number is."""
    if not above:
        return set()
    exact = {"count": len(above), "sum": sum(above), "least": min(above), "greatest": max(above)}
    found = {name for name, value in exact.items() if value == number}
    rounded = {"mean": fmean(above), "median": median(above)}
    return found | {name for name, value in rounded.items() if abs(value - number) <= 0.5}


def pattern_in(cells: Sequence[Sequence[float | None]]) -> str | None:
    """What gives away a column or row that does not hold lengths, if anything does."""
    rows, columns = _filled(cells), _filled(zip_longest(*cells))
    if len(rows) == 1 and len(columns) >= 8 and is_register(rows[0][::2]):
        return "every other number counts 1, 2, 3"
    if min(len(rows), len(columns)) < 2 or _is_sorted_list(rows) or _is_sorted_list(columns):
        return None
    if len(columns) == 2 and _has_keys(rows):
        return "column 1 runs in order"
    for name, lines, across in (("column", columns, rows), ("row", rows, columns)):
        if len(lines) > 2 and all(line[-1] == sum(line[:-1]) for line in across):
            return f"the last {name} adds up the others"
        for n, line in enumerate(lines[:50]):
            if _counts_up(line, first=not n) or _is_in_order(line):
                return f"{name} {n + 1} runs in order"
            others = [*chain(*lines[:n], *lines[n + 1 :])]
            if _stands_apart(line, others):
                side = "above" if line[0] > others[0] else "below"
                return f"{name} {n + 1} is all {side} the rest"
        if _has_counts(across):
            return f"{name} 2 could say how many games had each length"
    return None


def _filled(lines: Iterable[Iterable[float | None]]) -> list[list[float]]:
    return [numbers for line in lines if (numbers := [n for n in line if n is not None])]


def _is_sorted_list(lines: list[list[float]]) -> bool:
    """Whether these are sorted lengths, wrapped into lines, and not ranks beside their lengths."""
    numbers = [*chain(*lines)]
    ranked = is_register(lines[0]) and not is_register(numbers)
    return sorted(numbers) in (numbers, numbers[::-1]) and not ranked


def _has_keys(rows: list[list[float]]) -> bool:
    """Whether two columns are a short register with absentees, or a short frequency table.

    Five lengths rise by chance too often, so they must also be close, or unlike their neighbours.
    """
    keys = [row[0] for row in rows]
    close = keys[-1] - keys[0] < 2 * len(keys)
    unlike = len({row[0] > row[-1] for row in rows}) == 1
    return len(keys) > 4 and keys == sorted(set(keys)) and (close or unlike)


def _has_counts(pairs: list[list[float]]) -> bool:
    """Whether these are different lengths, each with a count, of which one is too small a game."""
    if {*map(len, pairs)} != {2}:
        return False
    keys, counts = ([*line] for line in zip(*pairs, strict=True))
    is_unlike = keys == sorted(keys) or max(counts) < min(keys)
    return is_unlike and len({*keys}) == len(keys) and min(counts) < 5 <= min(keys)


def _counts_up(line: list[float], *, first: bool) -> bool:
    """Whether these are consecutive. Fewer will do in the first line, and fewer from 1."""
    in_steps = all(b == a + 1 for a, b in pairwise(line))
    enough = (2 if line[0] <= 1 else 3) if first else (3 if line[0] <= 1 else 5)
    return (in_steps and len(line) >= enough) or (len(line) > 4 and is_register(line))


def _is_in_order(line: list[float]) -> bool:
    orders = math.lgamma(len(line) + 1) - sum(math.lgamma(n + 1) for n in Counter(line).values())
    return orders > math.log(ODDS) and line == sorted(line)


def _stands_apart(line: list[float], others: list[float]) -> bool:
    ways = math.comb(len(line) + len(others), min(len(line), len(others), 20))
    apart = min(line) > max(others) or max(line) < min(others)
    return (apart and ways > 2 * ODDS) or min(line) > 100 * max(others)
