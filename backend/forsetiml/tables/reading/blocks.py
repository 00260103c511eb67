"""Stretches of a text file so regular that Arrow can split them, many times faster."""

import csv
import io
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv as arrow_csv

from forsetiml.tables.cells import PADDING
from forsetiml.tables.limits import MAX_COLUMNS, MAX_VALUE_CHARACTERS
from forsetiml.tables.reading.header import Row

_TEXT = pa.dictionary(pa.int32(), pa.large_string())


def split_lines(lines: Iterable[str], delimiter: str) -> Any:
    # Spaces may follow a closing quote, so the reader is not strict.
    return csv.reader(lines, delimiter=delimiter, skipinitialspace=True)


@dataclass(frozen=True)
class Block:
    """Rows of one line each, and of one width."""

    first_line: int
    columns: list[pa.DictionaryArray]
    text: str
    delimiter: str

    def __len__(self) -> int:
        return len(self.columns[0])

    def rows(self) -> Iterator[Row]:
        lines = io.StringIO(self.text, newline="")
        return enumerate(split_lines(lines, self.delimiter), self.first_line)

    def holds(self, cells: Iterable[str]) -> bool:
        """Whether some row has these cells, but for padding and quotes around them."""
        alike, around = np.ones(len(self), bool), PADDING + '"'
        for column, cell in zip(self.columns, cells, strict=False):
            equal = pc.equal(pc.utf8_trim(column.dictionary, around), cell.strip(around))
            alike &= np.asarray(equal)[column.indices.to_numpy()]
            if not alike.any():
                return False
        return True


def as_block(text: str, first_line: int, delimiter: str) -> Block | None:
    """None wherever Arrow might not split the lines as `split_lines` does."""
    data = text.encode()
    if not delimiter.isascii() or delimiter in " \0" or not _plainly_quoted(data, delimiter):
        return None
    try:
        width = len(next(split_lines(io.TextIOWrapper(io.BytesIO(data), "utf-8"), delimiter)))
        if not 0 < width <= MAX_COLUMNS:
            return None
        names = list(map(str, range(width)))
        table = arrow_csv.read_csv(
            pa.BufferReader(data),
            arrow_csv.ReadOptions(column_names=names, use_threads=False, block_size=len(data) + 1),
            arrow_csv.ParseOptions(delimiter=delimiter, ignore_empty_lines=False),
            arrow_csv.ConvertOptions(column_types=dict.fromkeys(names, _TEXT), check_utf8=False),
        )
    except (csv.Error, pa.ArrowInvalid):
        return None
    columns = [column.combine_chunks() for column in table.columns]
    longest = max(pc.max(pc.binary_length(column.dictionary)).as_py() for column in columns)
    return Block(first_line, columns, text, delimiter) if longest < MAX_VALUE_CHARACTERS else None


def _plainly_quoted(data: bytes, delimiter: str) -> bool:
    """Whether quotes only ever enclose whole values without a line break."""
    if b'"' not in data:
        return True
    ends = rf"\x{ord(delimiter):02x}\r\n"
    value = rf'(?:[^"{ends}]*|"(?:[^"\r\n]|"")*")'
    whole = pa.scalar(data, pa.large_binary())
    return bool(pc.match_substring_regex(whole, f"^{value}(?:[{ends}]{value})*$").as_py())
