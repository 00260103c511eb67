"""Following and cancelling jobs."""

from forsetiml.api.common import blueprint, serve
from forsetiml.workbench import jobs

api = blueprint("jobs", "jobs")

serve(api.get, "/jobs", jobs.unfinished_jobs)
serve(api.get, "/jobs/<id>", jobs.get_job)
serve(api.post, "/jobs/<id>/cancel", jobs.cancel_job)
serve(api.post, "/tasks/<id>/retry", jobs.retry_task)
