"""A notebook is run and saved, its server stops, and another opens it."""

import nbformat
from driving import Lab, expect, lab_running
from nbclient import NotebookClient

SLOW_WORK = """
from snl import progress
progress.PATIENCE = 0
del os.environ["TQDM_DISABLE"]
for number in progress.progress(range(4), "Counting <b>", 4):
    while number == 2 and not os.path.exists("go"):
        time.sleep(0.05)
"""
CELLS = [
    "import os, time, ipywidgets, matplotlib.pyplot as plt, snl\nfrom snl.course import vary",
    "snl.play()",
    "snl.explore()",
    "snl.plot.occupancy_slider(snl.solve('classic'), turns=9)",
    "vary(lambda n: plt.bar(range(n), 1), n=[1, 2, 3])",
    "snl.Model(0, lambda side: [(1, 1 - side)]).play()",
    "ipywidgets.Button(description='Not ours')",
    SLOW_WORK,
]
PICTURES = ["A game on Hillside", "An editor for Hillside", "Slider over", "Chart that varies"]
PICTURES += ["Game of a model"]


def outputs(path):
    return [cell.outputs for cell in nbformat.read(path, as_version=4).cells]


def expect_live(page):
    expect(page.get_by_role("button", name="Roll the die")).to_be_visible()
    expect(page.get_by_role("button", name="Download")).to_be_visible()
    expect(page.get_by_role("button", name="Go on", exact=True)).to_be_visible()
    expect(page.get_by_text("After 5 turns").first).to_be_visible()
    expect(page.locator("img.widget-image")).to_be_visible()
    expect(page.get_by_text("saved picture")).to_have_count(0)


def expect_pictures(page):
    for name in PICTURES:
        picture = page.get_by_role("img", name=name)
        expect(page.get_by_role("figure").filter(has=picture)).to_contain_text("then this cell")
        assert picture.evaluate("image => image.decode().then(() => image.naturalWidth)") > 300


def test_widgets_live_as_long_as_their_kernel_and_are_pictures_after(page, tmp_path):
    page.set_viewport_size({"width": 1280, "height": 5000})  # JupyterLab draws what is in view.
    with lab_running(tmp_path) as server:
        lab = Lab(page, server)
        lab.open(*CELLS)
        page.evaluate("void jupyterapp.commands.execute('notebook:run-all-cells')")
        bar = page.get_by_role("progressbar", name="Counting <b>")
        expect(bar).to_have_attribute("max", "4")
        (server.root / "go").touch()
        expect(bar).to_have_count(0)
        lab.reload()
        expect_live(page)
        lab.save()
        lab.command("application:close-all")  # The kernel outlives its tab too.
        lab.command("docmanager:open", path=lab.path.name)
        expect_live(page)
        path, saved = lab.path, outputs(lab.path)
        page.goto("about:blank")

    with lab_running(tmp_path) as server:
        lab = Lab(page, server)
        lab.open_file(path)
        expect_pictures(page)
        # Another library's widget is left as JupyterLab shows it, and the bar leaves nothing.
        areas = page.locator(".jp-OutputArea")
        expect(areas.filter(has_text="model not found")).to_have_count(1)
        expect(areas.nth(6)).to_contain_text("model not found")
        assert areas.nth(7).inner_text().strip() == ""

        lab.reload()  # Now there is a kernel, but not the one that had the widgets.
        expect_pictures(page)
        assert outputs(path) == saved
        lab.run_all()
        expect_live(page)
        expect(page.get_by_role("button", name="Not ours")).to_be_visible()

        lab.open_copy(path)  # A changed copy is not trusted, like a notebook from someone else.
        expect_pictures(page)
        expect(page.get_by_text("Button(description=")).to_have_count(2)  # Its cell, and its repr.

        # Some tools save the widgets' state. What is drawn from that looks alive, and is not.
        cells = [nbformat.v4.new_code_cell(f"import snl\n{CELLS[3]}")]
        book = NotebookClient(nbformat.v4.new_notebook(cells=cells)).execute()
        nbformat.write(book, tmp_path / "with-state.ipynb")
        lab.open_copy(tmp_path / "with-state.ipynb")
        page.evaluate("void jupyterapp.commands.execute('notebook:trust')")
        page.get_by_role("dialog").get_by_role("button", name="Trust").click()
        expect(page.get_by_role("slider")).to_be_visible()
        expect(page.get_by_text("then this cell")).to_be_visible()
