import io
import pickle

import pandas as pd
import pytest

from forsetiml.api.app import create_app
from forsetiml.settings import Settings
from forsetiml.tables.samples.lending import lending_sample
from forsetiml.workbench.bench import Workbench
from forsetiml.workbench.jobs import wait_for


@pytest.fixture
def request_body(client):
    dataset = client.post("/api/datasets/sample").json
    spec = {"roles": dataset["roles"], "across_folds": False}
    spec["parameters"] = {"n_estimators": 10, "max_depth": 3}
    return {"dataset_id": dataset["id"], "spec": spec}


def finish(bench, client, answer):
    assert answer.status_code == 202, answer.json
    assert wait_for(bench, answer.json["job"]["id"]).state == "done"
    return client.get(f"/api/experiments/{answer.json['id']}").json


@pytest.fixture
def experiment(bench, client, request_body):
    return finish(bench, client, client.post("/api/experiments", json=request_body))


def methods(*names):
    return {"mitigations": [{"steps": [{"method": name}]} for name in names]}


def test_a_rerun_repeats_a_mitigation_that_failed(bench, client, request_body, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr("forsetiml.mitigation.preprocessing.Reweighing.prepare", None)
        started = client.post("/api/experiments", json=request_body | methods("reweighing")).json
        assert wait_for(bench, started["job"]["id"]).state == "failed"
    again = finish(bench, client, client.post(f"/api/experiments/{started['id']}/rerun"))
    assert [run["mitigation"] for run in again["runs"]] == [None, "reweighing"]


def test_a_run_is_trained_once_and_a_failure_ends_with_its_success(
    bench, client, experiment, monkeypatch
):
    path = f"/api/experiments/{experiment['id']}"

    def entry():
        [found] = client.get("/api/history").json["entries"]
        return found["state"], found["missing"], len(found["runs"])

    with monkeypatch.context() as patch:
        patch.setattr("forsetiml.mitigation.preprocessing.Reweighing.prepare", None)
        wait_for(
            bench, client.post(f"{path}/mitigations", json=methods("reweighing")).json["job"]["id"]
        )
    assert entry() == ("done", ["Reweighing"], 1)
    mended = finish(bench, client, client.post(f"{path}/mitigations", json=methods("reweighing")))
    assert (mended["failed"], entry()) == ([], ("done", [], 2))
    again = client.post(f"{path}/mitigations", json=methods("reweighing", "group_thresholds"))
    assert again.json["repeated"] == ["Reweighing"]
    assert len(finish(bench, client, again)["runs"]) == 3


def test_mitigate_rerun_rename_rank_and_restart(bench, client, experiment):
    path = f"/api/experiments/{experiment['id']}"
    first = finish(bench, client, client.post(f"{path}/mitigations", json=methods("reweighing")))
    again = finish(bench, client, client.post(f"{path}/rerun"))
    assert [run["mitigation"] for run in again["runs"]] == [None, "reweighing"]
    assert [run["metrics"] for run in again["runs"]] == [run["metrics"] for run in first["runs"]]
    client.patch(f"/api/analyses/{again['id']}", json={"name": "100% mine"})

    with Workbench(Settings()) as reopened:
        restarted = create_app(reopened).test_client()
        assert restarted.get(path).json == first
        found = restarted.get("/api/history", query_string={"search": "%"}).json
        assert [entry["name"] for entry in found["entries"]] == ["100% mine"]
        ids = [run["id"] for run in first["runs"] + again["runs"]]
        ranking = restarted.post("/api/ranking", json={"run_ids": ids, "weights": {"auc": 1}}).json
        assert [[ranked["rank"] for ranked in group] for group in ranking["groups"]] == [
            [1, 1, 3, 3]
        ]


@pytest.mark.parametrize(
    ("change", "field"),
    [
        ({"model": "oracle"}, "model"),
        ({"parameters": {"max_depth": 0}}, "parameters.max_depth"),
        ({"parameters": {"nthread": 4}}, "parameters.nthread"),
        ({"test_share": 0.99}, "test_share"),
    ],
)
def test_bad_settings_are_refused_beside_their_field(client, request_body, change, field):
    request_body["spec"].update(change)
    assert client.post("/api/experiments", json=request_body).json["error"]["field"] == field
    assert client.get("/api/history").json["total"] == 0


def test_applying_several_skips_those_that_cannot_work(bench, client, experiment):
    path = f"/api/experiments/{experiment['id']}/mitigations"
    body = methods("quantile_matching", "reweighing")
    assert client.post(path, json=body).status_code == 400
    started = client.post(path, json={**body, "skip_refused": True})
    assert "does not serve classification" in started.json["refused"][0]["reason"]
    assert len(finish(bench, client, started)["runs"]) == 2


@pytest.mark.parametrize(
    "locale", [{"sep": ",", "decimal": "."}, {"sep": ";", "decimal": ","}], ids=["us", "german"]
)
def test_the_downloaded_pipeline_decides_as_the_server_does(bench, client, experiment, locale):
    run = experiment["runs"][0]["id"]
    rows = pd.read_csv(io.BytesIO(lending_sample()), nrows=200)
    file = io.BytesIO(rows.to_csv(index=False, **locale).encode())
    job = client.post(f"/api/runs/{run}/predictions", data={"file": (file, "new.csv")})
    wait_for(bench, job.json["id"]).raise_on_failure()
    served = client.get(f"/api/predictions/{job.json['analysis_id']}/csv").data
    served = pd.read_csv(io.BytesIO(served), **locale)
    pd.testing.assert_frame_equal(served[rows.columns], rows)
    local = pickle.loads(client.get(f"/api/runs/{run}/pipeline").data).predict(rows)
    assert list(served.decision) == list(local.decision)
    assert list(served.score) == pytest.approx(list(local.score))


def test_a_run_lists_its_own_uploads_until_they_are_deleted(bench, client, experiment):
    path = f"/api/experiments/{experiment['id']}/mitigations"
    runs = finish(bench, client, client.post(path, json=methods("reweighing")))["runs"]
    own, other = (f"/api/runs/{run['id']}/predictions" for run in runs)
    for name, rows in [("good.csv", lending_sample()), ("bad.csv", b"a,b\n1,2\n")]:
        wait_for(bench, client.post(own, data={"file": (io.BytesIO(rows), name)}).json["id"])
    bad, good = client.get(own).json["uploads"]
    assert (bad["job"]["state"], good["name"]) == ("failed", "Decisions for good.csv")
    assert client.get(other).json["uploads"] == []
    client.delete(f"/api/analyses/{bad['id']}")
    assert client.get(own).json["uploads"] == [good]


def test_deleting_a_data_set_removes_all_that_was_made_from_it(client, experiment, home):
    assert client.delete(f"/api/datasets/{experiment['dataset_id']}").status_code == 204
    assert client.get(f"/api/runs/{experiment['runs'][0]['id']}").status_code == 404
    assert list(home.glob("files-*/*")) == []


def test_a_refused_setting_is_called_by_its_title(client):
    dataset = client.post("/api/datasets/sample").json
    for settings, said in [
        ({"test_share": 0.9}, "Share of test rows must be "),
        ({"parameters": {"max_depth": "deep"}}, "XGBoost: Tree depth must be a whole number"),
    ]:
        body = {"dataset_id": dataset["id"], "spec": {"roles": dataset["roles"], **settings}}
        error = client.post("/api/experiments/plan", json=body).json["error"]
        assert error["message"].startswith(said)
