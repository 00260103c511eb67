"""Auditing a stored data set's outcomes, decisions or scores."""

from typing import Any

from sqlalchemy import select

from forsetiml.analyses.audit.carrying import carried_over
from forsetiml.analyses.audit.checks import resolve_spec
from forsetiml.analyses.audit.folder.counted import Counted
from forsetiml.analyses.audit.presenter import audit_title
from forsetiml.analyses.audit.result import Audit
from forsetiml.analyses.audit.spec import AuditSpec
from forsetiml.analyses.audit.workflow import AUDIT
from forsetiml.analyses.workflow import State
from forsetiml.errors import InputError
from forsetiml.jobs.status import Job
from forsetiml.schema import Result
from forsetiml.storage.records import AnalysisRecord, DatasetRecord
from forsetiml.workbench.analyses import (
    AnalysisHeader,
    AnalysisRequest,
    one_task_fields,
    start_analysis,
)
from forsetiml.workbench.bench import Workbench
from forsetiml.workbench.datasets import get_dataset

KIND = "audit"


class AuditRequest(AnalysisRequest):
    spec: AuditSpec


class StoredAudit(AnalysisHeader):
    spec: AuditSpec
    job: Job
    result: Audit | None
    """None until the job is done."""


class CurrentAudit(Result):
    id: str
    notes: list[str]
    """The last audit's settings that do not fit the present roles."""


def current_audit(bench: Workbench, dataset_id: str) -> CurrentAudit:
    """The audit under a data set's saved roles, with its last one's settings. Started if new."""
    if (roles := get_dataset(bench, dataset_id).roles) is None:
        raise InputError("Choose the data set's roles first.", "roles")
    spec, notes = AuditSpec(roles=roles, separately=len(roles.sensitive) > 1), list[str]()
    source, earlier = _audits(bench, dataset_id)
    if last := next(iter(earlier.values()), None):
        stands = source == dataset_id and last.roles == roles
        if not stands and len(last.roles.sensitive) == 1:  # nothing was chosen about crossing
            last = last.model_copy(update={"separately": spec.separately})
        spec, notes = (last, []) if stands else carried_over(bench.table(dataset_id), last, roles)
    same = (audit_id for audit_id, each in earlier.items() if source == dataset_id and each == spec)
    request = AuditRequest(dataset_id=dataset_id, spec=spec)
    return CurrentAudit(id=next(same, None) or start_audit(bench, request).analysis_id, notes=notes)


def _audits(bench: Workbench, dataset_id: str) -> tuple[str, dict[str, AuditSpec]]:
    """By id, the newest first, and whose they are: a corrected copy goes on from its original's."""
    query = select(AnalysisRecord).filter_by(dataset_id=dataset_id, kind=KIND)
    with bench.store.reading() as session:
        records = session.scalars(query.order_by(AnalysisRecord.created_at.desc()))
        specs = {record.id: AuditSpec.model_validate(record.spec) for record in records}
        dataset = None if specs else session.get(DatasetRecord, dataset_id)
        original = dataset.description.get("corrects") if dataset else None
    return _audits(bench, original) if original else (dataset_id, specs)


def start_audit(bench: Workbench, request: AuditRequest) -> Job:
    """Audit a data set, as a job. The job's `analysis_id` names the audit."""
    state = AUDIT.plan(bench.table(request.dataset_id), request.spec)
    return start_analysis(bench, KIND, request.dataset_id, state, request.name)


def start_counted_audit(bench: Workbench, request: AuditRequest, counted: Counted) -> Job:
    """Audit a folder from its counts, which are checked already. The data set is its sample."""
    title = audit_title(resolve_spec(bench.table(request.dataset_id), request.spec))
    state: State[AuditSpec, Any] = State(title, request.spec, None)
    files = counted.files()
    return start_analysis(bench, KIND, request.dataset_id, state, request.name, uploads=files)


def get_audit(bench: Workbench, audit_id: str) -> StoredAudit:
    """An audit's settings, its job and, once that is done, its result."""
    return StoredAudit(**one_task_fields(bench, KIND, audit_id))
