"""Games that are played to win, as a user would write them."""

from functools import cache

import naive

from snl import BOARDS, Model, Rules


def pig(goal, faces=6, **options):
    """A 1 loses the turn's total. With a coin it is Piglet, where heads is worth 1."""
    points = range(2, 7) if faces == 6 else [1]

    def turn(state, choice):
        mine, yours, total, seat = state
        if choice == "hold":
            return [(1, (yours, mine + total, 0, 1 - seat))]
        totals = [min(total + n, goal - mine) for n in points]
        onward = [(1 / faces, (mine, yours, t, seat), int(mine + t == goal)) for t in totals]
        return [(1 / faces, (yours, mine, 0, 1 - seat)), *onward]

    return Model(
        (0, 0, 0, 0),
        turn,
        lambda state: state[0] + state[2] >= goal,
        choices=lambda state: ["roll", "hold"],
        score=lambda state: state[3] == 0,
        player=lambda state: state[3],
        **options,
    )


def gambler(chance, start, goal=100, stakes=lambda most: range(1, most + 1)):
    return Model(
        start,
        lambda cash, stake: [(chance, cash + stake), (1 - chance, cash - stake)],
        lambda cash: cash in (0, goal),
        choices=lambda cash: stakes(min(cash, goal - cash)),
        score=lambda cash: cash == goal,
    )


@cache
def rolled(square, die):
    """On classic with the exact finish, (chance, square) for each face of the big or small die."""
    faces = range(1, 7 if die == "big" else 4)
    rules = Rules(finish="exact")
    return [(1 / len(faces), naive.move(BOARDS["classic"], rules, square, f)[0]) for f in faces]


def big_or_small():
    def turn(state, die):
        first, second, seat = state
        for chance, end in rolled(state[seat], die):
            yield chance, (first, end, 0) if seat else (end, second, 1)

    return Model(
        (0, 0, 0),
        turn,
        lambda state: 100 in state,
        choices=lambda state: ["big", "small"],
        score=lambda state: state[0] == 100,
        player=lambda state: state[2],
    )
