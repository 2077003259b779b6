"""Notebooks as students get them: no outputs, no solutions, no key, and no link to nowhere."""

import ast
import hashlib
import os
import re
import time
import warnings
from collections.abc import Collection, Iterable
from pathlib import Path
from urllib.parse import unquote

from snl.classroom.assignment import Own, data_files, definitions
from snl.classroom.cells import MARKER, SOLUTION, calls, parsed, without_solutions
from snl.classroom.nbgrader import as_source
from snl.classroom.notebooks import Cell, Notebook, code_cell, code_cells, read_notebook, stamp_of
from snl.words import listed

VERSION = 2  # of what a handout holds: its stamp, and its calls of `expect`
_LESSON_LINK = re.compile(r"\[([^\]]*)\]\((\d\d-[\w-]+\.ipynb)[^)]*\)")
_SOLUTIONS_LINK = re.compile(r"\[[^\]]*\]\(solutions/[^)]*\)( · )?")
_HIDDEN = re.compile(r"^\W*(BEGIN|END) (HIDDEN TESTS|MARK SCHEME)", re.IGNORECASE | re.MULTILINE)
_OTTER = re.compile(r"(?m)# ?(SOLUTION( NO PROMPT)?|HIDDEN( TEST)?)[ #]*$|^# BEGIN TESTS")
_INSTALL = Path(__file__).with_name("templates") / "install.txt"


def prepare(path: Path, beside: Collection[str], install: str | None, nbgrader: bool) -> Notebook:
    """The notebook at `path`, for a folder that holds the notebooks named in `beside`."""
    book = read_notebook(path)
    book.metadata.pop("widgets", None)
    book.nbformat_minor = max(book.nbformat_minor, 5)  # The cells that are added have ids.
    for index, cell in enumerate(book.cells):
        cell.setdefault("id", f"snl-{index}")
        if leak := _leak(cell, nbgrader):
            raise ValueError(f"{path}: cell {index + 1} {leak}")
    began, added = time.time(), definitions(book, path)
    if data := data_files(book, path, began):
        warnings.warn(f"{path} reads {listed(data)}. Hand that out too.", stacklevel=1)
    for index in added:
        if entanglement := _entanglement(book, index, added):
            raise ValueError(f"{path}: cell {index + 1} {entanglement}")
    for index, own in added.items():
        _take_the_key(book.cells[index], own, path.parent)
    for cell in [] if nbgrader else book.cells:
        cell.source = without_solutions(cell)
        for picture in [*cell.get("attachments", ())]:
            if f"attachment:{picture}" not in unquote(cell.source):
                del cell.attachments[picture]
    book.cells = [_unlinked(cell, beside) for cell in book.cells if not _is_dead_end(cell, beside)]
    if install:
        source = _INSTALL.read_text(encoding="utf-8").format(requirement=install)
        book.cells.insert(0, code_cell(source.strip(), "snl-install"))
    for cell in code_cells(book):
        cell.outputs, cell.execution_count = [], None
    if nbgrader:
        as_source(book, path, {name: each for own in added.values() for name, each in own.items()})
    book.metadata.snl_handout = {"version": VERSION, "digest": digest(book)}
    return book


def is_due(path: Path, content: bytes) -> bool:
    """Whether to write a handout's file. One that is out of date but holds work is refused."""
    if not os.path.lexists(path):
        return True
    stamped = stamp_of(path).get("digest")
    if path.read_bytes() == content or (stamped and stamped.encode() in content):
        return False
    if stamped and stamped == digest(read_notebook(path)):
        return True
    raise ValueError(f"{path} is not this handout, and may hold work. Move it, and try again.")


def digest(book: Notebook) -> str:
    """It tells a handout that nobody has touched, and one that is out of date."""
    return hashlib.sha256(ascii([cell.source for cell in book.cells]).encode()).hexdigest()


def _leak(cell: Cell, nbgrader: bool) -> str:
    """Why a cell cannot be handed out, if it holds a secret that would stay in it."""
    solutions, label = len(SOLUTION.findall(cell.source)), cell.metadata.get("nbgrader", {})
    rest = without_solutions(cell)
    only_nbgraders = (label.get("solution") and not solutions) or _HIDDEN.search(rest)
    is_foreign = label.get("remove") or (cell.cell_type != "markdown" and _OTTER.search(rest))
    is_unpaired = len(MARKER.findall(cell.source)) != 2 * solutions
    if is_foreign or is_unpaired or (only_nbgraders and not nbgrader):
        return (
            "has a solution or a secret whose bounds are unclear. Put it between the lines "
            "### BEGIN SOLUTION and ### END SOLUTION, within the cell."
        )
    if calls("add_exercise", parsed(cell)) and calls("check", parsed(cell)):
        return "both adds an exercise and checks one. Give add_exercise a cell of its own."
    return ""


def _entanglement(book: Notebook, index: int, keys: Collection[int]) -> str:
    """What ties a cell with a key, which students do not get, to the cells that they do."""
    key = parsed(book.cells[index])
    others = [c for n, c in enumerate(book.cells) if n not in keys and c.cell_type == "code"]
    hers = [statement for cell in others for statement in parsed(cell).body]
    shown = [s for cell in others for s in parsed(code_cell(without_solutions(cell), "s")).body]
    hidden = _names([key], ast.Store)
    if needed := sorted(hidden & _names(shown, ast.Load) - _names(shown, ast.Store)):
        return f"is not handed out, but other cells use its {needed[0]}. Move that to one of them."
    kept = {*map(ast.unparse, shown)}
    solved = _names([each for each in hers if ast.unparse(each) not in kept], ast.Store)
    # An answer itself gives the key away, and so may whatever nothing but the key uses.
    telling = _names([key], ast.Load) - _names(hers, ast.Load)
    for _, call in calls("add_exercise", key):
        answers = [*call.args[1:2], *(k.value for k in call.keywords if k.arg == "answer")]
        telling.update(map(ast.unparse, answers))
    if seen := sorted(telling & _names(shown, ast.Store) - solved - hidden):
        return f"takes its answer from {seen[0]}, which students would see. Set it in this cell."
    return ""


def _names(trees: Iterable[ast.AST], how: type) -> set[str]:
    """Those that code sets, or else those that it uses."""
    nodes = [node for tree in trees for node in ast.walk(tree)]
    defined = {n.name for n in nodes if isinstance(n, ast.FunctionDef | ast.ClassDef)}
    variables = {n.id for n in nodes if isinstance(n, ast.Name) and isinstance(n.ctx, how)}
    return variables | defined if how is ast.Store else variables


def _take_the_key(cell: Cell, own: Own, folder: Path) -> None:
    """Of a cell that adds exercises, leave the imports of libraries, and what `check` may know."""
    code = (ast.unparse(s) for s in parsed(cell).body if isinstance(s, ast.Import | ast.ImportFrom))
    imports = [line for line in code if not (folder / f"{line.split()[1]}.py").exists()]
    expected = (each.as_code(name, with_key=each.practice) for name, each in own.items())
    lines = ["# Run this cell. It tells check what to expect.", *imports]
    cell.source = "\n".join([*lines, "from snl.course import expect\n", *expected])
    cell.metadata.setdefault("jupyter", {})["source_hidden"] = True


def _is_dead_end(cell: Cell, beside: Collection[str]) -> bool:
    tags = cell.metadata.get("tags", [])
    links = {target for _, target in _LESSON_LINK.findall(cell.source)}
    leads_nowhere = bool(links) and links.isdisjoint(beside)
    return "solutions-link" in tags or ("navigation" in tags and leads_nowhere)


def _unlinked(cell: Cell, beside: Collection[str]) -> Cell:
    if cell.cell_type == "markdown":
        text = _SOLUTIONS_LINK.sub("", cell.source)
        cell.source = _LESSON_LINK.sub(lambda link: link[0 if link[2] in beside else 1], text)
    return cell
