"""One real server and one Chromium for all browser tests."""

import os
import shutil
from pathlib import Path

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.servers import PATIENCE_SECONDS, connected, serving

ROOT = Path(__file__).parents[2]
DASHBOARD = ROOT / "backend" / "forsetiml" / "api" / "dashboard" / "index.html"
AXE = ROOT / "frontend" / "node_modules" / "axe-core" / "axe.min.js"


@pytest.fixture(scope="package")
def browser():
    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    if not chromium:
        pytest.skip("Chromium is not on the PATH")
    if not DASHBOARD.exists():
        pytest.skip("the dashboard is not built")
    expect.set_options(timeout=PATIENCE_SECONDS * 1000)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=["--disable-gpu"])


@pytest.fixture(scope="package")
def server(browser, tmp_path_factory):
    """The shared server's address. Other tests' data is in it too."""
    with serving(tmp_path_factory.mktemp("home")) as url:
        yield url


@pytest.fixture
def own_server(browser, tmp_path):
    """`with own_server(FORSETIML_TOKEN=...) as url`, on a home that lasts for the test."""
    return lambda **settings: serving(tmp_path / "home", **settings)


@pytest.fixture
def api(server):
    with connected(server) as api:
        yield api


@pytest.fixture
def refusals():
    """Statuses that a test provokes on purpose; Chromium logs each as a console error."""
    return set()


@pytest.fixture
def page(browser, server, refusals):
    context = browser.new_context(
        base_url=server, viewport={"width": 1440, "height": 900}, reduced_motion="reduce"
    )
    context.set_default_timeout(PATIENCE_SECONDS * 1000)
    page = context.new_page()
    errors = []
    page.on("console", lambda message: message.type == "error" and errors.append(message.text))
    page.on("pageerror", lambda error: errors.append(str(error)))
    yield page
    context.close()
    expected = [f"responded with a status of {status}" for status in refusals]
    assert not [error for error in errors if not any(text in error for text in expected)]


def settle(page):
    expect(page.locator("[data-loading-state]")).to_have_count(0)
    page.evaluate("new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)))")


@pytest.fixture
def screenshot(page):
    """Saves the whole page into the folder FORSETIML_TEST_SCREENSHOTS, if that is set."""

    def save(name):
        if folder := os.environ.get("FORSETIML_TEST_SCREENSHOTS"):
            page.evaluate("scrollTo(0, 0)")
            settle(page)
            page.screenshot(path=Path(folder) / f"{name}.png", full_page=True)

    return save


@pytest.fixture
def check_page(page):
    """Fails on a serious axe-core finding, or on a page that scrolls sideways."""

    def check():
        settle(page)
        if not page.evaluate("'axe' in window"):
            page.evaluate(AXE.read_text(encoding="utf-8"))
        violations = page.evaluate("axe.run({resultTypes: ['violations']}).then(r => r.violations)")
        assert not [
            (violation["id"], node["html"], node["failureSummary"])
            for violation in violations
            if violation["impact"] in ("serious", "critical")
            for node in violation["nodes"]
        ]
        assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")

    return check
