"""The board renderer, judged by what its SVG and PNG hold."""

import base64
import io
import itertools
import math
import pickle
import random
import re
import subprocess
import sys
from xml.etree import ElementTree

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest
from matplotlib.colors import to_rgb
from matplotlib.path import Path as Polygon
from PIL import Image

from snl import BOARDS, Board, Game, Rules, draw, move
from snl.pictures.drawing import Drawing
from snl.pictures.scene import compose
from snl.pictures.shading import Categories

TINY = Board({2: 7, 8: 4}, size=9, name="Tiny")


def parts(drawing, name):
    return ElementTree.fromstring(drawing.svg).findall(f"{{*}}g[@class='snl-{name}']")


def attribute(group, element, name):
    return element.get(name, group.get(name))


def words(drawing, name):
    return [text.text for group in parts(drawing, name) for text in group.findall("{*}text")]


def fills(drawing):
    (group,) = parts(drawing, "squares")
    return {int(tile.get("data-square")): attribute(group, tile, "fill") for tile in group}


def points(element):
    found = re.findall(r"(-?[\d.]+) (-?[\d.]+)", element.get("d"))
    return [(float(x), float(y)) for x, y in found]


def corners(drawing):
    (group,) = parts(drawing, "squares")
    return {int(t.get("data-square")): tuple(map(min, zip(*points(t), strict=True))) for t in group}


def square_at(drawing, x, y):
    (square,) = [s for s, (a, b) in corners(drawing).items() if 0 < x - a < 100 and 0 < y - b < 100]
    return square


def luminance(colour):
    rgb = np.array(to_rgb(colour))
    linear = np.where(rgb <= 0.04045, rgb / 12.92, ((rgb + 0.055) / 1.055) ** 2.4)
    return linear @ [0.2126, 0.7152, 0.0722]


def scattered(size, jumps, columns=None):
    ends = random.Random(size).sample(range(1, size), 2 * jumps)
    return Board(zip(ends[::2], ends[1::2], strict=True), size=size, columns=columns)


def test_squares_zig_zag_from_the_bottom_left():
    at = corners(draw("empty"))
    left, bottom = at[1]
    offsets = {s: (round(at[s][0] - left), round(bottom - at[s][1])) for s in (10, 11, 20, 100)}
    assert offsets == {10: (900, 0), 11: (900, 100), 20: (0, 100), 100: (0, 900)}


SHAPES = [(1, None), (9, None), (30, None), (47, 7), (64, None), (90, None), (132, None)]
SHAPES += [(400, None), (12, 1), (12, 50)]


@pytest.mark.parametrize(("size", "columns"), SHAPES)
def test_every_number_is_in_its_square_and_above_every_jump(size, columns):
    drawing = draw(scattered(size, size // 8, columns))
    root = ElementTree.fromstring(drawing.svg)
    assert root[-1].get("class") == "snl-numbers"
    assert words(drawing, "numbers") == [str(square) for square in range(1, size + 1)]
    at = corners(drawing)
    _, _, width, height = map(float, root.get("viewBox").split())
    for text in root[-1]:
        x, y = at[int(text.text)]
        assert 0 < float(text.get("x")) - x < 50 and 0 < float(text.get("y")) - y < 50
        assert 0 < x < width - 100 and 0 < y < height - 100


def test_jumps_join_their_squares_with_a_snakes_eyes_where_it_bites():
    drawing = draw("classic")
    ladders, snakes = parts(drawing, "ladder"), parts(drawing, "snake")
    drawn = {int(g.get("data-start")): int(g.get("data-end")) for g in ladders + snakes}
    assert drawn == BOARDS["classic"].jumps
    for group in ladders:
        ends = [square_at(drawing, *point) for point in points(group[-1])]
        assert ends == [int(group.get("data-start")), int(group.get("data-end"))] * 2
    for group in snakes:
        head = int(group.get("data-start"))
        eyes = next(path for path in group if path.get("stroke") == "#ffffff")
        assert [square_at(drawing, *eye) for eye in points(eyes)[::2]] == [head, head]
        tip = max(points(group[1]), key=lambda point: math.dist(point, points(eyes)[0]))
        assert square_at(drawing, *tip) == drawn[head]


@pytest.mark.parametrize("grey", [False, True])
@pytest.mark.parametrize("heat", [None, range(400), range(-200, 200), [math.inf, math.nan]])
def test_numbers_have_the_contrast_that_wcag_asks_for(heat, grey):
    drawing = draw(Board({}, size=400), heat=heat and dict(enumerate(heat, 1)), grey=grey)
    (group,) = parts(drawing, "numbers")
    for text, fill in zip(group, fills(drawing).values(), strict=True):
        assert attribute(group, text, "stroke") == fill
        dark, light = sorted(map(luminance, (fill, attribute(group, text, "fill"))))
        assert (light + 0.05) / (dark + 0.05) >= 4.5


@pytest.mark.parametrize("grey", [False, True])
def test_more_heat_is_darker(grey):
    shades = fills(draw(TINY, heat={square: square**1.5 for square in range(1, 10)}, grey=grey))
    assert (np.diff([luminance(shade) for shade in shades.values()]) < 0).all()


def test_heat_ignores_square_0_leaves_gaps_plain_and_sets_infinity_apart():
    heat = pd.Series({0: 1e9, 1: 0, 2: 40, 3: math.nan, 5: math.inf})
    drawing = draw(TINY, heat=heat, label="Turns left")
    shades = fills(drawing)
    assert shades[3] == shades[4]
    assert len({shades[1], shades[2], shades[3], shades[5]}) == 4
    assert words(drawing, "legend") == ["Turns left", "0", "10", "20", "30", "40"]
    assert words(drawing, "labels") == ["∞"]


def test_heat_may_have_both_signs():
    assert words(draw(TINY, heat={1: -2, 2: 4}), "legend") == ["−2", "0", "2", "4"]


@pytest.mark.parametrize(
    "values", [[], [3], [0, 0], [math.inf], [0, 5e-324], [-1.7e308, 1.7e308], [1, 1 + 1e-9]]
)
def test_awkward_heat_still_draws(values):
    drawing = draw(TINY, heat=dict(enumerate(values, 1)))
    assert all(re.fullmatch("#[0-9a-f]{6}", shade) for shade in fills(drawing).values())
    assert "nan" not in drawing.svg


def test_rounding_noise_in_the_heat_changes_no_byte():
    heat = {square: square / 8 for square in range(1, 10)}
    for noise in (1 - 1e-13, 1 + 1e-13):
        noisy = {square: value * noise for square, value in heat.items()}
        assert draw(TINY, heat=noisy).svg == draw(TINY, heat=heat).svg


def test_a_route_numbers_each_roll_where_it_landed():
    game = Game(TINY, Rules(finish="bounce"), players=1)
    for face in (2, 3, 3, 2):  # 2 and up to 7; bounce to 8 and down to 4; 7; 9
        game.roll(face)
    drawing = draw(TINY, route=game.history)
    badges = parts(drawing, "route")[0].findall("{*}text")
    placed = {t.text: square_at(drawing, float(t.get("x")), float(t.get("y"))) for t in badges}
    assert placed == {"1": 2, "2": 8, "3": 7, "4": 9}


def draw_categories(board, values):
    return Drawing(board, compose(board, shading=Categories(values, board)))


def test_categories_differ_in_lightness_and_have_labels():
    drawing = draw_categories(TINY, {1: "climb", 3: "stay", 4: "climb", 5: "<b>"})
    shades = fills(drawing)
    assert shades[1] == shades[4] and shades[2] == shades[6]
    assert np.diff(sorted(luminance(shades[square]) for square in (1, 3, 5))).min() > 0.2
    (labels,) = parts(drawing, "labels")
    placed = {square_at(drawing, float(t.get("x")), float(t.get("y"))): t.text for t in labels}
    assert placed == {1: "climb", 3: "stay", 4: "climb", 5: "<b>"}


@pytest.mark.parametrize("options", [{}, {"grey": True}, {"heat": {3: 1, 4: math.inf}}])
def test_special_squares_have_badges_below_their_numbers_and_a_key(options):
    drawing = draw(Board(TINY.jumps, size=9, miss_turn=[3, 5], roll_again=[4]), **options)
    for kind, squares in (("miss-turn", [3, 5]), ("roll-again", [4])):
        for square, badge in zip(squares, parts(drawing, kind), strict=True):
            outline = [point for path in badge for point in points(path)]
            assert {square_at(drawing, *point) for point in outline} == {square}
            assert min(y for _, y in outline) > corners(drawing)[square][1] + 40
    assert words(drawing, "key") == ["Miss a turn", "Roll again"]
    assert "Miss a turn: 3, 5. Roll again: 4." in drawing.svg


def test_the_key_has_only_what_the_board_has():
    assert words(draw(TINY), "key") == []
    assert words(draw(Board({}, size=9, roll_again=[4])), "key") == ["Roll again"]


def test_marked_squares_are_flagged_and_described():
    drawing = draw(TINY, marked=np.array([5, 0, 3]))
    assert [square_at(drawing, *points(group[0])[0]) for group in parts(drawing, "mark")] == [3, 5]
    assert "Marked squares: 3 and 5." in drawing.svg


@pytest.mark.parametrize("heat", [None, {1: -1, 2: 5, 3: math.inf}])
def test_grey_has_no_colour(heat):
    board = Board(BOARDS["classic"].jumps, miss_turn=[2], roll_again=[3])
    svg = draw(board, heat=heat, route=[move(board, None, 0, 4)], marked=[9], grey=True).svg
    assert all(r == g == b for r, g, b in re.findall(r"#(\w\w)(\w\w)(\w\w)", svg))


def test_users_text_stays_text(tmp_path):
    name = '<b a="1">&\x00\x1b\ud800$\\x{$ 蛇'
    drawing = draw(Board({}, name=name), heat={1: 1}, label="</text>$\\frac$")
    assert words(drawing, "name") == ['<b a="1">& $\\x{$ 蛇']
    assert words(drawing, "legend")[0] == "</text>$\\frac$"
    drawing.save(tmp_path / "board.png")  # as mathtext, both would be errors
    assert Image.open(tmp_path / "board.png").format == "PNG"


def test_a_long_name_is_cut_on_the_picture_and_whole_in_the_title():
    drawing = draw(Board({}, size=9, name="Long " * 50))
    assert re.fullmatch("Long .{,25}…", words(drawing, "name")[0])
    assert "Long " * 49 in ElementTree.fromstring(drawing.svg)[0].text


def test_svg_repeats_in_another_process_without_matplotlib_or_ids():
    code = "import snl, sys; print(snl.draw('classic').svg); assert 'matplotlib' not in sys.modules"
    run = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True)
    assert run.stdout == draw("classic").svg + "\n"
    assert " id=" not in run.stdout
    assert not re.search(r"\.\d\d", re.sub(r'opacity="[\d.]+"', "", run.stdout))


def test_the_png_has_the_colours_of_the_svg(tmp_path):
    drawing = draw(Board({}, size=9), heat={square: square for square in range(1, 10)})
    drawing.save(tmp_path / "board.PNG")
    image = Image.open(tmp_path / "board.PNG").convert("RGB")
    scale = image.width / float(ElementTree.fromstring(drawing.svg).get("viewBox").split()[2])
    for square, (x, y) in corners(drawing).items():
        pixel = image.getpixel((round((x + 80) * scale), round((y + 20) * scale)))
        assert "#" + bytes(pixel).hex() == fills(drawing)[square]


def test_save_writes_svg_and_pdf_and_refuses_the_rest(tmp_path):
    drawing = draw(TINY)
    drawing.save(tmp_path / "board.svg")
    drawing.save(str(tmp_path / "board.pdf"))
    assert (tmp_path / "board.svg").read_text(encoding="utf-8") == drawing.svg
    assert (tmp_path / "board.pdf").read_bytes().startswith(b"%PDF")
    with pytest.raises(ValueError, match=r"'board\.gif' must be '\.svg', '\.png' or '\.pdf'"):
        drawing.save(tmp_path / "board.gif")
    assert not (tmp_path / "board.gif").exists()


def test_plot_keeps_to_the_axes_given():
    figure, (left, right) = plt.subplots(1, 2)
    left.set_axis_off()
    assert draw(TINY).plot(right) is right
    figure.canvas.draw()
    first, second = np.hsplit(np.asarray(figure.canvas.buffer_rgba()), 2)
    assert (first == 255).all() and (second < 255).any()
    assert draw(TINY).plot().figure is not figure


def test_a_board_shows_itself_without_opening_a_figure():
    bundle = BOARDS["classic"]._repr_mimebundle_(include=None, exclude=None)
    png = base64.b64decode(bundle["image/png"])
    assert Image.open(io.BytesIO(png)).width > 400 and len(png) < 70_000
    shown, drawn = bundle["image/svg+xml"].splitlines(), draw("Classic").svg.splitlines()
    assert {line.split('"')[1] for line in set(shown) ^ set(drawn)} == {"snl-name", "snl-caption"}
    assert plt.get_fignums() == []


def test_a_drawing_is_a_value():
    assert {pickle.loads(pickle.dumps(draw(TINY)))} == {draw(TINY)}


@pytest.mark.parametrize("columns", [None, 1, 10_000])
def test_the_largest_boards_stay_a_few_megabytes(columns):
    drawing = draw(scattered(10_000, 2_000, columns))
    assert len(fills(drawing)) == 10_000
    assert len(drawing.svg) < 4_000_000


@pytest.mark.parametrize(
    ("options", "error", "message"),
    [
        ({"heat": [1, 2]}, TypeError, "heat must be {square: number}"),
        ({"heat": {10: 1}}, ValueError, "a square in heat must be from 0 to 9, not 10"),
        ({"heat": {1: "hot"}}, TypeError, "square 1 must be a number, not 'hot'"),
        ({"label": 3}, TypeError, "label must be text"),
        ({"marked": 3}, TypeError, "marked must be a list of squares"),
        ({"marked": [12]}, ValueError, "a marked square must be from 0 to 9, not 12"),
        ({"route": [4, 2]}, TypeError, "route must be of type Move"),
        ({"route": [move("classic", None, 0, 4)]}, ValueError, "made on another board"),
    ],
)
def test_bad_options_are_named(options, error, message):
    with pytest.raises(error, match=re.escape(message)):
        draw(TINY, **options)


@pytest.mark.parametrize("name", ["", "Attic"])
def test_a_board_on_show_states_its_size_and_its_jumps(name):
    shown = Board({2: 7, 3: 5, 8: 4}, size=9, name=name)._repr_mimebundle_()["image/svg+xml"]
    assert ">9 squares, 2 ladders and 1 snake</text>" in shown


@pytest.mark.parametrize("sharing", [1, 2, 3, 4, 5, 10])
def test_tokens_stand_apart_within_their_square(sharing):
    drawing = draw(TINY, tokens=[5] * sharing + [9])
    bodies = [np.array(points(group.findall("{*}path")[-1])) for group in parts(drawing, "seat")]
    squares = [square_at(drawing, *body.mean(axis=0)) for body in bodies]
    assert squares == [5] * sharing + [9]
    for one, other in itertools.combinations(bodies, 2):
        assert not Polygon(one).intersects_path(Polygon(other))


def test_seats_differ_in_colour_shape_and_number_and_are_described():
    drawing = draw(TINY, tokens=(3, 0, 3, 9))
    bodies = [group.findall("{*}path")[-1] for group in parts(drawing, "seat")]
    assert len({body.get("fill") for body in bodies}) == 4
    assert [len(points(body)) for body in bodies] == [40, 4, 3, 4]
    assert words(draw(TINY, tokens=(3, 0, 3, 9), grey=True), "seat") == ["1", "2", "3", "4"]
    assert "Player 1 is on square 3. Player 2 is at the start." in drawing.svg


@pytest.mark.parametrize("tokens", [5, "5", [10], [-1], [1.5], {1: 5}, {3, 4}, [1] * 101])
def test_tokens_must_be_squares_in_order(tokens):
    with pytest.raises((TypeError, ValueError), match="token"):
        draw(TINY, tokens=tokens)


def test_pictures_with_one_scale_give_one_value_one_colour():
    def fill(heat):
        return re.search(
            r'<[^>]*data-square="1"[^>]*>', draw("empty", heat=heat, scale=(0, 9)).svg
        )[0]

    assert fill({1: 2, 2: 3}) == fill({1: 2, 2: 1}) != fill({1: 3, 2: 1})
