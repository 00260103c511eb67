import io

import pandas as pd
import pytest

import forsetiml
from forsetiml.storage.records import RunRecord
from forsetiml.tables.samples.lending import lending_sample
from forsetiml.workbench.runs import restored_run

ROLES = {"target": "loan_status", "favorable": "approved", "sensitive": "gender"}
SETTINGS = {"notion": "statistical_parity", "max_gap": 0.05, "budget": 6}
COLUMNS = ["gender", "income", "credit_score", "loan_amount", "loan_status"]


@pytest.fixture
def file(tmp_path):
    frame = pd.read_csv(io.BytesIO(lending_sample()), usecols=COLUMNS, nrows=1000)
    frame.to_csv(tmp_path / "loans.csv", index=False)
    return tmp_path / "loans.csv"


def options(**more):
    given = ROLES | SETTINGS | {"model": "logistic_regression"} | more
    return [f"--{name.replace('_', '-')}={value}" for name, value in given.items()]


def test_a_search_ends_in_ordinary_runs(cli, bench, client, file, tmp_path):
    result = cli("search", file, *options(), "--json").json
    chosen, baseline = result["chosen"], result["baseline"]
    in_python = forsetiml.search(
        pd.read_csv(file), **ROLES, **SETTINGS, model="logistic_regression"
    )
    assert result["candidates"] == [one.model_dump(mode="json") for one in in_python.candidates]
    assert chosen["utility"]["accuracy"] == in_python.chosen.utility["accuracy"].model_dump()

    assert client.get(f"/api/runs/{chosen['id']}").json["baseline"]["id"] == baseline["id"]
    assert cli("predict", chosen["id"], file, "--output", tmp_path / "out.csv").status == 0
    decided = pd.read_csv(tmp_path / "out.csv")["decision"]
    assert list(decided) == list(in_python.pipeline.predict(pd.read_csv(file))["decision"])

    number = next(n for n in range(2, 7) if n != result["chosen_number"])
    kept = cli("keep", result["id"], number, "--json").json
    assert cli("keep", result["id"], number, "--json").json == kept
    assert cli("keep", result["id"], 99).status == 2
    with bench.store.writing() as session:
        record = session.get(RunRecord, kept["id"])
        record.files = {**record.files, **session.write_files({"model": b"outdated"})}
    assert restored_run(bench, kept["id"]).refit.matches

    [listed] = cli("history", "--kind", "search", "--json").json["searches"]
    assert [run["id"] for run in listed["runs"]] == [baseline["id"], chosen["id"], kept["id"]]
    assert listed["trade_off"]["pareto_optimal"]
    assert cli("history", "--search", "elsewhere").out == "Nothing matches.\n"
    *_, gap = cli("compare", baseline["id"], chosen["id"], "--json").json["measures"]
    assert gap["second"] == pytest.approx(chosen["notions"]["statistical_parity"]["gap"]["value"])
    assert cli("report", result["id"], "--output", tmp_path / "report.html").status == 0
    assert chosen["id"] in (tmp_path / "report.html").read_text()


def test_a_search_that_finds_nothing_says_so_and_other_splits_are_not_compared(cli, file):
    first = cli("search", file, *options(confidence=0.9, max_gap=0.01, budget=4), "--json")
    assert (first.status, first.json["chosen"]) == (0, None)
    assert "None of the 4 candidates" in first.err
    assert "is the most accurate" in cli("search", file, *options(budget=4, seed=1)).out
    runs = [entry["runs"][0]["id"] for entry in cli("history", "--json").json["searches"]]
    refused = cli("compare", *runs)
    assert refused.status == 2
    assert "different data, test rows or groups" in refused.err
