"""Searching for the most accurate model within a limit."""

from flask import Response

from forsetiml.analyses.search.planning import SearchPlan
from forsetiml.api.common import ById, answer, bench, blueprint
from forsetiml.jobs.status import Job
from forsetiml.schema import Spec
from forsetiml.workbench import searches
from forsetiml.workbench.searches import Search, SearchRequest

api = blueprint("searches", "experiments")


class CandidateChoice(Spec):
    candidate: int
    """Its number."""


@api.post("/searches/plan", responses={200: SearchPlan})
def preview_search(body: SearchRequest) -> Response:
    """Check a search's settings and see what it may try. Stores nothing."""
    return answer(searches.preview_search(bench(), body))


@api.post("/searches", responses={202: Job})
def start_search(body: SearchRequest) -> Response:
    """Start a search, as a job. The job's `analysis_id` names the search."""
    return answer(searches.start_search(bench(), body), 202)


@api.get("/searches/<id>", responses={200: Search})
def get_search(path: ById) -> Response:
    """A search with the candidates tried so far, its choice and its runs."""
    return answer(searches.get_search(bench(), path.id))


@api.post("/searches/<id>/runs", responses={202: Job})
def keep_candidate(path: ById, body: CandidateChoice) -> Response:
    """Fit a candidate on all training rows and store it as a run, as a job."""
    return answer(searches.keep_candidate(bench(), path.id, body.candidate), 202)
