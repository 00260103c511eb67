"""What audits, experiments and every other stored analysis have in common."""

from collections.abc import Iterable, Mapping
from datetime import UTC, datetime
from importlib.metadata import version
from typing import Annotated, Any

from pydantic import (
    BaseModel,
    Field,
    JsonValue,
    StringConstraints,
    ValidationError,
    field_validator,
)
from sqlalchemy import select
from sqlalchemy.orm import Session

from forsetiml.errors import NotFoundError
from forsetiml.jobs.status import Job
from forsetiml.jobs.tasks import Task
from forsetiml.schema import Result, Spec
from forsetiml.storage.records import AnalysisRecord, DatasetRecord, Json
from forsetiml.storage.store import find
from forsetiml.workbench.bench import Workbench

Name = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=200)]


class AnalysisHeader(Result):
    id: str
    kind: str
    name: str
    created_at: datetime
    dataset_id: str
    dataset_name: str
    data_hash: str


class AnalysisRequest(Spec):
    """Asks for a new analysis, which has today's rules even where its spec is an old one's."""

    dataset_id: str
    name: Name | None = None

    @field_validator("spec", check_fields=False)
    @classmethod
    def _renewed(cls, spec: Any) -> Any:
        return spec.model_copy(update={"roles": spec.roles.renewed()})


class KeptRequest(Spec):
    """A task whose stored result answers the same request again."""

    version: str = Field(default_factory=lambda: version("forsetiml"))
    """Keeps a result of an earlier release from being reused."""


def header_fields(record: AnalysisRecord) -> dict[str, Any]:
    """The fields of an AnalysisHeader, for the results that extend it."""
    return {
        "id": record.id,
        "kind": record.kind,
        "name": record.name,
        "created_at": record.created_at.replace(tzinfo=UTC),
        "dataset_id": record.dataset_id,
        "dataset_name": record.dataset.name,
        "data_hash": record.dataset.files["table"],
    }


def find_analysis(session: Session, kind: str, analysis_id: str) -> AnalysisRecord:
    record = session.get(AnalysisRecord, analysis_id)
    if record is None or record.kind != kind:
        raise NotFoundError(f"There is no {kind} {analysis_id!r}. It may have been deleted.")
    return record


def kept_answer(
    bench: Workbench, dataset_id: str, kind: str, request: KeptRequest
) -> tuple[Job, JsonValue] | None:
    """The newest job for this very request, and its result once there is one."""
    alike = select(AnalysisRecord).filter_by(dataset_id=dataset_id, kind=kind)
    with bench.store.reading() as session:
        for record in session.scalars(alike.order_by(AnalysisRecord.created_at.desc())):
            if _is_stored(request, record.spec):
                # The job first: it may end between the two reads, and then the result is there.
                return Job.of(record.jobs[-1]), record.result
    return None


def _is_stored(request: KeptRequest, stored: Json) -> bool:
    """Read as a spec, a record has the defaults of the fields that were added since."""
    try:
        return type(request).model_validate(stored).model_dump() == request.model_dump()
    except ValidationError:
        return False


def start_analysis(
    bench: Workbench,
    *,
    kind: str,
    name: str,
    dataset_id: str,
    spec: BaseModel,
    tasks: Iterable[Task],
    result: BaseModel | None = None,
    parent_id: str | None = None,
    uploads: Mapping[str, bytes] | None = None,
) -> Job:
    """Store an analysis and its first job together. Tasks name `uploads` by content hash."""
    with bench.store.writing() as session:
        if parent_id:
            find(session, AnalysisRecord, parent_id)
        analysis = AnalysisRecord(
            kind=kind,
            name=name,
            dataset=find(session, DatasetRecord, dataset_id),
            parent_id=parent_id,
            spec=spec.model_dump(mode="json"),
            result=result.model_dump(mode="json") if result else None,
            files=session.write_files(uploads or {}),
        )
        return Job.of(bench.runner.enqueue(session, analysis, name, tasks))


def rename_analysis(bench: Workbench, analysis_id: str, name: str) -> AnalysisHeader:
    with bench.store.writing() as session:
        record = find(session, AnalysisRecord, analysis_id)
        record.name = name
        return AnalysisHeader(**header_fields(record))


def delete_analysis(bench: Workbench, analysis_id: str) -> None:
    bench.delete(AnalysisRecord, analysis_id)
