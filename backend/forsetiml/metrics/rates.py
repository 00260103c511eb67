"""Each group's own rates."""

from collections.abc import Callable
from functools import partial

import numpy as np

from forsetiml.metrics.confusion import AVERAGES, CELLS
from forsetiml.metrics.grouped import GroupedRows
from forsetiml.metrics.intervals import Interval, average
from forsetiml.metrics.samples import ANY, NON_NEGATIVE
from forsetiml.schema import ProblemKind

_UNDEFINED_WITH = {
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


def undefined_with(rate: str) -> str:
    """What rows have where this rate is undefined."""
    return next((text for text, rates in _UNDEFINED_WITH.items() if rate in rates), "no rows")


def rate_interval(name: str, grouped: GroupedRows) -> Interval:
    return grouped.rate(name).band()


def _balanced_accuracy(grouped: GroupedRows) -> Interval:
    first, second = AVERAGES["balanced_accuracy"]
    correlation = grouped.correlation(first, second)
    return average(rate_interval(first, grouped), rate_interval(second, grouped), correlation)


def _count(name: str, grouped: GroupedRows) -> Interval:
    """Its weighted share of the rows. The bounds say what another sample might count."""
    count = rate_interval(name, grouped).times(grouped.sizes)
    return Interval.of(np.rint(count.value), count.low, count.high)


def _mae(grouped: GroupedRows) -> Interval:
    return grouped.means(np.abs(grouped.outcome - grouped.decisions), NON_NEGATIVE).band()


def _rmse(grouped: GroupedRows) -> Interval:
    return Interval(*np.sqrt(grouped.means(grouped.losses, NON_NEGATIVE).band()))


RATES: dict[ProblemKind, dict[str, Callable[[GroupedRows], Interval]]] = {
    "classification": {
        **{name: partial(rate_interval, name) for name in _FRACTIONS},
        "balanced_accuracy": _balanced_accuracy,
        "auc": partial(rate_interval, "auc"),
        **{name: partial(_count, name) for name in CELLS},
    },
    "regression": {
        "mean_outcome": lambda grouped: grouped.means(grouped.recorded_outcome, ANY).band(),
        "mean_prediction": lambda grouped: grouped.selection.band(),
        "mae": _mae,
        "rmse": _rmse,
    },
}
