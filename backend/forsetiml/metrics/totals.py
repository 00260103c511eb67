"""The sums of each group in each slice of the rows, such as a job or a month.

Comparisons, pooled tests and alerts read these and never the rows.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
import pandas as pd

from forsetiml.metrics.design import Domains
from forsetiml.metrics.grouped import GroupedRows
from forsetiml.metrics.intervals import TAIL, Interval, divide
from forsetiml.metrics.samples import Means, Proportions
from forsetiml.schema import Bools, Floats


@dataclass(frozen=True)
class Levels:
    """A rate or a mean in each cell. Every array is shaped (slices, groups)."""

    sample: Proportions | Means
    rows: Floats
    mass: Floats
    linked: Floats
    """A cell's correlation with the reference's cell, where some people have rows in both."""
    overlap: Floats
    """For each group, how many times more a sum over the slices varies than its parts do, since
    some people have rows in several."""
    signed: bool
    """Whether some value is negative, so that a ratio of means says nothing."""

    @classmethod
    def of(cls, values: Floats, cells: Domains, groups: int, reference: int, amounts: bool) -> Self:
        sample = (Means if amounts else Proportions).of(values, cells, linked=False)
        linked, overlap = np.zeros(cells.size), np.ones(groups)
        if cells.design.people is not None:
            residuals = cells.residuals(values)
            partners = np.arange(cells.size) // groups * groups + reference
            linked = cells.correlations_with(residuals, partners)
            together = cells.design.by(cells.codes % groups, groups).variances(residuals)
            apart = cells.variances(residuals).reshape(-1, groups).sum(axis=0)
            overlap = np.fmax(divide(together, apart), 1)
        rows, mass, linked = (each.reshape(-1, groups) for each in (cells.rows, cells.mass, linked))
        return cls(sample, rows, mass, linked, overlap, bool(values.min(initial=0) < 0))

    @property
    def amounts(self) -> bool:
        return isinstance(self.sample, Means)

    @cached_property
    def value(self) -> Floats:
        return self._shaped(self.sample.value)

    @cached_property
    def size(self) -> Floats:
        """How many independent rows of equal weight would be as precise."""
        sample = self.sample
        sizes = sample.power_sums[0] if isinstance(sample, Means) else sample.totals
        return np.nan_to_num(self._shaped(sizes))

    @cached_property
    def variance(self) -> Floats:
        """Of the values in a cell, not of their mean."""
        if not isinstance(self.sample, Means):
            return self.value * (1 - self.value)
        mean, square = divide(self.sample.power_sums[1:3], self.sample.power_sums[0])
        return self._shaped(np.maximum(square - mean**2, 0))

    @cached_property
    def spread(self) -> Floats:
        """The standard deviation of everyone in each slice, as a column."""

        def mean(values: Floats) -> Floats:
            return divide(np.nansum(self.mass * values, axis=1), self.mass.sum(axis=1))[:, None]

        rows = self.rows.sum(axis=1, keepdims=True)
        variance = mean(self.variance + (self.value - mean(self.value)) ** 2)
        return np.sqrt(variance * divide(rows, np.maximum(rows - 1, 0)))

    def band(self, tail: float = TAIL) -> Interval:
        return Interval(*map(self._shaped, self.sample.band(tail)))

    def _shaped(self, by_cell: Floats) -> Floats:
        return by_cell.reshape(self.rows.shape)


@dataclass(frozen=True)
class Totals:
    groups: list[str]
    reference: int
    known: Bools
    slices: list[str]
    judged: Levels
    """Favorable decisions, or amounts."""
    scores: Levels | None
    """Higher is more favorable. Amounts are their own scores."""
    exact: bool
    """Whether the cells are plain counts of independent rows."""

    @classmethod
    def of(
        cls,
        grouped: GroupedRows,
        reference: str,
        slices: pd.Categorical | None = None,
        scores: Floats | None = None,
        judged: Floats | None = None,
    ) -> Self:
        """Of the rows' decisions, or of `judged` in their place. Without `slices` there is one.

        A row without a slice counts nowhere, and one whose value or score is NaN not for that.
        """
        groups, code = len(grouped.names), grouped.names.index(reference)
        cells, names = grouped.domains, [""]
        if slices is not None:
            names = [str(name) for name in slices.categories]
            codes = slices.codes.astype(np.int64) * groups + grouped.codes
            cells = grouped.design.by(codes, len(names) * groups)

        def levels(values: Floats, amounts: bool) -> Levels:
            counted = (cells.codes >= 0) & ~np.isnan(values)
            if counted.all():
                return Levels.of(values, cells, groups, code, amounts)
            return Levels.of(values[counted], cells.where(counted), groups, code, amounts)

        main = levels(grouped.decisions if judged is None else judged, grouped.regression)
        scored = main if grouped.regression else None if scores is None else levels(scores, True)
        exact = grouped.design.independent
        return cls(grouped.names, code, grouped.known, names, main, scored, exact)

    @property
    def others(self) -> Bools:
        """The groups that are compared with the reference."""
        return self.known & (np.arange(len(self.groups)) != self.reference)

    def of_reference(self, by_cell: Floats) -> Floats:
        """The reference's column, once for each group."""
        return np.broadcast_to(by_cell[:, [self.reference]], by_cell.shape)

    @cached_property
    def compared(self) -> Bools:
        """The cells that have rows, beside a reference that has some too."""
        present = self.judged.rows > 0
        return self.others & present & present[:, [self.reference]]
