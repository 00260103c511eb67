"""The routes of the areas whose requests go straight to use cases of the workbench."""

from forsetiml.api.common import Rename, blueprint, serve
from forsetiml.schema import Spec
from forsetiml.workbench import analyses, audits, comparisons, experiments, history, jobs, searches


class CandidateChoice(Spec):
    candidate: int
    """Its number."""


audits_api = blueprint("audits", "data")
serve(audits_api.post, "/audits", audits.start_audit, 202)
serve(audits_api.post, "/datasets/<id>/audit", audits.current_audit)
serve(audits_api.get, "/audits/<id>", audits.get_audit)

experiments_api = blueprint("experiments", "experiments")
serve(experiments_api.post, "/experiments/plan", experiments.preview_experiment)
serve(experiments_api.post, "/experiments", experiments.start_experiment, 202)
serve(experiments_api.get, "/experiments/<id>", experiments.get_experiment)
serve(experiments_api.post, "/experiments/<id>/rerun", experiments.rerun_experiment, 202)

searches_api = blueprint("searches", "experiments")
serve(searches_api.post, "/searches/plan", searches.preview_search)
serve(searches_api.post, "/searches", searches.start_search, 202)
serve(searches_api.get, "/searches/<id>", searches.get_search)
serve(searches_api.get, "/searches/<id>/candidates", searches.get_candidates)
serve(
    searches_api.post, "/searches/<id>/runs", searches.keep_candidate, 202, fields=CandidateChoice
)

history_api = blueprint("history", "experiments")
serve(history_api.get, "/history", history.list_history)
serve(history_api.post, "/analyses", analyses.start_any, 202)
serve(history_api.post, "/analyses/<id>/resume", jobs.resume_analysis, 202)
serve(history_api.delete, "/analyses/<id>", analyses.delete_analysis)
serve(history_api.post, "/run-summaries", comparisons.selected_runs)
serve(history_api.post, "/ranking", comparisons.rank_runs)
serve(history_api.post, "/run-differences", comparisons.compare_runs)
serve(history_api.patch, "/analyses/<id>", analyses.rename_analysis, fields=Rename)

jobs_api = blueprint("jobs", "jobs")
serve(jobs_api.get, "/jobs", jobs.unfinished_jobs)
serve(jobs_api.get, "/jobs/<id>", jobs.get_job)
serve(jobs_api.post, "/jobs/<id>/cancel", jobs.cancel_job)
serve(jobs_api.post, "/tasks/<id>/retry", jobs.retry_task)
