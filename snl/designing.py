"""Finding a tidy board with a given mean, by simulated annealing on the solver.

Each step moves one jump. A step is kept if it brings the mean closer or the layout tidier, and
sometimes even if not. Looks count for less in each sweep, so they give way when they must.
"""

import math
import random
from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import cached_property, partial

import numpy as np

from snl.engine.arguments import Seed, generator, real, whole
from snl.engine.board import Board
from snl.engine.rules import Rules, rules_for
from snl.progress import progress
from snl.solving.solution import solve
from snl.words import counted, listed, significant

Jump = tuple[int, int]
Mean = float | Mapping[Rules, float]

MAX_BOARDS = 1_000  # in one set

# Every number from here on, and not just these, decides which board a seed gives.
SWEEPS = 12
EFFORT = 1_000_000  # a sweep's, in moves tabulated: counted and not timed, so that a seed repeats
HOPELESS = 0.3  # A sweep that ends this far from the target, and little nearer, is the last.
ALONG = np.linspace(0, 1, 7)  # the points at which a jump is looked at


def design(
    *,
    ladders: int,
    snakes: int,
    mean: Mean,
    size: int = 100,
    tolerance: float = 0.05,
    rng: Seed = None,
) -> Board:
    """A board whose mean turns for one token are within `tolerance` of `mean`.

    `mean` is a number, for the plain rules, or {Rules: number} to meet several at once.
    The board keeps the rules, if there is one set. No jump touches the first or last square,
    lies flat, or shares a square with another.

    >>> board = design(ladders=3, snakes=3, mean=15, size=36, rng=1)
    >>> round(solve(board).turns.mean(), 1)
    15.0
    """
    taste = _Taste(blank := Board({}, size=size))
    ladders, snakes = whole(ladders, "ladders", 0, size), whole(snakes, "snakes", 0, size)
    targets = _targets(mean, blank)
    dice = random.Random(int(generator(rng).integers(2**63)))  # quicker for one draw at a time
    return _Search(taste, targets, _positive(tolerance, "tolerance"), dice).run(ladders, snakes)


def design_many(
    count: int,
    *,
    ladders: int,
    snakes: int,
    mean: Mean,
    size: int = 100,
    tolerance: float = 0.05,
    rng: Seed = None,
) -> list[Board]:
    """So many different boards for one target, named "Board 1", "Board 2" and so on.

    With the same seed, asking for more boards leaves the earlier ones as they were.
    """
    draw, boards = generator(rng), list[Board]()
    for number in progress(range(1, whole(count, "count", 1, MAX_BOARDS) + 1), "Designing", count):
        for _ in range(20):
            board = design(
                ladders=ladders, snakes=snakes, mean=mean, size=size, tolerance=tolerance, rng=draw
            )
            if board not in boards:
                break
        else:
            raise ValueError(f"The search found only {len(boards)} that differ. Allow more jumps.")
        boards.append(replace(board, name=f"Board {number}"))
    return boards


class _Taste:
    """What makes a layout of one size look as if somebody drew it. Points are complex numbers."""

    def __init__(self, blank: Board) -> None:
        self.size, self.columns = blank.size, blank.columns
        self.points = [0j, *(complex(*blank.cell(square)) for square in range(1, self.size + 1))]
        self._points = np.array(self.points)
        self.least_span = min(6, max(2, self.size // 8))

    def allows(self, start: int, end: int) -> bool:
        """Whether a jump keeps off the first and last squares, and is neither tiny nor flat."""
        if not (1 < start < self.size and 1 < end < self.size):
            return False
        line = self.points[end] - self.points[start]
        return abs(end - start) >= self.least_span and abs(line.real) <= 2 * abs(line.imag)

    def random_jump(
        self, up: bool, others: list[Jump], dice: random.Random, near: Jump | None = None
    ) -> Jump | None:
        """An allowed ladder or snake on free squares: anywhere, or `near` a given one."""
        taken = {square for jump in others for square in jump}
        for _ in range(200):
            if near:
                reach = dice.choice([2, 2 * self.columns])  # along the track, or across rows
                start, end = (s + dice.randint(-reach, reach) * (dice.random() < 0.7) for s in near)
            else:
                start = dice.randint(1, self.size)
                span = dice.randint(1, dice.choice([self.size, 5 * self.columns]))
                end = start + span if up else start - span
            if (end > start) == up and not {start, end} & taken and self.allows(start, end):
                return start, end
        return None

    def lengths_for(self, count: int) -> list[float]:
        """Pleasing lengths for so many jumps: mostly short, and one or two long."""
        longest = min(0.65 * self.columns, 8)
        return [2.2 + max(0, longest - 2.2) * ((n + 0.8) / count) ** 2.5 for n in range(count)]

    def clutter(self, jump: Jump, length: float, others: list[Jump]) -> float:
        """What `jump`, which would best be so long, adds to the mess. A crossing costs about 2."""
        a, b = self.points[jump[0]], self.points[jump[1]]
        across, up = abs((b - a).real), abs((b - a).imag)
        mess = 1.5 * abs(math.log(abs(b - a) / length)) + 0.6 * (across > up) + 0.3 * (across == 0)
        if not others:
            return mess
        starts, ends = np.array(others).T
        c, d = self._points[starts], self._points[ends]
        crosses = (((c - a) / (b - a)).imag * ((d - a) / (b - a)).imag < 0) & (
            ((a - c) / (d - c)).imag * ((b - c) / (d - c)).imag < 0
        )
        theirs = c + ALONG[:, None] * (d - c)
        gaps = abs((a + ALONG * (b - a))[:, None, None] - theirs)
        near = np.maximum(0, 1 - gaps.min(axis=1) / 0.95)
        touching = 1.5 * near.max(axis=0) + 5 * near.mean(axis=0)  # Lying along another is worst.
        crowding = np.exp(gaps**2 * -(len(others) + 1) / self.size).mean(axis=(0, 1))
        # Ladders should be all over the board, and so should snakes.
        alike = (ends > starts) == (jump[1] > jump[0])
        return mess + float((crosses + touching + crowding * (1 + 2 * alike)).sum())


class _Trial:
    """A layout with its means, and a first-order guess at what moving one jump does to them."""

    def __init__(self, jumps: list[Jump], size: int, targets: dict[Rules, float]) -> None:
        own = next(iter(targets)) if len(targets) == 1 else None
        self.jumps, self.board = jumps, Board(jumps, size=size, rules=own)
        self._solutions = [solve(self.board, rules) for rules in targets]
        self.means = [solution.turns.mean() for solution in self._solutions]

    @cached_property
    def _slopes(self) -> list[tuple[list[float], list[float]]]:
        """For each set of rules: the landings on each square, and the turns left from there."""
        slopes = []
        for solution in self._solutions:
            landings = solution.visits("rolls").tolist()
            for start, uses in solution.jump_uses().items():
                landings[start] = uses
            slopes.append((landings, solution.remaining().tolist()))
        return slopes

    def guess(self, old: Jump, new: Jump) -> list[float]:
        guesses = []
        for mean, (landings, left) in zip(self.means, self._slopes, strict=True):
            before, after = (landings[a] * (left[b] - left[a]) for a, b in (old, new))
            change = (after - before) / mean
            guesses.append(mean * math.exp(min(change, 9)) if math.isfinite(change) else 1e200)
        return guesses


class _Search:
    def __init__(
        self, taste: _Taste, targets: dict[Rules, float], tolerance: float, dice: random.Random
    ) -> None:
        self.taste, self.targets, self.tolerance, self.dice = taste, targets, tolerance, dice
        self._trial = partial(_Trial, size=taste.size, targets=targets)
        self.lengths: list[float] = []  # how long each jump would best be

    def run(self, ladders: int, snakes: int) -> Board:
        self.lengths = self.taste.lengths_for(ladders) + self.taste.lengths_for(snakes)
        jumps = self._tidied(self._scatter([True] * ladders + [False] * snakes))
        nearest = current = self._trial(jumps)
        for sweep in progress(range(SWEEPS if jumps else 0), "Designing", SWEEPS):
            before = self._miss(nearest.means)
            for trial in self._sweep(current, looks=0.02 ** (sweep / SWEEPS)):
                nearest, current = min(nearest, trial, key=lambda t: self._miss(t.means)), trial
            if self._met(current.means) or self._miss(nearest.means) > max(0.9 * before, HOPELESS):
                break
        if self._met(current.means):
            return current.board
        raise ValueError(
            f"The search found no board of {self.taste.size} squares with "
            f"{counted(ladders, 'ladder')} and {counted(snakes, 'snake')} whose mean is within "
            f"{self.tolerance:g} of {listed(f'{mean:g}' for mean in self.targets.values())}. "
            f"The nearest mean was {listed(significant(mean, 6) for mean in nearest.means)}. "
            "Change the target, the tolerance or the numbers of jumps."
        )

    def _tidied(self, jumps: list[Jump]) -> list[Jump]:
        """Looks come first, and need no solver."""
        steps = min(80 * len(jumps), 5_000)
        for step in progress(range(steps), "Tidying", steps):
            index, new = self._propose(jumps)
            allowed = self.dice.expovariate(3 * 20 ** (step / steps))
            if self._added_clutter(jumps, index, new) < allowed:
                jumps[index] = new
        return jumps

    def _sweep(self, current: _Trial, looks: float) -> Iterator[_Trial]:
        """The layouts kept while the target pulls ever harder. The next sweep starts gently."""
        one_solve = sum(400 + self.taste.size * len(rules.die.faces) for rules in self.targets)
        hardest = max(10, max(self.targets.values()) / self.tolerance / 10)
        effort, budget = 0, max(EFFORT, 30 * one_solve)
        while effort < budget and not self._met(current.means):
            jumps, weight = current.jumps, 10 * hardest ** (effort / budget)
            index, new = self._propose(jumps)
            allowed = self.dice.expovariate(5) + weight * self._miss(current.means)
            guess = current.guess(jumps[index], new)
            guessed = weight * self._miss(guess)
            effort += 20
            if new == jumps[index] or guessed > allowed + 0.5:
                continue
            allowed -= looks * self._added_clutter(jumps, index, new)
            effort += 100
            if guessed > allowed + (0.5 if self._met(guess) else 0):
                continue
            trial = self._trial([*jumps[:index], new, *jumps[index + 1 :]])
            effort += one_solve
            if self._met(trial.means) or weight * self._miss(trial.means) <= allowed:
                yield (current := trial)

    def _added_clutter(self, jumps: list[Jump], index: int, new: Jump) -> float:
        others, length = jumps[:index] + jumps[index + 1 :], self.lengths[index]
        was, now = (self.taste.clutter(jump, length, others) for jump in (jumps[index], new))
        return now - was

    def _scatter(self, going_up: list[bool]) -> list[Jump]:
        for _ in range(50):
            jumps: list[Jump] = []
            for up in going_up:
                if not (jump := self.taste.random_jump(up, jumps, self.dice)):
                    break
                jumps.append(jump)
            else:
                return jumps
        raise ValueError(f"There is no room for {len(going_up)} tidy jumps. Use a larger size.")

    def _propose(self, jumps: list[Jump]) -> tuple[int, Jump]:
        """Which jump to move, and where to."""
        index = self.dice.randrange(len(jumps))
        old, others = jumps[index], jumps[:index] + jumps[index + 1 :]
        near = old if self.dice.random() < 0.7 else None
        return index, self.taste.random_jump(old[1] > old[0], others, self.dice, near) or old

    def _met(self, means: list[float]) -> bool:
        pairs = zip(means, self.targets.values(), strict=True)
        return all(abs(found - wanted) <= self.tolerance for found, wanted in pairs)

    def _miss(self, means: list[float]) -> float:
        pairs = zip(means, self.targets.values(), strict=True)
        errors = [math.log(min(max(found, 1), 1e200) / wanted) for found, wanted in pairs]
        # Any jump can mend an error that all the rules share. Few can mend a gap between them.
        return abs(sum(errors)) / len(errors) + 8 * (max(errors) - min(errors))


def _targets(mean: Mean, blank: Board) -> dict[Rules, float]:
    given = mean if isinstance(mean, Mapping) else {Rules(): mean}
    if not given:
        raise ValueError("mean is empty. Give a number, or {Rules(...): number}.")
    return {rules_for(blank, rules): _positive(number, "mean") for rules, number in given.items()}


def _positive(number: float, what: str) -> float:
    if not 0 < real(number, what) < math.inf:
        raise ValueError(f"{what} must be above 0 and finite, not {number}.")
    return float(number)
