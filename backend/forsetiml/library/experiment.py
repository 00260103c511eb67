"""`forsetiml.experiment`: a baseline and its mitigations on a pandas frame, with nothing stored."""

from dataclasses import dataclass

import pandas as pd

from forsetiml.analyses.experiment.pipeline import FittedPipeline
from forsetiml.analyses.experiment.planning import (
    ExperimentPlan,
    Refusal,
)
from forsetiml.analyses.experiment.requests import ALL_METHODS, requested_mitigations
from forsetiml.analyses.experiment.results import Run
from forsetiml.analyses.experiment.spec import ExperimentSpec, MethodChoice
from forsetiml.analyses.experiment.workflow import EXPERIMENT, ExperimentResult
from forsetiml.analyses.in_process import InProcess
from forsetiml.errors import checking_input
from forsetiml.library.origin import frame_origin
from forsetiml.present.notebook import ShowsReport
from forsetiml.present.report import Origin, Report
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
    failed: list[Refusal]
    """The mitigated runs that failed, with the reasons."""
    origin: Origin

    def _report(self) -> Report:
        return EXPERIMENT.report(ExperimentResult(**vars(self)), self.origin)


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
    state = EXPERIMENT.plan(table, spec, requested, skip_refused=ALL_METHODS in names)
    driver = InProcess(EXPERIMENT, table, state)
    result = driver.finish()
    return FrameExperiment(
        **dict(result),
        pipelines=[driver.finished_run(run.id).pipeline for run in result.runs],
        origin=frame_origin(state.title, table),
    )
