"""Follows docs/tutorial.md in Chromium and retakes its pictures: `python -m tools.screenshots`."""

import io
import tempfile
from pathlib import Path

from PIL import Image
from playwright.sync_api import Locator, Page, ViewportSize, expect, sync_playwright

from tests.browser.chromium import launch
from tests.browser.steps import choose, follow, press, switch_to
from tests.browser.wizard import try_every_advised_method
from tests.servers import PATIENCE_SECONDS, serving

IMAGES = Path(__file__).parents[1] / "docs" / "images"
WINDOW: ViewportSize = {"width": 1280, "height": 860}


def save(name: str, page: Page, part: Locator | None = None) -> None:
    """The window or a part of the page, in 256 colors to keep the file small."""
    page.mouse.move(0, 0)
    expect(page.locator("[data-loading-state]")).to_have_count(0)
    page.evaluate("document.activeElement.blur(); scrollTo(0, 0)")
    page.wait_for_timeout(1000)  # charts give no sign that they are drawn
    # Cut from the whole page, since scrolling to a part would put the header over it.
    shot = page.screenshot(clip=part.bounding_box(), full_page=True) if part else page.screenshot()
    image = Image.open(io.BytesIO(shot)).convert("RGB")
    image.quantize(method=Image.Quantize.FASTOCTREE).save(IMAGES / f"{name}.png", optimize=True)


def audit(page: Page) -> None:
    page.goto("/")
    press(page, "Load the lending sample")
    page.get_by_role("tab", name="Audit").click()
    expect(page.get_by_role("region", name="Findings")).to_be_visible()
    save("audit", page)


def find_the_paths(page: Page) -> None:
    page.get_by_role("tab", name="Causal paths").click()
    press(page, "Learn the graph")
    expect(page.get_by_role("figure", name="What makes up the gap")).to_be_visible()
    page.set_viewport_size({**WINDOW, "height": 1335})
    save("causal", page)
    page.set_viewport_size(WINDOW)


def mitigate(page: Page) -> None:
    ruled_out = {"Deployment": ["Needs retraining", "Randomized decisions"]}
    try_every_advised_method(page, "Independence", ruled_out)
    runs = page.get_by_role("table", name="Runs")
    runs.get_by_role("radio", name="Group thresholds").click()
    save("runs", page, page.get_by_role("region", name="Runs", exact=True))


def help_one_person(page: Page) -> None:
    follow(page, "Open this run")
    page.get_by_role("tab", name="Individuals").click()
    switch_to(page, "Filter")
    choose(page, "Decision", "denied")
    matching = page.get_by_role("table", name="Matching rows")
    expect(matching.get_by_role("img", name="Favorable", exact=True)).to_have_count(0)
    matching.get_by_role("link").first.click()
    choose(page, "Columns that may change", "income", "credit_score", "loan_amount")
    press(page, "Find recourse")
    expect(page.get_by_role("article", name="Option 1")).to_be_visible()
    save("recourse", page, page.get_by_role("region", name="Recourse", exact=True))


def main() -> None:
    expect.set_options(timeout=PATIENCE_SECONDS * 1000)
    with tempfile.TemporaryDirectory() as home, serving(home) as url, sync_playwright() as driver:
        page = launch(driver).new_page(base_url=url, viewport=WINDOW, reduced_motion="reduce")
        page.set_default_timeout(PATIENCE_SECONDS * 1000)
        for step in (audit, find_the_paths, mitigate, help_one_person):
            step(page)


if __name__ == "__main__":
    main()
