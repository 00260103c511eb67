import re

from playwright.sync_api import expect

from forsetiml.tables.samples.lending import LENDING_ROLES, simulate_lending
from tests.browser.steps import choose


def open_tab(page, api, roles, *methods):
    content = simulate_lending(800, 1).to_csv(index=False).encode()
    dataset = api.upload(f"{roles['target']}.csv", content, roles)
    run = api.train(dataset, *methods, parameters={"n_estimators": 20}, across_folds=False)["runs"][
        -1
    ]
    page.goto(f"/runs/{run['id']}/individuals")
    return run


def click_point(page, points, point):
    """The axes span the points exactly, inside the chart's margins."""
    chart = page.get_by_role("img", name="Map of people")
    box = chart.bounding_box()
    x, y = (
        (point[axis] - min(values)) / (max(values) - min(values))
        for axis in "xy"
        for values in [[other[axis] for other in points]]
    )
    chart.click(
        position={"x": 10 + x * (box["width"] - 20), "y": 10 + (1 - y) * (box["height"] - 20)}
    )


def test_from_the_map_to_a_recourse(page, api):
    run = open_tab(page, api, LENDING_ROLES.model_dump())
    expect(page.get_by_role("region", name="Clusters")).to_contain_text("Cluster 3")
    page.locator("label", has_text="Error").click()

    points = api.post(f"/runs/{run['id']}/individuals/map")["result"]["points"]
    loneliest = max(
        (point for point in points if point["decision"] == 0),
        key=lambda p: min(
            (p["x"] - o["x"]) ** 2 + (p["y"] - o["y"]) ** 2 for o in points if o != p
        ),
    )
    click_point(page, points, loneliest)
    expect(page.get_by_role("heading", name=f"Row {loneliest['row'] + 1}")).to_be_visible()
    expect(page.get_by_role("group", name="Only the group changed")).to_contain_text("never sees")
    expect(page.get_by_role("group", name="With its effects carried")).to_contain_text("income")

    choose(page, "Columns that may change", "income", "credit_score", "loan_amount", "purpose")
    choose(page, "Direction of income", "Only up")
    page.get_by_role("button", name="Find recourse").click()
    option = page.get_by_role("article", name="Option 1")
    expect(option).to_contain_text("approved")
    page.wait_for_url(re.compile("recourse="))
    page.reload()
    expect(option).to_be_visible()

    # Typing the option in, as it is displayed, gives the favorable decision.
    values = page.get_by_role("region", name="Values")
    for change in option.locator("div:has(> div > [aria-label=becomes])").all():
        column, _, value = change.locator("p").all_inner_texts()
        values.get_by_label(column, exact=True).first.fill(value)
    edited = page.get_by_role("status", name="With your edits")
    expect(edited).to_contain_text("approved")
    expect(edited).to_have_attribute("aria-busy", "false")

    page.locator("label", has_text="Across groups").click()
    page.get_by_role("button", name="Compare the groups").click()
    expect(page.get_by_role("figure", name="Share whose decision flips")).to_be_visible()
    shares = page.get_by_role("figure", name="Share with recourse")
    expect(shares).to_be_visible()
    shares.get_by_role("button", name="Show as table").click()
    expect(shares.get_by_role("row", name=re.compile(r"Female \(\d+ of \d+\)"))).to_be_visible()


def test_from_a_filter_to_a_wanted_prediction(page, refusals, api, check_page):
    roles = {
        "problem": "regression",
        "target": "loan_amount",
        "sensitive": ["ethnicity"],
        "ignore": ["model_score", "model_decision", "loan_status"],
    }
    page.emulate_media(color_scheme="dark")
    open_tab(page, api, roles, "quantile_matching")
    page.locator("label", has_text="Error").click()
    page.locator("label", has_text="Filter").click()
    choose(page, "Filter by", "income")
    page.get_by_label("income to").fill("30000")
    expect(page.get_by_role("status").filter(has_text="match")).to_have_text(
        re.compile(r"^\d\d? row")
    )
    page.get_by_role("table", name="Matching rows").get_by_role("link").first.click()

    refusals.add(400)
    choose(page, "Columns that may change", "income", "credit_score")
    page.get_by_role("button", name="Find recourse").click()
    expect(page.get_by_role("alert")).to_contain_text("Give the wanted prediction")
    page.get_by_label("Wanted: at least").fill("1000000")
    page.get_by_role("button", name="Find recourse").click()
    expect(page.get_by_role("alert")).to_contain_text("None found")
    page.set_viewport_size({"width": 390, "height": 800})
    check_page()

    page.get_by_label("Row number").fill("801")
    page.get_by_role("button", name="Open row").click()
    expect(page.get_by_role("alert")).to_contain_text("the file has 800")
