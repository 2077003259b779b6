"""Finding what each student handed in, and running it again."""

import shutil
from collections.abc import Collection
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from tempfile import TemporaryDirectory

from snl.classroom.kernel import Outcome, start_kernel
from snl.classroom.notebooks import (
    Notebook,
    code_cell,
    code_cells,
    files_in,
    is_clutter,
    is_notebook,
    read_notebook,
)

MAX_KERNELS = 6  # for one notebook: each death of a kernel means running it all again
# Nobody looks at the outputs, so they need cost no time, and an endless loop of them no memory.
_PREAMBLE = """
def _prepare_for_marking(shell):
    import os, sys
    import snl.course  # so that no cell's time limit pays for it
    sys.stdout = sys.stderr = open(os.devnull, "w", errors="ignore")
    shell.display_pub.publish = shell.display_pub.clear_output = lambda *args, **kwargs: None
    shell.display_formatter.active_types = ["text/plain"]
    shell.user_ns.update(exit=sys.exit, quit=sys.exit)  # IPython's would fail the next cell.
    if sys.platform == "linux":
        import resource
        resource.setrlimit(resource.RLIMIT_DATA, (2**31, 2**31))

_prepare_for_marking(get_ipython())
"""
_VARIABLES = {
    "OMP_NUM_THREADS": "1",  # Each core has a notebook of its own.
    "PIP_DRY_RUN": "1",  # A student's `%pip install` would change the teacher's Python.
    "PIP_NO_INDEX": "1",
}


@dataclass
class Submission:
    """One notebook, and the outcome of each of its cells that ran, by its number from 1."""

    name: str
    book: Notebook
    folder: Path | None  # the files that it may read
    outcomes: dict[int, Outcome] = field(default_factory=dict)


@dataclass
class Student:
    name: str
    submissions: list[Submission] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


def collect(folder: Path, ignored: Collection[Path]) -> tuple[list[Student], list[str]]:
    """The students in `folder`, and the names of the files in it that are nobody's notebook."""
    students: dict[str, Student] = {}
    strays = []
    for entry in sorted(folder.iterdir(), key=lambda path: path.name.casefold()):
        if is_clutter(Path(entry.name)) or entry.resolve() in ignored:
            continue
        if entry.is_dir():
            student = students.setdefault(entry.name, Student(entry.name))
            files = files_in(entry)
            for path in filter(is_notebook, files):
                _add(student, path, path.relative_to(entry).as_posix(), path.parent)
            if not any(map(is_notebook, files)):
                found = ", ".join(path.name for path in files[:5]) or "nothing"
                student.notes.append(f"There is no notebook. The folder holds {found}.")
        elif is_notebook(entry):
            _add(students.setdefault(entry.stem, Student(entry.stem)), entry, entry.name, None)
        else:
            strays.append(entry.name)
    return list(students.values()), strays


def _add(student: Student, path: Path, name: str, folder: Path | None) -> None:
    try:
        book = read_notebook(path)
    except (ValueError, OSError) as error:
        student.notes.append(str(error))
        return
    if any(cell.source.startswith("# Solutions:") for cell in book.cells[:1]):
        student.notes.append(f"{name} is the worked solutions, and was not marked.")
    elif any("check" in cell.source for cell in code_cells(book)):
        student.submissions.append(Submission(name, book, folder))


async def rerun(submission: Submission, seconds: float) -> None:
    """Run a copy. When a cell takes the kernel with it, begin again without that cell."""
    book, outcomes = submission.book.copy(), submission.outcomes
    book.cells = [code_cell(_PREAMBLE, "snl-preamble"), *book.cells]
    for cell in code_cells(book):
        cell.outputs = []
    for _ in range(MAX_KERNELS):
        with TemporaryDirectory(prefix="snl-", ignore_cleanup_errors=True) as scratch:
            if submission.folder:
                _copy(submission.folder, Path(scratch))
            async with start_kernel(book, Path(scratch), **_VARIABLES) as kernel:
                await kernel.run(0, 60)
                for number in range(1, len(book.cells)):
                    if number not in outcomes or not outcomes[number].fatal:
                        outcomes[number] = await kernel.run(number, seconds)
                        if outcomes[number].fatal:
                            break
                else:
                    return
    raise RuntimeError(f"the kernel was lost {MAX_KERNELS} times")


def _copy(folder: Path, scratch: Path) -> None:
    """Links are followed, so that writing to the copy never reaches an original."""
    hidden = shutil.ignore_patterns(".*")
    with suppress(shutil.Error):  # A file that cannot be read fails only the cell that needs it.
        shutil.copytree(
            folder, scratch, ignore=hidden, copy_function=shutil.copyfile, dirs_exist_ok=True
        )
    scratch.chmod(0o700)  # It now has the original's permissions, which may be read-only.
