"""Film a real game in JupyterLab, as docs/images/game.gif.

The browser's animation clock is stopped and then moved on frame by frame, so a slow machine
makes the same film as a fast one.

    python tools/record_game.py
"""

import sys
import tempfile
from collections.abc import Iterator
from io import BytesIO
from itertools import count
from pathlib import Path

from PIL import Image
from playwright.sync_api import Page, sync_playwright

import snl

ROOT = Path(__file__).parents[1]
sys.path.insert(0, str(ROOT / "tests" / "support"))

from driving import PATIENCE, Lab, expect, find_chromium, lab_running  # noqa: E402
from table import Table  # noqa: E402

FILM = ROOT / "docs" / "images" / "game.gif"
FRAME_MS = 70
SPEED = 2
ADVANCE = """async ms => {
    for (const animation of document.getAnimations()) animation.currentTime += ms;
    await new Promise(requestAnimationFrame);
}"""


def good_seed() -> int:
    """The first seed for a short game that the person wins, with an early ladder and snake."""
    for seed in count():
        game = snl.Game(rng=seed)
        while game.winner is None and len(game.history) < 15:
            game.roll()
        early = {end > start for move in game.history[:7] for start, end in move.jumps}
        if game.winner == 0 and early == {True, False}:
            break
    return seed


def frames(page: Page, table: Table) -> Iterator[Image.Image]:
    """Play the game to its end, and let the confetti fall."""
    stage, panel = (table.root.locator(f".snl-{p}").bounding_box() for p in ("stage", "panel"))
    width, height = panel["x"] + panel["width"] - stage["x"], max(stage["height"], panel["height"])
    clip = {"x": stage["x"] - 12, "y": stage["y"] - 12, "width": width + 24, "height": height + 24}

    def shoot(milliseconds: float) -> Iterator[Image.Image]:
        for _ in range(round(milliseconds / FRAME_MS)):
            page.evaluate(ADVANCE, FRAME_MS * SPEED)
            yield Image.open(BytesIO(page.screenshot(clip=clip))).convert("RGB")

    table.hurry(0)
    while not table.card.is_visible():
        if table.roll_button.get_attribute("aria-disabled") == "false":
            yield from shoot(300)
            table.roll_button.dispatch_event("click")
            expect(table.roll_button).to_have_attribute("aria-disabled", "true")
        yield from shoot(FRAME_MS)
    expect(table.card).to_contain_text("Of all")
    yield from shoot(1900)


def save(film: list[Image.Image]) -> None:
    """One palette for every frame, so that only what moves is stored."""
    width, height = film[0].size
    sample = Image.new("RGB", (width, 3 * height))
    for row, frame in enumerate((film[0], film[len(film) // 2], film[-20])):
        sample.paste(frame, (0, row * height))
    palette = sample.quantize(255, Image.Quantize.MAXCOVERAGE, kmeans=5)
    first, *rest = (frame.quantize(palette=palette, dither=Image.Dither.NONE) for frame in film)
    durations = [FRAME_MS] * len(rest) + [3000]
    first.save(FILM, save_all=True, append_images=rest, duration=durations, loop=0, optimize=True)


def main() -> None:
    with (
        tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder,
        lab_running(Path(folder)) as server,
        sync_playwright() as playwright,
    ):
        browser = playwright.chromium.launch(executable_path=find_chromium())
        page = browser.new_page(viewport={"width": 1200, "height": 790})
        page.set_default_timeout(PATIENCE)
        lab = Lab(page, server)
        lab.open(f"import snl; snl.play(rng={good_seed()})")
        lab.run_all()
        page.wait_for_selector(".snl-play")
        table = Table(page)
        table.control("Show the chances of winning").dispatch_event("click")
        page.wait_for_selector(".snl-chance")
        save([*frames(page, table)])
    print(f"Wrote {FILM}: {FILM.stat().st_size / 1000:,.0f} kB.")


if __name__ == "__main__":
    main()
