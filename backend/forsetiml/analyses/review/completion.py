"""A review's spec, completed by what the table suggests."""

import re
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

import numpy as np

from forsetiml.analyses.audit.spec import Every
from forsetiml.analyses.review.found import Found
from forsetiml.analyses.review.spec import ReviewSpec
from forsetiml.errors import InputError
from forsetiml.schema import Result
from forsetiml.tables.dates import GRAINS, read_dates
from forsetiml.tables.profile import ColumnProfile
from forsetiml.tables.roles.non_answers import holding
from forsetiml.tables.spelling import listing, require, words_of
from forsetiml.tables.suggestions.roles import OpenRole, free_columns, suggest_roles
from forsetiml.tables.table import Table

_QUESTIONS = {
    "target": "Which column says what was decided?",
    "favorable": "Which result is the good one?",
    "favorable_decision": "Which decision is the good one?",
    "favorable_score": "Which end of the score is the good one?",
    "sensitive": "Whose treatment should be compared?",
}
_SEGMENTS = [
    re.compile(rf"({names})( (name|code|id|title|family|type|applied( for)?))?")
    for names in (
        "job|job role|position|role|vacancy|requisition|opening|program(me)?|(loan )?product",
        "department|dept|division|business unit|team|faculty",
        "branch|office|site|location|store|region",
    )
]
"""Where decisions are made, the likeliest first."""
_STAGE = re.compile(r"((hiring|funnel|pipeline|interview) )?(stage|step|round|phase)( name)?")
_OTHER_DATE = re.compile(r"\b(birth|born|dob|start|end|termination|exit|due|maturity|expiry)\b")
_DECISION_DATE = re.compile(r"\b(decision|decided|application|applied|submitted|received)\b")
_MOST_SEGMENTS = 200
_MOST_STAGES = 12
_ROWS_PER_SEGMENT = 20
_MOSTLY_FILLED = 0.95
_DAYS: dict[Every, int] = {"week": 7, "month": 30, "quarter": 91, "year": 365}
_PERIODS = (3, 36)
_ROWS_PER_PERIOD = 100


class Completion(Result):
    spec: ReviewSpec
    suggested: list[str]
    """The roles and options that were filled in."""
    open: list[OpenRole]

    def settings(self) -> dict[str, Any]:
        """All that is given or suggested, by the names of the fields."""
        given = self.spec.model_dump(exclude_defaults=True)
        return {**given.pop("roles", {}), **given.pop("memo", {}), **given}

    def doubts(self) -> str:
        asked = [
            _QUESTIONS[each.role] + f" It could be {listing(each.choices)}." * bool(each.choices)
            for each in self.open
        ]
        return "\n".join(["The columns do not make sure of everything.", *asked, "Complete this:"])


def complete(
    table: Table, columns: Sequence[ColumnProfile], spec: ReviewSpec, with_roles: bool = True
) -> Completion:
    """Without `with_roles`, the roles are settled and only the views are suggested."""
    spec.require_good_result()
    suggested, unsure = [], []
    if with_roles:
        found = suggest_roles(table, columns, spec.roles)
        spec = spec.model_copy(update={"roles": found.roles})
        suggested, unsure = found.suggested, found.open
    rows, free = len(table.cells), free_columns(columns, spec.roles)
    filled = [
        each for each in free if each.missing + each.marked_missing <= (1 - _MOSTLY_FILLED) * rows
    ]
    views: dict[str, Any] = {"within": spec.within or _segment(filled, spec, rows)}
    if spec.roles.problem == "classification":
        views["stage"] = spec.stage or _stage(filled, columns, rows)
        views["time"] = spec.time or _date(table, filled, spec)
    suggested += [name for name, value in views.items() if value and not getattr(spec, name)]
    return Completion(spec=spec.model_copy(update=views), suggested=suggested, open=unsure)


def _segment(columns: Sequence[ColumnProfile], spec: ReviewSpec, rows: int) -> list[str]:
    most = _MOST_SEGMENTS if spec.roles.count else min(_MOST_SEGMENTS, rows / _ROWS_PER_SEGMENT)
    return [
        column.name
        for names in _SEGMENTS
        for column in columns
        if 1 < column.distinct <= most and names.fullmatch(words_of(column.name))
    ][:1]


def _stage(
    free: Sequence[ColumnProfile], columns: Sequence[ColumnProfile], rows: int
) -> str | None:
    """Where each person has one row, a stage is only how far they came."""
    repeats = any(each.identifier and each.distinct < _MOSTLY_FILLED * rows for each in columns)
    named = (each for each in free if _STAGE.fullmatch(words_of(each.name)))
    return next((each.name for each in named if repeats and each.distinct <= _MOST_STAGES), None)


def _date(table: Table, columns: Sequence[ColumnProfile], spec: ReviewSpec) -> str | None:
    dates = [c.name for c in columns if c.dates and not _OTHER_DATE.search(words_of(c.name))]
    named = [name for name in dates if _DECISION_DATE.search(words_of(name))]
    for name in named[:1] or dates * (len(dates) == 1):
        with suppress(InputError):  # Such as days and months that could be either.
            days = read_dates(table, name, spec.roles.date_order, "time").days
            return name if np.nanmin(days) < np.nanmax(days) else None
    return None


def period_for(table: Table, spec: ReviewSpec) -> Every | None:
    """Months, unless there would be too few of them, too many, or too few rows in each."""
    if spec.every or not spec.time:
        return spec.every
    name = require(spec.time, list(table.cells.columns), "column", "time")
    dates = read_dates(table, name, spec.roles.date_order, "time")
    span = np.ptp(dates.days[~np.isnat(dates.days)].astype(np.int64))
    possible = [each for each in _DAYS if GRAINS.index(each) >= GRAINS.index(dates.grain)]
    if span < (_PERIODS[0] - 1) * _DAYS["month"]:
        return possible[0]
    most = max(_PERIODS[0] + 1, min(_PERIODS[1], len(table.cells) / _ROWS_PER_PERIOD))
    return next(
        (each for each in possible if each != "week" and span / _DAYS[each] <= most), "year"
    )


def for_newer(table: Table, earlier: Found) -> ReviewSpec:
    """The same review of another table, in which a special value need not occur."""
    roles, names = earlier.spec.roles, list(table.cells.columns)

    def held(columns: Sequence[str], values: Sequence[str]) -> list[str]:
        present = [name for name in columns if name in names]
        return [each for each in values if any(holding(table, n, [each]).any() for n in present)]

    kept: dict[str, Any] = {
        role: {name: held([name], values) for name, values in getattr(roles, role).items()}
        for role in ("answer", "no_answer")
    }
    kept["unknown"] = held(roles.sensitive, roles.unknown)
    changes = {
        "roles": roles.model_copy(update=kept).renewed(),
        "cutoff": earlier.audit.cutoff and earlier.audit.cutoff.value,
        "alternative": False,
        "memo": earlier.spec.memo.carried_over(),
    }
    return earlier.spec.model_copy(update=changes)
