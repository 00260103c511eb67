"""`forsetiml.experiment`: a baseline and its mitigations on a pandas frame, with nothing stored."""

from dataclasses import dataclass

import pandas as pd
from threadpoolctl import threadpool_limits

from forsetiml.analyses.experiment.pipeline import FittedPipeline
from forsetiml.analyses.experiment.planning import (
    ExperimentPlan,
    Refusal,
    feasible_mitigations,
    plan_experiment,
)
from forsetiml.analyses.experiment.requests import ALL_METHODS, requested_mitigations
from forsetiml.analyses.experiment.results import Run
from forsetiml.analyses.experiment.running import Baseline, mitigated_spec, perform_run, split_for
from forsetiml.analyses.experiment.spec import ExperimentSpec, MethodChoice, RunSpec
from forsetiml.errors import checking_input
from forsetiml.library.origin import frame_origin
from forsetiml.present.experiment import experiment_report
from forsetiml.present.notebook import ShowsReport
from forsetiml.present.page import Origin, Report
from forsetiml.storage.records import new_id
from forsetiml.tables.keywords import table_for, with_spec_keywords


@dataclass(frozen=True, repr=False)
class FrameExperiment(ShowsReport):
    spec: ExperimentSpec
    plan: ExperimentPlan
    runs: list[Run]
    """The baseline first."""
    pipelines: list[FittedPipeline]
    """One for each run."""
    refused: list[Refusal]
    """The methods that `all` left out, with the reasons."""
    origin: Origin

    def _report(self) -> Report:
        return experiment_report(self.spec, self.plan, self.runs, self.origin)


@with_spec_keywords
def experiment(frame: pd.DataFrame, spec: ExperimentSpec, methods: MethodChoice) -> FrameExperiment:
    """Train a baseline and mitigated models, and judge them on the same held-out rows.

    Bad input raises `forsetiml.InputError`.
    """
    names = methods.mitigation
    with checking_input():
        requested = requested_mitigations(
            names, spec.roles.problem, methods.notion, methods.method_parameters
        )
    table = table_for(frame, spec.roles)
    split = split_for(table, spec)
    plan = plan_experiment(split, spec)
    accepted, refused = feasible_mitigations(
        split, spec, requested, skip_refused=ALL_METHODS in names
    )
    with threadpool_limits(1):  # as in a job, so that the numbers are the same
        first = perform_run(table, RunSpec(experiment=spec), new_id())
        baseline = Baseline(first.run, first.predictions)
        finished = [first] + [
            perform_run(table, mitigated_spec(spec, each.steps, first.run), new_id(), baseline)
            for each in accepted
        ]
    title = f"Experiment on {spec.roles.target}"
    return FrameExperiment(
        spec=spec,
        plan=plan,
        runs=[each.run for each in finished],
        pipelines=[each.pipeline for each in finished],
        refused=refused,
        origin=frame_origin(title, table),
    )
