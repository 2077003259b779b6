import pytest
from classwork import IMPORT, read, write

from snl.cli import main


def test_run_saves_outputs_and_pictures_but_no_widget(tmp_path):
    game = "import snl\nsnl.play('classic')"
    printing = "print('50%', end='\\r', flush=True)\nprint(open('data.txt').read())"
    cells = [IMPORT, printing, game, "check('3.1', 12)", "print([35] * 100_000)"]
    path = write(tmp_path / "week" / "mine.ipynb", *cells, authors=[{"name": "Her"}], widgets={})
    path.with_name("data.txt").write_text("beside the notebook")
    write(tmp_path / ".ipynb_checkpoints" / "mine.ipynb", "1 / 0")
    assert main(["run", str(tmp_path)]) == 0
    book = read(path)
    assert [cell.execution_count for cell in book.cells] == [1, 2, 3, 4, 5]
    assert book.cells[1].outputs[0].text == "beside the notebook\n"
    assert book.cells[4].outputs[0].text == f"{[35] * 100_000}\n"
    assert "image/png" in book.cells[2].outputs[0].data
    assert "vnd.jupyter.widget" not in path.read_text(encoding="utf-8")
    assert book.metadata == {"authors": [{"name": "Her"}]}


def test_a_notebook_that_fails_is_left_as_it_was_and_the_rest_still_run(tmp_path, capsys):
    error = write(tmp_path / "a.ipynb", "# Title", "1 / 0")
    wrong = write(tmp_path / "b.ipynb", IMPORT, "check('3.2', ...)", "quiet = check('3.1', 12)")
    fine = write(tmp_path / "c.ipynb", "6 * 7")
    before = error.read_bytes(), wrong.read_bytes()
    assert main(["run", str(tmp_path), "--fail-on-wrong"]) == 1
    said = capsys.readouterr().err
    assert "a.ipynb: Cell 2 failed: ZeroDivisionError" in said
    assert "b.ipynb: Exercise 3.1: wrong. That is the wait for any two sixes." in said
    assert (error.read_bytes(), wrong.read_bytes()) == before
    assert read(fine).cells[0].outputs[0].data["text/plain"] == "42"


def test_a_bad_magic_an_untried_solution_and_an_edit_meanwhile_all_fail(tmp_path, capsys):
    write(tmp_path / "a.ipynb", "%nosuchmagic")
    unrun = "if False:\n    check('3.3', 0)"
    write(tmp_path / "b.ipynb", IMPORT, "check('3.1', 42)", "check('3.2', ...)", unrun)
    edited = write(tmp_path / "c.ipynb", "with open('c.ipynb', 'w') as file: file.write('edit')")
    assert main(["run", str(tmp_path), "--require-right"]) == 1
    a, b, c, _ = capsys.readouterr().err.splitlines()
    assert "Cell 1 failed: UsageError" in a
    assert "b.ipynb: Exercise 3.2: not tried yet." in b and b.endswith("3.3 never ran.")
    assert "changed while it ran" in c and edited.read_text() == "edit"


@pytest.mark.parametrize("name", ["", "missing.ipynb"])
def test_running_nothing_is_no_success(tmp_path, capsys, name):
    assert main(["run", str(tmp_path / name)]) == 1
    assert "neither a notebook nor a folder that holds one" in capsys.readouterr().err
