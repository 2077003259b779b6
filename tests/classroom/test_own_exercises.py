from fractions import Fraction

import numpy as np
import pandas as pd
import pytest

from snl.course import add_exercise, check


@pytest.mark.parametrize("right", [-2.5, 0, 40])
def test_a_teachers_exercise_has_a_tolerance_and_hints(right):
    add_exercise("B.1", right, tolerance=0.1, hints={right + 5: "Five too many."})
    verdicts = [check("B.1", answer) for answer in (right - 0.09, right + 0.11, right + 5, ...)]
    assert [v.status for v in verdicts] == ["right", "wrong", "wrong", "not tried yet"]
    assert verdicts[2].message == "Five too many."


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"name": "10.1"}, "belongs to a lesson"),
        ({"name": 1.10}, "must be text"),
        ({"answer": float("nan")}, "answer must be a finite number"),
        ({"tolerance": -1}, "0 or more"),
        ({"hints": {"Too high.": 4}}, "key of hints"),
        ({"hints": ["Too high."]}, "must be a dict"),
        ({"answer": ...}, "answer must be a finite number, text"),
        ({"answer": [1, None]}, "not None"),
        ({"answer": abs}, "A function needs cases"),
        ({"cases": [(1,)]}, "Nothing else does"),
        ({"answer": abs, "cases": [1, 2]}, "tuples of arguments"),
        ({"answer": abs, "cases": []}, "tuples of arguments"),
        ({"points": -1}, "points must be"),
    ],
)
def test_a_faulty_exercise_is_refused(arguments, cause):
    with pytest.raises((TypeError, ValueError), match=cause):
        add_exercise(**{"name": "B.2", "answer": 1} | arguments)


@pytest.mark.parametrize(
    ("answer", "right", "wrong"),
    [
        ("39/5", [7.8, "7.8", Fraction(39, 5)], [39, True]),
        (np.array([0.5]), [0.5, "50%"], [5]),
        ("Élan", [" éLAN\n", "e\u0301lan", np.str_("élan")], ["elan", "", 3, ["Élan"], None]),
        (True, [True, np.True_], [False, 1, "True", [True]]),
        (np.False_, [False], [0, None, "", []]),
        (
            [1, 2.5],
            [(1, 2.505), np.array([1, 2.5]), pd.Series([1, 2.5], index=[7, 8])],
            [[2.5, 1], [1], [1, 2.5, 0], [True, 2.5], [1, np.nan], 1, "12", {1, 2.5}, [[1, 2.5]]],
        ),
        (np.eye(2), [[[1, 0], (0, 1)], pd.DataFrame(np.eye(2))], [[1, 0, 0, 1], np.ones((2, 2))]),
        (["01", True], [("01 ", np.True_)], [["1", True], ["01", 1]]),
        (range(3), [[0, 1, 2]], [[], range(1, 4)]),
    ],
)
def test_each_kind_of_answer_takes_its_equals_and_nothing_else(answer, right, wrong):
    add_exercise("B.3", answer, tolerance=0.01)
    assert [check("B.3", given).status for given in right] == ["right"] * len(right)
    assert [check("B.3", given).status for given in wrong] == ["wrong"] * len(wrong)
    assert check("B.3", ...).status == "not tried yet"


def test_any_kind_of_answer_has_hints():
    add_exercise("B.4", "median", hints={"Mean": "Long games pull it up."})
    add_exercise("B.5", [1, 2], hints={(2, 1): "The other way round."})
    assert check("B.4", " mean").message == "Long games pull it up."
    assert check("B.5", np.array([2, 1])).message == "The other way round."
    assert check("B.5", [1, 3]).message == "The item at [1] is not right."


def test_a_function_must_agree_in_every_case():
    def endless(square, face):
        while True:
            pass

    hints = {lambda square, face: square + face: "Bounce back from 100."}
    cases = [(3, 4), (98, 5)]
    add_exercise("B.6", lambda s, f: 100 - abs(100 - s - f), cases=iter(cases), hints=hints)
    assert check("B.6", lambda s, f: s + f if s + f <= 100 else 200 - s - f)
    assert check("B.6", lambda s, f: f + s).message == "Bounce back from 100."
    assert "For (98, 5) your function" in check("B.6", lambda s, f: min(s + f, 100)).message
    assert [check("B.6", f).status for f in (7, endless, lambda s: s)] == ["wrong"] * 3
    assert check("B.6", lambda s, f: ...).status == "not tried yet"

    def untouched(square, face):
        """Where a roll leads."""
        ...

    assert check("B.6", untouched).status == "not tried yet"


def test_a_function_cannot_spoil_its_cases():
    add_exercise("B.7", lambda faces: {"last": faces.pop()}, cases=[([1, 2],)])
    assert check("B.7", lambda faces: {"last": faces.pop()})
    assert check("B.7", lambda faces: {"last": max(faces)})
    assert not check("B.7", lambda faces: {"last": 2, "first": 1})


def test_an_exercises_name_stays_text():
    add_exercise("<b>", 1)
    assert "Exercise &lt;b&gt;: right" in check("<b>", 1)._repr_html_()


def test_her_hints_have_her_tolerance():
    add_exercise("B.8", 100, tolerance=0.5, hints={1: "Far too few.", 0: "None?"})
    assert [check("B.8", given).message for given in (1.4, -0.3)] == ["Far too few.", "None?"]
