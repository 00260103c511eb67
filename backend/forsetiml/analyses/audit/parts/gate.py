"""Notions that an audit must find within tolerance, for use in continuous integration."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from itertools import chain
from typing import Literal, TypeVar

import numpy as np

from forsetiml.analyses.audit.context import Context
from forsetiml.analyses.audit.part import Compared, Part
from forsetiml.analyses.audit.parts.classes import most_uneven
from forsetiml.analyses.audit.parts.periods import measure_periods
from forsetiml.analyses.audit.parts.segments import PooledComparison, leading, measure_segments
from forsetiml.analyses.audit.parts.stages import measure_stages
from forsetiml.analyses.audit.slices import Slice, disparities, placed
from forsetiml.metrics.confusion import NOTION_RATES, row_terms
from forsetiml.metrics.estimate import Estimate
from forsetiml.metrics.reference import GroupComparison
from forsetiml.metrics.verdict import SMALL_ONE_FAILS
from forsetiml.metrics.wording import joined, named, points, with_interval
from forsetiml.present.assessment_tables import title_of
from forsetiml.present.gap_parts import unsigned
from forsetiml.present.report import Finding, Level
from forsetiml.schema import Floats, Result

T = TypeVar("T")
Cause = Literal[
    "disparity", "dropped_rows", "inconclusive", "absent",
    "within_segments", "segment", "stage", "end_to_end", "alert", "class",
]  # fmt: skip

_FOUND: dict[Cause, str] = {
    "within_segments": "a disparity pooled within the segments",
    "segment": "a disparity in the segment {}",
    "stage": "a disparity at the stage {}",
    "end_to_end": "a disparity from end to end",
    "alert": "an alert in the latest period, {}",
    "class": "a disparity in the share of {}",
}
_BRIEFLY: dict[Cause, str] = _FOUND | {
    "disparity": "a disparity over all rows",
    "dropped_rows": "a disparity once the dropped rows count",
    "inconclusive": "too few rows to tell",
    "absent": "want of the columns that it needs",
}
_Breach = tuple[Cause, str, GroupComparison | PooledComparison | None]


class GateFailure(Result):
    notion: str
    cause: Cause
    where: str = ""
    """The segment, stage, period or class."""
    rate: str | None = None
    group: str | None = None
    reference: str | None = None
    difference: Estimate | None = None
    """With the three above, the worst comparison there."""


class Gate(Result):
    passed: bool
    """Where it is false, the command exits with 1."""
    failures: list[GateFailure]
    """Each names a `notion` and the `cause` of its failure."""
    waived: list[str]
    """The notions that passed only because an inconclusive verdict does."""


def _measure(context: Context) -> Gate | None:
    if not (notions := context.spec.gated()):
        return None
    failures, waived = [], []
    for notion in notions:
        cause = _cause(context, notion)
        if cause == "inconclusive" and context.spec.inconclusive == "pass":
            waived.append(notion)
        elif cause:
            failures.append(GateFailure(notion=notion, cause=cause))
        if cause != "absent":
            failures += _in_slices(context, notion)
    return Gate(passed=not failures, failures=failures, waived=waived)


def _cause(context: Context, notion: str) -> Cause | None:
    result, everyone = context.amended.notions.get(notion), context.found.get("all_decided")
    if everyone and notion in everyone.notions and everyone.notions[notion].verdict == "disparity":
        return "dropped_rows"
    if result is None:
        return "absent"  # More rows would not mend that, so it is never waived.
    evident = result.pooling_hides or result.explanation.startswith(SMALL_ONE_FAILS)
    if result.verdict == "disparity" or evident:
        return "disparity"
    return "inconclusive" if result.verdict == "inconclusive" else None


def _in_slices(context: Context, notion: str) -> Iterator[GateFailure]:
    """A notion of rates is held to those. Any other is held to the rate of favorable decisions."""
    grouped = context.grouped
    for rate in (not grouped.regression and NOTION_RATES.get(notion)) or ("selection_rate",):
        flags = None
        if rate != "selection_rate":
            hits, rows = row_terms(grouped.outcome, grouped.decisions, rate)
            flags = np.where(rows, hits, np.nan)
        for cause, where, worst in _breaches(context, flags, notion):
            told = {key: getattr(worst, key, None) for key in ("group", "reference", "difference")}
            yield GateFailure(notion=notion, cause=cause, where=where, rate=rate, **told)


def _breaches(context: Context, flags: Floats | None, notion: str) -> Iterator[_Breach]:
    """Only in the views that the user asked for."""

    def view(name: str, measure: Callable[[Context, Floats, str], T]) -> T | None:
        shown: T | None = context.found.get(name)
        return shown if shown is None or flags is None else measure(context, flags, notion)

    def worst(cause: Cause, rows: Iterable[Slice]) -> list[_Breach]:
        return [(cause, *each) for each in disparities(placed(rows))[:1]]

    if segments := view("segments", measure_segments):
        if (pooled := leading(segments)).verdict == "disparity":
            yield "within_segments", "", pooled
        yield from worst("segment", segments.rows)
    if stages := view("stages", measure_stages):
        yield from worst("stage", stages.rows)
        if flags is None:
            yield from worst("end_to_end", [Slice(name="", comparisons=stages.overall)])
    if (periods := view("periods", measure_periods)) and (latest := periods.rows[-1]).alert:
        yield "alert", latest.name, latest.alerted()
    if flags is None and context.spec.asks_for_classes():
        yield from (("class", *each) for each in most_uneven(context.found["classes"])[:1])


def _join(gates: list[Gate]) -> Gate:
    failures = list(chain(*(gate.failures for gate in gates)))
    waived = list(dict.fromkeys(chain(*(gate.waived for gate in gates))))
    return Gate(passed=not failures, failures=failures, waived=waived)


def reasons(audit: Compared, gate: Gate) -> list[str]:
    return [f"{each.notion}: {_reason(audit, each)}" for each in gate.failures]


def _reason(audit: Compared, failure: GateFailure) -> str:
    notion = failure.notion
    if failure.cause in _FOUND:
        text = f"found {_FOUND[failure.cause].format(named(failure.where))}."
        if failure.difference is None:
            return text
        measure, style = audit.main_measure, audit.gap_style
        if failure.cause == "class" or failure.rate != "selection_rate":
            own = failure.cause == "class"
            measure, style = "share" if own else title_of(str(failure.rate)).lower(), points
        size = with_interval(unsigned(failure.difference), style)
        side = "below" if (failure.difference.value or 0) < 0 else "above"
        return (
            f"{text} The {measure} of {named(str(failure.group))} is {side} that of "
            f"{named(str(failure.reference))} by {size}."
        )
    if failure.cause == "absent":
        return f"too little data to tell. {audit.absent[notion]}"
    if failure.cause == "dropped_rows" and audit.all_decided:
        explanation = audit.all_decided.notions[notion].explanation
        return f"found a disparity, counting the dropped rows too. {explanation}"
    explanation = audit.notions[notion].explanation
    if failure.cause == "inconclusive":
        return f"inconclusive, too little data to tell. {explanation}"
    return f"found a disparity. {explanation}"


def _titles(notions: list[str]) -> str:
    return joined([title_of(name).lower() for name in notions])


def _findings(audit: Compared, gate: Gate) -> Iterator[Finding]:
    if gate.passed:
        text = f"The gate passes on {_titles(audit.spec.gated())}."
        if gate.waived:
            text += (
                f" For {_titles(gate.waived)} there are too few rows to tell, which it lets pass."
            )
        yield Finding(code="gate_passed", text=text)
        return
    unsure = all(each.cause in ("inconclusive", "absent") for each in gate.failures)
    level: Level = "inconclusive" if unsure else "disparity"
    causes: dict[str, list[str]] = defaultdict(list)
    for each in gate.failures:
        brief = _BRIEFLY[each.cause].format(named(each.where))
        if each.cause == "disparity" and audit.notions[each.notion].pooling_hides:
            brief = "a disparity that pooling the other groups hides"
        causes[title_of(each.notion).lower()].append(brief)
    told = [f"{title}, for {joined(list(dict.fromkeys(own)))}" for title, own in causes.items()]
    text = f"The gate fails on {'; and on '.join(told)}."
    yield Finding(code="gate", level=level, text=text)


PART = Part("gate", "Gate", _measure, findings=_findings, neutral=True, join=_join)
