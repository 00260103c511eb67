"""Unasked, the columns across which the gap changes beyond chance. They trip no gate."""

import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Literal

import numpy as np
import pandas as pd

from forsetiml.analyses.audit import slices
from forsetiml.analyses.audit.context import PARITY, Context
from forsetiml.analyses.audit.dividing import used_periods, used_segments
from forsetiml.analyses.audit.part import Compared, Part
from forsetiml.analyses.audit.parts.segments import (
    PooledComparison,
    leading,
    segments_of,
    tell_pooled,
)
from forsetiml.analyses.audit.slices import Behind
from forsetiml.analyses.audit.spec import Every
from forsetiml.errors import InputError
from forsetiml.metrics.reference import GroupComparison
from forsetiml.metrics.stratum_pooling import pool
from forsetiml.metrics.totals import Totals
from forsetiml.metrics.wording import listed, named
from forsetiml.present.report import Finding
from forsetiml.schema import Result
from forsetiml.tables.spelling import words_of

_MOST_OFFERED = 3
_MOST_COLUMNS = 50
_MOST_CATEGORIES = 200
_MOST_CODES = 30
"""A numeric column with no more values than this may hold the numbers of branches or grades."""
_MOST_CELLS = 4000
_PERIODS: dict[Every, range] = {
    "month": range(3, 61),
    "week": range(2, 14),
    "quarter": range(2, 61),
    "year": range(2, 16),
}
_OF_BIRTH = re.compile(r"birth|born|\bdob\b")
_TESTS = 3


class SuggestedView(Result):
    option: Literal["within", "time"]
    """The option of the audit that gives this view of the column."""
    column: str
    every: Every | None
    """For dates, the length of a period."""
    p_value: float
    """It allows for every column, group and test that was tried."""
    pooled: PooledComparison
    name: str | None
    worst: GroupComparison | None
    """With `name`, the most serious disparity in one segment or period, if there is any."""

    @property
    def misleads(self) -> bool:
        return self.pooled.pattern in ("hides", "reverses")


def _measure(context: Context) -> list[SuggestedView]:
    if context.spec.stage:  # rows of several stages cannot be pooled by anything else
        return []
    overall = context.found["comparisons"]
    if context.decided is not context:
        context = context.decided
        overall = context.compare(context.totals())[0]
    tried = [
        (name, every, Totals.of(context.grouped, context.reference, divided))
        for name, every, divided in _candidates(context)
    ]
    chances = [len(tried) * _chance(context, totals, overall) for *_, totals in tried]
    found: list[SuggestedView] = []
    for chance, (name, every, totals) in sorted(
        zip(chances, tried, strict=True), key=lambda e: e[0]
    ):
        if chance >= context.alpha or len(found) == 2 * _MOST_OFFERED:
            break
        segments = segments_of(context, totals, overall)
        pooled, single = leading(segments), slices.disparities(slices.placed(segments.rows))
        if single or pooled.verdict == "disparity":
            where, worst = single[0] if single else (None, None)
            view = {"option": "time" if every else "within", "column": name, "every": every}
            found.append(
                SuggestedView(**view, p_value=chance, pooled=pooled, name=where, worst=worst)
            )
    return sorted(found, key=lambda each: not each.misleads)[:_MOST_OFFERED]


def _candidates(context: Context) -> Iterator[tuple[str, Every | None, pd.Categorical]]:
    problem, spec = context.problem, context.spec
    cells, groups = problem.scope.table.cells, len(context.grouped.names)
    dates = [each.column for each in problem.notices if each.kind == "date"]
    few = [
        name
        for name, column in problem.columns.items()
        if cells.at_most(str(name), _MOST_CODES if column.dtype == "float64" else _MOST_CATEGORIES)
    ]
    taken = {*context.protected, *spec.slicing_columns(), *spec.roles.legitimate}
    for name in [each for each in (*dates, *sorted(map(str, few))) if each not in taken][
        :_MOST_COLUMNS
    ]:
        if name in dates:
            yield from _by_period(context, name)
            continue
        with suppress(InputError):
            segments = used_segments(problem, [name], "month")
            if 1 < len(segments.categories) <= _MOST_CELLS / groups:
                yield name, None, segments


def _by_period(context: Context, name: str) -> Iterator[tuple[str, Every, pd.Categorical]]:
    """Dates that cannot be read are no fault of an audit that did not ask for them."""
    for every, useful in _PERIODS.items() if not _OF_BIRTH.search(words_of(name)) else ():
        with suppress(InputError):
            periods = used_periods(context.problem, name, every, "time")
            if len(periods.categories) in useful:
                yield name, every, periods
                return


def _chance(context: Context, totals: Totals, overall: list[GroupComparison]) -> float:
    """That the segments are alike, and that their pooled gap only repeats the overall one."""
    found, others = pool(totals), totals.others
    disparate = found.verdicts(context.spec.tolerances_of(PARITY), context.alpha) == "disparity"
    shown = np.array(
        [(each.verdict == "disparity") * (each.difference.value or 0) for each in overall]
    )
    new = disparate[others] & (shown * found.difference.value[others] <= 0)
    chances = [*(each[others] for each in found.differing), np.where(new, found.p_value[others], 1)]
    counted = context.grouped.headline[others]
    least = np.nan_to_num(chances, nan=1)[:, counted].min(initial=1)
    return float(least * _TESTS * max(counted.sum(), 1))


def _findings(audit: Compared, views: list[SuggestedView]) -> Iterator[Finding]:
    first, *others = views
    column, pooled = named(first.column), first.pooled
    on_average = first.misleads and (pooled.verdict == "disparity" or pooled.pattern == "reverses")
    if on_average or not first.worst:
        text = f"The picture changes within {column}. {tell_pooled(audit, pooled, [first.column])}"
    else:
        across = f"over time, by {column}" if first.every else f"with {column}"
        text = f"The gap changes {across}, by more than chance explains."
    if first.worst:
        rates = Behind.of(first.worst).rates(audit)
        text += f" In {named(str(first.name))}, the {audit.main_measure} is {rates}."
    text += " Audit over time to see the trend." if first.every else " Audit within it to see each."
    text += f" It also changes with {listed([each.column for each in others])}." if others else ""
    if first.misleads:
        code = "hidden_gap" if pooled.pattern == "hides" else "reversed_gap"
        yield Finding(code=code, topic="suggested", level="caution", text=text)
    else:
        yield Finding(code="changing_gap", topic="suggested", text=text)


PART = Part("suggested", "Where the gap changes", _measure, findings=_findings)
