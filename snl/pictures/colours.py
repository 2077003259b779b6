"""The colours of a board, in colour and for a grey printer, and the arithmetic of contrast."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

INK = "#2b2b2b"
WHITE = "#ffffff"


class JumpColours(NamedTuple):
    """The colours of one snake or ladder."""

    body: str
    pattern: str
    edge: str
    tongue: str = "#d81e3f"


class SpecialColours(NamedTuple):
    """The colours of one kind of special square."""

    badge: str
    sign: str
    square: str


class Palette(NamedTuple):
    """All the colours of a picture. A ramp is a list of colours to be blended."""

    frame: str
    wall: str  # between rows
    seam: str  # between squares
    paper: str  # every other square
    tints: tuple[str, ...]  # the rest: a ramp from the bottom row to the top
    blank: str  # a square with no value in a heat map
    gold: str
    alarm: str
    heat: tuple[str, ...]  # a ramp that only darkens, so it survives colour blindness
    ladder: JumpColours
    snakes: tuple[JumpColours, ...]
    players: tuple[str, ...]
    miss_turn: SpecialColours
    roll_again: SpecialColours


COLOUR = Palette(
    frame="#24485c",
    wall="#24485c",
    seam="#fffdf6",
    paper="#fffaeb",
    tints=("#cfe8ae", "#b9e4d0", "#bfdff5", "#d9d2f5", "#fad2d8"),
    blank="#eef0f2",
    gold="#ffd34e",
    alarm="#d0263b",
    heat=("#fff6c2", "#fdcb72", "#f58d5a", "#d4526e", "#8d2f7d", "#43206b"),
    ladder=JumpColours("#dc9c4c", "#f3c884", "#6b4016"),
    snakes=(
        JumpColours("#3fa94d", "#e3f58a", "#17522a"),
        JumpColours("#e8503f", "#ffe2a8", "#7a1c1a"),
        JumpColours("#3c87e0", "#c4ecff", "#173c7a"),
        JumpColours("#9a5bd2", "#ffd95e", "#48226f"),
        JumpColours("#14aaa4", "#d8fff0", "#0a4f55"),
        JumpColours("#ee66a6", "#fff0f6", "#7d1f50"),
        JumpColours("#f7c72e", "#4a3a26", "#5e4408"),
        JumpColours("#f58427", "#fff3cf", "#7a3608"),
    ),
    players=("#c2361b", "#0b62b0", "#0a7355", "#8a3aa8"),
    miss_turn=SpecialColours("#b3243a", WHITE, "#ff9f94"),
    roll_again=SpecialColours("#0a7355", WHITE, "#7fdca4"),
)

GREY = Palette(
    frame=WHITE,
    wall="#222222",
    seam="#999999",
    paper=WHITE,
    tints=("#ebebeb", "#ebebeb"),
    blank=WHITE,
    gold="#d4d4d4",
    alarm="#000000",
    heat=("#f0f0f0", "#404040"),
    ladder=JumpColours(WHITE, WHITE, "#222222"),
    snakes=(
        JumpColours("#8c8c8c", WHITE, "#222222", "#222222"),
        JumpColours("#c8c8c8", "#444444", "#222222", "#222222"),
        JumpColours("#5e5e5e", "#e0e0e0", "#111111", "#222222"),
    ),
    players=("#000000", "#555555", "#333333", "#707070"),
    miss_turn=SpecialColours("#222222", WHITE, "#c8c8c8"),
    roll_again=SpecialColours(WHITE, "#222222", "#c8c8c8"),
)

# For jumps when colour has another job: showing heat, or picking out a route.
QUIET = JumpColours("#fafafa", "#c4c4c4", "#686868", "#686868")


def blend(ramp: Sequence[str], share: float) -> str:
    """The colour that lies `share` of the way along a ramp.

    >>> blend(["#000000", "#ff0080"], 0.25)
    '#400020'
    """
    place = share * (len(ramp) - 1)
    step = min(int(place), len(ramp) - 2)
    pairs = zip(bytes.fromhex(ramp[step][1:]), bytes.fromhex(ramp[step + 1][1:]), strict=True)
    return "#" + bytes(round(a + (b - a) * (place - step) + 1e-6) for a, b in pairs).hex()


def ink_on(background: str) -> str:
    """A colour for text with the contrast of 4.5 that WCAG asks for. Black or white always has."""
    backing = _luminance(background)
    if backing >= 4.5 * _luminance(INK):
        return INK
    return WHITE if _luminance(WHITE) >= 4.5 * backing else "#000000"


@lru_cache(maxsize=1024)
def _luminance(colour: str) -> float:
    """With the 0.05 that WCAG adds for glare."""
    shares = (channel / 255 for channel in bytes.fromhex(colour[1:]))
    r, g, b = (c / 12.92 if c <= 0.04045 else ((c + 0.055) / 1.055) ** 2.4 for c in shares)
    return float(0.2126 * r + 0.7152 * g + 0.0722 * b + 0.05)
