import json
import subprocess
from contextlib import closing
from http.client import HTTPConnection

import psutil

from tests.analyses.study.applicants import applicants
from tests.servers import COMMAND, connected, server_process, serving, wait_until

METHODS = ["grid_search", "reweighing"]


def start_experiment(api, dataset):
    request = {
        "dataset_id": dataset["id"],
        "spec": {"roles": dataset["roles"]},
        "mitigations": [{"steps": [{"method": method}]} for method in METHODS],
    }
    return api.post("/experiments", request)


def half_an_upload(url):
    connection = HTTPConnection(url.removeprefix("http://"))
    body = b'--cut\r\nContent-Disposition: form-data; name="file"; filename="a.csv"\r\n\r\n'
    body += b"a,b\n" + b"1,2\n" * 200_000
    headers = {"Content-Type": "multipart/form-data; boundary=cut", "Content-Length": 2 * len(body)}
    connection.request("POST", "/api/datasets", body, headers)
    return closing(connection)


def gone(processes):
    listed = psutil.process_iter(["status"])
    return not any(each in processes and each.info["status"] != "zombie" for each in listed)


def test_a_killed_server_leaves_no_worker_and_the_next_finishes_its_job(home):
    with server_process(home, FORSETIML_WORKERS="1") as (url, process), connected(url) as api:
        dataset = api.sample()
        started = start_experiment(api, dataset)
        path = f"/experiments/{started['id']}"
        with half_an_upload(url):
            baseline = wait_until(lambda: api.get(path)["runs"], "the baseline")[0]
            [web_worker] = psutil.Process(process.pid).children()
            workers = web_worker.children(recursive=True)
            assert api.get(f"/jobs/{started['job']['id']}")["state"] == "running"
            process.kill()
            web_worker.kill()  # too, so that nothing gets the chance to tidy up
    assert workers
    wait_until(lambda: gone(workers), "the workers to exit")

    with serving(home, FORSETIML_WORKERS="1") as url, connected(url) as api:
        api.finish(started["job"])
        runs = api.get(path)["runs"]
        assert [
            api.get(f"/datasets/{each['id']}") for each in api.get("/datasets")["datasets"]
        ] == [dataset]
    assert runs[0] == baseline
    assert [run["mitigation"] for run in runs] == [None, *METHODS]


def test_a_command_shares_the_home_of_a_busy_server_which_ends_with_its_master(home, tmp_path):
    applicants().to_csv(file := tmp_path / "loans.csv", index=False)
    roles = ["--target", "repaid", "--favorable", "yes", "--sensitive", "sex"]
    with server_process(home, FORSETIML_WORKERS="1") as (url, process), connected(url) as api:
        started = start_experiment(api, api.sample())
        command = [COMMAND, "experiment", file, *roles, "--json"]
        with (tmp_path / "out").open("w") as out, subprocess.Popen(command, stdout=out) as running:

            def ended_during_a_delete():
                """Each delete sweeps the folder in which the command is writing."""
                spare = api.upload("spare.csv", b"a,b\n1,2\n3,4\n")
                api.request("DELETE", f"/datasets/{spare['id']}")
                return running.poll() is not None

            wait_until(ended_during_a_delete, "the command")
        printed = json.loads((tmp_path / "out").read_text())
        api.finish(started["job"])
        assert api.get(f"/experiments/{printed['id']}")["runs"] == printed["runs"]
        assert api.client.get(f"/api/runs/{printed['runs'][0]['id']}/pipeline").is_success

        family = psutil.Process(process.pid).children(recursive=True)
        process.kill()
    wait_until(lambda: gone(family), "the server's other processes to exit")
