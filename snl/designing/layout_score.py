"""What makes a layout look as if somebody drew it. Points on the board are complex numbers."""

import math
import random

import numpy as np

from snl.engine.board import Board

Jump = tuple[int, int]

ALONG = np.linspace(0, 1, 7)  # the points at which a jump is looked at


class Grid:
    """The geometry of a board of one size."""

    def __init__(self, size: int) -> None:
        blank = Board({}, size=size)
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
        self, up: bool, taken: set[int], dice: random.Random, near: Jump | None = None
    ) -> Jump | None:
        """An allowed ladder or snake on free squares: anywhere, or `near` a given one."""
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
