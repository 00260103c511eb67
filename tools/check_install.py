"""Installs ForsetiML into clean environments outside the checkout, and uses it there.

Usage: python -m tools.check_install WHEEL. The git URL installs the checkout's last commit.
"""

import json
import os
import re
import subprocess
import sys
import tempfile
import venv
from pathlib import Path

import httpx

from tests.servers import free_port

ROOT = Path(__file__).resolve().parents[1]
EXPERIMENT = (
    "experiment loans.csv --target loan_status --favorable approved --sensitive gender "
    "--ignore model_score --ignore model_decision --mitigation reweighing --json"
)


def check(source: str, needs_node: bool) -> None:
    with tempfile.TemporaryDirectory() as folder:
        programs = Path(folder, "environment", "bin")
        venv.create(programs.parent, with_pip=True)
        foreign = ("FORSETIML_", "PYTHON", "VIRTUAL_ENV")
        usual = {name: value for name, value in os.environ.items() if not name.startswith(foreign)}
        alone = {**usual, "PATH": str(programs), "FORSETIML_HOME": str(Path(folder, "home"))}
        install = ["install", "--quiet", "--no-compile", "--constraint", ROOT / "constraints.txt"]
        subprocess.run(
            [programs / "pip", *map(str, install), source],
            cwd=folder,
            env=usual if needs_node else alone,
            check=True,
        )
        use(Path(folder), alone)
    print(f"Works when installed from {source}")


def use(folder: Path, settings: dict[str, str]) -> None:
    def run(command: str) -> bytes:
        return subprocess.check_output(["forsetiml", *command.split()], cwd=folder, env=settings)

    run("fetch lending --output loans.csv")
    experiment = json.loads(run(EXPERIMENT))
    assert [each["mitigation"] for each in experiment["runs"]] == [None, "reweighing"]

    port = free_port()
    serve = ["forsetiml", "serve", "--port", str(port), "--no-browser"]
    with (
        subprocess.Popen(serve, cwd=folder, env=settings, stdout=subprocess.PIPE) as server,
        httpx.Client(base_url=f"http://127.0.0.1:{port}", timeout=120, trust_env=False) as client,
    ):
        try:
            assert server.stdout
            assert b"ForsetiML is at" in server.stdout.readline()
            [script] = re.findall(r'src="(/assets/[^"]+)"', client.get("/").text)
            for address in (script, "/api/docs/", "/api/graph", "/api/glossary"):
                client.get(address).raise_for_status()
            report = client.get(f"/api/analyses/{experiment['id']}/report")
            assert "Reweighing" in report.raise_for_status().text
        finally:
            server.terminate()


if __name__ == "__main__":
    check(str(Path(sys.argv[1]).resolve()), needs_node=False)
    check(f"git+{ROOT.as_uri()}", needs_node=True)
