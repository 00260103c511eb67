"""Fairlearn's methods with their default settings, aimed at the notion of ours."""

from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator

from benchmarks.harness import timed
from benchmarks.mitigation.cases import Outcome
from benchmarks.mitigation.peer_data import PeerData
from forsetiml.schema import Floats


def _reduction(solver: Any, data: PeerData, **deciding: int) -> Outcome:
    from fairlearn import reductions

    train, learner = data.train, data.learner()
    if learner.problem == "regression":
        fitted = data.learner().fit(train.features, train.outcome)
        loss = reductions.SquareLoss(train.outcome.min(), train.outcome.max())
        overall = np.mean((fitted.predict(train.features) - train.outcome) ** 2)
        constraints = reductions.BoundedGroupLoss(loss, upper_bound=1.02 * overall)
    else:
        constraints = reductions.DemographicParity()
    method, groups = solver(learner, constraints), data.privileged(train)
    _, seconds = timed(lambda: method.fit(train.features, train.outcome, sensitive_features=groups))
    decisions = np.asarray(method.predict(data.test.features, **deciding), dtype=np.float64)
    return Outcome(decisions, decisions, seconds)


def exponentiated_gradient(data: PeerData) -> Outcome:
    from fairlearn.reductions import ExponentiatedGradient

    return _reduction(ExponentiatedGradient, data, random_state=data.seed)


def grid_search(data: PeerData) -> Outcome:
    from fairlearn.reductions import GridSearch

    return _reduction(GridSearch, data)


class _GivenScores(BaseEstimator):  # type: ignore[misc]
    def fit(self, X: Floats, y: Floats) -> Self:
        return self

    def predict(self, X: Floats) -> Floats:
        return X[:, 0]


def _thresholds(constraints: str, data: PeerData) -> Outcome:
    from fairlearn.postprocessing import ThresholdOptimizer

    held, held_scores, scores = data.validated
    method = ThresholdOptimizer(estimator=_GivenScores(), constraints=constraints)
    groups = data.privileged(held)
    _, seconds = timed(
        lambda: method.fit(held_scores[:, None], held.outcome, sensitive_features=groups)
    )
    decisions = method.predict(
        scores[:, None], sensitive_features=data.privileged(data.test), random_state=data.seed
    )
    return Outcome(decisions.astype(np.float64), scores, seconds)


def threshold_optimizer(data: PeerData) -> Outcome:
    return _thresholds("equalized_odds", data)


def group_thresholds(data: PeerData) -> Outcome:
    return _thresholds("demographic_parity", data)


def feature_suppression(data: PeerData) -> Outcome:
    """The correlation remover."""
    from fairlearn.preprocessing import CorrelationRemover

    train, test = (
        np.column_stack([data.privileged(part), data.matrix(part)])
        for part in (data.train, data.test)
    )
    remover, seconds = timed(lambda: CorrelationRemover(sensitive_feature_ids=[0]).fit(train))
    learner = data.learner().fit(remover.transform(train), data.train.outcome)
    decisions = learner.predict(remover.transform(test)).astype(np.float64)
    return Outcome(decisions, learner.predict_score(remover.transform(test)), seconds)


def adversarial_debiasing(data: PeerData) -> Outcome:
    """It has no default network, so it gets the shape of ours and as many epochs."""
    from fairlearn import adversarial

    regresses = data.learner().problem == "regression"
    kind = "AdversarialFairnessRegressor" if regresses else "AdversarialFairnessClassifier"
    method = getattr(adversarial, kind)(
        backend="torch",
        predictor_model=[64, "leaky_relu", 32, "leaky_relu"],
        adversary_model=[3, "leaky_relu"],
        epochs=20,
        batch_size=512,
        shuffle=True,
        random_state=data.seed,
    )
    matrix, groups = data.matrix(data.train), data.privileged(data.train)
    _, seconds = timed(lambda: method.fit(matrix, data.train.outcome, sensitive_features=groups))
    decisions = np.asarray(method.predict(data.matrix(data.test)), dtype=np.float64).ravel()
    return Outcome(decisions, decisions, seconds)
