"""The questions that the Roles tab asks, and the roles that answer them."""

import re

from playwright.sync_api import expect

from tests.browser.applications import ROLES, applications
from tests.browser.steps import choose, field, press, upload

TOTALS = """school,sex,result,count
A,Female,admitted,30
A,Female,rejected,70
A,Male,admitted,120
A,Male,rejected,80
B,Female,admitted,50
B,Female,rejected,250
B,Male,admitted,30
B,Male,rejected,70
"""


def effect_of(page):
    return page.get_by_role("region", name="What these roles give")


def open_roles(page, api, name, table, target, sensitive):
    dataset = api.upload(name, table)
    page.goto(f"/data/{dataset['id']}/roles")
    choose(page, "Target", target)
    choose(page, "Sensitive columns", sensitive)
    return dataset


def saved_roles(page, api, dataset):
    press(page, "Save and audit")
    expect(page.get_by_role("region", name="Findings")).to_be_visible()
    return api.get(f"/datasets/{dataset['id']}")["roles"]


def test_ambiguous_values_are_answered_in_place(page, api, check_page):
    statuses = {"approved": 40, "denied": 20, "cancelled": 10, "expired": 20, "pending": 10}
    rows = "".join(
        f"{'FM'[n % 2]},{n % 7},{status}\n"
        for status, size in statuses.items()
        for n in range(size)
    )
    dataset = open_roles(page, api, "unclear.csv", f"sex,years,status\n{rows}", "status", "sex")
    effect = effect_of(page)
    expect(effect).to_contain_text("'cancelled', 'expired' could mean")
    expect(page.get_by_role("button", name="Save and audit")).to_be_disabled()
    check_page()

    # The second click falls where the next question's button then stands.
    page.get_by_role("button", name="“cancelled” means no decision").dblclick(delay=400)
    page.reload()
    press(page, "“expired” is unfavorable")
    expect(effect).to_contain_text("80 of 100 rows used")
    expect(effect).to_contain_text("(50.0% of rows)")
    press(page, "“pending” is unfavorable")
    expect(effect).to_contain_text("90 of 100 rows used")
    expect(effect).to_contain_text("(44.4% of rows)")

    # What was said of a column outlasts a look at another target.
    choose(page, "Target", "years")
    choose(page, "Target", "status")
    expect(effect).to_contain_text("90 of 100 rows used")

    roles = saved_roles(page, api, dataset)
    assert roles["no_answer"] == {"status": ["cancelled"]}
    assert roles["answer"] == {"status": ["expired", "pending"]}


def test_a_table_of_counts_is_counted_with_one_click(page, api, check_page):
    dataset = open_roles(page, api, "totals.csv", TOTALS, "result", "sex")
    expect(effect_of(page)).to_contain_text("'count' seems to count its people")
    check_page()
    press(page, "Use it as the count")
    expect(effect_of(page)).to_contain_text("They stand for 700 people.")
    groups = page.get_by_role("list", name="Rows by group").get_by_role("listitem")
    expect(groups).to_have_text(["Female400 · 57.1%", "Male300 · 42.9%"])
    choose(page, "Reference group", "Male (300 people)")

    roles = saved_roles(page, api, dataset)
    assert (roles["count"], roles["reference"]) == ("count", ["Male"])
    first = page.get_by_role("region", name="Findings").get_by_role("listitem").first
    expect(first).to_contain_text(re.compile(r"20\.0%.*50\.0%"))


def test_a_copy_of_the_group_can_be_kept(page, cases):
    upload(page, cases / "copy-of-group.csv")
    choose(page, "Target", "hired")
    choose(page, "Sensitive columns", "sex")
    notice = effect_of(page).get_by_role("note").filter(has_text="'sex_code' says what 'sex' does")
    notice.get_by_role("button", name="Keep it").click()
    expect(notice).to_have_count(0)
    expect(effect_of(page)).to_contain_text(re.compile("columns for models.*sex_code"))


def test_rows_are_selected_and_the_roles_follow_their_columns(page, api):
    table = applications().head(600)
    dataset = api.upload("regions.csv", table.to_csv(index=False), ROLES)
    decided = table[table.status != "withdrawn"]
    page.goto(f"/data/{dataset['id']}/roles")
    press(page, "Change these")
    choose(page, "Only rows where", "region")
    choose(page, "region is one of", "North", "West")
    selected = decided[decided.region != "South"]
    expect(effect_of(page)).to_contain_text(f"{len(selected)} of 600 rows used")
    expect(effect_of(page)).to_contain_text(f"{selected.applicant_id.nunique()} people")
    choose(page, "Person", "Each row is its own person")
    expect(effect_of(page)).not_to_contain_text("By applicant_id")

    field(page, "Sensitive columns").press("Backspace")
    choose(page, "Sensitive columns", "region", "sex")
    choose(page, "Values that mean an unknown group", "West")
    field(page, "Reference group").click()
    expect(page.get_by_role("listbox").get_by_role("option")).to_have_text(
        [re.compile("^North & Female"), re.compile("^North & Male")]
    )
    page.get_by_role("option", name="North & Male").click()
    choose(page, "Sensitive columns", "region")

    roles = saved_roles(page, api, dataset)
    assert (roles["sensitive"], roles["unknown"], roles["reference"]) == (["sex"], [], [])
    assert (roles["where"], roles["no_person"]) == ({"region": ["North", "West"]}, True)
    expect(page.get_by_text("status by sex, only where region is North or West")).to_be_visible()
