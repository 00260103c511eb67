"""The pay gaps of a stored data set."""

from forsetiml.analyses.pay.result import Pay
from forsetiml.analyses.pay.spec import PaySpec
from forsetiml.analyses.pay.workflow import PAY
from forsetiml.jobs.status import Job
from forsetiml.workbench.analyses import (
    AnalysisHeader,
    AnalysisRequest,
    one_task_fields,
    start_analysis,
)
from forsetiml.workbench.bench import Workbench

KIND = "pay"


class PayRequest(AnalysisRequest):
    spec: PaySpec


class StoredPay(AnalysisHeader):
    spec: PaySpec
    job: Job
    result: Pay | None
    """None until the job is done. It names nobody: the table `raises` does."""


def start_pay(bench: Workbench, request: PayRequest) -> Job:
    """Measure a payroll's pay gaps, as a job. The job's `analysis_id` names the analysis."""
    state = PAY.plan(bench.table(request.dataset_id), request.spec)
    return start_analysis(bench, KIND, request.dataset_id, state, request.name)


def get_pay(bench: Workbench, analysis_id: str) -> StoredPay:
    """A pay analysis's settings, its job and, once that is done, its result."""
    return StoredPay(**one_task_fields(bench, KIND, analysis_id))
