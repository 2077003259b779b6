"""Checks on what users pass in."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from numbers import Integral, Real
from typing import TYPE_CHECKING, Any, TypeAlias

from snl.words import listed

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


def real(value: object, what: str, wanted: str = "a number") -> float:
    """`value` as a float, if it is a number and not a truth value."""
    if isinstance(value, bool) or not isinstance(value, Real):
        raise TypeError(f"{what} must be {wanted}, not {value!r}.")
    return float(value)


def text(value: object, what: str) -> str:
    """`value`, if it is text."""
    if not isinstance(value, str):
        raise TypeError(f"{what} must be text, not {value!r}.")
    return value


def several(value: object, what: str, wanted: str) -> Iterable[Any]:
    """`value`, if it has items that are not just letters. It is not copied: it may be endless."""
    if isinstance(value, str | bytes) or not isinstance(value, Iterable):
        raise TypeError(f"{what} must be {wanted}, not {value!r}.")
    return value


def expect(value: object, what: str, *kinds: type, mend: str) -> None:
    """Refuse a `value` that is none of these `kinds`, and say in `mend` where to get one."""
    if not isinstance(value, kinds):
        wanted = listed((kind.__name__ for kind in kinds), "or")
        raise TypeError(f"{what} must be of type {wanted}, not {type(value).__name__}. {mend}.")


def one_of(value: object, what: str, choices: Sequence[object]) -> None:
    """Refuse a `value` that is not among `choices`."""
    if value not in choices:
        raise ValueError(f"{what} must be {listed(map(repr, choices), 'or')}, not {value!r}.")


@contextmanager
def prefixed(where: str) -> Iterator[None]:
    """Begin any refusal from within by saying `where` it arose, such as in which file."""
    try:
        yield
    except ValueError as error:
        raise ValueError(f"{where} {error}".strip()) from None


def generator(rng: Seed) -> "np.random.Generator":
    """The NumPy generator for a seed, or the generator itself."""
    import numpy as np  # Only a seeded game needs it.

    try:
        return np.random.default_rng(rng)
    except (TypeError, ValueError) as error:
        mend = "a seed (a whole number, 0 or more) or a NumPy Generator"
        raise type(error)(f"rng must be {mend}, not {rng!r}.") from None
