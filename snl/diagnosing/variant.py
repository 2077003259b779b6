"""The game that a faulty program really plays."""

from dataclasses import dataclass

from snl.engine.board import Board
from snl.engine.rules import Rules, rules_for
from snl.engine.step import State, Step, step
from snl.markov.propagation import Propagator
from snl.solving.chain import BoardChain
from snl.solving.game_length import GameLength


@dataclass(frozen=True)
class Variant:
    """A game, and a way of counting its length."""

    board: Board
    rules: Rules
    unit: str
    tolled: frozenset[int] = frozenset()  # the starts of jumps that cost a turn
    miscount: int = 0  # added to every length

    def length(self) -> GameLength:
        """The exact length, before the miscount."""
        rules = rules_for(self.board, self.rules)
        chain = BoardChain(self.board, rules, step=self._step if self.tolled else step)
        counts = chain.counts(self.unit)
        if self.tolled:  # A program that charges for a jump does so whatever it counts.
            counts = counts | chain.waiting[chain.sources]
        return GameLength.of(
            Propagator(chain, counts, self.unit), rules.start, self.board.name, self, rules
        )

    def _step(self, board: Board, rules: Rules, state: State, face: int) -> Step:
        made = step(board, rules, state, face)
        if tolls := sum(start in self.tolled for start, _ in made.jumps):
            made.state = made.state._replace(waits=made.state.waits + tolls)
        return made
