"""Set snl up in .venv, then use it. This needs Python 3.11 or later and nothing else.

python run.py lab     open your own copy of the notebooks in JupyterLab
python run.py test    run the tests and the notebooks
python run.py check   run the linter and the type checker
python run.py bench   measure snl beside the alternatives

Further arguments go to JupyterLab, pytest or the benchmark.
"""

from __future__ import annotations  # so that an older Python gets as far as being told

import ast
import hashlib
import os
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
BIN = VENV / ("Scripts" if os.name == "nt" else "bin")
PYTHON = BIN / ("python.exe" if os.name == "nt" else "python")
PIP = [str(PYTHON), "-m", "pip", "--disable-pip-version-check"]
LOCKED = ["--constraint", "requirements.lock"]

# What to install. Each includes those before it.
PACKAGES = {
    "snl and JupyterLab": ["--editable", "."],
    "snl, JupyterLab and the test tools": ["--editable", ".[dev]"],
    "snl and its alternatives": ["--editable", ".[dev]", "-r", "benchmarks/requirements.txt"],
}
# A file at a time to each core, in order: a notebook's cells share a kernel, and the slow browser
# tests should not be left to the end.
SIDE_BY_SIDE = ["-nauto", "--maxprocesses=4", "--dist=loadfile", "--no-loadscope-reorder"]
# For each command: its place in PACKAGES, and the modules that it runs.
COMMANDS = {
    "lab": (0, [["snl", "lab"]]),
    "test": (1, [["pytest", *SIDE_BY_SIDE]]),
    "check": (1, [["ruff", "check"], ["ruff", "format", "--check"], ["mypy"]]),
    "bench": (2, [["benchmarks"]]),
}

# A change to one of these means installing again. Jupyter is given copies of the last two.
RECIPE = [
    "requirements.lock",
    "pyproject.toml",
    "benchmarks/requirements.txt",
    "snl/widgets/lab-settings.json",
    "snl/widgets/labextension/*",
]
STAMP = VENV / "snl-installed"
UNFINISHED = "unfinished"

# uv reads none of pip's settings, so each is handed over in the variable that uv does read.
UV_VARIABLES = {
    "index-url": "UV_DEFAULT_INDEX",
    "extra-index-url": "UV_EXTRA_INDEX_URL",
    "find-links": "UV_FIND_LINKS",
    "trusted-host": "UV_INSECURE_HOST",
    "cert": "SSL_CERT_FILE",
    "client-cert": "SSL_CLIENT_CERT",
    "proxy": "HTTPS_PROXY",
}


def pip_settings(python: str) -> dict[str, str]:
    """What pip's files and variables tell `pip install`."""
    command = [python, "-m", "pip", "config", "list"]
    listing = subprocess.check_output(command, text=True, errors="replace")
    found = dict(line.split("=", 1) for line in listing.splitlines() if "=" in line)
    return {
        key.removeprefix(section): ast.literal_eval(value).strip()
        for section in ("global.", "install.", ":env:.")  # A later one overrules an earlier one.
        for key, value in found.items()
        if key.startswith(section)
    }


def uv_environment(settings: dict[str, str]) -> dict[str, str]:
    """The variables that make uv look where pip would, and trust what pip would."""
    variables = {"UV_INDEX_STRATEGY": "unsafe-best-match", "UV_SYSTEM_CERTS": "1"}
    for name, variable in UV_VARIABLES.items():
        if value := settings.get(name):
            if name in ("extra-index-url", "find-links", "trusted-host"):
                value = ("," if name == "find-links" else " ").join(value.split())
            variables[variable] = os.path.expanduser(value)  # noqa: PTH111 (it may be a URL)
    return {**os.environ, **variables}


def install_with_uv(packages: list[str], afresh: bool) -> bool:
    """Install with uv, which is many times as fast as pip, and say whether that worked."""
    settings = pip_settings(str(PYTHON))
    fetch = [*PIP, "install", "--quiet", *LOCKED, "--only-binary=uv", "uv"]
    if subprocess.call(fetch + (["--ignore-installed"] if afresh else []), cwd=ROOT):
        return False
    command = [str(PYTHON), "-m", "uv", "pip", "install", "--python", str(PYTHON), *LOCKED]
    command.append("--reinstall" if afresh else "--reinstall-package=snl-lab")
    if settings.get("no-index", "").lower() in ("1", "true", "yes", "on"):
        command.append("--no-index")
    return subprocess.call(command + packages, cwd=ROOT, env=uv_environment(settings)) == 0


def has_environment() -> bool:
    """Whether .venv is made. To make it again would replace a Python that may be running."""
    is_running = Path(sys.prefix).resolve() == VENV.resolve()
    return is_running or (PYTHON.exists() and (BIN / "activate").exists())  # venv writes that last.


def set_up(level: int) -> None:
    """Install the locked versions of PACKAGES up to `level`, unless they are there already."""
    files = [path for pattern in RECIPE for path in sorted(ROOT.glob(pattern))]
    recipe = hashlib.sha256(os.fsencode(ROOT) + b"".join(map(Path.read_bytes, files))).hexdigest()
    stamp = STAMP.read_text(encoding="ascii") if STAMP.exists() else ""
    if PYTHON.exists() and stamp in [f"{recipe} {n}" for n in range(level, len(PACKAGES))]:
        return
    what, packages = list(PACKAGES.items())[level]
    afresh = stamp == UNFINISHED  # A package may be there in part, and pass for whole.
    print(f"Installing {what} in .venv. This is done once, and may take a minute.", flush=True)
    VENV.mkdir(exist_ok=True)
    STAMP.write_text(UNFINISHED, encoding="ascii")
    if not has_environment():
        subprocess.check_call([sys.executable, "-m", "venv", str(VENV)])
    elif afresh or not stamp:  # It may be the user's own, made without pip.
        subprocess.check_call([str(PYTHON), "-m", "ensurepip"], stdout=subprocess.DEVNULL)
    if not install_with_uv(packages, afresh):
        print("uv could not do that, so pip will. This takes a few minutes.", flush=True)
        command = [*PIP, "install", *LOCKED, *packages]
        subprocess.check_call(command + (["--ignore-installed"] if afresh else []), cwd=ROOT)
    STAMP.write_text(f"{recipe} {level}", encoding="ascii")


def run(*arguments: str) -> None:
    """Run a module, and stop with its exit code if it fails."""
    path = f"{BIN}{os.pathsep}{os.environ.get('PATH', '')}"
    command, variables = [str(PYTHON), "-m", *arguments], {**os.environ, "PATH": path}
    # uv compiles nothing, so with no cache each kernel would compile every library again.
    if variables.pop("PYTHONDONTWRITEBYTECODE", ""):
        variables.setdefault("PYTHONPYCACHEPREFIX", str(VENV / "bytecode"))
    with subprocess.Popen(command, cwd=ROOT, env=variables) as process:
        while process.returncode is None:
            try:
                process.wait()
            except KeyboardInterrupt:
                continue  # The child got Ctrl+C too, and JupyterLab asks before it stops.
    if process.returncode:
        sys.exit(process.returncode)


def main(arguments: list[str]) -> None:
    if sys.version_info < (3, 11):  # noqa: UP036 (any Python may be asked to run this file)
        sys.exit(f"snl needs Python 3.11 or later, and this is {sys.version.split()[0]}.")
    if not arguments or arguments[0] not in COMMANDS:
        print(__doc__)
        sys.exit(0 if arguments in (["-h"], ["--help"]) else 2)
    level, modules = COMMANDS[arguments[0]]
    try:
        set_up(level)
    except KeyboardInterrupt:
        sys.exit("\nSet-up was interrupted. Run the same command again to finish it.")
    except subprocess.CalledProcessError:
        sys.exit("Set-up failed, for the reason above. Mend that, and run the same command again.")
    for module in modules:
        run(*module, *arguments[1:])


if __name__ == "__main__":
    main(sys.argv[1:])
