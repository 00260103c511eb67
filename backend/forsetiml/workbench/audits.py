"""Auditing a stored data set's outcomes, decisions or scores."""

from forsetiml.analyses.audit.result import Audit
from forsetiml.analyses.audit.spec import AuditSpec
from forsetiml.analyses.audit.workflow import AUDIT
from forsetiml.jobs.status import Job
from forsetiml.workbench.analyses import (
    AnalysisHeader,
    AnalysisRequest,
    find_analysis,
    header_fields,
    start_analysis,
)
from forsetiml.workbench.bench import Workbench

KIND = "audit"


class AuditRequest(AnalysisRequest):
    spec: AuditSpec


class StoredAudit(AnalysisHeader):
    spec: AuditSpec
    job: Job
    result: Audit | None
    """None until the job is done."""


def start_audit(bench: Workbench, request: AuditRequest) -> Job:
    state = AUDIT.plan(bench.table(request.dataset_id), request.spec)
    return start_analysis(bench, KIND, request.dataset_id, state, request.name)


def get_audit(bench: Workbench, audit_id: str) -> StoredAudit:
    with bench.store.reading() as session:
        record = find_analysis(session, KIND, audit_id)
        return StoredAudit(
            **header_fields(record),
            spec=record.spec,
            job=Job.of(record.jobs[-1]),
            result=record.result and {**record.result, "id": record.id},
        )
