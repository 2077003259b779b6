"""Notebooks as students get them: no outputs, no solutions, and no link that leads nowhere."""

import re
from collections.abc import Collection, Iterable
from pathlib import Path

from snl.classroom.nbgrader import as_source
from snl.classroom.notebooks import (
    LESSONS,
    Notebook,
    code_cell,
    code_cells,
    is_notebook,
    read_notebook,
)
from snl.files.writing import expanded
from snl.words import listed

_LESSON_LINK = re.compile(r"\[([^\]]*)\]\((\d\d-[\w-]+\.ipynb)[^)]*\)")
_SOLUTIONS_LINK = re.compile(r"\[[^\]]*\]\(solutions/[^)]*\)( · )?")
_SOLUTION = re.compile(r"^( *)#+ *BEGIN SOLUTION.*?END SOLUTION[^\n]*\n?", re.MULTILINE | re.DOTALL)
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


def choose(choices: Iterable[str] | None) -> list[Path]:
    """The notebooks for these lessons' numbers and paths, or all the lessons."""
    lessons = {int(path.name[:2]): path for path in sorted(LESSONS.glob("[0-9][0-9]-*.ipynb"))}
    chosen: dict[str, Path] = {}
    for choice in map(str, lessons) if choices is None else map(str.strip, choices):
        path = lessons.get(int(choice)) if choice.isdecimal() else expanded(choice)
        if path is None or not is_notebook(path):
            raise ValueError(
                f"{choice!r} is neither a notebook nor a lesson. The lessons are "
                f"{listed(lessons)}, where 0 is the tour. Write, for example, --lessons 1,2."
            )
        if chosen.setdefault(path.name, path) != path:
            raise ValueError(f"Two of the notebooks are called {path.name}. Rename one.")
    return list(chosen.values())


def prepare(path: Path, beside: Collection[str], install: str | None, nbgrader: bool) -> Notebook:
    """The notebook at `path`, for a folder that holds the notebooks named in `beside`."""

    def unlink(link: re.Match[str]) -> str:
        return link[0] if link[2] in beside else link[1]

    book = read_notebook(path)
    book.metadata.pop("widgets", None)
    book.metadata.snl_handout = {"version": 1}
    book.nbformat_minor = max(book.nbformat_minor, 5)  # The cells that are added have ids.
    cells = []
    for number, cell in enumerate(book.cells):
        cell.setdefault("id", f"snl-{number}")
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
        if not nbgrader:  # An indented solution may be the whole body of a function.
            cell.source = _SOLUTION.sub(lambda found: found[1] and f"{found[1]}...\n", cell.source)
    if nbgrader:
        as_source(book, path)
    return book
