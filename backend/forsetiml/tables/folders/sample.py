"""A seeded random sample of a folder's rows, the same however they are cut into parts.

Each row draws a number from its position in the whole table, and the lowest numbers win.
"""

import math
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from forsetiml.schema import Ints
from forsetiml.tables.folders.folder import Batch, Folder
from forsetiml.tables.folders.texts import TEXT, as_text, draws, draws_by_person
from forsetiml.tables.sampling import LARGE_TABLE_ROWS

MOST_ROWS = LARGE_TABLE_ROWS
_MOST_CELLS = 8_000_000
_MOST_BYTES = 128 * 1024**2
_DRAW, _POSITION = "\x1fdraw", "\x1fposition"
_HIGHEST_DRAW = 2**63 - 1
_SPARE_DEVIATIONS = 10


def sample_size(folder: Folder) -> int:
    """Fewer rows where they are wide. Halving keeps the parts' packing from mattering much."""
    size = min(MOST_ROWS, _MOST_CELLS // len(folder.types))
    while size * folder.row_bytes > _MOST_BYTES and size > 1:
        size //= 2
    return size


@dataclass(frozen=True)
class Sample:
    texts: pd.DataFrame
    """In the folder's order."""
    positions: Ints
    complete: bool
    """Whether it holds every row that could be drawn."""


@dataclass(frozen=True)
class Sampling:
    columns: list[str]
    size: int
    rows: int
    """Of the whole folder."""
    seed: int
    where: dict[str, list[str]] = field(default_factory=dict)
    person: str | None = None
    """With it, people are drawn with all their rows."""

    step = "Drawing a sample"

    def reduce(self, batches: Iterable[Batch]) -> pd.DataFrame:
        """One row more than the size, which shows that there are more."""
        schema = {**dict.fromkeys(self.columns, TEXT), _DRAW: pa.int64(), _POSITION: pa.int64()}
        held, rows, bound = [pa.schema(schema).empty_table()], 0, self._first_bound()
        for batch in batches:
            drawn = draws(batch.positions, self.seed)
            if self.person:
                drawn = draws_by_person(batch.columns[self.person], batch.positions, self.seed)
            taken = np.flatnonzero((drawn <= bound) & batch.selected(self.where))
            if len(taken) > self.size + 1:
                taken = taken[np.argpartition(drawn[taken], self.size)[: self.size + 1]]
            texts = [as_text(_taken(batch.columns[name], taken)) for name in self.columns]
            held.append(pa.table([*texts, drawn[taken], batch.positions[taken]], list(schema)))
            if (rows := rows + len(taken)) > 1.5 * self.size + 1:
                held, rows = [self._lowest(held)], self.size + 1
                bound = pc.max(held[0][_DRAW]).as_py()
        found: pd.DataFrame = self._lowest(held).to_pandas()
        return found

    def combine(self, frame: Any) -> Any:
        return frame.nsmallest(self.size + 1, _DRAW)

    def finish(self, frame: pd.DataFrame) -> Sample:
        complete = len(frame) <= self.size
        if not complete:  # the last person may be there only in part
            frame = frame[frame[_DRAW] < frame[_DRAW].max()]
        frame = frame.sort_values(_POSITION, ignore_index=True)
        return Sample(frame[self.columns], frame[_POSITION].to_numpy(), complete)

    def _first_bound(self) -> int:
        """A draw that surely enough rows stay under, so that others are never even spelled."""
        if self.where or self.person:
            return _HIGHEST_DRAW
        enough = self.size + _SPARE_DEVIATIONS * (math.isqrt(self.size) + _SPARE_DEVIATIONS)
        return _HIGHEST_DRAW * min(enough, self.rows) // self.rows

    def _lowest(self, held: list[pa.Table]) -> pa.Table:
        table = pa.concat_tables(held)
        if len(table) <= self.size + 1:
            return table
        return table.take(np.argpartition(table[_DRAW].to_numpy(), self.size)[: self.size + 1])


def _taken(column: pa.Array, rows: Ints) -> pa.Array:
    """Arrow cannot take from views of text."""
    return (column.cast(TEXT) if column.type == pa.string_view() else column).take(rows)
