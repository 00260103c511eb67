"""Data sets, analyses, runs, jobs and tasks."""

from typing import Any

import sqlalchemy as sa
from alembic import op

from forsetiml.provenance import new_id
from forsetiml.storage.records import now

revision = "1"
down_revision = None


def _required(name: str, kind: Any, index: bool = False) -> sa.Column[Any]:
    return sa.Column(name, kind, nullable=False, index=index)


def _owner(table: str, name: str, owner: str, nullable: bool = False) -> sa.Column[Any]:
    key = sa.ForeignKey(f"{owner}.id", name=f"fk_{table}_{name}", ondelete="CASCADE")
    return sa.Column(name, sa.String, key, nullable=nullable, index=True)


def _create(table: str, *columns: sa.Column[Any]) -> sa.Table:
    return op.create_table(
        table,
        _required("id", sa.String),
        _required("created_at", sa.DateTime),
        *columns,
        sa.PrimaryKeyConstraint("id", name=f"pk_{table}"),
    )


def upgrade() -> None:
    op.bulk_insert(_create("home"), [{"id": new_id(), "created_at": now()}])
    _create(
        "datasets",
        _required("name", sa.String),
        _required("description", sa.JSON),
        sa.Column("roles", sa.JSON),
        _required("files", sa.JSON),
    )
    _create(
        "analyses",
        _required("kind", sa.String, index=True),
        _required("name", sa.String),
        _owner("analyses", "dataset_id", "datasets"),
        _owner("analyses", "parent_id", "analyses", nullable=True),
        _required("spec", sa.JSON),
        sa.Column("result", sa.JSON),
        _required("files", sa.JSON),
    )
    _create(
        "runs",
        _owner("runs", "analysis_id", "analyses"),
        _required("spec", sa.JSON),
        _required("result", sa.JSON),
        _required("summary", sa.JSON),
        _required("files", sa.JSON),
    )
    _create(
        "jobs",
        _required("title", sa.String),
        _owner("jobs", "analysis_id", "analyses"),
        _required("lease_owner", sa.String),
        _required("lease_until", sa.DateTime),
    )
    _create(
        "tasks",
        _owner("tasks", "job_id", "jobs"),
        _required("position", sa.Integer),
        _required("kind", sa.String),
        _required("label", sa.String),
        _required("spec", sa.JSON),
        _required("state", sa.String, index=True),
        _required("attempts", sa.Integer),
        _required("progress", sa.Double),
        _required("step", sa.String),
        sa.Column("failure", sa.JSON),
        _required("files", sa.JSON),
    )
