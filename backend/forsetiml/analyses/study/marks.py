"""Significance marks, corrected within a family of comparisons."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple, Self

import numpy as np

from forsetiml.analyses.study.results import Significance, StudyContrast
from forsetiml.metrics.intervals import TAIL, Interval
from forsetiml.metrics.replicates import GapChanges, Resampled
from forsetiml.schema import Floats

LEVELS = (0.05, 0.01, 0.001)
BETWEEN_GROUPS = "*"
AGAINST_BASELINE = "†"


def holm(p_values: Floats) -> Floats:
    """Holm's corrected p-values. NaN is no comparison, and stays NaN."""
    order = np.argsort(p_values)[: np.count_nonzero(~np.isnan(p_values))]
    corrected = np.full(len(p_values), np.nan)
    corrected[order] = np.maximum.accumulate(p_values[order] * np.arange(len(order), 0, -1))
    return corrected.clip(max=1)


class Tested(NamedTuple):
    """What is kept of a difference's replicates. The p-values allow for its choice alone."""

    band: Interval
    p_values: Floats

    @classmethod
    def of(cls, difference: Resampled | GapChanges, choices: float = 1) -> Self:
        """`choices` says from how many the data picked the comparison."""
        return cls(difference.band(TAIL / choices), difference.p_values() * choices)

    def at(self, index: int) -> Self:
        return type(self)(self.band.at(index), self.p_values[index])


def by_arm(bands: Sequence[Interval]) -> Interval:
    return Interval(*np.stack(bands, axis=1))


class Family:
    """Comparisons among which the chance of any false mark is at most 5%."""

    def __init__(
        self,
        sign: str,
        arms: Sequence[Mapping[str, Tested]],
        other_p_values: Mapping[str, Floats] | None = None,
    ) -> None:
        """Each arm has the same differences, all of one shape."""
        self._sign = sign
        self._bands = {name: by_arm([arm[name].band for arm in arms]) for name in arms[0]}
        plain = {name: np.array([arm[name].p_values for arm in arms]) for name in arms[0]}
        plain.update(other_p_values or {})
        stacked = np.array(list(plain.values()))
        self.p_values = dict(zip(plain, holm(stacked.ravel()).reshape(stacked.shape), strict=True))

    def significance(self, name: str, *place: int) -> Significance:
        p_value = float(self.p_values[name][place])
        return Significance(
            p_value=None if np.isnan(p_value) else p_value,
            mark=self._sign * sum(p_value < level for level in LEVELS),
        )

    def contrast(self, name: str, *place: int) -> StudyContrast:
        band = self._bands[name]
        for index in place:
            band = band.at(index)
        difference = band.estimate("One of the two compared values is not defined.")
        return StudyContrast(**dict(self.significance(name, *place)), difference=difference)
