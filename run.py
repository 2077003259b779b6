"""Set snl up in .venv, then use it. This needs Python 3.11 or later and nothing else.

python run.py lab     open your own copy of the notebooks in JupyterLab
python run.py test    run every test, notebooks included
python run.py check   run the linter and the type checker
python run.py bench   measure snl beside the alternatives

Further arguments go to JupyterLab, pytest or the benchmark.
"""

import hashlib
import os
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
BIN = VENV / ("Scripts" if os.name == "nt" else "bin")
PYTHON = BIN / ("python.exe" if os.name == "nt" else "python")
INSTALL = ["pip", "install", "--quiet", "--requirement", "requirements.lock"]
COMMANDS = {
    "lab": [["snl", "lab"]],
    # A file at a time to each core, in order: a notebook's cells share a kernel, and the slow
    # browser tests should not be left to the end.
    "test": [["pytest", "-nauto", "--maxprocesses=4", "--dist=loadfile", "--no-loadscope-reorder"]],
    "check": [["ruff", "check"], ["ruff", "format", "--check"], ["mypy"]],
    "bench": [["benchmarks"]],
}


def run(python: Path, *arguments: str) -> None:
    """Run a module, and stop with its exit code if it fails."""
    path = f"{BIN}{os.pathsep}{os.environ.get('PATH', '')}"
    command = [str(python), "-m", *arguments]
    with subprocess.Popen(command, cwd=ROOT, env={**os.environ, "PATH": path}) as process:
        while process.returncode is None:
            try:
                process.wait()
            except KeyboardInterrupt:
                continue  # The child got Ctrl+C too, and JupyterLab asks before it stops.
    if process.returncode:
        sys.exit(process.returncode)


def set_up() -> None:
    """Install the locked dependencies, unless they are there already."""
    recipe = b"".join(
        (ROOT / name).read_bytes() for name in ("requirements.lock", "pyproject.toml")
    )
    wanted = hashlib.sha256(recipe + os.fsencode(ROOT)).hexdigest()
    stamp = VENV / "snl-installed"
    if PYTHON.exists() and stamp.exists() and stamp.read_text(encoding="ascii") == wanted:
        return
    print("Setting up .venv. The first time, this takes a minute or two.", flush=True)
    run(Path(sys.executable), "venv", str(VENV))
    run(PYTHON, *INSTALL, "--editable", ".")
    stamp.write_text(wanted, encoding="ascii")


def main(arguments: list[str]) -> None:
    if sys.version_info < (3, 11):  # noqa: UP036 (any Python may be asked to run this file)
        sys.exit(f"snl needs Python 3.11 or later, and this is {sys.version.split()[0]}.")
    if not arguments or arguments[0] not in COMMANDS:
        print(__doc__)
        sys.exit(0 if arguments in (["-h"], ["--help"]) else 2)
    set_up()
    if arguments[0] == "bench":
        run(PYTHON, *INSTALL, "--requirement", "benchmarks/requirements.txt")
    for command in COMMANDS[arguments[0]]:
        run(PYTHON, *command, *arguments[1:])


if __name__ == "__main__":
    main(sys.argv[1:])
