import numpy as np
import pandas as pd
import pytest

from forsetiml.tables.table import ReadOptions
from forsetiml.workbench.datasets import add_dataset, list_datasets
from forsetiml.workbench.runs import restored_run

ROLES = ("--target", "hired", "--favorable", "yes", "--sensitive", "sex")
FEW_TREES = ("--param", "n_estimators=10", "--param", "max_depth=3")
QUICK = (*FEW_TREES, "--no-across-folds")


@pytest.fixture
def file(tmp_path):
    random = np.random.default_rng(0)
    sex = random.choice(["F", "M"], 600)
    skill = random.normal(sex == "M").round(2)
    hired = np.where(skill + random.normal(0, 0.5, 600) > 0.5, "yes", "no")
    frame = pd.DataFrame({"sex": sex, "skill": skill, "note": "=1+1", "hired": hired})
    frame.to_csv(tmp_path / "hiring.csv", index=False)
    return tmp_path / "hiring.csv"


def test_experiment_and_history_print_the_documented_json(cli, file):
    options = ("--mitigation", "group_thresholds", "--max-gap", "0.03", "--json")
    result = cli("experiment", file, *ROLES, *FEW_TREES, *options).json
    baseline, mitigated = result["runs"]
    assert (baseline["mitigation"], mitigated["mitigation"]) == (None, "group_thresholds")
    assert mitigated["steps"][0]["parameters"]["max_gap"] == 0.03
    assert {"id", "groups", "metrics", "notions", "utility", "flags", "seconds"} <= set(baseline)
    assert set(baseline["utility"]["accuracy"]) == {"value", "low", "high", "reason"}
    [listed] = cli("history", "--json").json["experiments"]
    assert listed["id"] == result["id"]
    assert [run["id"] for run in listed["runs"]] == [baseline["id"], mitigated["id"]]


def test_history_says_when_it_lists_only_the_newest(cli, file):
    older, newer = (cli("audit", file, *ROLES, "--no-scan", "--json").json["id"] for _ in range(2))
    listed = cli("history", "--limit", 1).out
    assert "newest 1 of 2" in listed
    assert [each["id"] for each in cli("history", "--json").json["audits"]] == [newer, older]


def test_tables_for_people_keep_user_text_as_text(cli, file, monkeypatch):
    monkeypatch.setenv("COLUMNS", "200")
    done = cli("experiment", file, *ROLES, *QUICK, "--name", "[bold]mine\x1b[2J")
    assert done.status == 0
    for printed in (done.out, cli("history").out):
        assert "[bold]mine" in printed
        assert "Baseline" in printed
        assert "\x1b" not in printed


def test_predict_keeps_rows_and_survives_a_damaged_model(cli, file, home, tmp_path):
    run = cli("experiment", file, *ROLES, *QUICK, "--json").json["runs"][0]["id"]
    stored = set(home.glob("files-*/*"))
    assert cli("predict", run, file, "--output", tmp_path / "first.csv").status == 0
    decided = pd.read_csv(tmp_path / "first.csv")
    assert list(decided.skill) == list(pd.read_csv(file).skill)
    assert list(decided.decision) == list(np.where(decided.score >= 0.5, "yes", "no"))
    assert set(decided.note) == {"'=1+1"}
    assert set(home.glob("files-*/*")) == stored

    [model] = [path for path in stored if b"FittedPipeline" in path.read_bytes()]
    model.write_bytes(b"damaged")
    again = cli("predict", run, file, "--output", tmp_path / "second.csv")
    assert "fitted again" in again.err
    assert (tmp_path / "second.csv").read_bytes() == (tmp_path / "first.csv").read_bytes()


def test_new_rows_are_read_as_in_training_and_none_is_skipped_unsaid(cli, bench, file, tmp_path):
    frame = pd.read_csv(file).replace({"hired": {"yes": "1", "no": "-1"}})
    frame.to_csv(file, sep=";", decimal=",", index=False)
    roles = ("--target", "hired", "--favorable", "1", "--sensitive", "sex", "--ignore", "note")
    run = cli("experiment", file, *roles, *QUICK, "--json").json["runs"][0]["id"]
    (new := tmp_path / "new.csv").write_text("name;skill\nA;-1,500\nB;2,500\nTotal;1,000\n")
    done = cli("predict", run, new, "--output", tmp_path / "out.csv")
    assert list(pd.read_csv(tmp_path / "out.csv").decision) == [-1, 1]
    assert "Skipped totals rows: 1, from line 4." in done.err

    pipeline = restored_run(bench, run).pipeline
    assert list(pipeline.predict(pd.DataFrame({"skill": ["-1,5"]})).decision) == ["-1"]
    with pytest.raises(ValueError, match="decimal mark"):  # and not read as 1500
        pipeline.predict(pd.DataFrame({"skill": ["1,500"]}))


def test_a_run_says_where_it_fell_short(cli, file):
    frame = pd.read_csv(file)
    frame.loc[:11, "sex"] = "X"
    frame.to_csv(file, index=False)
    methods = ("--mitigation", "reject_option", "--mitigation", "deterministic_reranking")
    printed = cli("experiment", file, *ROLES, *FEW_TREES, *methods, "--max-gap", "1").out
    assert "Reject option makes no adjustment for “X”" in printed
    assert "Reject option: It did not narrow the gap" in printed
    assert "reranking: It did not narrow" not in printed
    assert "depends on who else is in it" in printed


def test_predict_never_overwrites_its_input(cli, file):
    before = file.read_bytes()
    assert cli("predict", "any", file, "--output", file).status == 2
    assert file.read_bytes() == before


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (("--ignore", "height"), "height"),
        (("--model", "oracle"), "oracle"),
        (("--param", "max_depth=deep"), "max_depth"),
        (("--param", "max_depth"), "NAME=VALUE"),
        (("--cut", "skill=low"), "--cut"),
        (("--mitigation", "magic"), "magic"),
        (("--mitigation", "reweighing", "--notion", "equal_loss"), "equal_loss"),
        (("--max-gap", "0.1"), "max_gap"),
        (("--seed", "-1"), "seed"),
    ],
)
def test_bad_input_exits_with_2_and_names_the_cause(cli, file, home, options, cause):
    refused = cli("experiment", file, *ROLES, *options, "--json")
    assert (refused.status, refused.out) == (2, "")
    assert cause in refused.err
    assert cli("history", "--json").json["experiments"] == []
    assert list(home.glob("files-*/*")) == []


def test_a_refused_command_keeps_a_data_set_that_was_stored_before(cli, bench, file):
    stored = add_dataset(bench, file.name, file.read_bytes(), ReadOptions())
    assert cli("experiment", file, *ROLES, "--model", "oracle").status == 2
    assert [dataset.id for dataset in list_datasets(bench).datasets] == [stored.id]


def test_a_label_of_signs_alone_is_written_as_it_was(cli, file, tmp_path):
    pd.read_csv(file).replace({"hired": {"yes": "+", "no": "-"}}).to_csv(file, index=False)
    roles = ("--target", "hired", "--favorable", "+", "--sensitive", "sex")
    run = cli("experiment", file, *roles, *QUICK, "--json").json["runs"][0]["id"]
    cli("predict", run, file, "--output", tmp_path / "out.csv")
    decided = pd.read_csv(tmp_path / "out.csv")
    assert list(decided.decision) == list(np.where(decided.score >= 0.5, "+", "-"))


def test_predict_and_recourse_say_how_new_rows_differ(cli, file, tmp_path):
    pd.read_csv(file).assign(years=np.arange(600) % 7).to_csv(file, index=False)
    run = cli("experiment", file, *ROLES, *QUICK, "--json").json["runs"][0]["id"]
    (new := tmp_path / "new.csv").write_text("name,skill,years\nA,2,3\nB,,\nC,-2,\n")
    done = cli("predict", run, new, "--output", tmp_path / "out.csv", "--json")
    assert (done.json["empty"], done.json["blank"]) == (1, {"years": 1})
    assert done.json["decisions"] == {"yes": 1, "no": 1}
    assert list(pd.read_csv(tmp_path / "out.csv")["decision"].isna()) == [False, True, False]
    helped = cli("recourse", run, new, "--mutable", "skill", "--json")
    assert [row["row"] for row in helped.json["rows"]] == [2]
    for said in (done.err, helped.err):
        assert "No decision is made for 1 row" in said
        assert "'years' is blank in 1 row" in said

    new.write_text("skill,years\n900,1\n-1200,2\n400,3\n")
    for command in (
        ("predict", "--output", tmp_path / "x.csv"),
        ("recourse", "--mutable", "skill"),
    ):
        refused = cli(command[0], run, new, *command[1:])
        assert refused.status == 2
        assert "'skill' is far from its training range" in refused.err
