"""Timing two things in turn, and running one in a process of its own."""

import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from typing import Any, NamedTuple

# A process inherits its parent's peak memory, so a small one stands between us and the work.
RELAY = "import subprocess, sys; sys.exit(subprocess.call(sys.argv[1:]))"
PEAK = """
import resource, sys
peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
print(peak / (1e6 if sys.platform == "darwin" else 1e6 / 1024))
"""
CAP_BYTES, CAP_SECONDS = 2 * 10**9, 180
CAPS = f"""
import resource, signal, sys
signal.alarm({CAP_SECONDS})
if sys.platform == "linux":
    resource.setrlimit(resource.RLIMIT_DATA, ({CAP_BYTES}, {CAP_BYTES}))
"""


class Result(NamedTuple):
    """One line of the report."""

    work: str
    measured: str


class Timed(NamedTuple):
    seconds: float
    answer: Any


def in_turn(rounds: int, *works: Callable[[], Any]) -> list[Timed]:
    """Each work's median time. They take turns, so that a busy moment slows all alike."""
    times: list[list[float]] = [[] for _ in works]
    answers = [work() for work in works]  # The first call pays for imports, and is not timed.
    for _ in range(rounds):
        for work, taken in zip(works, times, strict=True):
            began = time.perf_counter()
            work()
            taken.append(time.perf_counter() - began)
    return [Timed(statistics.median(t), a) for t, a in zip(times, answers, strict=True)]


def apart(code: str, folder: str | None = None) -> tuple[str, float]:
    """What `code` prints and its own peak in MB, in a new process. Not for Windows."""
    command = [sys.executable, "-c", RELAY, sys.executable, "-c", code + PEAK]
    *printed, peak = subprocess.check_output(command, cwd=folder, text=True).splitlines()
    return "\n".join(printed), float(peak)


def capped(code: str) -> tuple[str, float]:
    """The same, under the caps."""
    return apart(CAPS + code)


def agree(what: str, holds: object) -> None:
    """A time means nothing beside a different answer."""
    if not holds:
        sys.exit(f"The answers disagree: {what}.")


def ms(seconds: float) -> str:
    return f"{1000 * seconds:,.{0 if seconds > 0.02 else 2}f} ms"


def speed_ratio(work: str, ours: Timed, theirs: Timed, scale: float = 1) -> Result:
    """How many times as fast we are, if their work is `scale` times smaller."""
    seconds = scale * theirs.seconds
    times = f"{ms(ours.seconds)} against {ms(seconds)}"
    return Result(work, f"{seconds / ours.seconds:,.1f}× as fast ({times})")


def time_ratio(work: str, ours: Timed, theirs: Timed) -> Result:
    times = f"{ms(ours.seconds)} against {ms(theirs.seconds)}"
    return Result(work, f"{ours.seconds / theirs.seconds:.2f}× the time ({times})")


def peak_memory(work: str, code: str) -> Result:
    return Result(f"{work}: peak memory", f"{capped(code)[1]:,.0f} MB")
