"""Results that were pickled with release 1.0.0 name modules of this package. This opens them."""

import sys
from importlib import import_module
from typing import Any

MOVED = {
    "comparison": "snl.statistics.comparison",
    "diagnosis": "snl.diagnosing.report",
    "exact": "snl.solving.equations",
    "race": "snl.solving.races",
    "sample": "snl.statistics.sample",
    "simulation": "snl.simulating.simulation",
    "solution": "snl.solving.solution",
} | dict.fromkeys(["chain", "distribution", "walk"], __name__)
sys.modules.update({f"{__name__}.{old}": import_module(new) for old, new in MOVED.items()})

# A distribution was stored as a TokenLength, of Steps, of a Chain. That is enough to solve again.
Chain = import_module(MOVED["solution"]).Solution


def Steps(solution: Any, unit: str) -> Any:
    return solution


def TokenLength(board: Any, rules: Any, unit: str, square: int, solution: Any, sharers: int) -> Any:
    return solution.rolls if unit == "rolls" else solution.race(squares=[square]).rounds
