"""One roll as users see it: checked, and told in full. `step.py` has the rules."""

from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise

from snl.engine.arguments import whole
from snl.engine.board import Board
from snl.engine.layouts import as_board
from snl.engine.rules import Rules, rules_for
from snl.engine.step import State, step
from snl.words import listed


@dataclass(frozen=True)
class Move:
    """One roll, and all that came of it."""

    start: int  # the square before the roll
    face: int
    landed: int  # the square reached before any jump
    jumps: tuple[tuple[int, int], ...]  # the (start, end) of each jump taken
    end: int  # the square where the token rests
    event: str  # "walk", "bounce", "too big", "not entered", "forfeit", "undo" or "restart"
    again: bool  # whether the same player rolls next
    won: bool
    player: int = 0
    special: str = ""  # "miss_turn" or "roll_again", if one acted


def played(board: Board, rules: Rules, state: State, face: int, player: int) -> tuple[Move, State]:
    made = step(board, rules, state, face)
    end = made.state.square
    landed = made.path[0] if made.path else end
    story = landed, tuple(pairwise(made.path)), end, made.event, made.again, end == board.size
    return Move(state.square, face, *story, player, made.special), made.state


class Referee:
    """Plays the rolls of a `Game`. People roll in long loops, so it remembers the recent ones."""

    def __init__(self, board: Board, rules: Rules) -> None:
        self.board, self.rules = board, rules

    @lru_cache(maxsize=2**14)  # noqa: B019 (it is meant to outlive a game)
    def play(self, state: State, face: int, player: int) -> tuple[Move, State]:
        square = whole(state.square, "square", 0, self.board.size - 1)
        return played(self.board, self.rules, state._replace(square=square), face, player)


referee_for = lru_cache(maxsize=16)(Referee)


def move(
    board: Board | str,
    rules: Rules | None,
    square: int,
    face: int,
    *,
    streak: int = 0,
    began: int | None = None,
) -> Move:
    """What rolling `face` does to a token on `square`.

    Only `third_in_a_row` looks further back: at `streak`, the repeating faces already rolled in a
    row in this turn, and at `began`, the square on which the turn began.

    >>> move("classic", Rules(), 0, 4).end
    14
    >>> move("classic", Rules(finish="exact"), 97, 5).event
    'too big'
    """
    board = as_board(board)
    rules = rules_for(board, rules)
    state = State(
        whole(square, "square", 0, board.size - 1),
        whole(streak, "streak", 0, 2 if rules.third_in_a_row else None),
        None if began is None else whole(began, "began", 0, board.size - 1),
    )
    return played(board, rules, state, checked_face(rules, face), player=0)[0]


def checked_face(rules: Rules, face: int) -> int:
    """`face` as an int, if the die can show it."""
    face = whole(face, "face", 0)
    if face not in rules.die.weights:
        raise ValueError(f"This die has no {face}. It shows {listed(rules.die.faces, 'or')}.")
    return face
