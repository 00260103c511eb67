"""Getting a stored run's model back, also after a library upgrade has broken its pickle."""

import pickle
import warnings
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from forsetiml.analyses.experiment.pipeline import FittedPipeline
from forsetiml.analyses.experiment.predictions import Predictions
from forsetiml.analyses.experiment.running import fit_pipeline, split_for
from forsetiml.analyses.experiment.spec import RunSpec
from forsetiml.analyses.experiment.split import Split
from forsetiml.analyses.workflow import Inputs
from forsetiml.mitigation.decider import Decider
from forsetiml.progress import report_progress
from forsetiml.provenance import library_versions
from forsetiml.schema import Result


class Refit(Result):
    matches: bool
    message: str


@dataclass(frozen=True)
class RestoredRun:
    pipeline: FittedPipeline
    split: Split
    predictions: Predictions
    """This pipeline's predictions on the test rows."""
    refit: Refit | None


def restore_from(run_id: str, spec: RunSpec, inputs: Inputs) -> RestoredRun:
    """The stored model if it still gives its stored predictions, and a refit otherwise.

    The files must come from the home folder, checked against their hashes: unpickling runs code.
    """
    table, split = inputs.table, split_for(inputs.table, spec.experiment)
    stored = Predictions.from_parquet(inputs.files["predictions"])
    decider, predictions = _load(inputs.files.get("model"), split, lambda model: model.decider)
    if decider is not None and predictions and predictions.matches(stored):
        # How rows are read follows from the record, so it need not be as old as the model.
        return RestoredRun(FittedPipeline.of(table, split.train, decider), split, stored, None)
    # Other versions may fit otherwise, so an earlier refit counts only for those that made it.
    versions = str(library_versions())
    decider, predictions = _load(inputs.files.get("refit"), split, lambda refit: refit[versions])
    if decider is None or predictions is None:
        report_progress(0.1, "Fitting the model again")
        decider = fit_pipeline(table, split, spec).decider
        predictions = Predictions.of(decider, split.test)
        inputs.refits[run_id] = pickle.dumps({versions: decider})
    matches = predictions.matches(stored)
    verdict = (
        "It gives the same test predictions as the original."
        if matches
        else "Its test predictions differ from the original's, so the run's stored figures do "
        "not describe it. Rerun the experiment."
    )
    message = f"The stored model could not be used and was fitted again from its record. {verdict}"
    pipeline = FittedPipeline.of(table, split.train, decider)
    return RestoredRun(pipeline, split, predictions, Refit(matches=matches, message=message))


def _load(
    file: bytes | None, split: Split, decider_in: Callable[[Any], Decider]
) -> tuple[Decider, Predictions] | tuple[None, None]:
    # An outdated pickle can fail in any way. Libraries also warn about pickles of other
    # versions, but reproducing the predictions is the real test.
    with suppress(Exception), warnings.catch_warnings(action="ignore"):
        decider = decider_in(pickle.loads(file or b""))
        return decider, Predictions.of(decider, split.test)
    return None, None
