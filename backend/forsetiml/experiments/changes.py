"""Which groups a mitigation helped and hurt."""

import numpy as np
from scipy import stats

from forsetiml.experiments.results import GroupChange
from forsetiml.metrics.estimate import Estimate
from forsetiml.metrics.observations import Observations
from forsetiml.schema import Floats, ProblemKind


def decision_shifts(before: Floats, after: Floats) -> Floats:
    """Each row's change, where a difference in the last digits is none."""
    return np.where(np.isclose(before, after, rtol=1e-9, atol=0), 0.0, after - before)


def group_changes(before: Floats, after: Observations) -> list[GroupChange]:
    assert after.decisions is not None
    assert after.outcome is not None
    shifts = decision_shifts(before, after.decisions)
    errors = np.abs(after.decisions - after.outcome) - np.abs(before - after.outcome)
    changes = []
    for code, name in enumerate(after.groups.categories):
        members = after.groups.codes == code
        changes.append(
            GroupChange(
                name=str(name),
                n=int(members.sum()),
                gained=int((shifts[members] > 0).sum()),
                lost=int((shifts[members] < 0).sum()),
                decision_change=paired_change(shifts[members], after.kind),
                error_change=paired_change(errors[members], after.kind),
            )
        )
    return changes


def paired_change(differences: Floats, kind: ProblemKind) -> Estimate:
    """The mean of per-row differences, with Bonett and Price's interval for paired rates."""
    count, mean = len(differences), float(differences.mean())
    if kind == "classification":
        up, down = ((int((differences == sign).sum()) + 1) / (count + 2) for sign in (1, -1))
        margin = stats.norm.ppf(0.975) * np.sqrt((up + down - (up - down) ** 2) / (count + 2))
        low, high = np.clip([up - down - margin, up - down + margin], -1, 1)
        return Estimate(value=mean, low=min(low, mean), high=max(high, mean))
    if count < 2:
        return Estimate(value=mean, reason="One row gives no interval.")
    margin = stats.t.ppf(0.975, count - 1) * differences.std(ddof=1) / np.sqrt(count)
    return Estimate(value=mean, low=mean - margin, high=mean + margin)
