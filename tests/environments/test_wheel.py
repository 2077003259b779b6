"""The wheel, installed beside nothing but pytest and nbval, and used as the manual says."""

import json
import re
import subprocess
import zipfile
from pathlib import Path

import pytest
from driving import Lab, expect, lab_running, running

ROOT = Path(__file__).parents[2]
LESSON = "01-how-long-is-a-game.ipynb"


@pytest.fixture(scope="module")
def commands(environment):
    return environment("wheel", "pytest", "nbval")


def printed(*command, cwd=None):
    return subprocess.check_output(command, cwd=cwd, text=True)


def mean(commands):
    return json.loads(printed(commands / "snl", "analyze", "classic", "--finish=exact", "--json"))[
        "mean"
    ]


def test_it_holds_every_file_of_the_package_and_the_notebooks_and_no_other(wheel):
    listing = printed("git", "ls-files", "-co", "--exclude-standard", "snl", "notebooks", cwd=ROOT)
    wanted = {re.sub("^notebooks", "snl/notebooks", name) for name in listing.split()}
    assert wheel.name.startswith("snl_lab-")
    assert {n for n in zipfile.ZipFile(wheel).namelist() if n.startswith("snl/")} == wanted


def test_nbval_needs_nothing_more(commands):
    """The other notebooks are only collected, as the main tests have run them."""
    command = [commands / "pytest", "--nbval", "notebooks", "-k", "00-tour"]
    subprocess.run(command, cwd=ROOT, check=True)  # It fails, too, if it finds nothing to run.


def test_snl_play_serves_a_game(commands, page, tmp_path):
    command = ["-m", "snl", "play", "classic", "--port=0", "--no-browser"]
    with running(command, tmp_path, r"Play at (\S+)\s", commands / "python") as server:
        page.goto(server.url)
        page.get_by_role("button", name="Roll the die").click()
        expect(page.locator(".snl-play")).to_contain_text("On square")


def test_a_lesson_saved_under_snl_lab_reopens_whole(commands, page, tmp_path):
    def snl_lab():
        return lab_running(tmp_path, ["snl", "lab", "."], commands / "python")

    page.set_viewport_size({"width": 1280, "height": 12_000})  # JupyterLab draws what is in view.
    with snl_lab() as server:
        lab = Lab(page, server)
        lab.open_file(server.root / LESSON)
        lab.run_all()
        expect(page.get_by_role("button", name="Roll the die").first).to_be_visible()
        lab.save()
        page.goto("about:blank")
    widgets = lab.path.read_text(encoding="utf-8").count("widget-view")
    assert widgets >= 2

    with snl_lab() as server:
        Lab(page, server).open_file(lab.path)
        expect(page.get_by_role("figure").filter(has_text="then this cell")).to_have_count(widgets)
        expect(page.get_by_text("Error displaying widget")).to_have_count(0)
