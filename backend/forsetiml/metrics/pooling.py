"""Rates of 60% and 20% pool into the 40% of a named group, which is level with neither."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from forsetiml.metrics.assessment import GroupPair, NotionResult, Tolerances
from forsetiml.metrics.grouped import GroupedRows
from forsetiml.metrics.notions import NOTIONS
from forsetiml.metrics.observations import Observations
from forsetiml.metrics.verdict import disparity_among
from forsetiml.metrics.wording import named, number, with_interval

_MOST_GROUPS = 50


def without_pooled_passes(
    notions: dict[str, NotionResult],
    given: Observations,
    pair: GroupPair,
    limits: Mapping[str, Tolerances],
    seed: int,
    alpha: float,
) -> dict[str, NotionResult]:
    """The notions that the named group fails against one of the largest pooled groups."""
    if given.unpooled is None:
        return {}
    apart = GroupedRows(replace(given, groups=given.unpooled, unpooled=None))
    codes, own = np.arange(len(apart.names)), apart.names.index(pair.unprivileged)
    others = np.flatnonzero(apart.headline & (codes != own))
    others = others[np.argsort(-apart.sizes[others], kind="stable")[:_MOST_GROUPS]]
    changed = {}
    for name, pooled in notions.items():
        if pooled.verdict == "disparity":
            continue
        parts = NOTIONS[given.kind][name](apart)
        for other in others:
            among = (codes == own) | (codes == other)
            if gap := disparity_among(parts, among, alpha / len(others), limits[name], seed):
                hidden = (
                    f"Pooling the other groups hides a disparity with {named(apart.names[other])}: "
                    f"that gap is {with_interval(gap.estimate(''), number)}."
                )
                changed[name] = pooled.doubted(hidden, pooling_hides=hidden)
                break
    return changed
