import re

from playwright.sync_api import expect

from tests.browser import awkward
from tests.browser.steps import choose, cut_at, drop, field, press


def test_sample_from_landing_page_to_roles(page):
    page.goto("/data")
    expect(page.get_by_role("heading", name="Your data sets")).to_be_visible()

    press(page, "Load the lending sample")
    expect(page.get_by_role("cell", name="A00001")).to_be_visible()
    press(page, "next rows")
    page.reload()
    expect(page.get_by_role("cell", name="A00011")).to_be_visible()

    press(page, "Enlarge income")
    press(page, "Show as table")
    bins = page.get_by_role("dialog").locator("td:last-child").all_inner_texts()
    assert sum(int(count.replace(",", "")) for count in bins) == 4_000
    page.keyboard.press("Escape")

    page.get_by_role("tab", name="Roles").click()
    expect(page.get_by_text("4,000 of 4,000 rows used")).to_be_visible()
    expect(page.get_by_text("'applicant_id' looks like an identifier")).to_be_visible()


def test_refused_file_is_corrected_then_deleted(page, refusals, check_page):
    refusals.add(400)
    page.goto("/data")
    drop(page, "empty.csv", "")
    expect(page.get_by_text("The file is empty.")).to_be_visible()

    rows = "".join(f"Łódź;{20 + n};{n + 1}.250\n" for n in range(20))
    drop(page, "messy.csv", f"Export\n\ncity;age;pay\n{rows}Łódź;unknown;950\n", "utf-16")
    expect(page.get_by_text("'unknown' on line 24")).to_be_visible()
    press(page, "Read it as numbers")
    expect(field(page, "Decimal mark")).to_have_accessible_description(re.compile("'1.250' on"))
    check_page()
    choose(page, "Decimal mark", "Comma")
    press(page, "Read again")

    page.get_by_role("tab", name="Table").click()
    expect(page.get_by_text("Skipped 1 title row, on line 1.")).to_be_visible()
    pay = page.get_by_role("article", name="pay")
    expect(pay).to_contain_text("20,250")
    press(page, "Make corrections")
    page.get_by_label("Encoding").first.fill("klingon")
    press(page, "Read again")
    expect(page.get_by_text("There is no text encoding 'klingon'")).to_be_visible()
    press(page, "Cancel")
    page.get_by_label("Type of pay").select_option("Categories")
    expect(pay.get_by_role("listitem").first).to_contain_text("1.250")

    page.get_by_role("main").get_by_role("link", name="Data Analysis").click()
    press(page, "Delete messy.csv")
    expect(page.get_by_role("dialog")).to_contain_text("The uploaded file with its 21 rows")
    press(page, "Delete data set")
    expect(page.get_by_role("link", name="messy.csv")).to_have_count(0)


def test_deleting_names_everything_that_would_go(page, api, check_page):
    frame = awkward.awkward_frame().head(300)
    dataset = api.upload("doomed.csv", frame.to_csv(index=False), awkward.ROLES)
    run = api.train(dataset, model="logistic_regression")["runs"][0]["id"]
    files = {"file": ("new.csv", frame.head().to_csv(index=False))}
    api.request("POST", f"/runs/{run}/predictions", files=files)
    api.post(f"/runs/{run}/individuals/metrics", {"distance": "euclidean"})
    api.request("PUT", f"/datasets/{dataset['id']}/causal", json={})
    page.goto("/data")
    press(page, "Delete doomed.csv")
    expect(page.get_by_role("dialog").get_by_role("listitem")).to_have_text(
        [
            "The uploaded file with its 300 rows, and its roles",
            "1 experiment",
            "1 uploaded file of new rows, with its decisions",
            "1 trained model, with its test predictions",
            "The causal analysis, with your constraints and edits",
            "The results about individuals: maps, counterfactuals and recourse",
        ]
    )
    check_page()


def test_roles_are_checked_as_they_are_chosen(page, api):
    rows = "".join(
        f"{awkward.MARKUP if n % 3 else 'B'},{20 + n},{'?' if n == 0 else n % 2},X\n"
        for n in range(40)
    )
    dataset = api.upload("hiring.csv", f"team,age,hired,site\n{rows}".encode())
    page.goto(f"/data/{dataset['id']}")
    page.get_by_role("link", name="Choose roles").click()
    choose(page, "Target", "hired")
    expect(page.get_by_role("checkbox", name="1", exact=True)).to_be_checked()

    choose(page, "Sensitive columns", "site")
    expect(page.get_by_text("gives only one group, 'X'")).to_be_visible()
    expect(page.get_by_role("button", name="Save and audit")).to_be_disabled()
    field(page, "Sensitive columns").press("Backspace")
    choose(page, "Sensitive columns", "team")
    choose(page, "Sensitive columns", "age")
    field(page, "Cut points for age").fill("10,000")
    page.keyboard.press("Enter")
    expect(page.get_by_text("without thousands separators")).to_be_visible()
    cut_at(page, "age", "25")
    expect(page.get_by_role("list", name="Rows by group")).to_contain_text(
        f"{awkward.MARKUP} & <=25"
    )
    expect(page.get_by_text("Left out: 1 with no outcome.")).to_be_visible()

    page.reload()
    choose(page, "Unprivileged group", "B & >25 (12 rows)")
    expect(page.get_by_role("heading", name="2 groups")).to_be_visible()
    press(page, "Save and audit")
    page.wait_for_url("**/audit")
    saved = api.get(f"/datasets/{dataset['id']}")["roles"]
    assert (saved["favorable"], saved["cuts"]) == (["1"], {"age": [25]})
    assert saved["unprivileged"] == "B & >25"


def test_file_without_a_header_is_read_with_the_switch(page, refusals, check_page, cases):
    refusals.add(400)
    page.goto("/data")
    drop(page, "headerless.data", (cases / "headerless.data").read_text())
    expect(page.get_by_text("Line 1 holds data")).to_be_visible()
    page.get_by_role("switch", name="The file has no header").check()
    field(page, "Column names").press_sequentially("age,sex,job,ok")
    check_page()
    press(page, "Read again")

    page.get_by_role("tab", name="Table").click()
    expect(page.get_by_role("article", name="ok", exact=True)).to_be_visible()
    expect(page.get_by_text("60 rows").first).to_be_visible()
