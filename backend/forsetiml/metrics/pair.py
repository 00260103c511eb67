"""The two groups that signed metrics compare."""

import math

import numpy as np

from forsetiml.errors import InputError
from forsetiml.metrics.assessment import GroupPair
from forsetiml.metrics.grouped import GroupedRows
from forsetiml.metrics.grouping import SMALL_GROUP
from forsetiml.metrics.observations import Observations
from forsetiml.metrics.wording import listed


def choose_pair(
    observations: Observations, unprivileged: str | None = None, reference: str | None = None
) -> GroupPair:
    """The named groups; for each that is not named, that with the lowest or the highest rate.

    Small groups and unknown ones are chosen only where there is no other.
    """
    grouped = GroupedRows(observations)
    flags = observations.outcome is not None or observations.decisions is not None
    if grouped.regression or not flags or grouped.design.weights is not None:
        grouped = grouped.in_canonical_order()  # sums of zeros and ones are exact in any order
    names, given = grouped.names, grouped.given
    present = grouped.sizes > 0
    if present.sum() < 2:
        raise InputError("At least two groups are needed for a comparison.", "sensitive")
    for role, name in (("unprivileged", unprivileged), ("reference", reference)):
        if name is not None and name not in names:
            message = f"There is no group named “{name}”. The groups are {listed(names)}."
            raise InputError(message, role)
    if unprivileged is not None and reference is not None:
        return GroupPair(
            unprivileged=unprivileged, privileged=reference, named=True, reference=True
        )
    values = next(c for c in (given.outcome, given.decisions, given.scores) if c is not None)
    means = grouped.domains.means(values)
    others = present & np.array([name not in (unprivileged, reference) for name in names])
    known = others & grouped.known
    needed = 2 if unprivileged is None and reference is None else 1
    options = (known & (grouped.sizes >= SMALL_GROUP), known, others)
    eligible = np.flatnonzero(next(option for option in options if option.sum() >= needed))
    ranked = sorted(eligible, key=lambda code: (means[code], grouped.sizes[code], names[code]))
    return GroupPair(
        unprivileged=names[ranked[0]] if unprivileged is None else unprivileged,
        privileged=names[ranked[-1]] if reference is None else reference,
        named=unprivileged is not None,
        reference=reference is not None,
        choices=math.comb(len(eligible), needed),
    )
