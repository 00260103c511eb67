"""The sums of each group in each slice of the rows, such as a job or a month.

Comparisons, pooled tests and alerts read these and never the rows.
"""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np
import pandas as pd

from forsetiml.metrics.design import Domains
from forsetiml.metrics.grouped import NO_SCORES, GroupedRows
from forsetiml.metrics.intervals import TAIL, Interval, divide
from forsetiml.metrics.samples import Means, Proportions
from forsetiml.schema import Bools, Floats, Ints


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
    exact: bool
    """Whether the cells are plain counts of independent rows."""
    signed: bool
    """Whether some value is negative, so that a ratio of means says nothing."""

    @classmethod
    def of(cls, values: Floats, cells: Domains, groups: int, reference: int, amounts: bool) -> Self:
        design, linked, overlap = cells.design, np.zeros(cells.size), np.ones(groups)
        if design.people is not None:
            residuals = cells.residuals(values)
            together = design.by(cells.codes % groups, groups).variances(residuals)
            apart = cells.variances(residuals).reshape(-1, groups).sum(axis=0)
            overlap = np.fmax(divide(together, apart), 1)
            slices = design.by(cells.codes // groups, cells.size // groups)
            if (slices.units == slices.rows).all():  # as in a funnel: nobody is twice in a slice
                cells = replace(design, people=None).by(cells.codes, cells.size)
            else:
                partners = np.arange(cells.size) // groups * groups + reference
                linked = cells.correlations_with(residuals, partners)
        sample = (Means if amounts else Proportions).of(values, cells, linked=False)
        rows, mass, links = (each.reshape(-1, groups) for each in (cells.rows, cells.mass, linked))
        signed = bool(values.min(initial=0) < 0)
        return cls(sample, rows, mass, links, overlap, cells.design.independent, signed)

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
    no_scores: str = NO_SCORES
    """Why there are none."""

    @classmethod
    def of(
        cls,
        grouped: GroupedRows,
        reference: str,
        slices: pd.Categorical | None = None,
        scores: Floats | None = None,
        flags: Floats | None = None,
    ) -> Self:
        """Of the rows' decisions, or of `flags` in their place. Without `slices` there is one.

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
            if (order := _canonical(values, cells, amounts)) is None and counted.all():
                return Levels.of(values, cells, groups, code, amounts)
            rows = counted if order is None else order[counted[order]]
            own = cells.design.take(rows).by(cells.codes[rows], cells.size)
            return Levels.of(values[rows], own, groups, code, amounts)

        amounts = grouped.regression and flags is None
        main = levels(grouped.decisions if flags is None else flags, amounts)
        scored = main if amounts else None if scores is None else levels(scores, True)
        return cls(grouped.names, code, grouped.known, names, main, scored)

    @property
    def others(self) -> Bools:
        """The groups that are compared with the reference."""
        return np.asarray(self.known & (np.arange(len(self.groups)) != self.reference))

    def of_reference(self, by_cell: Floats) -> Floats:
        """The reference's column, once for each group."""
        return np.broadcast_to(by_cell[:, [self.reference]], by_cell.shape)

    @cached_property
    def compared(self) -> Bools:
        """The cells that have rows, beside a reference that has some too."""
        present = self.judged.rows > 0
        return self.others & present & present[:, [self.reference]]


def _canonical(values: Floats, cells: Domains, amounts: bool) -> Ints | None:
    """An order of the rows' own, so that sums agree to the last digit; None where any does."""
    design = cells.design
    if design.independent and not amounts:
        return None
    keys = [key for key in (design.counts, design.weights, design.people) if key is not None]
    return np.lexsort([cells.codes, *keys, values]) if keys else np.argsort(values)
