"""scikit-learn's own checks of every learner and method, with the deliberate exceptions."""

import warnings
from unittest import SkipTest

import numpy as np
import pytest
from sklearn.utils.estimator_checks import estimator_checks_generator

from forsetiml.mitigation.decider import Decider
from forsetiml.mitigation.registry import METHODS
from forsetiml.mitigation.unmitigated import Unmitigated
from forsetiml.models.inputs import feature_frame
from forsetiml.models.linear import LinearRegression, LogisticRegression
from forsetiml.models.registry import LEARNERS

ONLY_RATIOS = "Only the weights' ratios count, so a weight of 2 is not a repeated row."
OF_ALL = {
    "check_sample_weight_equivalence_on_dense_data": ONLY_RATIOS,
    "check_sample_weight_equivalence_on_sparse_data": ONLY_RATIOS,
}
OF_CLASSIFIERS = {
    "check_classifiers_classes": "A method must know the favorable outcome, so y is 1 or 0.",
    "check_classifiers_one_label_sample_weights": "A sampling weight of 0 is refused.",
}
OF_STAGE = {
    "pre": dict.fromkeys(
        ("check_fit_score_takes_y", "check_pipeline_consistency", "check_transformer_general"),
        "It refuses fit_transform, since a pipeline would lose its weights and labels.",
    ),
    "post": {"check_classifiers_train": "A rule's decision need not be the likelier class."},
}
OF_METHOD = {
    "feature_suppression": {"check_fit2d_1feature": "It needs two features, and says so."},
    "relabeling": {"check_fit2d_1feature": "Its ten rows are too few for the ranker's folds."},
    "deterministic_reranking": {"check_sample_weights_not_overwritten": "It refuses weights."},
}
# These test only the reading of input, which all methods share with the baseline.
SHARED = ("sparse", "dtype", "not_an_array", "memmap", "f_contiguous")

SMALL = {
    "n_estimators": 10,
    "min_samples_leaf": 3,
    "landmarks": 30,
    "hidden_units": 16,
    "epochs": 6,
}
QUICK = {
    **{"hidden_units": 16, "epochs": 2, "strength": 0.1, "epsilon": 0.1},
    **{"max_iterations": 5, "parity_weight": 0.1, "repair_level": 0.5, "threshold": 0.5},
    **{"discrimination_limit": 0.1, "columns": 1},
}


def settings(kind, values):
    fields = kind.parameter_model().model_fields
    # The fewest rounds that each method allows.
    rounds = {"rounds": fields["rounds"].metadata[0].ge} if "rounds" in fields else {}
    return {name: values[name] for name in values.keys() & fields} | rounds


def failures(estimator, skipped=()):
    found = {}
    for instance, check in estimator_checks_generator(estimator):
        name = check.func.__name__
        if any(part in f"{name} {check.keywords}" for part in skipped):
            continue
        try:
            with warnings.catch_warnings(action="ignore"):
                check(instance)
        except SkipTest:
            continue
        except Exception as error:
            found[name] = error
    return found


@pytest.fixture
def with_groups(monkeypatch):
    """The checks know of no groups and no favorable outcome, so both are supplied."""
    training_rows, rows = Decider.training_rows, Decider.rows

    def alternating(self, X, y, _, *rest):
        if y is None:
            return training_rows(self, X, y, None, *rest)
        if self.problem == "classification" and set(np.ravel(np.asarray(y))) == {1, 2}:
            y = np.asarray(y) - 1
        count = len(feature_frame(X))
        groups = np.empty(count, int)
        groups[np.argsort(np.resize(np.asarray(y), count), kind="stable")] = np.arange(count) % 2
        return training_rows(self, X, y, groups, *rest)

    def in_one_group(self, X, _, *rest):
        return rows(self, X, np.zeros(len(feature_frame(X)), int), *rest)

    monkeypatch.setattr(Decider, "training_rows", alternating)
    monkeypatch.setattr(Decider, "rows", in_one_group)


@pytest.mark.parametrize(
    ("name", "problem"), [(name, each) for name in LEARNERS for each in LEARNERS[name].problems]
)
def test_learners(name, problem):
    learner = LEARNERS[name](problem=problem, **settings(LEARNERS[name], SMALL))
    found = failures(learner)
    assert found.keys() == OF_ALL.keys(), found


@pytest.mark.usefixtures("with_groups")
@pytest.mark.parametrize(
    ("name", "problem"),
    [("baseline", "classification"), ("baseline", "regression")]
    + [(name, next(iter(method.traits.aims))) for name, method in METHODS.items()],
)
def test_methods(name, problem):
    kind, classifies = METHODS.get(name, Unmitigated), problem == "classification"
    learner = LogisticRegression() if classifies else LinearRegression()
    found = failures(
        kind(problem=problem, estimator=learner, **settings(kind, QUICK)),
        skipped=() if kind is Unmitigated else SHARED,
    )
    allowed = OF_ALL | (OF_CLASSIFIERS if classifies else {}) | OF_METHOD.get(name, {})
    if kind is not Unmitigated:
        allowed |= OF_STAGE.get(kind.traits.stage, {})
    assert {name: error for name, error in found.items() if name not in allowed} == {}
