"""Finding, changing and ranking stored experiments, and signing in."""

import re

from playwright.sync_api import expect

from tests.browser.analyses import QUICK


def act_on(page, name, action):
    page.get_by_role("button", name=f"Actions for {name}", exact=True).click()
    page.get_by_role("menuitem", name=action).click()


def test_an_experiment_is_found_renamed_rerun_and_deleted(page, api, analyses):
    original = api.train(analyses.dataset, "reweighing", name="First pass", **QUICK)
    page.goto("/history")
    page.get_by_role("searchbox").press_sequentially("t pass")
    expect(page.get_by_role("article")).to_have_count(1)

    act_on(page, "First pass", "Rename")
    page.get_by_role("dialog").get_by_label("Name").fill("Last pass")
    page.get_by_role("button", name="Save").click()
    act_on(page, "Last pass", "Rerun")
    expect(page.get_by_role("heading", level=1)).to_have_text("Last pass (rerun)")
    expect(page.get_by_role("link", name="Rank these runs")).to_be_visible()
    rerun = api.get(page.url[page.url.index("/experiments/") :])
    assert [run["utility"] for run in rerun["runs"]] == [run["utility"] for run in original["runs"]]

    page.go_back()
    page.get_by_role("checkbox", name="Select the runs of Last pass", exact=True).check()
    page.reload()
    expect(page.get_by_text("2 runs selected")).to_be_visible()
    act_on(page, "Last pass", "Delete")
    expect(page.get_by_role("dialog")).to_contain_text("2 runs")
    page.get_by_role("button", name="Delete").click()
    expect(page.get_by_role("article")).to_have_text([re.compile(r"Last pass \(rerun\)")])
    expect(page.get_by_text("runs selected")).to_be_hidden()


def test_runs_of_different_splits_are_ranked_apart(page, api, analyses, check_page):
    dataset = analyses.dataset
    first = api.train(dataset, "reweighing", name="Seed 1", seed=1, **QUICK)
    second = api.train(dataset, name="Seed 2", seed=2, **QUICK)
    runs = "&".join(f"run={run['id']}" for run in first["runs"] + second["runs"])
    page.set_viewport_size({"width": 900, "height": 900})
    page.goto(f"/history/compare?{runs}")
    expect(page.get_by_role("alert")).to_contain_text("cannot be ranked together")
    ranked = page.get_by_role("table", name="Ranking").get_by_role("link")
    expect(ranked).to_have_count(2)
    check_page()
    page.get_by_role("radio", name="Seed 2").check()
    expect(ranked).to_have_count(1)
    expect(ranked).to_have_attribute("href", f"/runs/{second['runs'][0]['id']}")


def test_a_degenerate_run_ranks_last_although_its_score_is_best(page, api, analyses):
    dataset = analyses.dataset
    useful = api.train(dataset, name="Useful", **QUICK)
    collapsed = api.train(dataset, name="Approves all", cutoff=0.0001, **QUICK)
    runs = "&".join(f"run={one['runs'][0]['id']}" for one in (collapsed, useful))
    page.goto(f"/history/compare?{runs}&weight=recall.5&weight=negative_predictive_parity.0")
    rows = page.get_by_role("table", name="Ranking").locator("tbody tr")
    expect(rows).to_have_text(
        [re.compile("^1Baseline · Useful"), re.compile("^2.*Degenerate1.0001.000Not defined$")]
    )


def test_a_server_with_a_token_asks_for_it(page, own_server, refusals, check_page):
    token = "a-token-made-up-for-this-test"
    refusals.update({400, 401})
    with own_server(FORSETIML_TOKEN=token) as url:
        page.goto(f"{url}/history")
        page.get_by_label("Access token").fill("a guess")
        page.get_by_role("button", name="Sign in").click()
        expect(page.get_by_text("not this server's token")).to_be_visible()
        check_page()
        page.get_by_label("Access token").fill(token)
        page.get_by_role("button", name="Sign in").click()
        expect(page.get_by_text("Nothing here yet")).to_be_visible()
        page.get_by_role("button", name="Sign out").click()
        expect(page.get_by_label("Access token")).to_be_visible()
        assert page.request.get(f"{url}/api/history").status == 401
        page.goto("about:blank")
