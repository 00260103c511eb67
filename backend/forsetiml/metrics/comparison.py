"""The largest gap between groups, with an interval that allows for having looked at every pair.

Only the lower bound needs that correction. The upper bound is the highest of the pairs' plain
bounds, so it is at least that of the pair whose gap is truly the largest.
"""

from dataclasses import dataclass
from typing import NamedTuple, Protocol

import numpy as np

from forsetiml.metrics.confusion import largest_gap
from forsetiml.metrics.intervals import Interval, difference, divide, least_ratio, pair_tail
from forsetiml.metrics.samples import UNIT, Sample, correlations_among
from forsetiml.schema import Bools, Floats


class Extent(NamedTuple):
    """What the tolerances judge; by default, that of equal groups. The gap has no unit."""

    gap: float = 0
    score: float = 1
    complement: float = 1


@dataclass(frozen=True)
class GapBounds:
    gap: Interval
    score: Interval
    complement: Interval | None = None
    scale: float = 1
    ends: tuple[int, int] | None = None
    """The codes of the lowest and the highest group."""
    significant: Extent | None = None
    """Where pairs are tested one by one, the worst of those that chance does not explain."""
    shared: Extent | None = None
    """What is beyond chance without showing that groups differ, as scores that are off for all."""


class Comparison(Protocol):
    """One thing that a notion wants equal. `among` marks the groups to compare."""

    @property
    def undefined_with(self) -> str:
        """What a group that cannot be judged has, such as "no favorable outcomes"."""

    def judged(self, among: Bools) -> Bools: ...

    def gap(self, among: Bools) -> float:
        """NaN where there is nothing to compare."""

    def bounds(self, among: Bools, alpha: float, rng: np.random.Generator) -> GapBounds:
        """Where there is a gap, its interval, which leaves 0 by chance with probability `alpha`."""


def scaled_score(gap: Interval, scale: float) -> Interval:
    return gap.times(1 / scale).clip(0, 1).complement()


@dataclass(frozen=True)
class LevelComparison:
    """Compares one rate or mean."""

    sample: Sample
    undefined_with: str
    scale: float = 1

    def judged(self, among: Bools) -> Bools:
        return among & np.isfinite(self.sample.value)

    def gap(self, among: Bools) -> float:
        return float(largest_gap(self.sample.value[among]))

    def bounds(self, among: Bools, alpha: float, rng: np.random.Generator) -> GapBounds:
        codes = np.flatnonzero(self.judged(among))
        plain = self.sample.band().at(codes)
        strict = self.sample.band(pair_tail(alpha, len(codes))).at(codes)
        others = ~np.eye(len(codes), dtype=bool)
        linked = correlations_among(self.sample, codes[:, None], codes)
        low = difference(strict.column(), strict, linked).low
        high = difference(plain.column(), plain, linked).high[others].max()
        gap = Interval.of(np.ptp(plain.value), max(low[others].max(), 0), high)
        order = codes[np.argsort(plain.value, kind="stable")]
        ends = (int(order[0]), int(order[-1]))
        significant = self._extent(*plain.value[np.argwhere(low > 0).T])
        if self.sample.support[0] < 0:
            score = scaled_score(gap, self.scale)
        else:
            score = _lowest_ratio(plain, strict, others, linked)
        complement = None
        if self.sample.support == UNIT:
            complement = _lowest_ratio(plain.complement(), strict.complement(), others, linked)
        return GapBounds(gap, score, complement, self.scale, ends, significant)

    def _extent(self, higher: Floats, lower: Floats) -> Extent:
        """The worst among the pairs with these values."""
        gap = (higher - lower).max(initial=0) / self.scale
        if self.sample.support[0] < 0:
            return Extent(gap, 1 - gap)
        score = (lower / higher).min(initial=1)
        if self.sample.support != UNIT:
            return Extent(gap, score)
        return Extent(gap, score, ((1 - higher) / (1 - lower)).min(initial=1))


def _lowest_ratio(
    plain: Interval, strict: Interval, others: Bools, linked: Floats | float
) -> Interval:
    """The lowest value over the highest. Its bounds stand even where it is 0 over 0."""
    low = least_ratio(plain.column(), plain, linked)[others].min()
    high = 1 / max(least_ratio(strict.column(), strict, linked)[others].max(), 1)
    value = divide(plain.value.min(), plain.value.max())
    return Interval(value, np.fmin(low, value), np.fmax(high, value))
