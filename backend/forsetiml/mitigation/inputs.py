"""A caller's outcomes, weights and groups, checked and converted."""

from functools import reduce
from typing import Any

import numpy as np
import pandas as pd

from forsetiml.errors import InputError
from forsetiml.models.encoding import as_frame
from forsetiml.schema import Floats, ProblemKind
from forsetiml.tables.cells import PADDING, compact
from forsetiml.tables.problem import BLANK_GROUP, CROSSING
from forsetiml.tables.spelling import is_marker

ROUTING_HINT = (
    "Pass sensitive_features. In scikit-learn's model selection, enable metadata routing and "
    "score with forsetiml.scorer."
)


def checked_outcome(y: Any, count: int, problem: ProblemKind) -> Floats:
    outcome = np.asarray(pd.to_numeric(np.ravel(y), errors="coerce"), dtype=np.float64)
    if len(outcome) != count:
        raise InputError(f"y has {len(outcome)} values for {count} rows.")
    if problem == "classification" and set(np.unique(outcome)) != {0, 1}:
        raise InputError(
            "y must hold both 1, for the favorable outcome, and 0, and no other. "
            "For an amount, set problem='regression'."
        )
    if not np.isfinite(outcome).all():
        raise InputError("y must hold a number for every row.")
    return outcome


def checked_weights(sample_weight: Any, count: int) -> Floats:
    weights = np.ones(count) if sample_weight is None else np.asarray(sample_weight, np.float64)
    if weights.shape != (count,) or not (np.isfinite(weights) & (weights > 0)).all():
        raise InputError(f"sample_weight must hold one positive number for each of {count} rows.")
    return weights / float(weights.mean())


def checked_identifiers(
    identifiers: Any, count: int, name: str = "identifiers"
) -> pd.Series | None:
    """One text a row, or a blank. Readers spell a number as 7, 7.0 or 007, and all are one."""
    if identifiers is None:
        return None
    frame = as_frame(identifiers)
    if frame.shape != (count, 1):
        raise InputError(f"{name} must hold one value for each of {count} rows.")
    texts = frame.iloc[:, 0].astype("str").str.strip(PADDING)
    texts = texts.str.replace(r"^0*(\d+)(\.0*)?$", r"\1", regex=True)
    return texts.mask(is_marker(pd.Index(texts.fillna(""))) | (texts == ""))


def group_names(sensitive_features: Any, count: int) -> pd.Categorical:
    """One name a row; several columns are crossed."""
    frame = as_frame(sensitive_features)
    if len(frame) != count:
        raise InputError(f"sensitive_features has {len(frame)} values for {count} rows.")
    given = frame.iloc[:, 0].array if frame.shape[1] == 1 else None
    if (
        isinstance(given, pd.Categorical)
        and given.categories.dtype == "str"
        and not given.isna().any()
    ):
        used = compact(given)  # spelling out millions of names would take seconds
        return used.reorder_categories(sorted(used.categories), ordered=False)
    parts = (column.astype("str").fillna(BLANK_GROUP) for _, column in frame.items())
    return pd.Categorical(reduce(lambda left, right: left + CROSSING + right, parts).astype(object))
