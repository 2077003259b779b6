"""`Model.play`'s Python side, asked as a view would ask it."""

from collections import namedtuple
from decimal import Decimal

import numpy as np
import pytest
from asking import ask
from games import gambler, pig

import snl
from snl import Model


def choose(game, *choices):
    """Make these choices by their labels. None is the computer's move."""
    for choice in choices:
        labels = [each["label"] for each in game._view["choices"]]
        ask(game, "choose", step=game._view["step"], choice=choice and labels.index(choice))


def duel(**options):
    """Seat 0 takes a 75% or a 25% shot. If that misses, seat 1 takes a 50% or a 100% one."""
    odds = {"aim": 0.75, "snap": 0.25, "wild": 0.5, "sure": 1}

    def turn(seat, shot):
        return [(odds[shot], f"{seat} won"), (1 - odds[shot], "0 won" if seat else 1)]

    return Model(
        0,
        turn,
        lambda state: state not in (0, 1),
        choices=lambda seat: ["wild", "sure"] if seat else ["aim", "snap"],
        score="0 won".__eq__,
        player=int,
    ).play(**options)


def miss(game):
    choose(game, "snap")
    while game.state != 1:
        ask(game, "undo")
        choose(game, "snap")


def worths(game):
    return [seat["worth"] for seat in game._view["seats"]]


def test_chances_a_hint_the_perfect_reply_and_the_review():
    game = duel(rng=1)
    assert worths(game) == ["75.0%", "25.0%"]
    assert game._view["choices"] == [{"label": "aim"}, {"label": "snap"}]
    ask(game, "hint", step=game._view["step"])
    assert [choice["worth"] for choice in game._view["choices"]] == ["75.0%", "25.0%"]
    assert game._view["next"] == "The best choice is “aim”."
    miss(game)
    assert game._view["told"][0] == "Player 1 played “snap”: 0 → 1 (chance 75.0%)."
    assert (worths(game), game._view["hint"]) == (["0%", "100%"], False)
    choose(game, None)
    assert (game.state, game._view["next"]) == ("1 won", "Player 2 wins!")
    [review] = game._view["reviews"]
    assert dict(review["rows"]) == {
        "At the start": "75.0%",
        "Your choices": "−50.0 points",
        "Their choices": "0",
        "Luck": "−25.0 points",
        "Result": "0%",
    }
    assert review["choices"] == [["1", "0", "snap", "50.0 points", "aim"]]
    assert "“snap” at move 1: it cost 50.0 percentage points. “aim” was better" in review["verdict"]


def test_a_second_person_is_judged_from_the_other_side():
    game = duel(players=["person", "person"], rng=1)
    miss(game)
    choose(game, "wild")
    won = game.state == "1 won"
    assert [amount for _, amount in game._view["reviews"][1]["rows"]] == [
        *("25.0%", "−50.0 points", "+50.0 points"),
        *(("+75.0 points", "100%") if won else ("−25.0 points", "0%")),
    ]


def test_alone_and_with_no_score_the_cost_is_in_turns():
    def turn(left, stride):
        return [(1, (left[0], "mid"), 0)] if stride == "think" else [(1, (left[0] - stride, ""))]

    def choices(left):
        return ["think", 1, 2][bool(left[1]) : 1 + left[0]]

    game = Model((4, ""), turn, lambda left: not left[0], choices=choices).play()
    assert worths(game) == ["2.00 to go"]
    choose(game, "1", "think", "2", "1")
    [review] = game._view["reviews"]
    assert [amount for _, amount in review["rows"]] == ["2.00", "+1.00 turns", "0", "3"]
    assert "it cost 1.00 turns. “think” was better" in review["verdict"]
    assert game._view["next"] == "Finished in 3 turns."


def test_small_scores_keep_their_digits_and_choices_have_plain_labels():
    prizes = [np.float64(0.004), np.float64(0.001)]
    game = Model(0, lambda _, c: [(1, c)], bool, choices=lambda _: prizes, score=float).play()
    choose(game, "0.001")
    assert "it cost 0.00300. “0.004” was better" in game._view["reviews"][0]["verdict"]


def test_a_game_that_might_never_have_finished_gets_no_false_praise():
    def turn(state, chance):
        return [(1, state)] if state else [(chance, "out"), (1 - chance, "pit")]

    game = Model(0, turn, lambda state: state == "out", choices=lambda _: [1 - 1e-9, 1 - 1e-6])
    game = game.play(rng=1)
    choose(game, "0.999999")
    assert (game.state, game._view["reviews"]) == ("out", [])


def test_stale_and_misplaced_requests_are_dropped():
    game = duel(rng=1)
    step = game._view["step"]
    choose(game, None)  # It is not the computer's turn.
    assert game._view["step"] == step
    miss(game)
    choose(game, "wild")  # Nor is it a person's.
    ask(game, "choose", step=step)
    assert game.state == 1


def test_undo_goes_back_to_a_persons_choice_and_then_to_the_last_game():
    game = duel(rng=1)
    assert not game._view["undo"]
    miss(game)
    choose(game, None)
    ask(game, "new_game")
    ask(game, "new_game")
    ask(game, "undo")
    assert game.state == "1 won"
    ask(game, "undo")
    assert (game.state, game._view["undo"]) == (0, False)


def test_outcomes_come_as_often_as_they_should_and_a_seed_repeats():
    def wins(seed):
        game, found = duel(rng=seed), []
        for _ in range(300):
            choose(game, "aim")
            found.append(game.state == "0 won")
            ask(game, "undo")
        return found

    assert wins(1) == wins(1)
    assert 195 < sum(wins(2)) < 255  # 225, give or take four standard deviations


def test_the_computer_can_play_every_seat():
    game = pig(3, faces=2).play(players=["computer", "computer"], rng=1)
    while game._view["turn"] is not None:
        choose(game, None)
    assert dict(game._view["reviews"][0]["rows"])["At the start"] == "54.5%"
    assert game._view["reviews"][0]["verdict"] == "Every choice was perfect."


def test_a_game_with_no_end_and_a_state_with_names():
    Place = namedtuple("Place", "square laps")
    game = Model(Place(0, 0), lambda place: [(1, Place(1 - place.square, 0))]).play()
    choose(game, "Go on")
    assert game._view["told"] == ["Player 1 moved: square 0 → 1."]
    assert (game._view["text"], game._view["hint"]) == ("Place(square=1, laps=0)", False)


def test_a_picture_is_shown_and_saved_and_a_fault_in_it_does_not_stop_the_game():
    def show(cash):
        return {2: snl.draw("empty", tokens=[2])}[cash]

    game = gambler(0.5, 2, 9).play(show=show)
    assert 'data-on="2"' in game._view["svg"]
    assert game._repr_mimebundle_()[0]["image/png"] != duel()._repr_mimebundle_()[0]["image/png"]
    choose(game, "1")
    assert game._view["text"] in "13"
    assert "raised KeyError" in game._view["problem"]
    assert game._repr_mimebundle_()[0]["image/png"]


@pytest.mark.parametrize(
    ("options", "error", "words"),
    [
        ({"show": "board"}, TypeError, "show must be a function"),
        ({"show": float}, TypeError, r"show\(0\) gives 0.0, and should give text"),
        ({"show": len}, ValueError, r"show\(0\) raised TypeError"),
        ({"players": ["person"]}, ValueError, "This game has 2 seats"),
        ({"players": ["me", "you"]}, ValueError, "each player must be"),
    ],
)
def test_a_bad_argument_is_named(options, error, words):
    with pytest.raises(error, match=words):
        duel(**options)


@pytest.mark.parametrize("actions", [["undo"], ["new_game", "undo", "undo"]])
def test_giving_the_only_persons_seat_to_the_computer_loses_no_game(actions):
    game = Model(0, lambda n: [(1, n + 1)], lambda n: n == 9).play()
    choose(game, "Go on", "Go on")
    ask(game, "seat", seat=0, kind="computer")
    choose(game, None)
    for action in actions:
        ask(game, action)
    assert (game.state, game._view["seats"][0]["kind"]) == (2, "person")


def test_the_printed_parts_of_a_review_add_up():
    model, luck = pig(12), np.random.default_rng(1)
    for seed in range(40):
        game = model.play(players=["person", "person"], rng=seed)
        while game._view["turn"] is not None:
            choose(game, luck.choice(["roll", "hold"], p=[0.7, 0.3]))
        for review in game._view["reviews"]:
            words = (text.split()[0].strip("%").replace("−", "-") for _, text in review["rows"])
            *parts, total = (0 if "<" in word else Decimal(word) for word in words)
            assert sum(parts) == total
