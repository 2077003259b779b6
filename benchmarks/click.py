"""How long a click on "Roll the die" takes to show, in JupyterLab in headless Chromium.

Two clocks start at the click, and each stops once the browser has drawn a frame. The first change
is the button sinking and the die starting to rattle, for which the browser does not wait for
Python. The answer is the die with Python's roll on it, after the trip to the kernel and back.
"""

import statistics
import sys
import tempfile
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1] / "tests" / "support"))

from driving import PATIENCE, Lab, find_chromium, lab_running
from table import Table

STOPWATCH = """root => {
    window.waits = { first: [], answer: [] };
    const button = root.querySelector(".snl-roll");
    for (const [name, element] of [["first", button], ["answer", root.querySelector(".snl-die")]]) {
        let clicked = null;
        root.addEventListener("click", event => {
            if (event.target === button) clicked = event.timeStamp;
        }, { capture: true });
        new MutationObserver(() => {
            const since = clicked;
            clicked = null;
            // A task that is queued in a frame's callback runs once that frame has been drawn.
            const stop = () => waits[name].push(performance.now() - since);
            if (since !== null) requestAnimationFrame(() => setTimeout(stop));
        }).observe(element, { attributeFilter: ["class", "data-face"] });
    }
}"""


def medians(clicks: int = 31) -> dict[str, float]:
    """The median milliseconds to the "first" change, and to Python's "answer"."""
    from playwright.sync_api import sync_playwright

    if not (chromium := find_chromium()):
        raise RuntimeError("No browser: put chromium on PATH, or its path in SNL_CHROMIUM.")
    with (
        tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder,
        lab_running(Path(folder)) as server,
        sync_playwright() as playwright,
    ):
        browser = playwright.chromium.launch(executable_path=chromium)
        page = browser.new_page(viewport={"width": 1280, "height": 900})
        page.set_default_timeout(PATIENCE)
        lab = Lab(page, server)
        lab.open('import snl\nsnl.play(players=["person", "person"], rng=0)')
        lab.run_all()
        page.wait_for_selector(".snl-play")
        table = Table(page)
        table.hurry(4)  # This shortens the time between clicks, and not the time measured.
        table.root.evaluate(STOPWATCH)
        for _ in range(clicks):
            if table.card.is_visible():
                table.act(table.button("Play again").click)
            table.roll()
            page.wait_for_timeout(500)  # A person would not click before the board is still.
        return {name: statistics.median(ms) for name, ms in page.evaluate("waits").items()}
