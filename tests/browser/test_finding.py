"""Searching, paging, and what must be in view on a small screen."""

import pytest
from playwright.sync_api import expect

from tests.browser import awkward, inspection
from tests.browser.steps import press
from tests.browser.test_screens import SCREENS, show

LAPTOP, PHONE = {"width": 1280, "height": 800}, {"width": 390, "height": 800}
SCORES = "sex,score\n" + "".join(f"{'FM'[n % 2]},{n % 30}\n" for n in range(90))


def test_history_finds_any_spelling_and_leaves_an_emptied_page(page, api):
    roles = {"score": "score", "favorable_score": "high", "sensitive": ["sex"]}
    dataset = api.upload("École Normale.csv", SCORES, roles)
    for cutoff in range(1, 22):
        spec = {"roles": roles, "cutoff": cutoff, "scan": False, "proxies": False}
        job = api.post("/audits", {"dataset_id": dataset["id"], "spec": spec})
        api.post(f"/jobs/{job['id']}/cancel")
    for words in ("école", " normale", "NORMALE ecole"):
        assert api.get("/history", search=words)["total"] == 21
    page.goto("/history?search=école&page=2")
    press(page, "Actions for Audit of score by sex at cutoff 1")
    page.get_by_role("menuitem", name="Delete").click()
    press(page, "Delete")
    expect(page.get_by_role("link", name="Audit of score by sex at cutoff 21")).to_be_visible()
    api.request("DELETE", f"/datasets/{dataset['id']}")


def test_the_fields_own_words_lead_to_their_terms(page):
    found = {
        "four-fifths": "Disparate impact",
        "adverse impact": "Disparate impact",
        "demographic parity": "Statistical parity",
        "confounder": "Total effect",
        "mean difference": "Statistical parity difference",
    }
    for address, role in [("/glossary", "article"), ("/knowledge", "button")]:
        page.goto(address)
        results = page.get_by_label("Details") if role == "button" else page
        for words, title in found.items():
            page.get_by_role("searchbox").fill(words)
            expect(results.get_by_role(role, name=title, exact=True)).to_be_visible()


@pytest.mark.parametrize("size", [LAPTOP, PHONE], ids=["laptop", "phone"])
def test_what_answers_an_action_is_in_view(page, api, analyses, screenshot, size):
    page.set_viewport_size(size)
    page.goto(f"/runs/{analyses.run}/individuals?view=person&row={analyses.rejected_row}")
    page.get_by_label(awkward.INCOME).fill("95000")
    expect(page.get_by_label("With your edits").get_by_text("Score")).to_be_in_viewport()

    page.goto("/knowledge")
    lowest = page.get_by_role("figure").get_by_role("button", name="Quantile matching")
    lowest.click()
    expect(page.get_by_role("heading", name="Quantile matching")).to_be_in_viewport()

    spec = {"roles": api.sample()["roles"], "models": ["decision_tree"], "folds": 2}
    body = {"dataset_id": api.sample()["id"], "spec": spec | {"baseline": "ask"}}
    page.goto(f"/studies/{api.post('/studies', body)['id']}")
    expect(page.get_by_role("button", name="Use Decision tree")).to_be_in_viewport(ratio=1)
    screenshot(f"study-choice-{size['width']}")


@pytest.mark.parametrize(
    "name",
    [
        "data",
        "roles",
        "audit-measures",
        "causal",
        "mitigate",
        "results",
        "person",
        "history",
        "compare",
        "knowledge",
        "search",
        "study",
    ],
)
def test_a_phone_shows_every_tab_and_whole_names(watched_tab, analyses, screenshot, name):
    tab, (address, next_step) = watched_tab, SCREENS[name]
    wide = tab.viewport_size
    tab.set_viewport_size(PHONE)
    try:
        show(tab, address.format_map(analyses))
        expect(tab.locator("main").get_by_text(next_step).first).to_be_visible()
        inspection.settle(tab)
        tab.evaluate("scrollTo(0, 0)")
        for link in tab.get_by_role("navigation", name="Main").get_by_role("link").all():
            expect(link).to_be_in_viewport(ratio=1)
        screenshot(f"{name}-phone")
        assert not inspection.layout_faults(tab)
    finally:
        tab.set_viewport_size(wide)


def test_a_download_shows_its_progress(page, api):
    under_way = {"adult": {"share": 0.4, "step": "Downloading Adult: 2.4 MB"}}
    listed = api.get("/public-data") | {"downloads": under_way}
    page.route("**/api/public-data", lambda route: route.fulfill(json=listed))
    page.goto("/data")
    bar = page.get_by_role("progressbar", name="Download of Adult")
    expect(bar).to_have_attribute("aria-valuenow", "40")
    listed["downloads"] = {}
    expect(bar).to_be_hidden()
