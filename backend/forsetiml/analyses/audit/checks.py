"""An audit's own options, checked against the table and against each other."""

from typing import Any

from forsetiml.analyses.audit.multiclass import NO_FAVORABLE, is_neutral
from forsetiml.analyses.audit.spec import AuditSpec
from forsetiml.errors import InputError
from forsetiml.metrics.confusion import NOTION_RATES
from forsetiml.metrics.notions import NOTIONS
from forsetiml.tables.roles.checks import resolve_names
from forsetiml.tables.roles.spec import Roles
from forsetiml.tables.spelling import quote, require
from forsetiml.tables.table import Table

_OF_DECISIONS = {*NOTION_RATES, "conditional_statistical_parity"}


def resolve_spec(table: Table, spec: AuditSpec) -> AuditSpec:
    """With every column and notion spelled as the table and the catalog spell it."""
    columns = list(table.values.columns)
    roles = resolve_names(spec.roles, columns)
    taken = dict.fromkeys(roles.sensitive, "forms the groups")
    taken |= {name: "is what is audited" for name in (roles.target, roles.decision) if name}

    def column(wanted: str, field: str) -> str:
        name = require(wanted, columns, "column", field)
        if name in taken:
            raise InputError(f"{quote(name)} {taken[name]}, so it cannot also divide them.", field)
        return name

    def notion(wanted: str, field: str) -> str:
        return require(wanted, NOTIONS[roles.problem], f"{roles.problem} notion", field)

    resolved: dict[str, Any] = {
        "roles": roles,
        "within": list(dict.fromkeys(column(name, "within") for name in spec.within)),
        "stage": spec.stage and column(spec.stage, "stage"),
        "time": spec.time and column(spec.time, "time"),
        "challenger": spec.challenger and _challenger(spec.challenger, columns, roles),
        "fail_on": [notion(name, "fail_on") for name in spec.fail_on],
        "limits": {notion(name, "limits"): limit for name, limit in spec.limits.items()},
    }
    spec = spec.model_copy(update=resolved)
    _check_cutoff(spec)
    if is_neutral(roles) and not spec.order:
        for option in ("within", "stage", "time", "adverse_impact", "challenger"):
            if getattr(spec, option):
                raise InputError(
                    f"This compares how often people are favored. {NO_FAVORABLE}", option
                )
    return spec


def _challenger(wanted: str, columns: list[str], roles: Roles) -> str:
    name = require(wanted, columns, "column", "challenger")
    if name in (roles.target, roles.decision, roles.score, *roles.sensitive, *roles.legitimate):
        raise InputError(f"{quote(name)} has another role already.", "challenger")
    return name


def _check_cutoff(spec: AuditSpec) -> None:
    """Refuses a gate on decisions that would be made up: it could pass at any cutoff."""
    roles = spec.roles
    assumes_cutoff = roles.score and not roles.decision and spec.cutoff is None
    on_decisions = [name for name in spec.gated() if name in _OF_DECISIONS]
    if assumes_cutoff and roles.problem == "classification" and on_decisions:
        raise InputError(
            f"{on_decisions[0]} is about decisions, and {quote(str(roles.score))} holds only "
            "scores. Give the cutoff that is really used, or a column of decisions.",
            "cutoff",
        )
