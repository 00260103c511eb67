import json
import shlex
import socket
from http.client import IncompleteRead
from urllib.error import HTTPError, URLError

import pandas as pd
import pytest
from sklearn.utils import Bunch

import forsetiml
from tests.downloads import ACS_INCOME, ADULT, CALIFORNIA, as_bunch, census, replace_download


@pytest.fixture(autouse=True)
def openml(monkeypatch, home):
    """What each of OpenML's ids answers with: a data set, or an error to raise."""
    answers = {ACS_INCOME: as_bunch(census(), "PINCP")}

    def download(*, data_id, data_home, **_):
        assert data_home == str(home / "downloads")
        if isinstance(answers[data_id], Exception):
            raise answers[data_id]
        return Bunch(**answers[data_id])

    replace_download(monkeypatch, download)
    return answers


def test_adult_comes_with_roles_that_give_the_published_figure(openml, shared_data, home):
    frame = pd.read_csv(shared_data / "adult.csv", na_values="?").rename(
        columns={"income": "class"}
    )
    frame = frame.astype(dict.fromkeys(frame.select_dtypes("str"), "category"))
    openml[ADULT] = as_bunch(frame, "class")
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
def test_only_known_names_and_states_are_taken(client, body, field):
    response = client.post("/api/datasets/public", json=body)
    assert (response.status_code, response.json["error"]["field"]) == (400, field)


@pytest.mark.parametrize(
    ("error", "message"),
    [
        (URLError(socket.gaierror(-3, "Temporary failure in name resolution")), "connection"),
        (HTTPError("", 504, "Gateway Timeout", {}, None), "Gateway Timeout"),
        (TimeoutError("timed out"), "connection"),
        (IncompleteRead(b""), "connection"),
        (json.JSONDecodeError("Expecting value", "<html>", 0), "not the data set"),
        (ValueError("The md5 checksum of the file does not match"), "incomplete"),
    ],
)
def test_a_failed_download_says_so_and_leaves_nothing(
    openml, cli, client, tmp_path, error, message
):
    openml[ADULT] = openml[ACS_INCOME] = error
    with pytest.raises(forsetiml.UnavailableError, match=message):
        forsetiml.fetch("acs_income")
    failed = cli("fetch", "adult", "--output", tmp_path / "adult.csv")
    assert (failed.status, message in failed.err) == (1, True)
    assert not (tmp_path / "adult.csv").exists()
    response = client.post("/api/datasets/public", json={"name": "adult"})
    assert (response.status_code, message in response.json["error"]["message"]) == (503, True)
    assert client.get("/api/datasets").json["datasets"] == []
