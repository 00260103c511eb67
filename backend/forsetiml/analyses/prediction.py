"""Deciding new rows with a run's model."""

import pandas as pd
from pydantic import Field

from forsetiml.analyses.experiment.restoring import Refit, restore_from
from forsetiml.analyses.experiment.spec import RunSpec
from forsetiml.analyses.workflow import Inputs, OneTask, Output, TaskKind
from forsetiml.present.spreadsheet import to_csv
from forsetiml.progress import report_progress
from forsetiml.schema import Result, Spec
from forsetiml.tables.table import ReadOptions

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
    """By column, the cells read as missing since training met their category once or never."""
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


def _predict(task: PredictionTask, inputs: Inputs) -> Output[DecidedRows]:
    restored = restore_from(task.run_id, task.run, inputs)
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


PREDICTION = OneTask(TaskKind("predict", PredictionTask, DecidedRows, _predict), "Decide the rows")
