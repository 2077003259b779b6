"""What `snl analyze` says: in words, as JSON, or as a chart."""

import math
from collections.abc import Callable
from dataclasses import fields
from pathlib import Path
from typing import Any

from snl.display import answer
from snl.engine.values import one_of
from snl.pictures.drawing import ENDINGS
from snl.solving.races import Race
from snl.solving.solution import Solution, trap_warning
from snl.statistics.distribution import Distribution

JSON_VERSION = 1
QUANTILES = (0.025, 0.25, 0.5, 0.75, 0.9, 0.975)


def summary(solution: Solution, race: Race | None) -> str:
    """The board, the rules and the answers, for a person."""
    parts = [solution.board.describe(), solution.rules.describe()]
    if solution.traps:
        parts.append(trap_warning(solution))
    rows = solution.turns._summary()
    if solution.rules.again_on:
        rows["Mean, in rolls"] = answer(solution.rolls.mean)
    parts.append(_table("Turns for one token", rows))
    if race:
        parts.append(_table(f"A race of {len(race.wins)}", race._summary()))
    return "\n\n".join(parts)


def figures(solution: Solution, race: Race | None) -> dict[str, Any]:
    """The same for a program. A figure that is infinite or out of reach is None."""
    board, rules, turns = solution.board, solution.rules, solution.turns
    found = {
        "version": JSON_VERSION,
        "name": board.name,
        "size": board.size,
        "jumps": board.jumps,
        "rules": {f.name: getattr(rules, f.name) for f in fields(rules)}
        | {"die": rules.die.weights},
        "unit": turns.unit,
        "mean": _finite(turns.mean),
        "mean_rolls": _finite(solution.rolls.mean),
        **{name: _finite(getattr(turns, name)) for name in ("std", "min", "mode", "median")},
        "quantiles": {q: _finite(turns.quantile, q) for q in QUANTILES},
        "finish_probability": solution.finish_probability,
        "traps": solution.traps,
    }
    if race:
        found["race"] = {
            "wins": race.wins.tolist(),
            "mean_rounds": _finite(race.rounds.mean),
            "mean_total_turns": _finite(race.total_turns.mean),
        }
    return found


def save_plot(lengths: Distribution, path: Path) -> None:
    """Draw the distribution into a file, with no window."""
    one_of(path.suffix.lower(), f"the ending of {path.name!r}", ENDINGS)
    import matplotlib.pyplot as plt

    from snl.pictures import histogram

    plt.switch_backend("agg")
    histogram.lengths(lengths)
    plt.savefig(path, dpi=200)
    plt.close()


def _table(title: str, rows: dict[str, str]) -> str:
    width = max(map(len, rows))
    return "\n".join([title, *(f"  {label:{width}}  {value}" for label, value in rows.items())])


def _finite(question: Callable[..., float], *arguments: float) -> float | None:
    try:
        value = question(*arguments)
    except ValueError:
        return None
    return value if math.isfinite(value) else None
