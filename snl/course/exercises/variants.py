"""The exercises of lessons 5 to 7, on house rules, races and new boards."""

from dataclasses import replace
from itertools import product
from typing import Any

from snl import Board, Die, Rules, move
from snl.course.calling import call, refuse_luck
from snl.course.exercises.chains import BOUNCE, CLASSIC, EXACT
from snl.course.judging import (
    SLACK,
    Wrong,
    board,
    exercise,
    near,
    one_number,
    refusals_as_hints,
    whole_numbers,
)
from snl.solving.solution import solve, trap_warning
from snl.words import counted, figure, listed, percent


def _one_more_jump(answer: Any) -> Board:
    """The classic board, with the jump (start, end) or {start: end} added."""
    if isinstance(answer, dict) and len(answer) == 1:
        [answer] = answer.items()
    pair = whole_numbers(answer, "(start, end)")
    if len(pair) != 2:
        raise Wrong(f"A jump is two squares, (start, end), and you gave {len(pair)}.")
    with refusals_as_hints():
        return Board([*CLASSIC.jumps.items(), (pair[0], pair[1])])


def _require_mean(made: Board, target: float, within: float) -> float:
    solution = solve(made)
    if solution.traps:
        raise Wrong(trap_warning(solution))
    mean = solution.turns.mean()
    if abs(mean - target) > within * SLACK:
        mend = "Shorten a snake or lengthen" if mean > target else "Lengthen a snake or shorten"
        raise Wrong(
            f"With the {made.rules.finish} finish its mean is {figure(mean, 2)} turns, which is "
            f"not within {within} of {target}. {mend} a ladder."
        )
    return mean


@exercise("5.1")
def bounce(answer: Any) -> str:
    rolls = list(product(solve(CLASSIC, BOUNCE).resting_squares[:-1], BOUNCE.die.faces))
    refuse_luck(answer, rolls[:6], "Roll no die: use the face that you are given.")
    for square, face in rolls:
        given, right = call(answer, square, face), move(CLASSIC, BOUNCE, square, face)
        if given == right.end:
            continue
        bounces = f"goes up to 100 and back to {right.landed}"
        path = bounces if right.event == "bounce" else f"lands on {right.landed}"
        jumps = f", and then jumps to {right.end}" if right.jumps else ""
        raise Wrong(f"From {square}, a roll of {face} {path}{jumps}. You say {given:g}.")
    return "It agrees with snl on every roll from every square, even a bounce onto a snake."


@exercise("5.2")
def entering_on_one_or_six(answer: Any) -> str:
    mean = solve(CLASSIC, replace(EXACT, enter_on=(1, 6))).turns.mean()
    left = solve(CLASSIC, EXACT).remaining()
    wait = mean - (left[38] + left[6]) / 2
    slips = [
        (wait + left[0], "The entering roll also moves the token, so it does not go on from 0."),
        (wait + (left[1] + left[6]) / 2, "A token that enters with a 1 climbs a ladder at once."),
        (mean + wait, "Two faces let the token in, so it waits less than for a six."),
        (mean + 1, "That is one turn too many: the wait already includes the entering roll."),
    ]
    near(answer, mean, 0.01, slips, "Add the wait to the average of the turns left after it.")
    return f"It is {mean:.2f} turns. The ladder on square 1 pays back much of the wait."


@exercise("5.3")
def best_spinner(answer: Any) -> str:
    faces = one_number(answer)
    means = {n: solve("empty", replace(EXACT, die=Die.fair(n))).turns.mean() for n in range(1, 41)}
    if faces not in means:
        raise Wrong(f"Give a whole number of faces from 1 to {len(means)}, not {faces:g}.")
    mean = means[int(faces)]
    if mean > min(means.values()):
        raise Wrong(f"That takes {figure(mean, 3)} turns. Another spinner is faster.")
    return f"It takes {mean:.3f} turns. More faces save less on the way than they cost at the end."


@exercise("5.4")
def mend_two_dice(answer: Any) -> str:
    solution = solve(_one_more_jump(answer), replace(EXACT, die=Die.sum_of(Die.fair(), Die.fair())))
    if solution.traps:
        raise Wrong(f"{trap_warning(solution)} How could no token ever rest there?")
    return f"Every game now ends, in {figure(solution.turns.mean(), 2)} turns on average."


@exercise("6.1")
def race_to_a_six(answer: Any) -> str:
    first, second = solve(Board({}, size=1), Rules(die=Die({0: 5, 1: 1}))).race(2).wins
    slips = [
        (0.5, "Going first does help: if both would need the same number of rolls, who wins?"),
        (second, "That is the second player's chance."),
        (first - second, "That is the chance of a tie. The first player also wins half the rest."),
        (1 / 2 + 1 / 72, "That counts only a tie on the first roll. Add the later ties."),
    ]
    near(answer, first, 0.001, slips, "A tie on roll k has chance ((5/6)^(k−1) × 1/6)². Add them.")
    return f"It is {first:.4f}. Ties are likelier in a short game, so going first is worth more."


@exercise("6.2")
def fairest_head_start(answer: Any) -> str:
    solution, square = solve(CLASSIC, EXACT), one_number(answer)
    squares = [s for s in solution.resting_squares if s <= 20]
    if square not in squares:
        raise Wrong(f"Choose a square up to 20 on which a token can rest, not {square:g}.")
    wins = {s: solution.race(squares=[0, s]).wins[1] for s in squares}
    found = f"From there the second player wins {percent(wins[int(square)], 2)} of the games."
    if square != min(wins, key=lambda s: abs(wins[s] - 0.5)):
        raise Wrong(f"{found} Another square comes nearer to 50%, from above or below.")
    return f"{found} It takes so many squares because a head start skips ladders too."


@exercise("6.3")
def a_snake_that_helps(answer: Any) -> str:
    changed = _one_more_jump(answer)
    if changed.snakes == CLASSIC.snakes:
        raise Wrong("That is a ladder. A snake's start is higher than its end.")
    saved = solve(CLASSIC, EXACT).turns.mean() - solve(changed, EXACT).turns.mean()
    if saved < 3:
        [(head, tail)] = changed.snakes.items() - CLASSIC.snakes.items()
        if tail in CLASSIC.ladders:
            hint = f"A move takes only one jump, so the token stays on {tail} and does not climb."
        elif head == 81:
            hint = "Its head is well placed. Try other squares for its tail."
        else:
            hint = "Which ladder is worth the most, and where is a token that has just missed it?"
        effect = f"{'saves' if saved > 0 else 'costs'} {figure(abs(saved), 2)} turns"
        raise Wrong(f"That snake {effect}. {hint}")
    return f"It saves {figure(saved, 2)} turns, by giving a second try at the ladder to square 100."


@exercise("6.4")
def another_circle(answer: Any) -> str:
    solution, squares = solve(CLASSIC, BOUNCE), whole_numbers(answer, "[69, 79, 73]")
    if len(squares) != 3 or len(set(squares)) != 3:
        raise Wrong(f"Give three different squares, not {squares}.")
    if set(squares) == {69, 79, 73}:
        raise Wrong("That is the lesson's own circle. Change at least one square.")
    for square in squares:
        if square not in solution.resting_squares[:-1]:
            raise Wrong(f"No token waits on {square}. Choose from 0 to 99, but no jump's start.")
    for a, b in zip(squares, [*squares[1:], squares[0]], strict=True):
        margin = solution.race(squares=[a, b]).wins[0] - solution.race(squares=[b, a]).wins[0]
        if margin < 1e-9:  # Rounding must not decide a dead heat.
            raise Wrong(f"Each square must beat the next, but {a} does not beat {b}.")
    return "Each square beats the next, and the last beats the first. None of them is the best."


@exercise("7.1")
def fifteen_turns(answer: Any) -> str:
    made = board(answer, 36)
    if min(len(made.ladders), len(made.snakes)) < 3:
        has = f"{counted(len(made.ladders), 'ladder')} and {counted(len(made.snakes), 'snake')}"
        raise Wrong(f"Your board has {has}. It needs at least three of each.")
    return f"Its mean is {figure(_require_mean(made, 15, 0.25), 2)} turns."


@exercise("7.2")
def a_steady_board(answer: Any) -> str:
    made = board(answer, 36)
    mean, spread = _require_mean(made, 15, 0.25), solve(made).turns.std()
    if spread * SLACK >= 5:
        raise Wrong(
            f"The mean is right, but the standard deviation is {figure(spread, 2)} turns. "
            "One big setback varies more than many small ones."
        )
    return f"Its mean is {figure(mean, 2)} turns, its standard deviation {figure(spread, 2)}."


@exercise("7.3")
def a_cruel_board(answer: Any) -> str:
    made = board(answer, 36)
    solution, heads = solve(made), made.snakes.keys()
    if not solution.traps:
        if any(heads >= {*range(head, head + 6)} for head in heads):
            raise Wrong(
                "Your wall is complete, but every game ends: a token that it throws back gets "
                "another try at a ladder over it. Where must the snakes' tails be?"
            )
        raise Wrong("Every game ends. How many snakes' heads in a row can a token step over?")
    if not solution.finish_probability:
        raise Wrong("Now no game ends. Give lucky tokens a way over the wall.")
    return trap_warning(solution)


@exercise("7.4")
def two_targets(answer: Any) -> str:
    made = board(answer, 100)
    plain = _require_mean(replace(made, rules=replace(made.rules, finish="overshoot")), 30, 0.1)
    bounced = solve(made, replace(made.rules, finish="bounce")).turns.mean()
    if abs(bounced - 40) > 0.1 * SLACK:
        raise Wrong(
            f"The overshoot finish is on target, but with bounce the mean is "
            f"{figure(bounced, 2)} turns. Give snl.design both targets at once."
        )
    means = listed(figure(mean, 2) for mean in (plain, bounced))
    return f"Its means are {means} turns. Look at its last few squares."
