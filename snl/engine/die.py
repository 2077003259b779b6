"""A die, a spinner or a sum of dice: faces with exact weights."""

import math
from bisect import bisect_right
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from itertools import accumulate
from numbers import Number

from snl.engine.arguments import whole
from snl.engine.values import FrozenDict
from snl.limits import MAX_FACES
from snl.words import listed

MOST_DICE = 20  # in a sum that is written or told as one, such as 2d6


@dataclass(frozen=True, init=False, repr=False)
class Die:
    """Faces with weights in any scale. They are kept as the smallest whole numbers.

    >>> Die({1: 0.25, 2: 0.75})
    Die({1: 1, 2: 3})
    """

    weights: Mapping[int, int]

    def __init__(self, weights: Mapping[int, float | Fraction]) -> None:
        if not hasattr(weights, "items"):
            raise TypeError(f"A die takes {{face: weight}}, not {weights!r}. Try Die.fair(6).")
        whole(len(weights), "the number of faces", 1, MAX_FACES)
        exact = {whole(face, "a face", 0): _exact(face, weight) for face, weight in weights.items()}
        if not any(face and weight for face, weight in exact.items()):
            raise ValueError("This die never moves a token. Give some face above 0 a weight.")
        unit = Fraction(
            math.gcd(*(weight.numerator for weight in exact.values())),
            math.lcm(*(weight.denominator for weight in exact.values())),
        )
        smallest = FrozenDict((face, exact[face] // unit) for face in sorted(exact) if exact[face])
        vars(self).update(weights=smallest)

    @classmethod
    def fair(cls, sides: int = 6) -> "Die":
        """Faces 1 to `sides`, all equally likely."""
        return cls(dict.fromkeys(range(1, whole(sides, "sides", 1, MAX_FACES) + 1), 1))

    @classmethod
    def sum_of(cls, *dice: "Die") -> "Die":
        """The total of several dice thrown together.

        >>> Die.sum_of(Die.fair(2), Die.fair(2))
        Die({2: 1, 3: 2, 4: 1})
        """
        if not dice or not all(isinstance(die, Die) for die in dice):
            raise TypeError(f"sum_of takes dice, as in sum_of(Die.fair(), Die.fair()), not {dice}.")
        total = dice[0]
        for die in dice[1:]:
            ways: Counter[int] = Counter()
            for so_far, weight in total.weights.items():
                for face, more in die.weights.items():
                    ways[so_far + face] += weight * more
            total = cls(ways)
        return total

    @cached_property
    def faces(self) -> tuple[int, ...]:
        """The faces that can come up, lowest first."""
        return tuple(self.weights)

    @cached_property
    def _cuts(self) -> list[float]:
        total = sum(self.weights.values())
        return [running / total for running in accumulate(self.weights.values())]

    def face(self, u: float) -> int:
        """The face for `u` in [0, 1). Each face owns a stretch as long as its chance."""
        if not 0 <= u < 1:
            raise ValueError(f"u must be at least 0 and less than 1, not {u}.")
        return self.faces[bisect_right(self._cuts, u)]

    def describe(self) -> str:
        """The die in words."""
        match fair_dice(self):
            case 1, sides:
                return f"a fair {sides}-sided die"
            case count, sides if sides > 1:
                return f"the total of {count} fair {sides}-sided dice"
        odds = ":".join(map(str, self.weights.values()))
        return f"a die that shows {listed(self.faces, 'or')} in the ratio {odds}"

    def __repr__(self) -> str:
        sides = len(self.faces)
        return f"Die.fair({sides})" if self == Die.fair(sides) else f"Die({self.weights})"


def fair_dice(die: Die) -> tuple[int, int] | None:
    """The number and the sides of the fair dice whose total this is, if it is one."""
    count = die.faces[0]  # A sum of fair dice is least when each shows 1.
    sides = die.faces[-1] // max(count, 1)
    could_be = 0 < count <= MOST_DICE and len(die.faces) == count * (sides - 1) + 1
    return (count, sides) if could_be and die == Die.sum_of(*[Die.fair(sides)] * count) else None


def _exact(face: int, weight: object) -> Fraction:
    if isinstance(weight, bool) or not isinstance(weight, Number):
        raise TypeError(f"the weight of face {face} must be a number, not {weight!r}.")
    if not 0 <= weight < math.inf:  # type: ignore[operator]
        raise ValueError(f"the weight of face {face} must be 0 or more, and finite, not {weight}.")
    return Fraction(str(weight))  # Through text, so that 0.1 is one tenth.
