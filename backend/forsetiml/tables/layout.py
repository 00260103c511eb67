"""The rows of a text file or a sheet become named columns, without what surrounds the data."""

from array import array
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from forsetiml.errors import InputError
from forsetiml.schema import Ints
from forsetiml.tables.cells import PADDING, compact, from_dictionary
from forsetiml.tables.grid import Grid, name_columns
from forsetiml.tables.header import Row, filled, find_header
from forsetiml.tables.limits import check_shape
from forsetiml.tables.summaries import find_summaries, starts_with_units
from forsetiml.tables.table import SkippedRows

_HEAD_ROWS = 100
_BATCH_CELLS = 500_000
_LINES_SHOWN = 10


@dataclass(frozen=True)
class Layout:
    grid: Grid
    header_row: int
    skipped: list[SkippedRows]


class _Skips:
    def __init__(self) -> None:
        self._counts: dict[Any, int] = defaultdict(int)
        self._lines: dict[Any, list[int]] = defaultdict(list)

    def add(self, reason: str, lines: Sequence[int]) -> None:
        if lines:
            self._counts[reason] += len(lines)
            self._lines[reason] = sorted([*self._lines[reason], *lines])[:_LINES_SHOWN]
            check_shape(self._counts[reason], 1)

    def report(self) -> list[SkippedRows]:
        return [
            SkippedRows(reason=reason, count=self._counts[reason], lines=lines)
            for reason, lines in sorted(self._lines.items(), key=lambda item: item[1])
        ]


def lay_out(rows: Iterator[Row], header_row: int | None) -> Layout:
    skips = _Skips()
    (header_line, header), body = _split_at_header(_without_blanks(rows, skips), header_row, skips)
    columns, lines, widths = _collect(header, header_line, body, skips)

    named_width = max(index for index, name in enumerate(header) if filled([name])) + 1
    short = widths < named_width
    totals, footer = find_summaries(columns, lines, short)
    skips.add("totals", lines[totals].tolist())
    skips.add("footer", lines[footer].tolist())
    kept = ~(totals | footer)
    if starts_with_units(columns):
        kept[0] = False
        skips.add("units", [int(lines[0])])
    if (ragged := short & kept).any():
        row = ragged.argmax()
        raise _ragged(lines[row], widths[row], header_line, named_width)
    if not kept.any():
        raise _no_rows(header_line)
    if not kept.all():
        columns = [compact(column[kept]) for column in columns]

    positions, notes = name_columns(header, columns)
    named = {name: columns[position] for name, position in positions.items()}
    return Layout(Grid(named, lines[kept], notes=notes), header_line, skips.report())


def _without_blanks(rows: Iterator[Row], skips: _Skips) -> Iterator[Row]:
    for row in rows:
        cells = row[1]
        if cells and (cells[0].strip(PADDING) or "".join(cells).strip(PADDING)):
            yield row
        else:
            skips.add("blank", [row[0]])


def _split_at_header(
    rows: Iterator[Row], header_row: int | None, skips: _Skips
) -> tuple[Row, Iterator[Row]]:
    if header_row is not None:
        for row in rows:
            if row[0] == header_row:
                return row, rows
            if row[0] > header_row:
                break
            skips.add("title", [row[0]])
        raise InputError(f"Line {header_row} holds no column names.", "header_row")

    head: list[Row] = []
    for row in rows:
        check_shape(0, len(row[1]))
        head.append(row)
        if len(head) == _HEAD_ROWS:
            break
    if not head:
        raise InputError("The file is empty.", "file")
    position = find_header(head)
    skips.add("title", [line for line, _ in head[:position]])
    return head[position], chain(head[position + 1 :], rows)


def _collect(
    header: list[str], header_line: int, body: Iterator[Row], skips: _Skips
) -> tuple[list[pd.Categorical], Ints, Ints]:
    """The columns, each row's line, and how many cells each row had."""
    width = len(header)
    check_shape(0, width)
    chunks: list[list[pa.Array]] = [[] for _ in header]
    lines, widths = array("q"), array("q")
    batch: list[str] = []

    def flush() -> None:
        check_shape(len(lines), width)
        for index, column in enumerate(chunks):
            column.append(pa.array(batch[index::width], pa.large_string()).dictionary_encode())
        batch.clear()

    for line, cells in body:
        if cells == header and width > 1:
            skips.add("repeated_header", [line])
            continue
        lines.append(line)
        widths.append(len(cells))
        if len(cells) != width:
            if filled(cells[width:]):
                raise _ragged(line, len(cells), header_line, width)
            cells = (cells + [""] * width)[:width]
        batch += cells
        if len(batch) >= _BATCH_CELLS:
            flush()
    if not lines:
        raise _no_rows(header_line)
    flush()
    # Popping frees each column's batches as soon as they are merged.
    columns = [from_dictionary(pa.chunked_array(chunks.pop(0))) for _ in header]
    return columns, np.asarray(lines), np.asarray(widths)


def _no_rows(header_line: int) -> InputError:
    return InputError(f"The file has column names on line {header_line}, but no rows.", "file")


def _ragged(line: int, count: int, header_line: int, width: int) -> InputError:
    cause = (
        "A value that holds the delimiter needs quotes around it"
        if count > width
        else "The line may be cut short"
    )
    return InputError(
        f"Line {line} has {count} {'value' if count == 1 else 'values'}, but the header on line "
        f"{header_line} has {width}. {cause}; otherwise set the delimiter or the header row.",
        "file",
    )
