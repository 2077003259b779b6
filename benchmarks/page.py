"""How long the game's page takes to offer a usable button, beside release 1.0.0's.

python -m benchmarks.page
"""

import os
import sys
from collections.abc import Iterator
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest.mock import patch

from benchmarks.measuring import ROOT, Row, agree, in_turn, ms, released

sys.path.insert(0, str(ROOT / "tests" / "support"))

from driving import find_chromium, new_tab, page_running

TARGET = 2


def page(rounds: int = 5) -> Iterator[Row]:
    """Each server is already running, and each visit is from a browser with nothing cached."""
    from playwright.sync_api import sync_playwright

    with ExitStack() as stack:
        browser = stack.enter_context(sync_playwright()).chromium.launch(
            executable_path=find_chromium()
        )

        def serve(source: Path) -> str:
            folder = stack.enter_context(TemporaryDirectory(ignore_cleanup_errors=True))
            # 1.0.0 asks for its version under the name that its distribution had then.
            record = Path(folder, "snl-1.0.0.dist-info")
            record.mkdir()
            (record / "METADATA").write_text("Name: snl\nVersion: 1.0.0\n", encoding="ascii")
            with patch.dict(os.environ, PYTHONPATH=f"{source}{os.pathsep}{folder}"):
                return stack.enter_context(page_running(Path(folder))).url

        def visit(address: str) -> str:
            with new_tab(browser) as tab:
                tab.goto(address, wait_until="commit")
                # On a busy machine 1.0.0 sometimes gives up. Its time then counts only that far.
                gave_up = tab.get_by_text("model not found")
                tab.locator(".snl-roll[aria-disabled=false]").or_(gave_up).wait_for()
                return tab.inner_text("body")

        old, new = in_turn(rounds, *(partial(visit, serve(s)) for s in (released(), ROOT)))
    agree("the page offers a new game", "Player 1 rolls first." in new.answer)
    yield Row(
        "The game's page, to a usable button, beside 1.0.0",
        f"at least {TARGET}×",
        f"{old.seconds / new.seconds:.1f}× ({ms(new.seconds)} against {ms(old.seconds)})",
        old.seconds >= TARGET * new.seconds,
    )


if __name__ == "__main__":
    print(*page())
