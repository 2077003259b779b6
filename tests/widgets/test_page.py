"""The page's server, as its socket sees it."""

import asyncio
import json
import socket
import threading
from contextlib import asynccontextmanager, closing

import pytest
from tornado.httpclient import AsyncHTTPClient, HTTPClientError, HTTPRequest
from tornado.httpserver import HTTPServer
from tornado.websocket import websocket_connect

from snl import BOARDS, Rules
from snl.widgets.game.commentary import Odds
from snl.widgets.game.page import application, serve
from snl.widgets.game.setups import Setup


@asynccontextmanager
async def serving():
    server = HTTPServer(application("?board=classic"))
    listener = socket.create_server(("127.0.0.1", 0))
    listener.setblocking(False)
    server.add_socket(listener)
    yield f"127.0.0.1:{listener.getsockname()[1]}"
    server.stop()


async def first_message(site, query="", **headers):
    tab = await websocket_connect(HTTPRequest(f"ws://{site}/socket", headers=headers))
    tab.write_message(json.dumps({"query": query, "memory": None}))
    with closing(tab):
        return json.loads(await tab.read_message())["traits"]


def test_the_server_answers_only_to_this_machines_names_and_its_own_page():
    async def visit():
        async with serving() as site:
            own = await first_message(site, Origin=f"http://{site}")
            assert own["_table"]["board"] == "classic"
            with pytest.raises(HTTPClientError, match="404"):
                await AsyncHTTPClient().fetch(f"http://{site}/", headers={"Host": "other.invalid"})
            for host, code in ((site, "403"), ("other.invalid", "404")):
                with pytest.raises(HTTPClientError, match=code):
                    await first_message(site, Origin="http://other.invalid", Host=host)

    asyncio.run(visit())


def test_a_slow_solve_holds_up_no_other_game(monkeypatch):
    solved = threading.Event()
    monkeypatch.setattr(Odds, "chances", lambda _: solved.wait(60) and [])

    async def visit():
        async with serving() as site:
            slow = asyncio.create_task(first_message(site, "switches=chances"))
            for _ in range(2):
                await first_message(site)
            assert not slow.done()
            solved.set()
            assert (await slow)["_state"]["chances"] == []

    asyncio.run(visit())


def test_stopping_in_the_middle_of_a_move_is_quiet(monkeypatch, caplog):
    begun, stopped = threading.Event(), threading.Event()
    monkeypatch.setattr(Odds, "chances", lambda _: begun.set() or (stopped.wait(60) and []))

    async def visit():
        async with serving() as site:
            tab = await websocket_connect(f"ws://{site}/socket")
            with closing(tab):
                tab.write_message(json.dumps({"query": "switches=chances", "memory": None}))
                await asyncio.to_thread(begun.wait, 60)

    asyncio.run(visit())  # Its end cancels what is under way, as Ctrl+C does.
    stopped.set()
    assert caplog.records == []


def test_serving_refuses_a_port_in_use():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        with pytest.raises(ValueError, match=f"port {port}.*Choose another"):
            serve(Setup(BOARDS["hillside"], Rules()), port=port, open_browser=False)
