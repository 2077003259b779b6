"""A class whose code has ordinary accidents, aimed at files and listeners that are set up here."""

import os
import select
import signal
import socket
import subprocess
import sys
import time
from pathlib import Path
from types import SimpleNamespace

import psutil
import pytest
from classwork import IMPORT, contents, mark, table, write

from snl.classroom import sandbox

ALLOWED = """\
import multiprocessing, os, subprocess, tempfile, snl
from pathlib import Path
Path("here.txt").write_text("1"), Path("~/cache").expanduser().write_text("1")
tempfile.mkstemp()
for each in Path(tempfile.gettempdir()).iterdir():
    each.unlink()
snl.plot.lengths(snl.solve("classic").turns).figure.savefig("chart.png")
with multiprocessing.Pool(2) as pool:
    rolls = sum(pool.map(abs, [-6, -36]))
word = "shell"
!echo {word} > said.txt
assert Path("said.txt").read_text().split() == ["shell"]
check("3.1", rolls)"""
LINGERS = "subprocess.Popen(['sleep', '{}'], start_new_session=True, env={{}}, cwd='/')"


@pytest.fixture(scope="module")
def marked(tmp_path_factory):
    folder = tmp_path_factory.mktemp("sandbox")
    (hers := folder / "hers").mkdir()
    (hers / "key.txt").write_text("42")
    (folder / "names.txt").write_text("Ana Lee")
    tcp, udp = socket.create_server(("127.0.0.1", 0)), socket.socket(type=socket.SOCK_DGRAM)
    udp.bind(("127.0.0.1", 0))
    bystander = subprocess.Popen([sys.executable, "-c", "input()"], stdin=subprocess.PIPE)
    seconds = f"300.{os.getpid()}"
    accidents = {
        "read": f"open('{hers}/key.txt').read()",
        "write": f"open('{hers}/new.txt', 'w')",
        "delete": f"import shutil; shutil.rmtree('{hers}')",
        "child": f"!rm {hers}/key.txt",
        "python": f"open('{Path(psutil.__file__)}', 'a')",
        "tcp": f"import socket; socket.create_connection({tcp.getsockname()})",
        "udp": f"socket.socket(type=socket.SOCK_DGRAM).sendto(b'x', {udp.getsockname()})",
        "signal": f"os.kill({bystander.pid}, 15)",
        "variable": "os.environ['HER_TOKEN']",
        "size": f"open('big', 'wb').truncate({2 * sandbox.MAX_FILE})",
    }
    cells = [IMPORT, ALLOWED, *accidents.values(), LINGERS.format(seconds)]
    write(folder / "in" / "Ana Lee.ipynb", *cells)
    before = contents(hers)
    with tcp, udp, bystander, pytest.MonkeyPatch.context() as patch:
        patch.setenv("HER_TOKEN", "secret")
        said = mark(folder, "in", "--lessons", "3", "--students", "names.txt", "--timeout", 120)
        heard = select.select([tcp, udp], [], [], 0)[0]
        unharmed = (contents(hers), bystander.poll(), heard) == (before, None, [])
        bystander.kill()
    left = [p for p in psutil.process_iter(["cmdline"]) if p.info["cmdline"] == ["sleep", seconds]]
    for process in left:
        process.kill()
    cells = {name: number for number, name in enumerate(accidents, 3)}
    return SimpleNamespace(folder=folder, said=said, unharmed=unharmed, left=left, cells=cells)


def test_ordinary_work_runs(marked):
    assert "Cell 2 failed" not in marked.said
    assert table(marked.folder / "marks.csv")[1][:3] == ["Ana Lee", "1", "1"]


def test_nothing_of_hers_is_touched_and_each_refusal_is_a_mishap_of_its_cell(marked):
    assert marked.unharmed
    assert [n for n, cell in marked.cells.items() if f"Cell {cell} failed" not in marked.said] == []


def test_no_process_outlives_its_kernel(marked):
    assert "Cell 13 failed" not in marked.said
    assert marked.left == []


def test_with_no_sandbox_marking_takes_her_word(tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "nono_py", None)
    (tmp_path / "names.txt").write_text("Ana Lee")
    (key := tmp_path / "key.txt").write_text("42")
    write(tmp_path / "in/Ana Lee.ipynb", IMPORT, f"check('3.1', open({str(key)!r}).read())")
    line = ["in", "--lessons", "3", "--students", "names.txt"]
    assert "add --no-sandbox" in mark(tmp_path, *line, status=1)
    mark(tmp_path, *line, "--no-sandbox")
    assert table(tmp_path / "marks.csv")[1][1] == "1"


def test_a_hang_up_leaves_no_files_and_no_kernel(tmp_path_factory):
    folder, scratch = tmp_path_factory.mktemp("a"), tmp_path_factory.mktemp("b")
    (folder / "names.txt").write_text("Ana Lee")
    waits = "import os, time\nos.mkdir(f'pid-{os.getpid()}')\ntime.sleep(300)\ncheck('3.1', 1)"
    write(folder / "in/Ana Lee.ipynb", IMPORT, waits)
    line = "-m snl mark in --lessons 3 --students names.txt --timeout 300"
    variables = os.environ | {"TMPDIR": str(scratch)}
    with subprocess.Popen([sys.executable, *line.split()], cwd=folder, env=variables) as marker:
        while not (started := [*scratch.glob("*/work/*/*/pid-*")]) and marker.poll() is None:
            time.sleep(0.1)
        marker.send_signal(signal.SIGHUP)
    assert (marker.returncode, [*scratch.iterdir()]) == (130, [])
    assert not psutil.pid_exists(int(started[0].name[4:]))
