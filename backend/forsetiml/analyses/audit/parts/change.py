"""Whether the change behind an alert comes from who applies, or from how like people are treated.

The group's rows before and during the change are compared as two groups would be, adjusted for
their columns, and so are everyone else's. What the columns account for is who applies.
"""

from collections import Counter
from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

from forsetiml.analyses.audit.context import Context
from forsetiml.analyses.audit.part import Compared, Part
from forsetiml.analyses.audit.parts.periods import HEADING, Period
from forsetiml.analyses.audit.slices import gap_unit
from forsetiml.metrics.adjusted.features import MOST_ROWS, split_by_feature
from forsetiml.metrics.adjusted.gaps import AdjustedGap
from forsetiml.metrics.estimate import Estimate
from forsetiml.metrics.grouped import UnanswerableError
from forsetiml.metrics.grouping import SMALL_GROUP
from forsetiml.metrics.intervals import Interval, difference
from forsetiml.metrics.wording import listed, named, with_interval
from forsetiml.present.gap_parts import excludes_zero
from forsetiml.present.report import Axis, Block, Finding, Step, WaterfallChart
from forsetiml.schema import Bools, Ints, Result

_SIDES = ["before", "during"]
_TOO_FEW = "There are too few rows of people alike before and during the alert."


class GapChange(Result):
    """Of a group's gap to everyone else. The total is the sum of the two sources."""

    group: str
    first: str
    last: str
    """With `first`, the latest run of alerts. It is set against the earlier periods without one."""
    total: Estimate
    who_applies: Estimate
    how_treated: Estimate
    columns: list[str]
    """Those in which people count as alike, first the one that moved the gap most."""


def _measure(context: Context) -> GapChange | None:
    periods: list[Period] = found.rows if (found := context.found.get("periods")) else []
    alerted = [at for at, each in enumerate(periods) if each.alert]
    if not alerted:
        return None
    group, last = periods[alerted[-1]].alerts[0].group, alerted[-1]
    first = last
    while first - 1 in alerted:
        first -= 1
    if not (quiet := [at for at in range(first) if at not in alerted]):
        raise UnanswerableError(
            "The alerts begin with the first period, so nothing is known of before."
        )
    context = context.decided
    features, excerpt = _columns(context), context.excerpt
    codes, grouped = context.periods.codes[excerpt.rows], excerpt.grouped
    sides = np.isin(codes, quiet), (first <= codes) & (codes <= last)
    member = grouped.codes == grouped.names.index(group)

    def change_of(people: Bools) -> AdjustedGap:
        drawn = [_sample(excerpt.halves, people & side) for side in sides]
        if min(map(len, drawn)) < SMALL_GROUP:
            raise UnanswerableError(_TOO_FEW)
        rows = np.concatenate(drawn)
        when: pd.Categorical[Any] = pd.Categorical.from_codes(
            sides[1][rows].astype(int), pd.Index(_SIDES)
        )
        values, design = grouped.decisions[rows], grouped.design.take(rows)
        return split_by_feature(values, when, _SIDES[0], features.iloc[rows], design).gaps[0]

    own, others = change_of(member), change_of(grouped.known[grouped.codes] & ~member)
    total, treated = _minus(own.raw, others.raw), _minus(own.adjusted, others.adjusted)
    if total.value is None or treated.value is None:
        raise UnanswerableError(_TOO_FEW)
    moved = Counter({part.column: part.gap.value or 0 for part in own.parts})
    moved.subtract({part.column: part.gap.value or 0 for part in others.parts})
    return GapChange(
        group=group,
        first=periods[first].name,
        last=periods[last].name,
        total=total,
        who_applies=Estimate(value=total.value - treated.value),
        how_treated=treated,
        columns=sorted(moved, key=lambda name: -moved[name] * (total.value or 0)),
    )


def _columns(context: Context) -> pd.DataFrame:
    """The legitimate ones with the segments, if there are such, and else all."""
    spec, features = context.spec, context.features()
    wanted = [*spec.roles.legitimate, *spec.within] if spec.roles.legitimate else features.columns
    features = features.loc[:, features.columns.isin(wanted) & (features.columns != spec.time)]
    if features.empty:
        raise UnanswerableError("It needs a column that describes the people.")
    return features


def _sample(halves: tuple[Ints, Ints], chosen: Bools) -> Ints:
    return np.concatenate([half[chosen[half]][: MOST_ROWS // 8] for half in halves])


def _minus(first: Estimate, second: Estimate) -> Estimate:
    one, other = (Interval(*np.array([e.value, e.low, e.high], float)) for e in (first, second))
    return difference(one, other).estimate(_TOO_FEW)


def _span(change: GapChange) -> str:
    return (
        f"in {change.last}"
        if change.first == change.last
        else f"from {change.first} to {change.last}"
    )


def _findings(audit: Compared, change: GapChange) -> Iterator[Finding]:
    style, total = audit.gap_style, change.total.value or 0
    applies = change.who_applies.value or 0
    moved = (
        f"Against everyone else, the {audit.main_measure} of {named(change.group)} "
        f"{'fell' if total < 0 else 'rose'} by {style(abs(total))} {_span(change)}."
    )
    by_who = f"who applies, most of all their {named(change.columns[0])}" if change.columns else ""
    if not excludes_zero(change.total):
        cause = "Chance could explain that, so the gap may be older than its alert."
    elif applies / total > 1 / 2:
        cause = f"Most of that comes from {by_who}."
        cause += " But like people are also treated differently." * excludes_zero(
            change.how_treated
        )
    elif excludes_zero(change.how_treated):
        cause = "Most of that comes from how like people are treated, and not from who applies."
    else:
        cause = "There are too few rows to tell who applies from how like people are treated."
    text = (
        f"{moved} {cause} Who applies accounts for {style(applies)}, and treatment for "
        f"{with_interval(change.how_treated, style)}. "
        f"People count as alike by {listed(change.columns)}."
    )
    yield Finding(code="change", topic="periods", text=text)


def _charts(audit: Compared, change: GapChange) -> Iterator[Block]:
    yield WaterfallChart(
        f"Where the change {_span(change)} comes from",
        Axis(f"Change in the gap of {named(change.group)} to everyone else", gap_unit(audit), (0,)),
        [
            Step("Who applies", change.who_applies),
            Step("How like people are treated", change.how_treated, "remainder"),
            Step("Whole change", change.total, "total"),
        ],
        "Against the earlier periods without an alert. A change in something that the table does "
        "not hold counts as treatment.",
    )


PART = Part(
    "change",
    "The source of a change",
    _measure,
    findings=_findings,
    charts=_charts,
    heading=HEADING,
)
