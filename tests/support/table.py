"""One view of a game, seen and worked as a player would: by names, words and where things are."""

import re
from itertools import combinations

from driving import axe_violations, expect

# The square whose tile lies under a token's centre on screen, or 0.
SQUARE_UNDER = """piece => {
    const box = piece.getBoundingClientRect();
    const [x, y] = [box.x + box.width / 2, box.y + box.height / 2];
    const tile = [...piece.closest(".snl-play").querySelectorAll("[data-square]")].find(tile => {
        const { left, right, top, bottom } = tile.getBoundingClientRect();
        return left <= x && x < right && top <= y && y < bottom;
    });
    return Number(tile?.dataset.square ?? 0);
}"""


class Table:
    def __init__(self, page, nth=0):
        self.page = page
        self.root = page.locator(".snl-play").nth(nth)
        self.roll_button = self.button("Roll the die")
        self.undo_button = self.button("Undo")
        self.status = self.root.get_by_role("status")
        self.players = self.root.get_by_role("listitem")
        self.alerts = self.root.locator("[role=alert]:not(:empty)")
        self.record = self.root.locator(".snl-record")
        self.card = self.root.locator(".snl-card")
        expect(self.roll_button).to_be_visible()

    def button(self, name):
        return self.root.get_by_role("button", name=name, exact=True)

    def control(self, label):
        return self.root.get_by_label(label, exact=True)

    def expect_alert(self, words):
        expect(self.alerts.filter(has_text=words)).to_be_visible()

    @property
    def step(self):
        """How many changes of position have come to rest."""
        return int(self.root.get_attribute("data-step"))

    def wait_for_step(self, step):
        """Wait until that step, or a later one, has come to rest."""
        reached = "([root, step]) => root.dataset.step >= step"
        self.page.wait_for_function(reached, arg=[self.root.element_handle(), step])

    def act(self, action):
        """Do something that rolls or starts a game, and wait for it to come to rest."""
        step = self.step
        action()
        self.wait_for_step(step + 1)

    def roll(self):
        self.act(self.roll_button.click)

    def enter(self, *faces):
        """Enter the faces of a real die."""
        for face in faces:
            self.act(self.button(f"I rolled {face}").click)

    def squares(self):
        """Where the tokens are drawn."""
        return self.root.locator(".snl-piece").evaluate_all(
            f"""async pieces => {{
                const moving = pieces.flatMap(piece => piece.getAnimations());
                await Promise.allSettled(moving.map(animation => animation.finished));
                return pieces.map({SQUARE_UNDER});
            }}"""
        )

    def squares_in_words(self):
        words = self.root.locator(".snl-where").all_inner_texts()
        return [0 if w == "Off the board" else int(w.removeprefix("On square ")) for w in words]

    def watch(self):
        """From now on, note each square that token 1 sets off from or rests on."""
        self.root.locator(".snl-piece").first.evaluate(
            f"""piece => {{
                window.trail = [];
                const note = () => trail.push(({SQUARE_UNDER})(piece));
                new MutationObserver(note).observe(piece, {{ attributeFilter: ["style"] }});
            }}"""
        )

    def trail(self):
        seen = [*self.page.evaluate("trail.splice(0)"), self.squares()[0]]
        return [square for i, square in enumerate(seen) if not i or square != seen[i - 1]]

    def check_it_is_readable(self):
        """axe-core finds nothing, nothing sticks out, and no token's number lies over another."""
        assert axe_violations(self.page, ".snl-play") == []
        assert self.root.evaluate("root => root.scrollWidth <= root.clientWidth")
        self.squares()
        numbers = [text.bounding_box() for text in self.root.locator(".snl-piece text").all()]
        for one, other in combinations(numbers, 2):
            apart = abs(one["x"] - other["x"]), abs(one["y"] - other["y"])
            assert apart[0] >= one["width"] or apart[1] >= one["height"]

    def is_dark(self):
        layout = self.root.locator(".snl-layout")
        paper = layout.evaluate("layout => getComputedStyle(layout).backgroundColor")
        return int(re.findall(r"\d+", paper)[0]) < 128

    def controls(self):
        """The box on screen of every control in sight."""
        return self.root.locator(":is(button, select, label, summary):visible").evaluate_all(
            "all => all.map(control => control.getBoundingClientRect().toJSON())"
        )

    def hurry(self, times=50):
        """Make every animation and pause in the tab that many times quicker."""
        session = self.page.context.new_cdp_session(self.page)
        session.send("Animation.setPlaybackRate", {"playbackRate": times})

    def idle(self):
        """Let pass, on the clock of the animations, the time that many turns would take."""
        self.page.evaluate("async () => { await document.body.animate(null, 15000).finished; }")
