"""Slow work shows a bar and can be interrupted. A test has no patience, so all work is slow."""

import sys

import nbformat
import pytest
import tqdm
from nbclient import NotebookClient

import snl
from snl import progress

WORK = {
    "Playing": lambda: snl.simulate("classic", games=10**6),
    "Searching": lambda: snl.Model(0, lambda n: [(1, n + 1)], lambda n: n == 9),
    "Designing": lambda: snl.design_many(3, ladders=1, snakes=1, mean=28, tolerance=5),
    "Removing each jump": lambda: snl.jump_effects("classic"),
}
NESTED = """
from snl import progress
progress.PATIENCE = -1
found = [b for a in progress.progress(range(3), "Outer") for b in progress.progress("xy", "In", 2)]
assert found == list("xyxyxy")
"""


@pytest.fixture(autouse=True)
def _no_patience(monkeypatch):
    monkeypatch.delenv("TQDM_DISABLE")
    monkeypatch.setattr(progress, "PATIENCE", -1)


@pytest.mark.parametrize(
    ("patience", "terminal", "shown"), [(-1, True, True), (-1, False, False), (1e9, True, False)]
)
def test_only_slow_work_shows_a_bar_and_never_in_a_log(
    monkeypatch, capsys, patience, terminal, shown
):
    monkeypatch.setattr(progress, "PATIENCE", patience)
    monkeypatch.setattr(sys.stderr, "isatty", lambda: terminal)
    assert list(progress.progress("abc", "Spelling")) == ["a", "b", "c"]
    assert ("Spelling" in capsys.readouterr().err) == shown


@pytest.mark.parametrize("label", WORK)
def test_slow_work_shows_a_bar_and_stops_on_an_interrupt(monkeypatch, label):
    def bar(items, *, desc, **options):
        if desc == label:
            raise KeyboardInterrupt
        return items

    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    monkeypatch.setattr(tqdm, "tqdm", bar)
    with pytest.raises(KeyboardInterrupt):
        WORK[label]()


def test_the_bars_of_a_cell_leave_one_empty_output_even_after_an_interrupt():
    interrupted = "for n in progress.progress(range(3), 'Up'):\n    if n: raise KeyboardInterrupt"
    cells = [nbformat.v4.new_code_cell(source) for source in (NESTED, interrupted)]
    book = NotebookClient(nbformat.v4.new_notebook(cells=cells), allow_errors=True).execute()
    left = [[output.get("ename") or output.data for output in cell.outputs] for cell in book.cells]
    assert left == [[{}], [{}, "KeyboardInterrupt"]]
    assert "widgets" not in book.metadata
