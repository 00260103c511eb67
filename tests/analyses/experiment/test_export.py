"""Exported files, run in a process that can import nothing but onnxruntime and NumPy."""

import json
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import forsetiml
from forsetiml.analyses.experiment.spec import ExperimentSpec, RunSpec
from forsetiml.analyses.export import learners
from forsetiml.analyses.export.coverage import why_no_export
from forsetiml.errors import ForsetiError, InputError

DECIDE = """
import json, sys
sys.path.append(sys.argv[1])
import importlib.util, numpy as np, onnxruntime
assert not any(map(importlib.util.find_spec, ["forsetiml", "pandas", "onnx", "xgboost"]))
options = onnxruntime.SessionOptions()
options.intra_op_num_threads = 2
session = onnxruntime.InferenceSession(sys.argv[2], options)
rows, feed = json.load(sys.stdin), {}
for each in session.get_inputs():
    cells = rows[each.name.removesuffix(" (input)")]
    if each.type == "tensor(string)":
        feed[each.name] = np.array([["" if c is None else str(c)] for c in cells], dtype=object)
    else:
        feed[each.name] = np.array(cells, dtype=float)[:, None]
decision, score = session.run(["decision", "score"], feed)
json.dump({"decision": decision.tolist(), "score": score.tolist(), "inputs": list(feed),
           "metadata": session.get_modelmeta().custom_metadata_map}, sys.stdout)
"""
ROLES = {"target": "ok", "favorable": "yes", "sensitive": "sex", "across_folds": False}
FEW_TREES = {"parameters": {"n_estimators": 30, "max_depth": 4}}


@pytest.fixture(scope="module")
def exported(tmp_path_factory):
    site = tmp_path_factory.mktemp("site")
    for name in ("numpy", "onnxruntime"):
        package = Path(find_spec(name).origin).parent
        for folder in (package, package.with_suffix(".libs")):
            if folder.exists():
                (site / folder.name).symlink_to(folder)

    def decide(run, rows):
        path = forsetiml.export(run, site / "model.onnx")
        cells = rows.astype(object).where(rows.notna(), None).to_dict("list")
        command = [sys.executable, "-I", "-S", "-c", DECIDE, site, path]
        done = subprocess.run(command, input=json.dumps(cells), capture_output=True, text=True)
        assert done.returncode == 0, done.stderr
        return json.loads(done.stdout)

    return decide


def assert_as_predict(exported, run, rows, tolerance=0):
    found, expected = exported(run, rows), run.pipeline.predict(rows)
    np.testing.assert_allclose(found["score"], expected["score"], rtol=tolerance)
    if labels := run.pipeline.labels:
        coded = expected["decision"].map({labels.favorable: 1, labels.unfavorable: 0}).fillna(-1)
        assert found["decision"] == coded.tolist()
        assert {0, 1} <= set(found["decision"])
    return found


def spoiled(rows, columns):
    """With blanks, and categories that are unseen or spelled otherwise."""
    rows, random = rows.copy(), np.random.default_rng(0)
    for name in columns:
        column, lot = rows[name], random.integers(20, size=len(rows))
        if not pd.api.types.is_numeric_dtype(column):
            column = column.astype("str")
            column = column.mask(lot == 1, "never seen").mask(lot == 2, column.str.upper())
            column = column.mask(lot == 3, " " + column + "\xa0").mask(lot == 4, "N/A")
        rows[name] = column.mask(lot == 0)
    return rows


@pytest.mark.parametrize(
    ("file", "roles", "mitigation"),
    [
        (
            "adult.csv",
            {"target": "income", "favorable": ">50K", "sensitive": "sex"},
            "reject_option",
        ),
        (
            "german.csv",
            {
                "target": "credit_risk",
                "favorable": "good",
                "sensitive": "age",
                "cuts": {"age": [25]},
            },
            "group_thresholds",
        ),
        (
            "compas.csv",
            {"target": "two_year_recid", "favorable": "0", "sensitive": ["race", "sex"]},
            "group_thresholds",
        ),
    ],
)
def test_every_test_row_of_the_public_tables(exported, shared_data, file, roles, mitigation):
    frame = pd.read_csv(shared_data / file)
    for run in forsetiml.experiment(frame, **roles, mitigation=mitigation, across_folds=False).runs:
        stored = run._finished.predictions
        rows = frame.iloc[stored.positions]
        both = pd.concat([rows, spoiled(rows, run.pipeline.reader.feature_names)])
        # The C library's exponential is a last bit off for about 3 scores in 10,000.
        found = assert_as_predict(exported, run, both, 2**-22)
        assert found["decision"][: len(rows)] == stored.decisions.tolist()


def people(count=1200, seed=0):
    random = np.random.default_rng(seed)
    jobs = ["Head cook", "Straßenbau", "Café owner", "AA", "Aa", "self-employed", "nurse's aide"]
    frame = pd.DataFrame(
        {
            "sex": random.choice(["F", "M"], count),
            "race": random.choice(["Black", "White", "Asian", "Declined"], count),
            "age": random.integers(18, 70, count).astype(float),
            # Neighbors in 64 bits that are one number in 32.
            "income": 16_777_216 + random.integers(40, size=count) / 2,
            "score": random.uniform(0, 1, count).round(2),
            "job": random.choice(jobs, count),
            "zip": [f"{code:05}" for code in random.integers(90, size=count) * 111],
            "branch": random.integers(1, 6, count),
            "years": random.choice([1, 2, 3, 5, 8, 99, np.nan], count),
        }
    )
    merit = frame["score"] + frame["income"] % 32 / 20 + 0.4 * (frame["sex"] == "M")
    for name in ("job", "zip", "branch", "years"):
        merit += pd.factorize(frame[name], sort=True)[0] % 3 / 4
    merit += random.normal(0, 0.2, count)
    return frame.assign(ok=np.where(merit > merit.median(), "yes", "no"), pay=merit * 1000)


def trained(**settings):
    usual = ROLES | {"ignore": ["pay"], "categorical": "branch", "no_answer": {"years": ["99"]}}
    return forsetiml.experiment(people(), **usual | settings).runs[-1]


def awkward():
    rows = spoiled(people(400, 1), ["income", "score", "job", "zip", "years"])
    rows = rows.astype({"branch": object})
    jobs = ["head_cook.", "HEAD  COOK", "STRASSENBAU", "cafe\u0301 owner", " Aa", "aa", "AA "]
    rows.loc[:8, "job"] = [*jobs, "Self\u2013employed", "Nurse\u2019s aide"]
    rows.loc[:3, "zip"] = ["111", "111.0", "0", "0111"]
    rows.loc[:4, "branch"] = ["2.0", "03", " 4", "77", None]
    rows.loc[9, :] = None
    rows.loc[9, "job"] = "?"
    return rows


@pytest.mark.parametrize(
    "settings",
    [
        FEW_TREES,
        {"model": "logistic_regression", "mitigation": "relabeling"},
        {"model": "decision_tree", "mitigation": "reweighing"},
        {"parameters": {"n_estimators": 3, "max_depth": 2, "start": "linear"}},
        {"model": "random_forest", "parameters": {"n_estimators": 9, "min_samples_leaf": 2}},
        {"mitigation": "fair_boosting", "model": "svm"},
        {"mitigation": "grid_search", "model": "decision_tree"},
        {"mitigation": "prevalence_sampling+reject_option", **FEW_TREES},
    ],
    ids=str,
)
def test_each_learner_decides_awkward_rows_as_predict_does(exported, settings):
    run, linear = trained(**settings), settings.get("model") == "logistic_regression"
    found = assert_as_predict(exported, run, awkward(), 1e-12 * linear)
    assert found["decision"][9] == -1
    assert "score (input)" in found["inputs"]
    assert found["metadata"].items() >= {"run_id": run.id, "favorable": "yes"}.items()
    assert found["metadata"]["data_hash"] == run._training.data_hash


@pytest.mark.parametrize("model", ["xgboost", "linear_regression", "decision_tree"])
def test_regression(exported, model):
    roles = {"target": "pay", "favorable": (), "problem": "regression", "ignore": ["ok"]}
    run = trained(**roles, model=model)
    found = assert_as_predict(exported, run, awkward(), 1e-12 * (model == "linear_regression"))
    np.testing.assert_array_equal(found["decision"], found["score"])


@pytest.mark.parametrize(
    "roles",
    [
        {"sensitive": ["race"], "unprivileged": "Black"},
        {"sensitive": ["sex", "age"], "cuts": {"age": [25, 60]}, "use_sensitive": True},
        {"sensitive": ["branch"], "categorical": []},
        {"sensitive": ["race", "branch"]},
    ],
    ids=str,
)
def test_groups_are_formed_as_predict_forms_them(exported, roles):
    run = trained(**roles, model="logistic_regression", mitigation="group_thresholds")
    rows = people(600, 1).astype({"branch": object})
    rows.loc[:99, "age"] = [25, 25.000001, 60, np.nan, 999] * 20
    rows.loc[50:149, "race"] = [" black", "Prefer not to say", "?", None, "UNKNOWN race"] * 20
    rows.loc[100:199, "sex"] = ["f", "m.", "", "n/a", "I don\u2019t want to"] * 20
    rows.loc[150:249, "branch"] = [None, 2] * 50
    if "unprivileged" in roles:
        rows.loc[300:349, "race"] = "Pacific"
    assert_as_predict(exported, run, rows, 1e-12)


def test_a_group_that_predict_refuses_gets_no_decision(exported):
    run = trained(model="logistic_regression", mitigation="group_thresholds")
    rows = people().head(3).assign(sex=["F", "X", "M"])
    with pytest.raises(InputError, match="no training row was in 'X'"):
        run.pipeline.predict(rows)
    assert [each == -1 for each in exported(run, rows)["decision"]] == [False, True, False]


def test_a_score_exactly_at_the_cutoff_passes(exported):
    rows = people().head(50)
    scores = trained(**FEW_TREES).pipeline.predict(rows)["score"]
    for cutoff, decision in ((scores[0], 1), (np.nextafter(scores[0], 1), 0)):
        run = trained(**FEW_TREES, cutoff=cutoff)
        assert assert_as_predict(exported, run, rows)["decision"][0] == decision


def test_a_suppressed_column_is_no_input(exported):
    frame = people().assign(height=lambda rows: rows["age"] / 20 + 3 * (rows["sex"] == "M"))
    settings = {"mitigation": "feature_suppression", "method_parameters": {"threshold": 0.5}}
    run = forsetiml.experiment(frame, **ROLES, **FEW_TREES, ignore="pay", **settings).runs[1]
    assert not {"height", "sex"} & {*assert_as_predict(exported, run, frame.head(99))["inputs"]}


@pytest.mark.parametrize(
    ("model", "method", "parameters", "reason"),
    [
        ("svm", "reweighing", {}, "Support vector machine"),
        ("xgboost", "threshold_optimizer", {}, "random draw"),
        ("xgboost", "group_thresholds", {"variant": "inferred"}, "guesses the group"),
        ("xgboost", "deterministic_reranking", {}, "whole batch"),
        ("xgboost", "learning_fair_representations", {}, "changes each new row"),
    ],
)
def test_what_cannot_be_exported_says_why(model, method, parameters, reason):
    roles = {"target": "ok", "favorable": ["yes"], "sensitive": ["sex"]}
    experiment = ExperimentSpec(roles=roles, model=model)
    spec = RunSpec(experiment=experiment, steps=[{"method": method, "parameters": parameters}])
    assert reason in why_no_export(spec)


def test_no_file_is_written_for_a_refused_run_or_one_that_fails_its_check(tmp_path, monkeypatch):
    path = tmp_path / "model.onnx"
    with pytest.raises(InputError, match="Equalized odds cannot be exported"):
        forsetiml.export(trained(model="decision_tree", mitigation="equalized_odds"), path)
    monkeypatch.setattr(learners, "_AT_MOST", b"BRANCH_GT")
    with pytest.raises(ForsetiError, match="does not give the run's decisions"):
        forsetiml.export(trained(model="decision_tree"), path)
    assert not path.exists()
