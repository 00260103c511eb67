"""Any column, numeric or categorical, as positions between 0 and 1 in the training rows."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd

from forsetiml.mitigation.rows import TrainingRows
from forsetiml.schema import Floats

# A rare category's outcome rate is pulled toward the overall rate as if by this many rows.
PRIOR_ROWS = 10


def category_rates(train: TrainingRows, name: str) -> pd.Series:
    """The mean outcome of each category that occurs, lowest first."""
    column, weights = train.features[name], train.weights / train.weights.mean()
    codes, count = column.cat.codes.to_numpy(np.int64) + 1, len(column.cat.categories) + 1
    sizes, sums = (np.bincount(codes, w, count)[1:] for w in (weights, weights * train.outcome))
    rates = (sums + PRIOR_ROWS * np.mean(weights * train.outcome)) / (sizes + PRIOR_ROWS)
    return pd.Series(rates[sizes > 0], column.cat.categories[sizes > 0]).sort_values(kind="stable")


def as_numbers(column: pd.Series, by_category: pd.Series | None) -> Floats:
    """A numeric column as it is, or each category's number; NaN where missing or unknown."""
    if by_category is None:
        return column.to_numpy(np.float64)
    lookup = by_category.reindex(column.cat.categories).to_numpy(np.float64)
    return np.asarray(np.append(lookup, np.nan)[column.cat.codes.to_numpy()])


@dataclass(frozen=True)
class RankScale:
    """Each value owns a stretch of [0, 1] as long as its share. Categories go by outcome rate."""

    category_ranks: pd.Series | None
    values: Floats
    edges: Floats
    """Where each value's stretch starts, and then 1."""

    @classmethod
    def learn(cls, train: TrainingRows, name: str) -> Self:
        column, ranks = train.features[name], None
        if column.dtype == "category":
            order = category_rates(train, name).index
            ranks = pd.Series(np.arange(len(order)), index=order)
        numbers = as_numbers(column, ranks)
        known = ~np.isnan(numbers)
        values, codes = np.unique(numbers[known], return_inverse=True)
        ends = np.cumsum(np.bincount(codes, train.weights[known]))
        return cls(ranks, values, np.append(0.0, ends / ends[-1]))

    def positions(self, column: pd.Series, within_ties: Floats | float) -> Floats:
        """NaN where the value is missing; an unseen number lies between its neighbors."""
        numbers = as_numbers(column, self.category_ranks)
        below = np.searchsorted(self.values, numbers)
        seen = self.values.take(below, mode="clip") == numbers
        low, high = self.edges[below], self.edges[below + seen]
        return np.where(np.isnan(numbers), np.nan, low + within_ties * (high - low))

    def moved(self, column: pd.Series, positions: Floats) -> pd.Series:
        """The column with the values that own these positions; NaN leaves a cell as it is."""
        owners = np.searchsorted(self.edges[1:-1], positions, side="right")
        stays = np.isnan(positions)
        if self.category_ranks is None:
            return column.where(stays, self.values[owners])
        codes = column.cat.categories.get_indexer(self.category_ranks.index)[owners]
        codes = np.where(stays | (codes < 0), column.cat.codes, codes)
        return pd.Series(pd.Categorical.from_codes(codes, column.cat.categories))


def varying_columns(train: TrainingRows) -> list[str]:
    return [name for name in train.features.columns if train.features[name].nunique() > 1]
