"""Searching for the most accurate model within a limit."""

from forsetiml.analyses.experiment.results import Run
from forsetiml.analyses.search.outcome import SearchOutcome
from forsetiml.analyses.search.planning import SearchPlan, plan_search
from forsetiml.analyses.search.spec import SearchSpec
from forsetiml.errors import InputError
from forsetiml.jobs.status import UNFINISHED, Job
from forsetiml.present.assumptions import training_assumptions
from forsetiml.present.report import Finding
from forsetiml.present.search_findings import search_findings, search_title
from forsetiml.workbench.analyses import (
    AnalysisHeader,
    AnalysisRequest,
    find_analysis,
    header_fields,
    start_analysis,
)
from forsetiml.workbench.bench import Workbench
from forsetiml.workbench.searches_tasks import SearchState, advance, run_task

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
    return plan_search(bench.table(request.dataset_id), request.spec, bench.graph)


def start_search(bench: Workbench, request: SearchRequest) -> Job:
    state, tasks = advance(SearchState(**dict(preview_search(bench, request))), {})
    return start_analysis(
        bench,
        kind=KIND,
        name=request.name or search_title(state.spec),
        dataset_id=request.dataset_id,
        spec=state.spec,
        result=state,
        tasks=tasks,
    )


def get_search(bench: Workbench, search_id: str) -> Search:
    with bench.store.reading() as session:
        record = find_analysis(session, KIND, search_id)
        state = SearchState.model_validate(record.result)
        stored = {run.id: Run.model_validate(run.result) for run in record.runs}
        runs = {number: stored[run_id] for number, run_id in state.run_ids.items()}
        plan = SearchPlan.model_validate(record.result)
        outcome = SearchOutcome.of(plan, state.candidates, state.complete, runs)
        return Search(
            **header_fields(record),
            **dict(outcome),
            findings=search_findings(outcome),
            assumptions=training_assumptions(plan.spec.roles, plan),
            jobs=[Job.of(job) for job in record.jobs],
        )


def keep_candidate(bench: Workbench, search_id: str, number: int) -> Job:
    """Make a candidate a stored run. Asking again answers with the job that does or did it."""
    with bench.store.writing() as session:
        record = find_analysis(session, KIND, search_id)
        if not record.runs:
            raise InputError("A candidate can become a run once the search has finished.")
        state = SearchState.model_validate(record.result)
        task = run_task(state, number, record.runs[0])
        for job in record.jobs:
            if any(
                one.label == task.label and one.state in (*UNFINISHED, "done") for one in job.tasks
            ):
                return Job.of(job)
        return Job.of(bench.runner.enqueue(session, record, task.label, [task]))
