"""Bins of similar values, in which equal values always stay together."""

import numpy as np
import pandas as pd

from forsetiml.metrics.design import PLAIN, Design
from forsetiml.metrics.ranking import dense_ranks
from forsetiml.schema import Floats, Ints
from forsetiml.tables.cells import ranked, sorted_codes

_MOST_BINS = 10
_ROWS_PER_BIN = 50
_FEW_VALUES = 20


def quantile_bins(values: Floats, bins: int, design: Design = PLAIN) -> Ints:
    """Codes, rising with the values, of at most `bins` bins of about equal size."""
    inverse, distinct = ranked(values)
    if len(distinct) <= bins:
        return inverse
    mass = design.by(inverse, len(distinct)).mass
    middles = (np.cumsum(mass) - mass / 2) / mass.sum()
    bands = np.floor(middles * bins)
    return np.append(0, np.cumsum(bands[1:] != bands[:-1])).take(inverse)


def column_bins(column: pd.Series, bands: int, design: Design = PLAIN) -> Ints:
    """A category or a band of numbers, counted from 1; a missing value is bin 0."""
    if not pd.api.types.is_numeric_dtype(column):
        return sorted_codes(column) + 1
    values = column.to_numpy(dtype=float)
    if (known := ~np.isnan(values)).all():
        return quantile_bins(values, bands, design) + 1
    bins = np.zeros(len(values), np.int64)
    bins[known] = quantile_bins(values[known], bands, design.take(known)) + 1
    return bins


def score_bins(values: Floats, design: Design = PLAIN) -> Ints:
    """A bin for each value of a short scale such as deciles; otherwise up to ten quantile bins."""
    ranks, rows = dense_ranks(values), design.rows(len(values))
    if ranks.max() < min(_FEW_VALUES, rows // 2):
        return ranks
    return quantile_bins(values, int(np.clip(rows // _ROWS_PER_BIN, 2, _MOST_BINS)), design)


def quantile_marks(values: Floats, most: int, design: Design = PLAIN) -> Floats:
    """Every distinct value where there are few; otherwise quantiles, rounded as far as is safe."""
    distinct = np.unique(values)
    if len(distinct) <= most:
        return distinct
    marks = np.unique(design.quantiles(values, np.linspace(0, 1, most)))
    steps = np.diff(marks)
    # Each mark is rounded by less than half the way to its neighbors, so skewed columns keep all.
    room = np.minimum(np.append(steps, steps[-1]), np.insert(steps, 0, steps[0]))
    decimals = -np.floor(np.log10(room)).astype(int)
    rounded = list(map(round, marks.tolist(), decimals.tolist()))
    return np.unique(np.clip(rounded, distinct[0], distinct[-1]))
