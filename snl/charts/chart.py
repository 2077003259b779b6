"""What all the charts share: their look and their titles."""

import textwrap
from collections.abc import Sequence
from numbers import Integral
from typing import Any

from matplotlib.axes import Axes
from matplotlib.ticker import FuncFormatter, MaxNLocator

from snl.engine.arguments import expect
from snl.words import shortened, typeset

# From Okabe and Ito's palette for colour-blind readers. Dashes and hatching repeat what it says.
BLUE, VERMILION = "#0072b2", "#d55e00"
COLOURS = (BLUE, VERMILION, "#009e73", "#cc79a7", "#e69f00", "#56b4e9")
MUTED = "#666666"

# What a length or a count is of. A model's game may have any number of tokens, or none.
ONE_TOKEN, RACE, ANY_GAME = "one token's game", "a race", "a game"


def axes(ax: Axes | None, width: float = 8, height: float = 4.2) -> Axes:
    """`ax`, or new axes on an opaque figure, which a dark notebook theme cannot show through."""
    if ax is None:
        import matplotlib.pyplot as plt

        return plt.figure(figsize=(width, height), layout="constrained").add_subplot()
    expect(ax, "ax", Axes, mend="Give one of a figure's axes")
    return ax


def tidy(ax: Axes, grid: Any = "y") -> None:
    """No box, and a faint grid behind the data."""
    ax.spines[["top", "right"]].set_visible(False)
    ax.grid(axis=grid, color="#888888", alpha=0.2, linewidth=0.7)
    ax.set_axisbelow(True)


def room(ax: Axes) -> float:
    """The width in inches that the axes were given."""
    return ax.get_position(original=True).width * ax.figure.bbox.width / ax.figure.dpi


def is_narrow(ax: Axes) -> bool:
    return room(ax) < 4.5


def entitle(ax: Axes, finding: str, name: str = "") -> Axes:
    """State the finding above the axes. It and the label below are broken to fit their width."""
    words = f"{shortened(name)}: {finding}" if name else finding
    words = words[0].upper() + words[1:]
    size = 10 if is_narrow(ax) else 12
    ax.set_title(_wrapped(words, room(ax), size), fontsize=size, pad=10, parse_math=False)
    ax.set_xlabel(_wrapped(ax.get_xlabel(), room(ax), 10))
    return ax


def _wrapped(words: str, inches: float, size: float) -> str:
    """As few lines as fit, in letters of this size, and those as even as they can be."""
    width = max(20, int(inches * (135 if inches < 4 else 150) / size))
    fewest = len(textwrap.wrap(words, width))
    narrower = (textwrap.wrap(words, narrow) for narrow in range(width // 2, width + 1))
    return "\n".join(next(even for even in narrower if len(even) <= fewest))


def legend(ax: Axes, handles: list[Any], labels: list[str], **options: Any) -> None:
    """A legend whose labels stay text, even with a `$` or a leading `_`."""
    size = 8 if is_narrow(ax) else 9.5
    box = ax.legend(handles, ["-"] * len(labels), fontsize=size, edgecolor="none", **options)
    for text, label in zip(box.get_texts(), labels, strict=True):
        lines = (_wrapped(line, room(ax) - 0.5, size) for line in label.splitlines())
        text.set(text="\n".join(lines), parse_math=False)
    box.get_title().set(size=size, parse_math=False)


def whole_ticks(axis: Any) -> None:
    """Ticks on whole numbers only."""
    axis.set_major_locator(MaxNLocator("auto", integer=True, steps=[1, 2, 5, 10]))
    axis.set_major_formatter(FuncFormatter(lambda value, _: typeset(value, 0)))


def state_ticks(axis: Any, states: Sequence[object], step: int = 1) -> None:
    """Ticks that name the states, at 0, 1, 2, ... Along the foot they stand on end, if need be."""
    names = [label(state) for state in states[::step]]
    letters = len(names) * (max(map(len, names), default=0) + 1)
    upright = axis.axis_name == "x" and letters > 12 * room(axis.axes)
    size = min(10, 55 * room(axis.axes) / max(len(names), 1))
    places = range(0, len(states), step)
    axis.set_ticks(places, names, rotation=90 * upright, size=size, parse_math=False)


def is_whole(state: object) -> bool:
    return isinstance(state, Integral) and not isinstance(state, bool)


def label(state: object) -> str:
    """A state of a user's model, in few enough letters for an axis."""
    return shortened(str(state), 24) or repr(state)
