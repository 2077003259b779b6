"""What a teacher set: the exercises of some notebooks, with her own as she defined them."""

import pickle
import warnings
from dataclasses import dataclass, field
from pathlib import Path
from tempfile import TemporaryDirectory

from snl.classroom.kernel import event_loop, marking_kernel
from snl.classroom.notebooks import LESSONS, Notebook, checks_in, code_cell, read_notebook
from snl.course.exercises import EXERCISES

PATIENCE = 600  # seconds, for each cell of the teacher's
_SAVE = "from snl.classroom import in_kernel as _snl; _snl.save_exercises({path!r})"

Own = dict[str, tuple[float, bytes]]  # each exercise's points and its pickle


@dataclass
class Assignment:
    books: dict[str, Notebook] = field(default_factory=dict)  # by the names of their files
    points: dict[str, float] = field(default_factory=dict)  # for every exercise
    own: Own = field(default_factory=dict)


def read_assignment(paths: list[Path]) -> Assignment:
    found, named = Assignment(), dict[str, Path]()
    for path in paths:
        found.books[path.name] = book = read_notebook(path)
        own = {} if path.parent == LESSONS else own_exercises(path)
        if clash := [name for name in own if found.own.get(name, own[name]) != own[name]]:
            raise ValueError(f"{path} gives the name {clash[0]} to a second exercise. Rename it.")
        found.own |= own
        checked = {name for cell in book.cells for name in checks_in(cell)}
        found.points |= dict.fromkeys(checked & EXERCISES.keys(), 1)
        named |= dict.fromkeys(sorted(checked), path)
        found.points |= {name: points for name, (points, _) in own.items()}
    if unknown := [name for name in named if name not in found.points]:
        raise ValueError(
            f"{named[unknown[0]]} checks {unknown[0]}, but has no add_exercise for it."
        )
    if not found.points:
        raise ValueError("There is no exercise in the notebooks that --lessons names.")
    return found


def own_exercises(path: Path) -> Own:
    """Run her notebook once, so that no exercise depends on anything in a student's copy."""
    with TemporaryDirectory(prefix="snl-") as scratch, event_loop() as loop:
        saved = Path(scratch, "exercises")
        loop.run(_run(path, saved))
        own: Own = pickle.loads(saved.read_bytes())
    return own


async def _run(path: Path, saved: Path) -> None:
    book = read_notebook(path)
    book.cells.append(code_cell(_SAVE.format(path=str(saved)), "snl-last"))
    async with marking_kernel(book, path.parent, None) as kernel:
        for number, cell in enumerate(book.cells, 1):
            outcome = await kernel.run(number, PATIENCE)
            if outcome.problem and cell is book.cells[-1]:
                raise ValueError(f"{path}: {outcome.problem}")
            failure = f"{path}: Cell {number} failed: {outcome.problem}"
            if outcome.fatal or (outcome.problem and "add_exercise(" in cell.source):
                raise ValueError(failure)
            if outcome.problem:
                warnings.warn(f"{failure}. Does an answer depend on it?", stacklevel=1)
