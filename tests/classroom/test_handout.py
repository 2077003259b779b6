import json
import re
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest
from classwork import IMPORT, OWN, SOLVED, contents, read, write
from jupyterlab.labapp import LabApp

from snl.cli import main
from snl.course import checking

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


@pytest.mark.parametrize(
    ("flags", "pattern"),
    [("", "*"), ("--lessons 0,2,1", "0[012]*"), ("--lessons 0-2,1", "0[012]*")],
)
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


def test_handing_out_again_replaces_what_is_stale_but_never_anyones_work(capsys):
    for version in ("x = 1", "x = 1", "x = 2"):
        write(Path("mine.ipynb"), version)
        assert snl("handout week --lessons mine.ipynb") == 0
        assert code("week/mine.ipynb") == [version]
    answered = Path("week/mine.ipynb")
    answered.write_text(answered.read_text().replace("x = 2", "x = 42"))
    assert snl("handout week --lessons mine.ipynb") == 0
    write(Path("mine.ipynb"), "x = 3")
    assert snl("handout week --lessons 1,mine.ipynb") == 1
    assert "mine.ipynb is not this handout, and may hold work" in capsys.readouterr().err
    assert (code(answered), [*Path("week").iterdir()]) == (["x = 42"], [answered])


def test_a_handout_holds_nothing_of_her_key_unless_it_is_for_practice(monkeypatch):
    key = """\
def secret(n):
    return 7731 * n
add_exercise("A.1", secret(1), tolerance=0.0625, hints={7732: "Hush."})
add_exercise("A.2", secret, cases=[(55,)])
add_exercise("A.3", secret(1) % 10, hints={3: "Too many."}, practice=True)
add_exercise("A.4", points=3)"""
    Path("secrets_of_mine.py").touch()
    write(
        Path("mine.ipynb"), IMPORT, f"import secrets_of_mine\n{key}", "### Question A.4, in words"
    )
    assert snl("handout week --lessons mine.ipynb") == 0
    cells = code("week/mine.ipynb")
    assert not re.search("secret|773|425205|0625|Hush|55|cases='g", cells[1].split("A.3")[0])
    assert not re.search("secret|773", cells[1])
    monkeypatch.setattr(checking, "ADDED", {})
    exec("\n".join(cells), {})
    tries = [("A.1", 7731), ("A.1", 5), ("A.1", [5]), ("A.1", ...), ("A.2", abs), ("A.2", 5)]
    tries += [
        ("A.2", lambda n: None),
        ("A.2", lambda n: 0),
        ("A.3", 1),
        ("A.3", 3),
        ("A.4", "Because."),
    ]
    assert [checking.check(*each).status for each in tries] == [
        *("noted", "noted", "wrong", "not tried yet", "noted", "wrong"),
        *("not tried yet", "noted", "right", "wrong", "noted"),
    ]


@pytest.mark.parametrize(
    ("cells", "cause"),
    [
        ([f"{OWN}\ncheck('A.1', ...)"], "cell 2 both adds an exercise and checks one"),
        (["key = 3.5", "add_exercise('A.1', key)"], "from key, which students would see"),
        (["key = 3.5", "add_exercise('A.1', round(key, 2))"], "from key, which"),
        (["def f(): return 1", "add_exercise('A.1', lambda: f(), cases=[()])"], "from f, which"),
        (
            [f"key = 3.5\n{SOLVED.replace('check', 'print')}", "add_exercise('A.1', key)"],
            "from key",
        ),
        (["add_exercise('A.1')", "### Why?"], "need a heading, ### Exercise A.1"),
        (["n = 6\nadd_exercise('A.1', n)", "print(n)"], "other cells use its n"),
    ],
)
def test_a_key_that_cannot_be_taken_out_cleanly_is_refused(cells, cause, capsys):
    write(Path("mine.ipynb"), IMPORT, *cells)
    assert snl("handout week --lessons mine.ipynb") == 1
    assert cause in capsys.readouterr().err
    assert not Path("week").exists()


def test_a_key_may_use_her_solutions_and_what_the_students_are_given():
    solved = "mean = 0\n### BEGIN SOLUTION\nmean = (sides + 1) / 2\n### END SOLUTION"
    key = "add_exercise('A.1', mean)\nadd_exercise('A.2', 1 / sides)"
    write(Path("mine.ipynb"), IMPORT, "sides = 6", solved, key)
    assert snl("handout week --lessons mine.ipynb") == 0
    assert not re.search(r"3\.5|0\.16|/", "".join(code("week/mine.ipynb")))


def test_a_key_is_taken_out_of_a_cell_that_was_pasted_twice():
    key = "add_exercise('A.1', 7731)"
    write(Path("mine.ipynb"), IMPORT, key, key)
    assert snl("handout week --lessons mine.ipynb") == 0
    assert "7731" not in "".join(code("week/mine.ipynb"))


def test_a_cell_that_cocalc_would_remove_is_refused(capsys):
    book = read(write(Path("mine.ipynb"), "x = 'SECRET'"))
    book.cells[0].metadata.nbgrader = {"remove": True}
    Path("mine.ipynb").write_text(json.dumps(book))
    assert snl("handout week --lessons mine.ipynb") == 1
    assert "cell 1 has a solution or a secret" in capsys.readouterr().err


def test_her_own_notebook_loses_its_solutions():
    body = "def f():\n    ### BEGIN SOLUTION\n    return 1\n    ### END SOLUTION"
    links = f"# [Worked solutions](solutions/01-solutions.ipynb) · Next: [Two]({TWO})"
    write(Path("mine.ipynb"), IMPORT, OWN, SOLVED, body, links)
    assert snl("handout week --lessons mine.ipynb") == 0
    assert code("week/mine.ipynb")[2:] == ["mean = ...\ncheck('A.1', mean)", "def f():\n    ...\n"]
    assert read("week/mine.ipynb").cells[1].metadata.jupyter.source_hidden
    assert read("week/mine.ipynb").cells[-1].source == "# Next: Two"


@pytest.mark.parametrize("flags", ["", "--nbgrader"])
@pytest.mark.parametrize(
    "cell",
    [
        "x = 1\n# begin solution\nx = 'SECRET'\n# End Solution",
        "def f():\n\t### BEGIN SOLUTION\n\treturn 'SECRET'\n\t### END SOLUTION",
        "x = 1\r\n##BEGIN\xa0 SOLUTION (2 points)\r\nx = 'SECRET'  # END_SOLUTION\r\ny = 2",
        "# Why?\n\n### BEGIN SOLUTION\nSECRET\n### END SOLUTION",
        "x = 1\n### BEGIN SOLUTIONS\nSECRET\n### END SOLUTIONS",
        "# Why?\n<!-- BEGIN SOLUTION -->\nSECRET\n<!-- END SOLUTION -->\nAnd why not?",
    ],
)
def test_a_solution_never_leaks_however_its_markers_are_typed(cell, flags):
    write(Path("mine.ipynb"), cell)
    assert snl(f"handout week --lessons mine.ipynb {flags}") == 0
    (written,) = read("week/mine.ipynb").cells
    if flags:  # nbgrader removes only what is between its own markers, in an answer cell.
        assert re.search("### BEGIN SOLUTION\n.*SECRET.*\n\t?### END SOLUTION", written.source)
        assert written.metadata.nbgrader.solution
    else:
        assert not re.search("SECRET|SOLUTION", written.source, re.IGNORECASE)
        assert written.source.startswith(cell[:5])


@pytest.mark.parametrize(
    "cell",
    [
        "x = 1\n### BEGIN SOLUTION\nx = 2",
        "x = 1\n### BEGIN SOLUTON\nx = 2\n### END SOLUTION",
        "x = 2  # BEGIN SOLUTION\ny = 3\n# END SOLUTION",
        "x = 1\n# SOLUTION START\nx = 2\n# SOLUTION END",
        "x = 1\n### solution begin\nx = 2\n### solution end",
        "x = 1\n### BEGIN HIDDEN TESTS\nassert x == 2\n### END HIDDEN TESTS",
        "# Why? BEGIN SOLUTION Because. END SOLUTION",
        f"{SOLVED}\n### BEGIN SOLUTION\nx = 2",
        "x = 2  # SOLUTION",
        "x = 1\n# HIDDEN TEST\nassert x == 2",
    ],
)
def test_a_solution_with_unclear_bounds_is_refused_by_its_cell(cell, capsys):
    write(Path("mine.ipynb"), IMPORT, cell)
    assert snl("handout week --lessons 1,mine.ipynb") == 1
    assert "mine.ipynb: cell 2 has a solution" in capsys.readouterr().err
    assert not Path("week").exists()


def test_a_solutions_picture_goes_with_it():
    cell = "# ![](attachment:a%20b.png)\nBEGIN SOLUTION\n![](attachment:c.png)\nEND SOLUTION"
    book = read(write(Path("mine.ipynb"), cell))
    book.cells[0].attachments = {name: {"image/png": "AAAA"} for name in ("a b.png", "c.png")}
    Path("mine.ipynb").write_text(json.dumps(book))
    assert snl("handout week --lessons mine.ipynb") == 0
    assert [*read("week/mine.ipynb").cells[0].attachments] == ["a b.png"]


def test_for_nbgrader_exercises_keep_their_points_and_get_ids_of_their_own():
    names = ["\u0410.1", "\u0411.1", "A.1", "A-1"]
    defined = f"for n, name in enumerate({names}):\n    add_exercise(name, 1, points=n / 2)"
    write(Path("mine.ipynb"), IMPORT, defined, *(f"x = ...\ncheck({n!r}, x)" for n in names))
    assert snl("handout source --lessons mine.ipynb --nbgrader") == 0
    labels = [cell.metadata.nbgrader for cell in read("source/mine.ipynb").cells[2:]]
    assert [label.points for label in labels if label.grade] == [0, 0.5, 1, 1.5]
    ids = {label.grade_id for label in labels}
    assert len(ids) == 8 and re.fullmatch(r"[\w-]+", "".join(ids), re.ASCII)


def test_for_nbgrader_each_exercise_is_an_answer_and_a_locked_test():
    named = SOLVED.replace("'A.1', mean", "exercise='A.1', answer=mean")
    write(Path("mine.ipynb"), IMPORT, OWN, named)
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
        ("--lessons 1-99", "'1-99' is neither"),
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
        wheel.writestr("snl/course.py", "expect = check = 'ours'")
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


def test_lab_knows_a_handout_of_release_1_1(launched):
    shutil.copytree(Path(__file__).parents[1] / "data" / "handout-1.1.0", "week")
    assert snl("lab week") == 0
    assert [*Path().iterdir()] == [Path("mine.ipynb")]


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
