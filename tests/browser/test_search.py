"""Running a search, storing a point of its frontier, and comparing its runs in History."""

import re

from playwright.sync_api import expect

from tests.analyses.search.borrowers import borrowers
from tests.browser.steps import choose, downloaded, press, switch_to, upload


def test_a_search_ends_in_a_report_and_in_runs(page, tmp_path, api):
    page.goto(f"/modelling?dataset={api.sample()['id']}")
    page.get_by_role("link", name="Search for the best model").click()
    page.get_by_label("Largest gap").fill("8%")
    choose(page, "Confidence", "90%")
    choose(page, "Other drawbacks to rule out", "Randomized decisions")
    choose(page, "Learners", "Logistic regression")
    page.get_by_label("Budget").fill("14")
    page.get_by_label("Name", exact=True).fill("Parity <b>search</b>")
    expect(page.get_by_text("14 candidates")).to_be_visible()
    page.get_by_role("button", name="Start the search").click()

    expect(page.get_by_role("link", name="Open the chosen run")).to_be_visible()
    search = api.get(page.url[page.url.index("/searches/") :])
    expect(page.get_by_role("list", name="Findings")).to_contain_text("with 90% confidence")
    expect(page.get_by_role("table", name="Candidates").get_by_role("radio")).to_have_count(14)
    with page.expect_download() as download:
        page.get_by_role("link", name="Report").click()
    download.value.save_as(tmp_path / "report.html")

    other = next(number for number in search["frontier"] if str(number) not in search["runs"])
    page.get_by_role("radio", name=f"Select #{other} ").check()
    page.get_by_role("button", name="Store as a run").click()
    page.get_by_role("link", name="Open this run").click()
    expect(page.get_by_role("heading", level=1)).to_contain_text(f"#{other} ")
    page.get_by_role("link", name="Parity <b>search</b>").click()
    page.get_by_role("link", name="Rank these runs").click()
    expect(page.get_by_role("note")).to_contain_text("The top rank")
    choose(page, "First run", "Baseline")
    gap = page.get_by_role("table", name="Differences").get_by_role("row", name="parity gap")
    expect(gap).to_contain_text("The second is better")

    page.goto(f"/history?kind=search&dataset={search['dataset_id']}&open={search['id']}")
    entry = page.get_by_role("article").filter(has_text="Parity <b>search</b>")
    expect(entry).to_have_text([re.compile("3 runs.*Pareto-optimal")])

    page.goto((tmp_path / "report.html").as_uri())
    expect(page.get_by_role("heading", level=1)).to_have_text("Parity <b>search</b>")
    expect(page.get_by_role("img", name="Accuracy against the gap")).to_be_visible()
    expect(page.get_by_role("heading", name=search["chosen"]["title"])).to_be_visible()


def test_an_existing_score_and_a_date_lead_to_an_alternative(page, tmp_path, api, screenshot):
    loans = borrowers(4000, seed=2)
    loans.to_csv(tmp_path / "borrowers.csv", index=False)
    upload(page, tmp_path / "borrowers.csv")
    dataset = re.search(r"/data/([0-9a-f]+)", page.url)[1]
    choose(page, "Target", "repaid")
    choose(page, "Existing score", "points")
    page.get_by_role("radio", name="High").check()
    choose(page, "Sensitive columns", "group")
    press(page, "Save and audit")
    page.wait_for_url(re.compile("/audit"))

    page.goto(f"/modelling/search?dataset={dataset}")
    choose(page, "Notion", "Impact ratio")
    page.get_by_label("Loss tolerated").fill("0.04")
    page.get_by_role("switch", name="Decide without knowing a person's group").check()
    expect(page.get_by_label("Approve as many people as the existing process")).to_be_checked()
    choose(page, "Learners", "Logistic regression")
    page.get_by_label("Budget").fill("7")
    page.get_by_label("Existing cutoff").fill("500")
    switch_to(page, "By date")
    choose(page, "Time column", "applied")
    page.get_by_label("First test date").fill("2026-01-01")
    expect(page.get_by_text("7 candidates")).to_be_visible()
    screenshot("alternative-form")
    press(page, "Start the search")

    expect(page.get_by_role("link", name="Open the chosen run")).to_be_visible()
    screenshot("alternative")
    later = loans[loans["applied"] >= "2026"]
    rates = (later["points"] >= 500).groupby(later["group"]).mean()
    ratio = rates.min() / rates.max()
    said = f"the existing process on the same rows, the impact ratio goes from {ratio:.3f}"
    findings = page.get_by_role("list", name="Findings")
    expect(findings).to_contain_text(f"On the {len(later):,} test rows")
    expect(findings).to_contain_text(said)
    expect(findings).to_contain_text("narrower by more than chance explains")
    chosen = api.get(f"/searches/{re.search(r'searches/([0-9a-f]+)', page.url)[1]}")["chosen"]
    assert (chosen["needs_group_at_decision"], chosen["infers_group"]) == (False, False)

    report = downloaded(page, page.get_by_role("link", name="Report"))
    page.goto(report.rename(tmp_path / "report.html").as_uri())
    screenshot("alternative-report")
    expect(page.get_by_text(said)).to_be_visible()
    expect(page.get_by_role("img", name="Accuracy against the impact ratio")).to_be_visible()
