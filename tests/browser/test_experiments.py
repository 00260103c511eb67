"""Training, mitigating and using a run, through the dashboard."""

import csv
import io
import random
import re

import pandas as pd
import pytest
from playwright.sync_api import expect

MARKUP = "<img src=x onerror=alert(1)>"
LONG_GROUP = "Applicants whose self-described background did not fit any of the listed categories"
LONG_COLUMN = "months_since_the_most_recent_delinquency_on_any_revolving_or_installment_account"
AWKWARD_GROUPS = [MARKUP, "=1+1", "{a|b}", LONG_GROUP, *(f"Region {n}" for n in range(1, 9))]


def awkward_table():
    """Twelve groups, one of them small and never approved; long names; a copy of the outcome."""
    draw = random.Random(0)
    lines = [f"origin,income,{LONG_COLUMN},approved_again,approved"]
    for position, group in enumerate(AWKWARD_GROUPS):
        for _ in range(15 if group == "Region 8" else 170):
            income, months = draw.gauss(50 + 1.5 * position, 10), draw.randrange(60)
            approved = group != "Region 8" and income + months / 4 + draw.gauss(0, 6) > 64
            answer = "yes" if approved else "no"
            lines.append(f"{group},{income:.1f},{months},{answer},{answer}")
    return "\n".join(lines).encode()


@pytest.fixture
def awkward(api):
    roles = {"target": "approved", "favorable": ["yes"], "sensitive": ["origin"]}
    return api.upload("awkward.csv", awkward_table(), roles)


def drop(page, text):
    file = {"name": "new.csv", "mimeType": "text/csv", "buffer": text.encode()}
    page.locator("input[type=file]").set_input_files(file)


def table_of(page, chart):
    figure = page.get_by_role("figure", name=chart, exact=True)
    figure.get_by_role("button", name="Show as table").click()
    return figure.get_by_role("table")


def test_a_copy_of_the_outcome_and_a_bad_setting_show_before_training(
    page, api, awkward, refusals, screenshot, check_page
):
    page.goto(f"/modelling/train?dataset={awkward['id']}&goal=separation")
    expect(page.get_by_role("alert")).to_contain_text("approved_again")
    screenshot("train-notices")
    check_page()
    page.get_by_role("button", name="Leave it out").click()
    expect(page.get_by_text("The model reads 2 columns")).to_be_visible()

    refusals.add(400)
    for label, bad, good in [("Tree depth", "99", "3"), ("Share of test rows", "0.9", "0.25")]:
        field = page.get_by_label(label)
        field.fill(bad)
        expect(field).to_have_attribute("aria-invalid", "true")
        field.fill("")
        field.press_sequentially(good)
        expect(field).not_to_have_attribute("aria-invalid", "true")
    page.get_by_role("button", name="Train the baseline").click()

    expect(page.get_by_role("figure", name="Confusion matrix")).to_be_visible()
    spec = api.get(page.url[page.url.index("/experiments/") :])["spec"]
    assert (spec["parameters"]["max_depth"], spec["test_share"]) == (3, 0.25)
    assert (spec["roles"]["ignore"], spec["goals"]) == (["approved_again"], ["separation"])


def test_awkward_names_stay_text_and_undefined_values_say_why(
    page, api, awkward, screenshot, check_page
):
    roles = {**awkward["roles"], "ignore": ["approved_again"]}
    run = api.train(awkward, "reweighing", roles=roles)["runs"][1]
    page.set_viewport_size({"width": 900, "height": 900})
    page.emulate_media(color_scheme="dark")
    for tab in ("", "features", "use", "fairness"):
        page.goto(f"/runs/{run['id']}/{tab}")
        expect(page.get_by_role("heading", level=1)).to_have_text("Reweighing")
        check_page()
        screenshot(f"run-awkward-{tab or 'overview'}")

    chart = page.get_by_role("img", name="Selection rate by group")
    row = [group["name"] for group in run["groups"]].index(MARKUP)
    row_height = (chart.bounding_box()["height"] - 92) / len(AWKWARD_GROUPS)
    chart.hover(position={"x": 400, "y": 30 + (row + 0.5) * row_height})
    expect(chart).to_contain_text(MARKUP)
    expect(page.locator("main img")).to_have_count(0)

    never_approved = next(group for group in run["groups"] if group["name"] == "Region 8")
    reason = never_approved["rates"]["true_positive_rate"]["reason"]
    page.get_by_role("combobox", name="Rate to draw").click()
    page.get_by_role("option", name="True positive rate").click()
    rates = table_of(page, "True positive rate by group")
    expect(rates.get_by_role("row", name="Region 8")).to_contain_text(f"Not defined: {reason}")
    with page.expect_download() as saved:
        page.get_by_role("button", name="Save as image").click()
    assert saved.value.path().read_bytes().startswith(b"\x89PNG")


def test_training_can_be_cancelled_while_the_page_stays_usable(page, api, screenshot):
    slow = {"n_estimators": 5000, "max_depth": 20, "learning_rate": 0.001, "min_child_weight": 0}
    dataset = api.sample()
    spec = {"roles": dataset["roles"], "parameters": slow}
    started = api.post("/experiments", {"dataset_id": dataset["id"], "spec": spec})
    page.goto(f"/experiments/{started['id']}")
    expect(page.get_by_role("button", name="1 job running")).to_be_visible()
    screenshot("experiment-training")
    page.get_by_role("tab", name="Mitigate").click()
    expect(page.get_by_role("button", name="Apply all")).to_be_disabled()
    page.get_by_role("button", name="Cancel").click()
    expect(page.get_by_role("alert")).to_contain_text("Baseline was cancelled")
    expect(page.get_by_role("button", name="1 job running")).to_be_hidden()
    assert api.get(f"/jobs/{started['job']['id']}")["state"] == "cancelled"


def test_a_chain_runs_with_its_settings_and_decides_an_uploaded_file(
    page, api, awkward, screenshot
):
    roles = {**awkward["roles"], "ignore": ["approved_again"]}
    experiment = api.train(awkward, roles=roles)
    page.goto(f"/experiments/{experiment['id']}/mitigate")
    thresholds = page.get_by_role("article", name="Group thresholds")
    thresholds.get_by_role("button", name="Settings").click()
    thresholds.get_by_label(re.compile("gap", re.I)).fill("0.07")
    for stage, method in [("Before", "Reweighing"), ("After", "Group thresholds")]:
        page.get_by_role("combobox", name=f"{stage} training").click()
        page.get_by_role("option", name=method).click()
    page.get_by_role("button", name="Apply the chain").click()
    page.get_by_role("link", name="Open this run").click()

    expect(page.get_by_text("Needs the group at decision time", exact=True)).to_be_visible()
    run = api.get(f"/experiments/{experiment['id']}")["runs"][1]
    assert run["mitigation"] == "reweighing+group_thresholds"
    assert run["steps"][1]["parameters"]["max_gap"] == 0.07

    page.get_by_role("tab", name="Use this model").click()
    header = f"origin,income,{LONG_COLUMN}\n"
    drop(page, header + "Atlantis,95,50\n")
    expect(page.get_by_role("alert")).to_contain_text(re.compile("failed.*Atlantis"))
    rows = "Region 1,95,50\nRegion 1,15,1\n"
    drop(page, header + rows)
    with page.expect_download() as decided:
        page.get_by_role("link", name="Download the decisions").click()
    screenshot("run-use")
    lines = decided.value.path().read_text(encoding="utf-8-sig").splitlines()
    assert [row["decision"] for row in csv.DictReader(lines)] == ["yes", "no"]
    with page.expect_download() as pipeline:
        page.get_by_role("link", name="Download the pipeline").click()
    assert pipeline.value.suggested_filename == f"run-{run['id']}.pkl"
    new_rows = pd.read_csv(io.StringIO(header + rows), dtype=str, keep_default_na=False)
    decided_in_python = pd.read_pickle(pipeline.value.path()).predict(new_rows)
    assert list(decided_in_python["decision"]) == ["yes", "no"]

    stored = page.get_by_role("link", name="Download the decisions").get_attribute("href")
    page.get_by_role("button", name="Delete these rows").click()
    expect(page.get_by_role("link", name="Download the decisions")).to_be_hidden()
    assert api.client.get(stored).status_code == 404


def test_a_refused_method_stops_no_other_and_shortfalls_are_spelled_out(
    page, api, awkward, screenshot, check_page
):
    roles = {**awkward["roles"], "ignore": ["approved_again", LONG_COLUMN]}
    experiment = api.train(awkward, "reject_option", roles=roles, parameters={"n_estimators": 10})
    page.goto(f"/experiments/{experiment['id']}/results")
    expect(page.get_by_text("makes no adjustment for “Region 8”")).to_be_visible()
    page.get_by_role("figure", name="Notion scores").get_by_text("Line", exact=True).click()
    check_page()
    screenshot("results-cautions")
    page.get_by_role("button", name="Export").click()
    with page.expect_download() as exported:
        page.get_by_role("menuitem", name="Runs", exact=True).click()
    assert "Reject option" in exported.value.path().read_text(encoding="utf-8-sig")

    page.get_by_role("tab", name="Mitigate").click()
    page.get_by_role("button", name="Apply all").click()
    expect(page.get_by_text("Feature suppression was not started")).to_be_visible()
    expect(page.get_by_role("radio", name="Reweighing")).to_be_visible()
    screenshot("results-refused")
    page.get_by_role("button", name="Cancel").click()
    expect(page.get_by_role("button", name="Cancel")).to_be_hidden()
    screenshot("results-cancelled")
