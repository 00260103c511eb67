"""Which groups have enough training rows for a rule of their own."""

import numpy as np

from forsetiml.metrics.grouping import headline_groups
from forsetiml.mitigation.rows import TrainingRows
from forsetiml.schema import Bools, Floats, Ints

FEW_OF_AN_OUTCOME = 5


def group_totals(train: TrainingRows, values: Floats | Bools | float = 1.0) -> Floats:
    """Each group's weighted sum of `values`."""
    totals = np.bincount(train.groups, train.weights * values, len(train.group_names))
    return np.asarray(totals, dtype=np.float64)


def adjustable_groups(train: TrainingRows, needed_outcomes: tuple[int, ...] = ()) -> Bools:
    """The groups to adjust: those that set the headline gap, and fewer rows only to get two.

    A rule fitted on a handful of rows is noise, and a constraint on them binds everyone else.
    `needed_outcomes` are those that a group must have for the compared rates to exist.
    """
    count = len(train.group_names)
    sizes = np.bincount(train.groups, minlength=count)
    rarest = sizes
    for outcome in needed_outcomes:
        rows = np.bincount(train.groups[train.outcome == outcome], minlength=count)
        rarest = np.minimum(rarest, rows)
    headline = headline_groups(train.group_names, sizes)
    for marked in (headline & (rarest >= FEW_OF_AN_OUTCOME), headline & (rarest > 0)):
        if marked.sum() >= 2:
            return marked
    return rarest > 0


def members(train: TrainingRows, groups: Bools) -> dict[int, Ints]:
    """The row positions of each marked group."""
    return {int(group): np.flatnonzero(train.groups == group) for group in np.flatnonzero(groups)}


def unadjusted_note(train: TrainingRows, adjusted: Bools) -> dict[str, list[str]]:
    """An entry for `chosen_` that names the groups left as the model decides them."""
    names = [name for name, done in zip(train.group_names, adjusted, strict=True) if not done]
    return {"groups_left_unadjusted": names} if names else {}
