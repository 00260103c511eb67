"""Roles checked against a table's columns, and against each other."""

from collections.abc import Collection
from typing import Any, TypeVar

from forsetiml.errors import InputError
from forsetiml.tables.roles.spec import Roles
from forsetiml.tables.spelling import quote, require

AnyRoles = TypeVar("AnyRoles", bound=Roles)

_SINGLE = {
    "target": "the target",
    "decision": "the decision",
    "score": "the score",
    "person": "the person",
    "weight": "the weight",
    "count": "the count",
}
_LISTS = ("sensitive", "static", "changeable", "legitimate", "categorical", "ignore", "keep")
_BY_COLUMN = ("where", "no_answer", "answer")


def resolve_roles(roles: Roles, columns: Collection[str]) -> Roles:
    roles = resolve_names(roles, columns)
    _check_complete(roles)
    _check_compatible(roles)
    return roles


def resolve_names(roles: AnyRoles, columns: Collection[str]) -> AnyRoles:
    """The roles with every column spelled as the table spells it, and cut points in order."""
    resolved: dict[str, Any] = {}
    for role in _SINGLE:
        if (name := getattr(roles, role)) is not None:
            resolved[role] = require(name, columns, "column", role)
    for role in _LISTS:
        names = (require(name, columns, "column", role) for name in getattr(roles, role))
        resolved[role] = list(dict.fromkeys(names))
    resolved["cuts"] = {
        require(name, columns, "column", "cuts"): sorted(set(points))
        for name, points in roles.cuts.items()
        if points
    }
    for role in _BY_COLUMN:
        merged: dict[str, list[str]] = {}
        for name, values in getattr(roles, role).items():
            merged.setdefault(require(name, columns, "column", role), []).extend(values)
        resolved[role] = merged
    return roles.model_copy(update=resolved)


def _check_complete(roles: Roles) -> None:
    if roles.target is None and roles.decision is None and roles.score is None:
        raise InputError("Choose a target, or a column of existing decisions or scores.", "target")
    if roles.problem == "regression":
        for role in ("favorable", "favorable_decision"):
            if getattr(roles, role):
                raise InputError("A regression has amounts, and no favorable value.", role)
    elif roles.score is not None and roles.favorable_score is None:
        raise InputError(
            f"Say whether a high or a low {quote(roles.score)} is favorable.", "favorable_score"
        )
    for name, values in roles.where.items():
        if not values:
            raise InputError(f"Say which values of {quote(name)} select the rows.", "where")
    if roles.favorable_decision and roles.decision is None:
        raise InputError("A favorable decision is named, but no column of decisions.", "decision")


def _check_compatible(roles: Roles) -> None:
    for single, title in _SINGLE.items():
        name = getattr(roles, single)
        for role in ("sensitive", "static", "legitimate", "keep"):
            if name in getattr(roles, role) and (single, role) != ("person", "keep"):
                raise InputError(f"{quote(name)} is already {title}.", role)
        for role in ("person", "weight", "count"):
            if name is not None and role != single and name == getattr(roles, role):
                raise InputError(f"{quote(name)} is already {title}.", role)
    if roles.person and roles.no_person:
        raise InputError(f"{quote(roles.person)} is the person, yet there is to be none.", "person")
    for name in set(roles.static) & set(roles.changeable):
        raise InputError(f"{quote(name)} cannot be both static and changeable.", "changeable")
    for role in ("static", "legitimate", "keep"):
        for name in getattr(roles, role):
            if name in roles.ignore and name not in roles.sensitive:
                raise InputError(f"{quote(name)} is also among the ignored columns.", role)
    for name in roles.legitimate:
        if name in roles.sensitive:
            raise InputError(
                f"{quote(name)} forms the groups, so it cannot justify a difference between them.",
                "legitimate",
            )
    for name in roles.cuts:
        if name not in roles.sensitive:
            raise InputError(f"{quote(name)} has cut points but is not a sensitive column.", "cuts")
        if name in roles.categorical:
            raise InputError(f"{quote(name)} holds codes, which cannot be cut into bands.", "cuts")
