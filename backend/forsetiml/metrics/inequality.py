"""The inequality indices and mutual information, with intervals drawn from their counts."""

from collections.abc import Callable

import numpy as np
from scipy.special import xlogy

from forsetiml.metrics.intervals import FALSE_ALARM, TAIL, Interval, critical_z, divide
from forsetiml.schema import Floats

INDICES = ("coefficient_of_variation", "generalized_entropy_index", "theil_index")

_DRAWS = 1000
_MOST_DRAWN_CELLS = 1_000_000


def _total(values: Floats) -> Floats:
    """The sum along a short last axis, which `sum` is slow at."""
    return np.asarray(values @ np.ones(values.shape[-1]))


def _indices(benefits: Floats, rows: Floats) -> Floats:
    """The `INDICES` along a new first axis, from benefits and how many rows get each."""
    shares = rows / _total(rows)[..., None]
    relative = divide(benefits, _total(shares * benefits)[..., None])
    variance = _total(shares * (relative - 1) ** 2)
    theil = np.maximum(_total(shares * xlogy(relative, relative)), 0)
    return np.array([np.sqrt(variance), variance / 2, theil])


def of_benefits(rows: Floats, seed: int) -> Interval:
    """The indices of each row's benefit D - Y + 1, from the effective counts of 0, 1 and 2."""
    benefits = np.arange(3.0)
    drawn = np.random.default_rng(seed).standard_gamma([*rows + 0.5, 0.5], (_DRAWS, 4))
    # Each bound is drawn with half a row more of the kind that moves it outward.
    plausible, extra = drawn[:, :3], drawn[:, 3:]
    low = np.quantile(_indices(benefits, plausible + extra * [0, 1, 0]), TAIL, axis=-1)
    high = np.quantile(_indices(benefits, plausible + extra * [1, 0, 0]), 1 - TAIL, axis=-1)
    return Interval.of(_indices(benefits, rows), low, high)


def between_groups(table: Floats, sizes: Floats, seed: int) -> Interval:
    """The indices where each row's benefit is its group's rate, from groups by no and yes."""

    def statistic(tables: Floats) -> Floats:
        mass = _total(tables)
        return _indices(tables[..., 1] / mass, mass)[1:]

    squared = _dependence(statistic, table, sizes, seed)
    return Interval(*(np.array([np.sqrt(2 * part[0]), *part]) for part in squared))


def mutual_information(table: Floats, sizes: Floats, seed: int) -> Interval:
    """In nats, from a table of groups by decisions."""

    def statistic(tables: Floats) -> Floats:
        joint = tables / tables.sum(axis=(-2, -1), keepdims=True)
        apart = joint.sum(axis=-1, keepdims=True) * joint.sum(axis=-2, keepdims=True)
        terms = xlogy(joint, joint) - xlogy(joint, apart)
        return np.asarray(np.maximum(terms.sum(axis=(-2, -1)), 0))

    return _dependence(statistic, table, sizes, seed)


def _dependence(
    statistic: Callable[[Floats], Floats], table: Floats, sizes: Floats, seed: int
) -> Interval:
    """A statistic that is 0 where the groups are alike, and that noise can only raise.

    Its root behaves like a distance, so the lower bound takes off the root of what chance gives.
    The table is weighted, and `sizes` are its groups' effective ones.
    """
    rng = np.random.default_rng(seed)
    table, sizes = table[sizes > 0], sizes[sizes > 0]
    mass = table.sum(axis=1)
    draws = int(np.clip(_MOST_DRAWN_CELLS // table.size, 200, _DRAWS))
    value = statistic(table)
    unit, whole = (mass / sizes)[:, None], np.maximum(np.rint(sizes), 1).astype(np.int64)
    plausible = statistic(unit * rng.standard_gamma(table / unit + 0.5, (draws, *table.shape)))
    alike = rng.multinomial(whole, table.sum(axis=0) / mass.sum(), (draws, len(sizes)))
    alike = alike * (mass / whole)[:, None]
    chance = np.quantile(np.nan_to_num(statistic(alike)), 1 - FALSE_ALARM, -1, method="higher")
    beyond_chance = np.maximum(np.sqrt(value) - np.sqrt(chance) - 1e-7, 0) ** 2
    low, high = np.quantile(plausible, [TAIL, 1 - TAIL], axis=-1)
    # Half a row in each cell pulls sparse groups together, which must not lower the bound.
    around_value = (np.sqrt(value) + critical_z(TAIL) * np.sqrt(plausible).std(axis=-1)) ** 2
    return Interval.of(value, np.minimum(low, beyond_chance), np.maximum(high, around_value))
