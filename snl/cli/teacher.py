"""The teacher's commands. Each imports what it needs only when it runs, so --help is instant."""

import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Callable
from pathlib import Path
from typing import Any

from snl.engine.values import counted, whole


def add_commands(subparsers: Any) -> None:
    def command(function: Callable[[Namespace], None]) -> ArgumentParser:
        about = function.__doc__
        parser: ArgumentParser = subparsers.add_parser(
            function.__name__, help=about, description=about, allow_abbrev=False
        )
        parser.set_defaults(run=function)
        return parser

    add = command(run).add_argument
    add("paths", metavar="NOTEBOOK", type=Path, nargs="+", help="a notebook, or a folder of them")
    add("--fail-on-wrong", action="store_true", help='fail if a check says "wrong"')
    add("--timeout", type=int, default=600, metavar="SECONDS", help="for each cell (default: 600)")


def run(options: Namespace) -> None:
    """Run notebooks, and save them with their outputs."""
    from snl.classroom.kernel import event_loop
    from snl.classroom.notebooks import files_in, is_notebook
    from snl.classroom.saving import run_and_save

    seconds, paths, failed = whole(options.timeout, "--timeout", 1), [], 0
    for path in options.paths:
        found = list(filter(is_notebook, files_in(path) if path.is_dir() else [path]))
        if not found:
            raise ValueError(f"{path} is neither a notebook nor a folder that holds one.")
        paths += found
    with event_loop() as loop:
        for path in paths:
            try:
                loop.run(run_and_save(path, seconds, options.fail_on_wrong))
                print(f"Saved {path}.", flush=True)
            except (ValueError, OSError, RuntimeError) as error:
                print(f"{path}: {error}", file=sys.stderr)
                failed += 1
    if failed:
        raise ValueError(f"{counted(failed, 'notebook')} of {len(paths)} failed, and went unsaved.")
