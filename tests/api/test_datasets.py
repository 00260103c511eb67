import io
import json

import pytest

from forsetiml.storage.records import AnalysisRecord

PEOPLE = b"sex,age,job,hired\nF,25,7,yes\nM,NA,7,no\nM,61,,yes\n,40,12,no\n"
ROLES = {"target": "hired", "favorable": ["yes"], "sensitive": ["sex"]}


def upload(client, content=PEOPLE, **options):
    form = {"file": (io.BytesIO(content), "people.csv"), "options": json.dumps(options)}
    return client.post("/api/datasets", data=form)


def stored_files(home):
    return list(home.glob("files-*/*"))


@pytest.fixture
def url(client):
    return f"/api/datasets/{upload(client).json['id']}"


def add_audit(bench, url):
    with bench.store.writing() as session:
        dataset_id = url.rsplit("/", 1)[1]
        session.add(AnalysisRecord(kind="audit", name="Audit", dataset_id=dataset_id, spec={}))


def test_refused_file_stores_nothing_until_it_is_corrected(client, home):
    ambiguous = b"x;y\n1.234;a\n950;b\n"
    refused = upload(client, ambiguous)
    assert (refused.status_code, refused.json["error"]["field"]) == (400, "decimal")
    assert client.get("/api/datasets").json == {"datasets": []}
    assert not stored_files(home)
    assert upload(client, ambiguous, decimal=",").json["columns"][0]["numbers"]["maximum"] == 1234


def test_the_same_file_is_stored_once(client):
    assert upload(client).json["id"] == upload(client).json["id"]


def test_rows_come_in_pages(client, url):
    page = client.get(f"{url}/rows?offset=1&limit=2").json
    assert page["cells"] == [["M", "NA", "7", "no"], ["M", "61", None, "yes"]]
    assert page["unread"] == [[False, True, False, False], [False] * 4]
    assert client.get(f"{url}/rows?offset={10**30}").json["cells"] == []
    assert client.get(f"{url}/rows?limit=100000").status_code == 400


def test_correction_replaces_an_unused_table(client, url, home):
    client.put(f"{url}/roles", json=ROLES)
    corrected = client.put(f"{url}/reading", json={"column_kinds": {"job": "categorical"}}).json
    assert url.endswith(corrected["id"])
    assert corrected["columns"][2]["kind"] == "categorical"
    assert corrected["roles"]["target"] == "hired"
    assert len(stored_files(home)) == 2
    assert client.put(f"{url}/reading", json={"header_row": 99}).status_code == 400
    assert client.get(url).json.items() <= corrected.items()


def test_correction_leaves_an_analysed_table_alone(client, url, bench):
    add_audit(bench, url)
    before = client.get(url).json
    corrected = client.put(f"{url}/reading", json={"column_kinds": {"job": "categorical"}}).json
    assert corrected["name"] == "people.csv (corrected)"
    assert client.get(url).json == before


def test_check_offers_groups_before_the_roles_are_complete(client, url):
    check = client.post(f"{url}/roles/check", json={"sensitive": ["sex"]}).json
    assert check["choices"] == [{"value": "F", "count": 1}, {"value": "M", "count": 2}]
    assert check["fault"]["field"] == "target"

    effect = client.post(f"{url}/roles/check", json=ROLES | {"missing": "drop"}).json
    assert "only one class" in effect["fault"]["message"]
    effect = client.post(f"{url}/roles/check", json=ROLES).json["effect"]
    assert [group["value"] for group in effect["groups"]] == ["F", "M", "(blank)"]
    assert (effect["favorable_share"], effect["features"]) == (0.5, ["age", "job"])
    assert client.get(url).json["roles"] is None


def test_delete_says_what_goes_and_leaves_no_file(client, url, bench, home):
    add_audit(bench, url)
    assert client.get(f"{url}/dependents").json == {"analyses": {"audit": 1}, "runs": 0}
    assert client.delete(url).status_code == 204
    assert not stored_files(home)
    assert client.get(f"{url}/rows").status_code == 404
