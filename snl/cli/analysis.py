"""What `snl analyze` says: in words, in a table, as JSON, or as a chart."""

import math
from collections.abc import Callable, Sequence
from dataclasses import fields
from io import BytesIO
from pathlib import Path
from typing import Any
from unicodedata import combining, east_asian_width

from snl.cli.output import save
from snl.engine.board import SPECIALS, Board, specials
from snl.engine.rules import changed
from snl.files.notation import written
from snl.pictures.drawing import ending
from snl.solving.solution import solve, trap_warning
from snl.words import answer, figure, percent

JSON_VERSION = 1
QUANTILES = (0.025, 0.25, 0.5, 0.75, 0.9, 0.975)


class Analysis:
    """The answers for one board, named as on the command line."""

    def __init__(self, name: str, board: Board, origin: str, players: int) -> None:
        self.name, self.board, self.rules, self.origin = name, board, board.rules, origin
        self.solution = solve(board)
        self.race = self.solution.race(players) if players != 1 else None

    def summary(self) -> str:
        """The board, the rules and the answers, for a person."""
        solution, race = self.solution, self.race
        parts = [self.board.describe(), f"{self.origin}\n{self.rules.describe()}".strip()]
        if solution.traps:
            parts.append(trap_warning(solution))
        rows = solution.turns.summary()
        if self.rules.again_on or specials(self.board):
            rows["Mean, in rolls"] = answer(solution.rolls.mean)
        parts.append(_section("Turns for one token", rows))
        if race:
            parts.append(_section(f"A race of {len(race.wins)}", race.summary()))
        return "\n\n".join(parts)

    def row(self) -> dict[str, str]:
        """The main answers, by their headings in a table of boards."""
        turns = self.solution.turns
        cells = {"Board": self.name, "Squares": figure(self.board.size)}
        questions = {"Mean": turns.mean, "SD": turns.std, "Shortest": turns.min}
        questions |= {"Mode": turns.mode, "Median": turns.median}
        cells |= {heading: answer(question) for heading, question in questions.items()}
        if self.race:
            cells["First wins"] = percent(self.race.wins.iloc[0], 2)
        rules = " ".join(f"{name}={written(value)}" for name, value in changed(self.rules).items())
        return cells | {"Rules": rules or "plain"}

    def figures(self) -> dict[str, Any]:
        """The answers for a program. A figure that is infinite or out of reach is None."""
        board, rules, solution, turns = self.board, self.rules, self.solution, self.solution.turns
        found = {
            "version": JSON_VERSION,
            "board": self.name,
            "name": board.name,
            "size": board.size,
            "jumps": board.jumps,
            **{kind: getattr(board, kind) for kind in SPECIALS},
            "rules": {f.name: getattr(rules, f.name) for f in fields(rules)}
            | {"die": rules.die.weights},
            "rules_origin": self.origin,
            "unit": turns.unit,
            "mean": _finite(turns.mean),
            "mean_rolls": _finite(solution.rolls.mean),
            **{name: _finite(getattr(turns, name)) for name in ("std", "min", "mode", "median")},
            "quantiles": {q: _finite(turns.quantile, q) for q in QUANTILES},
            "finish_probability": solution.finish_probability,
            "traps": solution.traps,
        }
        if race := self.race:
            found["race"] = {
                "wins": race.wins.tolist(),
                "mean_rounds": _finite(race.rounds.mean),
                "mean_total_turns": _finite(race.total_turns.mean),
            }
        return found

    def save_plot(self, path: Path) -> None:
        """Draw the distribution into a file, with no window."""
        kind, file = ending(path)[1:], BytesIO()
        import matplotlib.pyplot as plt

        from snl.charts import histogram

        plt.switch_backend("agg")
        histogram.lengths(self.race.rounds if self.race else self.solution.turns)
        # With no date and no random ids, the same chart is the same file, and leaves no old copy.
        with plt.rc_context({"svg.hashsalt": "snl"}):
            undated = {"Date" if kind == "svg" else "CreationDate": None}
            plt.savefig(file, format=kind, dpi=200, metadata=undated)
        plt.close()
        save(path, file.getvalue())


def table(rows: Sequence[dict[str, str]]) -> str:
    """Boards side by side: words on the left of their columns, and numbers on the right."""
    columns = []
    for heading in rows[0]:
        cells = [heading, *(row[heading] for row in rows)]
        width = max(map(_width, cells))
        gaps = ((cell, " " * (width - _width(cell))) for cell in cells)
        is_text = heading in ("Board", "Rules")
        columns.append([cell + gap if is_text else gap + cell for cell, gap in gaps])
    return "\n".join("  ".join(line).rstrip() for line in zip(*columns, strict=True))


def _width(text: str) -> int:
    """A terminal gives a Chinese letter two columns, and an accent none."""
    return sum(0 if combining(c) else 2 if east_asian_width(c) in "WF" else 1 for c in text)


def _section(title: str, rows: dict[str, str]) -> str:
    width = max(map(len, rows))
    return "\n".join([title, *(f"  {label:{width}}  {value}" for label, value in rows.items())])


def _finite(question: Callable[..., float], *arguments: float) -> float | None:
    try:
        value = question(*arguments)
    except ValueError:
        return None
    return value if math.isfinite(value) else None
