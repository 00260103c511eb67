"""The adjusted gap, a challenger, group probabilities and pay."""

import io
import re

import openpyxl
from playwright.sync_api import expect

from tests.analyses.audit.test_probabilities import applicants
from tests.browser.steps import choose, downloaded, field, press, switch_to


def findings(page):
    return page.get_by_role("list", name="Findings")


def test_the_gap_is_split_among_the_legitimate_columns(page, api, check_page, screenshot):
    content = applicants(0).assign(sex=["F", "M"] * 2000, paid=lambda rows: rows.p_a > 0.5)
    content["approved"] = content.approved.mask((content.sex == "F") & ~content.paid, "no")
    roles = {"target": "approved", "favorable": ["yes"], "sensitive": ["sex"], "ignore": ["p_b"]}
    dataset = api.upload("why.csv", content.to_csv(index=False).encode(), roles)
    page.goto(f"/data/{dataset['id']}/audit")
    switch_to(page, "Why")
    choose(page, "Legitimate columns", "p_a", "paid")
    press(page, "Adjust the gap")
    expect(findings(page)).to_contain_text("Among people alike in “p_a” and “paid”")
    expect(page.get_by_text(re.compile("^What makes up the gap between")).first).to_be_visible()
    assert api.get(f"/datasets/{dataset['id']}")["roles"]["legitimate"] == ["p_a", "paid"]
    check_page()
    screenshot("why")


def test_a_challenger_is_compared_row_by_row(page, api, refusals, check_page, screenshot):
    page.goto(f"/data/{api.sample()['id']}/audit")
    switch_to(page, "Challenger")
    choose(page, "Challenger column", "model_score")
    refusals.add(400)
    press(page, "Compare")
    expect(page.get_by_text(re.compile("whether a high or a low"))).to_be_visible()
    choose(page, "Favorable", "High scores")
    press(page, "Compare")
    expect(findings(page)).to_contain_text("The challenger “model_score” widens the gap")
    expect(page.get_by_role("columnheader", name="Turned favorable")).to_be_visible()
    check_page()
    screenshot("challenger")


def test_groups_are_given_as_probabilities(page, api, check_page, screenshot):
    dataset = api.upload("surnames.csv", applicants(0.2).to_csv(index=False).encode(), None)
    page.goto(f"/data/{dataset['id']}/audit")
    press(page, "Groups known only as probabilities")
    choose(page, "Columns of probabilities", "p_a", "p_b")
    page.get_by_label("Group of p_b").fill("B")
    field(page, "Outcome or decision").click()  # Escape after it would close the dialog
    page.get_by_role("option", name="approved").click()
    choose(page, "Favorable values", "yes")
    check_page()
    press(page, "Audit")
    expect(findings(page)).to_contain_text("The gap between “B” and “p_a”")
    expect(page.get_by_role("columnheader", name="Least squares").first).to_be_visible()
    check_page()
    screenshot("probabilities")
    for view in ("Why", "All measures", "Scores", "Subgroups and proxies"):
        switch_to(page, view)
        expect(page.get_by_text("only its probabilities are known").first).to_be_visible()


def test_from_the_payroll_sample_to_the_report(page, check_page, screenshot):
    page.goto("/data")
    press(page, "Or load a payroll with a known gap")
    expect(field(page, "Variable pay")).to_have_value("bonus")
    check_page()
    screenshot("pay-form")
    press(page, "Measure the pay gaps")
    expect(findings(page)).to_contain_text("“Female” is paid less by the hour than “Male”, by 6.1%")
    check_page()
    screenshot("pay")

    people = downloaded(page, page.get_by_role("link", name="Download the list of people"))
    report = downloaded(page, page.get_by_role("link", name="Report", exact=True)).read_text()
    assert "What makes up the pay gap" in report
    assert (
        openpyxl.load_workbook(io.BytesIO(people.read_bytes()))["Table"]["B2"].value not in report
    )

    press(page, "Settings")
    page.get_by_label("People without variable pay count").check()
    press(page, "Measure the pay gaps")
    expect(findings(page)).to_contain_text("count as getting 0")
