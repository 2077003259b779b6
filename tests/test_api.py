"""The public names and signatures. A release may add to these, and may never take from them."""

import inspect
from operator import attrgetter
from pathlib import Path
from types import SimpleNamespace

import pytest

import snl
import snl.course

SIGNATURES = """
Board(jumps, *, size=100, columns=None, name="", miss_turn=(), roll_again=())
Board.cell(square)
Board.describe()
Board.save(path, rules=None)
parse_board(text, *, size=None)
read_board(path, *, size=None)
read_rules(path)
guess_boards(text, *, size=None)
Die(weights)
Die.fair(sides=6)
Die.sum_of(*dice)
Die.face(u)
Die.describe()
Rules(*, finish="overshoot", die=Die.fair(6), start=0, enter_on=(), again_on=(), \
third_in_a_row=None, chain_jumps=False)
Rules.describe()
move(board, rules, square, face, *, streak=0, began=None)
Game(board="hillside", rules=None, *, players=2, rng=None)
Game.roll(face=None)
Game.undo()
solve(board, rules=None)
Solution.mean_fraction(unit="turns")
Solution.equations(unit="turns")
Solution.remaining(unit="turns")
Solution.visits(unit="turns")
Solution.occupancy(turns)
Solution.jump_uses()
Solution.landing_chances()
Solution.shortest_game(unit="rolls")
Solution.transition_matrix(per="turn")
Solution.race(players=None, *, squares=None)
Solution.chances(game)
Model(start, turn, finished, *, choices=None, name="")
Model.mean_fraction()
Model.remaining()
Model.visits()
Model.endings()
Model.following(policy)
Model.simulate(*, games=10000, rng=None)
race(*lengths)
Distribution.pmf(k)
Distribution.cdf(k)
Distribution.sf(k)
Distribution.quantile(q)
Sample(values, *, unit="turns")
Sample.from_counts(counts, *, unit="turns")
read_lengths(source, *, column=None, unit="turns")
Sample.mean_interval(confidence=0.95)
simulate(board, rules=None, *, games=10000, players=1, rng=None)
tally(board, rules=None, *, games, unit="turns", rng=None)
compare(sample, exact, *, confidence=0.95)
diagnose(answer, board, rules=None, *, games=None, tolerance=None)
jump_effects(board, rules=None)
design(*, ladders, snakes, mean, size=100, tolerance=0.05, rng=None)
design_many(count, *, ladders, snakes, mean, size=100, tolerance=0.05, rng=None)
draw(board, *, heat=None, label="", route=None, marked=(), grey=False, tokens=())
Drawing.plot(ax=None)
Drawing.save(path, *, paper=None, tally=False, rules=None, note="")
plot.lengths(*distributions, labels=None, ax=None)
plot.running_mean(sample, exact, *, ax=None)
plot.remaining(solution, *, ax=None)
plot.visits(solution, *, ax=None)
plot.jump_uses(solution, *, ax=None)
plot.occupancy(solution, turns, *, ax=None)
plot.occupancy_slider(solution, *, turns=60)
plot.shortest_game(solution, *, ax=None)
plot.policy(model, board, *, ax=None)
plot.transition_matrix(solution, *, ax=None)
plot.jump_effects(board, rules=None, *, ax=None)
play(board="hillside", rules=None, *, players=("person", "computer"), rng=None)
explore(board="hillside", rules=None, *, file=None)
""".strip().splitlines()

LENGTHS = "unit label mean var std median mode min pmf cdf sf quantile"
ATTRIBUTES = {
    'BOARDS["classic"]': "jumps ladders snakes size columns name cell describe save "
    "miss_turn roll_again",
    "Die.fair()": "faces weights face fair sum_of describe",
    "Game()": "board rules squares player winner history streak began roll undo waiting",
    "Game().roll()": "start face landed jumps end event again won player special",
    'solve("empty")': "board rules turns rolls finish_probability traps resting_squares "
    "mean_fraction equations remaining visits occupancy jump_uses shortest_game transition_matrix "
    "race chances landing_chances snakes_taken ladders_taken",
    "Model(1, print, bool)": "turns finish_probability mean_fraction remaining visits endings "
    "policy following simulate",
    'solve("empty").turns': LENGTHS,
    'solve("empty").equations()': "lines latex",
    'solve("empty").race(2)': "wins rounds total_turns",
    'solve("empty").race(2).rounds': LENGTHS,
    'simulate("empty")': "turns rolls wins players to_frame",
    "Sample([7])": f"{LENGTHS} values counts sem mean_interval from_counts",
    'compare(Sample([7]), solve("empty").turns)': "consistent p_value verdict",
    'diagnose(29.05, "empty")': "correct slips",
    'draw("empty")': "svg plot save",
}
MANUAL = Path(__file__).parents[1] / "docs" / "api.md"


@pytest.fixture(scope="module")
def public():
    return {name: getattr(snl, name) for name in snl.__all__} | {"Drawing": type(snl.draw("empty"))}


def test_the_exported_names():
    called = {line.partition("(")[0] for line in SIGNATURES}
    assert set(snl.__all__) == {n.partition(".")[0] for n in called} - {"Drawing"} | {
        "BOARDS",
        "Move",
    }
    assert {f"plot.{name}" for name in snl.plot.__all__} == {n for n in called if "plot." in n}
    assert snl.course.__all__ == ["add_exercise", "check", "vary"]


@pytest.mark.parametrize("line", SIGNATURES, ids=lambda line: line.partition("(")[0])
def test_a_signature_is_as_released_and_as_documented(public, line):
    name = line.partition("(")[0]
    parameters = inspect.signature(attrgetter(name)(SimpleNamespace(**public))).parameters.values()
    bare = inspect.Signature(
        [p.replace(annotation=p.empty) for p in parameters if p.name != "self"]
    )
    assert f"{name}{bare}".replace("'", '"') == line
    assert line[name.rfind(".") + 1 :] in MANUAL.read_text(encoding="utf-8")


@pytest.mark.parametrize(("call", "names"), ATTRIBUTES.items(), ids=list(ATTRIBUTES))
def test_a_result_has_the_released_attributes(public, call, names):
    assert set(names.split()) <= set(dir(eval(call, dict(public))))


def test_the_widgets_show_their_state():
    rules = snl.Rules(finish="exact")
    game, editor = snl.play("classic", rules).game, snl.explore("classic", rules)
    assert (
        (game.board, game.rules) == (editor.board, editor.rules) == (snl.BOARDS["classic"], rules)
    )
