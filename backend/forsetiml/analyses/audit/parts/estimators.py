"""For groups that are known only as probabilities: the two estimates, and what each assumes."""

from collections.abc import Iterator

from forsetiml.analyses.audit.context import Context
from forsetiml.analyses.audit.part import Compared, Part
from forsetiml.metrics.estimate import Estimate
from forsetiml.metrics.wording import Unit, named
from forsetiml.present.report import Axis, Block, Column, Finding, IntervalChart, ResultTable
from forsetiml.schema import Result


class GroupEstimates(Result):
    name: str
    least_squares: Estimate
    """The rate or mean that every other figure of the audit uses."""
    weighted: Estimate


def _measure(_: Context) -> list[GroupEstimates]:
    """Known groups need no estimate. `ProbableAuditor` makes them for those that are not."""
    return []


def _assumptions(audit: Compared) -> list[str]:
    return [
        "Least squares assumes that the probabilities are calibrated for these people, and that "
        f"what they were made from, such as surname and place, goes with the {audit.noun} only "
        "through the group.",
        f"Weighting assumes that the group says nothing about the {audit.noun} once the "
        "probabilities are known, so it hides most of a gap that the group itself makes.",
    ]


def _findings(audit: Compared, found: list[GroupEstimates]) -> Iterator[Finding]:
    by_name, style = {each.name: each for each in found}, audit.gap_style
    low, high = by_name[audit.pair.unprivileged], by_name[audit.pair.privileged]
    squares = (high.least_squares.value or 0) - (low.least_squares.value or 0)
    weighted = (high.weighted.value or 0) - (low.weighted.value or 0)
    opening = (
        "Nobody's group is known, so each group's figure is estimated by least squares on the "
        f"probabilities, and its size is their sum. The gap between {named(low.name)} and "
        f"{named(high.name)} is {style(squares)} that way, and {style(weighted)} by weighting."
    )
    text = " ".join([opening, *_assumptions(audit)])
    yield Finding(code="group_probabilities", topic="estimators", text=text)


def _unit(audit: Compared) -> Unit:
    return "number" if audit.is_regression else "percent"


def _charts(audit: Compared, found: list[GroupEstimates]) -> Iterator[Block]:
    rows = [
        (f"{each.name}, {method}", estimate)
        for each in found
        for method, estimate in (("least squares", each.least_squares), ("weighted", each.weighted))
    ]
    axis = Axis(audit.main_measure.capitalize(), _unit(audit))
    yield IntervalChart(
        "Both estimates of each group", axis, rows, "Weighting draws the groups together."
    )


def _tables(audit: Compared, found: list[GroupEstimates]) -> dict[str, ResultTable]:
    table = ResultTable(
        f"The {audit.main_measure} by both methods",
        [Column("Group"), Column("Least squares", _unit(audit)), Column("Weighted", _unit(audit))],
        [[each.name, each.least_squares, each.weighted] for each in found],
        _assumptions(audit),
    )
    return {"estimators": table}


PART = Part(
    "estimators",
    "Groups known as probabilities",
    _measure,
    findings=_findings,
    charts=_charts,
    tables=_tables,
    asked_for=True,
    neutral=True,
)
