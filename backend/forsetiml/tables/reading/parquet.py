"""Parquet: files that users bring, and the form in which a table is stored."""

import io
import threading
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Self, cast

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from forsetiml.errors import InputError
from forsetiml.schema import DecimalMark, Floats, Ints
from forsetiml.tables.amounts import Amounts, Column, NumberType, as_categories
from forsetiml.tables.cells import categorize, codes_and_texts, spread
from forsetiml.tables.limits import check_shape
from forsetiml.tables.reading.columns import bare_numbers
from forsetiml.tables.reading.frames import from_arrow
from forsetiml.tables.reading.parquet_size import check_unpacked, dictionary_paths
from forsetiml.tables.roles.labels import numbers_by_text
from forsetiml.tables.table import Table
from forsetiml.tables.table_cells import TableCells

# A stored column's name starts with its form. That of amounts holds their decimal
# mark, or where they have no text is their number type.
_CELLS, _WRITTEN, _NUMBERS = "cells", "written", "numbers"
_BY_TEXT = "by text"
"""The number of each of the sorted categories, in the first rows."""
_SMALL_TABLE_CELLS = 1_000_000
"""Up to here amounts are stored as categories too, so that a file and its frame have one hash."""
_TEXT_ENCODING = "DELTA_LENGTH_BYTE_ARRAY"
_MOST_DICTIONARY_BYTES = 1 << 30
_BATCH_ROWS = 65_536


def open_parquet(data: bytes) -> pd.DataFrame:
    try:
        metadata = pq.read_metadata(pa.BufferReader(data))
        check_shape(metadata.num_rows, metadata.num_columns)
        check_unpacked(data, metadata)
        flat = {column.path for column in metadata.schema if column.path == column.name}
        texts = [path for path in dictionary_paths(metadata) if path in flat]
        stored = pq.ParquetFile(pa.BufferReader(data), read_dictionary=texts).read()
        stored.validate(full=True)
        return from_arrow(stored)
    except (pa.ArrowException, OSError):
        raise InputError("The file is a damaged or incomplete Parquet file.", "file") from None


def to_parquet(table: Table) -> bytes:
    """The same table always gives the same bytes, which name it in storage."""
    return _written(table, plainly=table.values.size <= _SMALL_TABLE_CELLS)


def in_format_1(table: Table) -> bytes:
    """The bytes that named the table in stored format 1, which wrote every table as a small one."""
    return _written(table, plainly=True)


def may_be_format_1(data: bytes) -> bool:
    names = pq.read_schema(pa.BufferReader(data)).names
    return all(name.partition(":")[0] in (_CELLS, _NUMBERS) for name in names)


def _written(table: Table, plainly: bool) -> bytes:
    arrays = {
        f"{form}:{name}": array
        for name in table.cells.columns
        for form, array in _forms(table, name, plainly).items()
    }
    repeating = (_CELLS, _NUMBERS) if plainly else (_CELLS,)
    # Unlike Arrow's own buffer, this one becomes bytes without a copy.
    sink = io.BytesIO()
    pq.write_table(
        pa.table(arrays),
        sink,
        compression="zstd",
        use_dictionary=[name for name in arrays if name.startswith(repeating)],
        column_encoding={name: _TEXT_ENCODING for name in arrays if name.startswith(_WRITTEN)},
        # Within the limit the categories keep their order, and need no sorting when read.
        dictionary_pagesize_limit=None if plainly else _MOST_DICTIONARY_BYTES,
        row_group_size=len(table.cells),
        store_schema=False,
        write_statistics=False,
    )
    del arrays
    pa.default_memory_pool().release_unused()
    return sink.getvalue()


def _forms(table: Table, name: str, plainly: bool) -> dict[str, pa.Array]:
    column = table.cells.held[name]
    if isinstance(column, Amounts) and not plainly:
        if isinstance(column.written, str):
            return {column.written: pa.array(column.numbers, from_pandas=True)}
        # Parsing the texts again takes no longer than storing and sending the numbers too.
        return {f"{_WRITTEN} {column.mark or '.'}": column.texts()}
    cells = as_categories(column)
    codes = pa.array(cells.codes, pa.int32(), mask=cells.codes < 0)
    texts = pa.DictionaryArray.from_arrays(codes, pa.array(cells.categories, pa.large_string()))
    if table.kind(name) != "numeric":
        return {_CELLS: texts}
    if plainly:
        return {_CELLS: texts, _NUMBERS: pa.array(table.values[name].to_numpy(), from_pandas=True)}
    by_text = np.full(len(cells), np.nan)
    by_text[: len(cells.categories)] = numbers_by_text(table, name)
    return {_CELLS: texts, _BY_TEXT: pa.array(by_text, from_pandas=True)}


def from_parquet(data: bytes) -> Table:
    file = _StoredFile(data)
    cells: dict[str, Column] = {}
    values: dict[str, Column | Floats] = {}
    # A column at a time, so that the table is never held twice.
    for position, stored in enumerate(file.names):
        form, _, name = stored.partition(":")
        if form == _CELLS:
            coded = file.column(position).combine_chunks()
            cells[name] = values[name] = categorize(*codes_and_texts(coded))
        elif form == _BY_TEXT:
            texts = as_categories(cells[name])
            by_text = file.column(position)[: len(texts.categories)].to_numpy()
            values[name] = spread(by_text, texts, np.nan)
        elif form.startswith(_WRITTEN):
            mark = cast(DecimalMark, form[-1])
            parts = [bare_numbers(texts, mark) for texts in file.batches(position)]
            values[name] = numbers = np.concatenate(cast(list[Floats], parts))
            cells[name] = Amounts(numbers, _StoredTexts(file, position), mark)
        else:
            values[name] = numbers = file.column(position).to_numpy().copy()
            if form != _NUMBERS:
                cells[name] = Amounts(numbers, cast(NumberType, form))
    pa.default_memory_pool().release_unused()
    return Table(TableCells(cells), pd.DataFrame(values, copy=False))


def as_stored(table: Table, data: bytes) -> Table:
    """What `from_parquet` gives for this table's bytes, without unpacking them."""
    file, cells = _StoredFile(data), dict(table.cells.held)
    for position, stored in enumerate(file.names):
        form, _, name = stored.partition(":")
        if form == _CELLS:
            cells[name] = as_categories(cells[name])
        elif form.startswith(_WRITTEN):
            numbers, mark = table.values[name].to_numpy(), cast(DecimalMark, form[-1])
            cells[name] = Amounts(numbers, _StoredTexts(file, position), mark)
    return Table(TableCells(cells), table.values)


class _StoredFile:
    def __init__(self, data: bytes) -> None:
        self._data, self._lock = data, threading.Lock()
        self.names: list[str] = pq.read_schema(pa.BufferReader(data)).names
        coded = [name for name in self.names if name.startswith(f"{_CELLS}:")]
        self._file = pq.ParquetFile(pa.BufferReader(data), read_dictionary=coded)

    def __reduce__(self) -> tuple[type[Self], tuple[bytes]]:
        return type(self), (self._data,)

    def column(self, position: int) -> pa.ChunkedArray:
        return self._file.reader.read_column(position)

    def batches(self, position: int) -> Iterator[pa.Array]:
        for batch in self._file.reader.iter_batches(_BATCH_ROWS, [0], [position], False):
            yield batch.column(0)

    def texts(self, position: int, rows: Ints) -> pa.Array:
        """Of ascending rows. The column is unpacked only as far as the last."""
        found, start, batches = [pa.array([], pa.large_string())], 0, self.batches(position)
        with self._lock:
            while len(rows) and start <= rows[-1]:
                texts = next(batches)
                first, stop = np.searchsorted(rows, [start, start + len(texts)])
                found.append(texts.take(rows[first:stop] - start).cast(pa.large_string()))
                start += len(texts)
        return pa.concat_arrays(found)


@dataclass(frozen=True)
class _StoredTexts:
    """The spelling of amounts stays packed in the stored file, since little ever needs it."""

    file: _StoredFile
    position: int

    def take(self, rows: Ints, /) -> pa.Array:
        ascending, places = np.unique(rows, return_inverse=True)
        return self.file.texts(self.position, ascending).take(places)
