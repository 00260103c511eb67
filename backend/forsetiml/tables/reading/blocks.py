"""Stretches of a text file so regular that Arrow can split them, many times faster."""

import csv
import io
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv as arrow_csv

from forsetiml.tables.cells import PADDING
from forsetiml.tables.limits import MAX_COLUMNS, MAX_VALUE_CHARACTERS
from forsetiml.tables.reading.header import Row


def split_lines(lines: Iterable[str], delimiter: str) -> Any:
    # Spaces may follow a closing quote, so the reader is not strict.
    return csv.reader(lines, delimiter=delimiter, skipinitialspace=True)


@dataclass(frozen=True)
class Block:
    """Rows of one line each, and of one width."""

    first_line: int
    cells: pa.Table
    text: str
    delimiter: str

    def __len__(self) -> int:
        return len(self.cells)

    def rows(self) -> Iterator[Row]:
        lines = io.StringIO(self.text, newline="")
        return enumerate(split_lines(lines, self.delimiter), self.first_line)

    def holds(self, cells: Iterable[str]) -> bool:
        """Whether some row has these cells, but for padding and quotes around them."""
        alike, around = np.ones(len(self), bool), PADDING + '"'
        for column, cell in zip(self.cells.itercolumns(), cells, strict=False):
            alike &= np.asarray(pc.equal(pc.utf8_trim(column, around), cell.strip(around)))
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
        names = text_schema(width).names
        table = arrow_csv.read_csv(
            pa.BufferReader(data),
            arrow_csv.ReadOptions(column_names=names, use_threads=False, block_size=len(data) + 1),
            arrow_csv.ParseOptions(delimiter=delimiter, ignore_empty_lines=False),
            arrow_csv.ConvertOptions(column_types=text_schema(width), check_utf8=False),
        )
    except (csv.Error, pa.ArrowInvalid):
        return None
    return None if _has_long_value(data, table) else Block(first_line, table, text, delimiter)


@lru_cache(maxsize=4)
def text_schema(width: int) -> pa.Schema:
    return pa.schema([(str(position), pa.string()) for position in range(width)])


def _has_long_value(data: bytes, table: pa.Table) -> bool:
    """The columns are measured only where some line may be that long."""
    half = MAX_VALUE_CHARACTERS // 2
    if all(data.find(b"\n", at, at + half) >= 0 for at in range(0, len(data) - half + 1, half)):
        return False
    lengths = (pc.max(pc.binary_length(column)).as_py() for column in table.columns)
    return bool(max(lengths) >= MAX_VALUE_CHARACTERS)


def _plainly_quoted(data: bytes, delimiter: str) -> bool:
    """Whether quotes only ever enclose whole values without a line break."""
    if b'"' not in data:
        return True
    ends = rf"\x{ord(delimiter):02x}\r\n"
    value = rf'(?:[^"{ends}]*|"(?:[^"\r\n]|"")*")'
    whole = pa.scalar(data, pa.large_binary())
    return bool(pc.match_substring_regex(whole, f"^{value}(?:[{ends}]{value})*$").as_py())
