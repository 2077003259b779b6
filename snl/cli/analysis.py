"""What `snl analyze` says: in words, in a table, as JSON, or as a chart."""

import glob
import json
import math
from argparse import Namespace
from collections.abc import Callable
from io import BytesIO
from pathlib import Path
from textwrap import indent
from typing import Any

from tabulate import tabulate

from snl.cli.boards import chosen_board
from snl.cli.output import cause, save, say
from snl.engine.board import SPECIALS, specials
from snl.engine.rules import changed
from snl.files.notation import written
from snl.files.writing import expanded
from snl.pictures.drawing import ending
from snl.progress import progress
from snl.solving.solution import solve, trap_warning
from snl.words import answer, figure, percent

JSON_VERSION = 1
QUANTILES = (0.025, 0.25, 0.5, 0.75, 0.9, 0.975)
as_json = json.JSONEncoder(indent=2, allow_nan=False).encode


def analyze(options: Namespace) -> int:
    names = [name for pattern in options.boards for name in _matches(pattern)]
    if len(names) == 1:
        analysis = Analysis(names[0], options)
        if options.plot:
            analysis.save_plot(options.plot)
        print(as_json(analysis.figures()) if options.json else analysis.summary())
        return 0
    if options.plot:
        raise ValueError(f"--plot is for one board, not {len(names)}.")
    found = []
    for name in progress(names, "Solving", len(names)):
        try:
            analysis = Analysis(name, options)
            found.append(analysis.figures() if options.json else analysis.row())
        except (ValueError, OSError) as error:  # One student's bad file must not cost the table.
            say(cause(error) if name in cause(error) else f"{name}: {error}")
    if found or options.json:
        print(as_json(found) if options.json else _table(found))
    return int(len(found) < len(names))


class Analysis:
    """The answers for one board, named as on the command line."""

    def __init__(self, name: str, options: Namespace) -> None:
        self.board, self.origin = chosen_board(name, options)
        self.name, self.rules, self.solution = name, self.board.rules, solve(self.board)
        self.race = self.solution.race(options.players) if options.players != 1 else None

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
            "rules": vars(rules) | {"die": rules.die.weights},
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


def _matches(name: str) -> list[str]:
    """The files that a pattern stands for, since not every shell expands one. Or just `name`."""
    path = expanded(name)
    return [name] if path.exists() else sorted(glob.glob(str(path))) or [name]  # noqa: PTH207


def _table(rows: list[dict[str, str]]) -> str:
    """Boards side by side: words on the left of their columns, and numbers on the right."""
    sides = ["left" if heading in ("Board", "Rules") else "right" for heading in rows[0]]
    return str(tabulate(rows, "keys", "plain", disable_numparse=True, colalign=sides))


def _section(title: str, rows: dict[str, str]) -> str:
    return f"{title}\n{indent(tabulate(rows.items(), (), 'plain', disable_numparse=True), '  ')}"


def _finite(question: Callable[..., float], *arguments: float) -> float | None:
    try:
        value = question(*arguments)
    except ValueError:
        return None
    return value if math.isfinite(value) else None
