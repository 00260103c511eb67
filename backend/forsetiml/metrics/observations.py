"""What is known about each row when groups are compared."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np
import pandas as pd

from forsetiml.metrics.design import PLAIN, Design
from forsetiml.metrics.legitimate import expected_from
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
    legitimate: Floats | None = None
    """Where strata are bands of numbers, the legitimate columns as a matrix."""
    unpooled: pd.Categorical | None = None
    """Where several groups were pooled into one, each row's group before that."""
    _inherited: Floats | None = None
    """In a replicate, `expected` as the original rows gave it."""

    @cached_property
    def expected(self) -> Floats | None:
        """What group-blind models of the legitimate columns expect of each row's decision."""
        judged = self.outcome if self.decisions is None else self.decisions
        if self._inherited is not None or self.legitimate is None or judged is None:
            return self._inherited
        return expected_from(self.legitimate, judged, self.design, self.kind)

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
            legitimate=None if self.legitimate is None else self.legitimate[positions],
            unpooled=None if self.unpooled is None else self.unpooled[positions],
            _inherited=None if self._inherited is None else self._inherited[positions],
        )

    def resample(self, rng: np.random.Generator, share: float = 1) -> Self:
        """A bootstrap replicate. Equal seeds draw the same rows from two outputs for them."""
        rows, design = self.design.resample(self.groups.codes.astype(np.int64), rng, share)
        inherited = None if self.expected is None else self.expected[rows]
        return replace(self.take(rows), design=design, _inherited=inherited)
