"""Which groups have enough training rows for a rule of their own."""

from collections.abc import Sequence

import numpy as np

from forsetiml.metrics.grouping import SMALL_GROUP, headline_groups, known_groups
from forsetiml.mitigation.rows import TrainingRows
from forsetiml.schema import Bools, Floats, Ints

FEW_OF_AN_OUTCOME = 5


def group_totals(train: TrainingRows, values: Floats | Bools | float = 1.0) -> Floats:
    """Each group's weighted sum of `values`."""
    totals = np.bincount(train.groups, train.weights * values, len(train.group_names))
    return np.asarray(totals, dtype=np.float64)


def compared_groups(train: TrainingRows) -> Bools:
    """The groups that set the headline gap of these rows."""
    sizes = np.bincount(train.groups, minlength=len(train.group_names))
    return (headline_groups if train.rules > 1 else _first_headline)(train.group_names, sizes)


def _first_headline(names: Sequence[str], sizes: Ints) -> Bools:
    """Stored format 1 counted a blank group like any other."""
    large = sizes >= SMALL_GROUP
    return large if (large & known_groups(names)).sum() >= 2 else np.ones_like(large)


def stated_groups(train: TrainingRows) -> Bools:
    """The groups that a method may set against each other, whatever their size."""
    return known_groups(train.group_names) | (train.rules == 1)


def gap_weights(train: TrainingRows) -> Floats | None:
    """What each row counts in a gap: its sampling weight, and nothing where its group is unknown.

    None where all count alike. A pre-processor's weights belong to the loss, and not here.
    """
    stated, weights = stated_groups(train)[train.groups], train.design.weights
    if (weights is None and stated.all()) or not stated.any():
        return None
    counted = stated * (1.0 if weights is None else weights)
    return np.asarray(counted / counted.mean())


def sampling_weights(train: TrainingRows) -> Floats:
    """With mean 1."""
    weights = train.design.weights
    return np.ones(len(train)) if weights is None else weights / weights.mean()


def adjustable_groups(train: TrainingRows, needed_outcomes: tuple[int, ...] = ()) -> Bools:
    """The groups to adjust: those that set the headline gap, and fewer rows only to get two.

    A rule fitted on a handful of rows is noise, and a constraint on them binds everyone else.
    `needed_outcomes` are those that a group must have for the compared rates to exist.
    """
    count = len(train.group_names)
    rarest = np.bincount(train.groups, minlength=count)
    for outcome in needed_outcomes:
        rows = np.bincount(train.groups[train.outcome == outcome], minlength=count)
        rarest = np.minimum(rarest, rows)
    headline = compared_groups(train)
    for marked in (headline & (rarest >= FEW_OF_AN_OUTCOME), headline & (rarest > 0)):
        if marked.sum() >= 2:
            return marked
    return stated_groups(train) & (rarest > 0)


def members(train: TrainingRows, groups: Bools) -> dict[int, Ints]:
    """The row positions of each marked group."""
    return {int(group): np.flatnonzero(train.groups == group) for group in np.flatnonzero(groups)}


def unadjusted_note(train: TrainingRows, adjusted: Bools) -> dict[str, list[str]]:
    """An entry for `chosen_` that names the groups left as the model decides them."""
    names = [name for name, done in zip(train.group_names, adjusted, strict=True) if not done]
    return {"groups_left_unadjusted": names} if names else {}
