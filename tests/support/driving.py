"""Starting the servers and driving JupyterLab: for the tests, the benchmark and the tools."""

import json
import os
import re
import secrets
import shutil
import socket
import subprocess
import sys
import time
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import urlsplit

import nbformat

PATIENCE = 120_000  # milliseconds. Only a failure waits this long.


def expect(actual):
    """Playwright's `expect`, imported late so that the `browser` fixture can say it is missing."""
    from playwright import sync_api

    return sync_api.expect(actual)


def find_chromium():
    """The browser's path, or None. The headless shell has no toolbars to draw, so is quickest."""
    named = os.environ.get("SNL_CHROMIUM")
    usual = ["chromium-headless-shell", "chromium", "chromium-browser", "google-chrome"]
    return next(filter(None, map(shutil.which, [named] if named else usual)), None)


@contextmanager
def new_tab(browser):
    """A tab with nothing stored, which may ask no other machine for anything."""
    context = browser.new_context(viewport={"width": 1280, "height": 1000})
    context.set_default_timeout(PATIENCE)
    asked = []
    context.on("request", lambda request: asked.append(urlsplit(request.url)))
    yield context.new_page()
    context.close()
    hosts = {url.hostname for url in asked if url.scheme in ("http", "https")}
    assert hosts <= {"127.0.0.1", "localhost"}


def listening(port):
    with socket.socket() as caller:
        return caller.connect_ex(("127.0.0.1", port)) == 0


@dataclass
class Server:
    url: str
    root: Path  # where its notebooks are
    data: Path  # its SNL_DATA_DIR


@contextmanager
def running(arguments, folder, announcement, python=sys.executable):
    """Run Python with settings and data of its own in `folder`, from when it answers."""
    root, data, log = folder / "root", folder / "data", folder / "server.log"
    root.mkdir(exist_ok=True)
    own = "JUPYTER_CONFIG_DIR JUPYTER_DATA_DIR JUPYTER_RUNTIME_DIR IPYTHONDIR".split()  # noqa: SIM905
    env = os.environ | {name: str(folder / name.lower()) for name in own}
    env.pop("JUPYTER_TOKEN", None)  # Only a token that the server made up is printed.
    with log.open("wb") as output:
        process = subprocess.Popen(
            [python, *arguments],
            cwd=root,
            env=env | {"SNL_DATA_DIR": str(data)},
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=subprocess.STDOUT,
        )
    try:
        deadline = time.monotonic() + PATIENCE / 1000
        while True:
            found = re.search(announcement, text := log.read_text("utf-8", "replace"))
            if found and listening(urlsplit(found[1]).port):  # Jupyter prints it a moment sooner.
                break
            if process.poll() is not None or time.monotonic() > deadline:
                raise RuntimeError(f"The server did not start:\n{text}")
            time.sleep(0.1)
        yield Server(found[1], root, data)
    finally:
        process.terminate()
        try:
            process.wait(30)
        except subprocess.TimeoutExpired:
            process.kill()


def lab_running(folder, command=("jupyterlab",), python=sys.executable):
    """A JupyterLab server that looks for no news, updates or extensions."""
    options = [
        "--no-browser",
        "--allow-root",
        "--ip=127.0.0.1",
        f"--port={20_000 + secrets.randbelow(10_000)}",  # It tries others if this is taken.
        "--LabApp.expose_app_in_browser=True",
        "--LabApp.news_url=None",
        "--LabApp.extension_manager=readonly",
        "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
    ]
    settings = folder / "jupyter_config_dir/lab/user-settings/@jupyterlab/apputils-extension"
    settings.mkdir(parents=True, exist_ok=True)
    (settings / "notification.jupyterlab-settings").write_text(json.dumps({"fetchNews": "false"}))
    address = r"(http://127.0.0.1:\d+/lab\S*\?token=\w+)\s"
    return running(["-m", *command, *options], folder, address, python)


def page_running(folder, *arguments):
    """The game's own page, as `snl play` serves it with these arguments."""
    command = ["-m", "snl", "play", *arguments, "--port=0", "--no-browser"]
    return running(command, folder, r"Play at (\S+)\s")


class Lab:
    """JupyterLab in one tab, with one notebook."""

    PANEL = "jupyterapp.shell.widgets('main').find(widget => widget.sessionContext)"

    def __init__(self, page, server):
        self.page, self.server = page, server
        self.base, self.token = re.split(r"/lab.*\?token=", server.url)

    def open(self, *cells):
        """Open a new notebook with these code cells, in place of any that is open."""
        self._open(nbformat.v4.new_notebook(cells=[*map(nbformat.v4.new_code_cell, cells)]))

    def open_copy(self, path):
        """Open a copy of a notebook file."""
        self._open(nbformat.read(path, as_version=4))

    def _open(self, notebook):
        notebook.metadata.kernelspec = {"name": "python3", "display_name": "Python 3"}
        path = self.server.root / f"{secrets.token_hex(4)}.ipynb"
        nbformat.write(notebook, path)
        self.open_file(path)

    def open_file(self, path):
        """Open a notebook that is in the server's folder."""
        self.path = path
        if self.page.url.startswith(self.base):  # Loading JupyterLab again would take seconds.
            self.page.evaluate(f"{self.PANEL}?.context.dispose(); {self.PANEL}?.dispose()")
            self._end_kernels()
            self.command("docmanager:open", path=self.path.name)
        else:
            workspace = f"{self.base}/lab/workspaces/{secrets.token_hex(4)}"
            self.page.goto(f"{workspace}/tree/{self.path.name}?token={self.token}")
        self.wait_for_kernel()
        self.page.evaluate("jupyterapp.restored.then(() => jupyterapp.shell.collapseLeft())")

    def wait_for_kernel(self):
        """Wait until the notebook's kernel is connected and idle."""
        self.page.wait_for_function(
            f"""() => {{
                const kernel = window.jupyterapp && {self.PANEL}?.sessionContext.session?.kernel;
                return kernel?.connectionStatus === "connected" && kernel.status === "idle";
            }}"""
        )

    def command(self, name, **arguments):
        """Carry out one of JupyterLab's commands, and wait for it."""
        code = "async ([name, args]) => { await jupyterapp.commands.execute(name, args); }"
        self.page.evaluate(code, [name, arguments])

    def run_all(self):
        """Run every cell. That leaves the last one in view."""
        self.command("notebook:run-all-cells")

    def run(self, index):
        """Run one cell, counted from 0."""
        self.page.evaluate(f"index => {{ {self.PANEL}.content.activeCellIndex = index; }}", index)
        self.command("notebook:run-cell")

    def show(self, index):
        """Scroll to a cell. JupyterLab does not draw those that are far out of view."""
        self.page.evaluate(f"index => {self.PANEL}.content.scrollToItem(index, 'start')", index)

    def python(self, expression):
        """The value of an expression in the notebook's kernel, by way of JSON."""
        reply = self.page.evaluate(
            f"""async value => {{
                const request = {{ code: "", silent: true, user_expressions: {{ value }} }};
                const reply = await {self.PANEL}.sessionContext.session.kernel
                    .requestExecute(request).done;
                return reply.content.user_expressions.value;
            }}""",
            f"__import__('json').dumps({expression}).encode().hex()",
        )
        assert reply["status"] == "ok", reply
        return json.loads(bytes.fromhex(reply["data"]["text/plain"].strip("'")))

    def cell_count(self):
        return self.page.evaluate(f"{self.PANEL}.content.widgets.length")

    def restart_kernel(self):
        self.page.evaluate(f"{self.PANEL}.sessionContext.restartKernel()")
        self.wait_for_kernel()

    def save(self):
        self.page.evaluate(f"{self.PANEL}.context.save()")

    def reload(self):
        """Save the notebook and reload the tab. The kernel lives on."""
        self.save()
        self.page.reload()
        self.wait_for_kernel()

    def set_dark(self):
        self.command("apputils:change-theme", theme="JupyterLab Dark")
        self.page.wait_for_selector("body[data-jp-theme-light=false]", state="attached")
        self.page.wait_for_selector("#jupyterlab-splash", state="detached")

    def close(self):
        """End the kernels and forget the theme, so that the next test starts afresh."""
        self.page.goto("about:blank")
        self._end_kernels()
        for theme in (self.server.root.parent / "jupyter_config_dir").rglob(
            "themes.jupyterlab-settings"
        ):
            theme.unlink()

    def _end_kernels(self):
        headers = {"Authorization": f"token {self.token}"}
        for session in self.page.request.get(f"{self.base}/api/sessions", headers=headers).json():
            self.page.request.delete(f"{self.base}/api/sessions/{session['id']}", headers=headers)


def axe_violations(page, selector):
    """What axe-core finds within `selector`, one line for each element at fault."""
    from axe_playwright_python.sync_playwright import Axe

    # Without a height, JupyterLab's body holds nothing, and axe-core skips every contrast check.
    page.add_style_tag(content="html, body { height: 100vh; }")
    found = Axe().run(page, context=selector).response["violations"]
    return [f"{v['id']}: {n['html']} {n['failureSummary']}" for v in found for n in v["nodes"]]
