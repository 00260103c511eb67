"""A real server on loopback, and what it and its workers consume."""

import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from pathlib import Path
from typing import Any

import httpx
import psutil

from benchmarks.processes import Usage, environment, family, metered
from tests.servers import free_port

_POLL_SECONDS = 0.25
_RESTING_SECONDS = 0.02
"""The most processor time that a server at rest takes between two polls."""

Request = tuple[str, str, Any]
"""A method, a path and a body."""


class Server:
    def __init__(self, process: psutil.Process, http: httpx.Client) -> None:
        self.process, self.http = process, http

    def call(self, method: str, path: str, body: Any = None, **request: Any) -> httpx.Response:
        response = self.http.request(method, path, json=body, **request)
        if response.is_error:
            raise RuntimeError(f"{method} {path}: {response.text}")
        return response

    def upload(self, path: Path) -> str:
        with path.open("rb") as file:
            return str(self.call("POST", "/datasets", files={"file": file}).json()["id"])

    def wait(self, job: dict[str, Any]) -> None:
        while job["state"] in ("waiting", "running"):
            time.sleep(_POLL_SECONDS)
            job = self.call("GET", f"/jobs/{job['id']}").json()
        if job["state"] != "done":
            raise RuntimeError(f"The job did not finish: {job['tasks']}")

    def analyze(
        self, kind: str, dataset: str, spec: dict[str, Any], **more: Any
    ) -> tuple[str, Any]:
        """Starts an analysis under `/kind` and waits for it. Gives its id and what is stored."""
        request = {"dataset_id": dataset, "spec": spec, **more}
        started = self.call("POST", f"/{kind}", request).json()
        job = started.get("job", started)
        self.wait(job)
        return job["analysis_id"], self.call("GET", f"/{kind}/{job['analysis_id']}").json()

    def analyze_causes(self, dataset: str) -> None:
        path = f"/datasets/{dataset}/causal"
        view = self.call("PUT", path, {}).json()
        while not view["analysis"]:
            self.wait(view["job"])
            view = self.call("POST", f"{path}/advance").json()

    def request(self, path: str, body: Any = None) -> None:
        """Asks for a measurement of a run, which the first request starts as a job."""
        while not (requested := self.call("POST", path, body).json())["result"]:
            self.wait(requested["job"])

    def await_rest(self) -> None:
        before = -1.0
        while (now := self.cpu_seconds()) > before + _RESTING_SECONDS:
            before = now
            time.sleep(_POLL_SECONDS)

    def cpu_seconds(self) -> float:
        times = [process.cpu_times() for process in family(self.process)]
        return sum(t.user + t.system + t.children_user + t.children_system for t in times)

    def metered(self) -> AbstractContextManager[Usage]:
        return metered(self.process, self.cpu_seconds)


@contextmanager
def serving(home: Path, code: Path | None = None) -> Iterator[Server]:
    port, variables = free_port(), environment(home, code)
    command = [sys.executable, "-m", "forsetiml", "serve", "--no-browser", "--port", str(port)]
    with (
        subprocess.Popen(command, env=variables, stdout=subprocess.DEVNULL) as process,
        httpx.Client(base_url=f"http://127.0.0.1:{port}/api", timeout=900, trust_env=False) as http,
    ):
        try:
            _await_health(http)
            yield Server(psutil.Process(process.pid), http)
        finally:
            process.terminate()


def _await_health(http: httpx.Client) -> None:
    for _ in range(240):
        with suppress(httpx.ConnectError):
            http.get("/health").raise_for_status()
            return
        time.sleep(_POLL_SECONDS)
    raise TimeoutError("The server did not start.")
