"""The tables and charts that a review's sentences rest on, in the page's own plain words."""

from collections.abc import Iterator, Sequence

from forsetiml.analyses.audit.result import Audit
from forsetiml.analyses.audit.slices import Placed, gap_unit
from forsetiml.analyses.review.answers import ERRORS, comparisons_of, shown
from forsetiml.analyses.review.found import rates_of
from forsetiml.analyses.review.problem import evidence_id
from forsetiml.analyses.review.words import RANGES, Words
from forsetiml.metrics.wording import Unit, named
from forsetiml.present.report import (
    LEVELS,
    Axis,
    Block,
    Cell,
    Column,
    IntervalChart,
    ResultTable,
    Section,
)

_MOST_CHARTED = 20


def measure_of(audit: Audit) -> tuple[str, Unit]:
    words = Words(audit)
    if audit.is_regression:
        return f"Average {named(words.decided)}", "number"
    return f"Share who {words.got}", "percent"


def comparison_table(
    audit: Audit, title: str, rows: Sequence[Placed], label: str = ""
) -> ResultTable:
    """`label` heads the names of the segments, stages or periods."""
    (measure, unit), rows = measure_of(audit), [row for row in rows if shown(audit, row[1])]
    reference = named(rows[0][1].reference) if rows else "the reference"
    columns = [
        *[Column(label)] * bool(label),
        Column("Group"),
        Column(Words(audit).people.capitalize(), "count"),
        Column(measure, unit),
        Column(f"In {reference}", unit),
        Column("Gap", gap_unit(audit)),
        Column("Verdict", is_verdict=True),
    ]
    cells: list[list[Cell]] = [
        [
            *[name] * bool(label),
            *(each.group, each.n, each.rate, each.reference_rate, each.difference),
            LEVELS[each.verdict],
        ]
        for name, each in rows
    ]
    note = (
        f"Each group is compared with {reference}, and a gap below zero means that it is behind. "
        f"{RANGES}"
    )
    return ResultTable(title, columns, cells, [note])


def rates_chart(audit: Audit, column: str) -> IntervalChart:
    (measure, unit), own = measure_of(audit), audit.each()[column]
    rates = rates_of(audit)[column]
    order = [group.name for group in own.groups if group.name in list(rates)[:_MOST_CHARTED]]
    return IntervalChart(
        f"{measure}, by {named(column)}",
        Axis(measure, unit, [0]),
        [(name, rates[name]) for name in order],
        "The lines show how far each figure could be off by chance.",
    )


def group_evidence(audit: Audit) -> Iterator[Section]:
    for column, own in audit.each().items():
        rows = [("", each) for each in comparisons_of(own)]
        blocks: list[Block] = [comparison_table(own, f"The groups of {named(column)}", rows)]
        if rows:
            blocks.insert(0, rates_chart(audit, column))
        blocks += _adjusted(own)
        if ERRORS.keys() <= own.notions.keys():
            blocks.append(_mistakes(own))
        yield Section(f"Each group by {column}", blocks, evidence_id(audit, column))


def _adjusted(audit: Audit) -> list[ResultTable]:
    unit = gap_unit(audit)
    columns = [Column("Group"), Column("Whole gap", unit), Column("Among people alike", unit)]
    large = {each.group for each in comparisons_of(audit)}
    rows: list[list[Cell]] = [
        [e.group, e.raw, e.adjusted] for e in audit.adjusted if e.group in large
    ]
    return [ResultTable("Allowing for the reasons that you accept", columns, rows)] * bool(rows)


def _mistakes(audit: Audit) -> ResultTable:
    columns = [
        Column("Group"),
        Column("Turned down, of those whose outcome was good", "percent"),
        Column("Accepted, of those whose outcome was bad", "percent"),
    ]
    rows: list[list[Cell]] = [
        [each.name, each.rates["false_negative_rate"], each.rates["false_positive_rate"]]
        for each in audit.groups
    ]
    return ResultTable("Wrong decisions", columns, rows)
