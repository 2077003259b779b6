"""What one roll does. `step` is the only code that knows the rules."""

from collections import defaultdict
from dataclasses import dataclass, field
from functools import cache, lru_cache
from itertools import pairwise
from typing import NamedTuple

from snl.engine.board import Board
from snl.engine.layouts import as_board
from snl.engine.rules import Rules, rules_for
from snl.engine.values import listed, whole

Jumps = tuple[tuple[int, int], ...]


class State(NamedTuple):
    """All that a token's next roll depends on."""

    square: int
    streak: int = 0  # repeating faces in a row, in this turn
    began: int | None = None  # the square on which this turn began; None between turns
    waits: int = 0  # turns that it must miss before it rolls


between_turns = cache(State)  # Looking a state up is far quicker than making it.


@dataclass(slots=True)
class Step:
    """Where a roll took a token, and how."""

    state: State
    path: tuple[int, ...]  # where it landed, then the end of each jump; empty if it did not move
    event: str
    again: bool  # whether the turn goes on
    special: str = ""  # "miss_turn" or "roll_again", if such a square acted

    @property
    def landed(self) -> int:
        return self.path[0] if self.path else self.state.square

    @property
    def jumps(self) -> Jumps:
        return tuple(pairwise(self.path))


def step(board: Board, rules: Rules, state: State, face: int) -> Step:
    """The rules of the game. Nothing is checked here, as the solver calls it for every move."""
    square, repeats = state.square, face in rules.again_on
    began = square if state.began is None else state.began

    # 1. A token that has to wait spends a turn on it, whatever the face.
    if state.waits:
        return Step(state._replace(waits=state.waits - 1), (), "missed turn", False)

    # 2. A third repeating face ends the turn, with its penalty.
    if repeats and state.streak == 2 and rules.third_in_a_row:
        end = {"forfeit": square, "undo": began, "restart": rules.start}[rules.third_in_a_row]
        return Step(between_turns(end), (), rules.third_in_a_row, False)

    # 3. Count out the face. A token may have to wait to enter, and past the end the finish decides.
    landed, event = square + face, "walk"
    if square == 0 and rules.enter_on and face not in rules.enter_on:
        face, event = 0, "not entered"
    elif landed > board.size:
        if rules.finish == "exact":
            face, event = 0, "too big"
        elif rules.finish == "bounce":
            landed, event = max(2 * board.size - landed, 0), "bounce"
        else:
            landed = board.size

    # 4. A token that moved takes the jump it lands on. (A blank face, 0, moves nothing.)
    path = path_from(board, rules, landed) if face else ()
    end = path[-1] if path else square

    # 5. A special square acts on a token that moved there, whatever the face.
    special = board._special.get(end, "") if path else ""
    if special == "miss_turn":
        return Step(State(end, waits=1), path, event, False, special)

    # 6. Otherwise the turn may go on, unless the token has won.
    if (repeats or special == "roll_again") and end != board.size:
        streak = state.streak + 1 if repeats else 0
        return Step(State(end, streak, began), path, event, True, special)
    return Step(between_turns(end), path, event, False)


@lru_cache(maxsize=16)
def refuse_endless_turns(board: Board, rules: Rules) -> None:
    """Refuse a game with squares from which every roll earns another, for ever."""
    ways_in: dict[int, list[int]] = defaultdict(list)
    can_end = [board.size]
    faces = sorted(rules.die.faces, key=lambda face: face in rules.again_on)
    for square in range(board.size):
        for face in faces:
            made = step(board, rules, between_turns(square), face)
            if not made.again:
                can_end.append(square)
                break
            ways_in[made.state.square].append(square)
    for square in can_end:  # The list grows.
        can_end += ways_in.pop(square, [])
    if endless := set(range(board.size)) - set(can_end):
        raise ValueError(
            f"A turn could never end: from square {max(endless)}, every roll earns another for "
            "ever. Remove a “roll again” square there, or change the die."
        )


def path_from(board: Board, rules: Rules, landed: int) -> tuple[int, ...]:
    """The square that a token landed on, then the end of each jump that it takes from there."""
    if landed not in board.jumps:
        return (landed,)
    path = [landed, board.jumps[landed]]
    while rules.chain_jumps and path[-1] in board.jumps:
        path.append(board.jumps[path[-1]])
    return tuple(path)


@dataclass(frozen=True)
class Move:
    """One roll, and all that came of it."""

    start: int  # the square before the roll
    face: int
    landed: int  # the square reached before any jump
    jumps: Jumps  # the (start, end) of each jump taken
    end: int  # the square where the token rests
    event: str  # "walk", "bounce", "too big", "not entered", "forfeit", "undo" or "restart"
    again: bool  # whether the same player rolls next
    won: bool
    player: int = 0
    special: str = field(default="", repr=False)  # "miss_turn" or "roll_again", if one acted


class Referee:
    """Turns steps into moves. People roll in long loops, so it remembers the recent ones."""

    def __init__(self, board: Board, rules: Rules) -> None:
        self.board, self.rules = board, rules

    @lru_cache(maxsize=2**14)  # noqa: B019 (it is meant to outlive a game)
    def play(self, state: State, face: int, player: int) -> tuple[Move, State]:
        start = whole(state.square, "square", 0, self.board.size - 1)
        made = step(self.board, self.rules, state._replace(square=start), face)
        end = made.state.square
        story = made.landed, made.jumps, end, made.event, made.again, end == self.board.size
        return Move(start, face, *story, player, made.special), made.state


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
    return Referee(board, rules).play(state, checked_face(rules, face), 0)[0]


def checked_face(rules: Rules, face: int) -> int:
    """`face` as an int, if the die can show it."""
    face = whole(face, "face", 0)
    if face not in rules.die.weights:
        raise ValueError(f"This die has no {face}. It shows {listed(rules.die.faces, 'or')}.")
    return face
