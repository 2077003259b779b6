"""`diagnose`, on matrices from programs that share nothing with snl."""

from fractions import Fraction
from functools import cache

import numpy as np
import pandas as pd
import pytest
from scipy.sparse import csr_array
from students import BUGS, CLASSIC, SMALL, blames, students_matrix

from snl import Board, Rules, diagnose
from snl.diagnosing import matrix_diagnosis

RESTING = [square for square in range(101) if square not in CLASSIC]


@pytest.fixture(scope="module", autouse=True)
def each_faulty_game_is_solved_once():
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(matrix_diagnosis, "_matrix_of", cache(matrix_diagnosis._matrix_of))
        yield


def with_rows_of_starts(fill):
    matrix = students_matrix()
    for start, end in CLASSIC.items():
        matrix[start] = fill * np.eye(101)[end]
    return matrix


def running_past_the_end():
    matrix = np.diag([0.0] * 100 + [1.0] * 6)
    for square in range(100):
        for to in range(square + 1, square + 7):
            matrix[square, CLASSIC.get(to, to)] += 1 / 6
    return matrix


LAYOUTS = {
    "every square": students_matrix,
    "without jump starts": lambda: students_matrix()[np.ix_(RESTING, RESTING)],
    "without the last square": lambda: students_matrix()[:100, :100],
    "without either": lambda: students_matrix()[np.ix_(RESTING[:-1], RESTING[:-1])],
    "empty rows for starts": lambda: with_rows_of_starts(0),
    "starts that lead to their ends": lambda: with_rows_of_starts(1),
    "squares past the end": running_past_the_end,
    "rounded": lambda: students_matrix().round(3),
    "built from 0.17": lambda: students_matrix() * np.array([[1.02]] * 100 + [[1]]),
    "single precision": lambda: students_matrix().astype(np.float32),
    "sparse": lambda: csr_array(students_matrix()),
    "fractions": lambda: [[Fraction(round(6 * p), 6) for p in row] for row in students_matrix()],
    "labelled, in any order": lambda: pd.DataFrame(students_matrix()).iloc[::-1, ::-1],
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_the_usual_layouts_are_correct(layout):
    assert diagnose(LAYOUTS[layout](), "classic").correct


def test_a_jump_that_ends_on_a_start_keeps_that_row():
    jumps, kept = {2: 7, 7: 9}, [0, 1, 3, 4, 5, 6, 7, 8, 9, 10]
    matrix = students_matrix(jumps, goal=10)
    assert diagnose(matrix[np.ix_(kept, kept)], Board(jumps, size=10)).correct
    matrix[7] = 0
    assert "Row 7 sums to 0" in str(diagnose(matrix, Board(jumps, size=10)))


@pytest.mark.parametrize("layout", ["every square", "without jump starts"])
def test_transposed(layout):
    diagnosis = diagnose(LAYOUTS[layout]().T, "classic")
    assert not diagnosis.correct
    assert "transposed" in str(diagnosis)


def test_a_row_that_does_not_sum_to_one():
    matrix = students_matrix()
    matrix[50, 53] = 1 / 6  # = where += was needed: a 3 goes there, and so does a 6, by the snake
    fault = "Row 50 sums to 5/6, not 1: the chance of going to 53 should be 1/3, not 1/6."
    assert fault in str(diagnose(matrix, "classic"))


def test_a_last_square_that_does_not_absorb():
    matrix = students_matrix()
    matrix[100, 100] = 0
    fault = "Row 100 sums to 0, not 1: the chance of staying on 100 should be 1, not 0."
    assert fault in str(diagnose(matrix, "classic"))


def test_rows_that_miss_a_jump():
    board, matrix = Board(SMALL, size=20), students_matrix(SMALL, goal=20)
    matrix[1, [2, 7]] += 1 / 6, -1 / 6
    assert "Row 1 misses the ladder 2→7." in str(diagnose(matrix, board))
    assert "Column 1 misses the ladder 2→7." in str(diagnose(matrix.T, board))
    forgetful = students_matrix({a: b for a, b in SMALL.items() if a != 17}, goal=20)
    faults = [f"- Row {row} misses the snake 17→9." for row in range(12, 16)]
    assert str(diagnose(forgetful, board)).splitlines()[1:] == [
        *faults,
        "- In all, 5 rows are wrong.",
    ]


@pytest.mark.parametrize("slip", [s for s in BUGS if not {"start", "miscount"} & BUGS[s].keys()])
def test_a_matrix_points_at_its_slip(slip):
    diagnosis = diagnose(students_matrix(**BUGS[slip]), "classic")
    assert not diagnosis.correct
    assert blames(diagnosis, slip)


def test_a_matrix_with_no_square_zero_starts_on_one():
    diagnosis = diagnose(students_matrix()[1:, 1:], "classic")
    assert blames(diagnosis, "starts on square 1")
    assert "Row" not in str(diagnosis)
    assert diagnose(students_matrix()[1:, 1:], "classic", Rules(start=1)).correct


def test_two_slips_in_a_transposed_matrix():
    diagnosis = diagnose(students_matrix(faces=range(1, 8), finish="bounce").T, "classic")
    assert blames(diagnosis, "a 7", "bounce")
    assert "transposed" in str(diagnosis)


def test_a_matrix_of_rolls_is_not_one_of_turns():
    diagnosis = diagnose(students_matrix(), "classic", Rules(again_on=(6,)))
    assert blames(diagnosis, "rolls are counted")


def test_special_squares():
    board = Board(SMALL, size=20, miss_turn=(4, 13), roll_again=(9,))
    plain = students_matrix(SMALL, goal=20)
    matrix = np.pad(plain, (0, 2))
    matrix[:, [21, 22]], matrix[:, [4, 13]] = matrix[:, [4, 13]], 0
    matrix[[21, 22], [4, 13]] = 1
    onward = np.eye(23)
    onward[9] = matrix[9]  # A token that rests on 9 rolls again, and cannot come straight back.
    matrix = matrix @ onward
    names = [*range(21), "4, waiting", "13, waiting"]
    swapped = [{4: 21, 21: 4, 13: 22, 22: 13}.get(state, state) for state in range(23)]
    assert diagnose(matrix, board).correct
    assert diagnose(matrix[np.ix_(swapped, swapped)], board).correct
    assert diagnose(pd.DataFrame(matrix, names, names).iloc[::-1, ::-1], board).correct
    assert blames(diagnose(plain, board), "the special squares are ignored")
    matrix[22, 13] = 0
    assert "Row '13, waiting' sums to 0, not 1" in str(diagnose(matrix, board))


def test_a_matrix_of_the_wrong_shape():
    assert "101 × 100 is not square" in str(diagnose(students_matrix()[:, 1:], "classic"))
    assert "The usual one is 101 × 101" in str(diagnose(np.eye(7), "classic"))
