import itertools
import math
import pickle
from collections import Counter
from fractions import Fraction

import numpy as np
import pytest

from snl import Die


def test_each_face_owns_its_sixth_of_the_unit_interval():
    die = Die.fair()
    for face in range(1, 7):
        assert die.face((face - 1) / 6) == face
        assert die.face(math.nextafter(face / 6, 0)) == face


@pytest.mark.parametrize("u", [-1e-300, 1, math.nan])
def test_u_outside_the_interval_is_refused(u):
    with pytest.raises(ValueError, match="at least 0 and less than 1"):
        Die.fair().face(u)


def test_each_face_comes_up_near_a_sixth_of_60000_rolls():
    counts = Counter(map(Die.fair().face, np.random.default_rng(1).random(60_000)))
    assert sorted(counts) == [1, 2, 3, 4, 5, 6]
    assert all(abs(n - 10_000) < 4 * math.sqrt(60_000 * 5 / 36) for n in counts.values())


def test_weights_in_any_scale_are_exact():
    rounded = Die(dict.fromkeys(range(1, 7), 0.166666))
    assert rounded == Die.fair(6)
    assert Die(dict.fromkeys(range(1, 7), np.float32(1 / 6))) == Die.fair(6)
    assert rounded.face(0.999999) == 6
    assert Die({1: 0.1, 2: Fraction(1, 5), 3: 0, 4: np.float64(0.7)}).weights == {1: 1, 2: 2, 4: 7}


def test_a_sum_of_dice_counts_the_ways():
    ways = Counter(map(sum, itertools.product(range(1, 7), range(1, 7), range(1, 5))))
    assert Die.sum_of(Die.fair(), Die.fair(), Die.fair(4)).weights == ways


def test_a_die_is_a_frozen_value():
    die = Die({2: 3, 1: 1})
    assert len({die, pickle.loads(pickle.dumps(die)), Die({1: 2, 2: 6})}) == 1
    with pytest.raises(TypeError, match="read-only"):
        die.weights[1] = 5


@pytest.mark.parametrize(
    ("weights", "error", "message"),
    [
        ({}, ValueError, "number of faces must be from 1 to 1,000, not 0"),
        (dict.fromkeys(range(1001), 1), ValueError, "not 1001"),
        ({0: 1, 1: 0}, ValueError, "never moves"),
        ({-1: 1}, ValueError, "a face must be at least 0"),
        ({1: -1}, ValueError, "weight of face 1"),
        ({1: math.nan}, ValueError, "weight of face 1"),
        ({1: "1"}, TypeError, "weight of face 1"),
        (6, TypeError, r"Try Die.fair\(6\)"),
    ],
)
def test_a_senseless_die_is_refused(weights, error, message):
    with pytest.raises(error, match=message):
        Die(weights)


def test_a_sum_of_fair_dice_is_described_as_one():
    assert Die.sum_of(Die.fair(), Die.fair()).describe() == "the total of 2 fair 6-sided dice"
    assert "in the ratio" in Die.sum_of(Die.fair(4), Die.fair()).describe()
