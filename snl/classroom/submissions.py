"""Finding what each student handed in, and running it again."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from tempfile import TemporaryDirectory

from snl.classroom.downloads import File, lay_out
from snl.classroom.kernel import Outcome, marking_kernel
from snl.classroom.matching import match
from snl.classroom.notebooks import LESSONS, Notebook, checks_in, code_cells, read_notebook
from snl.classroom.roster import Roster
from snl.words import some

MAX_KERNELS = 6  # for one notebook: each death of a kernel means running it all again
MAX_MEGABYTES = 100  # of a notebook, which takes a few times that to read
_KEYS = (b'"cell_type"', b'"nbformat"', b'"kernelspec"')  # One comes early in any notebook.


@dataclass(eq=False)
class Submission:
    """One notebook, and the outcome of each of its cells that ran, by its number from 1."""

    name: str
    file: File
    book: Notebook
    home: int  # how many parts of its path lead to its student's own folder
    files: Sequence[File]  # those that it may read
    outcomes: dict[int, Outcome] = field(default_factory=dict)

    @property
    def handout(self) -> str:
        """The name under which it was handed out, if it says."""
        stamp = self.book.metadata.get("snl_handout")
        return str(stamp.get("name", "")) if isinstance(stamp, dict) else ""

    @property
    def checks(self) -> set[str]:
        return {exercise for cell in self.book.cells for exercise in checks_in(cell)}


@dataclass(eq=False)
class Student:
    name: str
    handed_in: bool = True
    submissions: list[Submission] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


Found = tuple[list[Student], dict[str, str]]  # and why each other file counts for none of them


def by_roster(files: list[File], roster: Roster, lessons: Sequence[Path]) -> Found:
    """The students of a class list, each with the files that fit her alone."""
    students = [Student(each.name) for each in roster.students]
    owned: list[dict[File, int]] = [{} for _ in students]
    strays, archives = {}, {file.archive for file in files}
    titles = [path.stem for path in [*lessons, *LESSONS.glob("*.ipynb")]]
    matches = match([file.name for file in files], roster.students, titles)
    for file, (fits, depth, is_sure) in zip(files, matches, strict=True):
        if len(fits) == 1:
            owned[min(fits)][file] = depth
            if not is_sure and _is_notebook(file):
                doubt = f"{file.name} was counted, but check that no one of a longer name wrote it."
                students[min(fits)].notes.append(doubt)
        elif file.name not in archives:
            names = some(students[n].name for n in sorted(fits)) or "nobody in the list"
            strays[file] = f"It fits {names}, and counts for no one. {file.problem}".strip()
    for student, own in zip(students, owned, strict=True):
        student.handed_in = bool(own)
        # What is in her own folder she may read, whomever else it is named after.
        homes = {file.name.parts[:depth] for file, depth in own.items()}
        shared = [file for home in homes for file in strays if file.name.parts[: len(home)] == home]
        _read(student, own, [*own, *shared], shown_from=0)
    return students, {str(file.name): reason for file, reason in strays.items()}


def by_folder(files: list[File], folders: list[str]) -> Found:
    """With no class list, a student is a folder of the download, or a notebook directly in it."""
    owned: dict[str, dict[File, int]] = {name: {} for name in folders}
    strays: dict[str, str] = {}
    for file in files:
        first, *others = file.name.parts
        if others and first not in strays:  # That is a zip, which may be one student or the class.
            owned.setdefault(first, {})[file] = 1
        elif not others and _is_notebook(file):
            owned.setdefault(file.name.stem.removesuffix(".ipynb"), {})[file] = 1
        elif not others:
            strays[first] = "This is not a notebook."
    students = {Student(name): owned[name] for name in sorted(owned, key=str.casefold)}
    for student, own in students.items():
        _read(student, own, [*own], shown_from=1)
    return [*students], strays


def looks_like_several(student: Student, is_alone: bool) -> bool:
    """Whether a "student" has more copies of an exercise, or further apart, than versions would."""
    for exercise in {name for submission in student.submissions for name in submission.checks}:
        folders = [s.file.name.parent for s in student.submissions if exercise in s.checks]
        if len(folders) > (1 if is_alone else 2) or len(set(folders)) > 1:
            return True
    return False


def _read(student: Student, own: dict[File, int], readable: list[File], shown_from: int) -> None:
    student.notes += [file.problem for file in own if file.problem]
    notebooks = [*filter(_is_notebook, own)]
    for file in notebooks:
        name = "/".join(file.name.parts[shown_from:]) or file.name.name
        try:
            book = _without_outputs(file)
        except (ValueError, OSError) as error:
            student.notes.append(str(error))
            continue
        if _is_worked_solutions(file, book):
            student.notes.append(f"{name} is the worked solutions, and was not marked.")
        elif any("check" in cell.source for cell in code_cells(book)):
            student.submissions.append(Submission(name, file, book, own[file], readable))
    if student.handed_in and not notebooks:
        found = some(file.name.name for file in own) or "nothing"
        student.notes.append(f"There is no notebook. What was handed in is {found}.")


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
    book.metadata = {key: book.metadata[key] for key in book.metadata if key == "snl_handout"}
    for cell in book.cells:
        cell.pop("attachments", None)
    for cell in code_cells(book):
        cell.outputs = []
    return book


async def rerun(submission: Submission, seconds: float, exercises: Path | None) -> None:
    """Run a copy. When a cell takes the kernel with it, begin again without that cell."""
    book, outcomes = submission.book, submission.outcomes
    code = "\n".join(cell.source for cell in code_cells(book))
    for _ in range(MAX_KERNELS):
        with TemporaryDirectory(prefix="snl-", ignore_cleanup_errors=True) as scratch:
            here = lay_out(submission.file, submission.home, submission.files, code, Path(scratch))
            async with marking_kernel(book, here, exercises) as kernel:
                for number in range(1, len(book.cells) + 1):
                    if number not in outcomes or not outcomes[number].fatal:
                        outcomes[number] = await kernel.run(number, seconds)
                        if outcomes[number].fatal:
                            break
                else:
                    return
    raise RuntimeError(f"the kernel was lost {MAX_KERNELS} times")
