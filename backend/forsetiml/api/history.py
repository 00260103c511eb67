"""Listing, renaming, deleting and ranking what has been done."""

from flask import Response

from forsetiml.analyses.experiment.differences import RunDifference
from forsetiml.analyses.experiment.ranking import Ranking
from forsetiml.api.common import ById, Rename, answer, bench, blueprint, no_content
from forsetiml.jobs.status import Job
from forsetiml.workbench import analyses, history, jobs
from forsetiml.workbench.analyses import AnalysisHeader, AnyRequest
from forsetiml.workbench.history import (
    History,
    HistoryQuery,
    RankingRequest,
    RunPair,
    RunSelection,
    SelectedRuns,
)
from forsetiml.workbench.jobs import JobList

api = blueprint("history", "experiments")


@api.get("/history", responses={200: History})
def list_history(query: HistoryQuery) -> Response:
    """A page of stored analyses, newest first."""
    return answer(history.list_history(bench(), query))


@api.post("/analyses", responses={202: Job})
def start_analysis(body: AnyRequest) -> Response:
    """Start an analysis of any kind from its spec."""
    return answer(analyses.start_any(bench(), body), 202)


@api.patch("/analyses/<id>", responses={200: AnalysisHeader})
def rename_analysis(path: ById, body: Rename) -> Response:
    """Rename an entry of the history."""
    return answer(analyses.rename_analysis(bench(), path.id, body.name))


@api.post("/analyses/<id>/resume", responses={202: JobList})
def resume_analysis(path: ById) -> Response:
    """Run again all that an analysis lacks since it failed or was cancelled."""
    return answer(jobs.resume_analysis(bench(), path.id), 202)


@api.delete("/analyses/<id>", responses={204: None})
def delete_analysis(path: ById) -> Response:
    """Delete an entry of the history with its runs, and stop its jobs."""
    analyses.delete_analysis(bench(), path.id)
    return no_content()


@api.post("/run-summaries", responses={200: SelectedRuns})
def selected_runs(body: RunSelection) -> Response:
    """The point values of the given runs; deleted ones are left out."""
    return answer(history.selected_runs(bench(), body))


@api.post("/ranking", responses={200: Ranking})
def rank_runs(body: RankingRequest) -> Response:
    """Rank runs by weighted criteria, apart for each data set and split."""
    return answer(history.rank_runs(bench(), body))


@api.post("/run-differences", responses={200: RunDifference})
def compare_runs(body: RunPair) -> Response:
    """Whether two runs differ beyond noise, paired on their shared test rows."""
    return answer(history.compare_runs(bench(), body))
