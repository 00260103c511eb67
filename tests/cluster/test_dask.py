import os
import signal
from collections import Counter
from contextlib import closing

import psycopg
import pytest

import forsetiml
from forsetiml.jobs import cluster as cluster_module
from forsetiml.jobs import cluster_worker
from forsetiml.jobs.cluster import DaskExecutor
from forsetiml.jobs.cluster_worker import RECEIPTS, has_table
from forsetiml.jobs.runner import Runner
from forsetiml.storage.records import AnalysisRecord
from forsetiml.workbench.jobs import cancel_job, get_job, wait_for
from tests.analyses.study.applicants import KEYWORDS, applicants
from tests.jobs.sample_tasks import actions, sample_jobs, sample_workflow
from tests.servers import connected, free_port, serving, wait_until

MODELS = ["xgboost", "logistic_regression"]


def test_a_study_there_gives_the_local_numbers_though_a_worker_is_killed(cluster, database_url):
    frame, home = applicants(1500), cluster.hidden / "home"
    local = forsetiml.study(frame, **KEYWORDS, model=MODELS, folds=2)
    settings = {"FORSETIML_DASK_SCHEDULER": cluster.address, **cluster.tls}
    with serving(home, **settings) as url, connected(url) as api:
        pids = cluster.pids()
        assert set(cluster.client.run(os.path.exists, str(home)).values()) == {False}
        dataset = api.upload("loans.csv", frame.to_csv(index=False).encode())
        spec = {"roles": KEYWORDS, "models": MODELS, "folds": 2}
        study = api.post("/studies", {"dataset_id": dataset["id"], "spec": spec})

        def busy_midway():
            tasks = api.get(f"/jobs/{study['job']['id']}")["tasks"]
            if any(task["state"] == "done" for task in tasks):
                return [address for address, keys in cluster.client.processing().items() if keys]
            return None

        os.kill(pids[wait_until(busy_midway)[0]], signal.SIGKILL)
        api.finish(study["job"])
        arms = api.get(f"/studies/{study['id']}")["arms"]
        assert arms == [arm.model_dump(mode="json") for arm in local.arms]

        receipts = Counter(tuple(event) for _, event in cluster.client.get_events(RECEIPTS))
        assert len(receipts) >= 2
        assert set(receipts.values()) == {1}
        with psycopg.connect(database_url) as connection:
            assert connection.execute("SELECT id FROM analyses").fetchall() == [(study["id"],)]
        assert not list(home.glob("*.db"))

        def kept():
            return any(cluster.client.run(has_table, dataset["data_hash"]).values())

        assert kept()
        api.request("DELETE", f"/datasets/{dataset['id']}")
        wait_until(lambda: not kept(), "the workers to drop the table")
        assert not list(home.glob("files-*/*"))


@pytest.fixture
def on_cluster(bench, cluster):
    cluster.pids()
    with closing(
        Runner(bench.store, DaskExecutor(cluster.address), False, sample_workflow)
    ) as runner:
        yield runner


def test_a_cancelled_task_finishes_and_its_result_is_dropped(bench, cluster, on_cluster, trace):
    job = sample_jobs(bench, trace)(on_cluster, "hold", then="count")
    wait_until(lambda: get_job(bench, job.id).tasks[0].step == "Holding")
    pids = cluster.pids()
    cancel_job(bench, job.id)
    wait_until(lambda: not any(cluster.client.processing().values()), "Dask to hear of it")
    trace.with_suffix(".go").touch()
    wait_until(
        lambda: not any(cluster.client.run(lambda: cluster_worker.one_at_a_time.locked()).values())
    )
    assert cluster.pids() == pids
    assert (get_job(bench, job.id).state, actions(trace)) == ("cancelled", ["hold"])
    with bench.store.reading() as session:
        assert session.get(AnalysisRecord, job.analysis_id).result is None


def test_a_worker_with_another_version_is_refused(bench, on_cluster, trace, monkeypatch):
    monkeypatch.setattr(cluster_module, "version", lambda _: "99")
    job = wait_for(bench, sample_jobs(bench, trace)(on_cluster, "count").id)
    assert "Install 99 on every worker" in job.tasks[0].failure.message


def test_a_task_that_keeps_killing_workers_fails_clearly(bench, on_cluster, trace):
    job = wait_for(bench, sample_jobs(bench, trace)(on_cluster, "die").id)
    assert "died 2 times" in job.tasks[0].failure.message
    assert actions(trace) == ["die", "die"]


def test_a_scheduler_that_is_down_is_named(cli, tmp_path, monkeypatch):
    address = f"tls://127.0.0.1:{free_port()}"
    monkeypatch.setenv("FORSETIML_DASK_SCHEDULER", address)
    monkeypatch.setattr(cluster_module, "_CONNECT_SECONDS", 0.2)
    applicants(200).to_csv(file := tmp_path / "loans.csv", index=False)
    failed = cli("audit", file, "--target", "repaid", "--favorable", "yes", "--sensitive", "sex")
    assert failed.status == 1
    assert f"The Dask scheduler at {address} cannot be reached" in failed.err
    assert cli("history").status == 0
