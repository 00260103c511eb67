"""Work outlives a change of roles, a corrected reading and a second tab."""

import re

import pytest
from playwright.sync_api import expect

from forsetiml.tables.samples.lending import lending_sample
from tests.browser.steps import choose, field, follow, press
from tests.causal.worlds import World

FRAME = World(binary=True, direct=-1.5).draw(400, 0)[
    ["age", "group", "skill", "hours", "noise", "y"]
]
ROLES = {"target": "y", "favorable": ["1"], "sensitive": ["group"]}


@pytest.fixture
def other_tab(page, server):
    tab = page.context.browser.new_page(base_url=server)
    yield tab
    tab.context.close()


def stored(api, name, frame=FRAME, roles=ROLES, encoding="utf-8"):
    return f"/datasets/{api.upload(name, frame.to_csv(index=False).encode(encoding), roles)['id']}"


def page_of(path, tab=""):
    return path.replace("datasets", "data") + tab


def test_two_tabs_keep_each_others_changes(page, other_tab, api, refusals, check_page, screenshot):
    refusals.add(404)  # an edit deletes the job that it makes needless, which a tab may follow
    path = stored(api, "two tabs.csv")
    page.goto(page_of(path, "/roles"))
    choose(page, "Static columns", "hours")
    other_tab.goto(page_of(path, "/causal"))
    choose(other_tab, "Static columns", "noise")
    press(other_tab, "Learn the graph")
    expect(field(other_tab, "Proxies")).to_be_visible()
    press(page, "Save and audit")
    page.wait_for_url("**/audit?audit=*")
    assert api.get(path)["roles"]["static"] == ["noise", "hours"]

    page.get_by_role("tab", name="Causal paths").click()
    expect(field(page, "Proxies")).to_be_visible()
    for source, target in (("group", "skill"), ("hours", "y")):
        api.post(f"{path}/causal/edits", {"action": "add", "source": source, "target": target})
    choose(page, "Proxies", "skill")
    press(page, "Undo the edit of hours → y")
    expect(page.get_by_text("You added hours → y")).to_be_hidden()
    spec = api.get(f"{path}/causal")["spec"]
    assert (spec["added"], spec["proxies"]) == ([{"source": "group", "target": "skill"}], ["skill"])
    screenshot("causal-edits")

    api.request("PUT", f"{path}/roles", json=ROLES | {"ignore": ["skill"]})
    page.reload()
    expect(page.get_by_role("alert")).to_contain_text("the proxy mark on 'skill'")
    check_page()
    press(page, "Drop only what no longer fits")
    expect(field(page, "Proxies")).to_be_visible()

    refusals.add(409)
    page.get_by_role("tab", name="Roles").click()
    choose(page, "Reference group", "u")
    api.request("PUT", f"{path}/roles", json=ROLES | {"unprivileged": "u"})
    press(page, "Save and audit")
    expect(page.get_by_role("alert")).to_contain_text("was changed elsewhere")
    assert api.get(path)["roles"]["reference"] == []


def test_a_corrected_copy_says_so_and_goes_on_with_the_work(page, api, check_page, screenshot):
    frame = FRAME.assign(decile=FRAME.skill.rank(pct=True).mul(10).round(), desk=FRAME.index % 3)
    roles = ROLES | {"score": "decile", "favorable_score": "high"}
    path = stored(api, "scored.csv", frame, roles)
    request = {"dataset_id": path.rsplit("/")[-1], "spec": {"roles": roles, "cutoff": 8}}
    api.finish(api.post("/audits", request))
    api.request("PUT", f"{path}/causal", json={"proxies": ["hours"]})

    page.goto(page_of(path, "/roles"))
    choose(page, "Ignored columns", "noise")
    press(page, "Save and audit")
    cutoff = page.get_by_text("of 8 or more counts as a favorable decision").first
    expect(cutoff).to_be_visible()

    page.get_by_role("tab", name="Table").click()
    page.get_by_label("Type of desk").select_option("categorical")
    expect(page.get_by_text("This is a corrected copy.")).to_be_visible()
    check_page()
    screenshot("corrected-copy")
    press(page, "Rename")
    page.get_by_label("Name", exact=True).fill("Desks as codes")
    press(page, "Save")
    expect(page.get_by_role("heading", level=1)).to_have_text("Desks as codes")
    page.get_by_role("tab", name="Audit").click()
    expect(cutoff).to_be_visible()
    page.get_by_role("tab", name="Causal paths").click()
    expect(page.get_by_role("group", name="Paths and proxies")).to_contain_text("hours")


def test_roles_that_a_correction_breaks_are_handed_back_with_the_reason(page, api, screenshot):
    frame = FRAME.assign(age=20 + FRAME.index % 40)
    page.goto(
        page_of(
            stored(api, "ages.csv", frame, ROLES | {"sensitive": ["age"], "cuts": {"age": [40]}})
        )
    )
    page.get_by_label("Type of age").select_option("categorical")
    expect(page.get_by_text("The roles do not fit the table as it is now read.")).to_be_visible()
    expect(field(page, "Target")).to_have_value("y")
    screenshot("cleared-roles")


def test_a_search_without_an_answer_hands_its_settings_to_the_next(page, api):
    dataset = api.sample()
    spec = {
        "roles": dataset["roles"],
        "notion": "equalized_odds",
        "max_gap": 0.0001,
        "avoid": ["needs_group_at_decision"],
        "models": ["logistic_regression"],
        "budget": 4,
    }
    job = api.finish(api.post("/searches", {"dataset_id": dataset["id"], "spec": spec}))
    page.goto(f"/searches/{job['analysis_id']}")
    follow(page, "Search again")
    expect(page.get_by_label("Decide without knowing a person's group")).to_be_checked()
    expect(field(page, "Notion")).to_have_value("Equalized odds")


def test_a_quick_click_keeps_the_data_sets_problem_type(page, api):
    roles = {"problem": "regression", "target": "income", "sensitive": ["gender"]}
    dataset = api.upload("incomes.csv", lending_sample(), roles)
    waiting = []
    page.route("**/api/datasets", lambda route: waiting.append(route), times=1)
    page.goto(f"/modelling?dataset={dataset['id']}")
    press(page, "Continue")
    page.get_by_role("checkbox", name="Independence").click()
    assert "problem=classification" not in page.url
    [listing] = waiting
    listing.continue_()
    press(page, "Continue")
    press(page, "Continue")
    training = page.get_by_role("link", name="Set up training")
    expect(training).to_have_attribute("href", re.compile("problem=regression"))
