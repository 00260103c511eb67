"""Auditing outcomes, decisions and scores."""

from flask import Response

from forsetiml.api.common import ById, answer, bench, blueprint
from forsetiml.jobs.status import Job
from forsetiml.workbench import audits
from forsetiml.workbench.audits import AuditRequest, CurrentAudit, StoredAudit

api = blueprint("audits", "data")


@api.post("/audits", responses={202: Job})
def start_audit(body: AuditRequest) -> Response:
    """Audit a data set, as a job. The job's `analysis_id` names the audit."""
    return answer(audits.start_audit(bench(), body), 202)


@api.post("/datasets/<id>/audit", responses={200: CurrentAudit})
def current_audit(path: ById) -> Response:
    """The audit under a data set's saved roles, with the settings of its last one."""
    return answer(audits.current_audit(bench(), path.id))


@api.get("/audits/<id>", responses={200: StoredAudit})
def get_audit(path: ById) -> Response:
    """An audit's settings, its job and, once that is done, its result."""
    return answer(audits.get_audit(bench(), path.id))
