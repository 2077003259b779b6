import json
import re
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest
from classwork import IMPORT, OWN, SOLVED, contents, read, write
from jupyterlab.labapp import LabApp

from snl.cli import main

LESSONS = Path(__file__).parents[2] / "notebooks"
ONE, TWO = "01-how-long-is-a-game.ipynb", "02-can-you-trust-a-simulation.ipynb"


@pytest.fixture(autouse=True)
def _in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def launched(monkeypatch):
    arguments = []
    monkeypatch.setattr(LabApp, "launch_instance", arguments.extend)
    return arguments


def snl(line):
    return main(line.split())


def code(path):
    return [cell.source for cell in read(path).cells if cell.cell_type == "code"]


@pytest.mark.parametrize(("flags", "pattern"), [("", "*"), ("--lessons 0,2,1", "0[012]*")])
def test_a_handout_has_the_lessons_code_and_no_output_solution_or_dead_link(flags, pattern):
    assert snl(f"handout week {flags}") == 0
    names = {path.name for path in Path("week").iterdir()}
    assert names == {path.name for path in LESSONS.glob(f"{pattern}.ipynb")}
    for name in names:
        cells = read(Path("week", name)).cells
        text = "\n".join(cell.source for cell in cells)
        assert code(Path("week", name)) == code(LESSONS / name)
        assert not any(cell.get("outputs") or cell.get("execution_count") for cell in cells)
        assert not re.search("solutions/|worked solution", text, re.IGNORECASE)
        assert set(re.findall(r"\]\((\S+\.ipynb)", text)) <= names
    assert f"]({TWO})" in Path("week", ONE).read_text(encoding="utf-8")


def test_a_handout_overwrites_nothing(capsys):
    mine = write(Path("week", ONE), "mine = 1")
    assert snl("handout week --lessons 1,2") == 0
    assert code(mine) == ["mine = 1"]
    assert Path("week", TWO).exists()
    assert ONE in capsys.readouterr().err


def test_her_own_notebook_loses_its_solutions_and_folds_its_answers_away():
    body = "def f():\n    ### BEGIN SOLUTION\n    return 1\n    ### END SOLUTION"
    links = f"# [Worked solutions](solutions/01-solutions.ipynb) · Next: [Two]({TWO})"
    write(Path("mine.ipynb"), IMPORT, OWN, SOLVED, body, links)
    assert snl("handout week --lessons mine.ipynb") == 0
    assert code("week/mine.ipynb")[2:] == ["mean = ...\ncheck('A.1', mean)", "def f():\n    ...\n"]
    assert read("week/mine.ipynb").cells[1].metadata.jupyter.source_hidden
    assert read("week/mine.ipynb").cells[-1].source == "# Next: Two"


def test_for_nbgrader_each_exercise_is_an_answer_and_a_locked_test():
    write(Path("mine.ipynb"), IMPORT, OWN, SOLVED)
    assert snl("handout source --lessons 1,mine.ipynb --nbgrader") == 0
    cells = read(f"source/{ONE}").cells + read("source/mine.ipynb").cells
    labels = [cell.metadata.nbgrader for cell in cells if "nbgrader" in cell.metadata]
    graded = [(label.grade_id, label.points, label.locked) for label in labels if label.grade]
    assert graded == [(f"check-{name}", 1, True) for name in ["1-1", "1-2", "1-3", "1-4", "A-1"]]
    answers = [cell.source for cell in cells if cell.metadata.get("nbgrader", {}).get("solution")]
    assert len(answers) == 5
    assert all(re.search(r"BEGIN SOLUTION\n\S", text) and "check(" not in text for text in answers)


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ("--lessons 1,99", "'99' is neither a notebook nor a lesson"),
        ("--lessons 1,,2", "--lessons 1,2"),
        ("--lessons 1,broken.ipynb", "broken.ipynb is not a notebook"),
        ("--install snl==1.1", "someone else's package"),
        ("--lessons nested.ipynb --nbgrader", "A.1 needs a line of its own"),
        ("--lessons twice.ipynb --nbgrader", "A.1 is checked twice"),
    ],
)
def test_bad_input_writes_nothing(capsys, flags, cause):
    Path("broken.ipynb").write_text("{}")
    write(Path("nested.ipynb"), "if True:\n    check('A.1', 1)")
    write(Path("twice.ipynb"), SOLVED, SOLVED)
    assert snl(f"handout week {flags}") == 1
    assert cause in capsys.readouterr().err
    assert not Path("week").exists()


def test_the_first_cell_installs_the_wheel_past_a_namesake_and_only_once(tmp_path):
    Path("dist").mkdir()
    with zipfile.ZipFile("dist/snl_lab-9-py3-none-any.whl", "w") as wheel:
        wheel.writestr("snl/__init__.py", "")
        wheel.writestr("snl/course.py", "add_exercise = check = 'ours'")
        wheel.writestr(
            "snl_lab-9.dist-info/METADATA", "Metadata-Version: 2.1\nName: snl-lab\nVersion: 9"
        )
        wheel.writestr("snl_lab-9.dist-info/WHEEL", "Wheel-Version: 1.0\nRoot-Is-Purelib: true")
        wheel.writestr("snl_lab-9.dist-info/RECORD", "")
    assert snl("handout week --lessons 1 --install dist/snl_lab-9-py3-none-any.whl") == 0
    Path("namesake").mkdir()
    Path("namesake/snl.py").touch()
    target, cell = str(tmp_path / "site"), code(f"week/{ONE}")[0]
    script = f"""
import os, sys
os.environ.update(PIP_TARGET={target!r}, PIP_NO_INDEX="1")
sys.path[:0] = [{target!r}, "../namesake"]
exec({cell!r})
exec({cell!r})
from snl.course import check
print(check)"""
    pytest.importorskip("pip")
    printed = subprocess.check_output([sys.executable, "-c", script], cwd="week", text=True)
    assert (printed.count("Installed snl"), printed.split()[-1]) == (1, "ours")


def test_lab_adds_nothing_to_a_handout_and_opens_its_first_notebook(tmp_path, launched):
    snl("handout week --lessons 2,3")
    Path("week/._00.ipynb").write_bytes(b"\xff")
    before = contents(tmp_path)
    assert snl("lab week") == 0
    assert contents(tmp_path) == before
    assert f"--LabApp.default_url=/lab/tree/{TWO}" in launched


def test_lab_gives_way_to_the_users_own_options(launched):
    assert snl("lab course --notebook-dir=elsewhere --allow-root") == 0
    assert Path("solutions").is_dir()
    assert launched == [
        "--LabApp.default_url=/lab/tree/00-tour.ipynb",
        "--notebook-dir=elsewhere",
        "--allow-root",
    ]


def test_lab_serves_its_folder_whatever_jupyters_config_says(tmp_path, monkeypatch):
    elsewhere = {"root_dir": str(tmp_path), "preferred_dir": str(tmp_path)}
    config = {"ServerApp": elsewhere, "ContentsManager": {"root_dir": str(tmp_path)}}
    Path("jupyter_server_config.json").write_text(json.dumps(config))
    monkeypatch.setenv("JUPYTER_CONFIG_DIR", str(tmp_path))
    monkeypatch.setenv("JUPYTER_RUNTIME_DIR", str(tmp_path))
    command = [sys.executable, "-m", "snl", "lab", "course", "--no-browser", "--port", "0"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server:
        served = next((line for line in server.stderr if "local directory" in line), "")
        server.kill()
    assert served.strip().endswith(str(tmp_path / "course"))
