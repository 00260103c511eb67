"""What a job looks like to whoever follows it."""

from typing import Literal, Self

from pydantic import ConfigDict

from forsetiml.analyses.workflow import Failure
from forsetiml.errors import ForsetiError
from forsetiml.schema import Result
from forsetiml.storage.records import JobRecord

State = Literal["waiting", "running", "done", "failed", "cancelled"]
UNFINISHED: tuple[State, ...] = ("waiting", "running")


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
            state=_job_state({task.state for task in tasks}),
            progress=done / len(tasks),
            tasks=tasks,
        )

    def raise_on_failure(self) -> None:
        for task in self.tasks:
            if task.failure:
                raise task.failure.as_error()
        if self.state == "cancelled":
            raise ForsetiError("The job was cancelled.")


def _job_state(states: set[State]) -> State:
    if states == {"waiting"}:
        return "waiting"
    if states.intersection(UNFINISHED):
        return "running"
    if "cancelled" in states:
        return "cancelled"
    return "failed" if "failed" in states else "done"
