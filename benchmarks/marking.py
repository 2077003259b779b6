"""Marking a class, beside running its notebooks one after another.

python -m benchmarks.marking [COPIES]     (30 by default)
"""

import csv
import subprocess
import sys
import time
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

import nbformat
from nbclient import NotebookClient

from benchmarks.measuring import Row, agree
from snl.classroom.notebooks import LESSONS, checks_in, worked_solutions

TARGET = 0.7


def marking(copies: int = 30) -> Iterator[Row]:
    book = nbformat.read(next(LESSONS.glob("01-*.ipynb")), as_version=4)
    solved = {name: cell.source for cell in worked_solutions("1") for name in checks_in(cell)}
    for cell in book.cells:
        for name in checks_in(cell):
            cell.source = solved[name]
    with TemporaryDirectory() as scratch:
        paths = [Path(scratch, f"student-{number}.ipynb") for number in range(copies)]
        for path in paths:
            nbformat.write(book, path)
        began = time.perf_counter()
        for path in paths:
            NotebookClient(nbformat.read(path, as_version=4)).execute(
                cwd=scratch, stderr=subprocess.DEVNULL
            )
        between = time.perf_counter()
        command = [sys.executable, "-m", "snl", "mark", scratch, "-o", f"{scratch}/marks.csv"]
        subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
        plain, ours = between - began, time.perf_counter() - between
        with Path(scratch, "marks.csv").open(encoding="utf-8-sig") as file:
            totals = [row["total"] for row in csv.DictReader(file)]
    agree("the worked solutions earn full marks", totals == [str(len(solved))] * copies)
    yield Row(
        f"Marking {copies} copies of lesson 1, beside nbclient on one after another",
        f"at most {TARGET}×",
        f"{ours / plain:.2f}× ({ours:.0f} s against {plain:.0f} s)",
        ours <= TARGET * plain,
    )


if __name__ == "__main__":
    print(*marking(*map(int, sys.argv[1:])))
