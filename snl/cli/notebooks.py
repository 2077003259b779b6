"""`snl lab`, `snl handout` and `snl run`. The first does not wait for the others' imports."""

import os
import re
from argparse import Namespace
from collections.abc import Sequence
from importlib.metadata import version
from pathlib import Path
from urllib.parse import quote

from snl.classroom.notebooks import LESSONS, choose, files_in, is_notebook, notebook_bytes, stamp_of
from snl.cli.boards import chosen_port
from snl.cli.output import say
from snl.engine.arguments import whole
from snl.files.writing import expanded, write_atomically
from snl.words import counted

TOUR = "00-tour.ipynb"


def lab(options: Namespace) -> None:
    port = chosen_port(options)
    if version("ipywidgets").startswith("7."):  # It is allowed for the sake of Colab.
        say('ipywidgets 7 breaks the sliders in JupyterLab 4. Run: pip install "ipywidgets>=8"')
    if copied := copy_notebooks(options.folder):
        print(f"Copied {counted(copied, 'notebook')} to {options.folder}.", flush=True)
    open_lab(options.folder, port, not options.no_browser, options.jupyter)


def copy_notebooks(folder: Path) -> int:
    """Copy the notebooks that `folder` lacks, and say how many. A teacher's handout lacks none."""
    if any(map(stamp_of, folder.glob("*.ipynb"))):
        return 0
    copied = 0
    for original in filter(is_notebook, files_in(LESSONS)):
        copy = folder / original.relative_to(LESSONS)
        if not os.path.lexists(copy):
            copy.parent.mkdir(parents=True, exist_ok=True)
            write_atomically(copy, original.read_bytes())
            copied += 1
    return copied


def open_lab(folder: Path, port: int | None, open_browser: bool, more: Sequence[str]) -> None:
    """Run JupyterLab on `folder`, until it is stopped."""
    from jupyterlab.labapp import LabApp

    os.chdir(folder)
    first = TOUR if Path(TOUR).exists() else min(Path().glob("[!.]*.ipynb"), default="")
    given = {option.partition("=")[0] for option in more}
    root = [  # Each of these in the user's Jupyter config would send the server elsewhere.
        f"--ServerApp.root_dir={Path.cwd()}",
        f"--FileContentsManager.root_dir={Path.cwd()}",
        "--FileContentsManager.preferred_dir=",
    ]
    ours = [
        *([] if given & {"--notebook-dir", "--ServerApp.root_dir"} else root),
        f"--LabApp.default_url=/lab/tree/{quote(str(first))}",
        "--allow-root",  # A container has no other user.
        *([] if port is None else [f"--port={port}"]),
        *([] if open_browser else ["--no-browser"]),
    ]
    # Jupyter refuses an option that comes twice.
    ours = [option for option in ours if option.partition("=")[0] not in given]
    LabApp.launch_instance([*ours, *more])  # type: ignore[no-untyped-call]


def handout(options: Namespace) -> None:
    from snl.classroom.handout import is_due, prepare

    folder, install, files = options.folder, options.install, {}
    if install and re.fullmatch(r"snl\s*([=<>~].*)?", install):
        raise ValueError("--install snl is someone else's package. Give a wheel or a git address.")
    if install and install.endswith(".whl") and "://" not in install:
        wheel = expanded(install)
        if wheel.is_file():  # Students have none of the teacher's folders, so it goes with them.
            install, files[wheel.name] = wheel.name, wheel.read_bytes()
        else:
            say(f"There is no {install} here. Students will need it at that path.")
    paths = choose(options.lessons)
    beside = {path.name for path in [*paths, *folder.glob("*.ipynb")]}
    for path in paths:
        files[path.name] = notebook_bytes(prepare(path, beside, install, options.nbgrader))
    fresh = [name for name in files if is_due(folder / name, files[name])]
    folder.mkdir(parents=True, exist_ok=True)
    for name in fresh:
        write_atomically(folder / name, files[name])
    kept = " The rest are up to date." * (len(fresh) < len(files))
    print(f"Wrote {counted(len(fresh), 'file')} in {folder}.{kept}")
    if options.nbgrader:
        say("These hold the solutions. Hand out only what nbgrader generate_assignment makes.")
    if (folder / "solutions").exists():
        say(f"{folder / 'solutions'} was there already. Remove it before you share the folder.")


def run(options: Namespace) -> None:
    from snl.classroom.kernel import event_loop
    from snl.classroom.running import run_and_save

    seconds, paths, failed = whole(options.timeout, "--timeout", 1), [], 0
    for path in options.paths:
        found = list(filter(is_notebook, files_in(path) if path.is_dir() else [path]))
        if not found:
            raise ValueError(f"{path} is neither a notebook nor a folder that holds one.")
        paths += found
    with event_loop() as loop:
        for path in paths:
            try:
                loop.run(run_and_save(path, seconds, options.fail_on_wrong, options.require_right))
                print(f"Saved {path}.", flush=True)
            except (ValueError, OSError, RuntimeError) as error:
                say(f"{path}: {error}")
                failed += 1
    if failed:
        raise ValueError(f"{counted(failed, 'notebook')} of {len(paths)} failed, and went unsaved.")
