"""Every condition that the scan may put on a column, as a run of numbered bins."""

from dataclasses import dataclass
from functools import cache, cached_property
from itertools import combinations, pairwise
from typing import Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from forsetiml.metrics.binning import quantile_marks
from forsetiml.schema import Bools, Floats, Ints, Result
from forsetiml.tables.cells import categorical, ranked
from forsetiml.tables.numerals import format_number

MOST_EDGES = 41
MOST_CATEGORIES = 200
_OUTLINE_STEP = 4

Singles = NDArray[np.float32]
"""Exact enough to rank conditions, and twice as fast."""


class Condition(Result):
    column: str
    equals: str | None = None
    above: float | None = None
    at_most: float | None = None
    """With no value and no bound, the condition is that the cell is blank."""

    def describe(self) -> str:
        if self.equals is not None:
            return f"{self.column} is {self.equals}"
        bounds = [
            f"{word} {format_number(bound)}"
            for word, bound in (("over", self.above), ("at most", self.at_most))
            if bound is not None
        ]
        return f"{self.column} is {' and '.join(bounds) or 'blank'}"


@dataclass(frozen=True)
class _Binned:
    """One column. The bin after the last holds its blanks."""

    name: str
    codes: Ints
    values: list[str] | None
    """What each bin holds, where that is one value."""
    edges: Floats | None = None
    """Between the bins of a number."""

    @classmethod
    def of(cls, name: str, column: pd.Series) -> Self:
        if column.dtype == "category":
            texts, codes = column.cat.categories, categorical(column).codes
            counts = np.bincount(codes[codes >= 0], minlength=len(texts))
            common = np.argsort(-counts, kind="stable")[: min(MOST_CATEGORIES, (counts > 0).sum())]
            places = np.full(len(texts) + 1, len(common))
            places[common] = np.arange(len(common))
            places[-1] += 1
            return cls(name, places[codes], [str(text) for text in texts[common].tolist()])
        numbers = column.to_numpy()
        marks = quantile_marks(numbers[~np.isnan(numbers)], MOST_EDGES)
        places, distinct = ranked(numbers)
        codes, blank = np.searchsorted(marks[:-1], distinct), np.isnan(distinct)
        one_value_a_bin = len(marks) and ((marks[codes] == distinct) | blank).all()
        values = [format_number(mark) for mark in marks] if one_value_a_bin else None
        codes[blank] = len(marks[:-1]) + 1
        return cls(name, codes.take(places), values, marks[:-1])

    @property
    def size(self) -> int:
        """How many bins hold values. One of a categorical column holds all its rare ones."""
        return len((self.values or ()) if self.edges is None else self.edges) + 1

    def condition(self, start: int, stop: int) -> Condition:
        if start == self.size:
            return Condition(column=self.name)
        if self.values is not None and stop == start + 1:
            return Condition(column=self.name, equals=self.values[start])
        edges = [None, *np.asarray(self.edges).tolist(), None]
        return Condition(column=self.name, above=edges[start], at_most=edges[stop])


@cache
def _runs(size: int, ordered: bool, one_value_a_bin: bool) -> Ints:
    """Of each condition: its first bin, the first that it no longer holds, and its choices."""
    spans = combinations(range(size + 1), 2) if ordered else pairwise(range(size))
    runs = [
        (
            start,
            stop,
            1 + (start > 0 and stop < size and not (one_value_a_bin and stop == start + 1)),
        )
        for start, stop in spans
        if stop - start < size
    ]
    return np.array([*runs, (size, size + 1, 1)]).T


@dataclass(frozen=True)
class Options:
    """Conditions that are tried together, in order."""

    places: Ints
    start: Ints
    stop: Ints
    bounds: Ints
    edges: Ints
    """Where those of each of the `columns` start, and then how many there are."""
    columns: Ints

    def totals(self, running: Singles, part: slice) -> Singles:
        """From running totals along the first axis, those of each condition along the last."""
        totals = running.take(self.stop[part], 0, mode="clip")
        totals -= running.take(self.start[part], 0, mode="clip")
        return np.ascontiguousarray(totals.transpose(1, 2, 0))


@dataclass(frozen=True)
class ConditionSpace:
    """Bins are numbered through all columns, so one count of them sizes every condition.

    A thousand columns allow half a million conditions, so each is only a place in these arrays.
    """

    binned: list[_Binned]
    bins: Ints
    """Each row's bin in each column."""
    first_bins: Ints
    first_conditions: Ints
    """Both of each column, and then how many there are. A column's last bin stays empty."""
    column: Ints
    start: Ints
    stop: Ints
    bounds: Ints
    """How many choices each condition makes: two for a band, otherwise one."""

    @classmethod
    def of(cls, columns: pd.DataFrame) -> Self:
        binned = [_Binned.of(name, columns[name]) for name in sorted(columns.columns)]
        runs = [_runs(e.size, e.edges is not None, e.values is not None) for e in binned]
        counts = [each.shape[1] for each in runs]
        first_bins = np.cumsum([0, *(each.size + 2 for each in binned)])
        column = np.repeat(np.arange(len(binned)), counts)
        start, stop, bounds = np.hstack(runs)
        return cls(
            binned,
            np.add(np.array([each.codes for each in binned]).T, first_bins[:-1], order="C"),
            first_bins,
            np.cumsum([0, *counts]),
            column,
            start + first_bins[column],
            stop + first_bins[column],
            bounds.astype(np.int8),
        )

    def condition(self, index: int) -> Condition:
        column = int(self.column[index])
        start, stop = (int(at[index] - self.first_bins[column]) for at in (self.start, self.stop))
        return self.binned[column].condition(start, stop)

    def _options(self, places: Ints) -> Options:
        edges = np.unique(places.searchsorted(self.first_conditions))
        start, stop, bounds = (each.take(places) for each in (self.start, self.stop, self.bounds))
        return Options(places, start, stop, bounds, edges, self.column[places[edges[:-1]]])

    def on(self, columns: Ints) -> Options:
        """The conditions on these columns, which are in order."""
        ends = self.first_conditions
        return self._options(np.concatenate([np.arange(ends[at], ends[at + 1]) for at in columns]))

    @cached_property
    def everything(self) -> Options:
        return self._options(np.arange(len(self.column)))

    @cached_property
    def outline(self) -> Options:
        """Every condition of one bound, and the bands between every fourth edge."""
        first = self.first_bins[self.column]
        off = (self.start - first) % _OUTLINE_STEP + (self.stop - first) % _OUTLINE_STEP
        return self._options(np.flatnonzero((self.bounds == 1) | (off == 0)))

    def holds(self, chosen: tuple[int, ...], bins: Ints) -> Bools:
        """Which of the rows of `bins` meet all the chosen conditions."""
        inside = np.ones(len(bins), dtype=bool)
        for index in chosen:
            codes = bins[:, self.column[index]]
            inside &= (codes >= self.start[index]) & (codes < self.stop[index])
        return inside

    def running(self, bins: Ints, weights: Floats | None = None) -> Floats:
        """The number or the summed weight of the rows before each bin of its column."""
        repeated = None if weights is None else np.repeat(weights, bins.shape[1])
        by_bin = np.bincount(bins.ravel(), repeated, self.first_bins[-1])
        by_bin[self.first_bins[1:] - 1] = -(len(bins) if weights is None else weights.sum())
        running = np.zeros(len(by_bin) + 1, by_bin.dtype)
        np.cumsum(by_bin, out=running[1:])
        return np.asarray(running)
