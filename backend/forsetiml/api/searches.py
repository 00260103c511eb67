"""Searching for the most accurate model within a limit."""

from flask import Response

from forsetiml.api.common import ById, answer, bench, blueprint, serve
from forsetiml.jobs.status import Job
from forsetiml.schema import Spec
from forsetiml.workbench import searches

api = blueprint("searches", "experiments")

serve(api.post, "/searches/plan", searches.preview_search)
serve(api.post, "/searches", searches.start_search, 202)
serve(api.get, "/searches/<id>", searches.get_search)
serve(api.get, "/searches/<id>/candidates", searches.get_candidates)


class CandidateChoice(Spec):
    candidate: int
    """Its number."""


@api.post("/searches/<id>/runs", responses={202: Job})
def keep_candidate(path: ById, body: CandidateChoice) -> Response:
    """Fit a candidate on all training rows and store it as a run, as a job."""
    return answer(searches.keep_candidate(bench(), path.id, body.candidate), 202)
