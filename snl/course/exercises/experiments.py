"""The exercises of lessons 1 and 2, on simulation."""

import math
import random
import statistics
from collections.abc import Iterator
from dataclasses import replace
from itertools import count, islice, repeat
from numbers import Real
from typing import Any

import numpy as np

from snl import Board, Game, Move, Rules, Sample, compare, diagnose, solve
from snl.course.calling import Endless, call, run
from snl.course.exercises.chains import CLASSIC
from snl.course.judging import Wrong, exercise, near, refusals_as_hints, whole_numbers
from snl.words import counted, percent

# Lesson 2's two editions are hard to tell apart: luck mixes them up 3 times in 100 with the
# fewest games that are accepted, and once in 10,000 with the number that is asked for.
FEWEST_GAMES, ENOUGH_GAMES = 50_000, 200_000
CONFIDENCE = 1 - 1e-5  # A whole school's right programs should pass.
TWO_DECIMALS = 0.0051


def _loaded_die(board: Board, seed: int) -> Iterator[int]:
    """Rolls that repeat. Seed 0 begins with the shortest game, which makes the clearest hint."""
    dice = random.Random(seed)
    yield from () if seed else solve(board).shortest_game()
    yield from (dice.randint(1, 6) for _ in count())


def _played(board: Board, rules: Rules, faces: Iterator[int]) -> list[Move]:
    game = Game(board, rules, players=1)
    while game.winner is None:
        game.roll(next(faces))
    return game.history


def _why_endless(answer: Any) -> Endless:
    """Try the empty board with only 1s, which land on 100, and with only 6s, which pass it."""
    for face, hint in [
        (1, "Is each roll added to the token's square, inside the loop?"),
        (6, "It stops only on 100 itself. A token that passes 100 has finished too."),
    ]:
        try:
            run(answer, {}, repeat(face).__next__)
        except Endless:
            return Endless(hint)
    return Endless("It ends on the empty board. What does it do on a jump's start?")


@exercise("1.1")
def game_length(answer: Any) -> str:
    trials = [(b, seed) for b in (CLASSIC, Board({6: 94, 97: 70})) for seed in range(12)]
    rolls = count()

    def turns_of(board: Board, seed: int) -> float:
        counted_faces = (face for face, _ in zip(_loaded_die(board, seed), rolls, strict=False))
        return call(answer, dict(board.jumps), counted_faces.__next__)

    try:
        given = [turns_of(*trial) for trial in trials]
    except Endless:
        raise _why_endless(answer) from None
    if not (rolled := next(rolls)):
        raise Wrong("Your function never calls roll(). Get every roll from it, not from `random`.")
    if rolled == len(trials):
        raise Wrong("You roll only once a game. roll() belongs in the loop, and `return` after it.")

    def games(finish: str = "overshoot", start: int = 0, **changes: Any) -> list[list[Move]]:
        rules = Rules(finish=finish, start=start)
        return [_played(replace(b, **changes), rules, _loaded_die(b, seed)) for b, seed in trials]

    right = games()
    misses = [each for each in zip(right, given, trials, strict=True) if len(each[0]) != each[1]]
    if not misses:
        return f"It agreed with snl on all {len(trials)} games played with a loaded die."
    slips = [
        (games(jumps={}), 0, "Your token takes no jumps. After a move, is it on a jump's start?"),
        (games(jumps=CLASSIC.jumps), 0, "It always plays the classic board. Use `jumps` instead."),
        (games(size=101), 0, "Your game goes on when the token lands on 100. That should win."),
        (games(finish="exact"), 0, "Your token waits for an exact roll. Passing 100 should win."),
        (games(start=1), 0, "Your token starts on square 1. It should start off the board, on 0."),
        (right, 1, "Every game is one turn too long. What does your count start from?"),
        (right, -1, "Every game is one turn too short. Is the winning turn counted?"),
    ]
    for played, extra, hint in slips:
        if given == [len(moves) + extra for moves in played]:
            raise Wrong(hint)
    moves, said, (board, _) = min(misses, key=lambda miss: (miss[2][0] != CLASSIC, len(miss[0])))
    where = "On the classic board" if board == CLASSIC else f"With the jumps {board.jumps}"
    raise Wrong(
        f"{where}, the rolls {', '.join(str(move.face) for move in moves)} take the token to "
        f"{', '.join(str(move.end) for move in moves)}: {counted(len(moves), 'turn')}. Your "
        f"function says {said:g}. Call roll() once a turn, move, and then take any jump at once."
    )


@exercise("1.2")
def shorter_than_the_mean(answer: Any) -> str:
    turns = solve(CLASSIC).turns
    share = turns.cdf(turns.mean())
    slips = [
        (0.5, "Half of the games are shorter than the median. The mean is somewhere else."),
        (1 - share, "That is the share of games that are longer than the mean."),
    ]
    near(answer, share, 0.02, slips, "Count the games below the mean, and divide by all the games.")
    return f"It is {percent(share)}. A few very long games hold the mean above most of the others."


@exercise("1.3")
def a_thousand_squares(answer: Any) -> str:
    mean = solve(Board({}, size=1000)).turns.mean()
    slips = [
        (1000 / 3.5, "That is 1000 / 3.5, which forgets the steps wasted beyond the last square."),
        (10 * solve("empty").turns.mean(), "That wastes steps ten times. A game ends only once."),
    ]
    near(answer, mean, 0.05, slips, "How far does the token travel, with its wasted steps?")
    return f"It is {mean:.2f} turns. A longer board wastes no more steps than a short one."


@exercise("1.4")
def shortest_game(answer: Any) -> str:
    faces, game = whole_numbers(answer, "[4, 6, 2]"), Game(CLASSIC, players=1)
    for face in faces:
        if game.winner is not None:
            raise Wrong(f"The game is won after {len(game.history)} rolls. Leave out the rest.")
        with refusals_as_hints():
            game.roll(face)
    if game.winner is None:
        route = ", ".join(str(move.end) for move in game.history)
        raise Wrong(f"Those rolls take the token to {route}, which is short of 100.")
    turns = solve(CLASSIC).turns
    if len(faces) > turns.min():
        raise Wrong(f"That wins in {len(faces)} rolls, but fewer will do. Try other ladders.")
    return f"No game is shorter, and only about 1 in {1 / turns.pmf(len(faces)):.0f} is as short."


@exercise("2.1")
def two_bugs(answer: Any) -> str:
    if callable(answer) or isinstance(answer, Real):
        raise Wrong("Play the games, and give the check a list with the length of each one.")
    with refusals_as_hints():
        if isinstance(answer, Iterator):  # Its loop may never end, or never yield.
            first = run(list, islice(answer, 10))
            answer = [*first, *islice(answer, ENOUGH_GAMES - len(first))]
        sample = answer if isinstance(answer, Sample) else Sample(answer)
    if len(sample) < FEWEST_GAMES:
        raise Wrong(f"A bug can hide in {counted(len(sample), 'game')}. Play {ENOUGH_GAMES:,}.")
    exact, counts = getattr(solve("classic-48"), sample.unit), sample.counts()
    fits = compare(sample, exact, confidence=CONFIDENCE).consistent
    if not fits and not (diagnosis := diagnose(sample, "classic-48")).correct:
        raise Wrong(str(diagnosis))
    # A test of fit can miss the other edition, so ask which makes these lengths likelier.
    odds = exact.pmf(counts.index) / solve(CLASSIC).turns.pmf(counts.index)
    if counts.to_numpy() @ np.log(odds) < 0:
        luck = f" If it does, this was bad luck: play {ENOUGH_GAMES:,} games."
        raise Wrong(
            "These lengths look like the other classic edition's. Does your program use the jumps "
            f"of classic-48?{luck if len(sample) < ENOUGH_GAMES else ''}"
        )
    return f"Both bugs are gone. The exact mean is {exact.mean():.2f} turns."


@exercise("2.2")
def standard_error(answer: Any) -> str:
    for lengths in ([12, 40, 25, 19, 64, 25, 31, 88], [*range(7, 107)]):
        given, games = call(answer, list(lengths)), len(lengths)
        spreads = np.array([statistics.stdev(lengths), statistics.pstdev(lengths)])  # Both pass.
        errors = spreads / games**0.5
        if min(abs(errors - given)) < TWO_DECIMALS:
            continue
        slips = [
            (spreads, "That is the spread of single games. A mean of many games varies less."),
            (1.96 * errors, "That is the reach of a 95% interval. Give one error, not 1.96."),
            (spreads / games, "You divided by the number of games. The error shrinks more slowly."),
            (errors * [errors, spreads], "You used the variance, in turns squared. Take a root."),
        ]
        hints = [hint for values, hint in slips if abs(values - given).min() < TWO_DECIMALS]
        right = f"For {games} games with a spread of {spreads[0]:.2f} it should be {errors[0]:.2f}."
        raise Wrong(hints[0] if hints else f"{right} Your function says {given:.2f}.")
    return "One sample can tell you how far its own mean is likely to be from the truth."


@exercise("2.3")
def games_for_two_decimals(answer: Any) -> str:
    z, spread = statistics.NormalDist().inv_cdf(0.975), solve(CLASSIC).turns.std()
    games = (z * spread / 0.01) ** 2
    slips = [
        (games / z**2, "That makes one standard error 0.01. A 95% interval reaches further."),
        (games**0.5, "That is the square root of the number of games."),
        (games * 4, "That makes the whole interval 0.01 wide. It may reach 0.01 on each side."),
    ]
    near(answer, games, games / 10, slips, "Solve 1.96 × standard deviation / √n = 0.01 for n.")
    return f"About {games / 1e6:.0f} million. Each further digit costs 100 times as many games."


@exercise("2.4")
def one_standard_error(answer: Any) -> str:
    share = math.erf(1 / math.sqrt(2))
    slips = [
        (0.95, "That is the coverage of about two standard errors. One catches fewer."),
        (0.95 / 2, "Half the width keeps more than half the catches: means crowd the middle."),
        (1 - share, "That is the share of the intervals that miss."),
    ]
    near(answer, share, 0.035, slips, "Make 4,000 such intervals, and count the catches.")
    return f"About {share:.0%}. An error bar of one standard error misses about one time in three."
