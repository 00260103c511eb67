"""The manual's examples run as they are written."""

import json
import re
import shlex
import shutil
import subprocess
import threading

import pytest
import sklearn
from werkzeug.serving import make_server

import forsetiml
from forsetiml.analyses.study.file import StudyFile
from forsetiml.api.app import create_app
from forsetiml.tables.samples.lending import lending_sample
from tests.docs.pages import PAGES, blocks, commands
from tests.downloads import local_openml

# Their examples need servers, a cluster or Airflow, and their own tests start those.
WITH_SERVICES = {"docs/deployment.md"}
EARLIER_EXPERIMENT = (
    "experiment loans.csv --target loan_status --favorable approved --sensitive gender"
    " --ignore model_score --ignore model_decision --param n_estimators=10 --mitigation reweighing"
)


def runnable(page):
    lines = (line for line in commands(page) if line.startswith(("forsetiml ", "head ")))
    return [line for line in lines if not line.startswith("forsetiml serve")]


def pages_with(examples):
    found = [page for page in PAGES if page not in WITH_SERVICES and examples(page)]
    return pytest.mark.parametrize("page", found)


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch, home):
    monkeypatch.chdir(tmp_path)
    with local_openml(monkeypatch):
        yield tmp_path


@pages_with(lambda page: blocks(page, "python"))
def test_python(page):
    with sklearn.config_context():
        exec(compile("\n".join(blocks(page, "python")), page, "exec"), {"__name__": __name__})


def latest_ids(cli):
    """What stands for the placeholders: the newest analysis, and the newest experiment's runs."""
    history = cli("history", "--json").json
    if not any(history.values()):
        assert cli(*EARLIER_EXPERIMENT.split()).status == 0
        return latest_ids(cli)
    entries = [entry for of_kind in history.values() for entry in of_kind]
    runs = [run["id"] for entry in history["experiments"][:1] for run in entry["runs"]]
    newest = max(entries, key=lambda entry: entry["created_at"])
    return {"ID": newest["id"], **dict(zip(("RUN_ID", "OTHER_RUN_ID"), runs[::-1], strict=False))}


@pages_with(runnable)
def test_commands(page, cli, folder):
    if not any("--output loans.csv" in line for line in runnable(page)):
        (folder / "loans.csv").write_bytes(lending_sample())
    for line in runnable(page):
        program, *words = shlex.split(line, comments=True)
        if program != "forsetiml":
            subprocess.run(line, shell=True, check=True)
            continue
        ids = latest_ids(cli) if {"ID", "RUN_ID"} & set(words) else {}
        done = cli(*(ids.get(word, word) for word in words))
        assert done.status == int(line.endswith("# exits with 1")), (line, done.err)


def test_the_rest_example(bench, folder):
    if not (shutil.which("curl") and shutil.which("jq")):
        pytest.skip("curl and jq are not on the PATH")
    (folder / "loans.csv").write_bytes(lending_sample())
    server = make_server("127.0.0.1", 0, create_app(bench))
    [example] = blocks("docs/rest.md", "sh")
    script, addresses = re.subn(r"//[\w.:]+/", f"//127.0.0.1:{server.port}/", example)
    assert addresses == 1
    threading.Thread(target=server.serve_forever).start()
    try:
        done = subprocess.run(
            ["bash", "-euo", "pipefail", "-c", f"export no_proxy=127.0.0.1\n{script}"],
            capture_output=True,
            text=True,
        )
    finally:
        server.shutdown()
    assert done.returncode == 0, done.stderr
    loans = forsetiml.fetch("lending").frame
    rates = (loans["loan_status"] == "approved").groupby(loans["gender"]).mean()
    assert json.loads(done.stdout)["value"] == pytest.approx(rates["Female"] / rates["Male"])
    assert "Findings" in (folder / "audit.html").read_text(encoding="utf-8")


def test_the_study_file():
    [example] = blocks("docs/studies.md", "toml")
    assert StudyFile.from_toml(example.encode()).study.folds == 5
