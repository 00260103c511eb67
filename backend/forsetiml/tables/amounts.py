"""Columns of plain numbers that seldom repeat. As categories they would cost far more."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal, Protocol

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from forsetiml.schema import DecimalMark, Floats, Ints
from forsetiml.tables.cells import categorize
from forsetiml.tables.limits import MAX_GROUPS

NumberType = Literal["int64", "float64"]

_SAMPLE = 100_000
_LEAST_DISTINCT_SHARE = 0.25


class Written(Protocol):
    """A file's text for each row, and null where it is blank. An Arrow array is one."""

    def take(self, rows: Ints, /) -> pa.Array: ...


@dataclass(frozen=True, eq=False)
class Amounts:
    """Each cell is a bare number, blank, or a marker such as `NA`.

    There are always more different numbers than a table may have groups.
    """

    numbers: Floats
    written: Written | NumberType
    """A source that stores numbers has no text: their type then says how to spell them."""
    mark: DecimalMark | None = None
    """The decimal mark of the texts, where they have one."""
    places: Ints | None = None
    """Each row's place in `written`, or -1 for a blank. None where the rows are the same."""

    def __len__(self) -> int:
        return len(self.numbers)

    def texts(self, rows: Ints | None = None) -> pa.Array:
        if isinstance(self.written, str):
            numbers = pa.array(
                self.numbers if rows is None else self.numbers[rows], from_pandas=True
            )
            return numbers.cast(self.written).cast(pa.large_string())
        if self.places is None and rows is not None:
            return self.written.take(rows)
        if self.places is None and isinstance(self.written, pa.Array):
            return self.written
        places = self._places if rows is None else self._places[rows]
        if (filled := places >= 0).all():
            return self.written.take(places)
        return self.written.take(places[filled]).take(pa.array(filled.cumsum() - 1, mask=~filled))

    @cached_property
    def spelled(self) -> pd.Categorical:
        return categorize(np.arange(len(self)), self.texts().cast(pa.large_string()))

    @cached_property
    def distinct(self) -> int:
        """Its different numbers and markers."""
        markers = self.texts(np.flatnonzero(np.isnan(self.numbers)))
        return _count_different(self.numbers) + int(pc.count_distinct(markers).as_py())

    def take(self, rows: Ints) -> "Column":
        return self._derived(self.numbers[rows], rows if self.places is None else self.places[rows])

    def blanked(self, rows: Ints) -> "Column":
        numbers, places = self.numbers.copy(), self._places.copy()
        numbers[rows], places[rows] = np.nan, -1
        return self._derived(numbers, places)

    @property
    def _places(self) -> Ints:
        return np.arange(len(self)) if self.places is None else self.places

    def _derived(self, numbers: Floats, places: Ints) -> "Column":
        left = replace(self, numbers=numbers, places=places)
        quick_look = numbers[: 10 * MAX_GROUPS]
        many = any(_count_different(part) > MAX_GROUPS for part in (quick_look, numbers))
        return left if many else left.spelled


Column = pd.Categorical | Amounts


def as_categories(column: Column) -> pd.Categorical:
    return column.spelled if isinstance(column, Amounts) else column


def evenly_spread(rows: int, most: int = _SAMPLE) -> Ints:
    return np.arange(0, rows, -(-rows // most))


def seldom_repeat(sample: Floats) -> bool:
    """`sample` is a column's `evenly_spread` rows."""
    different = _count_different(sample)
    return different > MAX_GROUPS and often_differ(different, len(sample))


def often_differ(different: int, rows: int) -> bool:
    return different > _LEAST_DISTINCT_SHARE * rows


def _count_different(numbers: Floats) -> int:
    ordered = np.sort(numbers[~np.isnan(numbers)])
    return int(np.count_nonzero(ordered[1:] != ordered[:-1])) + bool(len(ordered))
