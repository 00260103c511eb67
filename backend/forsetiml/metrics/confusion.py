"""Point values from confusion counts, for any leading batch dimensions.

Counts are shaped (..., groups, 2, 2) and indexed by outcome, then decision, with 1 for
favorable. They may be fractional. An undefined value is NaN.
"""

import numpy as np
from numpy.typing import ArrayLike

from forsetiml.metrics.intervals import divide
from forsetiml.schema import Bools, Floats, Ints

_TN, _FP, _FN, _TP = np.eye(4).reshape(4, 2, 2)
_ALL = _TN + _FP + _FN + _TP

CELLS = {
    "true_positives": _TP,
    "false_positives": _FP,
    "true_negatives": _TN,
    "false_negatives": _FN,
}

_FRACTIONS = {
    "base_rate": (_TP + _FN, _ALL),
    "selection_rate": (_TP + _FP, _ALL),
    "true_positive_rate": (_TP, _TP + _FN),
    "false_positive_rate": (_FP, _FP + _TN),
    "true_negative_rate": (_TN, _FP + _TN),
    "false_negative_rate": (_FN, _TP + _FN),
    "positive_predictive_value": (_TP, _TP + _FP),
    "negative_predictive_value": (_TN, _TN + _FN),
    "false_discovery_rate": (_FP, _TP + _FP),
    "false_omission_rate": (_FN, _TN + _FN),
    "accuracy": (_TP + _TN, _ALL),
    "error_rate": (_FP + _FN, _ALL),
    "false_positive_share": (_FP, _FP + _FN),
    "precision": (_TP, _TP + _FP),
    "recall": (_TP, _TP + _FN),
    "f1": (2 * _TP, 2 * _TP + _FP + _FN),
    "f1_unfavorable": (2 * _TN, 2 * _TN + _FP + _FN),
    "overlap": (_TP, _TP + _FP + _FN),
    "overlap_unfavorable": (_TN, _TN + _FP + _FN),
} | {name: (cell, _ALL) for name, cell in CELLS.items()}
FRACTION_NAMES = list(_FRACTIONS)
_TERMS = np.array([*_FRACTIONS.values()], float).reshape(-1, 2, 4).swapaxes(0, 1)

AVERAGES = {
    "balanced_accuracy": ("true_positive_rate", "true_negative_rate"),
    "f1_macro": ("f1", "f1_unfavorable"),
}

NOTION_RATES = {
    "statistical_parity": ("selection_rate",),
    "equal_opportunity": ("true_positive_rate",),
    "predictive_equality": ("false_positive_rate",),
    "equalized_odds": ("true_positive_rate", "false_positive_rate"),
    "overall_accuracy_equality": ("accuracy",),
    "treatment_equality": ("false_positive_share",),
    "predictive_parity": ("positive_predictive_value",),
    "negative_predictive_parity": ("negative_predictive_value",),
    "conditional_use_accuracy_equality": ("positive_predictive_value", "negative_predictive_value"),
}
"""The notions of the confusion matrix, each with the rates that it wants equal."""

DIFFERENCE_RATES = {
    "statistical_parity_difference": ("selection_rate",),
    "equal_opportunity_difference": ("true_positive_rate",),
    "average_odds_difference": ("true_positive_rate", "false_positive_rate"),
    "error_rate_difference": ("error_rate",),
    "average_predictive_value_difference": ("positive_predictive_value", "false_omission_rate"),
    "accuracy_parity": ("accuracy",),
}
"""The signed metrics, each with the rates whose differences it averages."""


def counted_cells(rate: str) -> list[str]:
    """The cells whose rows a rate is a share of."""
    return [name for name, cell in CELLS.items() if (cell * _FRACTIONS[rate][1]).any()]


def tally(
    codes: Ints,
    groups: int,
    outcome: ArrayLike,
    decisions: ArrayLike,
    weights: Floats | None = None,
) -> Floats:
    """The counts of rows with these group codes, shaped (groups, 2, 2)."""
    cells = 4 * np.asarray(codes, np.int64) + 2 * np.asarray(outcome, np.int64)
    cells += np.asarray(decisions, np.int64)
    return np.bincount(cells, weights, 4 * groups).reshape(groups, 2, 2).astype(float)


def fraction(counts: ArrayLike, name: str) -> tuple[Floats, Floats]:
    """A rate's numerator and denominator."""
    cells = np.asarray(counts, dtype=float)
    flat = cells.reshape(*cells.shape[:-2], 4)
    top, bottom = _FRACTIONS[name]
    return flat @ top.ravel(), flat @ bottom.ravel()


def all_fractions(counts: Floats) -> tuple[Floats, Floats]:
    """The numerators and the denominators, shaped (rates, groups) in `FRACTION_NAMES`' order."""
    top, bottom = _TERMS @ counts.reshape(-1, 4).T
    return top, bottom


def row_terms(outcome: Floats, decisions: Floats, name: str) -> tuple[Floats, Bools]:
    """Whether each row is in a plain rate's numerator, and whether in its denominator."""
    cells = (2 * outcome + decisions).astype(np.int64)
    top, bottom = _FRACTIONS[name]
    return top.ravel()[cells], bottom.ravel().astype(bool)[cells]


def rate(counts: ArrayLike, name: str) -> Floats:
    """A rate or a utility metric of each 2 by 2 table. Sum over the groups for everyone's."""
    if name in AVERAGES:
        first, second = AVERAGES[name]
        return (rate(counts, first) + rate(counts, second)) / 2
    return divide(*fraction(counts, name))


def largest_gap(values: Floats) -> Floats:
    """Highest minus lowest along the last axis; NaN unless two values are defined."""
    spread = np.fmax.reduce(values, axis=-1) - np.fmin.reduce(values, axis=-1)
    return np.where(np.isfinite(values).sum(axis=-1) >= 2, spread, np.nan)


def gap(counts: ArrayLike, notion: str, compared: Bools | None = None) -> Floats:
    """A notion's gap among the `compared` groups (see `grouping.headline_groups`), or all."""
    tables = np.asarray(counts) if compared is None else np.asarray(counts)[..., compared, :, :]
    gaps = [largest_gap(rate(tables, name)) for name in NOTION_RATES[notion]]
    return np.asarray(np.max(gaps, axis=0))


def signed_metric(counts: ArrayLike, metric: str, unprivileged: int, privileged: int) -> Floats:
    """`disparate_impact` or one of `DIFFERENCE_RATES`, between the groups with these codes."""
    tables = np.asarray(counts)
    first, second = tables[..., unprivileged, :, :], tables[..., privileged, :, :]
    if metric == "disparate_impact":
        return divide(rate(first, "selection_rate"), rate(second, "selection_rate"))
    differences = [rate(first, name) - rate(second, name) for name in DIFFERENCE_RATES[metric]]
    return np.asarray(np.mean(differences, axis=0))
