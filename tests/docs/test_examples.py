"""The manual's examples run as they are written, and print what the manual shows."""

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
from tests.docs.pages import PAGES, blocks, commands, fences, lines
from tests.docs.warehouse import export_query
from tests.downloads import local_openml


def runnable(script):
    """Without what installs, or needs a service. Other tests cover those."""
    return [line for line in script if line.startswith(("forsetiml ", "head ", "cut "))]


def pages_with(examples):
    return pytest.mark.parametrize("page", [page for page in PAGES if examples(page)])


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
    """What stands for the placeholders: the newest analysis, and its experiment's last run."""
    history = cli("history", "--json").json
    entries = [entry for of_kind in history.values() for entry in of_kind]
    newest = max(entries, key=lambda entry: entry["created_at"])
    runs = [run["id"] for entry in history["experiments"][:1] for run in entry["runs"]]
    return {"ID": newest["id"], "RUN_ID": runs[-1] if runs else None}


def printed_by(line, cli):
    program, *words = shlex.split(line, comments=True)
    if program != "forsetiml":
        return subprocess.check_output(line, shell=True, text=True)
    ids = latest_ids(cli) if {"ID", "RUN_ID"} & set(words) else {}
    done = cli(*(ids.get(word, word) for word in words))
    assert done.status == int(line.endswith("# exits with 1")), (line, done.err)
    return done.err + done.out


def first_not_printed(shown, printed):
    """The excerpts between lines of "…" must come in their order, however they are wrapped."""

    def unwrapped(text):
        return " ".join(text.replace("─", " ").split())

    rest = unwrapped(printed)
    for excerpt in map(unwrapped, shown.split("\n…\n")):
        _, found, rest = rest.partition(excerpt)
        if not found:
            return excerpt
    return None


def test_a_changed_or_misplaced_excerpt_is_noticed():
    printed = "The gap is 18.6 points.\nA note.\nThe end."
    assert first_not_printed("The gap is\n18.6 points.\n…\nThe end.\n", printed) is None
    assert first_not_printed("The gap is 18.7 points.\n", printed) == "The gap is 18.7 points."
    assert first_not_printed("The end.\n…\nA note.\n", printed) == "A note."


@pages_with(lambda page: runnable(commands(page)) or blocks(page, "output"))
def test_commands_and_their_output(page, cli, folder, monkeypatch):
    monkeypatch.setenv("COLUMNS", "100")
    if not any("--output loans.csv" in line for line in commands(page)):
        (folder / "loans.csv").write_bytes(lending_sample())
    printed = ""
    for language, file, text in fences(page):
        if language == "sql":
            export_query(text, folder / file)
        elif file:
            (folder / file).write_text(text, encoding="utf-8")
        elif language == "sh":
            printed += "".join(printed_by(line, cli) for line in runnable(lines(text)))
        elif language == "output":
            assert first_not_printed(text, printed) is None, f"The commands print:\n{printed}"
            printed = ""


def test_the_rest_example(bench, folder):
    if not (shutil.which("curl") and shutil.which("jq")):
        pytest.skip("curl and jq are not on the PATH")
    (folder / "loans.csv").write_bytes(lending_sample())
    server = make_server("127.0.0.1", 0, create_app(bench))
    [example] = blocks("docs/operating.md", "bash")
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
    [example] = blocks("docs/operating.md", "toml")
    assert StudyFile.from_toml(example.encode()).study.folds == 5
