import json

from playwright.sync_api import expect

from tests.browser.steps import choose, downloaded, field, press
from tests.causal.worlds import World

ROLES = {"target": "y", "favorable": ["1"], "sensitive": ["group"], "unprivileged": "u"}


def test_editing_the_graph_changes_the_failing_paths(page, refusals, api):
    frame = World(binary=True, direct=-1.5).draw(1_200, 0).drop(columns="job")
    frame["title"] = frame.group.where(frame.pop("noise") > 0.5, "none")
    dataset = api.upload("causal.csv", frame.to_csv(index=False).encode(), ROLES)
    page.goto(f"/data/{dataset['id']}/causal")

    press(page, "Learn the graph")
    expect(page.get_by_role("list", name="Findings").first).to_contain_text(
        "By name or values, 'age' is taken to be static"
    )
    page.get_by_role("button", name="Redo without title").click()
    expect(page.get_by_text("You left it out.")).to_be_visible()
    expect(page.get_by_role("figure", name="What makes up the gap")).to_be_visible()
    expect(page.get_by_text("runs both directly and through other columns")).to_be_visible()

    choose(page, "Proxies", "hours")
    proxy_paths = page.get_by_role("group", name="Paths and proxies")
    unresolved = page.get_by_role("group", name="Paths and resolving columns")
    add = page.get_by_role("group", name="Add an edge")

    def add_edge(source, target):
        for end, column in (("From", source), ("To", target)):
            field(add, end).click()
            page.get_by_role("option", name=column, exact=True).click()
        add.get_by_role("button", name="Add edge").press("Enter")

    add_edge("group", "hours")
    expect(proxy_paths).to_contain_text("Failing path found")
    expect(proxy_paths.get_by_role("button", name="group → hours → y")).to_be_visible()

    refusals.add(400)
    add_edge("y", "skill")
    expect(page.get_by_role("alert")).to_contain_text("'y' is the outcome")

    graph = page.get_by_role("region", name="Causal graph")
    graph.get_by_role("button", name="Show as table").click()
    direct = unresolved.get_by_role("button", name="group → y")
    expect(direct).to_be_visible()
    page.get_by_role("button", name="Remove group → y").press("Enter")
    expect(direct).to_have_count(0)

    page.reload()
    expect(proxy_paths.get_by_role("button", name="group → hours → y")).to_be_visible()
    expect(direct).to_have_count(0)
    file = downloaded(page, page.get_by_role("button", name="Export JSON"))
    exported = json.loads(file.read_text(encoding="utf-8"))
    assert exported["spec"]["removed"] == [{"source": "group", "target": "y"}]
    conclusion = page.get_by_text("runs both directly and through other columns").inner_text()
    report = downloaded(page, page.get_by_role("link", name="Report"))
    assert conclusion.strip() in report.read_text(encoding="utf-8")
    image = downloaded(page, graph.get_by_role("button", name="Save as image"))
    assert image.read_bytes().startswith(b"\x89PNG")
    assert api.get(f"/datasets/{dataset['id']}")["roles"]["static"] == []


def test_a_column_that_is_static_by_its_name_can_be_made_changeable(page, api):
    frame = World(binary=True).draw(400, 0)[["age", "group", "noise", "y"]]
    dataset = api.upload("causal.csv", frame.to_csv(index=False).encode(), ROLES)
    page.goto(f"/data/{dataset['id']}/causal")

    field(page, "Static columns").press("Backspace")
    choose(page, "Static columns", "noise")
    page.reload()
    press(page, "Learn the graph")
    expect(page.get_by_text("Among people alike in noise,")).to_be_visible()
    roles = api.get(f"/datasets/{dataset['id']}")["roles"]
    assert (roles["static"], roles["changeable"]) == (["noise"], ["age"])
