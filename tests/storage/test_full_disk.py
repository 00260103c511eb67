"""A real server whose home folder is on a small file system of its own."""

from contextlib import suppress
from functools import partial
from pathlib import Path

from tests.analyses.study.applicants import KEYWORDS, applicants
from tests.mounts import with_empty_folder
from tests.servers import connected, server_process, wait_until


def fill(path):
    with suppress(OSError), path.open("wb", buffering=0) as filler:
        while filler.write(bytes(4096)):
            pass


def test_a_full_disk_is_named_loses_nothing_and_passes(tmp_path):
    small_disk = partial(with_empty_folder, tmp_path, size="4m")
    with (
        server_process(tmp_path / "home", small_disk, FORSETIML_WORKERS="1") as (url, process),
        connected(url) as api,
    ):
        disk = Path(f"/proc/{process.pid}/root{tmp_path}")
        dataset = api.upload("loans.csv", applicants().to_csv(index=False).encode(), KEYWORDS)
        stored = set(disk.glob("home/files-*/*"))

        def refused_upload(rows):
            table = applicants(rows, seed=1).to_csv(index=False)
            answer = api.client.post("/api/datasets", files={"file": ("more.csv", table)})
            assert answer.status_code == 503
            assert "The disk is full" in answer.json()["error"]["message"]
            assert [
                api.get(f"/datasets/{each['id']}") for each in api.get("/datasets")["datasets"]
            ] == [dataset]
            assert set(disk.glob("home/files-*/*")) == stored

        refused_upload(rows=150_000)

        spec = {"roles": dataset["roles"], "model": "logistic_regression"}
        started = api.post("/experiments", {"dataset_id": dataset["id"], "spec": spec})
        fill(disk / "filler")
        job = f"/jobs/{started['job']['id']}"
        assert "The disk is full" in wait_until(lambda: api.get(job)["held_up"])
        refused_upload(rows=50)
        renamed = api.client.patch(f"/api/analyses/{started['id']}", json={"name": "New"})
        assert "The disk is full" in renamed.json()["error"]["message"]

        (disk / "filler").unlink()
        api.finish(started["job"])
        assert len(api.get(f"/experiments/{started['id']}")["runs"]) == 1
