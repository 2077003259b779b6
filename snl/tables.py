"""pandas, which is slow to import, and so is left until the first table is asked for."""

from importlib import import_module
from typing import TYPE_CHECKING

__all__ = ["pd"]

if TYPE_CHECKING:
    import pandas as pd
else:

    class _Pandas:
        def __getattr__(self, name: str) -> object:
            return getattr(import_module("pandas"), name)

    pd = _Pandas()
