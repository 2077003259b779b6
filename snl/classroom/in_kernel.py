"""What runs inside a notebook's kernel while it is marked, before and after its own cells."""

import ast
import os
import pickle
import re
import sys
from functools import partial
from pathlib import Path
from typing import Any

from snl.course import checking
from snl.course.exercises import EXERCISES

MAX_MEMORY = 2**31  # bytes
_INSTALLER = re.compile(r"\b(pip[\d.]*|uv|conda|mamba|micromamba)\b.*install")


def prepare(shell: Any, exercises: str) -> None:
    """Get ready for a notebook. The file `exercises`, if one is named, holds the teacher's own."""
    # Nobody looks at the outputs, so they need cost no time, and an endless loop of them no memory.
    sys.stdout = sys.stderr = Path(os.devnull).open("w", errors="ignore")  # noqa: SIM115
    shell.display_pub.publish = shell.display_pub.clear_output = lambda *args, **kwargs: None
    shell.display_formatter.active_types = ["text/plain"]
    # A backend that is missing here would fail every later chart.
    shell.register_magic_function(lambda line: None, magic_name="matplotlib")
    shell.user_ns.update(exit=sys.exit, quit=sys.exit)  # IPython's would fail the next cell.
    system = shell.system  # for %pip and %uv, as well as !pip
    shell.system = lambda command: None if _INSTALLER.search(command) else system(command)
    shell.run_ast_nodes = partial(_run_what_can_be_run, shell.run_ast_nodes)
    if exercises:
        checking.SET.update(EXERCISES)
        for name, (_, data) in pickle.loads(Path(exercises).read_bytes()).items():
            checking.SET[name] = partial(_judge, data)
    if sys.platform == "linux":
        import resource

        resource.setrlimit(resource.RLIMIT_DATA, (MAX_MEMORY, MAX_MEMORY))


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


def _judge(exercise: bytes, answer: object) -> str:
    """It is unpickled only now, since its cases may need a class that the notebook defines."""
    return str(pickle.loads(exercise)(answer))


def save_exercises(path: str) -> None:
    """Write the points and the pickle of each exercise that the notebook added."""
    found = {}
    for name, exercise in checking.ADDED.items():
        try:
            found[name] = exercise.points, pickle.dumps(exercise)
        except Exception:  # Which one depends on the object.
            raise TypeError(f"the cases of {name} must be values that pickle takes") from None
    Path(path).write_bytes(pickle.dumps(found))
