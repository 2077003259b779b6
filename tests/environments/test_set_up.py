"""run.py, on a copy of the checkout, and on a small project with a package index of its own."""

import json
import os
import re
import shutil
import signal
import ssl
import subprocess
import sys
import threading
import time
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
LOCK = (ROOT / "requirements.lock").read_text(encoding="utf-8")
RESOLVE = ["pip", "compile", "--no-deps", ROOT / "requirements.lock"]
# Those in docs/installing.md, each with the oldest Python 3.x that is claimed for it.
PLATFORMS = {
    "x86_64-manylinux_2_28": 11,
    "aarch64-manylinux_2_28": 11,
    "x86_64-apple-darwin": 11,
    "aarch64-apple-darwin": 11,
    "x86_64-pc-windows-msvc": 11,
    "aarch64-pc-windows-msvc": 12,
}
SMALL_PROJECT = {
    "pyproject.toml": """
        build-system = { requires = ["hatchling"], build-backend = "hatchling.build" }
        project = { name = "snl-lab", version = "9", dependencies = ["iniconfig"] }
        tool.hatch.build.targets.wheel.packages = ["snl"]
    """,
    "requirements.lock": LOCK,
    "snl/__main__.py": "import iniconfig; print('Ready')",
}


def lab(folder, *arguments, env=None):
    command = [sys.executable, "run.py", "lab", *arguments]
    return subprocess.run(command, cwd=folder, env=env, stdout=subprocess.PIPE, text=True)


def test_an_interrupted_set_up_is_finished_with_just_the_locked_run_time_packages(tmp_path):
    clone = tmp_path / "clone"
    shutil.copytree(ROOT, clone, ignore=shutil.ignore_patterns(".*", "__pycache__"))
    command = [sys.executable, "run.py", "lab", "--help"]
    interruptible = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)  # Not so in a CI job.
    options = {"stderr": subprocess.PIPE, "process_group": 0, "preexec_fn": interruptible}
    with subprocess.Popen(command, cwd=clone, text=True, **options) as first:
        while first.poll() is None and not any(clone.glob(".venv/lib/*/*/tornado/web.py")):
            time.sleep(0.005)
        os.killpg(first.pid, signal.SIGINT)
        assert "Run the same command again" in first.communicate()[1]
    (part,) = clone.glob(".venv/lib/*/*/tornado/web.py")
    part.unlink()  # as if the interrupt had come a moment sooner

    second = lab(clone, "--help")
    assert second.returncode == 0
    assert second.stdout.startswith("Installing snl and JupyterLab")
    assert "pip will" not in second.stdout
    assert part.exists()
    assert lab(clone, "--help").stdout.startswith("usage: snl lab")

    listing = subprocess.check_output([clone / ".venv/bin/pip", "list", "--format=json"])
    have = {re.sub("[_.]", "-", p["name"].lower()): p["version"] for p in json.loads(listing)}
    unlocked = {name for name, version in have.items() if f"{name}=={version}" not in LOCK.split()}
    assert unlocked - {"pip", "setuptools"} == {"snl-lab"}
    assert "jupyterlab" in have
    assert not {"pytest", "playwright", "mypy"} & set(have)


@pytest.fixture(scope="module")
def index(tmp_path_factory):
    """An index on this machine, with a certificate that nobody trusts unless told to."""
    folder = tmp_path_factory.mktemp("index")
    download = ["download", "--quiet", "--dest", folder, "--constraint", ROOT / "requirements.lock"]
    wanted = ["uv", "hatchling", "editables", "iniconfig"]
    subprocess.run([sys.executable, "-m", "pip", *download, *wanted], check=True)
    for wheel in list(folder.glob("*.whl")):
        os.renames(wheel, folder / wheel.name.split("-")[0].replace("_", "-") / wheel.name)
    request = (
        "openssl req -x509 -newkey rsa:2048 -nodes -keyout key.pem -out cert.pem -subj /CN=index "
        "-addext subjectAltName=IP:127.0.0.1 -addext basicConstraints=critical,CA:FALSE"
    )
    subprocess.run(request.split(), cwd=folder, check=True)

    class Handler(SimpleHTTPRequestHandler):
        def send_head(self):
            client = self.headers["User-Agent"].split("/")[0]
            if client == server.refused:
                return self.send_error(403)
            if self.path.startswith("/iniconfig/"):
                server.served.add(client)
            return super().send_head()

    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Handler, directory=folder)) as server:
        context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        context.load_cert_chain(folder / "cert.pem", folder / "key.pem")
        server.socket = context.wrap_socket(server.socket, server_side=True)
        server.settings = (
            f"[install]\nindex-url = https://127.0.0.1:{server.server_port}\n"
            f"cert = {folder / 'cert.pem'}\n[global]\nextra-index-url =\nfind-links =\n"
        )
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture
def env(index, tmp_path):
    """The small project in `tmp_path`, and the variables that lead pip to its index."""
    (tmp_path / "snl").mkdir()
    for name, text in {**SMALL_PROJECT, "pip.ini": index.settings}.items():
        (tmp_path / name).write_text(text, encoding="utf-8")
    shutil.copy(ROOT / "run.py", tmp_path)
    overruling = re.compile("PIP_|UV_|SSL_CERT|.*CA_BUNDLE")
    env = {name: value for name, value in os.environ.items() if not overruling.match(name)}
    env |= {"PIP_CONFIG_FILE": str(tmp_path / "pip.ini"), "XDG_CACHE_HOME": str(tmp_path / "cache")}
    index.refused, index.served = None, set()
    return env


@pytest.mark.parametrize(("refused", "installer"), [(None, "uv"), ("uv", "pip")])
def test_pips_index_and_certificate_are_used_and_pip_steps_in(
    index, env, tmp_path, refused, installer
):
    index.refused = refused
    printed = lab(tmp_path, env=env).stdout
    assert printed.endswith("Ready\n")
    assert index.served == {installer}
    assert ("pip will" in printed) == (installer == "pip")


@pytest.mark.parametrize("active", [True, False])
def test_a_users_own_venv_is_filled_and_not_made_again(uv, env, tmp_path, active):
    uv("venv", "--python", sys.executable, tmp_path / ".venv")  # It has no pip.
    settings = (tmp_path / ".venv/pyvenv.cfg").read_bytes()
    command = [tmp_path / ".venv/bin/python" if active else sys.executable, "run.py", "lab"]
    assert subprocess.check_output(command, cwd=tmp_path, env=env, text=True).endswith("Ready\n")
    assert (tmp_path / ".venv/pyvenv.cfg").read_bytes() == settings


@pytest.fixture(scope="module")
def listed_files(uv, tmp_path_factory):
    """Ask the index once for each locked package's files, which uv then has in its cache."""
    output = tmp_path_factory.mktemp("lock") / "all.txt"
    uv(*RESOLVE, "--universal", "--python-version=3.11", "--output-file", output)


@pytest.mark.usefixtures("listed_files")
@pytest.mark.parametrize(("platform", "oldest"), PLATFORMS.items())
def test_the_lock_needs_no_compiler(uv, tmp_path, platform, oldest):
    for minor in range(oldest, 15):
        where = [f"--python-platform={platform}", f"--python-version=3.{minor}"]
        output = tmp_path / f"{minor}.txt"
        uv(*RESOLVE, "--offline", "--only-binary=:all:", *where, "--output-file", output)
        assert "jupyterlab==" in output.read_text(encoding="utf-8")
