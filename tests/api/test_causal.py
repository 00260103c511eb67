import pytest

from forsetiml.tables.table import ReadOptions
from forsetiml.workbench.datasets import add_dataset
from forsetiml.workbench.jobs import wait_for
from tests.causal.worlds import WORLDS, problem_of

FRAME = WORLDS["confounder"].draw(900, 0).drop(columns=["job", "noise", "hours"])
ROLES = problem_of(FRAME).roles


@pytest.fixture
def dataset_id(bench):
    return add_dataset(bench, "w.csv", FRAME.to_csv(index=False).encode(), ReadOptions(), ROLES).id


@pytest.fixture
def url(dataset_id):
    return f"/api/datasets/{dataset_id}/causal"


@pytest.fixture
def finish(bench, client, url):
    def advance(**query):
        while job := (view := client.post(f"{url}/advance", query_string=query).json)["job"]:
            wait_for(bench, job["id"]).raise_on_failure()
        return view

    return advance


def test_edits_and_marks_are_stored_and_everything_follows(client, url, finish):
    assert finish()["spec"] is None
    assert client.put(url, json={"proxies": ["skill"]}).json["job"]
    before = finish()["analysis"]
    assert before["metrics"]["no_proxy_discrimination"]["value"] == 1
    assert before["effects"]["indirect"]["high"] < 0

    moved = client.put(url, json={"proxies": ["skill"], "threshold": 0.9}).json
    assert (moved["job"], moved["graph"]["edges"]) == (None, [])
    assert moved["analysis"]["effects"] == before["effects"]

    client.put(url, json={"proxies": ["skill"]})
    edit = {"action": "remove", "source": "group", "target": "skill"}
    assert client.post(f"{url}/edits", json=edit).json["graph"]["no_proxy_discrimination"]["holds"]
    assert finish()["analysis"]["effects"]["indirect"]["value"] == 0

    refused = client.post(f"{url}/edits", json={"action": "add", "source": "y", "target": "skill"})
    assert (refused.status_code, client.put(url, json={"proxies": ["x"]}).status_code) == (400, 400)
    assert client.get(url).json["spec"]["removed"] == [{"source": "group", "target": "skill"}]


def test_a_change_of_roles_that_breaks_the_spec_is_explained(client, dataset_id, url):
    client.put(url, json={"constraints": {"required": [{"source": "group", "target": "skill"}]}})
    roles = ROLES.model_dump() | {"static": ["age", "skill"]}
    client.put(f"/api/datasets/{dataset_id}/roles", json=roles)
    assert "'skill' is static" in client.get(url).json["conflict"]
    assert client.put(url, json={}).json["conflict"] is None


def test_the_effects_on_a_run_are_those_on_its_decisions(bench, client, dataset_id, url, finish):
    spec = {"roles": ROLES.model_dump(), "model": "logistic_regression", "test_share": 0.5}
    started = client.post("/api/experiments", json={"dataset_id": dataset_id, "spec": spec}).json
    wait_for(bench, started["job"]["id"]).raise_on_failure()
    (run,) = client.put(url, json={}).json["runs"]
    analysis = finish(run_id=run["id"])["analysis"]
    gap = client.get(f"/api/runs/{run['id']}").json["run"]["metrics"][
        "statistical_parity_difference"
    ]
    assert analysis["effects"]["observed"]["value"] == pytest.approx(gap["value"])
    assert analysis["effects"]["direct"]["value"] == pytest.approx(0, abs=0.03)
    assert analysis["counterfactual_fairness"]["low"] > 0.05
    assert {e["source"] for e in analysis["edges"] if e["target"] == "y"} == {"age", "skill"}
    report_id = finish(run_id=run["id"])["report_id"]
    report = client.get(f"/api/analyses/{report_id}/presentation").json
    assert report["findings"][0]["text"].startswith("The rate of favorable decisions is")
    assert ["skill", "decision"] in [row[:2] for row in report["tables"]["edges"]["rows"]]
    assert client.get(url, query_string={"run_id": "other"}).status_code == 400


def test_the_conclusion_is_served_and_the_report_follows_the_graph(client, url, finish):
    client.put(url, json={})
    view = finish()
    effects = {name: abs(each["value"]) * 100 for name, each in view["analysis"]["effects"].items()}
    assert view["findings"][0]["text"].startswith(
        f"The rate of favorable outcomes is {effects['observed']:.1f} points lower for “u” than "
        f"for “p”. Among people alike in age, it is {effects['total']:.1f} points lower."
    )
    at = f"/api/analyses/{view['report_id']}"
    assert client.get(f"{at}/presentation").json["findings"] == view["findings"]
    client.put(url, json={"proxies": ["skill"]})
    with client.get(f"{at}/report") as page:
        assert "Paths through a proxy" in page.text
    assert client.get(f"{at}-unknown/presentation").status_code == 400
