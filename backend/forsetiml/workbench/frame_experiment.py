"""`forsetiml.experiment`: a baseline and its mitigations on a pandas frame, with nothing stored."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any

import pandas as pd
from pydantic import ValidationError
from threadpoolctl import threadpool_limits

from forsetiml.errors import input_error_from
from forsetiml.experiments.pipeline import FittedPipeline
from forsetiml.experiments.planning import ExperimentPlan, Refusal, plan_experiment, workable
from forsetiml.experiments.requests import ALL_METHODS, requested_mitigations
from forsetiml.experiments.results import Run
from forsetiml.experiments.running import Baseline, mitigated_spec, perform_run, split_for
from forsetiml.experiments.spec import ExperimentSpec, RunSpec
from forsetiml.reports.experiment import experiment_report
from forsetiml.reports.notebook import ShowsReport
from forsetiml.reports.page import Origin, Report
from forsetiml.storage.files import content_hash
from forsetiml.storage.records import new_id
from forsetiml.tables.frames import table_from_frame
from forsetiml.tables.keywords import roles_from_keywords
from forsetiml.tables.parquet import to_parquet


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
    names = [mitigation] if isinstance(mitigation, str) else mitigation
    try:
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
    except ValidationError as error:
        raise input_error_from(error) from None
    table = table_from_frame(frame)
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
        origin=Origin(title, "A data frame", content_hash(to_parquet(table)), datetime.now(UTC)),
    )
