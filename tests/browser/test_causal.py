import json

from playwright.sync_api import expect

from tests.causal.worlds import World

ROLES = {"target": "y", "favorable": ["1"], "sensitive": ["group"], "unprivileged": "u"}


def test_editing_the_graph_changes_the_failing_paths(page, api, refusals, screenshot, check_page):
    frame = World(binary=True, direct=-1.5).draw(1_200, 0).drop(columns="job")
    frame["title"] = frame.group.where(frame.pop("noise") > 0.5, "none")
    dataset = api.upload("causal.csv", frame.to_csv(index=False).encode(), ROLES)
    page.goto(f"/data/{dataset['id']}/causal")

    def choose(label, option):
        page.get_by_role("combobox", name=label, exact=True).focus()
        page.keyboard.type(option)
        page.get_by_role("option", name=option, exact=True).and_(page.locator("div")).click()
        page.keyboard.press("Escape")

    choose("Static columns", "age")
    page.get_by_role("button", name="Learn the graph").click()
    page.get_by_role("button", name="Redo without title").click()
    expect(page.get_by_text("You left it out.")).to_be_visible()
    expect(page.get_by_role("figure", name="What makes up the gap")).to_be_visible()
    expect(page.get_by_text("runs both directly and through other columns")).to_be_visible()

    choose("Proxies", "hours")
    proxy_paths = page.get_by_role("group", name="Paths and proxies")
    unresolved = page.get_by_role("group", name="Paths and resolving columns")
    add = page.get_by_role("group", name="Add an edge")

    def add_edge(source, target):
        add.get_by_label("From").select_option(source)
        add.get_by_label("To").select_option(target)
        add.get_by_role("button", name="Add edge").press("Enter")

    add_edge("group", "hours")
    expect(proxy_paths.get_by_role("button", name="group → hours → y")).to_be_visible()
    check_page()
    screenshot("causal")

    refusals.add(400)
    add_edge("y", "skill")
    expect(page.get_by_role("alert")).to_contain_text("'y' is the outcome")

    page.get_by_text("Table", exact=True).last.click()
    direct = unresolved.get_by_role("button", name="group → y")
    expect(direct).to_be_visible()
    page.get_by_role("button", name="Remove group → y").press("Enter")
    expect(direct).to_have_count(0)

    page.reload()
    expect(proxy_paths.get_by_role("button", name="group → hours → y")).to_be_visible()
    expect(direct).to_have_count(0)
    with page.expect_download() as saved:
        page.get_by_role("button", name="Export JSON").click()
    exported = json.loads(saved.value.path().read_text(encoding="utf-8"))
    assert exported["spec"]["removed"] == [{"source": "group", "target": "y"}]
    with page.expect_download() as saved:
        page.get_by_role("button", name="Save image").click()
    assert saved.value.path().read_bytes().startswith(b"\x89PNG")
