"""An audit's comparisons: each sensitive column, segments, periods, stages, tiers and the gate."""

import numpy as np
from playwright.sync_api import expect

from tests.analyses.audit import test_comparisons as tables
from tests.analyses.audit.people import HOSTILE_NAMES
from tests.analyses.audit.test_periods import history
from tests.browser.steps import choose, press, switch_to

HIRED = {"decision": "hired", "favorable_decision": ["yes"]}


def open_audit(page, api, frame, roles):
    dataset = api.upload("hiring.csv", frame.to_csv(index=False), roles)
    page.goto(f"/data/{dataset['id']}/audit")
    return page.get_by_role("region", name="Findings")


def test_a_bad_month_and_a_bad_job_are_offered_and_shown(page, api, check_page, screenshot):
    frame, rng = history(fall=[10]), np.random.default_rng(5)
    frame["race"] = rng.choice(["White", "Black", "Asian"], len(frame), p=[0.6, 0.3, 0.1])
    frame["job"] = rng.choice(["Driver", *HOSTILE_NAMES], len(frame))
    passed_over = (frame.job == "Driver") & (frame.race == "Black") & (frame.index % 5 < 2)
    frame.loc[passed_over, "hired"] = "no"
    findings = open_audit(page, api, frame, HIRED | {"sensitive": ["sex", "race"]})
    expect(findings).to_contain_text("The gap changes over time")
    expect(page.get_by_role("table", name="Each group beside the reference")).to_have_count(2)
    expect(page.get_by_text("People affected")).to_have_count(2)
    check_page()
    screenshot("audit-by-column")

    press(page, "Show by month")
    shown = page.get_by_role("region", name="What the breakdowns show")
    expect(shown).to_contain_text("Alert in 2026-11")
    expect(shown).to_contain_text("how like people are treated")
    months = page.get_by_role("table", name="Each month")
    expect(
        months.get_by_role("row").filter(has=page.get_by_role("cell", name="Disparity"))
    ).to_have_count(1)
    check_page()
    screenshot("audit-over-time")

    page.get_by_role("radiogroup", name="Sensitive column").get_by_text("race").click()
    press(page, "Show within job")
    expect(shown).to_contain_text("In “Driver”")
    expect(page.get_by_role("table", name="Each segment")).to_contain_text(HOSTILE_NAMES[0])
    check_page()
    screenshot("audit-segments")

    press(page, "Settings")
    choose(page, "Gate", "Statistical parity")
    page.get_by_label("Statistical parity: lowest ratio").fill("0.75")
    page.get_by_label("Pass where there are too few rows").check()
    screenshot("audit-gate")
    press(page, "Audit again")
    expect(page.get_by_role("dialog")).to_have_count(0)
    switch_to(page, "Overview")
    expect(findings.get_by_role("listitem").first).to_contain_text("in the segment “Driver”")


def test_a_funnel_leads_with_its_whole_length(page, api, check_page, screenshot):
    frame, people = tables.TestFunnels.funnel()
    findings = open_audit(page, api, frame, HIRED | {"sensitive": ["group"]})
    switch_to(page, "Breakdowns")
    choose(page, "Funnel stage", "job")
    press(page, "Break it down")
    rate = f"{(people.hired[people.group == 'F'] == 'yes').mean():.1%}"
    expect(page.get_by_role("row", name="End to end")).to_contain_text(rate)
    check_page()
    screenshot("audit-funnel")
    switch_to(page, "Overview")
    expect(findings.get_by_role("listitem").first).to_contain_text(rate)
    screenshot("audit-funnel-overview")


def test_tiers_get_an_order_and_unclear_dates_a_question(page, api, refusals, screenshot):
    frame = tables.TestClasses.RISK.assign(rated=["03/04/2026", "03/05/2026", "03/04/2026"] * 2)
    roles = {
        "decision": "risk",
        "favorable_decision": ["low"],
        "sensitive": ["group"],
        "count": "n",
    }
    expect(open_audit(page, api, frame, roles)).to_contain_text("3.0 times as often")
    switch_to(page, "Breakdowns")
    choose(page, "Order of the values", "high", "medium", "low")
    press(page, "Break it down")
    table = page.get_by_role("table", name="Each value or a better one")
    expect(table.get_by_role("row", name="medium")).to_contain_text(f"{0.7 / 0.9:.3f}")
    screenshot("audit-tiers")

    refusals.add(400)
    choose(page, "Over time", "rated")
    press(page, "Break it down")
    expect(page.get_by_text("could be 2026-04-03 or 2026-03-04")).to_be_visible()
    page.get_by_label("Order of dates").select_option("dmy")
    press(page, "Break it down")
    expect(page.get_by_role("table", name="Each month")).to_contain_text("2026-05")
    expect(page.get_by_text("This audit has other roles")).to_have_count(0)


def test_classes_are_audited_without_a_favorable_value(page, api, check_page, screenshot):
    roles = {"target": "risk", "favorable": ["low"], "sensitive": ["group"], "count": "n"}
    dataset = api.upload("routing.csv", tables.TestClasses.RISK.to_csv(index=False), roles)
    page.goto(f"/data/{dataset['id']}/roles")
    page.get_by_role("radio", name="Several classes").check()
    press(page, "Save and audit")
    expect(page.get_by_role("table", name="Each value's share")).to_contain_text("30.0%")
    expect(page.get_by_role("region", name="Findings")).not_to_contain_text("favorable")
    check_page()
    screenshot("audit-classes")
    for view in ("Why", "All measures", "Subgroups and proxies"):
        switch_to(page, view)
        expect(page.get_by_text("It needs a favorable value").first).to_be_visible()
