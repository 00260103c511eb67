"""A Parquet part, read by row groups and within them by batches."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

from forsetiml.errors import InputError
from forsetiml.tables.folders.surveyed import Stretch, Surveyed
from forsetiml.tables.limits import check_shape
from forsetiml.tables.reading.frames import SAVED_INDEX

_STRETCH_ROWS = 1_000_000
_BUFFER_BYTES = 1 << 16


@dataclass(frozen=True)
class RowGroups:
    groups: list[int]
    rows: int

    def read(self, path: Path, columns: list[str], batch_rows: int) -> Iterator[pa.Table]:
        # With a buffer and no reading ahead, a huge row group is never held whole.
        with pq.ParquetFile(
            path,
            buffer_size=_BUFFER_BYTES,
            pre_buffer=False,
            page_checksum_verification=True,
            coerce_int96_timestamp_unit="us",
        ) as file:
            for batch in file.iter_batches(batch_rows, self.groups, columns, use_threads=False):
                yield pa.Table.from_batches([batch])


def survey_parquet(path: Path) -> Surveyed:
    """From the footer alone."""
    metadata = pq.read_metadata(path)
    check_shape(0, metadata.num_columns)
    fields = [f for f in metadata.schema.to_arrow_schema() if not f.name.startswith(SAVED_INDEX)]
    types = {each.name: each.type for each in fields}
    if len(types) < len(fields):
        raise InputError("Two of its columns have the same name.", "file")
    stretches: list[Stretch] = []
    groups, rows, size = list[int](), 0, 0
    for at in range(metadata.num_row_groups):
        group = metadata.row_group(at)
        groups.append(at)
        rows, size = rows + group.num_rows, size + group.total_byte_size
        if rows >= _STRETCH_ROWS or (rows and at == metadata.num_row_groups - 1):
            stretches.append(RowGroups(groups, rows))
            groups, rows = [], 0
    return Surveyed(types, stretches, size)
