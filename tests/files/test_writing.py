"""Writing destroys nothing but the file that it was asked to replace."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

from snl import read_board
from snl.files.writing import free_name, write_atomically

posix = pytest.mark.skipif(os.name != "posix", reason="needs FIFOs and /dev")


def test_a_tilde_is_the_home_folder(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("USERPROFILE", str(tmp_path))
    write_atomically("~/board", b"new")
    assert (tmp_path / "board").read_bytes() == b"new"


def test_a_name_may_begin_with_a_tilde(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_atomically("~draft.csv", b"4,25")
    assert read_board("~draft.csv").jumps == {4: 25}


def test_a_folder_is_refused(tmp_path):
    (folder := tmp_path / "work").mkdir()
    for path in (folder, f"{folder}/boards/"):
        with pytest.raises(IsADirectoryError, match=r"folder.*work"):
            write_atomically(path, b"new")
    assert list(folder.iterdir()) == []


def test_a_read_only_file_is_kept(tmp_path, monkeypatch):
    (path := tmp_path / "board").write_bytes(b"old")
    path.chmod(0o444)
    if os.access(path, os.W_OK):  # As it is for root.
        monkeypatch.setattr(os, "access", lambda path, mode: False)
    with pytest.raises(PermissionError, match="read-only"):
        write_atomically(path, b"new")
    assert path.read_bytes() == b"old"


@posix
def test_a_fifo_is_written_to(tmp_path):
    os.mkfifo(path := tmp_path / "pipe")
    with os.fdopen(os.open(path, os.O_RDONLY | os.O_NONBLOCK), "rb") as pipe:
        write_atomically(path, b"new")
        assert (pipe.read(), path.is_fifo()) == (b"new", True)


@posix
def test_a_device_is_written_to():
    ours, theirs = os.openpty()
    write_atomically(terminal := Path(os.ttyname(theirs)), b"new")
    assert (os.read(ours, 9), terminal.is_char_device()) == (b"new", True)
    os.close(ours)
    os.close(theirs)


@posix
def test_standard_output_keeps_its_order_when_it_is_a_file(tmp_path):
    script = (
        "from snl.files.writing import write_atomically as write\n"
        "print(1); write('/dev/stdout', b'2'); print(3)"
    )
    with (path := tmp_path / "log").open("wb") as log:
        subprocess.run([sys.executable, "-c", script], stdout=log, check=True)
    assert path.read_bytes() == b"1\n23\n"


def test_a_free_name_replaces_nothing(tmp_path):
    path = tmp_path / "mine.toml"
    assert free_name(path) == tmp_path / "mine-1.toml"
    (tmp_path / "mine-1.toml").write_bytes(b"first")
    (tmp_path / "mine-2.toml").mkdir()
    (tmp_path / "mine-3.pdf").touch()
    assert free_name(path).name == free_name(path, content=b"second").name == "mine-3.toml"
    assert free_name(path, beside=[".pdf"]).name == "mine-4.toml"
    assert free_name(path, content=b"first", beside=[".pdf"]).name == "mine-1.toml"
