"""Each limit, tried from both sides, in a process with a cap on its memory and time."""

from collections.abc import Iterator

from benchmarks.measuring import Result, agree, capped

SCRIPT = """
import time
from snl import Board, Die, Model, Rules, parse_board, simulate, solve, tally
from benchmarks.speed import EXACT, local_jumps
huge = local_jumps(10_000)
slog = Board({{6 * k + i: 1 for k in range(22) for i in range(2, 7)}}, size=133)
began = time.perf_counter()
try:
    {call}
    print("answered", end="")
except ValueError:
    print("refused", end="")
print(f" in {{time.perf_counter() - began:.2f}} s")
"""
ANSWERED = {
    "10,000 squares, 200 faces": "solve(huge, Rules(die=Die.fair(200))).turns.std()",
    "1,000 faces, 2,000 squares": "solve(local_jumps(2000), Rules(die=Die.fair(1000))).turns.std()",
    "A race of 100 on 10,000 squares": "solve(huge).race(100).wins",
    "`simulate`, 10⁸ games": "simulate('classic', games=10**8).turns.mean()",
    "`tally`, 10¹⁵ games": "tally('classic', games=10**15)",
    "A board file of 1 MB": "parse_board('3 22' + '\\n# a comment' * 83_000)",
    "The median of a game of 10¹⁷ turns": "solve(slog, EXACT).turns.median()",
}
REFUSED = {
    "10,001 squares": "Board({}, size=10_001)",
    "1,001 faces": "Die.fair(1_001)",
    "10,000 squares with 1,000 faces": "solve(huge, Rules(die=Die.fair(1000))).turns.mean()",
    "The fraction for 10,000 squares": "solve(huge).mean_fraction()",
    "A race of games of 10¹⁷ turns": "solve(slog, EXACT).race(2).wins",
    "A `Model` with no end to its states": "Model(0, lambda n: [(1, n + 1)], lambda n: False)",
    "A race of 101": "solve('classic').race(101)",
    "`simulate`, over 10⁸ games": "simulate('classic', games=10**8 + 1)",
    "`tally`, over 10¹⁵ games": "tally('classic', games=10**15 + 1)",
    "A board file over 1 MB": "parse_board('3 22' + ' ' * 1_100_000)",
    "Playing one game of 10¹⁷ turns": "simulate(slog, EXACT, games=1)",
}


def limits() -> Iterator[Result]:
    for outcome, calls in (("answered", ANSWERED), ("refused", REFUSED)):
        for work, call in calls.items():
            printed, peak = capped(SCRIPT.format(call=call))
            agree(f"{work} should be {outcome}", printed.startswith(outcome))
            yield Result(work, f"{printed}, {peak:,.0f} MB")
