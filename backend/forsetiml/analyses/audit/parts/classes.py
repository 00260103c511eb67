"""Tiers and classes: each value's share by group. One favorable value can hide the others."""

from collections.abc import Iterator

from forsetiml.analyses.audit import slices
from forsetiml.analyses.audit.context import Context
from forsetiml.analyses.audit.multiclass import class_flags
from forsetiml.analyses.audit.part import Compared, Part
from forsetiml.analyses.audit.slices import Slice
from forsetiml.metrics.reference import GroupComparison
from forsetiml.metrics.totals import Totals
from forsetiml.metrics.wording import listed, named, percent
from forsetiml.present.report import Block, Cell, Column, Finding, ResultTable
from forsetiml.tables.roles.assumptions import about_rows

HEADING = "Tiers and classes"


def compare_classes(context: Context, cumulative: bool = False) -> list[Slice]:
    if context.classes is None:
        return []
    flags = class_flags(context.classes, cumulative)
    totals = (Totals.of(context.grouped, context.reference, flags=own) for own in flags.values())
    return slices.slices_of(flags, (context.compare(each, among=len(flags))[0] for each in totals))


def _measure(context: Context) -> list[Slice]:
    return compare_classes(context.decided)


def _unevenness(found: GroupComparison) -> float:
    """The smaller share over the larger."""
    shares = found.rate.value or 0, found.reference_rate.value or 0
    return min(shares) / max(shares)


def most_uneven(classes: list[Slice]) -> list[slices.Placed]:
    """The values with a disparity, first the one whose shares are furthest from a ratio of 1."""
    worst = slices.worst_of_each(slices.disparities(slices.placed(classes)))
    return sorted(worst.items(), key=lambda each: _unevenness(each[1]))


def _tell(value: str, found: GroupComparison) -> str:
    sides = [
        (found.rate.value or 0, found.group),
        (found.reference_rate.value or 0, found.reference),
    ]
    (low, rarer), (high, commoner) = sorted(sides)
    times = f", {high / low:.1f} times as often" if low else ""
    return (
        f"{named(value)} goes to {percent(high)} of {named(commoner)} and {percent(low)} of "
        f"{named(rarer)}{times}."
    )


def _findings(audit: Compared, classes: list[Slice]) -> Iterator[Finding]:
    if audit.is_neutral:  # the part that usually states them has nothing else to say
        for text in about_rows(audit.spec.roles, audit.rows, audit.notices):
            yield Finding(code="assumption", topic="assumptions", text=text)
    uneven = most_uneven(classes)
    parity = audit.notions["statistical_parity"].verdict
    if uneven:
        text, others = _tell(*uneven[0]), [name for name, _ in uneven[1:]]
        text += f" The groups also differ in {listed(others)}." if others else ""
        hidden = parity != "disparity" and not audit.is_regression
        if hidden and not audit.is_neutral:
            text += f" The {audit.main_measure} does not show this."
        code = "uneven_classes" if audit.is_neutral or hidden else "classes"
        yield Finding(code=code, topic="classes", level="disparity", text=text)
    elif audit.spec.asks_for_classes():
        verdict = slices.worst_first(slices.placed(classes))[0][1].verdict
        text = "No value's share differs between the groups beyond both chance and the tolerance."
        text += " There are too few rows to rule it out." * (verdict == "inconclusive")
        code = "uneven_classes" if audit.is_neutral else "classes"
        yield Finding(code=code, topic="classes", level=verdict, text=text)


def _charts(audit: Compared, classes: list[Slice]) -> Iterator[Block]:
    title = "How often each value is given"
    yield slices.comparison_chart(audit, title, slices.placed(classes), shares=True)


def _tables(audit: Compared, classes: list[Slice]) -> dict[str, ResultTable]:
    first = classes[0].comparisons
    groups: list[list[Cell]] = [
        [found.group, *(each.comparisons[at].rate for each in classes)]
        for at, found in enumerate(first)
    ]
    shares = ResultTable(
        "Each value's share by group",
        [Column("Group"), *(Column(f"Share of {each.name}", "percent") for each in classes)],
        [[first[0].reference, *(each.comparisons[0].reference_rate for each in classes)], *groups],
    )
    title, rows = "Each value beside the reference", slices.placed(classes)
    compared = slices.comparison_table(audit, title, rows, "Value", shares=True)
    return {"class_shares": shares, "classes": compared}


PART = Part(
    "classes",
    HEADING,
    _measure,
    findings=_findings,
    charts=_charts,
    tables=_tables,
    asked_for=True,
    neutral=True,
    join=slices.merged,
)
