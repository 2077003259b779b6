"""Marking a class: beside running its notebooks one after another, and beside ten such classes."""

import csv
import json
import subprocess
import time
import zipfile
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

import nbformat
from nbclient import NotebookClient

from benchmarks.measuring import Result, agree, apart
from snl.classroom.cells import checks_in
from snl.classroom.notebooks import LESSONS, worked_solutions

# The peak is the marker's alone, as each kernel is a process of its own.
MARKER = """
from snl.cli import main
flags = "--lessons 1 --students class.csv --column Grade".split()
assert main(["mark", "download.zip", *flags]) == 0
"""


def marking(students: int = 30) -> Iterator[Result]:
    book = nbformat.read(next(LESSONS.glob("01-*.ipynb")), as_version=4)  # with its outputs
    solved = {name: cell.source for cell in worked_solutions("1") for name in checks_in(cell)}
    for cell in book.cells:
        for name in checks_in(cell):
            cell.source = solved[name]
    text, many = json.dumps(book), 10 * students
    (few, _), (lots, peak) = (_mark(text, count, len(solved)) for count in (students, many))
    with TemporaryDirectory() as scratch:
        began = time.perf_counter()
        for _ in range(students):
            NotebookClient(nbformat.reads(text, 4)).execute(cwd=scratch, stderr=subprocess.DEVNULL)
        plain = time.perf_counter() - began
    work = f"Marking {students} copies of lesson 1, beside nbclient on one after another"
    yield _ratio(work, few, plain)
    yield _ratio(f"Marking {many} students, beside {students}", lots, few)
    work = f"Marking {many} students: the marker's peak memory"
    yield Result(work, f"{peak:.0f} MB")


def _mark(notebook: str, students: int, full_marks: int) -> tuple[float, float]:
    """The seconds and the peak in MB, from a download laid out as Canvas's to the gradebook."""
    with TemporaryDirectory() as scratch:
        rows = ["Student,ID,Grade"]
        with zipfile.ZipFile(Path(scratch, "download.zip"), "w", zipfile.ZIP_DEFLATED) as download:
            for n in range(1000, 1000 + students):
                surname = "".join(chr(ord("k") + int(digit)) for digit in str(n))
                rows.append(f'"{surname.title()}, Ana",{n},')
                download.writestr(f"{surname}ana_{n}_{n + 7}_lesson.ipynb", notebook)
        Path(scratch, "class.csv").write_text("\n".join(rows))
        began = time.perf_counter()
        _, peak = apart(MARKER, scratch)
        seconds = time.perf_counter() - began
        with Path(scratch, "marks-gradebook.csv").open() as file:
            totals = [row["Grade"] for row in csv.DictReader(file)]
    agree("the worked solutions earn full marks", totals == [str(full_marks)] * students)
    return seconds, peak


def _ratio(work: str, ours: float, other: float) -> Result:
    return Result(work, f"{ours / other:.2f}× the time ({ours:.0f} s against {other:.0f} s)")
