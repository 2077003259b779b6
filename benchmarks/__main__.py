"""Measure snl beside the alternatives, check that the answers agree, and print a table.

python run.py bench [PART ...]     (all by default)

Parts: playing rolling solving models designing widgets marking limits
"""

import os
import platform
import sys
from collections.abc import Iterator

from benchmarks.limits import limits
from benchmarks.marking import marking
from benchmarks.measuring import Result
from benchmarks.models import models
from benchmarks.speed import designing, playing, rolling, solving


def widgets() -> Iterator[Result]:
    from benchmarks import click, edit

    clicks, editing = click.medians(), edit.measure()
    found = f"{clicks['first']:.0f} ms ({clicks['answer']:.0f} ms to Python's roll)"
    yield Result("From a click to the first change on screen", found)
    yield Result("An edit on 100 squares", f"{editing:.0f} ms")


PARTS = {
    part.__name__: part
    for part in (playing, rolling, solving, models, designing, widgets, marking, limits)
}


def main(names: list[str]) -> None:
    if not set(names) <= set(PARTS):
        sys.exit(__doc__)
    os.environ["TQDM_DISABLE"] = "1"
    print(f"Python {platform.python_version()}, {platform.machine()}, {os.cpu_count()} cores\n")
    print("| Work | Measured |\n|---|---|")
    for name in names or PARTS:
        for work, measured in PARTS[name]():
            print(f"| {work} | {measured} |", flush=True)


main(sys.argv[1:])
