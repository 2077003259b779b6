"""Finding, reading and writing notebook files."""

import re
import warnings
from pathlib import Path, PurePath
from typing import Any, TypeAlias

import nbformat

from snl.files.writing import expanded
from snl.words import listed

Notebook: TypeAlias = Any  # nbformat's nodes are dicts with untyped attributes.
Cell: TypeAlias = Any

_PACKAGE = Path(__file__).resolve().parents[1]
# A wheel has the lessons inside the package, and a checkout beside it.
LESSONS = (_PACKAGE if (_PACKAGE / "notebooks").is_dir() else _PACKAGE.parent) / "notebooks"
_CLUTTER = {"__macosx", "__pycache__", "thumbs.db", "desktop.ini", "icon\r"}


def is_clutter(path: PurePath) -> bool:
    """Whether a system or a program left this file, and not a person."""
    return any(part.startswith((".", "~$")) or part.lower() in _CLUTTER for part in path.parts)


def is_notebook(path: Path) -> bool:
    return path.suffix.lower() == ".ipynb" and path.is_file()


def files_in(folder: Path) -> list[Path]:
    """A folder's files at any depth, in order, without checkpoints and other clutter."""
    found = sorted(folder.rglob("*"))
    return [path for path in found if path.is_file() and not is_clutter(path.relative_to(folder))]


def choose(text: str | None) -> list[Path]:
    """The notebooks that --lessons names by numbers, ranges and paths, or all the lessons."""
    lessons = {int(path.name[:2]): path for path in sorted(LESSONS.glob("[0-9][0-9]-*.ipynb"))}
    if text is None:
        return list(lessons.values())
    chosen: dict[str, Path] = {}
    for choice in map(str.strip, text.split(",")):
        if numbers := re.fullmatch(r"(\d+)(?: *[-–] *(\d+))?", choice):
            first, last = int(numbers[1]), int(numbers[2] or numbers[1])
            paths = [lessons[n] for n in lessons if first <= n <= last <= max(lessons)]
        else:
            paths = [*filter(is_notebook, [expanded(choice)])]
        if not paths:
            raise ValueError(
                f"{choice!r} is neither a notebook nor a lesson. The lessons are {listed(lessons)}"
                ", where 0 is the tour. Write, for example, --lessons 1,2 or --lessons 0-3."
            )
        for path in paths:
            if chosen.setdefault(path.name, path) != path:
                raise ValueError(f"Two of the notebooks are called {path.name}. Rename one.")
    return list(chosen.values())


def read_notebook(path: Path, name: str = "") -> Notebook:
    data = path.read_bytes()
    try:
        with warnings.catch_warnings(action="ignore"):  # about cell ids, which nbformat mends
            book = nbformat.reads(data, as_version=4)  # type: ignore[no-untyped-call]
        if all(isinstance(cell.source, str) and cell.cell_type for cell in book.cells):
            return book
    except Exception:  # nbformat raises whatever a damaged file happens to cause.
        pass
    raise ValueError(f"{name or path.name} is not a notebook, or is damaged.")


def notebook_bytes(book: Notebook) -> bytes:
    return f"{nbformat.writes(book)}\n".encode()  # type: ignore[no-untyped-call]


def code_cell(source: str, cell_id: str) -> Cell:
    return nbformat.v4.new_code_cell(source, id=cell_id)  # type: ignore[no-untyped-call]


def code_cells(book: Notebook) -> list[Cell]:
    return [cell for cell in book.cells if cell.cell_type == "code"]


def worked_solutions(lesson: str) -> list[Cell]:
    """The cells of a lesson's solutions, if that is the number of a lesson."""
    path = LESSONS / "solutions" / f"{lesson:0>2}-solutions.ipynb"
    return read_notebook(path).cells if lesson.isdecimal() and path.exists() else []


def stamp_of(path: Path) -> dict[str, Any]:
    """What `snl handout` noted in a notebook, if it wrote it. It survives any way of sharing."""
    try:
        return dict(read_notebook(path).metadata.get("snl_handout", {}))
    except (ValueError, OSError, TypeError):
        return {}
