"""Tiny notebooks, for the tests of the teacher's commands."""

import html
import io
import re
import zipfile

import nbformat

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
