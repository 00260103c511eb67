"""A funnel: each stage among those who reach it, and the whole way from end to end."""

from collections.abc import Iterator
from itertools import chain

import numpy as np
import pandas as pd

from forsetiml.analyses.audit import slices
from forsetiml.analyses.audit.context import PARITY, Context
from forsetiml.analyses.audit.dividing import used_labels
from forsetiml.analyses.audit.part import Compared, Part
from forsetiml.analyses.audit.slices import Behind, Slice
from forsetiml.errors import InputError
from forsetiml.metrics import wording
from forsetiml.metrics.funnel import end_to_end
from forsetiml.metrics.reference import GroupComparison
from forsetiml.metrics.wording import named
from forsetiml.present.report import Block, Figure, Finding, ResultTable
from forsetiml.schema import Floats, Result
from forsetiml.tables.cells import compact
from forsetiml.tables.spelling import quote

_MOST_STAGES = 30
_WHOLE = "End to end"
_NOTABLE_SHARE = 0.05


class Stages(Result):
    rows: list[Slice]
    """In the funnel's order."""
    overall: list[GroupComparison]
    """Of the chance to pass every stage, among those who enter the first."""
    left_out: int
    """Rows without a stage, or of someone who had failed an earlier one."""


def _measure(context: Context) -> Stages | None:
    return measure_stages(context.decided) if context.spec.stage else None


def measure_stages(context: Context, flags: Floats | None = None, notion: str = PARITY) -> Stages:
    if context.grouped.regression:
        raise InputError("A stage is passed or not, so a funnel cannot be of amounts.", "stage")
    stages = _without_those_out(context, _in_order(context))
    totals = context.totals(stages, flags)
    return Stages(
        rows=slices.slices_of(totals.slices, context.compare(totals, notion)),
        overall=context.compare(end_to_end(totals), notion)[0],
        left_out=context.grouped.domains.where(stages.codes < 0).rows.sum(),
    )


def _in_order(context: Context) -> pd.Categorical:
    """Numbers are their own order. Otherwise a later stage has fewer rows, or fewer who pass."""
    column, grouped = str(context.spec.stage), context.grouped
    stages = used_labels(context.problem, column, "stage")
    if not 1 < (count := len(stages.categories)) <= _MOST_STAGES:
        message = f"A funnel has 2 to {_MOST_STAGES} stages, and {quote(column)} gives {count:,}."
        raise InputError(message, "stage")
    known = stages.codes >= 0
    by_stage = grouped.design.take(known).by(stages.codes[known], count)
    passed = by_stage.where(grouped.decisions[known] == 1).rows
    if (
        grouped.design.people is None
        and np.ptp(by_stage.rows) == 0 < (by_stage.rows - passed).sum()
    ):
        raise InputError(
            f"Every {quote(column)} has as many rows, so people who failed one seem to be listed "
            "in the next. Name the column of the person, or leave those rows out.",
            "stage",
        )
    if context.table.kind(column) == "numeric":
        return stages
    return stages.reorder_categories(stages.categories[np.lexsort((-passed, -by_stage.rows))])


def _without_those_out(context: Context, stages: pd.Categorical) -> pd.Categorical:
    """A row after its person's failure would count that failure twice."""
    people, count = context.grouped.design.people, len(stages.categories)
    if people is None:
        return stages
    known = stages.codes >= 0
    of_row, visits = pd.factorize((people * count + stages.codes)[known])
    failed = visits[np.bincount(of_row, context.grouped.decisions[known]) == 0]
    out_after = np.full(people.max() + 1, count)
    np.minimum.at(out_after, failed // count, failed % count)
    codes = np.where(stages.codes > out_after[people], -1, stages.codes)
    return compact(pd.Categorical.from_codes(codes, stages.categories))


def _join(of_columns: list[Stages]) -> Stages:
    return Stages(
        rows=slices.merged(each.rows for each in of_columns),
        overall=list(chain(*(each.overall for each in of_columns))),
        left_out=of_columns[0].left_out,
    )


def _whole(stages: Stages) -> list[slices.Placed]:
    return [(_WHOLE, each) for each in stages.overall]


def _findings(audit: Compared, stages: Stages) -> Iterator[Finding]:
    for _, found in slices.worst_first(_whole(stages))[:1]:
        behind = Behind.of(found)
        text = f"From end to end, the share that passes every stage is {behind.rates(audit)}."
        if found.verdict == "disparity":
            text += " " + behind.affected("people", "passed them all")
        elif found.verdict == "inconclusive":
            text += " There are too few rows to tell whether that is within tolerance."
        yield Finding(code="end_to_end", topic="stages", level=found.verdict, text=text)
    if worst := slices.worst_of_each(slices.disparities(slices.placed(stages.rows))):
        told = [
            f"At {named(name)}, the rate is {Behind.of(e).rates(audit)}."
            for name, e in worst.items()
        ]
        yield Finding(
            code="stage_disparities", topic="stages", level="disparity", text=" ".join(told)
        )
    yield Finding(code="assumption", topic="assumptions", text=_assumed(stages))


def _assumed(stages: Stages) -> str:
    text = f"The stages are taken in the order {', '.join(named(e.name) for e in stages.rows)}."
    for earlier, later in zip(stages.rows, stages.rows[1:], strict=False):
        (_, passed), (entered, _) = _counts(earlier), _counts(later)
        if abs(entered - passed) > _NOTABLE_SHARE * passed:
            text += (
                f" About {wording.count(passed)} pass {named(earlier.name)} and {entered:,} enter "
                f"{named(later.name)}; the end-to-end rate takes them to be alike."
            )
    if stages.left_out:
        text += f" Left out, with no stage or after a failed one: {wording.rows(stages.left_out)}."
    return text


def _counts(stage: Slice) -> tuple[int, float]:
    """How many of the known groups' rows it has, and about how many of them pass."""
    first = stage.comparisons[0]
    sides = [(first.reference_n, first.reference_rate), *((e.n, e.rate) for e in stage.comparisons)]
    return sum(n for n, _ in sides), sum(n * (rate.value or 0) for n, rate in sides)


def _figures(_audit: Compared, stages: Stages) -> Iterator[Figure]:
    for _, found in slices.worst_first(_whole(stages))[:1]:
        yield slices.affected_figure(
            "People affected, end to end", found, "people", "passed every stage"
        )
        caption = f"The share of {named(found.group)} over that of {named(found.reference)}."
        yield Figure("Impact ratio, end to end", found.ratio, "number", caption, found.verdict)


def _rows(stages: Stages) -> list[slices.Placed]:
    return [*slices.placed(stages.rows), *_whole(stages)]


def _charts(audit: Compared, stages: Stages) -> Iterator[Block]:
    yield slices.comparison_chart(audit, "Stage by stage", _rows(stages))


def _tables(audit: Compared, stages: Stages) -> dict[str, ResultTable]:
    notes = [
        "A stage's rate is among those who reach it. From end to end it is their product.",
        *slices.about_all_decided(audit),
    ]
    title = "Each stage, and end to end"
    return {"stages": slices.comparison_table(audit, title, _rows(stages), "Stage", notes)}


PART = Part(
    "stages",
    "Funnel",
    _measure,
    findings=_findings,
    figures=_figures,
    charts=_charts,
    tables=_tables,
    asked_for=True,
    join=_join,
)
