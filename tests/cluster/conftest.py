"""A real PostgreSQL, and a real Dask cluster with TLS, all on loopback."""

import os
import secrets
import shutil
import subprocess
import sys
import tempfile
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path

import dask
import distributed
import psycopg
import pytest
import trustme

from tests.mounts import with_empty_folder
from tests.servers import PATIENCE_SECONDS, free_port

ROOT = Path(__file__).parents[2]
DASK = Path(sys.executable).with_name("dask")


@pytest.fixture(scope="package")
def postgres():
    """The server's URL, without a database name."""
    # Debian keeps the server's programs off the PATH.
    folders = [*map(str, Path("/usr/lib/postgresql").glob("*/bin")), os.environ["PATH"]]
    if not (initdb := shutil.which("initdb", path=os.pathsep.join(folders))):
        pytest.skip("PostgreSQL is not installed")
    user = "nobody" if os.geteuid() == 0 else None  # it refuses to run as root
    password, port = secrets.token_hex(8), free_port()
    with tempfile.TemporaryDirectory() as folder:
        if user:
            shutil.chown(folder, user)

        def run(program, *arguments, **options):
            command = [Path(initdb).with_name(program), "--pgdata=data", *arguments]
            subprocess.run(command, cwd=folder, user=user, check=True, **options)

        Path(folder, "password").write_text(password)
        run("initdb", "-Utester", "-EUTF8", "--auth=scram-sha-256", "--pwfile=password", "-N")
        options = f"-h 127.0.0.1 -p {port} -k {folder}"
        run("pg_ctl", "start", "--wait", "--log=log", "-o", options)
        try:
            yield f"postgresql://tester:{password}@127.0.0.1:{port}"
        finally:
            run("pg_ctl", "stop", "--mode=immediate")


@pytest.fixture
def database_url(postgres, monkeypatch):
    """An empty database, which the workbench of this test uses."""
    name = f"test_{secrets.token_hex(4)}"
    with psycopg.connect(f"{postgres}/postgres", autocommit=True) as connection:
        connection.execute(f"CREATE DATABASE {name}")
    monkeypatch.setenv("FORSETIML_DATABASE_URL", f"{postgres}/{name}")
    return f"{postgres}/{name}"


@dataclass
class Cluster:
    address: str
    tls: dict
    """Dask's settings, as environment variables."""
    client: distributed.Client
    hidden: Path
    """A folder that is empty for the scheduler and the workers."""

    def pids(self):
        self.client.wait_for_workers(2, timeout=PATIENCE_SECONDS)
        return self.client.run(os.getpid)


def tls_settings(folder):
    authority = trustme.CA()
    authority.cert_pem.write_to_path(folder / "ca.pem")
    identity = authority.issue_cert("127.0.0.1").private_key_and_cert_chain_pem
    identity.write_to_path(folder / "identity.pem")
    prefix = "DASK_DISTRIBUTED__COMM__"
    return {
        f"{prefix}REQUIRE_ENCRYPTION": "True",
        f"{prefix}TLS__CA_FILE": str(folder / "ca.pem"),
        **{
            f"{prefix}TLS__{role}__CERT": str(folder / "identity.pem")
            for role in ("CLIENT", "SCHEDULER", "WORKER")
        },
    }


@contextmanager
def dask_process(arguments, hidden, settings):
    loopback = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
    # From the checkout, so that workers can import the tests' sample tasks.
    path = os.pathsep.join(filter(None, [os.environ.get("PYTHONPATH"), str(ROOT)]))
    process = subprocess.Popen(
        with_empty_folder(hidden, [DASK, *arguments, *loopback]),
        env={**os.environ, **settings, "PYTHONPATH": path},
    )
    try:
        yield
    finally:
        process.terminate()
        process.wait(PATIENCE_SECONDS)


@pytest.fixture(scope="package")
def cluster(tmp_path_factory):
    tls, hidden = tls_settings(tmp_path_factory.mktemp("tls")), tmp_path_factory.mktemp("homes")
    port = free_port()
    address = f"tls://127.0.0.1:{port}"
    few_retries = {"DASK_DISTRIBUTED__SCHEDULER__ALLOWED_FAILURES": "1"}
    with ExitStack() as stack:
        stack.enter_context(
            dask.config.set(dask.config.merge(dask.config.config, dask.config.collect_env(tls)))
        )
        scheduler = ["scheduler", "--protocol", "tls", "--port", str(port)]
        stack.enter_context(dask_process(scheduler, hidden, tls | few_retries))
        workers = ["worker", address, "--nworkers", "2", "--nthreads", "1", "--memory-limit", "0"]
        stack.enter_context(dask_process(workers, hidden, tls))
        client = distributed.Client(address, timeout=PATIENCE_SECONDS, set_as_default=False)
        yield Cluster(address, tls, stack.enter_context(client), hidden)
