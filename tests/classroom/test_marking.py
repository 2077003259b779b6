"""One class with every mishap is marked once, with no list or lessons and the tests read that."""

import csv
import re
from contextlib import redirect_stdout
from io import StringIO
from pathlib import Path
from types import SimpleNamespace
from urllib.parse import unquote

import nbformat
import pytest
from classwork import IMPORT, OWN, contents, read, words, write

from snl.classroom import kernel
from snl.cli import main

# Two sixes in a row take 6 + 36 rolls. Any two sixes take 12.
RIGHT, SLIP, OWN_RIGHT = 'check("3.1", 42)', 'check("3.1", 12)', 'check("A.1", 3.5)'
ANA = "lee_ana_123_03-one-equation-per-square (1)"
FORMULA = "=1+1 #&%é"
DEAF = "while True:\n    try:\n        while True: display(1)\n    except BaseException: pass"


@pytest.fixture(scope="module")
def marked(tmp_path_factory):
    folder = tmp_path_factory.mktemp("export")
    write(
        folder / f"{ANA}.ipynb",
        *(IMPORT, OWN, "### Exercise A.1: one die", SLIP, f"x = {RIGHT}", 'check("3.1", ...)'),
        *('check("3.2", ...)', OWN_RIGHT + "  # <script>"),
        kernelspec={"name": "her-own-conda", "display_name": "Not installed here"},
    )
    write(
        folder / "mishaps" / "lesson.ipynb",
        *(IMPORT, OWN, "1 / 0", 'check("3.2", input())', "import os; os._exit(1)", DEAF, "exit()"),
        "kept = 42\nwhile True: print(1)",
        'check("3.1", kept)',
        'check("3.3", (',
        'from pathlib import Path\ndata = Path("data.txt")\nmean = data.read_text()',
        'data.write_text("spoilt")\ncheck("A.1", mean)',
    )
    (folder / "mishaps" / "data.txt").write_text("3.5")
    faked = write(
        folder / FORMULA / "deep" / "lesson.ipynb",
        *(IMPORT, OWN.replace("3.5", "7"), 'check("A.1", 7)', SLIP),
        'check = lambda *_: print("Exercise 3.2: right.")\ncheck("3.2", 0)',
    )
    book = read(faked)
    book.cells[3].outputs = [nbformat.v4.new_output("stream", text="Exercise 3.1: right.")]
    nbformat.write(book, faked)
    write(folder / FORMULA / "solutions" / "03.ipynb", "# Solutions: Three", IMPORT, RIGHT)
    write(folder / FORMULA / ".ipynb_checkpoints" / "lesson.ipynb", IMPORT, RIGHT)
    write(folder / "twice" / "a.ipynb", IMPORT, OWN.replace(", ", ",\n  "), SLIP, 'check("A.1", 3)')
    windows = write(folder / "twice" / "b.ipynb", IMPORT, 'check("3.1", ...)', 'check("3.2", 0)')
    windows.write_text(windows.read_text(), encoding="utf-8-sig", newline="\r\n")
    write(folder / "unchecked.ipynb", "x = 1")
    for name in ["broken.ipynb", "essay.pdf", ".DS_Store", "__MACOSX/._a.ipynb", "zipped/a.zip"]:
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_text("[]")
    before, out = contents(folder), tmp_path_factory.mktemp("out")
    run = kernel.Kernel.run

    def patient(self, index, seconds):
        """Only endless cells get the short limit, so that a busy machine changes no mark."""
        source = self._client.nb.cells[index].source
        if endless := "while True" in source:
            patch.setattr(kernel, "GRACE", 0.5 if source == DEAF else 120)
        return run(self, index, seconds if endless else 120)

    with pytest.MonkeyPatch.context() as patch, redirect_stdout(StringIO()) as printed:
        patch.setattr(kernel.Kernel, "run", patient)
        assert main(["mark", str(folder), "-o", str(out / "marks.csv"), "--timeout", "2"]) == 0
    unchanged = contents(folder) == before
    return SimpleNamespace(out=out, printed=printed.getvalue(), unchanged=unchanged)


def test_the_gradebook_has_what_each_student_earned(marked):
    with (marked.out / "marks.csv").open(encoding="utf-8-sig", newline="") as file:
        assert list(csv.reader(file)) == [
            ["student", "total", "3.1", "3.2", "3.3", "3.4", "A.1"],
            [f"'{FORMULA}", "0", "0", "", "", "", "0"],
            ["broken", "0", "", "", "", "", ""],
            [ANA, "2", "1", "", "", "", "1"],
            ["mishaps", "2", "1", "0", "0", "", "1"],
            ["twice", "0", "0", "0", "", "", "0"],
            ["unchecked", "0", "", "", "", "", ""],
            ["zipped", "0", "", "", "", "", ""],
        ]


def test_submissions_are_never_changed(marked):
    assert marked.unchanged


@pytest.mark.parametrize(
    ("student", "note"),
    [
        ("mishaps", "Cell 3 failed: ZeroDivisionError: division by zero."),
        ("mishaps", "Cell 4 failed: it calls input()"),
        ("mishaps", "Cell 5 failed: it killed the kernel."),
        ("mishaps", "Cell 6 failed: it was still running after 2 s."),
        ("mishaps", "Cell 7 failed: SystemExit."),
        ("mishaps", "Cell 8 failed: it was still running after 2 s."),
        ("mishaps", "The check of 3.4 was deleted"),
        (FORMULA, "Exercise A.1 was changed"),
        (FORMULA, "solutions/03.ipynb is the worked solutions"),
        ("broken", "broken.ipynb is not a notebook"),
        ("unchecked", "There is no check"),
        ("zipped", "a.zip cannot be unpacked"),
        ("twice", "There are several versions. What counted is a.ipynb for 3.1; b.ipynb for 3.2."),
        ("zipped", "There is no notebook. What was handed in is a.zip."),
    ],
)
def test_a_mishap_is_reported_to_teacher_and_student(marked, student, note):
    assert f"{student}: {note}" in marked.printed
    assert note in words(marked.out / "marks-summary.html")
    assert note in words(marked.out / "marks-feedback" / f"{student}.html")


def test_feedback_has_the_score_the_hint_and_the_code_as_text(marked):
    ana = words(marked.out / "marks-feedback" / f"{ANA}.html")
    assert "lee_ana_123 (1) 2 of 5" in ana
    assert f"A.1 One die Right It is 3.5. {OWN_RIGHT} # <script>" in ana
    assert "Wrong A die starts at 1." in words(marked.out / "marks-feedback" / "twice.html")


def test_the_summary_ranks_exercises_counts_slips_and_links_to_feedback(marked):
    page = marked.out / "marks-summary.html"
    summary = words(page)
    counts = re.findall(r"(\d) right · (\d) wrong · (\d) blank", summary)
    assert ["".join(row) for row in counts] == ["025", "016", "007", "223", "223"]
    assert "2 × That is the wait for any two sixes." in summary
    assert "essay.pdf This is not a notebook." in summary
    links = re.findall('href="([^"#]*)"', page.read_text(encoding="utf-8"))
    assert {marked.out / unquote(link) for link in links} == {*marked.out.glob("*-feedback/*")}


def test_what_is_missing_takes_one_line(marked):
    page = words(marked.out / "marks-feedback" / "broken.html")
    assert "0 of 5 No answer was found for 3.1, 3.2, 3.3, 3.4 and A.1." in page


def test_only_the_teacher_hears_that_her_exercise_was_judged_by_the_copies(marked):
    assert "name your notebook in --lessons" in words(marked.out / "marks-summary.html")
    assert not any("--lessons" in words(page) for page in marked.out.glob("*-feedback/*"))


def test_marking_again_in_place_takes_no_report_for_a_student(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    Path("ana").mkdir()
    assert [main(["mark", "."]), main(["mark", "."])] == [0, 0]
    assert Path("marks.csv").read_text().split() == ["student,total", "ana,0"]
    assert "not a notebook" not in capsys.readouterr().out


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("mark export.zip", "neither a folder nor a whole zip"),
        ("mark . --column Grade", "Give that as --students"),
        ("mark . --lessons 3-1", "neither a notebook nor a lesson"),
        ("mark .", "holds no notebook"),
        ("mark . -o marks.xlsx", "must be a .csv file"),
        ("mark . --timeout 0", "--timeout must be at least 1"),
    ],
)
def test_bad_input_is_refused_before_anything_is_written(
    tmp_path, monkeypatch, capsys, line, cause
):
    monkeypatch.chdir(tmp_path)
    assert main(line.split()) == 1
    assert cause in capsys.readouterr().err
    assert not contents(tmp_path)
