"""Subgroups are found on one half of the rows, and count only if the other half confirms them."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass
from typing import Literal

import numpy as np
import pandas as pd

from forsetiml.analyses.audit.context import TURNED_OFF, Context
from forsetiml.analyses.audit.part import Compared, Part
from forsetiml.analyses.audit.parts.scan.conditions import Condition, ConditionSpace
from forsetiml.analyses.audit.parts.scan.measures import Measure, measures_of
from forsetiml.analyses.audit.parts.scan.search import LEAST_ROWS, Chosen, Search, without_each
from forsetiml.metrics import wording
from forsetiml.metrics.estimate import Estimate
from forsetiml.metrics.grouped import GroupedRows, UnanswerableError
from forsetiml.metrics.intervals import TAIL
from forsetiml.present.report import Cell, Column, Finding, ResultTable
from forsetiml.schema import Bools, Ints, Result
from forsetiml.tables.roles.labels import read_labels

FALSE_ALARMS = 0.005
"""The chance of reporting any subgroup where there is none; the candidates share it equally."""
FEWEST_ROWS = 10 * LEAST_ROWS
_MOST_SEARCHED_ROWS = 30_000
_PER_MEASURE = 2


class Subgroup(Result):
    """Every number is of the confirming half, which took no part in choosing the subgroup."""

    conditions: list[Condition]
    description: str
    names_sensitive: bool
    """Whether a condition is on a sensitive column."""
    measure: str
    measure_title: str
    is_rate: bool
    worse: Literal["lower", "higher"]
    n: int
    """The subgroup's rows that the measure is about."""
    value: Estimate
    others: Estimate
    difference: Estimate


class Scan(Result):
    subgroups: list[Subgroup]
    candidates: int
    """How many subgroups the search put forward for confirmation."""
    searched_rows: int
    confirming_rows: int


@dataclass(frozen=True)
class _Candidate:
    measure: Measure
    chosen: Chosen
    earlier: list[Chosen]
    """Subgroups found before it, whose rows it must not merely share."""
    contested: list[Chosen]
    """Wider subgroups, each without one of its conditions, from whose rest it must also differ."""


def _measure(context: Context) -> Scan:
    if not context.spec.scan:
        raise UnanswerableError(TURNED_OFF)
    roles, excerpt, scope = context.spec.roles, context.excerpt, context.problem.scope
    columns = excerpt.columns.copy(deep=False)
    # Numbers that name groups are codes, and a range of codes means nothing.
    rows = np.searchsorted(scope.positions, context.problem.positions[excerpt.rows])
    for name in set(roles.sensitive) - set(roles.cuts):
        columns[name] = read_labels(scope.table, name).rows[rows]
    return scan_subgroups(columns, roles.sensitive, excerpt.grouped, excerpt.halves)


def scan_subgroups(
    columns: pd.DataFrame,
    sensitive: Collection[str],
    grouped: GroupedRows,
    halves: tuple[Ints, Ints],
) -> Scan:
    if len(columns) < FEWEST_ROWS:
        raise UnanswerableError(f"It needs {FEWEST_ROWS} rows: half to search, half to confirm.")
    space = ConditionSpace.of(columns)
    on_sensitive = np.array([each.column in sensitive for each in space.conditions])
    searched, confirming = halves[0][:_MOST_SEARCHED_ROWS], halves[1]
    candidates = [
        candidate
        for measure in measures_of(grouped)
        for candidate in _propose(measure, space, _concerned(measure, searched), on_sensitive)
    ]
    subgroups = []
    for candidate in candidates:
        rows = _concerned(candidate.measure, confirming)
        if _is_confirmed(candidate, space, rows, FALSE_ALARMS / len(candidates)):
            subgroups.append(_describe(candidate, space, rows, sensitive))
    return Scan(
        subgroups=subgroups,
        candidates=len(candidates),
        searched_rows=len(searched),
        confirming_rows=len(confirming),
    )


def _concerned(measure: Measure, rows: Ints) -> Ints:
    return rows[~np.isnan(measure.values[rows])]


def _propose(
    measure: Measure, space: ConditionSpace, rows: Ints, on_sensitive: Bools
) -> Iterator[_Candidate]:
    bins, values = space.bins[rows], measure.sign * measure.values[rows]
    design = measure.design.take(rows)
    found: list[Chosen] = []
    left = np.ones(len(rows), dtype=bool)
    # Each subgroup's rows are set aside, or the next one would be a variant of it.
    while len(found) < _PER_MEASURE and (
        chosen := Search(space, bins[left], values[left], design.take(left)).best()
    ):
        pairs = zip(chosen, without_each(chosen), strict=True)
        yield _Candidate(
            measure, chosen, [*found], [rest for at, rest in pairs if on_sensitive[at]]
        )
        found.append(chosen)
        left &= ~space.holds(chosen, bins)
    # Columns such as income lead the search, and would hide what happens to part of a group.
    if any(on_sensitive[[*chosen]].any() for chosen in found):
        return
    if chosen := Search(space, bins, values, design).best(on_sensitive):
        yield _Candidate(measure, chosen, [], without_each(chosen))


def _is_confirmed(candidate: _Candidate, space: ConditionSpace, rows: Ints, tail: float) -> bool:
    """Every comparison must hold, so together they risk no more than one of them."""
    measure, bins = candidate.measure, space.bins[rows]
    inside = space.holds(candidate.chosen, bins)
    scopes = [space.holds(wider, bins) for wider in [(), *candidate.contested]]
    if candidate.earlier:
        scopes.append(~np.any([space.holds(each, bins) for each in candidate.earlier], axis=0))
    for scope in scopes:
        members, others = scope & inside, scope & ~inside
        if min(members.sum(), others.sum()) < LEAST_ROWS / 2:
            return False
        *_, apart = measure.compare(rows, members, others, tail)
        if not (apart.low > 0 if measure.worse == "higher" else apart.high < 0):
            return False
    return True


def _describe(
    candidate: _Candidate, space: ConditionSpace, rows: Ints, sensitive: Collection[str]
) -> Subgroup:
    measure = candidate.measure
    inside = space.holds(candidate.chosen, space.bins[rows])
    own, others, apart = measure.compare(rows, inside, ~inside, TAIL)
    conditions = [space.conditions[index] for index in candidate.chosen]
    conditions.sort(key=lambda condition: condition.column not in sensitive)
    return Subgroup(
        conditions=conditions,
        description=" and ".join(condition.describe() for condition in conditions),
        names_sensitive=conditions[0].column in sensitive,
        measure=measure.id,
        measure_title=measure.title,
        is_rate=measure.is_rate,
        worse=measure.worse,
        n=int(inside.sum()),
        value=own.estimate(""),
        others=others.estimate(""),
        difference=apart.estimate(""),
    )


def _findings(audit: Compared, scan: Scan) -> Iterator[Finding]:
    if not scan.subgroups:
        text = "The scan confirmed no subgroup that fares worse than everyone else."
        yield Finding(code="no_subgroup", topic="scan", text=text)
    # One of each kind, since a subgroup that names a sensitive column is what an audit is after.
    for sensitive in (True, False):
        if first := next((e for e in scan.subgroups if e.names_sensitive == sensitive), None):
            text = (
                f"Where {first.description}, the {first.measure_title} is "
                f"{audit.write(first.value.value)}, against {audit.write(first.others.value)} for "
                f"everyone else. Confirmed on {wording.rows(first.n)} that the search never saw."
            )
            yield Finding(code="subgroup", topic="scan", text=text)


def _tables(audit: Compared, scan: Scan) -> dict[str, ResultTable]:
    unit: wording.Unit = "number" if audit.is_regression else "percent"
    columns = [Column("Subgroup"), Column("Measure"), Column("Rows", "count")]
    columns += [Column("In the subgroup", unit), Column("Everyone else", unit)]
    rows: list[list[Cell]] = [
        [
            each.description,
            f"{each.worse} {each.measure_title}".capitalize(),
            each.n,
            each.value,
            each.others,
        ]
        for each in scan.subgroups
    ]
    note = (
        f"Searched on {wording.rows(scan.searched_rows)} and confirmed on {scan.confirming_rows:,} "
        "others, which all these numbers come from. A difference may have a legitimate cause."
    )
    table = ResultTable("Subgroups that stand out", columns, rows, [note])
    return {"subgroups": table} if rows else {}


PART = Part("scan", "Subgroup scan", _measure, findings=_findings, tables=_tables)
