"""Two-sided p-values of each group's difference from the reference, for every slice at once."""

import numpy as np
from scipy import special

from forsetiml.metrics.intervals import divide
from forsetiml.metrics.totals import Totals
from forsetiml.schema import Bools, Floats

EXACT_UP_TO = 1000
"""Fisher's test serves a table with a margin no larger than this."""
_AS_LIKELY = 1e-7
"""Keeps rounding from parting tables that are equally likely."""


def p_values(totals: Totals) -> tuple[Floats, Bools]:
    """NaN where there is nothing to compare; and which of them are exact."""
    exact = np.zeros_like(totals.compared)
    if totals.judged.amounts:
        return np.where(totals.compared, _welch(totals), np.nan), exact
    found = _pooled_z(totals)
    if totals.judged.exact:
        rows = totals.judged.rows
        hits = np.round(np.nan_to_num(totals.judged.value) * rows)
        table = np.array([hits, rows, totals.of_reference(hits), totals.of_reference(rows)])
        favored, everyone = table[0] + table[2], table[1] + table[3]
        margin = np.min([table[1], table[3], favored, everyone - favored], axis=0)
        exact = totals.compared & (margin <= EXACT_UP_TO)
        found[exact] = fisher(*table[:, exact])
    return np.where(totals.compared, found, np.nan), exact


def fisher(hits: Floats, rows: Floats, other_hits: Floats, other_rows: Floats) -> Floats:
    """The chance of a table with these margins that is no more likely than each of these."""
    favored = hits + other_hits
    least = np.maximum(favored - other_rows, 0)
    lengths = (np.minimum(favored, rows) - least + 1).astype(np.int64)
    starts, table = np.cumsum(lengths) - lengths, np.repeat(np.arange(len(hits)), lengths)
    own = least[table] + np.arange(len(table)) - starts[table]
    other = favored[table] - own
    cells = np.array([own, rows[table] - own, other, other_rows[table] - other])
    logs = -special.gammaln(cells + 1).sum(axis=0)
    seen = logs[starts + (hits - least).astype(np.int64)]
    chances = np.exp(logs - np.maximum.reduceat(logs, starts)[table]) if len(table) else logs
    as_rare = chances * (logs <= seen[table] + _AS_LIKELY)
    return divide(*(np.bincount(table, each, len(hits)) for each in (as_rare, chances)))


def variance_of_difference(totals: Totals, own: Floats, other: Floats) -> Floats:
    """From the variances of a cell's value and of the reference's."""
    return np.maximum(own + other - 2 * totals.judged.linked * np.sqrt(own * other), 0)


def two_sided(z: Floats) -> Floats:
    return np.asarray(2 * special.ndtr(-np.abs(z)))


def _pooled_z(totals: Totals) -> Floats:
    rate, size = totals.judged.value, totals.judged.size
    other_rate, other_size = totals.of_reference(rate), totals.of_reference(size)
    pooled = divide(rate * size + other_rate * other_size, size + other_size)
    shares = divide(1, size), divide(1, other_size)
    variance = pooled * (1 - pooled) * variance_of_difference(totals, *shares)
    # Effective counts can be few and have no exact test, so they get Yates's correction.
    correction = 0 if totals.judged.exact else (shares[0] + shares[1]) / 2
    gap = np.maximum(np.abs(rate - other_rate) - correction, 0)
    return np.where(gap > 0, two_sided(divide(gap, np.sqrt(variance))), 1)


def _welch(totals: Totals) -> Floats:
    levels = totals.judged
    freedom = np.where(levels.size > 1, levels.size - 1, np.nan)
    own = levels.variance / freedom
    other = totals.of_reference(own)
    freedom = divide((own + other) ** 2, own**2 / freedom + other**2 / totals.of_reference(freedom))
    gap = levels.value - totals.of_reference(levels.value)
    t = divide(gap, np.sqrt(variance_of_difference(totals, own, other)))
    return np.asarray(2 * special.stdtr(freedom, -np.abs(t)))
