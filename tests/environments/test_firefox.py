"""The game and the editor in Firefox, which Playwright cannot drive as Debian builds it."""

import json
import os
import re
import shutil
import subprocess
import time

import nbformat
import pytest
import websocket
from driving import PATIENCE, Lab, lab_running
from one_file import check_a_whole_game, random_game

import snl

CELLS = [
    "import snl\nsnl.play(snl.Board({3: 11, 14: 6}, size=20), rng=4)",
    "snl.explore('classic')",
]


def until(found):
    deadline = time.monotonic() + PATIENCE / 1000
    while not (result := found()):
        assert time.monotonic() < deadline, "Firefox never got there."
        time.sleep(0.3)
    return result


class Firefox:
    """One tab, by way of WebDriver BiDi."""

    def __init__(self, address):
        self.socket = websocket.create_connection(
            f"{address}/session", PATIENCE / 1000, suppress_origin=True
        )
        self.send("session.new", capabilities={})
        self.tab = self.send("browsingContext.getTree")["contexts"][0]["context"]

    def send(self, method, **params):
        self.socket.send(json.dumps({"id": 0, "method": method, "params": params}))
        reply = json.loads(self.socket.recv())
        assert reply["type"] == "success", reply
        return reply["result"]

    def evaluate(self, expression):
        options = {"target": {"context": self.tab}, "awaitPromise": True}
        reply = self.send("script.evaluate", expression=expression, **options)
        assert reply["type"] == "success", reply
        return reply["result"].get("value")

    def find(self, by, value):
        query = {"context": self.tab, "locator": {"type": by, "value": value}}
        nodes = until(lambda: self.send("browsingContext.locateNodes", **query)["nodes"])
        return {"sharedId": nodes[0]["sharedId"]}

    def control(self, role, name):
        return self.find("accessibility", {"role": role, "name": name})

    def click(self, element):
        origin = {"type": "element", "element": element}
        steps = [{"type": "pointerMove", "x": 0, "y": 0, "origin": origin}]
        steps += [{"type": step, "button": 0} for step in ("pointerDown", "pointerUp")]
        mouse = {"type": "pointer", "id": "mouse", "actions": steps}
        self.send("input.performActions", context=self.tab, actions=[mouse])


@pytest.fixture
def firefox(tmp_path):
    program = os.environ.get("SNL_FIREFOX") or shutil.which("firefox-esr") or "firefox"
    profile, log = tmp_path / "profile", tmp_path / "firefox.log"
    profile.mkdir()
    settings = {"browser.download.folderList": 2, "browser.download.dir": str(tmp_path / "saved")}
    lines = [f"user_pref({json.dumps(k)}, {json.dumps(v)});" for k, v in settings.items()]
    (profile / "user.js").write_text("\n".join(lines), encoding="utf-8")
    (tmp_path / "saved").mkdir()
    command = [program, "--headless", "--profile", profile, "--remote-debugging-port=0"]
    with log.open("wb") as output, subprocess.Popen(command, stderr=output) as process:
        try:
            yield Firefox(until(lambda: re.search(r"(ws://\S+)\s", log.read_text("utf-8")))[1])
        finally:
            process.terminate()


def test_the_game_in_one_file_agrees_with_python_on_a_phones_screen(firefox, tmp_path, monkeypatch):
    monkeypatch.setenv("SNL_DATA_DIR", str(tmp_path))
    size = {"width": 360, "height": 700}
    firefox.send("browsingContext.setViewport", context=firefox.tab, viewport=size)
    for seed in range(5, 10):
        (widget := random_game(seed)).save(path := tmp_path / f"{seed}.html")
        here = {"context": firefox.tab, "wait": "complete"}
        firefox.send("browsingContext.navigate", url=path.as_uri(), **here)
        check_a_whole_game(widget, seed, firefox.evaluate)
        firefox.send("browsingContext.reload", **here)
        status = firefox.evaluate("document.querySelector('.snl-status').textContent")
        assert status.endswith(widget._state["next"])
        assert firefox.evaluate("document.documentElement.scrollWidth <= innerWidth")


def test_a_whole_game_and_the_editors_download_and_upload(firefox, tmp_path):
    def text(selector):
        return firefox.evaluate(f"document.querySelector('{selector}')?.textContent ?? ''")

    def played():
        firefox.click(roll)
        return "wins" in (status := text(".snl-play [role=status]")) and status

    with lab_running(tmp_path) as server:
        book = nbformat.v4.new_notebook(cells=[*map(nbformat.v4.new_code_cell, CELLS)])
        book.metadata.kernelspec = {"name": "python3", "display_name": "Python 3"}
        nbformat.write(book, server.root / "fox.ipynb")
        size = {"width": 1400, "height": 2200}
        firefox.send("browsingContext.setViewport", context=firefox.tab, viewport=size)
        address = server.url.replace("/lab?", "/lab/tree/fox.ipynb?")
        firefox.send("browsingContext.navigate", context=firefox.tab, url=address, wait="complete")
        kernel = f"window.jupyterapp && {Lab.PANEL}?.sessionContext.session?.kernel"
        until(lambda: firefox.evaluate(f"({kernel})?.status") == "idle")
        firefox.evaluate("jupyterapp.commands.execute('notebook:run-all-cells')")

        firefox.click(firefox.control("button", "Download"))
        saved = until(lambda: [f for f in tmp_path.glob("saved/*.toml") if f.stat().st_size])
        assert snl.read_board(saved[0]) == snl.BOARDS["classic"]

        (tmp_path / "mine.csv").write_text("size,64\nfrom,to\n8,33\n", encoding="utf-8")
        firefox.click(firefox.control("tab", "Paste or upload"))
        field = firefox.find("css", ".jp-OutputArea input[type=file]")
        files = [str(tmp_path / "mine.csv")]
        firefox.send("input.setFiles", context=firefox.tab, element=field, files=files)
        firefox.find("css", '[data-start="8"][data-end="33"]')

        game = snl.Game(snl.Board({3: 11, 14: 6}, size=20), players=2, rng=4)
        while game.winner is None:
            game.roll()
        rolls = sum(move.player == game.winner for move in game.history)
        roll = firefox.control("button", "Roll the die")
        assert f"wins in {rolls} rolls" in until(played)
