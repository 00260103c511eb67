"""A problem's rows in a form that owes nothing to units, category names or row order."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
import pandas as pd

from forsetiml.causal.layout import Layout, is_nominal
from forsetiml.causal.precision import fitting_weights
from forsetiml.metrics.assessment import GroupPair
from forsetiml.metrics.design import Design
from forsetiml.metrics.problems import design_of
from forsetiml.schema import Bools, Floats, Ints
from forsetiml.tables.cells import categorical
from forsetiml.tables.roles.problem import Problem

_QUANTILE_BINS = 10
FEW_VALUES = 20


@dataclass(frozen=True)
class Sample:
    columns: pd.DataFrame
    """The layout's columns but the target. Categories are sorted by frequency."""
    outcome: Floats
    binary: bool
    unprivileged: Bools
    privileged: Bools
    positions: Ints
    """Where each row stands in the problem."""
    design: Design

    @classmethod
    def of(
        cls,
        problem: Problem,
        layout: Layout,
        pair: GroupPair,
        outcome: Floats,
        positions: Ints | None = None,
    ) -> Self:
        """`outcome` has one value for each of the problem's rows at `positions`, by default all."""
        positions = np.arange(len(outcome)) if positions is None else positions
        source = problem.columns[layout.names[:-1]]
        if len(layout.sensitive) == 1:
            source = source.copy()
            source[layout.sensitive[0]] = problem.groups
        columns = source.iloc[positions].apply(_by_frequency)
        groups = problem.groups[positions]
        unprivileged = np.asarray(groups == pair.unprivileged)
        privileged = np.asarray(groups == pair.privileged)
        # Folds and resamples are drawn by position, so the positions must follow from the values.
        keys = [c.cat.codes if is_nominal(c) else c for _, c in columns.items()]
        keys.sort(key=lambda key: key.dtype.kind == "f")
        design = design_of(problem).take(positions)
        ties = [key for key in (design.people, design.weights) if key is not None]
        order = np.lexsort([*ties, *keys, privileged, unprivileged, outcome])
        binary = problem.roles.problem == "classification"
        sample = cls(columns, outcome, binary, unprivileged, privileged, positions, design)
        return sample.take(order)

    @cached_property
    def weights(self) -> Floats:
        return fitting_weights(self.design, len(self))

    @cached_property
    def fewest_people(self) -> int:
        """In the smaller of the two compared groups."""
        return int(self.design.by(self.unprivileged + 2 * self.privileged, 3).units[1:].min())

    def __len__(self) -> int:
        return len(self.outcome)

    def take(self, rows: Ints) -> Self:
        return type(self)(
            self.columns.iloc[rows].reset_index(drop=True),
            self.outcome[rows],
            self.binary,
            self.unprivileged[rows],
            self.privileged[rows],
            self.positions[rows],
            self.design.take(rows),
        )

    def compared(self) -> Self:
        """The rows of the two groups that effects compare."""
        return self.take(np.flatnonzero(self.unprivileged | self.privileged))


def _by_frequency(column: pd.Series) -> pd.Series:
    if not is_nominal(column):
        return column
    values = categorical(column)
    codes, seen = pd.factorize(values.codes[values.codes >= 0])
    order = seen[np.argsort(-np.bincount(codes, minlength=len(seen)), kind="stable")]
    places = np.full(len(values.categories) + 1, -1)
    places[order] = np.arange(len(order))
    ranked = pd.Categorical.from_codes(places[values.codes], values.categories[order])
    return pd.Series(ranked, column.index)


def has_few_values(column: pd.Series) -> bool:
    return is_nominal(column) or column.nunique() <= FEW_VALUES


def levels(column: pd.Series) -> Ints:
    """A code from 0 for each category, or each tenth of a number's range; missing has its own."""
    if is_nominal(column):
        return np.asarray(pd.factorize(categorical(column).codes)[0], dtype=np.int64)
    values = column.to_numpy(float, copy=True)
    known = ~np.isnan(values)
    _, places, counts = np.unique(values[known], return_inverse=True, return_counts=True)
    if len(counts) > FEW_VALUES:
        # A value that many rows share, such as zero, keeps a level to itself.
        common = counts / len(places) >= 1 / _QUANTILE_BINS
        ranks = (counts.cumsum() - (counts - 1) / 2) / len(places)
        values[known] = np.where(common, -ranks, np.ceil(ranks * _QUANTILE_BINS))[places]
    return np.asarray(pd.factorize(values, use_na_sentinel=False)[0], dtype=np.int64)


def standardized(values: Floats, design: Design) -> Floats:
    """Mean 0 and variance 1 over the known values; missing stays missing."""
    known, design = values[~np.isnan(values)], design.take(~np.isnan(values))
    if known.size == 0 or known.min() == known.max():
        return values * 0.0
    return np.asarray((values - design.mean(known)) / np.sqrt(design.variance(known)))
