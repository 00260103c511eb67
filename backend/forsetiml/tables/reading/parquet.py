"""Parquet: files that users bring, and the form in which a table is stored."""

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from forsetiml.errors import InputError
from forsetiml.tables.cells import categorical, from_dictionary
from forsetiml.tables.limits import check_shape
from forsetiml.tables.reading.frames import from_arrow
from forsetiml.tables.reading.parquet_size import check_unpacked, dictionary_paths
from forsetiml.tables.table import Table

_CELLS, _NUMBERS = "cells:", "numbers:"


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
    arrays = {}
    for name in table.cells.columns:
        column = categorical(table.cells[name])
        codes = pa.array(column.codes, pa.int32(), mask=column.codes < 0)
        texts = pa.array(column.categories, pa.large_string())
        arrays[_CELLS + name] = pa.DictionaryArray.from_arrays(codes, texts)
        if table.kind(name) == "numeric":
            arrays[_NUMBERS + name] = pa.array(table.values[name].to_numpy(), from_pandas=True)
    sink = pa.BufferOutputStream()
    pq.write_table(
        pa.table(arrays),
        sink,
        compression="zstd",
        row_group_size=len(table.cells),
        store_schema=False,
        write_statistics=False,
    )
    del arrays
    pa.default_memory_pool().release_unused()
    return bytes(sink.getvalue())


def from_parquet(data: bytes) -> Table:
    names = pq.read_schema(pa.BufferReader(data)).names
    texts = [name for name in names if name.startswith(_CELLS)]
    file = pq.ParquetFile(pa.BufferReader(data), read_dictionary=texts)
    cells, values = {}, {}
    # A column at a time, so that the table is never held twice.
    for position, stored in enumerate(names):
        column = file.reader.read_column(position)
        if stored.startswith(_CELLS):
            name = stored.removeprefix(_CELLS)
            cells[name] = values[name] = from_dictionary(column)
        else:
            values[stored.removeprefix(_NUMBERS)] = column.to_numpy().copy()
    pa.default_memory_pool().release_unused()
    return Table(pd.DataFrame(cells, copy=False), pd.DataFrame(values, copy=False))
