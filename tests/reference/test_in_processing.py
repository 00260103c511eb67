"""The reductions against Fairlearn with its own moments."""

import numpy as np
import pytest
from fairlearn import reductions

from forsetiml.mitigation.inprocessing import ExponentiatedGradient, GridSearch
from forsetiml.mitigation.inprocessing.constraints import rate_constraints
from forsetiml.models.linear import LogisticRegression
from tests.mitigation.planted import applicants, decide, fit, training_rows

pytestmark = pytest.mark.filterwarnings("ignore::pandas.errors.Pandas4Warning")


@pytest.mark.parametrize(
    ("notion", "moment"),
    [
        ("statistical_parity", reductions.DemographicParity),
        ("equal_opportunity", reductions.TruePositiveRateParity),
        ("equalized_odds", reductions.EqualizedOdds),
    ],
)
def test_constraints_are_fairlearns_moments_scaled_by_the_root_of_their_share(notion, moment):
    train = training_rows(applicants(600, seed=0))
    decisions = (train.features["skill"] > 0).to_numpy(float)
    theirs = moment()
    theirs.load_data(decisions[:, None], train.outcome, sensitive_features=train.groups)
    expected = theirs.gamma(lambda _: decisions)["-"] * np.sqrt(theirs.prob_group_event)
    ours = rate_constraints(train, notion, 0.02, decisions).measure(decisions)
    np.testing.assert_allclose(ours, np.r_[-expected, expected], atol=1e-12)


def test_both_reductions_reach_fairlearns_trade_off_with_a_linear_learner():
    train, new = (applicants(count, seed=count, shares=(0.5, 0, 0.5)) for count in (3000, 30_000))
    theirs = reductions.ExponentiatedGradient(
        LogisticRegression(), reductions.DemographicParity(difference_bound=0.01), max_iter=8
    ).fit(train.features, train.outcome, sensitive_features=train.groups)

    def accuracy_and_gap(decisions):
        north = new.groups == "north"
        gap = abs(decisions[north].mean() - decisions[~north].mean())
        return np.mean(decisions == new.outcome), gap

    accuracy, gap = accuracy_and_gap(theirs.predict(new.features, random_state=0))
    for method in (ExponentiatedGradient, GridSearch):
        model = fit(method(estimator=LogisticRegression(), max_gap=0.02), train)
        our_accuracy, our_gap = accuracy_and_gap(decide(model, new))
        assert our_accuracy > accuracy - 0.015
        assert our_gap < gap + 0.02
