"""Deciding new rows with a stored run."""

from sqlalchemy import select

from forsetiml.analyses.prediction import (
    DecidedRows,
    DecisionRequest,
    Decisions,
    PredictionTask,
    decide_now,
)
from forsetiml.errors import InputError
from forsetiml.jobs.status import Job
from forsetiml.schema import Result
from forsetiml.storage.records import AnalysisRecord
from forsetiml.tables.table import ReadOptions
from forsetiml.workbench.analyses import (
    AnalysisHeader,
    find_analysis,
    header_fields,
)
from forsetiml.workbench.bench import Workbench
from forsetiml.workbench.runs import get_run, restored_run, start_on_run

KIND = "prediction"


class PredictionUpload(AnalysisHeader):
    job: Job


class PredictionUploads(Result):
    uploads: list[PredictionUpload]
    """Newest first. Those that failed are listed too, since their rows are stored as well."""


def start_prediction(
    bench: Workbench,
    run_id: str,
    name: str,
    data: bytes,
    options: ReadOptions,
    reasons: int = 0,
    in_its_locale: bool = False,
) -> Job:
    stored = get_run(bench, run_id)
    if reasons and stored.no_reasons:
        raise InputError(stored.no_reasons, "reasons")
    task = PredictionTask(
        run_id=run_id,
        run=stored.spec,
        options=options,
        reasons=reasons,
        in_its_locale=in_its_locale,
    )
    return start_on_run(bench, KIND, run_id, task, f"Decisions for {name}", {"rows": data})


def decide_rows(bench: Workbench, run_id: str, request: DecisionRequest) -> Decisions:
    """Decide a few rows at once, with no job. Nothing of them is stored."""
    return decide_now(restored_run(bench, run_id), request)


def list_predictions(bench: Workbench, run_id: str) -> PredictionUploads:
    """The files that are stored with a run. `DELETE /analyses/{id}` removes one."""
    siblings = (
        select(AnalysisRecord)
        .filter_by(kind=KIND, parent_id=get_run(bench, run_id).experiment.id)
        .order_by(AnalysisRecord.created_at.desc())
    )
    with bench.store.reading() as session:
        uploads = [
            PredictionUpload(**header_fields(record), job=Job.of(record.jobs[-1]))
            for record in session.scalars(siblings)
            if record.spec["run_id"] == run_id
        ]
    return PredictionUploads(uploads=uploads)


def get_prediction(bench: Workbench, prediction_id: str) -> DecidedRows:
    """Counts and the first rows of a finished prediction."""
    with bench.store.reading() as session:
        result = find_analysis(session, KIND, prediction_id).result
    if result is None:
        raise InputError("These rows have not been decided.")
    return DecidedRows.model_validate(result)


def prediction_csv(bench: Workbench, prediction_id: str) -> bytes:
    get_prediction(bench, prediction_id)
    with bench.store.reading() as session:
        return bench.store.files.read(find_analysis(session, KIND, prediction_id).files["decided"])
