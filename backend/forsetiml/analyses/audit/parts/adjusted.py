"""Why: the gap that remains among people alike in the legitimate columns, and each one's part."""

from collections.abc import Iterator

import numpy as np

from forsetiml.analyses.audit.context import Context
from forsetiml.analyses.audit.part import Compared, Part
from forsetiml.analyses.audit.parts.notions import notion_finding
from forsetiml.metrics.adjusted.gaps import AdjustedGap, Adjustment
from forsetiml.metrics.assessment import Assessment, Verdict
from forsetiml.metrics.grouped import UnanswerableError
from forsetiml.metrics.intervals import Interval
from forsetiml.metrics.reference import verdicts_of
from forsetiml.metrics.wording import listed, named, with_interval
from forsetiml.present.gap_parts import (
    LITTLE_OVERLAP,
    MOST_WATERFALLS,
    GapWords,
    excludes_zero,
    method,
    unsigned,
    widest,
)
from forsetiml.present.report import LEVELS, Block, Column, Finding, Paragraph, ResultTable

_CONDITIONAL = "conditional_statistical_parity"
_ORDER = ("disparity", "inconclusive", "within_tolerance")
_ASSUMES = (
    "This takes those columns as justified and as free of bias themselves; a justified factor "
    "that they lack stays in the remainder."
)


class JudgedGap(AdjustedGap):
    verdict: Verdict
    """On the adjusted gap, by the audit's tolerances."""


def _measure(context: Context) -> list[JudgedGap]:
    _, grouped = context.grouped.strata, context.grouped  # says why, where no column is legitimate
    adjustment = Adjustment(
        grouped.decisions,
        grouped.given.groups,
        context.reference,
        context.problem.columns[context.spec.roles.legitimate],
        grouped.design,
        context.spec.straight_lines,
        context.alpha,
    )
    if not (gaps := adjustment.gaps()):
        raise UnanswerableError("There is no known group besides the reference.")
    return [JudgedGap(**dict(gap), verdict=_verdict(context, gap)) for gap in gaps]


def _verdict(context: Context, gap: AdjustedGap) -> Verdict:
    """Its ratio is the group's rate over the rate that it would have without the adjusted gap."""
    grouped, found = context.grouped, gap.adjusted
    if found.value is None:
        return "inconclusive"
    ends = np.array([found.value, found.low, found.high], float)
    rate = grouped.selection.value[grouped.names.index(gap.group)]
    if grouped.regression:
        scale = 2 * np.sqrt(grouped.design.variance(grouped.decisions)) or 1
        sides = [(rate, ends)] if grouped.decisions.min() >= 0 else []
    else:
        scale, sides = 1, [(rate, ends), (1 - rate, -ends[[0, 2, 1]])]
    with np.errstate(divide="ignore", invalid="ignore"):
        ratios = [
            np.where(by == 0, 1, np.where(own > by, own / (own - by), np.inf)) for own, by in sides
        ]
    judged = Interval(*ends / scale), [Interval(*each) for each in ratios]
    tolerances = context.spec.tolerances_of(_CONDITIONAL)
    verdict: Verdict = verdicts_of(*judged, np.array(gap.clear), tolerances).item()
    # A group with only one kind of decision leaves no residuals, and so seems certain.
    one_kind = not grouped.regression and rate in (0, 1)
    return "inconclusive" if one_kind and verdict == "within_tolerance" else verdict


def _amend(_: Context, assessment: Assessment, gaps: list[JudgedGap]) -> Assessment:
    """Thin strata must not let a gate pass what the adjusted gap has found."""
    notion = assessment.notions.get(_CONDITIONAL)
    found = [gap.group for gap in gaps if gap.verdict == "disparity"]
    if notion is None or notion.verdict == "disparity" or not found:
        return assessment
    explanation = (
        f"The strata alone do not show it, but the adjusted gap, which uses all rows, finds a "
        f"disparity between {listed(found)} and {named(gaps[0].reference)}."
    )
    amended = notion.doubted(explanation, verdict="disparity")
    return assessment.model_copy(update={"notions": assessment.notions | {_CONDITIONAL: amended}})


def _words(audit: Compared) -> GapWords:
    return GapWords("number" if audit.is_regression else "points")


def _ranked(audit: Compared, gaps: list[JudgedGap]) -> list[JudgedGap]:
    """The most serious first. Small groups lead only where there is no other."""
    counted = {group.name for group in audit.counted_groups}
    return sorted(
        gaps,
        key=lambda gap: (
            gap.group not in counted and gap.verdict != "disparity",
            _ORDER.index(gap.verdict),
            -abs(gap.adjusted.value or 0),
        ),
    )


def _findings(audit: Compared, gaps: list[JudgedGap]) -> Iterator[Finding]:
    first, *others = _ranked(audit, gaps)
    text = _tell(audit, first)
    if also := [gap.group for gap in others if gap.verdict == "disparity"]:
        text += f" A disparity also remains for {listed(also)}."
    if first.parts:
        text += f" {_ASSUMES}"
    yield Finding(code="adjusted", topic="adjusted", level=first.verdict, text=text)
    if _CONDITIONAL in audit.notions:
        yield _conditional(audit, first)


def _conditional(audit: Compared, gap: JudgedGap) -> Finding:
    """Conditional parity, with why it gives another number or another verdict."""
    notion, opening = audit.notions[_CONDITIONAL], "Conditional statistical parity"
    if not gap.parts:
        return notion_finding(audit, _CONDITIONAL)
    if notion.verdict == "disparity" != gap.verdict:
        reason = (
            f"{opening} finds a disparity where the adjusted gap does not: it compares every two "
            "groups, and counts gaps in either direction, which cancel in an average. "
        )
        return notion_finding(audit, _CONDITIONAL, reason)
    opening += " compares only rows that match in every one of those columns"
    if {gap.group, gap.reference}.isdisjoint(notion.left_out):
        reason = f"{opening}, so its figures can differ from the adjusted gap. "
        text = notion_finding(audit, _CONDITIONAL, reason).text
    else:
        text = f"{opening}. Most rows have no such match, so go by the adjusted gap."
    return Finding(code="notion", topic=_CONDITIONAL, text=text)


def _tell(audit: Compared, gap: JudgedGap) -> str:
    style, group, reference = audit.gap_style, named(gap.group), named(gap.reference)
    alike = f"Among people alike in {listed(audit.spec.roles.legitimate)}"
    value, raw = gap.adjusted.value, gap.raw.value or 0
    if value is None:
        return f"{alike}, {group} cannot be compared with {reference}. {gap.adjusted.reason}"
    if excludes_zero(gap.adjusted):
        text = (
            f"{alike}, the {audit.main_measure} of {group} is {_side(value)} that of {reference} "
            f"by {with_interval(unsigned(gap.adjusted), style)}."
        )
    else:
        text = (
            f"{alike}, no gap between {group} and {reference} was found: the difference in the "
            f"{audit.main_measure} is {with_interval(gap.adjusted, style)}."
        )
    if gap.verdict == "inconclusive":
        text += " These rows cannot tell whether it is within tolerance."
    if (gap.overlap or 1) < LITTLE_OVERLAP:
        text += " Few people of the two groups are alike, so this rests on those few."
    text += f" Over everyone, {group} is {style(abs(raw))} {_side(raw)}."
    return f"{text} {_words(audit).sentences(gap)}"


def _side(value: float) -> str:
    return "below" if value < 0 else "above"


def _charts(audit: Compared, gaps: list[JudgedGap]) -> Iterator[Block]:
    first = _ranked(audit, gaps)[0]
    shown = [first] * bool(first.parts) + [g for g in widest(gaps, audit.sizes) if g is not first]
    yield from map(_words(audit).waterfall, shown[:MOST_WATERFALLS])
    yield Paragraph(method(first), aside=True)


def _tables(audit: Compared, gaps: list[JudgedGap]) -> dict[str, ResultTable]:
    words = _words(audit)
    summary = ResultTable(
        f"The gap to {named(gaps[0].reference)}, before and after adjusting",
        [
            *(Column("Group"), Column("Whole gap", words.unit), Column("Adjusted gap", words.unit)),
            Column("Verdict", is_verdict=True),
        ],
        [[gap.group, gap.raw, gap.adjusted, LEVELS[gap.verdict]] for gap in gaps],
    )
    return {"adjusted": summary, "adjusted_parts": words.table(gaps)}


PART = Part(
    "adjusted",
    "Why: the adjusted gap",
    _measure,
    _amend,
    findings=_findings,
    charts=_charts,
    tables=_tables,
    export_only=("adjusted_parts",),
)
