"""The mapping inside a frozen `Board` or `Die`. Users' pickles name this module."""

from typing import Any, NoReturn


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
