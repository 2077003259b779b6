"""The lessons' self-checks and sliders, and the shape that every lesson keeps.

nbval holds each notebook to its saved outputs, so what is saved can be taken as what happens.
"""

import inspect
import math
import random
import re
import statistics
import subprocess
import sys
from base64 import b64decode
from decimal import Decimal
from fractions import Fraction
from functools import cache, partial
from pathlib import Path

import matplotlib.pyplot as plt
import nbformat
import numpy as np
import pandas as pd
import pytest
from students import CLASSIC, students_matrix

import snl
from snl.course import check, vary
from snl.course.exercises import EXERCISES

NOTEBOOKS = Path(__file__).parents[2] / "notebooks"
LESSONS = sorted(NOTEBOOKS.glob("*.ipynb"))[1:]  # without the tour
every_lesson = pytest.mark.parametrize("path", LESSONS, ids=lambda path: path.stem)


def cells_of(path):
    return nbformat.read(path, as_version=4).cells


def shown_by(cell):
    outputs = cell.get("outputs", [])
    return "\n".join(each.get("text") or each.data["text/plain"] for each in outputs)


def verdicts_in(path):
    return re.findall(r"Exercise (\d+\.\d): ([a-z ]+)\.", "\n".join(map(shown_by, cells_of(path))))


def exercises_of(path):
    return [name for name in EXERCISES if name.startswith(f"{int(path.name[:2])}.")]


# The notebooks


def test_every_check_belongs_to_a_lesson():
    assert sorted(name for path in LESSONS for name in exercises_of(path)) == sorted(EXERCISES)


@every_lesson
def test_every_exercise_has_a_check_that_is_not_tried(path):
    prose = "\n".join(cell.source for cell in cells_of(path) if cell.cell_type == "markdown")
    assert re.findall(r"### Exercise (\d+\.\d)", prose) == exercises_of(path)
    assert verdicts_in(path) == [(name, "not tried yet") for name in exercises_of(path)]
    assert prose.index("**Predict.**") < prose.index("\n## ")
    assert prose.partition("## Summary")[2].count("### Exercise") >= 2


@every_lesson
def test_the_solutions_pass_every_check(path):
    solutions = NOTEBOOKS / "solutions" / f"{path.name[:2]}-solutions.ipynb"
    assert verdicts_in(solutions) == [(name, "right") for name in exercises_of(path)]


@every_lesson
def test_tags_mark_what_a_handout_changes(path):
    for cell in cells_of(path):
        tags = cell.metadata.get("tags", [])
        assert ("exercise" in tags) == bool(re.search(r'\ncheck\("\d+\.\d", \w+\)$', cell.source))
        assert ("solutions-link" in tags) == ("solutions/" in cell.source)


def test_the_tour_leaves_lesson_1_its_question():
    tour = " ".join(cell.source for cell in cells_of(NOTEBOOKS / "00-tour.ipynb"))
    assert not re.search("classic|empty", tour, re.IGNORECASE)


@every_lesson
def test_something_moves_and_is_saved_as_a_picture(path):
    widgets = r"\b(vary|play|snl\.explore|occupancy_slider)\("
    moving = [c for c in cells_of(path) if c.cell_type == "code" and re.search(widgets, c.source)]
    assert moving
    assert all("image/png" in cell.outputs[-1].data for cell in moving)


@pytest.mark.parametrize("path", [*LESSONS, *sorted(NOTEBOOKS.glob("solutions/*.ipynb"))])
def test_links_lead_somewhere(path):
    links = [link for c in cells_of(path) for link in re.findall(r"\]\((\S+\.ipynb)\)", c.source)]
    assert links
    assert all((path.parent / link).is_file() for link in links)


@every_lesson
def test_decimals_in_the_prose_come_from_a_cell_nearby(path):
    cells, unfounded = cells_of(path), []
    for index, cell in enumerate(cells):
        if cell.cell_type == "markdown":
            near = [c for c in cells[max(0, index - 3) : index + 4] if c.cell_type == "code"]
            known = re.findall(r"\d+\.\d+", " ".join(f"{c.source} {shown_by(c)}" for c in near))
            claims = re.sub(r"arXiv \S+", "", cell.source.partition("### Exercise")[0])
            for quoted, decimals in re.findall(r"(\d+\.(\d+))", claims):
                if quoted not in {f"{float(each):.{len(decimals)}f}" for each in known}:
                    unfounded.append(quoted)
    assert not unfounded


# Wrong answers, and the hints that they earn


def loop(*, start=0, last=100, count=0, jumps_first=False, fixed=None):
    def game_length(jumps, roll):
        square, turns, jumps = start, count, jumps if fixed is None else fixed
        while square < last:
            if jumps_first:
                square = jumps.get(square, square) + roll()
            else:
                square += roll()
                square = jumps.get(square, square)
            turns += 1
        return turns

    return game_length


def looping(body, test="square < 100", before="pass"):
    """An answer to 1.1, typed in a notebook."""
    names = {}
    exec(
        f"def game_length(jumps, roll):\n square = turns = 0; {before}\n"
        f" while {test}:\n  turns += 1; {body}\n return turns",
        names,
    )
    return names["game_length"]


MOVE = "square += roll(); square = jumps.get(square, square)"


def games(board="classic-48", sides=6, size=100, count=60_000, rng=1):
    board = snl.Board(snl.BOARDS[board].jumps, size=size)
    return snl.simulate(
        board, snl.Rules(die=snl.Die.fair(sides)), games=count, rng=rng
    ).turns.values


def matrix(finish):
    return students_matrix(finish=finish)


def bounce_without_snakes(square, face):
    return CLASSIC.get(square + face, 100 - abs(100 - square - face))


def sleepy(asleep=1 / 3, ladders_too=False):
    jumps = {3: 16, 5: 7, 15: 25, 18: 20, 21: 32, 12: 2, 14: 11, 17: 4, 31: 19, 35: 22}

    def turn(square):
        for landed in range(square + 1, square + 7):
            end = jumps.get(landed, landed)
            fails = asleep if end < landed or ladders_too else 0
            yield from [((1 - fails) / 6, end), (fails / 6, landed)]

    return turn


def rolls_its_chances(square):
    yield from sleepy(asleep=random.random() < 1 / 3)(square)


def yields_for_ever(square):
    while square < 36:
        yield 1 / 6, square + 1


def never_yields(square):
    while square < 36:
        pass
    yield 1, square


def no_else(square):
    if square == 27:
        return "small"


def holding_at(enough):
    return lambda mine, hers, pot: "hold" if pot >= enough(mine, hers) else "throw"


def locked_up(visitors=False, moves=1, card=20):
    """The share of state 20, a prisoner, from a high power of the small Monopoly's matrix."""
    matrix = np.zeros((21, 21))
    for state, one, other in np.ndindex(21, 6, 6):
        roll = one + other + 2
        landed = (state + roll) % 20 if state < 20 else 5 + roll * moves if one == other else 20
        ends = {3: [0, card, 3, 3], 17: [0, card, 17, 17], 15: [20], 5: [20 if visitors else 5]}
        for end in (ends := ends.get(landed, [landed])):
            matrix[state, end] += 1 / 36 / len(ends)
    return np.linalg.matrix_power(matrix, 1024)[0, 20]


# Bold play goes from 60 to 100 or 20, from 20 by 40 to 80, and from 80 to 100 or 60.
BOLD_FROM_60 = (0.55 + 0.45 * 0.55**3) / (1 - 0.45**2 * 0.55**2)

WRONG = [
    ("1.1", loop(fixed={}), "takes no jumps"),
    ("1.1", loop(fixed=CLASSIC), "always plays the classic board"),
    ("1.1", loop(last=101), "goes on when the token lands on 100"),
    ("1.1", loop(start=1), "starts on square 1"),
    ("1.1", loop(count=1), "one turn too long"),
    ("1.1", loop(count=-1), "one turn too short"),
    ("1.1", loop(jumps_first=True), "100: 7 turns. Your function says 8"),
    ("1.1", looping(MOVE, "square != 100"), "stops only on 100 itself"),
    ("1.1", looping("square = roll()"), "Is each roll added"),
    ("1.1", looping("pass"), "inside the loop"),
    ("1.1", looping("square += 0 if square in jumps else roll()"), "on a jump's start"),
    ("1.1", looping(f"{MOVE}; return turns"), "roll only once"),
    ("1.1", looping("square += face", before="face = roll()"), "roll only once"),
    ("1.1", lambda jumps, roll: print(30), "Printing is not enough"),
    ("1.1", lambda jumps, roll: (31, 100), "one number, not (31, 100)"),
    ("1.1", lambda jumps, roll: jumps[2], "KeyError: 2"),
    ("1.1", lambda jumps, roll: loop()(jumps, lambda: random.randint(1, 6)), "never calls roll()"),
    ("1.1", 35, "the function itself"),
    ("1.2", 0.5, "median"),
    ("1.2", 61.7, "percentage"),
    ("1.3", 285.71, "forgets the steps wasted"),
    ("1.3", 290.5, "ten times"),
    ("1.3", 286.3, "close"),
    ("1.3", 286, "rounded too much"),
    ("1.3", 290, "too high"),
    ("1.4", [4, 6, 2], "14, 20, 22"),
    ("1.4", [4, 6, 2, 6, 6, 6, 2, 2], "wins in 8 rolls"),
    ("1.4", [1, 6, 7], "no 7"),
    ("1.4", [1, 6, 6, 1, 6, 6, 1, 1], "won after 7 rolls"),
    ("2.1", lambda: games(sides=7), "one face too many"),
    ("2.1", lambda: games(size=101), "Landing on 100"),
    ("2.1", lambda: games("classic"), "other classic edition"),
    ("2.1", lambda: games(count=1_000), "can hide"),
    ("2.1", 36.19, "a list with the length of each"),
    ("2.1", loop(), "Play the games"),
    ("2.1", lambda: never_yields(1), "still running"),
    ("2.1", lambda: (1 for _ in iter(int, 1)), "one took 1"),
    ("2.2", statistics.stdev, "single games"),
    ("2.2", lambda x: statistics.stdev(x) / len(x), "divided by the number of games"),
    ("2.2", lambda x: statistics.variance(x) / len(x), "variance"),
    ("2.2", lambda x: 2 * statistics.stdev(x) / len(x) ** 0.5, "should be"),
    ("2.2", lambda x: 1.96 * statistics.stdev(x) / len(x) ** 0.5, "not 1.96"),
    ("2.3", (21, 000, 000), "A comma splits"),
    ("2.3", 5_450_000, "one standard error"),
    ("2.3", 4577, "square root"),
    ("2.3", 1_000_000, "too low"),
    ("2.4", 0.475, "Half the width"),
    ("3.1", 36, "That is B"),
    ("3.1", 12, "any two sixes"),
    ("3.2", 7, "with the snake"),
    ("3.2", Fraction(46, 5), "E[4]"),
    ("3.3", 0, "39.23 turns are left"),
    ("3.3", 87, "No token rests"),
    ("3.4", 0.517, "walking"),
    ("3.4", 48, "percentage"),
    ("3.4", 1 / 6, "one roll's chance"),
    ("3.4", 0, "No move ends on 80"),
    ("3.4", 39.708, "no '1 +'"),
    ("3.4", 0.3, "too low. Landing on 80"),
    ("4.1", 1 / 8, "exactly three"),
    ("4.2", lambda: matrix("bounce").T, "transposed"),
    ("4.2", lambda: matrix("exact"), "finish='exact'"),
    ("4.2", lambda: np.minimum(matrix("bounce"), 1 / 6), "+="),
    ("4.2", 43.3246, "table of chances"),
    ("4.3", 1.552, "cannot pass 1"),
    ("4.4", 1 / 39.225, "1 / mean"),
    ("5.1", bounce_without_snakes, "back to 98, and then jumps to 78"),
    ("5.1", lambda square, face: square + random.randint(1, 6), "Roll no die"),
    ("5.2", 3 + 39.225, "also moves the token"),
    ("5.2", 3 + (39.878 + 39.087) / 2, "climbs a ladder"),
    ("5.3", 15, "Another spinner"),
    ("5.4", (97, 100), "square 99 is trapped"),
    ("5.4", (98, 100), "Square 98 already starts a snake"),
    ("6.1", 0.5, "who wins"),
    ("6.1", 5 / 11, "second player"),
    ("6.1", 0.55, "rounded too much"),
    ("6.2", 8, "Another square comes nearer"),
    ("6.3", (79, 81), "a ladder"),
    ("6.3", (99, 2), "costs"),
    ("6.3", (81, 80), "stays on 80"),
    ("6.3", (81, 79), "other squares for its tail"),
    ("6.3", (29, 27), "Which ladder"),
    ("6.4", [79, 73, 69], "lesson's own"),
    ("6.4", [69, 79, 100], "No token waits on 100"),
    ("6.4", [94, 96, 97], "does not beat"),
    ("6.4", [72, 79, 69], "72 does not beat 79"),
    ("7.1", {2: 9, 18: 35, 34: 3}, "2 ladders and 1 snake"),
    ("7.1", {2: 9, 3: 20, 18: 35, 12: 11, 22: 21, 30: 29}, "Lengthen a snake"),
    ("7.1", snl.BOARDS["classic"], "should have 36"),
    ("7.2", {3: 11, 8: 19, 15: 27, 25: 6, 31: 21, 34: 13}, "many small ones"),
    ("7.3", dict.fromkeys(range(20, 25), 10), "Every game ends"),
    ("7.3", dict.fromkeys(range(20, 26), 3) | {4: 28}, "another try at a ladder"),
    ("7.3", dict.fromkeys(range(20, 26), 10), "no game ends"),
    ("7.4", {50: 41}, "both targets"),
    ("8.1", sleepy(asleep=0), "always bite"),
    ("8.1", sleepy(asleep=2 / 3), "two times in three"),
    ("8.1", sleepy(asleep=1 / 4), "From square 6, the chance of ending on 2 is 0.1111"),
    ("8.1", sleepy(ladders_too=True), "ladders sleep too"),
    ("8.1", lambda square: [(1 / 3, square + face) for face in range(1, 7)], "add up to 2"),
    ("8.1", lambda square: [(square + 1, 1 / 6)], "a pair (chance, square), not (2, 0.1"),
    ("8.1", lambda square: (1 / 6, square + 1), "a pair (chance, square)"),
    ("8.1", lambda square: ((1 / 6, 2) for _ in iter(int, 1)), "still running"),
    ("8.1", yields_for_ever, "still running"),
    ("8.1", never_yields, "still running"),
    ("8.1", lambda square: (pair for pair in []), "gives nothing"),
    ("8.1", rolls_its_chances, "rolls no dice"),
    ("8.1", lambda square: square + random.randint(1, 6), "rolls no dice"),
    ("8.1", lambda square: [(pair for pair in [])], "Each outcome is a pair"),
    ("8.2", 13.38, "plain game"),
    ("8.2", 15.72, "third 4"),
    ("8.2", 16.06, "first roll is never lost"),
    ("8.2", snl.solve("empty"), ".turns.mean()"),
    ("8.2", math.inf, "never finish"),
    ("8.3", 9.91, "One bite fills all"),
    ("8.3", 11.73, "ladders work only once"),
    ("8.4", 0.605, "there is a capture"),
    ("9.1", lambda square: "big", "takes 39.23 turns. On 27"),
    ("9.1", lambda square: "small", "takes 65.90 turns. The small die is slow"),
    ("9.1", lambda square: "small" if square == 27 else "big", "other ladders"),
    ("9.1", lambda square: [1, 2, 3], "Given 0, you return [1, 2, 3]"),
    ("9.1", no_else, "nothing when given 0. Every way through it must come to a `return`. Is an"),
    ("9.1", lambda square: random.choice(["big", "small"]), "not by chance"),
    ("9.2", 3, "steps from square 1"),
    ("9.2", 15 / 4, "always flips"),
    ("9.2", 45 / 16, "a step is sure"),
    ("9.3", 60, "No ladder"),
    ("9.3", 51, "Refusing that ladder costs"),
    ("9.4", 10.85, "Keep the repeats"),
    ("10.1", 1 / 6, "Look again at 76"),
    ("10.1", 5 / 36, "You can change dice"),
    ("10.1", 1 / 9, "begins with the small die"),
    ("10.1", 0, "lands on 80"),
    ("10.2", 1 / 2, "it is your turn"),
    ("10.2", 3 / 7, "second player"),
    ("10.2", 5 / 7, "That is W(0, 0, 1)"),
    ("10.2", 3 / 5, "Holding gives you"),
    ("10.2", 8 / 15, "holds after the first head"),
    ("10.2", 1, "1 minus hers"),
    # These chances come from value iteration, without snl.
    ("10.3", lambda mine, hers, pot: "throw", "wins 1.9% of its games. It never holds"),
    ("10.3", holding_at(lambda mine, hers: 2), "wins 49.5% of its games. It looks only at the pot"),
    (
        "10.3",
        holding_at(lambda mine, hers: 1 + (mine >= hers)),
        "42.4% of its games. It plays safe",
    ),
    ("10.3", holding_at(lambda mine, hers: 1 + (mine < hers)), "49.1% of its games. It loses"),
    (
        "10.3",
        holding_at(lambda mine, hers: 1 if mine > hers else 10),
        "1.9% of its games. It never",
    ),
    ("10.3", lambda mine, hers, pot: "roll", '"throw" or "hold". Given 0, 0 and 1'),
    ("10.3", lambda mine, hers, pot: "hold" if pot > 1 else None, "nothing when given 0, 0 and 1"),
    ("10.3", lambda mine, hers, pot: random.choice(["throw", "hold"]), "not by chance"),
    ("10.4", 0.55**3 * (0.55 + 0.45 * BOLD_FROM_60), "bold play"),
    ("10.4", (9 / 11) ** 10, "going broke"),
    ("10.4", snl.Model(0, lambda _: [(1, 0)]), "end with .value"),
    ("10.4", 0.1, "fair coin"),
    ("11.1", [1 / 4] * 4, "Read down each column"),
    ("11.1", [7, 3, 5, 6], "ratios are right. Your shares add up to 21"),
    ("11.1", [7 / 6, 1 / 2, 1, 1], "Your shares add up to 3.667"),
    ("11.1", [1 / 3, 2 / 7, 5 / 21, 1 / 7], "wrong order"),
    ("11.1", [0.33, 0.14, 0.24, 0.29], "more digits"),
    ("11.1", [0.3, 0.1, 0.2, 0.4], "square 7's share from 0.400 to 0.250"),
    ("11.1", [0] * 4, "Your shares add up to 0"),
    ("11.1", 1 / 3, "four shares"),
    ("11.2", 0.525129 / 39.2251, "share of the turns"),
    ("11.2", 39.2251 / 0.525129 / 6, "One face in six"),
    ("11.2", 39.2, "one lap"),
    ("11.2", 1 / 0.525129, "in laps"),
    ("11.3", [4, 8, 12], "multiple of 4"),
    ("11.3", [1, 2, 5], "chances settle"),
    ("11.3", [1, 4, 7], "period is 3"),
    ("11.3", [1, 5, 13], "from 1 to 12"),
    ("11.4", lambda: locked_up(visitors=True), "visitors are locked up"),
    ("11.4", lambda: locked_up(moves=0), "also moves it"),
    ("11.4", lambda: locked_up(card=5), "Chance card"),
    ("11.4", pd.Series([0.3, 0.7]), "Pick one of its entries"),
]


@pytest.mark.parametrize(("name", "answer", "hint"), WRONG, ids=[f"{n} {h}" for n, _, h in WRONG])
def test_a_plausible_wrong_answer_earns_its_hint(name, answer, hint):
    if callable(answer) and answer.__code__.co_argcount == 0:  # too slow to make while collecting
        answer = answer()
    verdict = check(name, answer)
    assert (verdict.status, bool(verdict)) == ("wrong", False)
    assert hint in verdict.message


def test_every_check_has_a_wrong_answer_above():
    assert {name for name, _, _ in WRONG} == set(EXERCISES)


@pytest.mark.parametrize(
    ("name", "answer"),
    [
        ("1.1", loop()),
        ("1.2", "62%"),
        ("1.3", Decimal("286.19")),
        ("1.4", np.array([4, 6, 2, 6, 6, 6, 4])),
        ("2.1", pd.Series(games(rng=2))),  # The seed of a poor fit: p = 0.0003.
        ("2.1", iter(games(rng=2))),
        ("2.2", lambda x: np.std(x) / np.sqrt(len(x))),
        ("2.2", lambda x: pd.Series(x).sem()),
        ("2.2", lambda x: round(np.std(x) / len(x) ** 0.5, 2)),
        ("2.3", 2e7),
        ("3.1", np.array([42.0])),
        *(("3.1", edge) for edge in (41.99, 42.01)),
        (3.2, "39/5"),
        *(("3.2", edge) for edge in (7.799, 7.801)),
        ("4.2", matrix("bounce").tolist()),
        ("5.4", {99: 100}),
        ("6.1", 0.545),
        ("6.4", (72, 70, 79)),
        ("7.3", {2: 16} | dict.fromkeys(range(9, 15), 8)),
        ("8.1", sleepy()),
        ("8.1", lambda square: [list(pair) for pair in sleepy(Fraction(1, 3))(square)]),
        # These figures come from value iteration, and from stepping the chances, without snl.
        ("8.2", 16.203453),
        ("8.3", 11.700082),
        ("8.4", 0.394606),
        ("9.2", "5/2"),
        ("9.3", 40),
        ("9.4", 10.263889),
        ("10.1", "7/36"),
        ("10.2", 0.571),  # Neller and Presser's 4/7
        ("10.3", holding_at(lambda mine, hers: 1 + (mine <= hers))),
        ("10.4", (1 - (9 / 11) ** 10) / (1 - (9 / 11) ** 100)),  # the gambler's ruin
        ("11.1", [0.333, 0.143, 0.238, 0.286]),
        ("11.1", {7: "2/7", 5: "5/21", 4: "1/7", 1: "1/3"}),
        ("11.1", pd.Series([7, 3, 5, 6], [1, 4, 5, 7]) / 21),
        ("11.2", 39.225122 / 0.525129),  # the mean, over VanderPlas's bites a game
        ("11.3", (11, 3, 7)),
        ("11.4", locked_up()),
    ],
)
def test_a_right_answer_may_take_any_usual_form(name, answer):
    assert check(name, answer)


def test_an_editor_stands_for_its_board():
    board = snl.Board({3: 11, 8: 19, 15: 27, 25: 6, 31: 21, 34: 13}, size=36)
    assert check("7.1", snl.explore(board))


ODD = [
    *(
        None,
        True,
        "",
        "six",
        "1/0",
        "%",
        b"6",
        -1,
        0,
        10**400,
        math.nan,
        math.inf,
        1j,
        object(),
        int,
    ),
    *([], [[]], [None], [[1, 2], [3]], [10**400] * 2, ["a", "b", "c"], [5, 5, 5], {}, {"a": 1}),
    *({1, 2}, range(3), np.zeros((2, 2)), np.zeros((2, 2, 2)), np.array("x"), pd.DataFrame()),
    *(snl.Rules(), snl.Board({}, size=1), lambda *given: "x", lambda *given: sys.exit()),
]


@pytest.mark.parametrize("name", EXERCISES)
def test_odd_answers_are_wrong_and_never_a_crash(name):
    assert {check(name, answer).status for answer in ODD} == {"wrong"}


def test_an_answer_that_is_partly_filled_in_is_not_tried():
    assert check("6.3", (81, ...)).status == "not tried yet"


@pytest.mark.parametrize("mistake", [TypeError, ValueError])
def test_a_fault_in_a_check_is_not_blamed_on_the_student(monkeypatch, mistake):
    def faulty(answer):
        raise mistake

    monkeypatch.setitem(EXERCISES, "3.1", faulty)
    with pytest.raises(mistake):
        check("3.1", 42)


def swallows_everything(*given):
    while True:
        try:
            while True:
                random.random()
        except:  # noqa: E722
            continue


@pytest.mark.parametrize("wrapped", [lambda function: function, partial, cache])
def test_an_endless_loop_is_stopped(wrapped):
    tracer, out = sys.gettrace(), sys.stdout
    assert "still running" in check("5.1", wrapped(swallows_everything)).message
    assert (sys.gettrace(), sys.stdout) == (tracer, out)
    assert check("1.1", loop())


@pytest.mark.parametrize("name", ["1.1", "2.2", "5.1", "8.1", "9.1", "10.3"])
@pytest.mark.parametrize("generator", [yields_for_ever, never_yields])
def test_every_check_of_a_function_stops_an_endless_generator(name, generator):
    names = {"__name__": "__main__"}  # Under the wrapper, it is still the notebook's code.
    exec(inspect.getsource(generator).replace("(square)", "(*given, square=1)"), names)
    function = names[generator.__name__]
    for answer in function, lambda *given: function():
        assert "still running" in check(name, answer).message


def test_importing_the_course_brings_its_printing():
    code = "import snl.course; snl.course.printing.print_out"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


def test_the_edition_is_told_from_enough_games():
    for seed in range(4):
        assert check("2.1", games(count=200_000, rng=seed))
    for seed in (1, 8):  # With 60,000 games, the second passes for classic-48.
        assert "other classic" in check("2.1", games("classic", count=200_000, rng=seed)).message


def test_those_who_make_the_same_slip_share_its_name():
    assert check("3.3", 0).slip == check("3.3", 99).slip != check("3.3", 87).slip
    assert check("3.1", 42).slip == check("3.1", ...).slip == ""


def test_a_check_leaves_the_students_dice_alone():
    state = random.getstate()
    assert check("1.1", loop())
    assert random.getstate() == state


def test_an_unknown_exercise_is_refused():
    with pytest.raises(ValueError, match=r"no exercise '99\.9'"):
        check("99.9", 1)


def test_an_answer_stays_text_on_the_page():
    assert "&lt;b&gt;" in check("3.1", "<b>")._repr_html_()


# Sliders


def test_a_control_redraws_the_chart():
    calls = []

    def chart(height=2, colour="red"):
        calls.append((height, colour))
        plt.bar([0, 1], [1, height], color=colour)

    mine = plt.figure()
    widget = vary(chart, height=[1, 2, 3], colour={"Blue": "blue", "Red": "red"})
    first = b64decode(widget._repr_mimebundle_()["image/png"])
    widget.controls["height"].value = 3
    widget.controls["colour"].value = "blue"
    assert calls == [(2, "red"), (3, "red"), (3, "blue")]
    assert first.startswith(b"\x89PNG")
    assert b64decode(widget._repr_mimebundle_()["image/png"]) != first
    assert (plt.get_fignums(), mine.axes) == ([mine.number], [])


def test_a_chart_that_fails_says_so_and_recovers():
    widget = vary(lambda n=1: plt.plot([1 / n]), n=[0, 1])
    widget.controls["n"].value = 0
    assert "ZeroDivisionError" in widget._problem.value
    widget.controls["n"].value = 1
    assert not widget._problem.value


@pytest.mark.parametrize(
    ("choices", "words"),
    [
        ({}, "something to vary"),
        ({"m": [1]}, "no argument called m"),
        ({"n": 3}, "must be a list"),
        ({"n": []}, "no choices"),
        ({"n": [1]}, "drew nothing"),
    ],
)
def test_vary_refuses(choices, words):
    with pytest.raises((TypeError, ValueError), match=words):
        vary(lambda n: None, **choices)


def test_a_loop_on_one_line_is_stopped():
    exec("def spins(*given):\n    while True: pass", names := {})
    assert "still running" in check("2.2", names["spins"]).message


@pytest.mark.parametrize(
    ("exercise", "answer", "hint"),
    [("10.4", 0.141, "bold"), ("11.2", 12.4, "within reach"), ("11.2", float("inf"), "rests")],
)
def test_a_slip_that_is_rounded_as_asked_gets_its_hint(exercise, answer, hint):
    assert hint in check(exercise, answer).message.lower()
