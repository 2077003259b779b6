"""Numbers and lists in words, and the one small table in which results show themselves.

The last bits of a result differ between processors, and they decide which way a tie such as 7/16
is rounded. So every number here is `settled` before it is rounded.
"""

import math
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from html import escape
from itertools import groupby

DIGITS = 12  # significant digits, on which all machines agree

_LEFT = 'style="text-align:left"'
_LABEL = 'style="text-align:left;white-space:nowrap"'


def listed(items: Iterable[object], joint: str = "and") -> str:
    """Items as in a sentence: "1, 2 and 3"."""
    words = [str(item) for item in items]
    return f"{', '.join(words[:-1])} {joint} {words[-1]}" if len(words) > 1 else "".join(words)


def counted(number: int, noun: str) -> str:
    """A number with its noun: "1 snake", "2 snakes"."""
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def some(items: Iterable[str]) -> str:
    """Items as in a sentence, but no more than a dozen."""
    words = [*items]
    return listed(words if len(words) <= 12 else [*words[:9], f"{len(words) - 9:,} more"])


def shortened(words: str, most: int = 48) -> str:
    """A user's words on one line, in no more letters than there is room for."""
    words = " ".join(words.split())
    return words if len(words) <= most else f"{words[: most - 1]}…"


def html_table(title: str, rows: Mapping[str, str]) -> str:
    """A title over rows of label and value. All of it is escaped, since names come from users."""
    body = "".join(
        f'<tr><th scope="row" {_LABEL}>{_text(label)}</th><td {_LEFT}>{_text(value)}</td></tr>'
        for label, value in rows.items()
    )
    return f"<p><strong>{_text(title)}</strong></p><table><tbody>{body}</tbody></table>"


def _text(words: str) -> str:
    """A notebook typesets what follows a $ or a backslash, unless an element comes between."""
    return re.sub(r"[$\\]", r"<span>\g<0></span>", escape(words))


def runs(squares: Iterable[int], joint: str = "and") -> str:
    """Squares in a sentence, with neighbours run together.

    >>> runs([3, 4, 5, 8, 9, 12])
    '3 to 5, 8, 9 and 12'
    """
    words = []
    for _, group in groupby(enumerate(sorted(squares)), lambda pair: pair[1] - pair[0]):
        run = [str(square) for _, square in group]
        words += [f"{run[0]} to {run[-1]}"] if len(run) > 2 else run
    return listed([*words[:8], "more"] if len(words) > 9 else words, joint)


def on_any(squares: Sequence[int]) -> str:
    """Where a token may be.

    >>> on_any([99]), on_any([3, 4, 5, 9])
    ('on square 99', 'on any of squares 3 to 5 and 9')
    """
    return f"on {'any of squares' if squares[1:] else 'square'} {runs(squares)}"


def settled(number: float) -> float:
    """`number` without the digits on which machines differ. Use it before any rounding or tie.

    >>> settled(0.43749999999999994), settled(0.4375000000000001)
    (0.4375, 0.4375)
    """
    return float(f"{number:z.{DIGITS}g}")


def figure(number: float, decimals: int = 4) -> str:
    """A number for people: whole if it is an int, and with no more digits than can be trusted."""
    if math.isinf(number):
        return "infinite"
    if math.isnan(number):
        return "unknown"
    if abs(settled(number)) >= 1e9:
        return significant(number, 9)
    if isinstance(number, int):
        return f"{number:,}"
    trusted = DIGITS - len(f"{abs(number):.0f}")
    return f"{settled(number):z,.{min(decimals, trusted)}f}"


def answer(question: Callable[[], float]) -> str:
    """A figure for a summary, which one refused question should not spoil."""
    try:
        return figure(question())
    except ValueError:
        return "out of reach"


def significant(number: float, digits: int) -> str:
    """A number to so many significant digits, less any zeros at the end."""
    return f"{settled(number):.{digits}g}"


def typeset(number: float, decimals: int = 1) -> str:
    """A figure for a chart, where it must be short and need not be ASCII.

    >>> typeset(1234.56), typeset(1.579e17), typeset(-0.25, 2)
    ('1,234.6', '1.58×10¹⁷', '−0.25')
    """
    if not 1e7 <= abs(settled(number)) < math.inf:
        return figure(float(number), decimals).replace("-", "−")
    digits, power = f"{settled(number):.2e}".split("e")
    raised = str(int(power)).translate(str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹"))
    return f"{float(digits):g}×10{raised}".replace("-", "−").removeprefix("1×")


def chance(probability: float) -> str:
    """A probability for people, which is never rounded up to certainty."""
    words = significant(probability, 6)
    return "just under 1" if words == "1" and probability < 1 else words


def percent(chance: float, decimals: int = 1) -> str:
    """A chance or share, which never rounds a possibility to none or to a certainty.

    >>> [percent(chance) for chance in (0, 0.0001, 0.43749999999999994, 0.9999, 1)]
    ['0%', '<0.1%', '43.8%', '>99.9%', '100%']
    """
    if not 0 < chance < 1:
        return f"{chance:z.0%}"
    share, least = settled(100 * chance), 10**-decimals
    if share < least:
        return f"<{least:.{decimals}f}%"
    if share > 100 - least:
        return f">{100 - least:.{decimals}f}%"
    return f"{share:.{decimals}f}%"


def decimals_for(step: float) -> int:
    """Enough decimals to tell apart numbers that differ by `step`."""
    if not 0 < step < math.inf:
        return 1
    return min(8, max(1, math.ceil(settled(-math.log10(step / 2)))))


def round_up(number: float) -> int:
    """The least of 1, 2, 5, 10, 20 and so on that is as great as `number`."""
    number = settled(max(number, 1))
    power: int = 10 ** math.floor(math.log10(number))
    return next(step * power for step in (1, 2, 5, 10) if step * power >= number)
