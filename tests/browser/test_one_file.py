"""The game in one file: from disk, offline, at a phone's size."""

import pytest
from driving import expect
from one_file import PLAY, check_a_whole_game, luck_for, random_game
from table import Table

import snl
from snl.cli import main

CLASSIC_WIN = (1, 6, 6, 1, 4, 3, 6)  # 38, 44, 50, 67, 91, 94, 100
SOLO = "?board=classic&players=person"


@pytest.fixture(scope="module")
def default(tmp_path_factory):
    path = tmp_path_factory.mktemp("page") / "game.html"
    assert main(["play", "-o", str(path)]) == 0
    return path


@pytest.fixture
def phone(page, tmp_path, monkeypatch):
    def open_file(path, query=""):
        page.goto(path.as_uri() + query)
        return Table(page)

    monkeypatch.setenv("SNL_DATA_DIR", str(tmp_path))
    page.context.set_offline(True)
    page.set_viewport_size({"width": 360, "height": 700})
    errors = []
    page.on("pageerror", lambda error: errors.append(error))
    page.on("console", lambda message: message.type == "error" and errors.append(message.text))
    yield open_file
    assert errors == []


def roll(page, *faces):
    page.evaluate(PLAY, [luck_for(snl.Die.fair(), face) for face in faces])


@pytest.mark.parametrize("seed", range(5))
def test_each_position_sentence_and_chance_is_pythons(phone, page, tmp_path, monkeypatch, seed):
    monkeypatch.setattr("snl.widgets.game.portable.BOARDS", {})
    (widget := random_game(seed)).save(tmp_path / "game.html")
    phone(tmp_path / "game.html")
    check_a_whole_game(widget, seed, page.evaluate)


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_the_default_page_is_small_simple_and_readable(phone, page, default, scheme):
    assert default.stat().st_size < 1_000_000
    page.emulate_media(color_scheme=scheme)
    table = phone(default, SOLO)
    assert table.is_dark() == (scheme == "dark")
    assert not table.root.locator(".snl-undo, .snl-real, .snl-switches, input[type=text]").count()
    roll(page, *CLASSIC_WIN)
    for summary in table.root.locator("summary").all():
        summary.click()
    expect(table.root).to_contain_text("80 to 100")
    table.check_it_is_readable()


def test_the_set_up_is_in_the_address_and_a_game_outlives_a_reload(phone, page, default):
    table = phone(default)
    table.control("Board").select_option("classic")
    table.control("Exact finish").check()
    table.control("Number of players").select_option("3")
    table.control("Player 2 is played by").select_option("person")
    roll(page, 4)
    assert page.url.endswith("?board=classic&players=person,person,computer&finish=exact")
    page.reload()
    assert table.squares() == [14, 0, 0]
    table.hurry()
    table.control("Player 2 is played by").select_option("computer")
    expect(table.status).to_contain_text("Player 1 to roll")
    assert 0 not in table.squares()
    phone(default, "?board=constructor&players=9").expect_alert("does not hold the game")


@pytest.mark.parametrize("storage", ["", "setItem", "forbidden"])
def test_a_phone_keeps_its_record_and_lengths_and_counts_games_given_up(
    phone, page, default, storage
):
    refuse = "() => { throw new DOMException('No.'); }"
    if storage == "setItem":
        page.add_init_script(f"Storage.prototype.setItem = {refuse}")
    elif storage:
        page.add_init_script(f"Object.defineProperty(window, 'localStorage', {{ get: {refuse} }})")
    table = phone(default, SOLO)
    for faces in [(2, 6, 1), (2, 3), (), CLASSIC_WIN]:
        table.act(table.button("New game").click)
        roll(page, *faces)
    table.act(table.button("Play again").click)
    roll(page, 1, 3, 3, 6, 1, 4, 3, 6)
    expect(table.card).to_contain_text("The record is still 7 rolls.")
    if not storage:
        page.reload()
    tally = table.root.locator(".snl-tally")
    tally.locator("summary").click()
    expect(tally).to_contain_text("2 games finished, in 7.5 turns on average. 2 games given up.")
    assert ("keeps nothing" in tally.inner_text()) == bool(storage)
    assert [*snl.read_lengths(table.control("Lengths in turns").input_value()).values] == [7, 8]
    expect(table.record).to_have_text("Record: 7 rolls")
    table.control("Exact finish").check()
    expect(table.record).to_have_text("Record: –")


def test_a_boards_name_stays_text(phone, tmp_path):
    name = "</script><img src=x onerror=alert(1)><!-- {head} \u2028'\"`${x}"
    snl.play(snl.Board({3: 9}, size=12, name=name)).save(tmp_path / "game.html")
    table = phone(tmp_path / "game.html")
    assert table.control("Board").locator("option").first.text_content() == name


def test_a_game_too_large_for_a_phone_is_refused_and_no_other_file_is_replaced(tmp_path):
    with pytest.raises(ValueError, match="over 5 MB"):
        snl.play(snl.Board({}, size=1_000), snl.Rules(die=snl.Die.fair(100))).save(
            tmp_path / "game.html"
        )
    with pytest.raises(ValueError, match=r"goes in an \.html file"):
        snl.play().save(tmp_path / "lesson.ipynb")
    assert not [*tmp_path.iterdir()]
