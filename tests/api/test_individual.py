import io

import pytest

from forsetiml.workbench.jobs import wait_for
from tests.individual.cohorts import workers

ROLES = {"target": "hired", "favorable": ["yes"], "sensitive": ["sex"], "ignore": ["pay"]}
HOURS = {"mutable": [{"column": "hours", "direction": "up"}]}


@pytest.fixture
def run(bench, client):
    file = (io.BytesIO(workers(300).to_csv(index=False).encode()), "workers.csv")
    dataset = client.post("/api/datasets", data={"file": file}).json
    client.put(f"/api/datasets/{dataset['id']}/roles", json=ROLES)
    spec = {"roles": ROLES, "model": "logistic_regression"}
    started = client.post("/api/experiments", json={"dataset_id": dataset["id"], "spec": spec}).json
    assert wait_for(bench, started["job"]["id"]).state == "done"
    [run] = client.get(f"/api/experiments/{started['id']}").json["runs"]
    return client.get(f"/api/runs/{run['id']}").json


def test_slow_work_is_stored_once_and_deleted_with_its_experiment(bench, client, run):
    path = f"/api/runs/{run['run']['id']}/individuals"
    bodies = {"map": None, "metrics": {"distance": "gower"}, "counterfactuals": None}
    results = {}
    for name, body in {**bodies, "recourse": HOURS}.items():
        job = client.post(f"{path}/{name}", json=body).json["job"]
        wait_for(bench, job["id"]).raise_on_failure()
        again = client.post(f"{path}/{name}", json=body).json
        assert again["job"]["id"] == job["id"]
        results[name] = again["result"]
    assert len(results["map"]["points"]) == run["run"]["test_rows"]
    assert set(results["metrics"]["metrics"]) == {"consistency", "sensitivity", "local_lipschitz"}
    assert results["metrics"]["metrics"].items() <= run["run"]["metrics"].items()
    rejected = client.post(f"{path}/search", json={"favorable": False}).json["total"]
    assert sum(group["searched"] for group in results["recourse"]["groups"]) == rejected

    client.delete(f"/api/analyses/{run['experiment']['id']}")
    assert client.get(f"/api/jobs/{job['id']}").status_code == 404
    assert client.get(path).status_code == 404


def test_later_statements_about_causes_are_followed(client, run):
    path, dataset = f"/api/runs/{run['run']['id']}", run["experiment"]["dataset_id"]
    assert "hours" in client.get(f"{path}/rows/0/counterfactual").json["carried"]["changes"]
    spec = {"constraints": {"tiers": [["hours"], ["sex", "age", "rate", "job"]]}}
    assert client.put(f"/api/datasets/{dataset}/causal", json=spec).status_code == 200
    moved = client.get(f"{path}/rows/0/counterfactual").json
    assert moved["held"] == ["age", "hours"]  # an age is static by default
    assert "hours" not in moved["carried"]["changes"]
    assert (
        "follow the data set's causal graph" in client.get(f"{path}/individuals").json["graph_note"]
    )

    assert client.post(f"{path}/rows/0/recourse", json=HOURS).status_code == 200
    client.put(f"/api/datasets/{dataset}/roles", json={**ROLES, "static": ["hours"]})
    for route in ("rows/0/recourse", "individuals/recourse"):
        error = client.post(f"{path}/{route}", json=HOURS).json["error"]
        assert error == {"message": "'hours' cannot be changed: it is static.", "field": "mutable"}
