"""From a dropped file to an answer on one page."""

import re

import docx
from playwright.sync_api import expect

import forsetiml
from benchmarks.review import applicants
from tests.browser.steps import choose, downloaded, drop, field, follow, press

BIASED = applicants(2000, biased=True)


def region(page, name):
    return page.get_by_role("region", name=name)


def test_a_manager_gets_from_a_file_to_its_cause_and_a_memo(page, check_page):
    page.goto("/data")
    drop(page, "hiring 2026.csv", BIASED.to_csv(index=False))
    hired = BIASED["Status"] == "Hired"
    expect(page.get_by_role("checkbox", name=f"Hired ({hired.sum():,})")).to_be_checked()
    expect(page.get_by_role("list", name="People by Age")).to_contain_text("40-55")
    expect(page.get_by_text("It also looks within each “Department”.")).to_be_visible()
    check_page()
    press(page, "Review these decisions")

    rates = hired.groupby(BIASED["Gender"]).mean()
    shortfall = (rates["Male"] - rates["Female"]) * (BIASED["Gender"] == "Female").sum()
    expect(region(page, "Is there a problem?")).to_contain_text(
        "Yes. People in the “Female” group were hired less often than those in the “Male” group. "
        f"At equal rates, about {shortfall:.0f} more of them would have been hired."
    )
    expect(region(page, "Why?")).to_contain_text("“Referred” accounts for")
    expect(region(page, "What next?")).to_contain_text("Review the part that “Referred” plays.")
    check_page()
    region(page, "Why?").get_by_role("button", name="Evidence").first.click()
    expect(page.get_by_role("dialog")).to_contain_text("Remains among people alike")
    page.keyboard.press("Escape")

    page.get_by_label("Decision taken").fill("Post every job openly.")
    press(page, "Save the memo")
    expect(page.get_by_text("Saved.", exact=True)).to_be_visible()
    with downloaded(page, page.get_by_role("link", name="Word")).open("rb") as file:
        cells = [cell.text for row in docx.Document(file).tables[0].rows for cell in row.cells]
    assert "Post every job openly." in cells

    drop(page, "hiring 2027.csv", applicants(2000, False, year=2027).to_csv(index=False))
    expect(region(page, "What has changed?")).to_contain_text(
        "The earlier review found a disparity"
    )
    expect(region(page, "Is there a problem?")).to_contain_text("No clear gap was found.")
    expect(page.get_by_text("Disparity", exact=True)).to_have_count(0)


def test_what_the_columns_leave_open_is_asked(page, check_page):
    coded = BIASED[["Department", "Referred"]].assign(
        kind=BIASED["Gender"].str[0], x=1 * (BIASED["Status"] == "Hired")
    )
    page.goto("/data")
    drop(page, "coded.csv", coded.to_csv(index=False))
    expect(page.get_by_role("button", name="Review these decisions")).to_be_disabled()
    choose(page, "The column of decisions", "x")
    expect(page.get_by_text("Say which result is the good one.")).to_be_visible()
    page.locator("label", has_text=re.compile(r"^1 \(")).click()
    choose(page, "The column of groups", "kind")
    press(page, "More")
    choose(page, "Reasons that you accept", "Referred")
    check_page()
    press(page, "Review these decisions")
    expect(region(page, "Why?")).to_contain_text("the reasons that you accept (“Referred”)")


def test_a_model_gets_its_alternative_on_one_click(page, check_page):
    page.goto("/data")
    drop(page, "model.csv", forsetiml.fetch("lending").frame.head(1000).to_csv(index=False))
    page.get_by_role("tab", name="Roles").click()
    press(page, "Suggest the empty roles")
    expect(field(page, "Existing decision")).to_have_value("model_decision")
    page.get_by_role("tab", name="Review").click()
    press(page, "Review these decisions")
    press(page, "Find the best alternative")
    expect(region(page, "What next?")).to_contain_text("do not use the group", timeout=180_000)
    check_page()
    follow(page, "Open the alternative model")
    expect(page.get_by_role("tab", name="Use this model")).to_be_visible()
