import numpy as np
import pytest
from scipy import optimize, stats
from scipy.special import expit
from sklearn.linear_model import LogisticRegression

from forsetiml.mitigation.inprocessing.prejudice import PrejudiceLoss, with_intercept
from forsetiml.models.encoding import DenseEncoder
from tests.mitigation.planted import applicants, training_rows


def prepared(problem="classification", per_group=False):
    weights = np.random.default_rng(0).uniform(0.5, 2, 400)
    train = training_rows(applicants(400, seed=0, problem=problem), problem, weights)
    design = with_intercept(DenseEncoder().fit(train.features).transform(train.features))
    regression = problem == "regression"
    loss = PrejudiceLoss(
        design, train.outcome, train, regression=regression, per_group=per_group, penalty=2.0
    )
    return loss, design, train


@pytest.mark.parametrize("problem", ["classification", "regression"])
@pytest.mark.parametrize("per_group", [False, True])
def test_the_gradient_is_exact_and_vanishes_at_the_minimum(problem, per_group):
    loss = prepared(problem, per_group)[0]
    best = loss.minimize(5.0).ravel()
    point = best + np.random.default_rng(0).normal(scale=0.3, size=best.size)
    numeric = optimize.approx_fprime(point, lambda at: loss.value_and_gradient(at, 5.0)[0])
    np.testing.assert_allclose(loss.value_and_gradient(point, 5.0)[1], numeric, atol=1e-5)
    assert np.abs(loss.value_and_gradient(best, 5.0)[1]).max() < 1e-3


def test_the_penalty_is_the_mutual_information_of_decision_and_group():
    loss, design, train = prepared()
    point = np.random.default_rng(0).normal(size=design.shape[1])
    chances = expit(design @ point)
    joint = np.array(
        [np.bincount(train.groups, train.weights * side) for side in (chances, 1 - chances)]
    )
    information = (
        stats.entropy(joint.sum(0)) + stats.entropy(joint.sum(1)) - stats.entropy(joint.ravel())
    )
    penalty = loss.value_and_gradient(point, 1.0)[0] - loss.value_and_gradient(point, 0.0)[0]
    assert penalty == pytest.approx(information)


def test_without_the_penalty_it_is_weighted_logistic_regression():
    loss, design, train = prepared()
    reference = LogisticRegression(C=0.5, fit_intercept=False, tol=1e-8)
    reference.fit(design, train.outcome, train.weights)
    np.testing.assert_allclose(loss.minimize(0.0), reference.coef_, atol=2e-3)
