"""What a job looks like to whoever follows it."""

from collections.abc import Set
from typing import Literal, Self

from pydantic import ConfigDict

from forsetiml.analyses.workflow import Failure
from forsetiml.errors import ForsetiError
from forsetiml.schema import Result
from forsetiml.storage.records import AnalysisRecord, JobRecord, TaskRecord

State = Literal["waiting", "running", "done", "failed", "cancelled"]
UNFINISHED: tuple[State, ...] = ("waiting", "running")
STOPPED: tuple[State, ...] = ("failed", "cancelled")


class TaskStatus(Result):
    model_config = ConfigDict(from_attributes=True)

    id: str
    kind: str
    label: str
    state: State
    progress: float
    step: str
    failure: Failure | None


class Job(Result):
    id: str
    title: str
    analysis_id: str
    analysis_kind: str
    dataset_id: str
    run_id: str | None
    """The stored run that the job is about, if any."""
    state: State
    """`failed` once every task has ended and at least one failed."""
    progress: float
    tasks: list[TaskStatus]
    missing: list[TaskStatus]
    """The tasks that failed or were cancelled, and that no later job has taken up."""
    held_up: str | None = None
    """Why it cannot go on for now, such as a full disk. It goes on once that has passed."""

    @classmethod
    def of(cls, record: JobRecord) -> Self:
        tasks = [TaskStatus.model_validate(task) for task in record.tasks]
        done = sum(task.progress if task.state in UNFINISHED else 1 for task in tasks)
        return cls(
            id=record.id,
            title=record.title,
            analysis_id=record.analysis_id,
            analysis_kind=record.analysis.kind,
            dataset_id=record.analysis.dataset_id,
            run_id=record.analysis.spec.get("run_id"),
            state=state_of_tasks({task.state for task in tasks}),
            progress=done / len(tasks),
            tasks=tasks,
            missing=[TaskStatus.model_validate(task) for task in _missing(record)],
        )

    def raise_on_failure(self) -> None:
        for task in self.tasks:
            if task.failure:
                raise task.failure.as_error()
        if self.state == "cancelled":
            raise ForsetiError("The job was cancelled.")


def missing_tasks(analysis: AnalysisRecord) -> list[TaskRecord]:
    return [task for job in analysis.jobs for task in _missing(job)]


def _missing(job: JobRecord) -> list[TaskRecord]:
    """A label names a task's work, such as its method, whatever the settings of that attempt."""
    if not (stopped := [task for task in job.tasks if task.state in STOPPED]):
        return []
    later = (other for other in job.analysis.jobs if other.created_at > job.created_at)
    taken_up = {task.label for other in later for task in other.tasks}
    return [task for task in stopped if task.label not in taken_up]


def state_of_tasks(states: Set[str]) -> State:
    if states == {"waiting"}:
        return "waiting"
    if not states.isdisjoint(UNFINISHED):
        return "running"
    if "cancelled" in states:
        return "cancelled"
    return "failed" if "failed" in states else "done"
