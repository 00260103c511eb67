"""A study's steps with their states, including those that have no task yet."""

from collections import defaultdict
from typing import Literal

from sqlalchemy import select
from sqlalchemy.orm import Session

from forsetiml.analyses.study.results import StudyResult
from forsetiml.analyses.study.spec import StudySpec
from forsetiml.jobs.status import State, TaskStatus
from forsetiml.models.registry import LEARNERS
from forsetiml.schema import Result
from forsetiml.storage.records import JobRecord, TaskRecord
from forsetiml.workbench.studies_tasks import (
    SELECTION_STEP,
    SELECTION_TITLE,
    SUMMARY_STEP,
    SUMMARY_TITLE,
)

Stage = Literal["split", "candidates", "selection", "arms", "summary"]

_MOST_TELLING_FIRST: tuple[State, ...] = ("failed", "cancelled", "running", "waiting", "done")


class StudyStep(Result):
    id: str
    title: str
    stage: Stage
    """A step follows all the steps of the stage before."""
    state: State | Literal["left_out"]
    tasks: list[TaskStatus]
    """One for each fold, or a single one; none until its stage is reached."""
    can_leave_out: bool
    """It has stopped, and the study can go on without it."""


def tasks_by_step(session: Session, job: JobRecord) -> dict[str, list[TaskRecord]]:
    query = select(TaskRecord, TaskRecord.spec["step"].as_string())
    tasks = defaultdict(list)
    for task, step in session.execute(query.filter_by(job_id=job.id).order_by(TaskRecord.position)):
        tasks[step].append(task)
    return tasks


def step_states(
    spec: StudySpec, result: StudyResult, tasks: dict[str, list[TaskRecord]]
) -> list[StudyStep]:
    learners_left = sum(map(result.keeps, spec.models))

    def step(stage: Stage, step_id: str, title: str) -> StudyStep:
        own = [TaskStatus.model_validate(task) for task in tasks.get(step_id, [])]
        states = {task.state for task in own} or {"done" if stage == "split" else "waiting"}
        state = next(each for each in _MOST_TELLING_FIRST if each in states)
        if state == "waiting" and "done" in states:
            state = "running"
        dispensable = stage == "arms" or (stage == "candidates" and learners_left > 1)
        return StudyStep(
            id=step_id,
            title=title,
            stage=stage,
            state=state if result.keeps(step_id) else "left_out",
            tasks=own if result.keeps(step_id) else [],
            can_leave_out=dispensable and state in ("failed", "cancelled"),
        )

    return [
        step("split", "split", "Split the rows"),
        *(step("candidates", model, LEARNERS[model].title) for model in spec.models),
        step("selection", SELECTION_STEP, SELECTION_TITLE),
        *(step("arms", arm.id, arm.title) for arm in result.plan.arms[1:]),
        step("summary", SUMMARY_STEP, SUMMARY_TITLE),
    ]
