"""Auditing a stored data set's outcomes, decisions or scores."""

from forsetiml.analyses.audit.result import Audit
from forsetiml.analyses.audit.run import Auditor, run_audit
from forsetiml.analyses.audit.spec import AuditSpec
from forsetiml.jobs.status import Job
from forsetiml.jobs.tasks import Inputs, Output, TaskKind
from forsetiml.present.audit import audit_title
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


def _audit(spec: AuditSpec, inputs: Inputs) -> Output[Audit]:
    return Output(run_audit(inputs.table, spec))


AUDIT = TaskKind("audit", AuditSpec, _audit)


def start_audit(bench: Workbench, request: AuditRequest) -> Job:
    checked = Auditor(bench.table(request.dataset_id), request.spec).spec
    return start_analysis(
        bench,
        kind=KIND,
        name=request.name or audit_title(checked.roles),
        dataset_id=request.dataset_id,
        spec=request.spec,
        tasks=[AUDIT.task("Audit", request.spec)],
    )


def get_audit(bench: Workbench, audit_id: str) -> StoredAudit:
    with bench.store.reading() as session:
        record = find_analysis(session, KIND, audit_id)
        return StoredAudit(
            **header_fields(record),
            spec=record.spec,
            job=Job.of(record.jobs[-1]),
            result=record.result and {**record.result, "id": record.id},
        )
