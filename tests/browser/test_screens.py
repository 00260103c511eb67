"""Every screen and report on the awkward data, wide and narrow, light and dark."""

import json
from urllib.parse import quote

import pytest
from playwright.sync_api import expect

from tests.browser import awkward, inspection
from tests.browser.steps import press

GOALS = "goal=independence&goal=separation"
LIMITS = quote(json.dumps({"mutable": [{"column": awkward.INCOME}, {"column": awkward.PURPOSE}]}))
NEXT = "Next step"
WIDTHS = (1440, 900)

# A screen's address, and the words that tell its user what to do next.
SCREENS = {
    "data": ("/data", "Drop a file here"),
    "table": ("/data/{data}", NEXT),
    "questions": ("/data/{data}/review", "Review these decisions"),
    "review": ("/reviews/{review}", NEXT),
    "roles": ("/data/{data}/roles", "Save and audit"),
    "audit": ("/audits/{audit}", NEXT),
    "audit-breakdowns": ("/data/{data}/audit?audit={audit}&view=breakdowns", NEXT),
    "audit-measures": ("/data/{data}/audit?audit={audit}&view=measures", NEXT),
    "audit-scores": ("/data/{data}/audit?audit={audit}&view=scores", NEXT),
    "audit-subgroups": ("/data/{data}/audit?audit={audit}&view=subgroups", NEXT),
    "audit-impact": ("/data/{data}/audit?audit={audit}&view=impact", NEXT),
    "audit-why": ("/data/{data}/audit?audit={audit}&view=why", NEXT),
    "pay-form": ("/data/{data}/pay", "Measure the pay gaps"),
    "pay": ("/data/{amounts}/pay?pay={pay}", NEXT),
    "audit-regression": ("/data/{amounts}/audit", NEXT),
    "causal": ("/data/{causal}/causal", NEXT),
    "wizard-problem": ("/modelling?dataset={data}", "Continue"),
    "wizard-goals": (f"/modelling?dataset={{data}}&{GOALS}&step=goals", "Continue"),
    "wizard-questions": ("/modelling?step=goals&guided=1&answer=trust.facts", "Use the goals"),
    "wizard-limitations": (f"/modelling?{GOALS}&step=limitations", "Continue"),
    "wizard-review": (f"/modelling?dataset={{data}}&{GOALS}&step=review", "Set up training"),
    "train": ("/modelling/train?dataset={data}", "Train the baseline"),
    "baseline": ("/experiments/{experiment}", "Choose a mitigation"),
    "mitigate": ("/experiments/{experiment}/mitigate", "Apply all recommended"),
    "results": ("/experiments/{experiment}/results", NEXT),
    "run-regression": ("/runs/{regression}", NEXT),
    "run-metrics": ("/runs/{run}/fairness", NEXT),
    "run-features": ("/runs/{run}/features", NEXT),
    "run-use": ("/runs/{run}/use?file={prediction}", "Download the decisions"),
    "people-map": ("/runs/{run}/individuals?color=group", "Click a point to open it"),
    "people-filter": ("/runs/{run}/individuals?view=filter", "Open a row"),
    "person": (
        "/runs/{run}/individuals?view=person&row={rejected_row}&recourse=" + LIMITS,
        "Option 1",
    ),
    "people-groups": ("/runs/{run}/individuals?view=groups&compared=" + LIMITS, NEXT),
    "search-form": ("/modelling/search?dataset={data}", "Start the search"),
    "search": ("/searches/{search}", NEXT),
    "study-form": ("/modelling/study?dataset={data}", "Start the study"),
    "study": ("/studies/{study}", NEXT),
    "history": ("/history?open={experiment}&open={search}&run={run}", "Compare and rank"),
    "compare": ("/history/compare?{runs}", NEXT),
    "knowledge": ("/knowledge?node=Method:reweighing", NEXT),
    "glossary": ("/glossary", NEXT),
    "nowhere": ("/nowhere", "Go to Data Analysis"),
}

# Real key presses are slow, so they go through screens that between them have every kind of
# control. On the others, each control only has to be in the browser's tab order.
TABBED = ("roles", "causal", "wizard-goals", "person", "compare")


def own_names(api):
    """Other tests' data sets are listed too."""
    datasets = [api.get(f"/datasets/{each['id']}") for each in api.get("/datasets")["datasets"]]
    return [named["name"] for dataset in datasets for named in (dataset, *dataset["columns"])]


def show(tab, address):
    """Within the running dashboard if it is there, which saves starting it again."""
    if not tab.evaluate("Boolean(document.querySelector('#root main'))"):
        tab.goto(address)
        return
    # By way of an empty page, so that nothing of the last screen is mistaken for this one.
    move = "to => { history.pushState({}, '', to); dispatchEvent(new PopStateEvent('popstate')) }"
    tab.evaluate(move, "/nowhere")
    expect(tab.get_by_text("There is no page here")).to_be_visible()
    tab.evaluate(move, address)


def layout_at_both_widths(tab, screenshot, name):
    """Starts at the present width, since every change costs a redraw."""
    faults = []
    for width in sorted(WIDTHS, key=lambda width: width != tab.viewport_size["width"]):
        tab.set_viewport_size({"width": width, "height": 900})
        inspection.settle(tab)
        faults += [f"At {width}: {fault}" for fault in inspection.layout_faults(tab)]
        screenshot(f"{name}-{width}")
    return faults


@pytest.mark.parametrize("name", SCREENS)
def test_a_screen_is_legible_and_leads_on(watched_tab, api, analyses, screenshot, name):
    tab, (address, next_step) = watched_tab, SCREENS[name]
    show(tab, address.format_map(analyses))
    expect(tab.locator("main").get_by_text(next_step).first).to_be_visible()
    first, second = ("dark", "light") if inspection.is_dark(tab) else ("light", "dark")

    faults = layout_at_both_widths(tab, screenshot, f"{name}-{first}")
    faults += inspection.content_faults(tab, own_names(api)) + inspection.axe_faults(tab)
    tab.emulate_media(color_scheme=second)
    expect(tab.locator("html")).to_have_attribute("data-mantine-color-scheme", second)
    faults += layout_at_both_widths(tab, screenshot, f"{name}-{second}")
    faults += inspection.axe_faults(tab, colors_only=True)
    if name in TABBED:
        faults += inspection.keyboard_faults(tab)
    assert not faults, "\n".join(faults)


def test_the_roles_are_legible_with_every_control_open(page, api, screenshot):
    frame = awkward.awkward_frame().assign(
        person_id=lambda rows: rows.index // 3, w=lambda rows: 1 + rows.index % 4
    )
    frame.loc[:40, awkward.GROUP] = "Prefers not to say, or was never asked by the branch"
    roles = awkward.ROLES | {
        "reference": ["Hispanic or Latino"],
        "unknown": [awkward.MARKUP],
        "where": {awkward.PURPOSE: ["Car", "Consolidation of existing unsecured consumer debt"]},
        "no_answer": {"age": ["20"]},
        "answer": {awkward.MONTHS: ["0"]},
        "changeable": ["sex"],
    }
    dataset = api.upload("every control.csv", frame.to_csv(index=False), roles)
    page.goto(f"/data/{dataset['id']}/roles")
    press(page, "Change these")
    expect(page.get_by_role("button", name="Use it as the weight")).to_be_visible()
    faults = layout_at_both_widths(page, screenshot, "roles-open")
    faults += inspection.content_faults(page, own_names(api)) + inspection.axe_faults(page)
    faults += inspection.keyboard_faults(page)
    page.emulate_media(color_scheme="dark")
    page.set_viewport_size({"width": 390, "height": 800})
    expect(page.locator("html")).to_have_attribute("data-mantine-color-scheme", "dark")
    inspection.settle(page)
    screenshot("roles-open-dark-390")
    faults += inspection.layout_faults(page) + inspection.axe_faults(page, colors_only=True)
    assert not faults, "\n".join(faults)


@pytest.mark.parametrize("kind", ["audit", "experiment", "search", "study", "review", "pay"])
def test_a_report_is_legible(page, api, analyses, screenshot, tmp_path, kind):
    """A report is paper, so it has no dark look."""
    file = tmp_path / "report.html"
    file.write_bytes(api.client.get(f"/api/analyses/{analyses[kind]}/report").content)
    page.goto(file.as_uri())
    expect(page.get_by_text(awkward.MARKUP, exact=True).first).to_be_visible()
    faults = layout_at_both_widths(page, screenshot, f"report-{kind}")
    faults += inspection.content_faults(page, own_names(api)) + inspection.axe_faults(page)
    assert not faults, "\n".join(faults)


def test_the_inspection_waits_for_what_is_still_moving(page):
    page.goto("/api/health")
    page.evaluate(
        """() => {
          document.body.innerHTML = `<div style="overflow: hidden"><p>Arriving</p></div>`;
          document.querySelector("p").animate({ translate: ["0 -4em", "0 0"] }, {
            duration: 1000, easing: "step-end",
          });
        }"""
    )
    inspection.settle(page)
    assert inspection.layout_faults(page) == []


def test_the_inspection_finds_planted_faults(page):
    page.goto("/api/health")
    page.evaluate(
        """() => {
          document.body.innerHTML = `
            <p style="width: 40px; overflow: hidden">Unabridged</p>
            <p style="width: 1em; overflow-wrap: anywhere">Narrow</p>
            <p>Above</p><p style="margin-top: -2.2em">Below</p>
            <p style="color: #ddd">max_gap</p>
            <p>0.123456789</p><p>3fa85f645717</p>
            <button tabindex="-1">Skipped</button><div style="cursor: pointer">Mouse only</div>
            <canvas width="50" height="20"></canvas>`;
          document.querySelector("canvas").getContext("2d").fillText("Off the canvas", 20, 10);
        }"""
    )
    faults = inspection.layout_faults(page) + inspection.content_faults(page, [])
    found = "\n".join(faults + inspection.axe_faults(page) + inspection.keyboard_faults(page))
    for planted in [
        "Cut off: Unabridged",
        "Cut off: Off the canvas",
        "Squeezed: Narrow",
        "Overlap: ",
        'Raw "max_gap"',
        'Raw "0.123456789"',
        'Raw "3fa85f645717"',
        'No "Save as image"',
        "color-contrast",
        "Not in the tab order: Skipped",
        "Not in the tab order: Mouse only",
        "Tab does not reach Skipped",
    ]:
        assert planted in found
