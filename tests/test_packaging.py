"""The three lists of dependencies agree with each other, and with what the package imports."""

import re
import sys
import tomllib
from importlib.metadata import packages_distributions
from pathlib import Path

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

ROOT = Path(__file__).parents[1]
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]


def test_conda_is_asked_for_the_same_versions():
    conda = re.findall(r"- (\S+>=[^#\n]*[^#\s])", (ROOT / "environment.yml").read_text("utf-8"))
    named = {re.sub(r"-base|_(?=\w+>)", lambda m: "-" * (m[0] == "_"), line) for line in conda}
    assert named == {*PROJECT["dependencies"], f"python{PROJECT['requires-python']}"}


def test_the_lock_has_an_allowed_version_of_every_dependency():
    lock = (ROOT / "requirements.lock").read_text(encoding="utf-8")
    for line in [*PROJECT["dependencies"], *PROJECT["optional-dependencies"]["dev"]]:
        wanted = Requirement(line)
        locked = re.findall(rf"^{wanted.name}==(\S+)", lock, re.MULTILINE)
        assert locked and all(version in wanted.specifier for version in locked), line


def test_whatever_the_package_imports_is_a_dependency():
    source = "\n".join(path.read_text(encoding="utf-8") for path in ROOT.glob("snl/**/*.py"))
    statement = r"^ *(?:import (\w+)[\w.]*(?: as \w+)?$|from (\w+)[\w.]* import )"
    modules = {a or b for a, b in re.findall(statement, source, re.MULTILINE)}
    owners = packages_distributions()
    needed = {canonicalize_name(owners[m][0]) for m in modules - {"snl", *sys.stdlib_module_names}}
    assert needed - {Requirement(line).name for line in PROJECT["dependencies"]} == set()
