"""No figure that a user sees hangs on the last bits of a float, which differ between machines."""

import math
from functools import partial

import pytest

import snl
from snl import Board, Die, Rules, words

NUDGES = (1 - 2e-14, 1 - 2e-16, 1, 1 + 3e-16, 1 + 2e-14)


@pytest.mark.parametrize(
    ("write", "tie", "written"),
    [
        (words.percent, 7 / 16, "43.8%"),
        (words.percent, 1 / 16, "6.2%"),
        (words.percent, 0.001, "0.1%"),
        (words.percent, 0.999, "99.9%"),
        (partial(words.percent, decimals=2), 1 / 32, "3.12%"),
        (words.figure, 2 + 3 / 32, "2.0938"),
        (words.figure, 1e9, "1e+09"),
        (partial(words.figure, decimals=9), 123456.5, "123,456.500000"),
        (words.typeset, 2.75, "2.8"),
        (words.typeset, 1e7, "10⁷"),
        (words.typeset, -1.375e8, "−1.38×10⁸"),
        (words.chance, 115 / 128, "0.898438"),
        (partial(words.significant, digits=2), 0.375, "0.38"),
        (words.decimals_for, 0.02, 2),
        (words.round_up, 20, 20),
    ],
)
def test_a_tie_is_written_alike_from_either_side(write, tie, written):
    assert {write(tie * nudge) for nudge in NUDGES} == {written}


def test_nothing_is_rounded_to_a_certainty_or_to_minus_zero():
    assert words.percent(math.nextafter(1, 0)) == words.percent(0.9992) == ">99.9%"
    assert words.percent(1e-300, 4) == "<0.0001%"
    assert (words.figure(-1e-17), words.percent(-1e-17)) == ("0.0000", "0%")


@pytest.mark.parametrize("sides", range(2, 12))
def test_a_sure_win_is_exactly_1_and_any_other_is_less(sides):
    solution = snl.solve(Board({}, size=200), Rules(die=Die.fair(sides)))
    assert solution.race(squares=[190, 0]).wins.tolist() == [1, 0]  # Ten turns at most.
    assert solution.race(squares=[90, 0]).wins[0] < 1
