"""The exercises of lessons 10 and 11, on playing to win and on games with no end."""

import math
from collections.abc import Iterator, Mapping
from functools import cache
from itertools import chain, product
from typing import Any

import numpy as np

from snl import Model, move, solve
from snl.course.calling import strategy
from snl.course.exercises.chains import COIN, EXACT, TINY
from snl.course.exercises.models import DICE
from snl.course.judging import Wrong, described, exercise, is_list, near, one_number, whole_numbers
from snl.words import listed, percent, settled

JAIL, LOCKED_UP = 5, "locked up"


@exercise("10.1")
def two_turns_left(answer: Any) -> str:
    def turn(state: Any, die: str) -> list[tuple[float, object]]:
        ends = [move("classic", EXACT, state[0], face).end for face in DICE[die]]
        return [(1 / len(ends), (end, state[1] - 1)) for end in ends]

    timed = Model(
        (72, 2),
        turn,
        finished=lambda state: state[1] == 0,
        choices=lambda _: DICE,
        score=lambda state: state[0] == 100,
    )
    hurried = timed.following(lambda state: "small" if state[0] >= 76 else "big")
    slips = [
        (hurried.value, "Look again at 76. In one turn, can the small die reach the ladder?"),
        (timed.following(lambda _: "big").value, "You can change dice. Which is better on 77?"),
        (timed.choice_values((72, 2))["small"], "That begins with the small die. Try the big one."),
        (0.0, "Square 100 is too far to walk, but a token that lands on 80 climbs there at once."),
    ]
    hint = "Average the last turn's best chances, over the squares that a die can reach from 72."
    near(answer, timed.value, 0.001, slips, hint)
    return f"It is {timed.value:.4f}. The best die depends on the clock, as well as on the square."


@cache
def _piglet(goal: int) -> Model:
    """A state is the mover's points, the other's points, the pot, and the mover's seat."""

    def turn(state: Any, choice: str) -> list[tuple[float, object]]:
        mine, hers, pot, seat = state
        if choice == "hold":
            return [(1, (hers, mine + pot, 0, 1 - seat))]
        return [(1 / 2, (mine, hers, pot + 1, seat)), (1 / 2, (hers, mine, 0, 1 - seat))]

    return Model(
        (0, 0, 0, 0),
        turn,
        finished=lambda state: state[0] + state[2] >= goal,
        choices=lambda state: ["throw", "hold"] if state[2] else ["throw"],
        score=lambda state: state[3] == 0,
        player=lambda state: state[3],
    )


@exercise("10.2")
def piglet_by_hand(answer: Any) -> str:
    game = _piglet(2)
    after_a_head = game.choice_values((0, 0, 1, 0))
    holding = game.following(lambda state: "hold" if state[:2] == (0, 0) else "throw")
    slips = [
        (0.5, "The points are level, but it is your turn, and that is worth something."),
        (1 - game.value, "That is the second player's chance."),
        (after_a_head["throw"], "That is W(0, 0, 1). You need a head to get there."),
        (after_a_head["hold"], "Holding gives you 1 − W(0, 1, 0), as it is then her turn. Go on."),
        (holding.value, "That holds after the first head. Is another throw any better?"),
        (1.0, "After a tail it is her turn, so your chance is 1 minus hers."),
    ]
    hint = "A tail leaves her just where you began. For W(0, 0, 1), try both throwing and holding."
    near(answer, game.value, 0.001, slips, hint)
    return f"It is {game.value:.4f}. In so short a game, neither player should ever hold."


@exercise("10.3")
def beating_the_perfect_player(answer: Any) -> str:
    positions = [(a, b, pot) for a, b in product(range(10), repeat=2) for pot in range(1, 10 - a)]
    chosen, game = strategy(answer, positions, ["throw", "hold"]), _piglet(10)
    played = game.following(lambda state: chosen[state[:3]], player=0)
    if (chance := played.value) > 0.5:
        return f"It wins {percent(chance)} of its games, and perfect play {percent(game.value)}."
    visits = played.visits().to_dict()
    met = [position for position in positions if visits.get((*position, 0))]

    def cost_a_game(position: tuple[int, int, int]) -> float:
        wins = game.choice_values((*position, 0))
        return settled(visits[*position, 0] * (wins.max() - wins[chosen[position]]))

    if all(chosen[position] == "throw" for position in met):
        hint = "It never holds while it has no points, so it needs ten heads in a row."
    elif len({(pot, choice) for (_, _, pot), choice in chosen.items()}) == 9:
        hint = "It looks only at the pot. Look at who is ahead, too."
    elif chosen[0, 5, 1] == "hold" and chosen[5, 0, 1] == "throw":
        hint = "It plays safe when it is behind, and takes risks when it is ahead. Swap those."
    else:
        mine, hers, pot = worst = max(met, key=cost_a_game)
        hint = f"It loses most by its {chosen[worst]} with mine={mine}, hers={hers} and pot={pot}."
    raise Wrong(f"Your strategy wins {percent(chance)} of its games. {hint}")


@cache
def _gambler(luck: float) -> Model:
    return Model(
        10,
        lambda coins, stake: [(luck, coins + stake), (1 - luck, coins - stake)],
        finished=lambda coins: coins in (0, 100),
        choices=lambda coins: range(1, min(coins, 100 - coins) + 1),
        score=lambda coins: coins == 100,
    )


@exercise("10.4")
def the_gambler(answer: Any) -> str:
    game = _gambler(0.55)
    bold = game.following(lambda coins: min(coins, 100 - coins))
    slips = [
        (bold.value, "That is for bold play, which ends soonest. Does your model have a score?"),
        (1 - game.value, "That is the chance of going broke."),
        (_gambler(0.45).value, "Your gambler loses 55% of the stakes."),
        (10 / 100, "That is for a fair coin. Yours is better than fair."),
    ]
    near(answer, game.value, 0.001, slips, "Make the stake the choice, and score 1 for 100 coins.")
    return f"It is {game.value:.4f}, by staking one coin a turn. Bold play gets {bold.value:.4f}."


@exercise("11.1")
def shares_by_hand(answer: Any) -> str:
    def turn(square: int) -> list[tuple[float, int]]:
        ends = [move(TINY, COIN, square, face).end for face in COIN.die.faces]
        return [(1 / 2, 1 if end == TINY.size else end) for end in ends]

    loop = Model(1, turn)
    right, matrix = loop.long_run(), loop.transition_matrix().to_numpy()
    if isinstance(answer, Mapping) and answer.keys() == set(right.index):
        answer = [answer[square] for square in right.index]
    if not is_list(answer) or len(answer) != 4:
        raise Wrong(f"Give a list of four shares, for 1, 4, 5 and 7, not {described(answer)}.")
    given = np.array([one_number(share) for share in answer])

    def fits(first: Any, second: Any, within: float = 0.001) -> bool:
        return bool(np.allclose(first, second, rtol=1e-9, atol=within))

    if fits(given, right):
        return f"One turn in {1 / right[1]:.0f} begins on 1, where a snake and the finish lead."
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


@exercise("11.2")
def between_bites(answer: Any) -> str:
    if isinstance(answer, float) and answer == math.inf:
        raise Wrong("No token rests on 87. Where do bitten turns begin?")
    lap = solve("classic", EXACT)  # What happens in one lap, over its length, is a long-run share.
    turns, bites, visits = lap.turns.mean(), lap.jump_uses()[87], lap.visits()
    gap = turns / bites
    slips = [
        (1 / gap, "That is the share of the turns that have a bite. How far apart are they?"),
        (gap / 6, "That is the gap between turns within reach of it. One face in six bites."),
        (turns / visits[24], "That is the return time of its tail, 24. Tokens walk there too."),
        (turns, "That is one lap. The snake does not bite once in every lap."),
        (1 / bites, "That is in laps. Give it in turns."),
    ]
    near(answer, gap, 0.1, slips, "From which squares can a roll land on 87, and with what chance?")
    return f"It is {gap:.1f} turns, or about one bite in every {1 / bites:.0f} laps."


@exercise("11.3")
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


@exercise("11.4")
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
