"""Where the gap between groups is widest: found on half of the rows, and confirmed on the rest."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from forsetiml.analyses.audit.context import TURNED_OFF, Context
from forsetiml.analyses.audit.part import Compared, Part
from forsetiml.analyses.audit.parts.scan.conditions import Condition, ConditionSpace
from forsetiml.analyses.audit.parts.scan.measures import Measure, Worse, measures_of
from forsetiml.analyses.audit.parts.scan.search import LEAST_ROWS, Chosen, Found, Search
from forsetiml.analyses.audit.slices import gap_unit
from forsetiml.metrics import wording
from forsetiml.metrics.estimate import Estimate
from forsetiml.metrics.grouped import GroupedRows, UnanswerableError
from forsetiml.metrics.intervals import TAIL, difference
from forsetiml.metrics.wording import named
from forsetiml.present.report import Cell, Column, Finding, ResultTable
from forsetiml.schema import Ints, Result
from forsetiml.tables.roles.problem import CROSSING

FALSE_ALARMS = 0.005
"""The chance of reporting any subgroup where there is none; the candidates share it equally."""
FEWEST_ROWS = 10 * LEAST_ROWS
_MOST_SEARCHED_ROWS = 30_000
_MOST_GROUPS = 6
_PER_MEASURE = 2


class Subgroup(Result):
    """A group's people who meet some conditions, beside the other groups' people who do.

    Every number is of the confirming half, which took no part in choosing the subgroup.
    """

    conditions: list[Condition]
    """The first names the group."""
    description: str
    names_sensitive: bool = True
    measure: str
    measure_title: str
    is_rate: bool
    worse: Worse
    n: int
    """The subgroup's rows that the measure is about."""
    value: Estimate
    others: Estimate
    difference: Estimate
    elsewhere: Estimate | None = None
    """The same difference where the conditions are not met. Format 1 has none: its subgroups
    need not name a group, and its `others` are everyone else."""


class Scan(Result):
    subgroups: list[Subgroup]
    candidates: int
    """How many subgroups the search put forward for confirmation."""
    searched_rows: int
    confirming_rows: int


@dataclass(frozen=True)
class _Candidate:
    measure: Measure
    found: Found
    earlier: list[Chosen]
    """Subgroups found before it, whose rows it must not merely share."""


def _measure(context: Context) -> Scan:
    if not context.spec.scan:
        raise UnanswerableError(TURNED_OFF)
    sensitive = context.spec.roles.sensitive
    if context.problem.columns.columns.isin(sensitive).all():
        context.features()  # which says why not
    excerpt = context.excerpt
    return scan_subgroups(excerpt.columns, sensitive, excerpt.grouped, excerpt.halves)


def scan_subgroups(
    columns: pd.DataFrame, sensitive: Sequence[str], grouped: GroupedRows, halves: tuple[Ints, Ints]
) -> Scan:
    if len(columns) < FEWEST_ROWS:
        raise UnanswerableError(f"It needs {FEWEST_ROWS} rows: half to search, half to confirm.")
    scanner = _Scanner(columns.drop(columns=list(sensitive)), CROSSING.join(sensitive), grouped)
    searched, confirming = (half[grouped.known[grouped.codes[half]]] for half in halves)
    searched = searched[:_MOST_SEARCHED_ROWS]
    candidates = [
        candidate
        for measure in measures_of(grouped)
        for candidate in scanner.propose(measure, _concerned(measure, searched))
    ]
    subgroups = []
    for candidate in candidates:
        rows = _concerned(candidate.measure, confirming)
        if scanner.confirms(candidate, rows, FALSE_ALARMS / len(candidates)):
            subgroups.append(scanner.describe(candidate, rows))
    return Scan(
        subgroups=subgroups,
        candidates=len(candidates),
        searched_rows=len(searched),
        confirming_rows=len(confirming),
    )


def _concerned(measure: Measure, rows: Ints) -> Ints:
    return rows[~np.isnan(measure.values[rows])]


class _Scanner:
    def __init__(self, columns: pd.DataFrame, column: str, grouped: GroupedRows) -> None:
        self.space, self.column = ConditionSpace.of(columns), column
        by_size = np.argsort(-grouped.sizes * grouped.known, kind="stable")
        largest = by_size[: min(_MOST_GROUPS, grouped.known.sum())]
        self.names = [grouped.names[code] for code in largest]
        self.groups: Ints = np.minimum(np.argsort(by_size), len(largest))[grouped.codes]
        """Each row's place in `names`. The smaller groups are only among the others."""

    def propose(self, measure: Measure, rows: Ints) -> Iterator[_Candidate]:
        earlier: list[Chosen] = []
        while len(earlier) < _PER_MEASURE:
            values, design = measure.sign * measure.values[rows], measure.design.take(rows)
            bins = self.space.bins[rows]
            search = Search(self.space, bins, values, self.groups[rows], len(self.names), design)
            if not (found := search.best()):
                return
            yield _Candidate(measure, found, [*earlier])
            earlier.append(found.chosen)
            # Its rows are set aside, or the next one would be a variant of it.
            rows = rows[~self.space.holds(found.chosen, bins)]

    def confirms(self, candidate: _Candidate, rows: Ints, tail: float) -> bool:
        """Every comparison must hold, so together they risk no more than one of them."""
        measure, (chosen, group), bins = candidate.measure, candidate.found, self.space.bins[rows]
        inside, member = self.space.holds(chosen, bins), self.groups[rows] == group
        scopes = [np.ones(len(rows), bool)]
        if candidate.earlier:
            taken = [self.space.holds(each, bins) for each in candidate.earlier]
            scopes.append(~np.any(taken, axis=0))
        for scope in scopes:
            sides = scope & inside, scope & ~inside
            if min(np.bincount(member[side], minlength=2).min() for side in sides) < LEAST_ROWS / 2:
                return False
            there, beside = (measure.compare(rows[side], member[side], tail)[2] for side in sides)
            for apart in (there, difference(there, beside)):
                if not (apart.low > 0 if measure.worse == "higher" else apart.high < 0):
                    return False
        return True

    def describe(self, candidate: _Candidate, rows: Ints) -> Subgroup:
        measure, (chosen, group) = candidate.measure, candidate.found
        inside, member = self.space.holds(chosen, self.space.bins[rows]), self.groups[rows] == group
        own, others, apart = measure.compare(rows[inside], member[inside], TAIL)
        conditions = [Condition(column=self.column, equals=self.names[group])]
        conditions += [self.space.condition(index) for index in chosen]
        return Subgroup(
            conditions=conditions,
            description=_in_words(conditions),
            measure=measure.id,
            measure_title=measure.title,
            is_rate=measure.is_rate,
            worse=measure.worse,
            n=int((inside & member).sum()),
            value=own.estimate(""),
            others=others.estimate(""),
            difference=apart.estimate(""),
            elsewhere=measure.compare(rows[~inside], member[~inside], TAIL)[2].estimate(""),
        )


def _in_words(conditions: list[Condition]) -> str:
    return " and ".join(condition.describe() for condition in conditions)


def _findings(audit: Compared, scan: Scan) -> Iterator[Finding]:
    if not scan.subgroups:
        text = "The scan confirmed no subgroup in which the gap between groups is wider."
        yield Finding(code="no_subgroup", topic="scan", text=text)
    # Format 1 also has subgroups that name no group, and tells one of each kind.
    kinds = {each.names_sensitive: each for each in reversed(scan.subgroups)}
    for _, first in sorted(kinds.items(), reverse=True):
        own, others = audit.write(first.value.value), audit.write(first.others.value)
        if first.elsewhere is None:
            text = (
                f"Where {first.description}, the {first.measure_title} is {own}, against {others} "
                "for everyone else."
            )
        else:
            group, *where = first.conditions
            gap = first.elsewhere.value or 0
            text = (
                f"The gap is widest where {_in_words(where)}. There the {first.measure_title} is "
                f"{own} for {named(str(group.equals))}, against {others} for the others. Elsewhere "
                f"it is {audit.gap_style(abs(gap))} {'lower' if gap < 0 else 'higher'} than theirs."
            )
        text += f" Confirmed on {wording.rows(first.n)} that the search never saw."
        yield Finding(code="subgroup", topic="scan", text=text)


def _tables(audit: Compared, scan: Scan) -> dict[str, ResultTable]:
    if not scan.subgroups:
        return {}
    unit: wording.Unit = "number" if audit.is_regression else "percent"
    columns = [Column("Subgroup"), Column("Measure"), Column("Rows", "count")]
    columns.append(Column("In the subgroup", unit))
    if scan.subgroups[0].elsewhere is None:
        columns.append(Column("Everyone else", unit))
    else:
        gaps = (Column(title, gap_unit(audit)) for title in ("Gap there", "Gap elsewhere"))
        columns += [Column("Other groups there", unit), *gaps]
    rows: list[list[Cell]] = [
        [
            each.description,
            f"{each.worse} {each.measure_title}".capitalize(),
            *(each.n, each.value, each.others),
            *([each.difference, each.elsewhere] if each.elsewhere else []),
        ]
        for each in scan.subgroups
    ]
    note = (
        f"Searched on {wording.rows(scan.searched_rows)} and confirmed on {scan.confirming_rows:,} "
        "others, which all these numbers come from. A difference may have a legitimate cause."
    )
    return {"subgroups": ResultTable("Subgroups that stand out", columns, rows, [note])}


PART = Part("scan", "Subgroup scan", _measure, findings=_findings, tables=_tables)
