from playwright.sync_api import expect

from tests.browser.steps import switch_to


def test_a_link_opens_at_its_term(page):
    page.goto("/glossary#theil_index")
    entry = page.get_by_role("article", name="Theil index")
    expect(entry).to_be_in_viewport()
    expect(entry).to_contain_text("When it misleads")


def test_a_search_survives_a_reload(page, check_page):
    page.goto("/glossary")
    search = page.get_by_label("Search the glossary")
    search.press_sequentially("equalized odds")
    switch_to(page, "Notions")
    page.wait_for_url("**/glossary?q=equalized+odds&show=notions")
    page.reload()
    expect(page.get_by_role("heading", level=3)).to_have_text(["Equalized odds"])
    page.set_viewport_size({"width": 390, "height": 800})
    check_page()

    search.fill("no such thing")
    page.get_by_role("button", name="Show all terms").click()
    expect(page.get_by_role("article", name="Disparate impact")).to_be_visible()
