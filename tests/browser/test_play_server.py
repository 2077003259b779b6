"""What is peculiar to the game's own page: its address, its memory and its server."""

import re
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import urlsplit

import pytest
from driving import axe_violations, expect, page_running, running
from table import Table


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with page_running(tmp_path_factory.mktemp("page"), "classic", "--players=2") as server:
        yield server


@pytest.fixture
def home(server):
    return server.url.partition("?")[0]


def test_the_address_follows_the_controls_and_opens_a_game_of_its_own(server, home, page):
    assert server.url == f"{home}?board=classic&players=person,computer"
    page.emulate_media(reduced_motion="reduce")
    page.goto(f"{home}?theme=dark")
    table = Table(page)
    expect(page).to_have_title("Snakes and Ladders")
    expect(page).to_have_url(f"{server.url}&theme=dark")
    assert table.is_dark()
    assert axe_violations(page, "html") == []

    table.act(lambda: table.control("Board").select_option("Hillside"))
    table.act(table.control("Exact finish").check)
    table.control("Player 2 is played by").select_option("Person")
    expect(page).to_have_url(f"{home}?board=hillside&players=person,person&finish=exact&theme=dark")
    table.roll()
    squares = table.squares()

    second = page.context.new_page()
    second.goto(page.url)
    other = Table(second)
    expect(other.control("Exact finish")).to_be_checked()
    expect(other.control("Player 2 is played by")).to_have_value("person")
    assert other.squares_in_words() == [0, 0] != squares

    page.goto(f"{home}?board=<b>moon</b>&players=person&finish=soon")
    table.expect_alert(re.compile("board=<b>moon</b>.*finish=soon", re.DOTALL))
    expect(page).to_have_url(f"{home}?board=hillside&players=person")
    page.go_back()
    expect(table.status).to_contain_text("Player 1 rolled")
    assert table.squares() == squares


def test_another_site_can_link_to_the_game_but_not_frame_it_or_start_one(home, page, tmp_path):
    (tmp_path / "index.html").write_text(
        f'<img src="{home}"><iframe src="{home}"></iframe><a href="{home}?board=empty">Play</a>'
    )
    sockets = []
    page.on("websocket", lambda opened: sockets.append(opened))
    files = partial(SimpleHTTPRequestHandler, directory=tmp_path)
    with ThreadingHTTPServer(("127.0.0.1", 0), files) as site:
        threading.Thread(target=site.serve_forever, daemon=True).start()
        with page.expect_console_message(lambda message: "frame-ancestors" in message.text):
            page.goto(f"http://localhost:{site.server_port}/")
        page.get_by_role("link").click()
        site.shutdown()
    expect(Table(page).control("Board")).to_have_value("empty")
    assert len(sockets) == 1


def test_past_the_cap_a_page_says_so_and_starts_once_there_is_room(home, page):
    page.goto(home)
    Table(page)
    page.evaluate(
        """async () => {
            for (let open = 1; open < 40; open++) {
                const socket = new WebSocket(`ws://${location.host}/socket`);
                socket.onopen = () => socket.send(JSON.stringify({ query: "", memory: null }));
                await new Promise(resolve => (socket.onmessage = resolve));
            }
        }"""
    )
    late = page.context.new_page()
    late.goto(home)
    expect(late.get_by_role("alert")).to_contain_text("40 games are open")
    page.goto("about:blank")
    Table(late).roll()
    expect(late.locator("#trouble")).to_be_empty()


def test_a_game_goes_on_when_its_server_is_started_again(page, tmp_path):
    from playwright.sync_api import Error

    page.emulate_media(reduced_motion="reduce")
    page.set_viewport_size({"width": 390, "height": 500})
    trouble = page.locator("#trouble")
    with page_running(tmp_path, "--players=person") as server:
        page.goto(server.url)
        table = Table(page)
        table.roll()
        squares = table.squares()
        table.root.get_by_text("Share this set-up").click()
        table.control("Set-up").fill("half a li")
    expect(trouble).to_contain_text("Check that snl play is running.")
    assert page.evaluate("scrollY") > 300 and trouble.bounding_box()["y"] == 0
    expect(page.locator("#game")).to_have_css("opacity", "0.4")

    again = ["-m", "snl", "play", f"--port={urlsplit(server.url).port}", "--no-browser"]
    with running(again, tmp_path, r"Play at (\S+)\s"):
        expect(trouble).to_be_empty()
        expect(table.control("Set-up")).to_be_focused()
        expect(table.control("Set-up")).to_have_value("half a li")
        assert table.squares() == squares
        table.roll()
        later = table.squares()

    with pytest.raises(Error, match="REFUSED"):
        page.reload()
    with running(again, tmp_path, r"Play at (\S+)\s"):
        page.reload()
        assert Table(page).squares() == later
        table.act(table.undo_button.click)
        assert table.squares() == squares

    with pytest.raises(Error, match="REFUSED"):
        page.reload()
    with running(again, tmp_path, r"Play at (\S+)\s"):
        page.goto(server.url.partition("?")[0])
        assert Table(page).squares() == squares
