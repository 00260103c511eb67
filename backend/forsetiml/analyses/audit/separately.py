"""An audit of several sensitive columns, each on its own, as one audit for each."""

from collections.abc import Sequence

import pandas as pd

from forsetiml.analyses.audit.spec import AuditSpec
from forsetiml.errors import InputError
from forsetiml.tables.roles.checks import resolve_roles
from forsetiml.tables.roles.groups import sensitive_parts
from forsetiml.tables.roles.problem import CROSSING
from forsetiml.tables.spelling import find, listing, quote, suggestion
from forsetiml.tables.table import Table


def specs_by_column(table: Table, spec: AuditSpec) -> dict[str, AuditSpec]:
    """Empty where the groups are crossed, or are those of one column."""
    if not spec.separately or len(spec.roles.sensitive) < 2:
        return {}
    roles = resolve_roles(spec.roles, list(table.values.columns))
    named = [roles.unprivileged] if roles.unprivileged else []
    parts = sensitive_parts(table, roles, []) if named or roles.reference else {}
    unprivileged = _by_column(named, parts, "unprivileged")
    references = _by_column(roles.reference, parts, "reference")

    def of(column: str) -> AuditSpec:
        own = {
            "sensitive": [column],
            "cuts": {name: at for name, at in roles.cuts.items() if name == column},
            "unprivileged": unprivileged.get(column),
            "reference": [references[column]] if column in references else [],
        }
        return spec.model_copy(update={"roles": roles.model_copy(update=own)})

    return {column: of(column) for column in roles.sensitive} if roles.sensitive[1:] else {}


def _by_column(
    texts: Sequence[str], parts: dict[str, pd.Categorical], field: str
) -> dict[str, str]:
    """Each text is a value of just one column, COL=VALUE, or the name of a crossed group."""
    found: dict[str, str] = {}
    for text in texts:
        holders = [name for name, part in parts.items() if find(text, part.categories)]
        column, equals, value = text.partition("=")
        if len(holders) > 1:
            message = f"{listing(holders)} each have the value {quote(text)}. Name it as COL=VALUE."
            raise InputError(message, field)
        if holders:
            own = {holders[0]: text}
        elif equals and (name := find(column, parts)):
            own = {name: value}
        elif len(values := text.split(CROSSING)) == len(parts):
            own = dict(zip(parts, values, strict=True))
        else:
            advice = suggestion(text, [each for part in parts.values() for each in part.categories])
            raise InputError(f"There is no group {quote(text)}. {advice}", field)
        if twice := [name for name in own if found.get(name, own[name]) != own[name]]:
            raise InputError(
                f"Two groups of {quote(twice[0])} are named, and one is needed.", field
            )
        found |= own
    return found
