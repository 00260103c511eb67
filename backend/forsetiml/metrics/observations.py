"""What is known about each row when groups are compared."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import pandas as pd

from forsetiml.metrics.design import PLAIN, Design
from forsetiml.schema import Floats, Ints, ProblemKind


@dataclass(frozen=True)
class Observations:
    kind: ProblemKind
    groups: pd.Categorical
    outcome: Floats | None = None
    """1 for favorable and 0 otherwise; for regression the true value."""
    decisions: Floats | None = None
    """Coded like the outcome; for regression the predictions."""
    scores: Floats | None = None
    """Classification only. Higher is more favorable."""
    scores_are_probabilities: bool = False
    strata: Ints | None = None
    """Codes of the legitimate columns' strata, for conditional parity."""
    design: Design = PLAIN

    def take(self, positions: Ints) -> Self:
        """The rows at these positions. A group that loses all its rows stays, empty."""
        return replace(
            self,
            groups=self.groups[positions],
            outcome=None if self.outcome is None else self.outcome[positions],
            decisions=None if self.decisions is None else self.decisions[positions],
            scores=None if self.scores is None else self.scores[positions],
            strata=None if self.strata is None else self.strata[positions],
            design=self.design.take(positions),
        )

    def resample(self, rng: np.random.Generator) -> Self:
        """A bootstrap replicate. Equal seeds draw the same rows from two outputs for them."""
        rows, design = self.design.resample(self.groups.codes.astype(np.int64), rng)
        return replace(self.take(rows), design=design)
