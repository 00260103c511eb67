"""What is known about each row when groups are compared."""

from dataclasses import dataclass

import pandas as pd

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
