"""What audits, experiments and every other stored analysis have in common."""

from collections.abc import Mapping
from datetime import UTC, datetime
from typing import Annotated, Any

from pydantic import (
    JsonValue,
    StringConstraints,
    ValidationError,
    field_validator,
)
from sqlalchemy import select
from sqlalchemy.orm import Session

from forsetiml.analyses.registry import listed_kinds, workflow_of
from forsetiml.analyses.workflow import CachedTask, State
from forsetiml.errors import InputError, NotFoundError, checking_input
from forsetiml.jobs.status import Job
from forsetiml.schema import Result, Spec
from forsetiml.storage.records import AnalysisRecord, DatasetRecord, Json
from forsetiml.storage.store import find
from forsetiml.workbench.bench import Workbench

GRAPH_KIND = "causal"
"""The analysis that holds a data set's causal graph."""
RUN_SIGN = "-"
"""In a report's id, it joins the id of a data set's graph and that of the explained run."""

Name = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=200)]


class AnalysisHeader(Result):
    id: str
    """What `report` takes."""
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
        return _renewed(spec)


def _renewed(spec: Any) -> Any:
    if not hasattr(spec, "roles"):
        return spec
    return spec.model_copy(update={"roles": spec.roles.renewed()})


class AnyRequest(AnalysisRequest):
    kind: str
    """One of those that History lists."""
    spec: dict[str, JsonValue]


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


def cached_answer(
    bench: Workbench, dataset_id: str, kind: str, request: CachedTask
) -> tuple[Job, JsonValue] | None:
    """The newest job for this very request, and its result once there is one."""
    alike = select(AnalysisRecord).filter_by(dataset_id=dataset_id, kind=kind)
    with bench.store.reading() as session:
        for record in session.scalars(alike.order_by(AnalysisRecord.created_at.desc())):
            if _is_stored(request, record.spec):
                # The job first: it may end between the two reads, and then the result is there.
                return Job.of(record.jobs[-1]), record.result
    return None


def _is_stored(request: CachedTask, stored: Json) -> bool:
    """Read as a spec, a record has the defaults of the fields that were added since."""
    try:
        return type(request).model_validate(stored).model_dump() == request.model_dump()
    except ValidationError:
        return False


def require_listed(kind: str) -> str:
    if kind not in listed_kinds():
        raise InputError(f"History holds these kinds: {', '.join(listed_kinds())}.", field="kind")
    return kind


def start_any(bench: Workbench, request: AnyRequest) -> Job:
    """Start an analysis of any kind from its spec."""
    workflow = workflow_of(require_listed(request.kind))
    with checking_input():
        spec = _renewed(workflow.spec_type.model_validate(request.spec))
    state = workflow.plan(bench.table(request.dataset_id), spec)
    return start_analysis(bench, request.kind, request.dataset_id, state, request.name)


def start_analysis(
    bench: Workbench,
    kind: str,
    dataset_id: str,
    state: State[Any, Any],
    name: str | None = None,
    parent_id: str | None = None,
    uploads: Mapping[str, bytes] | None = None,
) -> Job:
    """Store a planned analysis and its first job together. `uploads` join the state's files."""
    with bench.store.writing() as session:
        if parent_id:
            find(session, AnalysisRecord, parent_id)
        state.files |= session.write_files(uploads or {})
        tasks = workflow_of(kind).next_tasks(state)
        analysis = AnalysisRecord(
            kind=kind,
            name=name or state.title,
            dataset=find(session, DatasetRecord, dataset_id),
            parent_id=parent_id,
            spec=state.spec.model_dump(mode="json"),
            result=state.known and state.known.model_dump(mode="json"),
            files=state.files,
        )
        return Job.of(bench.runner.enqueue(session, analysis, analysis.name, tasks))


def rename_analysis(bench: Workbench, analysis_id: str, name: str) -> AnalysisHeader:
    """Rename an entry of the history."""
    with bench.store.writing() as session:
        record = find(session, AnalysisRecord, analysis_id)
        record.name = name
        return AnalysisHeader(**header_fields(record))


def delete_analysis(bench: Workbench, analysis_id: str) -> None:
    """Delete an entry of the history with its runs, and stop its jobs."""
    bench.delete(AnalysisRecord, analysis_id)


def one_task_fields(bench: Workbench, kind: str, analysis_id: str) -> dict[str, Any]:
    """The header, spec, job and result of an analysis that is a single task."""
    with bench.store.reading() as session:
        record = find_analysis(session, kind, analysis_id)
        return header_fields(record) | {
            "spec": record.spec,
            "job": Job.of(record.jobs[-1]),
            "result": record.result and {**record.result, "id": record.id},
        }
