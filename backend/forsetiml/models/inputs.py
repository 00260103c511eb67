"""A caller's tables and outcomes, converted. Messages keep scikit-learn's usual phrases."""

import warnings
from typing import Any, cast

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.exceptions import DataConversionWarning

from forsetiml.errors import InputError

_FRACTIONS = ("floating", "mixed-integer-float", "decimal")


def as_frame(features: Any) -> pd.DataFrame:
    """Any table as a frame with text column names, aligned by position."""
    if sparse.issparse(features):
        features = cast(Any, features).toarray()
    elif hasattr(features, "to_pandas") and not isinstance(features, pd.DataFrame | pd.Series):
        features = features.to_pandas()
    elif not hasattr(features, "__iter__"):
        features = np.atleast_1d(np.asarray(features))
    if isinstance(features, np.ndarray) and features.dtype == object:
        # Numbers beside text, as a ColumnTransformer passes them on, are still numbers.
        features = pd.DataFrame(features).infer_objects()
    frame = pd.DataFrame(features)
    if frame.columns.dtype != "str":
        frame = frame.rename(columns=str)
    frame.index = pd.RangeIndex(len(frame))
    return frame


def column_names(table: Any) -> tuple[str, ...] | None:
    """None where the columns have only their positions, as in an array."""
    if isinstance(table, pd.Series):
        return (table.name,) if isinstance(table.name, str) else None
    names = list(table) if isinstance(table, dict) else getattr(table, "columns", None)
    return None if names is None or isinstance(names, pd.RangeIndex) else tuple(map(str, names))


def feature_frame(X: Any) -> pd.DataFrame:
    if isinstance(X, np.ndarray) and X.ndim != 2:
        raise InputError("X must have rows and columns. Reshape your data to two dimensions.")
    frame = as_frame(X)
    if frame.columns.has_duplicates:
        raise InputError(
            f"X has two columns named {frame.columns[frame.columns.duplicated()][0]!r}."
        )
    if any(dtype.kind == "c" for dtype in frame.dtypes):
        raise InputError("Complex data not supported.")
    return frame


def training_frame(X: Any) -> pd.DataFrame:
    frame = feature_frame(X)
    if frame.empty:
        raise InputError(
            f"X must hold at least one row and one column. It has {len(frame)} rows and "
            f"{frame.shape[1]} feature(s) (shape={frame.shape}) while a minimum of 1 is required."
        )
    # Amounts in a column of objects would be as many categories as rows, and so all missing.
    amounts = [
        name
        for name in frame.columns[frame.dtypes == np.dtype(object)]
        if pd.api.types.infer_dtype(frame[name]) in _FRACTIONS
    ]
    return frame.astype(dict.fromkeys(amounts, "float64")) if amounts else frame


def outcome_column(y: Any, count: int) -> np.ndarray:
    if y is None:
        raise InputError("The model requires y to be passed, but the target y is None.")
    given = np.asarray(y)
    if given.ndim == 2 and given.shape[1] == 1:
        message = "A column-vector y was passed when a 1d array was expected."
        warnings.warn(message, DataConversionWarning, stacklevel=3)
    outcome = np.ravel(given)
    if len(outcome) != count:
        raise InputError(f"y has {len(outcome)} values for {count} rows.")
    return outcome
