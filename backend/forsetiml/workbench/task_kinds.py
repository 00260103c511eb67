"""Every kind of task that a job can hold."""

from typing import Any

from forsetiml.jobs.tasks import TaskKind
from forsetiml.workbench import (
    audits,
    causal_tasks,
    experiments,
    individuals_tasks,
    predictions,
    searches_tasks,
    studies_tasks,
)

TASK_KINDS: list[TaskKind[Any, Any]] = [
    audits.AUDIT,
    experiments.TRAIN,
    *studies_tasks.KINDS,
    searches_tasks.TRY_CANDIDATE,
    searches_tasks.RUN_CANDIDATE,
    predictions.PREDICT,
    causal_tasks.DISCOVER,
    causal_tasks.MEASURE,
    individuals_tasks.MAP,
    individuals_tasks.METRICS,
    individuals_tasks.FLIPS,
    individuals_tasks.GROUP_RECOURSE,
    individuals_tasks.FILE_RECOURSE,
]
