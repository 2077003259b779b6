"""The records file: what it keeps, and what it survives."""

import errno
import hashlib
import json
import os
import subprocess
import sys
from dataclasses import replace
from itertools import permutations
from pathlib import Path

import pytest
from filelock import FileLock

from snl import BOARDS, Board, Die, Rules
from snl.files import records
from snl.files.records import Records, records_path
from snl.files.writing import write_atomically

TINY, PLAIN = Board({2: 7, 8: 4}, size=9), Rules()


def python(code, *arguments):
    head = "import os, sys; from snl import Board, Rules; from snl.files.records import Records\n"
    command = [sys.executable, "-c", head + code, *map(str, arguments)]
    return subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)


def saved(content):
    records_path().parent.mkdir(exist_ok=True)
    records_path().write_bytes(content)


def test_the_smaller_count_is_kept_and_the_earlier_one_returned():
    assert [Records().submit(TINY, PLAIN, rolls) for rolls in (9, 12, 5, 5)] == [None, 9, 9, 5]
    assert Records().best(TINY, PLAIN) == 5


def test_a_record_belongs_to_a_layout_and_its_rules_not_to_a_name():
    Records().submit(TINY, PLAIN, 4)
    assert Records().best(Board(TINY.jumps, size=9, columns=9, name="Other"), Rules()) == 4
    others = [Board(TINY.jumps, size=10), Board({2: 7}, size=9), BOARDS["classic"]]
    others += [replace(TINY, **{k: [s]}) for k in ("miss_turn", "roll_again") for s in (3, 5)]
    assert [Records().submit(board, PLAIN, 3) for board in others] == [None] * len(others)
    variants = [
        Rules(finish="exact"),
        Rules(finish="bounce"),
        Rules(die=Die.fair(4)),
        Rules(die=Die({1: 2, 2: 1, 3: 1, 4: 1})),
        Rules(start=1),
        Rules(enter_on=[6]),
        Rules(again_on=[6]),
        Rules(again_on=[6], third_in_a_row="undo"),
        Rules(chain_jumps=True),
    ]
    assert [Records().submit(TINY, rules, 3) for rules in variants] == [None] * len(variants)


@pytest.mark.parametrize(("missed", "key"), [([], b""), ([5, 3], b'"miss_turn":[3,5],')])
def test_the_file_is_as_documented(missed, key):
    Records().submit(replace(TINY, miss_turn=missed), Rules(finish="exact", die=Die.fair(2)), 4)
    text = b'{"die":[[1,1],[2,1]],"finish":"exact","jumps":[[2,7],[8,4]],%b"size":9}' % key
    expected = {"version": 2, "records": {hashlib.sha256(text).hexdigest(): [4]}}
    assert json.loads(records_path().read_text()) == expected


def test_the_records_of_version_1_0_0_open_whole_and_outlast_a_new_one():
    saved((Path(__file__).parents[1] / "data" / "records-version-1.json").read_bytes())
    every_rule = Rules(
        finish="bounce",
        die=Die({1: 2, 3: 1}),
        start=1,
        enter_on=[1],
        again_on=[3],
        third_in_a_row="undo",
        chain_jumps=True,
    )
    book = Records()
    book.submit(TINY, PLAIN, 5)
    assert book.best(BOARDS["classic"], PLAIN) == 7
    assert book.best(BOARDS["hillside"], Rules(finish="exact")) == 12
    assert (book.best(TINY, every_rule), book.notices) == (3, [])


@pytest.mark.parametrize("writable", [True, False])
def test_a_withdrawn_result_gives_way_to_the_record_that_it_beat(writable):
    if not writable:
        records_path().parent.touch()
    book = Records()
    book.submit(BOARDS["classic"], PLAIN, 5)
    for rolls in (9, 5, 5, 7):
        book.submit(TINY, PLAIN, rolls)
    left = []
    for rolls in (7, 5, 5, 9):
        book.submit(TINY, PLAIN, rolls, stands=False)
        left.append(book.best(TINY, PLAIN))
    assert (left, book.best(BOARDS["classic"], PLAIN)) == ([5, 5, 9, None], 5)


@pytest.mark.parametrize("order", [*permutations([2, 3, 9])])
def test_the_record_is_the_best_win_that_stands_whichever_are_withdrawn(order):
    standing = [2, 3, 9]
    for rolls in standing:
        Records().submit(TINY, PLAIN, rolls)
    for rolls in order:
        Records().submit(TINY, PLAIN, rolls, stands=False)
        standing.remove(rolls)
        assert Records().best(TINY, PLAIN) == min(standing, default=None)


def test_only_the_best_wins_are_kept(monkeypatch):
    monkeypatch.setattr(records, "MOST_WINS", 2)
    for rolls in (7, 9, 5, 8):
        Records().submit(TINY, PLAIN, rolls)
    Records().submit(TINY, PLAIN, 9, stands=False)
    assert [*json.loads(records_path().read_text())["records"].values()] == [[5, 7]]


def test_the_folder_is_the_users_unless_overridden_and_looking_creates_nothing(monkeypatch):
    folder = Path(os.environ["SNL_DATA_DIR"])
    assert records_path() == folder / "records.json"
    assert Records().best(TINY, PLAIN) is None
    assert not folder.exists()
    monkeypatch.delenv("SNL_DATA_DIR")
    assert records_path().parts[-2:] == ("snl", "records.json")


def test_processes_that_win_at_once_lose_nothing():
    code = """
print(flush=True); input()
for size in range(2, 22):
    Records().submit(Board({}, size=size), Rules(start=1), int(sys.argv[1]))
    Records().submit(Board({}, size=100 * int(sys.argv[1]) + size), Rules(), size)
"""
    players = [python(code, number) for number in (3, 4, 5)]
    for player in players:
        player.stdout.readline()
    for player in players:
        print(file=player.stdin, flush=True)
    for player in players:
        player.communicate()
    for size in range(2, 22):
        assert Records().best(Board({}, size=size), Rules(start=1)) == 3
        assert {Records().best(Board({}, size=n + size), PLAIN) for n in (300, 400, 500)} == {size}


@pytest.mark.parametrize("moment", ["fsync", "replace"])
def test_a_process_that_dies_in_mid_write_loses_nothing_and_leaves_no_lock(moment):
    Records().submit(TINY, PLAIN, 6)
    victim = python(f"""
import pathlib
os.{moment} = pathlib.Path.{moment} = lambda *_: os._exit(9)
Records().submit(Board({{}}), Rules(), 20)""")
    victim.communicate()
    assert victim.returncode == 9
    book = Records()
    assert (book.submit(TINY, PLAIN, 5), book.notices) == (6, [])


@pytest.mark.parametrize(
    "damage",
    [
        b"",
        b'{"version": 1, "rec',
        b"\xff\x00\xfe",
        b"[1]",
        b"[" * 100_000,
        b'{"records": {}}',
        b'{"version": 1, "records": {"a": "7"}}',
        b'{"version": 1, "records": {"a": 0}}',
        b'{"version": 2, "records": {"a": 7}}',
    ],
    ids=range(9),
)
def test_a_damaged_file_is_set_aside_each_time(damage):
    book = Records()
    saved(damage)
    assert book.best(TINY, PLAIN) is None
    saved(damage + b" ")
    assert book.submit(TINY, PLAIN, 3) is None
    aside = sorted(records_path().parent.glob("records-damaged-*"))
    assert [path.read_bytes() for path in aside] == [damage, damage + b" "]
    assert all(str(path) in notice for path, notice in zip(aside, book.notices, strict=True))
    assert Records().best(TINY, PLAIN) == 3


def test_a_newer_versions_file_is_left_alone():
    saved(content := b'{"version": 3, "scores": []}')
    book = Records()
    book.submit(TINY, PLAIN, 3)
    assert book.best(TINY, PLAIN) == 3
    assert "newer version" in book.notices[0]
    assert records_path().read_bytes() == content


def test_a_read_only_folder_is_read_and_its_record_saved_once_it_can_be(monkeypatch):
    def refuse(*_, **__):  # Permissions would not stop an administrator.
        raise PermissionError(errno.EACCES, "Permission denied")

    Records().submit(TINY, PLAIN, 8)
    book = Records()
    with monkeypatch.context() as folder:
        folder.setattr(FileLock, "acquire", refuse)
        assert (book.best(TINY, PLAIN), book.notices) == (8, [])
        assert book.submit(TINY, PLAIN, 5) == 8
        assert book.best(TINY, PLAIN) == 5
        assert "could not be saved" in book.notices[0] and "Permission denied" in book.notices[0]
    book.submit(BOARDS["empty"], PLAIN, 30)
    assert Records().best(TINY, PLAIN) == 5


def test_a_folder_that_cannot_exist_or_a_held_lock_only_gives_a_notice(monkeypatch, tmp_path):
    Records().submit(TINY, PLAIN, 8)
    monkeypatch.setattr(records, "LOCK_SECONDS", 0)
    with FileLock(records_path().with_suffix(".lock")):
        book = Records()
        assert book.submit(TINY, PLAIN, 5) == 8
    assert "holds its lock" in book.notices[0]

    (tmp_path / "file").touch()
    monkeypatch.setenv("SNL_DATA_DIR", str(tmp_path / "file" / "below"))
    book = Records()
    assert (book.submit(TINY, PLAIN, 5), book.best(TINY, PLAIN)) == (None, 5)
    assert "could not be saved" in book.notices[0]


def test_a_failed_write_names_the_file_and_leaves_all_as_it_was(monkeypatch, tmp_path):
    def full(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    path = tmp_path / "kept.txt"
    write_atomically(path, b"old")
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(OSError, match=r"No space.*kept\.txt"):
        write_atomically(path, b"new")
    assert [(file.name, file.read_bytes()) for file in tmp_path.iterdir()] == [("kept.txt", b"old")]
