import pytest

from forsetiml.workbench.jobs import wait_for


@pytest.fixture
def sample(client):
    return client.post("/api/datasets/sample").json


def start(client, sample, **spec):
    body = {"dataset_id": sample["id"], "spec": {"roles": sample["roles"], **spec}}
    return client.post("/api/audits", json=body)


def test_an_audit_runs_as_a_job_and_can_be_downloaded(client, bench, sample):
    job = start(client, sample, adverse_impact={"sex": "gender", "race": "ethnicity"}).json
    assert wait_for(bench, job["id"]).state == "done"
    stored = client.get(f"/api/audits/{job['analysis_id']}").json
    assert stored["result"]["id"] == stored["id"]
    assert stored["result"]["proxies"]["columns"][0]["column"] == "retail_share"

    address = f"/api/analyses/{stored['id']}"
    report = client.get(f"{address}/report")
    assert report.headers["Content-Disposition"].startswith("attachment")
    assert sample["data_hash"] in report.text
    assert "selection_by_both" in [
        each["name"] for each in client.get(f"{address}/tables").json["tables"]
    ]
    assert client.get(f"{address}/tables/groups").mimetype == "text/csv"
    assert len(client.get(f"{address}/tables/groups?format=json").json["rows"]) == 2
    assert client.get(f"{address}/tables/none").status_code == 400


@pytest.mark.parametrize(
    ("spec", "field"),
    [
        ({"cutoff": 0.5}, "cutoff"),
        ({"tolerances": {"ratio": 2}}, "ratio"),
        ({"adverse_impact": {"sex": "gender", "race": "income"}}, "adverse_impact.race"),
    ],
)
def test_bad_settings_are_refused_before_anything_is_stored(client, sample, spec, field):
    response = start(client, sample, **spec)
    assert (response.status_code, response.json["error"]["field"]) == (400, field)
    assert client.get("/api/history").json["total"] == 0
