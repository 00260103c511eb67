"""Groups that are known only as probabilities, such as those from surname and place.

Least squares of the values on the probabilities gives each group's level (McCartan, Fisher, Goldin,
Ho and Imai 2024). Weighting by the probabilities mixes the groups, and so draws them together.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import sparse, special

from forsetiml.metrics.adjusted.regression import Regression
from forsetiml.metrics.design import Design
from forsetiml.metrics.intervals import TAIL, Interval, critical_z, difference, divide, ratio
from forsetiml.schema import Floats


@dataclass(frozen=True)
class ProbableGroups:
    probabilities: Floats
    """Shaped (rows, groups). Each row adds up to 1."""
    values: Floats
    design: Design
    amounts: bool

    @cached_property
    def _fit(self) -> Regression:
        return Regression(sparse.csr_array(self.probabilities), self.values, self.design)

    @cached_property
    def _loadings(self) -> list[Floats]:
        return [self._fit.loadings(axis) for axis in np.eye(self.probabilities.shape[1])]

    @cached_property
    def _known(self) -> Floats:
        """NaN for a group whose probability does not vary apart from the others'."""
        axes = np.eye(self.probabilities.shape[1])
        return np.where([self._fit.estimable(axis) for axis in axes], 1, np.nan)

    def levels(self, tail: float = TAIL) -> Interval:
        """Each group's rate or mean, by least squares."""
        value = self._fit.coefficients * self._known
        margin = np.array([self._fit.margin(each, tail) for each in self._loadings])
        return self._bounded(Interval(value, value - margin, value + margin))

    def weighted(self) -> Interval:
        everyone, found = self.design.whole(len(self.values)), []
        for weights in self.probabilities.T:
            mass = everyone.totals(weights)[0]
            mean = divide(everyone.totals(weights * self.values)[0], mass)
            error = divide(np.sqrt(everyone.variances(weights * (self.values - mean))[0]), mass)
            found.append(mean + critical_z(TAIL) * error * np.array([0, -1, 1]))
        return self._bounded(Interval(*np.transpose(found)))

    def beside(self, group: int, other: int, band: Interval) -> tuple[Interval, list[Interval]]:
        """The difference of two levels; their ratio, and for rates that of the opposite rates."""
        one, two, between = self._errors(group, other)
        linked = np.nan_to_num(divide(one**2 + two**2 - between**2, 2 * one * two))
        first, second = band.at(group), band.at(other)
        ratios = [ratio(first, second, linked)] if self.values.min() >= 0 else []
        if not self.amounts:
            ratios.append(ratio(first.complement(), second.complement(), linked))
        return difference(first, second, linked), ratios

    def p_value(self, group: int, other: int) -> float:
        levels = self._fit.coefficients * self._known
        apart = self._loadings[group] - self._loadings[other]
        error = self._fit.margin(apart) / critical_z(TAIL)
        return float(2 * special.ndtr(-divide(abs(levels[group] - levels[other]), error)))

    def _errors(self, group: int, other: int) -> list[float]:
        first, second = self._loadings[group], self._loadings[other]
        return [self._fit.robust_error(each) for each in (first, second, first - second)]

    def _bounded(self, band: Interval) -> Interval:
        if self.amounts:
            return band.clip(0, np.inf) if self.values.min() >= 0 else band
        return band.clip(0, 1)
