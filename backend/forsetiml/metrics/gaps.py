"""A notion's gap alone, for loops that tune a model."""

import math

from forsetiml.errors import InputError
from forsetiml.metrics.grouped import GroupedRows, UnanswerableError
from forsetiml.metrics.notions import NOTIONS
from forsetiml.metrics.observations import Observations
from forsetiml.metrics.verdict import point_gap
from forsetiml.schema import Bools


def notion_gap(observations: Observations, notion: str, among: Bools | None = None) -> float | None:
    """The gap that `assess` reports, or None where it reports none. `among` picks other groups."""
    notions = NOTIONS[observations.kind]
    if notion not in notions:
        known = ", ".join(notions)
        raise InputError(f"{notion} is no notion of {observations.kind}. Use: {known}.", "notion")
    grouped = GroupedRows(observations)
    try:
        gap = point_gap(notions[notion](grouped), grouped.headline if among is None else among)
    except UnanswerableError:
        return None
    return None if math.isnan(gap) else gap
