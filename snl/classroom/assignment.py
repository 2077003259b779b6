"""What a teacher set: the exercises of some notebooks, with her own as she defined them."""

import re
import time
import warnings
from collections import ChainMap
from copy import deepcopy
from dataclasses import dataclass, field
from pathlib import Path

from snl.classroom.cells import HEADING, checks_in, without_solutions
from snl.classroom.downloads import mentioned
from snl.classroom.kernel import event_loop, scratch_folder, start_kernel
from snl.classroom.notebooks import Notebook, code_cells, read_notebook
from snl.course.exercises import EXERCISES
from snl.course.own import WRITTEN, OwnExercise

PATIENCE = 600  # seconds, for each cell of the teacher's

Own = dict[str, OwnExercise]


@dataclass
class Assignment:
    books: dict[str, Notebook] = field(default_factory=dict)  # by their names, with no ending
    points: dict[str, float] = field(default_factory=dict)  # for every exercise, in order
    own: Own = field(default_factory=dict)
    data: dict[str, Path] = field(default_factory=dict)  # her files, as the cells name them


def read_assignment(paths: list[Path]) -> Assignment:
    found, checked, began = Assignment(), dict[str, Path](), time.time()
    for path in paths:
        found.books[path.stem] = book = read_notebook(path)
        checked |= {name: path for cell in book.cells for name in checks_in(cell)}
        for own in definitions(book, path).values():
            for name, exercise in own.items():
                if found.own.setdefault(name, exercise) != exercise:
                    raise ValueError(f"{path} gives the name {name} to a second exercise.")
        found.data |= data_files(book, path, began)
    if unknown := sorted(checked.keys() - EXERCISES.keys() - found.own.keys()):
        raise ValueError(f"{checked[unknown[0]]} checks {unknown[0]}, but does not add it.")
    for name in sorted({*checked, *found.own}, key=natural_order):
        found.points[name] = found.own[name].points if name in found.own else 1
    if not found.points:
        raise ValueError("There is no exercise in the notebooks that --lessons names.")
    return found


def data_files(book: Notebook, path: Path, began: float) -> dict[str, Path]:
    """The files beside her notebook that students' cells name, and that her run did not write."""
    shown = (without_solutions(c) for c in code_cells(book) if "add_exercise(" not in c.source)
    code = re.sub(r"\bfile=\S+", "", "\n".join(shown))  # An editor's file is each student's own.
    named = {name: file for name in mentioned(code) if (file := path.parent / name).is_file()}
    return {name: file for name, file in named.items() if file.stat().st_mtime < began}


def natural_order(name: str) -> list[str]:
    """So that 1.2 comes before 1.10."""
    return [part.zfill(9) if part.isdecimal() else part for part in re.split(r"(\d+)", name)]


def definitions(book: Notebook, path: Path) -> dict[int, Own]:
    """The exercises that each cell of hers adds, by its index. For that, her notebook is run."""
    if not any("add_exercise" in cell.source for cell in code_cells(book)):
        return {}
    with scratch_folder() as home, event_loop() as loop:
        found = loop.run(_definitions(deepcopy(book), path, home))
    headed = {name for cell in book.cells for name, _ in HEADING.findall(cell.source)}
    for name, each in ChainMap(*found.values()).items():
        if each.kind == WRITTEN and name not in headed:
            raise ValueError(f"{path}: answers to {name} need a heading, ### Exercise {name}.")
    return found


async def _definitions(book: Notebook, path: Path, home: Path) -> dict[int, Own]:
    found = {}
    async with start_kernel(book, path.parent, home) as kernel:
        await kernel.prepare({})
        for index, cell in enumerate(book.cells):
            outcome = await kernel.run(cell, PATIENCE)
            failure = f"{path}: Cell {index + 1} failed: {outcome.problem}"
            if outcome.fatal or (outcome.problem and "add_exercise(" in cell.source):
                raise ValueError(failure)
            if outcome.problem:
                warnings.warn(f"{failure}. Does an answer depend on it?", stacklevel=1)
            if outcome.added:
                found[index] = outcome.added
    return found
