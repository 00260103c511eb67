"""An experiment's conclusion, and the user's own split and process, through the dashboard."""

import pandas as pd
from playwright.sync_api import expect

from forsetiml.tables.samples.lending import simulate_lending
from tests.browser.steps import choose, press, switch_to


def test_the_recommended_run_stands_above_the_table_and_is_opened(
    page, api, check_page, screenshot
):
    experiment = api.train(api.sample(), "group_thresholds", "reweighing")
    page.goto(f"/experiments/{experiment['id']}/results")
    expect(page.get_by_role("region", name="Which run to use")).to_contain_text(
        "Use Group thresholds."
    )
    row = page.get_by_role("table", name="Runs", exact=True).get_by_role("row", name="Recommended")
    expect(row).to_contain_text("Within tolerance")
    expect(row.get_by_role("radio", name="Group thresholds")).to_be_checked()
    check_page()
    screenshot("recommended")


def test_a_date_split_and_an_existing_score_are_set_in_the_form(page, api, check_page, screenshot):
    frame = simulate_lending(1460, 2).drop(columns="model_decision")
    frame["applied"] = pd.date_range("2024-01-01", periods=730).repeat(2)
    roles = {"target": "loan_status", "favorable": ["approved"], "sensitive": ["gender"]}
    roles |= {"score": "model_score", "favorable_score": "high"}
    dataset = api.upload("dated.csv", frame.to_csv(index=False), roles)
    page.goto(f"/modelling/train?dataset={dataset['id']}")
    switch_to(page, "By date")
    choose(page, "Time column", "applied")
    page.get_by_label("First test date").fill("2025-07-01")
    page.get_by_label("Existing cutoff").fill("0.6")
    expect(page.get_by_text("'applied' is 2025-07-01 or later")).to_be_visible()
    check_page()
    screenshot("own split")
    press(page, "Train the baseline")

    beside = page.get_by_role("region", name="Beside the existing process")
    expect(beside).to_contain_text("Both decide the same 366 test rows")
    screenshot("incumbent")
    found = api.get(page.url[page.url.index("/experiments/") :])
    assert found["incumbent"]["cutoff"]["value"] == 0.6
