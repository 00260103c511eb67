"""Within segments, such as job or branch: each, their pooled figure, and whether they differ."""

import math
from collections.abc import Iterator
from itertools import chain
from typing import Literal

import numpy as np

from forsetiml.analyses.audit import slices
from forsetiml.analyses.audit.context import PARITY, Context
from forsetiml.analyses.audit.dividing import used_segments
from forsetiml.analyses.audit.part import Compared, Part
from forsetiml.analyses.audit.slices import Behind, Slice
from forsetiml.metrics.assessment import Verdict
from forsetiml.metrics.estimate import Estimate
from forsetiml.metrics.reference import GroupComparison
from forsetiml.metrics.stratum_pooling import pool
from forsetiml.metrics.totals import Totals
from forsetiml.metrics.wording import STYLES, count, listed, named, number, with_interval
from forsetiml.present.gap_parts import unsigned
from forsetiml.present.report import (
    LEVELS,
    Block,
    Cell,
    Column,
    Figure,
    Finding,
    Level,
    ResultTable,
)
from forsetiml.schema import Floats, Result

Pattern = Literal["hides", "reverses", "explains"]
"""What pooling all rows does to the gap within segments; or that the segments explain it."""

_OPENINGS: dict[Pattern, str] = {
    "hides": "Pooling hides a gap.",
    "reverses": "Pooling reverses the gap.",
    "explains": "The overall gap comes from how the groups are spread over the segments.",
}
_APART = "No segment has rows of both groups."
_ROUNDING = 1e-9
_SEGMENTS_TOLD = 3
_DIFFERING = 0.05


class PooledComparison(Result):
    """One group beside the reference within segments, with Mantel and Haenszel's weights."""

    column: str
    group: str
    reference: str
    n: int
    """The group's rows in the segments that also have rows of the reference."""
    odds_ratio: Estimate
    """The group's odds of the favorable decision over the reference's."""
    ratio: Estimate
    difference: Estimate
    p_value: float | None
    """That of the Cochran-Mantel-Haenszel test."""
    homogeneity_p: float | None
    """Of the gap being the same in every segment; None where under two are large enough."""
    shortfall: float | None
    """The sum of the segments' shortfalls."""
    verdict: Verdict
    together: GroupComparison
    """Over all rows, regardless of segment."""
    pattern: Pattern | None


class Segments(Result):
    rows: list[Slice]
    """One for each segment."""
    pooled: list[PooledComparison]
    """Each group's figures over all segments."""
    reverses: bool
    """Whether some group's gap over all rows is beyond chance, and opposite to that within."""


def _measure(context: Context) -> Segments | None:
    return measure_segments(context.decided) if context.spec.within else None


def measure_segments(
    context: Context, flags: Floats | None = None, notion: str = PARITY
) -> Segments:
    segments = used_segments(context.problem, context.spec.within, context.spec.every)
    overall = context.compare(context.totals(None, flags), notion)[0]
    return segments_of(context, context.totals(segments, flags), overall, notion)


def segments_of(
    context: Context, totals: Totals, overall: list[GroupComparison], notion: str = PARITY
) -> Segments:
    by_segment, found = context.compare(totals, notion), pool(totals)
    verdicts = found.verdicts(context.spec.tolerances_of(notion), context.alpha)
    pooled = []
    for place, code in enumerate(np.flatnonzero(totals.others)):
        own = [row[place] for row in by_segment if row[place].difference.value is not None]
        reason = "One of the rates is 0 or 1 in every segment." if own else _APART
        odds = Estimate.undefined("It is defined for yes-or-no decisions, not for amounts.")
        one = PooledComparison(
            column=overall[place].column,
            group=totals.groups[code],
            reference=context.reference,
            n=sum(each.n for each in own),
            odds_ratio=found.odds_ratio.at(code).estimate(reason) if found.odds_ratio else odds,
            ratio=found.ratio.at(code).estimate(overall[place].ratio.reason or reason),
            difference=found.difference.at(code).estimate(_APART),
            p_value=_defined(found.p_value[code]),
            homogeneity_p=_defined(found.differing.overall[code]),
            shortfall=sum(e.shortfall or 0 for e in own) if own and found.odds_ratio else None,
            verdict=str(verdicts[code]),
            together=overall[place],
            pattern=None,
        )
        pooled.append(one.model_copy(update={"pattern": _pattern(one, own, context.alpha)}))
    return Segments(
        rows=slices.slices_of(totals.slices, by_segment),
        pooled=pooled,
        reverses=any(each.pattern == "reverses" for each in pooled),
    )


def _defined(value: float) -> float | None:
    return value if math.isfinite(value) else None


def _pattern(found: PooledComparison, own: list[GroupComparison], alpha: float) -> Pattern | None:
    together, within = found.together, found.difference.value
    if within is None:
        return None
    overall = together.difference.value or 0
    real = together.p_value is not None and together.p_value < alpha
    matters = "disparity" in (together.verdict, found.verdict)
    if real and matters and within / overall < -_ROUNDING:
        return "reverses"
    in_some = any(each.verdict == "disparity" for each in own)
    if together.verdict != "disparity":
        return "hides" if in_some or found.verdict == "disparity" else None
    gone = found.verdict != "disparity" and not in_some and abs(within) < abs(overall) / 2
    # With little overlap, the interval may still hold the whole gap.
    excluded = not (found.difference.low or 0) <= overall <= (found.difference.high or 0)
    return "explains" if gone and excluded else None


def _join(of_columns: list[Segments]) -> Segments:
    return Segments(
        rows=slices.merged(each.rows for each in of_columns),
        pooled=list(chain(*(each.pooled for each in of_columns))),
        reverses=any(each.reverses for each in of_columns),
    )


def leading(segments: Segments) -> PooledComparison:
    def seriousness(found: PooledComparison) -> tuple[bool, bool, bool, float]:
        misleads = found.pattern in ("hides", "reverses")
        reach = abs(found.difference.value or 0) * min(found.n, found.together.reference_n)
        return found.verdict == "disparity", misleads, found.pattern is not None, reach

    return max(segments.pooled, key=seriousness)


def tell_pooled(audit: Compared, found: PooledComparison, columns: list[str]) -> str:
    group, reference, style = named(found.group), named(found.reference), audit.gap_style
    if (within := found.difference.value) is None:
        return f"{group} cannot be compared with {reference} within {listed(columns)}. {_APART}"
    overall = found.together.difference.value or 0
    text = (
        f"Over all rows, the {audit.main_measure} of {group} is {style(abs(overall))} "
        f"{'below' if overall < 0 else 'above'} that of {reference}. Within each {listed(columns)} "
        f"it is on average {'lower' if within < 0 else 'higher'} by "
        f"{with_interval(unsigned(found.difference), style)}"
    )
    if (found.difference.low or 0) <= 0 <= (found.difference.high or 0):
        return f"{text}, which chance could explain."
    has_ratio = found.ratio.value is not None and not audit.is_regression
    return f"{text}, a ratio of {number(found.ratio.value or 0)}." if has_ratio else f"{text}."


def _findings(audit: Compared, segments: Segments) -> Iterator[Finding]:
    first, single = leading(segments), slices.disparities(slices.placed(segments.rows))
    text = tell_pooled(audit, first, audit.spec.within)
    others = [e.group for e in segments.pooled if e.verdict == "disparity" and e != first]
    text += f" There is also a disparity for {listed(others)}." if others else ""
    if first.homogeneity_p is not None and first.homogeneity_p < _DIFFERING:
        chance = STYLES["p_value"](first.homogeneity_p)
        text += f" The segments differ (p-value {chance}), so the average does not speak for each."
    if first.pattern in ("reverses", "explains"):
        text += " This takes the segments as given: who ends up in which can itself be unequal."
    # An average must not read as a pass beside a segment that fails.
    level: Level = "note" if single and first.verdict != "disparity" else first.verdict
    said = [Finding(code="segments", topic="segments", level=level, text=text)]
    if single:
        text = _tell_single(audit, single, len(segments.rows))
        said.append(
            Finding(code="segment_disparities", topic="segments", level="disparity", text=text)
        )
    if first.pattern == "hides" and first.verdict != "disparity":
        said.reverse()
    if first.pattern:
        opened = {"code": "pooling_misleads", "text": f"{_OPENINGS[first.pattern]} {said[0].text}"}
        said[0] = said[0].model_copy(update=opened)
    yield from said


def _tell_single(audit: Compared, found: list[slices.Placed], segments: int) -> str:
    worst = slices.worst_of_each(found)
    told = [f"In {named(name)}: {Behind.of(each).rates(audit)}." for name, each in worst.items()]
    opening = (
        f"{len(worst):,} of the {segments:,} segments {'has' if len(worst) == 1 else 'have'} a "
        f"disparity in the {audit.main_measure}, after allowing for their number."
    )
    return " ".join([opening, *told[:_SEGMENTS_TOLD]])


def _figures(audit: Compared, segments: Segments) -> Iterator[Figure]:
    first = leading(segments)
    if (shortfall := first.shortfall) is not None and shortfall >= 1:
        what = slices.counted(audit)
        caption = (
            f"At the rate of {named(first.reference)} in their own segment, {count(shortfall)} "
            f"more of the {first.n:,} {what} of {named(first.group)} would have a favorable "
            f"{audit.noun}."
        )
        title = f"{what.capitalize()} affected within segments"
        yield Figure(title, Estimate(value=shortfall), "count", caption, first.verdict)


def _charts(audit: Compared, segments: Segments) -> Iterator[Block]:
    first = leading(segments)
    summaries: dict[str, PooledComparison | GroupComparison] = {
        "Within segments, pooled": first,
        "All rows together": first.together,
    }
    below = [(name, first.group, each.ratio, each.difference) for name, each in summaries.items()]
    yield slices.comparison_chart(audit, "Segment by segment", slices.placed(segments.rows), below)


def _tables(audit: Compared, segments: Segments) -> dict[str, ResultTable]:
    unit, amounts = slices.gap_unit(audit), audit.is_regression
    columns = {
        "n": Column(slices.counted(audit).capitalize(), "count"),
        "difference": Column("Difference within", unit),
        "ratio": Column("Ratio", "number"),
        **({} if amounts else {"odds_ratio": Column("Odds ratio", "number")}),
        "p_value": Column("p-value", "p_value"),
        "homogeneity_p": Column("p-value that segments are alike", "p_value"),
    }
    rows: list[list[Cell]] = [
        [
            each.group,
            each.together.difference,
            *(getattr(each, key) for key in columns),
            LEVELS[each.verdict],
        ]
        for each in segments.pooled
    ]
    note = (
        f"Against {named(segments.pooled[0].reference)}, with Mantel and Haenszel's weights. Only "
        "segments with rows of both groups count. The test of segments being alike is "
        + ("Cochran's." if amounts else "Breslow and Day's.")
    )
    heads = [Column("Group"), Column("Difference over all rows", unit), *columns.values()]
    each_segment = slices.placed(segments.rows)
    return {
        "pooled": ResultTable(
            "Pooled within segments", [*heads, Column("Verdict", is_verdict=True)], rows, [note]
        ),
        "segments": slices.comparison_table(
            audit,
            "Each segment, the most serious first",
            sorted(each_segment, key=lambda row: slices.seriousness(row[1])),
            "Segment",
            slices.about_all_decided(audit),
        ),
    }


PART = Part(
    "segments",
    "Within segments",
    _measure,
    findings=_findings,
    figures=_figures,
    charts=_charts,
    tables=_tables,
    asked_for=True,
    join=_join,
)
