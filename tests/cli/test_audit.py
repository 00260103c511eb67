import json
import re

import docx
import numpy as np
import pandas as pd
import pytest

from forsetiml import audit
from tests.analyses.audit.people import DECISION, HOSTILE_NAMES, OUTCOME, applicants, words

DECIDED = ("--decision", "approved", "--favorable-decision", "yes", "--sensitive", "group")
CHECKED = (*DECIDED, "--target", "repaid", "--favorable", "yes")


@pytest.fixture
def write(tmp_path):
    def save(frame):
        frame.to_csv(tmp_path / "people.csv", index=False)
        return tmp_path / "people.csv"

    return save


def two_groups(size, first_rate, second_rate):
    selected = [
        person < size * rate for rate in (first_rate, second_rate) for person in range(size)
    ]
    return pd.DataFrame({"group": ["A"] * size + ["B"] * size, "approved": words(selected)})


def test_the_command_gives_what_python_gives_and_is_kept(cli, write):
    frame = applicants()
    printed = cli("audit", write(frame), *CHECKED, "--json").json
    returned = audit(frame, sensitive="group", **OUTCOME, **DECISION).model_dump(mode="json")
    assert printed == returned | {"id": printed["id"]}
    assert printed["rows"] == {"read": 600, "used": 600, "dropped": {}}
    assert [entry["id"] for entry in cli("history", "--json").json["audits"]] == [printed["id"]]


@pytest.mark.parametrize(
    ("frame", "options", "status", "message"),
    [
        (two_groups(4000, 0.5, 0.5), "statistical_parity", 0, ""),
        (two_groups(4000, 0.5, 0.57), "statistical_parity", 1, "found a disparity"),
        (two_groups(4000, 0.5, 0.57), "statistical_parity --gap-tolerance 0.1", 0, ""),
        (two_groups(20, 0.5, 0.5), "statistical_parity", 1, "too little data"),
        (two_groups(4000, 0.5, 0.5), "equalized_odds", 1, "needs the true outcomes"),
        (two_groups(20, 0.5, 0.5), "statistical_party", 2, "Did you mean 'statistical_parity'"),
    ],
)
def test_the_gate(cli, write, frame, options, status, message):
    done = cli("audit", write(frame), *DECIDED, "--json", "--fail-on", *options.split())
    assert done.status == status
    assert message in done.err
    assert status == 2 or "statistical_parity" in done.json["notions"]


def test_printed_tables_keep_user_text(cli, write, monkeypatch):
    monkeypatch.setenv("COLUMNS", "200")
    file = write(applicants(names=HOSTILE_NAMES))
    done = cli("audit", file, *CHECKED, "--sex", "sex", "--race", "group")
    assert done.status == 0
    assert all(name in done.out for name in HOSTILE_NAMES)
    assert "Selection rates by sex and race or ethnicity" in done.out


def test_a_wide_table_prints_its_leading_proxies_and_reports_all(cli, write, tmp_path):
    frame = applicants()
    noise = pd.DataFrame(np.random.default_rng(0).normal(size=(len(frame), 60))).add_prefix("n")
    noise["n59"] += 2 * (frame["group"] == frame["group"][0])
    printed = cli("audit", write(frame.join(noise.round(1))), *CHECKED).out
    audit_id = cli("history", "--json").json["audits"][0]["id"]
    cli("report", audit_id, "--table", "proxies", "--output", tmp_path / "proxies.csv")
    reported = pd.read_csv(tmp_path / "proxies.csv")["Column"].tolist()
    assert set(noise) < set(reported)
    assert f"The first 40 of {len(reported)} rows." in printed
    table = printed.split("Columns that reveal the group")[1]
    shown = re.findall(r"^n\d+", table, re.MULTILINE)
    assert shown[0] == "n59"
    assert shown == [name for name in reported[:40] if name in noise]


def test_bad_input_stores_no_audit(cli, write):
    done = cli("audit", write(applicants()), *DECIDED, "--sex", "sex", "--race", "rase")
    assert (done.status, done.out) == (2, "")
    assert "'rase'" in done.err
    assert cli("history", "--json").json["audits"] == []


def test_report_writes_a_page_or_a_table(cli, write, tmp_path):
    found = cli("audit", write(applicants()), *CHECKED, "--json").json
    assert cli("report", found["id"], "--output", tmp_path / "a.html").status == 0
    assert found["findings"][0]["text"] in (tmp_path / "a.html").read_text(encoding="utf-8")
    cli("report", found["id"], "--table", "groups", "--output", tmp_path / "a.json")
    rows = json.loads((tmp_path / "a.json").read_text())["rows"]
    assert rows[0]["Selection rate"] == found["groups"][0]["rates"]["selection_rate"]["value"]
    unnamed = cli("report", found["id"], "--output", tmp_path / "a.csv")
    assert unnamed.status == 2
    assert "notions" in unnamed.err
    assert cli("report", "missing", "--output", tmp_path / "b.html").status == 2


def test_an_experiment_is_reported_beside_its_baseline(cli, write, tmp_path):
    file = write(applicants(names=HOSTILE_NAMES).drop(columns=["score", "approved"]))
    methods = ("--mitigation", "reweighing", "--mitigation", "equalized_odds")
    found = cli("experiment", file, *CHECKED[4:], *methods, "--json").json
    cli("report", found["id"], "--output", tmp_path / "e.html")
    page = (tmp_path / "e.html").read_text(encoding="utf-8")
    assert "<img" not in page
    assert "It decides some people by chance." in page
    assert found["data_hash"] in page
    folded = [run["across_folds"] for run in found["runs"]]
    for table, runs in {"runs": folded, "test_runs": found["runs"]}.items():
        cli("report", found["id"], "--table", table, "--output", tmp_path / "e.csv")
        assert list(pd.read_csv(tmp_path / "e.csv")["Statistical parity gap"]) == pytest.approx(
            [run["notions"]["statistical_parity"]["gap"]["value"] for run in runs]
        )


def test_a_report_is_not_written_under_the_ending_of_another_format(cli, write, tmp_path):
    audited = cli("audit", write(two_groups(50, 0.5, 0.5)), *DECIDED, "--json").json
    refused = cli("report", audited["id"], "--output", tmp_path / "report.pdf")
    assert refused.status == 2
    assert ".html" in refused.err
    assert not (tmp_path / "report.pdf").exists()
    cli("report", audited["id"], "--output", tmp_path / "report.docx")
    said = [each.text for each in docx.Document(tmp_path / "report.docx").paragraphs]
    assert audited["findings"][0]["text"] in "".join(said)
