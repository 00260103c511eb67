"""From a data set's page, through the wizard, to a run of every advised method."""

from playwright.sync_api import expect

from tests.browser.steps import follow, press


def try_every_advised_method(page, goal, ruled_out):
    """`ruled_out` holds drawbacks by their tab. Returns the methods' titles."""
    follow(page, "Build a model")
    press(page, "Continue")
    page.get_by_role("checkbox", name=goal).click()
    press(page, "Continue")
    for tab, drawbacks in ruled_out.items():
        page.get_by_role("tab", name=tab).click()
        for drawback in drawbacks:
            page.get_by_role("checkbox", name=drawback).click()
    press(page, "Continue")
    follow(page, "Set up training")
    press(page, "Train the baseline")
    follow(page, "Choose a mitigation")
    advised = page.get_by_role("region", name="Recommended methods").get_by_role("article")
    expect(advised.first).to_be_visible()
    titles = advised.get_by_role("heading").all_inner_texts()
    press(page, "Apply all recommended")
    expect(page.get_by_role("table", name="Runs").get_by_role("radio")).to_have_count(len(titles))
    return titles
