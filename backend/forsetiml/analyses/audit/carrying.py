"""An audit's settings under other roles."""

from typing import Any

from forsetiml.analyses.audit.spec import AuditSpec
from forsetiml.analyses.audit.workflow import AUDIT
from forsetiml.errors import InputError, checking_input
from forsetiml.options import field_of
from forsetiml.tables.roles.spec import Roles
from forsetiml.tables.table import Table

_ABOUT_ROLES = {"cutoff": ("score", "favorable_score"), "probabilities": ("score",)}
"""Settings that would pass their checks under other such roles, and mean something else."""


def carried_over(table: Table, earlier: AuditSpec, roles: Roles) -> tuple[AuditSpec, list[str]]:
    """Every setting that still fits, and a sentence for each that is back at its default."""
    settings = earlier.model_dump(exclude={"roles"}, exclude_defaults=True)
    if len(earlier.roles.sensitive) < 2:  # so nobody has chosen to cross them
        settings["separately"] = len(roles.sensitive) > 1
    dropped = {
        name: "It was set for other scores."
        for name, about in _ABOUT_ROLES.items()
        if any(getattr(earlier.roles, role) != getattr(roles, role) for role in about)
        and settings.pop(name, None) is not None
    }

    def fault(without: str = "") -> InputError | None:
        try:
            AUDIT.plan(table, _spec(roles, {k: v for k, v in settings.items() if k != without}))
        except InputError as error:
            return error
        return None

    while settings and (error := fault()):
        suspects = sorted(settings, key=lambda name: name != error.field)
        name = next((one for one in suspects if str(fault(one)) != str(error)), suspects[0])
        del settings[name]
        dropped[name] = error.message
    return _spec(roles, settings), [
        f"The setting “{field_of(AuditSpec, name).title}” of "
        f"the last audit was not carried over. {reason}"
        for name, reason in dropped.items()
    ]


def _spec(roles: Roles, settings: dict[str, Any]) -> AuditSpec:
    with checking_input():
        return AuditSpec(roles=roles, **settings)
