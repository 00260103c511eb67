"""Where an analysis stands, from what it has found and not from how its last job ended."""

from typing import Literal

from forsetiml.analyses.registry import KINDS, workflow_of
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
    missing, reportable = missing_tasks(record), _has_result(record)
    states = {task.state for job in record.jobs for task in job.tasks}
    state: State | Literal["paused"] = "done" if reportable else "paused"
    if states.intersection(UNFINISHED):
        state = state_of_tasks(states)
    elif missing and not reportable:
        state = state_of_tasks({task.state for task in missing})
    return Standing(
        state=state,
        asks=KINDS[record.kind].asks if state == "paused" else None,
        reportable=reportable,
        missing=[task.label for task in missing],
    )


def _has_result(record: AnalysisRecord) -> bool:
    """A result can be large, so it is read only where the tasks leave a doubt."""
    kind, tasks = KINDS[record.kind], [task for job in record.jobs for task in job.tasks]
    done = [task.kind for task in tasks if task.state == "done"]
    if kind.answered_by:
        return kind.answered_by in done
    if len(done) == len(tasks) and not kind.asks:
        return True
    workflow = workflow_of(record.kind)
    return workflow.result(state_of(workflow, record)) is not None
