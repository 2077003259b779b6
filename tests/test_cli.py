import csv
import json
import re
import subprocess
import sys
from pathlib import Path

import pytest

import snl
from snl.cli import main, notebooks


@pytest.fixture
def run(capsys, tmp_path, monkeypatch):
    """Run a command line in an empty folder, check its exit code, and give what it printed."""
    monkeypatch.chdir(tmp_path)

    def run(line, code=0):
        assert main(line.split()) == code
        out, err = capsys.readouterr()
        assert not (out if code else err)
        return err if code else out

    return run


def test_version_and_help_work_from_a_shell():
    def shell(*arguments):
        command = [sys.executable, "-m", "snl", *arguments]
        return subprocess.run(command, capture_output=True, text=True)

    assert shell("--version").stdout == f"snl {snl.__version__}\n"
    assert re.findall(r"^    (\w+)", shell("--help").stdout, re.M)[:5] == [
        *("lab", "play", "analyze", "draw", "design")
    ]
    assert [shell(*line.split()).returncode for line in ("", "fly", "analyze nowhere")] == [2, 2, 1]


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


def test_design_prints_or_saves_the_same_board_for_a_seed(run):
    flags = "design --ladders 3 --snakes 2 --size 36 --mean 16 --finish exact --seed 4"
    printed = snl.parse_board(run(flags))
    assert printed == snl.parse_board(run(f"{flags} -o picture.svg"))
    assert Path("picture.svg").read_text(encoding="utf-8").startswith("<svg")
    run(f"{flags} -o mine.toml --name Mine")
    saved = snl.read_board("mine.toml")
    assert (saved, saved.name, len(saved.ladders), saved.size) == (printed, "Mine", 3, 36)
    assert abs(snl.solve(saved, snl.Rules(finish="exact")).turns.mean() - 16) <= 0.05


def test_a_class_set_has_pages_and_a_key_and_overwrites_nothing(run):
    line = "design --ladders 2 --snakes 2 --size 30 --mean 10 --seed 1 --count 3 -o class"
    run(line)
    with Path("class/answers.csv").open(encoding="utf-8") as file:
        key = {row["board"]: float(row["mean"]) for row in csv.DictReader(file)}
    assert list(key) == ["board-1", "board-2", "board-3"]
    for name, mean in key.items():
        board = snl.read_board(f"class/{name}.toml")
        assert float(snl.solve(board).mean_fraction()) == pytest.approx(mean, abs=5e-7)
        assert Path(f"class/{name}.pdf").read_bytes().startswith(b"%PDF")
    assert "new or empty folder" in run(line, code=1)


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("analyze nowhere.txt", "'nowhere.txt' is neither a file nor a built-in board"),
        ("analyze bad.txt", "bad.txt: line 2: square 27 already starts a snake to 6"),
        ("analyze classic --die six", "--die: a die must be like 6"),
        ("analyze classic --die 1:1,1:2", "has a face twice"),
        ("analyze classic --die 999d999", "the number of dice must be from 1 to 20"),
        ("analyze classic --enter-on 7", "enter_on has 7"),
        ("analyze classic --players 0", "players must be from 1 to 100"),
        ("analyze classic --size 50", "must be from 1 to 50"),
        ("analyze classic --plot chart.doc", "the ending of 'chart.doc'"),
        ("draw classic -o board.gif", "the ending of 'board.gif'"),
        ("draw classic -o no/such/board.svg", "board.svg: No such file or directory"),
        ("design --mean -1", "mean must be above 0"),
        ("design --mean 30 --tally", "are for a picture"),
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
