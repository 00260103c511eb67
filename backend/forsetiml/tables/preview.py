"""What a user sees before any analysis: a page of rows, and what a choice of roles would give."""

from contextlib import suppress

import numpy as np
import pandas as pd

from forsetiml.errors import InputError
from forsetiml.schema import Result
from forsetiml.tables.cells import tally
from forsetiml.tables.groups import cross, sensitive_parts
from forsetiml.tables.notices import Notice
from forsetiml.tables.preparation import prepare
from forsetiml.tables.problem import BLANK_GROUP, OutcomeLabels, RowAccount
from forsetiml.tables.profile import ValueCount
from forsetiml.tables.role_checks import resolve_names
from forsetiml.tables.roles import Roles
from forsetiml.tables.spelling import shorten
from forsetiml.tables.table import Table


class RowsPage(Result):
    offset: int
    total: int
    cells: list[list[str | None]]
    """Row by row; None where blank, and long texts cut short."""
    unread: list[list[bool]]
    """Where a numeric column holds text that counts as missing."""


class RolesFault(Result):
    message: str
    field: str | None


class RolesEffect(Result):
    groups: list[ValueCount]
    unprivileged: str | None
    rows: RowAccount
    features: list[str]
    labels: OutcomeLabels | None
    favorable_share: float | None
    """Of the outcomes, or of the decisions where there is no target."""
    notices: list[Notice]


class RolesCheck(Result):
    choices: list[ValueCount]
    """The groups that can be named unprivileged, counted over all rows."""
    effect: RolesEffect | None
    fault: RolesFault | None


def rows_page(table: Table, offset: int, limit: int) -> RowsPage:
    start = min(offset, len(table.cells))
    cells, values = (frame.iloc[start : start + limit] for frame in (table.cells, table.values))
    # Through the codes, since converting a column converts all of its categories.
    columns = [
        [None if code < 0 else shorten(column.cat.categories[code]) for code in column.cat.codes]
        for _, column in cells.items()
    ]
    return RowsPage(
        offset=start,
        total=len(table.cells),
        cells=[list(row) for row in zip(*columns, strict=True)],
        unread=(values.isna() & cells.notna()).to_numpy().tolist(),
    )


def check_roles(table: Table, roles: Roles) -> RolesCheck:
    choices: list[ValueCount] = []
    # Any fault here is also prepare's; the groups do not wait for the other roles to be right.
    with suppress(InputError):
        grouping = Roles(sensitive=roles.sensitive, cuts=roles.cuts)
        groups = cross(
            sensitive_parts(table, resolve_names(grouping, list(table.cells.columns)), [])
        )
        choices = [group for group in _counts(groups) if group.value != BLANK_GROUP]
    try:
        problem = prepare(table, roles)
    except InputError as error:
        fault = RolesFault(message=error.message, field=error.field)
        return RolesCheck(choices=choices, effect=None, fault=fault)
    judged = problem.decisions if problem.outcome is None else problem.outcome
    effect = RolesEffect(
        groups=_counts(problem.groups),
        unprivileged=problem.unprivileged,
        rows=problem.account,
        features=problem.feature_names,
        labels=problem.labels,
        favorable_share=float(np.mean(judged)) if problem.labels and judged is not None else None,
        notices=problem.notices,
    )
    return RolesCheck(choices=choices, effect=effect, fault=None)


def _counts(groups: pd.Categorical) -> list[ValueCount]:
    return [
        ValueCount(value=name, count=int(count))
        for name, count in zip(groups.categories, tally(groups), strict=True)
    ]
