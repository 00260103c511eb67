"""Deciding new rows with a stored run."""

import pandas as pd
from pydantic import Field
from sqlalchemy import select

from forsetiml.analyses.experiment.restoring import Refit
from forsetiml.analyses.experiment.spec import RunSpec
from forsetiml.errors import InputError
from forsetiml.jobs.status import Job
from forsetiml.jobs.tasks import Inputs, Output, TaskKind
from forsetiml.present.spreadsheet import to_csv
from forsetiml.progress import report_progress
from forsetiml.schema import Result, Spec
from forsetiml.storage.files import content_hash
from forsetiml.storage.records import AnalysisRecord
from forsetiml.tables.table import ReadOptions
from forsetiml.workbench.analyses import (
    AnalysisHeader,
    find_analysis,
    header_fields,
    start_analysis,
)
from forsetiml.workbench.bench import Workbench
from forsetiml.workbench.runs import get_run, restore_from, run_files

KIND = "prediction"
_PREVIEW_ROWS = 20


class PredictionTask(Spec):
    run_id: str
    run: RunSpec
    options: ReadOptions
    in_its_locale: bool = False
    """Answer semicolons with semicolons and decimal commas, which the user's spreadsheet reads."""


class DecidedRows(Result):
    rows: int
    decisions: dict[str, int]
    """How many rows got each decision; empty for regression."""
    unseen: dict[str, int]
    """By column, the cells read as missing because no training row had their category."""
    blank: dict[str, int] = Field(default_factory=dict)
    """By column, the blank cells of decided rows, where no training row was blank."""
    empty: int = 0
    """The rows that got no decision, since every input of the model is blank."""
    notes: list[str] = Field(default_factory=list)
    """Sentences on both, and on other ways in which the rows differ from the training rows."""
    skipped: list[str]
    """Sentences on the file's rows and sheets that got no decision."""
    refit: Refit | None
    columns: list[str]
    preview: list[list[str]]


class PredictionUpload(AnalysisHeader):
    job: Job


class PredictionUploads(Result):
    uploads: list[PredictionUpload]
    """Newest first. Those that failed are listed too, since their rows are stored as well."""


def _predict(task: PredictionTask, inputs: Inputs) -> Output[DecidedRows]:
    restored = restore_from(task.run, inputs)
    report_progress(0.5, "Deciding the rows")
    table, report = restored.pipeline.reader.read(inputs.files["rows"], task.options)
    decided = restored.pipeline.predict(table)
    given = table.cells.rename(columns={name: f"{name} (input)" for name in decided.columns})
    output = pd.concat([given, decided], axis=1)
    counts = decided["decision"].value_counts().to_dict() if restored.pipeline.labels else {}
    skipped = report.skipped_sentences()
    if len(report.sheets) > 1:
        skipped.append(f"Of {len(report.sheets)} sheets, only {report.sheet!r} was read.")
    result = DecidedRows(
        rows=len(output),
        decisions=counts,
        **{str(key): value for key, value in decided.attrs.items()},
        skipped=skipped,
        refit=restored.refit,
        columns=list(output.columns),
        preview=output.head(_PREVIEW_ROWS).round(4).astype("str").fillna("").to_numpy().tolist(),
    )
    commas = task.in_its_locale and report.delimiter == ";" and report.decimal != "."
    return Output(result, {"decided": to_csv(output, "," if commas else ".")})


PREDICT = TaskKind("predict", PredictionTask, _predict)


def start_prediction(
    bench: Workbench,
    run_id: str,
    name: str,
    data: bytes,
    options: ReadOptions,
    in_its_locale: bool = False,
) -> Job:
    stored = get_run(bench, run_id)
    task = PredictionTask(
        run_id=run_id, run=stored.spec, options=options, in_its_locale=in_its_locale
    )
    files = {**run_files(bench, run_id), "rows": content_hash(data)}
    return start_analysis(
        bench,
        kind=KIND,
        name=f"Decisions for {name}",
        dataset_id=stored.experiment.dataset_id,
        parent_id=stored.experiment.id,
        spec=task,
        uploads={"rows": data},
        tasks=[PREDICT.task("Decide the rows", task, files)],
    )


def list_predictions(bench: Workbench, run_id: str) -> PredictionUploads:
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
    with bench.store.reading() as session:
        result = find_analysis(session, KIND, prediction_id).result
    if result is None:
        raise InputError("These rows have not been decided.")
    return DecidedRows.model_validate(result)


def prediction_csv(bench: Workbench, prediction_id: str) -> bytes:
    get_prediction(bench, prediction_id)
    with bench.store.reading() as session:
        return bench.store.files.read(find_analysis(session, KIND, prediction_id).files["decided"])
