"""The wizard and the knowledge explorer."""

import re
from urllib.parse import parse_qs, urlsplit

from playwright.sync_api import expect

from tests.browser.steps import downloaded, press, switch_to


def tick(page, tab, limitation):
    page.get_by_role("tab", name=tab).click()
    page.get_by_role("checkbox", name=limitation).click()
    expect(page.get_by_role("checkbox", name=limitation)).to_be_checked()


def remaining(page):
    return page.get_by_role("complementary", name="Remaining methods")


def test_the_wizard_leads_from_a_data_set_to_advice_and_training(page, api):
    roles = {"target": "repaid", "favorable": ["yes"], "sensitive": ["sex"]}
    rows = [
        f"{sex},{(row % 10 < good) * 4 + row % 7},{'yes' if row % 10 < good else 'no'}"
        for sex, good in [("Female", 4), ("Male", 7)]
        for row in range(400)
    ]
    dataset = api.upload("wizard loans.csv", "\n".join(["sex,income,repaid", *rows]), roles)
    spec = {"roles": roles, "model": "logistic_regression"}
    mitigations = [{"steps": [{"method": "reject_option"}]}]
    experiment = api.post(
        "/experiments", {"dataset_id": dataset["id"], "spec": spec, "mitigations": mitigations}
    )

    page.goto("/modelling")
    page.get_by_role("combobox", name="Data set").click()
    page.get_by_role("option", name="wizard loans.csv").click()
    expect(page.get_by_role("definition").filter(has_text="repaid")).to_be_visible()
    page.get_by_role("button", name="Continue").click()

    expect(page.get_by_role("button", name="Continue")).to_be_disabled()
    for goal in ("Independence", "Separation"):
        page.get_by_role("checkbox", name=goal).click()
        expect(page.get_by_role("checkbox", name=goal)).to_be_checked()
    expect(page.get_by_role("alert")).to_contain_text("40.0% of “Female” and 70.0% of “Male”")
    page.get_by_role("button", name="Continue").click()

    tick(page, "Deployment", "Needs the group to decide")
    expect(page.get_by_role("checkbox", name="Infers the group")).to_be_checked()
    expect(remaining(page)).not_to_contain_text("Meta-fair")
    tick(page, "Deployment", "Needs retraining")
    expect(remaining(page).get_by_role("status")).to_have_text(re.compile("^0 of "))
    remaining(page).get_by_role("button", name="Allow “Needs the group to decide”").click()
    tick(page, "Conflicts", "Conflict with transparency")
    expect(remaining(page).get_by_role("listitem")).to_have_text(
        ["Reject option", "Group thresholds"]
    )

    api.finish(experiment["job"])
    page.get_by_role("button", name="Continue").click()
    page.reload()
    advised = page.get_by_role("region", name="Recommended methods")
    expect(advised.get_by_role("listitem", name="Reject option")).to_contain_text(
        "Measured on your data"
    )
    page.get_by_role("button", name="left out").click()
    expect(page.get_by_role("listitem", name="Reweighing")).to_contain_text(
        "You ruled out “Needs retraining”"
    )

    onward = urlsplit(page.get_by_role("link", name="Set up training").get_attribute("href"))
    assert onward.path == "/modelling/train"
    assert parse_qs(onward.query) == {
        "dataset": [dataset["id"]],
        "problem": ["classification"],
        "goal": ["independence", "separation"],
        "avoid": ["needs_retraining", "transparency"],
    }

    advised.get_by_role("link", name="Group thresholds").click()
    expect(page.get_by_role("complementary", name="Details")).to_contain_text("Jang et al. 2022")


def test_plain_questions_become_goals(page):
    page.goto("/modelling?step=goals")
    page.get_by_text("Help me choose").click()
    for answer in ("they record what really happened", "Being refused", "each decision must"):
        page.get_by_role("radio", name=answer).click()
        expect(page.get_by_role("radio", name=answer)).to_be_checked()
    expect(page.get_by_role("alert")).to_contain_text("Methods that draw lots are ruled out")
    page.get_by_role("button", name="Use these goals").click()

    expect(page.get_by_role("checkbox", name="Separation")).to_be_checked()
    expect(page.get_by_role("combobox", name="Aim at")).to_have_value("Equal opportunity")
    expect(remaining(page)).to_contain_text("Group thresholds")
    expect(remaining(page)).not_to_contain_text("Threshold optimizer")


def test_the_explorer_searches_filters_and_opens_nodes(page):
    page.goto("/knowledge")
    graph = page.get_by_role("group", name="Graph")
    details = page.get_by_role("complementary", name="Details")
    expect(graph.get_by_role("button", name="Equalized odds, notion")).to_be_visible()

    page.get_by_role("searchbox").fill("hardt")
    expect(details.get_by_role("button")).to_have_text(["Equalized odds", "Threshold optimizer"])
    details.get_by_role("button", name="Equalized odds").click()
    expect(details).to_contain_text("A random draw decides whose decision is flipped.")
    expect(graph.locator("[data-focus-edges] path")).to_have_count(
        details.get_by_role("button").count() - 1
    )

    details.get_by_role("button", name="Average odds difference").click()
    page.reload()
    expect(details.get_by_role("code")).to_contain_text("TPR(u)")

    page.get_by_role("combobox", name="Problem type").click()
    page.get_by_role("option", name="Regression").click()
    page.get_by_role("combobox", name="Stage").click()
    page.get_by_role("option", name="After training").click()
    expect(graph.get_by_role("button", name=", method")).to_have_text(
        ["Group calibration", "Quantile matching"]
    )
    switch_to(page, "Metrics")
    expect(graph.get_by_role("button", name=", metric")).to_have_count(0)
    image = downloaded(page, page.get_by_role("button", name="Save as image"))
    assert image.read_bytes().startswith(b"\x89PNG")
    press(page, "Show as table")
    link = page.get_by_role("row", name="Quantile matching Addresses Statistical parity")
    expect(link).to_be_visible()
