"""Reasons for unfavorable decisions, against those worked out by hand."""

import pickle

import numpy as np
import pandas as pd
import pytest

import forsetiml
from forsetiml.errors import InputError

ROLES = {"target": "ok", "favorable": "yes", "sensitive": "sex", "across_folds": False}
REASONS = ["reason_1", "reason_2", "reason_3"]


def loans(count=1500, seed=0):
    random = np.random.default_rng(seed)
    male = random.random(count) < 0.5
    frame = pd.DataFrame(
        {
            "sex": np.where(male, "M", "F"),
            "income": random.normal(50 + 12 * male, 10).round(3),
            "debt": random.normal(20, 5, count).round(3),
            "job": random.choice(["clerk", "cook", "nurse"], count),
            "noise": random.normal(size=count).round(3),
        }
    )
    merit = frame["income"] / 10 - frame["debt"] / 5 + (frame["job"] == "nurse") + 0.5 * male
    return frame.assign(ok=np.where(merit + random.normal(0, 0.5, count) > 2.2, "yes", "no"))


def trained(frame=None, **settings):
    frame = loans() if frame is None else frame
    return forsetiml.experiment(frame, **ROLES | {"model": "logistic_regression"} | settings).runs[
        -1
    ]


def test_a_linear_models_reasons_are_those_of_its_coefficients():
    frame, run, rows = loans(), trained(), loans(400, 1)
    train = frame.drop(index=run._finished.predictions.positions)
    numbers = ["income", "debt", "noise"]
    weights = run.pipeline.decider.learner_.coefficients_
    slopes = weights[[0, 1, 5]] / train[numbers].std(ddof=0)
    by_job = dict(zip(["clerk", "cook", "nurse"], weights[2:5], strict=True))

    def points(people):
        return (people[numbers] * slopes).assign(job=people["job"].map(by_job))

    passing = run.pipeline.predict(train).query("decision == 'yes'")["score"]
    just_passing = train.loc[passing.nsmallest(len(passing) // 10).index]
    shortfalls = points(just_passing).mean() - points(rows)
    decided = run.pipeline.predict(rows, reasons=3)
    refused = decided["decision"] == "no"
    assert 100 < refused.sum() < 300
    for row, short in shortfalls[refused].iterrows():
        expected = list(short[short > 0].nlargest(3).index)
        assert decided.loc[row, REASONS].dropna().tolist() == expected
    assert decided.loc[~refused, REASONS].isna().all(axis=None)


@pytest.mark.parametrize(
    "settings",
    [
        {"model": "xgboost"},
        {"model": "random_forest", "parameters": {"n_estimators": 20}},
        {"model": "svm"},
        {"mitigation": "prejudice_remover"},
        {"mitigation": "group_calibration"},
    ],
    ids=str,
)
def test_the_one_bad_value_is_named_alone_in_a_batch_and_after_loading(settings):
    pipeline = trained(**settings).pipeline
    usual = {"sex": "F", "income": 58, "debt": 19, "job": "clerk", "noise": 0}
    flawed = pd.DataFrame([usual | {"income": 30}, usual | {"debt": 33}])
    rows = pd.concat([flawed, loans(60, 1)], ignore_index=True)
    together = pipeline.predict(rows, reasons=3)
    assert together["reason_1"][:2].tolist() == ["income", "debt"]
    assert together["reason_1"].notna().equals(together["decision"] == "no")
    loaded = pickle.loads(pickle.dumps(pipeline))
    assert loaded.train is None
    for at in range(8):
        assert loaded.predict(rows.iloc[[at]], reasons=3).equals(together.iloc[[at]])


@pytest.mark.parametrize("settings", [{"mitigation": "group_thresholds"}, {"use_sensitive": True}])
def test_the_group_comes_first_where_another_would_pass(settings):
    pipeline, rows = trained(**settings).pipeline, loans(400, 1)
    decided = pipeline.predict(rows, reasons=3)
    swapped = pipeline.predict(rows.assign(sex=rows["sex"].map({"F": "M", "M": "F"})))
    by_group = (decided["decision"] == "no") & (swapped["decision"] == "yes")
    named = (decided[REASONS] == "sex").sum(axis=1)
    assert by_group.sum() > 10
    assert (decided["reason_1"][by_group] == "sex").all()
    assert named.max() == 1
    assert "use_sensitive" in settings or not named[~by_group].any()


def test_a_refusal_by_chance_says_so():
    run, rows = trained(mitigation="equalized_odds", notion="equalized_odds"), loans(600, 1)
    decided = run.pipeline.predict(rows, reasons=2)
    flipped = decided.query("decision == 'no' and score > 0.5")
    assert len(flipped)
    assert (flipped[["reason_1", "reason_2"]] == "(random draw)").any(axis=1).all()


def test_only_columns_that_the_model_reads_are_named():
    suppress = {"mitigation": "feature_suppression", "method_parameters": {"threshold": 0.3}}
    named = trained(**suppress).pipeline.predict(loans(200, 1), reasons=9).filter(like="reason")
    assert set(named.stack().dropna()) == {"debt", "job", "noise"}


def test_one_hot_columns_are_one_reason():
    frame = pd.get_dummies(loans(), columns=["job"], dtype=int)
    named = trained(frame).pipeline.predict(frame, reasons=4).filter(like="reason").stack().dropna()
    jobs = named[named.str.startswith("job")].droplevel(1)
    assert set(jobs) == {"job_clerk", "job_cook"}
    assert jobs.index.is_unique
    assert all(frame.loc[row, name] for row, name in jobs.items())


def test_what_has_no_reasons_says_why():
    amounts = {"problem": "regression", "target": "debt", "favorable": ()}
    for run, count, why in [
        (trained(**amounts, model="linear_regression"), 2, "predicts an amount"),
        (trained(mitigation="deterministic_reranking"), 2, "whole batch"),
        (trained(), -1, "Ask for 0 to 20"),
    ]:
        with pytest.raises(InputError, match=why):
            run.pipeline.predict(loans(5), reasons=count)
