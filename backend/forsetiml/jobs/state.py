"""A workflow's state and tasks as records."""

from collections import ChainMap
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any, cast

from sqlalchemy.orm import Session

from forsetiml.analyses.experiment.ranking import RunSummary
from forsetiml.analyses.experiment.results import Run
from forsetiml.analyses.experiment.spec import RunSpec
from forsetiml.analyses.workflow import Failure, K, S, SavedRun, State, Task, Workflow
from forsetiml.jobs.status import missing_tasks
from forsetiml.storage.records import AnalysisRecord, JobRecord, RunRecord, TaskRecord
from forsetiml.storage.store import Transaction


class _StoredRuns(Mapping[str, SavedRun]):
    """Read on demand, since most steps need one run at most."""

    def __init__(self, analysis: AnalysisRecord) -> None:
        self._records = {record.id: record for record in analysis.runs}

    def __getitem__(self, run_id: str) -> SavedRun:
        record = self._records[run_id]
        run, spec = Run.model_validate(record.result), RunSpec.model_validate(record.spec)
        return SavedRun(run, spec, record.files)

    def __iter__(self) -> Iterator[str]:
        return iter(self._records)

    def __len__(self) -> int:
        return len(self._records)


def state_of(workflow: Workflow[S, K, Any], record: AnalysisRecord) -> State[S, K]:
    # The jobs are read before the result, so that one that shows as done has its result.
    failed = [task for task in missing_tasks(record) if task.failure]
    return workflow.restored(
        record.name,
        record.spec,
        record.result,
        files=dict(record.files),
        runs=ChainMap({}, cast(Any, _StoredRuns(record))),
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
        summary = RunSummary.of(saved.run, record.dataset.files["table"])
        session.add(
            RunRecord(
                id=saved.run.id,
                analysis=record,
                spec=saved.spec.model_dump(mode="json"),
                result=saved.run.model_dump(mode="json", round_trip=True),
                summary=summary.model_dump(mode="json"),
                files=saved.files,
            )
        )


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
