"""Checks on what users pass in, and small helpers for keeping it and putting it into words."""

from collections.abc import Iterable, Sequence
from numbers import Integral, Real
from typing import TYPE_CHECKING, Any, NoReturn, TypeAlias

if TYPE_CHECKING:
    import numpy as np

Seed: TypeAlias = "int | Sequence[int] | np.random.SeedSequence | np.random.Generator | None"


def whole(value: object, what: str, low: int, high: int | None = None) -> int:
    """`value` as an int, or an error that says what `what` has to be."""
    if type(value) is not int:
        if isinstance(value, bool) or not isinstance(value, Real):
            raise TypeError(f"{what} must be a whole number, not {value!r}.")
        if not isinstance(value, Integral) and not float(value).is_integer():
            raise ValueError(f"{what} must be a whole number, not {value}.")
        value = int(value)  # type: ignore[call-overload]
    assert isinstance(value, int)
    if value < low or (high is not None and value > high):
        span = f"at least {low}" if high is None else f"from {low} to {high:,}"
        raise ValueError(f"{what} must be {span}, not {value}.")
    return value


def one_of(value: object, what: str, choices: Sequence[object]) -> None:
    """Refuse a `value` that is not among `choices`."""
    if value not in choices:
        raise ValueError(f"{what} must be {listed(map(repr, choices), 'or')}, not {value!r}.")


def generator(rng: Seed) -> "np.random.Generator":
    """The NumPy generator for a seed, or the generator itself."""
    import numpy as np  # Only a seeded game needs it.

    try:
        return np.random.default_rng(rng)
    except (TypeError, ValueError) as error:
        mend = "a seed (a whole number, 0 or more) or a NumPy Generator"
        raise type(error)(f"rng must be {mend}, not {rng!r}.") from None


def listed(items: Iterable[object], joint: str = "and") -> str:
    """Items as in a sentence: "1, 2 and 3"."""
    words = [str(item) for item in items]
    return f"{', '.join(words[:-1])} {joint} {words[-1]}" if len(words) > 1 else "".join(words)


def counted(number: int, noun: str) -> str:
    """A number with its noun: "1 snake", "2 snakes"."""
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


class FrozenDict(dict[int, int]):
    """A dict that cannot change. Unlike a mapping proxy, it can be hashed and pickled."""

    def _refuse(self, *args: Any, **kwargs: Any) -> NoReturn:
        raise TypeError("This mapping is read-only. Make a changed copy: mapping | {key: value}.")

    __setitem__ = __delitem__ = __ior__ = _refuse
    clear = pop = popitem = setdefault = update = _refuse

    def __hash__(self) -> int:  # type: ignore[override]
        return hash(frozenset(self.items()))

    def __reduce__(self) -> tuple[Any, ...]:
        return FrozenDict, (dict(self),)
