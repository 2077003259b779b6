"""snl beside each alternative. Every call starts from a new Board, so nothing is cached."""

import os
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from importlib.util import find_spec
from unittest.mock import patch

import numpy as np

import snl
from benchmarks import peers
from benchmarks.measuring import Result, agree, in_turn, ms, peak_memory, speed_ratio, time_ratio

EXACT = snl.Rules(finish="exact")
OURS = "from benchmarks.speed import *; "


def solved() -> snl.Solution:
    return snl.solve(snl.Board(peers.JUMPS), EXACT)


def simulated(games: int) -> snl.Sample:
    return snl.simulate(snl.Board(peers.JUMPS), EXACT, games=games, rng=1).turns


def on_one_thread(games: int) -> snl.Sample:
    with patch.object(os, "cpu_count", lambda: 1):
        return simulated(games)


def local_jumps(size: int) -> snl.Board:
    """In every ten squares, a ladder and a snake that each span a row or two."""
    ladders = {square: square + 15 for square in range(3, size - 20, 10)}
    return snl.Board(ladders | {square: square - 13 for square in range(17, size, 10)}, size=size)


def playing() -> Iterator[Result]:
    numba_loop = peers.numba_loop()
    timings = ours, alone, more, crowd, loop, numba = in_turn(
        7,
        lambda: simulated(10**6),
        lambda: on_one_thread(10**6),
        lambda: simulated(10**7),
        lambda: snl.tally(snl.Board(peers.JUMPS), EXACT, games=10**12, rng=1),
        lambda: peers.plain_loop(20_000),
        lambda: numba_loop(10**6),
    )
    for _, games in timings:
        sample = games if isinstance(games, snl.Sample) else snl.Sample(games)
        agree(repr(sample), snl.compare(sample, solved().turns).p_value > 1e-6)
    for timed, how in ((ours, ""), (alone, " on one thread")):
        yield speed_ratio(f"`simulate`{how}, 10⁶ games, beside a Python loop", timed, loop, 50)
        yield speed_ratio(f"`simulate`{how}, 10⁶ games, beside a Numba loop", timed, numba)
    yield time_ratio("`tally`, 10¹² games, beside the Python loop's 20,000", crowd, loop)
    yield time_ratio("`simulate`, 10⁷ games, beside 10⁶", more, ours)
    yield peak_memory("`simulate`, 10⁷ games", f"{OURS}simulated(10**7).mean()")


def rolled(rng: np.random.Generator | None) -> list[int]:
    lengths = []
    for _ in range(2_000):
        game = snl.Game("classic", EXACT, players=1, rng=rng)
        while game.winner is None:
            game.roll()
        lengths.append(len(game.history))
    return lengths


def rolling() -> Iterator[Result]:
    rng = np.random.default_rng(1)
    timings = in_turn(
        11, lambda: rolled(rng), lambda: rolled(None), lambda: peers.plain_loop(2_000)
    )
    for _, lengths in timings:
        agree("the games", snl.compare(snl.Sample(lengths), solved().turns).p_value > 1e-6)
    for timed, how in zip(timings, ("with a seed", "with the system's generator"), strict=False):
        yield time_ratio(f"`Game.roll` {how}, beside a Python loop", timed, timings[-1])


def solving() -> Iterator[Result]:
    ours, theirs = in_turn(201, lambda: solved().turns.mean(), peers.numpy_mean)
    agree("the mean", abs(ours.answer - theirs.answer) < 1e-10)
    yield time_ratio("Mean, beside a Python loop and `numpy.linalg.solve`", ours, theirs)

    ours, theirs = in_turn(11, lambda: solved().mean_fraction(), peers.icepool_fraction)
    agree("the fraction", ours.answer == theirs.answer)
    yield speed_ratio("Exact fraction, beside icepool", ours, theirs)

    work = "Distribution to 500 turns, beside PyDTMC"
    if find_spec("pydtmc"):
        # PyDTMC inspects the call stack, which is slow under `python -m`, as a Jupyter kernel is.
        with ThreadPoolExecutor(1) as bare:
            ours, theirs, best, table = in_turn(
                51,
                lambda: solved().turns.pmf(np.arange(501)),
                lambda: peers.pydtmc_pmf(500),
                lambda: bare.submit(peers.pydtmc_pmf, 500).result(),
                lambda: solved().chain,
            )
        agree("the distribution", np.allclose(ours.answer, theirs.answer, rtol=0, atol=1e-13))
        yield speed_ratio(work, ours, theirs)
        yield speed_ratio(f"{work} at its best", ours, best)
        found = f"{table.seconds / best.seconds:.0%} of PyDTMC's time ({ms(table.seconds)})"
        yield Result("Of which, tabulating `step`", found)
    else:
        yield Result(work, "not measured: PyDTMC 10 needs Python 3.12")

    large, small = in_turn(
        11, *(lambda n=n: snl.solve(local_jumps(n), EXACT).turns.mean() for n in (10_000, 1_000))
    )
    games = snl.simulate(local_jumps(10_000), EXACT, rng=1).turns
    agree("the mean on 10,000 squares", abs(games.mean() - large.answer) < 5 * games.sem())
    yield time_ratio("Mean on 10,000 squares, beside 1,000", large, small)
    call = "snl.solve(local_jumps(10**4), EXACT).turns.mean()"
    yield peak_memory("Mean on 10,000 squares", OURS + call)


def designing() -> Iterator[Result]:
    (timed,) = in_turn(1, lambda: snl.design_many(30, ladders=8, snakes=8, mean=35, rng=1))
    means = {board: snl.solve(board).mean_fraction() for board in timed.answer}
    agree("the designs", len(means) == 30 and all(abs(m - 35) <= 0.05 for m in means.values()))
    yield Result("Designing 30 boards", f"{timed.seconds:.1f} s")
