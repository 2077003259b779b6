import pytest
from classwork import IMPORT, read, write

from snl.cli import main


def test_run_saves_outputs_and_pictures_but_no_widget(tmp_path):
    game = "import snl\nsnl.play('classic')"
    cells = [IMPORT, "print(open('data.txt').read())", game, "check('3.1', 12)"]
    path = write(tmp_path / "week" / "mine.ipynb", *cells, authors=[{"name": "Her"}], widgets={})
    path.with_name("data.txt").write_text("beside the notebook")
    write(tmp_path / ".ipynb_checkpoints" / "mine.ipynb", "1 / 0")
    assert main(["run", str(tmp_path)]) == 0
    book = read(path)
    assert [cell.execution_count for cell in book.cells] == [1, 2, 3, 4]
    assert book.cells[1].outputs[0].text == "beside the notebook\n"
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


@pytest.mark.parametrize("name", ["", "missing.ipynb"])
def test_running_nothing_is_no_success(tmp_path, capsys, name):
    assert main(["run", str(tmp_path / name)]) == 1
    assert "neither a notebook nor a folder that holds one" in capsys.readouterr().err
