"""The game among JupyterLab's own habits: the tour, its keys, its tabs and its kernel."""

from pathlib import Path

import nbformat
import pytest
from driving import expect
from table import Table

TOUR = Path(__file__).parents[2] / "notebooks" / "00-tour.ipynb"


@pytest.fixture
def lab(shared_lab):
    return shared_lab


@pytest.fixture
def page(lab):
    page, errors = lab.page, []

    def note(error):  # JupyterLab has errors of its own. A widget's script is served from a blob.
        errors.extend([error] if "blob:" in (error.stack or "") else [])

    page.on("pageerror", note)
    page.emulate_media(reduced_motion="no-preference")
    yield page
    page.remove_listener("pageerror", note)
    assert errors == []


def test_the_tours_game_is_played(lab, page):
    cells = nbformat.read(TOUR, as_version=4).cells
    lab.open_copy(TOUR)
    code = [index for index, cell in enumerate(cells) if cell.cell_type == "code"]
    game = next(index for index in code if "snl.play(" in cells[index].source)
    for index in code[: code.index(game) + 1]:  # nbval runs the rest.
        lab.run(index)
    lab.show(game)
    table = Table(page)
    table.hurry()
    assert table.squares()[0] == 0
    table.roll()
    expect(table.status).to_contain_text("Player 1 to roll")  # The computer has answered.
    assert table.squares() == table.squares_in_words()
    assert table.squares()[0] > 0
    outputs = page.evaluate(f"{lab.PANEL}.model.toJSON().cells.flatMap(c => c.outputs ?? [])")
    assert [output for output in outputs if output["output_type"] == "error"] == []


def test_two_views_show_one_game_and_share_its_rolls(lab, page):
    page.set_viewport_size({"width": 700, "height": 2600})
    lab.open(
        """import snl
board = snl.Board({}, size=30)
w = snl.play(board, players=["person", "computer", "computer"], rng=5)
asked = []
w.on_msg(lambda _, request, __: asked.append(request["details"].get("step")))
display(w, w)"""
    )
    lab.run_all()
    one, other = Table(page, 0), Table(page, 1)
    one.hurry()
    one.roll()
    other.wait_for_step(4)
    other.control("Player 1 is played by").select_option("Computer")
    expect(one.control("Player 1 is played by")).to_have_value("computer")
    for view in (one, other):
        expect(view.status).to_contain_text("wins")
        assert view.squares_in_words() == lab.python("w.game.squares")
    assert lab.python("len(set(asked) - {None})") == lab.python("len(w.game.history)")
    expect(one.record).to_have_text("Record: –")


def test_keys_and_a_busy_kernel_and_a_restarted_one(lab, page):
    lab.open(
        "import snl, time, pathlib\nw = snl.play(players=['person'])\nw",
        "print('started')\nwhile not pathlib.Path('go').exists(): time.sleep(0.05)",
    )
    page.set_viewport_size({"width": 1280, "height": 1400})
    page.emulate_media(reduced_motion="reduce")
    lab.run(0)
    table = Table(page)
    table.roll_button.focus()
    page.keyboard.type("bbdd")
    table.control("Board").focus()
    table.act(lambda: page.keyboard.press("ArrowDown"))
    assert lab.python("w.game.board.name") == "Gentle slopes"
    assert lab.cell_count() == 2

    page.evaluate(f"{lab.PANEL}.content.activeCellIndex = 1")
    page.evaluate("void jupyterapp.commands.execute('notebook:run-cell')")
    expect(page.locator(".jp-OutputArea-output").last).to_have_text("started")
    table.roll_button.click(click_count=200)
    table.expect_alert("It may be busy")
    table.roll_button.click(click_count=3)
    (lab.server.root / "go").touch()
    expect(table.alerts).to_have_count(0)
    assert lab.python("len(w.game.history)") == 1

    lab.restart_kernel()
    expect(page.get_by_text("Python no longer has this")).to_be_visible()
    page.set_viewport_size({"width": 500, "height": 400})
    table.button("New game").click()  # far below the place for messages
    expect(table.alerts.filter(has_text="run this cell again")).to_be_in_viewport()
    lab.run(0)
    expect(table.status).to_have_text("New game. Player 1 rolls first.")
    table.roll()
    assert table.squares() == lab.python("w.game.squares") != [0]


def test_another_cell_plots_while_computers_play_and_another_tab_stops_them(lab, page):
    page.set_viewport_size({"width": 1280, "height": 1600})
    lab.open(
        """import snl, time, matplotlib.pyplot as plt
crawl = snl.Rules(die=snl.Die({0: 9, 1: 1}))
w = snl.play("empty", crawl, players=["computer"] * 4)
w""",
        """for i in range(40):
    plt.plot([0, 1], [0, i])
    time.sleep(0.05)
lines = len(plt.gca().lines)
plt.show()""",
    )
    lab.run(0)
    table = Table(page)
    table.hurry()
    table.wait_for_step(4)
    lab.run(1)
    assert lab.python("lines") == 40
    expect(page.locator(".jp-Cell").nth(1).locator("img")).to_have_count(1)
    table.wait_for_step(table.step + 3)

    lab.command("launcher:create")
    expect(table.root).to_be_hidden()
    table.idle()
    rolls = lab.python("len(w.game.history)")
    table.idle()
    assert lab.python("len(w.game.history)") == rolls
    page.evaluate(f"jupyterapp.shell.activateById({lab.PANEL}.id)")
    table.wait_for_step(rolls + 3)


def test_a_set_up_is_copied_and_reopened_and_a_failure_is_shown(lab, page):
    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    page.set_viewport_size({"width": 1280, "height": 2600})
    lab.open(
        """import snl
board = snl.Board({3: 9}, size=12, name="Far & wide")
rules = snl.Rules(finish="bounce", die=snl.Die.fair(20))
one, other = snl.play(board, rules, players=["person"]), snl.play()
display(one, other)"""
    )
    lab.run_all()
    one, other = Table(page, 0), Table(page, 1)
    one.root.get_by_text("Share this set-up").click()
    one.button("Copy").click()
    expect(one.root).to_contain_text("Copied.")
    other.root.get_by_text("Share this set-up").click()
    other.control("Set-up").fill(page.evaluate("navigator.clipboard.readText()"))
    other.act(other.button("Open").click)
    assert lab.python("(other.game.board, other.game.rules) == (board, rules)")

    lab.python("setattr(one, '_on_new_game', lambda: 1 / 0)")
    one.button("New game").click()
    one.expect_alert("Something went wrong. ZeroDivisionError")


def test_a_reload_keeps_the_game_and_it_is_readable_under_jupyterlabs_styles(lab, page):
    page.emulate_media(reduced_motion="reduce")
    page.set_viewport_size({"width": 1280, "height": 2200})
    address = "?board=custom&size=9&players=person,person,person&switches=chances,real-die"
    lab.open(f"import snl\nsnl.play({address!r})")
    lab.run_all()
    table = Table(page)
    table.enter(3, 3, 3, 6)
    expect(table.card).to_contain_text("Of all 3-player games")
    table.check_it_is_readable()
    assert not table.is_dark()

    lab.reload()
    table = Table(page)
    table.act(table.undo_button.click)
    assert table.squares() == [3, 3, 3]
    lab.set_dark()
    page.set_viewport_size({"width": 360, "height": 2200})
    table.check_it_is_readable()
    assert table.is_dark()
    assert min(box["height"] for box in table.controls()) >= 44
