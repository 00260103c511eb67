"""Which groups a mitigation helped and hurt."""

import numpy as np

from forsetiml.metrics.estimate import Estimate
from forsetiml.metrics.grouped import GroupedRows
from forsetiml.metrics.observations import Observations
from forsetiml.metrics.paired import mean_changes
from forsetiml.schema import Floats, Result


class GroupChange(Result):
    """How one group's test rows fare, against the baseline on the same rows."""

    name: str
    n: int
    gained: int
    """Rows whose decision turned favorable; for regression, whose prediction rose."""
    lost: int
    decision_change: Estimate
    """The change in selection rate; for regression in the mean prediction."""
    error_change: Estimate
    """The change in error rate; for regression in mean absolute error."""


def decision_shifts(before: Floats, after: Floats) -> Floats:
    """Each row's change, where a difference in the last digits is none."""
    return np.where(np.isclose(before, after, rtol=1e-9, atol=0), 0.0, after - before)


def group_changes(before: Floats, after: Observations) -> list[GroupChange]:
    grouped = GroupedRows(after)
    groups, shifts = grouped.domains, decision_shifts(before, grouped.decisions)
    errors = np.abs(grouped.decisions - grouped.outcome) - np.abs(before - grouped.outcome)
    gained, lost = groups.where(shifts > 0).rows, groups.where(shifts < 0).rows
    decision_changes, error_changes = (
        mean_changes(each, groups, after.kind).estimates("The group has no rows.")
        for each in (shifts, errors)
    )
    return [
        GroupChange(
            name=name,
            n=int(groups.rows[code]),
            gained=int(gained[code]),
            lost=int(lost[code]),
            decision_change=decision_changes[code],
            error_change=error_changes[code],
        )
        for code, name in enumerate(grouped.names)
    ]
