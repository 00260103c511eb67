import shlex
import urllib.request

import pandas as pd
import pytest

import forsetiml
from forsetiml.progress import listening
from forsetiml.tables import openml as downloading
from forsetiml.tables.samples.public import STATES
from forsetiml.workbench.public_data import public_sources
from tests.downloads import (
    ACS_INCOME,
    ADULT,
    API_PATH,
    CALIFORNIA,
    census,
    file_of,
    local_openml,
)
from tests.servers import wait_until

ABOUT, FILE = f"{API_PATH}/{ACS_INCOME}", file_of(ACS_INCOME)


@pytest.fixture(autouse=True)
def openml(monkeypatch, home):
    with local_openml(monkeypatch) as server:
        yield server


def test_adult_comes_with_roles_that_give_the_published_figure(openml, shared_data, home):
    frame = pd.read_csv(shared_data / "adult.csv", na_values="?").rename(
        columns={"income": "class"}
    )
    openml.publish(ADULT, frame, "class")
    adult = forsetiml.fetch("adult")
    audit = forsetiml.audit(adult.frame, **adult.roles, scan=False, proxies=False)
    assert audit.rows.used == 48_842
    assert audit.metrics["disparate_impact"].value == pytest.approx(0.3597, abs=5e-5)
    assert home.stat().st_mode & 0o077 == 0


def test_the_command_writes_a_state_and_prints_an_audit_that_runs(cli, tmp_path):
    file = tmp_path / "my data.csv"
    fetched = cli("fetch", "acs_income", "--state", "ca", "--output", file)
    audit = cli(*shlex.split(fetched.out.splitlines()[-1])[1:], "--json").json
    people = census().query(f"ST == {CALIFORNIA}")
    rates = (people["PINCP"] > 50_000).groupby(people["SEX"]).mean()
    assert audit["rows"]["used"] == len(people)
    assert audit["metrics"]["disparate_impact"]["value"] == pytest.approx(rates[2] / rates[1])
    assert "PINCP" not in pd.read_csv(file)

    written = file.read_bytes()
    assert cli("fetch", "lending", "--output", file).status == 2
    assert file.read_bytes() == written


def test_the_server_stores_a_listed_data_set_once_with_its_roles(client):
    names = [source["name"] for source in client.get("/api/public-data").json["sources"]]
    assert names == ["adult", "acs_income"]
    first, second = (client.post("/api/datasets/public", json={"name": names[1]}) for _ in range(2))
    assert first.json == second.json
    assert (first.json["rows"], first.json["roles"]["sensitive"]) == (2000, ["SEX"])


@pytest.mark.parametrize(
    ("body", "field"),
    [
        ({"name": "../adult"}, "name"),
        ({"name": "adult", "url": "anywhere"}, "url"),
        ({"name": "adult", "states": ["CA"]}, "states"),
        ({"name": "acs_income", "states": ["California"]}, "states"),
    ],
)
def test_only_known_names_and_states_are_taken(openml, client, body, field):
    response = client.post("/api/datasets/public", json=body)
    assert (response.status_code, response.json["error"]["field"]) == (400, field)
    assert openml.asked == []


def test_every_state_that_is_taken_is_known_to_the_loader():
    assert len(set(STATES)) == 51
    assert len(forsetiml.fetch("acs_income", states=STATES).frame) == len(census())


def test_a_download_reports_its_progress_and_is_repeated_only_if_damaged(openml, home):
    openml.publish(ACS_INCOME, census(20_000), "PINCP")
    reports = []
    with listening(lambda share, step: reports.append((share, step))):
        frame = forsetiml.fetch("acs_income").frame
    shares = [share for share, step in reports if step.startswith("Downloading ACS Income")]
    assert shares == sorted(shares)
    assert 0 < shares[0] < shares[-1] == 1

    openml.asked.clear()
    assert forsetiml.fetch("acs_income").frame.equals(frame)
    assert openml.asked == []
    kept = max(home.rglob("*.gz"), key=lambda file: file.stat().st_size)
    kept.write_bytes(kept.read_bytes()[:1000])
    assert forsetiml.fetch("acs_income").frame.equals(frame)
    assert openml.asked == [FILE]


def test_the_system_is_not_asked_for_proxies(monkeypatch):
    """On macOS this function calls a framework that can crash a forked process."""
    monkeypatch.setattr(urllib.request, "getproxies", lambda: pytest.fail("It was asked."))
    assert len(forsetiml.fetch("acs_income").frame) == len(census())


def silent(request):
    request.server.closing.wait()


def endless(request):
    request.send(b"", {"Content-Length": 10**9})
    while not request.server.closing.wait(0.01):
        request.wfile.write(b"0")


@pytest.mark.parametrize(
    ("path", "answer", "limit", "message"),
    [
        (ABOUT, lambda request: request.send_error(504), None, "Gateway Timeout"),
        (ABOUT, lambda request: None, None, "Check the connection"),
        (ABOUT, b"<html>Sign in</html>", None, "not the data set"),
        (FILE, b"other rows", None, "incomplete"),
        (FILE, lambda request: request.send(b"0", {"Content-Length": 9}), None, "broke off"),
        (FILE, silent, "SILENT_SECONDS", "timed out"),
        (FILE, endless, "TOTAL_SECONDS", "took over"),
    ],
)
def test_a_failed_download_says_so_and_leaves_nothing(
    openml, cli, client, tmp_path, monkeypatch, path, answer, limit, message
):
    whole, openml.answers[path] = openml.answers[path], answer
    with monkeypatch.context() as patch:
        if limit:
            patch.setattr(downloading, limit, 0.3)
        with pytest.raises(forsetiml.UnavailableError, match=message):
            forsetiml.fetch("acs_income")
        failed = cli("fetch", "acs_income", "--output", tmp_path / "acs.csv")
        response = client.post("/api/datasets/public", json={"name": "acs_income"})
    assert (failed.status, message in failed.err) == (1, True)
    assert not (tmp_path / "acs.csv").exists()
    assert (response.status_code, message in response.json["error"]["message"]) == (503, True)
    assert client.get("/api/datasets").json["datasets"] == []

    openml.answers[path] = whole
    assert len(forsetiml.fetch("acs_income").frame) == len(census())


def test_the_list_says_how_far_a_download_is(openml, bench, client):
    body, seen = openml.answers[FILE], []

    def in_halves(request):
        request.send_response(200)
        request.send_header("Content-Length", str(len(body)))
        request.end_headers()
        request.wfile.write(body[: len(body) // 2])
        seen.append(wait_until(lambda: public_sources(bench).downloads)["acs_income"])
        request.wfile.write(body[len(body) // 2 :])

    openml.answers[FILE] = in_halves
    assert client.post("/api/datasets/public", json={"name": "acs_income"}).status_code == 201
    assert 0 < seen[0].share <= 0.5
    assert seen[0].step.startswith("Downloading ACS Income")
    assert client.get("/api/public-data").json["downloads"] == {}
