"""A weighted distribution kept as a table of quantiles."""

import numpy as np

from forsetiml.schema import Floats

LEVELS = np.linspace(0, 1, 1001)


def quantile_table(values: Floats, weights: Floats) -> Floats:
    """The value at each of LEVELS."""
    order = np.argsort(values, kind="stable")
    middles = (np.cumsum(weights[order]) - weights[order] / 2) / weights.sum()
    return np.interp(LEVELS, middles, values[order])


def level_of(table: Floats, values: Floats, within_ties: Floats | float = 0.5) -> Floats:
    """The inverse of a table. `within_ties` places a value that spans several levels."""
    distinct, first, count = np.unique(table, return_index=True, return_counts=True)
    lowest, highest = LEVELS[first], LEVELS[first + count - 1]
    below = np.clip(np.searchsorted(distinct, values, side="right") - 1, 0, None)
    above = np.minimum(below + 1, len(distinct) - 1)
    way = np.interp(values, distinct, np.arange(len(distinct))) - below
    between = highest[below] + way * (lowest[above] - highest[below])
    tied = lowest[below] + within_ties * (highest[below] - lowest[below])
    return np.where(values < distinct[0], 0.0, np.where(values == distinct[below], tied, between))
