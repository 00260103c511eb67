"""Whether so many rows share a draw that chance cannot set a group's rates."""

import numpy as np
import pandas as pd

from forsetiml.mitigation.groups import adjustable_groups, members, sampling_weights
from forsetiml.mitigation.rows import TrainingRows
from forsetiml.schema import Floats

# As if a group had a hundred draws, which can move its rate by a standard deviation of 0.05.
MOST_SHARING = 0.01
# Sharing must also double the noise that sampling gives a rate anyway.
_TIMES_SAMPLING = 3
# One person's rows rightly share a draw. More rows than this are a place, such as a branch.
_ROWS_OF_A_PERSON = 25


def defeated_group(train: TrainingRows, draws: Floats) -> tuple[str, int, int] | None:
    """A group whose rates would hang on a few draws, with its rows and its distinct draws."""
    weights, people = sampling_weights(train), train.design.people
    for group, rows in members(train, adjustable_groups(train)).items():
        shares = weights[rows] / weights[rows].sum()
        sampling = shares @ shares
        if people is not None:
            sampling = min(_concentration(people[rows], shares), _ROWS_OF_A_PERSON * sampling)
        sharing = _concentration(draws[rows], shares) - sampling
        if sharing > max(MOST_SHARING, _TIMES_SAMPLING * sampling):
            return train.group_names[group], len(rows), len(pd.unique(draws[rows]))
    return None


def _concentration(keys: np.ndarray, shares: Floats) -> float:
    """The chance that two rows, picked by their shares, have one key."""
    return float(np.square(np.bincount(pd.factorize(keys)[0], shares)).sum())
