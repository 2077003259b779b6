"""The exercises of lessons 3 and 4, on first-step equations and the Markov chain."""

from dataclasses import replace
from typing import Any

import numpy as np

from snl import BOARDS, Board, Die, Rules, diagnose, solve
from snl.course.judging import Wrong, described, exercise, near, one_number, refusals_as_hints
from snl.words import figure

CLASSIC = BOARDS["classic"]
EXACT, BOUNCE = Rules(finish="exact"), Rules(finish="bounce")
TINY = Board({2: 7, 3: 5, 6: 1, 8: 4}, size=9)
COIN = Rules(finish="exact", die=Die.fair(2), start=1)


@exercise("3.1")
def two_sixes(answer: Any) -> str:
    six = 1 / 6
    wait, _ = np.linalg.solve([[six, -six], [six - 1, 1]], [1, 1])
    slips = [
        (2 / six, "That is the wait for any two sixes. After one six, a miss undoes it."),
        (1 / six**2, "That is B, with one six already rolled. A has to wait for that six too."),
    ]
    near(answer, wait, 0.01, slips, "From A or from B, a miss costs a roll and leads back to A.")
    return f"It takes {wait:.0f} rolls on average. Each situation needed one equation."


@exercise("3.2")
def without_a_snake(answer: Any) -> str:
    jumps = {start: end for start, end in TINY.jumps.items() if start != 6}
    changed, before = solve(replace(TINY, jumps=jumps), COIN), solve(TINY, COIN).turns.mean()
    slips = [(before, "That is the mean with the snake. Square 6 now needs its own equation.")]
    slips += [
        (left, f"That is E[{square}]. The token starts on square 1.")
        for square, left in changed.remaining()[list(changed.resting_squares[1:-1])].items()
    ]
    hint = "Squares 4 and 5 can now lead to 6. From 6, a 2 lands on the other snake."
    near(answer, changed.turns.mean(), 0.001, slips, hint)
    return (
        f"It is {changed.mean_fraction()}, up from {before:.0f}. Removing a snake made the game "
        "longer: that snake led back to both ladders."
    )


@exercise("3.3")
def worst_square(answer: Any) -> str:
    solution, square = solve("classic", EXACT), one_number(answer)
    left = solution.remaining()
    if square not in solution.resting_squares:
        raise Wrong(f"No token rests on square {square:g}. Look among solution.resting_squares.")
    if left[int(square)] < left[list(solution.resting_squares)].max():
        raise Wrong(f"From there {figure(left[int(square)], 2)} turns are left. Another is worse.")
    return (
        f"From there {left[int(square)]:.2f} turns are left, against {left[0]:.2f} before the game "
        "begins. The token has missed the ladder on square 1."
    )


@exercise("3.4")
def winning_by_the_ladder(answer: Any) -> str:
    solution = solve("classic", EXACT)
    chance = solution.jump_uses()[80]
    slips = [
        (chance + solution.turns.mean(), "That counts turns too. A chance has no '1 +'."),
        (1 - chance, "That is the chance of winning by walking onto square 100."),
        (solve("classic").jump_uses()[80], "That is for the overshoot finish. Use the exact one."),
        (1.0, "Every game reaches 100. Count a win only when the move landed on 80."),
        (1 / 6, "That is one roll's chance, from just below 80. Give it for a whole game, from 0."),
        (0.0, "No move ends on 80. Look at where it landed, and sweep until square 0 settles."),
    ]
    hint = "Landing on 80 is worth 1, and on 100 is worth 0. Sweep until square 0 settles."
    near(answer, chance, 0.001, slips, hint)
    return f"It is {chance:.4f}. First-step equations give chances as well as means."


@exercise("4.1")
def over_in_three(answer: Any) -> str:
    turns = solve(TINY, COIN).turns
    slips = [
        (turns.pmf(3), "That is the chance of exactly three turns. Earlier winners stay on 9."),
        (turns.cdf(2), "That is after two turns. Take one more step."),
        (turns.sf(3), "That is the chance that the game is still going."),
    ]
    near(answer, turns.cdf(3), 0.001, slips, "Share out each square's chance along its row.")
    return "You have just multiplied a row by a matrix, which is all that the next cells do."


def _overwritten(matrix: Any) -> bool:
    """Whether this is the matrix for bounce, but with one face's chance wherever several lead."""
    right = solve("classic", BOUNCE).transition_matrix().to_numpy()
    given, rows = np.asarray(matrix, float), [s for s in range(100) if s not in CLASSIC.jumps]
    return given.shape == right.shape and np.allclose(given[rows], (right[rows] > 0) / 6)


@exercise("4.2")
def bounce_matrix(answer: Any) -> str:
    with refusals_as_hints():
        if not np.iterable(answer) or np.asarray(answer, object).ndim != 2:
            raise Wrong(f"This check needs a square table of chances, not {described(answer)}.")
        diagnosis = diagnose(answer, "classic", BOUNCE)
    if not diagnosis.correct:
        if _overwritten(answer):
            raise Wrong("Two faces can end on the same square. Add their chances, with +=.")
        raise Wrong(str(diagnosis))
    return "Only the last few rows changed, and every method of this lesson works on it as it is."


@exercise("4.3")
def ever_on_99(answer: Any) -> str:
    visits = solve("classic", EXACT).visits()[99]
    stay = solve("classic", replace(EXACT, start=99)).visits()[99]
    slips = [
        (visits, "That is the expected number of turns begun there. A chance cannot pass 1."),
        (1 / stay, "That is the chance of leaving 99 in one turn, once the token is there."),
    ]
    hint = "N[0, 99] is the chance of getting there, times the turns spent there if it does."
    near(answer, visits / stay, 0.001, slips, hint)
    return f"It is {visits / stay:.4f}, and a token that gets there stays for {stay:.0f} turns."


@exercise("4.4")
def ending_next_turn(answer: Any) -> str:
    turns = solve("classic", EXACT).turns
    chance = turns.pmf(201) / turns.sf(200)
    slips = [
        (turns.pmf(201), "That is out of all games. Divide by the chance of lasting so long."),
        (1 - chance, "That is the chance that the game goes on."),
        (1 / turns.mean(), "That is 1 / mean, but no game ends in its first few turns."),
    ]
    near(answer, chance, 0.0002, slips, "Divide P(length = 201) by P(length > 200).")
    return (
        f"It is {chance:.4f}, and after 1,000 turns it is {turns.pmf(1001) / turns.sf(1000):.4f}. "
        "A long game is never 'due' to end."
    )
