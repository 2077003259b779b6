"""The public names. Each loads on first use, so `import snl` waits for no library."""

from . import plot as plot
from .designing import design as design
from .designing import design_many as design_many
from .diagnosing.diagnosis import diagnose as diagnose
from .engine.board import Board as Board
from .engine.die import Die as Die
from .engine.game import Game as Game
from .engine.layouts import BOARDS as BOARDS
from .engine.moves import Move as Move
from .engine.moves import move as move
from .engine.rules import Rules as Rules
from .files.board_file import parse_board as parse_board
from .files.board_file import read_board as read_board
from .files.board_file import read_rules as read_rules
from .files.games import read_lengths as read_lengths
from .files.guessing import guess_boards as guess_boards
from .modelling.model import Model as Model
from .pictures.drawing import draw as draw
from .simulating.simulation import simulate as simulate
from .simulating.simulation import tally as tally
from .solving.races import race as race
from .solving.solution import Solution as Solution
from .solving.solution import jump_effects as jump_effects
from .solving.solution import solve as solve
from .statistics.comparison import compare as compare
from .statistics.distribution import Distribution as Distribution
from .statistics.sample import Sample as Sample
from .widgets.editor.explorer import explore as explore
from .widgets.game.playable import play as play

__version__: str
