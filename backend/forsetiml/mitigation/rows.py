"""The rows that a method fits on or decides, and their random draws."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import pandas as pd

from forsetiml.schema import Floats, Ints

UNKNOWN_GROUP = -1


@dataclass(frozen=True)
class Rows:
    features: pd.DataFrame
    """Float64 and categorical columns with a RangeIndex."""
    groups: Ints
    """Positions in the decider's `groups_`; UNKNOWN_GROUP only where the group is not needed."""
    draws: Floats
    """One number in [0, 1) a row: the only randomness that a decision may use."""

    def __len__(self) -> int:
        return len(self.features)


@dataclass(frozen=True)
class TrainingRows(Rows):
    outcome: Floats
    weights: Floats
    group_names: tuple[str, ...]

    def take(self, positions: Ints) -> Self:
        return replace(
            self,
            features=self.features.iloc[positions].reset_index(drop=True),
            groups=self.groups[positions],
            draws=self.draws[positions],
            outcome=self.outcome[positions],
            weights=self.weights[positions],
        )


def row_draws(features: pd.DataFrame, seed: int) -> Floats:
    """A uniform number from each row's values, so a row decides the same way in any batch."""
    hashes = pd.util.hash_pandas_object(features, index=False).to_numpy()
    salt = np.random.SeedSequence(seed).generate_state(1, np.uint64)
    mixed = pd.util.hash_array(hashes ^ salt)
    return np.asarray((mixed >> np.uint64(11)) / 2.0**53, dtype=np.float64)
