"""Numbers and lists in words, and the one small table in which results show themselves."""

import math
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from html import escape
from itertools import groupby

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


def figure(number: float, decimals: int = 4) -> str:
    """A number for people: whole if it is an int, and with no more digits than can be trusted."""
    if math.isinf(number):
        return "infinite"
    if math.isnan(number):
        return "unknown"
    if abs(number) >= 1e9:
        return f"{number:.9g}"
    return f"{number:,}" if isinstance(number, int) else f"{number:,.{decimals}f}"


def chance(probability: float) -> str:
    """A probability for people, which is never rounded up to certainty."""
    words = f"{probability:.6g}"
    return "just under 1" if words == "1" and probability < 1 else words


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


def answer(question: Callable[[], float]) -> str:
    """A figure for a summary, which one refused question should not spoil."""
    try:
        return figure(question())
    except ValueError:
        return "out of reach"


def percent(chance: float) -> str:
    """A chance to one decimal, which never rounds a possibility to none or to a certainty.

    >>> [percent(chance) for chance in (0, 0.0001, 0.5079, 0.9999, 1)]
    ['0%', '<0.1%', '50.8%', '>99.9%', '100%']
    """
    if not 0 < chance < 1:
        return f"{chance:.0%}"
    return "<0.1%" if chance < 0.001 else ">99.9%" if chance > 0.999 else f"{chance:.1%}"


def round_up(number: float) -> int:
    """The least of 1, 2, 5, 10, 20 and so on that is as great as `number`."""
    power: int = 10 ** math.floor(math.log10(max(number, 1)))
    return next(step * power for step in (1, 2, 5, 10) if step * power >= number)
