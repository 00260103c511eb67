"""How strongly a feature tells the groups apart, from 0 to 1."""

import numpy as np
import pandas as pd

from forsetiml.mitigation.groups import stated_groups
from forsetiml.mitigation.rows import TrainingRows
from forsetiml.schema import Floats, Ints


def associations(train: TrainingRows) -> pd.Series:
    """Cramér's V of each categorical column, and the correlation ratio of each numeric one."""
    if not (stated := stated_groups(train)[train.groups]).all():
        train = train.take(np.flatnonzero(stated))
    groups = np.unique(train.groups, return_inverse=True)[1]
    weights = train.weights / train.weights.mean()
    size = train.design.whole(len(train)).effective_n((groups == 0).astype(np.float64))[0]
    found = {}
    for name, column in train.features.items():
        if column.dtype == "category":
            found[name] = _cramers_v(np.asarray(column.cat.codes, np.int64), groups, weights, size)
        else:
            # Whether a number is missing can reveal the group just as its value can.
            missing = _cramers_v(np.asarray(column.isna(), np.int64), groups, weights, size)
            found[name] = max(missing, _correlation_ratio(column.to_numpy(), groups, weights))
    return pd.Series(found)


def _cramers_v(codes: Ints, groups: Ints, weights: Floats, effective_n: float) -> float:
    """Less what chance gives, which would make any column of many categories look like a proxy."""
    codes = np.unique(codes, return_inverse=True)[1]
    table = np.zeros((codes.max() + 1, groups.max() + 1))
    if min(table.shape) < 2:
        return 0.0
    np.add.at(table, (codes, groups), weights)
    phi_squared = (table**2 / np.outer(table.sum(axis=1), table.sum(axis=0))).sum() - 1
    by_chance = (table.shape[0] - 1) * (table.shape[1] - 1) / max(effective_n - 1, 1)
    return float(np.sqrt(max(phi_squared - by_chance, 0) / (min(table.shape) - 1)))


def _correlation_ratio(values: Floats, groups: Ints, weights: Floats) -> float:
    known = ~np.isnan(values)
    values, groups, weights = values[known], groups[known], weights[known]
    if len(values) == 0 or np.ptp(values) == 0:
        return 0.0
    centered = values - np.average(values, weights=weights)
    sizes, sums = np.bincount(groups, weights), np.bincount(groups, weights * centered)
    between = (sums[sizes > 0] ** 2 / sizes[sizes > 0]).sum()
    return float(np.sqrt(between / (weights @ centered**2)))
