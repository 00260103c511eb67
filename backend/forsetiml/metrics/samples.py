"""One statistic for each group, which can give its bounds at any confidence."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Protocol, Self

import numpy as np
from numpy.typing import ArrayLike
from scipy import special

from forsetiml.metrics.design import PLAIN, Design, Domains
from forsetiml.metrics.intervals import TAIL, Interval, clopper_pearson, divide, wilson
from forsetiml.schema import Floats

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

    @property
    def correlations(self) -> Floats | None:
        """Between the groups' values, where some people have rows in two groups."""

    def band(self, tail: float = TAIL) -> Interval: ...

    def of_the_others(self) -> Self:
        """For each group, the same statistic of all rows outside it."""


def correlations_among(sample: Sample, first: ArrayLike, second: ArrayLike) -> Floats | float:
    """For these codes, which broadcast against each other."""
    found = sample.correlations
    return 0.0 if found is None else np.asarray(found[np.asarray(first), np.asarray(second)])


def _of_the_others(sums: Floats, sizes: Floats, mass: Floats | None) -> Floats:
    """Sums on the scale of effective `sizes`, pooled over all groups but each one."""
    if mass is None:
        return np.asarray(sums.sum(axis=-1, keepdims=True) - sums)
    unit = np.nan_to_num(divide(mass, sizes))
    weighted, noise = sums * unit, mass * unit
    scale = np.nan_to_num(divide(mass.sum() - mass, noise.sum() - noise))
    return np.asarray((weighted.sum(axis=-1, keepdims=True) - weighted) * scale)


@dataclass(frozen=True)
class Proportions:
    successes: Floats
    totals: Floats
    """With `successes`, effective counts: those of independent rows that are as precise."""
    mass: Floats | None = None
    """The weighted totals, where they are not `totals`."""
    weighted: bool = False
    correlations: Floats | None = None
    support: Support = UNIT
    _bands: dict[float, Interval] = field(default_factory=dict, init=False, repr=False)
    _row_of: tuple["Proportions", int] | None = field(default=None, init=False, repr=False)

    @classmethod
    def of(cls, flags: Floats, domains: Domains, linked: bool = True) -> Self:
        """Each domain's share of ones. Without `linked` it has no `correlations`."""
        if domains.design.independent:
            return cls(domains.totals(flags), domains.rows)
        sizes = domains.effective_n(flags)
        return cls(
            np.nan_to_num(domains.means(flags)) * sizes,
            sizes,
            domains.mass,
            domains.design.weights is not None,
            domains.correlations(domains.residuals(flags)) if linked else None,
        )

    @classmethod
    def shares(cls, domains: Domains) -> Self:
        """Each domain's share of all rows."""
        sizes = domains.effective_n_of_shares()
        return cls(domains.mass * (sizes / domains.mass.sum()), sizes)

    @property
    def value(self) -> Floats:
        return divide(self.successes, self.totals)

    def band(self, tail: float = TAIL) -> Interval:
        if self._row_of:
            stacked, row = self._row_of
            return stacked.band(tail).at(row)
        if tail not in self._bands:
            interval = clopper_pearson if self.weighted else wilson
            self._bands[tail] = interval(self.successes, self.totals, tail)
        return self._bands[tail]

    def row(self, row: int) -> "Proportions":
        """One of several stacked rates of independent rows, whose bands are computed together."""
        own = Proportions(self.successes[row], self.totals[row])
        object.__setattr__(own, "_row_of", (self, row))
        return own

    def of_the_others(self) -> "Proportions":
        sums = _of_the_others(np.array([self.successes, self.totals]), self.totals, self.mass)
        return Proportions(sums[0], sums[1], weighted=self.weighted)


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
    mass: Floats | None = None
    """The weighted totals, where `power_sums` are scaled to effective sizes."""
    correlations: Floats | None = None
    unseen_rows: Floats | float = 1
    """How many effective rows the unseen one weighs."""

    @classmethod
    def of(
        cls, values: Floats, domains: Domains, support: Support = ANY, linked: bool = True
    ) -> Self:
        design, codes = domains.design, domains.codes
        rows, nth = max(int(domains.rows.sum()), 1), _order_statistics(values, design)
        # Centered on a value of the data, a constant column has exactly equal means.
        center = float(nth(rows // 2))
        offsets = values - center
        squares = offsets * offsets
        sums = np.array([domains.mass, *map(domains.totals, (offsets, squares, squares * offsets))])
        residuals = domains.residuals(offsets)
        mass, unseen_rows = None, np.ones(domains.size)
        if not design.independent:
            mass = domains.mass
            sums = _effective_sums(sums, domains.effective_n(offsets), domains.skewness(residuals))
            # The row not yet seen may well be a heavy one, since those are drawn least often.
            heavy = Design(design.weights, design.counts).by(codes, domains.size).heavy_unit
            unseen_rows = np.fmax(divide(heavy * sums[0], mass), 1)
        # An open end is put where one in 4n of all rows lies, or at the group's own extreme.
        depth = (rows / (4 * np.maximum(domains.units, 1))).astype(np.int64)
        least, most = nth(depth), nth(rows - 1 - depth)
        # Where that is past the last row, the tail goes on as far as its last few rows reached.
        inward = min(_TAIL_ROWS, rows - 1)
        least -= (depth == 0) * (nth(inward) - nth(0))
        most += (depth == 0) * (nth(rows - 1) - nth(rows - 1 - inward))
        np.minimum.at(least, codes, values)
        np.maximum.at(most, codes, values)
        if np.isfinite(support[0]):
            least[:] = support[0]
        if np.isfinite(support[1]):
            most[:] = support[1]
        correlations = domains.correlations(residuals) if linked else None
        return cls(center, sums, least, most, support, mass, correlations, unseen_rows)

    @classmethod
    def overall(cls, values: Floats, support: Support = ANY, design: Design = PLAIN) -> Interval:
        """The mean of all the values, with its 95% bounds."""
        return cls.of(values, design.whole(len(values)), support).band().at(0)

    @property
    def value(self) -> Floats:
        mean = self.center + divide(self.power_sums[1], self.power_sums[0])
        return np.clip(mean, *self.support)

    def band(self, tail: float = TAIL) -> Interval:
        low, high = self._bound(self.least, -1, tail), self._bound(self.most, 1, tail)
        return Interval.of(self.value, low, high).clip(*self.support)

    def of_the_others(self) -> Self:
        return replace(
            self,
            power_sums=_of_the_others(self.power_sums, self.power_sums[0], self.mass),
            least=np.full_like(self.least, self.least.min()),
            most=np.full_like(self.most, self.most.max()),
        )

    def _bound(self, unseen: Floats, side: int, tail: float) -> Floats:
        rows = self.power_sums[0] + self.unseen_rows
        mean, square, cube = (
            (self.power_sums[power] + self.unseen_rows * (unseen - self.center) ** power) / rows
            for power in (1, 2, 3)
        )
        variance = np.maximum(square - mean**2, 0)
        third = cube - 3 * mean * square + 2 * mean**3
        skew = 2 * np.nan_to_num(divide(third, variance**1.5)) / np.sqrt(rows + 3)
        # Wilson and Hilferty's cube turns a symmetric quantile into a skewed one.
        bend = np.clip(side * skew, -1, 2) / 6
        t = -special.stdtrit(np.maximum(rows - 1, 1), tail) - bend
        quantile = t + bend * t**2 + bend**2 * t**3 / 3
        return np.asarray(self.center + mean + side * quantile * np.sqrt(variance / rows))


def _effective_sums(sums: Floats, sizes: Floats, skewness: Floats) -> Floats:
    """The power sums of so many independent rows, whose mean would be as skewed."""
    mean, square = np.nan_to_num(divide(sums[1:3], sums[0]))
    third = skewness * np.sqrt(sizes) * np.maximum(square - mean**2, 0) ** 1.5
    cube = third + 3 * mean * square - 2 * mean**3
    return np.array([sizes, sizes * mean, sizes * square, sizes * cube])


def _order_statistics(values: Floats, design: Design) -> Callable[[ArrayLike], Floats]:
    """Gives the values at places in their rising order."""
    if design.counts is None or not len(values):
        ordered = np.sort(values) if len(values) else np.zeros(1)
        return lambda places: np.asarray(ordered[np.asarray(places)])
    order = np.argsort(values)
    ordered, locate = values[order], design.take(order).locate
    return lambda places: np.asarray(ordered[locate(places)])
