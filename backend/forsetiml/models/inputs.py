"""A caller's tables and outcomes, converted. Messages keep scikit-learn's usual phrases."""

import warnings
from collections.abc import Mapping
from typing import Any, cast

import numpy as np
import pandas as pd
import pyarrow as pa
from scipy import sparse
from sklearn.exceptions import DataConversionWarning

from forsetiml.errors import InputError
from forsetiml.tables.reading.frames import as_pandas, is_row, not_rows
from forsetiml.tables.spelling import suggestion

_TABLES = "a pandas, Polars or Arrow frame, an array, a sparse matrix, a list of rows or a dict"
_FRACTIONS = ("floating", "mixed-integer-float", "decimal")


def as_frame(features: Any) -> pd.DataFrame:
    """Any table as a frame with text column names, aligned by position."""
    if sparse.issparse(features):
        features = cast(Any, features).toarray()
    elif (converted := as_pandas(features)) is not None:
        features = converted
    elif is_row(features):
        features = [dict(features)]
    elif hasattr(features, "to_pandas"):
        features = features.to_pandas()
    elif isinstance(features, str) or not hasattr(features, "__iter__"):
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
    if isinstance(table, Mapping):
        return tuple(map(str, table))
    if hasattr(type(table), "dtype"):  # one column, of pandas or Polars, or an array
        name = getattr(table, "name", None)
        return (name,) if name and isinstance(name, str) else None
    # The `columns` of an Arrow table are arrays, and its schema has their names.
    schema = getattr(table, "schema", None)
    names = schema.names if isinstance(schema, pa.Schema) else getattr(table, "columns", None)
    return None if names is None or isinstance(names, pd.RangeIndex) else tuple(map(str, names))


def feature_frame(X: Any) -> pd.DataFrame:
    has_cells = sparse.issparse(X) or hasattr(X, "__array__") or hasattr(X, "__arrow_c_stream__")
    if not (has_cells or isinstance(X, list | tuple | Mapping) or hasattr(type(X), "to_pandas")):
        raise not_rows(X, f"X must be {_TABLES}")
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


def check_monotone(monotone: Mapping[str, str] | None, features: pd.DataFrame) -> None:
    for name, direction in (monotone or {}).items():
        if name not in features:
            raise InputError(
                f"{name!r} is no column that the model reads, so it cannot be monotone. "
                f"{suggestion(name, list(features.columns))}",
                field="monotone",
            )
        if direction not in ("up", "down"):
            raise InputError(f"{name!r} must go 'up' or 'down', not {direction!r}.", "monotone")
        if not pd.api.types.is_numeric_dtype(features[name]):
            raise InputError(
                f"{name!r} holds categories, which have no up or down. Only a column of numbers "
                "can be monotone.",
                field="monotone",
            )
