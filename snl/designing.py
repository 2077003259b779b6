"""Finding a tidy board with a given mean, by simulated annealing on the solver.

Each step offers one jump many new places, and takes one that is tidy and promises a nearer mean.
The solver then says whether it is. Looks count for less in each sweep, so they give way if need be.
"""

import math
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from snl.engine.arguments import Seed, generator, real, whole
from snl.engine.board import Board
from snl.engine.rules import Rules, rules_for
from snl.markov.table import Floats, Ints
from snl.progress import progress
from snl.solving.solution import solve
from snl.words import counted, listed, significant

Jump = tuple[int, int]
Mean = float | Mapping[Rules, float]

MAX_BOARDS = 1_000  # in one set

# Every number from here on, and not just these, decides which board a seed gives.
SWEEPS, STEPS = 12, 150  # Effort is counted and not timed, so that a seed repeats.
DRAWN = 2_000  # places for a jump, at each step
WEIGHED = 800  # pairs of one of the cheapest places and another jump, for their looks
HOPELESS = 0.3  # A later sweep that ends this far from the target, and little nearer, is the last.
ALONG = np.linspace(0, 1, 7)[:, None, None]  # the points at which a jump is looked at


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
    blank = Board({}, size=size)
    ladders, snakes = whole(ladders, "ladders", 0, size), whole(snakes, "snakes", 0, size)
    targets, tolerance = _targets(mean, blank), _positive(tolerance, "tolerance")
    nearest = _anneal(_Layouts(blank, ladders, snakes, generator(rng)), targets, tolerance)
    if nearest.gap > tolerance:
        raise ValueError(
            f"The search found no board of {blank.size} squares with {counted(ladders, 'ladder')} "
            f"and {counted(snakes, 'snake')} whose mean is within {tolerance:g} of the target. "
            f"The nearest mean was {listed(significant(mean, 6) for mean in nearest.means)}. "
            "Change the target, the tolerance or the numbers of jumps."
        )
    return nearest.board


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
            raise ValueError(f"Only {len(boards)} boards differ. Allow more jumps or tolerance.")
        boards.append(replace(board, name=f"Board {number}"))
    return boards


class _Layouts:
    """Makes layouts that look as if somebody drew them. Points are complex numbers.

    Many jumps at once, such as the `places` for one, are a row of starts over a row of ends.
    """

    def __init__(self, blank: Board, ladders: int, snakes: int, rng: np.random.Generator) -> None:
        self.size, self.rng = blank.size, rng
        self._points = np.array([0, *(complex(*blank.cell(s + 1)) for s in range(self.size))])
        self._ways = [1] * ladders + [-1] * snakes
        # How long each jump would best be: mostly short, and one or two long.
        ranks = np.array([(n + 0.8) / count for count in (ladders, snakes) for n in range(count)])
        self._lengths = 2.2 + (np.clip(0.65 * blank.columns, 2.2, 8) - 2.2) * ranks**2.5

    def first(self) -> list[Jump]:
        """A tidy layout, whatever its mean. Looks need no solver."""
        for _ in range(20):
            jumps = [(s, s) for s in self.rng.integers(self.size, size=len(self._ways))]
            for index in progress([*range(len(jumps))] * 5, "Tidying", 5 * len(jumps)):
                if not (places := self.places(jumps, index)).size:
                    break
                jumps = self.moved(jumps, index, places, np.zeros(places.shape[1]), looks=1)
            else:
                return jumps
        raise ValueError(f"{self.size} squares have no room for {len(self._ways)} tidy jumps.")

    def places(self, jumps: list[Jump], index: int) -> Ints:
        """Where a jump is, and where it could go, mostly nearby. None is tiny or flat."""
        free, drawn = np.setdiff1d(np.arange(2, self.size), _others(jumps, index)), []
        for square in jumps[index] if len(free) else ():
            odds = 1 / (1 + abs(self._points[free] - self._points[square])) ** 2
            drawn.append([square, *self.rng.choice(free, DRAWN, p=odds / odds.sum())])
        starts, ends = places = np.array(drawn, int).reshape(2, -1)
        line = self._points[ends] - self._points[starts]
        is_long = self._ways[index] * (ends - starts) >= np.clip(self.size // 8, 2, 6)
        return places[:, is_long & (abs(line.real) <= 2 * abs(line.imag))]

    def moved(
        self, jumps: list[Jump], index: int, places: Ints, costs: Floats, looks: float
    ) -> list[Jump]:
        """The layout with one jump in a place whose cost and clutter are small."""
        costs = costs - self.rng.gumbel(0, 0.1, len(costs))
        weighed = np.append(0, costs.argsort()[: 3 + WEIGHED // len(jumps)])
        clutter = self._clutter(places[:, weighed], self._lengths[index], _others(jumps, index))
        start, end = places[:, weighed[(costs[weighed] + looks * clutter).argmin()]].tolist()
        return [*jumps[:index], (start, end), *jumps[index + 1 :]]

    def _clutter(self, places: Ints, length: float, others: Ints) -> Any:
        """What a jump from a to b adds to the mess of those from c to d. A crossing costs 2."""
        (a, b), (c, d) = self._points[places][:, :, None], self._points[others][:, None, :]
        across, up = abs((b - a).real), abs((b - a).imag)
        own = 1.5 * abs(np.log(abs(b - a) / length)) + 0.6 * (across > up) + 0.3 * (across == 0)
        crosses = _parts(a, b, c, d) & _parts(c, d, a, b)
        gaps = abs((a + ALONG * (b - a))[:, None] - (c + ALONG * (d - c)))
        near = np.maximum(0, 1 - gaps.min(axis=1) / 0.95)
        touching = 1.5 * near.max(axis=0) + 5 * near.mean(axis=0)  # Lying along another is worst.
        crowding = np.exp(gaps**2 * -len(self._ways) / self.size).mean(axis=(0, 1))
        # Ladders should be all over the board, and so should snakes.
        alike = (b - a).imag * (d - c).imag > 0
        return own[:, 0] + (crosses + touching + crowding * (1 + 2 * alike)).sum(axis=1)


def _others(jumps: list[Jump], index: int) -> Ints:
    """All but one, less any that have no place yet."""
    placed = [(a, b) for n, (a, b) in enumerate(jumps) if n != index and a != b]
    return np.array(placed, int).reshape(-1, 2).T


def _parts(a: Any, b: Any, c: Any, d: Any) -> Any:
    """Whether the line through a and b passes between c and d."""
    return ((c - a) / (b - a)).imag * ((d - a) / (b - a)).imag < -1e-9


class _Trial:
    """A layout, and how far its means are from the targets."""

    def __init__(self, jumps: list[Jump], size: int, targets: dict[Rules, float]) -> None:
        own = next(iter(targets)) if len(targets) == 1 else None
        self.jumps, self.board = jumps, Board(jumps, size=size, rules=own)
        self._solutions = [solve(self.board, rules) for rules in targets]
        self.means = np.array([solution.turns.mean() for solution in self._solutions])
        self.gap = abs(self.means - [*targets.values()]).max()
        self._errors = np.log(self.means.clip(1, 1e200) / [*targets.values()])
        self.miss = _miss(self._errors)

    def guess(self, index: int, places: Ints) -> Any:
        """The miss with one jump in each place. To first order, a jump adds uses × turns lost."""
        errors, old = [], self.jumps[index]
        for solution, error in zip(self._solutions, self._errors, strict=True):
            landings, left = solution.landings, solution.turns.remaining
            with np.errstate(invalid="ignore"):  # Traps give infinities.
                before, after = (landings[a] * (left[b] - left[a]) for a, b in (old, places))
                change = np.nan_to_num((after - before) / solution.turns.mean())
            errors.append(error + change.clip(-9, 9))
        return _miss(np.array(errors))


def _miss(errors: Floats) -> Any:
    """Any jump can mend an error that all the rules share. Few can mend a gap between them."""
    return abs(errors.mean(axis=0)) + 8 * np.ptp(errors, axis=0)


def _anneal(layouts: _Layouts, targets: dict[Rules, float], tolerance: float) -> _Trial:
    """The first trial that meets the targets, or else the nearest."""
    nearest = current = _Trial(layouts.first(), layouts.size, targets)
    hardest = max(10, max(targets.values()) / tolerance / 10)
    for sweep in progress(range(SWEEPS if current.jumps else 0), "Designing", SWEEPS):
        before, looks = nearest.miss, 0.02 ** (sweep / SWEEPS)
        for pull in np.geomspace(10, 10 * hardest, STEPS):  # The next sweep starts gently again.
            index = int(layouts.rng.integers(len(current.jumps)))
            places = layouts.places(current.jumps, index)
            costs = pull * current.guess(index, places)
            jumps = layouts.moved(current.jumps, index, places, costs, looks)
            trial = current if jumps == current.jumps else _Trial(jumps, layouts.size, targets)
            if trial.gap <= tolerance:
                return trial
            if pull * (trial.miss - current.miss) < layouts.rng.exponential(0.5):
                nearest, current = min(nearest, trial, key=lambda each: each.miss), trial
        if sweep > 1 and nearest.miss > max(0.9 * before, HOPELESS):
            break
    return nearest


def _targets(mean: Mean, blank: Board) -> dict[Rules, float]:
    given = mean if isinstance(mean, Mapping) else {Rules(): mean}
    if not given:
        raise ValueError("mean is empty. Give a number, or {Rules(...): number}.")
    return {rules_for(blank, rules): _positive(number, "mean") for rules, number in given.items()}


def _positive(number: float, what: str) -> float:
    if not 0 < real(number, what) < math.inf:
        raise ValueError(f"{what} must be above 0 and finite, not {number}.")
    return float(number)
