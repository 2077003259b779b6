"""What `snl lab` does: copy the notebooks, and open them."""

import os
from collections.abc import Sequence
from pathlib import Path
from urllib.parse import quote

from snl.classroom.notebooks import LESSONS, files_in, is_handout, is_notebook
from snl.files.writing import write_atomically

TOUR = "00-tour.ipynb"


def copy_notebooks(folder: Path) -> int:
    """Copy the notebooks that `folder` lacks, and say how many. A teacher's handout lacks none."""
    if any(map(is_handout, folder.glob("*.ipynb"))):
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
