"""Significance marks, corrected within a family of comparisons."""

from collections.abc import Mapping

import numpy as np

from forsetiml.analyses.study.results import Significance, StudyContrast
from forsetiml.metrics.intervals import TAIL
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


class Family:
    """Comparisons among which the chance of any false mark is at most 5%."""

    def __init__(
        self,
        sign: str,
        differences: Mapping[str, Resampled | GapChanges],
        choices: Mapping[str, float],
        other_p_values: Mapping[str, Floats] | None = None,
    ) -> None:
        """All arrays have one shape. `choices` says from how many the data picked a comparison."""
        self._sign = sign
        self._bands = {
            name: each.band(TAIL / choices.get(name, 1)) for name, each in differences.items()
        }
        plain = {name: each.p_values() for name, each in differences.items()}
        plain.update(other_p_values or {})
        stacked = np.array([each * choices.get(name, 1) for name, each in plain.items()])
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
