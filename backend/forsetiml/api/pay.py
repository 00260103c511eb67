"""Pay equity."""

from flask import Response

from forsetiml.api.common import ById, answer, bench, blueprint
from forsetiml.jobs.status import Job
from forsetiml.workbench import pay
from forsetiml.workbench.pay import PayRequest, StoredPay

api = blueprint("pay", "data")


@api.post("/pay", responses={202: Job})
def start_pay(body: PayRequest) -> Response:
    """Measure a payroll's pay gaps, as a job. The job's `analysis_id` names the analysis."""
    return answer(pay.start_pay(bench(), body), 202)


@api.get("/pay/<id>", responses={200: StoredPay})
def get_pay(path: ById) -> Response:
    """A pay analysis's settings, its job and, once that is done, its result."""
    return answer(pay.get_pay(bench(), path.id))
