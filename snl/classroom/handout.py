"""Notebooks as students get them: no outputs, no solutions, and no link that leads nowhere."""

import re
from collections.abc import Collection
from pathlib import Path
from urllib.parse import unquote

from snl.classroom.nbgrader import as_source
from snl.classroom.notebooks import (
    MARKER,
    SOLUTION,
    Cell,
    Notebook,
    code_cell,
    code_cells,
    read_notebook,
    without_solutions,
)

_LESSON_LINK = re.compile(r"\[([^\]]*)\]\((\d\d-[\w-]+\.ipynb)[^)]*\)")
_SOLUTIONS_LINK = re.compile(r"\[[^\]]*\]\(solutions/[^)]*\)( · )?")
_HIDDEN = re.compile(r"^\W*(BEGIN|END) (HIDDEN TESTS|MARK SCHEME)", re.IGNORECASE | re.MULTILINE)
_INSTALL = """\
# Run this cell first. It installs snl, if that is missing.
try:
    from snl.course import add_exercise  # `import snl` could find another package of that name.
except Exception:
    import importlib
    import subprocess
    import sys

    command = [sys.executable, "-m", "pip", "install", "--quiet", {requirement!r}]
    pip = subprocess.run(command, capture_output=True, text=True)
    if pip.returncode:
        raise RuntimeError("snl could not be installed.\\n" + pip.stderr) from None
    for module in [name for name in sys.modules if name.split(".")[0] == "snl"]:
        del sys.modules[module]
    importlib.invalidate_caches()
    print("Installed snl. If a game does not appear, save and reload this page.")"""


def prepare(path: Path, beside: Collection[str], install: str | None, nbgrader: bool) -> Notebook:
    """The notebook at `path`, for a folder that holds the notebooks named in `beside`."""

    def unlink(link: re.Match[str]) -> str:
        return link[0] if link[2] in beside else link[1]

    book = read_notebook(path)
    book.metadata.pop("widgets", None)
    book.metadata.snl_handout = {"version": 1, "name": path.name}
    book.nbformat_minor = max(book.nbformat_minor, 5)  # The cells that are added have ids.
    cells = []
    for number, cell in enumerate(book.cells):
        cell.setdefault("id", f"snl-{number}")
        if _would_leak(cell, nbgrader):
            raise ValueError(
                f"{path}: cell {number + 1} has a solution whose bounds are unclear. Put it "
                "between the lines ### BEGIN SOLUTION and ### END SOLUTION, within the cell."
            )
        if not nbgrader:
            cell.source = without_solutions(cell)
            for name in [name for name in cell.get("attachments", ()) if _is_unused(name, cell)]:
                del cell.attachments[name]
        tags = cell.metadata.get("tags", [])
        links = {target for _, target in _LESSON_LINK.findall(cell.source)}
        if "solutions-link" in tags or (
            "navigation" in tags and links and links.isdisjoint(beside)
        ):
            continue
        if cell.cell_type == "markdown":
            cell.source = _LESSON_LINK.sub(unlink, _SOLUTIONS_LINK.sub("", cell.source))
        cells.append(cell)
    installer = [code_cell(_INSTALL.format(requirement=install), "snl-install")] if install else []
    book.cells = installer + cells
    for cell in code_cells(book):
        cell.outputs, cell.execution_count = [], None
        if "add_exercise(" in cell.source and "check(" not in cell.source:
            cell.metadata.setdefault("jupyter", {})["source_hidden"] = True  # It holds an answer.
    if nbgrader:
        as_source(book, path)
    return book


def _would_leak(cell: Cell, nbgrader: bool) -> bool:
    """Whether a marker lacks its partner, or the cell has a secret that only nbgrader removes."""
    solutions = len(SOLUTION.findall(cell.source))
    is_whole = not (solutions or nbgrader) and cell.metadata.get("nbgrader", {}).get("solution")
    is_hidden = not nbgrader and _HIDDEN.search(without_solutions(cell))
    return bool(is_whole or is_hidden) or len(MARKER.findall(cell.source)) != 2 * solutions


def _is_unused(picture: str, cell: Cell) -> bool:
    return f"attachment:{picture}" not in unquote(cell.source)
