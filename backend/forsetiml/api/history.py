"""Listing, renaming, deleting and ranking what has been done."""

from flask import Response

from forsetiml.api.common import ById, Rename, answer, bench, blueprint, serve
from forsetiml.workbench import analyses, history, jobs
from forsetiml.workbench.analyses import AnalysisHeader

api = blueprint("history", "experiments")

serve(api.get, "/history", history.list_history)
serve(api.post, "/analyses", analyses.start_any, 202)
serve(api.post, "/analyses/<id>/resume", jobs.resume_analysis, 202)
serve(api.delete, "/analyses/<id>", analyses.delete_analysis)
serve(api.post, "/run-summaries", history.selected_runs)
serve(api.post, "/ranking", history.rank_runs)
serve(api.post, "/run-differences", history.compare_runs)


@api.patch("/analyses/<id>", responses={200: AnalysisHeader})
def rename_analysis(path: ById, body: Rename) -> Response:
    """Rename an entry of the history."""
    return answer(analyses.rename_analysis(bench(), path.id, body.name))
