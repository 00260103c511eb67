"""What each notion wants equal across the groups."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np
import pandas as pd

from forsetiml.metrics.binning import score_bins
from forsetiml.metrics.comparison import Comparison, LevelComparison
from forsetiml.metrics.confusion import NOTION_RATES
from forsetiml.metrics.distributions import DistributionComparison
from forsetiml.metrics.evidence import Evidence
from forsetiml.metrics.ranking import pairwise_accuracy
from forsetiml.metrics.rates import lack
from forsetiml.metrics.samples import ANY, NON_NEGATIVE, UNIT
from forsetiml.metrics.stratified import CalibrationComparison, StratifiedComparison
from forsetiml.schema import Floats, ProblemKind

Notion = Callable[[Evidence], list[Comparison]]

_STRATUM_QUANTILES = (0.1, 0.3, 0.5, 0.7, 0.9)


def _span(values: Floats) -> float:
    """Two standard deviations: what the distance from 0 to 1 is to an even yes or no."""
    return 2 * float(values.std()) if np.ptp(values) else 1.0


def _equal_rates(notion: str, evidence: Evidence) -> list[Comparison]:
    return [LevelComparison(evidence.rate(name), lack(name)) for name in NOTION_RATES[notion]]


def _equal_rates_in_strata(evidence: Evidence) -> list[Comparison]:
    return [StratifiedComparison(evidence.decisions, evidence.strata, evidence.codes, "rate")]


def _balance(outcome: int, evidence: Evidence) -> list[Comparison]:
    rows = evidence.outcome == outcome
    missing = lack("true_positive_rate" if outcome else "true_negative_rate")
    if evidence.given.scores_are_probabilities:
        return [LevelComparison(evidence.means(evidence.scores, UNIT, rows), missing)]
    means = evidence.means(evidence.scores, ANY, rows)
    return [LevelComparison(means, missing, _span(evidence.scores))]


def _test_fairness(evidence: Evidence) -> list[Comparison]:
    outcome, scores = evidence.outcome, evidence.probabilities
    return [StratifiedComparison(outcome, score_bins(scores), evidence.codes, "share", scores)]


def _well_calibration(evidence: Evidence) -> list[Comparison]:
    outcome, scores = evidence.outcome, evidence.probabilities
    calibration = CalibrationComparison(outcome, scores, score_bins(scores), evidence.codes)
    return [*_test_fairness(evidence), calibration]


def _equal_loss(evidence: Evidence) -> list[Comparison]:
    losses = evidence.means(evidence.losses, NON_NEGATIVE)
    if evidence.regression:
        variance = float(evidence.outcome.var()) if np.ptp(evidence.outcome) else 1
        return [LevelComparison(losses, "no rows", variance)]
    # However right the rows so far, the next may be a wrong call, which costs at least ln 2.
    return [LevelComparison(replace(losses, most=np.maximum(losses.most, np.log(2))), "no rows")]


def _loss_independence(evidence: Evidence) -> list[Comparison]:
    # Rounding must not part losses that are equal, such as those of 0.3 and of 1 - 0.7.
    losses = evidence.losses.astype(np.float32).astype(float)
    return [DistributionComparison(losses, evidence.codes)]


def _pairwise_equal_accuracy(evidence: Evidence) -> list[Comparison]:
    groups = len(evidence.names)
    accuracy = pairwise_accuracy(evidence.outcome, evidence.scores, evidence.codes, groups)
    return [LevelComparison(accuracy, "no pair of rows with different outcomes")]


def _equal_predictions(evidence: Evidence) -> list[Comparison]:
    return [DistributionComparison(evidence.decisions, evidence.codes)]


def _equal_predictions_in_strata(evidence: Evidence) -> list[Comparison]:
    """The Kolmogorov-Smirnov distance, read at five quantiles of each stratum."""
    within = pd.Series(evidence.decisions).groupby(evidence.strata)
    places = ((within.rank() - 0.5) / within.transform("size")).to_numpy()
    return [
        StratifiedComparison(
            (places > level).astype(float), evidence.strata, evidence.codes, "share"
        )
        for level in _STRATUM_QUANTILES
    ]


def _equal_means_at(values: Floats, binned: Floats, evidence: Evidence) -> list[Comparison]:
    bins, scale = score_bins(binned), _span(evidence.outcome)
    return [StratifiedComparison(values, bins, evidence.codes, "mean", binned, scale)]


def _of_rates(*notions: str) -> dict[str, Notion]:
    return {notion: partial(_equal_rates, notion) for notion in notions}


_LOSS: dict[str, Notion] = {
    "equal_loss": _equal_loss,
    "loss_independence": _loss_independence,
    "pairwise_equal_accuracy": _pairwise_equal_accuracy,
}

NOTIONS: dict[ProblemKind, dict[str, Notion]] = {
    "classification": {
        **_of_rates("statistical_parity"),
        "conditional_statistical_parity": _equal_rates_in_strata,
        **_of_rates("equal_opportunity", "predictive_equality", "equalized_odds"),
        "balance_positive_class": partial(_balance, 1),
        "balance_negative_class": partial(_balance, 0),
        **_of_rates("overall_accuracy_equality", "treatment_equality", "predictive_parity"),
        **_of_rates("negative_predictive_parity", "conditional_use_accuracy_equality"),
        "test_fairness": _test_fairness,
        "well_calibration": _well_calibration,
        **_LOSS,
    },
    "regression": {
        "statistical_parity": _equal_predictions,
        "conditional_statistical_parity": _equal_predictions_in_strata,
        "equalized_odds": lambda e: _equal_means_at(e.decisions, e.outcome, e),
        "test_fairness": lambda e: _equal_means_at(e.outcome, e.decisions, e),
        **_LOSS,
    },
}
