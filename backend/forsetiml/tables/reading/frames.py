"""A pandas, Polars or Arrow frame as a table, typed by the same rules as a file."""

from collections.abc import Mapping
from contextlib import suppress
from typing import Any, Protocol, TypeGuard

import numpy as np
import pandas as pd
import pyarrow as pa

from forsetiml.errors import InputError
from forsetiml.tables.amounts import Column
from forsetiml.tables.cells import categorize, compact, text_column
from forsetiml.tables.limits import check_shape
from forsetiml.tables.numerals import format_number
from forsetiml.tables.reading.columns import column_of_texts, stored_amounts
from forsetiml.tables.reading.grid import Grid, name_columns
from forsetiml.tables.reading.kinds import Typed, type_columns
from forsetiml.tables.spelling import FEW_TEXTS
from forsetiml.tables.table import ColumnKind, ReadOptions, Table

SAVED_INDEX = "__index_level_"


class ArrowFrame(Protocol):
    """A Polars frame, an Arrow table, or any other with Arrow's stream interface."""

    def __arrow_c_stream__(self, requested_schema: Any = None) -> object: ...


def as_pandas(rows: object) -> pd.DataFrame | None:
    """None for what is no frame, such as a single column."""
    if isinstance(rows, pd.DataFrame):
        return rows
    if isinstance(rows, pd.Series) or not hasattr(rows, "__arrow_c_stream__"):
        return None
    try:
        reader = pa.RecordBatchReader.from_stream(rows)
    except pa.ArrowInvalid:
        return None
    return from_arrow(reader.read_all())


def from_arrow(table: pa.Table) -> pd.DataFrame:
    """Without the unnamed index that pandas may have saved in it."""
    kept = [at for at, name in enumerate(table.column_names) if not name.startswith(SAVED_INDEX)]
    columns = [_without_views(table.column(at)) for at in kept]
    frame: pd.DataFrame = pa.table(columns, [table.column_names[at] for at in kept]).to_pandas(
        date_as_object=False, types_mapper=_exact_integers
    )
    return frame


def _without_views(column: pa.ChunkedArray) -> pa.ChunkedArray:
    """Polars keeps texts as views and codes as unsigned, which pandas cannot always take."""
    kind = column.type
    if pa.types.is_dictionary(kind) and pa.types.is_string_view(kind.value_type):
        return column.cast(pa.dictionary(pa.int32(), pa.large_string(), kind.ordered))
    return column.cast(pa.large_string()) if pa.types.is_string_view(kind) else column


def _exact_integers(kind: pa.DataType) -> pd.ArrowDtype | None:
    """NumPy would turn integers with gaps into floats, and round long identifiers."""
    return pd.ArrowDtype(kind) if pa.types.is_integer(kind) else None


def is_row(rows: object) -> TypeGuard[Mapping[str, Any]]:
    return isinstance(rows, Mapping) and not any(map(pd.api.types.is_list_like, rows.values()))


def not_rows(given: object, accepted: str) -> InputError:
    kind = type(given)
    name = f"{kind.__module__.partition('.')[0]}.{kind.__name__}".removeprefix("builtins.")
    if isinstance(given, Mapping) and not is_row(given):
        name += " of columns"
    advice = " Call its collect() first." if hasattr(kind, "collect") else ""
    return InputError(f"{accepted}, not {'None' if given is None else name}.{advice}")


def table_from_frame(frame: pd.DataFrame, options: ReadOptions | None = None) -> Table:
    """Rows count by position: the index is ignored."""
    return type_frame(frame, options or ReadOptions()).table


def type_frame(frame: pd.DataFrame, options: ReadOptions) -> Typed:
    check_shape(*frame.shape)
    if not len(frame):
        raise InputError("The table has no rows.", "file")
    series = [column for _, column in frame.items()]
    columns = [_column(column) for column in series]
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


def _column(column: pd.Series) -> Column:
    if isinstance(column.dtype, pd.StringDtype):
        return column_of_texts(pa.chunked_array(pa.array(column, pa.large_string())))
    if column.dtype == np.int64:  # flags and short scales are their own codes
        numbers = column.to_numpy()
        scale = range(numbers.min(), int(numbers.max()) + 1)
        if scale.stop - scale.start <= FEW_TEXTS:
            return compact(categorize(numbers - scale.start, list(map(str, scale))))
    if column.dtype.kind in "iuf":
        with suppress(TypeError, pa.ArrowException):  # Arrow takes no sparse column, for one.
            if (amounts := stored_amounts(pa.array(column, from_pandas=True))) is not None:
                return amounts
    try:
        codes, distinct = pd.factorize(column)
    except (TypeError, pa.ArrowException):
        # Lists and records cannot be hashed.
        codes, distinct = pd.factorize(column.astype(object).map(str, na_action="ignore"))
    if isinstance(distinct, pd.CategoricalIndex):
        distinct = distinct.astype(distinct.categories.dtype)
    if _holds_numbers(distinct.dtype):
        return categorize(
            codes, _whole(pa.array(distinct, from_pandas=True).cast(pa.large_string()))
        )
    if isinstance(distinct.dtype, pd.StringDtype):
        texts = pa.array(distinct, pa.large_string())
    else:
        texts = pa.array([spell(value) for value in distinct], pa.large_string())
    return text_column(codes, _whole(texts))


def _whole(texts: pa.Array | pa.ChunkedArray) -> pa.Array:
    return texts.combine_chunks() if isinstance(texts, pa.ChunkedArray) else texts


def spell(value: object) -> str:
    if isinstance(value, float | np.floating):
        return format_number(float(str(value)))  # by its own digits, also with 32 bits
    if isinstance(value, bytes):
        return value.decode(errors="backslashreplace")
    return str(value).removesuffix(" 00:00:00") if isinstance(value, pd.Timestamp) else str(value)
