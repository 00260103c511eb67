"""A pandas frame as a table, typed by the same rules as a file."""

from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from forsetiml.errors import InputError
from forsetiml.tables.cells import text_column
from forsetiml.tables.limits import check_shape
from forsetiml.tables.numerals import format_number
from forsetiml.tables.reading.grid import Grid, name_columns
from forsetiml.tables.reading.kinds import Typed, type_columns
from forsetiml.tables.table import ColumnKind, ReadOptions, Table


def table_from_frame(frame: pd.DataFrame, options: ReadOptions | None = None) -> Table:
    """Rows count by position: the index is ignored."""
    return type_frame(frame, options or ReadOptions()).table


def type_frame(frame: pd.DataFrame, options: ReadOptions) -> Typed:
    check_shape(*frame.shape)
    if not len(frame):
        raise InputError("The table has no rows.", "file")
    series = [column for _, column in frame.items()]
    columns = [_as_text(column) for column in series]
    positions, notes = name_columns([str(name) for name in frame.columns], columns)
    dtypes = {name: series[position].dtype for name, position in positions.items()}
    kinds: dict[str, ColumnKind] = {
        name: "categorical"
        for name, dtype in dtypes.items()
        if isinstance(dtype, pd.CategoricalDtype) and dtype.categories.dtype.kind in "iuf"
    }
    native = {name for name, dtype in dtypes.items() if _holds_numbers(dtype)}
    named = {name: columns[position] for name, position in positions.items()}
    return type_columns(Grid(named, kinds=kinds, native=native, notes=notes), options, ".")


def _holds_numbers(dtype: Any) -> bool:
    return pd.api.types.is_any_real_numeric_dtype(dtype)


def _as_text(column: pd.Series) -> pd.Categorical:
    try:
        codes, distinct = pd.factorize(column)
    except (TypeError, pa.ArrowException):
        # Lists and records cannot be hashed.
        codes, distinct = pd.factorize(column.astype(object).map(str, na_action="ignore"))
    if isinstance(distinct, pd.CategoricalIndex):
        distinct = distinct.astype(distinct.categories.dtype)
    if _holds_numbers(distinct.dtype):
        texts = pa.array(distinct, from_pandas=True).cast(pa.large_string())
    elif isinstance(distinct.dtype, pd.StringDtype):
        texts = pa.array(distinct, pa.large_string())
    else:
        texts = pa.array([_spell(value) for value in distinct], pa.large_string())
    return text_column(codes, texts.combine_chunks() if hasattr(texts, "chunks") else texts)


def _spell(value: object) -> str:
    if isinstance(value, float | np.floating):
        return format_number(float(value))
    if isinstance(value, bytes):
        return value.decode(errors="backslashreplace")
    return str(value).removesuffix(" 00:00:00") if isinstance(value, pd.Timestamp) else str(value)
