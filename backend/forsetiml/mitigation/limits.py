"""The limit that a method was held to, and how it fared on rows that it was not fitted on."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from forsetiml.metrics.confusion import gap, tally
from forsetiml.mitigation.groups import sampling_weights
from forsetiml.mitigation.rows import TrainingRows
from forsetiml.schema import Bools, Floats

_ROUNDING = 1e-9


@dataclass(frozen=True)
class Limit:
    bound: float
    validated: float | None
    """The value on validation rows, where it was measured."""
    measure: Literal["gap", "ratio", "impact_ratio", "excess_loss"] = "gap"
    """The aim's gap; the lowest ratio of its rates and their complements, or of approvals alone,
    which must reach the bound; or the share by which the worst group's loss exceeds the plain
    model's overall loss."""

    @property
    def is_floor(self) -> bool:
        return self.measure in ("ratio", "impact_ratio")

    def missed_by(self, value: float | None) -> bool:
        if value is None:
            return False
        return (self.bound - value if self.is_floor else value - self.bound) > _ROUNDING

    @property
    def missed(self) -> bool:
        """On validation rows."""
        return self.missed_by(self.validated)


def expected_gap(train: TrainingRows, notion: str, chances: Floats, among: Bools) -> float | None:
    """The gap where each row gets the favorable decision with its chance."""
    if among.sum() < 2:
        return None
    weights, count = sampling_weights(train), len(train.group_names)
    counts = sum(
        tally(train.groups, count, train.outcome, np.full(len(train), decision), weights * share)
        for decision, share in enumerate((1 - chances, chances))
    )
    found = float(gap(counts, notion, among))
    return None if np.isnan(found) else found
