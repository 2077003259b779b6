"""The playable board's Python side, asked as a view would ask it."""

import copy
import itertools
import math
from base64 import b64decode

import pytest
from asking import ask, roll

import snl
from snl import Board, Die, Game, Rules
from snl.pictures.colours import COLOUR, WHITE, ink_on
from snl.pictures.grid import Grid
from snl.widgets.game.scenery import tokens

COIN = Rules(die=Die.fair(2))
SHORT = Board({}, size=4)


def test_a_saved_notebook_gets_a_picture_and_the_same_words_every_time():
    one, other = (snl.play("classic")._repr_mimebundle_()[0] for _ in range(2))
    assert one["text/plain"] == other["text/plain"]
    assert "Classic" in one["text/plain"]
    assert b64decode(one["image/png"]).startswith(b"\x89PNG")


@pytest.mark.parametrize(
    ("arguments", "error", "cause"),
    [
        ({"players": 2}, TypeError, "players must be a list"),
        ({"players": "person"}, TypeError, "players must be a list"),
        ({"players": ["person"] * 5}, ValueError, "from 1 to 4, not 5"),
        ({"players": ["Ann"]}, ValueError, "not 'Ann'"),
        ({"board": "moon"}, ValueError, "No built-in board"),
        ({"rng": "x"}, TypeError, "rng must be"),
        ({"board": "?board=classic", "rules": COIN}, ValueError, "has its own rules"),
    ],
)
def test_bad_arguments_are_named(arguments, error, cause):
    with pytest.raises(error, match=cause):
        snl.play(**arguments)


@pytest.mark.parametrize(
    "rules",
    [
        Rules(),
        Rules(finish="bounce", die=Die({0: 1, 1: 3, 5: 2, 70: 1}), chain_jumps=True),
        Rules(finish="exact", enter_on=[5, 6], again_on=[5, 6], third_in_a_row="undo"),
        Rules(start=1, again_on=[4, 5, 6], third_in_a_row="restart"),
    ],
)
def test_a_seeded_game_is_the_engines_game_and_tokens_travel_to_their_squares(rules):
    board = Board({3: 11, 11: 20, 25: 7}, size=30)
    widget = snl.play(board, rules, players=["person", "computer", "person"], rng=4)
    ask(widget, "switch", name="chances", on=True)
    plain, grid = Game(board, rules, players=3, rng=4), Grid(board)
    while plain.winner is None:
        roll(widget)
        move, state = plain.roll(), widget._state
        assert widget.game.history == plain.history
        assert state["told"][0].startswith(f"Player {move.player + 1} rolled {move.face}")
        assert sum(chance["share"] for chance in state["chances"]) == pytest.approx(1)
        way = state["move"]["hops"] + [p for jump in state["move"]["jumps"] for p in jump["track"]]
        if move.end != move.start:
            assert abs(complex(*way[-1]) - grid.spot(move.end)) < 0.1
    assert (state["winner"], state["turn"]) == (plain.winner, None)


def test_only_a_fresh_request_from_the_right_kind_of_player_rolls():
    widget = snl.play("empty", players=["person", "person", "computer"])
    step = widget._state["step"]
    for _ in range(200):
        ask(widget, "roll", step=step, by="person")
    ask(widget, "roll", step=step + 1, by="computer")
    assert len(widget.game.history) == 1
    ask(widget, "new_game")
    ask(widget, "roll", step=step, by="person")
    assert widget.game.history == []


def test_the_set_up_starts_a_new_game_but_seats_and_switches_do_not():
    widget = snl.play(Board({2: 9}, size=20, name="Ours"), Rules(finish="bounce"))
    roll(widget, "3")
    game = widget.game
    ask(widget, "seat", seat=1, kind="person")
    for name in ("chances", "shading", "real-die"):
        ask(widget, "switch", name=name, on=True)
    roll(widget, "4")
    assert widget.game is game and game.squares == (3, 4)

    assert widget._table["exact"] and widget._table["bounce"]
    ask(widget, "exact", on=False)
    assert (widget.game.rules.finish, widget.game.squares) == ("overshoot", (0, 0))
    ask(widget, "exact", on=True)
    assert widget.game.rules.finish == "bounce"
    assert "bounces back" in widget._table["houseRules"][0]
    ask(widget, "count", count=3)
    assert [player["kind"] for player in widget._state["players"]] == ["person"] * 2 + ["computer"]
    ask(widget, "board", key="classic")
    ask(widget, "board", key="custom")
    assert widget.game.board.name == "Ours"


def test_a_refusal_says_why_and_loses_nothing():
    widget = snl.play(Board({}, size=200), Rules(start=150))
    roll(widget, "3")
    state = widget._state
    assert "below the last square, 100" in widget._answer("board", key="classic")
    assert "no 7" in widget._answer("enter", step=state["step"], face="7")
    assert "no set-up" in widget._answer("open", address="hello")
    assert (widget._state, widget.game.squares) == (state, (153, 150))


def test_a_roll_from_a_cell_is_shown_but_not_one_in_a_copy_or_an_old_game():
    widget = snl.play("empty")
    old = widget.game
    old.roll(5)
    copy.deepcopy(old).roll(2)
    assert [player["where"] for player in widget._state["players"]] == [
        "On square 5",
        "Off the board",
    ]
    ask(widget, "new_game")
    state = widget._state
    old.roll(2)
    assert widget._state == state


@pytest.mark.parametrize(
    ("rules", "faces", "said"),
    [
        ({}, [2], "2 and moved from the start to 2, then climbed a ladder to 9. Player 2 to roll."),
        ({"start": 8}, [1], "1 and moved from 8 to 9, then slid down a snake to 4."),
        ({"start": 1, "chain_jumps": True}, [1], "ladder to 9, then slid down a snake to 4."),
        ({"start": 17}, [6], "6 and moved from 17 to 20. Player 1 wins in 1 roll!"),
        (
            {"start": 17, "finish": "exact"},
            [5],
            "5, which is too big, and stays on square 17, needing exactly 3.",
        ),
        ({"start": 17, "finish": "bounce"}, [5], "too big, and bounced from 17 off 20 to 18."),
        ({"enter_on": [1, 6]}, [3], "3 and stays off the board, needing 1 or 6 to enter."),
        ({"die": Die({0: 1, 1: 1}), "start": 5}, [0], "0 and stays on square 5."),
        ({"again_on": [6]}, [6], "to 6. Player 1 rolls again."),
        (
            {"again_on": [6], "third_in_a_row": "forfeit"},
            [6] * 3,
            "6, a third in a row, and stays on square 12.",
        ),
        ({"again_on": [6], "third_in_a_row": "undo"}, [6] * 3, "went back from 12 to the start."),
    ],
)
def test_the_status_line(rules, faces, said):
    widget = snl.play(Board({2: 9, 9: 4}, size=20), Rules(**rules))
    roll(widget, *faces)
    assert said in f"{widget._state['told'][0]} {widget._state['next']}"


@pytest.mark.parametrize(
    ("players", "faces", "waiting", "said"),
    [
        (2, [3], [0], "to 3, a miss-a-turn square. Player 2 to roll."),
        (2, [2], [0], "ladder to 9, a miss-a-turn square. Player 2 to roll."),
        (2, [3, 1], [], "to 1. Player 1 misses a turn. Player 2 to roll."),
        (2, [3, 1, 1], [1], "to 9, a miss-a-turn square. Player 1 to roll."),
        (2, [3, 3], [], "square. Players 1 and 2 miss a turn. Player 1 to roll."),
        (3, [3, 3, 1], [], "to 1. Players 1 and 2 miss a turn. Player 3 to roll."),
        (1, [3], [], "square. Player 1 misses a turn. Player 1 to roll."),
        (2, [4], [], "to 4, a roll-again square. Player 1 rolls again."),
        (2, [3, 4], [0], "to 4, a roll-again square. Player 2 rolls again."),
    ],
)
def test_special_squares_are_told(players, faces, waiting, said):
    board = Board({2: 9}, size=20, miss_turn=[3, 9], roll_again=[4])
    widget = snl.play(board, players=["person"] * players)
    roll(widget, *faces)
    assert f"{widget._state['told'][0]} {widget._state['next']}".endswith(said)
    assert widget._state["waiting"] == waiting


def test_special_squares_count_in_the_shading_the_chances_and_the_luck_but_not_the_record():
    # With a coin, a turn from 3 wins. One more is needed with chance 1/2 from 2, and 3/4 from 1.
    board = Board({}, size=4, miss_turn=[1], roll_again=[2])
    left = snl.solve(board, COIN).chain.turns_after_landing()
    assert left == pytest.approx({1: 2.75, 2: 0.5, 3: 1, 4: 0})

    widget = snl.play(board, COIN, players=["person", "person"])
    ask(widget, "switch", name="chances", on=True)
    # After a 1, player 1 finishes in its third turn (chance 1/4) or its fourth. Player 2 is
    # first unless it also rolls a 1, and then it needs a third turn (1/4) against a fourth (3/4).
    roll(widget, 1)
    assert widget._state["chances"][1]["share"] == pytest.approx(1 / 2 + 1 / 2 * 1 / 4 * 3 / 4)
    roll(widget, 1, 1, 2)
    assert widget._state["record"] == "3 rolls"
    assert "The winner took 3 turns" in widget._state["luck"]["words"]


def test_a_long_chain_of_jumps_is_told_briefly():
    widget = snl.play(Board({n: n + 1 for n in range(1, 50)}), Rules(chain_jumps=True))
    roll(widget, 1)
    assert widget._state["told"][0].endswith("ladder to 4, then took 46 more jumps to 50.")


def test_a_persons_own_rolls_count_for_the_record_and_a_computers_never():
    widget = snl.play(SHORT, COIN)
    seen = []
    for faces in ([1, 2, 1, 2], [1, 1, 1, 1, 2], [1] * 7, [2, 1, 1, 1, 1], [2, 1, 2]):
        ask(widget, "new_game")
        roll(widget, *faces)
        seen.append((widget._state["record"], widget._state["news"]))
    assert seen == [
        (None, ""),
        ("3 rolls", "That is the first record here."),
        ("3 rolls", "The record is still 3 rolls."),
        ("3 rolls", "That equals the record."),
        ("2 rolls", "A new record! The old one was 3 rolls."),
    ]
    assert snl.play(SHORT, COIN)._state["record"] == "2 rolls"


def test_a_data_folder_that_cannot_be_written_does_not_stop_the_game(monkeypatch, tmp_path):
    (tmp_path / "file").touch()
    monkeypatch.setenv("SNL_DATA_DIR", str(tmp_path / "file"))
    widget = snl.play(SHORT, players=["person"])
    roll(widget, 6)
    assert "could not be saved" in widget._state["notices"][0]
    ask(widget, "new_game")
    assert widget._state["record"] == "1 roll"


def coin_races(squares, first):
    """Every way that a race to 4 can go with a coin, as (winner, the winner's turns)."""
    for faces in itertools.product([1, 2], repeat=8):
        at = [*squares]
        for turn, face in enumerate(faces):
            at[seat := (first + turn) % 2] += face
            if at[seat] >= 4:
                yield seat, turn // 2 + 1
                break


def test_chances_and_luck_agree_with_counting_every_game():
    widget = snl.play(SHORT, COIN)
    assert widget._state["chances"] is None
    ask(widget, "switch", name="chances", on=True)
    for face in (1, 1, 1, 1, 2):
        winners = [seat for seat, _ in coin_races(widget.game.squares, widget.game.player)]
        shares = [chance["share"] for chance in widget._state["chances"]]
        assert shares == pytest.approx([winners.count(seat) / 256 for seat in (0, 1)])
        roll(widget, face)
    lengths = [turns for _, turns in coin_races((0, 0), 0)]
    quicker, longer = lengths.count(2) / 256, lengths.count(4) / 256
    luck = widget._state["luck"]
    assert f"3 turns. Of all 2-player games, {quicker:.1%} are quicker" in luck["words"]
    assert f"{longer:.1%} take longer" in luck["words"]
    assert luck["bars"][luck["own"]] == pytest.approx(lengths.count(3) / 256)


def test_no_position_is_shown_beside_the_chances_of_another():
    widget = snl.play("?board=custom&size=4&die=2&players=person,person&switches=chances")
    shown = []
    widget.observe(lambda change: shown.append(change.new["chances"][0]["share"]), "_state")
    roll(widget, 2)
    winners = [seat for seat, _ in coin_races((2, 0), 1)]
    assert shown == pytest.approx([winners.count(0) / len(winners)])


def test_a_jumps_start_is_shaded_like_its_end():
    # With a coin: E3 = 1, E2 = 1 + E3/2, and a landing on 1 is a landing on 3.
    left = snl.solve(Board({1: 3}, size=4), COIN).chain.turns_after_landing()
    assert left == pytest.approx({1: 1, 2: 1.5, 3: 1, 4: 0})


def test_the_game_stops_when_every_token_is_trapped():
    widget = snl.play(Board({}, size=5), Rules(finish="exact", die=Die({2: 1, 3: 1})))
    ask(widget, "switch", name="shading", on=True)
    roll(widget, 2, 2, 2)
    assert widget._state["players"][0]["where"] == "On square 4, trapped"
    assert widget._state["turn"] == 1
    roll(widget, 2)
    assert widget._state["turn"] is None
    assert widget._state["next"].startswith("Nobody can win")
    ask(widget, "undo")
    roll(widget, 3)
    # A token is trapped with chance 1/4. The bars hold 99% of the 15/16 of games that are won.
    unfinished = [1, 1, *((1 / 4 + 1 / 2**turns) ** 2 for turns in range(2, 7))]
    bars = [more - fewer for more, fewer in itertools.pairwise(unfinished)]
    assert widget._state["luck"]["bars"] == pytest.approx(bars)


def test_a_game_beyond_the_solver_is_still_played():
    die = Die.fair(1000)
    rules = Rules(die=die, again_on=die.faces[500:], third_in_a_row="undo")
    widget = snl.play(Board({}, size=10_000), rules, players=["person"])
    for name in ("chances", "shading"):
        ask(widget, "switch", name=name, on=True)
        assert f"The {name} cannot be shown" in widget._state["notices"][-1]
    assert widget._state["switches"] == []
    roll(widget, *[500] * 20)
    assert (widget._state["winner"], widget._state["luck"]) == (0, None)


@pytest.mark.parametrize(("size", "columns"), [(1, 1), (9, 1), (9, 3), (100, 10), (10_000, 100)])
@pytest.mark.parametrize("squares", [(0,) * 4, (1,) * 4, (1, 1, 1, 0), (1, 0, 1), (1,)])
def test_tokens_never_hide_each_other_or_leave_the_picture(size, columns, squares):
    grid = Grid(Board({}, size=size, columns=columns))
    found = tokens(grid, squares)
    for (x, y, scale), (u, v, _) in itertools.combinations(found, 2):
        assert math.dist((x, y), (u, v)) >= 60 * scale  # A token is 60 across.
    assert all(30 * scale <= x <= grid.width - 30 * scale for x, _, scale in found)


def test_a_tokens_white_number_can_be_read():
    assert {ink_on(colour) for colour in COLOUR.players} == {WHITE}


@pytest.mark.parametrize("count", [-1, 0, 5])
def test_a_number_of_players_out_of_range_is_refused(count):
    with pytest.raises(ValueError, match=f"from 1 to 4, not {count}"):
        snl.play()._on_count(count)
