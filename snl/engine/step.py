"""What one roll does. Every token is moved here, in a game, a solution or a simulation."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cache
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from snl.engine.board import Board
    from snl.engine.rules import Rules

# The turns that a special square adds for a token that lands there. To roll again is to have the
# next turn's roll as part of this one.
EXTRA_TURNS = {"miss_turn": 1, "roll_again": -1}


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
    special = board.special_at.get(end, "") if path else ""
    if special == "miss_turn":
        return Step(State(end, waits=1), path, event, False, special)

    # 6. Otherwise the turn may go on, unless the token has won.
    if (repeats or special == "roll_again") and end != board.size:
        streak = state.streak + 1 if repeats else 0
        return Step(State(end, streak, began), path, event, True, special)
    return Step(between_turns(end), path, event, False)


def path_from(board: Board, rules: Rules, landed: int) -> tuple[int, ...]:
    """The square that a token landed on, then the end of each jump that it takes from there."""
    if landed not in board.jumps:
        return (landed,)
    path = [landed, board.jumps[landed]]
    while rules.chain_jumps and path[-1] in board.jumps:
        path.append(board.jumps[path[-1]])
    return tuple(path)


def lumped(state: State, rules: Rules) -> State:
    """A state without what these rules never look at, so that equal futures share one state."""
    if rules.third_in_a_row == "undo":
        return state
    return State(state.square, state.streak if rules.third_in_a_row else 0, None, state.waits)
