"""What each jump is worth: the board is solved again without it."""

import math
from dataclasses import replace

import pandas as pd

from snl.engine.board import Board, kind
from snl.engine.rules import Rules
from snl.limits import MAX_RESOLVED_MOVES
from snl.progress import progress
from snl.solving.chain import table_size
from snl.solving.solution import solve

COLUMNS = {
    "end": int,
    "kind": str,
    "uses": float,
    "without": float,
    "effect": float,
    "verdict": str,
}


def jump_effects(board: Board | str, rules: Rules | None = None) -> pd.DataFrame:
    """One row for each jump, by its start.

    uses     how often a token is expected to take it
    without  the mean turns if it alone is removed
    effect   the turns it adds to the mean; below 0 if it saves turns
    verdict  "helps", "hurts" or "no effect". If the mean is infinite either way, the effect is
             nan and the verdict goes by the chance of finishing.

    >>> jump_effects("classic", Rules(finish="exact")).loc[56, ["kind", "verdict"]].tolist()
    ['snake', 'helps']
    """
    solution = solve(board, rules)
    board, mean, uses = solution.board, solution.turns.mean(), solution.jump_uses()
    if len(board.jumps) * table_size(board, solution.rules) > MAX_RESOLVED_MOVES:
        raise ValueError(
            f"Solving this board again for each of its {len(board.jumps):,} jumps is out of reach. "
            "Use jump_uses(), or solve a copy without the one jump that you want to weigh."
        )
    rows = []
    for start, end in progress(board.jumps.items(), "Removing each jump", len(board.jumps)):
        others = {other: to for other, to in board.jumps.items() if other != start}
        changed = solve(replace(board, jumps=others), rules)
        without = changed.turns.mean()
        effect = harm = _difference(mean, without)
        if math.isinf(mean) and math.isinf(without):
            effect = math.nan
            harm = _difference(changed.finish_probability, solution.finish_probability)
        verdict = "hurts" if harm > 0 else "helps" if harm < 0 else "no effect"
        rows.append((end, kind(start, end), uses[start], without, effect, verdict))
    return pd.DataFrame(rows, uses.index, list(COLUMNS)).astype(COLUMNS)


def _difference(first: float, second: float) -> float:
    return 0.0 if math.isclose(first, second, rel_tol=1e-12) else first - second
