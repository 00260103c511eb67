"""`forsetiml.experiment`: a baseline and its mitigations on a pandas frame, with nothing stored."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import pandas as pd
from threadpoolctl import threadpool_limits

from forsetiml.errors import checking_input
from forsetiml.experiments.pipeline import FittedPipeline
from forsetiml.experiments.planning import ExperimentPlan, Refusal, plan_experiment, workable
from forsetiml.experiments.requests import ALL_METHODS, requested_mitigations
from forsetiml.experiments.results import Run
from forsetiml.experiments.running import Baseline, mitigated_spec, perform_run, split_for
from forsetiml.experiments.spec import ExperimentSpec, RunSpec
from forsetiml.reports.experiment import experiment_report
from forsetiml.reports.notebook import ShowsReport
from forsetiml.reports.page import Origin, Report
from forsetiml.storage.records import new_id
from forsetiml.tables.keywords import as_list, roles_from_keywords, table_for
from forsetiml.workbench.frame_origin import frame_origin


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


def experiment(
    frame: pd.DataFrame,
    *,
    model: str = "xgboost",
    parameters: Mapping[str, Any] | None = None,
    mitigation: str | Sequence[str] = (),
    notion: str | None = None,
    method_parameters: Mapping[str, Any] | None = None,
    test_share: float = 0.2,
    cutoff: float | None = None,
    tolerances: Mapping[str, float] | None = None,
    seed: int = 0,
    **roles: Any,
) -> FrameExperiment:
    """Train a baseline and mitigated models, and judge them on the same held-out rows.

    `roles` name the columns as the command's options do: `target`, `favorable`, `sensitive` and
    so on. A mitigation is a method's id, ids joined by `+`, or `all`. `notion` and each of
    `method_parameters` go to the methods that take them. Bad input raises `forsetiml.InputError`.
    """
    names = as_list(mitigation)
    with checking_input():
        spec = ExperimentSpec(
            roles=roles_from_keywords(**roles),
            model=model,
            parameters=parameters or {},
            test_share=test_share,
            cutoff=cutoff,
            tolerances=tolerances or {},
            seed=seed,
        )
        requested = requested_mitigations(names, spec.roles.problem, notion, method_parameters)
    table = table_for(frame, spec.roles)
    split = split_for(table, spec)
    plan = plan_experiment(split, spec)
    accepted, refused = workable(split, spec, requested, skip_refused=ALL_METHODS in names)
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
