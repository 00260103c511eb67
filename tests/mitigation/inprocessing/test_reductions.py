"""The two reductions, and the constraints that they share."""

import numpy as np
import pytest

from forsetiml.analyses.experiment.cautions import left_undone
from forsetiml.errors import InputError
from forsetiml.mitigation.inprocessing import ExponentiatedGradient, GridSearch
from forsetiml.mitigation.inprocessing.constraints import loss_constraints, rate_constraints
from forsetiml.mitigation.postprocessing import GroupThresholds
from forsetiml.models.gradient_boosting import XGBoost
from forsetiml.models.linear import LogisticRegression
from tests.mitigation.planted import applicants, build, decide, fit, gap, score, training_rows

each_reduction = pytest.mark.parametrize("method", [ExponentiatedGradient, GridSearch])
TWO_GROUPS = (0.6, 0.0, 0.4)


@pytest.mark.parametrize("shares", [TWO_GROUPS, (0.7, 0.2, 0.1)])
def test_decisions_within_the_constraints_are_within_the_gap(shares):
    train = training_rows(applicants(5000, seed=0, shares=shares))
    constraints = rate_constraints(train, "statistical_parity", 0.1, train.outcome)
    tried = np.random.default_rng(0).uniform(0.4, 0.6, (400, len(train.group_names)))
    met = [(constraints.measure(each[train.groups]) <= constraints.bounds).all() for each in tried]
    within = np.ptp(tried, axis=1) <= 0.1
    assert any(met)
    assert within[met].all()
    if shares == TWO_GROUPS:
        assert list(within) == met


def test_row_prices_are_the_slope_of_the_priced_constraints():
    train = training_rows(applicants(300, seed=0))
    random = np.random.default_rng(0)
    first, second = random.random((2, len(train)))
    for constraints in (
        rate_constraints(train, "equalized_odds", 0.02, first),
        loss_constraints(train, 0.02, first),
    ):
        multipliers = random.random(len(constraints.bounds))
        change = multipliers @ (constraints.measure(second) - constraints.measure(first))
        assert np.mean(constraints.row_prices(multipliers) * (second - first)) == pytest.approx(
            change
        )


@each_reduction
def test_a_limit_already_met_gives_the_unmitigated_model(method):
    train, new = applicants(600, seed=0), applicants(300, seed=1)
    model = fit(build(method, max_gap=1.0, cutoff=0.3, rounds=2), train)
    plain = fit(build(cutoff=0.3), train)
    np.testing.assert_allclose(score(model, new), score(plain, new), atol=1e-6)
    assert list(decide(model, new)) == list(decide(plain, new))


@each_reduction
def test_the_gap_holds_on_new_rows_for_a_learner_that_memorizes(method):
    train, new = (applicants(count, seed=count, shares=TWO_GROUPS) for count in (1500, 20_000))
    memorizer = XGBoost(n_estimators=12, max_depth=12, learning_rate=1, min_child_weight=0)
    plain = fit(build(estimator=memorizer), train)
    assert gap(plain, train, "equal_opportunity") < 0.01
    assert gap(plain, new, "equal_opportunity") > 0.15
    model = fit(method(estimator=memorizer, notion="equal_opportunity", rounds=5), train)
    assert gap(model, new, "equal_opportunity") < 0.08


@each_reduction
def test_a_wider_limit_is_used(method):
    train, new = (applicants(count, seed=count, shares=TWO_GROUPS) for count in (3000, 20_000))
    model = fit(method(estimator=LogisticRegression(), max_gap=0.2), train)
    assert 0.05 < gap(model, new, "statistical_parity") < 0.23


@each_reduction
def test_an_outcome_that_one_group_alone_has_leaves_nothing_to_equalize(method):
    train = applicants(400, seed=0, shares=TWO_GROUPS)
    train.outcome[train.groups == "south"] = 0
    model = fit(build(method, notion="equal_opportunity"), train)
    assert list(decide(model, train)) == list(decide(fit(build(), train), train))


def test_an_in_processor_refuses_to_wrap_another_method():
    with pytest.raises(InputError, match="cannot wrap"):
        GridSearch(estimator=GroupThresholds()).check_parameters()


@each_reduction
def test_a_model_that_already_meets_the_limit_is_kept_and_said_to_be(method):
    sample = applicants(600, seed=0)
    model = fit(build(method, estimator=LogisticRegression(), max_gap=1.0), sample)
    plain = fit(build(estimator=LogisticRegression()), sample)
    np.testing.assert_array_equal(decide(model, sample), decide(plain, sample))
    assert [each.code for each in left_undone(type(model), model.chosen_, model.problem)] == [
        "model_kept"
    ]
