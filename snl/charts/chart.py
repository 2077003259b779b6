"""What all the charts share: their look, their titles and their way of writing numbers."""

import math
import re
import textwrap
from typing import Any, TypeVar

from matplotlib.axes import Axes
from matplotlib.ticker import FuncFormatter, MaxNLocator

T = TypeVar("T")

# From Okabe and Ito's palette for colour-blind readers. Dashes and hatching repeat what it says.
BLUE, VERMILION = "#0072b2", "#d55e00"
COLOURS = (BLUE, VERMILION, "#009e73", "#cc79a7", "#e69f00", "#56b4e9")
MUTED = "#666666"

_SOURCES = {"Model": "Model(start, turn, finished)", "Solution": "solve(board)"}


def expect(value: object, kind: type[T], what: str) -> T:
    """`value`, if it is a `kind`; otherwise an error that says where to get one."""
    if not isinstance(value, kind):
        raise TypeError(
            f"{what} must be a {kind.__name__}, not a {type(value).__name__}. "
            f"Use {_SOURCES[kind.__name__]}."
        )
    return value


def axes(ax: Axes | None, width: float = 8, height: float = 4.2) -> Axes:
    """`ax`, or new axes on an opaque figure, which a dark notebook theme cannot show through."""
    if ax is None:
        import matplotlib.pyplot as plt

        return plt.figure(figsize=(width, height), layout="constrained").add_subplot()
    if not isinstance(ax, Axes):
        raise TypeError(f"ax must be one Matplotlib Axes, not a {type(ax).__name__}.")
    return ax


def tidy(ax: Axes, grid: Any = "y") -> None:
    """No box, and a faint grid behind the data."""
    ax.spines[["top", "right"]].set_visible(False)
    ax.grid(axis=grid, color="#888888", alpha=0.2, linewidth=0.7)
    ax.set_axisbelow(True)


def room(ax: Axes) -> float:
    """The width in inches that the axes were given."""
    return ax.get_position(original=True).width * ax.figure.bbox.width / ax.figure.dpi


def entitle(ax: Axes, finding: str, name: str = "") -> Axes:
    """State the finding above the axes, in lines that fit their width."""
    words = f"{shortened(name)}: {finding}" if name else finding
    words = words[0].upper() + words[1:]
    size = 12 if room(ax) > 4.5 else 10
    width = max(20, int(room(ax) * 150 / size))
    ax.set_title(_wrapped(words, width), fontsize=size, pad=10, parse_math=False)
    return ax


def _wrapped(words: str, width: int) -> str:
    lines = textwrap.wrap(words, width)
    if len(lines) == 2:  # Break between clauses, if both then fit.
        cuts = [pause.end() for pause in re.finditer("[:;,] ", words)]
        cut = min(cuts, key=lambda cut: abs(2 * cut - len(words)), default=0)
        if max(cut, len(words) - cut) <= width:
            return f"{words[: cut - 1]}\n{words[cut:]}"
    narrower = (textwrap.wrap(words, narrow) for narrow in range(width // 2, width + 1))
    return "\n".join(next(even for even in narrower if len(even) <= len(lines)))


def legend(ax: Axes, handles: list[Any], labels: list[str]) -> None:
    """A legend whose labels stay text, even with a `$` or a leading `_`."""
    box = ax.legend(
        handles,
        ["-"] * len(labels),
        loc="upper right",
        fontsize=9.5 if room(ax) > 4.5 else 8,
        edgecolor="none",
        framealpha=0.85,
    )
    for text, label in zip(box.get_texts(), labels, strict=True):
        text.set(text=label, parse_math=False)


def whole_ticks(axis: Any) -> None:
    """Ticks on whole numbers only."""
    axis.set_major_locator(MaxNLocator("auto", integer=True, steps=[1, 2, 5, 10]))
    axis.set_major_formatter(FuncFormatter(lambda value, _: number(value, 0)))


def shortened(name: str) -> str:
    """A user's name for something, on one line and no longer than a chart has room for."""
    name = " ".join(name.split())
    return name if len(name) <= 48 else f"{name[:47]}…"


def number(value: float, decimals: int = 1) -> str:
    """A number for a title or a legend.

    >>> number(1234.56), number(1.579e17), number(-0.25, 2)
    ('1,234.6', '1.58×10¹⁷', '−0.25')
    """
    if math.isinf(value):
        return "infinite"
    if abs(value) < 1e7:
        return f"{value:z,.{decimals}f}".replace("-", "−")
    return _scientific(value)


def percent(share: float) -> str:
    """A share, never rounded to all or nothing.

    >>> percent(0.639067), percent(0.0015), percent(0.99999), percent(2e-9)
    ('63.9%', '0.15%', 'over 99.9%', '2×10⁻⁷%')
    """
    if 0.9995 <= share < 1:
        return "over 99.9%"
    if 0 < share < 1e-6:
        return f"{_scientific(100 * share)}%"
    return f"{100 * share:.{3 if share >= 0.1 else 2}g}%"


def decimals_for(step: float) -> int:
    """Enough decimals to tell apart numbers that differ by `step`."""
    return min(8, max(1, math.ceil(-math.log10(step / 2)))) if 0 < step < math.inf else 1


def _scientific(value: float) -> str:
    digits, power = f"{value:.2e}".split("e")
    raised = str(int(power)).translate(str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹"))
    return f"{float(digits):g}×10{raised}".replace("-", "−").removeprefix("1×")
