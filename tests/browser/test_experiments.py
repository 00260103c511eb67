"""Training, mitigating and using a run, through the dashboard."""

import csv
import io
import re

import pandas as pd
from playwright.sync_api import expect

from tests.browser import awkward
from tests.browser.analyses import QUICK
from tests.browser.steps import choose, downloaded, drop, press


def table_of(page, chart):
    figure = page.get_by_role("figure", name=chart, exact=True)
    figure.get_by_role("button", name="Show as table").click()
    return figure.get_by_role("table")


def test_a_copy_of_the_outcome_and_a_bad_setting_show_before_training(page, refusals, api):
    frame = awkward.awkward_frame().assign(approved_again=lambda rows: rows[awkward.OUTCOME])
    dataset = api.upload("copied.csv", frame.to_csv(index=False), awkward.ROLES)
    page.goto(f"/modelling/train?dataset={dataset['id']}&goal=separation")
    expect(page.get_by_role("alert")).to_contain_text("approved_again")
    page.get_by_role("button", name="Leave it out").click()
    expect(page.get_by_text("The model reads 4 columns")).to_be_visible()

    refusals.add(400)
    for label, bad, good in [("Tree depth", "99", "3"), ("Share of test rows", "0.9", "0,25")]:
        field = page.get_by_label(label)
        field.fill(bad)
        expect(field).to_have_attribute("aria-invalid", "true")
        field.fill("")
        field.press_sequentially(good)
        expect(field).not_to_have_attribute("aria-invalid", "true")
    choose(page, "More never hurts", awkward.INCOME)
    page.get_by_label("Seed").fill("1.500,5")
    expect(page.get_by_text("Write a whole number")).to_be_visible()
    page.get_by_label("Seed").fill("")
    page.reload()
    press(page, "Train the baseline")

    expect(page.get_by_role("figure", name="Confusion matrix")).to_be_visible()
    spec = api.get(page.url[page.url.index("/experiments/") :])["spec"]
    assert (spec["parameters"]["max_depth"], spec["test_share"]) == (3, 0.25)
    assert spec["monotone"] == {awkward.INCOME: "up"}
    assert (spec["roles"]["ignore"][-1], spec["goals"]) == ("approved_again", ["separation"])


def test_awkward_names_stay_text_and_undefined_values_say_why(page, api, analyses):
    run = api.get(f"/runs/{analyses.run}")["run"]
    page.goto(f"/runs/{run['id']}/fairness")
    chart = page.get_by_role("img", name="Selection rate by group")
    row = [group["name"] for group in run["groups"]].index(awkward.MARKUP)
    row_height = (chart.bounding_box()["height"] - 62) / len(run["groups"])
    chart.hover(position={"x": 700, "y": 6 + (row + 0.5) * row_height})
    expect(chart).to_contain_text(awkward.MARKUP)
    expect(page.locator("main img")).to_have_count(0)

    never_approved = next(
        group for group in run["groups"] if group["name"] == awkward.NEVER_APPROVED
    )
    reason = never_approved["rates"]["true_positive_rate"]["reason"]
    choose(page, "Rate to draw", "True positive rate")
    rates = table_of(page, "True positive rate by group")
    expect(rates.get_by_role("row", name=awkward.NEVER_APPROVED)).to_contain_text(
        f"Not defined: {reason}"
    )
    image = downloaded(page, page.get_by_role("button", name="Save as image"))
    assert image.read_bytes().startswith(b"\x89PNG")


def test_training_can_be_cancelled_while_the_page_stays_usable(page, api):
    slow = {"n_estimators": 5000, "max_depth": 20, "learning_rate": 0.001, "min_child_weight": 0}
    dataset = api.sample()
    spec = {"roles": dataset["roles"], "parameters": slow}
    started = api.post("/experiments", {"dataset_id": dataset["id"], "spec": spec})
    page.goto(f"/experiments/{started['id']}")
    press(page, "1 job running")
    link = page.get_by_role("dialog").get_by_role("link")
    expect(link).to_have_attribute("href", f"/experiments/{started['id']}")
    page.keyboard.press("Escape")
    page.get_by_role("tab", name="Mitigate").click()
    expect(page.get_by_role("button", name="Apply all")).to_be_disabled()
    page.get_by_role("button", name="Cancel").first.click()
    expect(page.get_by_role("alert")).to_contain_text("Baseline was cancelled")
    expect(page.get_by_role("button", name="1 job running")).to_be_hidden()
    assert api.get(f"/jobs/{started['job']['id']}")["state"] == "cancelled"


def test_a_chain_runs_with_its_settings_and_decides_an_uploaded_file(page, api, analyses):
    experiment = api.train(analyses.dataset, **QUICK)
    page.goto(f"/experiments/{experiment['id']}/mitigate")
    thresholds = page.get_by_role("article", name="Group thresholds")
    thresholds.get_by_role("button", name="Settings").click()
    thresholds.get_by_label(re.compile("gap", re.I)).fill("0.07")
    for stage, method in [("Before", "Reweighing"), ("After", "Group thresholds")]:
        choose(page, f"{stage} training", method)
    page.reload()
    expect(thresholds).to_contain_text("Your settings")
    page.get_by_role("button", name="Apply the chain").click()
    page.get_by_role("link", name="Open this run").click()

    expect(page.get_by_text("Needs the group at decision time", exact=True)).to_be_visible()
    run = api.get(f"/experiments/{experiment['id']}")["runs"][1]
    assert run["mitigation"] == "reweighing+group_thresholds"
    assert run["steps"][1]["parameters"]["max_gap"] == 0.07

    page.get_by_role("tab", name="Use this model").click()
    header = f"{awkward.GROUP},{awkward.INCOME},{awkward.MONTHS},{awkward.PURPOSE},age\n"
    drop(page, "unknown group.csv", header + "Atlantis,95000,50,Car,40\n")
    expect(page.get_by_role("alert")).to_contain_text(re.compile("failed.*Atlantis"))
    rows = "White,95000,50,Car,40\nWhite,15000,1,Car,40\n"
    drop(page, "new.csv", header + rows)
    with page.expect_download() as decided:
        page.get_by_role("link", name="Download the decisions").click()
    lines = decided.value.path().read_text(encoding="utf-8-sig").splitlines()
    assert [row["decision"] for row in csv.DictReader(lines)] == [
        awkward.FAVORABLE,
        awkward.UNFAVORABLE,
    ]
    assert [bool(row["reason_1"]) for row in csv.DictReader(lines)] == [False, True]
    with page.expect_download() as exported:
        page.get_by_role("link", name="Download the ONNX file").click()
    assert run["id"].encode() in exported.value.path().read_bytes()
    page.get_by_text("Python", exact=True).click()
    with page.expect_download() as pipeline:
        page.get_by_role("link", name="Download the pipeline").click()
    assert pipeline.value.suggested_filename == f"run-{run['id']}.pkl"
    new_rows = pd.read_csv(io.StringIO(header + rows), dtype=str, keep_default_na=False)
    decided_in_python = pd.read_pickle(pipeline.value.path()).predict(new_rows)
    assert list(decided_in_python["decision"]) == [awkward.FAVORABLE, awkward.UNFAVORABLE]

    stored = page.get_by_role("link", name="Download the decisions").get_attribute("href")
    for name in ("unknown group.csv", "new.csv"):
        press(page, f"Delete Decisions for {name}")
        press(page, "Delete the rows")
    expect(page.get_by_role("table", name="Stored files")).to_be_hidden()
    expect(page.get_by_role("link", name="Download the decisions")).to_be_hidden()
    assert api.get(f"/runs/{run['id']}/predictions") == {"uploads": []}
    assert api.client.get(stored).status_code == 404


def test_a_refused_method_stops_no_other_and_shortfalls_are_spelled_out(
    page, api, analyses, check_page
):
    others = ["age", awkward.MONTHS, awkward.PURPOSE]
    roles = {**awkward.ROLES, "static": [], "ignore": awkward.ROLES["ignore"] + others}
    experiment = api.train(analyses.dataset, "reject_option", roles=roles, **QUICK)
    page.goto(f"/experiments/{experiment['id']}/results")
    expect(page.get_by_text("makes no adjustment for")).to_contain_text(awkward.NEVER_APPROVED)
    page.get_by_role("figure", name="Notion scores").get_by_text("Line", exact=True).click()
    check_page()
    page.get_by_role("button", name="Export").click()
    page.get_by_role("menuitemradio", name="JSON").click()
    with page.expect_download() as exported:
        page.get_by_role("menuitem", name="Runs", exact=True).click()
    assert "Reject option" in exported.value.path().read_text(encoding="utf-8-sig")

    page.get_by_role("tab", name="Mitigate").click()
    page.get_by_role("button", name="Apply all").click()
    expect(page.get_by_text("Feature suppression was not started")).to_be_visible()
    expect(page.get_by_role("radio", name="Reweighing")).to_be_visible()
    page.get_by_role("button", name="Cancel").click()
    expect(page.get_by_role("button", name="Cancel")).to_be_hidden()
