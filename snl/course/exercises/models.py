"""The exercises of lessons 8 and 9, on rules of your own and on choices."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from functools import partial
from numbers import Integral, Real
from typing import Any

from snl import BOARDS, Board, Die, Model, Rules, solve
from snl.course.calling import refuse_luck, run, strategy
from snl.course.exercises.chains import CLASSIC
from snl.course.judging import Wrong, described, exercise, near, one_number
from snl.words import figure

LADDERS, SNAKES = {3: 16, 5: 7, 15: 25, 18: 20, 21: 32}, {12: 2, 14: 11, 17: 4, 31: 19, 35: 22}
JUMPS, LAST, FACES = LADDERS | SNAKES, 36, range(1, 7)
Faces = tuple[int, ...]
DICE: dict[str, Faces] = {"small": (1, 2, 3), "big": tuple(FACES)}
EFRON: list[Faces] = [(3,), (4, 4, 0), (5, 1), (6, 2, 2)]


def _moved(square: int, face: int, jumps: Mapping[int, int] = JUMPS) -> int:
    return jumps.get(square + face, min(square + face, LAST))


def _mean(remembered: object, roll: Callable[[int, Any, int], tuple[int, object]]) -> float:
    """Lesson 8's mean, where roll(square, what is remembered, face) gives the next of both."""
    return Model(
        (1, remembered),
        lambda state: [(1 / 6, roll(state[0], state[1], face)) for face in FACES],
        lambda state: state[0] == LAST,
    ).turns.mean()


def _chances(turn: Any, square: int) -> dict[int, float]:
    """Where a student's `turn` takes a token, as {square: chance}."""
    outcomes, chances = run(turn, square), defaultdict[int, float](float)
    if isinstance(outcomes, list) and not outcomes:
        raise Wrong(f"From square {square} your function gives nothing. Does it reach a `yield`?")
    for outcome in outcomes if isinstance(outcomes, list | tuple) else [outcomes]:
        match outcome:
            case (Real() as chance, Integral() as end) if 0 <= float(chance) <= 1:
                chances[min(int(end), LAST)] += float(chance)
            case _:
                raise Wrong(f"Each outcome is a pair (chance, square), not {described(outcome)}.")
    if abs((total := sum(chances.values())) - 1) > 1e-9:
        raise Wrong(
            f"From square {square} your chances add up to {total:.4g}, not 1. A face has a chance "
            "of 1 / 6, which its outcomes share. Write fractions, and do not round them."
        )
    return chances


def _require_sleepy(given: Mapping[int, dict[int, float]]) -> None:
    def first_fault(asleep: float, awake: Mapping[int, int] = LADDERS) -> str:
        for square, chances in given.items():
            right = defaultdict[int, float](float)
            for face in FACES:
                right[_moved(square, face)] += (1 - asleep) / 6
                right[_moved(square, face, awake)] += asleep / 6
            for end, chance in right.items():
                if abs(chances[end] - chance) > 1e-9:
                    return (
                        f"From square {square}, the chance of ending on {end} is {chance:.4f}. "
                        f"Your function says {chances[end]:.4f}."
                    )
        return ""

    if not (fault := first_fault(1 / 3)):
        return
    for asleep, awake, hint in [
        (0, LADDERS, "Your snakes always bite. Landing on a head has two outcomes."),
        (2 / 3, LADDERS, "Your snakes sleep two times in three, not one."),
        (1 / 2, LADDERS, "Your snakes sleep half of the time, not one time in three."),
        (1 / 3, {}, "Your ladders sleep too. They should always work."),
    ]:
        if not first_fault(asleep, awake):
            raise Wrong(hint)
    raise Wrong(f"{fault} Take each face in turn: does it land on a snake, a ladder, or neither?")


@exercise("8.1")
def sleepy_snakes(answer: Any) -> str:
    squares = [square for square in range(1, LAST) if square not in LADDERS]
    mend = "A model's turn rolls no dice. It yields everything that could happen, with its chance."
    refuse_luck(answer, zip(squares), mend)
    _require_sleepy({square: _chances(answer, square) for square in squares})
    return "The state is still just the square, since a snake does not remember its last nap."


@exercise("8.2")
def no_face_twice(answer: Any) -> str:
    mean = _mean(0, lambda at, last, face: (at if face == last else _moved(at, face), face))
    wiped = _mean(0, lambda at, last, face: (at, 0) if face == last else (_moved(at, face), face))
    plain = _mean(0, lambda at, _, face: (_moved(at, face), 0))
    slips = [
        (plain, "That is the plain game. Does your state ever change the face that it remembers?"),
        (wiped, "You forget the face after a lost roll. A third 4 in a row is lost too."),
        (plain * 6 / 5, "That loses one roll in six at random. The first roll is never lost."),
    ]
    near(answer, mean, 0.01, slips, "Remember the last face, and start with none, such as 0.")
    return f"It is {mean:.2f} turns. The die has no memory, so the state keeps one for it."


@exercise("8.3")
def full_snakes(answer: Any) -> str:
    def mean_if(full: Callable[[int], set[int]]) -> float:
        """full(square) gives the jumps that go out of use when a token lands there."""

        def roll(square: int, spent: frozenset[int], face: int) -> tuple[int, object]:
            landed = square + face
            return landed if landed in spent else _moved(square, face), spent | full(landed)

        return _mean(frozenset(), roll)

    mean = mean_if(lambda landed: {landed} & SNAKES.keys())
    mistakes: dict[str, Callable[[int], set[int]]] = {
        "That is the plain game. Put the new set in the next state.": lambda _: set(),
        "One bite fills all of your snakes.": lambda at: set(SNAKES) if at in SNAKES else set(),
        "Your ladders work only once, too.": lambda at: {at} & JUMPS.keys(),
    }
    slips = ((mean_if(full), hint) for hint, full in mistakes.items())  # solved only if need be
    near(answer, mean, 0.01, slips, "The state is the square, and the set of full snakes' heads.")
    return f"It is {mean:.2f} turns. Each snake to remember can double the number of states."


@exercise("8.4")
def no_capture(answer: Any) -> str:
    def turn(state: Any) -> Iterator[tuple[float, object]]:
        mover, other = state
        for end in (_moved(mover, face) for face in FACES):
            yield 1 / 6, "won" if end == LAST else "captured" if end == other else (other, end)

    chance = float(Model((1, 1), turn, lambda state: isinstance(state, str)).endings()["won"])
    slips = [(1 - chance, "That is the chance that there is a capture.")]
    near(answer, chance, 0.001, slips, "Let the first capture end the game, and read endings().")
    return f"It is {chance:.4f}. To find the chance of an event, make it one of the endings."


def _with_dice(dice: Callable[[int], list[Faces]], board: Board = CLASSIC, start: int = 0) -> float:
    """The mean under the best choice among dice(square), each a list of faces."""

    def turn(square: int, faces: Faces) -> Iterator[tuple[float, int]]:
        for face in faces:
            landed = square + face
            yield 1 / len(faces), square if landed > board.size else board.jumps.get(landed, landed)

    return Model(start, turn, lambda square: square == board.size, choices=dice).turns.mean()


@exercise("9.1")
def a_good_strategy(answer: Any) -> str:
    chosen = strategy(answer, [(at,) for at in range(100) if at not in CLASSIC.jumps], DICE)
    mean = _with_dice(lambda square: [DICE[chosen[(square,)]]])
    if mean < 30:
        return f"It takes {figure(mean, 2)} turns. Read on, to see how near that is to the best."
    if chosen[(27,)] == "big":
        hint = "On 27, which die is likelier to reach the ladder on 28?"
    elif list(chosen.values()).count("small") > 35:
        hint = "The small die is slow. Use it only when there is something to aim at."
    else:
        hint = "Aim at the other ladders too, and at square 100."
    raise Wrong(f"Your strategy takes {figure(mean, 2)} turns. {hint}")


@exercise("9.2")
def best_by_hand(answer: Any) -> str:
    mean_with = partial(_with_dice, board=Board({3: 6}, size=7), start=1)
    step, flip = (1,), (1, 2)
    mean = mean_with(lambda _: [step, flip])
    slips = [
        (mean_with(lambda _: [step]), "That steps from square 1. Is a flip any better there?"),
        (mean_with(lambda _: [flip]), "That always flips. Take the better choice on each square."),
        (mean_with(lambda at: [step if at == 6 else flip]), "On 2, a step is sure of the ladder."),
    ]
    near(answer, mean, 0.005, slips, "Work out E[4], then E[2], then E[1]. Landing on 3 means 6.")
    return f"It is {mean:g} turns: flip on 1, but step on 2. The best choice depends on the square."


@exercise("9.3")
def a_ladder_to_refuse(answer: Any) -> str:
    hillside, foot = BOARDS["hillside"], one_number(answer)
    if foot not in hillside.ladders:
        raise Wrong(f"No ladder on hillside has its foot on square {foot:g}.")
    rules = Rules(finish="exact", die=Die.fair(3))
    refused = replace(hillside, jumps={a: b for a, b in hillside.jumps.items() if a != foot})
    saved = solve(hillside, rules).turns.mean() - solve(refused, rules).turns.mean()
    if saved < 0:
        raise Wrong(f"Refusing that ladder costs {figure(-saved, 2)} turns. Use the small die.")
    return f"Refusing it saves {saved:.2f} turns. With the big die, it is worth taking."


@exercise("9.4")
def efrons_dice(answer: Any) -> str:
    mean = _with_dice(lambda _: EFRON)
    evenly = _with_dice(lambda _: [tuple(set(faces)) for faces in EFRON])
    slips = [(evenly, "Your dice show each of their numbers equally often. Keep the repeats.")]
    near(answer, mean, 0.01, slips, "Offer all four dice on every square, and take every jump.")
    return f"It is {mean:.2f} turns. These dice are slower than an ordinary one, but can be aimed."
