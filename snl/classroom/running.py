"""Running a notebook, and saving it with outputs and without widget state.

Saved widget state would open as a dead board. Without it, a reader sees the widget's picture
until the cell is run.
"""

import re
from base64 import b64decode, b64encode
from io import BytesIO
from pathlib import Path

from PIL import Image

from snl.classroom.cells import checks_in
from snl.classroom.kernel import scratch_folder, start_kernel
from snl.classroom.notebooks import Cell, code_cells, notebook_bytes, read_notebook
from snl.files.writing import write_atomically


async def run_and_save(
    path: Path, seconds: float, fail_on_wrong: bool, require_right: bool
) -> None:
    """Run every cell. If one fails, raise a ValueError and leave the file as it was."""
    original, book, verdicts = path.read_bytes(), read_notebook(path), []
    with scratch_folder() as home:
        async with start_kernel(book, path.parent, home) as kernel:
            for number, cell in enumerate(book.cells, 1):
                outcome = await kernel.run(cell, seconds)
                expected = "raises-exception" in cell.metadata.get("tags", [])
                if outcome.fatal or (outcome.problem and not expected):
                    raise ValueError(f"Cell {number} failed: {outcome.problem}")
                verdicts += [verdict for verdict, _ in outcome.checks]
    faults = [repr(v) for v in verdicts if fail_on_wrong and v.status == "wrong"]
    if require_right:
        unrun = {name for c in book.cells for name in checks_in(c)} - {v.exercise for v in verdicts}
        faults = [repr(verdict) for verdict in verdicts if not verdict]
        faults += [f"The check of {name} never ran." for name in sorted(unrun)]
    if faults:
        raise ValueError(" ".join(faults))
    book.metadata.pop("widgets", None)
    for cell in code_cells(book):
        _keep_pictures_only(cell)
        _join_streams(cell)
    if path.read_bytes() != original:
        raise ValueError("It was changed while it ran, and is left so. Run it again.")
    write_atomically(path, notebook_bytes(book))


def _join_streams(cell: Cell) -> None:
    """One output for all that was printed, however it was flushed.

    nbclient can do this, but takes a time that grows with the square of a line's length.
    """
    for name in ("stdout", "stderr"):
        if parts := [output for output in cell.outputs if output.get("name") == name]:
            parts[0].text = re.sub(r"(?m)^.*\r(?=.)", "", "".join(part.text for part in parts))
            cell.outputs = [o for o in cell.outputs if o is parts[0] or o.get("name") != name]


def _keep_pictures_only(cell: Cell) -> None:
    for data in (output.get("data", {}) for output in cell.outputs):
        data.pop("application/vnd.jupyter.widget-view+json", None)
        if "image/png" in data:
            data["image/png"] = _smaller(data["image/png"])


def _smaller(png: str) -> str:
    """A chart in 256 colours, which looks the same and takes about a third of the room."""
    picture, file = Image.open(BytesIO(b64decode(png))), BytesIO()
    if picture.mode != "RGBA" or picture.getchannel("A").getextrema() != (255, 255):
        return png
    smaller = picture.convert("RGB").quantize(256, Image.Quantize.MAXCOVERAGE)
    smaller.save(file, "png", optimize=True)
    return b64encode(file.getvalue()).decode()
