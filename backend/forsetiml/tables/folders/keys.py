"""What of a column the rows are counted by.

A key may put one text in the place of many that mean the same to the audit. Whatever it does not
recognize stays as it is, so the table of counts is typed and checked as the whole table would be.
"""

import datetime
from dataclasses import dataclass
from functools import lru_cache
from typing import Protocol, Self

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from forsetiml.schema import Bools, DecimalMark, Floats, Ints
from forsetiml.tables.dates import GRAINS, Grain, read_day, without_times
from forsetiml.tables.folders.texts import (
    TEXT,
    Coded,
    as_held,
    as_numbers,
    coded,
    draws_by_person,
    may_be_among,
    numbers_in,
)
from forsetiml.tables.roles.non_answers import CODES
from forsetiml.tables.roles.spec import DateOrder

SUMMED = "\x1f"
"""Begins the text of a cell whose number is made from a sum."""
_BANDS_PER_DOUBLING = 8


class Key(Protocol):
    def code(self, column: pa.Array, positions: Ints) -> Coded: ...


def _except(rows: Bools, column: pa.Array, others: Coded) -> Coded:
    """These rows as they are, and the rest as `others` has them."""
    if not rows.any():
        return others
    own, codes = coded(column.filter(rows)), others.codes.astype(np.int32)
    codes[rows] = own.codes + len(others.texts)
    return Coded(codes, pa.concat_arrays([others.texts, own.texts]))


@dataclass(frozen=True)
class Values:
    """Every value on its own."""

    def code(self, column: pa.Array, positions: Ints) -> Coded:
        return coded(column)


@dataclass(frozen=True)
class Named:
    """Only the values that the user named; all others are blank."""

    named: list[str]

    def code(self, column: pa.Array, positions: Ints) -> Coded:
        blank = Coded(np.zeros(len(column), np.int32), pa.array([""], TEXT))
        return _except(may_be_among(column, self.named), column, blank)


@dataclass(frozen=True)
class Sides:
    """Numbers by their side of some cuts. The extremes and any code for "not given" stay."""

    edges: list[float]
    stand_ins: list[str]
    """Below each edge and above the last, a number that lies there; empty if none is known."""
    kept: list[float]
    mark: DecimalMark

    @classmethod
    def of(cls, sample: pa.Array, cuts: list[float], named: list[str], mark: DecimalMark) -> Self:
        kept, numbers = [*CODES, *numbers_in(named)], as_numbers(sample, mark)
        numbers[np.isin(numbers, kept)] = np.nan
        known = numbers[~np.isnan(numbers)]
        edges = sorted({*cuts, *((known.min(), known.max()) if len(known) else ())})
        usable = np.flatnonzero(~np.isnan(numbers) & ~np.isin(numbers, edges))
        sides, firsts = np.unique(np.searchsorted(edges, numbers[usable]), return_index=True)
        found = dict(zip(sides, sample.take(usable[firsts]).to_pylist(), strict=True))
        return cls(edges, [found.get(side, "") for side in range(len(edges) + 1)], kept, mark)

    def code(self, column: pa.Array, positions: Ints) -> Coded:
        numbers, edges = as_numbers(column, self.mark), as_held(self.edges, column)
        sides = np.searchsorted(edges, numbers)  # what is no number lies above the last edge
        own = np.isin(numbers, [*edges, *as_held(self.kept, column)])
        own |= np.equal(self.stand_ins, "")[sides]
        return _except(own, column, Coded(sides, pa.array(self.stand_ins, TEXT)))


@dataclass(frozen=True)
class Periods:
    """Dates as the first day of their period."""

    every: Grain
    order: DateOrder | None
    named: list[str]

    def code(self, column: pa.Array, positions: Ints) -> Coded:
        if pa.types.is_timestamp(column.type):
            codes, texts = coded(pc.local_timestamp(column).cast(pa.date32()))
        else:
            codes, texts = coded(column)
        days = without_times(texts).dictionary_encode()
        starts = [_start(text, self.every, self.order) for text in days.dictionary.to_pylist()]
        found = Coded(days.indices.to_numpy()[codes], pa.array(starts, TEXT))
        return _except(may_be_among(column, self.named), column, found) if self.named else found


@lru_cache(1 << 16)
def _start(text: str, every: Grain, order: DateOrder | None) -> str:
    day, grain = read_day(text, order) or (None, every)
    if day is None or GRAINS.index(grain) > GRAINS.index(every):
        return text
    if every == "week":
        return str(day - datetime.timedelta(day.weekday()))
    months = {"month": 1, "quarter": 3, "year": 12}[every]
    return str(day.replace(month=(day.month - 1) // months * months + 1, day=1))


@dataclass(frozen=True)
class Bundles:
    """People dealt at random into bundles, whose totals vary as the people's do."""

    count: int
    seed: int

    def code(self, column: pa.Array, positions: Ints) -> Coded:
        codes = draws_by_person(column, positions, self.seed) % self.count
        return Coded(codes, pa.array(np.arange(self.count)).cast(TEXT))


@dataclass(frozen=True)
class Summed:
    """Counts, which are added up; or weights, which become their mean, or that of a narrow band."""

    are_counts: bool
    named: list[str]
    mark: DecimalMark
    banded: bool = False

    def numbers(self, column: pa.Array) -> Floats:
        """NaN where a cell stays as it is."""
        numbers = as_numbers(column, self.mark)
        usable = (numbers > 0) & ~np.isin(numbers, as_held(numbers_in(self.named), column))
        return np.where(usable & (numbers % 1 == 0) if self.are_counts else usable, numbers, np.nan)

    def code(self, column: pa.Array, positions: Ints) -> Coded:
        numbers = self.numbers(column)
        sizes = np.nan_to_num(numbers, nan=1) if self.banded else np.ones(len(numbers))
        codes, bands = coded(pa.array(np.floor(np.log2(sizes) * _BANDS_PER_DOUBLING).astype(int)))
        texts = pa.array([SUMMED + band for band in bands.to_pylist()], TEXT)
        return _except(np.isnan(numbers), column, Coded(codes, texts))
