"""Applying one intervention on one fold."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np
from pydantic import JsonValue

from forsetiml.analyses.experiment.assembly import build_decider
from forsetiml.analyses.experiment.cautions import limits_of
from forsetiml.analyses.experiment.predictions import Predictions
from forsetiml.analyses.experiment.spec import MitigationStep, RunSpec
from forsetiml.analyses.study.folds import Folds
from forsetiml.analyses.study.results import StudyCandidate
from forsetiml.mitigation.cutoff import DEFAULT_CUTOFF
from forsetiml.mitigation.postprocessing.base import PostProcessor
from forsetiml.schema import Floats


def baseline_predictions(folds: Folds, baseline: StudyCandidate, scores: Floats) -> Predictions:
    decisions = (scores >= baseline.cutoff).astype(np.float64)
    return Predictions(folds.split.test.positions, decisions, scores)


def apply_arm(
    folds: Folds,
    baseline: StudyCandidate,
    steps: list[MitigationStep],
    fold: int,
    held_out: list[Floats],
    test_scores: Floats,
    choices: Mapping[str, JsonValue],
) -> Predictions:
    """`held_out` are the baseline's scores from every fold, and `test_scores` this fold's.

    A post-processor needs no new model. Its rule is fitted on the fold's training rows, each
    with the score that it got while it was held out.
    """
    # As in an experiment, a cutoff that matches the base rate belongs to one model's scores.
    cutoff = DEFAULT_CUTOFF if baseline.cutoff == DEFAULT_CUTOFF else folds.spec.cutoff
    experiment = folds.spec.experiment(baseline.model, cutoff).with_choices(choices)
    decider = build_decider(RunSpec(experiment=experiment, steps=steps))
    kept, _ = folds.positions[fold]
    train = folds.train.take(kept)
    if len(steps) == 1 and isinstance(decider, PostProcessor):
        decider.check_rows(train)
        decider.fit_around_scores(train, folds.joined(held_out)[kept], test_scores, baseline.cutoff)
    else:
        decider.fit_rows(train)
    return replace(Predictions.of(decider, folds.split.test), limits=limits_of(decider))
