"""Settings for every test, notebooks and doctests included. They need nothing but pytest."""

import os
import sys
import tempfile

import pytest

# A progress bar appears only on a slow run, so a notebook's output must not depend on one.
os.environ["TQDM_DISABLE"] = "1"

# Test files run side by side, one on each core, so more threads would only get in each other's way.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

# What is in tests/environments runs only when it is named, as .ci/run does. The notebooks in
# tests/data are the input of other tests, and have no outputs for nbval to compare.
collect_ignore = ["snl/__main__.py", "tests/data", "tests/environments"]


@pytest.fixture(autouse=True)
def _own_data_folder(tmp_path, monkeypatch):
    monkeypatch.setenv("SNL_DATA_DIR", str(tmp_path / "snl-data"))


@pytest.fixture(autouse=True)
def _close_figures():
    yield
    if pyplot := sys.modules.get("matplotlib.pyplot"):
        pyplot.close("all")


def pytest_configure(config):
    # Notebook kernels start outside any fixture, and must not touch the real records either.
    folder = tempfile.TemporaryDirectory(prefix="snl-data-")
    config.add_cleanup(folder.cleanup)
    os.environ["SNL_DATA_DIR"] = folder.name
