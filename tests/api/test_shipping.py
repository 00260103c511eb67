"""A stored run's file, single decisions, reasons and model card, over REST and by command."""

import io

import pandas as pd
import pytest

import forsetiml
from forsetiml.tables.samples.lending import lending_sample

OPTIONS = (
    "--target loan_status --favorable approved --sensitive gender --ignore model_score "
    "--ignore model_decision --model logistic_regression --no-across-folds --json"
)


@pytest.fixture
def file(tmp_path):
    frame = pd.read_csv(io.BytesIO(lending_sample())).head(800)
    frame.to_csv(tmp_path / "loans.csv", index=False)
    return tmp_path / "loans.csv"


def trained(cli, file, method):
    return cli("experiment", file, *OPTIONS.split(), "--mitigation", method).json["runs"][1]["id"]


def test_rows_over_rest_are_decided_as_a_file_is_and_not_stored(cli, client, home, file, tmp_path):
    run = trained(cli, file, "group_thresholds")
    assert cli("predict", run, file, "--reasons", 2, "--output", tmp_path / "out.csv").status == 0
    expected = pd.read_csv(tmp_path / "out.csv").head(20)
    frame = pd.read_csv(file).head(20)
    rows = frame.astype(object).where(frame.notna(), None).to_dict("records")
    before = set(home.glob("files-*/*")), client.get("/api/history").json

    def decide(rows, **more):
        return client.post(f"/api/runs/{run}/decisions", json={"rows": rows, **more})

    *found, empty = decide([*rows, dict.fromkeys(rows[0])], reasons=2).json["rows"]
    assert [row["decision"] for row in found] == list(expected["decision"])
    assert [row["score"] for row in found] == pytest.approx(list(expected["score"]))
    named = expected[["reason_1", "reason_2"]]
    assert [row["reasons"] for row in found] == [
        list(each.dropna()) for _, each in named.iterrows()
    ]
    assert any(row["reasons"] for row in found)
    assert empty == {"decision": None, "score": None, "reasons": []}
    assert (set(home.glob("files-*/*")), client.get("/api/history").json) == before

    assert decide([rows[0] | {"purpose": "a yacht"}]).json["unseen"] == {"purpose": 1}
    lacking = {name: value for name, value in rows[1].items() if name != "income"}
    for bad, cause in [
        ([lacking], "needs 'income'"),
        ([rows[0], lacking], "Row 2 lacks 'income'"),
        ([rows[0] | {"income": "plenty"}], "'plenty' on row 1"),
        ([rows[0] | {"income": 10**400}], "'income' held numbers"),
        ([row | {"income": 1e9 + at} for at, row in enumerate(rows)], "far from its training"),
        ([{}], "no columns"),
        ([], "at least 1"),
        (rows * 6, "at most 100"),
    ]:
        refused = decide(bad)
        assert refused.status_code == 400
        assert cause in refused.json["error"]["message"]


def test_the_command_and_the_server_give_one_file_and_a_card(cli, client, file, tmp_path):
    run, path = trained(cli, file, "reject_option"), tmp_path / "model.onnx"
    assert cli("export", run, "--output", path, "--json").json["checked_rows"] == 160
    assert client.get(f"/api/runs/{run}/onnx").data == path.read_bytes()
    assert forsetiml.__version__.encode() in path.read_bytes()

    assert cli("report", run, "--output", tmp_path / "card.html").status == 0
    card = (tmp_path / "card.html").read_text(encoding="utf-8")
    for said in (
        "Model card",
        "640 rows to train on",
        "It needs the group",
        "of the test decisions change",
    ):
        assert said in card


def test_a_run_that_cannot_be_exported_says_why(cli, client, file, tmp_path):
    run = trained(cli, file, "threshold_optimizer")
    refused = cli("export", run, "--output", tmp_path / "model.onnx")
    assert (refused.status, (tmp_path / "model.onnx").exists()) == (2, False)
    assert "random draw" in refused.err
    assert "random draw" in client.get(f"/api/runs/{run}").json["no_export"]
    assert client.get(f"/api/runs/{run}/onnx").status_code == 400
