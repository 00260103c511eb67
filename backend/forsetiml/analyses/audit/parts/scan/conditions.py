"""Every condition that the scan may put on a column, as a run of numbered bins."""

from dataclasses import dataclass
from itertools import combinations
from typing import Self

import numpy as np
import pandas as pd

from forsetiml.metrics.binning import quantile_marks
from forsetiml.schema import Bools, Floats, Ints, Result
from forsetiml.tables.numerals import format_number

MOST_EDGES = 41
MOST_CATEGORIES = 200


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


Run = tuple[int, int, Condition]
"""A condition with the first bin that it holds and the first that it no longer holds."""


def _bin_categories(name: str, column: pd.Series) -> tuple[Ints, list[Run]]:
    counts = column.value_counts().sort_index()
    common = [str(value) for value in counts[counts > 0].nlargest(MOST_CATEGORIES).index]
    codes = column.cat.set_categories(common).cat.codes.to_numpy().astype(np.int64)
    runs = [(at, at + 1, Condition(column=name, equals=value)) for at, value in enumerate(common)]
    return np.where(codes < 0, len(common), codes), runs


def _bin_numbers(name: str, values: Floats) -> tuple[Ints, list[Run]]:
    known = values[~np.isnan(values)]
    marks = quantile_marks(known, MOST_EDGES)
    one_value_a_bin = np.isin(known, marks).all()
    edges = [None, *marks[:-1].tolist(), None]
    runs = [
        (
            start,
            stop,
            Condition(column=name, equals=format_number(marks[start]))
            if one_value_a_bin and stop == start + 1
            else Condition(column=name, above=edges[start], at_most=edges[stop]),
        )
        for start, stop in combinations(range(len(marks) + 1), 2)
        if stop - start < len(marks)
    ]
    return np.searchsorted(marks[:-1], values).astype(np.int64), runs


@dataclass(frozen=True)
class ConditionSpace:
    """Bins are numbered through all columns, so one count of them sizes every condition."""

    bins: Ints
    """Each row's bin in each column."""
    bin_count: int
    conditions: list[Condition]
    column: Ints
    start: Ints
    stop: Ints
    bounds: Ints
    """How many choices each condition makes: two for a band, otherwise one."""

    @classmethod
    def of(cls, columns: pd.DataFrame) -> Self:
        bins, conditions, places, offset = [], [], [], 0
        for position, name in enumerate(sorted(columns.columns)):
            column = columns[name]
            if column.dtype == "category":
                codes, runs = _bin_categories(name, column)
            else:
                codes, runs = _bin_numbers(name, column.to_numpy())
            blank = int(codes.max()) + 1
            runs.append((blank, blank + 1, Condition(column=name)))
            bins.append(np.where(column.isna(), blank, codes) + offset)
            conditions += [condition for _, _, condition in runs]
            places += [(position, start + offset, stop + offset) for start, stop, _ in runs]
            offset += blank + 1
        bands = [each.above is not None and each.at_most is not None for each in conditions]
        positions, starts, stops = np.array(places).T
        return cls(
            np.column_stack(bins), offset, conditions, positions, starts, stops, np.add(bands, 1)
        )

    def holds(self, chosen: tuple[int, ...], bins: Ints) -> Bools:
        """Which of the rows of `bins` meet all the chosen conditions."""
        inside = np.ones(len(bins), dtype=bool)
        for index in chosen:
            codes = bins[:, self.column[index]]
            inside &= (codes >= self.start[index]) & (codes < self.stop[index])
        return inside

    def totals(self, cells: Ints, groups: int, weights: Floats | None = None) -> Floats:
        """For every condition and group, the number or the summed weight of the rows that meet it.

        `cells` are the rows' bins times `groups`, plus their group.
        """
        repeated = None if weights is None else np.repeat(weights, cells.shape[1])
        by_bin = np.bincount(cells.ravel(), repeated, self.bin_count * groups).reshape(-1, groups)
        running = np.concatenate([np.zeros((1, groups)), np.cumsum(by_bin, axis=0)])
        return np.asarray(running[self.stop] - running[self.start])
