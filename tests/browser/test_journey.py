"""The whole path, from a file to a ranking, with nothing set up beforehand."""

import re

import pandas as pd
from playwright.sync_api import expect

from tests.browser.steps import choose, follow, press, upload


def expect_findings(page):
    expect(page.get_by_role("region", name="Findings")).to_be_visible()


def plan_and_train(page, *deployment_limits):
    """From a data set's page through the wizard, with independence as the goal."""
    follow(page, "Build a model")
    press(page, "Continue")
    page.get_by_role("checkbox", name="Independence").click()
    press(page, "Continue")
    page.get_by_role("tab", name="Deployment").click()
    for limitation in deployment_limits:
        page.get_by_role("checkbox", name=limitation).click()
    press(page, "Continue")
    follow(page, "Set up training")
    return train(page)


def train(page):
    press(page, "Train the baseline")
    expect(page.get_by_role("figure", name="Notion scores")).to_be_visible()
    return re.search(r"/experiments/\w+", page.url)[0]


def apply(page, method, button="Apply"):
    page.get_by_role("article", name=method).get_by_role("button", name=button).click()
    expect(page.get_by_role("heading", name=f"Before and after: {method}")).to_be_visible()


def select_in_history(page, api, experiment):
    page.get_by_role("navigation").get_by_role("link", name="History").click()
    entry = page.get_by_role("article").filter(has=page.locator(f"a[href='{experiment}']"))
    entry.get_by_role("checkbox").check()
    entry.get_by_role("button", name="Details").click()
    expect(entry.locator("tbody tr")).to_have_count(len(api.get(experiment)["runs"]))


def expect_ranking_by(page, runs, heavy, light, value):
    """With all the weight on one criterion, the order is that of the stored values."""
    page.get_by_role("slider", name=f"Weight of {heavy}").press("End")
    page.get_by_role("slider", name=f"Weight of {light}").press("Home")
    expect(page.get_by_text(f"Score = (10 \N{MULTIPLICATION SIGN} {heavy}) / 10")).to_be_visible()
    order = [run["title"] for run in sorted(runs, key=value, reverse=True)]
    expect(page.get_by_role("table", name="Ranking").get_by_role("link")).to_have_text(order)
    return order


def parity(run):
    return run["notions"]["statistical_parity"]


def rank_both_ways(page, runs, title, utility):
    fairest = expect_ranking_by(
        page, runs, "Statistical parity", title, lambda run: parity(run)["score"]["value"]
    )
    most_useful = expect_ranking_by(
        page, runs, title, "Statistical parity", lambda run: run["utility"][utility]["value"]
    )
    assert fairest != most_useful
    return most_useful


def test_the_sample_goes_from_one_click_to_a_ranking(page, api):
    page.goto("/")
    press(page, "Load the lending sample")
    page.get_by_role("tab", name="Audit").click()
    expect_findings(page)
    experiment = plan_and_train(page, "Needs retraining", "Randomized decisions")

    follow(page, "Choose a mitigation")
    recommended = page.get_by_role("region", name="Recommended methods").get_by_role("article")
    expect(recommended.filter(has_text="Group thresholds")).to_be_visible()
    titles = recommended.get_by_role("heading").all_inner_texts()
    assert "Reweighing" not in titles
    press(page, "Apply all recommended")
    expect(page.get_by_role("table", name="Runs").get_by_role("radio")).to_have_count(len(titles))
    chosen = page.get_by_role("table", name="Runs").get_by_role("row", name="Recommended")
    expect(chosen).to_contain_text(re.compile("Group thresholds.*Within tolerance"))

    page.get_by_role("tab", name="Mitigate").click()
    press(page, "Show them")
    apply(page, "Reweighing", "Run anyway")
    runs = api.get(experiment)["runs"]
    assert {run["title"] for run in runs} == {"Baseline", "Reweighing", *titles}
    with page.expect_download() as report:
        follow(page, "Report")
    assert "Reweighing" in report.value.path().read_text(encoding="utf-8")

    select_in_history(page, api, experiment)
    expect(page.get_by_role("article").get_by_text("Audit", exact=True).first).to_be_visible()
    follow(page, "Compare and rank")
    expect(page.get_by_role("figure", name="Parallel coordinates")).to_be_visible()
    order = rank_both_ways(page, runs, "Balanced accuracy", "balanced_accuracy")
    page.reload()
    expect(page.get_by_role("table", name="Ranking").get_by_role("link")).to_have_text(order)


def test_adult_goes_from_upload_to_a_narrower_gap(page, shared_data, api):
    upload(page, shared_data / "adult.csv")
    choose(page, "Target", "income")
    favorable = page.get_by_role("group", name="Favorable outcome")
    expect(favorable.get_by_role("checkbox", name=">50K")).to_be_checked()
    choose(page, "Sensitive columns", "sex")
    choose(page, "Unprivileged group", "Female")
    press(page, "Save and audit")
    expect_findings(page)
    expect(page.get_by_text("0.360", exact=True).first).to_be_visible()  # published: 0.3597

    page.goto(f"/modelling/train?dataset={page.url.split('/')[-2]}")
    experiment = train(page)
    follow(page, "Choose a mitigation")
    apply(page, "Group thresholds")
    baseline, mitigated = api.get(experiment)["runs"]
    assert baseline["utility"]["accuracy"]["value"] >= 0.865
    assert parity(mitigated)["gap"]["value"] < 0.04 < 0.15 < parity(baseline)["gap"]["value"]
    row = page.get_by_role("table", name="Runs").get_by_role("row", name="Group thresholds")
    expect(row).to_contain_text(f"{parity(mitigated)['gap']['value']:.3f}")


def test_a_regression_goes_from_upload_to_a_ranking(page, shared_data, tmp_path, api):
    students = pd.read_csv(shared_data / "law_school.csv").sample(4_000, random_state=0)
    students.to_csv(tmp_path / "law_school.csv", index=False)
    upload(page, tmp_path / "law_school.csv")
    page.get_by_role("radio", name="Regression").click()
    choose(page, "Target", "zfygpa")
    choose(page, "Sensitive columns", "race")
    choose(page, "Ignored columns", "zgpa", "decile1b", "decile3", "pass_bar")
    press(page, "Save and audit")
    expect_findings(page)

    experiment = plan_and_train(page)
    expect(page.get_by_role("figure", name="Residuals")).to_be_visible()
    follow(page, "Choose a mitigation")
    apply(page, "Quantile matching")
    expect(page.get_by_role("figure", name="Change in mean prediction")).to_be_visible()
    baseline, mitigated = runs = api.get(experiment)["runs"]
    assert parity(mitigated)["gap"]["value"] < parity(baseline)["gap"]["value"] / 2

    follow(page, "Weigh the runs")
    rank_both_ways(page, runs, "R²", "r2")
