"""A real server keeps answering, whatever its clients and its neighbors do."""

import json
import socket
import sqlite3
import sys
from contextlib import ExitStack, closing
from http.client import HTTPConnection

import httpx
import pytest

from tests.servers import connected, serving

SOON_IMPATIENT = """
import sys
from forsetiml.api import server
from forsetiml.cli.main import main
server.STALL_SECONDS = 1
main(sys.argv[1:])
"""
HEAD = b"POST /api/datasets HTTP/1.1\r\nHost: 127.0.0.1\r\n"
HALF_AN_UPLOAD = HEAD + (
    b"Content-Type: multipart/form-data; boundary=cut\r\nContent-Length: 9000\r\n\r\n"
    b'--cut\r\nContent-Disposition: form-data; name="file"; filename="half.csv"\r\n\r\n'
    + b"a,b\n1,2\n3,4\n"
)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("served")


@pytest.fixture(scope="module")
def url(folder):
    def impatient(command):
        return [sys.executable, "-c", SOON_IMPATIENT, *command[1:]]

    with serving(folder, wrap=impatient, FORSETIML_WORKERS="1") as address:
        yield address


def test_a_port_in_use_is_one_line_that_names_the_option(url, cli):
    port = httpx.URL(url).port
    refused = cli("serve", "--port", port, "--no-browser")
    assert refused.status == 2
    (line,) = refused.err.splitlines()
    assert f"Port {port} is in use" in line
    assert "--port" in line


@pytest.mark.parametrize("sent", [HEAD, HALF_AN_UPLOAD], ids=["head", "body"])
def test_stalled_requests_are_dropped_and_others_are_answered(url, sent):
    with ExitStack() as stack, connected(url) as api:
        address = ("127.0.0.1", httpx.URL(url).port)
        stalled = [stack.enter_context(socket.create_connection(address, 60)) for _ in range(20)]
        for client in stalled:
            client.sendall(sent)
        api.get("/health")
        assert [client.recv(100) for client in stalled] == [b""] * 20
        assert api.get("/datasets")["datasets"] == []


def test_writes_go_on_beside_an_outside_reader(url, folder):
    (path,) = (file for file in folder.iterdir() if file.suffix in (".db", ".sqlite", ".sqlite3"))
    with connected(url) as api, closing(sqlite3.connect(path)) as reader:
        api.client.timeout = 60  # under the time that a write waits for the lock
        first = api.upload("first.csv", b"a,b\nsecret,2\n")
        reader.execute("BEGIN")
        reader.execute("SELECT * FROM sqlite_master").fetchall()
        api.request("DELETE", f"/datasets/{first['id']}")
        second = api.upload("second.csv", b"a,b\nx,2\n")
        reader.rollback()
        api.request("DELETE", f"/datasets/{second['id']}")
        assert not any(b"secret" in file.read_bytes() for file in folder.glob(f"{path.name}-wal"))


def test_too_large_an_upload_is_told_the_limit(url):
    headers = {"Content-Type": "multipart/form-data; boundary=cut", "Content-Length": str(3 << 30)}
    with closing(HTTPConnection("127.0.0.1", httpx.URL(url).port, timeout=60)) as client:
        client.request("POST", "/api/datasets", headers=headers)
        answer = client.getresponse()
        assert answer.status == 413
        assert "2 GB" in json.load(answer)["error"]["message"]
