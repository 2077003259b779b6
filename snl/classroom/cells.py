"""What a notebook's cell holds: an exercise's heading, its checks, and a solution."""

import ast
import re
import warnings
from functools import lru_cache

from IPython.core.inputtransformer2 import TransformerManager

from snl.classroom.notebooks import Cell

HEADING = re.compile(r"(?m)^#+ (?:Exercise|Question) (\S+?)(?:[:.,]? +(.*?))?[:. ]*$")
_BEGIN, _END = (rf"(?<![a-z]){w}(?:[^\S\n]|[_-])*SOLUTIONS?(?![a-z])" for w in ("BEGIN", "END"))
# Its markers may be dressed as any kind of comment, and the last may follow code on its line.
SOLUTION = re.compile(
    rf"^(?P<indent>[ \t]*)[^\w\n]*{_BEGIN}[^\n]*\n(?P<body>.*?)"
    rf"(?:^[^\w\n]*|[ \t#]*){_END}[^\n]*\n?",
    re.IGNORECASE | re.MULTILINE | re.DOTALL,
)
_OTHER = "START SOLUTIONS?|SOLUTIONS? (?:BEGIN|START|END)S?"  # In prose, only as capitals.
MARKER = re.compile(rf"(?i:{_BEGIN}|{_END}|^[^\w\n]*(?:{_OTHER})[^\w\n]*$)|{_OTHER}", re.MULTILINE)


def checks_in(cell: Cell) -> list[str]:
    """The exercises that a cell names in calls of `check`."""
    return [name for name, _ in calls("check", parsed(cell)) if name]


def without_solutions(cell: Cell) -> str:
    """A cell's text for students. An indented solution may be the whole body of a function."""
    if cell.cell_type != "code":
        return SOLUTION.sub("*Write your answer here.*\n", cell.source)
    return SOLUTION.sub(lambda found: found["indent"] and f"{found['indent']}...\n", cell.source)


def calls(function: str, code: ast.AST) -> list[tuple[str, ast.Call]]:
    """Each call of `check` or `add_exercise`, with its exercise; "" if that is worked out."""
    found = []
    for node in ast.walk(code):
        if isinstance(node, ast.Call) and ast.unparse(node.func).split(".")[-1] == function:
            named = [each.value for each in node.keywords if each.arg in ("exercise", "name")]
            name = getattr([*node.args, *named, None][0], "value", "")
            found.append((str(name) if isinstance(name, str | float) else "", node))
    return sorted(found, key=lambda call: call[1].lineno)


def parsed(cell: Cell) -> ast.Module:
    """A code cell's syntax tree, magics and all. If that is broken, only its checks' names."""
    source = cell.source if cell.cell_type == "code" else ""
    checks = re.findall(r"""(?m)^[^#\n]*?\b(check\((?:exercise=)?["'][^"'\n]+["'])""", source)
    return _tree(source) or _tree("".join(f"{check})\n" for check in checks)) or ast.parse("")


@lru_cache(maxsize=1024)
def _tree(source: str) -> ast.Module | None:
    try:  # Below a first line, a cell magic such as %%time leaves the code in sight.
        with warnings.catch_warnings(action="ignore"):
            tree = ast.parse(TransformerManager().transform_cell(f"#\n{source}"))
        return ast.increment_lineno(tree, -1)
    except (SyntaxError, ValueError, RuntimeError, MemoryError):
        return None
