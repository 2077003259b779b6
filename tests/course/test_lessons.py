"""The lessons as students use them: answered, with names reused, and run more than once.

The cells run in this process, which takes a fraction of the time that a kernel does.
"""

import ast
import json
import re
from inspect import ismodule
from pathlib import Path

import matplotlib.pyplot as plt
import nbformat
import pytest
from students import students_mean

import snl
from snl.course.printing import print_out
from snl.pictures.drawing import Drawing
from snl.widgets.sliders import Varied

ROOT = Path(__file__).parents[2]
LESSONS = sorted(ROOT.glob("notebooks/*.ipynb"))[1:]  # without the tour
JUMPS = {3: 11, 8: 19, 15: 27, 25: 6, 31: 21, 34: 13}  # an answer to 7.1

pytestmark = pytest.mark.filterwarnings("ignore:FigureCanvasAgg is non-interactive")


@pytest.fixture(autouse=True)
def _own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    plt.switch_backend("agg")
    monkeypatch.setattr(plt, "savefig", lambda *_, **__: None)  # nbval draws the charts.
    with plt.rc_context():
        yield


def code_of(path):
    return [cell for cell in nbformat.read(path, as_version=4).cells if cell.cell_type == "code"]


def is_exercise(cell):
    return "exercise" in cell.metadata.get("tags", [])


def run(source, names):
    """Run a cell, and return what it would show."""
    tree = ast.parse(source.replace("range(200_000)", "range(50_000)"))  # the fewest for 2.1
    last = tree.body.pop().value if isinstance(tree.body[-1], ast.Expr) else ast.Constant(None)
    exec(compile(tree, "cell", "exec"), names)
    shown = eval(ast.unparse(last), names)
    plt.close("all")
    return shown


def files():
    return {path.name: path.read_bytes() for path in Path().iterdir() if path.is_file()}


@pytest.mark.parametrize("path", LESSONS, ids=lambda path: path.stem)
def test_a_lesson_survives_its_answers(path):
    solutions = code_of(path.parent / "solutions" / f"{path.name[:2]}-solutions.ipynb")
    answers = {cell.source.splitlines()[-1]: cell for cell in solutions if is_exercise(cell)}
    cells, names, charts, mine = code_of(path), {}, [], {}
    for index, cell in enumerate(cells):
        if not is_exercise(cell):
            shown = run(cell.source, names)
            charts += [shown] if isinstance(shown, Varied) else []
            assert all(names[name] is answer for name, answer in mine.items())
            continue
        test = cell.source.splitlines()[-1]
        assert run(answers[test].source, names).status == "right"
        if not all(map(is_exercise, cells[index:])):
            # An answer may reuse any variable, so the text goes on without those from above.
            name = ast.parse(test).body[0].value.args[1].id
            mine[name] = names[name]
            for name, value in list(names.items()):
                constant = len(name) > 1 and name.isupper()
                if not (name in mine or constant or callable(value) or ismodule(value)):
                    del names[name]
    assert not files()

    names.clear()
    for chart in charts:
        for control in chart.controls.values():
            control.index = int(not control.index)
            assert not chart._problem.value


def released():
    """Each notebook's code in each release, unless nbval or an earlier release has it covered."""
    today = [*ROOT.glob("notebooks/*.ipynb"), *ROOT.glob("notebooks/solutions/*.ipynb")]
    seen = [[cell.source for cell in code_of(path)] for path in today]
    for file in sorted(ROOT.glob("tests/data/notebook-code-*.json")):
        for name, sources in json.loads(file.read_text("utf-8")).items():
            if sources not in seen:
                seen.append(sources)
                yield pytest.param(name, sources, id=f"{file.stem.split('-')[-1]} {name}")


@pytest.mark.parametrize(("name", "sources"), [*released()])
def test_a_students_copy_from_a_release_still_runs(name, sources):
    names = {}
    shown = [run(source, names) for source in sources]
    statuses = {each.status for each in shown if hasattr(each, "exercise")}
    assert statuses <= {"right" if "solutions" in name else "not tried yet"}


@pytest.mark.parametrize(
    "form", [dict, lambda j: snl.Board(j, size=36), lambda j: snl.explore(snl.Board(j, size=36))]
)
def test_any_answer_to_7_1_is_printed_under_its_own_name(form):
    printed = print_out(form(JUMPS), "Up/down: 9B")
    assert set(files()) == {"up-down-9b-1.pdf", "up-down-9b-1.toml"}
    for board in printed, snl.read_board("up-down-9b-1.toml"):
        assert (board.jumps, board.size, board.name) == (JUMPS, 36, "Up/down: 9B")


def test_the_page_claims_the_boards_mean(monkeypatch):
    notes = []
    monkeypatch.setattr(Drawing, "save", lambda *_, note, **__: notes.append(note))
    print_out(JUMPS, "Jungle")
    assert f"{students_mean(jumps=JUMPS, goal=36):.2f} turns" in notes[0]


def test_printing_again_replaces_nothing(capsys):
    Path("jungle-1.pdf").write_text("someone else's")
    print_out(JUMPS, "Jungle")
    first = files()
    for board, name in [(JUMPS, "Jungle"), (..., "Jungle"), (JUMPS, ...), (15, "Jungle")]:
        print_out(board, name)
    assert files() == first
    assert capsys.readouterr().out.count("Nothing is saved yet") == 3
    print_out(JUMPS | {2: 9}, "Jungle")
    assert files().items() > first.items()
    assert files().keys() - first.keys() == {"jungle-3.pdf", "jungle-3.toml"}


def test_lesson_7_finds_last_weeks_board_and_leaves_its_files():
    snl.Board(JUMPS, size=36).save("my-board.toml")
    sources = [
        cell.source.replace("my_board = ...", "my_board = editor.board").replace("= ...", "= 'Up'")
        for cell in code_of(LESSONS[6])
        if re.search("import|draft = |explore|my_board", cell.source)
    ]
    kept = []
    for _ in range(2):
        names = {}
        for source in sources:
            run(source, names)
        assert names["printed"].jumps == JUMPS
        kept.append(files())
    assert kept[0] == kept[1]
    assert kept[0].keys() == {"my-board.toml", "up-1.toml", "up-1.pdf"}
