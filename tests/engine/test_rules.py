import pickle
from dataclasses import FrozenInstanceError, replace

import pytest

from snl import Board, Die, Game, Rules


@pytest.mark.parametrize(
    ("options", "error", "message"),
    [
        ({"finish": "soon"}, ValueError, "'overshoot', 'exact' or 'bounce', not 'soon'"),
        ({"again_on": range(1, 7)}, ValueError, "Every face rolls again"),
        ({"enter_on": [7]}, ValueError, "never shows 7.* enter on"),
        ({"again_on": [0]}, ValueError, "never shows 0.* roll again on"),
        ({"third_in_a_row": "undo"}, ValueError, "needs a face to roll again on"),
        ({"start": -1}, ValueError, "start must be at least 0"),
        ({"again_on": 6}, TypeError, r"such as \(6,\)"),
        ({"die": 6}, TypeError, r"Die.fair\(6\)"),
        ({"chain_jumps": "no"}, TypeError, "True or False"),
    ],
)
def test_senseless_rules_are_refused_with_the_reason(options, error, message):
    with pytest.raises(error, match=message):
        Rules(**options)


def test_rules_must_suit_the_board():
    with pytest.raises(ValueError, match="below the last square, 9, not 9"):
        Game(Board({}, size=9), Rules(start=9))
    loop = Board({2: 5, 5: 8, 8: 2}, size=9)
    assert Game(loop).roll(2).end == 5
    with pytest.raises(ValueError, match="8→2→5→8 are a loop"):
        Game(loop, Rules(chain_jumps=True))


def test_rules_are_a_frozen_value():
    rules = Rules(finish="exact", again_on=[6, 1, 6], die=Die.fair(8))
    assert rules.again_on == (1, 6)
    assert len({rules, pickle.loads(pickle.dumps(rules)), replace(rules, again_on=(1, 6))}) == 1
    assert repr(rules) == "Rules(finish='exact', die=Die.fair(8), again_on=(1, 6))"
    with pytest.raises(FrozenInstanceError):
        rules.start = 1


def test_every_house_rule_is_put_into_words():
    rules = Rules(enter_on=[1, 6], again_on=[5], third_in_a_row="restart", chain_jumps=True)
    words = rules.describe()
    for phrase in ("only on a roll of 1 or 6", "5 earns another", "third in a row", "takes that"):
        assert phrase in words
        assert phrase not in Rules().describe()
