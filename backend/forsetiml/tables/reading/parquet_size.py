"""What a Parquet file takes with every value spelled out, found without spelling them out."""

from collections.abc import Iterator

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from forsetiml.tables.limits import MAX_ROWS, MAX_UNPACKED_BYTES, check_bytes, check_value
from forsetiml.tables.spelling import quote

_NUMBER_BYTES = 8
_NESTED_VALUE_BYTES = 64  # each becomes a Python object
_BATCH_BYTES = 1 << 28
_FEWEST_BATCH_ROWS = 16


def check_unpacked(data: bytes, metadata: pq.FileMetaData) -> None:
    """The sizes that the file states are those of its encoded values, where repeats are free."""
    size = 0
    for part in _sizes(data, metadata):
        size += part
        check_bytes(size, MAX_UNPACKED_BYTES, "The unpacked Parquet file")


def dictionary_paths(metadata: pq.FileMetaData) -> list[str]:
    """The columns of text that Arrow can read as dictionaries, so that repeats take no room."""
    return [
        column.path
        for position, column in enumerate(metadata.schema)
        if column.physical_type == "BYTE_ARRAY"
        and not any("DELTA" in "".join(chunk.encodings) for chunk in _chunks(metadata, position))
    ]


def _sizes(data: bytes, metadata: pq.FileMetaData) -> Iterator[int]:
    """First what the footer tells, so that reading the texts to measure them is safe."""
    encoded: dict[str, list[int]] = {}
    for position, column in enumerate(metadata.schema):
        chunks = _chunks(metadata, position)
        width = _NUMBER_BYTES if column.path == column.name else _NESTED_VALUE_BYTES
        sizes = [chunk.total_uncompressed_size for chunk in chunks]
        yield max(sum(sizes), sum(chunk.num_values for chunk in chunks) * max(width, column.length))
        check_value(column.length, f"The column {quote(column.path)}")
        if column.physical_type == "BYTE_ARRAY":
            encoded[column.path] = sizes

    compact = dictionary_paths(metadata)
    file = pq.ParquetFile(pa.BufferReader(data), metadata=metadata, read_dictionary=compact)
    for path, sizes in encoded.items():
        # No value is longer than its chunk.
        rows = MAX_ROWS if path in compact else _BATCH_BYTES // max([1, *sizes])
        lengths = (
            part
            for batch in file.iter_batches(max(rows, _FEWEST_BATCH_ROWS), columns=[path])
            for column in batch.columns
            for part in _lengths(column)
        )
        spelled = -sum(sizes)  # which are counted already
        for part in lengths:
            check_value(pc.max(part).as_py() or 0, f"The column {quote(path)}")
            counted, spelled = max(spelled, 0), spelled + (pc.sum(part).as_py() or 0)
            yield max(spelled, 0) - counted


def _chunks(metadata: pq.FileMetaData, position: int) -> list[pq.ColumnChunkMetaData]:
    return [metadata.row_group(group).column(position) for group in range(metadata.num_row_groups)]


def _lengths(values: pa.Array) -> Iterator[pa.Array]:
    """The length of each text, however deep in lists and records."""
    if isinstance(values, pa.DictionaryArray):
        yield from (part.take(values.indices) for part in _lengths(values.dictionary))
    elif isinstance(values, pa.ExtensionArray):
        yield from _lengths(values.storage)
    elif isinstance(values, pa.StructArray):
        yield from (part for field in values.flatten() for part in _lengths(field))
    elif pa.types.is_nested(values.type):
        yield from _lengths(values.values)
    elif not pa.types.is_decimal(values.type):
        yield pc.binary_length(values.cast(pa.large_binary()))
