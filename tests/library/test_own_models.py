"""`model=` takes any scikit-learn estimator, and a fitted one decides as it does on its own."""

import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone
from sklearn.compose import make_column_transformer
from sklearn.ensemble import RandomForestClassifier
from sklearn.frozen import FrozenEstimator
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, OneHotEncoder, StandardScaler
from sklearn.svm import LinearSVC

import forsetiml
from forsetiml.analyses.experiment.spec import ExperimentSpec
from forsetiml.errors import InputError

ROLES = {"target": "loan", "favorable": "granted", "sensitive": "sex", "test": {"part": "test"}}
NUMBERS = ["income", "children"]


@pytest.fixture(scope="module")
def loans():
    return drawn(1500, seed=0)


def drawn(count, seed):
    random = np.random.default_rng(seed)
    male = random.random(count) < 0.5
    income, job = random.normal(male * 0.8), random.choice(["cook", "pilot", "?"], count)
    merit = 1.5 * income + (job == "pilot") - (job == "?") + random.logistic(size=count)
    job[-3:] = "spy"  # only among the test rows
    return pd.DataFrame(
        {
            "sex": np.where(male, "m", "f"),
            "race": random.choice(["White", "Black"], count),
            "income": income,
            "children": random.integers(4, size=count),
            "job": job,
            "amount": merit,
            "loan": np.where(merit > 0.5, "granted", "refused"),
            "part": np.where(np.arange(count) < 1000, "train", "test"),
        },
        index=random.permutation(count),
    )


def experiment(rows, model, **more):
    return forsetiml.experiment(rows.drop(columns="amount"), **ROLES | more, model=model)


def pipeline(model):
    categories = (OneHotEncoder(handle_unknown="ignore"), ["job", "race", "sex"])
    return make_pipeline(make_column_transformer(categories, (StandardScaler(), NUMBERS)), model)


def said(result):
    return " ".join(each.text for each in result._report().findings) + str(result._report())


@pytest.mark.parametrize(
    "coding", [None, {"granted": 0, "refused": 1}, {"granted": 1, "refused": 0}]
)
def test_a_fitted_pipeline_is_the_baseline_as_it_stands(loans, coding):
    columns, (old, new) = ["job", "sex", "race", *NUMBERS], (loans[:300], loans[1000:])
    labels = old["loan"].map(coding) if coding else old["loan"]
    own = pipeline(LogisticRegression()).fit(old[columns], labels)
    granted = list(own.classes_).index(coding["granted"] if coding else "granted")
    expected = own.predict_proba(new[columns])[:, granted]
    result = experiment(loans, own)
    [run] = result.runs
    np.testing.assert_allclose(run.pipeline.predict(new)["score"], expected)
    right = (expected >= 0.5) == (new["loan"] == "granted")
    assert run.utility["accuracy"].value == pytest.approx(right.mean())
    assert run.needs_group_at_decision
    assert "as it stands, and assumed not to know the test rows" in said(result)
    np.testing.assert_array_equal(own.predict_proba(new[columns])[:, granted], expected)


def test_rules_around_a_model_that_memorized_its_rows_hold_on_new_rows(loans):
    old, new = loans[:1000], loans[1000:]
    own = RandomForestClassifier(20, random_state=0, class_weight={"granted": 1, "refused": 1})
    own.fit(old[NUMBERS], old["loan"])
    result = experiment(loans, own, mitigation=["group_thresholds", "reweighing"])
    scores = [run.pipeline.predict(new)["score"] for run in result.runs]
    np.testing.assert_array_equal(scores[0], scores[1])
    assert not np.array_equal(scores[0], scores[2])
    fresh = drawn(20_000, seed=1)
    before, after = (
        np.ptp(each.predict(fresh)["decision"].eq("granted").groupby(fresh["sex"]).mean())
        for each in result.pipelines[:2]
    )
    assert after < 0.08 < before
    assert not result.runs[2].flags


def test_a_fitted_model_without_named_test_rows_is_cautioned_and_not_judged_across_folds(loans):
    own = LinearSVC().fit(loans[NUMBERS].to_numpy(), loans["loan"])
    result = experiment(loans, own, test={}, ignore=["job", "part"])
    assert "its figures flatter it" in said(result)
    assert result.runs[0].across_folds is None
    decided = result.pipelines[0].predict(loans)["decision"]
    assert list(decided) == list(own.predict(loans[NUMBERS].to_numpy()))


@pytest.mark.parametrize(
    "own", [LogisticRegression(), LinearSVC(), make_pipeline(StandardScaler(), LinearSVC())]
)
def test_an_unfitted_estimator_takes_categories_and_blanks(loans, own):
    result = experiment(loans, own, mitigation="reweighing")
    [ours] = experiment(loans, "logistic_regression").runs
    assert not result.failed
    for name in ("accuracy", "brier"):
        assert result.runs[0].utility[name].value == pytest.approx(
            ours.utility[name].value, abs=0.02
        )
    assert not hasattr(own, "classes_")


def test_an_unfitted_regressor_is_fitted_on_the_training_rows(loans):
    rows, old = loans[["sex", "part", "amount", *NUMBERS]], loans[:1000]
    roles = {"target": "amount", "sensitive": "sex", "test": ROLES["test"], "problem": "regression"}
    [fitted] = forsetiml.experiment(rows, **roles, model=LinearRegression()).pipelines
    expected = LinearRegression().fit(old[NUMBERS], old["amount"]).predict(loans[NUMBERS])
    np.testing.assert_allclose(fitted.predict(rows)["score"], expected)


def test_a_search_starts_from_the_fitted_model(loans):
    own = LogisticRegression().fit(loans[:300][NUMBERS], loans[:300]["loan"])
    limit = {"notion": "statistical_parity", "max_gap": 0.05, "budget": 7}
    rows = loans.drop(columns="amount")
    result = forsetiml.search(rows, **ROLES, **limit, model=[own, "xgboost"])
    scores = result.baseline.pipeline.predict(loans)["score"]
    np.testing.assert_allclose(scores, own.predict_proba(loans[NUMBERS])[:, 0])
    assert result.chosen is not None
    assert not [one.failure for one in result.candidates if one.failure]
    assert "Your model" in said(result)


def test_what_cannot_serve_is_refused_by_name(loans):
    fitted = LogisticRegression().fit(loans[NUMBERS], loans["loan"])
    inverted = clone(fitted).fit(loans[NUMBERS], np.where(loans["amount"] > 0, "no", "granted"))
    unnamed = clone(fitted).fit(loans[NUMBERS].to_numpy(), loans["loan"])
    for own, more, reason in [
        (LogisticRegression, {}, "not its class"),
        (LinearRegression(), {}, "is a regressor"),
        (make_pipeline(FunctionTransformer(lambda x: x), clone(fitted)), {}, "lambdas"),
        (fitted, {"ignore": "income"}, "reads 'income'"),
        (fitted, {"monotone": {"income": "up"}}, "on the model itself"),
        (FrozenEstimator(fitted), {"mitigation": "reweighing"}, "frozen"),
        (inverted, {}, "scores the favorable rows higher"),
        (unnamed, {}, "2 unnamed columns"),
        ("own", {}, "only in Python"),
        (3, {}, "scikit-learn estimator"),
    ]:
        with pytest.raises(InputError, match=reason):
            experiment(loans, own, **more)


def test_no_request_can_hold_a_model():
    roles = {"target": "loan", "favorable": ["granted"], "sensitive": ["sex"]}
    with pytest.raises(ValueError, match="only in Python"):
        ExperimentSpec.model_validate({"roles": roles, "own_model": "gASV"})
    assert "own_model" not in ExperimentSpec.model_json_schema()["properties"]
