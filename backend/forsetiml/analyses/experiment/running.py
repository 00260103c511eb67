"""Fitting one run and judging it on the test rows."""

import pickle
import time
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np

from forsetiml.analyses.experiment.across_folds import across_folds, needs_folds, observe_all
from forsetiml.analyses.experiment.assembly import (
    build_decider,
    fitted_methods,
    in_stage_order,
    mitigation_id,
    run_title,
)
from forsetiml.analyses.experiment.cautions import limits_of
from forsetiml.analyses.experiment.existing import chosen_by
from forsetiml.analyses.experiment.flags import leveled_down, narrowed, why_degenerate
from forsetiml.analyses.experiment.importance import feature_importance, gap_drivers
from forsetiml.analyses.experiment.incumbent import Existing
from forsetiml.analyses.experiment.libraries import load_libraries
from forsetiml.analyses.experiment.measures import COUNTERFACTUAL, chosen_measures
from forsetiml.analyses.experiment.narrowing import against_baseline
from forsetiml.analyses.experiment.pipeline import FittedPipeline
from forsetiml.analyses.experiment.predictions import Predictions
from forsetiml.analyses.experiment.results import Residual, Run
from forsetiml.analyses.experiment.spec import (
    EXISTING_MODEL,
    ExperimentSpec,
    MitigationStep,
    RunSpec,
    TrainingSpec,
)
from forsetiml.analyses.experiment.split import Split
from forsetiml.analyses.experiment.summary import AppliedStep, Cost, Flag
from forsetiml.analyses.in_process import InProcess
from forsetiml.causal.spec import CausalSpec
from forsetiml.errors import InputError
from forsetiml.individual.stability import individual_metrics
from forsetiml.individual.variants import representative_rows
from forsetiml.metrics.assess import assess
from forsetiml.metrics.changes import decision_shifts, group_changes
from forsetiml.metrics.design import Design
from forsetiml.metrics.estimate import Estimate
from forsetiml.metrics.utility import confusion, utility
from forsetiml.mitigation.cutoff import DEFAULT_CUTOFF
from forsetiml.mitigation.decider import Decider
from forsetiml.mitigation.registry import find_method
from forsetiml.progress import report_progress
from forsetiml.provenance import library_versions
from forsetiml.tables.one_hot import indicators, one_hot_sets
from forsetiml.tables.table import Table
from forsetiml.threads import one_thread

_RESIDUAL_SAMPLE = 1000
_NO_INPUTS = "It is not known what the existing process reads."


@dataclass(frozen=True)
class Baseline:
    run: Run
    predictions: Predictions
    folds: Predictions | None = None
    """Of every row, where the run has `across_folds`."""

    @classmethod
    def stored(cls, run: Run, predictions: bytes, folds: bytes | None = None) -> Self:
        of_folds = Predictions.from_parquet(folds) if folds else None
        return cls(run, Predictions.from_parquet(predictions), of_folds)


@dataclass(frozen=True)
class FinishedRun:
    run: Run
    predictions: Predictions
    pipeline: FittedPipeline
    folds: Predictions | None = None

    @classmethod
    def of(cls, driver: InProcess[Any, Any, Any], run_id: str) -> Self:
        saved = driver.state.runs[run_id]
        files = driver.contents(saved.files)
        predictions = Predictions.from_parquet(files["predictions"])
        return cls(saved.run, predictions, pickle.loads(files["model"]))

    def files(self) -> dict[str, bytes]:
        """What is stored beside the run's record."""
        files = {"predictions": self.predictions.to_parquet(), "model": pickle.dumps(self.pipeline)}
        return files | ({"folds": self.folds.to_parquet()} if self.folds else {})


def split_for(table: Table, spec: TrainingSpec) -> Split:
    split = Split.of(table, spec)
    return split.without(spec.without) if isinstance(spec, ExperimentSpec) else split


def mitigated_spec(
    experiment: ExperimentSpec, steps: list[MitigationStep], baseline: Run
) -> RunSpec:
    """Where the baseline decides at 0.5, so do its mitigated runs.

    A cutoff that was set to match the base rate belongs to one model's scores, so there each
    run sets its own.
    """
    if baseline.cutoff == DEFAULT_CUTOFF and experiment.model != EXISTING_MODEL:
        experiment = experiment.model_copy(update={"cutoff": DEFAULT_CUTOFF})
    return RunSpec(experiment=experiment.with_choices(baseline.learner_choices), steps=steps)


def fit_pipeline(table: Table, split: Split, spec: RunSpec) -> FittedPipeline:
    train, decider = split.train, build_decider(spec)
    load_libraries(decider)
    with one_thread():  # so that a refit gives the same model on any number of cores
        decider.fit_rows(train.for_training(spec.experiment.seed))
    if spec.cutoff_shift:
        decider.shift_cutoffs(spec.cutoff_shift)
    return FittedPipeline.of(table, train, decider)


def perform_run(
    table: Table,
    spec: RunSpec,
    run_id: str,
    baseline: Baseline | None = None,
    concluding: bool = False,
) -> FinishedRun:
    """`concluding` adds what an experiment's verdicts and its recommendation rest on."""
    report_progress(0.05, "Splitting the rows")
    split = split_for(table, spec.experiment)
    report_progress(0.1, "Training")
    load_libraries(build_decider(spec))
    started = time.thread_time()
    pipeline = fit_pipeline(table, split, spec)
    seconds = time.thread_time() - started
    report_progress(0.5 if concluding else 0.8, "Judging the test rows")
    finished = evaluate_run(split, spec, pipeline, run_id, seconds, baseline)
    if not concluding:
        return finished
    if baseline.folds if baseline else needs_folds(split, spec.experiment, finished.run):
        finished = _with_folds(
            split, spec if baseline else mitigated_spec(spec.experiment, [], finished.run), finished
        )
    return _with_gains(split, spec.experiment, finished, baseline) if baseline else finished


def _with_folds(split: Split, spec: RunSpec, finished: FinishedRun) -> FinishedRun:
    try:
        found, folds = across_folds(split, spec, finished.predictions)
    except InputError as error:  # a fold has fewer rows, which may be too few for the method
        run = finished.run.model_copy(update={"without_folds": error.message})
        return replace(finished, run=run)
    return replace(
        finished, run=finished.run.model_copy(update={"across_folds": found}), folds=folds
    )


def _with_gains(
    split: Split, spec: ExperimentSpec, finished: FinishedRun, baseline: Baseline
) -> FinishedRun:
    if finished.folds and baseline.folds:
        sides = [observe_all(split, each) for each in (baseline.folds, finished.folds)]
    else:
        tested = baseline.predictions, finished.predictions
        sides = [split.test.observe(each.decisions, each.scores) for each in tested]
    run = finished.run
    gains = against_baseline(run, baseline.run, sides, chosen_measures(spec, [run]), spec.seed)
    return replace(finished, run=run.model_copy(update={"against_baseline": gains}))


def evaluate_run(
    split: Split,
    spec: RunSpec,
    pipeline: FittedPipeline,
    run_id: str,
    seconds: float,
    baseline: Baseline | None,
) -> FinishedRun:
    decider, test, seed = pipeline.decider, split.test, spec.experiment.seed
    roles = split.problem.roles
    predictions = Predictions.of(decider, test)
    observed = test.observe(predictions.decisions, predictions.scores)
    assessment = assess(observed, split.pair, spec.experiment.tolerances, seed)
    individual = individual_metrics(
        decider,
        test.for_deciding(decider),
        predictions.decisions,
        predictions.scores,
        sensitive=roles.sensitive,
        seed=seed,
        design=test.design,
        indicators=indicators(split.problem),
    )
    if "causal" in spec.experiment.goals:
        graph = spec.experiment.graph or CausalSpec()
        # It loads XGBoost, which an audit that shares this module does not need.
        from forsetiml.analyses.experiment.causal_goal import counterfactual_fairness

        individual[COUNTERFACTUAL] = counterfactual_fairness(
            split, decider, predictions.decisions, graph, seed
        )
    if spec.experiment.model == EXISTING_MODEL:
        individual = dict.fromkeys(individual, Estimate.undefined(_NO_INPUTS))
    usefulness = utility(observed)
    steps = _applied_steps(spec, decider)
    model_bytes = len(pickle.dumps(decider))
    flags: list[Flag] = ["degenerate"] if why_degenerate(observed, usefulness) else []
    cost, changes, before = None, [], {}
    if baseline:
        changes = group_changes(baseline.predictions.decisions, observed)
        before = {step.notion: baseline.run.gap(step.notion).value for step in steps}
        if leveled_down(narrowed(before, assessment), changes):
            flags.append("leveling_down")
        cost = _cost(decider, predictions, test.design, seconds, model_bytes, baseline)
    classifies = roles.problem == "classification"
    run = Run(
        **{**dict(assessment), "metrics": assessment.metrics | individual},
        id=run_id,
        title=run_title(spec.steps),
        mitigation=mitigation_id(spec.steps),
        steps=steps,
        utility=usefulness,
        flags=flags,
        learner_choices=decider.learner_choices_,
        limits=[each.on(assessment) for each in limits_of(decider)],
        baseline_gaps=before,
        seconds=seconds,
        model_bytes=model_bytes,
        cutoff=decider.cutoff_,
        needs_group_at_decision=decider.needs_group_at_decision or split.reads_group,
        infers_group=decider.infers_group,
        randomizes=decider.randomizes,
        needs_identifier=pipeline.identifier,
        confusion=confusion(observed) if classifies else None,
        residuals=[] if classifies else _residual_sample(split, predictions, seed),
        importance=feature_importance(decider, test, one_hot_sets(split.problem), seed),
        drivers=gap_drivers(predictions.decisions, test, split.pair.privileged, seed),
        cost=cost,
        changes=changes,
        train_rows=len(split.train.rows),
        test_rows=len(test.rows),
        test_people=test.people,
        split=split.fingerprint,
        versions=library_versions(),
    )
    if existing := Existing.of(split):
        notions = [name for name in chosen_measures(spec.experiment, [run]) if name in run.notions]
        run = run.model_copy(update={"against_incumbent": existing.against(observed, notions)})
    return FinishedRun(run, predictions, pipeline)


def _applied_steps(spec: RunSpec, decider: Decider) -> list[AppliedStep]:
    fitted = fitted_methods(decider)
    return [
        AppliedStep(
            method=step.method,
            title=fitted[step.method].title,
            stage=fitted[step.method].traits.stage,
            notion=fitted[step.method].aim,
            parameters=find_method(step.method).checked_parameters(step.parameters),
            chosen=chosen_by(fitted[step.method]),
        )
        for step in in_stage_order(spec.steps)
    ]


def _cost(
    decider: Decider,
    predictions: Predictions,
    design: Design,
    seconds: float,
    model_bytes: int,
    baseline: Baseline,
) -> Cost:
    shifts = decision_shifts(baseline.predictions.decisions, predictions.decisions)
    changed = design.mean(shifts != 0)
    by_stage = {method.traits.stage: method for method in fitted_methods(decider).values()}
    distortion = changed if "post" in by_stage else None
    return Cost(
        data_distortion=by_stage["pre"].distortion_ if "pre" in by_stage else distortion,
        decisions_changed=changed,
        training_time_ratio=seconds / baseline.run.seconds,
        model_size_ratio=model_bytes / baseline.run.model_bytes,
    )


def _residual_sample(split: Split, predictions: Predictions, seed: int) -> list[Residual]:
    groups, outcome = split.test.groups, split.test.outcome
    random = np.random.default_rng(seed)
    return [
        Residual(
            group=str(groups[row]), outcome=outcome[row], prediction=predictions.decisions[row]
        )
        for row in representative_rows(len(outcome), _RESIDUAL_SAMPLE, split.test.design, random)
    ]
