"""Finding, reading and writing notebook files, and finding the checks in them."""

import ast
import re
import warnings
from functools import lru_cache
from pathlib import Path, PurePath
from typing import Any, TypeAlias

import nbformat
from IPython.core.inputtransformer2 import TransformerManager

from snl.files.writing import expanded
from snl.words import listed

Notebook: TypeAlias = Any  # nbformat's nodes are dicts with untyped attributes.
Cell: TypeAlias = Any

_PACKAGE = Path(__file__).resolve().parents[1]
# A wheel has the lessons inside the package, and a checkout beside it.
LESSONS = (_PACKAGE if (_PACKAGE / "notebooks").is_dir() else _PACKAGE.parent) / "notebooks"
_CLUTTER = {"__macosx", "__pycache__", "thumbs.db", "desktop.ini", "icon\r"}
HEADING = re.compile(r"^#+ Exercise (\S+?)(?:[:.]? +(.*?))?[:. ]*$", re.MULTILINE)
_BEGIN, _END = (rf"(?<![a-z]){w}(?:[^\S\n]|[_-])*SOLUTIONS?(?![a-z])" for w in ("BEGIN", "END"))
# Its markers may be dressed as any kind of comment, and the last may follow code on its line.
SOLUTION = re.compile(
    rf"^(?P<indent>[ \t]*)[^\w\n]*{_BEGIN}[^\n]*\n(?P<body>.*?)"
    rf"(?:^[^\w\n]*|[ \t#]*){_END}[^\n]*\n?",
    re.IGNORECASE | re.MULTILINE | re.DOTALL,
)
_OTHER = "START SOLUTIONS?|SOLUTIONS? (?:BEGIN|START|END)S?"  # In prose, only as capitals.
MARKER = re.compile(rf"(?i:{_BEGIN}|{_END}|^[^\w\n]*(?:{_OTHER})[^\w\n]*$)|{_OTHER}", re.MULTILINE)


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


def checks_in(cell: Cell) -> list[str]:
    """The exercises that a cell names in calls of `check`."""
    return [name for name, _ in calls("check", parsed(cell)) if name]


def without_solutions(cell: Cell) -> str:
    """A cell's text for students. An indented solution may be the whole body of a function."""
    if cell.cell_type != "code":
        return SOLUTION.sub("*Write your answer here.*\n", cell.source)
    return SOLUTION.sub(lambda found: found["indent"] and f"{found['indent']}...\n", cell.source)


def calls(function: str, code: ast.AST) -> list[tuple[str, ast.Call]]:
    """Each call of `check` or `add_exercise`, with its exercise; "" if that is worked out."""
    found = []
    for node in ast.walk(code):
        if isinstance(node, ast.Call) and ast.unparse(node.func).split(".")[-1] == function:
            named = [each.value for each in node.keywords if each.arg in ("exercise", "name")]
            name = getattr([*node.args, *named, None][0], "value", "")
            found.append((str(name) if isinstance(name, str | float) else "", node))
    return sorted(found, key=lambda call: call[1].lineno)


def parsed(cell: Cell) -> ast.Module:
    """A code cell's syntax tree, magics and all. If that is broken, only its checks' names."""
    source = cell.source if cell.cell_type == "code" else ""
    checks = re.findall(r"""(?m)^[^#\n]*?\b(check\((?:exercise=)?["'][^"'\n]+["'])""", source)
    return _tree(source) or _tree("".join(f"{check})\n" for check in checks)) or ast.parse("")


@lru_cache(maxsize=1024)
def _tree(source: str) -> ast.Module | None:
    try:  # Below a first line, a cell magic such as %%time leaves the code in sight.
        with warnings.catch_warnings(action="ignore"):
            tree = ast.parse(TransformerManager().transform_cell(f"#\n{source}"))
        return ast.increment_lineno(tree, -1)
    except (SyntaxError, ValueError, RuntimeError, MemoryError):
        return None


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
