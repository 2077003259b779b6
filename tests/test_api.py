"""The public names and signatures. A release may add to these, and may never take from them."""

import inspect
from operator import attrgetter
from pathlib import Path
from types import SimpleNamespace

import pytest

import snl
import snl.course.printing

# As the manual of 1.2.0 shows them.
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
Model.mean_fraction()
Model.remaining()
Model.visits()
Model.endings()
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
Drawing.plot(ax=None)
Drawing.save(path, *, paper=None, tally=False, rules=None, note="")
plot.lengths(*distributions, labels=None, ax=None)
plot.running_mean(sample, exact, *, ax=None)
plot.jump_uses(solution, *, ax=None)
plot.shortest_game(solution, *, ax=None)
plot.policy(model, board, *, ax=None)
plot.transition_matrix(solution, *, ax=None)
plot.jump_effects(board, rules=None, *, ax=None)
play(board="hillside", rules=None, *, players=("person", "computer"), rng=None)
explore(board="hillside", rules=None, *, file=None)
course.check(exercise, answer)
course.vary(chart, /, **choices)
course.printing.print_out(board, name, *, paper="a4")
draw(board, *, heat=None, label="", route=None, marked=(), grey=False, tokens=())
Model(start, turn, finished=None, *, choices=None, name="", score=None, player=None, \
max_outcomes=2000000)
Model.state_values()
Model.choice_values(state)
Model.following(policy, *, player=None)
Model.total(gain)
Model.long_run()
Model.occupancy(turns)
Model.transition_matrix()
Model.play(*, show=None, players=("person", "computer"), rng=None)
course.add_exercise(name, answer=None, *, tolerance=1e-09, hints=None, points=1, cases=None, \
practice=False)
plot.remaining(solution, *, board=None, ax=None)
plot.visits(solution, *, board=None, ax=None)
plot.occupancy(solution, turns, *, board=None, ax=None)
plot.occupancy_slider(solution, *, turns=60, board=None)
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
    "policy following simulate value",
    'solve("empty").turns': LENGTHS,
    'solve("empty").equations()': "lines latex",
    'solve("empty").race(2)': "wins rounds total_turns",
    'solve("empty").race(2).rounds': LENGTHS,
    'simulate("empty")': "turns rolls wins players to_frame",
    "Sample([7])": f"{LENGTHS} values counts sem mean_interval from_counts",
    'compare(Sample([7]), solve("empty").turns)': "consistent p_value verdict",
    'diagnose(29.05, "empty")': "correct slips",
    'draw("empty")': "svg plot save",
    'course.check("3.1", 36)': "exercise status message slip",
}
MANUAL = Path(__file__).parents[1] / "docs" / "api.md"


@pytest.fixture(scope="module")
def public():
    others = {"course": snl.course, "Drawing": type(snl.draw("empty"))}
    return {name: getattr(snl, name) for name in snl.__all__} | others


def name_in(line):
    return line.partition("(")[0]


def signature(public, line):
    """What the line's function takes today, less `self` and the annotations."""
    function = attrgetter(name_in(line))(SimpleNamespace(**public))
    parameters = inspect.signature(function).parameters.values()
    bare = [p.replace(annotation=p.empty) for p in parameters if p.name != "self"]
    return inspect.Signature(bare)


def test_whatever_is_exported_is_pinned():
    exported = {*snl.__all__, *(f"plot.{name}" for name in snl.plot.__all__)}
    exported |= {f"course.{name}" for name in snl.course.__all__}
    names = {name_in(line) for line in SIGNATURES}
    owners = {name.rpartition(".")[0] for name in names}
    assert exported - names - owners == {"BOARDS", "Move"}


@pytest.mark.parametrize("line", SIGNATURES, ids=name_in)
def test_every_call_that_was_released_still_means_the_same(public, line):
    pinned = eval(f"lambda {line.partition('(')[2][:-1]}: None", dict(public))
    then, now = inspect.signature(pinned).parameters, signature(public, line).parameters
    for place, (name, was) in enumerate(then.items()):
        assert now[name].kind == was.kind
        assert was.default is was.empty or now[name].default == was.default
        assert was.kind >= was.KEYWORD_ONLY or [*now][place] == name
    assert all(now[name].default is not now[name].empty for name in now.keys() - then.keys())


def test_the_manual_has_every_signature_as_it_is_today(public):
    manual = MANUAL.read_text(encoding="utf-8")
    calls = {f"{name_in(line).split('.')[-1]}{signature(public, line)}" for line in SIGNATURES}
    assert sorted(call for call in calls if call.replace("'", '"') not in manual) == []


@pytest.mark.parametrize(("call", "names"), ATTRIBUTES.items(), ids=list(ATTRIBUTES))
def test_a_result_has_the_released_attributes(public, call, names):
    assert set(names.split()) <= set(dir(eval(call, dict(public))))


def test_the_widgets_show_their_state():
    rules = snl.Rules(finish="exact")
    game, editor = snl.play("classic", rules).game, snl.explore("classic", rules)
    assert (
        (game.board, game.rules) == (editor.board, editor.rules) == (snl.BOARDS["classic"], rules)
    )
