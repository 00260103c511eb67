"""An auditor checks the COMPAS scores by race and sex, and exports the adverse-impact tables."""

import re

import pandas as pd
import pytest
from playwright.sync_api import expect
from sklearn.metrics import roc_auc_score

from tests.browser.steps import choose, downloaded, press, switch_to, upload

BREAKDOWNS = {
    "sex": ["sex"],
    "race or ethnicity": ["race"],
    "sex and race or ethnicity": ["sex", "race"],
}


@pytest.fixture
def people(shared_data):
    frame = pd.read_csv(shared_data / "compas.csv")
    return frame.assign(low=frame["score_text"] == "Low", clean=frame["two_year_recid"] == 0)


def names(people, columns):
    return people[columns].agg(" & ".join, axis=1)


def export(page, title):
    press(page, "Export")
    file = downloaded(page, page.get_by_role("menuitem", name=title, exact=True))
    return pd.read_excel(file, engine="openpyxl", index_col=0)


def audit_the_scores(page, file):
    upload(page, file)
    choose(page, "Target", "two_year_recid")
    favorable = page.get_by_role("group", name="Favorable outcome")
    expect(favorable.get_by_role("checkbox", name="0")).to_be_checked()
    choose(page, "Existing decision", "score_text")
    page.get_by_role("group", name="Favorable decision").get_by_text("Low", exact=True).click()
    choose(page, "Existing score", "decile_score")
    page.get_by_role("radio", name="Low, as in a risk").check()
    choose(page, "Sensitive columns", "race", "sex")
    expect(page.get_by_role("region", name="What these roles give")).to_contain_text("12 groups")
    press(page, "Save and audit")
    expect(page.get_by_role("heading", name="By sex")).to_be_visible()
    press(page, "Cross them")


def check_the_groups(page, api, people):
    groups = people.groupby(names(people, ["race", "sex"]))
    rates = groups["low"].mean()[groups.size() >= 30]
    ends = (f"{rates[name]:.1%} of “{name}”" for name in (rates.idxmin(), rates.idxmax()))
    expect(page.get_by_role("region", name="Findings")).to_contain_text(" and ".join(ends))
    audit = api.get(f"/audits/{re.search(r'audit=([0-9a-f]+)', page.url)[1]}")["result"]
    for group in audit["groups"]:
        rows = groups.get_group(group["name"])
        auc = roc_auc_score(rows["clean"], -rows["decile_score"])
        assert group["rates"]["auc"]["value"] == pytest.approx(auc)

    # ProPublica: 44.85% and 23.45% of those who did not reoffend were not rated Low.
    counts = export(page, "Right and wrong decisions by group")
    by_race = counts.select_dtypes("number").groupby(lambda name: name.split(" & ")[0]).sum()
    missed = by_race["False negatives"] / (by_race["False negatives"] + by_race["True positives"])
    assert list(missed[["African-American", "Caucasian"]].round(4)) == [0.4485, 0.2345]
    return audit["scan"]["subgroups"]


def meets(people, condition):
    column = people[condition["column"]]
    if condition["equals"] is not None:
        return column == condition["equals"]
    above, at_most = condition["above"], condition["at_most"]
    return (above is None or column > above) & (at_most is None or column <= at_most)


def check_the_subgroups(page, people, subgroups):
    """The scan reports one half of the rows, so all of them must fall inside its interval."""
    switch_to(page, "Subgroups and proxies")
    expect(page.get_by_role("region", name="Subgroups that stand out")).to_be_visible()
    people = people.assign(**{"race & sex": names(people, ["race", "sex"])})
    for found in (each for each in subgroups if each["measure"] == "selection_rate"):
        member, *where = (meets(people, each) for each in found["conditions"])
        there = pd.concat(where, axis=1).all(axis=1)
        for side, rows in (("value", there & member), ("others", there & ~member)):
            assert found[side]["low"] < people["low"][rows].mean() < found[side]["high"]
        row = page.get_by_role("table", name="Subgroups").get_by_role(
            "row", name=found["description"]
        )
        expect(row.first).to_contain_text(f"{found['value']['value']:.1%}")


def export_adverse_impact(page, people):
    switch_to(page, "Adverse impact")
    press(page, "Make the tables")
    expect(page.get_by_role("table", name="Scoring rates by race or ethnicity")).to_be_visible()
    tables = export(page, "All adverse-impact tables")
    better = people["decile_score"] < people["decile_score"].median()
    for basis, selected in (("Selection", people["low"]), ("Scoring", better)):
        for title, columns in BREAKDOWNS.items():
            table = tables.loc[f"{basis} rates by {title}"].set_index("Category").drop("(unknown)")
            groups = selected.groupby(names(people, columns))
            highest = groups.mean()[groups.size() >= 30].max()
            assert table["People"].to_dict() == groups.size().to_dict()
            assert table["Rate"].to_dict() == pytest.approx(groups.mean().to_dict())
            ratios = (groups.mean() / highest).to_dict()
            assert table["Impact ratio"].to_dict() == pytest.approx(ratios)


def test_from_the_scores_to_the_adverse_impact_tables(page, api, people, shared_data):
    audit_the_scores(page, shared_data / "compas.csv")
    subgroups = check_the_groups(page, api, people)
    check_the_subgroups(page, people, subgroups)
    export_adverse_impact(page, people)
