"""A page says where its work really stands."""

import psutil
from playwright.sync_api import expect

from tests.browser.analyses import QUICK
from tests.browser.steps import field, follow, press
from tests.servers import connected, free_port, server_process, wait_until

SLOW = {"n_estimators": 5000, "max_depth": 20, "learning_rate": 0.001, "min_child_weight": 0}


def start_slowly(api):
    dataset = api.sample()
    spec = {"roles": dataset["roles"], "parameters": SLOW}
    return api.post("/experiments", {"dataset_id": dataset["id"], "spec": spec})["id"]


def test_a_killed_server_is_missed_and_found_again(page, refusals, tmp_path, screenshot):
    refusals.update(("net::ERR_", "dynamically imported module"))
    settings = {"port": free_port(), "FORSETIML_WORKERS": "1"}
    lost, running = (
        page.get_by_text("The server cannot be reached"),
        page.get_by_role("progressbar"),
    )
    with server_process(tmp_path, **settings) as (url, server), connected(url) as api:
        page.goto(f"{url}/experiments/{start_slowly(api)}")
        expect(running).to_be_visible()
        expect(page.get_by_text("Training the baseline")).to_be_visible()
        for process in (psutil.Process(server.pid), *psutil.Process(server.pid).children(True)):
            process.kill()
        expect(lost).to_be_visible()
        expect(running).to_be_hidden()
        expect(page.get_by_role("button", name="1 job running")).to_be_hidden()
        expect(page.get_by_text("Training the baseline")).to_be_hidden()
        screenshot("lost-server")
        page.get_by_role("tab", name="Mitigate").click()
    with server_process(tmp_path, **settings):
        expect(lost).to_be_hidden()
        expect(page.get_by_role("button", name="Apply all")).to_be_visible()
        press(page, "Cancel")
        expect(page.get_by_role("alert")).to_contain_text("Baseline was cancelled")
        page.goto("about:blank")
    page.goto("/api/health")


def test_what_is_deleted_elsewhere_does_not_stay_on_the_page(page, api, refusals, screenshot):
    refusals.update((404, "It may have been deleted"))
    gone = page.get_by_text("This has been deleted")
    running = start_slowly(api)
    page.goto(f"/experiments/{running}")
    expect(page.get_by_role("progressbar")).to_be_visible()
    api.request("DELETE", f"/analyses/{running}")
    expect(gone).to_be_visible()
    screenshot("deleted")

    dataset = api.upload("doomed.csv", b"a,b\n1,x\n2,y\n")
    page.goto(f"/data/{dataset['id']}/roles")
    expect(page.get_by_text("What these roles give")).to_be_visible()
    api.request("DELETE", f"/datasets/{dataset['id']}")

    def gone_after_a_focus():
        """A request that was answered just before the delete can stand in for the first one's."""
        page.evaluate("dispatchEvent(new Event('focus'))")
        return gone.is_visible()

    wait_until(gone_after_a_focus, "the page to learn of the delete", pause=0.5)


def test_cancelled_methods_share_one_notice_until_they_have_run(page, api, screenshot):
    experiment = api.train(api.sample(), name="Half done", **QUICK)
    path, blocker = f"/experiments/{experiment['id']}", start_slowly(api)
    methods = ("reweighing", "group_thresholds", "reject_option")
    request = {"mitigations": [{"steps": [{"method": method}]} for method in methods]}
    api.post(f"/jobs/{api.post(f'{path}/mitigations', request)['job']['id']}/cancel")
    api.request("DELETE", f"/analyses/{blocker}")

    page.goto("/history?search=Half done")
    entry = page.get_by_role("article", name="Half done")
    expect(entry).to_contain_text("3 runs missing")
    expect(entry).not_to_contain_text("Cancelled")
    page.goto(f"{path}/mitigate")
    notice = page.get_by_role("alert").filter(has_text="cancelled")
    expect(notice).to_have_count(1)
    screenshot("missing-runs")
    apply = page.get_by_role("article", name="Reweighing").get_by_role("button", name="Apply")
    apply.click()
    expect(notice).not_to_contain_text("Reweighing")
    press(page, "Run all 2 again")
    expect(notice).to_be_hidden()
    expect(page.get_by_role("progressbar")).to_have_count(0)
    page.get_by_role("tab", name="Mitigate").click()
    apply.click()
    expect(page.get_by_text("not trained again: Reweighing")).to_be_visible()
    assert len(api.get(path)["runs"]) == 4


def test_a_study_that_waits_for_its_baseline_says_so_in_history(page, api):
    dataset = api.sample()
    spec = {
        "roles": dataset["roles"],
        "models": ["logistic_regression"],
        "folds": 2,
        "baseline": "ask",
    }
    request = {"dataset_id": dataset["id"], "name": "Undecided", "spec": spec}
    api.finish(api.post("/studies", request)["job"])
    page.goto("/history?search=Undecided")
    expect(page.get_by_role("article", name="Undecided")).to_contain_text("Choose the baseline")
    press(page, "Actions for Undecided")
    expect(page.get_by_role("menuitem")).to_have_text(["Rename", "Delete"])


def test_runs_are_shown_and_ranked_by_the_goal_that_was_chosen(page, api, screenshot):
    spec = {"model": "logistic_regression", "goals": ["causal"]}
    experiment = api.train(api.sample(), "reweighing", "disparate_impact_remover", **spec)
    page.goto(f"/experiments/{experiment['id']}/results")
    heading = page.get_by_role("columnheader", name="Counterfactual fairness gap").first
    expect(heading).to_be_visible()
    screenshot("causal-goal")
    follow(page, "Rank these runs")
    formula = page.get_by_text("Score = (")
    expect(formula).to_contain_text("5 × Counterfactual fairness")  # noqa: RUF001

    runs, weights = [run["id"] for run in experiment["runs"]], {"counterfactual_fairness": 7}
    [ranked] = api.post("/ranking", {"run_ids": runs, "weights": weights})["groups"]
    page.goto(f"{page.url}&weight=counterfactual_fairness.7")
    for label, contender in zip(("First run", "Second run"), ranked, strict=False):
        expect(field(page, label)).to_have_value(contender["run"]["title"])
    expect(page.get_by_role("rowheader", name="Counterfactual fairness gap")).to_be_visible()
    screenshot("causal-ranking")
    follow(page, "Change the selection")
    follow(page, "Compare and rank")
    expect(formula).to_contain_text("(7 × Counterfactual fairness)")  # noqa: RUF001


def test_equal_models_tie_whatever_their_legitimate_columns(page, api):
    dataset = api.sample()
    runs = [
        api.train(dataset, roles=dataset["roles"] | {"legitimate": [name]}, **QUICK)["runs"]
        for name in ("credit_score", "income")
    ]
    chosen = "&".join(f"run={run['id']}" for [run] in runs)
    page.goto(f"/history/compare?{chosen}&weight=conditional_statistical_parity.5")
    expect(page.get_by_text("some of these runs had other legitimate columns")).to_be_visible()
    expect(page.get_by_text("First place is a tie")).to_be_visible()
