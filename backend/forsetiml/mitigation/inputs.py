"""A caller's outcomes, weights and groups, checked and converted."""

from functools import reduce
from typing import Any

import numpy as np
import pandas as pd

from forsetiml.errors import InputError
from forsetiml.models.inputs import as_frame, column_names, outcome_column
from forsetiml.schema import Floats, Ints, ProblemKind
from forsetiml.tables.cells import PADDING, compact
from forsetiml.tables.roles.problem import BLANK_GROUP, CROSSING
from forsetiml.tables.spelling import is_marker

ROUTING_HINT = (
    "Pass sensitive_features. In scikit-learn's model selection, enable metadata routing and "
    "score with forsetiml.scorer."
)


def checked_outcome(y: Any, count: int, problem: ProblemKind) -> Floats:
    outcome = np.asarray(pd.to_numeric(outcome_column(y, count), errors="coerce"), dtype=np.float64)
    if problem == "classification" and set(np.unique(outcome)) != {0, 1}:
        raise InputError(
            "y must hold both 1, for the favorable outcome, and 0: not one class, and no other. "
            "Only binary classification is supported. "
            "For a continuous amount, set problem='regression'."
        )
    if not np.isfinite(outcome).all():
        raise InputError("y must hold a number for every row.")
    return outcome


def checked_weights(sample_weight: Any, count: int) -> Floats:
    weights = np.ones(count) if sample_weight is None else np.asarray(sample_weight, np.float64)
    if weights.shape != (count,) or not (np.isfinite(weights) & (weights > 0)).all():
        raise InputError(
            f"sample_weight must hold one positive number for each of {count} rows. "
            "Leave out rows whose weight is zero."
        )
    return weights / float(weights.mean())


def checked_identifiers(identifiers: Any, count: int) -> pd.Series | None:
    """One text a row, or a blank. Readers spell a number as 7, 7.0 or 007, and all are one."""
    if identifiers is None:
        return None
    frame = as_frame(identifiers)
    if frame.shape != (count, 1):
        raise InputError(f"identifiers must hold one value for each of {count} rows.")
    texts = frame.iloc[:, 0].astype("str").str.strip(PADDING)
    texts = texts.str.replace(r"^0*(\d+)(\.0*)?$", r"\1", regex=True)
    return texts.mask(is_marker(pd.Index(texts.fillna(""))) | (texts == ""))


def checked_people(person: Any, count: int) -> Ints | None:
    """Each row's person, or None where nobody has two. A row without one is its own."""
    if person is None:
        return None
    frame = as_frame(person)
    if frame.shape != (count, 1):
        raise InputError(f"person must hold one value for each of {count} rows.")
    people, distinct = pd.factorize(frame.iloc[:, 0], sort=True)
    people[people < 0] = len(distinct) + np.arange((people < 0).sum())
    return people.astype(np.int64) if np.bincount(people).max() > 1 else None


def group_names(
    sensitive_features: Any, count: int, columns: tuple[str, ...] | None = None
) -> pd.Categorical:
    """One name a row; several columns are crossed, in the order of `columns` if they have names."""
    frame = as_frame(sensitive_features)
    if columns and (named := column_names(sensitive_features)):
        if not set(columns) <= set(named):
            raise InputError(
                f"The groups were formed by {', '.join(map(repr, columns))}, and "
                f"sensitive_features holds {', '.join(map(repr, named))}."
            )
        frame = frame[list(columns)]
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
    parts = (_spelled(column) for _, column in frame.items())
    return pd.Categorical(reduce(lambda left, right: left + CROSSING + right, parts).astype(object))


def _spelled(column: pd.Series) -> pd.Series:
    """One blank turns a column's codes into floats, and 1.0 is still the group 1."""
    codes, values = pd.factorize(column)
    names = [
        str(int(v)) if isinstance(v, float) and v.is_integer() else str(v) for v in values.tolist()
    ]
    return pd.Series(np.array([*names, BLANK_GROUP], dtype=object)[codes])
