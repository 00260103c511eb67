"""The SQL records. Specs and results are the JSON of their pydantic models."""

from datetime import UTC, datetime
from typing import Any, ClassVar

from sqlalchemy import JSON, ForeignKey, MetaData
from sqlalchemy.orm import DeclarativeBase, Mapped, mapped_column, relationship

from forsetiml.provenance import new_id

Json = dict[str, Any]
FileHashes = dict[str, str]


def now() -> datetime:
    """UTC without a zone, as every database stores it alike."""
    return datetime.now(UTC).replace(tzinfo=None)


def _owned_by(column: str) -> Any:
    return mapped_column(ForeignKey(column, ondelete="CASCADE"), index=True)


class Record(DeclarativeBase):
    metadata = MetaData(
        naming_convention={
            "ix": "ix_%(column_0_label)s",
            "fk": "fk_%(table_name)s_%(column_0_name)s",
            "pk": "pk_%(table_name)s",
        }
    )
    type_annotation_map = {Json: JSON(none_as_null=True), FileHashes: JSON}  # noqa: RUF012

    noun: ClassVar[str]
    id: Mapped[str] = mapped_column(primary_key=True, default=new_id, sort_order=-2)
    created_at: Mapped[datetime] = mapped_column(default=now, sort_order=-1)


class HomeRecord(Record):
    """One row, whose id names the folder of this database's files."""

    __tablename__ = "home"


class HoldsFiles:
    files: Mapped[FileHashes] = mapped_column(default=dict)
    """Content hashes by purpose. A file that no record holds is removed."""


class DatasetRecord(HoldsFiles, Record):
    __tablename__ = "datasets"
    noun = "data set"

    name: Mapped[str]
    description: Mapped[Json] = mapped_column(deferred=True)
    """How the file was read, and its columns' profiles."""
    roles: Mapped[Json | None]


class AnalysisRecord(HoldsFiles, Record):
    """Something asked of a data set: an audit, an experiment, a causal graph and so on."""

    __tablename__ = "analyses"
    noun = "analysis"

    kind: Mapped[str] = mapped_column(index=True)
    name: Mapped[str]
    dataset_id: Mapped[str] = _owned_by("datasets.id")
    parent_id: Mapped[str | None] = _owned_by("analyses.id")
    """The analysis that this one builds on, and is deleted with."""
    spec: Mapped[Json]
    result: Mapped[Json | None] = mapped_column(deferred=True)

    dataset: Mapped[DatasetRecord] = relationship()
    runs: Mapped[list["RunRecord"]] = relationship(order_by="RunRecord.created_at", viewonly=True)
    jobs: Mapped[list["JobRecord"]] = relationship(order_by="JobRecord.created_at", viewonly=True)


class RunRecord(HoldsFiles, Record):
    """One finished model. Never changed."""

    __tablename__ = "runs"
    noun = "run"

    analysis_id: Mapped[str] = _owned_by("analyses.id")
    spec: Mapped[Json] = mapped_column(deferred=True)
    result: Mapped[Json] = mapped_column(deferred=True)
    summary: Mapped[Json]
    """The little that lists and rankings need, so that they read no full results."""

    analysis: Mapped[AnalysisRecord] = relationship()


class JobRecord(Record):
    __tablename__ = "jobs"
    noun = "job"

    title: Mapped[str]
    analysis_id: Mapped[str] = _owned_by("analyses.id")
    lease_owner: Mapped[str]
    lease_until: Mapped[datetime]
    """Until then no other process may take over the unfinished tasks."""

    analysis: Mapped[AnalysisRecord] = relationship()
    tasks: Mapped[list["TaskRecord"]] = relationship(
        order_by="TaskRecord.position", back_populates="job", passive_deletes=True
    )


class TaskRecord(HoldsFiles, Record):
    """One pure step of a job; its files are its inputs."""

    __tablename__ = "tasks"
    noun = "task"

    job_id: Mapped[str] = _owned_by("jobs.id")
    position: Mapped[int]
    kind: Mapped[str]
    label: Mapped[str]
    spec: Mapped[Json] = mapped_column(deferred=True)
    state: Mapped[str] = mapped_column(default="waiting", index=True)
    attempts: Mapped[int] = mapped_column(default=0)
    progress: Mapped[float] = mapped_column(default=0.0)
    step: Mapped[str] = mapped_column(default="")
    failure: Mapped[Json | None]

    job: Mapped[JobRecord] = relationship(back_populates="tasks")
