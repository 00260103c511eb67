"""The rows of a text file or a sheet become named columns, without what surrounds the data."""

from array import array
from collections import Counter, defaultdict, deque
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, islice, repeat
from typing import Any

import numpy as np
import pyarrow as pa

from forsetiml.errors import InputError
from forsetiml.schema import Ints
from forsetiml.tables.amounts import Column
from forsetiml.tables.cells import PADDING
from forsetiml.tables.limits import check_shape
from forsetiml.tables.reading.blocks import Block, text_schema
from forsetiml.tables.reading.columns import column_of_texts
from forsetiml.tables.reading.grid import Grid, name_columns
from forsetiml.tables.reading.header import Row, filled, find_header
from forsetiml.tables.reading.summaries import find_headings, find_summaries, starts_with_units
from forsetiml.tables.table import ReadOptions, SkippedRows
from forsetiml.tables.table_cells import take_column

_HEAD_ROWS = 100
_BATCH_CELLS = 500_000
_BLOCKS_IN_A_PIECE = 16
_LARGE_COLUMN_BYTES = 1 << 22
_LEAST_GIVEN_SHARE = 0.05
_LINES_SHOWN = 10


@dataclass(frozen=True)
class Layout:
    grid: Grid
    header_row: int | None
    skipped: list[SkippedRows]


class NoRowsError(InputError):
    """The file has a header and nothing else."""


class _Skips:
    def __init__(self) -> None:
        self._counts: dict[Any, int] = defaultdict(int)
        self._lines: dict[Any, list[int]] = defaultdict(list)

    def add(self, reason: str, lines: Sequence[int]) -> None:
        if lines:
            self._counts[reason] += len(lines)
            # Each reason's lines come in order.
            self._lines[reason] += lines[: _LINES_SHOWN - len(self._lines[reason])]
            check_shape(self._counts[reason], 1)

    def report(self) -> list[SkippedRows]:
        return [
            SkippedRows(reason=reason, count=self._counts[reason], lines=lines)
            for reason, lines in sorted(self._lines.items(), key=lambda item: item[1])
        ]


def lay_out(rows: Iterator[Row | Block], options: ReadOptions) -> Layout:
    skips = _Skips()
    header_line, header, rest = _split_at_header(_without_blanks(rows, skips), options, skips)
    body = _Body(header, header_line, skips)
    for part in rest:
        body.add(part)
    columns, lines, widths = body.finish()

    named_width = max(index for index, name in enumerate(header) if filled([name])) + 1
    short = widths < named_width
    totals, footer = find_summaries(columns, lines, short)
    skips.add("totals", lines[totals].tolist())
    skips.add("footer", lines[footer].tolist())
    headings = find_headings(columns, lines, short) & ~(totals | footer)
    skips.add("heading", lines[headings].tolist())
    kept = ~(totals | footer | headings)
    if starts_with_units(columns):
        kept[0] = False
        skips.add("units", [int(lines[0])])
    if (ragged := short & kept).any():
        row = ragged.argmax()
        raise _ragged(lines[row], widths[row], header_line, named_width)
    if not kept.any():
        raise _no_rows(header_line)
    if not kept.all():
        rows_kept = np.flatnonzero(kept)
        columns = [take_column(column, rows_kept) for column in columns]

    positions, notes = name_columns(header, columns)
    named = {name: columns[position] for name, position in positions.items()}
    return Layout(Grid(named, lines[kept], notes=notes), header_line, skips.report())


def _without_blanks(parts: Iterable[Row | Block], skips: _Skips) -> Iterator[Row | Block]:
    for part in parts:
        if isinstance(part, Block):
            yield from _without_blanks(part.rows(), skips) if part.holds(repeat("")) else [part]
        elif (cells := part[1]) and (cells[0].strip(PADDING) or "".join(cells).strip(PADDING)):
            yield part
        else:
            skips.add("blank", [part[0]])


def _split_at_header(
    parts: Iterator[Row | Block], options: ReadOptions, skips: _Skips
) -> tuple[int | None, list[str], Iterator[Row | Block]]:
    """The header's line if there is one, the columns' names, and the rows below."""
    header_row = options.header_row
    waiting: deque[Row] = deque()

    def one_by_one() -> Iterator[Row]:
        for part in parts:
            waiting.extend(part.rows() if isinstance(part, Block) else [part])
            while waiting:
                yield waiting.popleft()

    if header_row is not None:
        if options.no_header:
            raise InputError("A file without a header has no header row.", "header_row")
        for row in one_by_one():
            if row[0] == header_row:
                names = _stated(options.names, len(row[1]), [row]) if options.names else row[1]
                return header_row, names, chain(waiting, parts)
            if row[0] > header_row:
                break
            skips.add("title", [row[0]])
        raise InputError(f"Line {header_row} holds no column names.", "header_row")

    head: list[Row] = []
    for row in islice(one_by_one(), _HEAD_ROWS):
        check_shape(0, len(row[1]))
        head.append(row)
    if not head:
        raise InputError("The file is empty.", "file")
    if options.no_header or options.names:
        ((width, _),) = Counter(len(cells) for _, cells in head).most_common(1)
        start = next(at for at, (_, cells) in enumerate(head) if len(cells) > 1 or width <= 2)
        skips.add("title", [line for line, _ in head[:start]])
        return None, _stated(options.names, width, head), chain(head[start:], waiting, parts)
    position = find_header(head)
    skips.add("title", [line for line, _ in head[:position]])
    return *head[position], chain(head[position + 1 :], waiting, parts)


def _stated(names: list[str], width: int, head: list[Row]) -> list[str]:
    """A delimiter at the end of each line makes a column that needs no name."""
    if not names:
        return [str(number + 1) for number in range(width)]
    if len(filled(names)) < len(names):
        raise InputError("One of the column names is blank.", "names")
    if len(names) > width or (
        len(names) < width and any(filled(row[len(names) :]) for _, row in head)
    ):
        raise InputError(f"The file has {width} columns, but the names are {len(names)}.", "names")
    return names


class _Body:
    """The columns below a header, each row's line, and how many cells each row had."""

    def __init__(self, header: list[str], header_line: int | None, skips: _Skips) -> None:
        check_shape(0, len(header))
        self._header, self._header_line, self._skips = header, header_line, skips
        self._blocks: list[pa.Table] = []
        self._pieces: list[pa.Table] = []
        self._lines, self._widths = array("q"), array("h")
        self._batch: list[str] = []
        # A row that holds 1, 2, 3 is no copy of the numbers that stand in for names.
        self._may_repeat = len(header) > 1 and not (header_line is None and header[0] == "1")

    def add(self, part: Row | Block) -> None:
        if not isinstance(part, Block):
            self._add_row(*part)
        elif part.cells.num_columns != len(self._header) or part.holds(self._header):
            for row in part.rows():
                self._add_row(*row)
        else:
            self._flush()
            self._lines.frombytes((np.arange(len(part), dtype="q") + part.first_line).tobytes())
            self._widths += array("h", [len(self._header)]) * len(part)
            self._append(part.cells)

    def finish(self) -> tuple[list[Column], Ints, Ints]:
        if not self._lines:
            raise _no_rows(self._header_line)
        self._flush()
        texts = pa.concat_tables([*self._pieces, *self._blocks]).columns
        self._pieces, self._blocks, columns = [], [], []
        while texts:
            is_large = texts[0].get_total_buffer_size() > _LARGE_COLUMN_BYTES
            columns.append(column_of_texts(texts.pop(0)))
            if is_large:
                pa.default_memory_pool().release_unused()
        return columns, np.asarray(self._lines), np.asarray(self._widths)

    def _add_row(self, line: int, cells: list[str]) -> None:
        header, width = self._header, len(self._header)
        if cells[-1] == header[-1] and self._may_repeat and _repeats(cells, header):
            self._skips.add("repeated_header", [line])
            return
        self._lines.append(line)
        self._widths.append(min(len(cells), width))
        if len(cells) != width:
            if filled(cells[width:]):
                raise _ragged(line, len(cells), self._header_line, width)
            cells = (cells + [""] * width)[:width]
        self._batch += cells
        if len(self._batch) >= _BATCH_CELLS:
            self._refuse_mostly_padding()
            self._flush()

    def _refuse_mostly_padding(self) -> None:
        """Short lines under a wide header would fill the memory from a small file."""
        width = len(self._header)
        recent = np.array(self._widths[-(len(self._batch) // width) :])
        if recent.sum() < _LEAST_GIVEN_SHARE * len(self._batch):
            row = int((recent < width).argmax()) - len(recent)
            raise _ragged(self._lines[row], self._widths[row], self._header_line, width)

    def _flush(self) -> None:
        if self._batch:
            width = len(self._header)
            texts = [pa.array(self._batch[at::width], pa.string()) for at in range(width)]
            self._append(pa.table(texts, schema=text_schema(width)))
            self._batch.clear()

    def _append(self, cells: pa.Table) -> None:
        check_shape(len(self._lines), len(self._header))
        self._blocks.append(cells)
        # Small blocks share their memory pages with other columns, so that none could be freed.
        if len(self._blocks) == _BLOCKS_IN_A_PIECE:
            self._pieces.append(pa.concat_tables(self._blocks).combine_chunks())
            self._blocks.clear()


def _repeats(cells: list[str], header: list[str]) -> bool:
    """Each of several joined files may bring its byte-order mark, which also hides a quote."""
    return cells[1:] == header[1:] and cells[0].strip('\ufeff"') == header[0].strip('\ufeff"')


def _no_rows(header_line: int | None) -> InputError:
    where = f" on line {header_line}" if header_line else ""
    return NoRowsError(f"The file has column names{where}, but no rows.", "file")


def _ragged(line: int, count: int, header_line: int | None, width: int) -> InputError:
    cause = (
        "A value that holds the delimiter needs quotes around it"
        if count > width
        else "The line may be cut short"
    )
    others = f"the header on line {header_line} has" if header_line else "most lines have"
    return InputError(
        f"Line {line} has {count} {'value' if count == 1 else 'values'}, but {others} "
        f"{width}. {cause}; otherwise set the delimiter or the header row.",
        "file",
    )
