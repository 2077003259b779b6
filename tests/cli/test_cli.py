import csv
import json
import os
import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

import snl
from snl.cli import main, notebooks, parse

DESIGN = "design --ladders 2 --snakes 2 --size 30 --seed 1"
HOUSE = snl.Rules(finish="exact", again_on=(6,), third_in_a_row="undo", chain_jumps=True)


@pytest.fixture
def run(capsys, tmp_path, monkeypatch):
    """Run a command line in an empty folder, check its exit code, and give what it printed."""
    monkeypatch.chdir(tmp_path)

    def run(line, code=0, remark=None):
        assert main(shlex.split(line)) == code
        out, err = capsys.readouterr()
        assert remark in err if remark else not (out if code else err)
        return err if code else out

    return run


def test_version_and_help_work_from_a_shell(capsys):
    version = subprocess.check_output([sys.executable, "-m", "snl", "--version"], text=True)
    assert version == f"snl {snl.__version__}\n"
    for arguments, code in ([], 2), (["fly"], 2), (["design", "--mean", "2-x"], 2), (["-h"], 0):
        with pytest.raises(SystemExit, match=str(code)):
            main(arguments)
    commands = re.findall(r"^    (\w+)", capsys.readouterr().out, re.M)
    assert {"lab", "play", "analyze", "draw", "design", "run"} <= set(commands)


@pytest.mark.parametrize(
    ("flags", "mean"),
    [
        ("classic", 35.834938),
        ("Classic-48 --finish bounce", 43.739643),
        ("classic --finish exact --again-on 6 --third-in-a-row undo", 33.443997),
        ("classic --finish exact --enter-on 1,6", 40.013795),
        ("classic --finish exact --start 1", 39.877621),
        ("classic --finish exact --die 15", 25.805895),
        ("classic-48 --size 101 --die 7", 31.163388),
        ("empty --size 2 --die 1:1,2:3", 1.25),
        ("empty --size 5 --die 1 --miss-turn 1,2 --roll-again 4", 6),
    ],
)
def test_flags_choose_the_board_and_the_rules(run, flags, mean):
    assert json.loads(run(f"analyze {flags} --json"))["mean"] == pytest.approx(mean, abs=5e-7)


def test_analyze_reads_a_file_and_says_what_it_found(run):
    Path("tiny.txt").write_text("2 7\n3 5\n6 1\n8 4\n")
    flags = "tiny.txt --size 9 --die 2 --start 1 --finish exact"
    assert "9 squares, 2 ladders and 2 snakes" in run(f"analyze {flags}")
    found = json.loads(run(f"analyze {flags} --json"))
    assert found["jumps"] == {"2": 7, "3": 5, "6": 1, "8": 4}
    assert (found["size"], found["mean"]) == (9, pytest.approx(7))


def test_chained_jumps_are_a_flag(run):
    Path("chain.txt").write_text("1 2\n2 5\n")
    flags = "chain.txt --size 5 --die 1 --json"
    assert [json.loads(run(f"analyze {flags} {f}"))["mean"] for f in ("", "--chain-jumps")] == [
        4,
        1,
    ]


def test_analyze_adds_a_race_and_a_plot(run):
    words = run("analyze classic --finish exact --players 2 --plot lengths.png")
    assert re.search(r"Mean +39\.2251", words)
    assert re.search(r"Player 1 wins +50\.7912%", words)
    assert Path("lengths.png").read_bytes().startswith(b"\x89PNG")


def test_a_trap_is_reported_and_the_json_stays_standard(run):
    flags = "classic --finish exact --die 2d6"
    assert "square 99 is trapped" in run(f"analyze {flags}")
    found = json.loads(run(f"analyze {flags} --json"), parse_constant=pytest.fail)
    assert (found["mean"], found["traps"]) == (None, [99])
    assert found["finish_probability"] == pytest.approx(0.639067, abs=5e-7)


def test_draw_saves_a_page(run):
    assert "9 ladders and 10 snakes" in run(
        "draw classic -o page.svg --paper Letter --tally --grey"
    )
    assert "One mark for each turn" in Path("page.svg").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("flags", "differences"),
    [
        ("", {}),
        ("--finish overshoot", {"finish": "overshoot"}),
        ("--no-chain-jumps --third-in-a-row none", {"chain_jumps": False, "third_in_a_row": None}),
        ("--again-on none --start 1", {"again_on": [], "third_in_a_row": None, "start": 1}),
    ],
)
def test_flags_override_the_rules_in_a_file(run, flags, differences):
    snl.Board({}, size=9).save("house.toml", HOUSE)
    saved = {"finish": "exact", "again_on": [6], "third_in_a_row": "undo", "chain_jumps": True}
    found = json.loads(run(f"analyze house.toml --json {flags}"))
    assert found["version"] == 1
    assert found["rules"].items() >= (saved | differences).items()


def test_every_command_uses_a_files_rules_and_says_so(run, monkeypatch):
    snl.Board(snl.BOARDS["classic"].jumps).save("house.toml", HOUSE)
    said = "The rules are those in house.toml"
    assert re.search(rf"{said}\..*Mean +33\.4440", run("analyze house.toml"), re.S)
    assert f"{said}, with your --die." in run("analyze house.toml --die 4", code=1)

    assert f"{said}, with your --start." in run("draw house.toml -o page.svg --paper a4 --start 2")
    assert re.search("on square 2.*exact roll", Path("page.svg").read_text(encoding="utf-8"))
    run("draw house.toml -o bare.svg", remark="Only a page states the rules")

    served = []
    monkeypatch.setattr("snl.widgets.game.page.serve", lambda setup, *_: served.append(setup.rules))
    assert said in run("play house.toml")
    assert served == [HOUSE]


def test_special_squares_come_from_a_file_unless_a_flag_replaces_them(run):
    snl.Board({}, size=5, miss_turn=[1, 2], roll_again=[4]).save("special.toml")
    words = run("analyze special.toml --die 1")
    assert re.search(r"Miss a turn: 1, 2.*Mean +6\.0000.*in rolls +5\.0000", words, re.S)
    found = json.loads(run("analyze special.toml --die 1 --miss-turn none --json"))
    assert (found["miss_turn"], found["roll_again"], found["mean"]) == ([], [4], 4)


def test_several_boards_make_one_table_whatever_one_of_them_holds(run, capsys):
    # With faces 1 and 2, two squares take 3/2 turns, or 2 turns if the finish is exact.
    coin = snl.Die.fair(2)
    snl.Board({}, size=2).save("a.toml", snl.Rules(die=coin))
    snl.Board({}, size=2).save("c.toml", snl.Rules(die=coin, finish="exact"))
    assert [found["mean"] for found in json.loads(run("analyze *.toml --json"))] == [1.5, 2]
    Path("b.toml").write_text("27 6\n27 44\n")
    assert main(["analyze", "*.toml"]) == 1
    table, error = capsys.readouterr()
    assert table.splitlines() == [
        "Board      Squares    Mean      SD    Shortest    Mode    Median  Rules",
        "a.toml           2  1.5000  0.5000           1       1         1  die=2",
        "c.toml           2  2.0000  1.4142           1       1         1  finish=exact die=2",
    ]
    assert error.startswith("snl: b.toml: line 2")


def test_design_prints_or_saves_the_same_board_and_its_rules(run):
    flags = f"{DESIGN} --mean 13 --finish exact"
    printed = run(flags)
    assert printed == run(f"{flags} -o page.svg --note 'Mean: 13'")
    assert re.search("Mean: 13.*exact roll", Path("page.svg").read_text("utf-8"), re.S)
    assert printed == run(f"{flags} -o bare.svg")
    run(f"{flags} -o mine.toml --name Mine")
    assert Path("mine.toml").read_text("utf-8") == printed.replace('name = ""', 'name = "Mine"')
    found = json.loads(run("analyze mine.toml --json"))
    assert (found["rules"]["finish"], found["size"], len(found["jumps"])) == ("exact", 30, 4)
    assert abs(found["mean"] - 13) <= 0.05


def answer_key(folder):
    with Path(folder, "answers.csv").open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def test_a_class_set_has_pages_and_a_key_that_agrees_with_its_files(run):
    Path("class").mkdir()
    Path("class/.DS_Store").touch()
    line = f"{DESIGN} --mean 10 --finish exact --again-on 6 --count 2 -o class"
    run(line)
    key = answer_key("class")
    assert [row["board"] for row in key] == ["board-1", "board-2"]
    for row in key:
        found = json.loads(run(f"analyze class/{row['board']}.toml --json"))
        assert found["mean"] == pytest.approx(float(row["mean"]), abs=5e-7)
        assert re.search("exact roll.*6 earns another", row["rules"])
        assert Path(f"class/{row['board']}.pdf").read_bytes().startswith(b"%PDF")
    assert "new or empty folder" in run(line, code=1)


def test_a_board_for_each_student(run):
    Path("names.txt").write_text("Zoë/Ng?\n=1+2\nZoë/Ng?\n", encoding="utf-8")
    run(f"{DESIGN} --mean 8-11 --students names.txt -o class")
    key = answer_key("class")
    assert [row["\ufeffstudent"] for row in key] == ["Zoë/Ng?", "'=1+2", "Zoë/Ng? (2)"]
    assert [row["board"] for row in key] == ["board-1-Zoë-Ng", "board-2-1-2", "board-3-Zoë-Ng-2"]
    assert sorted(float(row["mean"]) for row in key) == pytest.approx([8.5, 9.5, 10.5], abs=0.05)
    assert snl.read_board("class/board-2-1-2.toml").name == "=1+2"
    assert [path.name for path in Path("class").glob("*.pdf")] == ["boards.pdf"]
    assert Path("class/boards.pdf").read_bytes().count(b"/MediaBox") == 3


def test_the_manual_marks_each_students_mean_against_the_key(run, monkeypatch):
    manual = (Path(__file__).parents[2] / "docs" / "teaching.md").read_text(encoding="utf-8")
    (code,) = [part for part in manual.split("```python") if "pd.read_csv" in part]
    monkeypatch.setattr("snl.pictures.canvas.to_pdf", lambda scenes: b"")
    Path("names.txt").write_text("Ana Lee\nBo Roe\nCy Fox\n")
    run(f"{DESIGN} --mean 10 --tolerance 0.01 --students names.txt -o class")
    Path("means.csv").write_text("student,answer\nBo Roe,11\nAna Lee,10.02\n")
    exec(code.partition("```")[0], {})
    with Path("means-marked.csv").open(encoding="utf-8") as file:
        assert [row["mark"] for row in csv.DictReader(file)] == ["1", "0", "0"]


def test_what_a_reader_doubts_is_a_plain_remark(run, capsys, monkeypatch):
    monkeypatch.setattr("snl.pictures.canvas.to_pdf", lambda scenes: b"")
    Path("names.csv").write_bytes("Name,Mark\nZoë Ng,7\nBo Roe,9\nAverage,8\n".encode("cp1252"))
    assert main(f"{DESIGN} --mean 10 --students names.csv -o class".split()) == 0
    assert capsys.readouterr().err == "snl: Row 4 ('Average') is left out.\n"


def test_the_pages_of_a_set_list_their_jumps_in_words(run, monkeypatch):
    pages = []
    monkeypatch.setattr("snl.pictures.canvas.to_pdf", lambda scenes: pages.extend(scenes) or b"")
    Path("names.txt").write_text("Ana Lee\nBo Roe\n")
    run(f"{DESIGN} --mean 10 --students names.txt -o class")
    for page, file in zip(pages, sorted(Path("class").glob("*.toml")), strict=True):
        words = " ".join(str(shape) for shape in page.shapes)
        assert all(f"{a} to {b}" in words for a, b in snl.read_board(file).jumps.items())


@pytest.mark.parametrize(
    ("command", "ending"),
    [
        (f"{DESIGN} --mean 10 -o", "toml"),
        ("draw empty --size 4 -o", "pdf"),
        ("analyze empty --size 4 --plot", "svg"),
    ],
)
def test_a_different_old_file_is_kept_and_the_same_one_is_not(run, monkeypatch, command, ending):
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(Path.cwd()))
    Path(f"mine.{ending}").write_text("by hand")
    Path(f"mine.old1.{ending}").write_text("older still")
    run(f"{command} ~/mine.{ending}", remark=f"mine.old2.{ending}")
    run(f"{command} mine.{ending}")
    new, older, old = (
        path.read_bytes() for path in sorted(Path().glob("mine*"), key=lambda p: p.stem)
    )
    assert (older, old) == (b"older still", b"by hand") and len(new) > 100


def test_a_name_may_begin_with_a_tilde(run):
    Path("~$draft.txt").write_text("2 7\n")
    assert "1 ladder" in run("draw ~$draft.txt --size 9 -o ~$draft.svg")
    assert Path("~$draft.svg").read_text("utf-8").startswith("<svg")


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="Windows has no FIFOs")
def test_a_fifo_is_written_to_and_not_replaced(run):
    os.mkfifo("pipe")
    with os.fdopen(os.open("pipe", os.O_RDONLY | os.O_NONBLOCK)) as pipe:
        run(f"{DESIGN} --mean 10 -o pipe")
        assert "size = 30" in pipe.read()
    assert Path("pipe").is_fifo()


@pytest.mark.parametrize(
    ("line", "folder", "passed_on"),
    [
        ("--browser firefox", "snl-notebooks", ["--browser=firefox"]),
        ("--browser firefox course --port 9001", "course", ["--browser=firefox"]),
        (
            "--debug course --ServerApp.ip localhost",
            "course",
            ["--debug", "--ServerApp.ip=localhost"],
        ),
        ("--no-browser ~/course", Path.home() / "course", []),
    ],
)
def test_lab_tells_its_folder_from_the_values_of_jupyters_options(line, folder, passed_on):
    options = parse(["lab", *line.split()])
    assert (options.folder, options.jupyter) == (Path(folder), passed_on)


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("analyze nowhere.txt", "no file nowhere.txt. No built-in board is called"),
        ("analyze bad.txt", "bad.txt: line 2: square 27 already starts a snake to 6"),
        ("analyze classic --die six", "--die: a die must be like 6"),
        ("analyze classic --die 1:1,1:2", "has a face twice"),
        ("analyze classic --die 999d999", "the number of dice must be from 1 to 20"),
        ("analyze classic --enter-on 7", "never shows 7"),
        ("analyze classic --players 0", "players must be from 1 to 100"),
        ("analyze classic --size 50", "must be from 1 to 50"),
        ("analyze classic --plot chart.doc", "the ending of 'chart.doc'"),
        ("draw classic -o board.gif", "the ending of 'board.gif'"),
        ("draw classic -o no/such/board.svg", "board.svg: Directory does not exist"),
        ("draw classic --miss-turn 1 -o board.svg", "square 1 starts a ladder"),
        ("design --mean -1", "mean must be above 0"),
        ("design --mean 30 --tally", "are for a picture"),
        ("design --mean 30 -o b.jpg", "b.jpg cannot be written"),
        ("design --mean 30 -o mine.XLSX", "mine.XLSX cannot be written"),
        ("design --mean 30 --students nobody.txt -o class", "nobody.txt: No such file"),
        ("design --mean 20-30 --count 0 -o class", "count must be from 1"),
        ("analyze classic empty --plot both.png", "--plot is for one board, not 2"),
        ("analyze ~nobody-at-all/*.toml", "There is no file"),
        ("play --players 5", "--players must be from 1 to 4"),
        ("play --players person,robot", "not 'robot'"),
        ("lab --port 70000", "--port must be from 0 to 65,535"),
    ],
)
def test_bad_input_gets_one_plain_line_and_exit_code_1(run, line, cause):
    Path("bad.txt").write_text("27 6\n27 44\n")
    error = run(line, code=1)
    assert cause in error
    assert error.startswith("snl: ")
    assert error.count("\n") == 1
    assert [*Path().iterdir()] == [Path("bad.txt")]


def test_lab_copies_what_is_missing_and_keeps_a_students_work(run, monkeypatch):
    opened = []
    monkeypatch.setattr(notebooks, "open_lab", lambda *arguments: opened.append(arguments))
    run("lab course")
    tour, lesson = sorted(Path("course").glob("*.ipynb"))[:2]
    original = lesson.read_bytes()
    tour.write_text("my work")
    lesson.unlink()
    assert "Copied 1 notebook to" in run("lab course --no-browser --port 9001 --ip=localhost")
    assert (tour.read_text(), lesson.read_bytes()) == ("my work", original)
    assert opened[-1] == (Path("course"), 9001, False, ["--ip=localhost"])


def test_lab_warns_of_the_ipywidgets_that_breaks_its_sliders(run, monkeypatch):
    monkeypatch.setattr(notebooks, "open_lab", lambda *arguments: None)
    monkeypatch.setattr(notebooks, "version", lambda name: "7.7.1")
    run("lab course", remark="ipywidgets 7 breaks the sliders in JupyterLab 4")
