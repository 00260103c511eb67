"""What was computed so far keeps the rules and the defaults that it was made with."""

from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "2"
down_revision = "1"

# A data set's own roles are not among them: they say what to do next, under today's rules.
_HOLD_SPECS = {"analyses": ("spec", "result"), "runs": ("spec", "result"), "tasks": ("spec",)}


def _pin(value: Any) -> bool:
    """Spells out format 1's defaults in place, and says whether there were any."""
    if isinstance(value, list):
        return any([_pin(item) for item in value])  # noqa: C419  # every item must be visited
    if not isinstance(value, dict):
        return False
    # Columns and groups may have any name, so a key alone does not make a spec.
    roles = value.get("roles")
    found = isinstance(roles, dict) and isinstance(roles.get("use_sensitive"), bool)
    if found:
        value["roles"]["rules"] = 1
        if isinstance(value.get("adverse_impact"), dict):
            value["adverse_impact"].setdefault("exclude_small", True)
    return _pin(list(value.values())) or found


def upgrade() -> None:
    connection = op.get_bind()
    for name, columns in _HOLD_SPECS.items():
        table = sa.table(name, sa.column("id"), *(sa.column(each, sa.JSON) for each in columns))
        # One record at a time, as all results together may not fit in memory.
        for record_id in connection.scalars(sa.select(table.c.id)).all():
            this = table.c.id == record_id
            stored = connection.execute(sa.select(*table.c[columns]).where(this)).one()._asdict()
            if changed := {column: value for column, value in stored.items() if _pin(value)}:
                connection.execute(table.update().where(this).values(changed))
