"""Measure snl beside the alternatives, check that the answers agree, and print a table.

python run.py bench [PART ...]     (all by default)

Parts: playing rolling solving models designing widgets page marking setting_up limits
"""

import os
import platform
import sys
from collections.abc import Iterator

from benchmarks.limits import limits
from benchmarks.marking import marking
from benchmarks.measuring import Row
from benchmarks.models import models
from benchmarks.page import page
from benchmarks.setting_up import setting_up
from benchmarks.speed import designing, playing, rolling, solving


def widgets() -> Iterator[Row]:
    from benchmarks import click, edit

    clicks, editing = click.medians(), edit.measure()
    found = f"{clicks['first']:.0f} ms ({clicks['answer']:.0f} ms to Python's roll)"
    yield Row(
        "From a click to the first change on screen", "under 50 ms", found, clicks["first"] < 50
    )
    yield Row("An edit on 100 squares", "under 100 ms", f"{editing:.0f} ms", editing < 100)


PARTS = {
    part.__name__: part
    for part in (
        playing,
        rolling,
        solving,
        models,
        designing,
        widgets,
        page,
        marking,
        setting_up,
        limits,
    )
}


def main(names: list[str]) -> None:
    if not set(names) <= set(PARTS):
        sys.exit(__doc__)
    os.environ["TQDM_DISABLE"] = "1"
    print(f"Python {platform.python_version()}, {platform.machine()}, {os.cpu_count()} cores\n")
    print("| Work | Target | Measured | Met |\n|---|---|---|---|")
    for name in names or PARTS:
        for row in PARTS[name]():
            print(f"| {' | '.join(row[:3])} | {'yes' if row.met else '**no**'} |", flush=True)


main(sys.argv[1:])
