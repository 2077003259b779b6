"""The exercises of lesson 11, on games with no end."""

import math
from collections.abc import Iterator, Mapping
from itertools import chain, product
from typing import Any

import numpy as np

from snl.course.exercises.chains import COIN, EXACT, TINY
from snl.course.judging import SLACK, Exercise, Wrong, described, near, one_number, whole_numbers
from snl.engine.moves import move
from snl.modelling.model import Model
from snl.solving.solution import solve
from snl.words import listed

JAIL, LOCKED_UP = 5, "locked up"


def shares_by_hand(answer: Any) -> str:
    def turn(square: int) -> list[tuple[float, int]]:
        ends = [move(TINY, COIN, square, face).end for face in COIN.die.faces]
        return [(1 / 2, 1 if end == TINY.size else end) for end in ends]

    loop = Model(1, turn)
    right, matrix = loop.long_run(), loop.transition_matrix().to_numpy()
    if isinstance(answer, Mapping) and answer.keys() == set(right.index):
        answer = [answer[square] for square in right.index]
    if (
        not (isinstance(answer, list | tuple) or getattr(answer, "ndim", 0) == 1)
        or len(answer) != 4
    ):
        raise Wrong(f"Give a list of four shares, for 1, 4, 5 and 7, not {described(answer)}.")
    given = np.array([one_number(share) for share in answer])

    def fits(first: Any, second: Any, within: float = 0.001) -> bool:
        return bool(np.allclose(first, second, 0, within * SLACK))

    if fits(given, right):
        return (
            f"One turn in {1 / right[1]:.0f} begins on square 1, where a snake and the finish lead."
        )
    if fits(given, right, 0.01):
        raise Wrong("That is close, but not within 0.001. Keep fractions, or more digits.")
    if fits(sorted(given), sorted(right)):
        raise Wrong("Those are the right shares, in the wrong order. Give them for 1, 4, 5 and 7.")
    if not fits(total := given.sum(), 1, 0.01):
        praise = "The ratios are right. " if total and fits(given / total, right, 0.005) else ""
        raise Wrong(f"{praise}Your shares add up to {total:.4g}, and not to 1.")
    if fits(given, given[0]):
        raise Wrong("Equal shares come from reading along the rows. Read down each column.")
    after = given @ matrix
    worst = np.abs(after - given).round(9).argmax()
    sources = listed(right.index[matrix[:, worst] > 0])
    raise Wrong(
        f"One more turn would change square {right.index[worst]}'s share from {given[worst]:.3f} "
        f"to {after[worst]:.3f}. Check its equation: tokens come to it from {sources}."
    )


def between_bites(answer: Any) -> str:
    lap = solve("classic", EXACT)  # What happens in one lap, over its length, is a long-run share.
    turns, bites, visits = lap.turns.mean(), lap.jump_uses()[87], lap.visits()
    gap = turns / bites
    slips = [
        (1 / gap, "That is the share of the turns that have a bite. How far apart are they?"),
        (
            gap / 6,
            "That is the gap between turns within reach of the snake. One face in six bites.",
        ),
        (
            turns / visits[24],
            "That is the return time of its tail, 24. A token can walk there too.",
        ),
        (turns, "That is one lap. The snake does not bite once in every lap."),
        (1 / bites, "That is in laps. Give it in turns."),
    ]
    near(answer, gap, 0.1, slips, "From which squares can a roll land on 87, and with what chance?")
    return f"It is {gap:.1f} turns, or about one bite in every {1 / bites:.0f} laps."


def a_period_of_four(answer: Any) -> str:
    faces = whole_numbers(answer, "[1, 3, 5]")
    if len(faces) != 3 or len(set(faces) & set(range(1, 13))) != 3:
        raise Wrong(f"Give three different faces from 1 to 12, not {described(faces)}.")
    if (stride := math.gcd(12, *faces)) > 1:
        raise Wrong(f"Every face is a multiple of {stride}, so the token never reaches square 1.")
    period = math.gcd(12, *(face - faces[0] for face in faces))
    if period != 4:
        found = "With that die the chances settle" if period == 1 else f"Its period is {period}"
        raise Wrong(f"{found}. Odd faces all leave 1 over when divided by 2. Try that with 4.")
    return "The token goes round four groups of squares in a fixed order, whatever it rolls."


def _monopoly(
    visitors_stay: bool = False, double_moves: bool = True, cards_lock: bool = True
) -> Any:
    """The long run of the small Monopoly with a real jail, or with a slip in its rules."""

    def turn(state: Any) -> Iterator[tuple[float, object]]:
        for one, other in product(range(1, 7), repeat=2):
            landed = ((JAIL if state == LOCKED_UP else state) + one + other) % 20
            ends: list[object]
            if state == LOCKED_UP and not (one == other and double_moves):
                ends = [JAIL if one == other else LOCKED_UP]
            elif landed in (3, 17):
                ends = [0, LOCKED_UP if cards_lock else JAIL, landed, landed]
            else:
                ends = [LOCKED_UP if landed == 15 or (landed == JAIL and visitors_stay) else landed]
            yield from ((1 / 36 / len(ends), end) for end in ends)

    return Model(0, turn).long_run()


def a_real_jail(answer: Any) -> str:
    shares = _monopoly()
    locked = shares[LOCKED_UP]
    mistakes = {
        "Your visitors are locked up too. They need a state of their own.": {"visitors_stay": True},
        "The double that frees a token also moves it.": {"double_moves": False},
        "A Chance card that sends a token to Jail locks it up too.": {"cards_lock": False},
    }
    slips = chain(
        [(locked + shares[JAIL], "That counts the visitors as well as the prisoners.")],
        ((_monopoly(**slip)[LOCKED_UP], hint) for hint, slip in mistakes.items()),
    )
    near(answer, locked, 0.001, slips, "Give prisoners a state that only a double can leave.")
    return f"It is {locked:.4f}. Few turns end in an arrest, but each arrest costs six on average."


EXERCISES: dict[str, Exercise] = {
    "11.1": shares_by_hand,
    "11.2": between_bites,
    "11.3": a_period_of_four,
    "11.4": a_real_jail,
}
