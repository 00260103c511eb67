from functools import partial

import pytest

import forsetiml
from forsetiml.analyses.causal import workflow
from tests.analyses.study.applicants import applicants
from tests.causal.worlds import WORLDS

FRAME = WORLDS["confounder"].draw(600, 0).drop(columns=["job", "noise", "hours"]).round(3)


@pytest.fixture
def causal(cli, tmp_path):
    FRAME.to_csv(tmp_path / "w.csv", index=False)
    roles = ["--target", "y", "--favorable", "1", "--sensitive", "group", "--unprivileged", "u"]
    return lambda *more: cli("causal", tmp_path / "w.csv", *roles, "--static", "age", *more)


def test_the_command_and_the_library_agree(causal):
    found = causal("--proxy", "skill", "--json").json
    assert {"source", "target", "weight", "stability"} <= set(found["edges"][0])
    assert (found["mediators"], found["confounders"]) == (["skill"], ["age"])
    same = forsetiml.causal_analysis(
        FRAME,
        target="y",
        favorable=1,
        sensitive="group",
        unprivileged="u",
        static="age",
        proxies="skill",
    )
    assert same.model_dump(mode="json") == found | {"id": None}
    text = causal("--proxy", "skill").out
    assert "group → skill → y" in text
    assert f"{found['effects']['total']['value'] * 100:.1f} points" in text
    assert f"forsetiml report {found['id']}" in text


def test_the_report_stays_as_it_was_and_is_the_one_that_python_gives(causal, cli, tmp_path):
    first = causal("--proxy", "skill", "--json").json
    assert causal("--resolving", "skill", "--json").json["id"] != first["id"]
    assert cli("report", first["id"], "--output", tmp_path / "page.html").status == 0
    roles = {"target": "y", "favorable": 1, "sensitive": "group", "unprivileged": "u"}
    same = forsetiml.causal_analysis(FRAME, **roles, static="age", proxies="skill")
    stored, own = (
        page.partition("<main>")[2].partition("Data and settings")[0]
        for page in ((tmp_path / "page.html").read_text(encoding="utf-8"), same.to_html())
    )
    assert stored == own
    for part in (first["findings"][0]["text"], "<svg", "group → skill → y", "No cause is missing"):
        assert part in stored
    effects = same.table("effects").set_index("Measure")["Value"]
    assert effects["Direct effect"] == first["effects"]["direct"]["value"]


def test_what_was_assumed_and_left_out_is_printed(cli, tmp_path):
    frame = FRAME.assign(y=FRAME.y.map({1: "approved", 0: "denied"}))
    frame.loc[:19, "y"], frame.loc[20:29, "group"] = "withdrawn", None
    frame.to_csv(tmp_path / "w.csv", index=False)
    roles = ["--target", "y", "--favorable", "approved", "--sensitive", "group"]
    text = " ".join(cli("causal", tmp_path / "w.csv", *roles).out.split())
    for part in ("on 570 rows", "of 600 rows: 20", "unknown group: 10", "'age' is taken to be"):
        assert part in text
    changeable = cli("causal", tmp_path / "w.csv", *roles, "--changeable", "age", "--json").json
    assert changeable["adjustment"]["covariates"] == []


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--proxy", "skil"], "'skil'"),
        (["--require", "skill->age"], "static"),
        (["--forbid", "skill"], "SOURCE->TARGET"),
        (["--proxy", "skill", "--resolving", "skill"], "both"),
    ],
)
def test_bad_input_is_named(causal, arguments, message):
    finished = causal(*arguments)
    assert finished.status == 2
    assert message in finished.err


@pytest.mark.parametrize("column", ["sex", "trade"])
def test_a_column_may_be_named_self(cli, tmp_path, monkeypatch, column):
    monkeypatch.setattr(workflow, "discover", partial(workflow.discover, refits=1))

    def effects(name):
        applicants(300).rename(columns={column: name}).to_csv(
            file := tmp_path / "a.csv", index=False
        )
        roles = [
            "--target=repaid",
            "--favorable=yes",
            "--sensitive",
            name if column == "sex" else "sex",
        ]
        [run] = cli("experiment", file, *roles, "--model=logistic_regression", "--json").json[
            "runs"
        ]
        subjects = ([], ["--run", run["id"]])
        return [cli("causal", file, *roles, *each, "--json").json["metrics"] for each in subjects]

    assert effects("self") == effects("selg")
