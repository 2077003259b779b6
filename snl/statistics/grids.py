"""Is this table of numbers nothing but game lengths?

In a plain grid any number could as well stand in any cell. A register, a frequency table or a
total leaves a pattern that chance would almost never make.
"""

import math
import re
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise, zip_longest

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


def pattern_in(cells: Sequence[Sequence[float | None]]) -> str | None:
    """What gives away a column or row that does not hold lengths, if anything does."""
    rows, columns = (
        [numbers for line in lines if (numbers := [cell for cell in line if cell is not None])]
        for lines in (cells, zip_longest(*cells))
    )
    width = len(columns)
    if len(rows) == 1 and width >= 8 and rows[0][::2] == [*range(1, (width + 3) // 2)]:
        return "every other number counts 1, 2, 3"
    grids = [[number for line in lines for number in line] for lines in (rows, columns)]
    if min(len(rows), width) < 2 or any(sorted(grid) in (grid, grid[::-1]) for grid in grids):
        return None
    for name, lines, across in (("column", columns, rows), ("row", rows, columns)):
        if len(lines) > 2 and all(line[-1] == sum(line[:-1]) for line in across):
            return f"the last {name} adds up the others"
        for n, line in enumerate(lines[:50]):
            leads_a_pair = (name, n, width) == ("column", 0, 2)  # as in most registers
            if _counts_up(line, first=not n) or _is_in_order(line, 100 if leads_a_pair else ODDS):
                return f"{name} {n + 1} runs in order"
            others = [number for other in (*lines[:n], *lines[n + 1 :]) for number in other]
            if _stands_apart(line, others):
                side = "above" if line[0] > others[0] else "below"
                return f"{name} {n + 1} is all {side} the rest"
    return None


def _stands_apart(line: list[float], others: list[float]) -> bool:
    ways = math.comb(len(line) + len(others), min(len(line), len(others), 20))
    apart = min(line) > max(others) or max(line) < min(others)
    return (apart and ways > 2 * ODDS) or min(line) > 100 * max(others)


def _counts_up(line: Sequence[float], *, first: bool) -> bool:
    in_steps = all(b == a + 1 for a, b in pairwise(line))
    enough = (2 if line[0] <= 1 else 3) if first else (3 if line[0] <= 1 else 5)
    return (in_steps and len(line) >= enough) or (len(line) > 4 and is_register(line))


def _is_in_order(line: Sequence[float], odds: int) -> bool:
    orders = math.lgamma(len(line) + 1) - sum(math.lgamma(n + 1) for n in Counter(line).values())
    return orders > math.log(odds) and list(line) == sorted(line)
