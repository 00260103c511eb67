"""Which groups may set a headline gap, and how several are named in a sentence."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from forsetiml.schema import Bools
from forsetiml.tables.problem import BLANK_GROUP, CROSSING

SMALL_GROUP = 30
"""A group with fewer rows than this is small."""
NO_PAIR = "There are no two groups to compare."
_NAMES_SHOWN = 3


def known_groups(names: Sequence[str]) -> Bools:
    """The groups with no blank in any sensitive column."""
    return np.array([BLANK_GROUP not in name.split(CROSSING) for name in names], dtype=bool)


def headline_groups(names: Sequence[str], sizes: ArrayLike) -> Bools:
    """The groups that are not small, where two known ones are; otherwise all of them."""
    large = np.asarray(sizes) >= SMALL_GROUP
    return large if (large & known_groups(names)).sum() >= 2 else np.ones_like(large)


def listed(names: Sequence[str]) -> str:
    shown = [f"“{name}”" for name in names[:_NAMES_SHOWN]]
    if len(names) > _NAMES_SHOWN:
        shown.append(f"{len(names) - _NAMES_SHOWN} more")
    return shown[0] if len(shown) == 1 else f"{', '.join(shown[:-1])} and {shown[-1]}"


def lacking(names: Sequence[str], lack: str) -> str:
    return f"{listed(names)} {'has' if len(names) == 1 else 'have'} {lack}."
