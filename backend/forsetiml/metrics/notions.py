"""What each notion wants equal across the groups."""

import math
from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np

from forsetiml.metrics.binning import score_bins
from forsetiml.metrics.comparison import Comparison, LevelComparison
from forsetiml.metrics.confusion import NOTION_RATES
from forsetiml.metrics.distributions import DistributionComparison
from forsetiml.metrics.grouped import GroupedRows
from forsetiml.metrics.ranking import dense_ranks, pairwise_accuracy
from forsetiml.metrics.rates import undefined_with
from forsetiml.metrics.samples import ANY, NON_NEGATIVE, UNIT
from forsetiml.metrics.stratified import CalibrationComparison, StratifiedComparison
from forsetiml.schema import Floats, ProblemKind

Notion = Callable[[GroupedRows], list[Comparison]]

_STRATUM_QUANTILES = (0.1, 0.3, 0.5, 0.7, 0.9)


def _span(values: Floats, grouped: GroupedRows) -> float:
    """Two standard deviations: what the distance from 0 to 1 is to an even yes or no."""
    return 2 * math.sqrt(grouped.design.variance(values)) if np.ptp(values) else 1.0


def _equal_rates(notion: str, grouped: GroupedRows) -> list[Comparison]:
    return [
        LevelComparison(grouped.rate(name), undefined_with(name)) for name in NOTION_RATES[notion]
    ]


def in_strata(grouped: GroupedRows) -> StratifiedComparison:
    """The groups' selection rates or mean predictions, among rows alike in legitimate columns."""
    return StratifiedComparison(
        grouped.decisions,
        grouped.strata,
        grouped.domains,
        "mean" if grouped.regression else "rate",
        expected=grouped.given.expected,
    )


def _balance(outcome: int, grouped: GroupedRows) -> list[Comparison]:
    rows = grouped.outcome == outcome
    missing = undefined_with("true_positive_rate" if outcome else "true_negative_rate")
    if grouped.given.scores_are_probabilities:
        return [LevelComparison(grouped.means(grouped.scores, UNIT, rows), missing)]
    means = grouped.means(grouped.scores, ANY, rows)
    return [LevelComparison(means, missing, _span(grouped.scores, grouped))]


def _test_fairness(grouped: GroupedRows) -> list[Comparison]:
    outcome, scores = grouped.outcome, grouped.scores
    return [
        StratifiedComparison(
            outcome, score_bins(scores, grouped.design), grouped.domains, "share", scores
        )
    ]


def _well_calibration(grouped: GroupedRows) -> list[Comparison]:
    outcome, scores = grouped.outcome, grouped.probabilities
    calibration = CalibrationComparison(
        outcome, scores, score_bins(scores, grouped.design), grouped.domains
    )
    return [*_test_fairness(grouped), calibration]


def _equal_loss(grouped: GroupedRows) -> list[Comparison]:
    losses = grouped.means(grouped.losses, NON_NEGATIVE)
    if grouped.regression:
        variance = grouped.design.variance(grouped.outcome) if np.ptp(grouped.outcome) else 1
        return [LevelComparison(losses, "no rows", variance)]
    # However right the rows so far, the next may be a wrong call, which costs at least ln 2.
    return [LevelComparison(replace(losses, most=np.maximum(losses.most, np.log(2))), "no rows")]


def _loss_independence(grouped: GroupedRows) -> list[Comparison]:
    # Rounding must not part losses that are equal, such as those of 0.3 and of 1 - 0.7.
    losses = grouped.losses.astype(np.float32).astype(float)
    return [DistributionComparison(losses, grouped.domains)]


def _pairwise_equal_accuracy(grouped: GroupedRows) -> list[Comparison]:
    accuracy = pairwise_accuracy(grouped.outcome, grouped.scores, grouped.domains)
    return [LevelComparison(accuracy, "no pair of rows with different outcomes")]


def _equal_predictions(grouped: GroupedRows) -> list[Comparison]:
    return [DistributionComparison(grouped.decisions, grouped.domains)]


def _equal_predictions_in_strata(grouped: GroupedRows) -> list[Comparison]:
    """The Kolmogorov-Smirnov distance, read at five quantiles of each stratum."""
    strata, expected = grouped.strata, grouped.given.expected
    places = _places(grouped.decisions, grouped)
    due = [] if expected is None else [expected[:, 0], expected.sum(axis=1)]
    due = [_places(each, grouped) for each in due]
    return [
        StratifiedComparison(
            (places > level).astype(float),
            strata,
            grouped.domains,
            "share",
            expected=np.column_stack([*due, *(each > level for each in due)]) if due else None,
        )
        for level in _STRATUM_QUANTILES
    ]


def _places(values: Floats, grouped: GroupedRows) -> Floats:
    """The share of its stratum that lies below each value, with half of those that equal it."""
    strata, ranks = dense_ranks(grouped.strata), dense_ranks(values)
    keys, ties = np.unique(strata * (ranks.max() + 1) + ranks, return_inverse=True)
    mass = grouped.design.by(ties, len(keys)).mass
    totals = grouped.design.by(strata, strata.max() + 1).mass
    below = (np.cumsum(mass) - mass / 2)[ties] - (np.cumsum(totals) - totals)[strata]
    return np.asarray(below / totals[strata])


def _equal_means_at(values: Floats, binned: Floats, grouped: GroupedRows) -> list[Comparison]:
    bins, scale = score_bins(binned, grouped.design), _span(grouped.outcome, grouped)
    return [StratifiedComparison(values, bins, grouped.domains, "mean", binned, scale)]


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
        "conditional_statistical_parity": lambda grouped: [in_strata(grouped)],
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
