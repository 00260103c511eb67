import re

from playwright.sync_api import expect

MARKUP = "<img src=x onerror=alert(1)>"


def drop(page, name, text, encoding="utf-8"):
    file = {"name": name, "mimeType": "text/csv", "buffer": text.encode(encoding)}
    page.get_by_label("Drop a file here").set_input_files(file)


def click(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def field(page, label):
    return page.get_by_role("combobox", name=label, exact=True)


def choose(page, label, option):
    field(page, label).click()
    page.get_by_role("option", name=option).click()
    page.keyboard.press("Escape")


def test_sample_from_landing_page_to_roles(page, screenshot, check_page):
    page.goto("/data")
    expect(page.get_by_role("heading", name="Your data sets")).to_be_visible()
    screenshot("data-landing")
    check_page()

    click(page, "Load the lending sample")
    expect(page.get_by_role("cell", name="A00001")).to_be_visible()
    screenshot("data-table")
    check_page()
    click(page, "next rows")
    page.reload()
    expect(page.get_by_role("cell", name="A00011")).to_be_visible()

    page.get_by_role("tab", name="Roles").click()
    expect(page.get_by_text("4,000 of 4,000 rows used")).to_be_visible()
    expect(page.get_by_text("'applicant_id' looks like an identifier")).to_be_visible()
    screenshot("data-roles")
    check_page()


def test_refused_file_is_corrected_then_deleted(page, refusals, screenshot, check_page):
    refusals.add(400)
    page.goto("/data")
    drop(page, "empty.csv", "")
    expect(page.get_by_text("The file is empty.")).to_be_visible()

    rows = "".join(f"Łódź;{20 + n};{n + 1}.250\n" for n in range(20))
    drop(page, "messy.csv", f"Export\n\ncity;age;pay\n{rows}Łódź;unknown;950\n", "utf-16")
    expect(page.get_by_text("'unknown' on line 24")).to_be_visible()
    screenshot("data-refused")
    click(page, "Read it as numbers")
    expect(field(page, "Decimal mark")).to_have_accessible_description(re.compile("'1.250' on"))
    check_page()
    choose(page, "Decimal mark", "Comma")
    click(page, "Read again")

    expect(page.get_by_text("Skipped 1 title row, on line 1.")).to_be_visible()
    pay = page.get_by_role("article", name="pay")
    expect(pay).to_contain_text("20,250")
    click(page, "Make corrections")
    page.get_by_label("Encoding").first.fill("klingon")
    click(page, "Read again")
    expect(page.get_by_text("There is no text encoding 'klingon'")).to_be_visible()
    screenshot("data-correction")
    click(page, "Cancel")
    page.get_by_label("Type of pay").select_option("Categories")
    expect(pay.get_by_role("listitem").first).to_contain_text("1.250")

    page.get_by_role("main").get_by_role("link", name="Data Analysis").click()
    click(page, "Delete messy.csv")
    expect(page.get_by_role("dialog")).to_contain_text("its 21 rows are removed for good")
    screenshot("data-delete")
    click(page, "Delete data set")
    expect(page.get_by_role("link", name="messy.csv")).to_have_count(0)


def test_roles_are_checked_as_they_are_chosen(page, api, screenshot):
    rows = "".join(
        f"{MARKUP if n % 3 else 'B'},{20 + n},{'?' if n == 0 else n % 2},X\n" for n in range(40)
    )
    dataset = api.upload("hiring.csv", f"team,age,hired,site\n{rows}".encode())
    page.goto(f"/data/{dataset['id']}")
    page.get_by_role("link", name="Choose roles").click()
    choose(page, "Target", "hired")
    expect(page.get_by_role("checkbox", name="1", exact=True)).to_be_checked()

    choose(page, "Sensitive columns", "site")
    expect(page.get_by_text("gives only one group, 'X'")).to_be_visible()
    expect(page.get_by_role("button", name="Save and audit")).to_be_disabled()
    screenshot("data-roles-fault")
    field(page, "Sensitive columns").press("Backspace")
    choose(page, "Sensitive columns", "team")
    choose(page, "Sensitive columns", "age")
    page.get_by_label("Cut points for age").first.fill("25")
    page.keyboard.press("Enter")
    expect(page.get_by_role("list", name="Rows by group")).to_contain_text(f"{MARKUP} & <=25")
    expect(page.get_by_text("Left out: 1 with no outcome.")).to_be_visible()

    page.reload()
    choose(page, "Unprivileged group", "B & >25 (12 rows)")
    expect(page.get_by_role("heading", name="2 groups")).to_be_visible()
    click(page, "Save and audit")
    page.wait_for_url("**/audit")
    saved = api.get(f"/datasets/{dataset['id']}")["roles"]
    assert (saved["favorable"], saved["cuts"]) == (["1"], {"age": [25]})
    assert saved["unprivileged"] == "B & >25"
