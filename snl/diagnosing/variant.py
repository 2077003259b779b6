"""The game that a faulty program really plays."""

from dataclasses import dataclass

import numpy as np

from snl.engine.board import Board
from snl.engine.rules import Rules, rules_for
from snl.solving.chain import Chain
from snl.solving.game_length import TokenLength
from snl.solving.propagation import Steps


@dataclass(frozen=True)
class Variant:
    """A game, and a way of counting its length."""

    board: Board
    rules: Rules
    unit: str
    tolled: frozenset[int] = frozenset()  # the starts of jumps that cost a turn
    miscount: int = 0  # added to every length

    def length(self) -> TokenLength:
        """The exact length, before the miscount."""
        rules = rules_for(self.board, self.rules)
        tolled = self.tolled
        chain = _TolledChain(self.board, rules, tolled) if tolled else Chain(self.board, rules)
        return TokenLength(self.board, rules, self.unit, rules.start, Steps(chain, self.unit))


class _TolledChain(Chain):
    """A chain in which some jumps lead through one more state, where the token waits a turn."""

    def __init__(self, board: Board, rules: Rules, tolled: frozenset[int]) -> None:
        super().__init__(board, rules)
        waiting: dict[int, int] = {}  # a state, and the one in which a token waits to enter it
        for cell, jumps in self.jumps_taken.items():
            for start, _ in jumps:
                if start in tolled:
                    target = int(self.next.flat[cell])
                    self.next.flat[cell] = waiting.setdefault(target, len(self) + len(waiting))
        onward = np.repeat(np.array([*waiting], np.int64)[:, None], len(self.chances), axis=1)
        self.next = np.vstack([self.next, onward])
        self.ends_turn = np.vstack([self.ends_turn, np.ones(onward.shape, bool)])
        for target in waiting:
            self.states.append(self.states[target])
