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
from forsetiml.schema import Bools, Floats, Ints

_MANY_GROUPS = 50
_PLAIN, _STRICT = 0, 1
"""The rows of the groups' plain bands, and of those that allow for every pair."""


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
        bands = np.array([self.sample.band(), self.sample.band(pair_tail(alpha, len(codes)))])
        bands = bands.swapaxes(0, 1)
        paired = codes
        if len(codes) > _MANY_GROUPS and self.sample.correlations is None:
            paired = codes[_two_of_each_kind(bands[..., codes].reshape(-1, len(codes)).T)]
        pairs = paired[np.array(np.nonzero(~np.eye(len(paired), dtype=bool)))]
        first, second = (Interval(*bands.take(side, axis=-1)) for side in pairs)
        linked, values = correlations_among(self.sample, *pairs), bands[0, _PLAIN]
        gaps = difference(first, second, linked)
        low, high = gaps.low[_STRICT], gaps.high[_PLAIN].max()
        gap = Interval.of(np.ptp(values[codes]), max(low.max(), 0), high)
        order = codes[np.argsort(values[codes], kind="stable")]
        ends = (int(order[0]), int(order[-1]))
        significant = self._extent(*values[pairs[:, low > 0]])
        if self.sample.support[0] < 0:
            score = scaled_score(gap, self.scale)
        else:
            score = _lowest_ratio(first, second, linked)
        complement = None
        if self.sample.support == UNIT:
            complement = _lowest_ratio(first.complement(), second.complement(), linked)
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


def _two_of_each_kind(rows: Floats) -> Ints:
    """Of equal rows, two form every pair that all do. Small groups often have equal counts."""
    order = np.lexsort(rows.T)
    new = (rows[order[2:]] != rows[order[:-2]]).any(axis=1)
    return np.asarray(order[np.append([True, True], new)])


def _lowest_ratio(first: Interval, second: Interval, linked: Floats | float) -> Interval:
    """Of every pair, the lowest value over the highest. Its bounds stand even at 0 over 0."""
    least = least_ratio(first, second, linked)
    low, high = least[_PLAIN].min(), 1 / max(least[_STRICT].max(), 1)
    value = divide(first.value.min(), first.value.max())
    return Interval(value, np.fmin(low, value), np.fmax(high, value))
