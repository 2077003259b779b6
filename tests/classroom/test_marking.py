"""One class with every mishap is marked once, and the tests read that."""

import re
from pathlib import Path
from types import SimpleNamespace
from urllib.parse import unquote

import nbformat
import pytest
from classwork import IMPORT, OWN, contents, mark, read, table, words, write

from snl.classroom import kernel
from snl.classroom.reports import rendered

# Two sixes in a row take 6 + 36 rolls. Any two sixes take 12.
RIGHT, SLIP, OWN_RIGHT = 'check("3.1", 42)', 'check("3.1", 12)', 'check("A.1", 3.5)'
FORMULA = "=Eve #&%é"
DEAF = "while True:\n    try:\n        while True: display(1)\n    except BaseException: pass"
LUCK = """\
import multiprocessing, random, numpy as np, snl
def draw(_):
    return random.random() + np.random.default_rng().random()
luck = [random.random(), random.Random().random(), np.random.rand()]
luck.append(np.random.default_rng().random())
for _ in range(2):
    with multiprocessing.get_context("fork").Pool(1) as pool:
        luck += pool.map(draw, [0])
assert len(set(luck)) == 6
check("3.2", sum(luck) + snl.simulate("classic", games=50).turns.mean() + hash("a") % 1000)"""
SPY = """\
import gc
held = [vars(each) for each in gc.get_objects() if type(each).__name__ == "OwnExercise"]
assert held and "3.5" not in str(held) and "starts at" not in str(held)"""


@pytest.fixture(scope="module")
def marked(tmp_path_factory):
    out = tmp_path_factory.mktemp("out")
    folder = out / "export"
    write(out / "mine.ipynb", IMPORT, OWN, "### Exercise A.1: one die", 'check("A.1", ...)')
    names = ["Ana Lee", "Mishaps", FORMULA, "Twice", "Broken", "Unchecked", "Zipped", "Absent"]
    (out / "names.txt").write_text("\n".join(["Name", *names]), encoding="utf-8")
    write(
        folder / "leeana_LATE_123_456_03-one-equation-per-square (1).ipynb",
        *(IMPORT, SPY, SLIP, f"x = {RIGHT}", 'check("3.1", ...)', 'check("3.3", ...)', LUCK),
        *("### Exercise A.1: one die", "faces = 6", OWN_RIGHT + "  # <script>"),
        kernelspec={"name": "her-own-conda", "display_name": "Not installed here"},
    )
    write(
        folder / "mishaps" / "lesson.ipynb",
        f"%%time\nimport nosuchmodule\n{IMPORT}",
        *("x = 1", "1 / 0", 'check("3.2", input())', "import os; os._exit(1)", DEAF, "exit()"),
        "kept = 42\nwhile True: print(1)",
        'check("3.1", kept)',
        'check("3.3", (',
        'from pathlib import Path\ndata = Path("data.txt")\nmean = data.read_text()',
        'data.write_text("spoilt")\ncheck("A.1", mean)',
        "### Exercise 3.4",
    )
    (folder / "mishaps" / "data.txt").write_text("3.5")
    (folder / "mishaps" / "more.7z").write_text("7z")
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
    write(folder / "twice" / "a.ipynb", IMPORT, SLIP, 'check("A.1", 3)')
    windows = write(folder / "twice" / "b.ipynb", IMPORT, 'check("3.1", ...)', LUCK)
    windows.write_text(windows.read_text(), encoding="utf-8-sig", newline="\r\n")
    write(folder / "unchecked.ipynb", "x = 1")
    for name in ["broken.ipynb", "essay.pdf", ".DS_Store", "__MACOSX/._a.ipynb", "zipped/a.zip"]:
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_text("[]")
    before, run = contents(folder), kernel.Kernel.run

    def patient(self, cell, seconds):
        """Only endless cells get the short limit, so that a busy machine changes no mark."""
        if endless := "while True" in cell.source:
            patch.setattr(kernel, "GRACE", 0.5 if cell.source == DEAF else 120)
        return run(self, cell, seconds if endless else 120)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(kernel.Kernel, "run", patient)
        flags = "--lessons 3,mine.ipynb --students names.txt --timeout 2"
        said = mark(out, "export", *flags.split())
    summary = words(out / "marks-summary.html")
    return SimpleNamespace(out=out, said=said, summary=summary, intact=contents(folder) == before)


def test_the_table_has_what_each_student_earned(marked):
    assert table(marked.out / "marks.csv") == [
        ["student", "total", "3.1", "3.2", "3.3", "3.4", "A.1"],
        ["Ana Lee", "2", "1", "0", "", "", "1"],
        ["Mishaps", "2", "1", "0", "0", "", "1"],
        [f"'{FORMULA}", "0", "0", "", "", "", "0"],
        ["Twice", "0", "0", "0", "", "", "0"],
        ["Broken", "", "", "", "", "", ""],
        ["Unchecked", "", "", "", "", "", ""],
        ["Zipped", "", "", "", "", "", ""],
        ["Absent", "", "", "", "", "", ""],
    ]


def test_submissions_are_never_changed(marked):
    assert marked.intact


def test_her_key_is_in_no_students_kernel(marked):
    assert "Ana Lee: Cell" not in marked.said


def test_like_work_has_like_luck(marked):
    alike = r"3\.2 [^×]* Commonest wrong answers: [\d.]+ \(2 students\) \d ×"
    assert re.search(alike, marked.summary)


@pytest.mark.parametrize(
    ("student", "note"),
    [
        ("Mishaps", "Cell 1 failed: ModuleNotFoundError"),
        ("Mishaps", "Cell 3 failed: ZeroDivisionError: division by zero."),
        ("Mishaps", "Cell 4 failed: it calls input()"),
        ("Mishaps", "Cell 5 failed: it killed the kernel."),
        ("Mishaps", "Cell 6 failed: it was still running after 2 s."),
        ("Mishaps", "Cell 7 failed: SystemExit."),
        ("Mishaps", "Cell 8 failed: it was still running after 2 s."),
        ("Mishaps", "The check of 3.4 was deleted"),
        ("Mishaps", "mishaps/more.7z"),
        (FORMULA, f"{FORMULA}/solutions/03.ipynb (the worked solutions)"),
        ("Broken", "broken.ipynb is not a notebook"),
        ("Unchecked", "unchecked.ipynb (none of the exercises that were set)"),
        ("Zipped", "a.zip cannot be unpacked"),
        ("Twice", "There are several versions. What counted is twice/a.ipynb for 3.1."),
    ],
)
def test_a_mishap_is_reported_to_teacher_and_student(marked, student, note):
    assert f"{student}: {note}" in marked.said
    assert note in marked.summary
    assert note in words(marked.out / "marks-feedback" / f"{student}.html")


def test_feedback_has_the_score_the_hint_and_all_the_code_as_text(marked):
    ana = words(marked.out / "marks-feedback" / "Ana Lee.html")
    assert "Ana Lee 2 of 5" in ana
    assert f"A.1 One die Right It is 3.5. faces = 6 {OWN_RIGHT} # <script>" in ana
    assert "Wrong A die starts at 1." in words(marked.out / "marks-feedback" / "Twice.html")


def test_the_summary_ranks_exercises_counts_slips_and_links_to_feedback(marked):
    counts = re.findall(r"(\d) right · (\d) wrong · (\d) blank", marked.summary)
    assert ["".join(row) for row in counts] == ["031", "013", "004", "220", "220"]
    assert "12 (2 students) 2 × That is the wait for any two sixes." in marked.summary
    assert "essay.pdf It fits nobody" in marked.summary
    assert "Handed in late: Ana Lee." in marked.summary
    page = (marked.out / "marks-summary.html").read_text(encoding="utf-8")
    links = {marked.out / unquote(link) for link in re.findall('href="([^"#]*)"', page)}
    assert links == {*marked.out.glob("*-feedback/*")}


def test_what_is_missing_takes_one_line(marked):
    page = words(marked.out / "marks-feedback" / "Twice.html")
    assert "No answer was found for 3.3 and 3.4." in page


def test_one_with_no_notebook_to_mark_gets_no_total_and_is_named(marked):
    assert "No notebook could be marked for Broken; Unchecked; Zipped." in marked.said


def test_markdown_and_mathematics_are_rendered_with_nothing_that_runs_or_loads():
    html = rendered("**Yes**: $\\frac{1}{6} < p$, and $\\frac{$.")
    assert "<strong>Yes</strong>" in html
    assert re.search("<mfrac>.*1.*6.*</mfrac><mo>&lt;</mo><mi>p", html)
    assert rendered("$$\n\\begin{aligned}a &= 1 \\\\ b &= 2\\end{aligned}\n$$").count("<mtr>") == 2
    assert "A picture" in rendered("![](attachment:working.png)")
    unsafe = "<script>x</script> ![](a.png) [a](javascript:b) $\\href{c}{d} \\text{<img src=e>}$"
    assert not re.search("<(script|img|a)|<[^>]*(href|src)", rendered(unsafe))


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ("export.zip", "is not a folder, a whole zip or a notebook"),
        (". --column Grade", "Give that as --students"),
        (". --scale", "Name its column"),
        (". --lessons 3-1", "neither a notebook nor a lesson"),
        (". --lessons 0", "There is no exercise"),
        (".", "No file in the download is one student's"),
        (". -o marks.xlsx", "The marks go in a .csv file"),
        (". --timeout 0", "--timeout must be at least 1"),
    ],
)
def test_bad_input_is_refused_before_anything_is_written(tmp_path, flags, cause):
    (names := tmp_path / "names.txt").write_text("Ana Lee")
    assert cause in mark(tmp_path, "--lessons=1", "--students", names, *flags.split(), status=1)
    assert [*contents(tmp_path)] == [names]


@pytest.mark.parametrize("given", ["--lessons=1", "--students=names.txt"])
def test_neither_the_lessons_nor_the_students_are_guessed(given):
    with pytest.raises(SystemExit, match="2"):
        mark(Path(), ".", given)
