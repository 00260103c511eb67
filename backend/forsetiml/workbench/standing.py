"""Where an analysis stands, from what it has found and not from how its last job ended."""

from typing import Literal

from forsetiml.analyses.registry import workflow_of
from forsetiml.jobs.state import state_of
from forsetiml.jobs.status import UNFINISHED, State, missing_tasks, state_of_tasks
from forsetiml.schema import Result
from forsetiml.storage.records import AnalysisRecord


class Standing(Result):
    state: State | Literal["paused"]
    """`done` once it has a result and nothing runs; `paused` while it waits for the user."""
    asks: str | None
    """What a paused analysis waits for."""
    reportable: bool
    missing: list[str]
    """The steps that failed or were cancelled, which resuming would run."""


def standing_of(record: AnalysisRecord) -> Standing:
    workflow, missing = workflow_of(record.kind), missing_tasks(record)
    states = {task.state for job in record.jobs for task in job.tasks}
    # A result can be large, so it is read only where the tasks leave a doubt.
    sure = states == {"done"} and not workflow.asks
    reportable = sure or workflow.result(state_of(workflow, record)) is not None
    state: State | Literal["paused"] = "done" if reportable else "paused"
    if states.intersection(UNFINISHED):
        state = state_of_tasks(states)
    elif missing and not reportable:
        state = state_of_tasks({task.state for task in missing})
    return Standing(
        state=state,
        asks=workflow.asks if state == "paused" else None,
        reportable=reportable,
        missing=[task.label for task in missing],
    )
