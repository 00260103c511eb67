"""Which groups get a line of their own, so that a result's size does not grow with the groups."""

import numpy as np

from forsetiml.metrics.assessment import GroupPair
from forsetiml.metrics.grouped import GroupedRows

MOST_SHOWN = 12


def shown_groups(grouped: GroupedRows, pair: GroupPair) -> dict[str, int]:
    """The compared pair and the largest others, with their codes, in the groups' own order."""
    paired = np.isin(grouped.names, [pair.unprivileged, pair.privileged])
    chosen = np.lexsort((-grouped.sizes, ~paired))[:MOST_SHOWN]
    return {grouped.names[code]: code for code in sorted(chosen.tolist())}
