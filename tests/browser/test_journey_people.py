"""A table whose rows are not people, from upload to a mitigated model.

Every expected number is worked out here from the table.
"""

import numpy as np
import pytest
from playwright.sync_api import expect

from tests.browser.applications import applications
from tests.browser.steps import choose, field, follow, press, switch_to, upload
from tests.browser.test_journey import apply, parity, train


def weighted_rates(rows, favorable):
    weights = rows.sample_weight
    return (weights * favorable).groupby(rows.sex).sum() / weights.groupby(rows.sex).sum()


def decisions_on_test_rows(api, run):
    """Whether each was favorable, by its place in the table."""
    decided = {}
    while len(decided) < run["test_rows"]:
        query = {"offset": len(decided), "limit": 100}
        people = api.post(f"/runs/{run['id']}/individuals/search", query)["people"]
        assert people
        decided |= {person["row"]: person["result"]["favorable"] for person in people}
    return decided


def test_people_weights_and_withdrawals_reach_a_mitigated_model(page, api, tmp_path, check_page):
    table = applications()
    table.to_csv(tmp_path / "applications.csv", index=False)
    decided = table[table.status != "withdrawn"]
    approved = decided.status == "approved"
    rates = weighted_rates(decided, approved)
    people = decided.applicant_id.nunique()
    left_out = f"Left out: {len(table) - len(decided):,} with no decision yet."
    # Otherwise an analysis that ignored the weights would pass.
    assert approved[decided.sex == "Female"].mean() - rates["Female"] > 0.1

    upload(page, tmp_path / "applications.csv")
    choose(page, "Target", "status")
    choose(page, "Sensitive columns", "sex")
    press(page, "Use it as the weight")
    effect = page.get_by_role("region", name="What these roles give")
    share = np.average(approved, weights=decided.sample_weight)
    expect(effect).to_contain_text(f"favorable ({share:.1%} by weight)")
    expect(effect).to_contain_text(f"{len(decided):,} of {len(table):,} rows used")
    expect(effect).to_contain_text(f"By applicant_id, they are {people:,} people. {left_out}")
    press(page, "Change these")
    expect(field(page, "Person")).to_have_value("Automatic: applicant_id")
    press(page, "Save and audit")

    findings = page.get_by_role("region", name="Findings").get_by_role("listitem")
    for text in ("Disparity", *(f"{rate:.1%}" for rate in rates)):
        expect(findings.first).to_contain_text(text)
    for text in ("Assumed", "withdrawn", "applicant_id", f"{people:,}", "sample_weight"):
        expect(findings.nth(1)).to_contain_text(text)
    ratio = f"{rates['Female'] / rates['Male']:.3f}"
    expect(page.get_by_text(ratio, exact=True).first).to_be_visible()
    check_page()
    switch_to(page, "All measures")
    for sex, rows in decided.groupby("sex"):
        row = (
            page.get_by_role("table", name="Groups", exact=True)
            .get_by_role("row")
            .filter(has=page.get_by_text(sex, exact=True))
        )
        expect(row.get_by_role("cell").nth(0)).to_have_text(f"{len(rows):,}")
        expect(row.get_by_role("cell").nth(1)).to_have_text(f"{rows.applicant_id.nunique():,}")
        expect(row).to_contain_text(f"{rows.sample_weight.sum() / decided.sample_weight.sum():.1%}")
        expect(row).to_contain_text(f"{rates[sex]:.1%}")

    follow(page, "Build a model")
    press(page, "Continue")
    page.get_by_role("checkbox", name="Independence").click()
    press(page, "Continue")
    press(page, "Continue")
    follow(page, "Set up training")
    experiment = train(page)
    note = page.get_by_role("note").filter(has_text="Assumed and left out")
    expect(note).to_contain_text(left_out)
    follow(page, "Choose a mitigation")
    apply(page, "Group thresholds")
    for text in ("withdrawn", "applicant_id", "sample_weight"):
        expect(findings.filter(has_text="Assumed")).to_contain_text(text)
    check_page()

    stored, gaps = api.get(experiment), []
    assert stored["plan"]["features"] == ["region", "income", "debt"]
    for run in stored["runs"]:
        decisions = decisions_on_test_rows(api, run)
        tested = decided.loc[list(decisions)]
        assert not decided.drop(tested.index).applicant_id.isin(tested.applicant_id).any()
        favorable = np.array(list(decisions.values()))
        gaps.append(np.ptp(weighted_rates(tested, favorable)))
        accuracy = np.average(favorable == approved[tested.index], weights=tested.sample_weight)
        assert parity(run)["gap"]["value"] == pytest.approx(gaps[-1])
        row = page.get_by_role("table", name="Runs").get_by_role("row", name=run["title"])
        assert run["utility"]["accuracy"]["value"] == pytest.approx(accuracy)
        leading = run["across_folds"] or run
        expect(row).to_contain_text(f"{parity(leading)['gap']['value']:.3f}")
        expect(row).to_contain_text(f"{leading['utility']['accuracy']['value']:.1%}")
    assert gaps[1] < gaps[0] / 2
