"""The rate that an audit is mainly about, and how its numbers are written."""

from itertools import compress

from forsetiml.analyses.audit.result import Audit
from forsetiml.metrics import wording
from forsetiml.metrics.assessment import Assessment, GroupResult
from forsetiml.metrics.confusion import CELLS, counted_cells
from forsetiml.metrics.estimate import Estimate
from forsetiml.metrics.grouping import headline_groups, known_groups


def is_regression(audit: Audit) -> bool:
    return audit.spec.roles.problem == "regression"


def main_rate(audit: Audit) -> str:
    if not is_regression(audit):
        return "selection_rate"
    return "mean_outcome" if audit.audited == "outcomes" else "mean_prediction"


def judged_noun(audit: Audit) -> str:
    if audit.audited == "outcomes":
        return "outcome"
    return "prediction" if is_regression(audit) else "decision"


def of_all_decided(audit: Audit) -> Audit | None:
    """The audit with the dropped rows' decisions counted, for sentences about them."""
    return audit.model_copy(update=dict(audit.all_decided)) if audit.all_decided else None


def counted_groups(assessment: Assessment) -> list[GroupResult]:
    """Those that may set a headline gap."""
    groups = assessment.groups
    counted = headline_groups([group.name for group in groups], [group.n for group in groups])
    return list(compress(groups, counted))


def uncounted_groups(assessment: Assessment) -> dict[str, list[GroupResult]]:
    """The others, as `small` and `unknown`."""
    counted = {group.name for group in counted_groups(assessment)}
    others = [group for group in assessment.groups if group.name not in counted]
    known = known_groups([group.name for group in others])
    return {"small": list(compress(others, known)), "unknown": list(compress(others, ~known))}


def rate_of(assessment: Assessment, group: str, rate: str) -> Estimate:
    return next(each.rates[rate] for each in assessment.groups if each.name == group)


def rows_behind(assessment: Assessment, group: str, rate: str) -> int:
    """How many of a group's rows its rate is a share of."""
    cells = counted_cells(rate)
    if len(cells) == len(CELLS):  # without outcomes, the cells are not known
        return next(each.n for each in assessment.groups if each.name == group)
    return round(sum(rate_of(assessment, group, cell).value or 0 for cell in cells))


def styles(is_rate: bool) -> tuple[wording.Style, wording.Style]:
    """For a value, and for a difference of two."""
    return (wording.percent, wording.points) if is_rate else (wording.number, wording.number)
