"""Settings for Hypothesis, and a real browser with JupyterLab in it.

page        a fresh tab; the test fails if the tab asks any other machine for anything
lab         JupyterLab in that tab: `lab.open("import snl", "snl.play()")`, then `lab.run_all()`
shared_lab  the same in a tab, its `.page`, that a whole module shares: seconds quicker a test
lab_server  the one server behind them all, with its `.url`, `.root` and `.data` folder
"""

import os
import shutil
from contextlib import closing

import pytest
from driving import PATIENCE, Lab, find_chromium, lab_running, new_tab
from hypothesis import settings

settings.register_profile("snl", derandomize=True, deadline=None, database=None, max_examples=60)
settings.load_profile("snl")


def unavailable(why):
    if os.environ.get("SNL_REQUIRE_BROWSER") == "1":
        pytest.fail(f"{why} SNL_REQUIRE_BROWSER=1 forbids skipping.", pytrace=False)
    pytest.skip(why)


@pytest.fixture(scope="module")  # No longer: Playwright's event loop would hinder other tests.
def browser():
    try:
        from playwright.sync_api import expect, sync_playwright
    except ImportError:
        unavailable("The browser tests need Playwright: pip install playwright.")
    if not (chromium := find_chromium()):
        unavailable("No browser: put chromium on PATH, or its path in SNL_CHROMIUM.")
    expect.set_options(timeout=PATIENCE)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium)
        yield browser
        browser.close()


@pytest.fixture
def page(browser):
    with new_tab(browser) as page:
        yield page


@pytest.fixture(scope="session")
def lab_server(tmp_path_factory):
    with lab_running(tmp_path_factory.mktemp("lab")) as server:
        yield server


@pytest.fixture
def lab(page, lab_server):
    shutil.rmtree(lab_server.data, ignore_errors=True)
    with closing(Lab(page, lab_server)) as lab:
        yield lab


@pytest.fixture(scope="module")
def shared_lab(browser, lab_server):
    shutil.rmtree(lab_server.data, ignore_errors=True)
    with new_tab(browser) as page, closing(Lab(page, lab_server)) as lab:
        yield lab
