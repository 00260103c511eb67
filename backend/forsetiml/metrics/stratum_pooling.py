"""Each group beside the reference within slices, pooled over them, and whether the slices differ.

Rates follow Mantel and Haenszel (1959), with the variances of Robins, Breslow and Greenland (1986)
for the odds ratio, Greenland and Robins (1985) for the ratio and Sato (1989) for the difference,
and Breslow and Day's (1980) test. With weights or people, the variances are multiplied by the
design effect, after Rao and Scott. Amounts get the same weights, and Cochran's test.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy import special

from forsetiml.metrics.assessment import Tolerances
from forsetiml.metrics.intervals import TAIL, Interval, critical_z, divide
from forsetiml.metrics.reference import verdicts_of
from forsetiml.metrics.significance import two_sided, variance_of_difference
from forsetiml.metrics.totals import Totals
from forsetiml.schema import Bools, Floats

_THIN_SLICE = 50
"""Under this many rows, a term of Breslow and Day's sum is scaled to have a mean of 1."""
_ENOUGH_EXPECTED = 5
_ENOUGH_AMOUNTS = 10


class Differing(NamedTuple):
    """Two p-values of the gap being the same in all slices; NaN where under two can be judged."""

    overall: Floats
    single: Floats
    """Of the slice that stands out most, allowing for having looked at each."""


@dataclass(frozen=True)
class Pooled:
    """Every array has one entry for each group."""

    difference: Interval
    ratio: Interval
    odds_ratio: Interval | None
    p_value: Floats
    differing: Differing
    unitless: Interval
    """The difference on the scale that the tolerance judges."""
    judged_ratios: list[Interval]

    def verdicts(self, tolerances: Tolerances, alpha: float) -> np.ndarray:
        tested = max(int(np.isfinite(self.p_value).sum()), 1)
        beyond_chance = self.p_value < alpha / tested
        return verdicts_of(self.unitless, self.judged_ratios, beyond_chance, tolerances)


def pool(totals: Totals) -> Pooled:
    with np.errstate(divide="ignore", invalid="ignore", over="ignore"):
        sides = _Sides(totals)
        return _of_amounts(sides) if totals.judged.amounts else _of_rates(sides)


class _Sides:
    """The cells and the reference's, NaN wherever either is empty. Sums skip those."""

    def __init__(self, totals: Totals) -> None:
        self.totals, levels = totals, totals.judged
        # Effective sizes depend on the outcomes, and as weights they would bias the estimate.
        self.n, self.other_n = self.of(levels.mass * (levels.rows.sum() / levels.mass.sum()))
        self.value, self.other_value = self.of(levels.value)
        self.weight = self.n * self.other_n / (self.n + self.other_n)
        self.difference = _sum(self.weight * (self.value - self.other_value)) / _sum(self.weight)
        self.overlap = np.maximum(levels.overlap, levels.overlap[totals.reference])

    def of(self, by_cell: Floats) -> tuple[Floats, Floats]:
        both = np.where(self.totals.compared, 1, np.nan)
        return by_cell * both, self.totals.of_reference(by_cell) * both


def _sum(by_cell: Floats) -> Floats:
    return np.asarray(np.nansum(by_cell, axis=0))


def _around(value: Floats, variance: Floats, reach: Floats | float) -> Interval:
    margin = reach * np.sqrt(variance)
    return Interval(value, value - margin, value + margin)


def _quotient(top: Floats, bottom: Floats, variance_of_log: Floats) -> Interval:
    value, margin = divide(top, bottom), np.exp(critical_z(TAIL) * np.sqrt(variance_of_log))
    return Interval(value, value / margin, value * margin)


def _of_rates(sides: _Sides) -> Pooled:
    totals, n, m = sides.totals, sides.n, sides.other_n
    a, c, everyone = n * sides.value, m * sides.other_value, n + m
    b, d, rate = n - a, m - c, (a + c) / everyone
    rows, sizes = np.add(*sides.of(totals.judged.rows)), sides.of(totals.judged.size)
    chance = sides.weight * rate * (1 - rate) * rows / (rows - 1)
    noisier = sides.weight * variance_of_difference(totals, 1 / sizes[0], 1 / sizes[1])
    effect = np.nan_to_num(_sum(chance * noisier) / _sum(chance), nan=1) * sides.overlap

    def ratio(own: Floats, other: Floats) -> Interval:
        top, bottom = _sum(own * m / everyone), _sum(other * n / everyone)
        noise = _sum((n * m * (own + other) - own * other * everyone) / everyone**2)
        return _quotient(top, bottom, effect * noise / (top * bottom))

    r, s, p = a * d / everyone, b * c / everyone, (a + d) / everyone
    top, bottom = _sum(r), _sum(s)
    noise = _sum(p * r) / top**2 + _sum((1 - p) * s) / bottom**2
    noise += _sum(p * s + (1 - p) * r) / (top * bottom)
    odds = _quotient(top, bottom, effect * noise / 2)

    slope = _sum((n**2 * c - m**2 * a + n * m * (m - n) / 2) / everyone**2)
    noise = np.maximum(sides.difference * slope + (top + bottom) / 2, 0) / _sum(sides.weight) ** 2
    difference = _around(sides.difference, effect * noise, critical_z(TAIL)).clip(-1, 1)
    z = sides.difference * _sum(sides.weight) / np.sqrt(effect * _sum(chance))
    differing = _breslow_day(a, n, c, m, odds.value, noisier, rows)
    ratios = [ratio(a, c), ratio(b, d)]
    return Pooled(difference, ratios[0], odds, two_sided(z), differing, difference, ratios)


def _breslow_day(
    a: Floats, n: Floats, c: Floats, m: Floats, odds: Floats, noisier: Floats, rows: Floats
) -> Differing:
    favored = a + c
    linear, constant = odds * (n + favored) + m - favored, odds * n * favored
    fitted = 2 * constant / (linear + np.sqrt(linear**2 - 4 * (odds - 1) * constant))
    cells = np.array([fitted, n - fitted, favored - fitted, m - favored + fitted]) / noisier
    variance = 1 / (1 / cells).sum(axis=0)
    squares = ((a - fitted) / noisier) ** 2 / variance
    squares *= np.where(rows < _THIN_SLICE, (rows - 1) / rows, 1)
    least = cells.min(axis=0)
    # A slice that expects under one row in a cell would add large terms by chance.
    return _differing(squares, variance, least >= 1, least >= _ENOUGH_EXPECTED)


def _differing(squares: Floats, precision: Floats, counted: Bools, large: Bools) -> Differing:
    freedom = np.where(counted.sum(axis=0) > 1, counted.sum(axis=0) - 1, np.nan)
    overall = special.chdtrc(freedom, _sum(np.where(counted, squares, 0)))
    # A slice is part of the pooled figure, which draws that figure toward it.
    own = np.where(counted, precision, 0)
    apart = np.where(large, squares / (1 - own / _sum(own)), 0).max(axis=0)
    single = np.minimum(special.chdtrc(1, apart) * np.maximum(large.sum(axis=0), 1), 1)
    return Differing(overall, np.where(np.isnan(overall), np.nan, single))


def _of_amounts(sides: _Sides) -> Pooled:
    totals, levels = sides.totals, sides.totals.judged
    freedom = np.maximum(levels.size - 1, 0)
    squares = np.nan_to_num(levels.variance) * levels.size
    # A cell of one row shows no spread, and takes that of everyone around their cells' means.
    spread = np.where(freedom > 0, squares / freedom, squares.sum() / freedom.sum())
    own, other = sides.of(spread / levels.size)
    own_freedom, other_freedom = sides.of(np.maximum(freedom, 1))
    noise, weight = variance_of_difference(totals, own, other), sides.weight
    unsure = own**2 / own_freedom + other**2 / other_freedom
    variance = sides.overlap * _sum(weight**2 * noise) / _sum(weight) ** 2
    satterthwaite = _sum(weight**2 * (own + other)) ** 2 / _sum(weight**4 * unsure)
    reach = -np.asarray(special.stdtrit(satterthwaite, TAIL), float)
    difference = _around(sides.difference, variance, reach)
    p_value = 2 * special.stdtr(satterthwaite, -np.abs(sides.difference) / np.sqrt(variance))

    gaps = sides.value - sides.other_value
    large = (np.minimum(own_freedom, other_freedom) >= _ENOUGH_AMOUNTS) & (noise > 0)
    precision = np.where(large, 1 / noise, 0)
    t = (gaps - _sum(precision * gaps) / _sum(precision)) / np.sqrt(noise)
    z = special.ndtri(special.stdtr((own + other) ** 2 / unsure, -np.abs(t)))
    differing = _differing(z**2, precision, large, large)

    base = np.nan if levels.signed else _sum(weight * sides.other_value) / _sum(weight)
    ratio = Interval(*(1 + divide(part, base) for part in difference))
    scale = 2 * np.sqrt(_sum(weight * levels.spread**2) / _sum(weight))
    judged = difference.times(1 / scale), [] if levels.signed else [ratio]
    return Pooled(difference, ratio, None, p_value, differing, *judged)
