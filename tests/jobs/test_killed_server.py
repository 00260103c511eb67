import os
import signal
import subprocess

import httpx

from tests.servers import PATIENCE_SECONDS, Api, server_process, serving, wait_until


def connect(url):
    return httpx.Client(base_url=url, timeout=PATIENCE_SECONDS, trust_env=False)


def living():
    """Each running process's parent."""
    listing = subprocess.check_output(["ps", "-A", "-o", "pid=,ppid=,stat="], text=True)
    rows = map(str.split, listing.splitlines())
    return {int(pid): int(parent) for pid, parent, state in rows if not state.startswith("Z")}


def children(pid):
    return [child for child, parent in living().items() if parent == pid]


def test_a_killed_server_leaves_no_worker_and_the_next_finishes_its_job(home):
    methods = ["grid_search", "reweighing"]
    with server_process(home, FORSETIML_WORKERS="1") as (url, process), connect(url) as client:
        api = Api(client)
        dataset = api.sample()
        request = {
            "dataset_id": dataset["id"],
            "spec": {"roles": dataset["roles"]},
            "mitigations": [{"steps": [{"method": method}]} for method in methods],
        }
        started = api.post("/experiments", request)
        path = f"/experiments/{started['id']}"
        baseline = wait_until(lambda: api.get(path)["runs"], "the baseline")[0]
        [web_worker] = children(process.pid)
        workers = children(web_worker)
        assert api.get(f"/jobs/{started['job']['id']}")["state"] == "running"
        # Gunicorn's worker too, so that nothing gets the chance to tidy up.
        for each in (process.pid, web_worker):
            os.kill(each, signal.SIGKILL)
    assert workers
    wait_until(lambda: living().keys().isdisjoint(workers), "the workers to exit")

    with serving(home, FORSETIML_WORKERS="1") as url, connect(url) as client:
        api = Api(client)
        api.finish(started["job"])
        runs = api.get(path)["runs"]
        assert api.get(f"/datasets/{dataset['id']}") == dataset
    assert runs[0] == baseline
    assert [run["mitigation"] for run in runs] == [None, *methods]
