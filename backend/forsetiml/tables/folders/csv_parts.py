"""A CSV part. A plain one is streamed by Arrow, and any other is read whole, as a file is."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv as arrow_csv

from forsetiml.errors import InputError
from forsetiml.tables.amounts import as_categories
from forsetiml.tables.cells import PADDING
from forsetiml.tables.folders.listing import LEAVE_OUT
from forsetiml.tables.folders.surveyed import Surveyed, tidy_name
from forsetiml.tables.limits import spell_bytes
from forsetiml.tables.reading.archives import GZIP
from forsetiml.tables.reading.blocks import Block
from forsetiml.tables.reading.columns import column_of_texts
from forsetiml.tables.reading.delimited import open_delimited
from forsetiml.tables.reading.layout import Layout, NoRowsError, lay_out
from forsetiml.tables.reading.reader import format_of
from forsetiml.tables.reading.summaries import find_summaries
from forsetiml.tables.table import ReadOptions, ReadReport

MOST_BYTES_READ_WHOLE = 64 * 1024**2
_HEAD_BYTES = 1 << 16
_BLOCK_BYTES = 1 << 22
_TAIL_ROWS = 200


class _NotPlainError(Exception):
    """Says what keeps a part from being streamed."""


@dataclass(frozen=True)
class PlainCsv:
    names: list[str]
    encoding: str
    delimiter: str
    lines_above: int
    rows: int = 0

    def read(self, path: Path, columns: list[str], batch_rows: int) -> Iterator[pa.Table]:
        with _opened(path) as stream:
            batches = arrow_csv.open_csv(
                stream,
                arrow_csv.ReadOptions(
                    use_threads=False,
                    block_size=_BLOCK_BYTES,
                    skip_rows=self.lines_above,
                    column_names=self.names,
                    encoding=self.encoding.replace("utf_8", "utf8"),
                ),
                arrow_csv.ParseOptions(delimiter=self.delimiter, newlines_in_values=True),
                arrow_csv.ConvertOptions(
                    column_types=dict.fromkeys(self.names, pa.string()), include_columns=columns
                ),
            )
            yield from (pa.Table.from_batches([batch]) for batch in batches if len(batch))


@dataclass(frozen=True)
class WholeCsv:
    options: ReadOptions
    rows: int

    def read(self, path: Path, columns: list[str], batch_rows: int) -> Iterator[pa.Table]:
        grid = _laid_out(_start(path, MOST_BYTES_READ_WHOLE), self.options)[0].grid
        yield pa.table({name: pa.array(as_categories(grid.columns[name])) for name in columns})


def survey_csv(path: Path, options: ReadOptions) -> Surveyed:
    head = _start(path, _HEAD_BYTES + 1)
    if not head.strip():
        return Surveyed()
    if format_of(head) != "csv":
        raise InputError(f"It is neither Parquet nor CSV. {LEAVE_OUT}", "file")
    try:
        return _streamed(path, head, options)
    except _NotPlainError as cause:
        data = _start(path, MOST_BYTES_READ_WHOLE + 1)
        if len(data) > MOST_BYTES_READ_WHOLE:
            raise InputError(
                f"A CSV part of over {spell_bytes(MOST_BYTES_READ_WHOLE)} must hold only a header "
                f"and its rows, in one encoding. {cause}",
                "file",
            ) from None
    try:
        layout, delimiter = _laid_out(data, options)
    except NoRowsError:
        return Surveyed()
    grid = layout.grid
    return Surveyed(
        dict.fromkeys(grid.columns, pa.string()),
        [WholeCsv(options, len(next(iter(grid.columns.values()))))],
        len(data),
        delimiter,
        [*_skipped(layout), *grid.notes],
    )


def _opened(path: Path) -> pa.NativeFile:
    with path.open("rb") as file:
        packed = file.read(len(GZIP)) == GZIP
    return pa.input_stream(path, compression="gzip" if packed else None)


def _start(path: Path, size: int) -> bytes:
    with _opened(path) as stream:
        return bytes(stream.read(size))


def _laid_out(data: bytes, options: ReadOptions) -> tuple[Layout, str]:
    text = open_delimited(data, options)
    return lay_out(text.rows, options), text.delimiter


def _skipped(layout: Layout) -> list[str]:
    return ReadReport(format="csv", skipped=layout.skipped).skipped_sentences()


def _streamed(path: Path, head: bytes, options: ReadOptions) -> Surveyed:
    """The start shows how the part is laid out, and one pass that all of it keeps to that."""
    try:
        plain, columns, notes = _sniffed(_whole_rows(head), options)
    except InputError as error:
        raise _NotPlainError(error.message) from None
    rows, size, tail = 0, 0, None
    try:
        for batch in plain.read(path, plain.names, 0):
            _check_rows(batch, columns)
            rows, size = rows + len(batch), size + batch.nbytes
            tail = batch if tail is None else pa.concat_tables([tail, batch])
            tail = tail.slice(max(len(tail) - _TAIL_ROWS, 0))
    except (pa.ArrowInvalid, UnicodeError):
        message = f"After row {rows:,}, a row has too few or too many values, or another encoding."
        raise _NotPlainError(message) from None
    if tail is None or _ends_untidily(tail):
        raise _NotPlainError("It ends with totals, a note, or a quote that is never closed.")
    types = dict.fromkeys(columns, pa.string())
    return Surveyed(types, [replace(plain, rows=rows)], size, plain.delimiter, notes)


def _whole_rows(head: bytes) -> bytes:
    if len(head) <= _HEAD_BYTES:
        return head
    end = head.rfind(b"\n") if b"\n" in head else head.rfind(b"\r")
    inside_quotes = head.count(b'"', 0, end) % 2
    while inside_quotes and (earlier := head.rfind(b"\n", 0, end)) > 0:
        inside_quotes ^= head.count(b'"', earlier, end) % 2
        end = earlier
    return head[: end + 1]


def _sniffed(head: bytes, options: ReadOptions) -> tuple[PlainCsv, list[str], list[str]]:
    """How to stream it, the columns worth keeping, and notes."""
    text = open_delimited(head, options)
    parts = list(text.rows)
    layout = lay_out(iter(parts), options)
    columns = names = list(layout.grid.columns)
    if layout.header_row and not options.names:
        rows = (
            row for each in parts for row in (each.rows() if isinstance(each, Block) else [each])
        )
        header = next(cells for line, cells in rows if line == layout.header_row)
        names = [tidy_name(cell) or f"column {at}" for at, cell in enumerate(header, 1)]
    if any(each.reason not in ("title", "blank") for each in layout.skipped):
        raise _NotPlainError("It has totals, headings or units among its rows.")
    if len(set(names)) < len(names):
        raise _NotPlainError("Two of its columns have the same name.")
    if text.delimiter == " " or not text.delimiter.isascii():
        raise _NotPlainError(f"Its delimiter is {text.delimiter!r}.")
    assert layout.grid.lines is not None
    above = layout.header_row or int(layout.grid.lines[0]) - 1
    return PlainCsv(names, text.encoding, text.delimiter, above), columns, _skipped(layout)


def _check_rows(batch: pa.Table, columns: list[str]) -> None:
    """Refuses what Arrow would take for a person's row, or split otherwise than in a file."""
    blank = header = batch.select(columns)
    for name in columns:
        if pc.any(pc.starts_with(batch[name], ' "')).as_py():
            raise _NotPlainError("It has spaces before quotes.")
        blank = blank.filter(pc.equal(pc.utf8_trim(blank[name], PADDING), ""))
        header = header.filter(pc.equal(pc.utf8_trim(header[name], PADDING + '"'), name))
    if len(blank):
        raise _NotPlainError("It has rows of nothing but delimiters.")
    if len(header) and len(columns) > 1:
        raise _NotPlainError("Its header comes again further down.")


def _ends_untidily(tail: pa.Table) -> bool:
    if tail.columns[-1][-1].as_py().endswith("\n"):  # an open quote has swallowed the rest
        return True
    columns = [column_of_texts(column) for column in tail.columns]
    found = find_summaries(columns, np.arange(len(tail)), np.zeros(len(tail), bool))
    return bool(np.any(found))
