"""A board and its rules as short text, the same in an address, in a form and on the command line.

>>> read_field("die", "2d2"), read_field("again_on", "1, 6")
(Die({2: 1, 3: 2, 4: 1}), (1, 6))
>>> written(Die({1: 1, 6: 2})), written(Die.fair(8))
('1:1,6:2', '8')
"""

import re
from collections.abc import Callable
from dataclasses import fields, replace
from typing import Any

from snl.engine.arguments import one_of, whole
from snl.engine.die import MOST_DICE, Die, fair_dice
from snl.engine.rules import Rules


def read_field(name: str, text: str) -> Any:
    """The value that `text` stands for in the field of `Board` or `Rules` called `name`."""
    return text if name == "name" else _READERS[name](text.strip())


def amended(rules: Rules, changes: dict[str, Any]) -> Rules:
    """`rules` with some changed. With no face that rolls again, there is no third in a row."""
    if changes.get("again_on") == ():
        changes = {"third_in_a_row": None} | changes
    return replace(rules, **changes)


def written(value: object) -> str:
    """A rule, or some squares, as the text that `read_field` reads."""
    if isinstance(value, Die):
        if dice := fair_dice(value):
            return f"{dice[0]}d{dice[1]}".removeprefix("1d")
        return ",".join(f"{face}:{weight}" for face, weight in value.weights.items())
    if isinstance(value, tuple):
        return ",".join(map(str, value))
    return "" if value is None else str(value).lower()


def items(text: str) -> list[str]:
    """What stands between the commas."""
    return [item.strip() for item in text.split(",")] if text.strip() else []


def read_number(text: str, what: str = "the value") -> int:
    """Plain digits, and nothing else that `int` would take."""
    if not re.fullmatch(r"\s*[0-9]+\s*", text):
        raise ValueError(f"{what} must be a whole number" + f", not “{text}”" * bool(text) + ".")
    return int(text)


def _pair(text: str, joint: str, mend: str) -> tuple[int, int]:
    """Two numbers with `joint` between them."""
    first, found, second = text.partition(joint)
    if not found:
        raise ValueError(f"{mend}, not {text!r}.")
    return read_number(first), read_number(second)


def _jumps(text: str) -> list[tuple[int, int]]:
    return [_pair(jump, "-", "a jump must be like 3-22") for jump in items(text)]


def _numbers(text: str) -> tuple[int, ...]:
    return tuple(map(read_number, items(text)))


def _die(text: str) -> Die:
    if dice := re.fullmatch(r"(?:([0-9]*)[dD])?([0-9]+)", text):
        count = whole(int(dice[1] or 1), "the number of dice", 1, MOST_DICE)
        return Die.sum_of(*[Die.fair(int(dice[2]))] * count)
    mend = "a die must be like 6 (sides), 2d6 (a sum) or 1:1,6:2 (faces and their weights)"
    pairs = [_pair(item, ":", mend) for item in items(text)]
    if len(dict(pairs)) < len(pairs):
        raise ValueError(f"the die {text!r} has a face twice. Give each face one weight.")
    return Die(dict(pairs))


def _truth(text: str) -> bool:
    one_of(text, "chain_jumps", ("true", "false"))
    return text == "true"


_READERS: dict[str, Callable[[str], Any]] = {
    "finish": str,
    **dict.fromkeys(["size", "columns", "start"], read_number),
    **dict.fromkeys(["miss_turn", "roll_again", "enter_on", "again_on"], _numbers),
    "jumps": _jumps,
    "die": _die,
    "third_in_a_row": lambda text: text or None,
    "chain_jumps": _truth,
}
RULE_NAMES = [field.name for field in fields(Rules)]
