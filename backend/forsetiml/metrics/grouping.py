"""Which groups may set a headline gap."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from forsetiml.schema import Bools
from forsetiml.tables.roles.problem import BLANK_GROUP, CROSSING

SMALL_GROUP = 30
"""A group with fewer rows than this is small."""
NO_PAIR = "There are no two groups to compare."


def known_groups(names: Sequence[str]) -> Bools:
    """The groups with no blank in any sensitive column."""
    return np.array([BLANK_GROUP not in name.split(CROSSING) for name in names], dtype=bool)


def headline_groups(names: Sequence[str], sizes: ArrayLike) -> Bools:
    """The known groups, and only those that are not small where two such exist."""
    known = known_groups(names)
    large = known & (np.asarray(sizes) >= SMALL_GROUP)
    return large if large.sum() >= 2 else known
