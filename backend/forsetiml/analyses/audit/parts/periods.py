"""Over time: each period's comparisons, and alerts that stay valid however often one looks."""

from collections.abc import Iterator
from typing import Literal

import numpy as np
import pandas as pd

from forsetiml.analyses.audit import slices
from forsetiml.analyses.audit.context import PARITY, Context
from forsetiml.analyses.audit.part import Compared, Part
from forsetiml.analyses.audit.slices import Behind, Slice
from forsetiml.analyses.audit.spec import Every
from forsetiml.metrics import wording
from forsetiml.metrics.grouped import GroupedRows
from forsetiml.metrics.intervals import FALSE_ALARM
from forsetiml.metrics.reference import GroupComparison
from forsetiml.metrics.sequential import Contrasts, find_alerts
from forsetiml.metrics.totals import Totals
from forsetiml.metrics.wording import joined
from forsetiml.present.report import (
    LEVELS,
    Axis,
    Block,
    Column,
    Dot,
    Finding,
    Line,
    LineChart,
    ResultTable,
)
from forsetiml.schema import Floats, Result

HEADING = "Over time"
EVER_FALSE = 0.05
"""Where groups are treated alike, the most that any alert is ever raised."""
PLANNED: dict[Every, int] = {"week": 104, "month": 24, "quarter": 8, "year": 5}
"""The periods in which alerts are most sensitive. Later ones need somewhat more evidence."""
_MOST_LINES = 7
_PERIODS_TOLD = 4


class GroupAlert(Result):
    group: str
    side: Literal["lower", "higher"]
    """Than all other known people together."""


class Period(Slice):
    alert: bool
    """Whether some group has an alert in this period."""
    alerts: list[GroupAlert]

    def alerted(self) -> GroupComparison | None:
        """The most serious of the comparisons that an alert is about."""
        groups = {each.group for each in self.alerts}
        about = [each for each in self.comparisons if each.group in groups] or self.comparisons
        return next((found for _, found in slices.worst_first(("", e) for e in about)), None)


class Periods(Result):
    rows: list[Period]
    """Oldest first."""
    undated: int
    """Rows that are in no period, since their date is blank."""


def _measure(context: Context) -> Periods | None:
    return measure_periods(context.decided) if context.spec.time else None


def measure_periods(context: Context, flags: Floats | None = None, notion: str = PARITY) -> Periods:
    periods, spec = context.periods, context.spec
    totals = context.totals(periods, flags)
    sides = find_alerts(
        contrasts_of(context, totals, flags),
        context.grouped.design.earlier_visits(periods.codes, len(periods.categories)),
        PLANNED[spec.every],
        spec.tolerances_of(notion),
        EVER_FALSE * context.alpha / FALSE_ALARM,
    )
    rows = [
        Period(
            name=name,
            comparisons=compared,
            alert=own.any(),
            alerts=[
                GroupAlert(group=totals.groups[code], side="lower" if own[code] < 0 else "higher")
                for code in sorted(np.flatnonzero(own), key=own.__getitem__)
            ],
        )
        for name, compared, own in zip(
            totals.slices, context.compare(totals, notion), sides, strict=True
        )
    ]
    return Periods(rows=rows, undated=context.grouped.domains.where(periods.codes < 0).rows.sum())


def contrasts_of(context: Context, totals: Totals, flags: Floats | None = None) -> Contrasts:
    """Effective sizes borrow from all cells, so each period's are found without the later ones."""
    if totals.judged.exact:
        return Contrasts.of([totals])
    codes = context.periods.codes
    rows = pd.Series(codes).groupby(codes).indices
    return Contrasts.of(
        [
            Totals.of(
                GroupedRows(context.grouped.given.take(np.asarray(rows[code]))),
                context.reference,
                flags=None if flags is None else flags[rows[code]],
            )
            for code in range(len(totals.slices))
        ]
    )


def _join(of_columns: list[Periods]) -> Periods:
    rows = slices.merged(each.rows for each in of_columns)
    rows = [each.model_copy(update={"alert": bool(each.alerts)}) for each in rows]
    return Periods(rows=rows, undated=of_columns[0].undated)


def _findings(audit: Compared, periods: Periods) -> Iterator[Finding]:
    every, latest = audit.spec.every, periods.rows[-1]
    alerted = [each for each in periods.rows if each.alert]
    if not alerted:
        span = f"from {periods.rows[0].name} to {latest.name}"
        text = (
            f"No {every} {span} has an alert. A slight gap, or one among few people, takes "
            f"several {every}s to raise one."
        )
        yield Finding(code="no_alert", topic="periods", text=text)
    else:
        *earlier, last = alerted
        text = f"Alert in {last.name}" + f", the latest {every}" * (last is latest)
        found = last.alerted()
        text += f": the {audit.main_measure} is {Behind.of(found).rates(audit)}." if found else "."
        if earlier:
            told = [each.name for each in earlier[-_PERIODS_TOLD:]]
            more = [f"{len(earlier) - len(told)} more"] * (len(earlier) > len(told))
            text += f" Earlier alerts: {joined(told + more)}."
        text += f" The latest {every}, {latest.name}, has none." * (last is not latest)
        yield Finding(code="alert", topic="periods", level="disparity", text=text)
    unflagged = [each for each in periods.rows if not each.alert]
    for name, worst in slices.disparities(slices.placed(unflagged))[:1]:
        text = (
            f"Looking back, {name} stands out: the {audit.main_measure} is "
            f"{Behind.of(worst).rates(audit)}. It has no alert, which takes more evidence since "
            "it must hold for every later look too."
        )
        yield Finding(code="period_stands_out", topic="periods", level="caution", text=text)
    if periods.undated:
        text = f"{wording.rows(periods.undated)} without a date are in no {every}."
        yield Finding(code="assumption", topic="assumptions", text=text)


def _charts(audit: Compared, periods: Periods) -> Iterator[Block]:
    first, every = periods.rows[0].comparisons, audit.spec.every
    sizes = audit.sizes
    places = sorted(range(len(first)), key=lambda at: -sizes.get(first[at].group, 0))[:_MOST_LINES]
    across = Axis(every.capitalize(), "exact", labels=[each.name for each in periods.rows])
    compared = "difference" if audit.is_regression else "ratio"

    def line(name: str, at: int, key: str) -> Line:
        found = [getattr(each.comparisons[at], key) for each in periods.rows]
        known = {x: each for x, each in enumerate(found) if each.value is not None}
        return Line(name, [(x, each.value) for x, each in known.items()], list(known.values()))

    dots = [
        Dot("Alert", x, value)
        for x, each in enumerate(periods.rows)
        if each.alert and (found := each.alerted())
        if (value := getattr(found, compared).value) is not None
    ]
    yield LineChart(
        f"The gap by {every}",
        across,
        slices.comparison_axis(audit, first[0].reference),
        [line(first[at].group, at, compared) for at in places],
        dots=dots,
        caption="A dot marks an alert." if dots else "",
    )
    yield LineChart(
        f"The {audit.main_measure} by {every}",
        across,
        Axis(audit.main_measure.capitalize(), "number" if audit.is_regression else "percent"),
        [
            *(line(first[at].group, at, "rate") for at in places),
            line(first[0].reference, 0, "reference_rate"),
        ],
    )


def _tables(audit: Compared, periods: Periods) -> dict[str, ResultTable]:
    every, newest = audit.spec.every, periods.rows[::-1]
    note = (
        f"An alert says that a group's gap to everyone else is over the tolerance, and beyond "
        f"chance given the {every}s so far. Where groups are treated alike, at most "
        f"{EVER_FALSE:.0%} of histories ever get one, however often they are looked at. Keep the "
        f"earlier {every}s in the table: a later one never changes their alerts."
    )
    table = slices.comparison_table(
        audit,
        f"Each {every}, the latest first",
        slices.placed(newest),
        every.capitalize(),
        [note, *slices.about_all_decided(audit)],
        last=(
            Column("Alert", is_verdict=True),
            [
                LEVELS["disparity"]
                * any(one.group in (found.group, found.reference) for one in each.alerts)
                for each in newest
                for found in each.comparisons
            ],
        ),
    )
    return {"periods": table}


PART = Part(
    "periods",
    HEADING,
    _measure,
    findings=_findings,
    charts=_charts,
    tables=_tables,
    asked_for=True,
    join=_join,
)
