"""What `snl mark` does. All that can be refused is refused before the long wait."""

from argparse import Namespace
from pathlib import Path
from tempfile import TemporaryDirectory, TemporaryFile

from snl.classroom.assignment import read_assignment
from snl.classroom.downloads import read_download
from snl.classroom.gradebook import Gradebook
from snl.classroom.marks import mark_class
from snl.classroom.notebooks import choose, is_clutter
from snl.classroom.reports import Reports, page_names
from snl.classroom.roster import Roster, read_roster
from snl.classroom.submissions import Found, Student, by_folder, by_roster, looks_like_several
from snl.cli.output import cause, save, say
from snl.engine.arguments import whole
from snl.files.writing import csv_bytes, free_name
from snl.words import counted, listed, some


def mark_and_report(options: Namespace) -> None:
    table, seconds = options.output, whole(options.timeout, "--timeout", 1)
    if table.suffix.lower() != ".csv" or table.is_dir():
        raise ValueError(f"The gradebook must be a .csv file, and {table} is not.")
    roster = read_roster(options.students) if options.students else None
    for note in roster.notes() if roster else ():
        say(note)
    if options.column is not None and not (roster and options.lessons):
        raise ValueError("--column needs --lessons, and the gradebook as --students.")
    lessons = [] if options.lessons is None else choose(options.lessons)
    summary, feedback, filled = (
        table.with_name(f"{table.stem}-{name}")
        for name in (
            "summary.html",
            "feedback",
            "gradebook.csv",
        )
    )
    outputs = [table, summary, *([filled] if options.column else [])]
    ours = {path.resolve() for path in [*outputs, feedback, *lessons, options.students] if path}

    with TemporaryDirectory(prefix="snl-") as scratch:
        students, strays = _collect(options.export, Path(scratch), ours, roster, lessons)
        warnings = [] if roster else _several_in_one(students)
        for warning in warnings:
            say(warning)
        assignment = read_assignment(lessons) if lessons else None
        gradebook = None
        if roster and assignment and options.column is not None:
            gradebook = Gradebook(roster, options.column, sum(assignment.points.values()), False)
        pages = {student: feedback / name for student, name in page_names(students).items()}
        feedback.mkdir(parents=True, exist_ok=True)
        for path in [*outputs, *pages.values()]:
            _require_writable(path)
        results = mark_class(students, seconds, assignment)

    reports = Reports(results, assignment)
    saved = [_save(table, csv_bytes(reports.table()))]
    if gradebook and roster:
        pairs = zip(roster.students, map(results.total, students), strict=True)
        totals = {student: total for student, total in pairs if total is not None}
        saved.append(_save(filled, gradebook.filled(totals)))
        if replaced := gradebook.replaced(totals):
            say(f"In {saved[-1]}, totals took the place of {counted(replaced, 'earlier mark')}.")
    links = {s: _save(pages[s], reports.feedback(s)).relative_to(table.parent) for s in students}
    saved.append(_save(summary, reports.summary(links, warnings, strays)))
    for name, note in [*((s.name, note) for s in students for note in s.notes), *strays.items()]:
        print(f"{name}: {note}")
    if absent := [student.name for student in students if not student.handed_in]:
        print(f"Nothing was handed in by {listed(absent)}.")
    for remark in results.remarks:
        say(remark)
    marked = counted(len(students) - len(absent), "student")
    print(f"Marked {marked}. See {listed([*saved, feedback])}.")


def _collect(
    export: Path, scratch: Path, ours: set[Path], roster: Roster | None, lessons: list[Path]
) -> Found:
    files = read_download(export, scratch, ours)
    if roster:
        students, strays = by_roster(files, roster, lessons)
    else:
        folders = (p for p in export.glob("*") if p.is_dir() and p.resolve() not in ours)
        students, strays = by_folder(
            files, [p.name for p in folders if not is_clutter(Path(p.name))]
        )
    if roster and files and not any(student.handed_in for student in students):
        name, reason = next(iter(strays.items()))
        raise ValueError(f"No file in {export} is one student's. For example, {name}: {reason}")
    if not any(student.handed_in for student in students):
        raise ValueError(f"{export} holds no notebook, and no folder of a student.")
    return students, strays


def _several_in_one(students: list[Student]) -> list[str]:
    names = some(repr(s.name) for s in students if looks_like_several(s, len(students) == 1))
    warning = (
        f"{names} may hold several people's work, of which only the best counts. "
        "To give each their own marks, name your class list with --students."
    )
    return [warning] if names else []


def _require_writable(path: Path) -> None:
    try:
        TemporaryFile(dir=path.parent).close()
        if path.exists():
            path.open("r+b").close()
    except OSError as error:
        raise ValueError(
            f"{path} cannot be written: {error.strerror}. Close it if it is open, or use -o."
        ) from None


def _save(path: Path, data: bytes) -> Path:
    """A file that was opened in Excel during the marking must not cost the marks."""
    try:
        save(path, data)
    except OSError as error:
        save(path := free_name(path), data)
        say(f"{cause(error)} It is saved as {path} instead.")
    return path
