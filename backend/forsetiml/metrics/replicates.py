"""Values with their bootstrap replicates, and the bounds and tests that follow from them."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy import special

from forsetiml.metrics.confusion import largest_gap
from forsetiml.metrics.intervals import TAIL, Interval, critical_z, divide
from forsetiml.schema import Floats

_VALUES_AT_ONCE = 500_000


def batches(replicates: int, values: int) -> list[slice]:
    """Few replicates at a time, where each holds so many values."""
    step = max(_VALUES_AT_ONCE // values, 1)
    return [slice(at, min(at + step, replicates)) for at in range(0, replicates, step)]


@dataclass(frozen=True)
class Resampled:
    value: Floats
    replicates: Floats
    """The same for each resample, along a new first axis."""

    def map(self, measure: Callable[[Floats], Floats]) -> Self:
        """What is undefined on the real rows is so in every replicate."""
        value = measure(self.value)
        replicates = np.empty((len(self.replicates), *np.shape(value)), self.replicates.dtype)
        for some in batches(len(replicates), self.value.size):
            replicates[some] = np.where(np.isnan(value), np.nan, measure(self.replicates[some]))
        return type(self)(value, replicates)

    def at(self, index: int) -> Self:
        return type(self)(self.value[index], self.replicates[:, index])

    def less(self, index: int, axis: int) -> Self:
        """Each value minus the one at `index` along a negative `axis`."""
        return self.map(lambda values: values - values.take([index], axis))

    def band(self, tail: float = TAIL) -> Interval:
        low, high = np.quantile(self.replicates, [tail, 1 - tail], axis=0)
        return Interval.of(self.value, low, high)

    def p_values(self) -> Floats:
        """Two-sided, for a true value of 0; NaN where nothing is compared.

        The replicates that cross 0 respect a small group's skew, and the normal tail reaches
        below one replicate. The larger of the two counts.
        """
        crossed = (self.replicates * np.sign(self.value) <= 0).mean(axis=0)
        normal = special.ndtr(-divide(np.abs(self.value), self.replicates.std(axis=0)))
        return np.asarray(np.minimum(2 * np.maximum(crossed, normal), 1))


class GapChanges:
    """Each side's gap minus the first side's, from rates shaped (sides, parts, groups).

    Noise alone widens a gap, the more so where groups are many and alike, so replicates of the
    gaps themselves would favor the side with less noise. These bounds rest on pairs of groups.
    """

    def __init__(self, levels: Resampled) -> None:
        self.gaps: Floats = largest_gap(levels.value).max(axis=-1)
        sides = [levels.at(side) for side in range(len(levels.value))]
        self._rises = {
            at: (_Rise(sides[0], sides[at]), _Rise(sides[at], sides[0]))
            for at in range(1, len(sides))
            if np.isfinite(self.gaps[[0, at]]).all()
        }

    def band(self, tail: float = TAIL) -> Interval:
        low, high = np.full((2, len(self.gaps)), np.nan)
        for at, (rise, fall) in self._rises.items():
            low[at], high[at] = -fall.at_most(tail), rise.at_most(tail)
        return Interval.of(self.gaps - self.gaps[0], low, high)

    def p_values(self) -> Floats:
        found = np.full(len(self.gaps), np.nan)
        for at, directions in self._rises.items():
            found[at] = min(1, *(2 * each.p_value() for each in directions))
        return found


class _Rise:
    """How much wider a gap may be after than before.

    Whichever pair is truly widest afterwards, the gap rose by no more than that pair's own
    difference did, nor by more than it now exceeds the pair that was widest before.
    """

    def __init__(self, before: Resampled, after: Resampled) -> None:
        part = int(largest_gap(before.value).argmax())
        highest, lowest = np.nanargmax(before.value[part]), np.nanargmin(before.value[part])
        widest = before.map(lambda rates: rates[..., part, highest] - rates[..., part, lowest])
        # The pair that looked widest was picked from all that noise might have put first.
        behind, errors = _pairs(before, widest)
        self._choices = max(int((behind + critical_z(TAIL) * errors >= 0).sum()), 1)
        self._options = _pairs(after, widest), _pairs(after, widest.map(np.zeros_like), before)

    def at_most(self, tail: float) -> float:
        z = critical_z(tail / self._choices)
        bounds = np.fmin(*(values + z * errors for values, errors in self._options))
        return float(np.nanmax(bounds))

    def p_value(self) -> float:
        """One-sided: it is small where the gap surely fell."""
        scores = np.fmin(*(divide(values, errors) for values, errors in self._options))
        return float(self._choices * special.ndtr(np.fmax.reduce(scores)))


def _pairs(rates: Resampled, offset: Resampled, since: Resampled | None = None) -> Floats:
    """For each ordered pair of groups in each part: its difference less `offset`, and its error.

    With `since`, the differences are those of the changes in the rates.
    """
    value = rates.value if since is None else rates.value - since.value
    shift = offset.replicates - offset.value
    others = ~np.eye(value.shape[-1], dtype=bool)
    found = np.empty((2, len(value), others.sum()))
    for part, levels in enumerate(value):
        # One product of matrices gives the sum of squares of every pair.
        products, shared = np.zeros(others.shape), np.zeros(len(levels))
        for some in batches(len(shift), len(levels)):
            noise = rates.replicates[some, part] - levels
            if since is not None:
                noise -= since.replicates[some, part]
            products += noise.T @ noise
            shared += 2 * shift[some] @ noise
        own = products.diagonal()
        squares = (own - shared + shift @ shift)[:, None] + (own + shared) - 2 * products
        found[0, part] = (levels[:, None] - levels - offset.value)[others]
        found[1, part] = np.sqrt(np.maximum(squares[others], 0) / len(shift))
    return found.reshape(2, -1)
