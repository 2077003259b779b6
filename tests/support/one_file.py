"""Whole games in the one-file page, in any browser, and what the notebook's game shows of them."""

import json
import random
from dataclasses import replace

import pytest

import snl

# Roll by these numbers from [0, 1), with no waiting, and note what is shown after each.
PLAY = """async (luck) => {
    const animate = Element.prototype.animate;
    Element.prototype.animate = function (frames) { return animate.call(this, frames, 0); };
    const all = (selector) => [...document.querySelectorAll(selector)];
    const words = (selector) => all(selector).map((element) => element.textContent);
    const numbers = (piece) => piece.style.transform.match(/-?[\\d.]+/g);
    const [root, shown] = [document.querySelector(".snl-play"), []];
    for (const u of luck) {
        crypto.getRandomValues = (array) => array.fill(u * 2 ** 32);
        const rested = new Promise((resolve) =>
            new MutationObserver(resolve).observe(root, { attributeFilter: ["data-step"] }));
        root.querySelector(".snl-roll").click();
        await rested;
        while (!root.querySelector(".snl-roll[aria-disabled=false], .snl-card:not([hidden])")
            && !words(".snl-status")[0].includes("Nobody")) await new Promise(setTimeout);
        shown.push({
            status: words(".snl-status")[0],
            where: words(".snl-where"),
            chances: words(".snl-share"),
            card: words(".snl-card:not([hidden]) :is(.snl-news, .snl-verdict)"),
            places: all(".snl-piece").flatMap(numbers).map(Number),
        });
    }
    return JSON.stringify(shown);
}"""

RULES = [
    {},
    {"finish": "exact", "again_on": [6], "third_in_a_row": "undo"},
    {"finish": "bounce", "enter_on": [1, 6], "chain_jumps": True},
    {"finish": "exact", "die": snl.Die.sum_of(snl.Die.fair(3), snl.Die.fair(3))},  # It can trap.
    {"die": snl.Die({0: 1, 2: 3, 5: 4}), "start": 1, "again_on": [5], "third_in_a_row": "restart"},
]


def random_game(seed):
    """A game for people on a random board, with special squares and house rules."""
    squares = random.Random(seed).sample(range(2, 29), 14)
    board = snl.Board(dict(zip(squares[:5], squares[5:10], strict=True)), size=30)
    board = replace(board, miss_turn=squares[10:13], roll_again=squares[13:])
    rules, players = snl.Rules(**RULES[seed % len(RULES)]), ["person"] * (1 + seed % 4)
    return snl.play(board, rules, players=players)


def luck_for(die, face):
    """The middle of the stretch of [0, 1) that a face owns."""
    below = sum(weight for other, weight in die.weights.items() if other < face)
    return (below + die.weights[face] / 2) / sum(die.weights.values())


def check_a_whole_game(widget, seed, evaluate):
    """`evaluate` runs a script in the widget's saved page."""
    faces, expected, die = [], [], widget.game.rules.die
    widget._answer("switch", name="chances", on=True)
    chooser = random.Random(seed)
    while widget._state["roller"] and len(faces) < 150:
        faces.append(chooser.choice(die.faces))
        widget._answer("enter", face=faces[-1], step=widget._state["step"])
        state = widget._state
        places = [n for x, y, scale in state["places"] for n in (x - 50, y - 50, scale, 0)]
        expected.append(
            {
                "status": f"{state['told'][0]} {state['next']}",
                "where": [player["where"] for player in state["players"]],
                "chances": [f"{chance['words']} to win" for chance in state["chances"]],
                "card": [state["news"], state["luck"]["words"]] if state["luck"] else [],
                "places": pytest.approx(places, abs=0.2),
            }
        )
    shown = json.loads(evaluate(f"({PLAY})({[luck_for(die, face) for face in faces]})"))
    for roll, (ours, pythons) in enumerate(zip(shown, expected, strict=True)):
        assert ours == pythons, (roll, ours, pythons)
