"""The house rules, as one frozen value. `step.py` says what they do."""

from __future__ import annotations

from collections import defaultdict
from dataclasses import dataclass, fields
from functools import lru_cache
from typing import TYPE_CHECKING

from snl.engine.arguments import expect, one_of, several, whole
from snl.engine.die import Die
from snl.engine.step import between_turns, step
from snl.words import listed

if TYPE_CHECKING:
    from snl.engine.board import Board

FINISHES = {
    "overshoot": "Any roll that reaches or passes the last square wins.",
    "exact": "The last square needs an exact roll: a roll too big leaves the token where it is.",
    "bounce": "The last square needs an exact roll: a roll too big bounces back from it.",
}
THIRDS = {
    "forfeit": "the token stays where it is",
    "undo": "the token goes back to where the turn began",
    "restart": "the token goes back to the start",
}


@dataclass(frozen=True, kw_only=True, repr=False)
class Rules:
    """How the game is played.

    finish          what a roll past the last square does: "overshoot", "exact" or "bounce"
    die             what is thrown
    start           where tokens begin; 0 is off the board
    enter_on        if given, the only faces that bring a token onto the board
    again_on        faces that earn another roll
    third_in_a_row  what a turn's third such face costs: "forfeit", "undo" or "restart"
    chain_jumps     whether a jump that ends on another's start takes that one too

    >>> Rules(finish="exact", again_on=[6])
    Rules(finish='exact', again_on=(6,))
    """

    finish: str = "overshoot"
    die: Die = Die.fair(6)  # noqa: RUF009 (a Die is frozen)
    start: int = 0
    enter_on: tuple[int, ...] = ()
    again_on: tuple[int, ...] = ()
    third_in_a_row: str | None = None
    chain_jumps: bool = False

    def __post_init__(self) -> None:
        one_of(self.finish, "finish", [*FINISHES])
        one_of(self.third_in_a_row, "third_in_a_row", [*THIRDS, None])
        expect(self.die, "die", Die, mend="Give one such as Die.fair(6)")
        expect(self.chain_jumps, "chain_jumps", bool, mend="Give True or False")
        vars(self).update(
            start=whole(self.start, "start", 0),
            enter_on=_faces(self.enter_on, "enter_on", self.die),
            again_on=_faces(self.again_on, "again_on", self.die),
        )
        if self.third_in_a_row and not self.again_on:
            raise ValueError("A third in a row needs a face to roll again on. Add one, such as 6.")
        if self.again_on == self.die.faces and not self.third_in_a_row:
            raise ValueError(
                "Every face rolls again, so the first turn would last the whole game. "
                "Roll again on fewer faces, or give a third in a row a penalty."
            )

    def describe(self) -> str:
        """The rules in words, one sentence a line."""
        where = f"on square {self.start}" if self.start else "off the board"
        lines = [f"Tokens start {where} and move by {self.die.describe()}.", FINISHES[self.finish]]
        if self.enter_on:
            lines.append(
                f"A token enters the board only on a roll of {listed(self.enter_on, 'or')}."
            )
        if self.again_on:
            lines.append(f"A roll of {listed(self.again_on, 'or')} earns another roll.")
        if self.third_in_a_row:
            lines.append(f"The third in a row ends the turn, and {THIRDS[self.third_in_a_row]}.")
        if self.chain_jumps:
            lines.append("A jump that ends on the start of another takes that one too.")
        return "\n".join(lines)

    def __repr__(self) -> str:
        return f"Rules({', '.join(f'{name}={value!r}' for name, value in changed(self).items())})"


def changed(rules: Rules) -> dict[str, object]:
    """The rules that differ from the plain ones, by name."""
    return {f.name: value for f in fields(rules) if (value := getattr(rules, f.name)) != f.default}


def rules_for(board: Board, rules: Rules | None) -> Rules:
    """`rules`, or the board's own for None, once they are known to make sense on `board`."""
    rules = board.rules if rules is None else rules
    if not isinstance(rules, Rules):
        raise TypeError(f"rules must be Rules, such as Rules(finish='exact'), not {rules!r}.")
    if rules.start >= board.size:
        raise ValueError(f"start must be below the last square, {board.size}, not {rules.start}.")
    if rules.chain_jumps:
        _refuse_loops(dict(board.jumps))
    if board.roll_again and not rules.third_in_a_row:  # Three repeating faces would end any turn.
        _refuse_endless_turns(board, rules)
    return rules


def _refuse_loops(untried: dict[int, int]) -> None:
    while untried:
        path = list(untried.popitem())
        while path[-1] in untried:
            path.append(untried.pop(path[-1]))
        if path[-1] in path[:-1]:
            loop = "→".join(map(str, path[path.index(path[-1]) :]))
            raise ValueError(f"The jumps {loop} are a loop. Remove one, or do not chain jumps.")


@lru_cache(maxsize=16)
def _refuse_endless_turns(board: Board, rules: Rules) -> None:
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


def _faces(faces: object, what: str, die: Die) -> tuple[int, ...]:
    faces = several(faces, what, "a tuple of faces, such as (6,)")
    chosen = sorted({whole(face, f"a face in {what}", 0) for face in faces})
    for face in chosen:
        if face not in die.weights:
            use = "enter" if what == "enter_on" else "roll again"
            raise ValueError(f"The die never shows {face}. Choose one of its faces to {use} on.")
    return tuple(chosen)


PLAIN = Rules()
