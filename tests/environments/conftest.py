"""Other environments than the one that runs the tests, each with snl installed as a user has it.

These tests download packages, so they run only when named: `python run.py test tests/environments`.
"""

import os
import subprocess
import sys
from pathlib import Path

import pytest

import run

ROOT = Path(__file__).parents[2]


@pytest.fixture(scope="session", autouse=True)
def _away_from_the_checkout():
    with pytest.MonkeyPatch.context() as patch:
        patch.delenv("PYTHONPATH", raising=False)
        yield


@pytest.fixture(scope="session")
def uv():
    """Call uv, with the user's settings for pip."""
    env = run.uv_environment(run.pip_settings(sys.executable))
    command = [sys.executable, "-m", "uv", "--quiet"]
    return lambda *arguments: subprocess.run([*command, *arguments], env=env, check=True)


@pytest.fixture(scope="session")
def wheel(uv, tmp_path_factory):
    """Built by way of a source distribution, so that a file missing from either shows."""
    folder = tmp_path_factory.mktemp("dist")
    uv("build", "--out-dir", folder, ROOT)
    (wheel,) = folder.glob("*.whl")
    return wheel


@pytest.fixture(scope="session")
def environment(uv, wheel, tmp_path_factory):
    """Make an environment with the wheel and more requirements. Give its folder of commands."""

    def make(name, *requirements, snl=True):
        folder = tmp_path_factory.mktemp(name)
        uv("venv", "--seed", "--python", sys.executable, folder)
        locked = [wheel, "--constraint", ROOT / "requirements.lock"] if snl else []
        uv("pip", "install", "--python", folder, *locked, *requirements)
        return folder / ("Scripts" if os.name == "nt" else "bin")

    return make
