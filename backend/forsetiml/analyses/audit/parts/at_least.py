"""Where the values have an order, the share that gets each one or a better one."""

from collections.abc import Iterator

from forsetiml.analyses.audit import slices
from forsetiml.analyses.audit.context import Context
from forsetiml.analyses.audit.part import Compared, Part
from forsetiml.analyses.audit.parts.classes import HEADING, compare_classes
from forsetiml.analyses.audit.slices import Behind, Slice
from forsetiml.metrics.wording import named, percent
from forsetiml.present.report import Block, Finding, ResultTable


def _measure(context: Context) -> list[Slice]:
    return compare_classes(context.decided, cumulative=True) if context.spec.order else []


def _rows(steps: list[Slice]) -> list[slices.Placed]:
    """Everyone gets at least the worst."""
    return slices.placed(steps[1:])


def _findings(audit: Compared, steps: list[Slice]) -> Iterator[Finding]:
    for name, found in slices.disparities(_rows(steps))[:1]:
        behind = Behind.of(found)
        text = (
            f"{named(name)} or better goes to {percent(behind.rate)} of {named(behind.group)} and "
            f"{percent(behind.other_rate)} of {named(behind.other)}, the widest gap at any step. "
        )
        text += behind.affected(slices.counted(audit), "that")
        yield Finding(code="at_least", topic="classes", level="disparity", text=text)


def _charts(audit: Compared, steps: list[Slice]) -> Iterator[Block]:
    rows = [(f"At least {name}", found) for name, found in _rows(steps)]
    yield slices.comparison_chart(audit, "Each value or a better one", rows, shares=True)


def _tables(audit: Compared, steps: list[Slice]) -> dict[str, ResultTable]:
    title = "Each value or a better one, beside the reference"
    return {
        "at_least": slices.comparison_table(audit, title, _rows(steps), "At least", shares=True)
    }


PART = Part(
    "at_least",
    "Cumulative shares",
    _measure,
    findings=_findings,
    charts=_charts,
    tables=_tables,
    heading=HEADING,
    asked_for=True,
    join=slices.merged,
)
