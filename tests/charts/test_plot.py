"""The charts: what they draw is read back from their axes."""

import io
import re
from collections import Counter
from functools import partial
from itertools import accumulate

import matplotlib.pyplot as plt
import numpy as np
import pytest
from matplotlib.figure import Figure
from matplotlib.patches import StepPatch
from matplotlib.text import Text
from matplotlib.transforms import Bbox

import snl
from snl import BOARDS, Board, Die, Model, Rules, Sample, plot, solve

EXACT = Rules(finish="exact")
CLASSIC = solve("classic", EXACT)
TWO_DICE = solve("classic", Rules(finish="exact", die=Die.sum_of(Die.fair(), Die.fair())))
NEVER = solve(Board({}, size=3), Rules(finish="exact", die=Die({4: 1})))
WAIT_FOR_A_SIX = solve(Board({}, size=1), Rules(enter_on=(6,)))
ONE_STEP = Rules(die=Die.fair(1))
LENGTHS = [12, 40, 25, 19, 64, 25, 19, 101]
SIXES = Model(0, lambda n: [(1 / 6, n + 1), (5 / 6, 0)], lambda n: n == 2)
WEATHER = Model("sun", lambda day: [(0.75, day), (0.25, "rain" if day == "sun" else "sun")])
STRIDES = Model(0, lambda n, k: [(1, n + k)], lambda n: n >= 100, choices=lambda n: [1, 2])
PAIRS = Model(
    (0, 0), lambda s: [(0.5, (s[0] + 1, s[1])), (0.5, (s[0], s[1] + 1))], lambda s: 9 in s
)


@pytest.fixture
def ax():
    return Figure(figsize=(8, 5)).add_subplot()


def title(ax):
    return ax.get_title().replace("\n", " ")


def legend(ax):
    return [text.get_text() for text in ax.get_legend().get_texts()]


def bars(ax):
    (histogram,) = (patch for patch in ax.patches if isinstance(patch, StepPatch))
    return histogram.get_data()[:2]


def upright_lines(ax):
    return [x[0] for line in ax.lines if len(x := line.get_xdata()) == 2 and x[0] == x[1]]


CHARTS = {
    "lengths": lambda s, **k: plot.lengths(Sample(LENGTHS), s.turns, **k),
    "running_mean": lambda s, **k: plot.running_mean(Sample(LENGTHS), s.turns, **k),
    "remaining": plot.remaining,
    "visits": plot.visits,
    "jump_uses": plot.jump_uses,
    "occupancy": lambda s, **k: plot.occupancy(s, 3, **k),
    "shortest_game": plot.shortest_game,
    "transition_matrix": plot.transition_matrix,
    "jump_effects": lambda s, **k: plot.jump_effects(s.board, s.rules, **k),
}


@pytest.mark.parametrize("chart", CHARTS)
def test_a_chart_makes_an_opaque_figure_and_keeps_a_name_as_text(chart):
    plt.switch_backend("agg")
    solution = solve(Board({2: 7, 8: 4}, size=9, name=r"$\broken{$"))
    figure = CHARTS[chart](solution).figure
    figure.savefig(io.BytesIO(), dpi=30)  # Bad mathematics would fail here.
    assert figure.get_facecolor() == (1, 1, 1, 1)
    plt.close(figure)


@pytest.mark.parametrize("chart", CHARTS)
@pytest.mark.parametrize("solution", [TWO_DICE, NEVER, WAIT_FOR_A_SIX], ids=["trap", "wall", "one"])
def test_a_chart_draws_on_the_axes_given_or_says_why_not(chart, solution, ax):
    if chart == "running_mean" and solution.traps:
        with pytest.raises(ValueError, match="mean is infinite"):
            CHARTS[chart](solution, ax=ax)
    elif chart == "shortest_game" and solution is NEVER:
        with pytest.raises(ValueError, match="No game finishes"):
            CHARTS[chart](solution, ax=ax)
    else:
        assert CHARTS[chart](solution, ax=ax) is ax
        assert title(ax)
        assert "nan" not in title(ax)


NARROW = {name: partial(chart, CLASSIC) for name, chart in CHARTS.items()} | {
    "long names": partial(plot.lengths, CLASSIC.turns, TWO_DICE.turns, CLASSIC.race(2).rounds),
    "verdicts": partial(plot.jump_effects, "classic", TWO_DICE.rules),
    "waiting": partial(plot.transition_matrix, solve(Board({}, size=9, miss_turn=[3]))),
    "bars": partial(plot.remaining, SIXES),
    "policy": partial(plot.policy, STRIDES, "classic"),
}


@pytest.mark.parametrize("chart", NARROW)
@pytest.mark.parametrize(("across", "height"), [(1, 2.8), (1, 4.2), (2, 3.4)])
def test_a_chart_keeps_its_words_within_a_column_of_a_page(chart, across, height):
    figure = Figure(figsize=(3.4 * across, height), layout="constrained")
    panels = [NARROW[chart](ax=ax) for ax in figure.subplots(1, across, squeeze=False).flat]
    figure.draw_without_rendering()
    for column, ax in enumerate(panels):
        texts = [ax.title, ax.xaxis.label, ax.yaxis.label]  # A layout ignores their lengths.
        boxes = [text.get_window_extent() for text in texts if text.get_text()]
        left, bottom, right, top = Bbox.union([ax.get_tightbbox(), *boxes]).extents / figure.dpi
        assert 3.4 * column <= left < right <= 3.4 * (column + 1)
        assert 0 <= bottom < top <= height
        ticks = [tick.get_window_extent() for tick in ax.get_yticklabels()]
        assert not any(text.get_window_extent().count_overlaps(ticks) for text in ax.texts)


def wording(ax):
    """Every word that Matplotlib writes on a chart."""
    return " ".join(" ".join(text.get_text() for text in ax.findobj(Text)).split())


@pytest.mark.parametrize("chart", sorted(CHARTS.keys() - {"transition_matrix"}))
def test_a_chart_of_a_board_is_of_one_token_and_never_exact(chart, ax):
    words = wording(CHARTS[chart](solve("classic"), ax=ax)).lower()
    assert "one token" in words
    assert "exact" not in words


@pytest.mark.parametrize(
    ("played", "solved", "whose"),
    [
        (snl.simulate("classic", games=9, rng=1).turns, CLASSIC.turns, "one token's game"),
        (
            snl.simulate("classic", games=9, players=4, rng=1).turns,
            CLASSIC.race(4).rounds,
            "a race",
        ),
        (SIXES.simulate(games=9, rng=1), SIXES.turns, "a game"),
    ],
)
def test_lengths_are_said_to_be_of_a_token_a_race_or_a_model(played, solved, whose, ax):
    for drawn in ([played], [solved], [played, solved]):
        assert plot.lengths(*drawn, ax=ax).get_xlabel().startswith(f"Turns in {whose}")
    assert wording(plot.running_mean(played, solved, ax=ax)).count(f"ean of {whose}") == 2


def test_a_token_beside_a_race_is_told_apart_whatever_the_labels(ax):
    drawn = CLASSIC.turns, CLASSIC.race(2).total_turns, Sample([9])
    plot.lengths(*drawn, labels=["A", "B", "C"], ax=ax)
    assert [key.split(":")[0] for key in legend(ax)] == ["A (one token's game)", "B (a race)", "C"]
    assert ax.get_xlabel().startswith("Turns in a game")


@pytest.mark.parametrize("chart", [plot.remaining, plot.visits, partial(plot.occupancy, turns=9)])
def test_a_models_game_is_not_a_tokens(chart, ax):
    assert "token" not in wording(chart(SIXES, ax=ax))


@pytest.mark.parametrize("games", [1, 30, 5_000])
def test_bars_sit_on_whole_numbers_and_hold_their_share_of_the_games(games, ax):
    lengths = np.random.default_rng(1).geometric(1 / 30, games)
    heights, edges = bars(plot.lengths(Sample(lengths), ax=ax))
    assert set(edges % 1) == {0.5}
    assert heights * np.diff(edges) == pytest.approx(np.histogram(lengths, edges)[0] / games)
    assert games > 30 or ax.get_xlim()[1] > lengths.max()


def test_the_curve_is_the_exact_distribution(ax):
    ks, chances = plot.lengths(WAIT_FOR_A_SIX.turns, ax=ax).lines[0].get_data()
    assert chances == pytest.approx(np.where(ks > 0, (5 / 6) ** (ks - 1) / 6, 0))
    assert title(ax) == "One token's game takes 6.0 turns on average, and most often 1"
    assert f"longest {(5 / 6) ** int(ax.get_xlim()[1]):.1%} not shown" in ax.get_xlabel()


def test_both_means_and_the_interval_are_marked(ax):
    plot.lengths(Sample(LENGTHS), CLASSIC.turns, ax=ax)
    assert upright_lines(ax) == pytest.approx([38.125, 39.225122])
    margin = 2.364624 * np.std(LENGTHS, ddof=1) / 8**0.5  # Student's t with 7 degrees of freedom
    band = ax.patches[1]
    assert (band.get_x(), band.get_width()) == pytest.approx((38.125 - margin, 2 * margin))
    assert title(ax) == "Classic: 8 games averaged 38.1 turns; the solved mean is 39.2"


def test_a_trillion_games_get_the_digits_they_have_earned(ax):
    plot.lengths(snl.tally("classic", EXACT, games=10**12, rng=1), CLASSIC.turns, ax=ax)
    assert "1,000,000,000,000 games averaged 39.225" in title(ax)
    assert title(ax).endswith("39.225122")


def test_games_of_1e17_turns(ax):
    walls = Board({6 * k + i: 1 for k in range(22) for i in range(2, 7)}, size=133)
    ks, chances = plot.lengths(solve(walls, EXACT).turns, ax=ax).lines[0].get_data()
    mean = 157946044610720563
    assert chances[1:] * mean == pytest.approx(np.exp(-ks[1:] / mean), rel=1e-3)
    assert "1.58×10¹⁷ turns" in title(ax)


def test_an_infinite_mean_is_said_and_not_marked(ax):
    plot.lengths(TWO_DICE.turns, ax=ax)
    assert title(ax) == "Classic: 63.9% of games finish, so the mean is infinite"
    assert upright_lines(ax) == []


def test_several_distributions_are_told_apart_without_colour(ax):
    plot.lengths(solve("classic").turns, solve("empty").turns, ax=ax)
    assert legend(ax) == ["Classic, solved: mean 35.8", "Empty, solved: mean 29.0"]
    assert title(ax) == "The means run from 29.0 to 35.8 turns"
    assert ax.lines[0].get_linestyle() != ax.lines[2].get_linestyle()


def test_rules_tell_distributions_of_one_board_apart(ax):
    plot.lengths(solve("classic").turns, CLASSIC.turns, ax=ax)
    assert legend(ax) == ["finish='overshoot': mean 35.8", "finish='exact': mean 39.2"]


def test_labels_stay_text(ax):
    plot.lengths(Sample([3]), Sample([5]), labels=["_ours", r"$\theirs$"], ax=ax)
    ax.figure.savefig(io.BytesIO(), dpi=30)
    assert legend(ax) == ["_ours: mean 3.0", r"$\theirs$: mean 5.0"]


def test_shared_axes_have_room_for_every_chart():
    axes = Figure().subplots(3, sharex=True, sharey=True)
    for ax, board in zip(axes, ["classic", "empty", "classic-48"], strict=True):
        plot.lengths(solve(board).turns, ax=ax)
    assert axes[0].get_ylim()[1] > max(axes[1].lines[0].get_ydata())
    assert axes[1].get_xlim()[1] > 120


def test_the_running_mean_and_its_band(ax):
    plot.running_mean(Sample(LENGTHS), CLASSIC.turns, ax=ax)
    ns, means = ax.lines[1].get_data()
    assert means == pytest.approx([total / n for n, total in enumerate(accumulate(LENGTHS), 1)])
    assert ns.tolist() == [*range(1, 9)]
    n, edge = ax.collections[0].get_paths()[0].vertices.T
    assert abs(edge - 39.225122) == pytest.approx(1.96 * 25.224957 / n**0.5, rel=1e-4)
    assert "inside the band 39.2 ± 17.5" in title(ax)


def test_a_running_mean_that_strays_is_said_to(ax):
    plot.running_mean(Sample([30] * 10_000), CLASSIC.turns, ax=ax)
    assert "after 10,000 games the mean is 30.00, outside the band" in title(ax)


def test_the_titles_of_the_maps(ax):
    assert "7 rolls" in title(plot.shortest_game(CLASSIC, ax=ax))
    assert "0.2% likely to be over" in title(plot.occupancy(CLASSIC, 7, ax=ax))
    assert "at square 0" in title(plot.occupancy(CLASSIC, 0, ax=ax))
    assert "63.9% of games finish" in title(plot.remaining(TWO_DICE, ax=ax))
    assert "99 is the busiest, with infinite visits" in title(plot.visits(TWO_DICE, ax=ax))
    one_ladder = solve(Board({1: 5}, size=9))
    assert "ladder 1→5 most, 0.17 times" in title(plot.jump_uses(one_ladder, ax=ax))


def test_the_matrix_of_a_small_board_is_written_out(ax):
    plot.transition_matrix(solve(Board({1: 3}, size=3), Rules(die=Die.fair(3))), ax=ax)
    written = {text.get_position()[::-1]: text.get_text() for text in ax.texts}
    assert [written[0, 2], written[0, 3], written[3, 3]] == ["33%", "67%", "100%"]
    assert (0, 1) not in written


def test_six_sixths_are_written_as_a_certainty(ax):
    plot.transition_matrix(solve(Board({}, size=1)), ax=ax)
    assert [text.get_text() for text in ax.texts] == ["100%", "100%"]


def test_a_turn_to_miss_is_no_extra_square_in_the_matrix(ax):
    plot.transition_matrix(solve(Board({}, size=3, miss_turn=[1]), ONE_STEP), ax=ax)
    names = [tick.get_text() for tick in ax.get_xticklabels()]
    assert names == ["0", "1", "2", "3", "1, waiting"]
    assert {text.get_position()[::-1] for text in ax.texts} >= {(0, 4), (4, 1), (1, 2)}


def test_the_maps_count_a_missed_turn_and_no_turn_on_a_roll_again_square(ax):
    # 0 to 1, missed, 1 to 2 and on to 3: three turns. From 1 there are two, with the missed one.
    solution = solve(Board({}, size=3, miss_turn=[1], roll_again=[2]), ONE_STEP)
    assert "3.0 turns to go at the start" in title(plot.remaining(solution, ax=ax))
    assert "square 1 is the busiest, with 2.00" in title(plot.visits(solution, ax=ax)).lower()
    assert "3 rolls, such as 1 1 1" in title(plot.shortest_game(solution, ax=ax))
    # Three in four tokens win at once. The rest miss a turn, and win with the next.
    solution = solve(Board({}, size=2, miss_turn=[1]), Rules(die=Die({1: 1, 2: 3})))
    assert "1.5 turns to go at the start of one token's game, but 2.0 from square 1" in title(
        plot.remaining(solution, ax=ax)
    )


def test_a_lone_jump_shows_in_a_large_matrix(ax):
    cells = plot.transition_matrix(solve(Board({990: 1}, size=999)), ax=ax).images[0].get_array()
    assert cells[985 * len(cells) // 1_000, 0] == pytest.approx(1 / 6)


def test_the_bars_of_jump_effects(ax):
    plot.jump_effects(Board(BOARDS["classic"].jumps | {79: 81}), EXACT, ax=ax)
    names = [tick.get_text() for tick in ax.get_yticklabels()]
    assert ax.patches[names.index("79→81")].get_width() == pytest.approx(41.948742 - 39.225122)
    assert Counter(bool(bar.get_hatch()) for bar in ax.patches) == {True: 10, False: 10}
    assert "the ladder 79→81 hurts" in title(ax)


def test_the_slider_redraws_and_leaves_a_picture_in_a_saved_notebook():
    widget = plot.occupancy_slider(CLASSIC, turns=20)
    page = widget.children[1]
    widget.slider.value = 6
    before = page.value
    widget.slider.value = 7
    assert "game is likeliest to be at" in before
    assert "After 7 turns one token&#x27;s game is 0.2% likely to be over" in page.value
    assert page.value.partition("<svg")[2] != before.partition("<svg")[2]
    bundle = widget._repr_mimebundle_()
    assert bundle["text/plain"].startswith("<Slider over 0 to 20 turns of Classic")
    assert bundle["image/png"].startswith("iVBOR")


def by_state(ax):
    names = {tick.get_position()[0]: tick.get_text() for tick in ax.get_xticklabels()}
    return {names[round(bar.get_center()[0])]: bar.get_height() for bar in ax.patches}


@pytest.mark.parametrize(
    ("chart", "heights", "finding"),
    [
        (partial(plot.remaining, SIXES), {"0": 42, "1": 36}, "42.0 turns to go at the start"),
        (partial(plot.visits, SIXES), {"0": 36, "1": 6}, "State 0 is the busiest, with 36.00"),
        (
            partial(plot.occupancy, SIXES, 2),
            {"0": 100 * 30 / 36, "1": 100 * 5 / 36, "2": 100 / 36},
            "2.8% likely to be over",
        ),
        (
            partial(plot.occupancy, WEATHER, 2),
            {"rain": 37.5, "sun": 62.5},
            "likeliest to be at state sun",
        ),
    ],
)
def test_a_model_has_a_bar_for_each_state(ax, chart, heights, finding):
    chart(ax=ax)
    assert by_state(ax) == pytest.approx(heights)
    assert finding in title(ax)


def test_an_infinite_bar_is_said_to_be(ax):
    plot.visits(Model(0, lambda n: [(0.5, 1), (0.5, 2)] if n == 0 else [(1, n)], (2).__eq__), ax=ax)
    assert (legend(ax), by_state(ax)["1"]) == (["Infinite"], ax.get_ylim()[1])
    assert "tate 1 is the busiest, with infinite visits" in title(ax)


@pytest.mark.parametrize("chart", [plot.remaining, plot.visits, partial(plot.occupancy, turns=9)])
def test_a_model_of_squares_has_the_findings_of_the_board(ax, chart):
    def turn(state):  # It rolls, then moves, so some of its states are no squares.
        if isinstance(state, int):
            return [(1 / 6, (state + face,), 0) for face in range(1, 7)]
        return [(1, BOARDS["classic"].jumps.get(state[0], state[0]))]

    model = Model(0, turn, lambda state: state in range(100, 106))
    of_the_board = title(chart(solve("classic"), ax=ax)).replace("one token's game", "a game")
    assert title(chart(model, board="classic", ax=ax)) == of_the_board


def test_the_matrix_of_a_model_names_its_states(ax):
    plot.transition_matrix(WEATHER, ax=ax)
    assert [tick.get_text() for tick in ax.get_yticklabels()] == ["rain", "sun"]
    assert [text.get_text() for text in ax.texts] == ["75%", "25%", "25%", "75%"]
    rare = Model(0, lambda n: [(0.9998, 0), (0.0002, 1)], bool)
    assert plot.transition_matrix(rare).texts[0].get_text() == ">99%"
    assert plot.transition_matrix(PAIRS).get_xticklabels()[1].get_text() == "(1, 0)"


def test_a_policy_for_a_score_states_the_score(ax):
    def bet(money, stake):
        return [(0.4, money + stake), (0.6, money - stake)]

    stakes = {1: [1], 2: [1, 2], 3: [1]}.get
    gambler = Model(2, bet, lambda m: m in (0, 4), choices=stakes, score=lambda m: m == 4)
    assert title(plot.policy(gambler, Board({}, size=4), ax=ax)).endswith("expected score is 0.4")

    sure = Model(2, bet, lambda m: m in (0, 4), choices=stakes, score=lambda m: 1 - 1e-14)
    assert title(plot.policy(sure, Board({}, size=4))).endswith("expected score is 1")


@pytest.mark.parametrize(
    ("near", "far", "key"),
    [("low", "$^$", ["$^$", "low"]), ("one step", "two steps", ["A: one step", "B: two steps"])],
)
def test_a_policy_has_a_key_with_the_choice_at_the_start(near, far, key, ax):
    def turn(square, choice):  # From 2 the long step overshoots. At 0 the two tie.
        return [(1, (square + (1 if choice == near else 2)) % 4)]

    model = Model(0, turn, (3).__eq__, choices=lambda square: [far, near])
    plot.policy(model, Board({}, size=3), ax=ax).figure.savefig(io.BytesIO(), dpi=30)
    assert legend(ax) == key
    assert ax.get_legend().get_title().get_text() == f"Choice ({far} at the start)"


def test_the_slider_takes_a_model_on_a_board():
    widget = plot.occupancy_slider(SIXES, turns=9, board="empty")
    widget.slider.value = 2
    assert re.search("2.8% likely to be over.*at square 0.*<svg", widget.children[1].value)
    bundle = widget._repr_mimebundle_()
    assert bundle["text/plain"].startswith("<Slider over 0 to 9 turns")
    assert bundle["image/png"].startswith("iVBOR")


def test_the_slider_shows_a_model_with_no_board_as_the_chart_of_bars():
    widget, file = plot.occupancy_slider(SIXES, turns=9), io.BytesIO()
    widget.controls["turns"].value = 2
    plot.occupancy(SIXES, 2).figure.savefig(file, format="png")
    assert widget.children[-1].value == file.getvalue()


@pytest.mark.parametrize(
    ("ask", "error", "words"),
    [
        (lambda: plot.lengths(), TypeError, "something to draw"),
        (lambda: plot.lengths(CLASSIC), TypeError, r"not Solution\. Use solve\(board\)\.turns"),
        (lambda: plot.lengths(CLASSIC.turns, CLASSIC.rolls), ValueError, "one unit"),
        (lambda: plot.lengths(CLASSIC.turns, labels=["a", "b"]), ValueError, "2 labels"),
        (lambda: plot.lengths(CLASSIC.turns, labels="a"), TypeError, "must be a list"),
        (lambda: plot.lengths(CLASSIC.turns, ax=Figure()), TypeError, "not Figure"),
        (
            lambda: plot.running_mean(Sample([9]), CLASSIC.rolls),
            ValueError,
            "counts turns, and",
        ),
        (
            lambda: plot.running_mean(snl.tally("empty", games=9), CLASSIC.turns),
            ValueError,
            "tally",
        ),
        (lambda: plot.visits("classic"), TypeError, r"not str\. Use solve"),
        (lambda: plot.policy(CLASSIC, "classic"), TypeError, r"not Solution\. Use Model"),
        (lambda: plot.visits(PAIRS), ValueError, "99 states are too many for bars"),
        (
            lambda: plot.visits(PAIRS, board="empty"),
            ValueError,
            r"\(0, 0\) is not on this board",
        ),
        (lambda: plot.visits(CLASSIC, board="empty"), ValueError, "board= is for a Model"),
        (lambda: plot.remaining(WEATHER), ValueError, "no end"),
        (lambda: plot.jump_uses(SIXES), TypeError, "not Model"),
        (lambda: plot.occupancy_slider(CLASSIC, turns=0), ValueError, "not 0"),
    ],
)
def test_bad_input_is_named(ask, error, words):
    with pytest.raises(error, match=words):
        ask()
