"""The standard table: each group beside the reference."""

from collections.abc import Iterator

from forsetiml.analyses.audit import slices
from forsetiml.analyses.audit.context import Context
from forsetiml.analyses.audit.part import Compared, Part
from forsetiml.analyses.audit.slices import Behind, Placed
from forsetiml.metrics.reference import GroupComparison
from forsetiml.metrics.wording import count, joined, named
from forsetiml.present.report import Block, Figure, Finding, ResultTable

_OTHERS_TOLD = 3


def _measure(context: Context) -> list[GroupComparison]:
    return context.compare(context.totals())[0]


def _rows(found: list[GroupComparison]) -> list[Placed]:
    return [("", each) for each in found]


def _counts_people(audit: Compared) -> bool:
    """Amounts have no shortfall, and a funnel's is that from end to end."""
    return not (audit.is_regression or audit.spec.stage)


def _findings(audit: Compared, found: list[GroupComparison]) -> Iterator[Finding]:
    by_group: dict[str, Behind] = {}
    for _, each in slices.disparities(_rows(found)):
        by_group.setdefault((behind := Behind.of(each)).group, behind)
    if not (by_group and _counts_people(audit)):
        return
    first, *others = by_group.values()
    others = [each for each in others if each.other == first.other]
    text = first.affected(slices.counted(audit), f"a favorable {audit.noun}")
    if others:
        told = [f"{count(each.shortfall.value or 0)} in {named(each.group)}" for each in others]
        more = [f"some in {len(told) - _OTHERS_TOLD} more groups"] * (len(told) > _OTHERS_TOLD)
        text += f" Further shortfalls: {joined(told[:_OTHERS_TOLD] + more)}."
    yield Finding(code="shortfall", topic="comparisons", text=text)


def _figures(audit: Compared, found: list[GroupComparison]) -> Iterator[Figure]:
    if _counts_people(audit):
        what = slices.counted(audit)
        for _, each in slices.worst_first(_rows(found))[:1]:
            title = f"{what.capitalize()} affected"
            yield slices.affected_figure(title, each, what, f"a favorable {audit.noun}")


def _charts(audit: Compared, found: list[GroupComparison]) -> Iterator[Block]:
    if len(found) > 1:
        yield slices.comparison_chart(audit, "How each group compares", _rows(found))


def _tables(audit: Compared, found: list[GroupComparison]) -> dict[str, ResultTable]:
    rows = _rows(sorted(found, key=slices.seriousness))
    notes = ["It counts the rows of all stages together."] * bool(audit.spec.stage)
    title = "Each group beside the reference"
    return {"comparisons": slices.comparison_table(audit, title, rows, notes=notes)}


PART = Part(
    "comparisons",
    "Comparisons",
    _measure,
    findings=_findings,
    figures=_figures,
    charts=_charts,
    tables=_tables,
)
