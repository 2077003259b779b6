"""The exercises of lesson 10, on playing to win."""

from functools import cache
from itertools import product
from typing import Any

from snl.course.exercises.chains import EXACT
from snl.course.exercises.models import DICE
from snl.course.judging import Exercise, Wrong, luck_as_hint, near, strategy
from snl.engine.moves import move
from snl.modelling.model import Model
from snl.words import percent, settled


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
        (
            hurried.value,
            "Look again at 76. With one turn left, can the small die reach the ladder?",
        ),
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
    with luck_as_hint(answer, positions, "Choose by the position, and not by chance."):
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


def the_gambler(answer: Any) -> str:
    game = _gambler(0.55)
    bold = game.following(lambda coins: min(coins, 100 - coins))
    slips = [
        (bold.value, "That is for bold play, which ends soonest. Does your model have a score?"),
        (1 - game.value, "That is the chance of going broke."),
        (_gambler(0.45).value, "Your gambler loses 55% of the stakes."),
        (10 / 100, "That is for a fair coin. Yours is better than fair."),
    ]
    near(
        answer, game.value, 0.001, slips, "Let the stake be the choice, and score 1 for 100 coins."
    )
    return (
        f"It is {game.value:.4f}, by staking one coin at a time. Bold play gets {bold.value:.4f}."
    )


EXERCISES: dict[str, Exercise] = {
    "10.1": two_turns_left,
    "10.2": piglet_by_hand,
    "10.3": beating_the_perfect_player,
    "10.4": the_gambler,
}
