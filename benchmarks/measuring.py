"""Timing two things in turn, and running one in a process of its own."""

import atexit
import io
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
import zipfile
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

# A process inherits its parent's peak memory, so a small one stands between us and the work.
WATCHER = """
import resource, subprocess, sys
cap, seconds = int(sys.argv[1]), int(sys.argv[2])
if sys.platform == "linux":
    resource.setrlimit(resource.RLIMIT_DATA, (cap, cap))
subprocess.run([sys.executable, "-c", sys.argv[3]], timeout=seconds, check=True)
peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss
print(peak / (1e6 if sys.platform == "darwin" else 1e6 / 1024))
"""
CAP_BYTES, CAP_SECONDS = 2 * 10**9, 60
ROOT, RELEASE = Path(__file__).parents[1], "0b0d4d0"


class Row(NamedTuple):
    """One line of the report."""

    work: str
    target: str
    found: str
    met: bool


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


def capped(code: str) -> tuple[str, float]:
    """What `code` prints and its peak in MB, in a new process under the caps. Not for Windows."""
    command = [sys.executable, "-c", WATCHER, str(CAP_BYTES), str(CAP_SECONDS), code]
    *printed, peak = subprocess.check_output(command, text=True).splitlines()
    return "\n".join(printed), float(peak)


@cache
def released() -> Path:
    """A folder with the source of release 1.0.0, from this repository's history."""
    folder = Path(tempfile.mkdtemp(prefix="snl-1.0.0-"))
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    archive = subprocess.check_output(["git", "archive", "--format=zip", RELEASE], cwd=ROOT)
    zipfile.ZipFile(io.BytesIO(archive)).extractall(folder)
    return folder


def agree(what: str, holds: object) -> None:
    """A time means nothing beside a different answer."""
    if not holds:
        sys.exit(f"The answers disagree: {what}.")


def ms(seconds: float) -> str:
    return f"{1000 * seconds:,.{0 if seconds > 0.02 else 2}f} ms"


def faster(work: str, target: float, ours: Timed, theirs: Timed, scale: float = 1) -> Row:
    ratio = scale * theirs.seconds / ours.seconds
    found = f"{ratio:,.1f}× ({ms(ours.seconds)} against {ms(scale * theirs.seconds)})"
    return Row(work, f"{target}× as fast", found, ratio >= target)


def no_slower(work: str, target: float, ours: Timed, theirs: Timed) -> Row:
    ratio = ours.seconds / theirs.seconds
    found = f"{ratio:.1f}× ({ms(ours.seconds)} against {ms(theirs.seconds)})"
    return Row(work, f"at most {target}× the time", found, ratio <= target)


def memory(work: str, target: int, code: str) -> Row:
    _, peak = capped(code)
    return Row(f"{work}: peak memory", f"under {target} MB", f"{peak:.0f} MB", peak < target)
