"""A real JupyterHub with Notebook 7, set up as docs/installing.md says."""

import os
import re
import shutil
import socket
import subprocess
from pathlib import Path

import nbformat
from driving import expect, running

ROOT = Path(__file__).parents[2]
# What only this test needs: ports that are free, a home that is temporary, and a way to drive it.
FOR_THE_TEST = """
c.JupyterHub.port, c.JupyterHub.hub_port = {0}, {1}
c.ConfigurableHTTPProxy.api_url = "http://127.0.0.1:{2}"
c.SimpleLocalProcessSpawner.home_dir_template = {home!r}
c.Spawner.http_timeout = c.Spawner.start_timeout = 120
c.Spawner.args = ["--allow-root", "--JupyterNotebookApp.expose_app_in_browser=True"]
"""


def free_ports(count):
    spare = [socket.create_server(("127.0.0.1", 0)) for _ in range(count)]
    ports = [one.getsockname()[1] for one in spare]
    for one in spare:
        one.close()
    return ports


def test_a_student_logs_in_runs_the_tour_and_rolls(environment, page, tmp_path, monkeypatch):
    commands = environment("hub", "jupyterhub>=6,<7", "notebook>=7,<8")
    install = ["install", "--silent", "--prefix", tmp_path, "configurable-http-proxy@4"]
    subprocess.run([shutil.which("npm") or "npm", *install], check=True)
    path = [commands, tmp_path / "node_modules/.bin", os.environ["PATH"]]
    monkeypatch.setenv("PATH", os.pathsep.join(map(str, path)))

    manual = (ROOT / "docs/installing.md").read_text(encoding="utf-8")
    documented = re.search(r"# jupyterhub_config.py\n(.*?)```", manual, re.DOTALL)[1]
    ports, home = free_ports(3), tmp_path / "home"
    settings = tmp_path / "jupyterhub_config.py"
    settings.write_text(documented + FOR_THE_TEST.format(*ports, home=str(home)), encoding="utf-8")
    subprocess.run([commands / "snl", "handout", home, "--lessons", "0"], check=True)

    hub = ["-m", "jupyterhub", "--config", settings]
    with running(hub, tmp_path, r"now running at (\S+)\s", commands / "python") as server:
        page.goto(server.url)
        page.get_by_label("Username").fill("student")
        page.get_by_label("Password").fill(re.search('password = "(.*)"', documented)[1])
        page.get_by_role("button", name="Sign in").click()
        page.wait_for_url("**/user/student/notebooks/00-tour.ipynb*")

        notebook = "window.jupyterapp?.shell.currentWidget"
        page.wait_for_function(f"{notebook}?.sessionContext?.session?.kernel?.status === 'idle'")
        assert page.evaluate("jupyterapp.name") == "Jupyter Notebook"
        page.evaluate("jupyterapp.commands.execute('notebook:run-all-cells')")
        page.evaluate(f"{notebook}.content.scrollToItem(1, 'start')")
        page.get_by_role("button", name="Roll the die").click()
        expect(page.get_by_text(re.compile(r"^On square \d+$")).first).to_be_visible()

        page.evaluate(f"{notebook}.context.save()")
        cells = nbformat.read(home / "00-tour.ipynb", as_version=4).cells
        code = [cell for cell in cells if cell.cell_type == "code"]
        assert [cell.execution_count for cell in code] == list(range(1, len(code) + 1))
        assert "error" not in {output.output_type for cell in code for output in cell.outputs}

        page.evaluate(f"{notebook}.sessionContext.restartKernel()")
        page.reload()
        page.wait_for_function(f"{notebook}?.sessionContext?.session?.kernel?.status === 'idle'")
        page.evaluate(f"{notebook}.content.scrollToItem(1, 'start')")
        expect(page.get_by_role("figure").first).to_contain_text("then this cell")
