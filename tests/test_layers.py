"""The shape of the package: which folder may import which, and what `import snl` costs."""

import ast
import re
import subprocess
import sys
from pathlib import Path

import snl

PACKAGE = Path(snl.__file__).parent
# A part may import those on the lines above its own.
LAYERS = [
    # The laboratory
    {"limits", "progress", "tables", "words"},
    {"engine", "markov"},
    {"statistics"},
    {"solving"},
    {"simulating", "designing"},
    {"modelling"},
    # Files and screen
    {"files"},
    {"pictures"},
    {"charts"},
    {"widgets"},
    {"plot"},
    # Teaching
    {"diagnosing"},
    {"course"},
    {"classroom"},
    {"cli"},
    {"__main__"},
]
MAY_IMPORT = {part: set().union(*LAYERS[:n]) for n, layer in enumerate(LAYERS) for part in layer}
# A Board saves and draws itself, and a Model is played. Each imports what it needs only then.
LATE = {
    ("engine/board.py", "snl.files.board_file"),
    ("engine/board.py", "snl.pictures.drawing"),
    ("modelling/model.py", "snl.widgets.model.model_game"),
}
STUB = (PACKAGE / "__init__.pyi").read_text(encoding="utf-8")
HOMES = {name: f"snl{home}" for home, name in re.findall(r"from (\.\S+) import (\w+)", STUB)}
VERSION = {("cli/__init__.py", "snl.__version__")}


def imports(path):
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and node.module == "snl":
            yield from (HOMES.get(alias.name, f"snl.{alias.name}") for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield "snl." * bool(node.level) + (node.module or "")


def test_imports_point_one_way():
    upwards = set()
    for path in set(PACKAGE.rglob("*.py")) - {PACKAGE / "__init__.py"}:
        name = path.relative_to(PACKAGE)
        layer = name.parts[0].removesuffix(".py")
        for module in imports(path):
            package, target, *_ = [*module.split("."), "__init__"]
            if package == "snl" and target not in {layer, *MAY_IMPORT[layer]}:
                upwards.add((name.as_posix(), module))
    assert upwards == LATE | VERSION


def test_no_module_is_named_after_a_public_function():
    assert {path.stem for path in PACKAGE.rglob("*.py")} & set(snl.__all__) == {"plot"}


def test_the_naive_rules_import_nothing():
    assert not list(imports(Path(__file__).parent / "support" / "naive.py"))


def test_playing_a_game_loads_numpy_alone():
    script = "import snl, sys; snl.Game(rng=1).roll(); print(*sys.modules)"
    loaded = set(subprocess.check_output([sys.executable, "-c", script], text=True).split())
    assert "numpy" in loaded
    assert not loaded & {"pandas", "scipy", "matplotlib", "ipywidgets", "anywidget", "IPython"}


def test_a_mean_does_not_wait_for_pandas():
    script = "import snl, sys; snl.solve('classic').turns.mean(); snl.Model; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert "pandas" not in loaded


def test_the_engine_needs_no_numpy():
    script = "import snl, sys; snl.Game().roll(); print(*sys.modules)"
    assert "numpy" not in subprocess.check_output([sys.executable, "-c", script], text=True).split()


def test_the_markov_core_knows_nothing_of_the_game():
    used = {module for path in (PACKAGE / "markov").glob("*.py") for module in imports(path)}
    ours = {module.split(".")[1] for module in used if module.startswith("snl.")}
    assert ours == {"markov", "limits", "progress"}
