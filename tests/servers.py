"""A real server for a test, and a client for its API."""

import os
import socket
import ssl
import subprocess
import sys
import time
from contextlib import contextmanager, suppress
from pathlib import Path

import httpx

COMMAND = Path(sys.executable).with_name("forsetiml")
PATIENCE_SECONDS = 120
# The servers speak plain HTTP, so no client needs to load the trusted certificates.
_TLS = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def wait_until(condition, what="a condition", pause=0.1):
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not (result := condition()):
        assert time.monotonic() < deadline, f"Gave up waiting for {what}."
        time.sleep(pause)
    return result


def _client(url):
    return httpx.Client(base_url=url, timeout=PATIENCE_SECONDS, trust_env=False, verify=_TLS)


@contextmanager
def server_process(home, wrap=list, port=None, **settings):
    port = port or free_port()
    url = f"http://127.0.0.1:{port}"
    process = subprocess.Popen(
        wrap([COMMAND, "serve", "--port", str(port), "--no-browser"]),
        env={**os.environ, "FORSETIML_HOME": str(home), **settings},
    )

    def answers():
        assert process.poll() is None, "The server exited."
        with suppress(httpx.TransportError):
            return client.get("/api/health")

    try:
        with _client(url) as client:
            wait_until(answers, "the server")
        yield url, process
    finally:
        process.terminate()
        process.wait(PATIENCE_SECONDS)


@contextmanager
def serving(home, **settings):
    with server_process(home, **settings) as (url, _):
        yield url


class Api:
    """Sets up what a test needs without clicking through it. Paths are below /api."""

    def __init__(self, client):
        self.client = client

    def request(self, method, path, **options):
        response = self.client.request(method, f"/api{path}", **options)
        assert response.is_success, response.text
        return response.json() if response.content else None

    def get(self, path, **params):
        return self.request("GET", path, params=params)

    def post(self, path, body=None):
        return self.request("POST", path, json=body)

    def sample(self):
        return self.post("/datasets/sample")

    def upload(self, name, content, roles=None):
        dataset = self.request("POST", "/datasets", files={"file": (name, content)})
        if roles:
            return self.request("PUT", f"/datasets/{dataset['id']}/roles", json=roles)
        return dataset

    def finish(self, job):
        def ended():
            now = self.get(f"/jobs/{job['id']}")
            return now["state"] not in ("waiting", "running") and now

        job = wait_until(ended, job["title"], pause=0.25)
        assert job["state"] == "done", job
        return job

    def train(self, dataset, *methods, name=None, **spec):
        """A finished experiment: a baseline, and one run for each method."""
        request = {
            "dataset_id": dataset["id"],
            "name": name,
            "spec": {"roles": dataset["roles"], **spec},
            "mitigations": [{"steps": [{"method": method}]} for method in methods],
        }
        started = self.post("/experiments", request)
        self.finish(started["job"])
        return self.get(f"/experiments/{started['id']}")


@contextmanager
def connected(url):
    with _client(url) as client:
        yield Api(client)
