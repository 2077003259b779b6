"""Finding what each student handed in, and running it again."""

import re
from contextlib import suppress
from copy import copy
from dataclasses import dataclass, field

from snl.classroom.assignment import Assignment
from snl.classroom.cells import HEADING, checks_in
from snl.classroom.downloads import File, lay_out
from snl.classroom.kernel import Outcome, scratch_folder, start_kernel
from snl.classroom.matching import Match, match
from snl.classroom.notebooks import LESSONS, Notebook, code_cells, read_notebook
from snl.classroom.roster import Student
from snl.words import some

MAX_KERNELS = 6  # for one notebook: each death of a kernel means running it all again
MAX_MEGABYTES = 100  # of a notebook, which takes a few times that to read
_KEYS = (b'"cell_type"', b'"nbformat"', b'"kernelspec"')  # One comes early in any notebook.


@dataclass(eq=False)
class Submission:
    """One notebook, and the outcome of each of its cells that ran, by its number from 1."""

    file: File
    book: Notebook
    home: int  # how many parts of its path lead to its student's own folder
    files: list[File]  # those that it may read
    outcomes: dict[int, Outcome] = field(default_factory=dict)


@dataclass(eq=False)
class Work:
    """All that one student handed in. Her `name` tells her from any namesake."""

    name: str
    is_late: bool = False
    submissions: list[Submission] = field(default_factory=list)
    unmarked: list[str] = field(default_factory=list)  # her files that earn nothing
    notes: list[str] = field(default_factory=list)


def share_out(
    files: list[File], works: dict[Student, Work], assignment: Assignment
) -> dict[str, str]:
    """Give the files of one download to their students. Say why each other counts for no one."""
    titles = [*assignment.books, *(path.stem for path in LESSONS.glob("*.ipynb"))]
    archives = {file.archive for file in files}
    files = [file for file in files if file.name not in archives]
    matches = dict(zip(files, match([file.name for file in files], [*works], titles), strict=True))
    strays = [file for file in files if not matches[file].owners]
    for student, work in works.items():
        own = {file: each.depth for file, each in matches.items() if student in each.owners}
        # What is in her own folder she may read, whomever else it is named after.
        homes = {file.name.parts[:depth] for file, depth in own.items()}
        shared = [file for home in homes for file in strays if file.name.parts[: len(home)] == home]
        for file, depth in own.items():
            _take(work, file, depth, [*own, *shared], assignment)
    return {str(f.name): f"{_why(matches[f], works)} {f.problem}".strip() for f in strays}


def _why(stray: Match, works: dict[Student, Work]) -> str:
    if names := some(work.name for student, work in works.items() if student in stray.maybe):
        return f"It counts for no one. It may be the work of {names}: if so, rename it."
    if stray.is_group:
        return "It is a group's work, and counts for no one. Put that in the list, under Group."
    return "It fits nobody in the list, and counts for no one."


def _take(work: Work, file: File, home: int, readable: list[File], assignment: Assignment) -> None:
    work.is_late |= "_LATE_" in str(file.name)
    try:
        book = _without_outputs(file) if _is_notebook(file) else None
    except (ValueError, OSError) as error:
        book, file = None, File(file.name, file.stored, problem=str(error))
    work.notes += filter(None, [file.problem])
    cells = book.cells if book else []
    named = {name for cell in cells for name in checks_in(cell)}
    is_unclear = not named and any("check(" in cell.source for cell in cells)  # They are in a loop.
    named |= {name for cell in cells for name, _ in HEADING.findall(cell.source)}
    is_ours = is_unclear or not named.isdisjoint(assignment.points)
    if is_ours and _is_worked_solutions(file, book):
        work.unmarked.append(f"{file.name} (the worked solutions)")
    elif is_ours:
        work.submissions.append(Submission(file, book, home, readable))
    else:
        work.unmarked.append(str(file.name) + " (none of the exercises that were set)" * bool(book))


def _is_worked_solutions(file: File, book: Notebook) -> bool:
    """A student may use that title too, but ours has its folder, or a link to a lesson."""
    title = book.cells[0].source if book.cells else ""
    is_ours = file.name.parent.name == "solutions" or re.search(r"\]\(\.\./\d\d-", title)
    return title.startswith("# Solutions:") and bool(is_ours)


def _is_notebook(file: File) -> bool:
    """Whether it begins like one, whatever its ending, or claims to be one."""
    start = b""
    with suppress(OSError), file.stored.open("rb") as content:
        start = content.read(4096).replace(b"\0", b"").lstrip(b"\xef\xbb\xbf\xfe\xff \t\r\n")
    is_like = start.startswith(b"{") and any(key in start for key in _KEYS)
    return is_like or file.name.suffix.lower() == ".ipynb"


def _without_outputs(file: File) -> Notebook:
    """Outputs earn nothing, and a large class's would fill the memory."""
    if file.stored.stat().st_size > MAX_MEGABYTES * 1e6:
        raise ValueError(f"{file.name.name} is over {MAX_MEGABYTES} MB, and was not marked.")
    book = read_notebook(file.stored, file.name.name)
    book.metadata = {}
    for cell in book.cells:
        cell.pop("attachments", None)
    for cell in code_cells(book):
        cell.outputs = []
    return book


async def rerun(
    submission: Submission, assignment: Assignment, seconds: float, confined: bool
) -> None:
    """Run a copy. When a cell takes the kernel with it, begin again without that cell."""
    book, outcomes = submission.book, submission.outcomes
    code = "\n".join(cell.source for cell in code_cells(book))
    for _ in range(MAX_KERNELS):
        with scratch_folder() as home:
            own = submission.file, submission.home, submission.files
            here = lay_out(*own, code, assignment.data, home / "work")
            async with start_kernel(book, here, home, "confined" if confined else "free") as kernel:
                await kernel.prepare(assignment.own)
                for number, cell in enumerate(book.cells, 1):
                    if number not in outcomes or not outcomes[number].fatal:
                        outcomes[number] = await kernel.run(copy(cell), seconds)
                        if outcomes[number].fatal:
                            break
                else:
                    return
    raise RuntimeError(f"the kernel was lost {MAX_KERNELS} times")
