import json
import os
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest

import forsetiml
from forsetiml.analyses.audit import context
from forsetiml.analyses.audit.result import Audit
from tests.analyses.audit.people import DECISION, OUTCOME, QUICK, SCORE, applicants
from tests.docs.pages import PAGES, blocks

DECIDED = ("--decision", "approved", "--favorable-decision", "yes", "--sensitive", "group")
OPTIONS = (*DECIDED, "--no-scan", "--no-proxies")

USE_THE_NEW_PART = """
import json, sys
from pathlib import Path
import pandas as pd
import forsetiml

frame, quick = pd.read_csv("people.csv"), {"sensitive": "group", "scan": False, "proxies": False}
result = forsetiml.audit(frame, decision="approved", favorable_decision="yes", **quick)
amounts = forsetiml.audit(frame, problem="regression", target="income", **quick)
seen = {
    "python": result.refusals.by_group,
    "absent": amounts.absent["refusals"],
    "schema": result.model_json_schema(mode="serialization")["properties"]["refusals"],
    "loaded": sorted({"xgboost", "torch"} & set(sys.modules)),
}

from forsetiml.api.app import create_app
from forsetiml.cli.main import application
from forsetiml.settings import Settings
from forsetiml.workbench.bench import Workbench

earlier, *options = sys.argv[1:]
app = application()
app(["audit", "people.csv", *options], standalone_mode=False)
with Workbench(Settings()) as bench:
    client = create_app(bench).test_client()
    [new] = {each["id"] for each in client.get("/api/history").json["entries"]} - {earlier}
    seen["stored"] = client.get(f"/api/audits/{new}").json["result"]
Path("seen.json").write_text(json.dumps(seen))
app(["report", earlier, "--output", "earlier.html"], standalone_mode=False)
app(["report", new, "--output", "new.html"], standalone_mode=False)
app(["report", new, "--table", "refusals", "--output", "table.json"], standalone_mode=False)
"""


def test_the_manuals_part_takes_one_module_and_one_line(cli, tmp_path):
    frame = applicants()
    frame.to_csv(tmp_path / "people.csv", index=False)
    earlier = cli("audit", tmp_path / "people.csv", *OPTIONS, "--json").json["id"]
    package = shutil.copytree(Path(forsetiml.__file__).parent, tmp_path / "source" / "forsetiml")
    parts = package / "analyses" / "audit" / "parts"
    [module] = (code for code in blocks("docs/contributing.md", "python") if "PART = " in code)
    (parts / "refusals.py").write_text(module)
    registry = (parts / "__init__.py").read_text()
    (parts / "__init__.py").write_text(registry.replace('"proxies",', '"proxies",\n"refusals",'))
    done = subprocess.run(
        [sys.executable, "-c", USE_THE_NEW_PART, earlier, *OPTIONS],
        cwd=tmp_path,
        env=os.environ | {"PYTHONPATH": str(package.parent)},
        capture_output=True,
        text=True,
        check=False,
    )
    assert done.returncode == 0, done.stderr

    def read(name):
        return (tmp_path / name).read_text(encoding="utf-8")

    refused = frame[frame.approved == "no"].groupby("group").size().to_dict()
    sentence = f"Rows with an unfavorable decision: {sum(refused.values())}."
    seen = json.loads(read("seen.json"))
    stored = seen["stored"]
    assert seen["python"] == stored["refusals"]["by_group"] == refused
    assert seen["absent"] == "An amount is not a refusal."
    assert {"$ref": "#/$defs/Refusals"} in seen["schema"]["anyOf"]
    assert seen["loaded"] == []
    assert [each["text"] for each in stored["findings"] if each["code"] == "refusals"] == [sentence]
    for shown in (done.stdout, read("new.html")):
        assert sentence in shown
        assert "Refusals by group" in shown
    assert {
        row["Group"]: row["Refused"] for row in json.loads(read("table.json"))["rows"]
    } == refused
    assert "Refusals" not in read("earlier.html")


def test_the_record_holds_no_findings_and_a_read_writes_them(cli, home, tmp_path):
    applicants().to_csv(tmp_path / "people.csv", index=False)
    printed = cli("audit", tmp_path / "people.csv", *OPTIONS, "--json").json
    with closing(sqlite3.connect(home / "forsetiml.db")) as database:
        [(record,)] = database.execute("SELECT result FROM analyses")
    assert set(printed) - set(json.loads(record)) == {"findings", "captions"}
    assert printed["findings"][0]["code"] == "notion"


def test_the_manual_lists_the_code_of_each_finding():
    frame = applicants()
    frame.loc[:9, "group"], frame.loc[10:19, "group"], frame.loc[20, "repaid"] = "C", None, None
    impact = {"sex": "sex", "race": "group"}
    result = forsetiml.audit(frame, sensitive="group", adverse_impact=impact, **OUTCOME, **SCORE)
    codes = {each.code for each in result.findings}
    assert {"assumed_cutoff", "assumption", "small_groups", "unknown_groups"} <= codes
    assert all(f"`{code}`" in PAGES["docs/reference/results.md"] for code in codes)


def test_no_excerpt_is_made_where_no_part_uses_it(monkeypatch):
    monkeypatch.delattr(context, "Excerpt")
    frame = applicants()[["group", "approved"]]
    result = forsetiml.audit(frame, sensitive="group", scan=False, **DECISION)
    assert {"consistency", "scan", "proxies"} <= set(result.absent)


class TestWordsForAnAuditOfFormatOne:
    @staticmethod
    def as_stored(result):
        stored = result.model_dump(mode="json")
        stored["spec"]["roles"]["rules"] = 1
        for notion in stored["notions"].values():
            del notion["adjusted"]
        return Audit.model_validate(stored)

    def test_its_unknown_group_is_not_said_to_set_no_gap(self):
        frame = applicants()
        frame.loc[:99, "group"] = None
        result = forsetiml.audit(frame, sensitive="group", **DECISION, **QUICK)
        assert "unknown_groups" in [each.code for each in result.findings]
        assert "unknown_groups" not in [each.code for each in self.as_stored(result).findings]

    @pytest.mark.parametrize("roles", [DECISION, {"problem": "regression", "target": "income"}])
    def test_a_conditional_gap_without_a_direction_is_still_a_gap(self, roles):
        result = forsetiml.audit(
            applicants(), sensitive="group", legitimate="sex", **roles, **QUICK
        )
        notion = "conditional_statistical_parity"
        [text] = (each.text for each in self.as_stored(result).findings if each.topic == notion)
        gap = result.notions[notion].gap.value
        assert (f"{gap:.1%}".replace("%", " points") if roles is DECISION else f"{gap:.3f}") in text
