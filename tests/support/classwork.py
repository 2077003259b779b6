"""Tiny notebooks, for the tests of the teacher's commands."""

import csv
import html
import io
import json
import re
import zipfile
from contextlib import chdir, redirect_stderr, redirect_stdout

import nbformat

from snl.cli import main

IMPORT = "from snl.course import add_exercise, check"
OWN = 'add_exercise("A.1", 3.5, tolerance=0.01, hints={3: "A die starts at 1."})'
SOLVED = "mean = ...\n### BEGIN SOLUTION\nmean = 21 / 6\n### END SOLUTION\ncheck('A.1', mean)"


def write(path, *sources, **metadata):
    """A source that starts with # is Markdown."""
    new = nbformat.v4
    cells = [(new.new_markdown_cell if s[0] == "#" else new.new_code_cell)(s) for s in sources]
    path.parent.mkdir(parents=True, exist_ok=True)
    nbformat.write(new.new_notebook(cells=cells, metadata=metadata), path)
    return path


def read(path):
    book = nbformat.read(path, as_version=4)
    nbformat.validate(book)
    return book


def contents(folder):
    return {path: path.is_file() and path.read_bytes() for path in folder.rglob("*")}


def words(path):
    body = path.read_text(encoding="utf-8").partition("</style>")[2]
    return " ".join(html.unescape(re.sub("<[^>]*>", " ", body)).split())


def zipped(files):
    """A zip's bytes, from its files' names and contents."""
    with zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return file.getvalue()


def edited(path, edits):
    """A notebook's text, with each of these replaced in its cells."""
    book = read(path)
    for cell in book.cells:
        for old, new in edits.items():
            cell.source = cell.source.replace(old, new)
    return json.dumps(book)


def table(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.reader(file))


def mark(folder, *arguments, status=0):
    """Run `snl mark` in a folder, and give all that it said."""
    with chdir(folder), redirect_stdout(io.StringIO()) as said, redirect_stderr(said):
        assert main(["mark", *map(str, arguments)]) == status, said.getvalue()
    return said.getvalue()
