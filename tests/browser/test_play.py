"""The game's view in a real browser. It is one script, so it is tested where it is quickest to
open: on its own page. `test_play_in_lab.py` has all that JupyterLab could change."""

import itertools
import json
import re
import shutil
import time

import pytest
from driving import expect, page_running
from table import Table

CLASSIC_WIN = (1, 6, 6, 1, 4, 3, 6)  # 38, 44, 50, 67, 91, 94, 100


@pytest.fixture(scope="module")
def server(browser, tmp_path_factory):
    with page_running(tmp_path_factory.mktemp("server")) as server:
        yield server


@pytest.fixture
def play(server, page):
    def play(address):
        page.goto(server.url.partition("?")[0] + address)
        return Table(page)

    shutil.rmtree(server.data, ignore_errors=True)
    errors = []
    page.on("pageerror", lambda error: errors.append(error))
    page.on("console", lambda message: message.type == "error" and errors.append(message.text))
    yield play
    assert errors == []


def test_a_token_hops_climbs_and_slides_unless_motion_is_reduced(play, page):
    table = play("?board=classic&players=person&switches=real-die")
    table.hurry(3)
    table.watch()
    table.enter(4)
    assert table.trail() == [0, 1, 2, 3, 4, 14]
    expect(table.status).to_contain_text("from the start to 4, then climbed a ladder to 14.")
    table.enter(2)
    assert table.trail() == [14, 15, 16, 6]
    expect(table.status).to_contain_text("from 14 to 16, then slid down a snake to 6.")

    cube = table.root.locator(".snl-cube")
    cube.evaluate(
        """cube => {
            const animate = cube.animate.bind(cube);
            cube.tumbles = 0;
            cube.animate = (...frames) => (cube.tumbles++, animate(...frames));
        }"""
    )
    table.roll()
    face = int(re.search(r"rolled (\d)", table.status.inner_text())[1])
    assert table.root.locator(".snl-side").first.locator("circle").count() == face
    assert (tumbles := cube.evaluate("cube => cube.tumbles")) > 0

    page.emulate_media(reduced_motion="reduce")
    table.act(table.button("New game").click)
    table.trail()
    table.enter(4)
    assert table.trail() == [14]
    table.roll()
    expect(table.roll_button).to_have_attribute("aria-disabled", "false")
    assert cube.evaluate("cube => cube.tumbles") == tumbles
    assert table.root.evaluate("root => root.getAnimations({ subtree: true }).length") == 0


def test_a_whole_game_by_keyboard_against_the_computer(play, page):
    table = play("?board=custom&size=30&jumps=3-14,21-9&players=person,computer")
    table.hurry()
    table.control("Player 1 is played by").focus()
    page.keyboard.press("Shift+Tab")
    expect(table.undo_button).to_be_focused()
    page.keyboard.press("Shift+Tab")
    expect(table.roll_button).to_be_focused()
    for key in itertools.cycle(["Enter", "Space"]):
        expect(table.status).to_contain_text(re.compile("Player 1 to roll|Player 1 rolls|wins"))
        if "wins" in table.status.inner_text():
            break
        table.act(lambda key=key: page.keyboard.press(key))
        expect(table.roll_button).to_be_focused()

    expect(table.card).to_contain_text(re.compile(r"wins in \d+ rolls.*Of all 2-player games"))
    table.idle()
    assert table.squares() == table.squares_in_words()
    assert table.squares().count(30) == 1
    page.keyboard.press("Shift+Tab")
    page.keyboard.press("Shift+Tab")
    expect(table.button("Play again")).to_be_focused()
    table.act(lambda: page.keyboard.press("Enter"))
    expect(table.card).to_be_hidden()
    expect(table.roll_button).to_be_focused()
    assert table.squares_in_words() == [0, 0]


def test_fast_clicks_the_controls_a_hidden_tab_and_a_reload(play, page):
    table = play("?board=empty&players=person,person")
    table.hurry()
    table.roll_button.evaluate("button => { for (let i = 0; i < 200; i++) button.click(); }")
    table.wait_for_step(2)
    table.idle()
    first, second = table.squares_in_words()
    assert (table.step, second) == (2, 0)

    # On its own turn a player becomes the computer, which waits while the tab is hidden.
    hide = """hidden => {
        Object.defineProperty(document, "hidden", { value: hidden, configurable: true });
        document.dispatchEvent(new Event("visibilitychange"));
    }"""
    page.evaluate(hide, True)
    table.control("Player 2 is played by").select_option("Computer")
    expect(table.roll_button).to_have_attribute("aria-disabled", "true")
    table.idle()
    assert table.step == 2
    table.act(lambda: page.evaluate(hide, False))
    squares = table.squares_in_words()
    assert squares[0] == first and 1 <= squares[1] <= 6

    said = table.status.inner_text()
    page.reload()
    table = Table(page)
    expect(table.status).to_have_text(said, use_inner_text=True)
    assert table.squares() == squares
    expect(table.control("Player 2 is played by")).to_have_value("computer")

    table.hurry()
    for change in (
        lambda: table.control("Board").select_option("Classic"),
        lambda: table.control("Exact finish").check(),
        lambda: table.control("Number of players").select_option("4 players"),
    ):
        table.act(change)
        expect(table.status).to_contain_text("New game. Player 1 rolls first.")
        assert set(table.squares_in_words()) == {0}
    table.root.get_by_text("Share this set-up").click()
    address = "?board=classic&players=person,computer,computer,computer&finish=exact"
    expect(table.control("Set-up")).to_have_value(page.url)
    assert page.url.endswith(address)

    table.control("Set-up").fill("https://video.example/watch?v=abc")
    table.button("Open").click()
    expect(table.root.locator("details [role=alert]")).to_contain_text("That is no set-up.")
    for _ in range(3):
        table.act(table.undo_button.click)
    assert table.squares() == squares
    expect(table.control("Board")).to_have_value("empty")


def test_a_real_dies_faces_wait_their_turn_and_a_slip_is_mended(play, page):
    table = play("?board=classic&players=person,person,computer&switches=real-die")
    table.hurry(0)  # The first token is on its way for as long as the rest takes.
    table.root.locator(".snl-die").click()
    for face in (4, 3, 5, 6):
        table.button(f"I rolled {face}").click()
    table.undo_button.click()
    table.button("I rolled 2").dblclick()  # The same face twice, however quickly, is two faces.
    expect(table.root.locator(".snl-waiting")).to_have_text("Next: 3, 5, 2, 2")
    page.reload()
    table.hurry()
    table.wait_for_step(8)
    *people, computer = table.squares()
    assert people == [42, 3 + 2]  # 14 + 5 + 2 is the foot of a ladder.

    table.undo_button.click(click_count=3)
    expect(table.status).to_have_text("Player 1’s 5 is taken back. Player 1 to roll.")
    table.idle()
    assert table.squares()[:2] == [14, 3]
    step = table.step
    table.enter(1, 5)
    table.wait_for_step(step + 3)
    assert table.squares() == [15, 8, computer]


def test_with_reduced_motion_a_double_press_is_one_roll(play, page):
    page.emulate_media(reduced_motion="reduce")
    table = play("?board=empty&players=person,person,person,person")

    def rolls():
        expect(table.roll_button).to_have_attribute("aria-disabled", "false")
        return sum(map(bool, table.squares_in_words()))

    def click(count, seconds):
        """It carries its own time, however late a busy machine delivers it."""
        where = {"x": box["x"] + box["width"] / 2, "y": box["y"] + box["height"] / 2}
        event = where | {"button": "left", "clickCount": count, "timestamp": began + seconds}
        for kind in ("mousePressed", "mouseReleased"):
            session.send("Input.dispatchMouseEvent", event | {"type": kind})

    session, box = page.context.new_cdp_session(page), table.roll_button.bounding_box()
    began = time.time()
    table.act(lambda: click(1, 0))
    assert rolls() == 1
    click(2, 0.5)  # A slow double click's second half.
    table.act(lambda: page.keyboard.down("Enter"))
    assert rolls() == 2
    page.keyboard.down("Enter")  # It is still held, and repeats.
    page.keyboard.up("Enter")
    table.hurry(0)
    table.act(lambda: page.keyboard.press("Space"))
    page.keyboard.press("Space")
    table.hurry()
    table.idle()
    assert rolls() == 3


def test_the_largest_board_scrolls_to_follow_the_token(play, page):
    page.emulate_media(reduced_motion="reduce")
    table = play("?board=custom&size=10000&jumps=3-9000&die=20&players=person&switches=real-die")
    table.control("The face rolled").select_option("3")
    table.act(table.root.get_by_text("Move by this face").click)
    expect(table.root.locator(".snl-piece")).to_be_in_viewport()
    assert table.squares() == [9000]


def test_every_control_is_on_a_full_screen(play, page):
    table = play(
        "?board=classic&players=person,person,person,person&finish=bounce&again_on=6"
        "&third_in_a_row=undo&enter_on=3,4&chain_jumps=true&switches=chances,shading,real-die"
    )
    expect(table.control("Bounce finish")).to_be_checked()
    table.hurry()
    table.enter(3, 4)
    for width, height in [(1280, 720), (1920, 1080), (1024, 768)]:
        page.set_viewport_size({"width": width, "height": height})
        table.button("Full screen").click()
        expect(table.button("Leave full screen")).to_be_visible()
        panel = table.root.locator(".snl-panel").bounding_box()
        assert panel["y"] >= 0 and panel["y"] + panel["height"] <= height
        if width == 1280:
            size = "words => parseFloat(getComputedStyle(words).fontSize)"
            assert table.players.first.evaluate(size) >= 15
        table.button("Leave full screen").click()


def test_records_chances_shading_and_luck(play, page, server):
    page.emulate_media(reduced_motion="reduce")
    server.data.mkdir()
    (server.data / "records.json").write_text("{ torn")
    table = play("?board=classic&players=person,person&finish=exact")
    table.expect_alert("was damaged, so it was set aside")
    expect(table.record).to_have_text("Record: –")
    for switch in table.root.locator(".snl-switches input").all():
        expect(switch).not_to_be_checked()
        switch.check()
    expect(table.players).to_contain_text(["50.8% to win", "49.2% to win"])
    expect(table.root.locator(".snl-legend")).to_contain_text("Expected turns left")

    table.enter(*[*itertools.chain(*zip(CLASSIC_WIN, itertools.repeat(2)))][:-1])
    expect(table.status).to_contain_text("Player 1 wins in 7 rolls!")
    expect(table.record).to_have_text("Record: 7 rolls")
    expect(table.players).to_contain_text(["100% to win", "0% to win"])
    expect(table.card).to_contain_text(re.compile("first record.*Very lucky!.*none are quicker"))
    assert [*json.loads((server.data / "records.json").read_text())["records"].values()] == [[7]]
    table.button("Close, to see the board").click()
    expect(table.card).to_be_hidden()
    table.act(table.undo_button.click)
    expect(table.record).to_have_text("Record: –")


@pytest.mark.parametrize(("dark", "width"), [(False, 1920), (True, 360)])
def test_it_is_readable_by_everyone(play, page, dark, width):
    page.emulate_media(reduced_motion="reduce", color_scheme="dark" if dark else "light")
    table = play(
        "?board=custom&size=9&jumps=2-7,8-4&miss_turn=5&roll_again=6"
        "&name=<img src=x onerror=alert(1)>&again_on=6&start=99"
        "&players=person,person,person,person&switches=chances,real-die"
    )
    page.set_viewport_size({"width": width, "height": 2200})
    for summary in table.root.locator("summary").all():
        summary.click()
    expect(table.root).to_contain_text("House rules: A roll of 6 earns another roll.")
    expect(table.root).to_contain_text("Ladders: 2 to 7.Snakes: 8 to 4.")
    table.expect_alert("start=99")
    expect(table.control("Board")).to_contain_text("<img src=x onerror=alert(1)>")
    assert table.root.locator("img").count() == 0

    table.check_it_is_readable()
    table.enter(3, 3, 3, 3)
    assert table.squares() == [3, 3, 3, 3]
    table.check_it_is_readable()
    table.enter(2)
    expect(table.players.first).to_contain_text("waits")
    table.enter(6)
    expect(table.card).to_contain_text("Of all 4-player games")
    table.check_it_is_readable()
    assert table.is_dark() == dark
    if width == 360:
        cross = table.button("Close, to see the board").bounding_box()
        end = "p => (r => (r.selectNodeContents(p), r.getBoundingClientRect().right))(new Range())"
        assert table.card.locator(".snl-title").evaluate(end) <= cross["x"] + 1
        assert min(min(box["width"], box["height"]) for box in table.controls()) >= 44
