"""Deciding new rows with a stored run."""

from sqlalchemy import select

from forsetiml.analyses.prediction import DecidedRows, PredictionTask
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
from forsetiml.workbench.runs import get_run, start_on_run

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
    in_its_locale: bool = False,
) -> Job:
    run = get_run(bench, run_id).spec
    task = PredictionTask(run_id=run_id, run=run, options=options, in_its_locale=in_its_locale)
    return start_on_run(bench, KIND, run_id, task, f"Decisions for {name}", {"rows": data})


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
