"""An ML engineer predicts first-year law grades, in a notebook and in continuous integration."""

import html
import json
import re
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
import sklearn
from scipy.stats import ks_2samp
from sklearn.compose import make_column_transformer
from sklearn.linear_model import Ridge
from sklearn.metrics import r2_score
from sklearn.model_selection import GridSearchCV, KFold, cross_validate, train_test_split
from sklearn.pipeline import Pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler

import forsetiml
from forsetiml.mitigation import QuantileMatching

KNOWN_LATER = ["zgpa", "decile1b", "decile3", "pass_bar"]
ROLES = {"problem": "regression", "target": "zfygpa", "sensitive": "race", "ignore": KNOWN_LATER}
FOLDS = KFold(3, shuffle=True, random_state=0)


@pytest.fixture(scope="module")
def students(shared_data):
    return pd.read_csv(shared_data / "law_school.csv")


@pytest.fixture
def routing():
    with sklearn.config_context(enable_metadata_routing=True):
        yield


def distance(values, race):
    return ks_2samp(values[race == "White"], values[race != "White"], method="asymp").statistic


def own_pipeline(model):
    columns = make_column_transformer(
        (StandardScaler(), ["lsat", "ugpa"]), (OneHotEncoder(), ["tier", "fam_inc", "fulltime"])
    )
    return Pipeline([("columns", columns), ("model", model)])


def shown_in_a_notebook(result):
    """The text of the page inside the result's frame, which may run no script."""
    page = re.fullmatch(r'<iframe .*\bsandbox srcdoc="([^"]*)".*</iframe>', result._repr_html_())
    return html.unescape(page[1])


def test_a_notebook_goes_from_an_audit_to_a_mitigated_model(students, home):
    with pytest.raises(forsetiml.InputError, match="set the problem to regression"):
        forsetiml.audit(students, target="zfygpa", sensitive="race")
    audit = forsetiml.audit(students, **ROLES, scan=False)
    recorded = distance(students["zfygpa"], students["race"])
    assert audit.notions["statistical_parity"].gap.value == pytest.approx(recorded)
    assert f"{recorded:.3f}" in shown_in_a_notebook(audit)
    for mean in students.groupby("race")["zfygpa"].mean():
        assert f"{mean:.3f}" in repr(audit)

    advice = forsetiml.recommend("independence", problem="regression")
    result = forsetiml.experiment(
        students, **ROLES, model="linear_regression", mitigation=advice.methods[0].id
    )
    gaps = [run.notions["statistical_parity"].gap.value for run in result.runs]
    assert gaps[1] < 0.08 < 0.3 < gaps[0]
    for gap, run, pipeline in zip(gaps, result.runs, result.pipelines, strict=True):
        assert f"{gap:.3f}" in shown_in_a_notebook(result)
        assert f"statistical_parity gap: {gap:.3f}" in repr(run)
        # A linear model does on all rows what it did on the held-out fifth, within sampling noise.
        predicted = pipeline.predict(students)["decision"]
        assert distance(predicted, students["race"]) == pytest.approx(gap, abs=0.05)
        r2 = run.utility["r2"]
        assert r2.low < r2_score(students["zfygpa"], predicted) < r2.high
    assert max(len(repr(each).splitlines()) for each in (audit, advice, result, run)) < 20
    assert not home.exists()


def test_a_mitigation_is_cross_validated_and_tuned_in_their_own_pipeline(students, routing):
    X, y, race = students.drop(columns="zfygpa"), students["zfygpa"], students["race"]
    scoring = {"r2": forsetiml.scorer("r2"), "gap": forsetiml.scorer("statistical_parity")}
    fair = own_pipeline(QuantileMatching(estimator=Ridge()))
    before, after = (
        cross_validate(model, X, y, cv=FOLDS, scoring=scoring, params={"sensitive_features": race})
        for model in (own_pipeline(Ridge()), fair)
    )
    assert -after["test_gap"].min() < 0.08 < 0.3 < -before["test_gap"].max()
    assert 0 < after["test_r2"].mean() < before["test_r2"].mean()
    for fold, (kept, held) in enumerate(FOLDS.split(X)):
        fair.fit(X.iloc[kept], y[kept], sensitive_features=race[kept])
        predicted = fair.predict(X.iloc[held], sensitive_features=race[held])
        assert after["test_r2"][fold] == pytest.approx(r2_score(y[held], predicted))
        assert after["test_gap"][fold] == pytest.approx(-distance(predicted, race[held]))

    tuned = GridSearchCV(fair, {"model__estimator__alpha": [1e7, 1.0]}, cv=FOLDS)
    tuned.fit(X, y, sensitive_features=race)
    assert tuned.best_params_ == {"model__estimator__alpha": 1.0}
    assert tuned.best_score_ == pytest.approx(after["test_r2"].mean())
    assert distance(tuned.best_estimator_.predict(X, sensitive_features=race), race) < 0.03


def test_the_gate_stops_the_plain_model_and_passes_the_mitigated_one(students, home, tmp_path):
    train, test = train_test_split(students, test_size=0.5, random_state=0)
    plain = own_pipeline(Ridge()).fit(train, train["zfygpa"])
    fair = own_pipeline(QuantileMatching(estimator=Ridge()))
    fair.fit(train, train["zfygpa"], model__sensitive_features=train["race"])

    def gate(predicted):
        test[["race", "zfygpa"]].assign(predicted=predicted).to_csv(tmp_path / "a.csv", index=False)
        command = (
            "forsetiml audit a.csv --problem regression --target zfygpa --sensitive race --decision"
            " predicted --fail-on statistical_parity --gap-tolerance 0.1 --no-scan --json"
        )
        done = subprocess.run(
            [sys.executable, "-m", *command.split()], cwd=tmp_path, capture_output=True, text=True
        )
        gap = json.loads(done.stdout)["notions"]["statistical_parity"]["gap"]["value"]
        assert gap == pytest.approx(distance(np.asarray(predicted), test["race"]))
        return done

    stopped = gate(plain.predict(test))
    assert (stopped.returncode, "found a disparity" in stopped.stderr) == (1, True)
    assert gate(fair.predict(test, sensitive_features=test["race"])).returncode == 0
