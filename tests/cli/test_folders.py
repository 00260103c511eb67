import pytest

import forsetiml
from tests.analyses.audit.folders import cut, loans, small_sample, write  # noqa: F401
from tests.docs.pages import blocks
from tests.docs.warehouse import export_query

ROLES = "--sensitive sex --decision approved --favorable-decision yes --no-scan --no-proxies"


@pytest.mark.usefixtures("small_sample")
def test_a_folders_audit_is_stored_gated_and_reported(cli, client, tmp_path):
    frame = loans()
    frame.loc[::10, "approved"] = None
    folder = write(tmp_path / "loans", cut(frame, 4))
    done = cli("audit", folder, *ROLES.split(), "--fail-on", "statistical_parity", "--json")
    result, said = done.json, "All 5,000 rows in 4 parts were counted"
    assert done.status == 1
    assert result["rows"] == {"read": 5000, "used": 4500, "dropped": {"no decision": 500}}
    assert {g["name"]: g["n"] for g in result["groups"]} == dict(frame.dropna().value_counts("sex"))
    assert (result["folder"]["sample_rows"], result["folder"]["seed"]) == (1500, 0)

    stored = client.get(f"/api/audits/{result['id']}").json
    assert stored["result"]["groups"] == result["groups"]
    assert stored["dataset_name"] == "loans (a sample of 1,500 of its 5,000 rows is kept)"
    assert result["id"] in cli("history", "--json").out
    assert cli("report", result["id"], "--output", tmp_path / "report.html").status == 0
    assert said in (tmp_path / "report.html").read_text("utf-8")
    assert said in cli("audit", folder, *ROLES.split()).out


def test_a_refused_folder_leaves_nothing_stored(cli, client, tmp_path):
    folder = write(tmp_path / "loans", [loans(100)])
    done = cli("audit", folder, *ROLES.split(), "--within", "brnch")
    assert (done.status, "Did you mean 'branch'" in done.err) == (2, True)
    assert client.get("/api/datasets").json["datasets"] == []


def test_one_group_by_in_a_warehouse_gives_the_audit_of_its_rows(cli, tmp_path):
    [group_by] = blocks("docs/guides/data.md", "sql")
    export_query(group_by, tmp_path / "c.csv")
    forsetiml.fetch("lending").frame.to_csv(tmp_path / "rows.csv", index=False)
    roles = (
        "--sensitive gender --target loan_status --favorable approved --decision model_decision "
        "--favorable-decision approved --within region --no-scan --no-proxies --json"
    )
    counted = cli("audit", tmp_path / "c.csv", "--count", "people", *roles.split()).json
    whole = cli("audit", tmp_path / "rows.csv", *roles.split()).json
    for key in ("groups", "comparisons", "segments", "notions"):
        assert counted[key] == whole[key]
