"""Searching for the most accurate model within a limit."""

from forsetiml.analyses.experiment.wording import training_assumptions
from forsetiml.analyses.search.findings import search_findings
from forsetiml.analyses.search.outcome import SearchOutcome
from forsetiml.analyses.search.planning import SearchPlan, plan_search
from forsetiml.analyses.search.presenter import CandidatesView, candidates_view
from forsetiml.analyses.search.spec import SearchSpec
from forsetiml.analyses.search.workflow import SEARCH
from forsetiml.errors import InputError
from forsetiml.jobs.state import state_of
from forsetiml.jobs.status import UNFINISHED, Job
from forsetiml.present.report import Finding
from forsetiml.workbench.analyses import (
    AnalysisHeader,
    AnalysisRequest,
    find_analysis,
    header_fields,
    start_analysis,
)
from forsetiml.workbench.bench import Workbench

KIND = "search"


class SearchRequest(AnalysisRequest):
    spec: SearchSpec


class Search(SearchOutcome, AnalysisHeader):
    findings: list[Finding]
    """The outcome in sentences, the answer first; empty until there is one."""
    assumptions: list[str]
    """What stands beside the first finding: how rows count, and what was left out."""
    jobs: list[Job]
    """The search itself, and then one for each candidate that was made a run later."""


def preview_search(bench: Workbench, request: SearchRequest) -> SearchPlan:
    """Check a search's settings and see what it may try. Stores nothing."""
    return plan_search(bench.table(request.dataset_id), request.spec, bench.graph)


def start_search(bench: Workbench, request: SearchRequest) -> Job:
    """Start a search, as a job. The job's `analysis_id` names the search."""
    state = SEARCH.plan(bench.table(request.dataset_id), request.spec, bench.graph)
    return start_analysis(bench, KIND, request.dataset_id, state, request.name)


def get_search(bench: Workbench, search_id: str) -> Search:
    """A search with the candidates tried so far, its choice and its runs."""
    with bench.store.reading() as session:
        record = find_analysis(session, KIND, search_id)
        outcome = SEARCH.so_far(state_of(SEARCH, record))
        return Search(
            **header_fields(record),
            **dict(outcome),
            findings=search_findings(outcome),
            assumptions=training_assumptions(outcome.plan.spec.roles, outcome.plan),
            jobs=[Job.of(job) for job in record.jobs],
        )


def get_candidates(bench: Workbench, search_id: str) -> CandidatesView:
    """The candidates tried so far, as a chart and a table."""
    return candidates_view(get_search(bench, search_id))


def keep_candidate(bench: Workbench, search_id: str, number: int) -> Job:
    """Fit a candidate on all training rows as a stored run. Asking again gives the same job."""
    with bench.store.writing() as session:
        record = find_analysis(session, KIND, search_id)
        if not record.runs:
            raise InputError("A candidate can become a run once the search has finished.")
        task = SEARCH.run_task(state_of(SEARCH, record), number)
        for job in record.jobs:
            if any(
                one.label == task.label and one.state in (*UNFINISHED, "done") for one in job.tasks
            ):
                return Job.of(job)
        return Job.of(bench.runner.enqueue(session, record, task.label, [task]))
