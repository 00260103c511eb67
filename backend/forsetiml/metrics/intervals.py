"""Interval arithmetic on arrays. NaN stands for undefined until a value becomes an Estimate."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from scipy import special

from forsetiml.metrics.estimate import Estimate
from forsetiml.schema import Floats

TAIL = 0.025
"""How often a 95% interval may miss on one side."""
FALSE_ALARM = 0.04
"""How often a gap may look real by chance. At 5%, ten rows a group would reach 8%."""


class Interval(NamedTuple):
    """Values with their lower and upper bounds, in three arrays of one shape."""

    value: Floats
    low: Floats
    high: Floats

    @classmethod
    def of(cls, value: ArrayLike, low: ArrayLike, high: ArrayLike) -> "Interval":
        """Bounds are widened to hold the value."""
        middle = np.asarray(value, dtype=float)
        return cls(middle, np.minimum(low, middle), np.maximum(high, middle))

    def at(self, index: ArrayLike) -> "Interval":
        chosen = index if isinstance(index, int) else np.asarray(index)
        return Interval(self.value[chosen], self.low[chosen], self.high[chosen])

    def column(self) -> "Interval":
        """Shaped so that an operation with a row of groups gives every pair."""
        return Interval(*(part[:, None] for part in self))

    def times(self, factor: ArrayLike) -> "Interval":
        """Multiplied by a factor that is not negative."""
        return Interval(*(part * np.asarray(factor) for part in self))

    def complement(self) -> "Interval":
        return Interval(1 - self.value, 1 - self.high, 1 - self.low)

    def clip(self, least: float, most: float) -> "Interval":
        return Interval(*(np.clip(part, least, most) for part in self))

    def estimate(self, reason: str) -> Estimate:
        """A single value for the user; `reason` is given if it is undefined."""
        return _estimate(float(self.value), float(self.low), float(self.high), reason)

    def estimates(self, reason: str) -> list[Estimate]:
        rows = zip(self.value.tolist(), self.low.tolist(), self.high.tolist(), strict=True)
        return [_estimate(value, low, high, reason) for value, low, high in rows]


def _estimate(value: float, low: float, high: float, reason: str) -> Estimate:
    if not math.isfinite(value):
        return Estimate.undefined(reason)
    return Estimate(
        value=value,
        low=low if math.isfinite(low) else None,
        high=high if math.isfinite(high) else None,
    )


def divide(numerator: ArrayLike, denominator: ArrayLike) -> Floats:
    """NaN where the denominator is zero."""
    bottom = np.asarray(denominator, dtype=float)
    return np.asarray(np.asarray(numerator) / np.where(bottom == 0, np.nan, bottom))


def critical_z(tail: float) -> float:
    return -float(special.ndtri(tail))


def pair_tail(alpha: float, groups: int) -> float:
    """Bonferroni's share of `alpha` for one direction of one pair of groups."""
    return alpha / (groups * (groups - 1))


def wilson(successes: ArrayLike, totals: ArrayLike, tail: float = TAIL) -> Interval:
    """Wilson's interval for a rate, missing on each side with probability `tail`."""
    hits = np.asarray(successes, dtype=float)
    rows = np.where(np.equal(totals, 0), np.nan, totals)
    # The upper bound is one minus the lower bound of the misses.
    events = np.array(np.broadcast_arrays(hits, rows - hits))
    z = critical_z(tail)
    spread = z * np.sqrt(np.maximum(events[0] * events[1] / rows, 0) + z * z / 4)
    bounds = np.maximum((events + z * z / 2 - spread) / (rows + z * z), 0)
    # On a handful of events Wilson's bound lies too far from zero, so the exact one is used.
    few = (events > 0) & (events < np.minimum(z * z, rows / 2))
    if few.any():
        bounds[few] = special.betaincinv(events[few], events[::-1][few] + 1, tail)
    return Interval.of(hits / rows, bounds[0], 1 - bounds[1])


def clopper_pearson(successes: Floats, totals: Floats, tail: float = TAIL) -> Interval:
    """The exact binomial interval; on effective counts it is Korn and Graubard's for surveys."""
    events = np.array([successes, np.maximum(totals - successes, 0)])
    bounds = np.where(events > 0, special.betaincinv(events, events[::-1] + 1, tail), 0)
    return Interval.of(divide(successes, totals), bounds[0], 1 - bounds[1])


def difference(first: Interval, second: Interval, correlation: Floats | float = 0) -> Interval:
    """First minus second (Newcombe's method, or MOVER)."""

    def together(one: Floats, other: Floats) -> Floats:
        return np.sqrt(np.maximum(one**2 + other**2 - 2 * correlation * one * other, 0))

    value = first.value - second.value
    down = together(first.value - first.low, second.high - second.value)
    up = together(first.high - first.value, second.value - second.low)
    return Interval(value, value - down, value + up)


def average(first: Interval, second: Interval, correlation: Floats | float = 0) -> Interval:
    negated = Interval(-second.value, -second.high, -second.low)
    return difference(first, negated, -correlation).times(0.5)


def ratio(first: Interval, second: Interval, correlation: Floats | float = 0) -> Interval:
    """First over second, for values that are not negative. The upper bound may be infinite."""
    with np.errstate(divide="ignore", over="ignore"):
        high = 1 / least_ratio(second, first, correlation)
    return Interval.of(
        divide(first.value, second.value), least_ratio(first, second, correlation), high
    )


def least_ratio(first: Interval, second: Interval, correlation: Floats | float = 0) -> Floats:
    """The least r at which the interval of `first - r * second` reaches zero."""
    down, up = first.value - first.low, second.high - second.value
    square = second.value**2 - up**2
    cross = first.value * second.value - correlation * down * up
    constant = first.value**2 - down**2
    root = np.sqrt(np.maximum(cross**2 - square * constant, 0))
    with np.errstate(divide="ignore", invalid="ignore"):
        return np.where(constant <= 0, 0.0, constant / (cross + root))
