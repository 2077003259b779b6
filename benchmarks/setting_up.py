"""The first `python run.py lab` on a fresh clone with no cache, beside that of the release."""

import os
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

from tests.browser.driving import listening

from benchmarks.measuring import ROOT, Row, released

# The tour's first cell. uv leaves Python to compile each module as it is first imported.
FIRST_CELL = "import ipykernel.kernelapp, snl; snl.play()._repr_mimebundle_()"


def first_run(source: Path) -> float:
    """Seconds until JupyterLab listens and a kernel has drawn the game. Not for Windows."""
    with tempfile.TemporaryDirectory(prefix="snl-set-up-") as folder:
        clone = Path(folder, "clone")
        unwanted = shutil.ignore_patterns(".*", "__pycache__", "snl-notebooks")
        shutil.copytree(source, clone, ignore=unwanted)
        own = "PIP_CACHE_DIR UV_CACHE_DIR MPLCONFIGDIR JUPYTER_CONFIG_DIR JUPYTER_DATA_DIR".split()  # noqa: SIM905
        env = os.environ | {name: f"{folder}/{name}" for name in [*own, "SNL_DATA_DIR"]}
        env.pop("PYTHONPATH", None)
        with socket.create_server(("127.0.0.1", 0)) as spare:
            port = spare.getsockname()[1]
        command = [sys.executable, "run.py", "lab", "--no-browser", f"--port={port}"]
        quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        began = time.perf_counter()
        with subprocess.Popen(command, cwd=clone, env=env, process_group=0, **quiet) as process:
            try:
                while not listening(port):
                    if process.poll() is not None:
                        sys.exit(f"`python run.py lab` failed on a copy of {source}.")
                    time.sleep(0.1)
                subprocess.run(
                    [".venv/bin/python", "-c", FIRST_CELL], cwd=clone, env=env, check=True
                )
                return time.perf_counter() - began
            finally:
                if process.poll() is None:
                    os.killpg(process.pid, signal.SIGKILL)


def setting_up() -> Iterator[Row]:
    before, now = first_run(released()), first_run(ROOT)
    yield Row(
        "The first `python run.py lab`, with no cache",
        "3× as fast as 1.0.0",
        f"{before / now:.1f}× ({now:.0f} s against {before:.0f} s)",
        before / now >= 3,
    )
