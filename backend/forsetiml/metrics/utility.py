"""How good the decisions are over all rows, whatever their group."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np
import pandas as pd

from forsetiml.errors import InputError
from forsetiml.metrics.confusion import CELLS, rate
from forsetiml.metrics.estimate import Estimate
from forsetiml.metrics.grouped import GroupedRows, UnanswerableError, answer
from forsetiml.metrics.intervals import Interval, divide, ratio
from forsetiml.metrics.observations import Observations
from forsetiml.metrics.rates import RATES, rate_interval, undefined_with
from forsetiml.metrics.samples import NON_NEGATIVE, UNIT
from forsetiml.schema import ProblemKind, Result

_ONE_GROUP = pd.CategoricalDtype(["everyone"])


class Confusion(Result):
    true_positives: int
    false_positives: int
    true_negatives: int
    false_negatives: int


def confusion(observations: Observations) -> Confusion:
    if observations.kind == "regression":
        raise InputError("Regression has no confusion matrix.", "problem")
    try:
        grouped = GroupedRows(observations)
        counts = grouped.counts.sum(axis=0)
    except UnanswerableError as error:
        raise InputError(f"There is no confusion matrix. {error}") from error
    # Weighted shares of the rows, rounded so that they still add up.
    shares = [float(rate(counts, name)) for name in CELLS]
    cells = np.diff(np.rint(np.cumsum(shares) * grouped.sizes.sum()), prepend=0)
    return Confusion(**dict(zip(CELLS, cells.astype(int).tolist(), strict=True)))


def utility(observations: Observations) -> dict[str, Estimate]:
    """Every utility metric of the problem type."""
    codes = np.zeros(len(observations.groups), np.int8)
    everyone = pd.Categorical.from_codes(codes, dtype=_ONE_GROUP, validate=False)
    grouped = GroupedRows(replace(observations, groups=everyone)).in_canonical_order()
    bands, absent = answer(UTILITY[observations.kind], grouped)
    return {
        name: Estimate.undefined(absent[name])
        if name in absent
        else bands[name].at(0).estimate(f"These rows have {undefined_with(name)}.")
        for name in UTILITY[observations.kind]
    }


def _f1(overlap: str, grouped: GroupedRows) -> Interval:
    """F1 is 2J / (1 + J), where J, hits over hits and errors, is a plain rate."""
    return Interval(*(2 * part / (1 + part) for part in rate_interval(overlap, grouped)))


def _f1_macro(grouped: GroupedRows) -> Interval:
    """The two F1 values share their errors, so their bounds are averaged as they are."""
    return Interval(
        *np.mean([_f1(name, grouped) for name in ("overlap", "overlap_unfavorable")], axis=0)
    )


def _brier(grouped: GroupedRows) -> Interval:
    return grouped.means((grouped.outcome - grouped.probabilities) ** 2, UNIT).band()


def _r2(grouped: GroupedRows) -> Interval:
    shifted, design = grouped.outcome - grouped.outcome[0], grouped.design
    errors, spread = grouped.losses, (shifted - design.mean(shifted)) ** 2
    everyone = grouped.domains
    first, second = everyone.residuals(errors), everyone.residuals(spread)
    scale = np.sqrt(everyone.variances(first) * everyone.variances(second))
    correlation = np.nan_to_num(divide(everyone.covariances(first, second), scale))
    unexplained, total = (grouped.means(part, NON_NEGATIVE).band() for part in (errors, spread))
    return ratio(unexplained, total, correlation).complement()


UTILITY: dict[ProblemKind, dict[str, Callable[[GroupedRows], Interval]]] = {
    "classification": {
        "accuracy": RATES["classification"]["accuracy"],
        "balanced_accuracy": RATES["classification"]["balanced_accuracy"],
        "precision": partial(rate_interval, "precision"),
        "recall": partial(rate_interval, "recall"),
        "f1": partial(_f1, "overlap"),
        "f1_macro": _f1_macro,
        "auc": RATES["classification"]["auc"],
        "brier": _brier,
    },
    "regression": {
        "mae": RATES["regression"]["mae"],
        "rmse": RATES["regression"]["rmse"],
        "r2": _r2,
    },
}
