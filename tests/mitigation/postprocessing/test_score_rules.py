"""The methods that change scores, on simulations whose answer is known."""

import numpy as np
import pandas as pd
import pytest
from sklearn.base import BaseEstimator

from forsetiml.errors import InputError
from forsetiml.mitigation.postprocessing.calibrated_equalized_odds import CalibratedEqualizedOdds
from forsetiml.mitigation.postprocessing.group_calibration import GroupCalibration
from forsetiml.mitigation.postprocessing.quantile_matching import QuantileMatching
from tests.mitigation.planted import Sample, fit, gap, score

COUNT = 30_000
IN_B = np.arange(COUNT) % 4 == 0
NOISE, CHANCE = np.random.default_rng(0).random((2, COUNT))


class Given(BaseEstimator):
    """A model that answers with the column `given`."""

    def fit(self, X, y):
        return self

    def predict(self, X):
        return X["given"].to_numpy()

    def predict_proba(self, X):
        return np.column_stack([1 - X["given"], X["given"]])


def sample_of(given, outcome):
    features = pd.DataFrame({"given": given, "row": np.arange(COUNT)})
    return Sample(features, 1.0 * outcome, np.where(IN_B, "b", "a"))


@pytest.mark.parametrize("variant", GroupCalibration.variants())
def test_calibration_recovers_each_groups_true_probability(variant):
    truth = np.where(IN_B, NOISE**2, NOISE)
    sample = sample_of(NOISE, truth > CHANCE)
    calibrated = score(fit(GroupCalibration(estimator=Given(), variant=variant), sample), sample)
    assert np.abs(calibrated - truth)[IN_B].mean() < 0.015
    assert np.abs(calibrated - truth)[~IN_B].mean() < 0.015


@pytest.mark.parametrize("variant", GroupCalibration.variants())
def test_calibration_recovers_each_groups_true_mean(variant):
    truth = np.where(IN_B, 300 * NOISE, 100 * NOISE + 50)
    sample = sample_of(100 * NOISE, truth + 40 * (CHANCE - 0.5))
    model = fit(GroupCalibration(estimator=Given(), variant=variant, problem="regression"), sample)
    assert np.abs(score(model, sample) - truth).mean() < 1


@pytest.mark.parametrize("variant", CalibratedEqualizedOdds.variants())
def test_withholding_equalizes_the_cost_and_stays_calibrated(variant):
    truth = np.where(IN_B, 0.2 + 0.6 * NOISE, NOISE)
    sample = sample_of(truth, truth > CHANCE)
    model = CalibratedEqualizedOdds(estimator=Given(), variant=variant, max_withheld=1.0)
    scores = score(fit(model, sample), sample)
    counted = (
        sample.outcome != {"false_negatives": 0, "false_positives": 1, "weighted": -1}[variant]
    )
    costs = (
        pd.Series(np.abs(sample.outcome - scores))[counted].groupby(sample.groups[counted]).mean()
    )
    # Uniform scores cost 1/3, those of b 0.44, and the base rate alone 1/2.
    assert model.chosen_["withheld in a"] == pytest.approx(0.64, abs=0.04)
    assert np.ptp(costs) < 0.005
    residuals = pd.Series(sample.outcome - scores).groupby([IN_B, scores // 0.25]).mean()
    assert residuals.abs().max() < 0.04


def test_a_cost_that_contradicts_the_notion_is_refused():
    model = CalibratedEqualizedOdds(variant="false_positives", notion="balance_positive_class")
    with pytest.raises(InputError, match="aims at balance_negative_class"):
        model.check_parameters()


def test_quantile_matching_reaches_the_barycenter():
    given = np.where(IN_B, 10 + 4 * NOISE, NOISE)
    sample = sample_of(given, given)
    matched = score(fit(QuantileMatching(estimator=Given(), problem="regression"), sample), sample)
    assert matched == pytest.approx(0.25 * (10 + 4 * NOISE) + 0.75 * NOISE, abs=0.03)


def test_random_ties_match_predictions_of_few_values():
    given = 1.0 * (np.where(IN_B, 0.2, 0.7) > NOISE)
    sample = sample_of(given, given)
    model = QuantileMatching(estimator=Given(), problem="regression", random_ties=True)
    assert model.randomizes
    assert gap(fit(model, sample), sample, "statistical_parity") < 0.02
