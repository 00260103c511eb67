"""Following, cancelling and retrying jobs."""

import time
from collections.abc import Callable

from sqlalchemy import select

from forsetiml.errors import InputError, UnavailableError
from forsetiml.jobs.status import STOPPED, UNFINISHED, Job, missing_tasks
from forsetiml.schema import Result
from forsetiml.storage.records import AnalysisRecord, JobRecord, TaskRecord
from forsetiml.storage.store import find
from forsetiml.workbench.bench import Workbench

_FIRST_WAIT_SECONDS, _LONGEST_WAIT_SECONDS = 0.05, 0.3


class JobList(Result):
    jobs: list[Job]


def get_job(bench: Workbench, job_id: str) -> Job:
    """A job's state and progress, task by task."""
    with bench.store.reading() as session:
        job = Job.of(find(session, JobRecord, job_id))
    held_up = bench.runner.held_up if job.state in UNFINISHED else None
    return job.model_copy(update={"held_up": held_up})


def unfinished_jobs(bench: Workbench) -> JobList:
    """The jobs that are waiting or running."""
    unfinished = select(TaskRecord.job_id).where(TaskRecord.state.in_(UNFINISHED))
    query = select(JobRecord).where(JobRecord.id.in_(unfinished)).order_by(JobRecord.created_at)
    with bench.store.reading() as session:
        return JobList(jobs=[Job.of(record) for record in session.scalars(query)])


def wait_for(bench: Workbench, job_id: str, watch: Callable[[Job], None] | None = None) -> Job:
    """It looks less often as time passes, since each look reads all of the job's tasks."""
    started = time.monotonic()
    while (job := get_job(bench, job_id)).state in UNFINISHED:
        if job.held_up:
            raise UnavailableError(job.held_up)
        if watch:
            watch(job)
        tenth = (time.monotonic() - started) / 10
        time.sleep(min(max(tenth, _FIRST_WAIT_SECONDS), _LONGEST_WAIT_SECONDS))
    return job


def cancel_job(bench: Workbench, job_id: str) -> Job:
    """Stop a job's unfinished tasks. What the finished ones produced stays."""
    with bench.store.writing() as session:
        job = find(session, JobRecord, job_id)
        for task in job.tasks:
            if task.state in UNFINISHED:
                task.state = "cancelled"
        return Job.of(job)


def retry_task(bench: Workbench, task_id: str) -> Job:
    """Run one failed or cancelled task again."""
    with bench.store.writing() as session:
        task = find(session, TaskRecord, task_id)
        if task.state not in STOPPED:
            raise InputError("Only a failed or cancelled step can be retried.")
        _run_again(bench, task)
        return Job.of(task.job)


def resume_analysis(bench: Workbench, analysis_id: str) -> JobList:
    """Run again all that an analysis lacks since it failed or was cancelled."""
    with bench.store.writing() as session:
        analysis = find(session, AnalysisRecord, analysis_id)
        for task in missing_tasks(analysis):
            _run_again(bench, task)
        return JobList(jobs=[Job.of(job) for job in analysis.jobs])


def _run_again(bench: Workbench, task: TaskRecord) -> None:
    task.state, task.attempts, task.progress, task.failure = "waiting", 0, 0.0, None
    bench.runner.take_over(task.job)
