"""A workflow's state and tasks as records."""

from collections import ChainMap
from collections.abc import Iterable, Iterator, Mapping, MutableMapping
from contextlib import contextmanager
from typing import Any, cast

from sqlalchemy.orm import Session

from forsetiml.analyses.workflow import Failure, K, S, SavedRun, State, Task, Workflow
from forsetiml.jobs.status import missing_tasks
from forsetiml.storage.records import AnalysisRecord, JobRecord, RunRecord, TaskRecord
from forsetiml.storage.store import Transaction


def _runs_of(record: AnalysisRecord) -> MutableMapping[str, SavedRun]:
    if not record.runs:
        return {}
    # It loads the learners and methods, which an analysis without runs does not need.
    from forsetiml.jobs.stored_runs import StoredRuns

    return ChainMap({}, cast(Any, StoredRuns(record)))


def state_of(workflow: Workflow[S, K, Any], record: AnalysisRecord) -> State[S, K]:
    # The jobs are read before the result, so that one that shows as done has its result.
    failed = [task for task in missing_tasks(record) if task.failure]
    return workflow.restored(
        record.name,
        record.spec,
        record.result,
        files=dict(record.files),
        runs=_runs_of(record),
        failed=[(task.label, Failure.model_validate(task.failure)) for task in failed],
    )


@contextmanager
def changing(
    session: Session, workflow: Workflow[S, K, Any], record: AnalysisRecord
) -> Iterator[State[S, K]]:
    """An analysis's state, whose changes go into the transaction."""
    state = state_of(workflow, record)
    earlier = set(state.runs)
    yield state
    known = state.known
    record.result = known.model_dump(mode="json", exclude_computed_fields=True) if known else None
    record.files = state.files
    for saved in (state.runs[run_id] for run_id in state.runs if run_id not in earlier):
        from forsetiml.jobs.stored_runs import run_record  # as in `_runs_of`

        session.add(run_record(record, saved))


def go_on(workflow: Workflow[S, K, Any], state: State[S, K], job: JobRecord) -> None:
    """An analysis's first job follows its workflow. Later jobs only add to what it found."""
    over = ("done", "failed") if workflow.outlives_failures else ("done",)
    if job is job.analysis.jobs[0] and all(task.state in over for task in job.tasks):
        add_tasks(job, workflow.next_tasks(state))


def add_tasks(job: JobRecord, tasks: Iterable[Task]) -> None:
    table = job.analysis.dataset.files["table"]
    for task in tasks:
        job.tasks.append(
            TaskRecord(
                position=len(job.tasks),
                kind=task.kind.name,
                label=task.label,
                spec=task.spec.model_dump(mode="json"),
                files={"table": table, **task.files},
            )
        )


def store_refits(session: Transaction, refits: Mapping[str, bytes]) -> None:
    """Beside the model that could not be used, so that nobody has to fit it once more."""
    for run_id, refit in refits.items():
        if run := session.get(RunRecord, run_id):
            run.files = run.files | session.write_files({"refit": refit})
