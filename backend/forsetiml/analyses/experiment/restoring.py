"""Getting a stored run's model back, also after a library upgrade has broken its pickle."""

import pickle
import warnings
from dataclasses import dataclass

from forsetiml.analyses.experiment.pipeline import FittedPipeline
from forsetiml.analyses.experiment.predictions import Predictions
from forsetiml.analyses.experiment.running import fit_pipeline, split_for
from forsetiml.analyses.experiment.spec import RunSpec
from forsetiml.analyses.experiment.split import Split
from forsetiml.mitigation.decider import Decider
from forsetiml.progress import report_progress
from forsetiml.schema import Result
from forsetiml.tables.table import Table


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


def restore(table: Table, spec: RunSpec, stored: Predictions, model: bytes | None) -> RestoredRun:
    """The stored model if it still gives its stored predictions, and a refit otherwise.

    `model` must come from the home folder, checked against its hash: unpickling runs code.
    """
    split = split_for(table, spec.experiment)
    if model is not None and (decider := _load_checked(model, split, stored)):
        # How rows are read follows from the record, so it need not be as old as the model.
        return RestoredRun(FittedPipeline.of(table, split.train, decider), split, stored, None)
    report_progress(0.1, "Fitting the model again")
    pipeline = fit_pipeline(table, split, spec)
    predictions = Predictions.of(pipeline.decider, split.test)
    matches = predictions.matches(stored)
    verdict = (
        "It gives the same test predictions as the original."
        if matches
        else "Its test predictions differ from the original's, so the run's stored figures do "
        "not describe it. Rerun the experiment."
    )
    message = f"The stored model could not be used and was fitted again from its record. {verdict}"
    return RestoredRun(pipeline, split, predictions, Refit(matches=matches, message=message))


def _load_checked(model: bytes, split: Split, stored: Predictions) -> Decider | None:
    try:
        # Libraries warn about pickles of other versions; reproducing predictions is the real test.
        with warnings.catch_warnings(action="ignore"):
            pipeline: FittedPipeline = pickle.loads(model)
        reproduces = Predictions.of(pipeline.decider, split.test).matches(stored)
    except Exception:  # an outdated pickle can fail in any way
        return None
    return pipeline.decider if reproduces else None
