"""A real server on loopback, and what it and its workers consume."""

import os
import subprocess
import sys
import threading
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import httpx
import psutil

from tests.servers import free_port

_POLL_SECONDS = 0.25
_MEMORY_POLL_SECONDS = 0.05
_MEMORY_POLLS_PER_LISTING = 40

Request = tuple[str, str, Any]
"""A method, a path and a body."""


def print_table(_name: str, header: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    """In place of `publish`, for trials."""
    print(*(" | ".join(line) for line in (header, *rows)), sep="\n")


def environment(home: Path) -> dict[str, str]:
    """Two workers on a home of their own, whatever the caller's settings."""
    plain = {name: value for name, value in os.environ.items() if not name.startswith("FORSETIML_")}
    return plain | {"FORSETIML_HOME": str(home), "FORSETIML_WORKERS": "2"}


@dataclass
class Usage:
    seconds: float = 0.0
    """Processor time of the server and its workers."""
    peak_bytes: int = 0
    """Their resident memory, added up."""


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

    def tree(self) -> list[psutil.Process]:
        return [self.process, *self.process.children(recursive=True)]

    def cpu_seconds(self) -> float:
        times = [process.cpu_times() for process in self.tree()]
        return sum(t.user + t.system + t.children_user + t.children_system for t in times)

    @contextmanager
    def metered(self) -> Iterator[Usage]:
        usage, stop = Usage(), threading.Event()
        watcher = threading.Thread(target=self._watch_memory, args=(usage, stop))
        start = self.cpu_seconds()
        watcher.start()
        try:
            yield usage
        finally:
            stop.set()
            watcher.join()
        usage.seconds = self.cpu_seconds() - start

    def _watch_memory(self, usage: Usage, stop: threading.Event) -> None:
        while True:
            with suppress(psutil.NoSuchProcess):
                tree = self.tree()
                for _ in range(_MEMORY_POLLS_PER_LISTING):
                    resident = sum(process.memory_info().rss for process in tree)
                    usage.peak_bytes = max(usage.peak_bytes, resident)
                    if stop.wait(_MEMORY_POLL_SECONDS):
                        return


@contextmanager
def serving(home: Path) -> Iterator[Server]:
    port = free_port()
    command = [sys.executable, "-m", "forsetiml", "serve", "--no-browser", "--port", str(port)]
    with (
        subprocess.Popen(command, env=environment(home), stdout=subprocess.DEVNULL) as process,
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
