"""The methods inside scikit-learn's own pipelines and model selection."""

import numpy as np
import pandas as pd
import pytest
import sklearn
from fairlearn.metrics import demographic_parity_difference
from sklearn.base import is_classifier, is_regressor
from sklearn.compose import make_column_transformer
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import brier_score_loss
from sklearn.model_selection import StratifiedKFold, cross_validate
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder

import forsetiml
from forsetiml.mitigation import GroupThresholds, QuantileMatching, Reweighing
from forsetiml.mitigation.registry import METHODS
from tests.mitigation.planted import applicants, build

SAMPLE = applicants(900, seed=0)
X, Y, GROUPS = SAMPLE.features[["skill", "district"]], SAMPLE.outcome, SAMPLE.groups


@pytest.fixture
def routing():
    with sklearn.config_context(enable_metadata_routing=True):
        yield


@pytest.mark.parametrize("method", METHODS.values())
def test_a_method_is_a_classifier_or_a_regressor_as_its_problem_says(method):
    assert method().problem in method.traits.aims
    for problem in method.traits.aims:
        model, classifies = method(problem=problem), problem == "classification"
        assert (is_classifier(model), is_regressor(model)) == (classifies, not classifies)
        assert hasattr(model, "predict_proba") == classifies


@pytest.mark.parametrize("wrap", [None, Reweighing, GroupThresholds])
def test_cross_validation_gives_what_fairlearn_measures_on_each_fold(routing, wrap):
    model = wrap(estimator=LogisticRegression()) if wrap else LogisticRegression()
    names = ("statistical_parity", "accuracy", "brier")
    found = cross_validate(
        make_pipeline("passthrough", model),
        X,
        Y,
        params={"sensitive_features": GROUPS},
        scoring={name: forsetiml.scorer(name) for name in names},
        cv=2,
        error_score="raise",
    )
    for fold, (kept, held) in enumerate(StratifiedKFold(2).split(X, Y)):
        fitting, deciding = ({"sensitive_features": GROUPS[rows]} for rows in (kept, held))
        model.fit(X.iloc[kept], Y[kept], **fitting if wrap else {})
        decisions = model.predict(X.iloc[held], **deciding if wrap else {})
        scores = model.predict_proba(X.iloc[held], **deciding if wrap else {})[:, 1]
        assert [found[f"test_{name}"][fold] for name in names] == pytest.approx(
            [
                -demographic_parity_difference(Y[held], decisions, **deciding),
                np.mean(decisions == Y[held]),
                -brier_score_loss(Y[held], scores),
            ]
        )


def test_what_transformers_hand_on_is_read_as_the_same_table():
    def scores(table):
        return build().fit(table, Y, sensitive_features=GROUPS).predict_score(table)

    mixed = SAMPLE.features[["skill", "job"]]
    np.testing.assert_array_equal(scores(mixed.to_numpy()), scores(mixed))
    encoder = make_column_transformer((OneHotEncoder(), ["job"]), sparse_threshold=1)
    encoded = encoder.fit_transform(mixed)
    np.testing.assert_array_equal(scores(encoded), scores(pd.DataFrame(encoded.toarray())))


def test_a_pre_processor_before_a_pipelines_model_is_refused_since_it_would_do_nothing(routing):
    with pytest.raises(forsetiml.InputError, match="last step"):
        make_pipeline(Reweighing(), LogisticRegression()).fit(X, Y, sensitive_features=GROUPS)


def test_the_usual_mistakes_name_their_remedy():
    with pytest.raises(forsetiml.InputError, match="problem='regression'"):
        Reweighing().fit(X, X["skill"], sensitive_features=GROUPS)
    model = build(QuantileMatching).fit(X, X["skill"], sensitive_features=GROUPS)
    with pytest.raises(forsetiml.InputError, match="metadata routing"):
        model.score(X, X["skill"])
    with pytest.raises(forsetiml.InputError, match="does not serve regression"):
        forsetiml.scorer("accuracy")(model, X, X["skill"], sensitive_features=GROUPS)
    with pytest.raises(forsetiml.InputError, match="Did you mean"):
        forsetiml.scorer("statistical_parit")
