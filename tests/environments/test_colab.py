"""The versions that Google Colab has. Notebook 6 stands in for its own front end."""

import shutil
import subprocess
import sys
from pathlib import Path

import nbformat
import pytest
from driving import expect, running

pytestmark = pytest.mark.skipif(sys.version_info >= (3, 14), reason="They are older than Python.")

VERSIONS = Path(__file__).with_name("colab.txt")
ROOT = Path(__file__).parents[2]
CELLS = [
    "import matplotlib.pyplot as plt, snl\nfrom snl.course import vary",
    "snl.play(snl.Board({3: 11}, size=12), rng=4)",
    "snl.explore('classic')",
    "snl.plot.occupancy_slider(snl.solve('classic'), turns=9)",
    "vary(lambda n: plt.bar(range(n), 1), n=[1, 2, 3])",
]


def installed(commands):
    listing = subprocess.check_output([commands / "pip", "freeze"], text=True)
    return set(listing.lower().replace("_", "-").split())


@pytest.fixture(scope="module")
def colab(environment, wheel):
    """Colab's packages, and then snl by pip, which is free to replace them."""
    commands = environment("colab", "--requirement", VERSIONS, snl=False)
    before = installed(commands)
    subprocess.run([commands / "pip", "install", "--quiet", "--no-compile", wheel], check=True)
    return commands, before


def test_installing_replaces_nothing(colab):
    commands, before = colab
    assert set(VERSIONS.read_text(encoding="utf-8").splitlines()[1:]) <= before
    assert before - installed(commands) == set()


def test_the_lessons_run_and_no_check_says_wrong(colab, tmp_path):
    commands, _ = colab
    shutil.copytree(ROOT / "notebooks", tmp_path, dirs_exist_ok=True)
    subprocess.run([commands / "snl", "run", "--fail-on-wrong", tmp_path], check=True)


def test_the_game_the_editor_and_the_sliders_work(colab, page, tmp_path):
    commands, _ = colab
    options = ["--no-browser", "--allow-root", "--ip=127.0.0.1", "--port=18888"]
    address = r"(http://127.0.0.1:\d+/\?token=\w+)\s"
    with running(["-m", "notebook", *options], tmp_path, address, commands / "python") as server:

        def run_all(book):
            book.metadata.kernelspec = {"name": "python3", "display_name": "Python 3"}
            nbformat.write(book, path := server.root / f"{len(book.cells)}.ipynb")
            page.goto(server.url.replace("/?", f"/notebooks/{path.name}?"))
            page.wait_for_function("window.Jupyter?.notebook?.kernel?.info_reply.status")
            page.wait_for_function("Jupyter.WidgetManager?._managers.length")
            page.evaluate("Jupyter.notebook.execute_all_cells()")
            page.wait_for_function(
                "Jupyter.notebook.get_cells().every(c => c.input_prompt_number != '*')"
            )
            expect(page.locator(".output_error")).to_have_count(0)

        run_all(nbformat.v4.new_notebook(cells=[*map(nbformat.v4.new_code_cell, CELLS)]))
        shown = page.evaluate("Jupyter.notebook.get_cells().flatMap(c => c.output_area.outputs)")
        assert ["image/png" in output["data"] for output in shown] == [True] * 4

        page.get_by_role("button", name="Roll the die").click()
        expect(page.locator(".snl-play")).to_contain_text("On square")

        editor = page.locator(".code_cell").nth(2)
        upload = {"name": "mine.csv", "mimeType": "text/csv", "buffer": b"from,to\n8,33\n"}
        editor.locator("input[type=file]").set_input_files(upload)
        expect(editor.locator('svg [data-start="8"][data-end="33"]').first).to_be_visible()

        handles = page.locator(".ui-slider-handle")
        handles.first.press("ArrowRight")
        expect(page.get_by_text("After 6 turns").first).to_be_visible()
        chart = page.locator("img.widget-image")
        first = chart.get_attribute("src")
        handles.last.press("ArrowRight")
        expect(chart).not_to_have_attribute("src", first)

        run_all(nbformat.read(ROOT / "notebooks/01-how-long-is-a-game.ipynb", as_version=4))
        expect(page.get_by_role("button", name="Roll the die").first).to_be_visible()
        expect(chart.first).to_be_visible()
