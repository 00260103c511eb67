"""What a user does on any page."""

import re

from playwright.sync_api import TimeoutError as Waited

_MOMENT_MS = 10_000


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def follow(page, name):
    page.get_by_role("main").get_by_role("link", name=name, exact=True).click()


def field(page, label):
    return page.get_by_role("combobox", name=label, exact=True)


def choose(page, label, *options):
    """An option is named by its first words."""
    field(page, label).click()
    for option in options:
        start = re.compile(rf"^{re.escape(option)}(?!\w)")
        listed = page.get_by_role("listbox").get_by_role("option", name=start).first
        try:
            listed.wait_for(timeout=_MOMENT_MS)
        except Waited:
            # A list hides when what loads above it pushes its field out of the window.
            if not page.get_by_role("listbox").count():
                field(page, label).click()
        listed.click()
    page.keyboard.press("Escape")


def cut_at(page, column, points):
    """In place of the suggested cut points, of which there are at most three."""
    entry = field(page, f"Cut points for {column}")
    entry.clear()
    for _ in range(3):
        entry.press("Backspace")
    entry.fill(points)
    entry.press("Enter")


def switch_to(page, label):
    """One part of a segmented control, whose radio button is hidden."""
    page.locator("label", has_text=label).click()


def drop(page, name, text, encoding="utf-8"):
    file = {"name": name, "mimeType": "text/csv", "buffer": text.encode(encoding)}
    # Setting files waits for nothing, and a zone that is not shown or is busy ignores them.
    ready = page.locator(".mantine-Dropzone-root:not([data-disabled])").filter(visible=True)
    ready.locator("input[type=file]").set_input_files(file)


def upload(page, path):
    """A new data set, up to its roles."""
    page.goto("/data")
    page.locator("input[type=file]").set_input_files(path)
    page.get_by_role("tab", name="Roles").click()


def downloaded(page, control):
    """The path of the file that a click on the control gives."""
    with page.expect_download() as download:
        control.click()
    return download.value.path()
