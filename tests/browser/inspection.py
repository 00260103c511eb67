"""Checks of a page as it stands. Those that run inside it are in inspection.js."""

from pathlib import Path

from playwright.sync_api import expect

SCRIPT = Path(__file__).with_suffix(".js")
_AXE = Path(__file__).parents[2] / "frontend" / "node_modules" / "axe-core" / "axe.min.js"
_SPARE_TABS = 6
_WAITING = "[data-loading-state], [data-loading], main [role=progressbar][aria-label^=Progress]"


def settle(page):
    """Waits for the data, and then until nothing moves."""
    expect(page.locator(_WAITING)).to_have_count(0)
    page.evaluate("inspection.still()")


def is_dark(page):
    return page.evaluate("matchMedia('(prefers-color-scheme: dark)').matches")


def layout_faults(page):
    """Text that is cut off or overlaps, in charts too, and sideways scrolling."""
    return page.evaluate("inspection.layout()")


def content_faults(page, names):
    """Raw ids and floats, charts without a table or saving, and controls for the mouse alone."""
    return page.evaluate("names => inspection.content(names)", names)


def axe_faults(page, colors_only=False):
    """The serious findings of axe-core."""
    if not page.evaluate("'axe' in window"):
        page.evaluate(_AXE.read_text(encoding="utf-8"))
    violations = page.evaluate("colorsOnly => inspection.axe(colorsOnly)", colors_only)
    return [
        f"{violation['id']}: {node['html']} {node['failureSummary']}"
        for violation in violations
        if violation["impact"] in ("serious", "critical")
        for node in violation["nodes"]
    ]


def keyboard_faults(page):
    """Presses Tab once for each control, and names those that never had the focus."""
    for _ in range(page.evaluate("inspection.startTabbing()") + _SPARE_TABS):
        page.keyboard.down("Tab")
    page.keyboard.up("Tab")
    return page.evaluate("inspection.endTabbing()")
