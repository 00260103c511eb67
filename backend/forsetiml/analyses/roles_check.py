"""What a choice of roles would give, shown while the user is still choosing."""

from contextlib import suppress
from itertools import compress

import pandas as pd

from forsetiml.analyses.audit.multiclass import check_against
from forsetiml.errors import InputError, UnclearError
from forsetiml.metrics.design import PLAIN, Design
from forsetiml.metrics.grouping import known_groups
from forsetiml.metrics.problems import design_of
from forsetiml.schema import Result
from forsetiml.tables.cells import compact
from forsetiml.tables.profile import ValueCount
from forsetiml.tables.roles.checks import resolve_names
from forsetiml.tables.roles.groups import cross, sensitive_parts
from forsetiml.tables.roles.non_answers import Telling, spelled
from forsetiml.tables.roles.notices import Notice
from forsetiml.tables.roles.problem import OutcomeLabels, Problem, RowAccount
from forsetiml.tables.roles.row_weights import read_weights
from forsetiml.tables.roles.scope import narrow
from forsetiml.tables.roles.spec import Roles
from forsetiml.tables.table import Table

_GROUPING = ("sensitive", "cuts", "unknown", "where", "no_answer", "answer", "count")


class RolesFault(Result):
    message: str
    field: str | None
    column: str | None
    """The column that can be read in two ways, where the fault is such a question."""
    values: list[str]
    """Those of its values that the question is about."""


class GroupSize(ValueCount):
    share: float
    """Of all used rows, by their weights."""


class RolesEffect(Result):
    groups: list[GroupSize]
    unprivileged: str | None
    reference: str | None
    rows: RowAccount
    identifier: str | None
    """The column that names people, named or found, whether or not it repeats."""
    features: list[str]
    labels: OutcomeLabels | None
    favorable_share: float | None
    """Of the outcomes, or of the decisions where there is no target; by weights and counts."""
    assumed_non_answers: dict[str, list[str]]
    """By column, the values that were taken for non-answers although the roles do not name them."""
    notices: list[Notice]


class RolesCheck(Result):
    choices: list[ValueCount]
    """The known groups, any of which can be named unprivileged or the reference."""
    effect: RolesEffect | None
    fault: RolesFault | None


def check_roles(table: Table, roles: Roles) -> RolesCheck:
    try:
        problem = check_against(table, roles)
    except InputError as error:
        return RolesCheck(choices=_early_choices(table, roles), effect=None, fault=_fault(error))
    design = design_of(problem)
    judged = problem.decisions if problem.outcome is None else problem.outcome
    effect = RolesEffect(
        groups=_sizes(problem.groups, design),
        unprivileged=problem.unprivileged,
        reference=problem.reference,
        rows=problem.account,
        identifier=problem.identifier,
        features=problem.feature_names,
        labels=problem.labels,
        favorable_share=design.mean(judged) if problem.labels and judged is not None else None,
        assumed_non_answers=_assumed_non_answers(table, problem),
        notices=problem.notices,
    )
    apart = problem.groups if problem.unpooled is None else problem.unpooled
    return RolesCheck(choices=_known(apart, design), effect=effect, fault=None)


def _fault(error: InputError) -> RolesFault:
    column, values = (error.column, error.values) if isinstance(error, UnclearError) else (None, [])
    return RolesFault(message=error.message, field=error.field, column=column, values=values)


def _early_choices(table: Table, roles: Roles) -> list[ValueCount]:
    """The groups do not wait for the other roles to be right. Any fault here is also prepare's."""
    with suppress(InputError):
        grouping = Roles(**{role: getattr(roles, role) for role in _GROUPING})
        grouping = resolve_names(grouping, list(table.cells.columns))
        selected = narrow(table, grouping, [], grouping.sensitive).table
        groups = cross(sensitive_parts(selected, grouping, []))
        if grouping.count is None:
            return _known(groups, PLAIN)
        counts = read_weights(selected, grouping.count, "count")
        return _known(compact(groups[counts > 0]), Design(counts=counts[counts > 0]))
    return []


def _sizes(groups: pd.Categorical, design: Design) -> list[GroupSize]:
    domains = design.by(groups.codes, len(groups.categories))
    shares = domains.mass / domains.mass.sum()
    return [
        GroupSize(value=name, count=int(rows), share=share)
        for name, rows, share in zip(groups.categories, domains.rows, shares, strict=True)
    ]


def _known(groups: pd.Categorical, design: Design) -> list[ValueCount]:
    known = compress(_sizes(groups, design), known_groups(list(groups.categories)))
    return [ValueCount(value=group.value, count=group.count) for group in known]


def _assumed_non_answers(table: Table, problem: Problem) -> dict[str, list[str]]:
    roles, assumed = problem.roles, {}
    for name, texts in problem.scope.non_answers.items():
        unknown = roles.unknown if name in roles.sensitive else []
        named = [*roles.no_answer.get(name, ()), *unknown]
        telling = Telling.of(table, name, named)
        by_user = set(telling.cells.categories[spelled(telling.table, name, named)])
        if others := [text for text in texts if text not in by_user]:
            assumed[name] = others
    return assumed
