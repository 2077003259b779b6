import re
from xml.etree import ElementTree

import numpy as np
import pytest
from PIL import Image

from snl import Board, Die, Rules, draw

pytestmark = pytest.mark.filterwarnings("error")

POINTS = {"a4": (595.28, 841.89), "letter": (612, 792)}


@pytest.mark.parametrize(("paper", "size"), [(None, POINTS["a4"]), *POINTS.items()])
def test_a_pdf_is_one_page_of_the_paper_asked_for(tmp_path, paper, size):
    draw("classic").save(tmp_path / "board.pdf", paper=paper, tally=bool(paper))
    boxes = re.findall(rb"/MediaBox \[ 0 0 (\S+) (\S+)", (tmp_path / "board.pdf").read_bytes())
    assert [tuple(map(float, box)) for box in boxes] == [pytest.approx(size, abs=0.01)]


@pytest.mark.parametrize(("size", "columns"), [(9, None), (400, None), (40, 1), (40, 40)])
def test_any_board_keeps_inside_the_printers_margin(tmp_path, size, columns):
    board = Board({2: 7, 8: 4}, size=size, columns=columns)
    rules = Rules(finish="bounce", die=Die({n: n for n in range(1, size // 2)}), again_on=(1,))
    draw(board, grey=True).save(tmp_path / "page.png", tally=True, rules=rules, note="WM " * 50)
    pixels = np.asarray(Image.open(tmp_path / "page.png").convert("RGB").reduce(3))[2:-2, 2:-2]
    rows, across = np.nonzero(pixels.min(axis=2) < 250)
    mm = pixels.shape[1] / 210
    assert np.ptp(pixels, axis=2).max() == 0  # no colour
    assert 10 < across.min() / mm < across.max() / mm < 200
    assert 10 < rows.min() / mm < rows.max() / mm < 287


def test_the_tally_has_a_row_for_each_of_ten_games(tmp_path):
    draw("empty").save(tmp_path / "page.svg", tally=True)
    table = ElementTree.parse(tmp_path / "page.svg").find(".//*[@class='snl-tally']")
    assert [word for word in table.itertext() if word.isdigit()] == [str(n) for n in range(1, 11)]


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"paper": "A3"}, "paper must be 'a4' or 'letter', not 'a3'"),
        ({"paper": ""}, "paper must be 'a4' or 'letter', not ''"),
        ({"rules": {}}, "rules must be Rules"),
        ({"rules": "exact"}, "rules must be Rules"),
        ({"rules": Rules(start=100)}, "start must be below the last square"),
        ({"note": 30}, "note must be text"),
        ({"note": "word " * 200}, "more than 8 lines"),
    ],
)
@pytest.mark.parametrize("name", ["page.pdf", "page.svg"])
def test_a_bad_option_is_refused_before_anything_is_written(tmp_path, name, options, cause):
    with pytest.raises((TypeError, ValueError), match=cause):
        draw("empty").save(tmp_path / name, **options)
    assert not list(tmp_path.iterdir())


def printed(path, part):
    return " ".join(ElementTree.parse(path).find(f".//*[@class='snl-{part}']").itertext())


def test_a_page_always_says_how_the_game_starts_and_ends(tmp_path):
    draw("empty").save(tmp_path / "page.svg", paper="a4")
    assert re.search(
        "start off the board.*passes the last", printed(tmp_path / "page.svg", "rules")
    )


def test_a_page_has_its_house_rules_and_a_note_that_stays_text(tmp_path):
    rules = Rules(finish="bounce", start=1, again_on=(6,), third_in_a_row="restart")
    note = "<b>Ana & Tom</b> claim a mean of 30 turns. " * 4 + "Test it."
    draw("empty").save(tmp_path / "page.svg", rules=rules, note=note)
    stated = printed(tmp_path / "page.svg", "rules")
    assert re.search("on square 1.*bounces back.*6 earns another.*back to the start", stated)
    assert printed(tmp_path / "page.svg", "note") == note


def test_a_page_says_how_special_squares_are_counted(tmp_path):
    draw(Board({}, size=9, miss_turn=[2], roll_again=[3])).save(tmp_path / "page.svg", tally=True)
    assert printed(tmp_path / "page.svg", "key") == "Miss a turn Roll again"
    assert re.search("missed turn counts.*same turn", printed(tmp_path / "page.svg", "rules"))


def test_home_is_understood(tmp_path, monkeypatch):
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(tmp_path))
    draw("empty").save("~/board.svg")
    assert (tmp_path / "board.svg").read_text(encoding="utf-8").startswith("<svg")


def test_letters_come_from_another_font_or_get_a_warning(tmp_path):
    # Of Matplotlib's own fonts, STIX has this letter and DejaVu lacks it. None has the second.
    draw(Board({}, size=4, name="\N{SCRIPT SMALL G}")).save(tmp_path / "found.pdf")
    with pytest.warns(UserWarning, match="No font on this computer has every letter of 'Ana"):
        draw(Board({}, size=4, name="Ana\U0010fffd")).save(tmp_path / "missing.pdf")
