"""One statistic for each group, which can give its bounds at any confidence."""

from dataclasses import dataclass, field, replace
from typing import Protocol, Self

import numpy as np
from scipy import special

from forsetiml.metrics.intervals import TAIL, Band, divide, wilson
from forsetiml.schema import Floats, Ints

Support = tuple[float, float]
UNIT: Support = (0, 1)
NON_NEGATIVE: Support = (0, np.inf)
ANY: Support = (-np.inf, np.inf)

_TAIL_ROWS = 2


class Sample(Protocol):
    @property
    def value(self) -> Floats: ...

    @property
    def support(self) -> Support: ...

    def band(self, tail: float = TAIL) -> Band: ...

    def of_the_others(self) -> Self:
        """For each group, the same statistic of all rows outside it."""


@dataclass(frozen=True)
class Proportions:
    successes: Floats
    totals: Floats
    support: Support = UNIT
    _bands: dict[float, Band] = field(default_factory=dict, init=False, repr=False)

    @property
    def value(self) -> Floats:
        return divide(self.successes, self.totals)

    def band(self, tail: float = TAIL) -> Band:
        if tail not in self._bands:
            self._bands[tail] = wilson(self.successes, self.totals, tail)
        return self._bands[tail]

    def of_the_others(self) -> "Proportions":
        return Proportions(self.successes.sum() - self.successes, self.totals.sum() - self.totals)


@dataclass(frozen=True)
class Means:
    """Means whose bounds hold for small and skewed samples, such as losses.

    Student's interval misses when a sample has not yet met its long tail. So each bound is
    taken as if one more row had been seen at that end, and follows the skew of the result.
    """

    center: float
    power_sums: Floats
    """Shaped (4, groups): the sums of each row's distance from `center` to the powers 0 to 3."""
    least: Floats
    most: Floats
    """With `least`, where each group's unseen row lies."""
    support: Support

    @classmethod
    def of(cls, values: Floats, codes: Ints, groups: int, support: Support = ANY) -> Self:
        ordered = np.sort(values) if len(values) else np.zeros(1)
        # Centered on a value of the data, a constant column has exactly equal means.
        center = float(ordered[len(ordered) // 2])
        offsets = values - center
        squares = offsets * offsets
        powers = [None, offsets, squares, squares * offsets]
        sums = np.array([np.bincount(codes, power, groups) for power in powers], dtype=float)
        # An open end is put where one in 4n of all rows lies, or at the group's own extreme.
        depth = (len(values) / (4 * np.maximum(sums[0], 1))).astype(np.int64)
        least, most = ordered[depth], ordered[-1 - depth]
        # Where that is past the last row, the tail goes on as far as its last few rows reached.
        inward = min(_TAIL_ROWS, len(ordered) - 1)
        least -= (depth == 0) * (ordered[inward] - ordered[0])
        most += (depth == 0) * (ordered[-1] - ordered[-1 - inward])
        np.minimum.at(least, codes, values)
        np.maximum.at(most, codes, values)
        if np.isfinite(support[0]):
            least[:] = support[0]
        if np.isfinite(support[1]):
            most[:] = support[1]
        return cls(center, sums, least, most, support)

    @classmethod
    def overall(cls, values: Floats, support: Support = ANY) -> Band:
        """The mean of all the values, with its 95% bounds."""
        return cls.of(values, np.zeros(len(values), np.int64), 1, support).band().at(0)

    @property
    def value(self) -> Floats:
        mean = self.center + divide(self.power_sums[1], self.power_sums[0])
        return np.clip(mean, *self.support)

    def band(self, tail: float = TAIL) -> Band:
        low, high = self._bound(self.least, -1, tail), self._bound(self.most, 1, tail)
        return Band.of(self.value, low, high).clip(*self.support)

    def of_the_others(self) -> Self:
        return replace(
            self,
            power_sums=self.power_sums.sum(axis=1, keepdims=True) - self.power_sums,
            least=np.full_like(self.least, self.least.min()),
            most=np.full_like(self.most, self.most.max()),
        )

    def _bound(self, unseen: Floats, side: int, tail: float) -> Floats:
        rows = self.power_sums[0] + 1
        mean, square, cube = (
            (self.power_sums[power] + (unseen - self.center) ** power) / rows for power in (1, 2, 3)
        )
        variance = np.maximum(square - mean**2, 0)
        third = cube - 3 * mean * square + 2 * mean**3
        skew = 2 * np.nan_to_num(divide(third, variance**1.5)) / np.sqrt(rows + 3)
        # Wilson and Hilferty's cube turns a symmetric quantile into a skewed one.
        bend = np.clip(side * skew, -1, 2) / 6
        t = -special.stdtrit(np.maximum(rows - 1, 1), tail) - bend
        quantile = t + bend * t**2 + bend**2 * t**3 / 3
        return np.asarray(self.center + mean + side * quantile * np.sqrt(variance / rows))
