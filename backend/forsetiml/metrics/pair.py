"""The two groups that signed metrics compare."""

import numpy as np

from forsetiml.errors import InputError
from forsetiml.metrics.assessment import GroupPair
from forsetiml.metrics.evidence import Evidence
from forsetiml.metrics.grouping import SMALL_GROUP, known_groups
from forsetiml.metrics.intervals import divide
from forsetiml.metrics.observations import Observations
from forsetiml.metrics.wording import listed


def choose_pair(
    observations: Observations, unprivileged: str | None = None, reference: str | None = None
) -> GroupPair:
    """The named group, or the one with the lowest favorable rate, and the one with the highest.

    Small groups and the blank group are chosen only where there is no other.
    """
    evidence = Evidence(observations)
    if evidence.regression or (observations.outcome is None and observations.decisions is None):
        evidence = evidence.in_canonical_order()  # sums of zeros and ones are exact in any order
    names, given = evidence.names, evidence.given
    present = evidence.sizes > 0
    if present.sum() < 2:
        raise InputError("At least two groups are needed for a comparison.", "sensitive")
    if unprivileged is not None and unprivileged not in names:
        message = f"There is no group named “{unprivileged}”. The groups are {listed(names)}."
        raise InputError(message, "unprivileged")
    values = next(c for c in (given.outcome, given.decisions, given.scores) if c is not None)
    means = divide(np.bincount(evidence.codes, values, len(names)), evidence.sizes)

    others = present & np.array([name != unprivileged for name in names])
    known = others & known_groups(names)
    needed = 2 if unprivileged is None else 1
    choices = (known & (evidence.sizes >= SMALL_GROUP), known, others)
    eligible = np.flatnonzero(next(choice for choice in choices if choice.sum() >= needed))
    ranked = sorted(eligible, key=lambda code: (means[code], evidence.sizes[code], names[code]))
    return GroupPair(
        unprivileged=names[ranked[0]] if unprivileged is None else unprivileged,
        privileged=reference or names[ranked[-1]],
        named=unprivileged is not None,
    )
