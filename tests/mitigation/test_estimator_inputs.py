"""What a caller hands to an estimator is matched by name and value, or refused."""

import numpy as np
import pandas as pd
import pytest
import sklearn
from sklearn.frozen import FrozenEstimator
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV, cross_validate
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import LinearSVC

import forsetiml
from forsetiml.errors import InputError
from forsetiml.mitigation import GridSearch, GroupThresholds, Reweighing
from tests.mitigation.planted import (
    Sample,
    applicants,
    build,
    decide,
    fit,
    gap,
    score,
    small_learner,
)

WHOLE = applicants(900, seed=0)
X, Y, GROUPS = WHOLE.features[["skill", "district"]], WHOLE.outcome, WHOLE.groups
SAMPLE = Sample(X, Y, GROUPS)
FLAGS = pd.DataFrame(
    {"north": (GROUPS == "north") * 1, "saves": (WHOLE.features["savings"] > 0) * 1}
)


def test_sensitive_columns_are_matched_by_name_and_their_codes_by_value():
    model = build(GroupThresholds).fit(X, Y, sensitive_features=FLAGS)
    expected = model.predict(X, sensitive_features=FLAGS)
    for given in (
        FLAGS[["saves", "north"]],
        FLAGS.astype(float),
        FLAGS.to_numpy(),
        FLAGS.assign(more=1),
    ):
        np.testing.assert_array_equal(model.predict(X, sensitive_features=given), expected)
    with pytest.raises(InputError, match="formed by 'north', 'saves'"):
        model.predict(X, sensitive_features=FLAGS.rename(columns={"saves": "sex"}))


def test_an_array_with_another_number_of_columns_is_refused():
    learner, method = (
        small_learner().fit(X.to_numpy(), Y),
        build().fit(X.to_numpy(), Y, sensitive_features=GROUPS),
    )
    for model in (learner, method):
        with pytest.raises(InputError, match="3 features"):
            model.predict(np.column_stack([np.arange(len(X)), X]))


@pytest.mark.parametrize(("fitted_as", "given_as"), [(int, float), (float, int)])
def test_a_category_code_is_matched_by_value(fitted_as, given_as):
    def coded(kind):
        return pd.DataFrame(
            {"band": X["skill"].round().astype(int).astype(kind).astype("category")}
        )

    model = small_learner().fit(coded(fitted_as), Y)
    np.testing.assert_array_equal(model.predict(coded(given_as)), model.predict(coded(fitted_as)))
    assert model.score(coded(given_as), Y) > 0.65


def test_amounts_in_a_column_of_objects_are_numbers_and_text_in_their_place_is_refused():
    model = small_learner().fit(X.astype(object), Y)
    np.testing.assert_array_equal(model.predict(X), small_learner().fit(X, Y).predict(X))
    with pytest.raises(InputError, match="numbers in the column 'skill'"):
        model.predict(X.assign(skill="high"))


@pytest.mark.parametrize("labels", [[1, 2], [-1, 1], ["no", "yes"]])
def test_a_bare_learner_answers_in_the_labels_that_it_was_given(labels):
    spelled = np.array(labels)
    predicted = small_learner().fit(X, spelled[Y.astype(int)]).predict(X)
    np.testing.assert_array_equal(predicted, spelled[small_learner().fit(X, Y).predict(X)])


def test_a_method_refuses_to_be_scored_against_other_labels():
    with pytest.raises(InputError, match="favorable"):
        fit(build(), SAMPLE).score(X, Y + 1)


@pytest.mark.parametrize("routing", [False, True])
def test_weights_reach_the_model_inside_a_pipeline_or_a_search(routing):
    expected = score(fit(Reweighing(estimator=LogisticRegression()), SAMPLE), SAMPLE)
    piped = make_pipeline(StandardScaler(with_std=False), LogisticRegression())
    with sklearn.config_context(enable_metadata_routing=routing):
        for model in (piped, GridSearchCV(piped, {"logisticregression__C": [1.0]}, cv=2)):
            found = score(fit(Reweighing(estimator=model), SAMPLE), SAMPLE)
            np.testing.assert_allclose(found, expected, atol=0.005)


@pytest.mark.parametrize(
    ("model", "cause"),
    [
        (
            Reweighing(estimator=KNeighborsClassifier()),
            "KNeighborsClassifier takes no sample_weight",
        ),
        (GroupThresholds(estimator=LinearSVC()), "LinearSVC has no predict_proba"),
        (GroupThresholds(estimator=LogisticRegression), "must be a model"),
        (Reweighing(estimator=LogisticRegression(), problem="regression"), "is a classifier"),
    ],
)
def test_a_model_that_cannot_serve_is_named(model, cause):
    with pytest.raises(InputError, match=cause):
        fit(model, SAMPLE)


def test_a_frozen_model_serves_post_processing_alone():
    frozen = FrozenEstimator(LogisticRegression().fit(X, Y))
    assert gap(fit(GroupThresholds(estimator=frozen), SAMPLE), SAMPLE, "statistical_parity") <= 0.02
    for method in (Reweighing, GridSearch):
        with pytest.raises(InputError, match="frozen"):
            fit(method(estimator=frozen), SAMPLE)
    with pytest.raises(InputError, match="classes must be 0 and 1"):
        fit(GroupThresholds(estimator=FrozenEstimator(LogisticRegression().fit(X, Y + 1))), SAMPLE)


def test_the_scorer_weights_rows_as_their_copies_would():
    weights = np.where((GROUPS == "north") & (Y == 1), 4, 1)
    copies, everyone = SAMPLE.take(np.repeat(np.arange(len(Y)), weights)), np.arange(len(Y))
    with sklearn.config_context(enable_metadata_routing=True):
        found = cross_validate(
            build(),
            X,
            Y,
            params={"sensitive_features": GROUPS, "sample_weight": weights},
            scoring={name: forsetiml.scorer(name) for name in ("statistical_parity", "accuracy")},
            cv=[(everyone, everyone)],
            return_estimator=True,
        )
    [model] = found["estimator"]
    assert -found["test_statistical_parity"][0] == pytest.approx(
        gap(model, copies, "statistical_parity")
    )
    assert found["test_accuracy"][0] == pytest.approx(
        np.mean(decide(model, copies) == copies.outcome)
    )
