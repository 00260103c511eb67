"""One real server and one Chromium tab for all browser tests."""

import os
from pathlib import Path

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.browser import inspection
from tests.browser.analyses import Analyses
from tests.browser.chromium import find_chromium, launch
from tests.servers import PATIENCE_SECONDS, connected, serving

DASHBOARD = Path(__file__).parents[2] / "backend/forsetiml/api/dashboard/index.html"
WIDE = {"width": 1440, "height": 900}


@pytest.fixture(scope="session")
def chromium():
    if not find_chromium():
        pytest.skip("Chromium is not on the PATH")
    if not DASHBOARD.exists():
        pytest.skip("the dashboard is not built")


@pytest.fixture(scope="session")
def server(chromium, tmp_path_factory):
    """The shared server's address. Other tests' data is in it too."""
    with serving(tmp_path_factory.mktemp("home"), FORSETIML_WORKERS="1") as url:
        yield url


@pytest.fixture
def own_server(chromium, tmp_path):
    """`with own_server(FORSETIML_TOKEN=...) as url`, on a home that lasts for the test."""
    return lambda **settings: serving(tmp_path / "home", **settings)


@pytest.fixture(scope="session")
def api(server):
    with connected(server) as api:
        yield api


@pytest.fixture(scope="session")
def analyses(api):
    """Shared by many tests, which may add to them but not change them."""
    return Analyses(api)


@pytest.fixture(scope="package")
def tab(chromium, server):
    """Not for the session: while Playwright runs, no other test could start an event loop."""
    expect.set_options(timeout=PATIENCE_SECONDS * 1000)
    with sync_playwright() as playwright:
        tab = launch(playwright).new_page(base_url=server, viewport=WIDE, reduced_motion="reduce")
        tab.set_default_timeout(PATIENCE_SECONDS * 1000)
        tab.add_init_script(path=inspection.SCRIPT)
        yield tab


@pytest.fixture
def refusals():
    """Statuses, or network errors, that a test provokes; Chromium logs each as a console error."""
    return set()


@pytest.fixture
def watched_tab(tab, refusals):
    """The tab as the last test left it. Any console error fails the test."""
    errors = []
    listeners = {
        "console": lambda message: message.type == "error" and errors.append(message.text),
        "pageerror": lambda error: errors.append(str(error)),
        "dialog": lambda dialog: errors.append("A name ran as a script.") or dialog.dismiss(),
    }
    for event, listener in listeners.items():
        tab.on(event, listener)
    yield tab
    for event, listener in listeners.items():
        tab.remove_listener(event, listener)
    expected = [each if isinstance(each, str) else f"status of {each}" for each in refusals]
    assert not [error for error in errors if not any(text in error for text in expected)]


@pytest.fixture
def page(watched_tab):
    """The tab as if it were new, which costs far less than a new one."""
    if not watched_tab.url.endswith("/api/health"):
        watched_tab.goto("/api/health")
    watched_tab.evaluate("sessionStorage.clear(), localStorage.clear()")
    watched_tab.context.clear_cookies()
    watched_tab.set_viewport_size(WIDE)
    watched_tab.emulate_media(color_scheme="light")
    yield watched_tab
    watched_tab.unroute_all()
    watched_tab.goto("/api/health")


@pytest.fixture
def screenshot(tab):
    """Saves the whole page into the folder FORSETIML_TEST_SCREENSHOTS, if that is set."""

    def save(name):
        if folder := os.environ.get("FORSETIML_TEST_SCREENSHOTS"):
            tab.evaluate("scrollTo(0, 0)")
            inspection.settle(tab)
            tab.screenshot(path=Path(folder) / f"{name}.png", full_page=True)

    return save


@pytest.fixture
def check_page(tab):
    """For a state that test_screens.py does not see, such as a refusal or a dialog."""

    def check():
        inspection.settle(tab)
        assert not inspection.layout_faults(tab) + inspection.axe_faults(tab)

    return check
