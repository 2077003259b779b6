"""Lesson 7's print cell, run again after a change of mind."""

import re
from pathlib import Path

import pytest

import snl
from snl.course.printing import print_out

DRAFT = snl.Board({2: 9, 18: 35}, size=36)


@pytest.fixture(autouse=True)
def _own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize("papers", [("a4", "letter"), ("Letter", "A4")])
def test_the_page_that_is_offered_is_on_the_paper_asked_for(papers, capsys):
    for paper in papers * 2:
        print_out(DRAFT, "Jungle", paper=paper)
        page = Path(re.search(r"Print (\S+),", capsys.readouterr().out)[1])
        # US Letter is 8.5 by 11 inches, of 72 points each.
        assert (b" 612 792 " in page.read_bytes()) == (paper.lower() == "letter")
    names = {"jungle-1.toml", "jungle-1.pdf", "jungle-1-letter.pdf"}
    assert {path.name for path in Path().iterdir()} == names
    with pytest.raises(ValueError, match="paper must be"):
        print_out(DRAFT, "Jungle", paper="a3")


def test_it_prints_the_latest_edit_and_no_stale_board(capsys):
    editor = snl.explore(DRAFT, file="my-board.toml")
    editor.board = snl.Board({2: 9, 30: 4}, size=36)
    earlier = editor.board
    editor.board = snl.Board({2: 9, 30: 5}, size=36)
    assert print_out(editor, "Jungle").jumps[30] == 5
    assert "editor" not in capsys.readouterr().out
    assert print_out(earlier, "Stale") is None
    assert "the editor has another board" in capsys.readouterr().out
    assert not [*Path().glob("stale*")]
    editor.board = earlier
    assert print_out(earlier, "Jungle").jumps[30] == 4
    editor.rules = snl.Rules(finish="exact")
    assert print_out(earlier, "Stale") is None
