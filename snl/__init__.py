"""Snakes and Ladders as a probability laboratory.

>>> import snl
>>> round(snl.solve("classic", snl.Rules(finish="exact")).turns.mean(), 6)
39.225122
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from snl.engine.board import Board
from snl.engine.die import Die
from snl.engine.game import Game
from snl.engine.layouts import BOARDS
from snl.engine.moves import Move, move
from snl.engine.rules import Rules

if TYPE_CHECKING:
    from snl import plot
    from snl.designing.designer import design, design_many
    from snl.diagnosing.diagnosis import diagnose
    from snl.files.guessing import guess_boards
    from snl.files.reader import parse_board, read_board, read_rules
    from snl.modelling.model import Model
    from snl.pictures.drawing import draw
    from snl.simulating.simulation import simulate
    from snl.simulating.tallying import tally
    from snl.solving.effects import jump_effects
    from snl.solving.races import race
    from snl.solving.solution import Solution, solve
    from snl.statistics.comparison import compare
    from snl.statistics.distribution import Distribution
    from snl.statistics.importing import read_lengths
    from snl.statistics.sample import Sample
    from snl.widgets.editor.explorer import explore
    from snl.widgets.game.playable import play

__version__ = "1.1.0"

__all__ = [
    "BOARDS",
    "Board",
    "Die",
    "Distribution",
    "Game",
    "Model",
    "Move",
    "Rules",
    "Sample",
    "Solution",
    "compare",
    "design",
    "design_many",
    "diagnose",
    "draw",
    "explore",
    "guess_boards",
    "jump_effects",
    "move",
    "parse_board",
    "play",
    "plot",
    "race",
    "read_board",
    "read_lengths",
    "read_rules",
    "simulate",
    "solve",
    "tally",
]

# These load on first use, so that `import snl` does not wait for SciPy, pandas or Matplotlib.
_HOMES = {
    "Distribution": "statistics.distribution",
    "Model": "modelling.model",
    "Sample": "statistics.sample",
    "Solution": "solving.solution",
    "compare": "statistics.comparison",
    "design": "designing.designer",
    "design_many": "designing.designer",
    "diagnose": "diagnosing.diagnosis",
    "draw": "pictures.drawing",
    "explore": "widgets.editor.explorer",
    "guess_boards": "files.guessing",
    "jump_effects": "solving.effects",
    "parse_board": "files.reader",
    "play": "widgets.game.playable",
    "race": "solving.races",
    "read_board": "files.reader",
    "read_lengths": "statistics.importing",
    "read_rules": "files.reader",
    "simulate": "simulating.simulation",
    "solve": "solving.solution",
    "tally": "simulating.tallying",
}


def __getattr__(name: str) -> Any:
    if name == "plot":
        return import_module("snl.plot")
    if name in _HOMES:
        return getattr(import_module(f"snl.{_HOMES[name]}"), name)
    raise AttributeError(f"module 'snl' has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
