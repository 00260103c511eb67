"""Running a search, storing a point of its frontier, and comparing its runs in History."""

import re

from playwright.sync_api import expect

from tests.browser.steps import choose


def test_a_search_ends_in_a_report_and_in_runs(page, tmp_path, api):
    page.goto(f"/modelling?dataset={api.sample()['id']}")
    page.get_by_role("link", name="Search for the best model").click()
    page.get_by_label("Largest gap").fill("0.08")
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
    gap = page.get_by_role("table", name="Differences").get_by_role("row", name="parity gap")
    expect(gap).to_contain_text("The second is better")

    page.goto(f"/history?kind=search&dataset={search['dataset_id']}&open={search['id']}")
    expect(page.get_by_role("article")).to_have_text([re.compile("3 runs.*Pareto-optimal")])

    page.goto((tmp_path / "report.html").as_uri())
    expect(page.get_by_role("heading", level=1)).to_have_text("Parity <b>search</b>")
    expect(page.get_by_role("img", name="Accuracy against the gap")).to_be_visible()
    expect(page.get_by_role("heading", name=search["chosen"]["title"])).to_be_visible()
