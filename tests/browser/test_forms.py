"""What every form does with input that it cannot read, and with hasty keys and clicks."""

import re

from playwright.sync_api import expect

from tests.browser import awkward
from tests.browser.analyses import QUICK
from tests.browser.steps import choose, drop, field, press

UNREADABLE = "without thousands separators"


def test_a_percentage_is_a_share_and_an_unreadable_setting_never_runs(
    page, refusals, api, analyses
):
    experiment = api.train(analyses.dataset, **QUICK)
    page.goto(f"/experiments/{experiment['id']}/mitigate")
    method = page.get_by_role("article", name="Group thresholds")
    settings, apply = (method.get_by_role("button", name=name) for name in ("Settings", "Apply"))
    gap = method.get_by_label("Largest gap")
    settings.click()
    gap.fill("a tenth")
    expect(method).to_contain_text(UNREADABLE)
    page.reload()
    refusals.add(400)
    apply.click()
    expect(method.get_by_role("alert")).to_contain_text("Largest gap must be a number")

    settings.click()
    expect(gap).to_have_value("a tenth")
    gap.fill("10%")
    apply.dblclick()
    expect(page.get_by_role("link", name="Open this run")).to_be_visible()
    stored = api.get(f"/experiments/{experiment['id']}")
    assert len(stored["jobs"]) == 2
    assert stored["runs"][1]["steps"][0]["parameters"]["max_gap"] == 0.1


def test_an_unreadable_value_is_not_scored_as_a_blank(page, analyses):
    page.goto(f"/runs/{analyses.run}/individuals?view=person&row={analyses.rejected_row}")
    income, result = page.get_by_label(awkward.INCOME), page.get_by_label("With your edits")
    income.fill("1,538")
    expect(page.get_by_text("Correct the marked field")).to_be_visible()
    expect(result).to_be_hidden()
    income.fill("1538")
    expect(result).to_contain_text("Score")


def test_cut_points_are_told_apart_and_lie_inside_the_data(page, api):
    content = awkward.awkward_frame().head(400).to_csv(index=False)
    roles = {**awkward.ROLES, "sensitive": ["age"], "static": [], "cuts": {"age": [30]}}
    page.goto(f"/data/{api.upload('cuts.csv', content, roles)['id']}/roles")
    for typed, shown in [("250", "A cut at 250 leaves every row"), ("25,40", "30-40")]:
        field(page, "Cut points for age").fill(typed)
        page.keyboard.press("Enter")
        expect(page.get_by_role("main")).to_contain_text(shown)
    expect(page.get_by_role("list", name="Rows by group")).to_contain_text("<=25")


def test_enter_starts_nothing_and_errors_use_the_titles(page, refusals, api, analyses):
    before = api.get("/history")["total"]
    refusals.add(400)
    for kind in ("search", "study"):
        page.goto(f"/modelling/{kind}?dataset={analyses.data}")
        start = page.get_by_role("button", name=f"Start the {kind}")
        expect(start).to_be_enabled()
        share = page.get_by_label("Share of test rows")
        share.fill("25%")
        share.press("Enter")
        share.fill("90%")
        expect(page.get_by_text(re.compile("^Share of test rows must be "))).to_be_visible()
    assert api.get("/history")["total"] == before


def test_a_double_click_deletes_once(page, api, analyses):
    api.train(analyses.dataset, name="Doomed twice", **QUICK)
    page.goto("/history?search=doomed twice")
    deletions = []
    page.route("**/api/analyses/*", lambda route: deletions.append(route) or route.continue_())
    press(page, "Actions for Doomed twice")
    page.get_by_role("menuitem", name="Delete").click()
    # Both clicks arrive before the page can answer the first.
    page.get_by_role("button", name="Delete", exact=True).evaluate(
        """button => [1, 2].forEach((detail) =>
          button.dispatchEvent(new MouseEvent("click", { bubbles: true, detail })))"""
    )
    expect(page.get_by_text("Nothing matches")).to_be_visible()
    assert len(deletions) == 1


def test_new_rows_are_asked_for_their_decimal_mark(page, api):
    rows = "".join(f"{'FM'[n % 2]},{n},{int(n > 2500)}\n" for n in range(0, 5000, 17))
    roles = {"target": "ok", "favorable": ["1"], "sensitive": ["sex"]}
    dataset = api.upload("whole amounts.csv", "sex,amount,ok\n" + rows, roles)
    page.goto(f"/runs/{api.train(dataset, **QUICK)['runs'][0]['id']}/use")
    drop(page, "new.csv", "sex;amount\nF;950\nM;4.169\n")
    expect(page.get_by_text("Set the decimal mark")).to_be_visible()
    choose(page, "Decimal mark", "Comma")
    press(page, "Read again")
    expect(page.get_by_text("Decision: 1")).to_be_visible()
