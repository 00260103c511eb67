"""Following and cancelling jobs."""

from flask import Response

from forsetiml.api.common import ById, answer, bench, blueprint
from forsetiml.jobs.status import Job
from forsetiml.workbench import jobs
from forsetiml.workbench.jobs import JobList

api = blueprint("jobs", "jobs")


@api.get("/jobs", responses={200: JobList})
def unfinished_jobs() -> Response:
    """The jobs that are waiting or running."""
    return answer(jobs.unfinished_jobs(bench()))


@api.get("/jobs/<id>", responses={200: Job})
def get_job(path: ById) -> Response:
    """A job's state and progress, task by task."""
    return answer(jobs.get_job(bench(), path.id))


@api.post("/jobs/<id>/cancel", responses={200: Job})
def cancel_job(path: ById) -> Response:
    """Stop a job's unfinished tasks."""
    return answer(jobs.cancel_job(bench(), path.id))


@api.post("/tasks/<id>/retry", responses={200: Job})
def retry_task(path: ById) -> Response:
    """Run one failed or cancelled task again."""
    return answer(jobs.retry_task(bench(), path.id))
