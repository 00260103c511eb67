import re

from playwright.sync_api import expect

from tests.analyses.audit.people import HOSTILE_NAMES, applicants
from tests.browser.steps import choose, downloaded, switch_to


def expect_tooltip(chart, text):
    """Moves down the chart, since where a group's row lies depends on the font."""
    box = chart.bounding_box()
    for y in range(10, int(box["height"]), 15):
        chart.hover(position={"x": 0.65 * box["width"], "y": y})
        if text in chart.text_content():
            return
    raise AssertionError(f"No tooltip shows {text}.")


def test_the_sample_is_audited_once_and_again_with_other_tolerances(
    page, refusals, api, check_page
):
    sample = api.sample()
    page.goto(f"/data/{sample['id']}/audit")
    findings = page.get_by_role("region", name="Findings")
    expect(findings).to_contain_text(re.compile("The favorable outcome goes to .* of “Female”"))
    for title in (
        "People affected",
        "Disparate impact",
        "Statistical parity difference",
        "Consistency",
        "Coefficient of variation",
    ):
        expect(page.get_by_text(title).first).to_be_visible()

    address = page.url
    page.get_by_role("tab", name="Roles").click()
    page.get_by_role("tab", name="Audit").click()
    expect(page).to_have_url(address)

    refusals.add(400)
    page.get_by_role("button", name="Settings").click()
    page.get_by_label("Tolerated gap").fill("5")
    page.get_by_role("button", name="Audit again").click()
    expect(page.get_by_text("must be less than 1")).to_be_visible()
    check_page()
    page.get_by_label("Tolerated gap").fill("0.5")
    page.get_by_label("Tolerated ratio").fill("0.2")
    page.get_by_role("button", name="Audit again").click()
    expect(findings.get_by_role("listitem").first).to_contain_text("Within tolerance")

    switch_to(page, "Subgroups and proxies")
    expect(page.get_by_text("No part of the table has a confirmed wider gap")).to_be_visible()


def test_scores_are_explored_and_group_names_stay_text(page, api, check_page):
    markup = HOSTILE_NAMES[0]
    frame = applicants(names=HOSTILE_NAMES).drop(columns="approved")
    roles = {
        "sensitive": ["group"],
        "target": "repaid",
        "favorable": ["yes"],
        "score": "score",
        "favorable_score": "high",
    }
    dataset = api.upload("scores.csv", frame.to_csv(index=False), roles)
    job = api.finish(api.post("/audits", {"dataset_id": dataset["id"], "spec": {"roles": roles}}))
    page.goto(f"/audits/{job['analysis_id']}")
    expect(page.get_by_role("region", name="Findings")).to_contain_text(f"“{markup}”")
    expect_tooltip(page.get_by_role("img", name="Group shares"), markup)

    switch_to(page, "Scores")
    expect(page.get_by_text("This cutoff is an assumption")).to_be_visible()
    page.get_by_role("slider", name="Cutoff").press("ArrowRight")
    expect(page).to_have_url(re.compile("cutoff="))
    cutoff = float(page.url.rpartition("cutoff=")[2])
    selected = f"{(frame.score[frame.group == '=1+1'] >= cutoff).mean():.1%}"
    page.reload()
    row = page.get_by_role("table", name="Rates at this cutoff").get_by_role("row", name="=1+1")
    expect(row.get_by_role("cell").first).to_have_text(selected)
    expect_tooltip(page.get_by_role("img", name="Distribution"), markup)
    expect(page.locator("img[src=x]")).to_have_count(0)
    page.get_by_role("button", name="Audit at this cutoff").click()
    expect(page.get_by_text(re.compile(f"of {cutoff} or more counts.*get\\.$"))).to_be_visible()

    switch_to(page, "Adverse impact")
    choose(page, "Race or ethnicity", "group")
    page.get_by_role("button", name="Make the tables").click()
    table = page.get_by_role("table", name="Selection rates by race or ethnicity")
    expect(table.get_by_role("row", name="=1+1")).to_contain_text(selected)

    switch_to(page, "All measures")
    expect(page.get_by_role("table", name="Groups", exact=True)).to_contain_text(markup)
    page.get_by_role("button", name="Export").click()
    check_page()
    page.get_by_role("menuitemradio", name="CSV").click()
    exported = downloaded(page, page.get_by_role("menuitem", name="Groups", exact=True))
    assert '"\'=1+1"' in exported.read_text(encoding="utf-8-sig")

    report = downloaded(page, page.get_by_role("link", name="Report"))
    page.goto("about:blank")
    page.set_content(report.read_text(encoding="utf-8"))
    expect(page.get_by_role("cell", name=markup, exact=True).first).to_be_visible()
    expect(page.locator("img")).to_have_count(0)
