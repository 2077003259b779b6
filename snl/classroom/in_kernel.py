"""What runs inside a notebook's kernel while it is marked, before its own cells."""

import ast
import os
import random
import re
import subprocess
import sys
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from snl.course import checking
from snl.course.own import OwnExercise

_INSTALLER = re.compile(r"\b(pip[\d.]*|uv|conda|mamba|micromamba)\b.*install")


def prepare(shell: Any, exercises: dict[str, dict[str, Any]]) -> None:
    """Get ready for a notebook, which must answer the teacher's own `exercises`."""
    # Nobody looks at the outputs, so they need cost no time, and an endless loop of them no memory.
    sys.stdout = sys.stderr = Path(os.devnull).open("w", errors="ignore")  # noqa: SIM115
    shell.display_pub.publish = shell.display_pub.clear_output = lambda *args, **kwargs: None
    shell.display_formatter.active_types = ["text/plain"]
    # A backend that is missing here would fail every later chart.
    shell.register_magic_function(lambda line: None, magic_name="matplotlib")
    shell.user_ns.update(exit=sys.exit, quit=sys.exit)  # IPython's would fail the next cell.
    shell.system = lambda command: _system(shell.var_expand(command, depth=1))
    shell.input_transformers_cleanup.append(_untimed)
    shell.run_ast_nodes = partial(_run_what_can_be_run, shell.run_ast_nodes)
    checking.SET.update({name: OwnExercise(**fields) for name, fields in exercises.items()})
    _seed_everything()


def _seed_everything() -> None:
    """Whatever would ask the system for a seed, now or later, gets the same for everyone."""
    source, seed = random.Random(0), random.Random.seed

    def seeded(self: random.Random, a: Any = None, version: int = 2) -> None:
        seed(self, source.getrandbits(64) if a is None else a, version)

    vars(np.random.bit_generator).update(randbits=source.getrandbits)
    setattr(random.Random, "seed", seeded)  # noqa: B010
    vars(random).update(_urandom=source.randbytes, seed=partial(seeded, vars(random)["_inst"]))
    random.seed()
    np.random.seed(0)  # noqa: NPY002
    if hasattr(os, "register_at_fork"):  # Each worker of a Pool gets seeds of its own.
        os.register_at_fork(after_in_child=lambda: source.seed(source.random()))
        os.register_at_fork(after_in_child=random.seed, after_in_parent=source.random)


def _system(command: str) -> None:
    """!command, which fails its cell if it fails. An installer has nothing to do here."""
    status, said = (0, "") if _INSTALLER.search(command) else subprocess.getstatusoutput(command)
    if status:
        raise OSError(said[-200:] or f"{command} failed")


def _untimed(lines: list[str]) -> list[str]:
    """Under %%time a cell would be one statement, and one failure would cost it all."""
    return lines[1:] if lines and re.match(r"%%(time|prun)\b", lines[0]) else lines


async def _run_what_can_be_run(
    run: Any, statements: list[ast.stmt], *arguments: Any, result: Any, **options: Any
) -> bool:
    """After a statement fails, go on with those in its cell that use nothing it should have set."""
    errors, spoilt = [], set[str]()
    for statement in statements:
        names = [node for node in ast.walk(statement) if isinstance(node, ast.Name)]
        stored = {name.id for name in names if isinstance(name.ctx, ast.Store)}
        stored |= {statement.name} if hasattr(statement, "name") else set()  # def or class
        used = {name.id for name in names if isinstance(name.ctx, ast.Load)}
        shown = {} if statement is statements[-1] else {"interactivity": "none"}
        if spoilt & (used | stored if isinstance(statement, ast.AugAssign) else used):
            spoilt |= stored
        elif await run([statement], *arguments, result=result, **options | shown):
            error = result.error_in_exec
            if not isinstance(error, Exception) or isinstance(error, MemoryError):
                return True
            errors.append(error)
            spoilt |= stored
        else:
            spoilt -= stored
    if errors:
        result.error_in_exec = errors[0]
    return bool(errors)
