"""pytest runs each notebook itself, under nbval. These tests make sure that this can fail."""

import json
import subprocess
import sys
from pathlib import Path

import nbformat
import pytest

ROOT = Path(__file__).parents[2]
NOTEBOOKS = [*ROOT.glob("notebooks/*.ipynb"), *ROOT.glob("notebooks/solutions/*.ipynb")]


@pytest.mark.parametrize("path", sorted(NOTEBOOKS), ids=lambda path: path.stem)
def test_a_notebook_is_saved_run_and_without_dead_widgets(path):
    text = path.read_text(encoding="utf-8")
    book = json.loads(text)
    counts = [cell["execution_count"] for cell in book["cells"] if cell["cell_type"] == "code"]
    assert counts == list(range(1, len(counts) + 1))  # nbval skips a cell that has no count.
    assert book["metadata"]["kernelspec"]["name"] == "python3"
    assert "application/vnd.jupyter.widget" not in text
    assert "nbval" not in text.lower()  # No cell excuses itself.


@pytest.mark.parametrize(("saved", "code"), [("39.225122\n", 0), ("39.225123\n", 1)])
def test_a_wrong_saved_output_fails(tmp_path, saved, code):
    source = (
        "import snl\nprint(f\"{snl.solve('classic', snl.Rules(finish='exact')).turns.mean():f}\")"
    )
    output = nbformat.v4.new_output("stream", text=saved)
    cell = nbformat.v4.new_code_cell(source, execution_count=1, outputs=[output])
    nbformat.write(nbformat.v4.new_notebook(cells=[cell]), tmp_path / "mean.ipynb")
    command = [sys.executable, "-m", "pytest", "-c", ROOT / "pyproject.toml", "mean.ipynb"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == code
    assert ("Cell outputs differ" in done.stdout) == bool(code)
