"""Each group's own rates."""

from collections.abc import Callable
from functools import partial

import numpy as np

from forsetiml.metrics.confusion import AVERAGES, CELLS
from forsetiml.metrics.evidence import Evidence
from forsetiml.metrics.intervals import Band, average
from forsetiml.metrics.samples import ANY, NON_NEGATIVE
from forsetiml.schema import ProblemKind

_LACKS = {
    "no favorable outcomes": ("true_positive_rate", "false_negative_rate", "recall"),
    "no unfavorable outcomes": ("false_positive_rate", "true_negative_rate"),
    "no favorable decisions": ("positive_predictive_value", "false_discovery_rate", "precision"),
    "no unfavorable decisions": ("negative_predictive_value", "false_omission_rate"),
    "no wrong decisions": ("false_positive_share",),
    "no favorable outcomes or decisions": ("f1",),
    "only one kind of outcome": ("balanced_accuracy", "auc", "f1_macro", "r2"),
}

_FRACTIONS = (
    "base_rate",
    "selection_rate",
    "true_positive_rate",
    "false_positive_rate",
    "true_negative_rate",
    "false_negative_rate",
    "positive_predictive_value",
    "negative_predictive_value",
    "false_discovery_rate",
    "false_omission_rate",
    "accuracy",
)


def lack(rate: str) -> str:
    """What rows have where this rate is undefined."""
    return next((text for text, rates in _LACKS.items() if rate in rates), "no rows")


def rate_band(name: str, evidence: Evidence) -> Band:
    return evidence.rate(name).band()


def _balanced_accuracy(evidence: Evidence) -> Band:
    first, second = AVERAGES["balanced_accuracy"]
    correlation = evidence.correlation(first, second)
    return average(rate_band(first, evidence), rate_band(second, evidence), correlation)


def _count(name: str, evidence: Evidence) -> Band:
    """Its weighted share of the rows. The bounds say what another sample might count."""
    count = rate_band(name, evidence).times(evidence.sizes)
    return Band.of(np.rint(count.value), count.low, count.high)


def _mae(evidence: Evidence) -> Band:
    return evidence.means(np.abs(evidence.outcome - evidence.decisions), NON_NEGATIVE).band()


def _rmse(evidence: Evidence) -> Band:
    return Band(*np.sqrt(evidence.means(evidence.losses, NON_NEGATIVE).band()))


RATES: dict[ProblemKind, dict[str, Callable[[Evidence], Band]]] = {
    "classification": {
        **{name: partial(rate_band, name) for name in _FRACTIONS},
        "balanced_accuracy": _balanced_accuracy,
        "auc": partial(rate_band, "auc"),
        **{name: partial(_count, name) for name in CELLS},
    },
    "regression": {
        "mean_outcome": lambda evidence: evidence.means(evidence.recorded_outcome, ANY).band(),
        "mean_prediction": lambda evidence: evidence.selection.band(),
        "mae": _mae,
        "rmse": _rmse,
    },
}
