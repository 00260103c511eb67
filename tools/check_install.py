"""Installs ForsetiML into clean environments outside the checkout, and uses it there.

Usage: python -m tools.check_install WHEEL [light] [lowest] [git]; by default all three.
"""

import json
import os
import re
import subprocess
import sys
import tempfile
import tomllib
import venv
from pathlib import Path
from typing import Any

from tests.servers import connected, free_port

ROOT = Path(__file__).resolve().parents[1]
MOST_MEGABYTES = 800
PINNED = ["--constraint", str(ROOT / "constraints.txt")]
ROLES = (
    "loans.csv --target loan_status --favorable approved --sensitive gender "
    "--ignore model_score --ignore model_decision"
)
EXPERIMENT = f"experiment {ROLES} --model xgboost --param n_estimators=20 --mitigation"
NEEDS_TORCH = 'pip install ".[torch]"'
_FOREIGN = ("FORSETIML_", "PYTHON", "VIRTUAL_ENV")


class Installation:
    """An empty environment, whose programs see nothing else on the PATH."""

    def __init__(self, folder: Path) -> None:
        self.folder, self.root = folder, folder / "environment"
        venv.create(self.root, with_pip=True)
        self.usual = {key: each for key, each in os.environ.items() if not key.startswith(_FOREIGN)}
        own = {"PATH": str(self.root / "bin"), "FORSETIML_HOME": str(folder / "home")}
        self.alone = self.usual | own

    def install(self, *arguments: str, needs_node: bool = False) -> None:
        command = [str(self.root / "bin" / "pip"), "install", "--quiet", *arguments]
        settings = self.usual if needs_node else self.alone
        subprocess.run(command, cwd=self.folder, env=settings, check=True)

    def call(self, *command: str) -> subprocess.CompletedProcess[str]:
        done = subprocess.run(
            command, cwd=self.folder, env=self.alone, capture_output=True, text=True, timeout=600
        )
        assert done.returncode == 0, f"{command} failed:\n{done.stderr}"
        return done

    def ask(self, command: str) -> Any:
        return json.loads(self.call("forsetiml", *command.split(), "--json").stdout)


def light(site: Installation, wheel: str) -> None:
    """The wheel without extras, as pip installs it by default: with bytecode."""
    site.install(*PINNED, wheel)
    files = (path for path in site.root.rglob("*") if not path.is_symlink())
    megabytes = sum(path.stat().st_blocks for path in files) * 512 / 1e6
    count = len(list(site.root.glob("lib/*/site-packages/*.dist-info")))
    print(f"Without extras: {megabytes:.0f} MB in {count} distributions, counting pip's own")
    assert megabytes < MOST_MEGABYTES
    use(site)
    assert ".[causal]" in site.ask(f"causal {ROLES}")["no_second_opinion"]


def lowest(site: Installation, wheel: str) -> None:
    """Every lower bound at once, but for that of torch, which would take gigabytes."""
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    extras = project["optional-dependencies"]
    bounds = project["dependencies"] + [
        each for name in ("causal", "dask", "postgresql", "neo4j", "onnx") for each in extras[name]
    ]
    assert all(">=" in each for each in bounds), "Every dependency needs a lower bound."
    site.install("--no-compile", wheel, *(each.replace(">=", "==", 1) for each in bounds))
    use(site, exports=True)
    site.call("python", "-c", "import distributed, neo4j, psycopg")
    assert any(edge["pc_agrees"] for edge in site.ask(f"causal {ROLES}")["edges"])
    for run in site.ask(f"{EXPERIMENT} group_thresholds")["runs"]:
        assert site.ask(f"export {run['id']} --output model.onnx")["checked_rows"]
    everything = site.call("forsetiml", *EXPERIMENT.split(), "all", "--json")
    assert len(json.loads(everything.stdout)["runs"]) > 15
    assert NEEDS_TORCH in everything.stderr


def git(site: Installation, _wheel: str) -> None:
    """The checkout's last commit, whose dashboard is built on the way."""
    site.install("--no-compile", *PINNED, f"git+{ROOT.as_uri()}", needs_node=True)
    use(site)


def use(site: Installation, exports: bool = False) -> None:
    assert "--mitigation" in site.call("forsetiml", "experiment", "--help").stdout
    site.ask("fetch lending --output loans.csv")
    assert site.ask(f"audit {ROLES}")["notions"]["statistical_parity"]["verdict"] == "disparity"
    experiment = site.ask(f"{EXPERIMENT} reweighing")
    assert [each["mitigation"] for each in experiment["runs"]] == [None, "reweighing"]

    port = free_port()
    serve = ["forsetiml", "serve", "--port", str(port), "--no-browser"]
    with (
        subprocess.Popen(serve, cwd=site.folder, env=site.alone, stdout=subprocess.PIPE) as server,
        connected(f"http://127.0.0.1:{port}") as api,
    ):
        try:
            assert server.stdout
            assert b"ForsetiML is at" in server.stdout.readline()
            [script] = re.findall(r'src="(/assets/[^"]+)"', api.client.get("/").text)
            for address in (script, "/api/docs/", "/api/graph", "/api/glossary"):
                api.client.get(address).raise_for_status()
            report = api.client.get(f"/api/analyses/{experiment['id']}/report")
            assert "Reweighing" in report.raise_for_status().text
            assert len(api.train(api.sample(), "group_thresholds")["runs"]) == 2
            learners = {each["id"]: each for each in api.get("/catalog")["learners"]}
            assert NEEDS_TORCH in learners["mlp"]["unavailable"]
            no_export = api.get(f"/runs/{experiment['runs'][0]['id']}")["no_export"]
            assert no_export is None if exports else ".[onnx]" in no_export
        finally:
            server.terminate()


if __name__ == "__main__":
    checks = {check.__name__: check for check in (light, lowest, git)}
    for name in sys.argv[2:] or checks:
        with tempfile.TemporaryDirectory() as folder:
            checks[name](Installation(Path(folder)), str(Path(sys.argv[1]).resolve()))
        print(f"The {name} installation works", flush=True)
