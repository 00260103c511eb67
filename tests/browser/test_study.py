from playwright.sync_api import expect

from tests.browser.steps import choose


def test_a_small_study_runs_and_its_report_opens(page, tmp_path, api):
    page.goto(f"/modelling/train?dataset={api.sample()['id']}")
    page.get_by_role("link", name="Run a study").click()
    page.get_by_label("What is decided").fill("Loans to <b>small</b> firms")
    page.get_by_label("Folds").fill("3")
    for learner in ("XGBoost", "Random forest", "Support vector", "Neural network"):
        page.get_by_role("checkbox", name=learner).uncheck()
    choose(page, "Baseline", "Let me choose")
    expect(page.get_by_text("Group calibration").first).to_be_visible()
    page.get_by_role("button", name="Start the study").click()

    graph = page.get_by_role("group", name="Graph of the steps")
    use = page.get_by_role("button", name="Use Logistic regression")
    expect(use).to_be_visible()
    expect(graph.get_by_role("listitem", name="Decision tree: Done")).to_be_visible()
    expect(graph.get_by_role("listitem", name="Reweighing: Waiting")).to_be_visible()
    use.click()

    criteria = page.get_by_role("table", name="Criteria by interventions")
    expect(criteria.get_by_role("row")).to_have_count(6)
    expect(page.get_by_role("figure", name="Selection rate")).to_be_visible()
    shown = criteria.get_by_role("row").nth(2).get_by_title("95% interval").first.inner_text()

    for link, name in (("Study file", "study.toml"), ("Report", "report.html")):
        with page.expect_download() as download:
            page.get_by_role("link", name=link).click()
        download.value.save_as(tmp_path / name)

    page.go_back()
    page.locator("input[type=file]").set_input_files(tmp_path / "study.toml")
    expect(page.get_by_label("Folds")).to_have_value("3")
    expect(page.get_by_role("combobox", name="Baseline")).to_have_value("Logistic regression")

    page.goto((tmp_path / "report.html").as_uri())
    expect(page.get_by_text("Loans to <b>small</b> firms")).to_be_visible()
    reported = page.get_by_role("table", name="Criteria by interventions")
    expect(reported.get_by_role("row").nth(2)).to_contain_text(shown)
