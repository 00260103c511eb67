"""Deciding new rows with a run's model."""

from typing import Annotated

import numpy as np
import pandas as pd
from pydantic import Field

from forsetiml.analyses.experiment.restoring import Refit, RestoredRun, restore_from
from forsetiml.analyses.experiment.spec import RunSpec
from forsetiml.analyses.workflow import Inputs, OneTask, Output, TaskKind
from forsetiml.errors import InputError
from forsetiml.present.spreadsheet import to_csv
from forsetiml.progress import report_progress
from forsetiml.schema import Result, Spec
from forsetiml.tables.limits import MOST_REASONS
from forsetiml.tables.spelling import quote
from forsetiml.tables.table import ReadOptions

_PREVIEW_ROWS = 20
_MOST_ROWS_AT_ONCE = 100

Reasons = Annotated[int, Field(ge=0, le=MOST_REASONS)]
Cell = str | int | float | bool | None


class PredictionTask(Spec):
    run_id: str
    run: RunSpec
    options: ReadOptions
    reasons: Reasons = 0
    in_its_locale: bool = False
    """Answer semicolons with semicolons and decimal commas, which the user's spreadsheet reads."""


class Remarks(Result):
    """How the rows differ from the training rows."""

    unseen: dict[str, int]
    """By column, the cells read as missing since training met their category once or never."""
    blank: dict[str, int] = Field(default_factory=dict)
    """By column, the blank cells of decided rows, where no training row was blank."""
    empty: int = 0
    """The rows that got no decision, since every input of the model is blank."""
    notes: list[str] = Field(default_factory=list)
    """Sentences on both, and on other ways in which the rows differ from the training rows."""
    refit: Refit | None


class DecidedRows(Remarks):
    rows: int
    decisions: dict[str, int]
    """How many rows got each decision; empty for regression."""
    skipped: list[str]
    """Sentences on the file's rows and sheets that got no decision."""
    columns: list[str]
    preview: list[list[str]]


class DecisionRequest(Spec):
    rows: list[dict[str, Cell]] = Field(min_length=1, max_length=_MOST_ROWS_AT_ONCE)
    """Each with a value for every column that the model reads; null is a blank."""
    reasons: Reasons = 0
    """How many reasons to give for an unfavorable decision."""


class Decision(Result):
    decision: str | float | None
    """In the target's own words; for regression the prediction. None for an empty row."""
    score: float | None
    reasons: list[str]


class Decisions(Remarks):
    rows: list[Decision]


def decide_now(run: RestoredRun, request: DecisionRequest) -> Decisions:
    names = {name: None for row in request.rows for name in row}
    for at, row in enumerate(request.rows):
        # Alone the row would be refused, so beside fuller rows it must not be read as blank.
        if lacking := [name for name in names if name not in row]:
            raise InputError(
                f"Row {at + 1} lacks {quote(lacking[0])}, which another row has. "
                "Write null for a blank.",
                "rows",
            )
    decided = run.pipeline.predict(request.rows, reasons=request.reasons)
    lines = np.where(decided.isna(), np.array(None), decided.to_numpy(dtype=object)).tolist()
    return Decisions(
        rows=[
            Decision(decision=decision, score=score, reasons=list(filter(None, reasons)))
            for decision, score, *reasons in lines
        ],
        refit=run.refit,
        **{str(key): value for key, value in decided.attrs.items()},
    )


def _predict(task: PredictionTask, inputs: Inputs) -> Output[DecidedRows]:
    restored = restore_from(task.run_id, task.run, inputs)
    report_progress(0.5, "Deciding the rows")
    table, report = restored.pipeline.reader.read(inputs.files["rows"], task.options)
    decided = restored.pipeline.predict(table, reasons=task.reasons)
    given = table.cells.frame().rename(
        columns={name: f"{name} (input)" for name in decided.columns}
    )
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
