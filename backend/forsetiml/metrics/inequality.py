"""The inequality indices and mutual information, with intervals drawn from their counts."""

from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import xlogy

from forsetiml.metrics.intervals import FALSE_ALARM, TAIL, Band, critical_z, divide
from forsetiml.schema import Floats

Index = Callable[[Floats, Floats], Floats]
"""Of benefits, and of how many rows get each, along the last axis."""

_DRAWS = 1000
_MOST_DRAWN_CELLS = 1_000_000


def _mean_of(term: Callable[[Floats], ArrayLike], benefits: Floats, rows: Floats) -> Floats:
    """The mean of a function of each benefit over the mean benefit."""
    shares = rows / rows.sum(axis=-1, keepdims=True)
    relative = divide(benefits, (shares * benefits).sum(axis=-1, keepdims=True))
    return np.asarray(np.maximum((shares * np.asarray(term(relative))).sum(axis=-1), 0))


def _generalized_entropy(benefits: Floats, rows: Floats) -> Floats:
    return _mean_of(lambda relative: np.square(relative - 1) / 2.0, benefits, rows)


def _theil(benefits: Floats, rows: Floats) -> Floats:
    return _mean_of(lambda relative: xlogy(relative, relative), benefits, rows)


INDICES: dict[str, Index] = {
    "generalized_entropy_index": _generalized_entropy,
    "theil_index": _theil,
}


def of_benefits(index: Index, counts: Floats, seed: int) -> Band:
    """The index of each row's benefit D - Y + 1, from confusion counts."""
    (true_negatives, false_positives), (false_negatives, true_positives) = counts.sum(axis=0)
    rows = np.array([false_negatives, true_negatives + true_positives, false_positives])
    benefits = np.arange(3.0)
    drawn = np.random.default_rng(seed).standard_gamma(rows + 0.5, (2 * _DRAWS, 3))
    # Each bound is drawn as if one more row had been seen that moves it outward.
    extra = np.random.default_rng([seed, 1]).standard_gamma(0.5, (2 * _DRAWS, 1))
    low = np.quantile(index(benefits, drawn + extra * [0, 1, 0]), TAIL)
    high = np.quantile(index(benefits, drawn + extra * [1, 0, 0]), 1 - TAIL)
    return Band.of(index(benefits, rows), low, high)


def between_groups(index: Index, table: Floats, seed: int) -> Band:
    """The index where each row's benefit is its group's rate, from groups by no and yes."""

    def statistic(tables: Floats) -> Floats:
        sizes = tables.sum(axis=-1)
        return index(tables[..., 1] / sizes, sizes)

    return _dependence(statistic, table, seed)


def mutual_information(table: Floats, seed: int) -> Band:
    """In nats, from a table of groups by decisions."""

    def statistic(tables: Floats) -> Floats:
        joint = tables / tables.sum(axis=(-2, -1), keepdims=True)
        apart = joint.sum(axis=-1, keepdims=True) * joint.sum(axis=-2, keepdims=True)
        terms = xlogy(joint, joint) - xlogy(joint, apart)
        return np.asarray(np.maximum(terms.sum(axis=(-2, -1)), 0))

    return _dependence(statistic, table, seed)


def _dependence(statistic: Callable[[Floats], Floats], table: Floats, seed: int) -> Band:
    """A statistic that is 0 where the groups are alike, and that noise can only raise.

    Its root behaves like a distance, so the lower bound takes off the root of what chance gives.
    """
    rng = np.random.default_rng(seed)
    table = table[table.sum(axis=1) > 0]
    draws = int(np.clip(_MOST_DRAWN_CELLS // table.size, 200, _DRAWS))
    value = statistic(table)
    plausible = statistic(rng.standard_gamma(table + 0.5, (draws, *table.shape)))
    sizes, pooled = table.sum(axis=1).astype(np.int64), table.sum(axis=0) / table.sum()
    alike = rng.multinomial(sizes, pooled, (draws, len(sizes))).astype(float)
    chance = np.quantile(np.nan_to_num(statistic(alike)), 1 - FALSE_ALARM, method="higher")
    beyond_chance = np.maximum(np.sqrt(value) - np.sqrt(chance) - 1e-7, 0) ** 2
    low, high = np.quantile(plausible, [TAIL, 1 - TAIL])
    # Half a row in each cell pulls sparse groups together, which must not lower the bound.
    around_value = (np.sqrt(value) + critical_z(TAIL) * np.sqrt(plausible).std()) ** 2
    return Band.of(value, np.minimum(low, beyond_chance), np.maximum(high, around_value))
